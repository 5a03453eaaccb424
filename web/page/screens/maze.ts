// Making mazes, and passing them on. What is painted is at once what is played and handed out.

import { variantName, type Choice } from "../choice.js";
import { copy, download, fill, make, prose, within } from "../dom.js";
import type { Source } from "../files.js";
import * as mazes from "../mazes.js";
import { notify } from "../notice.js";
import { Refused, error, problemsOf, warning } from "../refusal.js";
import { remember } from "../store.js";
import { ask, type Run } from "../task.js";
import { mazeFaults, mazePpm, packMaze, unpackMaze } from "../wasm/symphony.js";
import type { Maze, MazeFault, Tile } from "../wasm/symphony.js";
import { EMPTY, Painter, dress, heightOf } from "./painter.js";
import type { Screen } from "./screen.js";

/** A shared maze's link ends in this, then `GAME/VARIANT/` and the packed maze. */
export const LINK = "#maze=";
const STEPS_KEPT = 500;
/** Even those that cannot be read, for the message that says so. */
const PICTURE = /\.(png|bmp|gif|ppm|jpe?g|webp)$/i;

export interface MazeScreen extends Screen {
  /** Adds a link's maze to the list, and chooses it. Gives whether it can be played. */
  follow: (link: string) => boolean;
}

interface History {
  past: Maze[];
  future: Maze[];
}

function filled(width: number, height: number, tile: (x: number, y: number) => number): Maze {
  const at = (_: unknown, index: number) => tile(index % width, Math.floor(index / width));
  return { width, tiles: Array.from({ length: width * height }, at) };
}

