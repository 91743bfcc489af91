/** Turns a project into all that the page shows of it. It runs in the compiler's worker. */

import type { Compiler, Options, Output, Place, Problem } from "../../src/hachure.js";
import { mainFile, type Project, shaders, stem } from "../model/project.js";
import { parseTarget } from "../model/targets.js";
import { type Scene, sceneOf } from "../picture/scene.js";
import { choose, entriesOf, type Entry, optionsFor, pipelineOf, wantedName } from "./entries.js";
import { analyze } from "./questions.js";

export interface OutputFile extends Pick<Output, "text" | "bytes"> {
  stem: string;
  /** Where it is not the target's. */
  extension?: string;
  stage?: string;
}

interface Written {
  /** None if the compilation failed. */
  outputs: OutputFile[];
  diagnostics: Problem[];
}

export interface Build extends Written {
  entries: Entry[];
  chosen?: Entry;
  /** The lines of the main file that conditionals skip. */
  inactive: Place[];
  milliseconds: number;
  /** For a fragment shader, what to draw, or why WebGL cannot. */
  scene?: Scene | string;
}

export function build(compiler: Compiler, project: Project): Build {
  const main = mainFile(project);
  const isPipeline = project.pipeline && !parseTarget(project.target).isAboutOneStage;
  const sources = isPipeline ? [...new Set([...shaders(project.files), main])] : [main];
  const entries = sources.flatMap((file) => entriesOf(compiler, project, file));
  const chosen = choose(project, entries);

  // A file without entry points is compiled by itself, to learn what is wrong with it.
  const broken = sources.find(({ name }) => entries.every(({ file }) => file !== name));
  const options = optionsFor(project, broken ?? main);
  const entry = broken ? undefined : chosen;
  options.entry = entry?.name ?? (broken && broken !== main ? undefined : wantedName(project));
  options.stage = entry?.stage ?? options.stage;

  const start = performance.now();
  const written =
    isPipeline && entry
      ? writePipeline(compiler, project, pipelineOf(entry, entries), options)
      : writeAlone(compiler, { ...project, main: (broken ?? main).name }, options);
  const milliseconds = performance.now() - start;

  const scene = entry?.stage === "fragment" ? sceneOf(compiler, main, options) : undefined;
  return { ...written, ...analyzed(compiler, project, written.diagnostics), entries, chosen, milliseconds, scene };
}

/** Adds the analysis's fixes to the diagnostics, which also have what only the target found. */
function analyzed(compiler: Compiler, project: Project, diagnostics: Problem[]): Pick<Build, "diagnostics" | "inactive"> {
  const hasNothingToAdd = diagnostics.length === 0 && !/#\s*if/.test(mainFile(project).text);
  if (hasNothingToAdd) return { diagnostics, inactive: [] };
  const { problems, inactive } = analyze(compiler, project);
  const key = ({ file, line, column, message }: Problem): string => JSON.stringify([file, line, column, message]);
  const known = new Map(problems.map((problem) => [key(problem), problem]));
  return { diagnostics: diagnostics.map((it) => known.get(key(it)) ?? it), inactive };
}

function writeAlone(compiler: Compiler, project: Project, options: Options): Written {
  const { name, text: source } = mainFile(project);
  if (project.target === "preprocess") {
    const { text, diagnostics } = compiler.preprocess(name, source, undefined, options);
    return { outputs: text === undefined ? [] : [{ stem: stem(name), text }], diagnostics };
  }
  const { text, bytes, diagnostics } = compiler.compile(name, source, project.target, options);
  return { outputs: bytes ? [{ stem: stem(name), text, bytes }] : [], diagnostics };
}

function writePipeline(compiler: Compiler, project: Project, entries: Entry[], options: Options): Written {
  const { entry: _entry, stage: _stage, from, ...shared } = options;
  const inputs = entries.map(({ file, name, stage }) => ({ name: file, source: options.files?.[file] ?? "", entry: name, stage }));
  // The stages of several files may be in several languages, which their names must then tell.
  const isOneFile = entries.every((it) => it.file === project.main);
  const settings = { ...shared, from: isOneFile ? from : undefined, prune: project.settings.prune };
  const { stages, description, diagnostics } = compiler.pipeline(inputs, project.target, settings);

  const outputs: OutputFile[] = stages.map(({ stage, text, bytes }) => ({ stem: stage, stage, text, bytes }));
  if (description) outputs.push({ stem: "pipeline", extension: "json", text: `${JSON.stringify(description, null, 2)}\n` });
  return { outputs, diagnostics };
}
