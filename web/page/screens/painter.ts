// A grid of tiles to paint on, by pointer or by keys, with mirrors.

import { make } from "../dom.js";
import type { Maze, Tile } from "../wasm/symphony.js";

const MOVES: Partial<Record<string, [number, number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
/** The tile that the right button and Delete paint. */
export const EMPTY = 0;

export function heightOf(maze: Maze): number {
  return maze.tiles.length / maze.width;
}

/** Gives an element a tile's looks: its file's colour, unless the style sheet knows better. */
export function dress(element: HTMLElement, tile: Tile): HTMLElement {
  element.dataset.tile = tile.name;
  element.style.setProperty("--colour", `#${tile.colour.toString(16).padStart(6, "0")}`);
  return element;
}

export class Painter {
  /** What `show` was last given. */
  maze: Maze = { width: 1, tiles: [EMPTY] };
  brush = EMPTY;
  mirrors = { across: true, down: false };
  private cursor: [number, number] = [0, 0];
  /** The stroke that is being made: the maze before it, its first tile, and whether it has told. */
  private stroke?: { before: Maze; start: [number, number]; hasPainted: boolean };

  /** A whole stroke is one step, so only the first call of `onPaint` for it `isNewStep`. */
  constructor(
    private readonly grid: HTMLElement,
    private readonly position: HTMLElement,
    private readonly tiles: Tile[],
    private readonly onPaint: (maze: Maze, isNewStep: boolean) => void,
  ) {
    grid.oncontextmenu = (event) => event.preventDefault();
    grid.onpointerdown = (event) => {
      grid.setPointerCapture(event.pointerId);
      this.moveTo(...this.under(event));
      this.stroke = { before: this.maze, start: this.cursor, hasPainted: false };
      this.drag(event);
    };
    grid.onpointermove = (event) => this.drag(event);
    grid.onlostpointercapture = () => (this.stroke = undefined);
    grid.onkeydown = (event) => this.key(event);
  }

  mark(faulty: Set<number>): void {
    this.cells().forEach((cell, index) => cell.classList.toggle("fault", faulty.has(index)));
  }

  moveTo(column: number, row: number): void {
    const { width, tiles } = this.maze;
    const clamp = (value: number, size: number) => Math.max(0, Math.min(value, size - 1));
    const [x, y] = (this.cursor = [clamp(column, width), clamp(row, heightOf(this.maze))]);
    this.grid.querySelector(".cursor")?.classList.remove("cursor");
    this.grid.children[y * width + x]?.classList.add("cursor");
    this.position.textContent = `(${x}, ${y}) ${this.tile(tiles[y * width + x]).name}`;
  }

  private tile(value = EMPTY): Tile {
    return this.tiles[value] as Tile;
  }

  private cells(): HTMLElement[] {
    return [...this.grid.children] as HTMLElement[];
  }

  show(maze: Maze): void {
    this.maze = maze;
    if (this.grid.childElementCount !== maze.tiles.length) {
      this.grid.replaceChildren(...maze.tiles.map(() => make("i")));
    }
    this.grid.style.setProperty("--columns", String(maze.width));
    this.grid.style.setProperty("--rows", String(heightOf(maze)));
    this.cells().forEach((cell, index) => {
      const tile = this.tile(maze.tiles[index]);
      if (cell.dataset.tile !== tile.name) dress(cell, tile);
    });
    this.moveTo(...this.cursor);
  }

  private under({ clientX, clientY }: PointerEvent): [number, number] {
    const { left, top, width } = this.grid.getBoundingClientRect();
    const size = width / this.maze.width;
    return [Math.floor((clientX - left) / size), Math.floor((clientY - top) / size)];
  }

  /** A quick pointer skips tiles, so the line between its places is painted. */
  private drag(event: PointerEvent): void {
    const [fromX, fromY] = this.cursor;
    this.moveTo(...this.under(event));
    if (!this.stroke) return;
    const [across, down] = [this.cursor[0] - fromX, this.cursor[1] - fromY];
    const steps = Math.max(Math.abs(across), Math.abs(down), 1);
    const line = Array.from({ length: steps + 1 }, (_, step): [number, number] => [
      Math.round(fromX + (across * step) / steps),
      Math.round(fromY + (down * step) / steps),
    ]);
    this.paint(line, event.buttons === 2 ? EMPTY : this.brush);
  }

  private key(event: KeyboardEvent): void {
    const [move, from] = [MOVES[event.key], this.cursor];
    if (move) {
      this.moveTo(from[0] + move[0], from[1] + move[1]);
      if (event.shiftKey) this.paint([from, this.cursor], this.brush);
    } else if (event.key === " " || event.key === "Enter") {
      this.paint([from], this.brush);
    } else if (event.key === "Delete" || event.key === "Backspace") {
      this.paint([from], EMPTY);
    } else {
      return;
    }
    event.preventDefault();
  }

  private paint(places: [number, number][], value: number): void {
    const tiles = this.tile(value).isSingle
      ? this.moved(places, value)
      : this.filled(places, value);
    if (tiles.every((tile, index) => tile === this.maze.tiles[index])) return;
    const isNewStep = !this.stroke?.hasPainted;
    if (this.stroke) this.stroke.hasPainted = true;
    this.onPaint({ width: this.maze.width, tiles }, isNewStep);
  }

  private filled(places: [number, number][], value: number): number[] {
    const [{ width }, tiles] = [this.maze, [...this.maze.tiles]];
    const images = (at: number, size: number, isMirrored: boolean) =>
      isMirrored ? [at, size - 1 - at] : [at];
    for (const [column, row] of places) {
      for (const y of images(row, heightOf(this.maze), this.mirrors.down)) {
        for (const x of images(column, width, this.mirrors.across)) tiles[y * width + x] = value;
      }
    }
    return tiles;
  }

  /** A tile of which a maze has only one moves to the stroke's end. A short stroke makes a pair. */
  private moved(places: [number, number][], value: number): number[] {
    const { width, tiles: old } = this.stroke?.before ?? this.maze;
    const [[x, y], [firstX, firstY]] = [this.cursor, this.stroke?.start ?? places[0] ?? [0, 0]];
    const tiles = old.map((tile) => (tile === value ? EMPTY : tile));
    tiles[y * width + x] = value;
    if (firstY === y && Math.abs(firstX - x) === 1) tiles[y * width + firstX] = value;
    return tiles;
  }
}
