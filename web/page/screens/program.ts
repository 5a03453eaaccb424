// Running a player's own program, by itself or against a programming level.

import { variantName } from "../choice.js";
import { fill, make, prose, within } from "../dom.js";
import type { Source } from "../files.js";
import { fingerprintOf } from "../fingerprint.js";
import { Handout } from "../handout.js";
import { isaName, keptIsa, showIsa, takeIsa, watchIsa } from "../isa.js";
import { notify } from "../notice.js";
import { Outputs } from "../outputs.js";
import { recordKey, type RecordName } from "../records.js";
import { Refused, error, warning } from "../refusal.js";
import { Stage } from "../stage.js";
import { bindSwitch, recall, remember, watch } from "../store.js";
import { Task, ask, type Run, type Supply } from "../task.js";
import { showVerdict } from "../verdict.js";
import type { Level, Order } from "../wasm/symphony.js";
import type { Screen } from "./screen.js";

const PROGRAM = /\.(asm|bin)$|(^|\/)rom\.toml$/i;
const [INPUT, ISA] = [/\.in$/i, /\.isa$/i];
/** Of an input's file, and of what tells one program from another. */
const MOST_BYTES = 1 << 20;

/** The files that were last given. */
interface Given {
  source: Source;
  /** The `spec.isa` among them. */
  isa?: string;
}

function withKeptIsa(source: Supply): Supply {
  return {
    files: async (run) => new Map([...(await source.files(run)), ...(await keptIsa.files(run))]),
    changed: async (read) => (await keptIsa.changed(read)) ?? source.changed(read),
    reread: (run, path) => (path === isaName() ? keptIsa : source).reread(run, path),
  };
}

