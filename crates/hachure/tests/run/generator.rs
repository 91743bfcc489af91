//! Makes random compute shaders in GLSL, all of whose behaviour is defined.
//!
//! Divisors are never zero, shifts and indices are in range, every loop counts, and floats hold small whole numbers, so
//! that no rounding can differ. Calls stand alone in their statements, so the order of evaluation does not matter. Each
//! invocation writes only its own part of the buffers.

/// The invocations, which take different ways.
pub const INVOCATIONS: usize = 3;

/// The words of the buffer at binding 1, which is all the input.
pub const INPUTS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Uint,
    Int,
    Float,
    Bool,
    Uvec3,
}

/// What encloses a statement.
#[derive(Clone, Copy)]
struct Nest {
    depth: u32,
    can_break: bool,
    can_continue: bool,
}

pub struct Generator {
    state: u64,
    functions: u32,
    names: u32,
    counters: Vec<String>,
    is_in_main: bool,
}

const LOCALS: &str = "
    int s = int(x) - 4; float f = float(y % 8u); bool b = x > y; uvec3 v = uvec3(1u, x, 3u); uint a[3] = uint[](y, 2u, 4u);
    Inner t = Inner(x, ivec2(5, -6), float[](1.0, 2.0), uvec3(y)); mat2x3 m = mat2x3(1, 2, 3, 4, 5, 6);\n";

const DIGEST: &str = "x + 3u * y + 5u * uint(s) + 7u * uint(int(f)) + uint(b) + v.x + 11u * v.y + 13u * v.z + a[0] + 17u * a[1] \
    + 19u * a[2] + t.p + uint(23 * t.q.x + t.q.y + int(t.r[0] + 3.0 * t.r[1] + m[0].z + 5.0 * m[1].x)) + 29u * t.w.y + 31u * g";

impl Generator {
    pub fn program(seed: u64) -> String {
        let mut this = Self { state: seed, functions: 0, names: 0, counters: Vec::new(), is_in_main: false };
        let mut text = this.declarations();
        for index in 0..this.below(3) {
            let body = this.statements(Nest { depth: 2, can_break: false, can_continue: false });
            text += &format!("uint f{index}(uint x, inout uint y) {{{LOCALS}{body}return {DIGEST};\n}}\n");
            this.functions += 1;
        }
        this.is_in_main = true;
        let body = [3, 3].map(|depth| this.statements(Nest { depth, can_break: false, can_continue: false })).concat();
        let start = "id = gl_LocalInvocationIndex; uint x = inputs[id], y = inputs[id + 3u];";
        text + &format!("void main() {{ {start}{LOCALS}{body}digests[id] = {DIGEST};\n}}\n")
    }

    fn declarations(&mut self) -> String {
        let mut shuffled = |members: &[&str]| {
            let mut keyed: Vec<_> = members.iter().map(|member| (self.below(100), *member)).collect();
            keyed.sort_unstable();
            keyed.into_iter().map(|(_, member)| member).collect::<Vec<_>>().join(" ")
        };
        let members =
            shuffled(&["uint p;", "int i[2];", "uvec3 w;", "float f;", "mat2x3 m;", "Inner t;", "ivec2 q[2];"]);
        let (packing, order) = (self.pick(&["std430", "std140"]), self.pick(&["row_major", "column_major"]));
        format!(
            "#version 450
#extension GL_EXT_control_flow_attributes : enable
layout(local_size_x = {INVOCATIONS}) in;
struct Inner {{ uint p; ivec2 q; float r[2]; uvec3 w; }};
struct Record {{ {members} }};
layout(binding = 0) buffer Digests {{ uint digests[{INVOCATIONS}]; }};
layout(binding = 1) readonly buffer Inputs {{ uint inputs[{INPUTS}]; }};
layout(binding = 2, {packing}, {order}) buffer Records {{ Record o[{INVOCATIONS}]; }};
uint id, g = 1u;\n"
        )
    }

    /// SplitMix64.
    fn below(&mut self, bound: u32) -> u32 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let x = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (x >> 32) as u32 % bound
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    /// Fills in one of `templates`: `U`, `I`, `F`, `B` and `V` are expressions of each kind, `N` is a small number,
    /// and `#2` and `#3` are indices below those bounds.
    fn expand(&mut self, templates: &[&str], depth: u32) -> String {
        let (mut template, mut text) = (self.pick(templates).chars(), String::new());
        while let Some(letter) = template.next() {
            text += &match letter {
                // Within the name of a function, a capital is itself.
                _ if letter.is_uppercase() && text.ends_with(char::is_alphabetic) => letter.into(),
                'U' => self.expression(Kind::Uint, depth),
                'I' => self.expression(Kind::Int, depth),
                'F' => self.expression(Kind::Float, depth),
                'B' => self.expression(Kind::Bool, depth),
                'V' => self.expression(Kind::Uvec3, depth),
                'N' => self.below(7).to_string(),
                '#' => match (template.next().and_then(|it| it.to_digit(10)).unwrap(), self.below(2)) {
                    (bound, 0) => self.below(bound).to_string(),
                    (bound, _) => format!("{} % {bound}u", self.pick(&["x", "y", "g", "id"])),
                },
                _ => letter.into(),
            };
        }
        text
    }

