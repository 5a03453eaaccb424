// Serves the built page from a sub-folder on loopback, and makes the files that a player gives it.
//
// SITE is the page's folder, and COMMANDS that of `assembler` and `simulator`.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFile,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { after } from "node:test";
import { deflateSync } from "node:zlib";

export const TOP = path.resolve(import.meta.dirname, "../../..");
export const SITE = process.env.SITE ?? path.join(TOP, "target/site");
const COMMANDS = process.env.COMMANDS ?? path.join(TOP, "target/debug");
const FOLDER = "/some/folder/";
export const PATIENCE_MS = 60_000;
const TYPES: Partial<Record<string, string>> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** The size of each file that has been fetched. */
export const served = new Map<string, number>();

const server = createServer(({ url = "" }, response) => {
  const name = url.startsWith(FOLDER) ? url.slice(FOLDER.length) || "index.html" : "missing";
  readFile(path.join(SITE, name), (error, bytes) => {
    if (!error) served.set(name, bytes.length);
    const type = TYPES[path.extname(name)] ?? "text/plain";
    response.writeHead(error ? 404 : 200, { "Content-Type": type }).end(bytes);
  });
}).listen(0, "127.0.0.1");
await once(server, "listening");
export const ADDRESS = `http://127.0.0.1:${(server.address() as AddressInfo).port}${FOLDER}`;

const scratch = mkdtempSync(path.join(tmpdir(), "symphony-web-"));
after(() => {
  server.close();
  rmSync(scratch, { recursive: true });
});

export async function until(what: string, holds: () => Promise<boolean>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await holds())) {
    assert.ok(Date.now() < deadline, `still waiting for ${what}`);
    await new Promise((wake) => setTimeout(wake, 50));
  }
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

/** A new file, alone in its folder. */
export function fileWith(name: string, contents: string | Uint8Array): string {
  return path.join(folderWith({ [name]: contents }), name);
}

/** Stock Symphony's `spec.isa`, but `add` and `xor` have each other's op codes. */
export function swappedIsa(): string {
  const stock = readFileSync(path.join(TOP, "asm/isa/symphony.isa"), "utf8");
  return stock.replace(/^(add|xor) /gm, (name) => (name === "add " ? "xor " : "add "));
}

export const MOD_4 = "loop: in r1\nand r1, r1, 3\nout r1\njmp loop\n";

/** The bundled CPU as "Good", its program for two levels, and two of its parts as wrong solutions. */
export function saveFolder(more: Record<string, string> = {}): string {
  const folder = folderWith({
    "settings.txt": "token",
    "schematics/architecture/Good/circuit_backup_0.data": "not needed",
    "schematics/architecture/Good/mod_4/a.asm": MOD_4,
    "schematics/architecture/Good/rng/a.asm": MOD_4,
    "schematics/and_gate/Default/circuit.data": "junk",
    ...more,
  });
  command(folder, "examples/save . Good");
  for (const [part, level] of [
    ["Subtract", "byte_adder"],
    ["Register address", "byte_not"],
  ] as const) {
    const schematics = path.join(folder, "schematics");
    cpSync(`${schematics}/foundry/${part}`, `${schematics}/${level}/Default`, { recursive: true });
  }
  return folder;
}

/** A zip of a folder, as git writes one. */
export function zipOf(folder: string): string {
  const zip = path.join(folderWith(), "save.zip");
  const env = { ...process.env, GIT_DIR: folderWith(), GIT_WORK_TREE: folder };
  const git = (...all: string[]) =>
    execFileSync("git", all, { cwd: folder, env }).toString().trim();
  git("init", "--quiet");
  git("add", "--all");
  git("archive", "--prefix=Turing Complete/", "--output", zip, git("write-tree"));
  return zip;
}

export const RING = ["wwwwwww", "wcccccw", "wcwwwcw", "wcccccw", "wwwwwww"];
export const BOX = RING.with(2, "wcccccw");

/** Bytes as links and the store have them. */
export const packed = (bytes: Uint8Array) => deflateSync(bytes).toString("base64url");

/** A maze of walls and coins in that form. */
export function packedMaze(rows: string[]): string {
  const tiles = Array.from(rows.join(""), (tile) => (tile === "w" ? 1 : 2));
  return packed(Buffer.from([1, rows[0]?.length ?? 0, ...tiles]));
}

export function ppm(maze: string[]): string {
  const colour = (tile: string) => ({ w: "255 0 0", c: "255 255 0" })[tile] ?? "0 0 0";
  const pixels = maze.join("").replace(/./g, (tile) => `${colour(tile)}\r\n`);
  return `P3 ${maze[0]?.length ?? 0} ${maze.length} 255\r\n${pixels}`;
}
