// What the page and a worker say to each other. A worker does one job, or plays one game.

import type * as rust from "../wasm/symphony.js";

/** The dropped files, by their paths. */
export type Files = ReadonlyMap<string, File>;

/** The files that a job has opened: the fingerprint of each, by its path. */
export type Readings = ReadonlyMap<string, string>;

/** The game's `settings.txt` holds the player's account token. */
export function isLeftAlone(path: string): boolean {
  return /(^|\/)(settings\.txt|\.git|__MACOSX)(\/|$)/i.test(path);
}

export type Jobs = Pick<
  typeof rust,
  | "buildText"
  | "checkCircuit"
  | "checkProgram"
  | "diagnose"
  | "draw"
  | "findPrograms"
  | "findSaves"
  | "inspect"
  | "listVerdicts"
  | "play"
  | "playOnCircuit"
  | "readMaze"
  | "variantsOf"
> & { unzip: (host: rust.Host, zip: File) => [string, File][] };

/** A job's arguments, after the host. */
export type Arguments<Job extends keyof Jobs> =
  Parameters<Jobs[Job]> extends [rust.Host, ...infer Rest] ? Rest : never;

export interface Work {
  job: keyof Jobs;
  args: unknown[];
}

/** The first messages to a worker: its files, some at a time, and then its work. */
export type Opening = { files: [string, File][] } | (Work & { module: WebAssembly.Module });

/** The later ones, to a game. */
export type Command =
  | { kind: "press"; label: string; place: string }
  | { kind: "release"; place?: string }
  | { kind: "wake" | "rest" | "end" };

export interface Frame {
  tick: rust.Tick;
  image?: ImageData;
  sound: Float32Array<ArrayBuffer>;
}

export type Reply =
  | { kind: "progress"; text: string; share?: number }
  | { kind: "part"; index: number; part: unknown }
  | { kind: "done"; result: unknown; read: Readings }
  | { kind: "failed"; problems: rust.Problem[] }
  /** A file is no longer as it was given, so nothing can be said. */
  | { kind: "changed"; path: string }
  | { kind: "frame"; frame: Frame }
  | { kind: "memento"; memento: rust.Memento }
  /** A game has obeyed `end`. */
  | { kind: "ended" };
