/** The languages that can be edited, and how to tell them. A file's extension is what records the choice. */

import type { SourceFile } from "./project.js";

export const LANGUAGES = { hlsl: "HLSL", glsl: "GLSL", wgsl: "WGSL", shadertoy: "Shadertoy", spvasm: "SPIR-V" };

export type Language = keyof typeof LANGUAGES;

/** By the names that the option `stage` takes. */
export const STAGES: Record<string, { label: string; extension: string }> = {
  vertex: { label: "Vertex", extension: "vert" },
  tesscontrol: { label: "Hull", extension: "tesc" },
  tesseval: { label: "Domain", extension: "tese" },
  geometry: { label: "Geometry", extension: "geom" },
  fragment: { label: "Fragment", extension: "frag" },
  compute: { label: "Compute", extension: "comp" },
  task: { label: "Task", extension: "task" },
  mesh: { label: "Mesh", extension: "mesh" },
  raygen: { label: "Ray generation", extension: "rgen" },
  intersection: { label: "Intersection", extension: "rint" },
  anyhit: { label: "Any hit", extension: "rahit" },
  closesthit: { label: "Closest hit", extension: "rchit" },
  miss: { label: "Miss", extension: "rmiss" },
  callable: { label: "Callable", extension: "rcall" },
};

const SHORT_EXTENSIONS = new Map(Object.entries({ vs: "vert", vsh: "vert", gs: "geom", gsh: "geom", fs: "frag", fsh: "frag" }));

/** What only one language would say. The first that matches wins. */
const LANGUAGE_SIGNS: [Language, RegExp][] = [
  ["spvasm", /^[ \t]*OpCapability /m],
  ["glsl", /^[ \t]*#[ \t]*version\b/m],
  ["shadertoy", /^(?![^]*\bvoid\s+main\s*\()[^]*\bvoid\s+mainImage\s*\(/],
  ["wgsl", /@(vertex|fragment|compute|group)\b|^fn \w+\(/m],
  ["hlsl", /\b(SV_\w+|cbuffer|numthreads|(float|half)[234])\b/],
  ["glsl", /\b(gl_\w+|vec[234] )/],
];

/** The same for the stages of GLSL. */
const STAGE_SIGNS: [string, RegExp][] = [
  ["mesh", /\bSetMeshOutputsEXT\b/],
  ["task", /\bEmitMeshTasksEXT\b/],
  ["compute", /\blocal_size_[xyz]/],
  ["geometry", /\bEmitVertex\b/],
  ["tesseval", /\bgl_TessCoord\b/],
  ["tesscontrol", /\bgl_out\b/],
  ["vertex", /\bgl_Position\b/],
];

function firstMatch<T>(signs: [T, RegExp][], text: string): T | undefined {
  const code = text.replace(/\/\/.*/g, "");
  return signs.find(([, sign]) => sign.test(code))?.[0];
}

export function guessLanguage(text: string): Language | undefined {
  return firstMatch(LANGUAGE_SIGNS, text);
}

export function guessGlslStage(text: string): string {
  return firstMatch(STAGE_SIGNS, text) ?? "fragment";
}

/** The stage that a name such as `sky.frag` or `sky.frag.glsl` tells. */
export function namedStage(name: string): string | undefined {
  const extensions = name.toLowerCase().split(".").slice(1).map((it) => SHORT_EXTENSIONS.get(it) ?? it);
  return Object.keys(STAGES).find((stage) => extensions.includes(STAGES[stage].extension));
}

export function languageOf({ name, text }: SourceFile): Language {
  const extension = name.toLowerCase().replace(/^.*\./, "");
  // Shadertoy has no extension of its own, so its shaders are saved as any GLSL is.
  if ((extension === "glsl" || namedStage(name) === "fragment") && guessLanguage(text) === "shadertoy") return "shadertoy";
  if (Object.hasOwn(LANGUAGES, extension)) return extension as Language;
  if (["hlsli", "fx", "fxh"].includes(extension)) return "hlsl";
  return namedStage(name) ? "glsl" : (guessLanguage(text) ?? "hlsl");
}

export function extensionFor(language: Language, text: string): string {
  return language === "glsl" ? STAGES[guessGlslStage(text)].extension : language;
}
