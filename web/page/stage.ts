// Where a program plays: its screen, keys, sound and record. It runs only while it can be seen.

import { Display } from "./display.js";
import { marked, stamp } from "./dom.js";
import { listenToKeyboard, listenToPad } from "./keys.js";
import { notify } from "./notice.js";
import type { Outputs } from "./outputs.js";
import { Keeper, type RecordName } from "./records.js";
import { problemsOf, warning } from "./refusal.js";
import { SAMPLE_RATE, sound, wakeSpeaker } from "./speaker.js";
import { recall, remember, watch } from "./store.js";
import { Task, employ, type Run, type Supply } from "./task.js";
import type { Circuit, Setup } from "./wasm/symphony.js";
import type { Command, Frame, Reply, Work } from "./worker/messages.js";

/** With less of the screen in the window, the game rests. */
const LEAST_SEEN = 0.3;

/** A program to play. */
export interface Show {
  setup: Pick<Setup, "order" | "input" | "headStart">;
  /** Without one, the ideal CPU. */
  circuit?: Circuit;
  supply?: Supply;
  record: RecordName;
}

/** A worker with a game in it. */
interface Running {
  worker: Worker;
  keeper: Keeper;
  /** Settles once it has obeyed `end`, or has crashed. */
  ended: Promise<void>;
}

export class Stage {
  /** Whether the player has pressed a key in this run. */
  isTouched = false;
  private readonly screen: HTMLElement;
  private readonly display: Display;
  private readonly status: HTMLElement;
  private readonly pause: HTMLElement;
  private readonly erase: HTMLElement;
  private readonly outscored: HTMLElement;
  private readonly task: Task;
  private show?: () => Show;
  private running?: Running;
  /** Settles once every earlier run has saved for the last time. */
  private saved: Promise<unknown> = Promise.resolve();
  private isPaused = false;
  private isInView = false;

  constructor(
    private readonly root: HTMLElement,
    private readonly outputs?: Outputs,
  ) {
    const find = stamp("#stage", root);
    this.screen = find(".screen");
    this.display = new Display(this.screen, find("canvas", HTMLCanvasElement));
    [this.status, this.pause, this.erase] = [find(".speed"), find(".pause"), find(".erase")];
    this.outscored = find(".outscored");
    this.task = new Task(find(".task"));

    const button = (element: HTMLElement, act: () => unknown) => {
      element.onclick = ({ detail: clicks }) => {
        act();
        if (clicks > 0) this.focus();
      };
    };
    button(this.pause, () => this.setPaused(!this.isPaused));
    button(find(".mute"), () => remember({ muted: recall("muted") ? undefined : "yes" }));
    button(find(".restart"), () => this.restart());
    button(this.erase, () => this.eraseRecord());
    button(find(".enlarge"), () =>
      document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen(),
    );
    find(".enlarge").hidden = !document.fullscreenEnabled;
    const update = () => {
      find(".mute").ariaPressed = String(Boolean(recall("muted")));
      this.erase.hidden = !this.running?.keeper.hasMemory;
    };
    watch(["muted", "record/"], update);
    update();
    watch(["record/"], (isOurs) => {
      if (!isOurs && this.running) this.outscored.hidden = this.running.keeper.defend();
    });

    const keys = {
      press: (label: string, place: string) => this.press(label, place),
      release: (place?: string) => this.send({ kind: "release", place }),
    };
    listenToKeyboard(this.screen, keys);
    listenToPad(find(".pad"), keys);
    document.addEventListener("visibilitychange", () => this.settle());
    const see = (entries: IntersectionObserverEntry[]) => {
      this.isInView = (entries.at(-1)?.intersectionRatio ?? 0) >= LEAST_SEEN;
      this.settle();
    };
    new IntersectionObserver(see, { threshold: LEAST_SEEN }).observe(this.screen);
  }

  focus(): void {
    this.screen.focus({ preventScroll: true });
  }

