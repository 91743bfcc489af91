//! The questions that change nothing.

use std::collections::HashSet;
use std::rc::Rc;

use hachure::Language;
use hachure::analysis::{Analysis, Item, Kind, Place, Signature};
use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionParams, CompletionResponse, DocumentHighlight,
    DocumentHighlightParams, DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, GotoDefinitionParams,
    GotoDefinitionResponse, Hover, HoverContents, HoverParams, Location, MarkupContent, MarkupKind,
    ParameterInformation, ParameterLabel, Range, ReferenceParams, SignatureHelp, SignatureHelpParams,
    SignatureInformation, SymbolKind, TextDocumentPositionParams,
};

use super::convert::{Lines, name_of};
use super::project::{MOST_UNITS, Unit};
use super::workspace::Workspace;

/// A position in an open document.
pub struct Cursor {
    pub file: String,
    pub offset: usize,
    pub unit: Rc<Unit>,
    pub analysis: Rc<Analysis>,
}

impl Cursor {
    pub fn new(workspace: &mut Workspace, at: &TextDocumentPositionParams) -> Option<Self> {
        let file = name_of(&at.text_document.uri);
        let (unit, analysis) = workspace.view(&file)?;
        let offset = Lines::new(analysis.text(&file)?).offset(at.position);
        Some(Self { file, offset, unit, analysis })
    }
}

pub fn range_of(analysis: &Analysis, place: &Place) -> Range {
    Lines::new(analysis.text(&place.file).unwrap_or_default()).range(&place.range)
}

pub fn location(workspace: &Workspace, analysis: &Analysis, place: &Place) -> Option<Location> {
    Some(Location::new(workspace.uri_of(&place.file)?, range_of(analysis, place)))
}

pub fn hover(workspace: &mut Workspace, asked: &HoverParams) -> Option<Hover> {
    let Cursor { file, offset, unit, analysis } = Cursor::new(workspace, &asked.text_document_position_params)?;
    let hover = analysis.hover(&file, offset)?;
    let language = match unit.read.language.or(Language::detect(&unit.name, &[])) {
        Some(Language::Hlsl) => "hlsl",
        Some(Language::Glsl) => "glsl",
        _ => "wgsl",
    };
    // The body of a macro may hold anything, and a comment is no Markdown.
    let mut value = format!("```{language}\n{}\n```", hover.code.replace('`', "'"));
    for note in &hover.notes {
        value += "\n\n";
        for character in note.chars() {
            if "\\`*_[]<>#&!|~".contains(character) {
                value.push('\\');
            }
            value.push(character);
        }
    }
    Some(Hover {
        contents: HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value }),
        range: Some(Lines::new(analysis.text(&file)?).range(&hover.range)),
    })
}

fn kinds(kind: Kind) -> (CompletionItemKind, SymbolKind) {
    match kind {
        Kind::Macro | Kind::Constant => (CompletionItemKind::CONSTANT, SymbolKind::CONSTANT),
        Kind::Namespace => (CompletionItemKind::MODULE, SymbolKind::NAMESPACE),
        Kind::Type => (CompletionItemKind::STRUCT, SymbolKind::STRUCT),
        Kind::Function => (CompletionItemKind::FUNCTION, SymbolKind::FUNCTION),
        Kind::Field => (CompletionItemKind::FIELD, SymbolKind::FIELD),
        Kind::Keyword => (CompletionItemKind::KEYWORD, SymbolKind::KEY),
        _ => (CompletionItemKind::VARIABLE, SymbolKind::VARIABLE),
    }
}

pub fn complete(workspace: &mut Workspace, asked: &CompletionParams) -> Option<CompletionResponse> {
    let Cursor { file, offset, unit, .. } = Cursor::new(workspace, &asked.text_document_position)?;
    let mut items = Vec::new();
    for (rank, completion) in workspace.complete(&unit, (&file, offset))?.into_iter().enumerate() {
        items.push(CompletionItem {
            label: completion.name,
            kind: Some(kinds(completion.kind).0),
            detail: Some(completion.detail).filter(|detail| !detail.is_empty()),
            sort_text: Some(format!("{rank:06}")),
            ..CompletionItem::default()
        });
    }
    Some(items.into())
}

