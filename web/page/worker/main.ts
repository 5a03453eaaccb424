// A worker: it does what its first messages say.

import { fingerprint, fingerprintOf } from "../fingerprint.js";
import { problemsOf } from "../refusal.js";
import * as rust from "../wasm/symphony.js";
import { isLeftAlone, type Command, type Opening, type Reply, type Work } from "./messages.js";
import { Player } from "./player.js";

const PROGRESS_EVERY_MS = 50;

const files: [string, File][] = [];
/** Each file is read once, though many circuits use the same custom components. */
const read = new Map<string, Uint8Array>();
/** The first file that could not be read. The libraries would only call it missing. */
let changed: string | undefined;
let parts = 0;
let lastProgress = { at: -Infinity, text: "" };

function reply(message: Reply, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

function bytesOf(file: File): Uint8Array {
  return new Uint8Array(new FileReaderSync().readAsArrayBuffer(file));
}

const host: rust.Host = {
  paths: () => files.map(([path]) => path),
  size: (index) => files[index]?.[1].size ?? 0,
  read(index) {
    const [path, file] = files[index] as [string, File];
    try {
      const bytes = read.get(path) ?? bytesOf(file);
      read.set(path, bytes);
      return bytes;
    } catch (thrown) {
      changed ??= path;
      throw thrown;
    }
  },
  now: () => performance.now(),
  progress(text, share) {
    const at = performance.now();
    const isNewStep = text.slice(0, 4) !== lastProgress.text.slice(0, 4);
    if (!isNewStep && at - lastProgress.at < PROGRESS_EVERY_MS) return;
    lastProgress = { at, text };
    reply({ kind: "progress", text, share });
  },
  tell(part) {
    if (changed === undefined) reply({ kind: "part", index: parts++, part });
  },
};

function unzip(zip: File): [string, File][] {
  host.progress("Unpacking", undefined);
  const archive = new rust.Archive(bytesOf(zip));
  return archive.names().flatMap((path, index): [string, File][] => {
    if (path.endsWith("/") || isLeftAlone(path)) return [];
    return [[path, new File([archive.read(index) as Uint8Array<ArrayBuffer>], path)]];
  });
}

function perform({ job, args }: Work): unknown {
  if (job === "unzip") return unzip(args[0] as File);
  const run = (host: rust.Host) => (rust[job] as (...all: unknown[]) => unknown)(host, ...args);
  if (job !== "play" && job !== "playOnCircuit") return run(host);
  const player = new Player((now) => run({ ...host, now }) as rust.Game, reply);
  onmessage = ({ data }: MessageEvent<Command>) => player.obey(data);
  return undefined;
}

async function begin(work: Work & { module: WebAssembly.Module }): Promise<void> {
  const prints = new Map<string, string>();
  let last: Reply;
  try {
    rust.initSync({ module: work.module });
    last = { kind: "done", result: perform(work), read: prints };
  } catch (thrown) {
    last = { kind: "failed", problems: problemsOf(thrown) };
  }
  // Firefox's `FileReaderSync` cuts a file that has grown to its old size, and says nothing.
  const verify = async ([path, file]: [string, File]) => {
    prints.set(path, fingerprint(read.get(path) ?? []));
    if ((await fingerprintOf(file)) !== prints.get(path)) changed ??= path;
  };
  await Promise.all(files.filter(([path]) => read.has(path)).map(verify));
  reply(changed === undefined ? last : { kind: "changed", path: changed });
}

onmessage = ({ data }: MessageEvent<Opening>) => {
  if ("files" in data) files.push(...data.files);
  else void begin(data);
};
