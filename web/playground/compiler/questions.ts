/** What the editor asks about a project. A header is seen through the file that is compiled. */

import type { Analysis, Compiler, Completion, Cursor, Hover, Options } from "../../src/hachure.js";
import { mainFile, type Project } from "../model/project.js";
import { optionsFor } from "./entries.js";

function reading(project: Project): { name: string; text: string; target: string | undefined; options: Options } {
  const file = mainFile(project);
  return { ...file, target: project.target === "preprocess" ? undefined : project.target, options: optionsFor(project, file) };
}

export function analyze(compiler: Compiler, project: Project): Analysis {
  const { name, text, target, options } = reading(project);
  return compiler.analyze(name, text, target, options);
}

export function hover(compiler: Compiler, project: Project, cursor: Cursor): Hover | undefined {
  const { name, text, target, options } = reading(project);
  return compiler.hover(name, text, cursor, target, options);
}

export function complete(compiler: Compiler, project: Project, cursor: Cursor): Completion[] {
  const { name, text, target, options } = reading(project);
  return compiler.complete(name, text, cursor, target, options);
}
