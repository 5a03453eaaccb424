// The pages that `simulator diagnose` and `simulator draw` write, opened from the disk.

import assert from "node:assert/strict";
import path from "node:path";
import { test, type TestContext } from "node:test";
import { pathToFileURL } from "node:url";
import type { Locator, Page } from "playwright-core";
import { browser, click, command, folderWith, shown } from "./harness.js";

const SIZES = { desktop: { width: 1400, height: 800 }, phone: { width: 390, height: 750 } };

const folder = folderWith();
command(folder, "simulator diagnose example-mistake -o report.html");
command(folder, "simulator draw example-gates -o cpu.html");

async function open(t: TestContext, file: string, viewport = SIZES.desktop) {
  const context = await browser.newContext({ viewport, hasTouch: true });
  const troubles: string[] = [];
  context.on("weberror", (it) => troubles.push(String(it.error())));
  t.after(async () => {
    await context.close();
    assert.deepEqual(troubles, []);
  });
  const page = await context.newPage();
  await page.goto(pathToFileURL(path.join(folder, file)).href);
  return page;
}

async function box(element: Locator) {
  const found = await element.boundingBox();
  assert.ok(found, "it is not drawn");
  return { ...found, right: found.x + found.width, bottom: found.y + found.height };
}

/** Whether all of an element is on the board, and the board in the window. */
async function isInView(page: Page, element: Locator) {
  const [it, board] = [await box(element), await box(shown(page, "svg"))];
  assert.ok(board.y >= 0 && board.bottom <= (page.viewportSize()?.height ?? 0) + 1);
  return it.x >= board.x && it.right <= board.right && it.y >= board.y && it.bottom <= board.bottom;
}

async function assertReadable(page: Page, component: Locator) {
  assert.ok(await isInView(page, component), "it is out of view");
  assert.ok((await box(component.locator("text"))).height >= 8, "its caption is too small");
}

for (const [name, size] of Object.entries(SIZES)) {
  test(`on a ${name}, the report opens on the first suspect, and its link leads back`, async (t) => {
    const page = await open(t, "report.html", size);
    const adder = shown(page, ".part", /^the Add at .*16 bits wide/);
    await assertReadable(page, adder);
    assert.ok(await isInView(page, shown(page, ".suspect.first")));

    await page.getByRole("link", { name: "Main circuit" }).first().click();
    assert.equal(await adder.count(), 0);
    assert.ok(await isInView(page, shown(page, ".holder .ring")));
    await page
      .getByRole("link", { name: /^the Add at/ })
      .first()
      .click();
    await assertReadable(page, adder);
  });

  test(`on a ${name}, links bring the slowest path's steps into view`, async (t) => {
    const page = await open(t, "cpu.html", size);
    const links = page.locator("td a");
    for (const index of [0, 1, Math.floor((await links.count()) / 2), -1]) {
      const link = links.nth(index);
      const [place = ""] = (await link.innerText()).split(", in the");
      await link.click();
      await assertReadable(page, shown(page, ".chosen", place));
    }
    await click(page, "Whole board");
    for (const part of await shown(page, ".part").all()) assert.ok(await isInView(page, part));
  });
}

test("a click reaches a component, even where a wire crosses it", async (t) => {
  const page = await open(t, "report.html");
  const gate = shown(page, ".part", /^the Word NOR at/);
  const { x, y, width, height } = await box(gate.locator("rect"));
  await gate.evaluate((part: SVGGraphicsElement) => {
    const { x, y, width, height } = part.getBBox();
    const wire = part.parentElement?.querySelector(".net:last-of-type path, .net.path path");
    if (!wire) throw new Error("there is no wire");
    wire.setAttribute("d", `M${x} ${y + height / 2}h${width}`);
  });
  await page.mouse.click(x + width / 2, y + height / 2);
  assert.match(await page.locator("output").innerText(), /^the Word NOR at/);

  await shown(page, ".part", /^the Custom component "Subtract"/).click();
  assert.match(await shown(page, "section h3").innerText(), /^Subtract/);
  await click(page, "Back");
  assert.equal((await box(gate.locator("rect"))).width.toFixed(), width.toFixed());
});

test("a drag moves the board, and the wheel and two fingers zoom it", async (t) => {
  const page = await open(t, "report.html");
  const ring = shown(page, ".suspect.first .ring");
  const start = await box(ring);
  const custom = await box(
    shown(page, ".part", /^the Custom component "Subtract"/).locator("rect"),
  );
  const [x, y] = [custom.x + custom.width / 2, custom.y + custom.height / 2];
  // It begins on a custom component, which must not be entered.
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 100, y - 50, { steps: 4 });
  await page.mouse.up();
  const moved = await box(ring);
  assert.deepEqual([moved.x - start.x, moved.y - start.y].map(Math.round), [100, -50]);

  await page.mouse.wheel(0, 400);
  await page.evaluate(() => new Promise(requestAnimationFrame));
  const far = await box(ring);
  assert.ok(far.width < start.width / 2);

  const session = await page.context().newCDPSession(page);
  for (const [type, gap] of [
    ["touchStart", 40],
    ["touchMove", 80],
    ["touchMove", 120],
  ] as const) {
    const touchPoints = [-gap, gap].map((offset, id) => ({ x: x + offset, y, id }));
    await session.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  assert.ok((await box(ring)).width > 2 * far.width);
});
