//! Makes a random compute shader, all of whose behaviour is defined, in GLSL, HLSL and WGSL at once.
//!
//! Divisors are never zero, shifts and indices are in range, every loop counts, and floats hold small whole numbers, so
//! that no rounding can differ. Calls stand alone in their statements, so the order of evaluation does not matter. A
//! program works out three digests, in the first three words of its one buffer.

mod forms;
mod text;

use forms::{BOOL, FLOAT, INT, Kind, UINT, VECTOR};
pub use text::EXTENSIONS;
use text::{Form, Text, all, but_wgsl};

/// What encloses a statement.
#[derive(Clone, Copy)]
struct Nest {
    depth: u32,
    can_break: bool,
    can_continue: bool,
}

struct Generator {
    state: u64,
    functions: u32,
    names: u32,
    counters: Vec<Text>,
}

/// The sources, in the order of [`EXTENSIONS`]. Three `invocations` take a digest each; one takes them in turn, and
/// needs only 256 bytes.
pub fn programs(seed: u64, invocations: u32) -> [String; 3] {
    Generator { state: seed, functions: 0, names: 0, counters: Vec::new() }
        .program(invocations)
        .translated()
        .0
}

fn own_record() -> Text {
    Text::plain("memory.o[slot]")
}

impl Generator {
    fn program(&mut self, invocations: u32) -> Text {
        let mut text = self.declarations(invocations);
        for _ in 0..self.below(3) {
            text.push(&self.function(&[2]));
        }
        text.push(&self.function(&[3, 3]));
        text.push(&Text::fill(
            forms::MAIN,
            &[self.functions - 1, self.below(9), invocations].map(Text::plain),
        ));
        text
    }

    fn declarations(&mut self, invocations: u32) -> Text {
        let packing = Text::plain(self.pick(&["std430", "std140"]));
        let order = Text::plain(self.pick(&["row_major", "column_major"]));
        let mut shuffled = forms::MEMBERS.map(|member| (self.below(100), member));
        shuffled.sort_unstable();
        let mut members = Text::default();
        for (_, member) in shuffled {
            members.push(&Text::fill(member, std::slice::from_ref(&order)));
        }
        Text::fill(forms::DECLARATIONS, &[members, packing, order, Text::plain(invocations)])
    }

