// The main paths in Firefox, through WebDriver BiDi. FIREFOX names the browser.

import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { after, test, type TestContext } from "node:test";
import { launch, type Page } from "puppeteer-core";
import {
  ADDRESS,
  PATIENCE_MS,
  RING,
  TOP,
  command,
  fileWith,
  folderWith,
  packedMaze,
  ppm,
  saveFolder,
  swappedIsa,
  until,
  zipOf,
} from "./site.js";

const downloads = folderWith();
const browser = await launch({
  browser: "firefox",
  executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr",
  timeout: PATIENCE_MS,
  defaultViewport: { width: 1366, height: 660 },
  extraPrefsFirefox: {
    "browser.download.dir": downloads,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": false,
    // With no names to look up, it can reach nothing but the page.
    "network.dns.disabled": true,
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
    "dom.push.connection.enabled": false,
  },
});
after(() => browser.close());

const HERE = "section:not([hidden])";

/** A new visitor. The test fails on any error. */
async function visit(t: TestContext, hash = ""): Promise<Page> {
  const context = await browser.createBrowserContext();
  const [page, troubles] = [await context.newPage(), [] as unknown[]];
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (it) => troubles.push(it));
  t.after(async () => {
    await context.close();
    assert.deepEqual(troubles, []);
  });
  await page.goto(ADDRESS + hash);
  await page.waitForSelector(HERE);
  return page;
}

async function sees(page: Page, selector: string, words: string): Promise<void> {
  const texts = () => page.$$eval(`${HERE} ${selector}`, (all) => all.map((it) => it.textContent));
  await until(`"${words}"`, async () => (await texts()).some((it) => it.includes(words)));
}

const click = (page: Page, selector: string) => page.locator(`${HERE} ${selector}`).click();

async function pick(page: Page, input: string, file: string): Promise<void> {
  await (await page.$(`${HERE} input${input}` as "input"))?.uploadFile(file);
}

async function assertBuilds(page: Page, folder: string, line: string): Promise<void> {
  const [file, { bytes }] = [path.join(downloads, "main.asm"), command(folder, line)];
  await click(page, ".download");
  const isWhole = () => existsSync(file) && readFileSync(file).length >= bytes.length;
  await until("the download", () => Promise.resolve(isWhole()));
  assert.ok(bytes.length > 0 && readFileSync(file).equals(bytes), line);
  rmSync(file);
}

test("in Firefox, PacMan plays and saves its score", async (t) => {
  const page = await visit(t);
  await sees(page, ".speed", "Hz");
  await until("a score", async () => {
    await page.keyboard.press("ArrowLeft");
    return page.evaluate(() => localStorage.getItem("symphony/record/pacman//") !== null);
  });
  const size = await page.$eval("canvas", (it) => [it.clientWidth, it.clientHeight]);
  assert.deepEqual(size, [768, 576]);
});

test("in Firefox, a link's maze is painted, and handed out with a setting and a spec.isa", async (t) => {
  const page = await visit(t, `#maze=pacman/mini/${packedMaze(RING)}`);
  const stock = readFileSync(path.join(TOP, "asm/isa/symphony.isa"), "utf8");
  const folder = folderWith({ "maze.ppm": ppm(RING.with(1, "wccwccw")), "spec.isa": stock });
  const line = "assembler build --variant mini -D LIVES=7 --map maze.ppm --isa spec.isa";
  await page.click('nav [href="#maze"]');
  await click(page, ".grid i:nth-child(11)");
  await page.click('nav [href="#export"]');
  await page.locator(`${HERE} [name=LIVES]`).fill("7");
  await pick(page, "[type=file]", path.join(folder, "spec.isa"));
  await sees(page, ".built", "Built for spec.isa");
  await click(page, ".copy");
  await sees(page, "output", "Copied");

  writeFileSync(path.join(folder, "spec.isa"), `; Mended.\n${swappedIsa()}`);
  await assertBuilds(page, folder, line);
  await page.reload();
  await assertBuilds(page, folder, line);
});

test("in Firefox, a save is listed, diagnosed and drawn", async (t) => {
  const page = await visit(t, "#cpu");
  await pick(page, '[accept=".zip"]', zipOf(saveFolder()));
  await sees(page, ".tally", "2 pass, 3 fail, 1 with no verdict");
  await click(page, '[value="example-mistake"]');
  await sees(page, ".diagnosis", '"ALU" is 16 bits wide');
  // Only the drawing's script chooses a component.
  await page.waitForFunction(() =>
    document.querySelector("iframe")?.contentDocument?.querySelector(".chosen"),
  );
});

test("in Firefox, a program runs with its input, and never cut to its old size", async (t) => {
  const page = await visit(t, "#program");
  const file = fileWith("a.asm", "in r1\nadd r1, r1, r1\nout r1\nx: jmp x");
  await pick(page, "[multiple]", file);
  await sees(page, ".error", "has no input");
  await page.locator(`${HERE} .input`).fill("21");
  await click(page, ".run");
  await sees(page, ".log", "42");
  writeFileSync(file, `${"nop\n".repeat(100)}x: jmp x`);
  await click(page, ".run");
  await sees(page, ".error", "has changed since you chose it");
});
