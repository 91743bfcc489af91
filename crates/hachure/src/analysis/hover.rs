//! What to tell of a name: its type, its value, its offset and its binding.

use std::ops::Range;

use base::HashSet;
use base::index::{Definition, Kind};
use ir::{Layout, LayoutData, Module, Type};

use super::symbols::Symbols;
use super::{Analysis, scan};

/// What is known of a name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hover {
    /// The name itself.
    pub range: Range<usize>,
    /// Its declaration, in the language of the file. Overloads have a line each.
    pub code: String,
    /// Paragraphs of plain text: its offset, its binding, and the comment on it.
    pub notes: Vec<String>,
}

impl Analysis {
    /// What is known of the name at `offset`. Offsets and bindings are known only while there is no error.
    pub fn hover(&self, file: &str, offset: usize) -> Option<Hover> {
        let word = self.word(file, offset)?;
        let range = self.place(word.span)?.range;
        let symbols = Symbols::new(self);
        let Some(symbol) = symbols.named_by(&word).into_iter().next() else {
            let code = self.built_in_signatures(&word.name).join("\n");
            return if code.is_empty() {
                None
            } else {
                Some(Hover { range, code, notes: Vec::new() })
            };
        };
        let declarations = symbols.declarations(&symbol);
        let definition = symbols.definitions.get(&word).or(declarations.last())?;
        let mut notes = self
            .module
            .as_ref()
            .map(|module| placement(module, definition))
            .unwrap_or_default();
        let places = declarations.iter().filter_map(|it| self.place(it.at.span));
        let mut comments = places.filter_map(|it| Some(scan::comment_on(self.text(&it.file)?, it.range.start)));
        // The comment above a parameter is its function's.
        if definition.kind != Kind::Local {
            notes.extend(comments.find(|comment| !comment.is_empty()));
        }
        Some(Hover { range, code: definition.detail.clone(), notes })
    }
}

/// Where the host finds what `definition` declares.
fn placement(module: &Module, definition: &Definition) -> Vec<String> {
    let mut notes = Vec::new();
    if definition.owner.is_none() {
        return notes;
    }
    let offsets: Vec<String> = offsets_of(module, definition).iter().map(u32::to_string).collect();
    if !offsets.is_empty() {
        notes.push(format!("offset {}", offsets.join(" or ")));
    }
    // A resource that nothing uses has only the binding that the source gives it.
    let bound = module.globals.with_dropped().filter(|&(global, data)| {
        data.span == definition.owner
            && data.binding.is_some()
            && (module.globals.contains(global) || !data.is_binding_implicit)
    });
    // One use of a macro may declare several.
    if let Some((_, global)) = bound.min_by_key(|(_, global)| global.name != definition.at.name) {
        match (global.register, global.binding) {
            (Some(register), _) => notes.push(register.to_string()),
            (_, Some(ir::Binding { set, binding })) => notes.push(format!("set {set}, binding {binding}")),
            _ => {}
        }
    }
    notes
}

/// The offsets that a member has in its struct, one for each layout in which some buffer holds that.
fn offsets_of(module: &Module, member: &Definition) -> Vec<u32> {
    let pointers = module.globals.with_dropped().map(|(global, _)| module.pointer_of(global));
    let mut pending: Vec<(Type, Layout)> = pointers.filter_map(|it| Some((it.pointee, it.layout?))).collect();
    let (mut seen, mut offsets) = (HashSet::default(), Vec::new());
    while let Some((ty, layout)) = pending.pop() {
        if !seen.insert((ty, layout)) {
            continue;
        }
        match (&module.layouts[layout], module.types.as_struct(ty)) {
            (&(LayoutData::Array { element, .. } | LayoutData::Buffers(element)), _) => {
                pending.extend(module.types.part(ty, 0).map(|ty| (ty, element)));
            }
            (LayoutData::Struct { members: placed, .. }, Some(data)) => {
                for (it, &(offset, layout)) in data.members.iter().zip(placed) {
                    if data.span == member.owner && it.name == member.at.name {
                        offsets.push(offset);
                    }
                    pending.push((it.ty, layout));
                }
            }
            _ => {}
        }
    }
    offsets.sort_unstable();
    offsets.dedup();
    offsets
}
