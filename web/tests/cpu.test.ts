// Knowing whether one's circuits work.

import assert from "node:assert/strict";
import { cpSync, readFileSync, readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import {
  TOP,
  assertBuilds,
  click,
  command,
  downloaded,
  drop,
  fileWith,
  folderWith,
  pick,
  picture,
  playing,
  saveFolder,
  shown,
  swappedIsa,
  told,
  until,
  visit,
  zipOf,
} from "./harness.js";

const MARKUP = "<img\u00A0src=x\u00A0onerror=alert(1)>&amp;";

const row = (page: Page, name: string) => shown(page, ".circuits button", name);
const idle = (page: Page) =>
  until("the work", async () => (await page.locator(".bench .busy").count()) === 0);

/** Those of the chosen circuit. */
async function verdicts(page: Page): Promise<string[]> {
  await shown(page, ".bench .verdict").first().waitFor();
  await idle(page);
  return shown(page, ".bench .badge").allTextContents();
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
  await shown(page, ".diagnosis h3", "1 finding").waitFor();

  const report = page.frameLocator("iframe");
  await report.locator("section:not([hidden]) .suspect.first").waitFor();
  await report.locator("section:not([hidden]) h3 a").click();
  await report.locator("#use0 svg a", { hasText: 'component "ALU" at' }).click();
  await report.locator("section:not([hidden]) h3", { hasText: "ALU" }).waitFor();
  command(folder, "simulator diagnose example-mistake -o report.html");
  const own = await downloaded(page, "Download the drawing");
  assert.ok(own.equals(readFileSync(path.join(folder, "report.html"))));

  // It is the circuit that plays, so the ROM's own test finds the mistake too.
  await click(page, "Play it on this circuit");
  await playing(page);
  await page.waitForTimeout(2000);
  assert.ok((await picture(page)).colours <= 6);

  await page.locator("iframe").evaluate((frame) => frame.scrollIntoView());
  await drop(page, path.join(saveFolder(), "schematics/byte_not"));
  await shown(page, ".level", "Byte NOT").waitFor();
});

test("each sample mistake gets the very report that the command writes", async (t) => {
  const samples = path.join(TOP, "tests/samples/mistakes");
  for (const name of readdirSync(samples)) {
    await t.test(name, async (t) => {
      const [page, folder] = [await visit(t, "#cpu"), folderWith()];
      cpSync(path.join(samples, name), folder, { recursive: true });
      await drop(page, folder);
      command(folder, "simulator diagnose CPU --save-folder . -o report.html");
      await shown(page, ".diagnosis .summary").waitFor();
      const own = await downloaded(page, "Download the drawing");
      assert.ok(own.equals(readFileSync(path.join(folder, "report.html"))));
    });
  }
});

test("a hint comes first for a player who wants that", async (t) => {
  const page = await visit(t, "#cpu");
  await page.getByLabel("Hints first").check();
  await click(page, "A CPU with a mistake");
  const hint = command(folderWith(), "simulator diagnose example-mistake --hint").bytes.toString();
  assert.equal(await shown(page, ".hint").innerText(), hint.trim().replaceAll("`", ""));
  assert.equal(await page.locator("iframe").or(page.getByText("16 bits")).count(), 0);
  await click(page, "Show the answer");
  await shown(page, "iframe").waitFor();
});

test("a save's list has the command's verdicts, and one click the diagnosis", async (t) => {
  const [page, folder] = [await visit(t), saveFolder()];
  await drop(page, folder);
  await shown(page, ".tally", "2 pass, 3 fail, 1 with no verdict").waitFor();
  const said = command(folder, "simulator level --all --json --save-folder .").bytes.toString();
  const { solutions } = JSON.parse(said) as { solutions: { verdict: string; summary: string }[] };
  const [cpu, ...listed] = await shown(page, ".circuits button").all();
  assert.equal(await cpu?.locator("b").innerText(), "Good");
  assert.equal(listed.length, solutions.length);
  for (const [index, { verdict, summary }] of solutions.entries()) {
    assert.equal(await listed[index]?.getAttribute("data-state"), verdict);
    const line = (await listed[index]?.locator(".note").textContent()) ?? "";
    // An error names its file, which the command has by another path.
    if (verdict !== "not_judged") assert.ok(line && summary.startsWith(line), line);
  }

  await row(page, "Adding Bytes").click();
  assert.deepEqual(await verdicts(page), ["Fails", "Fails"]);
  for (const [line, button] of [["diagnose"], ["draw", "Scores and slowest path"]]) {
    if (button) await click(page, button);
    await idle(page);
    command(folder, `simulator ${line ?? ""} byte_adder --save-folder . -o page.html`);
    const own = await downloaded(page, "Download the drawing");
    assert.ok(own.equals(readFileSync(path.join(folder, "page.html"))), line);
  }
  await row(page, "Mod 4").click();
  assert.deepEqual(await verdicts(page), ["Passes"]);
  await row(page, "AND Gate").click();
  assert.deepEqual(await verdicts(page), ["No verdict"]);
});

test("checking again reads a dropped folder anew, and keeps the choice", async (t) => {
  const [page, folder] = [await visit(t, "#cpu"), saveFolder()];
  const saveAgain = () => command(folder, "examples/save . Good");
  rmSync(`${folder}/schematics/foundry/ALU`, { recursive: true });
  await drop(page, folder);
  await row(page, "Mod 4").click();
  await told(page, "missing");
  saveAgain();
  await click(page, "Check again");
  await shown(page, ".level[data-state=pass]", "Mod 4").waitFor();

  // A component that was saved again is not missing, even if the player does not say so.
  saveAgain();
  await row(page, "Random Number").click();
  await shown(page, ".level[data-state=fail]", "Random Number").waitFor();
});

