import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Compiler } from "../dist/hachure.js";

const compiler = await Compiler.load();

const LIT = `
  Texture2D map : register(t1);
  SamplerState nearest : register(s2);
  struct Varyings { float4 position : SV_Position; float2 uv : UV; float unread : UNREAD; };
  Varyings place(float4 p : P) { Varyings v = { p, p.xy, p.z * 0.625 }; return v; }
  float4 paint(float4 position : SV_Position, float2 uv : UV) : SV_Target { return map.Sample(nearest, uv); }`;

test("the options are those of the types, and each reaches the compiler", () => {
  const declared = [...readFileSync("dist/settings.d.ts", "utf8").matchAll(/^ +(\w+)\?:/gm)].map((match) => match[1]);
  assert.deepEqual(compiler.options.map((option) => option.key), declared);
  for (const { key, name, value, choices, help } of compiler.options) {
    assert.ok(help);
    const { messages } = compiler.compile("a.wgsl", "", "wgsl", { [key]: "?" });
    assert.doesNotMatch(messages, /there is no option/);
    if (value !== "text" || choices.length > 0) assert.ok(messages.includes(`is not a value of \`${name}\``), messages);
  }
  assert.match(compiler.compile("a.wgsl", "", "wgsl", { optimise: "speed" }).messages, /did you mean `optimize`/);
});

test("slots and reflection follow the options", () => {
  const options = { entry: "paint", shiftRegisters: ["t=10"], keepBindings: true };
  const { text, slots } = compiler.compile("lit.hlsl", LIT, "msl", options);
  assert.match(text, /map \[\[texture\(11\)\]\]/);
  assert.deepEqual(slots[0], { name: "map", class: "Texture", index: 11, from: { set: 0, binding: 11 } });
  const { reflection } = compiler.reflect("lit.hlsl", LIT, "msl", options);
  assert.deepEqual(reflection.entryPoints[0].slots.msl, slots);
  assert.equal(reflection.separate_samplers[0].binding, 2);
});

test("DXIL is a target", () => {
  const { bytes, text, slots } = compiler.compile("lit.hlsl", LIT, "dxil:6.2", { entry: "paint" });
  assert.deepEqual([new TextDecoder().decode(bytes.subarray(0, 4)), text], ["DXBC", undefined]);
  assert.deepEqual(slots.map((slot) => slot.index), [1, 2]);
});

test("a file tells its entry points", () => {
  assert.deepEqual(compiler.entryPoints("lit.hlsl", LIT, { entry: "paint", stage: "fragment" }).entryPoints, [
    { name: "place", stage: "vertex" },
    { name: "paint", stage: "fragment" },
  ]);
  const { entryPoints, diagnostics } = compiler.entryPoints("a.wgsl", "fn");
  assert.deepEqual([entryPoints, diagnostics[0].line], [[], 1]);
});

test("a pipeline is linked and pruned", () => {
  const inputs = [
    { name: "lit.hlsl", source: LIT, stage: "fragment", entry: "paint" },
    { name: "lit.hlsl", source: LIT, entry: "place" },
  ];
  const { stages, description } = compiler.pipeline(inputs, "wgsl");
  assert.deepEqual(stages.map((it) => [it.stage, it.entryPoint]), [["vertex", "place"], ["fragment", "paint"]]);
  assert.deepEqual(description.resources.map((it) => it.kind), ["texture", "sampler"]);
  assert.match(stages[0].text, /0\.625/);
  assert.doesNotMatch(compiler.pipeline(inputs, "wgsl", { prune: true }).stages[0].text, /0\.625/);
  const refused = compiler.pipeline(inputs, "wgsl", { entry: "paint" });
  assert.deepEqual([refused.stages, refused.diagnostics.length], [[], 1]);
});

