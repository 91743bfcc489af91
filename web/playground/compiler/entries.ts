/** Finds a project's entry points, and picks those to compile. */

import type { Compiler, Diagnostic, EntryPoint, Options } from "../../src/hachure.js";
import { guessGlslStage, languageOf, namedStage } from "../model/languages.js";
import { mainFile, type Project, type SourceFile } from "../model/project.js";

export interface Entry extends EntryPoint {
  file: string;
}

export function errorCount(diagnostics: Diagnostic[]): number {
  return diagnostics.filter((it) => it.severity === "error").length;
}

/** The options for reading `file`: the user's, with what a name such as `a.glsl` or `a.txt` does not tell. */
export function optionsFor(project: Project, file: SourceFile): Options {
  const { prune: _prune, ...settings } = project.settings;
  const from = languageOf(file);
  const files = Object.fromEntries(project.files.map(({ name, text }) => [name, text]));
  if (from !== "glsl") return { ...settings, from, files };
  return { ...settings, from, files, stage: namedStage(file.name) ?? guessGlslStage(file.text) };
}

/** None if the file has errors. */
export function entriesOf(compiler: Compiler, project: Project, file: SourceFile): Entry[] {
  const options = optionsFor(project, file);
  const list = (more: Options) => compiler.entryPoints(file.name, file.text, { ...options, ...more }).entryPoints;
  const entries = list({});

  // A `main` hides the other functions of HLSL that look like entry points. Under another name it does not.
  if (options.from === "hlsl" && entries.length === 1 && entries[0].name === "main") {
    const others = list({ define: [...(options.define ?? []), "main=main__"] });
    entries.push(...others.filter(({ name }) => name !== "main__"));
  }
  return entries.map((entry) => ({ ...entry, file: file.name }));
}

/** The entry point that the user named, while the source still has that word. */
export function wantedName(project: Project): string | undefined {
  const { entry } = project.settings;
  const words = project.files.flatMap(({ text }) => (entry && text.includes(entry) ? text.split(/[^\p{ID_Continue}.]+/u) : []));
  return entry && words.includes(entry) ? entry : undefined;
}

/** The entry point to show. Where the user has not settled it, a fragment shader has the most to show. */
export function choose(project: Project, entries: Entry[]): Entry | undefined {
  const { name: file } = mainFile(project);
  const [name, stage] = [wantedName(project), project.settings.stage];
  const here = entries.filter((it) => it.file === file && (!name || it.name === name));
  const fitting = here.find((it) => it.stage === (stage ?? "fragment")) ?? here[0];
  return fitting && { ...fitting, stage: stage ?? fitting.stage };
}

/** One entry point for each stage of the pipeline that `chosen` is in. */
export function pipelineOf(chosen: Entry, entries: Entry[]): Entry[] {
  const stages = [chosen];
  for (const entry of entries) {
    const canJoin = chosen.stage !== "compute" && entry.stage !== "compute";
    if (canJoin && stages.every((it) => it.stage !== entry.stage)) stages.push(entry);
  }
  return stages;
}
