// Ticks a game when it is due, and sleeps in between.

import type { Game } from "../wasm/symphony.js";
import type { Command, Reply } from "./messages.js";

/** Persistent memory is looked at after each tick, unless that takes over this share of the time. */
const SAVING_SHARE = 0.05;

export class Player {
  private readonly game: Game;
  /** The game's time stands still while it rests, so it has nothing to catch up with. */
  private played = 0;
  private awakeSince?: number;
  private timer?: number;
  private nextSave = 0;
  private status = "";
  private isOver = false;

  /** `start` is given the game's clock. */
  constructor(
    start: (now: () => number) => Game,
    private readonly reply: (message: Reply, transfer?: Transferable[]) => void,
  ) {
    this.game = start(() => this.now());
  }

  obey(command: Command): void {
    if (command.kind === "press") {
      this.game.press(command.label, command.place);
    } else if (command.kind === "release") {
      this.game.release(command.place);
    } else if (command.kind === "rest") {
      this.rest();
    } else if (command.kind === "end") {
      this.rest();
      this.reply({ kind: "ended" });
    } else if (this.awakeSince === undefined && !this.isOver) {
      this.awakeSince = performance.now();
      this.tick();
    }
  }

  private now(): number {
    return this.played + (this.awakeSince === undefined ? 0 : performance.now() - this.awakeSince);
  }

  private rest(): void {
    clearTimeout(this.timer);
    this.played = this.now();
    this.awakeSince = undefined;
    this.save();
  }

  private save(): void {
    const began = performance.now();
    const memento = this.game.memento();
    if (memento) this.reply({ kind: "memento", memento });
    // Some browsers count in whole milliseconds.
    this.nextSave = began + Math.max(performance.now() - began - 1, 0) / SAVING_SHARE;
  }

  private tick(): void {
    const tick = this.game.tick();
    const pixels = () => new Uint8ClampedArray(this.game.pixels().buffer as ArrayBuffer);
    const image = tick.screen && new ImageData(pixels(), ...tick.screen);
    const sound = this.game.sound() as Float32Array<ArrayBuffer>;
    const news = sound.length + tick.outputs.length + tick.problems.length;
    if (image || news > 0 || tick.status !== this.status) {
      const transfer = image ? [image.data.buffer] : [];
      this.reply({ kind: "frame", frame: { tick, image, sound } }, transfer);
    }
    this.status = tick.status;
    this.isOver = tick.isOver;
    if (this.isOver) {
      this.rest();
      return;
    }
    if (performance.now() >= this.nextSave) this.save();
    this.timer = setTimeout(() => this.tick(), Math.ceil(tick.due - this.now()));
  }
}
