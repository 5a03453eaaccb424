// Nothing that a player made is lost: not to a reload, another tab or a newer page.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test, type TestContext } from "node:test";
import type { Page } from "playwright-core";
import {
  ADDRESS,
  BOX,
  RING,
  anotherTab,
  assertBuilds,
  assertOutputs,
  assertRows,
  click,
  drop,
  fileWith,
  folderWith,
  goTo,
  packed,
  packedMaze,
  picture,
  playing,
  ppm,
  reload,
  shown,
  told,
  until,
  visit,
  visitor,
} from "./harness.js";

/** It sends its record, and then saves each key that is higher, and sends that. */
const SCORER = `
.ram
    high_score: U32
.endram
    pload r2, [0]
    out r2
loop:
    keyboard r1
    cmp r1, r2
    jbe loop
    mov r2, r1
    store_32 [high_score], r2
    pstore [0], r2
    out r2
    jmp loop
`;
const pressed = (key: string) => 256 + key.charCodeAt(0);

/** Persistent memory with PacMan's records, as docs/pacman.md gives them. */
function memoryWith(...records: { address: number; tag: number; score: string }[]): string {
  const memory = Buffer.alloc(0x5c50);
  for (const { address, tag, score } of records) {
    const digits = parseInt(score, 16);
    const checksum = ~(((tag << 5) | (tag >>> 27)) + digits);
    [tag, digits, checksum].forEach((word, at) =>
      memory.writeUInt32BE(word >>> 0, address + 4 * at),
    );
  }
  return packed(memory);
}

const stock = (score: string) => ({ address: 0x5c00, tag: 0x50414301, score });

/** A visitor whose browser has this in its storage. */
async function returning(t: TestContext, stored: Record<string, string>, hash = "") {
  const localStorage = Object.entries(stored).map(([key, value]) => ({
    name: `symphony/${key}`,
    value,
  }));
  const origins = [{ origin: new URL(ADDRESS).origin, localStorage }];
  return visit(t, hash, { storageState: { cookies: [], origins } });
}

/** A hash of the place where the standard PacMan's title shows the high score. */
async function highScore(page: Page): Promise<number> {
  await playing(page);
  // The scores are drawn over several frames, and are whole before a ghost brings a tenth colour.
  await until("the title's first ghost", async () => (await picture(page)).colours >= 10);
  return shown(page, "canvas").evaluate((canvas: HTMLCanvasElement) => {
    const copy = new OffscreenCanvas(384, 288).getContext("2d");
    if (copy) copy.imageSmoothingEnabled = false;
    copy?.drawImage(canvas, 0, 0, 384, 288);
    const area = copy?.getImageData(160, 0, 96, 20).data ?? [];
    return [...area].reduce((sum, byte) => (Math.imul(sum, 31) + byte) | 0, 0);
  });
}

test("what the first release stored opens whole, and each contest has its own score", async (t) => {
  // Every contest has the same score, so each must look like the first, and unlike one with none.
  const twoGhosts = (((100 << 16) | (1 << 11) | (3 << 7) | (2 << 4)) << 8) | 1;
  const page = await returning(t, {
    muted: "yes",
    "maze/pacman//": packedMaze(RING),
    "maze/pacman/mini/": packedMaze(BOX),
    "record/pacman//": memoryWith(stock("510"), { address: 0x5c40, tag: twoGhosts, score: "510" }),
    "record/pacman//maze": memoryWith(stock("510")),
    "record/own/main.asm": packed(Buffer.from([0, 0, 0, 7])),
  });
  const scored = await highScore(page);
  await shown(page, ".mute[aria-pressed=true]").waitFor();
  await shown(page, "summary", "Settings").click();
  await shown(page, "[name=GHOSTS]").fill("3");
  const blank = await highScore(page);
  assert.notEqual(blank, scored);
  await shown(page, "[name=GHOSTS]").fill("2");
  assert.equal(await highScore(page), scored);
  await shown(page, "[name=GHOSTS]").fill("4");
  await shown(page, ".mazes").selectOption("My maze for mini");
  assert.equal(await highScore(page), blank);
  await shown(page, ".mazes").selectOption("My maze");
  assert.equal(await highScore(page), scored);

  await goTo(page, "maze");
  await reload(page);
  await assertRows(page, RING);
  await shown(page, ".targets").selectOption("pacman mini");
  await assertRows(page, BOX);
  assert.equal(await shown(page, ".mazes").locator("option").count(), 3);
  await drop(page, fileWith("main.asm", SCORER));
  await assertOutputs(page, [7]);
});

