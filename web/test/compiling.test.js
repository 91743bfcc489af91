// What can be chosen, and what is said when something is wrong.

import assert from "node:assert/strict";
import { test } from "node:test";

import { ADDRESS, newTab, visit } from "./browser.js";

const hlsl = (vertex) => `float4 ${vertex}(float4 p : P) : SV_Position { return p * 0.375; }
  float4 paint() : SV_Target { return 0.625; }`;

const WGSL = `@vertex fn place(@location(0) p: vec4f) -> @builtin(position) vec4f { return p * 0.375; }
  @fragment fn paint() -> @location(0) vec4f { return vec4f(0.625); }`;

test("a pasted file with two entry points offers both, and both as a pipeline", async (t) => {
  const tab = await visit(t, { source: "" });
  for (const [source, vertex] of [[hlsl("place"), "place"], [WGSL, "place"], [hlsl("main"), "main"]]) {
    await tab.paste(source);
    assert.match(await tab.output(), /0\.625/);
    assert.deepEqual(await tab.texts("#entry option"), [vertex, "paint"]);
    await tab.choose("entry", { label: vertex });
    assert.match(await tab.output(), /^vertex /m);
    assert.doesNotMatch(await tab.output(), /0\.625/);

    await tab.page.check("#pipeline");
    await tab.settle();
    assert.deepEqual(await tab.texts("#output-tabs button"), ["vertex.metal", "fragment.metal", "pipeline.json"]);
    await tab.click("pipeline.json");
    assert.deepEqual(JSON.parse(await tab.output()).stages.map((it) => it.stage), ["vertex", "fragment"]);
    await tab.page.uncheck("#pipeline");
  }
});

test("the stage can be chosen", async (t) => {
  const tab = await visit(t, { source: "float4 main(float4 p : P) : Q { return p; }", to: "spvasm" });
  await tab.choose("stage", "vertex");
  assert.match(await tab.output(), /OpEntryPoint Vertex/);
  await tab.paste("#version 450\nvoid main() {}");
  assert.match(await tab.output(), /OpEntryPoint Fragment/);
  await tab.choose("stage", "compute");
  assert.match(await tab.output(), /OpEntryPoint GLCompute/);
});

test("OpenGL's GLSL compiles as it is pasted, and as a pipeline of two files", async (t) => {
  const fragment = "#version 330\nuniform vec3 tint;\nin vec2 uv;\nout vec4 color;\nvoid main() { color = vec4(tint, uv.x); }";
  const tab = await visit(t);
  await tab.paste(fragment);
  assert.match(await tab.output(), /float3 tint/);
  await tab.paste(fragment.replace("uv.x", "missing"));
  await tab.sees("#problems", "missing");
  assert.equal((await tab.texts("#problems > li")).length, 1);

  const vertex = "#version 330\nin vec4 p;\nout vec2 uv;\nvoid main() { uv = p.xy; gl_Position = p; }";
  await tab.open({ "a.frag": fragment, "a.vert": vertex });
  await tab.page.check("#pipeline");
  await tab.sees("#output-tabs", "vertex.metal");
  await tab.click("a.vert");
  await tab.paste(vertex.replace("out vec2", "out float").replace("p.xy", "p.x"));
  await tab.sees("#problems", "a.frag:3");
});

test("every target and version in the menus compiles", async (t) => {
  const tab = await visit(t, { source: "cbuffer C { float4 tint; }; float4 main() : SV_Target { return tint; }" });
  const values = (menu) => tab.page.locator(`#${menu}:visible option`).evaluateAll((options) => options.map((it) => it.value));
  for (const target of await values("target")) {
    await tab.choose("target", target);
    assert.match(await tab.output(), /tint|cbufferLoad/);
    for (const version of await values("version")) {
      await tab.choose("version", version);
      assert.match(await tab.page.textContent("#status"), /^Compiled/, `${target}:${version}`);
    }
  }
});

