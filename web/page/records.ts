// Persistent memory, from one run to the next. Under `record/NAME` it is packed, and then come a
// space and its score.

import { recall, remember } from "./store.js";
import type { Memento } from "./wasm/symphony.js";

/** Which persistent memory a run has. */
export interface RecordName {
  name: string;
  /** The record of which it starts as a copy. */
  parent?: string;
  /** One that several programs or mazes have shared, which the first of them to run takes over. */
  shared?: string;
}

export const recordKey = (name: string) => `record/${name}`;

/** One run's hold on its record. */
export class Keeper {
  private readonly key: string;
  /** What was stored when this run last read or wrote it. */
  private seen?: string;
  private last?: Memento;
  /** The memory that the run starts with. */
  readonly memory?: string;

  constructor({ name, parent, shared }: RecordName) {
    this.key = recordKey(name);
    const unclaimed = shared && recall(recordKey(shared));
    const heir = recordKey(parent ?? name);
    if (unclaimed && recall(heir) === undefined) {
      remember({ [heir]: unclaimed, [recordKey(shared)]: undefined });
    }
    this.seen = recall(this.key);
    const start = this.seen ?? (parent && recall(recordKey(parent)));
    this.memory = start?.split(" ")[0] || undefined;
  }

  get hasMemory(): boolean {
    return Boolean(recall(this.key) ?? this.memory);
  }

  /** What another tab has saved meanwhile gives way only to a higher score. Whether it is kept. */
  keep(memento: Memento): boolean {
    const [{ memory, score }, stored] = [(this.last = memento), recall(this.key)];
    if (stored === `${memory} ${score}`) return true;
    if (stored && stored !== this.seen && score <= Number(stored.split(" ")[1] ?? 0)) return false;
    this.seen = `${memory} ${score}`;
    remember({ [this.key]: this.seen });
    return true;
  }

  /** The same after another tab's change, which it may have made before it heard of this one's. */
  defend(): boolean {
    if (!recall(this.key)) this.last = undefined;
    return !this.last || this.keep(this.last);
  }

  /** Empties it, and gives a function that takes that back. */
  erase(): () => void {
    const old = recall(this.key);
    remember({ [this.key]: "" });
    return () => remember({ [this.key]: old });
  }
}