test("an include is found from the file that includes it", () => {
  const files = {
    "lib/a.h": '#pragma once\n#include "b.h"\n#include "../lib/a.h"\n#include <c.h>\n#include "d.h"',
    "lib/b.h": "near",
    "b.h": "far",
    "./system/c.h": "C",
    "d.h": "spelt",
  };
  const options = { files, includeDirectory: ["system"], define: ["C=listed"] };
  const { text } = compiler.preprocess("x.frag", '#version 450\n#include "lib/a.h"', undefined, options);
  assert.deepEqual(text.match(/near|far|listed|spelt/g), ["near", "listed", "spelt"]);
});

test("preprocessing sees the macros of the target", () => {
  const source = "#ifdef __spirv__\nvulkan\n#else\ndirect3d\n#endif";
  assert.match(compiler.preprocess("a.hlsl", source).text, /vulkan/);
  assert.match(compiler.preprocess("a.hlsl", source, "dxil").text, /direct3d/);
  assert.match(compiler.preprocess("a.wgsl", "").messages, /only HLSL and GLSL/);
});

test("files are linked into a stage", () => {
  const main = "#version 450\nlayout(location = 0) out float c; float grey(); void main() { c = grey(); }";
  const files = { "grey.glsl": "#version 450\nfloat grey() { return 0.375; }" };
  assert.match(compiler.compile("a.frag", main, "msl", { files, link: ["grey.glsl"] }).text, /0\.375/);
  assert.match(compiler.compile("a.frag", main, "msl", { link: ["grey.glsl"] }).messages, /cannot link `grey.glsl`/);
});

test("warnings have names, and are turned off or made errors", () => {
  const compile = (options) => compiler.compile("a.hlsl", "float3 main(float4 c : C) : SV_Target { return c; }", "msl", options);
  assert.deepEqual(compile({}).diagnostics.map((it) => it.name), ["conversion"]);
  assert.equal(compile({ warningsAsErrors: true }).text, undefined);
  assert.equal(compile({ warningsAsErrors: true, noWarning: ["conversion"] }).messages, "");
});

test("one compiler gives what a new one does, as its headers and macros change", async () => {
  const source = '#include "a.h"\nfloat4 main() : SV_Target { return level(); }';
  for (const [header, level, expected] of [["LEVEL", 0.25, /0\.25/], ["LEVEL", 0.75, /0\.75/], ["-LEVEL", 0.75, /-0\.75/]]) {
    const options = { files: { "a.h": `float level() { return ${header}; }` }, define: [`LEVEL=${level}`] };
    const warm = compiler.compile("a.hlsl", source, "wgsl", options);
    assert.match(warm.text, expected);
    assert.deepEqual(warm, (await Compiler.load()).compile("a.hlsl", source, "wgsl", options));
  }
});

test("an analysis has the places of a string, in the source and in its includes", () => {
  const header = "// é😀\nstruct Lamp { float range; };\nfloat reach(Lamp lamp) { return lamp.range; }";
  const source = '#include "lamp.h" // é😀\n#if 0\nskipped\n#endif\nfloat f(Lamp lamp) { return normalise(lamp.range); }';
  const options = { files: { "./lamp.h": header } };
  const { problems, inactive } = compiler.analyze("a.hlsl", source, undefined, options);
  assert.deepEqual(problems.map(({ fix }) => [source.slice(...fix.place.utf16), fix.text]), [["normalise", "normalize"]]);
  assert.deepEqual(inactive.map(({ utf16 }) => source.slice(...utf16).trim()), ["skipped"]);

  for (const [file, text] of [[undefined, source], ["./lamp.h", header]]) {
    const cursor = { file, offset: text.lastIndexOf("range") };
    const { code, place } = compiler.hover("a.hlsl", source, cursor, undefined, options);
    assert.deepEqual([code, text.slice(...place.utf16)], ["float range", "range"]);
    assert.deepEqual(compiler.complete("a.hlsl", source, cursor, undefined, options), [{ name: "range", kind: "field", detail: "float range" }]);
  }
  assert.equal(compiler.hover("a.hlsl", source, { offset: 1e6 }), undefined);
  assert.match(compiler.analyze("a.hlsl", "", undefined, { optimise: 1 }).problems[0].message, /there is no option/);
});
