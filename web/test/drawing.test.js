// WebGL is the judge of the ESSL that the page shows, and pixels are the judge of its picture.

import assert from "node:assert/strict";
import { test } from "node:test";

import { visit } from "./browser.js";

/** Runs in the page. Gives what WebGL has against some stages, which it links if there are two. */
function complaints([api, stages]) {
  const gl = new OffscreenCanvas(1, 1).getContext(api);
  const program = gl.createProgram();
  for (const [kind, source] of stages) {
    const shader = gl.createShader(gl[kind]);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) return `compiling: ${gl.getShaderInfoLog(shader)}`;
    gl.attachShader(program, shader);
  }
  if (stages.length === 1) return "";
  gl.linkProgram(program);
  return gl.getProgramParameter(program, gl.LINK_STATUS) ? "" : `linking: ${gl.getProgramInfoLog(program)}`;
}

test("every example compiles, and WebGL takes the ESSL of each that draws", async (t) => {
  const tab = await visit(t, { source: "" });
  const judge = (api, ...stages) => tab.page.evaluate(complaints, [api, stages]);
  assert.match(await judge("webgl2", ["FRAGMENT_SHADER", "wrong"]), /^compiling/);

  for (const title of (await tab.texts("#examples option")).slice(1)) {
    await tab.choose("examples", title);
    assert.match(await tab.page.textContent("#status"), /^Compiled in [\d.]+ ms$/, title);
    if (title.includes("compute")) continue;
    await tab.page.waitForSelector("#picture[data-state=drawn]");
    await tab.choose("target", "glsl");
    for (const optimize of ["none", "speed"]) {
      await tab.choose("optimize", optimize);
      const stages = [["FRAGMENT_SHADER", await tab.output()]];
      if (title.includes("pipeline")) {
        await tab.click("vertex.glsl");
        stages.push(["VERTEX_SHADER", await tab.output()]);
        await tab.click("fragment.glsl");
      }
      assert.equal(await judge("webgl2", ...stages), "", title);
    }
  }

  await tab.choose("examples", "Vignette (GLSL)");
  await tab.choose("target", "glsl");
  await tab.choose("version", "es100");
  assert.equal(await judge("webgl", ["FRAGMENT_SHADER", await tab.output()]), "");
});

test("the picture has the shader's colours, the right way up", async (t) => {
  const tab = await visit(t, { source: "" });
  await tab.paste(`cbuffer C { float4x4 turn; float2 resolution; int steps; };
    float4 main(float4 p : SV_Position, float2 uv : TEXCOORD) : SV_Target {
      return mul(turn, float4(p.y / resolution.y, uv.y, steps / 5.0, 1));
    }`);
  await tab.seesPixel(0, 90, [64, 64, 51]);
  await tab.page.getByLabel("steps").fill("3");
  await tab.seesPixel(0, 90, [64, 64, 153]);

  await tab.paste("#version 330\nuniform vec2 u_resolution; uniform vec3 tint; out vec4 c;\nvoid main() { c = vec4(tint * gl_FragCoord.y / u_resolution.y, 1); }");
  await tab.page.getByLabel("tint").fill("1, 0.5, 0");
  await tab.seesPixel(0, 90, [191, 95, 0]);

  await tab.paste("void mainImage(out vec4 o, vec2 at) { o.g += at.y / iResolution.y; }");
  await tab.seesPixel(0, 90, [0, 191, 0]);

  await tab.paste(`@group(0) @binding(0) var card: texture_2d<f32>;
    @fragment fn main() -> @location(0) vec4f { return textureLoad(card, vec2i(), 0); }`);
  await tab.seesPixel(9, 9, [247, 240, 222]);
});

test("time runs, and what WebGL cannot draw is explained", async (t) => {
  const tab = await visit(t, { source: "float time; float4 main() : SV_Target { return time > 0.1 ? 0.6 : 0.2; }" });
  await tab.seesPixel(0, 0, [51, 51, 51]);
  await tab.click("Play");
  await tab.seesPixel(0, 0, [153, 153, 153]);

  await tab.paste("StructuredBuffer<float4> colors; float4 main() : SV_Target { return colors[0]; }");
  await tab.sees("#picture-message", /WebGL 2 cannot draw this shader: .*storage/);
  await tab.paste("uint4 main() : SV_Target { return 1; }");
  await tab.sees("#picture-message", "a colour of floats");
  await tab.paste("float4 main() : SV_Target { return 0.4; }");
  await tab.seesPixel(0, 0, [102, 102, 102]);
});
