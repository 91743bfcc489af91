/** What a shader can be compiled to. */

export interface Target {
  label: string;
  extension: string;
  /** Labels by what follows the colon. The first is chosen at first, and an empty one is the compiler's default. */
  versions?: [string, string][];
  /** Where the text only shows a binary file: the target and the extension of that. */
  binary?: { target: string; extension: string };
  /** The groups of options that apply. */
  groups?: string[];
  /** Whether it describes a shader, and so is not written for a pipeline. */
  isAboutOneStage?: boolean;
}

function numbered(prefix: string, versions: string): [string, string][] {
  return versions.split(" ").map((version) => [version, prefix + version]);
}

const MODELS = "6.1 6.2 6.3 6.4 6.5 6.6 6.7 6.8";

export const TARGETS: Record<string, Target> = {
  spvasm: {
    label: "SPIR-V",
    extension: "spvasm",
    versions: [["", "Oldest that fits"], ...["1.0", "1.1", "1.2", "1.3", "1.4"].map((it): [string, string] => [`vulkan${it}`, `Vulkan ${it}`])],
    binary: { target: "spirv", extension: "spv" },
  },
  dxilasm: {
    label: "DXIL",
    extension: "ll",
    versions: [["", "Default model"], ...numbered("Model ", `6.0 ${MODELS}`)],
    binary: { target: "dxil", extension: "dxil" },
  },
  msl: {
    label: "Metal",
    extension: "metal",
    versions: [["", "MSL 3.0"], ...numbered("MSL ", "1.2 2.0 2.1 2.2 2.3 2.4 3.1 3.2 4.0")],
    groups: ["Text output", "MSL output"],
  },
  wgsl: { label: "WGSL", extension: "wgsl", groups: ["Text output", "WGSL output"] },
  glsl: {
    label: "GLSL",
    extension: "glsl",
    versions: [
      ["es300", "ES 3.00 (WebGL 2)"],
      ["es100", "ES 1.00 (WebGL 1)"],
      ["es310", "ES 3.10"],
      ["es320", "ES 3.20"],
      ...numbered("OpenGL ", "120 150 330 410 430 450 460"),
      ["vulkan", "Vulkan"],
    ],
    groups: ["Text output", "GLSL output"],
  },
  hlsl: {
    label: "HLSL",
    extension: "hlsl",
    versions: [["", "Model 6.0"], ...numbered("Model ", `5.0 5.1 ${MODELS}`)],
    groups: ["Text output", "HLSL output"],
  },
  reflect: { label: "Reflection", extension: "json", groups: ["Text output"], isAboutOneStage: true },
  c: { label: "C structs", extension: "h", isAboutOneStage: true },
  rust: { label: "Rust structs", extension: "rs", isAboutOneStage: true },
  preprocess: { label: "Preprocessed", extension: "txt", isAboutOneStage: true },
};

/** Takes apart a spelling such as `glsl:es300`. */
export function parseTarget(spelling: string): Target & { name: string; version: string } {
  const [name, version = ""] = spelling.split(":");
  return { ...TARGETS[name], name, version };
}

export function spellTarget(name: string, version = TARGETS[name].versions?.[0][0]): string {
  return version ? `${name}:${version}` : name;
}
