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
  assertInWindow,
  assertOutputs,
  click,
  drop,
  fileWith,
  goTo,
  picture,
  playing,
  served,
  shown,
  told,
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

test("PacMan runs at once, takes keys, is heard and saves its score", async (t) => {
  const page = await visitor(t);
  await page.addInitScript(listen);
  await page.goto(ADDRESS);
  await playing(page);
  await shown(page, ".speed", /^1 MHz$/).waitFor();
  const box = await shown(page, "canvas").boundingBox();
  assert.deepEqual([box?.width, box?.height], [768, 576]);

  await page.keyboard.press("Enter");
  const record = () => page.evaluate(() => localStorage.getItem("symphony/record/pacman//"));
  await until("a score", async () => (await record()) !== null);
  assert.match((await record()) ?? "", / [1-9]\d*$/, "the page knows the score");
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

test("after a setting is typed the arrows steer, and after a game's end Enter starts it", async (t) => {
  const page = await visit(t);
  await shown(page, "summary", "Settings").click();
  await shown(page, "[name=LIVES]").fill("10");
  await told(page, "from 1 to 9");
  await shown(page, "[name=LIVES]").fill("5");
  await page.keyboard.press("ArrowUp");
  assert.equal(await shown(page, "[name=LIVES]").inputValue(), "5");
  await shown(page, ".screen:focus").waitFor();

  await click(page, "snekorama");
  await playing(page);
  await page.keyboard.press("Escape");
  await shown(page, ".speed", "Ended").waitFor();
  await page.keyboard.press("Enter");
  await playing(page);
});

test("sideways, the game and its keys fit, text can be read, and a thumb can slide", async (t) => {
  const viewport = { width: 780, height: 340 };
  const page = await visit(t, "", { viewport, isMobile: true, hasTouch: true });
  await click(page, "psnake");
  await playing(page);
  const [canvas, keys] = [shown(page, "canvas"), await shown(page, ".pad button").all()];
  for (const part of [canvas, ...keys]) await assertInWindow(part);
  // The whole screen of 96 columns would be 350 pixels wide, with the logo on half of that.
  await until("large letters", async () => ((await canvas.boundingBox())?.width ?? 0) > 400);

  await drop(page, fileWith("a.asm", "loop: keyboard r1\ncmp r1, 0\nje loop\nout r1\njmp loop"));
  await shown(page, "[data-screen=program] .running").waitFor();
  const session = await page.context().newCDPSession(page);
  for (const [type, key] of [
    ["touchStart", "ArrowUp"],
    ["touchMove", "ArrowLeft"],
  ] as const) {
    const { x = 0, y = 0 } = (await shown(page, `.pad [value=${key}]`).boundingBox()) ?? {};
    await session.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: [{ x: x + 20, y: y + 20 }],
    });
  }
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await assertOutputs(page, [256 + 1, 1, 256 + 4, 4]);
});

test("a part that fails to load can be tried again", async (t) => {
  const page = await visitor(t);
  const cutOff = (file: string) =>
    page.context().route(`**/${file}`, (it) => it.abort(), { times: 1 });
  await cutOff("*.wasm");
  await page.goto(`${ADDRESS}#cpu`);
  await told(page, "could not be loaded");
  await click(page, "Try again");
  await cutOff("late.patch");
  await click(page, "A CPU with a mistake");
  await told(page, "could not be loaded");
  await click(page, "Try again");
  await shown(page, ".badge", "Fails").first().waitFor();
});

test("the first screen loads no more than the first release's did", async (t) => {
  served.clear();
  await playing(await visit(t));
  const size = [...served.values()].reduce((sum, it) => sum + it, 0);
  assert.ok(served.has("code/symphony_bg.wasm") && size < 4_250_000, `${size} bytes`);
});

test("every screen fits a phone, which gets keys to touch", async (t) => {
  const viewport = { width: 360, height: 720 };
  const page = await visit(t, "", { viewport, isMobile: true, hasTouch: true });
  await playing(page);
  await until("a game, and its score", async () => {
    await shown(page, ".pad [value=ArrowLeft]").tap();
    return page.evaluate(() => localStorage.getItem("symphony/record/pacman//") !== null);
  });
  for (const screen of ["play", "export", "maze", "program", "cpu"]) {
    await goTo(page, screen);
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
