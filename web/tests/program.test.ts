// Trying one's own program. Programs that report on `out` also show how the page runs any game.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, truncateSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import {
  MOD_4,
  TOP,
  assertBuilds,
  assertOutputs,
  click,
  command,
  downloaded,
  drop,
  fileWith,
  folderWith,
  outputs,
  pick,
  playing,
  shown,
  swappedIsa,
  told,
  until,
  visit,
} from "./harness.js";

async function run(page: Page, source: string, name = "a.asm"): Promise<string> {
  const file = fileWith(name, source);
  await drop(page, file);
  return file;
}

/** Chromium without a window never hides a tab, so this tells the page what it would be told. */
function setHidden(page: Page, hidden: boolean): Promise<void> {
  return page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);
}

test("a file runs with its input, and is read again when asked", async (t) => {
  const page = await visit(t);
  const file = await run(
    page,
    "\uFEFFloop:\r\n\tin r1\r\n\tadd r1, r1, r1\r\n\tout r1\r\n\tjmp loop\r\n",
  );
  await told(page, /has no input.*type the values/s);
  await page.getByLabel("Values for").fill("21\n0x10");
  await click(page, "Run");
  await assertOutputs(page, [42, 32]);
  await shown(page, ".speed", "Ended").waitFor();
  writeFileSync(file, "out 7\ndone: jmp done\n");
  await click(page, "Read the files again");
  await assertOutputs(page, [7]);
});

test("a picked file is asked for again, and its text is not handed out once it is old", async (t) => {
  const [page, file] = [await visit(t, "#program"), fileWith("a.asm", "out 1\nx: jmp x")];
  await pick(page, "Choose files…", file);
  await assertOutputs(page, [1]);
  await shown(page, ".built", "Built for").waitFor();
  writeFileSync(file, "out 22\nx: jmp x");
  await click(page, "Copy main.asm");
  await told(page, "has changed since you chose it");
  await shown(page, "output", "Nothing was copied").waitFor();
  await pick(page, "Read the files again", file);
  await assertOutputs(page, [22]);
});

test("the CPU's conformance cases give their outputs, of which all can be had", async (t) => {
  const [page, folder] = [await visit(t, "#program"), path.join(TOP, "tests/conformance/data/cpu")];
  const cases = readdirSync(folder).filter((name) => name.endsWith(".asm"));
  assert.ok(cases.length >= 16);
  await drop(page, folder);
  for (const name of cases) {
    const expected = readFileSync(path.join(folder, name.replace(/asm$/, "out")), "utf8");
    await shown(page, ".programs").selectOption(`cpu/${name}`);
    await shown(page, ".name", name).waitFor();
    await shown(page, ".speed", "Ended").waitFor();
    const all = await downloaded(page, `Download ${expected.trim().split("\n").length} values`);
    assert.equal(all.toString(), expected, name);
  }
});

test("a dropped .in file gives the input, and a dropped spec.isa the encodings", async (t) => {
  const page = await visit(t, "#program");
  const folder = path.dirname(await run(page, "in r1\nadd r1, r1, r1\nout r1\nx: jmp x"));
  await told(page, "has no input");
  await drop(page, fileWith("b.in", "\uFEFF21\r\n"));
  await assertOutputs(page, [42]);
  writeFileSync(path.join(folder, "spec.isa"), swappedIsa());
  await drop(page, path.join(folder, "spec.isa"));
  await shown(page, ".built", "Built for spec.isa").waitFor();
  await assertBuilds(page, folder, "assembler build a.asm --isa spec.isa");
});

