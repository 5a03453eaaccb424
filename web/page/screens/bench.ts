// One circuit: its level's check, its diagnosis, its drawing, and what it can run.

import type { Choice } from "../choice.js";
import { showChoice } from "../chooser.js";
import { counted, fill, make, prose, within } from "../dom.js";
import { Handout } from "../handout.js";
import { Refused, Setback } from "../refusal.js";
import { Stage, type Show } from "../stage.js";
import { recall, watch } from "../store.js";
import { Task, ask, type Run, type Supply } from "../task.js";
import { showVerdict } from "../verdict.js";
import type { Abilities, Circuit, Diagnosis, Level, Verdict } from "../wasm/symphony.js";
import { Drawing } from "./drawing.js";

const IO_LEVEL = "symphony_8_io_devices";

/** Gives what the libraries refuse as a value. */
async function settled<T>(answer: Promise<T>): Promise<T | Refused> {
  return answer.catch((thrown: unknown) => {
    if (thrown instanceof Refused && !(thrown instanceof Setback)) return thrown;
    throw thrown;
  });
}

const unjudged = ({ problems }: Refused) => ({ outcome: "not_judged" as const, problems });

/** What stays the same when a save is read again. */
export const identity = ({ folder, program, name }: Circuit) =>
  JSON.stringify([folder, program, name]);

interface Subject {
  circuit: Circuit;
  supply?: Supply;
  abilities?: Abilities;
  diagnosis?: Diagnosis;
}

export class Bench {
  private readonly find;
  private readonly task: Task;
  private readonly drawingTask: Task;
  private readonly drawing: Drawing;
  private readonly stage: Stage;
  private readonly handout: Handout;
  private subject?: Subject;
  /** The levels that the player has chosen in place of the circuits' own; "" for a CPU. */
  private readonly goals = new Map<string, string>();

  constructor(
    private readonly root: HTMLElement,
    private readonly choice: Choice,
    private readonly levels: Level[],
  ) {
    const find = (this.find = within(root));
    this.task = new Task(find(".examining"));
    this.drawingTask = new Task(find(".drawing-task"));
    this.drawing = new Drawing(find(".drawing"));
    this.stage = new Stage(find(".stage"));
    this.handout = new Handout(find(".handout"));
    showChoice(find(".choice"), choice);
    choice.watch((isOurs) => {
      if (isOurs) this.closeStage();
      this.offerText();
    });
    watch(["hints-first"], () => this.showDiagnosis());

    const goals = find(".goals", HTMLSelectElement);
    goals.onchange = () => {
      const { circuit, supply } = this.subject as Subject;
      this.goals.set(identity(circuit), goals.value);
      this.examine(circuit, supply);
    };
    find(".scores").onclick = () => this.drawScores(true);
    find(".start").onclick = () => this.play(true);
    find(".start-own").onclick = () => this.play(false);
  }

  clear(): void {
    this.subject = undefined;
    this.root.classList.add("vacant");
    this.task.clear();
    this.drawingTask.clear();
    this.drawing.clear();
    this.closeStage();
    this.handout.withdraw();
    for (const part of [".level", ".diagnosis", ".games-for-it", ".own"]) {
      this.find(part).hidden = true;
    }
  }

  examine(saved: Circuit, supply?: Supply): void {
    this.clear();
    const circuit = {
      ...saved,
      level: (this.goals.get(identity(saved)) ?? saved.level) || undefined,
    };
    const subject = (this.subject = { circuit, supply });
    const goals = this.levels.filter((it) => it.hasCheck || it.id === circuit.level);
    const options = goals.map((it): [string, string] => [it.id, it.title]);
    fill(this.find(".goals", HTMLSelectElement), [["", "A CPU"], ...options], circuit.level ?? "");
    const title = goals.find((it) => it.id === circuit.level)?.title;
    this.find(".subject").textContent = title ? `${title}: ${circuit.name}` : circuit.name;
    this.root.classList.remove("vacant");
    this.task.start((run) => this.judge(run, subject));
  }

