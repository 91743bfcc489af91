/** The members of a program's uniform blocks, and the values that they are given. */

const GL = WebGL2RenderingContext;

export const [WIDTH, HEIGHT] = [640, 360];

/** What changes from one drawing to the next. */
export interface Moment {
  seconds: number;
  /** In pixels. */
  pointer: [number, number];
  /** What the user has typed, by name. */
  values: Record<string, string>;
}

/** A uniform as the page lists it. */
export interface Control {
  name: string;
  /** What it holds while nothing is typed. */
  fallback: string;
  isAnimated: boolean;
}

/** The uniforms that the page fills, by their names in lower case and without a prefix such as `u_` or `i`. */
const KNOWN: { sign: RegExp; label: string; moves?: true; value: (moment: Moment) => number[] }[] = [
  { sign: /^(global|elapsed)?_?(time|seconds)$/, label: "seconds", moves: true, value: ({ seconds }) => [seconds] },
  { sign: /^frame$/, label: "60 a second", moves: true, value: ({ seconds }) => [Math.floor(60 * seconds)] },
  { sign: /^(resolution|viewport|(screen|viewport)_?size)$/, label: `${WIDTH} ${HEIGHT}`, value: () => [WIDTH, HEIGHT, 1] },
  { sign: /^aspect(_?ratio)?$/, label: (WIDTH / HEIGHT).toFixed(3), value: () => [WIDTH / HEIGHT] },
  { sign: /^(mouse|pointer)$/, label: "the pointer", value: ({ pointer }) => [...pointer, 0] },
];

type Setter = "setFloat32" | "setInt32" | "setUint32";

/** Each row has a scalar's type, and those of its vectors. */
const VECTORS: [Setter, number[]][] = [
  ["setFloat32", [GL.FLOAT, GL.FLOAT_VEC2, GL.FLOAT_VEC3, GL.FLOAT_VEC4]],
  ["setInt32", [GL.INT, GL.INT_VEC2, GL.INT_VEC3, GL.INT_VEC4]],
  ["setUint32", [GL.UNSIGNED_INT, GL.UNSIGNED_INT_VEC2, GL.UNSIGNED_INT_VEC3, GL.UNSIGNED_INT_VEC4]],
  ["setUint32", [GL.BOOL, GL.BOOL_VEC2, GL.BOOL_VEC3, GL.BOOL_VEC4]],
];

/** The types of matrices, by the length of their diagonal. */
const MATRICES: [number, number[]][] = [
  [2, [GL.FLOAT_MAT2, GL.FLOAT_MAT2x3, GL.FLOAT_MAT2x4, GL.FLOAT_MAT3x2, GL.FLOAT_MAT4x2]],
  [3, [GL.FLOAT_MAT3, GL.FLOAT_MAT3x4, GL.FLOAT_MAT4x3]],
  [4, [GL.FLOAT_MAT4]],
];

/** A scalar, a vector, or the diagonal of a matrix; or an array of those, whose elements are all given one value. */
export class Member {
  readonly block: number;
  readonly control: Control;
  readonly #known: (typeof KNOWN)[number] | undefined;
  readonly #setter: Setter;
  /** Where each lane of each element lies. */
  readonly #offsets: number[][];

  constructor(gl: WebGL2RenderingContext, program: WebGLProgram, index: number, info: WebGLActiveInfo) {
    const ask = (what: number): number => gl.getActiveUniforms(program, [index], what)[0];
    this.block = ask(GL.UNIFORM_BLOCK_INDEX);
    const [setter, types] = VECTORS.find(([, row]) => row.includes(info.type)) ?? ["setFloat32", []];
    const diagonal = MATRICES.find(([, row]) => row.includes(info.type))?.[0];
    const lanes = diagonal ?? types.indexOf(info.type) + 1;
    const [start, stride] = [ask(GL.UNIFORM_OFFSET), ask(GL.UNIFORM_ARRAY_STRIDE)];
    const step = diagonal ? ask(GL.UNIFORM_MATRIX_STRIDE) + 4 : 4;
    this.#setter = setter;
    this.#offsets = Array.from({ length: info.size }, (_element, at) => {
      return Array.from({ length: lanes }, (_lane, lane) => start + at * stride + lane * step);
    });

    const name = info.name.replace(`${gl.getActiveUniformBlockName(program, this.block)}.`, "");
    const bare = name.replace(/^.*\./, "").replace(/^([uig]?_|[uig](?=[A-Z]))/, "").toLowerCase();
    this.#known = KNOWN.find(({ sign }) => sign.test(bare));
    const fallback = this.#known?.label ?? (diagonal ? "identity" : Array(lanes).fill(1).join(" "));
    this.control = { name, fallback, isAnimated: this.#known?.moves ?? false };
  }

  /** A list that is too short repeats its last number. */
  write(bytes: DataView, moment: Moment): void {
    const typed = String(moment.values[this.control.name] ?? "").match(/-?\d*\.?\d+(e-?\d+)?/g)?.map(Number);
    const numbers = typed ?? this.#known?.value(moment) ?? [1];
    for (const lanes of this.#offsets) {
      for (const [lane, offset] of lanes.entries()) bytes[this.#setter](offset, numbers[Math.min(lane, numbers.length - 1)], true);
    }
  }
}