    fn place(&mut self, kind: Kind) -> String {
        let places: &[&str] = match kind {
            Kind::Uint => &[
                "x",
                "y",
                "x",
                "y",
                "g",
                "v.y",
                "v[#3]",
                "a[#3]",
                "t.p",
                "t.w.z",
                "o[id].p",
                "o[id].w[#3]",
                "o[id].t.p",
            ],
            Kind::Int => &["s", "s", "t.q.x", "t.q[#2]", "o[id].i[#2]", "o[id].q[#2].y"],
            Kind::Float => &["f", "f", "t.r[#2]", "m[#2][#3]", "o[id].f", "o[id].m[#2][#3]", "o[id].t.r[#2]"],
            Kind::Bool => &["b"],
            Kind::Uvec3 => &["v", "v.zxy", "t.w", "o[id].w", "o[id].t.w.yzx"],
        };
        self.expand(places, 0)
    }

    fn expression(&mut self, kind: Kind, depth: u32) -> String {
        if depth == 0 || self.below(5) == 0 {
            return match (kind, self.below(8)) {
                (Kind::Uint, 0 | 1) if !self.counters.is_empty() => {
                    self.counters[self.state as usize % self.counters.len()].clone()
                }
                (Kind::Uint, 0..=2) => self.expand(&["Nu", "Nu", "inputs[N]", "429496728Nu", "214748364Nu"], 0),
                (Kind::Int, 0 | 1) => self.expand(&["N", "(-N)"], 0),
                (Kind::Float, 0 | 1) => self.expand(&["N.0", "(-N.0)"], 0),
                _ => self.place(kind),
            };
        }
        #[rustfmt::skip]
        let templates: &[&str] = match kind {
            Kind::Uint => &[
                "(U + U)", "(U + U)", "(U - U)", "(U * U)", "(U ^ U)", "(U & U)", "(U | U)", "(~U)", "(U / (U | 1u))", "(U % (U | 2u))",
                "(U << (U & 31u))", "(U >> N)", "min(U, U)", "max(U, U)", "(B ? U : U)", "uint(B)", "uint(I)", "V.y", "V[#3]",
                "uint(abs(F))", "bitfieldExtract(U, N, N)", "bitfieldInsert(U, U, N, N)", "uint(bitCount(U))", "bitfieldReverse(U)",
            ],
            Kind::Int => &[
                "(I + I)", "(I - I)", "(I * I)", "(-I)", "(I / (I & 7 | 1))", "((I & 255) % (I & 7 | 1))", "(I >> N)", "int(U)", "int(F)",
                "clamp(I, -N, N)", "sign(I)", "(B ? I : I)", "findMSB(I)", "findLSB(U)", "bitfieldExtract(I, N, N)", "min(I, I)",
            ],
            Kind::Float => &[
                "(F + F)", "(F - F)", "clamp(F * F, -64.0, 64.0)", "float(U % 16u)", "float(I >> 28)", "floor(F * 0.25)", "max(F, F)",
                "mod(F, 4.0)", "step(F, F)", "(B ? F : F)", "float(B)", "clamp((m * vec2(F, 1.0)).y, -64.0, 64.0)",
                "clamp((vec3(V & 3u) * o[id].m)[#2], -64.0, 64.0)", "transpose(m)[#3].y",
            ],
            Kind::Bool => &[
                "(U % 4u < Nu)", "(U % 3u == 1u)", "(U > U)", "(I < I)", "(F >= F)", "(B && B)", "(B || B)", "(B ^^ B)", "(!B)",
                "any(lessThan(V, V))", "(V == V)", "(t.q != o[id].q[#2])",
            ],
            Kind::Uvec3 => &["(V + V)", "(V * U)", "uvec3(U, V.zx)", "V.yzx", "mix(V, V, lessThan(V, V))", "(B ? V : V)", "(V >> N)"],
        };
        self.expand(templates, depth - 1)
    }

