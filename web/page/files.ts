// The files that a player drops or picks. Only their names are gathered here: the Rust code reads
// the few that it needs.

import { within } from "./dom.js";
import { fingerprintOf } from "./fingerprint.js";
import { Refused, Setback, error } from "./refusal.js";
import { ask, inBatches, type Run, type Supply } from "./task.js";
import { isLeftAlone, type Files, type Readings } from "./worker/messages.js";

const MOST_FILES = 100_000;

/** How to get each file, by its path: as it is now, if the browser allows that. */
type Listing = Map<string, () => Promise<File>>;

/** One drop, or one use of a file dialog. */
export interface Origin {
  list: (run: Run) => Promise<Listing>;
  /** Has it taken in once more. What was picked must be picked again for that. */
  again: () => void;
  isPicked: boolean;
}

/** `isAgain` if the player has asked for the same files once more. */
type Intake = (origin: Origin, isAgain: boolean) => void;

/** The files of an origin, with a zip unpacked. */
export class Source implements Supply {
  private listing: Listing = new Map();
  private opened?: Files;
  private isWanted: (path: string) => boolean = () => true;

  private constructor(readonly origin: Origin) {}

  static async of(origin: Origin, run: Run): Promise<Source> {
    const source = new Source(origin);
    await source.list(run);
    return source;
  }

  get paths(): string[] {
    return [...this.listing.keys()].filter(this.isWanted);
  }

  /** Leaves out the other files, from now on. */
  narrow(isWanted: (path: string) => boolean): this {
    [this.isWanted, this.opened] = [isWanted, undefined];
    return this;
  }

  async files(run: Run): Promise<Files> {
    if (this.opened) return this.opened;
    const files = new Map<string, File>();
    const open = async (path: string) => {
      const file = await this.now(path);
      if (file) files.set(path, file);
    };
    await inBatches(run, this.paths, (paths) => Promise.all(paths.map(open)));
    return (this.opened = files);
  }

  /** One file, as it is now. */
  async now(path: string): Promise<File | undefined> {
    return this.listing
      .get(path)?.()
      .catch(() => undefined);
  }

  async changed(read: Readings): Promise<string | undefined> {
    for (const [path, print] of read) {
      if (this.listing.has(path) && (await fingerprintOf(await this.now(path))) !== print)
        return path;
    }
    return undefined;
  }

  async reread(run: Run, changed: string): Promise<void> {
    if (this.origin.isPicked) throw changedSincePicked(changed, this.origin);
    await this.list(run);
  }

  private async list(run: Run): Promise<void> {
    [this.listing, this.opened] = [await this.origin.list(run), undefined];
    const [only = "", ...others] = this.listing.keys();
    const zip = others.length === 0 && /\.zip$/i.test(only) && (await this.now(only));
    if (!zip) return;
    const inside = await ask(run, undefined, "unzip", zip);
    this.listing = new Map(inside.map(([path, file]) => [path, () => Promise.resolve(file)]));
  }
}

export function changedSincePicked(path: string, origin?: Origin): Setback {
  const advice = "A browser reads again only what was dropped on the page.";
  const remedy = origin && { label: "Choose it again…", act: origin.again };
  return new Setback(error(`\`${path}\` has changed since you chose it`, advice), remedy);
}

function add(listing: Listing, path: string, open: () => Promise<File>): void {
  if (listing.set(path, open).size > MOST_FILES) {
    const limit = MOST_FILES.toLocaleString("en");
    throw new Refused([error(`this has over ${limit} files`, "Give a folder further inside it.")]);
  }
}

async function listFiles(files: File[], run: Run): Promise<Listing> {
  const listing: Listing = new Map();
  await inBatches(run, files, (batch) => {
    for (const file of batch) {
      const path = file.webkitRelativePath || file.name;
      if (!isLeftAlone(path)) add(listing, path, () => Promise.resolve(file));
    }
  });
  return listing;
}

async function listEntries(top: FileSystemEntry[], run: Run): Promise<Listing> {
  const listing: Listing = new Map();
  const folders: FileSystemDirectoryEntry[] = [];
  const note = (entry: FileSystemEntry) => {
    if (isLeftAlone(entry.name)) return;
    const open = () => new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    if (entry.isFile) add(listing, entry.fullPath.slice(1), open);
    else folders.push(entry as FileSystemDirectoryEntry);
  };
  const read = async (folder: FileSystemDirectoryEntry) => {
    const reader = folder.createReader();
    for (;;) {
      const batch = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
      run.signal.throwIfAborted();
      if (batch.length === 0) return;
      batch.forEach(note);
    }
  };
  try {
    top.forEach(note);
    while (folders.length > 0) {
      await Promise.all(folders.splice(-50).map(read));
      run.progress(`Listing: ${listing.size.toLocaleString("en")} files`);
    }
  } catch (thrown) {
    if (!(thrown instanceof DOMException)) throw thrown;
    throw new Refused([error("the browser cannot list this; try the button", thrown.message)]);
  }
  return listing;
}

export function takeDrop(transfer: DataTransfer, intake: Intake): void {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  const files = [...transfer.files];
  const origin: Origin = {
    list: (run) => (entries.length > 0 ? listEntries(entries, run) : listFiles(files, run)),
    again: () => intake(origin, true),
    isPicked: false,
  };
  intake(origin, false);
}

/** Makes each `.pick` work: a button, and the hidden file input that it opens. */
export function takePicks(intake: Intake): void {
  for (const picker of document.querySelectorAll(".pick")) {
    const input = within(picker)("input", HTMLInputElement);
    let isAgain = false;
    const open = (again: boolean) => {
      isAgain = again;
      input.click();
    };
    within(picker)("button").onclick = () => open(false);
    input.onchange = () => {
      const files = [...(input.files ?? [])];
      // So that the same file can be picked again.
      input.value = "";
      const list = (run: Run) => listFiles(files, run);
      intake({ list, again: () => open(true), isPicked: true }, isAgain);
    };
  }
}
