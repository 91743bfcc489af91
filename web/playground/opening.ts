/** Reads the files that are opened or dropped. */

import type { CompilerApi } from "./compiler/worker.js";
import { LARGEST_PROJECT } from "./model/link.js";
import { baseName, includedPaths, newProject, type Project, shaders, type SourceFile } from "./model/project.js";
import type { Service } from "./service.js";

/** Text, or binary SPIR-V as assembly, which can be edited and shared. Throws a message for anything else. */
export async function readSource(file: File, compiler: Service<CompilerApi>): Promise<SourceFile> {
  const { name } = file;
  if (file.size > LARGEST_PROJECT / 2) throw new Error(`\`${name}\` is over ${LARGEST_PROJECT >> 21} MB, which is too large for this page.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const start = Array.from(bytes.subarray(0, 4), (byte) => byte.toString(16).padStart(2, "0")).join("");

  if (start === "03022307" || start === "07230203" || /\.spv$/i.test(name)) {
    const { text, diagnostics } = await compiler.call((it) => it.disassemble(name, bytes));
    if (text === undefined) throw new Error(`\`${name}\` could not be read: ${diagnostics[0].message}.`);
    return { name: `${name.replace(/\.spv$/i, "")}.spvasm`, text };
  }
  const encoding = start.startsWith("fffe") ? "utf-16le" : start.startsWith("feff") ? "utf-16be" : "utf-8";
  const text = new TextDecoder(encoding).decode(bytes);
  if (text.includes("\0")) throw new Error(`\`${name}\` is neither text nor SPIR-V.`);
  return { name, text: text.replace(/\r\n?/g, "\n") };
}

/** Shaders make a new project. Headers, and whatever the current files include, join a copy of the current one. */
export function withOpened(project: Project, opened: SourceFile[]): Project {
  const isOpened = ({ name }: SourceFile): boolean => opened.some((file) => baseName(file.name) === baseName(name));
  const joined = [...project.files.filter((file) => !isOpened(file)), ...opened];
  const hasShader = shaders(joined).some(isOpened);
  const files = hasShader ? opened : joined;

  // A browser does not tell a file's folder, but the line that includes it does.
  const paths = includedPaths(files);
  for (const file of opened) file.name = paths.find((path) => baseName(path) === file.name) ?? file.name;
  return hasShader ? newProject(files, { target: project.target }) : structuredClone({ ...project, files });
}
