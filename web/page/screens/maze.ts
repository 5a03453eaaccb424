// Making a maze, and passing it on.

import type { Choice } from "../choice.js";
import { copy, download, make, prose, within } from "../dom.js";
import { onPick, type Source } from "../files.js";
import { Refused, error, problemsOf } from "../refusal.js";
import { recall, remember } from "../storage.js";
import { Task, ask } from "../task.js";
import { mazeFaults, mazePpm, packMaze, unpackMaze } from "../wasm/symphony.js";
import type { Maze, MazeFault, Tile } from "../wasm/symphony.js";
import { EMPTY, Painter, dress, heightOf } from "./painter.js";
import type { Screen } from "./screen.js";

/** A shared maze's link ends in this, then `GAME/VARIANT/` and the packed maze. */
export const LINK = "#maze=";

export interface MazeScreen extends Screen {
  /** Opens a link's maze, and chooses it. Gives whether it can be played. */
  follow: (link: string) => boolean;
}

function filled(width: number, height: number, tile: (x: number, y: number) => number): Maze {
  const at = (_: unknown, index: number) => tile(index % width, Math.floor(index / width));
  return { width, tiles: Array.from({ length: width * height }, at) };
}

export function mazeScreen(root: HTMLElement, choice: Choice, tiles: Tile[]): MazeScreen {
  const find = within(root);
  const targets = choice.games.flatMap((game) =>
    game.variants.flatMap((variant) => {
      const path = `${game.name}/${variant.name ?? ""}/`;
      return variant.maze ? [{ game, variant, path, ...variant.maze }] : [];
    }),
  );
  const valueOf = (name: string) => tiles.findIndex((tile) => tile.name === name);
  const [wall, coin] = [valueOf("wall"), valueOf("coin")];
  const list = find(".targets", HTMLSelectElement);
  const [columns, rows] = [find(".columns", HTMLInputElement), find(".rows", HTMLInputElement)];
  const [link, task] = [find(".link input", HTMLInputElement), new Task(find(".task"))];
  const target = () => targets[list.selectedIndex] as (typeof targets)[number];
  const button = (selector: string) => find(selector, HTMLButtonElement);
  /** Merely opening a maze, such as a link's, must not replace the player's own. */
  let isOpening = false;

  const faultItem = ({ tile, reason }: MazeFault) => {
    const { width } = painter.maze;
    const onclick = () => {
      painter.moveTo((tile ?? 0) % width, Math.floor((tile ?? 0) / width));
      find(".grid").focus();
    };
    return make("li", {}, make("button", { onclick }, ...prose(reason)));
  };
  const update = () => {
    const [{ maze }, { limit, path }] = [painter, target()];
    const faults = mazeFaults(maze, limit);
    painter.mark(faults.flatMap((fault) => fault.tile ?? []));
    find(".faults").replaceChildren(...faults.map(faultItem));
    find(".playable").hidden = faults.length > 0;
    button(".play").disabled = button(".export").disabled = faults.length > 0;
    button(".undo").disabled = painter.past.length === 0;
    button(".redo").disabled = painter.future.length === 0;
    [columns.max, rows.max] = [String(limit[0]), String(limit[1])];
    [columns.valueAsNumber, rows.valueAsNumber] = [maze.width, heightOf(maze)];
    find(".link").hidden = true;
    if (!isOpening) remember(`maze/${path}`, packMaze(maze));
  };
  const painter = new Painter(find(".grid"), find(".position"), tiles, update);

  const open = (shared?: Maze) => {
    const { path, limit, map } = target();
    let own = map;
    try {
      own = unpackMaze(recall(`maze/${path}`) ?? "", limit);
    } catch {
      // Nothing has been painted for this variant.
    }
    task.clear();
    isOpening = true;
    painter.open(own);
    if (shared) painter.change(shared);
    isOpening = false;
  };
  const choose = () => choice.choose(target().game, target().variant, painter.maze);
  const goTo = (screen: string) => () => {
    choose();
    location.hash = screen;
  };
  const take = (source: Source) =>
    task.start(async (run) => {
      const files = await source(run);
      if (files.size !== 1) throw new Refused([error("give one picture here, such as a PNG")]);
      painter.change(await ask(run, files, "readMaze", target().limit));
    });

  const swatch = (tile: Tile, value: number) => {
    const onchange = () => (painter.brush = value);
    const radio = make("input", {
      type: "radio",
      name: "brush",
      checked: value === wall,
      onchange,
    });
    return make("label", {}, radio, dress(make("i"), tile), ...prose(tile.name));
  };
  painter.brush = wall;
  find(".palette").append(...tiles.map(swatch));
  for (const way of ["across", "down"] as const) {
    const box = find(`.${way}`, HTMLInputElement);
    box.checked = painter.mirrors[way];
    box.onchange = () => (painter.mirrors[way] = box.checked);
  }
  list.append(...targets.map((it) => new Option(`${it.game.name} ${it.variant.name ?? ""}`)));
  list.onchange = () => open();
  columns.onchange = rows.onchange = () => {
    if (!columns.reportValidity() || !rows.reportValidity()) return;
    const { width, tiles: old } = painter.maze;
    const kept = (x: number, y: number) => (x < width ? old[y * width + x] : EMPTY) ?? EMPTY;
    painter.change(filled(columns.valueAsNumber, rows.valueAsNumber, kept));
  };
  button(".clear").onclick = () => {
    const [width, height] = [painter.maze.width, heightOf(painter.maze)];
    const isEdge = (x: number, y: number) => x % (width - 1) === 0 || y % (height - 1) === 0;
    painter.change(filled(width, height, (x, y) => (isEdge(x, y) ? wall : coin)));
  };
  button(".original").onclick = () => painter.change(target().map);
  button(".undo").onclick = () => painter.undo();
  button(".redo").onclick = () => painter.redo();
  document.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    if (root.hidden || !(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) painter.redo();
    else painter.undo();
  });
  button(".play").onclick = goTo("play");
  button(".export").onclick = goTo("export");
  button(".save").onclick = () => download("maze.ppm", mazePpm(painter.maze));
  button(".share").onclick = () => {
    link.value = new URL(LINK + target().path + packMaze(painter.maze), location.href).href;
    find(".link").hidden = false;
    link.select();
    void copy(link.value, find(".link output"));
  };
  onPick(root, take);

  let hasOpened = false;
  const show = () => {
    if (!hasOpened) open();
    hasOpened = true;
  };
  const follow = (hash: string) => {
    const rest = hash.slice(LINK.length);
    const index = targets.findIndex(({ path }) => rest.startsWith(path));
    show();
    try {
      const named = targets[index];
      if (!named) throw new Refused([error("this link's maze is for a game that is not here")]);
      const maze = unpackMaze(rest.slice(named.path.length), named.limit);
      list.selectedIndex = index;
      open(maze);
    } catch (thrown) {
      task.clear();
      task.report(problemsOf(thrown));
      return false;
    }
    choose();
    return choice.maze !== undefined;
  };
  return { show, take, follow };
}
