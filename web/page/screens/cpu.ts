// Checking a player's CPU, and playing on it.

import { view } from "../../../simulator/judge/src/tell/viewer.mjs";
import { variantName } from "../choice.js";
import { copy, download, make, prose, within } from "../dom.js";
import { onPick, type Source } from "../files.js";
import { Handout } from "../handout.js";
import { Refused } from "../refusal.js";
import { Stage } from "../stage.js";
import { NO_FILES, Task, ask } from "../task.js";
import type { Bundled, Cpu } from "../wasm/symphony.js";
import type { Files } from "../worker/messages.js";
import type { Screen } from "./screen.js";

/** Makes a function that has a CPU judged, and shows the verdict on `card`. */
function judge(card: HTMLElement, job: "checkLevel" | "diagnose") {
  const find = within(card);
  const task = new Task(find(".task"));
  const show = (state: string, badge: string, summary = "") => {
    card.dataset.state = state;
    find(".badge").textContent = badge;
    find(".summary").replaceChildren(...prose(summary));
  };
  return (cpu: Cpu, files: Files, draw?: (report: string) => void) =>
    task.start(async (run) => {
      show("open", "");
      const verdict = await ask(run, files, job, cpu).catch((thrown: unknown) => {
        if (thrown instanceof Refused) show("unjudged", "No verdict");
        throw thrown;
      });
      if (verdict.passes) show("pass", "Passes", verdict.summary);
      else show("fail", "Fails", verdict.summary);
      task.report(verdict.problems);
      if (verdict.report) draw?.(verdict.report);
    });
}

export function cpuScreen(root: HTMLElement, game: Bundled): Screen {
  const find = within(root);
  const [task, stage] = [new Task(find(".drop .task")), new Stage(find(".stage"))];
  const handout = new Handout(find(".handout"));
  const [level, diagnosis] = [
    judge(find(".level"), "checkLevel"),
    judge(find(".diagnosis"), "diagnose"),
  ];
  const [list, variants] = [find(".cpus", HTMLSelectElement), find(".variants", HTMLSelectElement)];
  const [report, drawing] = [find(".report", HTMLDetailsElement), find(".drawing")];
  let [cpus, files, address]: [Cpu[], Files, string] = [[], NO_FILES, ""];

  const chosen = () => cpus[Number(list.value || NaN)];
  const order = (cpu: Cpu) => {
    const variant = game.variants[variants.selectedIndex]?.name;
    return { program: game.name, variant, isa: cpu.isa };
  };
  const draw = (html: string) => {
    URL.revokeObjectURL(address);
    address = URL.createObjectURL(new Blob([html], { type: "text/html" }));
    const frame = make("iframe", { title: "The diagnosis, drawn on the circuit" });
    frame.sandbox.add("allow-same-origin");
    frame.src = address;
    frame.onload = () => {
      const inside = frame.contentDocument;
      if (!inside) return;
      // The frame may run no script, so the page runs the report's for it.
      view(inside);
      // While files are dragged, the style sheet lets them through to the page.
      inside.addEventListener("dragenter", () => document.body.classList.add("dropping"));
    };
    drawing.replaceChildren(frame);
    find(".report button").onclick = () => download("report.html", html);
    report.hidden = false;
    report.open = find(".diagnosis").dataset.state === "fail";
  };
  const offer = () => {
    const cpu = chosen();
    stage.stop();
    find(".stage").hidden = true;
    if (cpu) handout.offer(order(cpu), files);
  };
  const examine = () => {
    const cpu = chosen();
    find(".results").hidden = !cpu;
    report.hidden = true;
    offer();
    if (!cpu) return;
    level(cpu, files);
    diagnosis(cpu, files, draw);
  };
  const present = (found: Cpu[], given: Files) => {
    [cpus, files] = [found, given];
    list.replaceChildren(...cpus.map((cpu, index) => new Option(cpu.name, String(index))));
    if (cpus.length > 1) list.prepend(new Option(`Choose one of ${cpus.length}`, "", true, true));
    find(".which").hidden = cpus.length === 0;
    root.classList.toggle("begun", cpus.length > 0);
    examine();
  };
  const take = (source: Source) =>
    task.start(async (run) => {
      present([], NO_FILES);
      const given = await source(run);
      present(await ask(run, given, "findCpus"), given);
      list.focus();
    });

  onPick(root, take);
  for (const button of root.querySelectorAll<HTMLButtonElement>(".examples button")) {
    button.onclick = () => {
      task.clear();
      present([{ name: button.value }], NO_FILES);
    };
  }
  find(".where button").onclick = () =>
    copy(find(".where code").textContent, find(".where output"));
  variants.append(...game.variants.map((variant) => new Option(variantName(variant))));
  list.onchange = examine;
  variants.onchange = offer;
  find(".start").onclick = () => {
    const cpu = chosen();
    if (!cpu) return;
    find(".stage").hidden = false;
    // A wrong CPU might spoil the record of the right one.
    stage.play({ setup: { order: order(cpu), cpu }, files, record: `cpu/${cpu.name}` });
    stage.focus();
    find(".stage").scrollIntoView({ block: "nearest" });
  };
  return { take };
}