export function programScreen(root: HTMLElement, levels: Level[]): Screen {
  const find = within(root);
  const stage = new Stage(find(".stage"), new Outputs(find(".outputs")));
  const [task, handout] = [new Task(find(".judging")), new Handout(find(".handout"))];
  const select = (name: string) => find(name, HTMLSelectElement);
  const [programs, variants, levelList] = [
    select(".programs"),
    select(".variants"),
    select(".levels"),
  ];
  const [input, usesIsa] = [
    find(".input", HTMLTextAreaElement),
    find(".uses-isa", HTMLInputElement),
  ];
  let [given, record]: [Given?, RecordName?] = [];

  const offer = (list: HTMLSelectElement, options: [string, string][]) => {
    fill(list, options, list.value);
    list.labels.forEach((label) => (label.hidden = options.length < 2));
  };
  const run = () => {
    if (!given || !record) return;
    const kept = !given.isa && usesIsa.checked ? isaName() : undefined;
    const supply = kept ? withKeptIsa(given.source) : given.source;
    const [variant, isa] = [variants.value || undefined, given.isa ?? kept];
    const order: Order = { program: programs.value, variant, isa };
    const level = levels.find((it) => it.id === levelList.value);
    const show = { supply, record };
    const start = () => {
      find(".verdict").hidden = true;
      root.classList.toggle("at-level", level !== undefined);
      if (!level) {
        task.clear();
        stage.play(() => ({ ...show, setup: { order, input: input.value } }));
        return;
      }
      stage.stop();
      task.start(async (run) => {
        const verdict = await ask(run, supply, "checkProgram", order, level.id);
        showVerdict(find(".verdict"), `The level “${level.title}”`, verdict);
        find(".verdict").scrollIntoView({ block: "nearest" });
      });
    };
    find(".name").textContent = isa ? `${order.program}, for ${isa}` : order.program;
    find(".kept-isa").hidden = given.isa !== undefined;
    start();
    handout.offer({ order: () => order, supply, onReread: start });
  };

  /** A program is known by its path and its text. One that is read again keeps its memory. */
  const chooseRecord = async ({ source }: Given, path: string, isAgain: boolean) => {
    const print = await fingerprintOf((await source.now(path))?.slice(0, MOST_BYTES));
    const [shared, lastKey] = [`own/${path}`, `program/last/${path}`];
    const name = `${shared}#${print ?? ""}`;
    const edited = isAgain && record?.shared === shared ? record.name : undefined;
    const last = edited ?? recall(lastKey);
    const earlier = last && last !== name ? recall(recordKey(last)) : undefined;
    const inherit = () => remember({ [recordKey(name)]: earlier, [lastKey]: name });
    if (earlier && edited) inherit();
    // Until this one has saved something, the other's memory stays on offer.
    const isOnOffer = Boolean(earlier) && recall(recordKey(name)) === undefined;
    if (!isOnOffer) remember({ [lastKey]: name });
    const onclick = () => {
      inherit();
      find(".earlier").replaceChildren();
      run();
    };
    const question = prose(`An earlier \`${path}\` had saved something.`);
    const parts = [make("span", {}, ...question), make("button", { onclick }, "Take it over")];
    find(".earlier").replaceChildren(...(isOnOffer ? parts : []));
    record = { name, shared };
  };
  const open = async (work: Run, isAgain = false) => {
    if (!given) return;
    stage.stop();
    handout.withdraw();
    const path = programs.value;
    // What is wrong with it is for the build to say.
    const all = await ask(work, given.source, "variantsOf", path).catch(() => []);
    await chooseRecord(given, path, isAgain);
    work.signal.throwIfAborted();
    offer(
      variants,
      all.map((it) => [it.name ?? "", variantName(it)]),
    );
    const own = path.replace(/\.\w+$/, ".in");
    if (given.source.paths.includes(own)) await takeInput(given.source, own);
    run();
  };
  const takeInput = async (source: Source, path: string) => {
    const file = await source.now(path);
    if (!file || file.size > MOST_BYTES) {
      throw new Refused([error(`\`${path}\` cannot be read, or is over the limit of 1 MiB`)]);
    }
    remember({ "program/input": await file.text() });
  };
  const take = async (source: Source, work: Run, isAgain: boolean) => {
    const those = (kind: RegExp) => source.paths.filter((path) => kind.test(path));
    const [[values, ...moreValues], [isa]] = [those(INPUT), those(ISA)];
    if (values && moreValues.length === 0) await takeInput(source, values);
    if (those(PROGRAM).length === 0) {
      if (!given) notify([warning("the values for `in` are kept; now drop a program")]);
      if (isa) {
        await takeIsa(source, isa);
        remember({ "program/uses-isa": "yes" });
      }
      run();
      return;
    }
    const found = await ask(work, source, "findPrograms");
    task.clear();
    given = { source, isa: found.isa };
    offer(
      programs,
      found.programs.map((path) => [path, path]),
    );
    find(".results").hidden = false;
    root.classList.add("begun");
    await open(work, isAgain);
    stage.reveal();
  };

  const programming = levels.filter((it) => it.isProgramming);
  const titles = programming.map((it): [string, string] => [it.id, `At the level “${it.title}”`]);
  const update = () => {
    const text = recall("program/input") ?? "";
    if (input.value !== text) input.value = text;
    find(".uses").hidden = isaName() === undefined;
  };
  fill(levelList, [["", "By itself"], ...titles], recall("program/level") ?? "");
  showIsa(find(".isa"));
  bindSwitch(usesIsa, "program/uses-isa");
  watch(["program/input", "isa/"], update);
  update();
  watchIsa(() => {
    if (usesIsa.checked && !given?.isa) run();
  });
  watch(["program/uses-isa"], run);
  input.oninput = () => remember({ "program/input": input.value });
  levelList.onchange = () => {
    remember({ "program/level": levelList.value });
    run();
  };
  programs.onchange = () => task.start(open);
  variants.onchange = run;
  find(".run").onclick = () => {
    run();
    stage.reveal();
  };
  find(".reread").onclick = () => given?.source.origin.again();
  return {
    // A `spec.isa` by itself is for the program that is in view, if one is.
    accepts: (paths) =>
      paths.some((path) => PROGRAM.test(path)) ||
      (paths.length === 1 &&
        paths.some((path) => INPUT.test(path) || (ISA.test(path) && !root.hidden && given))),
    take,
  };
}
