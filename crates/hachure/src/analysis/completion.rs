//! The names that may stand at the cursor.
//!
//! For members, the compiler is given the text with a word at the cursor that nothing declares. In refusing that, it
//! lists what it would have taken.

use base::index::{Definition, Index, Kind, Members};

use super::Analysis;
use super::scan::{self, Code};
use super::symbols::Symbols;
use crate::{Compiler, Includer, Language, ReadOptions};

const PROBE: &str = "word_at_the_cursor";

/// A name that may be typed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    /// The whole of it.
    pub name: String,
    /// What it stands for.
    pub kind: Kind,
    /// Its declaration; empty if it is built in.
    pub detail: String,
}

impl Completion {
    fn built_in(name: &str, kind: Kind) -> Self {
        Self { name: name.into(), kind, detail: String::new() }
    }

    fn declared(definition: &Definition) -> Self {
        Self { name: definition.at.name.to_string(), kind: definition.kind, detail: definition.detail.clone() }
    }
}

/// Answers as `includer` does, but has another text for one file.
struct Edited<'a> {
    includer: &'a mut dyn Includer,
    file: &'a str,
    text: &'a str,
}

impl Includer for Edited<'_> {
    fn include(
        &mut self,
        name: &str,
        from: &str,
        quoting: crate::Quoting,
    ) -> std::io::Result<Option<(String, Vec<u8>)>> {
        let found = self.includer.include(name, from, quoting)?;
        Ok(found.map(|(name, bytes)| if name == self.file { (name, self.text.into()) } else { (name, bytes) }))
    }
}

impl Compiler {
    /// The names that may stand at an offset of a `file`, which is the shader `name` itself or one that it includes. They
    /// are not sifted by what has been typed of the word. The nearest come first.
    pub fn complete(
        &self,
        name: &str,
        bytes: &[u8],
        options: &ReadOptions,
        includer: &mut dyn Includer,
        (file, offset): (&str, usize),
    ) -> Vec<Completion> {
        let mut index = Index::default();
        index.built_ins = Some(Vec::new());
        let analysis = self.analyze_into(index, name, bytes, options, includer);
        let Some(text) = analysis.text(file) else { return Vec::new() };
        let word = scan::word_at(text, offset);
        let (before, after) = (&text[..word.start], &text[word.end..]);
        let probed = format!("{before}{PROBE}{after}");
        let code = Code::new(&probed);
        let is_in_comment = code.text().as_bytes()[word.start] == b' ';
        if is_in_comment || text[word.start..].starts_with(|first: char| first.is_ascii_digit()) && !word.is_empty() {
            return Vec::new();
        }
        let accessor_end = code.text()[..word.start].trim_end().len();
        if !code.text()[..accessor_end].ends_with('.') && !code.text()[..accessor_end].ends_with("::") {
            return analysis.names_in_scope(file, &code, word.start);
        }

        // The statement may be unfinished, or wrong before the cursor. The operand is then tried as one of its own.
        let operand = &code.text()[code.start_of_operand(accessor_end)..accessor_end];
        let (earlier, rest) = text.split_at(code.start_of_statement(word.start));
        let assignment = if analysis.language == Some(Language::Wgsl) { "_ =" } else { "" };
        let alone = format!("{earlier}{assignment} {operand}");
        for (position, text) in [(word.start, probed.clone()), (alone.len(), format!("{alone}{PROBE};{rest}"))] {
            let bytes = if file == name { text.as_bytes() } else { bytes };
            let probed = self.analyze(name, bytes, options, &mut Edited { includer, file, text: &text });
            if let Some(members) = probed.members_at(file, position) {
                return probed.members(members);
            }
        }
        Vec::new()
    }
}

impl Analysis {
    fn names_in_scope(&self, file: &str, code: &Code, offset: usize) -> Vec<Completion> {
        let mut visible = Vec::new();
        for definition in Symbols::new(self).definitions.into_values() {
            let own = self.place(definition.at.span).filter(|place| place.file == file);
            let start = own.map(|place| place.range.end);
            let is_visible = match start {
                // Only WGSL may use a name before its declaration.
                Some(start) if definition.is_global => start < offset || self.language == Some(Language::Wgsl),
                Some(start) => definition.kind != Kind::Variable && code.reaches(start, offset),
                None => definition.is_global,
            };
            if is_visible && !definition.at.name.starts_with("operator") {
                visible.push((start.map_or(usize::MAX, |start| start.abs_diff(offset)), definition));
            }
        }
        visible.sort_by_key(|&(distance, it)| (it.is_global, distance, &it.at.name, it.at.span.start));
        let built_ins = self.index.built_ins.iter().flatten();
        let declared = visible.into_iter().map(|(_, definition)| Completion::declared(definition));
        without_repeats(declared.chain(built_ins.map(|(name, kind)| Completion::built_in(name, *kind))))
    }

    fn members_at(&self, file: &str, offset: usize) -> Option<&Members> {
        let span = self.word(file, offset)?.span;
        self.index
            .facts()
            .flat_map(|facts| &facts.members)
            .find(|members| members.span == span)
    }

    fn members(&self, members: &Members) -> Vec<Completion> {
        let symbols = Symbols::new(self);
        let mut declared: Vec<_> = members.declared.iter().filter(|it| !it.name.starts_with("operator")).collect();
        declared.sort_by_key(|it| (it.span.start, &it.name));
        let describe = |it| symbols.definitions.get(it).map(|definition| Completion::declared(definition));
        let declared = declared
            .into_iter()
            .map(|it| describe(it).unwrap_or(Completion::built_in(&it.name, Kind::Field)));
        let built_in = members.built_in.iter().map(|(name, kind)| Completion::built_in(name, *kind));
        let lanes = swizzles(members.lanes as usize).map(|name| Completion::built_in(name, Kind::Field));
        without_repeats(declared.chain(built_in).chain(lanes))
    }
}

/// Each lane, and each run of them from the first. The hundreds of other swizzles would only be in the way.
fn swizzles(lanes: usize) -> impl Iterator<Item = &'static str> {
    ["xyzw", "rgba"].into_iter().flat_map(move |letters| {
        let letters = &letters[..lanes.min(4)];
        let single = (0..letters.len()).map(move |lane| &letters[lane..=lane]);
        single.chain((2..=letters.len()).map(move |count| &letters[..count]))
    })
}

fn without_repeats(completions: impl Iterator<Item = Completion>) -> Vec<Completion> {
    let mut seen = base::HashSet::default();
    completions.filter(|it| seen.insert(it.name.clone())).collect()
}
