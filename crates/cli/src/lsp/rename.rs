//! Renames across a project. The result is compiled before it is offered, and must mean what the old text did.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use hachure::Severity;
use hachure::analysis::Place;
use lsp_types::{PrepareRenameResponse, RenameParams, TextDocumentPositionParams, TextEdit, WorkspaceEdit};

use super::convert::Lines;
use super::project::{MOST_UNITS, Unit};
use super::requests::{Cursor, range_of, search};
use super::workspace::Workspace;

const NOT_OPEN: &str = "the document is not open";

pub fn prepare(workspace: &mut Workspace, at: &TextDocumentPositionParams) -> Result<PrepareRenameResponse, String> {
    let Cursor { file, offset, analysis, .. } = Cursor::new(workspace, at).ok_or(NOT_OPEN)?;
    let places = analysis.rename(&file, offset)?;
    let here = places
        .iter()
        .find(|place| place.file == file && (place.range.start..=place.range.end).contains(&offset));
    Ok(PrepareRenameResponse::Range(range_of(&analysis, here.ok_or("there is no name here")?)))
}

/// The words to replace in one file.
struct Edits {
    text: String,
    starts: BTreeSet<usize>,
}

/// A compilation that the renaming touches, with the places that it knows of.
type Affected = (Rc<Unit>, Vec<Place>);

pub fn rename(workspace: &mut Workspace, asked: &RenameParams) -> Result<WorkspaceEdit, String> {
    let name = &asked.new_name;
    if name.is_empty() || !name.chars().all(|it| it.is_alphanumeric() || it == '_') {
        return Err(format!("`{name}` is not a name"));
    }
    let cursor = Cursor::new(workspace, &asked.text_document_position).ok_or(NOT_OPEN)?;
    let length = cursor
        .analysis
        .rename(&cursor.file, cursor.offset)?
        .first()
        .map_or(0, |place| place.range.len());

    let mut files: BTreeMap<String, Edits> = BTreeMap::new();
    let mut affected: Vec<Result<Affected, String>> = Vec::new();
    let is_whole = search(workspace, &cursor, |unit, analysis, at| {
        let places = analysis
            .rename(&at.file, at.range.start)
            .map_err(|refusal| format!("{}: {refusal}", unit.name));
        for place in places.iter().flatten() {
            let text = || analysis.text(&place.file).unwrap_or_default().into();
            let edits = files
                .entry(place.file.clone())
                .or_insert_with(|| Edits { text: text(), starts: BTreeSet::new() });
            edits.starts.insert(place.range.start);
        }
        affected.push(places.map(|places| (unit.clone(), places)));
    });
    if !is_whole {
        return Err(format!("the project has more than {MOST_UNITS} compilations"));
    }
    check(workspace, &affected.into_iter().collect::<Result<Vec<_>, _>>()?, &files, length, name)?;

    #[expect(clippy::mutable_key_type, reason = "the protocol's type of edits is keyed by `Uri`")]
    let mut changes = HashMap::new();
    for (file, Edits { text, starts }) in &files {
        let lines = Lines::new(text);
        let edits = starts
            .iter()
            .map(|&start| TextEdit::new(lines.range(&(start..start + length)), name.clone()));
        changes.insert(workspace.uri_of(file).ok_or("a file has no URI")?, edits.collect());
    }
    Ok(WorkspaceEdit::new(changes))
}

/// Refuses a `name` that brings an error, or that hides or is hidden by another.
fn check(
    workspace: &Workspace,
    affected: &[Affected],
    files: &BTreeMap<String, Edits>,
    length: usize,
    name: &str,
) -> Result<(), String> {
    let mut texts = workspace.texts.clone();
    for (file, Edits { text, starts }) in files {
        let mut renamed = text.clone();
        for &start in starts.iter().rev() {
            renamed.replace_range(start..start + length, name);
        }
        texts.insert(file.clone(), renamed.into());
    }
    for (unit, places) in affected {
        let (Some(analysis), Some(first)) = (workspace.analyze(unit, &texts), places.first()) else { continue };
        if let Some(error) = analysis
            .problems()
            .iter()
            .map(|it| &it.diagnostic)
            .find(|it| it.severity == Severity::Error)
        {
            return Err(format!("`{name}` would bring an error to {}: {}", error.file, error.message));
        }
        let earlier = files[&first.file].starts.range(..first.range.start).count();
        let moved = first.range.start - earlier * length + earlier * name.len();
        if analysis.references(&first.file, moved).len() != places.len() {
            return Err(format!("`{name}` already means something else in {}", unit.name));
        }
    }
    Ok(())
}
