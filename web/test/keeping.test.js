// Work is never lost, and can be taken away and brought.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Compiler } from "../dist/hachure.js";
import { ADDRESS, linkTo, newTab, visit } from "./browser.js";

const grey = (level) => `float4 main() : SV_Target { return ${level}; } // <b>é😀</b> & #%`;

test("text that an example replaces comes back by Back, by undo and by the notice", async (t) => {
  const tab = await visit(t);
  const ways = [() => tab.page.goBack(), () => tab.editor.press("Control+z"), () => tab.click("Go back")];
  for (const [index, goBack] of ways.entries()) {
    await tab.paste(grey(index));
    await tab.choose("examples", "Particles (WGSL compute)");
    assert.match(await tab.source(), /gravity/);
    await goBack();
    await tab.sees("#source", "SV_Target");
    assert.equal(await tab.source(), grey(index));
  }
  await tab.press("Control+z");
  assert.equal(await tab.source(), grey(1), "the undo history came back too");
  await tab.page.goForward();
  await tab.sees("#source", "gravity");
});

test("text that is pasted while the module loads stays, and outlives an instant reload", async (t) => {
  const tab = await newTab(t);
  const held = new Promise((resolve) => tab.page.context().route("**/hachure.wasm", resolve, { times: 1 }));
  await tab.page.goto(ADDRESS);
  const route = await held;
  await tab.sees("#output-message", "Loading the compiler");
  await tab.paste(grey(0.375));
  await route.continue();
  assert.match(await tab.output(), /0\.375/);

  await tab.paste(grey(0.625));
  await tab.page.reload();
  assert.equal(await tab.source(), grey(0.625));
});

test("a link holds everything, opens in a tab that has the page, and Back leaves it", async (t) => {
  const tab = await visit(t, { source: `#include "lighting.hlsli"\n${grey("LEVEL")}`, to: "wgsl" });
  await tab.click("Options");
  await tab.page.getByLabel("--define").fill("UNUSED\nLEVEL=0.375");
  await tab.click("Done");
  await tab.click("Share");
  await tab.sees("#notice", "Copied the link");
  const link = await tab.clipboard();

  const other = await visit(t, { source: "" });
  await other.paste(grey(0.625));
  await other.page.goto(link);
  await other.sees("#source", "LEVEL");
  assert.match(await other.output(), /@fragment[^]*0\.375|0\.375[^]*@fragment/);
  assert.deepEqual(await other.texts("#source-tabs button"), ["shader.hlsl", "lighting.hlsli"]);
  await other.page.goBack();
  await other.sees("#output", "0.625");
  assert.equal(await other.source(), grey(0.625));
  await other.page.goForward();
  await other.sees("#source", "LEVEL");

  for (const damaged of [link.slice(0, -40), linkTo({ z: "!" }), linkTo({ source: "", to: "constructor" })]) {
    await other.page.goto(damaged);
    await other.sees("#notice", "That link is damaged");
    await other.click("Dismiss");
  }
});

test("text that is pasted on arrival outlives a link or a reload that comes before anything is saved", async (t) => {
  for (const reloads of [false, true]) {
    const tab = await newTab(t);
    // No timer fires, as if the user were infinitely quick.
    await tab.page.addInitScript(() => (globalThis.setTimeout = () => 1));
    await tab.page.goto(linkTo({ source: "" }));
    await tab.paste(grey(0.625));
    await tab.sees("#source", "0.625");
    if (reloads) {
      await tab.page.reload();
    } else {
      await tab.page.goto(linkTo({ source: grey(0.375) }));
      await tab.sees("#source", "0.375");
      await tab.page.goBack();
    }
    await tab.sees("#source", "0.625");
  }
});

test("the output is selected by itself, copied and downloaded", async (t) => {
  const compiler = await Compiler.load();
  const expected = (target) => compiler.compile("shader.hlsl", grey(0.375), target);
  const tab = await visit(t, { source: grey(0.375) });
  await tab.click("Copy");
  assert.equal(await tab.clipboard(), expected("msl").text);
  await tab.page.click("#output .cm-line");
  await tab.press("Control+a", "x", "Control+c");
  assert.equal(await tab.clipboard(), expected("msl").text);

  for (const [shown, saved, name] of [["msl", "msl", "shader.metal"], ["spvasm", "spirv", "shader.spv"], ["dxilasm", "dxil", "shader.dxil"]]) {
    await tab.choose("target", shown);
    assert.deepEqual(await tab.download(), { name, bytes: Buffer.from(expected(saved).bytes) });
  }
  assert.equal((await tab.download("Save")).bytes.toString(), grey(0.375));
});

test("files are opened and dropped", async (t) => {
  const compiler = await Compiler.load();
  const spirv = (level, target) => compiler.compile("a.hlsl", grey(level), target).bytes;
  const tab = await visit(t, { source: grey(1) });
  await tab.open({ "opened.spv": spirv(0.375, "spirv") });
  assert.match(await tab.source(), /OpEntryPoint Fragment/);
  assert.match(await tab.output(), /0\.375/);
  await tab.drop("dropped.SPV", spirv(0.625, "spirv:vulkan1.3"));
  assert.match(await tab.output(), /0\.625/);
  await tab.choose("target", "spvasm");
  assert.match(await tab.output(), /Version: 1\.6/);

  // As Windows saves them. The header comes later, and joins the shader that includes it.
  await tab.drop("My Shader.HLSL", Buffer.from(`\uFEFF#include "../lib/level.h"\r\n${grey("LEVEL")}`, "utf16le"));
  await tab.sees("#problems", "level.h");
  await tab.drop("level.h", "\uFEFF#define LEVEL 0.875\r\n");
  assert.match(await tab.output(), /0\.875/);

  for (const [name, bytes, message] of [["a.png", "\x89PNG\0", /neither text nor SPIR-V/], ["cut.spv", spirv(1, "spirv").slice(0, 30), /could not be read/]]) {
    await tab.drop(name, bytes);
    assert.match(await tab.page.textContent("#notice"), message);
    assert.match(await tab.source(), /LEVEL/);
  }
});

test("files are added, renamed and closed", async (t) => {
  const tab = await visit(t, { source: `#include "b.h"\n${grey("LEVEL")}` });
  tab.page.once("dialog", (dialog) => dialog.accept("a.h"));
  await tab.click("New file");
  await tab.paste("#define LEVEL 0.375");
  tab.page.once("dialog", (dialog) => dialog.accept("b.h"));
  await tab.click("Rename");
  assert.match(await tab.output(), /0\.375/);
  await tab.click("Close");
  await tab.sees("#problems", "b.h");
  await tab.click("Go back");
  await tab.sees("#output", "0.375");
});
