// The analysis behind the editor's marks, hover and completion.

import assert from "node:assert/strict";
import { test } from "node:test";

import { visit } from "./browser.js";

const SHADERS = {
  hlsl: "cbuffer C : register(b3) { float3 tint; float gain; }; // é😀\nfloat4 main() : SV_Target { float x = gain;\nreturn x; }",
  frag: "#version 330\nuniform vec3 tint; uniform float gain; out vec4 c; // é😀\nvoid main() { float x = gain;\nc = vec4(x); }",
  wgsl: "const tint = vec3f(1); const gain = 2.5f; // é😀\n@fragment fn main() -> @location(0) vec4f { var x = gain;\nreturn vec4f(x); }",
  shadertoy: "vec3 tint; float gain; // é😀\nvoid mainImage(out vec4 c, vec2 at) { float x = gain;\nc = vec4(x); }",
};

/** Runs in the page. Gives the middle of the last place where the editor shows `word`. */
function middleOf(word) {
  const texts = document.createTreeWalker(document.querySelector("#source .cm-content"), NodeFilter.SHOW_TEXT);
  const range = new Range();
  while (texts.nextNode()) {
    const start = texts.currentNode.data.lastIndexOf(word);
    if (start >= 0) range.setStart(texts.currentNode, start + 1);
    if (start >= 0) range.setEnd(texts.currentNode, start + 2);
  }
  const { x, y, height } = range.getBoundingClientRect();
  return [x, y + height / 2];
}

test("a name is explained, and names and lanes are completed, in each language", async (t) => {
  const tab = await visit(t, { source: "" });
  for (const source of Object.values(SHADERS)) {
    await tab.paste(source);
    await tab.settle();
    await tab.page.mouse.move(...(await tab.page.evaluate(middleOf, "gain")), { steps: 2 });
    await tab.sees(".cm-tooltip .hover", /float gain|gain: f32/);
    await tab.page.mouse.move(0, 0);

    await tab.press("Control+End", "Home");
    for (const [typed, offered] of [["x = tin", "tint"], [".z", "z"]]) {
      await tab.page.keyboard.type(typed);
      await tab.sees("[aria-selected] .cm-completionLabel", new RegExp(`^${offered}$`));
      // The editor ignores a key that comes just as its list opens.
      await tab.page.waitForTimeout(150);
      await tab.press("Tab");
    }
    await tab.page.keyboard.type("; ");
    assert.match(await tab.source(), /\nx = tint\.z; /);
    await tab.settle();
    assert.match(await tab.page.textContent("#status"), /^Compiled/);
  }
});

test("each error is marked where it is, and can be fixed; skipped lines are dimmed", async (t) => {
  const source = "#if 0\nskipped\n#endif\n#line 90\nfloat f() { return 1 }\nfloat4 main() : SV_Target { return normalise(0.375); }";
  const tab = await visit(t, { source });
  assert.deepEqual(await tab.texts("#source .inactive"), ["skipped"]);
  assert.deepEqual(await tab.texts("#source .cm-lintRange-error"), ["1", "normalise"]);
  await tab.click("Insert ;");
  await tab.settle();
  await tab.press("F8");
  await tab.page.locator(".cm-diagnosticAction").click();
  await tab.sees("#status", "Compiled");
  assert.equal(await tab.source(), source.replace("1 }", "1; }").replace("normalise", "normalize"));
});