test("what is damaged in the storage is passed over", async (t) => {
  const junk = ["record/pacman//", "maze/pacman//", "mazes/x/tiles", "choice/game", "isa/given"];
  const stored = Object.fromEntries(junk.map((key) => [key, "junk"]));
  await playing(await returning(t, { ...stored, "choice/maze/pacman//": "x" }));
});

test("a reload and another tab have the choice, and a variant keeps the settings", async (t) => {
  const [page, folder] = [await visit(t, "#export"), folderWith({ "maze.ppm": ppm(RING) })];
  await shown(page, "[name=LIVES]").fill("7");
  await click(page, "mini");
  await drop(page, `${folder}/maze.ppm`);
  await assertRows(page, RING);
  await goTo(page, "export");
  await reload(page);
  await assertBuilds(page, folder, "assembler build --variant mini -D LIVES=7 --map maze.ppm");

  // A game that is being played goes on.
  const tab = await anotherTab(page, "#play");
  await playing(tab);
  await tab.keyboard.press("Enter");
  await click(page, "snake2");
  await shown(tab, ".behind").waitFor();
  const { width } = await picture(tab);
  await click(tab, "Restart");
  await until("the other game", async () => (await picture(tab)).width !== width);
  assert.equal(await shown(tab, ".behind").count(), 0);
});

test("of two tabs' scores the higher stays, whichever came first", async (t) => {
  const [page, file] = [await visit(t, "#program"), fileWith("main.asm", SCORER)];
  const tab = await anotherTab(page, "#program");
  for (const each of [page, tab]) {
    await drop(each, file);
    await assertOutputs(each, [0]);
  }
  await page.keyboard.press("b");
  await shown(tab, ".erase").waitFor();
  await tab.keyboard.press("y");
  await assertOutputs(tab, [0, pressed("y")]);
  await page.keyboard.press("c");
  await shown(page, ".outscored").waitFor();
  await click(page, "Restart");
  await assertOutputs(page, [pressed("y")]);
});

test("a restart keeps the very last thing that was saved", async (t) => {
  const page = await visit(t, "#program");
  await drop(
    page,
    fileWith(
      "count.asm",
      "pload r1, [0]\nout r1\nloop: add r1, r1, 1\npstore [0], r1\nkeyboard r2\ncmp r2, 0\nje loop\nout r1\nwait: time_0 r2\njmp wait",
    ),
  );
  await assertOutputs(page, [0]);
  await page.keyboard.press("a");
  const last = await page.locator(".log").evaluate(async (log) => {
    while (!log.textContent.includes("\n")) await new Promise((wake) => setTimeout(wake));
    const value = parseInt(log.textContent.split("\n")[1] ?? "");
    log.closest("section")?.querySelector<HTMLElement>(".restart")?.click();
    return value;
  });
  await assertOutputs(page, [last]);
});

test("programs of one name have memories of their own, which can be erased", async (t) => {
  const [page, first] = [await visit(t, "#program"), fileWith("main.asm", SCORER)];
  await drop(page, first);
  await assertOutputs(page, [0]);
  await page.keyboard.press("a");
  await shown(page, ".erase").waitFor();
  writeFileSync(first, `out 1\n${SCORER}`);
  await click(page, "Read the files again");
  await assertOutputs(page, [1, pressed("a")]);

  const second = fileWith("main.asm", `out 3\n${SCORER}`);
  await drop(page, second);
  await assertOutputs(page, [3, 0]);
  await page.keyboard.press("b");
  await shown(page, ".erase").waitFor();
  writeFileSync(second, `out 4\n${SCORER}`);
  await click(page, "Read the files again");
  await assertOutputs(page, [4, pressed("b")]);
  await drop(page, first);
  await assertOutputs(page, [1, pressed("a")]);

  await drop(page, fileWith("main.asm", `out 2\n${SCORER}`));
  await assertOutputs(page, [2, 0]);
  await click(page, "Take it over");
  await assertOutputs(page, [2, pressed("a")]);
  await click(page, "Erase");
  await assertOutputs(page, [2, 0]);
  await click(page, "Undo");
  await assertOutputs(page, [2, pressed("a")]);
});

test("a refusal to store is told, the work goes on, and the old maze is not given up", async (t) => {
  const page = await visitor(t);
  await page.addInitScript((maze) => {
    localStorage.setItem("symphony/maze/pacman//", maze);
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  }, packedMaze(RING));
  await page.goto(`${ADDRESS}#maze`);
  await told(page, "refuses to store");
  await assertRows(page, RING);
  await click(page, "Close");
  await click(page, "Clear");
  await assertRows(page, BOX);
  await told(page, "refuses to store");
  assert.equal(
    await page.evaluate(() => localStorage.getItem("symphony/maze/pacman//")),
    packedMaze(RING),
  );
});
