/** The examples. They are part of the page's script, so that none can arrive late and replace what was typed. */

import histogram from "../../../examples/histogram.hlsl";
import lighting from "../../../examples/lighting.hlsli";
import lit from "../../../examples/lit.hlsl";
import particles from "../../../examples/particles.wgsl";
import spheres from "../../../examples/spheres.frag";
import vignette from "../../../examples/vignette.frag";
import contours from "../examples/contours.hlsl";
import rings from "../examples/rings.shadertoy";
import ripples from "../examples/ripples.wgsl";
import { newProject, type Project, type SourceFile } from "./project.js";

export const HEADERS: SourceFile[] = [{ name: "lighting.hlsli", text: lighting }];

const LAMP = { eye: "0 0 2", "lights[0].position": "0.4 -0.4 1.2", "lights[0].range": "4", "lights[0].intensity": "1.3" };

const EXAMPLES: Record<string, Project> = {
  "Moving contours (HLSL)": newProject([{ name: "contours.hlsl", text: contours }], { uniforms: { levels: "14" } }),
  "Rings (Shadertoy)": newProject([{ name: "rings.shadertoy", text: rings }], { target: "wgsl" }),
  "Still life (GLSL)": newProject([{ name: "spheres.frag", text: spheres }], { target: "wgsl" }),
  "Lights, with an include (HLSL)": newProject([{ name: "lit.hlsl", text: lit }, ...HEADERS], { target: "spvasm", uniforms: LAMP }),
  "A pipeline (WGSL)": newProject([{ name: "ripples.wgsl", text: ripples }], { target: "glsl:es300", pipeline: true }),
  "Vignette (GLSL)": newProject([{ name: "vignette.frag", text: vignette }], { target: "hlsl" }),
  "Histogram (HLSL compute)": newProject([{ name: "histogram.hlsl", text: histogram }], { target: "dxilasm" }),
  "Particles (WGSL compute)": newProject([{ name: "particles.wgsl", text: particles }]),
};

export const EXAMPLE_TITLES = Object.keys(EXAMPLES);

export function example(title = EXAMPLE_TITLES[0]): Project {
  return structuredClone(EXAMPLES[title]);
}
