//! The GLSL front end.
//!
//! GLSL declares every name before its use, so one pass parses and checks the tokens straight into `sema`'s typed
//! tree. What only the whole program settles, such as the lengths of arrays that have none, is left to `link`.

mod builtins;
mod coherence;
mod conversion;
mod declare;
mod dialect;
mod expression;
mod extensions;
mod keywords;
mod link;
mod options;
mod parser;
mod precision;
mod recovery;
mod slots;
mod statement;
mod types;
mod unsupported;

use std::borrow::Cow;

use base::{Diagnostic, Interner, Span};
use ir::Stage;
pub use options::{Options, ResourceClass};
use preprocess::{Input, Language, Unit};

use crate::parser::Parser;

/// The text of the input after preprocessing, unless there is an error.
pub fn preprocess(mut input: Input<'_>, options: &Options) -> Option<String> {
    input.text(Language::Glsl, &|name| predefined(name, options))
}

/// Compiles the input and [`Options::linked_files`], unless there is an error. The `stage` may be left out where
/// `#pragma shader_stage` says it. A `tree` is filled with the typed tree in glslang's notation.
pub fn compile(
    mut input: Input<'_>,
    options: &Options,
    stage: Option<Stage>,
    tree: Option<&mut String>,
) -> Option<ir::Module> {
    let mut interner = input.interner();
    let units = read_units(&mut input, options, &mut interner)?;
    let stage = units.iter().find_map(|it| dialect::declared_stage(it, &interner)).or(stage).ok_or_else(|| {
        Diagnostic::error(Span::NONE, "nothing tells the stage of this shader")
            .hint("name the stage, end the file's name in one such as `.frag`, or add `#pragma shader_stage(fragment)`")
    });
    let stage = input.diagnostics.report(stage)?;
    let mut parser = Parser::new(&interner, options, stage, input.diagnostics);
    for unit in units {
        let result = parser.unit(unit);
        parser.diagnostics.report(result).filter(|()| !parser.diagnostics.has_errors())?;
    }
    let module = link::give_types(&mut parser).and_then(|()| {
        if let Some(tree) = tree {
            let globals: Vec<_> = parser.globals.iter().filter_map(|global| global.variable).collect();
            let dump = parser.tree.dump(&globals, input.sources, &parser.intrinsics);
            *tree = format!("Shader version: {}\n{dump}", parser.dialect.version);
        }
        precision::mark_relaxed(&mut parser);
        link::link(&mut parser)
    });
    input.diagnostics.report(module)
}

fn read_units(input: &mut Input<'_>, options: &Options, interner: &mut Interner) -> Option<Vec<Unit>> {
    let predefined = &|name: &str| predefined(name, options);
    let mut units = vec![input.tokens(Language::Glsl, predefined, interner)?];
    for (name, bytes) in &options.linked_files {
        input.file = input.diagnostics.report(input.sources.add_bytes(name, bytes))?;
        units.push(input.tokens(Language::Glsl, predefined, interner)?);
    }
    Some(units)
}

fn predefined(name: &str, options: &Options) -> Option<Cow<'static, str>> {
    match name {
        "VULKAN" if !options.opengl => Some(" 100".into()),
        "GL_SPIRV" if options.opengl => Some(" 1".into()),
        _ => extensions::named(name).map(|_| " 1".into()),
    }
}