    /// A function with one run of statements for each of `depths`.
    fn function(&mut self, depths: &[u32]) -> Text {
        let mut body = Text::default();
        for &depth in depths {
            body.push(&self.statements(Nest { depth, can_break: false, can_continue: false }));
        }
        body.push(&Text::fill(forms::RETURN, &[Text::fill(forms::DIGEST, &[own_record()])]));
        self.functions += 1;
        Text::fill(forms::FUNCTION, &[Text::plain(self.functions - 1), body])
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

    /// Fills in the holes of one of `choices`, as [`forms`] describes them.
    fn expand(&mut self, choices: &[Form], depth: u32) -> Text {
        let [glsl, hlsl, wgsl] = self.pick(choices);
        let (mut letters, mut numbered, mut parts) = (glsl.chars(), String::new(), Vec::new());
        while let Some(letter) = letters.next() {
            // Within the name of a function, a capital is itself.
            let hole = if numbered.ends_with(char::is_alphabetic) { ' ' } else { letter };
            parts.push(match hole {
                'U' => self.expression(&UINT, depth),
                'I' => self.expression(&INT, depth),
                'F' => self.expression(&FLOAT, depth),
                'B' => self.expression(&BOOL, depth),
                'V' => self.expression(&VECTOR, depth),
                'N' => Text::plain(self.below(7)),
                '#' => self.index(letters.next().unwrap().to_digit(10).unwrap()),
                '@' => own_record(),
                _ => {
                    numbered.push(letter);
                    continue;
                }
            });
            numbered += &format!("${}", parts.len() - 1);
        }
        Text::fill([&numbered, hlsl, wgsl], &parts)
    }

    fn index(&mut self, bound: u32) -> Text {
        if self.below(2) == 0 {
            return Text::plain(self.below(bound));
        }
        Text::plain(format!("{} % {bound}u", self.pick(&["x", "y", "g", "id"])))
    }

    fn expression(&mut self, kind: &Kind, depth: u32) -> Text {
        if depth > 0 && self.below(5) > 0 {
            return self.expand(kind.operations, depth - 1);
        }
        match self.below(8) {
            0 | 1 if kind.places == UINT.places && !self.counters.is_empty() => {
                let counter = self.below(self.counters.len() as u32);
                self.counters[counter as usize].clone()
            }
            0..=2 => self.expand(kind.literals, 0),
            _ => self.expand(kind.places, 0),
        }
    }

    fn simple_statement(&mut self) -> Text {
        let statement = match self.below(10) {
            0 | 1 if self.functions > 0 => {
                let (callee, argument) = (Text::plain(self.below(self.functions)), self.expression(&UINT, 1));
                let changed = Text::plain(self.pick(&["x", "y", "t.p", "a[1]", "v.y"]));
                return Text::fill(forms::CALL, &[callee, argument, changed, self.expand(UINT.places, 0)]);
            }
            2 | 3 => self.expand(forms::COPIES, 1),
            _ => {
                let kind = self.pick(&[&UINT, &UINT, &UINT, &INT, &FLOAT, &BOOL, &VECTOR]);
                Text::fill(self.pick(kind.assignments), &[self.expand(kind.places, 0), self.expression(kind, 2)])
            }
        };
        Text::fill(all("$0\n"), &[statement])
    }

    fn statements(&mut self, nest: Nest) -> Text {
        let mut text = Text::default();
        for _ in 0..=self.below(3) {
            text.push(&self.statement(nest));
        }
        text
    }

    /// A block within `nest`, which may end by leaving.
    fn block(&mut self, nest: Nest) -> Text {
        let body = self.statements(Nest { depth: nest.depth - 1, ..nest });
        let exit = match self.below(24) {
            0..=3 if nest.can_break => Text::plain("break;"),
            4..=7 if nest.can_continue => Text::plain("continue;"),
            8 => Text::fill(forms::RETURN, &[self.expression(&UINT, 1)]),
            9 | 10 => Text::fill(forms::RETURN, &[Text::fill(forms::DIGEST, &[own_record()])]),
            _ => Text::default(),
        };
        Text::fill(all("{\n$0$1}\n"), &[body, exit])
    }

    fn statement(&mut self, nest: Nest) -> Text {
        match if nest.depth == 0 { 0 } else { self.below(10) } {
            0..=3 => self.simple_statement(),
            4 => Text::fill(all("if ($0) $1"), &[self.expression(&BOOL, 2), self.block(nest)]),
            5 | 6 => Text::fill(
                all("if ($0) $1 else $2"),
                &[self.expression(&BOOL, 2), self.block(nest), self.block(nest)],
            ),
            7 | 8 => self.repetition(nest),
            _ => self.switch(nest),
        }
    }

    fn switch(&mut self, nest: Nest) -> Text {
        let mut labels = forms::LABELS;
        labels.swap(self.below(4) as usize, 3);
        labels.rotate_left(self.below(4) as usize);
        let labels = &labels[..=self.below(4) as usize];
        // WGSL needs a default, and cannot fall through, so there each case repeats those that it falls into.
        let mut cases =
            Text::fill(but_wgsl("", if labels.contains(&forms::DEFAULT) { "" } else { "default: {}" }), &[]);
        let mut onward = Text::default();
        for &label in labels.iter().rev() {
            let mut body = self.block(Nest { can_break: true, ..nest });
            if self.below(3) == 0 {
                body.push(&Text::fill(but_wgsl("", "$0"), &[onward]));
            } else {
                body.push(&Text::plain("break;\n"));
            }
            onward = body.clone();
            cases = Text::fill(but_wgsl("$0 $1$2", "$0 { $1 }\n$2"), &[Text::fill(label, &[]), body, cases]);
        }
        Text::fill(all("switch ($0 % 5u) {\n$1}\n"), &[self.expression(&UINT, 1), cases])
    }

    fn repetition(&mut self, nest: Nest) -> Text {
        self.names += 1;
        let counter = Text::plain(format!("i{}", self.names));
        let count = Text::plain(self.pick(&["0u", "1u", "2u", "3u", "inputs[id] % 4u"]));
        self.counters.push(counter.clone());
        let body = self.block(Nest { can_break: true, can_continue: true, ..nest });
        self.counters.pop();
        let hint = Text::fill(self.pick(&[all(""), forms::UNROLL]), &[]);
        Text::fill(self.pick(forms::LOOPS), &[counter, count, body, hint])
    }
}
