/** What goes into the compiler, and what comes out. */

import type { Settings } from "./settings.js";

export interface Options extends Settings {
  /**
   * What `#include` can find, by path. A name in quotes is looked for beside the including file, then in each
   * `includeDirectory`, then as it is spelt.
   */
  files?: Record<string, string>;
}

/** An option, as a form would show it. */
export interface OptionDescription {
  /** Its key in {@link Options}. */
  key: keyof Settings;
  /** The command's long flag. */
  name: string;
  /** The heading that it stands under. */
  group: string;
  help: string;
  value: "flag" | "number" | "text";
  /** The form of a value, such as `NAME[=BODY]`. */
  form: string;
  /** Empty if any value of that form will do. */
  choices: { value: string; help: string }[];
  /** Whether it takes a list. */
  repeats: boolean;
  scope: "any" | "shader" | "pipeline";
}

export interface Diagnostic {
  severity: "error" | "warning" | "note";
  /** For a warning, what `noWarning` calls it. */
  name?: string;
  message: string;
  file: string;
  /** From 1. Absent, with `column` and `length`, when the message is about the whole file. */
  line?: number;
  column?: number;
  length?: number;
  hint: string | null;
  notes: Diagnostic[];
}

export interface Messages {
  diagnostics: Diagnostic[];
  /** The diagnostics as the command prints them. */
  messages: string;
}

export interface Binding {
  set: number;
  binding: number;
}

/** Where DXIL or a shading language binds one resource. */
export interface Slot {
  /** What the output calls it. */
  name: string;
  class:
    | "UniformBuffer"
    | "StorageBuffer"
    | "PushConstants"
    | "Texture"
    | "StorageTexture"
    | "Sampler"
    | "AccelerationStructure";
  /** The binding, register or index. */
  index: number;
  /** The set, group, register space or argument buffer. */
  space?: number;
  /** Where it was in the input. */
  from?: Binding;
  /** The sampler that OpenGL joins to a texture. */
  sampler?: Binding;
}

export interface Output {
  /** Absent if the compilation failed. */
  bytes?: Uint8Array;
  /** Absent too for binary SPIR-V and DXIL. */
  text?: string;
  slots: Slot[];
}

export interface Result extends Output, Messages {}

export interface EntryPoint {
  name: string;
  /** As the option `stage` takes it. */
  stage: string;
}

export interface Resource extends Partial<Binding> {
  name: string;
  /** GLSL's name for it, or a key of `types`. */
  type: string;
  location?: number;
  [field: string]: unknown;
}

type ResourceList =
  | "inputs"
  | "outputs"
  | "ubos"
  | "ssbos"
  | "push_constants"
  | "textures"
  | "separate_images"
  | "separate_samplers"
  | "images";

/** The manual's page on reflection has every field. */
export interface Reflection extends Partial<Record<ResourceList, Resource[]>> {
  entryPoints: { name: string; mode: string; slots: Record<string, Slot[]>; [field: string]: unknown }[];
  [field: string]: unknown;
}

/** One source of a pipeline. Without a stage and an entry it gives all the stages that it has. */
export interface PipelineInput {
  name: string;
  source: string | Uint8Array;
  stage?: string;
  entry?: string;
}

/** The manual's page on pipelines has every field. */
export interface PipelineDescription {
  stages: { stage: string; entry_point: string; [field: string]: unknown }[];
  resources: { name: string; kind: string; stages: string[]; [field: string]: unknown }[];
  [field: string]: unknown;
}

export interface PipelineResult extends Messages {
  /** In the order in which they run; none if the compilation failed. */
  stages: (Output & { stage: string; entryPoint: string })[];
  description?: PipelineDescription;
}

/** A part of a file. Offsets do not count a byte order mark. */
export interface Place {
  file: string;
  /** Its start and its end, as a string is indexed. */
  utf16: [number, number];
  /** The same in UTF-8. */
  bytes: [number, number];
}

/** An edit that may mend a problem. */
export interface Fix {
  title: string;
  place: Place;
  /** What takes the place of that. */
  text: string;
}

export interface Problem extends Diagnostic {
  /** Absent if it is about the whole file. */
  place?: Place;
  fix?: Fix;
}

export interface Analysis {
  problems: Problem[];
  /** The lines of the source that conditionals skip. */
  inactive: Place[];
}

export interface Cursor {
  /** One of the `files` that the source includes. Without it, the source itself. */
  file?: string;
  /** As a string is indexed. */
  offset: number;
}

export interface Hover {
  /** The name itself. */
  place: Place;
  /** Its declaration. Overloads have a line each. */
  code: string;
  /** Paragraphs of plain text: its offset, its binding, and the comment on it. */
  notes: string[];
}

export interface Completion {
  name: string;
  kind: "macro" | "namespace" | "type" | "function" | "field" | "variable" | "constant" | "local" | "keyword";
  /** Its declaration; empty if it is built in. */
  detail: string;
}
