// Starts the page, and shows the screen that the address names.

import { Choice } from "./choice.js";
import { find, stamp } from "./dom.js";
import { fromDrop } from "./files.js";
import { cpuScreen } from "./screens/cpu.js";
import { exportScreen } from "./screens/export.js";
import { LINK, mazeScreen } from "./screens/maze.js";
import { playScreen } from "./screens/play.js";
import { programScreen } from "./screens/program.js";
import type { Screen } from "./screens/screen.js";
import { compiled } from "./task.js";
import init, { catalogue } from "./wasm/symphony.js";

await init({ module_or_path: compiled });
const { games, tiles } = catalogue();
const choice = new Choice(games);
const part = (name: string) => find(`[data-screen=${name}]`);
const screens = {
  play: playScreen(part("play"), choice),
  export: exportScreen(part("export"), choice),
  maze: mazeScreen(part("maze"), choice, tiles),
  cpu: cpuScreen(part("cpu"), choice.game),
  program: programScreen(part("program")),
};
type Name = keyof typeof screens;
let current: Screen = screens.play;

function named(hash: string): Name {
  if (hash.startsWith(LINK)) return screens.maze.follow(hash) ? "play" : "maze";
  return Object.hasOwn(screens, hash.slice(1)) ? (hash.slice(1) as Name) : "play";
}

function route(): void {
  const shown = named(location.hash);
  for (const name of Object.keys(screens)) {
    part(name).hidden = name !== shown;
    find(`nav [href="#${name}"]`).ariaCurrent = name === shown ? "page" : null;
  }
  scrollTo(0, 0);
  part(shown).focus({ preventScroll: true });
  current = screens[shown];
  current.show?.();
}

// The whole window takes a drop, or else the browser would leave the page to show the file.
const isOfFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") ?? false;
const highlight = (isOn: boolean) => document.body.classList.toggle("dropping", isOn);
document.ondragover = (event) => {
  if (!isOfFiles(event)) return;
  event.preventDefault();
  highlight(true);
};
document.ondragleave = (event) => highlight(event.relatedTarget !== null && isOfFiles(event));
document.ondrop = (event) => {
  highlight(false);
  if (!event.dataTransfer || !isOfFiles(event)) return;
  event.preventDefault();
  if (!current.take) {
    history.pushState(null, "", "#program");
    route();
  }
  current.take?.(fromDrop(event.dataTransfer));
};

for (const place of document.querySelectorAll<HTMLElement>(".in-game")) stamp("#in-game", place);
find("#loading").remove();
addEventListener("hashchange", route);
route();
