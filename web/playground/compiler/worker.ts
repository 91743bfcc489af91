/** The worker that holds the compiler, so that typing never waits for it. */

import { expose } from "comlink";

import { Compiler, type Cursor } from "../../src/hachure.js";
import type { Project } from "../model/project.js";
import { build } from "./build.js";
import { complete, hover } from "./questions.js";

let loading: Promise<Compiler> | undefined;

async function using<T>(work: (compiler: Compiler) => T): Promise<T> {
  loading ??= Compiler.load();
  const compiler = await loading.catch((reason) => {
    throw new Error(`The compiler, hachure.wasm, could not be loaded (${reason.message}).`);
  });
  try {
    return work(compiler);
  } catch (reason) {
    throw new Error(`The compiler stopped on this shader (${reason}). That is a fault of hachure's.`, { cause: reason });
  }
}

const api = {
  options: () => using((compiler) => compiler.options),
  build: (project: Project) => using((compiler) => build(compiler, project)),
  hover: (project: Project, cursor: Cursor) => using((compiler) => hover(compiler, project, cursor)),
  complete: (project: Project, cursor: Cursor) => using((compiler) => complete(compiler, project, cursor)),
  disassemble: (name: string, bytes: Uint8Array) => using((compiler) => compiler.compile(name, bytes, "spvasm", { from: "spirv" })),
};

export type CompilerApi = typeof api;

expose(api);
