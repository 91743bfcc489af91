//! The overloads of the function whose arguments are being typed.

use std::ops::Range;

use base::index::Kind;

use super::Analysis;
use super::scan::Code;
use super::symbols::Symbols;
use crate::Language;

/// A call that is being typed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Call {
    /// The source's own functions and macros of that name, and then the built-in ones. There is at least one.
    pub signatures: Vec<Signature>,
    /// How many arguments come before the cursor's.
    pub argument: usize,
}

/// One overload.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signature {
    /// Its declaration.
    pub label: String,
    /// The bytes of each parameter in that.
    pub parameters: Vec<Range<usize>>,
}

impl Analysis {
    /// The innermost call whose parentheses are open at `offset`.
    pub fn signatures(&self, file: &str, offset: usize) -> Option<Call> {
        let code = Code::new(self.text(file)?);
        let (name, argument) = code.call_at(code.text().floor_char_boundary(offset))?;
        let mut declared: Vec<_> = Symbols::new(self).definitions.into_values().collect();
        declared.retain(|it| it.at.name == name && matches!(it.kind, Kind::Function | Kind::Macro));
        declared.sort_by_key(|it| it.at.span.start);
        let labels = declared
            .iter()
            .map(|it| it.detail.clone())
            .chain(self.built_in_signatures(name));
        let mut signatures = Vec::new();
        for signature in labels.filter_map(|label| Signature::new(label, name)) {
            if !signatures.contains(&signature) {
                signatures.push(signature);
            }
        }
        if signatures.is_empty() { None } else { Some(Call { signatures, argument }) }
    }

    pub(super) fn built_in_signatures(&self, name: &str) -> Vec<String> {
        let mut labels = match self.language {
            Some(Language::Hlsl) => hlsl_in::signatures(name),
            Some(Language::Glsl) => glsl_in::signatures(name),
            _ => wgsl_in::signatures(name),
        };
        let mut seen = base::HashSet::default();
        labels.retain(|label| seen.insert(label.clone()));
        labels
    }
}

impl Signature {
    /// `None` if `label` has no parameters after `name`, as that of a plain macro has not.
    fn new(label: String, name: &str) -> Option<Self> {
        let mut start = label.find(&format!("{name}("))? + name.len() + 1;
        let (mut parameters, mut depth) = (Vec::new(), 0);
        for (at, byte) in label.bytes().enumerate().skip(start) {
            match byte {
                b'<' | b'[' => depth += 1,
                b'>' | b']' => depth -= 1,
                b' ' if at == start => start += 1,
                b',' | b')' if depth == 0 => {
                    if at > start {
                        parameters.push(start..at);
                    }
                    if byte == b')' {
                        break;
                    }
                    start = at + 1;
                }
                _ => {}
            }
        }
        Some(Self { label, parameters })
    }
}
