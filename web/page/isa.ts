// The player's `spec.isa`. The store has a copy, which follows the file while this tab can reach it.

import { stamp } from "./dom.js";
import { changedSincePicked, type Source } from "./files.js";
import { Refused, error } from "./refusal.js";
import { recall, remember, watch } from "./store.js";
import type { Supply } from "./task.js";

const MOST_BYTES = 16 << 20;

/** Where the copy came from, and when that was, which tells it from a later one of another tab's. */
let link: { source: Source; path: string; given: string } | undefined;

const linked = () => (link?.given === recall("isa/given") ? link : undefined);

export const isaName = () => recall("isa/name");

/** Each character is a byte. It is `undefined` if the file is gone, and throws if that has changed. */
async function contents(file: File | undefined): Promise<string | undefined> {
  const bytes = await file?.arrayBuffer().catch((thrown: unknown) => {
    if (thrown instanceof DOMException && thrown.name === "NotFoundError") return undefined;
    throw thrown;
  });
  return bytes && Array.from(new Uint8Array(bytes), (it) => String.fromCharCode(it)).join("");
}

export async function takeIsa(source: Source, path: string): Promise<void> {
  const file = await source.now(path);
  if (file && file.size > MOST_BYTES) {
    throw new Refused([error(`\`${path}\` is over the limit of ${MOST_BYTES >> 20} MiB`)]);
  }
  const text = await contents(file);
  if (text === undefined) throw new Refused([error(`the browser cannot read \`${path}\``)]);
  link = { source, path, given: new Date().toISOString() };
  remember({ "isa/text": text, "isa/given": link.given, "isa/name": path.split("/").pop() });
}

/** Looks at the disk again. A copy that is known to be old is given up. Whether it has changed. */
async function refresh(): Promise<boolean> {
  const [from, old] = [linked(), recall("isa/text")];
  if (!from) return false;
  const changes = await contents(await from.source.now(from.path)).then(
    // Once the file is gone, the copy is all that there is.
    (text) =>
      text === undefined ? { "isa/given": new Date().toISOString() } : { "isa/text": text },
    () => ({ "isa/text": undefined }),
  );
  if (linked() === from) remember(changes);
  return recall("isa/text") !== old;
}

/** It alone, under its name. */
export const keptIsa: Supply = {
  async files() {
    await refresh();
    const [name, text] = [isaName(), recall("isa/text")];
    if (name === undefined) return new Map();
    if (text === undefined) {
      const problem = changedSincePicked(name, linked()?.source.origin);
      throw problem.remedy ? problem : new Refused(problem.problems);
    }
    const bytes = Uint8Array.from(text, (it) => it.charCodeAt(0));
    return new Map([[name, new File([bytes], name)]]);
  },
  changed: async () => ((await refresh()) ? isaName() : undefined),
  reread: () => Promise.resolve(),
};

export function watchIsa(listener: () => void): void {
  watch(["isa/"], listener);
}

/** Keeps a line in `root` that says which it is. */
export function showIsa(root: HTMLElement): void {
  const find = stamp("#isa", root);
  const update = () => {
    const given = new Date(recall("isa/given") ?? 0);
    const date = given.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    find(".given").hidden = isaName() === undefined;
    find(".isa-name").textContent = isaName() ?? "";
    find(".again").hidden = !linked();
    find(".copy-of").hidden = Boolean(linked());
    find(".copy-of time").textContent = date;
  };
  find(".again").onclick = () => linked()?.source.origin.again();
  find(".forget").onclick = () =>
    remember({ "isa/name": undefined, "isa/given": undefined, "isa/text": undefined });
  watchIsa(update);
  update();
}

// The player is back from an editor.
addEventListener("focus", () => void refresh());
