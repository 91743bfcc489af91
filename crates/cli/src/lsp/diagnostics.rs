//! Errors, warnings and skipped lines, and the quick fixes for the first two.

use std::collections::{BTreeMap, HashMap};

use hachure::Severity;
use hachure::analysis::{Analysis, Problem};
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, Diagnostic, DiagnosticRelatedInformation,
    DiagnosticSeverity, DiagnosticTag, NumberOrString, PublishDiagnosticsParams, TextEdit, WorkspaceEdit,
};

use super::convert::{Lines, name_of};
use super::requests::{location, range_of};
use super::workspace::Workspace;

/// What the editor has been told of each file.
#[derive(Default)]
pub struct Published(BTreeMap<String, Vec<Diagnostic>>);

impl Published {
    /// What the editor must be told now. An open document is always among that, so that a client can wait for it.
    pub fn update(&mut self, workspace: &mut Workspace) -> Vec<PublishDiagnosticsParams> {
        let open = workspace.open_names();
        let mut all: BTreeMap<String, Vec<Diagnostic>> = BTreeMap::new();
        for name in &open {
            let Some((unit, analysis)) = workspace.view(name) else { continue };
            all.entry(name.clone()).or_default().extend(skipped_lines(&analysis, name));
            for problem in analysis.problems().iter().filter(|it| unit.warnings.shows(&it.diagnostic)) {
                let file = problem.place.as_ref().map_or(name, |place| &place.file);
                let (list, diagnostic) = (all.entry(file.clone()).or_default(), convert(workspace, &analysis, problem));
                // Several shaders may find the same in one header.
                if !list.contains(&diagnostic) {
                    list.push(diagnostic);
                }
            }
        }
        let earlier = std::mem::replace(&mut self.0, all);
        let gone = earlier.keys().filter(|name| !self.0.contains_key(*name));
        let changed = self
            .0
            .keys()
            .filter(|name| open.contains(name) || earlier.get(*name) != self.0.get(*name));
        let news = |name: &String| {
            let diagnostics = self.0.get(name).cloned().unwrap_or_default();
            Some(PublishDiagnosticsParams::new(workspace.uri_of(name)?, diagnostics, None))
        };
        gone.chain(changed).filter_map(news).collect()
    }
}

/// Every editor dims what is tagged so, where few take the colours of a server.
fn skipped_lines(analysis: &Analysis, file: &str) -> Vec<Diagnostic> {
    let skipped = analysis.inactive(file);
    if skipped.is_empty() {
        return Vec::new();
    }
    let lines = Lines::new(analysis.text(file).unwrap_or_default());
    let dimmed = |bytes| Diagnostic {
        severity: Some(DiagnosticSeverity::HINT),
        source: Some("hachure".into()),
        tags: Some(vec![DiagnosticTag::UNNECESSARY]),
        ..Diagnostic::new_simple(lines.range(bytes), "inactive".into())
    };
    skipped.iter().map(dimmed).collect()
}

fn convert(workspace: &Workspace, analysis: &Analysis, problem: &Problem) -> Diagnostic {
    let told = &problem.diagnostic;
    let mut message = told.message.clone();
    let mut related = Vec::new();
    for (note, place) in told.notes.iter().zip(&problem.note_places) {
        match place.as_ref().and_then(|place| location(workspace, analysis, place)) {
            Some(location) => related.push(DiagnosticRelatedInformation { location, message: note.message.clone() }),
            None => message += &format!("\nnote: {}", note.message),
        }
    }
    if let Some(hint) = &told.hint {
        message += &format!("\nhint: {hint}");
    }
    let range = problem
        .place
        .as_ref()
        .map(|place| range_of(analysis, place))
        .unwrap_or_default();
    Diagnostic {
        severity: Some(if told.severity == Severity::Error {
            DiagnosticSeverity::ERROR
        } else {
            DiagnosticSeverity::WARNING
        }),
        code: told.name.map(|name| NumberOrString::String(name.into())),
        source: Some("hachure".into()),
        related_information: Some(related),
        ..Diagnostic::new_simple(range, message)
    }
}

/// The fixes of the problems on the lines that are asked about.
pub fn quick_fixes(workspace: &mut Workspace, asked: &CodeActionParams) -> Option<CodeActionResponse> {
    let name = name_of(&asked.text_document.uri);
    let (_, analysis) = workspace.view(&name)?;
    let mut actions = Vec::new();
    for problem in analysis.problems() {
        let (Some(place), Some(fix)) = (&problem.place, &problem.fix) else { continue };
        let range = range_of(&analysis, place);
        if place.file != name || range.end.line < asked.range.start.line || range.start.line > asked.range.end.line {
            continue;
        }
        let edit = TextEdit::new(range_of(&analysis, &fix.place), fix.text.clone());
        let action = CodeAction {
            title: fix.title.clone(),
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![convert(workspace, &analysis, problem)]),
            edit: Some(WorkspaceEdit::new(HashMap::from([(workspace.uri_of(&fix.place.file)?, vec![edit])]))),
            is_preferred: Some(true),
            ..CodeAction::default()
        };
        actions.push(action.into());
    }
    Some(actions)
}
