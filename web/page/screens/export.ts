// Getting a bundled game into Turing Complete.

import type { Choice } from "../choice.js";
import { showChoice } from "../chooser.js";
import { within } from "../dom.js";
import { Handout } from "../handout.js";
import { isaName, keptIsa, showIsa, takeIsa, watchIsa } from "../isa.js";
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
  const handout = new Handout(find(".handout"));
  const order = () => {
    find(".command").textContent = "";
    const order = { ...choice.order(), isa: isaName() };
    find(".command").textContent = command(order);
    return order;
  };
  const build = () => {
    if (!root.hidden) handout.offer({ order, supply: keptIsa });
  };
  showChoice(find(".choice"), choice);
  showIsa(find(".isa"));
  find(".has-settings", HTMLDetailsElement).open = true;
  choice.watch(build);
  watchIsa(build);
  return {
    show: build,
    accepts: ([only = "", ...others]) => others.length === 0 && /\.isa$/i.test(only),
    take: (source) => takeIsa(source, source.paths[0] ?? ""),
  };
}
