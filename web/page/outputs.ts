// The values that a program has sent to `out`: the last to read, and all to download.

import { counted, download, within } from "./dom.js";

const SHOWN = 200;
/** An endless loop sends so many in about a minute. */
const MOST_KEPT = 20_000_000;

export class Outputs {
  private readonly log: HTMLElement;
  private readonly button: HTMLButtonElement;
  private kept: Uint32Array[] = [];
  private count = 0;
  private last: number[] = [];

  constructor(root: HTMLElement) {
    this.log = within(root)(".log");
    this.button = within(root)("button", HTMLButtonElement);
    const lines = (values: Uint32Array) => `${values.join("\n")}\n`;
    this.button.onclick = () => download("out.txt", ...this.kept.map(lines));
    this.clear();
  }

  clear(): void {
    [this.kept, this.count, this.last] = [[], 0, []];
    this.show();
  }

  add(values: number[]): void {
    if (values.length === 0) return;
    const room = MOST_KEPT - this.count;
    if (room > 0) this.kept.push(Uint32Array.from(values.slice(0, room)));
    this.count += values.length;
    this.last = this.last.concat(values.slice(-SHOWN)).slice(-SHOWN);
    this.show();
  }

  private show(): void {
    const line = (value: number) => `${String(value).padStart(10)}  0x${value.toString(16)}`;
    this.log.textContent = this.last.map(line).join("\n");
    this.log.scrollTop = this.log.scrollHeight;
    const amount = counted(Math.min(this.count, MOST_KEPT), "value");
    this.button.textContent = `Download ${this.count > MOST_KEPT ? "the first " : ""}${amount}`;
    this.button.disabled = this.count === 0;
  }
}
