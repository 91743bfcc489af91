//! The shape of a file: what it declares, and which of its lines are skipped.

use std::ops::Range;

use base::Span;
use base::index::Kind;

use super::Analysis;
use super::scan::Code;
use super::symbols::Symbols;
use crate::Language;

/// A declaration in an outline.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    /// What it declares.
    pub name: String,
    /// What kind of thing that is.
    pub kind: Kind,
    /// The declaration, in short.
    pub detail: String,
    /// The name, or the use of the macro that declares it.
    pub name_range: Range<usize>,
    /// From there to its end.
    pub range: Range<usize>,
    /// Its members.
    pub children: Vec<Item>,
}

impl Analysis {
    /// What `file` declares outside its functions, in order.
    pub fn outline(&self, file: &str) -> Vec<Item> {
        let code = Code::new(self.text(file).unwrap_or_default());
        let mut items = Vec::new();
        for definition in Symbols::new(self).definitions.into_values().filter(|it| it.kind != Kind::Local) {
            let Some(place) = self.place(definition.at.span).filter(|place| place.file == file) else { continue };
            let is_spelt = self.sources.text(definition.at.span) == definition.at.name;
            // In WGSL, only a member ends with a comma, and the commas of types are in no brackets that count here.
            let is_listed = self.language != Some(Language::Wgsl) || definition.kind == Kind::Field;
            let end = match definition.kind {
                Kind::Macro => place.range.end,
                _ if !is_spelt => place.range.end,
                Kind::Function | Kind::Type => code.end_of_declaration(place.range.end, false),
                _ => code.end_of_declaration(place.range.end, is_listed),
            };
            let (name, kind, detail) = (definition.at.name.to_string(), definition.kind, definition.detail.clone());
            let range = place.range.start..end;
            items.push(Item { name, kind, detail, name_range: place.range, range, children: Vec::new() });
        }
        items.sort_by(|a, b| (a.range.start, &a.name).cmp(&(b.range.start, &b.name)));
        nest(items)
    }

    /// The lines of `file` that conditionals skip.
    pub fn inactive(&self, file: &str) -> Vec<Range<usize>> {
        let facts = || self.index.facts();
        let is_in_file = |span: &Span| self.place(*span).is_some_and(|it| it.file == file && !it.range.is_empty());
        let mut skipped: Vec<Span> = facts().flat_map(|it| &it.inactive).copied().filter(is_in_file).collect();
        skipped.sort_by_key(|span| span.start);
        skipped.dedup();
        // A file may be included again, and skip other lines then.
        let defined = facts().flat_map(|it| &it.definitions).map(|it| it.at.span.start);
        let mut read: Vec<u32> = facts()
            .flat_map(|it| &it.uses)
            .map(|it| it.at.span.start)
            .chain(defined)
            .collect();
        read.sort_unstable();
        skipped.retain(|span| {
            read.get(read.partition_point(|&at| at < span.start))
                .is_none_or(|&at| at >= span.end)
        });
        skipped.into_iter().filter_map(|span| Some(self.place(span)?.range)).collect()
    }
}

/// Makes each of the sorted `items` a child of the one that it lies in.
fn nest(items: Vec<Item>) -> Vec<Item> {
    let mut outermost: Vec<Item> = Vec::new();
    for item in items {
        let holds = |parent: &Item| parent.name_range.end <= item.range.start && item.range.end <= parent.range.end;
        let mut siblings = &mut outermost;
        // Unclosed braces could nest them without end.
        for _ in 0..16 {
            if !siblings.last().is_some_and(holds) {
                break;
            }
            let last = siblings.len() - 1;
            siblings = &mut siblings[last].children;
        }
        siblings.push(item);
    }
    outermost
}