export function mazeScreen(root: HTMLElement, choice: Choice, tiles: Tile[]): MazeScreen {
  const find = within(root);
  const valueOf = (name: string) => tiles.findIndex((tile) => tile.name === name);
  const [wall, coin] = [valueOf("wall"), valueOf("coin")];
  const [targets, list] = [find(".targets", HTMLSelectElement), find(".mazes", HTMLSelectElement)];
  const input = (selector: string) => find(selector, HTMLInputElement);
  const [columns, rows] = [input(".columns"), input(".rows")];
  const [name, link] = [input(".name"), input(".link input")];
  const button = (selector: string) => find(selector, HTMLButtonElement);
  /** Each maze's steps in this tab, by its id. */
  const histories = new Map<string, History>();

  const historyOf = (id: string) => {
    const history = histories.get(id) ?? { past: [], future: [] };
    histories.set(id, history);
    return history;
  };
  const add = (title: string, maze: Maze) => {
    const { id, changes } = mazes.newMaze(title, maze);
    remember(changes);
    return id;
  };
  /** The original stays as it is: painting on it makes a copy. */
  const change = (maze: Maze, isNewStep = true) => {
    const before = painter.maze;
    const id = choice.painted?.id ?? add("My maze", before);
    const history = historyOf(id);
    if (isNewStep) history.past = [...history.past.slice(-STEPS_KEPT), before];
    history.future = [];
    mazes.changeMaze(id, maze);
    choice.chooseMaze(id);
  };
  const travel = (from: keyof History, to: keyof History) => {
    const id = choice.painted?.id;
    const maze = id && historyOf(id)[from].pop();
    if (!maze) return;
    historyOf(id)[to].push(painter.maze);
    mazes.changeMaze(id, maze);
    choice.chooseMaze(id);
    update();
  };
  const painter = new Painter(find(".grid"), find(".position"), tiles, change);

  const faultItem = ({ tiles: [tile = 0], reason }: MazeFault) => {
    const { width } = painter.maze;
    const onclick = () => {
      painter.moveTo(tile % width, Math.floor(tile / width));
      find(".grid").focus();
    };
    return make("li", {}, make("button", { onclick }, ...prose(reason)));
  };
  const update = () => {
    if (root.hidden) return;
    const { painted, target } = choice;
    const maze = painted?.maze ?? target.map;
    const faults = mazeFaults(maze, target.limit);
    const { past, future } = historyOf(painted?.id ?? "");
    painter.show(maze);
    painter.mark(new Set(faults.flatMap((fault) => fault.tiles)));
    find(".faults").replaceChildren(...faults.map(faultItem));
    find(".playable").hidden = faults.length > 0;
    button(".play").disabled = button(".export").disabled = faults.length > 0;
    [button(".undo").disabled, button(".redo").disabled] = [past.length === 0, future.length === 0];
    button(".delete").disabled = name.disabled = !painted;
    [columns.max, rows.max] = [String(target.limit[0]), String(target.limit[1])];
    [columns.valueAsNumber, rows.valueAsNumber] = [maze.width, heightOf(maze)];
    fill(list, [["", "The original"], ...mazes.listMazes()], painted?.id ?? "");
    if (document.activeElement !== name) name.value = painted ? mazes.mazeName(painted.id) : "";
    targets.selectedIndex = choice.targets.indexOf(target);
    find(".link").hidden = true;
  };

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
    const box = input(`.${way}`);
    box.checked = painter.mirrors[way];
    box.onchange = () => (painter.mirrors[way] = box.checked);
  }
  const label = choice.targets.map((it) => `${it.game.name} ${variantName(it.variant)}`);
  targets.append(...label.map((it) => new Option(it)));
  targets.onchange = () => {
    const target = choice.targets[targets.selectedIndex];
    if (target) choice.choose(target.game, target.variant);
  };
  list.onchange = () => choice.chooseMaze(list.value || undefined);
  name.oninput = () => mazes.renameMaze(list.value, name.value);
  button(".duplicate").onclick = () =>
    choice.chooseMaze(add(name.value || "My maze", painter.maze));
  button(".delete").onclick = () => {
    const message = `the maze "${mazes.mazeName(list.value)}" is deleted`;
    notify([warning(message)], { label: "Bring it back", act: mazes.deleteMaze(list.value) });
  };
  columns.onchange = rows.onchange = (event) => {
    if (!(event.target as HTMLInputElement).reportValidity()) return;
    const { width, tiles: old } = painter.maze;
    const kept = (x: number, y: number) => (x < width ? old[y * width + x] : EMPTY) ?? EMPTY;
    const across = event.target === columns ? columns.valueAsNumber : width;
    change(filled(across, event.target === rows ? rows.valueAsNumber : old.length / width, kept));
  };
  button(".clear").onclick = () => {
    const [width, height] = [painter.maze.width, heightOf(painter.maze)];
    const isEdge = (x: number, y: number) => x % (width - 1) === 0 || y % (height - 1) === 0;
    change(filled(width, height, (x, y) => (isEdge(x, y) ? wall : coin)));
  };
  button(".undo").onclick = () => travel("past", "future");
  button(".redo").onclick = () => travel("future", "past");
  document.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const isShortcut = (event.ctrlKey || event.metaKey) && ["z", "y"].includes(key);
    if (root.hidden || !isShortcut || event.target === name) return;
    event.preventDefault();
    button(key === "y" || event.shiftKey ? ".redo" : ".undo").click();
  });
  for (const screen of ["play", "export"]) {
    button(`.${screen}`).onclick = () => {
      choice.chooseMaze(choice.painted?.id);
      location.hash = screen;
    };
  }
  button(".save").onclick = () => download("maze.ppm", mazePpm(painter.maze));
  button(".share").onclick = () => {
    link.value = new URL(LINK + choice.target.path + packMaze(painter.maze), location.href).href;
    find(".link").hidden = false;
    link.select();
    void copy(link.value, find(".link output"));
  };
  choice.watch(update);

  const take = async (source: Source, run: Run) => {
    const maze = await ask(run, source, "readMaze", choice.target.limit);
    const stem = source.paths[0]?.replace(/.*\/|\.\w+$/g, "") ?? "";
    choice.chooseMaze(mazes.adoptMaze(stem, maze));
  };
  const follow = (hash: string) => {
    const rest = hash.slice(LINK.length);
    const target = choice.targets.find(({ path }) => rest.startsWith(path));
    try {
      if (!target) throw new Refused([error("this link's maze is for a game that is not here")]);
      const maze = unpackMaze(rest.slice(target.path.length), target.limit);
      choice.chooseMaze(mazes.adoptMaze("From a link", maze), target);
      return mazeFaults(maze, target.limit).length === 0;
    } catch (thrown) {
      notify(problemsOf(thrown));
      return false;
    }
  };
  const accepts = ([only = "", ...others]: string[]) => others.length === 0 && PICTURE.test(only);
  return { show: update, accepts, take, follow };
}
