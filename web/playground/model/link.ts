/** A project as the part of an address after its `#`, which a browser never sends. */

import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";

import { newProject, type Project, type SourceFile } from "./project.js";
import { parseTarget, TARGETS } from "./targets.js";

/** The most that a project holds, in bytes. A link that would unpack to more is refused. */
export const LARGEST_PROJECT = 8 << 20;

export function encode(project: Project): string {
  const packed = deflateSync(strToU8(JSON.stringify(project)));
  return `z=${btoa(strFromU8(packed, true)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Gives nothing for a link that holds no shader, and throws for one that is damaged. */
export function decode(link: string, headers: SourceFile[]): Project | undefined {
  const fields = new URLSearchParams(link);
  const [packed, text] = [fields.get("z"), fields.get("source")];
  if (packed !== null) {
    const bytes = strToU8(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), true);
    return checked(JSON.parse(strFromU8(inflateSync(bytes, { out: new Uint8Array(LARGEST_PROJECT) }))));
  }
  if (text === null) return undefined;

  // The plain form, which is easy for another program to write. It may include the examples' headers.
  const files = [{ name: `shader.${fields.get("from") ?? "hlsl"}`, text }, ...headers.filter(({ name }) => text.includes(name))];
  const settings = fields.get("optimize") === "true" ? { optimize: "speed" as const } : {};
  return checked({ files, target: fields.get("to") ?? "msl", settings });
}

/** Anyone may have written a link. The compiler checks the settings. */
function checked({ files = [], main, target = "", pipeline, settings, uniforms }: Partial<Project>): Project {
  if (files.length === 0 || !Object.hasOwn(TARGETS, parseTarget(target).name)) throw new Error("not a project");
  const project = newProject(files.map(({ name, text }) => ({ name: name.trim(), text: text.replace(/\r\n?/g, "\n") })));
  if (main !== undefined && project.files.some((file) => file.name === main)) project.main = main;
  return { ...project, target, pipeline: pipeline === true, settings: { ...settings }, uniforms: { ...uniforms } };
}
