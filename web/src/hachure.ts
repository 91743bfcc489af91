/** The hachure shader compiler, in WebAssembly. It imports only types, so this file and the module are all that a page needs. */

import type {
  Analysis,
  Completion,
  Cursor,
  EntryPoint,
  Hover,
  Messages,
  OptionDescription,
  Options,
  Output,
  PipelineDescription,
  PipelineInput,
  PipelineResult,
  Reflection,
  Result,
} from "./types.js";

export type * from "./settings.js";
export type * from "./types.js";

type Source = string | Uint8Array;

/** For checked headers. A module's memory never shrinks, so this is less than the C library's default. */
const KEPT_BYTES = 128 << 20;

/** It checks a header only once, however many shaders include it, so keep one for all compilations. */
export class Compiler {
  /** Every option of this build, with its help and its values. */
  readonly options: readonly OptionDescription[];
  readonly #wasm: Exports;
  /** The default options, which keep the checked headers. Each call takes a copy, which shares them. */
  readonly #base: number;

  private constructor(wasm: Exports) {
    this.#wasm = wasm;
    this.#base = wasm.hachure_options_new();
    wasm.hachure_options_set_memory(this.#base, KEPT_BYTES);
    const listed = Call.run(wasm, (call) => json<OptionDescription[]>(call, owned(call, wasm.hachure_options_list())));
    this.options = (listed ?? []).map((option) => ({ ...option, key: camelCase(option.name) }));
  }

  /** Loads `hachure.wasm` from beside this file, unless its bytes are given. */
  static async load(wasm?: BufferSource): Promise<Compiler> {
    const { instance } = await WebAssembly.instantiate(wasm ?? (await readBeside("hachure.wasm")));
    return new Compiler(instance.exports as Exports);
  }

  /** The extension of `name` may tell the language. `target` is spelt as for `--to`, such as `glsl:es300`. */
  compile(name: string, source: Source, target: string, options: Options = {}): Result {
    return Call.run(this.#wasm, (call) => {
      const result = this.#ask(call, "hachure_compile", name, source, options, call.string(target));
      return { ...output(call, result, target), ...messages(call, result) };
    });
  }

