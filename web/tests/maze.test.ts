// Having one's own maze.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import type { Page } from "playwright-core";
import {
  TOP,
  assertBuilds,
  click,
  downloaded,
  drop,
  folderWith,
  pick,
  playing,
  shown,
  visit,
} from "./harness.js";

/** Its rows, with the first letter of each tile's name. */
function rows(page: Page): Promise<string[]> {
  return page.locator(".grid").evaluate((grid) => {
    const letters = [...grid.querySelectorAll("i")].map((cell) => cell.dataset.tile?.charAt(0));
    const row = new RegExp(`.{${grid.style.getPropertyValue("--columns")}}`, "g");
    return letters.join("").match(row) ?? [];
  });
}

function ppm(maze: string[]): string {
  const colour = (tile: string) => ({ w: "255 0 0", c: "255 255 0" })[tile] ?? "0 0 0";
  const pixels = maze.join("").replace(/./g, (tile) => `${colour(tile)}\r\n`);
  return `P3 ${maze[0]?.length ?? 0} ${maze.length} 255\r\n${pixels}`;
}

const numbers = (file: Buffer) => file.toString().trim().split(/\s+/);
const RING = ["wwwwwww", "wcccccw", "wcwwwcw", "wcccccw", "wwwwwww"];
const BOX = ["wwwwwww", "wcccccw", "wcccccw", "wcccccw", "wwwwwww"];

async function withRing(page: Page): Promise<void> {
  await drop(page, path.join(folderWith({ "ring.ppm": ppm(RING) }), "ring.ppm"));
  await page.locator(".grid i").nth(35).waitFor({ state: "detached" });
  assert.deepEqual(await rows(page), RING);
}

test("painting has mirrors and undo, and marks the tile that spoils the maze", async (t) => {
  const page = await visit(t, "#maze");
  const cell = (x: number, y: number) => page.locator(".grid i").nth(y * 7 + x);
  const own = readFileSync(path.join(TOP, "assets/map.ppm"));
  assert.deepEqual(numbers(await downloaded(page, "Save as PPM")), numbers(own));
  await withRing(page);

  await cell(2, 1).click();
  assert.deepEqual(await rows(page), RING.with(1, "wcwcwcw"));
  await shown(page, ".faults li", "coin at (3, 1) is out of reach").waitFor();
  assert.equal(await page.locator(".fault").count(), 1);
  assert.equal(await cell(3, 1).getAttribute("class"), "fault");
  assert.ok(await shown(page, ".play").isDisabled());
  await page.keyboard.press("Control+z");
  assert.deepEqual(await rows(page), RING);
  await shown(page, ".playable").waitFor();

  await click(page, "Clear");
  await page.getByLabel("Mirror top and bottom").check();
  await shown(page, ".palette label", /^Empty$/).click();
  await cell(1, 1).dragTo(cell(3, 1));
  assert.deepEqual(await rows(page), BOX.with(1, "weeeeew").with(3, "weeeeew"));
  await click(page, "Undo");
  assert.deepEqual(await rows(page), BOX);
  await click(page, "Redo");
  await page.reload();
  await shown(page, ".grid").waitFor();
  assert.deepEqual(await rows(page), BOX.with(1, "weeeeew").with(3, "weeeeew"));
});

test("keys alone can paint", async (t) => {
  const page = await visit(t, "#maze");
  await withRing(page);
  await page.getByLabel("Mirror left and right").press("Space");
  const keys =
    "Tab Tab ArrowDown ArrowRight Shift+ArrowRight ArrowRight ArrowRight Delete ArrowRight Space";
  for (const key of keys.split(" ")) await page.keyboard.press(key);
  assert.deepEqual(await rows(page), RING.with(1, "wwwceww"));
});

test("it is played, saved, built and shared", async (t) => {
  const page = await visit(t, "#maze");
  await withRing(page);
  const folder = folderWith({ "maze.ppm": await downloaded(page, "Save as PPM") });
  await click(page, "Share a link");
  await shown(page, ".link output", "Copied").waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await click(page, "Play it");
  await playing(page);
  await shown(page, ".own-maze").waitFor();

  // The friend has a maze too, which the link must leave alone.
  const friend = await visit(t, "#maze");
  await click(friend, "Clear");
  const theirs = await rows(friend);
  await friend.goto(link);
  await friend.reload();
  await playing(friend);
  await friend.getByRole("link", { name: "Into the game" }).click();
  await assertBuilds(friend, folder, "assembler build --map maze.ppm");
  await friend.getByRole("link", { name: "My maze" }).click();
  await shown(friend, ".grid").waitFor();
  assert.deepEqual(await rows(friend), RING);
  await friend.reload();
  await shown(friend, ".grid").waitFor();
  assert.deepEqual(await rows(friend), theirs);

  await friend.goto(link.slice(0, -5));
  await shown(friend, ".error", "link is damaged").waitFor();
});

test("a link keeps its meaning", async (t) => {
  const tiles = Array.from(RING.join(""), (tile) => (tile === "w" ? 1 : 2));
  const packed = deflateSync(Buffer.from([1, 7, ...tiles])).toString("base64url");
  const page = await visit(t, `#maze=pacman/mini/${packed}`);
  await shown(page, ".variants [aria-pressed=true]", "mini").waitFor();
  assert.deepEqual(await rows(page), RING);
});

test("a wrong picture gets a message, and the maze stays", async (t) => {
  const page = await visit(t, "#maze");
  const before = await rows(page);
  for (const [contents, message] of [
    ["no picture", "not a PNG, a BMP, a GIF or a colour PPM"],
    ["P3 1 1 255 250 0 0", "(0, 0) is FA0000"],
    [ppm(["c".repeat(49)]), "49 x 1 tiles"],
    [new Uint8Array((64 << 20) + 1), "over the limit of 64 MiB"],
  ] as const) {
    await pick(page, "Open a picture…", path.join(folderWith({ "a.png": contents }), "a.png"));
    await shown(page, ".error", message).waitFor();
    assert.deepEqual(await rows(page), before);
  }
  await withRing(page);
});
