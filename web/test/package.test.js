import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { Compiler } from "../dist/hachure.js";

test("every language reaches every target", async () => {
  const compiler = await Compiler.load();
  const example = (name) => readFileSync(join("../examples", name), "utf8");
  const options = { optimize: "speed", files: { "lighting.hlsli": example("lighting.hlsli") } };
  const signs = { glsl: /^#version/, msl: /namespace metal/, hlsl: /SV_/, wgsl: /\bfn /, reflect: /entryPoints/, spvasm: /OpReturn/ };
  for (const name of ["lit.hlsl", "vignette.frag", "particles.wgsl"]) {
    const { bytes } = compiler.compile(name, example(name), "spirv", options);
    for (const [target, sign] of Object.entries(signs)) {
      assert.match(compiler.compile(name, example(name), target, options).text, sign);
      assert.match(compiler.compile("a.spv", bytes, target).text, sign);
    }
  }
});

test("the packed archive compiles a shader outside the checkout", (t) => {
  const cwd = mkdtempSync(join(tmpdir(), "hachure-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  const archive = execFileSync("npm", ["pack", "--silent", "--pack-destination", cwd], { encoding: "utf8" }).trim();
  execFileSync("npm", ["install", "--silent", "--offline", "--prefix", cwd, join(cwd, archive)]);
  const program = `import { Compiler } from "hachure";
    const source = "float4 main() : SV_Target { return RED; }";
    console.log((await Compiler.load()).compile("a.hlsl", source, "msl", { define: ["RED=0.75"] }).text);`;
  assert.match(execFileSync("node", ["--input-type=module", "-e", program], { cwd, encoding: "utf8" }), /float4\(0\.75\)/);
});
