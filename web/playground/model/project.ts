/** All that the user has made and chosen. It is plain data, so that a link and a worker can both be given it. */

import type { Settings } from "../../src/hachure.js";

export interface SourceFile {
  name: string;
  text: string;
}

export interface Project {
  /** Never empty. */
  files: SourceFile[];
  /** The name of the file that is compiled. */
  main: string;
  /** As for `--to`, or `preprocess`. */
  target: string;
  /** Whether the stages of all the files are compiled together. */
  pipeline: boolean;
  settings: Settings;
  /** What has been typed for the picture's uniforms, by their names. */
  uniforms: Record<string, string>;
}

export function newProject(files: SourceFile[], choices: Partial<Project> = {}): Project {
  const main = (shaders(files)[0] ?? files[0]).name;
  return { files, main, target: "msl", pipeline: false, settings: {}, uniforms: {}, ...choices };
}

export function mainFile({ files, main }: Project): SourceFile {
  return files.find((file) => file.name === main) ?? files[0];
}

export function baseName(path: string): string {
  return path.replace(/^.*[/\\]/, "");
}

/** A file's name without its folders and extensions. */
export function stem(path: string): string {
  return baseName(path).split(".")[0];
}

/** The paths that the `#include` lines of some files spell. */
export function includedPaths(files: SourceFile[]): string[] {
  return files.flatMap(({ text }) => [...text.matchAll(/^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)/gm)].map((match) => match[1]));
}

/** The files that are not headers, by their extensions or because another includes them. */
export function shaders(files: SourceFile[]): SourceFile[] {
  const included = new Set(includedPaths(files).map(baseName));
  return files.filter(({ name }) => !/\.(h|hlsli|fxh|inc|ush|cginc)$/i.test(name) && !included.has(baseName(name)));
}

export function rename(project: Project, file: SourceFile, wanted: string): void {
  let name = wanted;
  for (let count = 2; project.files.some((other) => other !== file && other.name === name); count++) {
    name = wanted.replace(/(\.[^/]*)?$/, `${count}$1`);
  }
  if (project.main === file.name) project.main = name;
  file.name = name;
}
