// The game, variant, settings and maze that the player has chosen, and the form that shows them.

import { make, stamp } from "./dom.js";
import { mazeFaults } from "./wasm/symphony.js";
import type { Bundled, Maze, Order, Setting, Variant } from "./wasm/symphony.js";

export function variantName(variant: Variant): string {
  return variant.name ?? "standard";
}

/** It tells its listeners of each `change`. */
export class Choice extends EventTarget {
  game: Bundled;
  variant: Variant;
  /** Those that differ from the variant's own. */
  readonly settings = new Map<string, number>();
  maze?: Maze;

  constructor(readonly games: Bundled[]) {
    super();
    this.game = games[0] as Bundled;
    this.variant = this.game.variants[0] as Variant;
  }

  /** A maze stays only if the variant can play it. */
  choose(game: Bundled, variant = game.variants[0] as Variant, maze?: Maze): void {
    if (variant !== this.variant) this.settings.clear();
    const isPlayable = maze && variant.maze && mazeFaults(maze, variant.maze.limit).length === 0;
    [this.game, this.variant, this.maze] = [game, variant, isPlayable ? maze : undefined];
    this.dispatchEvent(new Event("change"));
  }

  set(setting: Setting, value: number): void {
    if (value === setting.default) this.settings.delete(setting.name);
    else this.settings.set(setting.name, value);
    this.dispatchEvent(new Event("change"));
  }

  order(): Order {
    const { game, variant, settings, maze } = this;
    return { program: game.name, variant: variant.name, settings: [...settings], maze };
  }
}

/** Keeps a form in `root` in step with `choice`. `onPicked` follows a click on a game or variant. */
export function showChoice(root: HTMLElement, choice: Choice, onPicked?: () => void): void {
  const find = stamp("#choice", root);
  const option = (name: string, pick: () => void) => {
    const onclick = () => {
      pick();
      onPicked?.();
    };
    return make("button", { onclick }, name);
  };
  const mark = (group: HTMLElement, chosen: number) => {
    [...group.children].forEach((it, index) => (it.ariaPressed = String(index === chosen)));
  };
  const [games, variants, settings] = [find(".games"), find(".variants"), find(".settings")];
  games.append(...choice.games.map((game) => option(game.name, () => choice.choose(game))));
  find(".own-maze button").onclick = () => choice.choose(choice.game, choice.variant);

  let shown: { game?: Bundled; variant?: Variant } = {};
  let updates: (() => void)[] = [];
  const update = () => {
    const { game, variant, maze } = choice;
    if (game !== shown.game) {
      const pick = (it: Variant) => () => choice.choose(game, it, choice.maze);
      variants.replaceChildren(...game.variants.map((it) => option(variantName(it), pick(it))));
    }
    if (variant !== shown.variant) {
      const fields = variant.settings.map((setting) => field(setting, choice));
      settings.replaceChildren(...fields.map((it) => it.label));
      updates = fields.map((it) => it.update);
    }
    shown = { game, variant };
    updates.forEach((it) => it());
    mark(games, choice.games.indexOf(game));
    mark(variants, game.variants.indexOf(variant));
    find(".about").textContent = variant.about;
    find(".has-variants").hidden = game.variants.length < 2;
    find(".has-settings").hidden = variant.settings.length === 0;
    find(".changed").textContent = choice.settings.size ? `${choice.settings.size} changed` : "";
    find(".own-maze").hidden = !maze;
  };
  choice.addEventListener("change", update);
  update();
}

function field(setting: Setting, choice: Choice) {
  const [min, max] = setting.range.map(String);
  const isSwitch = min === "0" && max === "1";
  const type = isSwitch ? "checkbox" : "number";
  const input = make("input", { type, name: setting.name, min, max, required: !isSwitch });
  const update = () => {
    const value = choice.settings.get(setting.name) ?? setting.default;
    if (isSwitch) input.checked = value === 1;
    else input.valueAsNumber = value;
  };
  input.onchange = () => {
    // A number outside the range is the assembler's to refuse, in its own words.
    const value = isSwitch ? Number(input.checked) : input.valueAsNumber;
    if (Number.isSafeInteger(value)) choice.set(setting, value);
    else update();
  };
  const detail = `${setting.name}, ${isSwitch ? "1 if ticked" : setting.range.join(" to ")}`;
  const label = make("label", {}, make("span", {}, setting.help, make("small", {}, detail)), input);
  return { label, update };
}
