// Work off the main thread, with its progress, a button to cancel it, and its problems.

import { moduleWith, notLoaded } from "./code.js";
import { make } from "./dom.js";
import { problemCards, remedyButton } from "./problems.js";
import { Refused, Setback, error, problemsOf, type Remedy } from "./refusal.js";
import type { Problem } from "./wasm/symphony.js";
import type { Arguments, Files, Jobs, Opening, Readings, Reply, Work } from "./worker/messages.js";

/** So many files take a few milliseconds. */
const BATCH = 250;

/** One run of a task. */
export interface Run {
  /** Aborted once the run is cancelled, or another has taken its place. */
  signal: AbortSignal;
  progress: (text: string, share?: number) => void;
}

/** The player's files for a job. */
export interface Supply {
  files: (run: Run) => Promise<Files>;
  /** The first of these that has changed on the disk since it was read. */
  changed: (read: Readings) => Promise<string | undefined>;
  /** Catches up with the disk, or throws if it cannot. */
  reread: (run: Run, changed: string) => Promise<void>;
}

/** A job that is done. Its worker lives on, and is the caller's to end. */
interface Done {
  worker: Worker;
  result: unknown;
  read: Readings;
}

/** Goes through many items, and lets the page breathe in between. */
export async function inBatches<T>(run: Run, items: T[], take: (batch: T[]) => unknown) {
  for (let done = 0; done < items.length; done += BATCH) {
    // A hidden tab's timers are slow, and nobody sees it stall.
    if (done > 0 && !document.hidden) await new Promise((wake) => setTimeout(wake));
    run.signal.throwIfAborted();
    await take(items.slice(done, done + BATCH));
  }
}

/** Gives work to a new worker. If a file has changed under it, the work is done once more. */
export async function employ(
  run: Run,
  supply: Supply | undefined,
  work: Work,
  listen?: (reply: Reply) => void,
): Promise<Done> {
  const first = await attempt(run, supply, work, listen);
  if ("worker" in first) return first;
  await supply?.reread(run, first.changed);
  const second = await attempt(run, supply, work, listen);
  if ("worker" in second) return second;
  throw new Setback(error(`the browser cannot read \`${second.changed}\``));
}

async function attempt(
  run: Run,
  supply: Supply | undefined,
  work: Work,
  listen?: (reply: Reply) => void,
): Promise<Done | { changed: string }> {
  run.signal.throwIfAborted();
  const worker = new Worker(new URL("worker/main.js", import.meta.url), { type: "module" });
  const send = (message: Opening) => worker.postMessage(message);
  const begin = async () => {
    const files = [...((await supply?.files(run)) ?? [])];
    await inBatches(run, files, (batch) => send({ files: batch }));
    send({ ...work, module: await moduleWith(work.job === "unzip" ? "archive_new" : work.job) });
  };
  const last = new Promise<Reply>((resolve, reject) => {
    worker.onmessage = ({ data: reply }: MessageEvent<Reply>) => {
      if (reply.kind === "progress") run.progress(reply.text, reply.share);
      else if (["done", "failed", "changed"].includes(reply.kind)) resolve(reply);
      else listen?.(reply);
    };
    // A script that could not be fetched has no message.
    worker.onerror = ({ message }) => reject(message ? new Error(message) : notLoaded());
    run.signal.addEventListener("abort", () => reject(run.signal.reason as Error));
    begin().catch(reject);
  });
  const reply = await last.catch((thrown: unknown) => {
    worker.terminate();
    throw thrown;
  });
  if (reply.kind === "done" && !run.signal.aborted) return { worker, ...reply };
  worker.terminate();
  run.signal.throwIfAborted();
  if (reply.kind === "changed") return { changed: reply.path };
  throw new Refused(reply.kind === "failed" ? reply.problems : []);
}

export async function ask<Job extends keyof Jobs>(
  run: Run,
  supply: Supply | undefined,
  job: Job,
  ...args: Arguments<Job>
): Promise<Awaited<ReturnType<Jobs[Job]>>> {
  const { worker, result } = await employ(run, supply, { job, args });
  worker.terminate();
  return result as Awaited<ReturnType<Jobs[Job]>>;
}

/** A place on the page where one piece of work goes on at a time. */
export class Task {
  private controller?: AbortController;
  private readonly busy = make("div");
  private readonly problems = make("div", { className: "problems", role: "alert" });

  /** `onFailure` shows what the work throws, if this place is not to. */
  constructor(
    root: HTMLElement,
    private readonly onFailure?: (problems: Problem[], remedy?: Remedy) => void,
  ) {
    root.append(this.busy, this.problems);
  }

  /** Ends whatever goes on, and forgets its problems. */
  clear(): void {
    this.controller?.abort();
    this.busy.replaceChildren();
    this.problems.replaceChildren();
  }

  /** An error is brought into view, unless the player is typing. */
  report(problems: Problem[], remedy?: Remedy): void {
    const cards = problemCards(problems);
    this.problems.append(...cards, ...(remedy ? [remedyButton(remedy)] : []));
    const isTyping = document.activeElement?.matches("input[type=number], textarea");
    const first = cards.find((card) => card.matches(".error"));
    if (!isTyping) first?.scrollIntoView({ block: "nearest" });
  }

  /** Does `work` in place of whatever goes on, and shows what it throws. */
  start(work: (run: Run) => Promise<void>): void {
    this.clear();
    const controller = (this.controller = new AbortController());
    const again = () => this.start(work);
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
      button.onclick = again;
      if (this.onFailure) this.clear();
    };
    this.busy.append(make("div", { className: "busy" }, bar, label, button));
    const progress = (text: string, share?: number) => {
      if (controller.signal.aborted) return;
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
        const retry = { label: "Try again", act: again };
        const remedy = thrown instanceof Setback ? (thrown.remedy ?? retry) : undefined;
        if (this.onFailure) this.onFailure(problemsOf(thrown), remedy);
        else this.report(problemsOf(thrown), remedy);
      },
    );
  }
}
