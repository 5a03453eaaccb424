// Ticks a game when it is due, and sleeps in between.

import { Game, type Host, type Setup } from "../wasm/symphony.js";
import type { Command, Reply } from "./messages.js";

const TICKS_BETWEEN_RECORDS = 15;

export class Player {
  private readonly game: Game;
  /** The game's time stands still while it rests, so it has nothing to catch up with. */
  private played = 0;
  private awakeSince?: number;
  private timer?: number;
  private ticks = 0;
  private status = "";
  private isOver = false;

  constructor(
    host: Host,
    setup: Setup,
    private readonly reply: (message: Reply, transfer?: Transferable[]) => void,
  ) {
    this.game = new Game({ ...host, now: () => this.now() }, setup);
  }

  obey(command: Command): void {
    if (command.kind === "press") {
      this.game.press(command.label, command.place);
    } else if (command.kind === "release") {
      this.game.release(command.place);
    } else if (command.kind === "rest") {
      this.rest();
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
    this.record();
  }

  private record(): void {
    const record = this.game.record();
    if (record !== undefined) this.reply({ kind: "record", record });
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
    if (++this.ticks % TICKS_BETWEEN_RECORDS === 0) this.record();
    this.timer = setTimeout(() => this.tick(), Math.ceil(tick.due - this.now()));
  }
}