test("options reach the compiler, and advice to pass a flag can be followed", async (t) => {
  const source = "@vertex fn main(@location(0) p: vec4f) -> @builtin(position) vec4f { return p; } fn unused() {}";
  const tab = await visit(t, { source, from: "wgsl", to: "glsl:es300" });
  await tab.click("Options");
  await tab.page.getByLabel("--flip-y").check();
  await tab.press("Escape");
  assert.match(await tab.output(), /gl_Position\.y = -|-\w+\.y/);
  await tab.sees("#show-options", "Options (1)");

  await tab.paste("#version 450\nlayout(binding = 0) uniform samplerBuffer a;\nlayout(location = 0) out vec4 c; void main() { c = texelFetch(a, 0); }");
  await tab.choose("target", "wgsl");
  await tab.click("Set --storage-format…");
  await tab.page.keyboard.type("rgba32float");
  await tab.click("Done");
  assert.match(await tab.output(), /@fragment/);
});

test("a problem leads to its file, line and column", async (t) => {
  const tab = await visit(t, { source: "" });
  const lines = "// padding\n".repeat(300);
  await tab.open({
    "a.hlsl": `#include "./deep.h"\n${lines}float4 main() : SV_Target { /* é😀 */ return far; }\n${lines}`,
    "deep.h": `${lines}\tfloat f() { return buried; }`,
  });
  for (const [place, name, file] of [["a.hlsl:302:45", "far", "a.hlsl"], ["deep.h:301:21", "buried", "deep.h"]]) {
    await tab.page.getByRole("button", { name: place }).click();
    await tab.sees("#source-tabs [aria-current=true]", file);
    await tab.sees("#source .cm-lintRange-error", new RegExp(`^${name}$`));
    const [mark, pane] = await Promise.all(["#source .cm-lintRange-error", "#source"].map((it) => tab.page.locator(it).boundingBox()));
    assert.ok(mark.y > pane.y && mark.y + mark.height < pane.y + pane.height);
    await tab.press("Control+Shift+ArrowRight", "Control+c");
    assert.equal(await tab.clipboard(), name);
  }
});

test("a failure leaves a plain message, and no other shader's output or picture", async (t) => {
  const tab = await visit(t);
  await tab.page.waitForSelector("#canvas");
  await tab.paste("float4 main() : SV_Target { return missing; }");
  await tab.sees("#output-message", "No output. The shader has 1 error");
  assert.doesNotMatch(await tab.page.textContent("#output-pane"), /metal_stdlib/);
  assert.deepEqual([await tab.page.isVisible("#canvas"), await tab.page.isEnabled("#download")], [false, false]);
});

test("a download that is blocked is explained, and can be tried again", async (t) => {
  const tab = await newTab(t);
  const context = tab.page.context();
  const blocks = [
    ["hachure.wasm", (route) => route.abort()],
    ["hachure.wasm", (route) => route.fulfill({ status: 404 })],
    ["compiler-worker.js", (route) => route.abort()],
  ];
  for (const [file, block] of blocks) {
    await context.unrouteAll();
    await context.route(`**/${file}`, block);
    await tab.page.goto(ADDRESS);
    await tab.sees("#output-message", new RegExp(`${file},? could not be loaded`));
    assert.match(await tab.source(), /SV_Target/);
  }
  await context.unrouteAll();
  await tab.click("Try again");
  assert.match(await tab.output(), /metal_stdlib/);

  await context.route("**/playground.js", (route) => route.abort());
  await tab.page.reload();
  await tab.sees("#source", "The editor has not loaded");
});

test("typing in 3,000 lines lays out only what is in view, and does not wait for the compiler", async (t) => {
  const tab = await visit(t, { source: "" });
  const lines = Array.from({ length: 3000 }, (_, index) => `float f${index}(float x) { return x * ${index}; }\n`);
  await tab.paste(`${lines.join("")}float4 main() : SV_Target { return 0.375; }`);
  await tab.settle();

  // The compiler is made to stand still, and its requests are counted.
  await tab.page.evaluate(() => {
    window.requests = 0;
    Worker.prototype.postMessage = (message) => (window.requests += Number(message.path?.[0] === "build"));
  });
  await tab.page.keyboard.type(" // typed while it waits", { delay: 20 });
  await tab.page.waitForFunction(() => window.requests > 0);
  await tab.page.keyboard.type(", and more");
  await tab.sees("#source", "typed while it waits, and more");
  assert.equal(await tab.page.evaluate(() => window.requests), 1);
  assert.ok((await tab.page.locator(".cm-line, .cm-gutterElement").count()) < 600);
});
