// The player's mazes. Each has a name and its packed tiles, under `mazes/ID/`.

import { fingerprint } from "./fingerprint.js";
import { below, recall, remember } from "./store.js";
import { packMaze, unpackMaze } from "./wasm/symphony.js";
import type { Maze, MazeLimit } from "./wasm/symphony.js";

/** All that a packed maze can have. */
const ANY_SIZE: MazeLimit = [255, 255];

const nameKey = (id: string) => `mazes/${id}/name`;
const tilesKey = (id: string) => `mazes/${id}/tiles`;

/** The ids and the names, the oldest first. */
export function listMazes(): [string, string][] {
  const ids = below("mazes/").flatMap((rest) => /^(.*)\/tiles$/.exec(rest)?.[1] ?? []);
  return ids.map((id) => [id, mazeName(id)]);
}

export function mazeName(id: string): string {
  return recall(nameKey(id))?.trim() || "No name";
}

export function readMaze(id: string | undefined): Maze | undefined {
  return unpacked(id && recall(tilesKey(id)));
}

/** `undefined` if it is damaged. */
export function unpacked(packed: string | undefined): Maze | undefined {
  try {
    return packed ? unpackMaze(packed, ANY_SIZE) : undefined;
  } catch {
    return undefined;
  }
}

/** The same for mazes with the same tiles. */
export function mazeFingerprint({ width, tiles }: Maze): string {
  return fingerprint([width, ...tiles]);
}

/** An id that no other tab makes, and the changes that add the maze under a name of its own. */
export function newMaze(name: string, maze: Maze, id = Date.now().toString(36) + randomText()) {
  const names = listMazes().map(([, taken]) => taken);
  let free = name;
  for (let number = 2; names.includes(free); number++) free = `${name} ${number}`;
  return { id, changes: { [nameKey(id)]: free, [tilesKey(id)]: packMaze(maze) } };
}

/** Adds a maze unless its like is there, and gives its id. */
export function adoptMaze(name: string, maze: Maze): string {
  const known = listMazes().find(([id]) => recall(tilesKey(id)) === packMaze(maze));
  if (known) return known[0];
  const { id, changes } = newMaze(name, maze);
  remember(changes);
  return id;
}

export function changeMaze(id: string, maze: Maze): void {
  remember({ [tilesKey(id)]: packMaze(maze) });
}

export function renameMaze(id: string, name: string): void {
  remember({ [nameKey(id)]: name });
}

/** Gives a function that takes it back. */
export function deleteMaze(id: string): () => void {
  const old = { [nameKey(id)]: recall(nameKey(id)), [tilesKey(id)]: recall(tilesKey(id)) };
  remember({ [tilesKey(id)]: undefined, [nameKey(id)]: undefined });
  return () => remember(old);
}

function randomText(): string {
  return Math.random().toString(36).slice(2, 6);
}
