// Having one's own maze.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import {
  ADDRESS,
  BOX,
  RING,
  TOP,
  anotherTab,
  assertBuilds,
  assertRows,
  click,
  downloaded,
  drop,
  fileWith,
  folderWith,
  goTo,
  packedMaze,
  pick,
  playing,
  ppm,
  reload,
  rows,
  shown,
  told,
  visit,
} from "./harness.js";

const numbers = (file: Buffer) => file.toString().trim().split(/\s+/);

async function withRing(page: Page): Promise<void> {
  await drop(page, fileWith("ring.ppm", ppm(RING)));
  await assertRows(page, RING);
}

const cell = (page: Page, x: number, y: number) => page.locator(".grid i").nth(y * 7 + x);
const names = (page: Page) => shown(page, ".mazes").locator("option").allTextContents();

test("painting has mirrors and undo, and marks the tile that spoils the maze", async (t) => {
  const page = await visit(t, "#maze");
  const own = readFileSync(path.join(TOP, "assets/map.ppm"));
  assert.deepEqual(numbers(await downloaded(page, "Save as PPM")), numbers(own));
  await withRing(page);

  await cell(page, 2, 1).click();
  assert.deepEqual(await rows(page), RING.with(1, "wcwcwcw"));
  await shown(page, ".faults li", "coin at (3, 1) is out of reach").waitFor();
  assert.equal(await page.locator(".fault").count(), 1);
  assert.equal(await cell(page, 3, 1).getAttribute("class"), "fault");
  assert.ok(await shown(page, ".play").isDisabled());
  await page.keyboard.press("Control+z");
  assert.deepEqual(await rows(page), RING);
  await shown(page, ".playable").waitFor();
  for (const x of [1, 5]) await cell(page, x, 2).click();
  assert.equal(await page.locator(".fault").count(), 5);

  await click(page, "Clear");
  await page.getByLabel("Mirror top and bottom").check();
  await shown(page, ".palette label", /^Empty$/).click();
  await cell(page, 1, 1).dragTo(cell(page, 3, 1));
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
  assert.equal(await shown(page, ".mazes").locator(":checked").textContent(), "ring");

  // The friend has a maze too, which the link must leave alone.
  const friend = await visit(t, "#maze");
  await click(friend, "Clear");
  const theirs = await rows(friend);
  await friend.goto(link);
  await friend.reload();
  await playing(friend);
  await friend.getByRole("link", { name: "Into the game" }).click();
  await assertBuilds(friend, folder, "assembler build --map maze.ppm");
  await goTo(friend, "maze");
  await cell(friend, 3, 2).click({ button: "right" });
  await reload(friend);
  assert.deepEqual(await rows(friend), RING.with(2, "wcwewcw"));
  assert.deepEqual(await names(friend), ["The original", "My maze", "From a link"]);
  await shown(friend, ".mazes").selectOption("My maze");
  assert.deepEqual(await rows(friend), theirs);

  await friend.goto(link.slice(0, -5));
  await told(friend, "link is damaged");
});

test("a link keeps its meaning, and adds its maze once", async (t) => {
  const link = `#maze=pacman/mini/${packedMaze(RING)}`;
  const page = await visit(t, link);
  await shown(page, ".variants [aria-pressed=true]", "mini").waitFor();
  await page.goto(ADDRESS + link);
  await goTo(page, "maze");
  assert.deepEqual(await rows(page), RING);
  assert.deepEqual(await names(page), ["The original", "From a link"]);
});

test("what is handed out is the maze as it is now, or nothing", async (t) => {
  const page = await visit(t, "#maze");
  await withRing(page);
  await click(page, "Get main.asm");
  await goTo(page, "maze");
  await click(page, "Clear");
  await goTo(page, "export");
  await assertBuilds(page, folderWith({ "maze.ppm": ppm(BOX) }), "assembler build --map maze.ppm");
  await goTo(page, "maze");
  await cell(page, 2, 1).dragTo(cell(page, 2, 3));
  await goTo(page, "export");
  await told(page, 'The maze "ring" cannot be played');
  assert.ok(await shown(page, ".download").isDisabled());
});

test("two tabs share their mazes, and undo outlasts a change of variant", async (t) => {
  const page = await visit(t, "#maze");
  const tab = await anotherTab(page, "#maze");
  await withRing(page);
  await assertRows(tab, RING);
  await click(tab, "Clear");
  await assertRows(page, BOX);
  await cell(page, 3, 2).click();
  await assertRows(tab, BOX.with(2, "wccwccw"));

  await shown(page, ".targets").selectOption("pacman mini");
  await click(page, "Clear");
  await shown(page, ".targets").selectOption("pacman standard");
  await click(page, "Undo");
  await assertRows(tab, BOX);

  await page.getByLabel("Name").fill("<b>Box");
  await click(page, "Delete");
  assert.deepEqual(await names(page), ["The original", "My maze"]);
  await click(page, "Bring it back");
  await assertRows(page, BOX);
  assert.deepEqual(await names(page), ["The original", "<b>Box", "My maze"]);
});

test("painting the start moves it", async (t) => {
  const page = await visit(t, "#maze");
  await withRing(page);
  await shown(page, ".palette label", "Player's start").click();
  await cell(page, 1, 1).dragTo(cell(page, 2, 1));
  assert.deepEqual(await rows(page), RING.with(1, "wppcccw"));
  await cell(page, 1, 3).dragTo(cell(page, 4, 3), { steps: 6 });
  assert.deepEqual(await rows(page), RING.with(1, "weecccw").with(3, "wcccpcw"));
  await shown(page, ".playable").waitFor();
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
    await pick(page, "Open a picture…", fileWith("a.png", contents));
    await told(page, message);
    assert.deepEqual(await rows(page), before);
  }
  await withRing(page);
});
