// Where a program plays: its screen, keys, sound and record. It runs only while it can be seen.

import { stamp } from "./dom.js";
import { warning } from "./refusal.js";
import { SAMPLE_RATE, sound, wakeSpeaker } from "./speaker.js";
import { recall, remember } from "./storage.js";
import { Task, employ, type Run } from "./task.js";
import type { Setup } from "./wasm/symphony.js";
import type { Command, Files, Frame, Reply } from "./worker/messages.js";

const OUTPUTS_KEPT = 200;

/** A program to play. */
export interface Show {
  setup: Pick<Setup, "order" | "cpu" | "input" | "headStart">;
  files: Files;
  /** Programs with the same name here share their persistent memory. */
  record: string;
}

export class Stage {
  private readonly screen: HTMLElement;
  private readonly canvas: HTMLCanvasElement;
  private readonly status: HTMLElement;
  private readonly pause: HTMLElement;
  private readonly mute: HTMLElement;
  private readonly task: Task;
  private show?: Show;
  private worker?: Worker;
  private isPaused = false;
  private outputs: string[] = [];

  /** The values of `out` go to `log`, if there is one. */
  constructor(
    private readonly root: HTMLElement,
    private readonly log?: HTMLElement,
  ) {
    const find = stamp("#stage", root);
    this.screen = find(".screen");
    this.canvas = find("canvas", HTMLCanvasElement);
    this.status = find(".speed");
    this.pause = find(".pause");
    this.mute = find(".mute");
    this.task = new Task(find(".task"));

    const button = (element: HTMLElement, act: () => void) => {
      element.onclick = ({ detail: clicks }) => {
        act();
        if (clicks > 0) this.focus();
      };
    };
    button(this.pause, () => this.setPaused(!this.isPaused));
    button(this.mute, () => {
      remember("muted", this.mute.ariaPressed === "true" ? "" : "yes");
      this.mute.ariaPressed = String(this.mute.ariaPressed !== "true");
    });
    button(find(".restart"), () => {
      if (this.show) this.play(this.show);
    });
    this.listenForKeys();
    document.addEventListener("visibilitychange", () => this.settle());
    new ResizeObserver(() => {
      this.mute.ariaPressed = String(Boolean(recall("muted")));
      this.fit();
      this.settle();
    }).observe(this.screen);
  }

  focus(): void {
    this.screen.focus({ preventScroll: true });
  }

  play(show: Show): void {
    this.stop();
    this.show = show;
    this.task.start((run) => this.begin(run, show));
  }

  stop(): void {
    this.task.clear();
    [this.show, this.worker, this.outputs] = [undefined, undefined, []];
    this.canvas.getContext("2d")?.reset();
    this.status.textContent = "";
    this.log?.replaceChildren();
    this.root.classList.remove("running");
    this.setPaused(false);
  }

  private async begin(run: Run, { setup, files, record }: Show): Promise<void> {
    const key = `record/${record}`;
    let [stored, isKept] = [recall(key), true];
    const keep = (record: string) => {
      const isTheirs = recall(key) !== stored;
      if (!isTheirs && remember(key, record)) {
        stored = record;
      } else if (isKept) {
        isKept = false;
        const cause = isTheirs
          ? "another tab has saved its own meanwhile. Restart to go on from that"
          : "the browser does not let this page store it";
        this.task.report([warning(`this run's high score is not kept: ${cause}`)]);
      }
    };
    const listen = (reply: Reply) => {
      if (reply.kind === "frame") this.present(reply.frame);
      if (reply.kind === "record") keep(reply.record);
      if (reply.kind === "failed" && this.worker) this.task.report(reply.problems);
    };
    const whole = { ...setup, record: stored, date: Date.now(), sampleRate: SAMPLE_RATE };
    this.worker = (await employ(run, files, { job: "play", setup: whole }, listen)).worker;
    this.root.classList.add("running");
    this.settle();
  }

  private send(command: Command): void {
    this.worker?.postMessage(command);
  }

  private setPaused(isPaused: boolean): void {
    this.isPaused = isPaused;
    this.pause.ariaPressed = String(isPaused);
    this.screen.classList.toggle("paused", isPaused);
    this.settle();
  }

  private settle(): void {
    const isAwake = !this.isPaused && !document.hidden && this.screen.offsetWidth > 0;
    if (!isAwake) this.send({ kind: "release" });
    this.send({ kind: isAwake ? "wake" : "rest" });
  }

  private press(label: string, place: string): void {
    if (this.isPaused) this.setPaused(false);
    wakeSpeaker();
    this.send({ kind: "press", label, place });
  }

  private listenForKeys(): void {
    this.screen.onkeydown = (event) => {
      // Tab must lead on through the page, and the browser keeps its shortcuts. As in the
      // simulator, Shift hands F5 and F9 to the program.
      const isShortcut =
        event.metaKey || (event.altKey !== event.ctrlKey && event.key !== "Control");
      const isHandedOver = event.shiftKey && /^F[59]$/.test(event.key);
      if (isShortcut || (/^(Tab|F\d+)$/.test(event.key) && !isHandedOver)) return;
      event.preventDefault();
      if (!event.repeat) this.press(event.key, event.code);
    };
    this.screen.onkeyup = ({ code }) => this.send({ kind: "release", place: code });
    // A key that comes up elsewhere would stay down for ever.
    this.screen.onblur = () => this.send({ kind: "release" });
    for (const button of this.root.querySelectorAll<HTMLButtonElement>(".pad button")) {
      button.onpointerdown = (event) => {
        event.preventDefault();
        this.focus();
        this.press(button.value, button.value);
      };
      button.onpointerup = button.onpointerleave = () =>
        this.send({ kind: "release", place: button.value });
    }
  }

  private present({ tick, image, sound: samples }: Frame): void {
    if (image) {
      if (image.width !== this.canvas.width || image.height !== this.canvas.height) {
        [this.canvas.width, this.canvas.height] = [image.width, image.height];
        this.fit();
      }
      this.canvas.getContext("2d")?.putImageData(image, 0, 0);
    }
    if (this.mute.ariaPressed !== "true") sound(samples);
    const status = tick.isOver ? `Ended: ${tick.status}` : tick.status;
    if (this.status.textContent !== status) this.status.textContent = status;
    if (tick.problems.length > 0) this.task.report(tick.problems);
    if (this.log && tick.outputs.length > 0) {
      const line = (value: number) => `${String(value).padStart(10)}  0x${value.toString(16)}`;
      const lines = tick.outputs.slice(-OUTPUTS_KEPT).map(line);
      this.outputs = this.outputs.concat(lines).slice(-OUTPUTS_KEPT);
      this.log.textContent = this.outputs.join("\n");
      this.log.scrollTop = this.log.scrollHeight;
    }
  }

  /** Makes each pixel a whole number of the display's, unless those are too fine to tell. */
  private fit(): void {
    const { width, height, style } = this.canvas;
    const room = Math.min(this.screen.clientWidth / width, this.screen.clientHeight / height);
    const whole = Math.floor(room * devicePixelRatio) / devicePixelRatio;
    const scale = whole === 0 || (devicePixelRatio >= 2 && whole < 0.85 * room) ? room : whole;
    // A picture that must shrink would lose whole rows.
    style.imageRendering = whole === 0 ? "auto" : "pixelated";
    [style.width, style.height] = [`${width * scale}px`, `${height * scale}px`];
  }
}