    fn simple_statement(&mut self) -> String {
        let kind = self.pick(&[Kind::Uint, Kind::Uint, Kind::Uint, Kind::Int, Kind::Float, Kind::Bool, Kind::Uvec3]);
        let place = self.place(kind);
        match self.below(10) {
            0 | 1 if self.functions > 0 => {
                let (callee, argument) = (self.below(self.functions), self.expression(Kind::Uint, 1));
                let (changed, target) = (self.pick(&["x", "y", "t.p", "a[1]", "v.y"]), self.place(Kind::Uint));
                format!("{{ uint r = f{callee}({argument}, {changed}); {target} ^= r; }}\n")
            }
            2 | 3 => {
                #[rustfmt::skip]
                let copies = [
                    "o[id].t = t;", "t = o[id].t;", "o[id].m = m;", "m = o[id].m;", "t.r = o[id].t.r;", "o[id].m[#2] = m[#2].zxy;",
                    "v.zx = v.xy;", "a = uint[](a[2], U, a[0]);", "{ uint w = x; x = y; y = w; }", "o[id].q[#2] = t.q.yx;",
                    "{ Record u = o[id]; o[id].p++; y += u.p; u.i[#2] = I; o[id].i = u.i; }", "t = B ? t : o[id].t;", "s += int(a[#3]++);",
                ];
                self.expand(&copies, 1) + "\n"
            }
            // Going through an integer leaves no negative zero, whose sign a GPU need not keep.
            _ if kind == Kind::Float => {
                format!("{place} = float(int({}) >> 1 & 63) - 16.0;\n", self.expression(kind, 2))
            }
            _ => {
                let operator = if kind == Kind::Bool { "=" } else { self.pick(&["=", "=", "+=", "^=", "-="]) };
                format!("{place} {operator} {};\n", self.expression(kind, 2))
            }
        }
    }

    fn statements(&mut self, nest: Nest) -> String {
        (0..=self.below(3)).map(|_| self.statement(nest)).collect()
    }

    /// A block within `nest`, which may end by leaving.
    fn block(&mut self, nest: Nest) -> String {
        let body = self.statements(Nest { depth: nest.depth - 1, ..nest });
        let exit = match self.below(12) {
            0 | 1 if nest.can_break => "break;".into(),
            2 | 3 if nest.can_continue => "continue;".into(),
            4 if self.is_in_main => "digests[id] = x ^ y ^ a[1] ^ t.p; return;".into(),
            4 | 5 if !self.is_in_main => self.expand(&["return U;"], 1),
            _ => String::new(),
        };
        format!("{{\n{body}{exit}}}\n")
    }

    fn statement(&mut self, nest: Nest) -> String {
        match if nest.depth == 0 { 0 } else { self.below(10) } {
            0..=3 => self.simple_statement(),
            4 => format!("if ({}) {}", self.expression(Kind::Bool, 2), self.block(nest)),
            5 | 6 => format!("if ({}) {} else {}", self.expression(Kind::Bool, 2), self.block(nest), self.block(nest)),
            7 | 8 => self.repetition(nest),
            _ => {
                let mut labels = ["case 0u:", "case 1u:", "case 2u: case 3u:", "default:"];
                labels.swap(self.below(4) as usize, 3);
                labels.rotate_left(self.below(4) as usize);
                let (selector, count) = (self.expression(Kind::Uint, 1), 1 + self.below(4) as usize);
                let case = |label| {
                    format!(
                        "{label} {}{}",
                        self.block(Nest { can_break: true, ..nest }),
                        self.pick(&["break;\n", "break;\n", ""])
                    )
                };
                format!(
                    "switch ({selector} % 5u) {{\n{}}}\n",
                    labels.into_iter().take(count).map(case).collect::<String>()
                )
            }
        }
    }

    fn repetition(&mut self, nest: Nest) -> String {
        self.names += 1;
        let (i, count) = (format!("i{}", self.names), self.pick(&["0u", "1u", "2u", "3u", "inputs[id] % 4u"]));
        self.counters.push(i.clone());
        let body = self.block(Nest { can_break: true, can_continue: true, ..nest });
        self.counters.pop();
        let hint = self.pick(&["", "[[unroll]] "]);
        match self.below(5) {
            0 => format!("{{ uint {i} = 0u; {hint}while ({i}++ < {count}) {body} }}\n"),
            1 => format!("{{ uint {i} = 0u; {hint}do {body} while (++{i} < {count}); }}\n"),
            2 => format!("for (uint {i} = 0u; {i} < {count}; {i}++, y += x, x ^= y > 3u ? g++ : 1u) {body}"),
            _ => format!("{hint}for (uint {i} = 0u; {i} < {count}; {i}++) {body}"),
        }
    }
}
