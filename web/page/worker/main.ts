// A worker: it does what its first message says.

import { problemsOf } from "../refusal.js";
import * as rust from "../wasm/symphony.js";
import type { Command, Files, Reply, Start } from "./messages.js";
import { Player } from "./player.js";

const PROGRESS_EVERY_MS = 50;

function reply(message: Reply, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

function hostOf(files: Files): rust.Host {
  const all = [...files.values()];
  let last = { at: -Infinity, text: "" };
  return {
    paths: () => [...files.keys()],
    size: (file) => all[file]?.size ?? 0,
    read: (file) => new Uint8Array(new FileReaderSync().readAsArrayBuffer(all[file] as File)),
    now: () => performance.now(),
    progress(text, share) {
      const at = performance.now();
      const isNewStep = text.slice(0, 4) !== last.text.slice(0, 4);
      if (!isNewStep && at - last.at < PROGRESS_EVERY_MS) return;
      last = { at, text };
      reply({ kind: "progress", text, share });
    },
  };
}

function begin(start: Start): void {
  rust.initSync({ module: start.module });
  const host = hostOf(start.files);
  if (start.job === "play") {
    const player = new Player(host, start.setup, reply);
    onmessage = ({ data }: MessageEvent<Command>) => player.obey(data);
    reply({ kind: "done", result: undefined });
  } else {
    const job = rust[start.job] as (host: rust.Host, ...args: unknown[]) => unknown;
    reply({ kind: "done", result: job(host, ...start.args) });
  }
}

onmessage = ({ data }: MessageEvent<Start>) => {
  onmessage = null;
  try {
    begin(data);
  } catch (thrown) {
    reply({ kind: "failed", problems: problemsOf(thrown) });
  }
};
