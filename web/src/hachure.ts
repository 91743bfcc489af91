/** The hachure shader compiler, in WebAssembly. */

export interface Diagnostic {
  severity: "error" | "warning" | "note";
  message: string;
  file: string;
  /** From 1. Absent, with `column` and `length`, when the message is about the whole file. */
  line?: number;
  column?: number;
  length?: number;
  hint: string | null;
  notes: Diagnostic[];
}

export interface Options {
  from?: "hlsl" | "glsl" | "wgsl" | "spirv" | "spvasm";
  entry?: string;
  stage?: string;
  renameEntry?: string;
  /** Each is `NAME` or `NAME=BODY`. */
  define?: string[];
  /** Each is `CONSTANT=VALUE`. */
  specialize?: string[];
  optimize?: "none" | "speed" | "size";
  debug?: "none" | "lines" | "full";
  robust?: boolean;
  freeze?: boolean;
  stripNames?: boolean;
  keepBindings?: boolean;
  stripUnused?: boolean;
  flipY?: boolean;
  hlslPlatform?: "vulkan" | "direct3d";
  /** What `#include` can find, by name. */
  files?: Record<string, string>;
}

export interface Result {
  /** Absent if the compilation failed. */
  bytes?: Uint8Array;
  /** Absent too for binary SPIR-V. */
  text?: string;
  diagnostics: Diagnostic[];
  /** The diagnostics as the command prints them. */
  messages: string;
}

type Exports = { memory: WebAssembly.Memory } & Record<`hachure_${string}`, (...words: number[]) => number>;

export class Compiler {
  readonly #wasm: Exports;

  private constructor(wasm: Exports) {
    this.#wasm = wasm;
  }

  /** Loads `hachure.wasm` from beside this file, unless its bytes are given. */
  static async load(wasm?: BufferSource): Promise<Compiler> {
    const { instance } = await WebAssembly.instantiate(wasm ?? (await readBeside("hachure.wasm")));
    return new Compiler(instance.exports as Exports);
  }

  /** The extension of `name` may tell the language. `target` is spelt as for `--to`, such as `glsl:es300`. */
  compile(name: string, source: string | Uint8Array, target: string, options: Options = {}): Result {
    const wasm = this.#wasm;
    const lent: [number, number][] = [];
    const lend = (data: string | Uint8Array): [number, number] => {
      const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
      const address = wasm.hachure_allocate(bytes.length + 1) >>> 0;
      this.#memory(address).set(bytes);
      lent.push([address, bytes.length + 1]);
      return [address, bytes.length];
    };
    const { files = {}, ...settings } = options;
    const handle = wasm.hachure_options_new();
    for (const [key, values] of Object.entries(settings)) {
      const [spelt] = lend(key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`));
      for (const value of [values ?? []].flat()) wasm.hachure_options_set(handle, spelt, lend(String(value))[0]);
    }
    for (const [file, text] of Object.entries(files)) wasm.hachure_options_add_file(handle, lend(file)[0], ...lend(text));

    const result = wasm.hachure_compile(lend(name)[0], ...lend(source), lend(target)[0], handle);
    const data = wasm.hachure_result_data(result);
    const bytes = data ? this.#memory(data).slice(0, wasm.hachure_result_size(result)) : undefined;
    const text = bytes && !/^(spirv|dxil)(:|$)/.test(target) ? new TextDecoder().decode(bytes) : undefined;
    const diagnostics: Diagnostic[] = JSON.parse(this.#text(wasm.hachure_result_messages_json(result)));
    const messages = this.#text(wasm.hachure_result_messages(result));
    wasm.hachure_result_free(result);
    wasm.hachure_options_free(handle);
    for (const [address, size] of lent) wasm.hachure_release(address, size);
    return { bytes, text, diagnostics, messages };
  }

  #memory(address: number): Uint8Array {
    return new Uint8Array(this.#wasm.memory.buffer, address >>> 0);
  }

  #text(address: number): string {
    const bytes = this.#memory(address);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }
}

async function readBeside(name: string): Promise<BufferSource> {
  const url = new URL(name, import.meta.url);
  if (url.protocol !== "file:") return (await fetch(url)).arrayBuffer();
  const { readFile } = await import("node:fs/promises");
  return new Uint8Array(await readFile(url));
}
