// Uses the page in Chromium as a player would. CHROMIUM names the browser.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, type TestContext } from "node:test";
import { chromium, type BrowserContextOptions, type Locator, type Page } from "playwright-core";
import { ADDRESS, PATIENCE_MS, command, until } from "./site.js";

export * from "./site.js";

export const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());

export const LAPTOP = { viewport: { width: 1366, height: 660 } };

/** A new visitor. The test fails on any error, and on any request but for the page's own files. */
export async function visitor(test: TestContext, options: BrowserContextOptions = {}) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ permissions, ...LAPTOP, ...options });
  const troubles: string[] = [];
  context.setDefaultTimeout(PATIENCE_MS);
  context.on("weberror", (it) => troubles.push(String(it.error())));
  context.on("console", (it) => {
    // Playwright's own helpers are refused in the diagnosis's frame, which allows no script.
    // So are the requests that a test cuts off.
    const isOurs = !/frame is sandboxed|net::ERR_FAILED/.test(it.text());
    if (it.type() === "error" && isOurs) troubles.push(it.text());
  });
  context.on("request", (it) => {
    const isOwn = it.url().startsWith(ADDRESS) || it.url().startsWith("blob:");
    if (!isOwn || it.method() !== "GET") troubles.push(`${it.method()} ${it.url()}`);
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(troubles, []);
  });
  return context.newPage();
}

export async function visit(test: TestContext, hash = "", options?: BrowserContextOptions) {
  const page = await visitor(test, options);
  await page.goto(ADDRESS + hash);
  await shown(page, "section").waitFor();
  return page;
}

export async function anotherTab(page: Page, hash: string): Promise<Page> {
  const tab = await page.context().newPage();
  await tab.goto(ADDRESS + hash);
  await shown(tab, "section").waitFor();
  return tab;
}

export async function reload(page: Page): Promise<void> {
  await page.reload();
  await shown(page, "section").waitFor();
}

export async function goTo(page: Page, screen: string): Promise<void> {
  await page.locator(`nav [href="#${screen}"]`).click();
  await shown(page, `[data-screen=${screen}]`).waitFor();
}

/** Waits for a message, which must be in the window, and in a player's words. */
export async function told(page: Page, words: string | RegExp): Promise<void> {
  const message = shown(page, ".problem", words);
  await assertInWindow(message);
  assert.doesNotMatch(await message.innerText(), /`|--[a-z]|(assembler|simulator) [a-z]+ -/);
}

export async function assertInWindow(element: Locator): Promise<void> {
  const { top, left, bottom, right } = await element.evaluate((it) => {
    const { top, left, bottom, right } = it.getBoundingClientRect();
    return { top, left, bottom: innerHeight - bottom, right: innerWidth - right };
  });
  assert.ok(Math.min(top, left, bottom, right) > -1, `${element.toString()} is not in the window`);
}

/** What matches on the screen that is in view. */
export function shown(page: Page, selector: string, hasText?: string | RegExp) {
  return page.locator(selector, { hasText }).filter({ visible: true });
}

export async function click(page: Page, name: string): Promise<void> {
  await page.getByRole("button", { name, exact: true }).click();
}

/** The game's picture: its size, how many pixels have each colour, and a hash. */
export function picture(page: Page) {
  return shown(page, "canvas").evaluate((canvas: HTMLCanvasElement) => {
    const { width, height } = canvas;
    const copy = new OffscreenCanvas(width, height).getContext("2d");
    copy?.drawImage(canvas, 0, 0);
    const pixels = new Uint32Array(copy?.getImageData(0, 0, width, height).data.buffer ?? []);
    const hash = pixels.reduce((sum, pixel) => (Math.imul(sum, 31) + pixel) | 0, 0);
    return { width, height, colours: new Set(pixels).size, hash };
  });
}

/** Waits until a program runs and has drawn something. */
export async function playing(page: Page): Promise<void> {
  await shown(page, ".running .speed", "Hz").waitFor();
  await until("a picture", async () => (await picture(page)).colours > 1);
}

export async function downloaded(page: Page, button: string): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent("download"), click(page, button)]);
  return readFileSync(await download.path());
}

/** Downloads `main.asm`, which must be what a command prints. */
export async function assertBuilds(page: Page, folder: string, line: string): Promise<void> {
  const [own, { bytes, text }] = [
    await downloaded(page, "Download main.asm"),
    command(folder, line),
  ];
  assert.ok(bytes.length > 0 && own.equals(bytes), `${line} differs: ${text.slice(0, 300)}`);
}

/** Drags real files or folders onto the page. */
export async function drop(page: Page, ...files: string[]): Promise<void> {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await session.send("Input.dispatchDragEvent", { type, x: 200, y: 300, data });
  }
}

/** Presses a button that opens the browser's file dialog, and picks something there. */
export async function pick(page: Page, button: string, file: string): Promise<void> {
  const [dialog] = await Promise.all([page.waitForEvent("filechooser"), click(page, button)]);
  await dialog.setFiles(file);
}

/** The painter's rows, with the first letter of each tile's name. */
export function rows(page: Page): Promise<string[]> {
  return page.locator(".grid").evaluate((grid) => {
    const letters = [...grid.querySelectorAll("i")].map((cell) => cell.dataset.tile?.charAt(0));
    const row = new RegExp(`.{${grid.style.getPropertyValue("--columns")}}`, "g");
    return letters.join("").match(row) ?? [];
  });
}

export async function assertRows(page: Page, expected: string[]): Promise<void> {
  await until(
    `the maze ${expected.join()}`,
    async () => (await rows(page)).join() === expected.join(),
  );
}

/** The last values from `out`. */
export async function outputs(page: Page): Promise<number[]> {
  const lines = (await page.locator(".log").textContent())?.match(/^ *\d+/gm);
  return (lines ?? []).map(Number);
}

export async function assertOutputs(page: Page, expected: number[]): Promise<void> {
  const wanted = expected.join();
  await until(`out to give ${wanted}`, async () => (await outputs(page)).join() === wanted);
}
