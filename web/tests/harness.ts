// Serves the built page from a sub-folder on loopback, and uses it in Chromium as a player would.
//
// SITE is the page's folder, COMMANDS that of `assembler` and `simulator`, CHROMIUM the browser.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFile, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, type TestContext } from "node:test";
import { chromium, type BrowserContextOptions, type Page } from "playwright-core";

export const TOP = path.resolve(import.meta.dirname, "../../..");
export const SITE = process.env.SITE ?? path.join(TOP, "target/site");
const COMMANDS = process.env.COMMANDS ?? path.join(TOP, "target/debug");
const FOLDER = "/some/folder/";
const PATIENCE_MS = 60_000;
const TYPES: Partial<Record<string, string>> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

const server = createServer(({ url = "" }, response) => {
  const name = url.startsWith(FOLDER) ? url.slice(FOLDER.length) || "index.html" : "missing";
  readFile(path.join(SITE, name), (error, bytes) => {
    const type = TYPES[path.extname(name)] ?? "text/plain";
    response.writeHead(error ? 404 : 200, { "Content-Type": type }).end(bytes);
  });
}).listen(0, "127.0.0.1");
await once(server, "listening");
export const ADDRESS = `http://127.0.0.1:${(server.address() as AddressInfo).port}${FOLDER}`;

export const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  args: ["--disable-gpu", "--disable-quic"],
});
const scratch = mkdtempSync(path.join(tmpdir(), "symphony-web-"));
after(async () => {
  await browser.close();
  server.close();
  rmSync(scratch, { recursive: true });
});

/** A new visitor. The test fails on any error, and on any request but for the page's own files. */
export async function visitor(test: TestContext, options: BrowserContextOptions = {}) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ permissions, ...options });
  const troubles: string[] = [];
  context.setDefaultTimeout(PATIENCE_MS);
  context.on("weberror", (it) => troubles.push(String(it.error())));
  context.on("console", (it) => {
    // Playwright's own helpers are refused in the diagnosis's frame, which allows no script.
    const isOurs = !it.text().includes("frame is sandboxed");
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

/** What matches on the screen that is in view. */
export function shown(page: Page, selector: string, hasText?: string | RegExp) {
  return page.locator(selector, { hasText }).filter({ visible: true });
}

export async function click(page: Page, name: string): Promise<void> {
  await page.getByRole("button", { name, exact: true }).click();
}

export async function until(what: string, holds: () => Promise<boolean>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await holds())) {
    assert.ok(Date.now() < deadline, `still waiting for ${what}`);
    await new Promise((wake) => setTimeout(wake, 50));
  }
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

/** A new folder with these files. */
export function folderWith(files: Record<string, string | Uint8Array> = {}): string {
  const folder = mkdtempSync(path.join(scratch, "files-"));
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), contents);
  }
  return folder;
}

/** Runs one of the commands in `folder`. */
export function command(folder: string, line: string) {
  const [name = "", ...rest] = line.split(" ");
  const { stdout, stderr, error } = spawnSync(path.join(COMMANDS, name), rest, { cwd: folder });
  assert.ifError(error);
  return { bytes: stdout, text: stdout.toString() + stderr.toString() };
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

/** Stock Symphony's `spec.isa`, but `add` and `xor` have each other's op codes. */
export function swappedIsa(): string {
  const stock = readFileSync(path.join(TOP, "asm/isa/symphony.isa"), "utf8");
  return stock.replace(/^(add|xor) /gm, (name) => (name === "add " ? "xor " : "add "));
}
