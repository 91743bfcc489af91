//! What the front ends' tests share to take a snapshot of each row of their tables of built-in functions.

use base::{Diagnostics, HashMap, SourceMap};
use ir::Scalar;
use preprocess::{Includer, Input, Quoting};

use crate::signature::{Element, Form};
use crate::{Direction, Shape, Signature};

/// The type of an argument that fits a parameter exactly.
#[derive(Clone, Copy)]
pub enum Argument {
    Numeric(Scalar, Shape),
    /// The `x` of `@x`.
    Named(u8),
}

/// One argument for each parameter of `signature`, the optional ones too. `lanes` gives the meaning of `$x`.
pub fn arguments(signature: &Signature, lanes: impl Fn(u8) -> u32) -> Vec<(Argument, Direction)> {
    let preferred = [Scalar::F32, Scalar::I32, Scalar::U32, Scalar::F16, Scalar::I16, Scalar::I8];
    let variable = preferred
        .into_iter()
        .find(|&scalar| signature.domain.contains(scalar))
        .unwrap_or(Scalar::F32);
    // Extents differ, so that mixing two of them up shows.
    let extent = |name: u8| if name.is_ascii_digit() { name - b'0' } else { name - b'a' + 2 };
    let mut arguments = Vec::new();
    for pattern in signature.parameters() {
        let shape = match pattern.shape {
            Form::Given(name) if lanes(name) == 0 => continue,
            Form::Given(name) => Shape::of(lanes(name)),
            Form::Bare => Shape::Scalar,
            Form::Lanes(count) => Shape::of(count.into()),
            Form::Any | Form::Flat => Shape::Vector(2),
            Form::Vector(name) => Shape::Vector(extent(name)),
            Form::Matrix(vectors, lanes) => Shape::Matrix { vectors: extent(vectors), lanes: extent(lanes) },
        };
        let argument = match pattern.element {
            Element::Void => continue,
            Element::Fixed(scalar) => Argument::Numeric(scalar, shape),
            Element::Variable(0) => Argument::Numeric(variable, shape),
            Element::Variable(_) => Argument::Numeric(Scalar::U32, shape),
            Element::Named(name) => Argument::Named(name),
        };
        arguments.push((argument, pattern.direction));
    }
    arguments
}

/// Whether a call of `signature` has a value.
pub fn has_result(signature: &Signature) -> bool {
    signature.result.element != Element::Void
}

struct NoIncludes;

impl Includer for NoIncludes {
    fn include(&mut self, _: &str, _: &str, _: Quoting) -> std::io::Result<Option<(String, Vec<u8>)>> {
        Ok(None)
    }
}

/// The instructions that `compile` makes of `source` on one line, or its first error.
pub fn summary(source: &str, compile: impl FnOnce(Input<'_>) -> Option<ir::Module>) -> Result<String, String> {
    let mut sources = SourceMap::default();
    let mut diagnostics = Diagnostics::default();
    let file = sources.add("example", source).map_err(|error| error.message.clone())?;
    let input = Input {
        sources: &mut sources,
        file,
        version: None,
        defines: &[],
        includer: &mut NoIncludes,
        diagnostics: &mut diagnostics,
        expands_before_pasting: false,
        headers: None,
    };
    match compile(input) {
        Some(module) => Ok(abridge(&ir::text::print(&module))),
        None => Err(diagnostics.iter().map(|it| it.message.clone()).collect()),
    }
}

/// The IR's text without its declarations. Constants are spelt out, and a global or its value goes by its name.
fn abridge(text: &str) -> String {
    let mut spellings = HashMap::<&str, String>::default();
    let mut instructions = Vec::new();
    let mut count = 0;
    for line in text.lines() {
        let words: Vec<&str> = line.split_whitespace().collect();
        let spell = |words: &[&str]| {
            let spelt: Vec<&str> = words
                .iter()
                .map(|&word| spellings.get(word).map_or(word, String::as_str))
                .collect();
            spelt.join(" ")
        };
        let (id, spelling) = match words[..] {
            ["module" | "layout" | "member" | "function" | "call" | "entry" | "local", ..] => continue,
            ["}"] if line == "}" => continue,
            ["type", id, "=", kind, ..] => (id, kind.to_owned()),
            ["const", id, "=", _, _, ref parts @ ..] => (id, format!("({})", spell(parts))),
            ["global", id, _, "\"\"", ref facts @ ..] => (id, format!("<{}>", spell(facts))),
            ["global", id, _, name, ..] => (id, name.replace('"', "")),
            [id, _, "=", "load", global] if global.starts_with('g') => (id, spell(&[global])),
            [id, ty, "=", ref operation @ ..] => {
                instructions.push(format!("%{count} {} = {}", spell(&[ty]), spell(operation)));
                count += 1;
                (id, format!("%{}", count - 1))
            }
            _ => {
                instructions.push(spell(&words));
                continue;
            }
        };
        spellings.insert(id, spelling);
    }
    instructions.join("; ")
}
