// The WebAssembly, compiled once for the page and all its workers. Its first part has all but the
// functions of `late-exports.json`; a patch, which is fetched when one is needed, makes it whole.

import LATE from "./late-exports.json" with { type: "json" };
import { Setback, error } from "./refusal.js";

export function notLoaded(): Setback {
  const advice = "Check your connection. If the page has just been updated, reload it.";
  return new Setback(error("a part of the page could not be loaded", advice));
}

/** Remembers what `load` gives, but not a failure. */
function once<T>(load: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () =>
    (result ??= load().catch(() => {
      result = undefined;
      throw notLoaded();
    }));
}

const request = (name: string) => fetch(new URL(name, import.meta.url));

const first = once(async () => {
  const response = await request("symphony_bg.wasm");
  const copy = response.clone().blob();
  const [module, bytes] = await Promise.all([WebAssembly.compileStreaming(response), copy]);
  return { module, bytes };
});

/** `xtask/publish/src/web/split.rs` writes the patch, and gives its format. */
const whole = once(async () => {
  const patch = await (await request("late.patch")).arrayBuffer();
  const old = await (await first()).bytes.arrayBuffer();
  const [words, parts] = [new DataView(patch), [] as ArrayBuffer[]];
  let [at, from] = [0, 0];
  const word = () => words.getUint32((at += 4) - 4, true);
  while (at < patch.byteLength) {
    const [keep, drop, insert] = [word(), word(), word()];
    parts.push(old.slice(from, from + keep), patch.slice(at, at + insert));
    [at, from] = [at + insert, from + keep + drop];
  }
  if (from !== old.byteLength) throw new Error("the patch is for another build");
  return WebAssembly.compile(await new Blob(parts).arrayBuffer());
});

/** A module that has this export. */
export async function moduleWith(name?: string): Promise<WebAssembly.Module> {
  return name && LATE.includes(name) ? whole() : (await first()).module;
}
