// A first visit, a narrow window, and the keyboard alone.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import axe from "axe-core";

import { visit } from "./browser.js";

const FAULTY = "// One of each.\n#define A 1\n#define A 2\nfloat4 main() : SV_Target { return normalise(1); }";

/** What breaks the guidelines for accessibility, contrast among them. */
async function violations({ page }) {
  await page.evaluate(axe.source);
  const { violations: found } = await page.evaluate(() => window.axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21aa"] }));
  return found.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

test("a first visit says what the page is for, and leads to the manual", async (t) => {
  const tab = await visit(t);
  await tab.sees("#intro", "A shader compiler");
  await tab.page.waitForSelector("#canvas");
  await tab.page.screenshot({ path: "dist/screenshot.png" });
  const [manual] = await Promise.all([tab.page.context().waitForEvent("page"), tab.page.getByText("Read the manual").click()]);
  await manual.getByRole("link", { name: "The command" }).click();
  await manual.getByRole("heading", { name: "Targets" }).waitFor();
});

test("the links of the page and the manual lead somewhere", () => {
  for (const page of readdirSync("dist", { recursive: true }).filter((path) => path.endsWith(".html"))) {
    for (const [, link] of readFileSync(join("dist", page), "utf8").matchAll(/ (?:href|src)="([^":#]+)["#]/g)) {
      assert.ok(existsSync(join("dist", dirname(page), link)), `${page}: ${link}`);
    }
  }
});

test("all is in reach in a window 390 pixels wide", async (t) => {
  const tab = await visit(t, undefined, { viewport: { width: 390, height: 664 } });
  const outside = (elements) =>
    elements
      .filter((element) => {
        const { left, right, top, bottom, height } = element.getBoundingClientRect();
        return left < 0 || right > innerWidth || top < 0 || bottom > innerHeight || (element.matches(".editor") && height < 200);
      })
      .map((element) => element.outerHTML.slice(0, 80));
  for (const [view, content] of [["Source", "#source"], ["Picture", "#canvas"], ["Output", "#output"]]) {
    await tab.click(view);
    await tab.page.waitForSelector(content);
    assert.deepEqual(await tab.page.locator(":is(button, select, input, a, canvas, .editor):visible").evaluateAll(outside), []);
  }

  await tab.click("Source");
  await tab.paste(FAULTY);
  await tab.click("Output");
  await tab.page.getByRole("button", { name: /^error/ }).click();
  assert.ok(await tab.editor.isVisible());
  assert.deepEqual(await violations(tab), []);
});

test("the keyboard indents, leaves the editor, and reaches the problems", async (t) => {
  const tab = await visit(t, { source: FAULTY });
  const focused = () => tab.page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
  async function tabTo(wanted) {
    for (let count = 0; count < 30 && !wanted.test(await focused()); count++) await tab.press("Tab");
    assert.match(await focused(), wanted);
  }
  await tabTo(/^Source$/);
  await tab.press("Tab");
  assert.equal(await tab.source(), `    ${FAULTY}`);
  await tab.settle();
  await tab.press("ArrowLeft", "Escape");
  await tabTo(/^error.*normalise/);
  await tab.press("Enter", "Control+Shift+ArrowRight", "Control+c");
  assert.equal(await tab.clipboard(), "normalise");
  await tab.press("Control+Home", "Shift+F8");
  await tab.sees(".cm-tooltip-lint", "normalise");
});

test("text has a contrast of 4.5 and controls have names, in light and in dark", async (t) => {
  const tab = await visit(t);
  await tab.page.waitForSelector("#canvas");
  const steps = [() => {}, () => tab.paste(FAULTY).then(() => tab.settle()), () => tab.click("Options")];
  for (const step of steps) {
    await step();
    for (const colorScheme of ["light", "dark"]) {
      await tab.page.emulateMedia({ colorScheme });
      assert.deepEqual(await violations(tab), []);
    }
  }
});

test("problems do not cover the line that is being typed", async (t) => {
  const tab = await visit(t, { source: `${"\n".repeat(80)}float4 main() : SV_Target { return 1; }` });
  for (const width of [1280, 390]) {
    await tab.page.setViewportSize({ width, height: 664 });
    await tab.editor.press("Control+End");
    await tab.press("?");
    await tab.sees("#problems", "error");
    await tab.page.waitForFunction(() => {
      const [line, pane] = [".cm-line:last-child", "#source"].map((it) => document.querySelector(it).getBoundingClientRect());
      return line.bottom <= pane.bottom;
    });
    await tab.press("Backspace");
    await tab.sees("#status", "Compiled");
  }
});
