// Knowing whether one's CPU works.

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import {
  assertBuilds,
  click,
  command,
  downloaded,
  drop,
  folderWith,
  pick,
  picture,
  playing,
  shown,
  swappedIsa,
  until,
  visit,
} from "./harness.js";

const MARKUP = "<img\u00A0src=x\u00A0onerror=alert(1)>&amp;";

/** The bundled CPU twice: as it is, and with a `spec.isa` that it does not follow. */
function saveFolder(): string {
  const folder = folderWith({
    "settings.txt": "token",
    "schematics/byte_adder/Default/circuit.data": "not needed",
    "schematics/architecture/Good/sandbox/mine.asm": "not needed",
    [`schematics/architecture/${MARKUP}/spec.isa`]: swappedIsa(),
  });
  for (const name of ["Good", MARKUP]) command(folder, `examples/save . ${name}`);
  return folder;
}

async function verdicts(page: Page): Promise<string[]> {
  await until("both verdicts", async () => (await shown(page, ".badge").count()) === 2);
  return shown(page, ".badge").allTextContents();
}

/** Gives a function that lists the files which the page's workers have opened. */
async function watchReads(page: Page): Promise<() => Promise<string[]>> {
  const spy = `{
    const read = FileReaderSync.prototype.readAsArrayBuffer, channel = new BroadcastChannel("reads");
    FileReaderSync.prototype.readAsArrayBuffer = function (file) {
      channel.postMessage(file.webkitRelativePath);
      return read.call(this, file);
    };
  }`;
  await page.context().route("**/worker/main.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: spy + (await response.text()) });
  });
  const reads = await page.evaluateHandle(() => {
    const watch = { paths: [] as string[], channel: new BroadcastChannel("reads") };
    watch.channel.onmessage = ({ data }: MessageEvent<string>) => watch.paths.push(data);
    return watch;
  });
  return () => reads.evaluate(({ paths }) => [...new Set(paths)]);
}

test("the right example passes, and plays PacMan", async (t) => {
  const page = await visit(t, "#cpu");
  await click(page, "A right CPU");
  assert.deepEqual(await verdicts(page), ["Passes", "Passes"]);
  const said = command(folderWith(), "simulator diagnose example").text;
  assert.equal(await shown(page, ".diagnosis .summary").innerText(), said.trim());
  await click(page, "Play it on this circuit");
  await playing(page);
  await until("the title", async () => (await picture(page)).colours > 6);
});

test("the example's mistake is drawn on the circuit", async (t) => {
  const [page, folder] = [await visit(t, "#cpu"), folderWith()];
  await click(page, "A CPU with a mistake");
  assert.deepEqual(await verdicts(page), ["Fails", "Fails"]);
  const failure = /fails at tick.*/.exec(
    command(folder, "simulator level --circuit example-mistake").text,
  );
  await shown(page, ".level .message", failure?.[0] ?? "the command's verdict").waitFor();
  await shown(page, ".diagnosis .summary", '"ALU" is 16 bits wide').waitFor();

  const report = page.frameLocator("iframe");
  await report.locator("section:not([hidden]) .suspect.first").waitFor();
  await report.locator("section:not([hidden]) h3 a").click();
  await report.locator("#use0 svg a", { hasText: 'component "ALU" at' }).click();
  await report.locator("section:not([hidden]) h3", { hasText: "ALU" }).waitFor();
  command(folder, "simulator diagnose example-mistake -o report.html");
  const own = await downloaded(page, "Download the report");
  assert.ok(own.equals(readFileSync(path.join(folder, "report.html"))));

  // It is the circuit that plays, so the ROM's own test finds the mistake too.
  await click(page, "Play it on this circuit");
  await playing(page);
  await page.waitForTimeout(2000);
  assert.ok((await picture(page)).colours <= 6);

  await page.locator("iframe").evaluate((frame) => frame.scrollIntoView());
  await drop(page, folderWith());
  await shown(page, ".error", "not the game's save folder").waitFor();
});

test("of a picked save folder, only the chosen CPU and the foundry are read", async (t) => {
  const [page, folder] = [await visit(t, "#cpu"), saveFolder()];
  const reads = await watchReads(page);
  await pick(page, "Choose the folder…", folder);
  await page.getByLabel("Architecture").selectOption("Good");
  assert.deepEqual(await verdicts(page), ["Passes", "Passes"]);
  await assertBuilds(page, folder, "assembler build");
  const others = (await reads()).filter((it) => !/\/foundry\/.*\/circuit.data$/.test(it));
  assert.deepEqual(others, [`${path.basename(folder)}/schematics/architecture/Good/circuit.data`]);
});

test("a dropped CPU is held to its own spec.isa, and its name stays text", async (t) => {
  const [page, folder] = [await visit(t, "#cpu"), saveFolder()];
  await drop(page, folder);
  await page.getByLabel("Architecture").selectOption({ index: 1 });
  assert.deepEqual(await verdicts(page), ["No verdict", "Fails"]);
  await shown(page, ".level .message", "says nothing about the CPU").waitFor();
  const heading = await page.frameLocator("iframe").locator("h1").textContent();
  assert.equal(heading, `Diagnosis of ${MARKUP}`);
  assert.equal(await page.locator("main img").count(), 0);
  await shown(page, ".variants").selectOption("mini");
  const isa = `schematics/architecture/${MARKUP}/spec.isa`;
  await assertBuilds(page, folder, `assembler build --variant mini --isa ${isa}`);
});

test("what is no save gets a message, and the page goes on", async (t) => {
  const [page, folder] = [await visit(t, "#cpu"), saveFolder()];
  await drop(page, folderWith({ "notes.txt": "" }));
  await shown(page, ".error", "not the game's save folder").waitFor();
  await drop(page, path.join(folder, "schematics/architecture/Good"));
  await shown(page, ".diagnosis .error", "give the whole save folder").waitFor();
  const damaged = folderWith();
  cpSync(folder, damaged, { recursive: true });
  writeFileSync(path.join(damaged, "schematics/architecture/Good/circuit.data"), "junk");
  for (const [dropped, verdict] of [
    [damaged, "No verdict"],
    [path.join(folder, "schematics"), "Passes"],
  ] as const) {
    await drop(page, dropped);
    await shown(page, ".results").waitFor({ state: "hidden" });
    await page.getByLabel("Architecture").selectOption("Good");
    assert.deepEqual(await verdicts(page), [verdict, verdict]);
  }
});

const shared = process.env.SYMPHONY_SHARED;
test("players' own saves get the commands' verdicts", { skip: !shared }, async (t) => {
  const [page, folder] = [await visit(t, "#cpu"), path.join(shared ?? "", "circuits")];
  await drop(page, path.join(folder, "asymphony-stock"));
  assert.deepEqual(await verdicts(page), ["Passes", "Passes"]);
  await drop(page, path.join(folder, "asymphony"));
  await shown(page, ".diagnosis .summary", "cmp").waitFor();
  const isa = "asymphony/schematics/architecture/ASymphony/spec.isa";
  await assertBuilds(page, folder, `assembler build --isa ${isa}`);
});