pub fn signatures(workspace: &mut Workspace, asked: &SignatureHelpParams) -> Option<SignatureHelp> {
    let Cursor { file, offset, analysis, .. } = Cursor::new(workspace, &asked.text_document_position_params)?;
    let call = analysis.signatures(&file, offset)?;
    let convert = |signature: &Signature| {
        let units = |end: usize| signature.label[..end].encode_utf16().count() as u32;
        let parameter = |bytes: &std::ops::Range<usize>| ParameterInformation {
            label: ParameterLabel::LabelOffsets([units(bytes.start), units(bytes.end)]),
            documentation: None,
        };
        let parameters = Some(signature.parameters.iter().map(parameter).collect());
        SignatureInformation { label: signature.label.clone(), documentation: None, parameters, active_parameter: None }
    };
    let fitting = call
        .signatures
        .iter()
        .position(|signature| signature.parameters.len() > call.argument);
    Some(SignatureHelp {
        signatures: call.signatures.iter().map(convert).collect(),
        active_signature: Some(fitting.unwrap_or(0) as u32),
        active_parameter: Some(call.argument as u32),
    })
}

pub fn definition(workspace: &mut Workspace, asked: &GotoDefinitionParams) -> Option<GotoDefinitionResponse> {
    let Cursor { file, offset, analysis, .. } = Cursor::new(workspace, &asked.text_document_position_params)?;
    let places = analysis.definitions(&file, offset);
    Some(GotoDefinitionResponse::Array(
        places.iter().filter_map(|it| location(workspace, &analysis, it)).collect(),
    ))
}

/// Calls `visit` with each compilation of the project that knows what is named at the `cursor`, and a place that
/// names it there. A file may be compiled in several ways, each of which reads other lines. False if there are too many.
pub fn search(workspace: &mut Workspace, cursor: &Cursor, mut visit: impl FnMut(&Rc<Unit>, &Analysis, &Place)) -> bool {
    let known = cursor.analysis.references(&cursor.file, cursor.offset);
    let Some(first) = known.first() else { return true };
    visit(&cursor.unit, &cursor.analysis, first);
    let others = workspace.project_units(&cursor.file);
    for unit in others.iter().take(MOST_UNITS) {
        let Some(analysis) = workspace.analyze(unit, &workspace.texts) else { continue };
        let is_known = |place: &&Place| !analysis.definitions(&place.file, place.range.start).is_empty();
        if let Some(place) = known
            .iter()
            .filter(|place| analysis.text(&place.file).is_some())
            .take(4)
            .find(is_known)
        {
            visit(unit, &analysis, place);
        }
    }
    others.len() <= MOST_UNITS
}

pub fn references(workspace: &mut Workspace, asked: &ReferenceParams) -> Option<Vec<Location>> {
    let cursor = Cursor::new(workspace, &asked.text_document_position)?;
    let (mut seen, mut found) = (HashSet::new(), Vec::new());
    search(workspace, &cursor, |_, analysis, at| {
        if !asked.context.include_declaration {
            seen.extend(analysis.definitions(&at.file, at.range.start));
        }
        for place in analysis.references(&at.file, at.range.start) {
            if seen.insert(place.clone()) {
                found.push((range_of(analysis, &place), place.file));
            }
        }
    });
    Some(
        found
            .into_iter()
            .filter_map(|(range, file)| Some(Location::new(workspace.uri_of(&file)?, range)))
            .collect(),
    )
}

pub fn highlights(workspace: &mut Workspace, asked: &DocumentHighlightParams) -> Option<Vec<DocumentHighlight>> {
    let Cursor { file, offset, analysis, .. } = Cursor::new(workspace, &asked.text_document_position_params)?;
    let lines = Lines::new(analysis.text(&file)?);
    let here = analysis
        .references(&file, offset)
        .into_iter()
        .filter(|place| place.file == file);
    Some(
        here.map(|place| DocumentHighlight { range: lines.range(&place.range), kind: None })
            .collect(),
    )
}

pub fn outline(workspace: &mut Workspace, asked: &DocumentSymbolParams) -> Option<DocumentSymbolResponse> {
    #[expect(deprecated, reason = "the struct has no default for that field")]
    fn convert(item: Item, lines: &Lines<'_>) -> DocumentSymbol {
        DocumentSymbol {
            name: item.name,
            detail: Some(item.detail),
            kind: kinds(item.kind).1,
            tags: None,
            deprecated: None,
            range: lines.range(&item.range),
            selection_range: lines.range(&item.name_range),
            children: Some(item.children.into_iter().map(|child| convert(child, lines)).collect()),
        }
    }
    let file = name_of(&asked.text_document.uri);
    let (_, analysis) = workspace.view(&file)?;
    let lines = Lines::new(analysis.text(&file)?);
    Some(DocumentSymbolResponse::Nested(
        analysis.outline(&file).into_iter().map(|it| convert(it, &lines)).collect(),
    ))
}
