// A player's save: its levels and architectures, with their verdicts.

import type { Choice } from "../choice.js";
import { copy, fill, make, prose, within } from "../dom.js";
import type { Source } from "../files.js";
import { bindSwitch } from "../store.js";
import { Task, ask, employ, type Run, type Supply } from "../task.js";
import { BADGES, type Outcome } from "../verdict.js";
import type { Circuit, Level, Save, Verdict } from "../wasm/symphony.js";
import { Bench, identity } from "./bench.js";
import type { Screen } from "./screen.js";

const CIRCUIT = /(^|\/)circuit\.data$/i;
const MANIFEST = /(^|\/)rom\.toml$/i;
/** All that the libraries open of a save. Most of its files are the game's backups. */
const NEEDED = /(^|\/)(circuit\.data|levels\.txt)$|\.(isa|asm|bin)$/i;

/** How many folders down the outermost of these files lies. */
function depth(paths: string[], kind: RegExp): number {
  const depths = paths.filter((path) => kind.test(path)).map((path) => path.split("/").length);
  return depths.reduce((least, it) => Math.min(least, it), Infinity);
}

export function cpuScreen(root: HTMLElement, choice: Choice, levels: Level[]): Screen {
  const find = within(root);
  const [task, bench] = [new Task(find(".listing")), new Bench(find(".bench"), choice, levels)];
  const [saveList, list] = [find(".saves", HTMLSelectElement), find(".circuits")];
  let [saves, source, chosen]: [Save[], Source?, string?] = [[]];

  /** Fills in the verdicts of the list that is shown. */
  let judgeAll: (() => void) | undefined;

  /** If one circuit's files turn out to have changed, the list's verdicts are old too. */
  const watched = (files: Source): Supply => ({
    files: (run) => files.files(run),
    changed: (read) => files.changed(read),
    reread: (run, path) => files.reread(run, path).then(judgeAll),
  });
  const row = (circuit: Circuit) => {
    const level = levels.find((it) => it.id === circuit.level)?.title ?? circuit.unknownLevel;
    const name = level ? [level, make("small", {}, circuit.name)] : [circuit.name];
    const [badge, line] = [
      make("span", { className: "badge" }),
      make("span", { className: "note" }),
    ];
    const button = make("button", {}, make("b", {}, ...name), badge, line);
    const open = () => {
      chosen = identity(circuit);
      list.querySelector("[aria-current]")?.removeAttribute("aria-current");
      button.ariaCurrent = "true";
      bench.examine(circuit, source && watched(source));
    };
    button.onclick = () => {
      open();
      const { top } = find(".bench").getBoundingClientRect();
      if (top < 0 || top > innerHeight / 2) find(".bench").scrollIntoView();
    };
    const judge = ({ outcome, summary }: Verdict) => {
      [button.dataset.state, badge.textContent] = [outcome, BADGES[outcome]];
      line.replaceChildren(...prose(summary));
    };
    return { circuit, button, open, judge, isCpu: !level };
  };
  const tally = () => {
    const count = (it: Outcome) => list.querySelectorAll(`[data-state=${it}]`).length;
    const [pass, fail, others] = [count("pass"), count("fail"), count("not_judged")];
    find(".tally").textContent = `${pass} pass, ${fail} fail, ${others} with no verdict`;
  };
  const present = (circuits: Circuit[]) => {
    const rows = circuits.map(row);
    const [cpus, solutions] = [rows.filter((it) => it.isCpu), rows.filter((it) => !it.isCpu)];
    const group = (title: string, members: typeof rows) =>
      members.length > 0 ? [make("h4", {}, title), ...members.map((it) => it.button)] : [];
    list.replaceChildren(...group("Architectures", cpus), ...group("Levels", solutions));
    task.clear();
    bench.clear();
    find(".tally").textContent = "";
    find(".results").hidden = rows.length === 0;
    find(".save").hidden = rows.length < 2;
    find(".again").hidden = !source;
    root.classList.add("begun");
    const kept = rows.length === 1 ? rows[0] : rows.find((it) => identity(it.circuit) === chosen);
    kept?.open();
    if (kept) list.scrollTop = kept.button.offsetTop - list.clientHeight / 2;
    // A CPU takes longest.
    const queue = [...solutions, ...cpus];
    const work = async (run: Run) => {
      const args = [queue.map((it) => it.circuit)];
      const { worker } = await employ(run, source, { job: "listVerdicts", args }, (reply) => {
        if (reply.kind !== "part" || run.signal.aborted) return;
        queue[reply.index]?.judge(reply.part as Verdict);
        tally();
      });
      worker.terminate();
    };
    judgeAll = rows.length > 1 ? () => task.start(work) : undefined;
    judgeAll?.();
  };
  const showSave = () => {
    const save =
      saves.length === 1 ? saves[0] : saves.find((it) => `/${it.folder}` === saveList.value);
    present(save?.circuits ?? []);
  };
  const take = async (given: Source, run: Run) => {
    task.clear();
    bench.clear();
    find(".results").hidden = true;
    saves = await ask(
      run,
      given.narrow((path) => NEEDED.test(path)),
      "findSaves",
    );
    source = given;
    const options = saves.map(({ folder }): [string, string] => [`/${folder}`, folder || "(top)"]);
    fill(saveList, [["", "Choose one"], ...options], saveList.value);
    find(".which span").textContent = `There are ${saves.length} saves here. Which one?`;
    find(".which").hidden = saves.length < 2;
    showSave();
  };

  for (const button of root.querySelectorAll<HTMLButtonElement>(".examples button")) {
    button.onclick = () => {
      source = undefined;
      find(".which").hidden = true;
      present([{ name: button.value }]);
    };
  }
  find(".where button").onclick = () =>
    copy(find(".where code").textContent, find(".where output"));
  find(".again").onclick = () => source?.origin.again();
  saveList.onchange = showSave;
  bindSwitch(find(".hints-first", HTMLInputElement), "hints-first");
  return {
    show: () => bench.offerText(),
    // A project may have a save inside it, and a save has programs.
    accepts: (paths) => depth(paths, CIRCUIT) < depth(paths, MANIFEST),
    take,
  };
}
