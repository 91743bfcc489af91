/** Colours for the source and the output. It knows only tokens: what a name means is the compiler's to say. */

import { StreamLanguage, type StringStream } from "@codemirror/language";

const KEYWORDS = new Set(
  `alias attribute break buffer case cbuffer centroid class const constant constexpr continue continuing declare default
  define device discard do else enable enum extern false flat fn for fragment groupshared highp if in inline inout kernel
  layout let loop lowp mediump namespace nointerpolation noperspective out override packoffset precise precision pub
  readonly register return row_major column_major shared static struct switch template thread threadgroup true typedef
  typename uniform using var varying vertex while writeonly`.split(/\s+/),
);

const TYPE = new RegExp(
  `^(${[
    "void|auto|array|atomic|ptr|vector|matrix|[iuf](8|16|32|64)",
    "(packed_)?(bool|u?int|u?short|half|float|double|min16(float|u?int))(\\d\\d_t)?([1-4](x[1-4])?)?",
    "([biud]|[iuf]\\d\\d)?(vec[234]|mat[234](x[234])?)[fhiu]?",
    "[iu]?(sampler|image|texture)([123][dD]|Cube|cube|Buffer|_)\\w*|sampler",
    "(RW|Append|Consume)?(Texture([123]D|Cube)\\w*|(Structured|ByteAddress|Constant)?Buffer)|Sampler(Comparison)?State",
  ].join("|")})$`,
);

const NUMBER = /^(0x[\da-f.]+(p[+-]?\d+)?|(\d+\.?\d*|\.\d+)(e[+-]?\d+)?)[a-z]*/i;
const STRING = /^"([^"\\]|\\.)*"?/;

function word(stream: StringStream): string | null {
  const name = stream.current();
  if (KEYWORDS.has(name)) return "keyword";
  if (TYPE.test(name)) return "typeName";
  if (/^(SV|gl)_/.test(name)) return "meta";
  return stream.peek() === "(" ? "labelName" : null;
}

/** HLSL, GLSL, WGSL, MSL, and near enough C, Rust and JSON. */
const curly = StreamLanguage.define({
  startState: () => ({ isInComment: false }),
  token(stream, state) {
    if (state.isInComment || stream.match("/*")) {
      state.isInComment = !stream.match(/^.*?\*\//);
      if (state.isInComment) stream.skipToEnd();
      return "comment";
    }
    if (stream.eatSpace()) return null;
    if (stream.match(/^\/\/.*/)) return "comment";
    if (stream.match(/^(#\s*|@)\w+|^\[\[[\w:]+/)) return "meta";
    if (stream.match(STRING)) return "string";
    if (stream.match(NUMBER)) return "number";
    if (stream.match(/^\w+/)) return word(stream);
    stream.next();
    return null;
  },
  languageData: { commentTokens: { line: "//", block: { open: "/*", close: "*/" } } },
});

/** The assembly of SPIR-V and of DXIL. */
const assembly = StreamLanguage.define({
  token(stream) {
    if (stream.eatSpace()) return null;
    if (stream.match(/^;.*/)) return "comment";
    if (stream.match(/^[%@!][\w.]+/)) return "labelName";
    if (stream.match(STRING)) return "string";
    if (stream.match(NUMBER)) return "number";
    if (stream.match(/^Op\w+/)) return "keyword";
    if (stream.match(/^\w+/)) return word(stream);
    stream.next();
    return null;
  },
  languageData: { commentTokens: { line: ";" } },
});

/** `extension` is a file's, or the name of a language. */
export function syntaxFor(extension: string): StreamLanguage<unknown> {
  return extension === "spvasm" || extension === "ll" ? assembly : curly;
}
