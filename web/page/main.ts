// Starts the page, shows the screen that the address names, and hands it what is dropped.

import { Choice } from "./choice.js";
import { moduleWith } from "./code.js";
import { find, stamp } from "./dom.js";
import { Source, takeDrop, takePicks, type Origin } from "./files.js";
import { migrate } from "./migration.js";
import { dismiss, notify } from "./notice.js";
import { Refused, error, problemsOf } from "./refusal.js";
import { cpuScreen } from "./screens/cpu.js";
import { exportScreen } from "./screens/export.js";
import { LINK, mazeScreen } from "./screens/maze.js";
import { playScreen } from "./screens/play.js";
import { programScreen } from "./screens/program.js";
import type { Screen } from "./screens/screen.js";
import { Task } from "./task.js";
import init, { catalogue } from "./wasm/symphony.js";

function start(): void {
  const { games, tiles, levels } = catalogue();
  const choice = new Choice(games);
  migrate(choice.targets);
  const part = (name: string) => find(`[data-screen=${name}]`);
  const maze = mazeScreen(part("maze"), choice, tiles);
  // Of those that accept some files, the first gets them.
  const screens = {
    cpu: cpuScreen(part("cpu"), choice, levels),
    program: programScreen(part("program"), levels),
    export: exportScreen(part("export"), choice),
    maze,
    play: playScreen(part("play"), choice),
  } satisfies Record<string, Screen>;
  type Name = keyof typeof screens;
  const names = Object.keys(screens) as Name[];
  const screen = (name: Name): Screen => screens[name];

  const route = () => {
    if (location.hash.startsWith(LINK)) {
      // The maze is in the list now, and a reload must not bring it back as it was.
      history.replaceState(null, "", maze.follow(location.hash) ? "#play" : "#maze");
    }
    const shown = names.find((name) => location.hash === `#${name}`) ?? "play";
    for (const name of names) {
      part(name).hidden = name !== shown;
      find(`nav [href="#${name}"]`).ariaCurrent = name === shown ? "page" : null;
    }
    scrollTo(0, 0);
    part(shown).focus({ preventScroll: true });
    screen(shown).show?.();
  };

  const task = new Task(find("#intake"), notify);
  const intake = (origin: Origin, isAgain: boolean) =>
    task.start(async (run) => {
      dismiss();
      const source = await Source.of(origin, run);
      const name = names.find((it) => screen(it).accepts?.(source.paths));
      if (!name) {
        const kinds = "a save folder or its zip, a program, a `spec.isa`, or a picture of a maze";
        throw new Refused([error("the page has no use for this", `It takes ${kinds}.`)]);
      }
      if (part(name).hidden) {
        history.pushState(null, "", `#${name}`);
        route();
      }
      await screen(name).take?.(source, run, isAgain);
    });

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
    takeDrop(event.dataTransfer, intake);
  };
  takePicks(intake);

  for (const place of document.querySelectorAll<HTMLElement>(".in-game")) stamp("#in-game", place);
  find("#loading").remove();
  addEventListener("hashchange", route);
  route();
}

async function load(): Promise<void> {
  try {
    await init({ module_or_path: await moduleWith() });
  } catch (thrown) {
    notify(problemsOf(thrown), { label: "Try again", act: () => void load() });
    return;
  }
  start();
}

await load();
