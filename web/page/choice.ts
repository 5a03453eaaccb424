// The game, variant, settings and maze that the player has chosen. They live in the store: a game
// remembers its variant and settings, and a variant its maze.

import { mazeFingerprint, mazeName, readMaze } from "./mazes.js";
import type { RecordName } from "./records.js";
import { Refused, error } from "./refusal.js";
import { recall, remember, watch } from "./store.js";
import { mazeFaults } from "./wasm/symphony.js";
import type { Bundled, Maze, MazeOffer, Order, Setting, Variant } from "./wasm/symphony.js";

/** A setting that makes no game easier, and so leaves the high score as it is. */
const NO_CONTEST = "SELFTEST";

/** A variant that takes a painted maze. */
export interface Target extends MazeOffer {
  game: Bundled;
  variant: Variant;
  /** `GAME/VARIANT/` */
  path: string;
}

export const variantName = (variant: Variant) => variant.name ?? "standard";
/** Has the maze that was last painted for a variant, whether or not it is the one to play. */
export const paintedKey = (path: string) => `choice/painted/${path}`;
const mazeKey = (path: string) => `choice/maze/${path}`;
const pathOf = (game: Bundled, variant: Variant) => `${game.name}/${variant.name ?? ""}/`;

export class Choice {
  readonly targets: Target[];

  constructor(readonly games: Bundled[]) {
    this.targets = games.flatMap((game) =>
      game.variants.flatMap((variant) =>
        variant.maze ? [{ game, variant, path: pathOf(game, variant), ...variant.maze }] : [],
      ),
    );
  }

  watch(listener: (isOurs: boolean) => void): void {
    watch(["choice/", "mazes/"], listener);
  }

  get game(): Bundled {
    return this.games.find((it) => it.name === recall("choice/game")) ?? (this.games[0] as Bundled);
  }

  get variant(): Variant {
    return this.variantOf(this.game);
  }

  /** The variant to paint for: the chosen one, if that takes a maze. */
  get target(): Target {
    const chosen = this.targets.filter((it) => it.variant === this.variantOf(it.game));
    return chosen.find((it) => it.game === this.game) ?? chosen[0] ?? (this.targets[0] as Target);
  }

  /** The painted maze that is played, if one is. */
  get maze(): { id: string; maze: Maze } | undefined {
    return this.variant.maze && stored(mazeKey(this.target.path));
  }

  /** The maze in the painter, unless that shows the original. */
  get painted(): { id: string; maze: Maze } | undefined {
    return stored(paintedKey(this.target.path));
  }

  choose(game: Bundled, variant = this.variantOf(game)): void {
    remember(choosing(game, variant));
  }

  /** Paints and plays a maze, or with no `id` the original. */
  chooseMaze(id: string | undefined, { game, variant, path } = this.target): void {
    remember({ [paintedKey(path)]: id, [mazeKey(path)]: id, ...choosing(game, variant) });
  }

  /** Plays the original, and leaves the painter as it is. */
  playOriginal(): void {
    remember({ [mazeKey(this.target.path)]: undefined });
  }

  /** What the player has typed for a setting, which may be no value that it takes. */
  typed(setting: Setting): string {
    const [least, most] = setting.range;
    return (least < most ? recall(this.settingKey(setting)) : undefined) ?? String(setting.default);
  }

  type(setting: Setting, text: string): void {
    remember({ [this.settingKey(setting)]: text === String(setting.default) ? undefined : text });
  }

  /** Why what has been typed cannot be used, if it cannot. */
  fault(setting: Setting): string | undefined {
    const [text, [least, most]] = [this.typed(setting), setting.range];
    const isFit = /^-?\d+$/.test(text) && Number(text) >= least && Number(text) <= most;
    return isFit
      ? undefined
      : `\`${setting.name}\` must be a whole number from ${least} to ${most}`;
  }

  /** The settings that differ from the variant's own. */
  get changed(): Setting[] {
    return this.variant.settings.filter((it) => this.fault(it) ?? +this.typed(it) !== it.default);
  }

  /** It throws if that cannot be built: nothing else is put in its place. */
  order(): Order {
    const { game, variant, maze, changed } = this;
    const problems = changed.flatMap((it) => this.fault(it) ?? []).map((it) => error(it));
    const faults = maze ? mazeFaults(maze.maze, this.target.limit) : [];
    if (maze && faults[0]) {
      const advice = 'Mend it under "My maze", or choose another.';
      const message = `the maze "${mazeName(maze.id)}" cannot be played: ${faults[0].reason}`;
      problems.push(error(message, advice));
    }
    if (problems.length > 0) throw new Refused(problems);
    const settings = changed.map((it): [string, number] => [it.name, Number(this.typed(it))]);
    return { program: game.name, variant: variant.name, settings, maze: maze?.maze };
  }

  /** Equal for equal choices, even if they cannot be built. */
  get signature(): string {
    const settings = this.changed.map((it) => [it.name, this.typed(it)]);
    return JSON.stringify([pathOf(this.game, this.variant), settings, this.maze?.maze]);
  }

  /** Each variant, maze and set of settings is a contest with a high score of its own. */
  get record(): RecordName {
    const [path, maze] = [pathOf(this.game, this.variant), this.maze?.maze];
    const [base, shared] = maze ? [path + mazeFingerprint(maze), `${path}maze`] : [path];
    const rules = this.changed.filter((it) => it.name !== NO_CONTEST);
    const details = rules.map((it) => `${it.name}=${Number(this.typed(it))}`).join("&");
    // The first release kept one score for other settings in the variant's record.
    return details ? { name: `${base}?${details}`, parent: base, shared } : { name: base, shared };
  }

  private variantOf({ name, variants }: Bundled): Variant {
    const chosen = recall(`choice/variant/${name}`);
    return variants.find((it) => it.name === chosen) ?? (variants[0] as Variant);
  }

  private settingKey(setting: Setting): string {
    return `choice/setting/${this.game.name}/${setting.name}`;
  }
}

function choosing(game: Bundled, variant: Variant) {
  return { [`choice/variant/${game.name}`]: variant.name, "choice/game": game.name };
}

function stored(key: string) {
  const id = recall(key);
  const maze = readMaze(id);
  return id && maze ? { id, maze } : undefined;
}
