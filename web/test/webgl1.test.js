// WebGL 1 judges the loops and indices that are rewritten for it. It must draw what WebGL 2 draws from the source itself.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Compiler } from "../dist/hachure.js";
import { newTab } from "./browser.js";

const BODIES = [
  "for (int i = 0; i < 7; i++) sum += w[i + 1] * w[i];",
  "for (int i = 7; 0 <= i; i -= 2) sum = sum * 0.5 + w[i];",
  "for (float x = 0.0; x < 1.0; x += 0.25) sum += w[int(x * 8.0)];",
  "for (int i = 0; i < min(n, 8); i++) { if (w[i] > 2.0) continue; sum += w[i]; }",
  "for (uint i = 1u; i <= clamp(uint(n), 2u, 6u); i++) sum += w[i];",
  "int r = clamp(n, 0, 3); for (int i = -r; i <= r; i++) sum += w[i + 3];",
  "for (int i = 0; i < int(min(w[n], 4.0)) - 1; i++) sum += 3.0;",
  "float x = 1.0; do { x *= 2.0; sum += x; } while (x < 8.0 && x < float(n));",
  "int k = 0; do { if (k == n) continue; sum += w[k]; } while (++k < 5);",
  "int k = 0; while (k++ < 4) sum += w[k]; sum += float(k);",
  "for (int i = 0; i < 6 && count(sum) < float(n); i++) sum += 0.5;",
  "int j; for (j = 0; j < 8; j++) if (w[j] > float(n)) break; sum = float(j);",
  "for (int i = 0; i < 4; i++) for (int j = i; j < 4; j++) sum += w[j] * float(i);",
  "for (int s = 16, q = 0; s > 0; s /= 2, q++) { if (s == n) continue; sum += float(s + q); }",
  "for (int i = 0; i < 8; i++) { if (i == n) i++; sum += 1.0; }",
  "for (int i = 0; i < 8; i++) { switch (i + n) { case 3: continue; case 6: sum += 2.0; break; } sum += 1.0; }",
  "int i = 0; while (true) { if (i == 5 || i > n) break; sum += w[i++]; }",
  "sum = total(2) + total(min(n, 6)) + first(float(n));",
  "for (int i = 0; i < LIMIT; i++) sum += w[i];",
  "float a[4]; for (int i = 0; i < 4; i++) a[i] = w[i]; a[n / 2] += 9.0; count(a[3 - n / 2]); sum = a[1] + a[2] * 2.0;",
  "struct S { float a[6]; }; S s; s.a[n / 2] += 3.0; for (int i; i < 3; i++) { float own; own += s.a[i]; sum += own; }",
  "vec4 v = vec4(1, 2, 3, 4); v[n / 2] = 8.0; mat4 m = mat4(2); m[1] = v; sum = m[n / 4][3 - n / 2] + (v * v)[n / 3];",
];

const source = (precision, body) => `#version 300 es
  precision ${precision} float;
  out vec4 color;
  float w[8];
  int LIMIT = 3;
  float count(inout float x) { return x += 1.0; }
  float total(int length) { float sum = 0.0; for (int i = 0; i < length; i++) sum += w[i]; return sum; }
  float first(float over) { int i = 0; while (i < 8) { if (w[i] > over) return w[i]; i++; } return 0.0; }
  void main() {
    int n = int(gl_FragCoord.x);
    for (int i = 0; i < 8; i++) w[i] = float(i) * 0.5 + gl_FragCoord.y;
    float sum = 0.0;
    ${body}
    color = vec4(fract(sum / 16.0), sum / 64.0, 0, 1);
  }`;

/** Runs in the page. Gives the eight pixels that each fragment shader draws, or what WebGL has against it. */
function drawAll([api, fragments]) {
  const gl = new OffscreenCanvas(8, 1).getContext(api, { antialias: false });
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW);
  gl.enableVertexAttribArray(0);
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
  const vertex = `${api === "webgl" ? "attribute" : "#version 300 es\nin"} vec4 p; void main() { gl_Position = p; }`;
  return fragments.map((fragment) => {
    const program = gl.createProgram();
    for (const [kind, text] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, text);
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) return gl.getShaderInfoLog(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    const pixels = new Uint8Array(32);
    gl.readPixels(0, 0, 8, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return Array.from(pixels);
  });
}

test("rewritten loops and indices draw in WebGL 1 what they drew before", async (t) => {
  const [compiler, { page }] = await Promise.all([Compiler.load(), newTab(t)]);
  const translate = (name, text, options) => {
    const result = compiler.compile(name, text, "glsl:es100", options);
    return result.text ?? assert.fail(result.messages);
  };
  const sources = BODIES.map((body) => source("highp", body));
  const expected = await page.evaluate(drawAll, ["webgl2", sources]);
  for (const pixels of expected) assert.ok(Array.isArray(pixels) && pixels[3] === 255, pixels);

  const asItIs = translate("a.frag", sources[3], { glslOption: ["beyond-webgl"] });
  assert.match((await page.evaluate(drawAll, ["webgl", [asItIs]]))[0], /ERROR/, "the judge refuses such loops");

  const ways = {
    plain: (body) => translate("a.frag", source("highp", body)),
    optimised: (body) => translate("a.frag", source("highp", body), { optimize: "speed" }),
    mediump: (body) => translate("a.frag", source("mediump", body)),
    "from SPIR-V": (body) => translate("a.spv", compiler.compile("a.frag", source("highp", body), "spirv", { optimize: "size" }).bytes),
  };
  for (const [way, make] of Object.entries(ways)) {
    const drawn = await page.evaluate(drawAll, ["webgl", BODIES.map(make)]);
    for (const [index, body] of BODIES.entries()) assert.deepEqual(drawn[index], expected[index], `${way}: ${body}\n${drawn[index]}`);
  }
});
