import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { chromium } from "playwright-core";

import { Compiler } from "../dist/hachure.js";

test("every language reaches every target", async () => {
  const compiler = await Compiler.load();
  const example = (name) => readFileSync(join("dist/examples", name), "utf8");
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

test("the playground compiles as you type, marks errors, and its link holds the source", async (t) => {
  const types = { js: "text/javascript", html: "text/html", wasm: "application/wasm" };
  const server = createServer(({ url }, response) => {
    if (url === "/favicon.ico") return response.end();
    response.setHeader("content-type", types[url.split(".").pop()] ?? "text/plain").end(readFileSync(join("dist", url)));
  }).listen(0, "127.0.0.1");
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  t.after(() => browser.close().then(() => server.close()));
  const page = await browser.newPage({ viewport: { width: 1440, height: 720 } });

  await page.goto(`http://127.0.0.1:${server.address().port}/index.html`);
  await page.getByText("using namespace metal").waitFor();
  await page.screenshot({ path: "dist/screenshot.png" });
  await page.fill("#source", "float4 main() : SV_Target {\n  return missing; // <b>é</b>\n}");
  assert.equal(await page.textContent("#gutter .error"), "2");
  assert.match(await page.textContent("#problems"), /^shader\.hlsl:2: .*missing/);

  const other = await browser.newPage();
  await other.goto(page.url());
  await other.waitForSelector("#gutter .error");
  assert.equal(await other.inputValue("#source"), await page.inputValue("#source"));
});