test("of a picked save only what is needed is read, and it is asked for again", async (t) => {
  const [page, folder] = [await visit(t, "#cpu"), saveFolder()];
  const reads = await watchReads(page);
  await pick(page, "Choose the folder…", folder);
  await row(page, "Byte NOT").click();
  await verdicts(page);
  const opened = await reads();
  assert.ok(opened.length > 10);
  assert.deepEqual(
    opened.filter((it) => !/\/(circuit\.data|a\.asm)$/.test(it)),
    [],
  );

  command(folder, "examples/save . Good");
  await row(page, "Mod 4").click();
  await told(page, "has changed since you chose it");
  await pick(page, "Check again", folder);
  assert.deepEqual(await verdicts(page), ["Passes"]);
});

test("a CPU is held to its own spec.isa, and its name stays text", async (t) => {
  const isa = `schematics/architecture/${MARKUP}/spec.isa`;
  const [page, folder] = [await visit(t, "#cpu"), folderWith({ [isa]: swappedIsa() })];
  command(folder, `examples/save . ${MARKUP}`);
  await drop(page, folder);
  assert.deepEqual(await verdicts(page), ["No verdict", "Fails"]);
  await shown(page, ".level .summary", "says nothing about the CPU").waitFor();
  const heading = await page.frameLocator("iframe").locator("h1").textContent();
  assert.equal(heading, `Diagnosis of ${MARKUP}`);
  assert.equal(await page.locator("main img").count(), 0);
  await click(page, "mini");
  await assertBuilds(page, folder, `assembler build --variant mini --isa ${isa}`);
  await shown(page, ".built", "Built for spec.isa").waitFor();
});

test("another kind of CPU is told so once, drawn, and run with its own program", async (t) => {
  const isa =
    "[fields]\n\nregister\nr0 000\n\n[instructions]\n\nput %a(register), %b(immediate)\n01aaabbb\n";
  const [page, folder] = [
    await visit(t, "#cpu"),
    folderWith({ "schematics/architecture/Rom/spec.isa": isa }),
  ];
  cpSync(path.join(TOP, "tests/samples/faults/own-program"), folder, { recursive: true });
  await drop(page, folder);
  assert.deepEqual(await verdicts(page), ["No verdict"]);
  await told(page, "Cannot judge Rom");
  assert.match((await downloaded(page, "Download the upgraded spec.isa")).toString(), /%b:U3/);
  await shown(page, "iframe").waitFor();
  assert.equal((await shown(page, ".handout").count()) + (await shown(page, ".start").count()), 0);
  await click(page, "Run its own program");
  await shown(page, ".running").waitFor();
});

test("a zip, a part of a save, and two saves in a folder each find their way", async (t) => {
  const [page, folder, both] = [await visit(t, "#program"), saveFolder(), folderWith()];
  await drop(page, zipOf(folder));
  await row(page, "Good").first().click();
  assert.deepEqual(await verdicts(page), ["Passes", "Passes"]);
  await shown(page, ".built", "Built for stock Symphony").waitFor();
  await drop(page, fileWith("save.zip", "junk"));
  await told(page, "zip file cannot be read");

  await drop(page, path.join(folder, "schematics/architecture/Good"));
  await told(page, "give the whole save folder");
  await drop(page, path.join(folder, "schematics/foundry/Subtract/circuit.data"));
  await told(page, 'under "Judge it as"');
  await page.getByLabel("Judge it as").selectOption("Adding Bytes");
  await click(page, "Check again");
  assert.deepEqual(await verdicts(page), ["Fails", "Fails"]);

  cpSync(folder, path.join(both, "new"), { recursive: true });
  cpSync(`${folder}/schematics/byte_not`, `${both}/old/schematics/byte_not`, { recursive: true });
  await drop(page, both);
  await page.getByLabel("There are 2 saves").selectOption(`${path.basename(both)}/old`);
  await shown(page, ".subject", "Byte NOT").waitFor();
});

test("20,000 files do not freeze the page, and a new drop ends the old work", async (t) => {
  const names = Array.from(
    { length: 20_000 },
    (_, it) => `schematics/foundry/${it % 200}/${it}.data`,
  );
  const folder = saveFolder(Object.fromEntries(names.map((name) => [name, ""])));
  const page = await visit(t, "#cpu");
  // The main thread's own time, which a busy machine does not stretch, between two of its answers.
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const spent = async () =>
    (await session.send("Performance.getMetrics")).metrics.find(
      (it) => it.name === "ScriptDuration",
    )?.value ?? NaN;
  await drop(page, folder);
  const steps: number[] = [];
  let last = await spent();
  await until("the list", async () => {
    const [count, now] = [await page.locator(".circuits button").count(), await spent()];
    steps.push(now - last);
    last = now;
    return count > 0;
  });
  assert.ok(Math.max(...steps) < 0.5, `${Math.max(...steps)} s in one go`);

  await drop(page, path.join(folder, "schematics/byte_not"));
  await shown(page, ".subject", "Byte NOT").waitFor();
  await verdicts(page);
  assert.equal(await page.locator(".circuits button").count(), 1);
  await until("the workers to end", () => Promise.resolve(page.workers().length === 0));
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
