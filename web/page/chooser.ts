// The form that shows the choice.

import { variantName, type Choice } from "./choice.js";
import { fill, make, prose, stamp } from "./dom.js";
import { listMazes } from "./mazes.js";
import type { Bundled, Setting, Variant } from "./wasm/symphony.js";

/** Keeps a form in `root` in step with `choice`. `onPicked` follows a game, variant or maze. */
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
  const [mazes, details] = [
    find(".mazes", HTMLSelectElement),
    find(".has-settings", HTMLDetailsElement),
  ];
  games.append(...choice.games.map((game) => option(game.name, () => choice.choose(game))));
  mazes.onchange = () => {
    if (mazes.value) choice.chooseMaze(mazes.value);
    else choice.playOriginal();
    onPicked?.();
  };

  let shown: { game?: Bundled; variant?: Variant } = {};
  let updates: (() => void)[] = [];
  const update = () => {
    const { game, variant, maze, changed } = choice;
    if (game !== shown.game) {
      const pick = (it: Variant) => () => choice.choose(game, it);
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
    fill(mazes, [["", "The original"], ...listMazes()], maze?.id ?? "");
    find(".about").replaceChildren(...prose(variant.about));
    find(".has-variants").hidden = game.variants.length < 2;
    find(".has-mazes").hidden = !variant.maze || mazes.length < 2;
    details.hidden = variant.settings.length === 0;
    details.open ||= changed.some((it) => choice.fault(it));
    find(".changed").textContent = changed.length > 0 ? `${changed.length} changed` : "";
  };
  choice.watch(update);
  update();
}

function field(setting: Setting, choice: Choice) {
  const [min, max] = setting.range.map(String);
  const isSwitch = min === "0" && max === "1";
  const type = isSwitch ? "checkbox" : "number";
  const input = make("input", { type, name: setting.name, min, max, disabled: min === max });
  const detail = make("small");
  const update = () => {
    const [text, fault] = [choice.typed(setting), choice.fault(setting)];
    if (isSwitch) input.checked = text === "1";
    else if (input.value !== text) input.value = text;
    input.ariaInvalid = String(fault !== undefined);
    const range = isSwitch ? "1 if ticked" : setting.range.join(" to ");
    detail.replaceChildren(...prose(fault ?? `${setting.name}, ${range}`));
  };
  // Not on `change`, which would come in the midst of the click on a button.
  input.oninput = () => choice.type(setting, isSwitch ? String(+input.checked) : input.value);
  const label = make("label", {}, make("span", {}, ...prose(setting.help), detail), input);
  return { label, update };
}
