//! Chooses the functions that become entry points, and their stages, where the user has left either open.

use base::{Diagnostic, Result, Span};
use ir::Stage;
use sema::{Function, Type};

use super::modes::declared_stage;
use crate::declared::Declarations;
use crate::error::error;
use crate::syntax::Modifiers;
use crate::{Selection, attributes};

/// How many functions an error lists.
const MOST_LISTED: usize = 20;

/// The functions to compile as entry points, and their stages.
pub fn select(file: &Declarations<'_>, selection: Selection<'_>) -> Result<Vec<(Function, Stage)>> {
    let marked = marked_functions(file, selection.name)?;
    let is_open = selection.name.is_none() && selection.stage.is_none();
    if file.options.library || is_open && !marked.is_empty() {
        return Ok(marked);
    }
    let stage_of = |function| match marked.iter().find(|&&(it, _)| it == function) {
        Some(&(_, stage)) => Some(stage),
        None => evident_stage(file, function),
    };
    let name = selection.name.unwrap_or("main");
    let function = match function_named(file, name)? {
        Some(function) => function,
        None => {
            let is_wanted = |stage| selection.stage.is_none_or(|wanted| wanted == stage);
            let likely: Vec<_> = defined(file)
                .filter(|&function| stage_of(function).is_some_and(is_wanted))
                .collect();
            match likely[..] {
                [only] if selection.name.is_none() => only,
                [_, _, ..] if is_open && selection.takes_all => return Ok(likely_entries(file)),
                _ => return Err(no_entry_point(file, name, likely)),
            }
        }
    };
    let Some(stage) = selection.stage.or_else(|| stage_of(function)) else {
        let data = &file.tree.functions[function];
        let error = Diagnostic::error(data.span, format!("the stage of `{}` is not evident", data.name));
        return Err(error.hint("name it with `--stage`"));
    };
    Ok(vec![(function, stage)])
}

/// Like [`select`], but for a file that may be a header. Where the choice is open, it is all that look like entry points.
pub fn select_if_any(file: &Declarations<'_>, selection: Selection<'_>) -> Result<Vec<(Function, Stage)>> {
    // These two find the source's own mistakes.
    marked_functions(file, selection.name)?;
    function_named(file, selection.name.unwrap_or("main"))?;
    match select(file, selection) {
        Err(_) if selection.name.is_none() => {
            let mut entries = likely_entries(file);
            entries.retain(|&(_, stage)| selection.stage.is_none_or(|wanted| wanted == stage));
            Ok(entries)
        }
        selected => selected,
    }
}

/// Marks the resources that the entry points of the file use, if it has several, so that they agree on slots whichever
/// is compiled. Any function that looks like an entry point counts as one.
pub fn hold_resources(file: &mut Declarations<'_>) {
    let entries: Vec<Function> = likely_entries(file).into_iter().map(|(function, _)| function).collect();
    if entries.len() < 2 {
        return;
    }
    let reached = file.tree.globals_reached(&entries);
    for (global, data) in file.tree.module.globals.iter_mut() {
        data.is_held = reached[global] && data.resource.is_some();
    }
}

/// The functions whose stages are evident, and whose parameters could all be inputs or outputs.
fn likely_entries(file: &Declarations<'_>) -> Vec<(Function, Stage)> {
    let mut entries = Vec::new();
    for (function, syntax) in file.functions.defined() {
        let mut parameters = syntax.parameters.iter().zip(&file.tree.functions[function].parameters);
        let lacks_semantic = parameters.any(|(parameter, &variable)| {
            parameter.declarator.annotations.semantic.is_none()
                && !parameter.ty.modifiers.contains(Modifiers::UNIFORM)
                && file.tree.variables[variable].ty.scalar().is_some()
        });
        if !lacks_semantic && let Some(stage) = evident_stage(file, function) {
            entries.push((function, stage));
        }
    }
    entries
}

fn defined(file: &Declarations<'_>) -> impl Iterator<Item = Function> {
    file.functions.defined().map(|(function, _)| function)
}

/// The functions that have a `[shader]` attribute. A wrong one is an error only if its function may be compiled.
fn marked_functions(file: &Declarations<'_>, name: Option<&str>) -> Result<Vec<(Function, Stage)>> {
    let mut marked = Vec::new();
    for (function, syntax) in file.functions.defined() {
        let is_wanted = file.options.library || name.is_none_or(|name| file.tree.functions[function].name == name);
        match declared_stage(file, syntax.attributes) {
            Ok(Some(stage)) => marked.push((function, stage)),
            Err(error) if is_wanted => return Err(error),
            _ => {}
        }
    }
    Ok(marked)
}

/// The last function called `name`, where one outside any namespace beats all that are inside.
fn function_named(file: &Declarations<'_>, name: &str) -> Result<Option<Function>> {
    let namesakes = || defined(file).filter(|&function| file.tree.functions[function].name == name);
    let Some(chosen) = namesakes().max_by_key(|&function| file.is_outermost(function)) else { return Ok(None) };
    if !file.rules.allows_overloaded_entry
        && let Some(twin) = namesakes().find(|&function| function != chosen && file.is_outermost(function))
    {
        return error(file.tree.functions[twin].span, format!("the entry point `{name}` is overloaded"));
    }
    Ok(Some(chosen))
}

/// Lists the functions that look like entry points, or else any.
fn no_entry_point(file: &Declarations<'_>, name: &str, likely: Vec<Function>) -> Diagnostic {
    let listed = if likely.is_empty() { defined(file).collect() } else { likely };
    let message = format!("there is no entry point called `{name}`");
    let Some(&last) = listed.last() else { return Diagnostic::error(Span::NONE, message) };
    let functions = &file.tree.functions;
    let names: Vec<_> = listed
        .iter()
        .take(MOST_LISTED)
        .map(|&it| format!("`{}`", functions[it].name))
        .collect();
    Diagnostic::error(functions[last].span, message).hint(format!("the file has {}", names.join(", ")))
}

/// The only stage that a function with these attributes and these outputs could be.
fn evident_stage(file: &Declarations<'_>, function: Function) -> Option<Stage> {
    let syntax = file.functions.syntax_of(function)?;
    let mut semantics = Vec::new();
    if let Some(semantic) = syntax.annotations.semantic {
        semantics.push(file.text(semantic).to_ascii_uppercase());
    }
    for parameter in syntax.parameters {
        if parameter.ty.modifiers.contains(Modifiers::OUT)
            && let Some(semantic) = parameter.declarator.annotations.semantic
        {
            semantics.push(file.text(semantic).to_ascii_uppercase());
        }
    }
    if let Type::Struct(id) = file.tree.functions[function].result {
        for port in file.records[id].ports.iter() {
            semantics.push(port.io.semantic.to_ascii_uppercase());
        }
    }
    let has = |name| attributes::has(file.interner, syntax.attributes, name);
    let writes = |stem| semantics.iter().any(|semantic: &String| semantic.starts_with(stem));
    // The first that holds counts: a hull shader has a domain too, and a mesh shader has threads.
    let clues = [
        (has("patchconstantfunc"), Stage::TessellationControl),
        (has("domain"), Stage::TessellationEvaluation),
        (has("maxvertexcount"), Stage::Geometry),
        (has("numthreads") && has("outputtopology"), Stage::Mesh),
        (has("numthreads"), Stage::Compute),
        (writes("SV_TARGET") || writes("SV_DEPTH") || has("earlydepthstencil"), Stage::Fragment),
        (writes("SV_POSITION"), Stage::Vertex),
    ];
    clues.into_iter().find_map(|(holds, stage)| holds.then_some(stage))
}
