/** Makes a WebGL 2 program of a fragment shader, with a vertex shader that covers the picture and feeds its inputs. */

import type { Compiler, Options, Resource } from "../../src/hachure.js";
import type { SourceFile } from "../model/project.js";

export interface Scene {
  vertex: string;
  fragment: string;
  /** Whether row 0 is at the top, as it is everywhere but in OpenGL. */
  isTopDown: boolean;
}

/** What an input gets, by its name or semantic: a dome that faces the eye, or else the texture coordinates. */
const INPUTS: [RegExp, string][] = [
  [/norm/i, "vec4(normalize(vec3(corner, 3.0)), 0.0)"],
  [/tangent/i, "vec4(1.0, 0.0, 0.0, 1.0)"],
  [/colou?r/i, "vec4(uv, 1.0 - uv.x, 1.0)"],
  [/pos/i, "vec4(corner, 0.0, 1.0)"],
];

/** The scene, or why there can be none. */
export function sceneOf(compiler: Compiler, { name, text }: SourceFile, options: Options): Scene | string {
  // The options for writing are left out, since the painter relies on how the output declares things.
  const reading = compiler.options.filter(({ group }) => !group.endsWith("output")).map(({ key }) => [key, options[key]]);
  const settings = { ...Object.fromEntries(reading), files: options.files, glslOption: ["push-constants-as-uniform-buffer"] };
  const { text: fragment, diagnostics } = compiler.compile(name, text, "glsl:es300", { ...settings, warningsAsErrors: false });
  if (fragment === undefined) return diagnostics.find((it) => it.severity === "error")?.message ?? "";

  const { inputs = [], ubos = [] } = compiler.reflect(name, text, undefined, settings).reflection ?? {};
  const hasLooseUniforms = ubos.some((block) => block.name === "gl_DefaultUniformBlock");
  const isForVulkan = !options.opengl && !hasLooseUniforms && /^\s*#\s*version\s+4[56]0\b(?!\s*core)/m.test(text);
  const isForOpengl = options.from === "shadertoy" || (options.from === "glsl" && !isForVulkan);
  return { vertex: vertexShader(fragment, inputs), fragment, isTopDown: !isForOpengl };
}

function vertexShader(fragment: string, inputs: Resource[]): string {
  const [declarations, assignments]: string[][] = [[], []];
  const declared = /^((?:flat |centroid )*)in (?:\w+p )?(\w+) (varying_(\d+)\w*)(\[\d+\])?;/gm;
  for (const [, qualifiers, type, name, location, length = ""] of fragment.matchAll(declared)) {
    const meaning = inputs.find((input) => input.location === Number(location))?.name ?? "";
    const value = INPUTS.find(([sign]) => sign.test(meaning))?.[1] ?? "vec4(uv, 0.0, 1.0)";
    declarations.push(`${qualifiers}out ${type} ${name}${length};`);
    if (!length) assignments.push(`${name} = ${type}(${type.startsWith("mat") ? "1.0" : value});`);
  }
  return `#version 300 es
    ${declarations.join("\n")}
    void main() {
      vec2 uv = vec2(gl_VertexID & 1, gl_VertexID >> 1), corner = 2.0 * uv - 1.0;
      gl_Position = vec4(corner, 0.0, 1.0);
      ${assignments.join("\n")}
    }`;
}
