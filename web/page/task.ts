// Work off the main thread, with its progress, a button to cancel it, and its problems.

import { make } from "./dom.js";
import { problemCards } from "./problems.js";
import { Refused, problemsOf } from "./refusal.js";
import type { Problem } from "./wasm/symphony.js";
import type { Arguments, Files, Jobs, Reply, Start, Work } from "./worker/messages.js";

/** Compiled once, for the page and all its workers. */
export const compiled = WebAssembly.compileStreaming(
  fetch(new URL("symphony_bg.wasm", import.meta.url)),
);

export const NO_FILES: Files = new Map();

/** One run of a task. */
export interface Run {
  /** Aborted once the run is cancelled, or another has taken its place. */
  signal: AbortSignal;
  progress: (text: string, share?: number) => void;
}

/** Gives work to a new worker, which lives until the run is aborted. Resolves when it is done. */
export function employ(
  run: Run,
  files: Files,
  work: Work,
  listen?: (reply: Reply) => void,
): Promise<{ worker: Worker; result: unknown }> {
  run.signal.throwIfAborted();
  const worker = new Worker(new URL("worker/main.js", import.meta.url), { type: "module" });
  return new Promise((resolve, reject) => {
    const hear = (reply: Reply) => {
      if (run.signal.aborted) return;
      if (reply.kind === "progress") run.progress(reply.text, reply.share);
      if (reply.kind === "done") resolve({ worker, result: reply.result });
      if (reply.kind === "failed") reject(new Refused(reply.problems));
      listen?.(reply);
    };
    worker.onmessage = ({ data }: MessageEvent<Reply>) => hear(data);
    worker.onerror = ({ message }) => hear({ kind: "failed", problems: problemsOf(message) });
    run.signal.addEventListener("abort", () => {
      worker.terminate();
      reject(run.signal.reason as Error);
    });
    compiled.then(
      (module) => worker.postMessage({ ...work, module, files } satisfies Start),
      reject,
    );
  });
}

export async function ask<Job extends keyof Jobs>(
  run: Run,
  files: Files,
  job: Job,
  ...args: Arguments<Job>
): Promise<ReturnType<Jobs[Job]>> {
  const { worker, result } = await employ(run, files, { job, args });
  worker.terminate();
  return result as ReturnType<Jobs[Job]>;
}

/** A place on the page where one piece of work goes on at a time. */
export class Task {
  private controller?: AbortController;
  private readonly busy = make("div");
  private readonly problems = make("div", { className: "problems", role: "alert" });

  constructor(root: HTMLElement) {
    root.append(this.busy, this.problems);
  }

  /** Ends whatever goes on, and forgets its problems. */
  clear(): void {
    this.controller?.abort();
    this.busy.replaceChildren();
    this.problems.replaceChildren();
  }

  report(problems: Problem[]): void {
    this.problems.append(...problemCards(problems));
  }

  /** Does `work` in place of whatever goes on, and shows what it throws. */
  start(work: (run: Run) => Promise<void>): void {
    this.clear();
    const controller = (this.controller = new AbortController());
    const [label, bar] = [
      make("span", {}, "Starting"),
      make("progress", { ariaLabel: "Progress" }),
    ];
    const button = make("button", {}, "Cancel");
    button.onclick = () => {
      controller.abort();
      bar.remove();
      label.textContent = "Cancelled.";
      button.textContent = "Start again";
      button.onclick = () => this.start(work);
    };
    this.busy.append(make("div", { className: "busy" }, bar, label, button));
    const progress = (text: string, share?: number) => {
      label.textContent = text;
      if (share === undefined) bar.removeAttribute("value");
      else bar.value = share;
    };
    work({ signal: controller.signal, progress }).then(
      () => {
        if (!controller.signal.aborted) this.busy.replaceChildren();
      },
      (thrown: unknown) => {
        if (controller.signal.aborted) return;
        this.clear();
        this.report(problemsOf(thrown));
      },
    );
  }
}