test("a program is judged at a programming level", async (t) => {
  const page = await visit(t, "#program");
  const folder = path.dirname(await run(page, MOD_4));
  await page.getByLabel("How to run it").selectOption("mod_4");
  const [won = ""] = command(folder, "simulator level a.asm --level mod_4").text.split("\n");
  assert.equal(await shown(page, "[data-state=pass] .summary").innerText(), won);
  await page.getByLabel("How to run it").selectOption("rng");
  await shown(page, "[data-state=fail] .details", "the level expects 1214682440").waitFor();
  await told(page, "a.asm:3");
  await run(page, "x: jmp y\ny: nop\njmp x");
  await shown(page, ".verdict", "the game would wait for ever").waitFor();
  assert.doesNotMatch(await shown(page, ".verdict").innerText(), /`|--/);
});

test("`in zr` takes a value of the input, as in the game", async (t) => {
  const page = await visit(t);
  await run(page, "in r1\nin zr\nin r2\nout r1\nout r2\ndone: jmp done\n");
  await shown(page, ".error", "has no input").waitFor();
  await page.getByLabel("Values for").fill("1 2 3");
  await click(page, "Run");
  await assertOutputs(page, [1, 3]);
});

test("a project's folder runs, and gives the command's text", async (t) => {
  const [page, folder] = [await visit(t, "#program"), folderWith()];
  command(folder, "assembler new game");
  command(folder, "assembler new mine --from pacman");
  await drop(page, path.join(folder, "game"));
  await playing(page);
  await assertBuilds(page, folder, "assembler build game");
  await pick(page, "Choose a folder…", path.join(folder, "mine"));
  await shown(page, ".name", "mine").waitFor();
  await playing(page);
  await assertBuilds(page, folder, "assembler build mine");
});

test("errors are shown at their lines, as text", async (t) => {
  const page = await visit(t, "#program");
  await run(page, "start:\n  nop\n  jmp strat ; <img src=x>\n", "<img src=x>.asm");
  await shown(page, ".error figcaption", "<img src=x>.asm:3:7").waitFor();
  assert.equal(await shown(page, ".error pre").textContent(), "3  jmp strat ; <img src=x>");
  assert.equal(await shown(page, ".error mark").textContent(), "strat");
  await shown(page, ".error .note", "Did you mean start?").waitFor();
  assert.equal(await page.locator("main img").count(), 0);

  await drop(
    page,
    folderWith({ "rom.toml": 'name = "a"\nsources = ["settings.txt"]', "settings.txt": "token" }),
  );
  await shown(page, ".error", "not among the dropped files").waitFor();
  await shown(page, ".error figcaption", "rom.toml:2").waitFor();
});

test("a wrong, huge or deep file gets a message, and the page goes on", async (t) => {
  const page = await visit(t, "#program");
  await run(page, "", "notes.txt");
  await told(page, "no use for this");
  await run(page, "mul r1, r1, r1");
  await told(page, "drop its spec.isa");
  const huge = path.join(folderWith({ "huge.asm": "" }), "huge.asm");
  truncateSync(huge, 5e9);
  await drop(page, huge);
  await shown(page, ".error", "over the limit").waitFor();
  await run(page, `out ${"(".repeat(100_000)}1${")".repeat(100_000)}`, "deep.asm");
  await shown(page, ".error", "deep.asm:1").waitFor();
  await run(page, ".macro again\nagain\n.endmacro\nagain\n", "endless.asm");
  await shown(page, ".error", "endless.asm:").waitFor();
  await run(page, "out 1\ndone: jmp done");
  await assertOutputs(page, [1]);
});

test("long work shows its progress, and can be cancelled", async (t) => {
  const page = await visit(t, "#program");
  await page.addStyleTag({ content: ".busy { animation: none }" });
  await run(page, "add r1, r1, 1\n".repeat(900_000));
  const busy = shown(page, ".stage .busy", "Assembling");
  await busy.getByRole("button", { name: "Cancel" }).dispatchEvent("click");
  await shown(page, ".stage .busy", "Cancelled").waitFor();
  await until("the workers to end", () => Promise.resolve(page.workers().length === 0));
  assert.equal(await shown(page, ".running").count(), 0);
  await run(page, "out 1\ndone: jmp done");
  await assertOutputs(page, [1]);
});

test("a hidden tab lets go of held keys, and takes new ones at once", async (t) => {
  const page = await visit(t, "#program");
  await run(page, "loop: keyboard r1\ncmp r1, 0\nje loop\nout r1\njmp loop");
  await shown(page, ".running").waitFor();
  await page.keyboard.down("ArrowUp");
  await setHidden(page, true);
  await setHidden(page, false);
  await page.keyboard.press("q");
  await click(page, "Pause");
  await page.keyboard.press("ArrowLeft");
  const [down, q] = [256, "q".charCodeAt(0)];
  await assertOutputs(page, [down + 1, 1, down + q, q, down + 4, 4]);
});

test("a game that cannot be seen stands still, and so does its clock", async (t) => {
  const page = await visit(t, "#program");
  // It sends the clock in units of about a millisecond, every 30,000 cycles.
  await run(
    page,
    "loop: time_0 r1\nlsr r1, r1, 20\nout r1\nmov r2, 10000\nwait: sub r2, r2, 1\ncmp r2, 0\njne wait\njmp loop",
  );
  await until("some readings", async () => (await outputs(page)).length > 3);
  await setHidden(page, true);
  await page.waitForTimeout(1000);
  const before = await outputs(page);
  await page.waitForTimeout(2000);
  assert.deepEqual(await outputs(page), before);
  await setHidden(page, false);
  await until("more readings", async () => (await outputs(page)).length > before.length + 1);
  const [last = 0, , next = 0] = (await outputs(page)).slice(before.length - 1);
  assert.ok((next - last + 4096) % 4096 < 2000, `the clock went from ${last} to ${next}`);
});

test("so does one that is scrolled out of view", async (t) => {
  const page = await visit(t, "#program");
  await run(page, "loop: add r1, r1, 1\nout r1\njmp loop");
  await until("some values", async () => (await outputs(page)).length > 0);
  await page.addStyleTag({ content: "footer { height: 200vh }" });
  await page.evaluate(() => scrollTo(0, innerHeight * 2));
  await page.waitForTimeout(1000);
  const before = await outputs(page);
  await page.waitForTimeout(500);
  assert.deepEqual(await outputs(page), before);
  await page.evaluate(() => scrollTo(0, 0));
  await until("more values", async () => (await outputs(page))[0] !== before[0]);
});