  private async judge(run: Run, subject: Subject): Promise<void> {
    const { circuit, supply } = subject;
    const abilities = await settled(ask(run, supply, "inspect", circuit));
    if (!(abilities instanceof Refused)) subject.abilities = abilities;
    const id = circuit.level ?? (subject.abilities?.isSymphony && IO_LEVEL);
    const level = this.levels.find((it) => it.id === id);
    const answer = level && (await settled(ask(run, supply, "checkCircuit", circuit)));
    const verdict = answer instanceof Refused ? unjudged(answer) : answer;
    const showLevel = (it: Verdict | ReturnType<typeof unjudged>) =>
      showVerdict(this.find(".level"), `The level “${level?.title ?? ""}”`, it);
    if (verdict && verdict.outcome !== "not_judged") showLevel(verdict);

    // A program's verdict blames no component.
    const diagnosis = level?.isProgramming
      ? undefined
      : await settled(ask(run, supply, "diagnose", circuit));
    // Why it cannot be judged is said once.
    if (diagnosis instanceof Refused) {
      showVerdict(this.find(".diagnosis"), "Diagnosis", unjudged(diagnosis));
    } else {
      if (verdict?.outcome === "not_judged") showLevel(verdict);
      subject.diagnosis = diagnosis;
    }
    if (subject.diagnosis) this.showDiagnosis();
    else this.drawScores(false);
    this.showAbilities(subject);
  }

  private showDiagnosis(isHintOnly = Boolean(recall("hints-first"))): void {
    const diagnosis = this.subject?.diagnosis;
    if (!diagnosis) return;
    const { summary, hints, problems, report } = diagnosis;
    const [card, count] = [this.find(".diagnosis"), hints.length];
    const title = count > 0 ? `Diagnosis: ${counted(count, "finding")}` : "Diagnosis";
    const outcome = count > 0 ? "fail" : "pass";
    this.drawingTask.clear();
    if (isHintOnly && count > 0) {
      const items = hints.map((hint) => make("p", { className: "hint" }, ...prose(hint)));
      const onclick = () => this.showDiagnosis(false);
      const button = make("button", { className: "remedy", onclick }, "Show the answer");
      showVerdict(card, title, { outcome, problems }, ...items, button);
      this.drawing.clear();
    } else {
      const more = count > 1 ? [`That is the first; all ${count} are beside the drawing.`] : [];
      showVerdict(card, title, { outcome, summary, problems, notes: more });
      this.drawing.show(report, "report.html");
    }
  }

  /** Unless it `isAsked` for, a circuit that cannot be read has had its message. */
  private drawScores(isAsked: boolean): void {
    const { circuit, supply } = this.subject as Subject;
    this.drawingTask.start(async (run) => {
      const asking = ask(run, supply, "draw", circuit);
      const html = await (isAsked ? asking : settled(asking));
      if (html instanceof Refused) return;
      this.drawing.show(html, "circuit.html");
      if (isAsked) this.find(".drawing").scrollIntoView({ block: "nearest" });
    });
  }

  private showAbilities({ abilities }: Subject): void {
    if (!abilities) return;
    const { isSymphony, ownProgram, runsAlone } = abilities;
    this.find(".games-for-it").hidden = !isSymphony;
    this.find(".own").hidden = ownProgram === undefined && !runsAlone;
    this.find(".start-own").textContent = runsAlone ? "Run it" : "Run its own program";
    this.find(".own code").textContent = ownProgram?.split("/").slice(-2).join("/") ?? "";
    this.offerText();
  }

  /** Builds the chosen game for it, if that is in view. */
  offerText(): void {
    const { abilities, supply } = this.subject ?? {};
    if (!abilities?.isSymphony || this.root.closest("section[hidden]")) return;
    this.handout.offer({ order: () => ({ ...this.choice.order(), isa: abilities.isa }), supply });
  }

  private closeStage(): void {
    this.stage.stop();
    this.find(".stage").hidden = true;
  }

  private play(isGame: boolean): void {
    const { circuit, supply, abilities } = this.subject as Subject;
    // A wrong CPU might spoil the record of the right one.
    const own = `cpu/${circuit.level === IO_LEVEL ? "io/" : ""}${circuit.name}`;
    const program = abilities?.ownProgram;
    const show = (): Show => {
      if (!isGame) {
        return {
          circuit,
          supply,
          setup: program ? { order: { program } } : {},
          record: { name: own },
        };
      }
      const order = this.choice.order();
      // The first release had one record for a CPU, and no painted maze on it.
      const record = {
        name: `${own}?${this.choice.record.name}`,
        parent: order.maze ? undefined : own,
      };
      return { circuit, supply, setup: { order }, record };
    };
    this.find(".stage").hidden = false;
    this.stage.play(show);
    this.stage.reveal();
  }
}
