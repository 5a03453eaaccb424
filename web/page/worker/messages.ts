// What the page and a worker say to each other. A worker does one job, or plays one game.

import type * as rust from "../wasm/symphony.js";

/** The dropped files, by their paths. */
export type Files = ReadonlyMap<string, File>;

export type Jobs = Pick<
  typeof rust,
  "buildText" | "checkLevel" | "diagnose" | "findCpus" | "findPrograms" | "readMaze" | "variantsOf"
>;

/** A job's arguments, after the host. */
export type Arguments<Job extends keyof Jobs> =
  Parameters<Jobs[Job]> extends [rust.Host, ...infer Rest] ? Rest : never;

export type Work = { job: keyof Jobs; args: unknown[] } | { job: "play"; setup: rust.Setup };

/** The first message to a worker. */
export type Start = Work & { module: WebAssembly.Module; files: Files };

/** The later ones, to a game. */
export type Command =
  | { kind: "press"; label: string; place: string }
  | { kind: "release"; place?: string }
  | { kind: "wake" | "rest" };

export interface Frame {
  tick: rust.Tick;
  image?: ImageData;
  sound: Float32Array<ArrayBuffer>;
}

export type Reply =
  | { kind: "progress"; text: string; share?: number }
  | { kind: "done"; result: unknown }
  | { kind: "failed"; problems: rust.Problem[] }
  | { kind: "frame"; frame: Frame }
  | { kind: "record"; record: string };
