// Takes over what the page's first release stored. Its records have kept their keys, but it had one
// nameless maze for each variant, and one record for all that variant's painted mazes.

import { paintedKey, type Target } from "./choice.js";
import { mazeFingerprint, newMaze, unpacked } from "./mazes.js";
import { recordKey } from "./records.js";
import { recall, remember } from "./store.js";
import { mazeFaults } from "./wasm/symphony.js";

export function migrate(targets: Target[]): void {
  for (const { path, variant, limit } of targets) {
    const [mazeKey, sharedKey] = [`maze/${path}`, recordKey(`${path}maze`)];
    const maze = unpacked(recall(mazeKey));
    if (!maze) continue;
    const name = variant.name ? `My maze for ${variant.name}` : "My maze";
    // Two tabs that do this at once make the same maze.
    const print = mazeFingerprint(maze);
    const { id, changes } = newMaze(name, maze, `0${variant.name ?? ""}-${print}`);
    const record = mazeFaults(maze, limit).length === 0 && recall(sharedKey);
    const moved = record ? { [recordKey(path + print)]: record, [sharedKey]: undefined } : {};
    remember({ ...changes, [paintedKey(path)]: id, ...moved, [mazeKey]: undefined });
  }
}
