// The files that a player drops or picks. Only their names are gathered here: the Rust code reads
// the few that it needs.

import { within } from "./dom.js";
import { Refused, error } from "./refusal.js";
import type { Run } from "./task.js";
import type { Files } from "./worker/messages.js";

const MOST_FILES = 20_000;

/** Gathers the files, as they are now if the browser allows that. */
export type Source = (run: Run) => Promise<Files>;

/** The game's `settings.txt` holds the player's account token. */
function isLeftAlone(name: string): boolean {
  return name.toLowerCase() === "settings.txt" || name === ".git";
}

function add(files: Map<string, File>, path: string, file: File): void {
  if (files.set(path, file).size > MOST_FILES) {
    const limit = MOST_FILES.toLocaleString("en");
    throw new Refused([error(`this has over ${limit} files`, "Give a folder further inside it.")]);
  }
}

function fromList(list: File[]): Source {
  return (run) => {
    const files = new Map<string, File>();
    for (const file of list) {
      const path = file.webkitRelativePath || file.name;
      if (!path.split("/").some(isLeftAlone)) add(files, path, file);
    }
    run.progress(`${files.size} files`);
    return Promise.resolve(files);
  };
}

async function walk(entry: FileSystemEntry, files: Map<string, File>, run: Run): Promise<void> {
  run.signal.throwIfAborted();
  if (isLeftAlone(entry.name)) return;
  if (entry.isFile) {
    const file = await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    add(files, entry.fullPath.slice(1), file);
    run.progress(`Listing: ${files.size} files`);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (batch.length === 0) return;
    await Promise.all(batch.map((inner) => walk(inner, files, run)));
  }
}

export function fromDrop(transfer: DataTransfer): Source {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.length === 0) return fromList([...transfer.files]);
  return async (run) => {
    const files = new Map<string, File>();
    try {
      for (const entry of entries) await walk(entry, files, run);
    } catch (thrown) {
      if (!(thrown instanceof DOMException)) throw thrown;
      throw new Refused([error("the browser cannot list this; try the button", thrown.message)]);
    }
    return files;
  };
}

/** Makes each `.pick` in `root` work: a button, and the hidden file input that it opens. */
export function onPick(root: HTMLElement, take: (source: Source) => void): void {
  for (const picker of root.querySelectorAll(".pick")) {
    const input = within(picker)("input", HTMLInputElement);
    within(picker)("button").onclick = () => input.click();
    input.onchange = () => {
      take(fromList([...(input.files ?? [])]));
      // So that the same file can be picked again.
      input.value = "";
    };
  }
}