  /** Gives it the keys, and scrolls to it. */
  reveal(): void {
    this.focus();
    this.root.scrollIntoView({ block: "nearest" });
  }

  /** Each start asks `show` what to play. That may throw, to say why nothing can be. */
  play(show: () => Show): void {
    this.stop();
    this.show = show;
    this.task.start((run) => this.begin(run, show));
  }

  stop(): void {
    this.task.clear();
    const { running } = this;
    this.send({ kind: "end" });
    this.saved = Promise.all([this.saved, running?.ended.then(() => running.worker.terminate())]);
    [this.show, this.running, this.isTouched] = [undefined, undefined, false];
    this.display.clear();
    this.outputs?.clear();
    this.status.textContent = "";
    this.outscored.hidden = this.erase.hidden = true;
    this.root.classList.remove("running", "over");
    this.setPaused(false);
  }

  /** A key for the game, which takes the next ones too. */
  press(label: string, place: string): void {
    this.focus();
    if (label === "Enter" && this.root.classList.contains("over")) {
      this.restart();
      return;
    }
    if (this.isPaused) this.setPaused(false);
    this.isTouched = true;
    wakeSpeaker();
    this.send({ kind: "press", label, place });
  }

  private restart(): void {
    if (this.show) this.play(this.show);
  }

  private async eraseRecord(): Promise<void> {
    const [show, keeper] = [this.show, this.running?.keeper];
    if (!show || !keeper) return;
    // A run that is under way would write its own memory back.
    const between = async <T>(act: () => T) => {
      const current = this.show;
      this.stop();
      await this.saved;
      const result = act();
      if (current && !this.show) this.play(current);
      return result;
    };
    const undo = await between(() => keeper.erase());
    const remedy = { label: "Undo", act: () => void between(undo) };
    notify([warning("what this program had saved is erased")], remedy);
  }

  private async begin(run: Run, show: () => Show): Promise<void> {
    const { setup, circuit, supply, record } = show();
    await this.saved;
    const keeper = new Keeper(record);
    let end: () => void;
    const ended = new Promise<void>((resolve) => (end = resolve));
    const listen = (reply: Reply) => {
      const isCurrent = this.running?.keeper === keeper;
      if (reply.kind === "frame" && isCurrent) this.present(reply.frame);
      if (reply.kind === "ended") end();
      if (reply.kind !== "memento") return;
      const isKept = keeper.keep(reply.memento);
      if (isCurrent) this.outscored.hidden = isKept;
    };
    const whole = { ...setup, record: keeper.memory, date: Date.now(), sampleRate: SAMPLE_RATE };
    const work: Work = { job: circuit ? "playOnCircuit" : "play", args: [whole, circuit] };
    const { worker } = await employ(run, supply, work, listen);
    worker.onerror = ({ message }) => {
      end();
      if (this.running?.worker === worker) this.task.report(problemsOf(message));
    };
    this.running = { worker, keeper, ended };
    this.erase.hidden = !keeper.hasMemory;
    this.root.classList.add("running");
    this.settle();
  }

  private send(command: Command): void {
    this.running?.worker.postMessage(command);
  }

  private setPaused(isPaused: boolean): void {
    this.isPaused = isPaused;
    this.pause.ariaPressed = String(isPaused);
    this.screen.classList.toggle("paused", isPaused);
    this.settle();
  }

  private settle(): void {
    const isAwake = !this.isPaused && !document.hidden && this.isInView;
    if (!isAwake) this.send({ kind: "release" });
    this.send({ kind: isAwake ? "wake" : "rest" });
  }

  private present({ tick, image, sound: samples }: Frame): void {
    if (image) this.display.show(image);
    if (!recall("muted")) sound(samples);
    if (tick.isOver) this.status.replaceChildren(...marked(`Ended: ${tick.status}`));
    else if (this.status.textContent !== tick.status) this.status.textContent = tick.status;
    this.root.classList.toggle("over", tick.isOver);
    if (tick.problems.length > 0) this.task.report(tick.problems);
    this.outputs?.add(tick.outputs);
  }
}
