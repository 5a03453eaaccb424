// Seeing it: the bundled games, and what holds for the whole page.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import {
  ADDRESS,
  SITE,
  TOP,
  click,
  picture,
  playing,
  shown,
  until,
  visit,
  visitor,
} from "./harness.js";

interface Heard {
  /** When each piece of sound starts, how many samples it has, and its loudest. */
  pieces: [number, number, number][];
}

function listen(): void {
  const pieces: Heard["pieces"] = ((window as unknown as Heard).pieces = []);
  const start = Reflect.get(AudioBufferSourceNode.prototype, "start");
  AudioBufferSourceNode.prototype.start = function (when = 0) {
    const samples = this.buffer?.getChannelData(0) ?? [];
    pieces.push([Math.round(when * 48_000), samples.length, Math.max(...samples)]);
    start.call(this, when);
  };
}

const heard = (page: Page) => page.evaluate(() => (window as unknown as Heard).pieces);

/** A hash of the place where the standard PacMan shows its high score. */
function highScore(page: Page) {
  return shown(page, "canvas").evaluate((canvas: HTMLCanvasElement) => {
    const area = canvas.getContext("2d")?.getImageData(160, 0, 96, 20).data ?? [];
    return [...area].reduce((sum, byte) => (Math.imul(sum, 31) + byte) | 0, 0);
  });
}

test("PacMan runs at once, takes keys, is heard and keeps its high score", async (t) => {
  const page = await visitor(t);
  await page.addInitScript(listen);
  await page.goto(ADDRESS);
  const title = async () => {
    await shown(page, ".speed", /^1 MHz$/).waitFor();
    // The scores are drawn over several frames, and are whole before a ghost brings a tenth colour.
    await until("the title's first ghost", async () => (await picture(page)).colours >= 10);
    return highScore(page);
  };
  const blank = await title();
  const box = await shown(page, "canvas").boundingBox();
  assert.deepEqual([box?.width, box?.height], [768, 576]);

  await page.keyboard.press("Enter");
  const record = () => page.evaluate(() => localStorage.getItem("symphony/record/pacman//"));
  await until("a score", async () => (await record()) !== null);
  const pieces = await heard(page);
  assert.ok(pieces.filter(([, , loudest]) => loudest > 0.1).length > 10);
  const joined = pieces.filter(
    ([start, length], index) => pieces[index + 1]?.[0] === start + length,
  );
  assert.ok(joined.length > pieces.length / 2, "the pieces follow without gaps");

  await click(page, "Mute");
  const count = (await heard(page)).length;
  await page.waitForTimeout(500);
  assert.equal((await heard(page)).length, count);

  await page.reload();
  assert.notEqual(await title(), blank);
  await page.evaluate(() => localStorage.setItem("symphony/record/pacman//", "junk"));
  await page.reload();
  assert.equal(await title(), blank);
});

test("every game and variant plays", async (t) => {
  const page = await visit(t);
  const names = (group: string) => shown(page, `.${group} button`).allTextContents();
  const isGame = (name: string) => readdirSync(path.join(TOP, "asm", name)).includes("rom.toml");
  const games = readdirSync(path.join(TOP, "asm")).filter(isGame);
  assert.deepEqual((await names("games")).sort(), games);
  for (const game of games) {
    await click(page, game);
    await playing(page);
    const manifest = readFileSync(path.join(TOP, "asm", game, "rom.toml"), "utf8");
    const variants = [...manifest.matchAll(/^\[variants\.([\w-]+)/gm)].map((it) => it[1] ?? "");
    assert.deepEqual((await names("variants")).slice(1), [...new Set(variants)]);
    for (const variant of [undefined, ...new Set(variants)]) {
      if (variant) await click(page, variant);
      await playing(page);
      const { hash } = await picture(page);
      await until(`${game} ${variant ?? ""} to move`, async () => {
        for (const key of ["Enter", "ArrowUp"]) await page.keyboard.press(key);
        return (await picture(page)).hash !== hash;
      });
      assert.deepEqual(await shown(page, ".problem").allTextContents(), []);
    }
  }
});

test("Tab leaves the game, and reaches every screen", async (t) => {
  const page = await visit(t);
  const focused = () => page.evaluate(() => document.activeElement?.textContent.trim());
  await page.keyboard.press("Tab");
  assert.equal(await focused(), "Pause");
  await page.keyboard.press("Enter");
  await shown(page, ".paused").waitFor();
  for (const [name, screen] of [
    ["My program", "program"],
    ["My CPU", "cpu"],
    ["My maze", "maze"],
    ["Into the game", "export"],
  ] as const) {
    await until(name, async () => {
      await page.keyboard.press("Shift+Tab");
      return (await focused()) === name;
    });
    await page.keyboard.press("Enter");
    await shown(page, `[data-screen=${screen}]`).waitFor();
  }
});

test("every screen fits a phone, which gets keys to touch", async (t) => {
  const viewport = { width: 360, height: 720 };
  const page = await visit(t, "", { viewport, isMobile: true, hasTouch: true });
  await playing(page);
  await until("a game, and its score", async () => {
    await shown(page, ".pad [value=ArrowLeft]").tap();
    return page.evaluate(() => localStorage.length > 0);
  });
  for (const screen of ["play", "export", "maze", "program", "cpu"]) {
    await page.locator(`nav [href="#${screen}"]`).tap();
    await shown(page, `[data-screen=${screen}]`).waitFor();
    if (screen === "cpu") {
      await click(page, "A CPU with a mistake");
      await shown(page, "iframe").waitFor();
    }
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, screen);
  }
});

test("it is under 7 MB in all, with its licences", async (t) => {
  const files = readdirSync(SITE, { recursive: true, encoding: "utf8" });
  const size = files.reduce((sum, name) => sum + statSync(path.join(SITE, name)).size, 0);
  assert.ok(size < 7_000_000, `${size} bytes`);
  const page = await visit(t);
  for (const [name, words] of [
    ["ours", "Permission is hereby granted"],
    ["the font's", "Spleen"],
    ["the libraries'", "wasm-bindgen"],
  ] as const) {
    const file = await page.getByRole("link", { name, exact: true }).getAttribute("href");
    assert.ok(readFileSync(path.join(SITE, file ?? ""), "utf8").includes(words));
  }
});
