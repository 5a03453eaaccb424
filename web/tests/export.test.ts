// Getting it into the game.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import {
  TOP,
  assertBuilds,
  assertInWindow,
  click,
  command,
  downloaded,
  drop,
  folderWith,
  pick,
  reload,
  shown,
  swappedIsa,
  told,
  visit,
} from "./harness.js";

test("every game's and variant's text is the command's", async (t) => {
  const [page, folder] = [await visit(t, "#export"), folderWith()];
  await click(page, "Copy main.asm");
  await shown(page, "output", "Copied").waitFor();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.ok(copied === command(folder, "assembler build").text);
  await shown(page, "li", "key recording").waitFor();

  for (const game of await shown(page, ".games button").allTextContents()) {
    await click(page, game);
    assert.match(await shown(page, ".about").innerText(), /^[^`]{20,}$/, game);
    await assertBuilds(page, folder, `assembler build ${game}`);
    for (const variant of (await shown(page, ".variants button").allTextContents()).slice(1)) {
      await click(page, variant);
      assert.match(await shown(page, ".about").innerText(), /^[^`]{20,}$/, variant);
      await assertBuilds(page, folder, `assembler build ${game} --variant ${variant}`);
    }
  }
});

test("the first click after a setting is typed gives the text with that setting", async (t) => {
  const [page, folder] = [await visit(t, "#export"), folderWith()];
  await shown(page, ".built", "Built for stock Symphony").waitFor();
  await shown(page, "[name=GHOSTS]").fill("2");
  await shown(page, ".copy").click({ force: true });
  await shown(page, "output", "Copied").waitFor();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.ok(copied === command(folder, "assembler build -D GHOSTS=2").text);

  await shown(page, "[name=SELFTEST]").uncheck();
  await assertBuilds(page, folder, "assembler build -D GHOSTS=2 -D SELFTEST=0");
  const line = await shown(page, ".command").innerText();
  assert.equal(line, "assembler build pacman -D GHOSTS=2 -D SELFTEST=0 -o main.asm");

  await shown(page, "[name=GHOSTS]").fill("99");
  await assertInWindow(shown(page, "small", "GHOSTS must be a whole number from 0 to 4"));
  await shown(page, ".download:disabled").waitFor();
});

test("it is built for a player's spec.isa, as that is on the disk", async (t) => {
  const stock = readFileSync(path.join(TOP, "asm/isa/symphony.isa"));
  const folder = folderWith({ "spec.isa": stock, "bad.isa": "[nonsense" });
  const [page, isa] = [await visit(t, "#export"), path.join(folder, "spec.isa")];
  await pick(page, "Use my spec.isa…", path.join(folder, "bad.isa"));
  await told(page, "bad.isa:1");
  assert.equal(await page.getByText("Built for").count(), 0);

  await drop(page, isa);
  await shown(page, ".built", "Built for spec.isa").waitFor();
  writeFileSync(isa, swappedIsa());
  await assertBuilds(page, folder, "assembler build --isa spec.isa");
  await reload(page);
  await shown(page, ".copy-of").waitFor();
  await assertBuilds(page, folder, "assembler build --isa spec.isa");

  // What was picked cannot be read again.
  await pick(page, "Use my spec.isa…", isa);
  await shown(page, ".again").waitFor();
  await shown(page, ".built", "Built for spec.isa").waitFor();
  writeFileSync(isa, stock);
  await click(page, "Download main.asm");
  await told(page, "has changed since you chose it");
  await pick(page, "Choose it again…", isa);
  await shown(page, ".built", "Built for spec.isa").waitFor();
  await assertBuilds(page, folder, "assembler build --isa spec.isa");
  await click(page, "Use stock");
  await shown(page, ".built", "Built for stock Symphony").waitFor();
});

test("an older game's spec.isa is offered upgraded", async (t) => {
  const old = swappedIsa().replaceAll(":U16(", "(");
  const [page, folder] = [await visit(t, "#maze"), folderWith({ "spec.isa": old })];
  await drop(page, path.join(folder, "spec.isa"));
  await told(page, "before Turing Complete 2.1.269");
  const upgraded = await downloaded(page, "Download the upgraded spec.isa");
  command(folder, "assembler upgrade spec.isa");
  assert.ok(upgraded.toString() !== old);
  assert.ok(upgraded.equals(readFileSync(path.join(folder, "spec.isa"))));
});
