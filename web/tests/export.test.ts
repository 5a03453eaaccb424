// Getting it into the game.

import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import {
  assertBuilds,
  click,
  command,
  folderWith,
  pick,
  shown,
  swappedIsa,
  visit,
} from "./harness.js";

test("every game's and variant's text is the command's", async (t) => {
  const [page, folder] = [await visit(t, "#export"), folderWith()];
  await click(page, "Copy main.asm");
  await shown(page, "[role=status]", "Copied").waitFor();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.ok(copied === command(folder, "assembler build").text);
  await shown(page, "li", "key recording").waitFor();

  for (const game of await shown(page, ".games button").allTextContents()) {
    await click(page, game);
    await assertBuilds(page, folder, `assembler build ${game}`);
    for (const variant of (await shown(page, ".variants button").allTextContents()).slice(1)) {
      await click(page, variant);
      await assertBuilds(page, folder, `assembler build ${game} --variant ${variant}`);
    }
  }
});

test("a setting changes it, and one out of range withdraws it", async (t) => {
  const [page, folder] = [await visit(t, "#export"), folderWith()];
  const set = async (name: string, value: string) => {
    await shown(page, `[name=${name}]`).fill(value);
    await page.keyboard.press("Enter");
  };
  await set("GHOSTS", "2");
  await shown(page, "[name=SELFTEST]").uncheck();
  await assertBuilds(page, folder, "assembler build -D GHOSTS=2 -D SELFTEST=0");
  const line = await shown(page, ".command").innerText();
  await assertBuilds(page, folder, line.replace(" -o main.asm", ""));

  await set("GHOSTS", "99");
  await shown(page, ".error", "GHOSTS").waitFor();
  assert.ok(await shown(page, ".download").isDisabled());
});

test("it is built for a player's spec.isa", async (t) => {
  const folder = folderWith({ "spec.isa": swappedIsa(), "bad.isa": "[nonsense" });
  const page = await visit(t, "#export");
  await pick(page, "Use my spec.isa…", path.join(folder, "bad.isa"));
  await shown(page, ".error", "bad.isa:1").waitFor();
  await pick(page, "Use my spec.isa…", path.join(folder, "spec.isa"));
  await assertBuilds(page, folder, "assembler build --isa spec.isa");
  await click(page, "Use stock");
  await assertBuilds(page, folder, "assembler build");
});
