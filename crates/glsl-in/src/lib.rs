//! The GLSL front end.
//!
//! GLSL declares every name before its use, so one pass parses and checks the tokens straight into `sema`'s typed
//! tree. What only the whole program settles, such as the lengths of arrays that have none, is left to `link`.
//!
//! The pass works on separate parts: the `tokens` of one file, and a `context` of `dialect`, `names`, `program`,
//! `interface` and `body`. Only the `parse_` functions, which are the grammar, see the tokens.

mod api;
mod body;
mod builtins;
mod coherence;
mod context;
mod conversion;
mod declare;
mod dialect;
mod error;
mod expression;
mod extensions;
mod header;
mod hints;
mod index;
mod interface;
mod keywords;
mod limits;
mod link;
mod names;
mod opengl;
mod options;
mod parametric;
mod parser;
mod precision;
mod program;
mod shadertoy;
mod slots;
mod statement;
mod tokens;
mod types;
mod unsupported;
mod version;
mod vocabulary;

use std::borrow::Cow;

use base::{Diagnostic, Span};
use ir::Stage;
pub use options::{Client, Glslang, Options, ResourceClass};
use preprocess::{Input, Language, Preprocessed, Unit};
pub use vocabulary::signatures;

use crate::context::{Context, Progress};
use crate::header::{Begun, Header};
use crate::tokens::Tokens;

/// The text of the input after preprocessing, unless there is an error.
pub fn preprocess(mut input: Input<'_>, options: &Options) -> Option<String> {
    let options = &*version::complete(options, &input.sources[input.file].text);
    input.version = version::given(options);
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
    let options = &*version::complete(options, &input.sources[input.file].text);
    input.version = version::given(options);
    let stage = if options.shadertoy { Some(Stage::Fragment) } else { stage };
    if options.shadertoy {
        // Its headers are checked after the inputs, which no include brings.
        input.headers = None;
    }
    let predefined = &|name: &str| predefined(name, options);
    let untouched = input
        .headers
        .map(|_| (input.sources.clone(), input.diagnostics.clone(), input.file));
    let Preprocessed { start, unit, mut interner, .. } =
        input.tokens_after_headers::<Header>(Language::Glsl, predefined, &(options.clone(), stage), None)?;
    let unit = if options.shadertoy {
        shadertoy::wrap(&mut input, unit, predefined, &mut interner)?
    } else {
        unit
    };
    let mut units = vec![unit];
    for (name, bytes) in &options.linked_files {
        input.file = input.diagnostics.report(input.sources.add_bytes(name, bytes))?;
        units.push(input.tokens(Language::Glsl, predefined, &mut interner)?);
    }
    let forced = stage.filter(|_| options.glslang.forces_stage);
    let declared = forced.or_else(|| units.iter().find_map(|unit| dialect::declared_stage(unit, &interner)));
    let (progress, begun) = match start.and_then(|header| header.begun.clone()) {
        // A late pragma shows that the headers were checked for the wrong stage.
        Some(Begun { progress, .. }) if declared.is_some_and(|stage| stage != progress.dialect.stage) => {
            (*input.sources, *input.diagnostics, input.file) = untouched?;
            return compile(Input { headers: None, ..input }, options, stage, tree);
        }
        Some(Begun { progress, version_span, warnings }) => {
            input.diagnostics.repeat(&warnings);
            (progress, Some(version_span))
        }
        None => {
            let stage = declared.or(stage).ok_or_else(|| no_stage(&interner));
            (Progress::new(options, input.diagnostics.report(stage)?), None)
        }
    };
    let mut cx = Context::new(progress, &interner, options, input.diagnostics);
    let end = check_files(&mut cx, units, begun)?;
    let typed = link::give_types(&mut cx);
    cx.diagnostics.report(typed)?;
    if let Some(tree) = tree {
        let globals: Vec<_> = cx.interface.globals.iter().filter_map(|global| global.variable).collect();
        let dump = cx.program.tree.dump(&globals, input.sources, &cx.program.intrinsics);
        *tree = format!("Shader version: {}\n{dump}", cx.dialect.version);
    }
    precision::mark_relaxed(&mut cx.program);
    let module = link::link(&mut cx, end);
    input.diagnostics.report(module)
}

/// Reads the files of a stage, and gives the span of the last one's end, unless there is an error. `begun` is as for
/// [`parser::parse_file`], and is about the first.
fn check_files(cx: &mut Context<'_>, units: Vec<Unit>, mut begun: Option<Span>) -> Option<Span> {
    let mut end = Span::NONE;
    for unit in units {
        let result = parser::parse_file(cx, Tokens::new(cx.names.interner, unit), begun.take());
        if let Some(built_ins) = cx.diagnostics.built_ins() {
            *built_ins = vocabulary::built_ins(&cx.dialect);
        }
        end = cx.diagnostics.report(result)?;
        if cx.diagnostics.has_errors() {
            break;
        }
    }
    for mistake in cx.dialect.signs.mistakes() {
        cx.diagnostics.push(mistake.clone());
    }
    if cx.diagnostics.has_errors() { None } else { Some(end) }
}

fn no_stage(words: &base::Interner) -> Diagnostic {
    let error = Diagnostic::error(Span::NONE, "nothing tells the stage of this shader");
    if words.find("mainImage").is_some() {
        return error.hint(shadertoy::HINT);
    }
    error.hint("name the stage, end the file's name in one such as `.frag`, or add `#pragma shader_stage(fragment)`")
}

fn predefined(name: &str, options: &Options) -> Option<Cow<'static, str>> {
    match (name, options.glslang.client) {
        ("VULKAN", Client::Vulkan) | ("GL_SPIRV", Client::OpenGl) => Some(" 100".into()),
        ("VULKAN", Client::Unnamed) if !options.opengl => Some(" 100".into()),
        ("GL_SPIRV", Client::Unnamed) if options.opengl => Some(" 1".into()),
        ("HW_PERFORMANCE", _) if options.shadertoy => Some(" 1".into()),
        _ => extensions::offered(name, options.opengl || options.glslang.client.is_opengl()).map(|_| " 1".into()),
    }
}