  /** What a shader shows to the application. The slots of `target` replace those of its language's default version. */
  reflect(name: string, source: Source, target?: string, options: Options = {}): Messages & { reflection?: Reflection } {
    return Call.run(this.#wasm, (call) => {
      const result = this.#ask(call, "hachure_reflect", name, source, options, call.string(target));
      return { reflection: json<Reflection>(call, result), ...messages(call, result) };
    });
  }

  /** HLSL or GLSL with its includes read and its macros expanded, as it is for `target`, or else for SPIR-V. */
  preprocess(name: string, source: Source, target?: string, options: Options = {}): Messages & { text?: string } {
    return Call.run(this.#wasm, (call) => {
      const result = this.#ask(call, "hachure_preprocess", name, source, options, call.string(target));
      return { text: output(call, result, "text").text, ...messages(call, result) };
    });
  }

  /** Those that the source has, whichever the options choose; none if it has errors. */
  entryPoints(name: string, source: Source, options: Options = {}): Messages & { entryPoints: EntryPoint[] } {
    return Call.run(this.#wasm, (call) => {
      const result = this.#ask(call, "hachure_entry_points", name, source, options);
      return { entryPoints: json<EntryPoint[]>(call, result) ?? [], ...messages(call, result) };
    });
  }

  /** Compiles the stages of a pipeline so that they fit each other. */
  pipeline(inputs: PipelineInput[], target: string, options: Options = {}): PipelineResult {
    return Call.run(this.#wasm, (call) => {
      const fields = inputs.flatMap(({ name, source, stage, entry }) => [
        call.string(name),
        ...call.lend(source),
        call.string(stage),
        call.string(entry),
      ]);
      const words = [call.words(fields), inputs.length, call.string(target), this.#handle(call, options)];
      const result = owned(call, call.wasm.hachure_compile_pipeline(...words));
      const description = json<PipelineDescription>(call, result);
      const stages = (description?.stages ?? []).map(({ stage, entry_point: entryPoint }, index) => ({
        stage,
        entryPoint,
        ...output(call, call.wasm.hachure_result_stage(result, index), target),
      }));
      return { stages, description, ...messages(call, result) };
    });
  }

  /** Checks HLSL, GLSL or WGSL as it is read for `target`. The source may be a header, and may have any errors. */
  analyze(name: string, source: string, target?: string, options: Options = {}): Analysis {
    return Call.run(this.#wasm, (call) => {
      const result = this.#ask(call, "hachure_analyze", name, source, options, call.string(target));
      return json<Analysis>(call, result) ?? { problems: messages(call, result).diagnostics, inactive: [] };
    });
  }

  /** What is known of the name at the cursor. */
  hover(name: string, source: string, cursor: Cursor, target?: string, options: Options = {}): Hover | undefined {
    return this.#askAt<Hover | null>("hachure_hover", name, source, cursor, target, options) ?? undefined;
  }

  /** The names that may stand at the cursor, the nearest first, whatever has been typed of the word. */
  complete(name: string, source: string, cursor: Cursor, target?: string, options: Options = {}): Completion[] {
    return this.#askAt<Completion[]>("hachure_complete", name, source, cursor, target, options) ?? [];
  }

  #askAt<T>(what: `hachure_${string}`, name: string, source: string, cursor: Cursor, target: string | undefined, options: Options) {
    const { file = name, offset } = cursor;
    const text = file === name ? source : (options.files?.[file] ?? "");
    const before = new TextEncoder().encode(text.replace(/^\uFEFF/, "").slice(0, offset));
    return Call.run(this.#wasm, (call) => {
      return json<T>(call, this.#ask(call, what, name, source, options, call.string(file), before.length, call.string(target)));
    });
  }

  /** Calls one of the functions that take a file, then any `others`, and then options. */
  #ask(call: Call, what: `hachure_${string}`, name: string, source: Source, options: Options, ...others: number[]): number {
    return owned(call, call.wasm[what](call.string(name), ...call.lend(source), ...others, this.#handle(call, options)));
  }

  #handle(call: Call, { files = {}, ...settings }: Options): number {
    const { wasm } = call;
    const handle = call.own(wasm.hachure_options_clone(this.#base), wasm.hachure_options_free);
    for (const [key, values] of Object.entries(settings)) {
      // The module says what is wrong with a key that is not its own.
      const name = call.string(this.options.find((option) => option.key === key)?.name ?? key);
      for (const value of [values ?? []].flat()) wasm.hachure_options_set(handle, name, call.string(String(value)));
    }
    for (const [path, text] of Object.entries(files)) {
      wasm.hachure_options_add_file(handle, call.string(path), ...call.lend(text));
    }
    return handle;
  }
}

/** The C interface, as the module exports it. */
type Exports = { memory: WebAssembly.Memory } & Record<`hachure_${string}`, (...words: number[]) => number>;

/** One call into the module, and what must be freed after it. */
class Call {
  readonly wasm: Exports;
  readonly #cleanups: (() => void)[] = [];

  private constructor(wasm: Exports) {
    this.wasm = wasm;
  }

  static run<T>(wasm: Exports, work: (call: Call) => T): T {
    const call = new Call(wasm);
    try {
      return work(call);
    } finally {
      for (const cleanup of call.#cleanups) cleanup();
    }
  }

  /** Gives back `handle`, and passes it to `free` when the call is over. */
  own(handle: number, free: (handle: number) => unknown): number {
    this.#cleanups.push(() => free(handle));
    return handle;
  }

  /** Copies `data` into the module, with a NUL after it, and gives its address and size. */
  lend(data: string | Uint8Array): [number, number] {
    const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
    const room = bytes.length + 1;
    const address = this.own(this.wasm.hachure_allocate(room), (it) => this.wasm.hachure_release(it, room));
    this.memory(address).set(bytes);
    return [address, bytes.length];
  }

  /** The address of a string, or null. */
  string(text: string | undefined): number {
    return text === undefined ? 0 : this.lend(text)[0];
  }

  /** The address of some pointers and sizes, as the fields of structs are. */
  words(words: number[]): number {
    const bytes = new Uint8Array(Uint32Array.from(words).buffer);
    // What is lent may lie at any address, so there must be room to align it.
    const aligned = (this.lend(new Uint8Array(bytes.length + 3))[0] + 3) & ~3;
    this.memory(aligned).set(bytes);
    return aligned;
  }

  memory(address: number): Uint8Array {
    return new Uint8Array(this.wasm.memory.buffer, address >>> 0);
  }

  text(address: number): string {
    const bytes = this.memory(address);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }
}

function camelCase(name: string): OptionDescription["key"] {
  return name.replace(/-(.)/g, (_, first: string) => first.toUpperCase()) as OptionDescription["key"];
}

function owned(call: Call, result: number): number {
  return call.own(result, call.wasm.hachure_result_free);
}

function output(call: Call, result: number, target: string): Output {
  const data = call.wasm.hachure_result_data(result);
  const bytes = data ? call.memory(data).slice(0, call.wasm.hachure_result_size(result)) : undefined;
  const text = bytes && !/^(spirv|dxil)(:|$)/.test(target) ? new TextDecoder().decode(bytes) : undefined;
  return { bytes, text, slots: JSON.parse(call.text(call.wasm.hachure_result_slots_json(result))) };
}

function json<T>(call: Call, result: number): T | undefined {
  const data = call.wasm.hachure_result_data(result);
  return data ? JSON.parse(call.text(data)) : undefined;
}

function messages(call: Call, result: number): Messages {
  return {
    diagnostics: JSON.parse(call.text(call.wasm.hachure_result_messages_json(result))),
    messages: call.text(call.wasm.hachure_result_messages(result)),
  };
}

async function readBeside(name: string): Promise<BufferSource> {
  const url = new URL(name, import.meta.url);
  if (url.protocol !== "file:") {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`the server answered ${response.status} for ${name}`);
    return response.arrayBuffer();
  }
  const { readFile } = await import("node:fs/promises");
  return new Uint8Array(await readFile(url));
}
