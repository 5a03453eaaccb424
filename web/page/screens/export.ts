// Getting a bundled game into Turing Complete.

import { showChoice, type Choice } from "../choice.js";
import { within } from "../dom.js";
import { onPick, type Source } from "../files.js";
import { Handout } from "../handout.js";
import { Refused, error } from "../refusal.js";
import { NO_FILES, Task } from "../task.js";
import type { Order } from "../wasm/symphony.js";
import type { Screen } from "./screen.js";

/** The command that writes the same bytes. */
function command({ program, variant, settings = [], maze, isa }: Order): string {
  const options = [
    variant && `--variant ${variant}`,
    ...settings.map(([name, value]) => `-D ${name}=${value}`),
    maze && "--map maze.ppm",
    isa && "--isa spec.isa",
  ];
  return ["assembler build", program, ...options.filter((it) => it), "-o main.asm"].join(" ");
}

export function exportScreen(root: HTMLElement, choice: Choice): Screen {
  const find = within(root);
  const [handout, task] = [new Handout(find(".handout")), new Task(find(".isa .task"))];
  let files = NO_FILES;
  const build = () => {
    if (root.hidden) return;
    const [isa] = files.keys();
    const order = { ...choice.order(), isa };
    handout.offer(order, files);
    find(".command").textContent = command(order);
    find(".isa-name").textContent = isa ?? "";
    find(".isa-given").hidden = !isa;
  };
  const take = (source: Source) =>
    task.start(async (run) => {
      const given = await source(run);
      if (given.size !== 1) throw new Refused([error("give one file here: your CPU's `spec.isa`")]);
      files = given;
      build();
    });
  find(".isa-given button").onclick = () => {
    files = NO_FILES;
    build();
  };
  onPick(root, take);
  showChoice(find(".choice"), choice);
  find(".has-settings", HTMLDetailsElement).open = true;
  choice.addEventListener("change", build);
  return { show: build, take };
}
