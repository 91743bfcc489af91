//! The GLSL front end.
//!
//! GLSL declares every name before its use, so one pass parses and checks the tokens straight into `sema`'s typed
//! tree. What only the whole program settles, such as the lengths of arrays that have none, is left to `link`.

mod builtins;
mod conversion;
mod declare;
mod dialect;
mod expression;
mod keywords;
mod link;
mod options;
mod parser;
mod precision;
mod slots;
mod statement;
mod types;

use base::{Diagnostic, Diagnostics, FileId, Interner, SourceMap, Span};
use ir::Stage;
pub use options::{Options, ResourceClass};
use preprocess::{Includer, Token};

use crate::parser::Parser;

/// The files of one stage, and how to read them.
pub struct Input<'a> {
    pub files: &'a [FileId],
    pub defines: &'a [(String, String)],
    pub includer: &'a mut dyn Includer,
    /// May be left out where `#pragma shader_stage` says it.
    pub stage: Option<Stage>,
    pub options: &'a Options,
}

impl Input<'_> {
    /// The tokens of each file.
    fn tokens(
        &mut self,
        sources: &mut SourceMap,
        interner: &mut Interner,
        diagnostics: &mut Diagnostics,
    ) -> Option<Vec<Vec<Token>>> {
        let api = if self.options.opengl { "GL_SPIRV" } else { "VULKAN" };
        let is_predefined = |name: &str| name == api || dialect::extension(name).is_some();
        let vulkan = (!self.options.opengl).then(|| (api.to_owned(), "100".to_owned()));
        let defines: Vec<_> = vulkan.into_iter().chain(self.defines.iter().cloned()).collect();
        let read = |&file| {
            let (language, includer) = (preprocess::Language::Glsl, &mut *self.includer);
            let options = preprocess::Options { language, defines: &defines, includer };
            preprocess::preprocess_with(sources, interner, file, options, &is_predefined, diagnostics)
        };
        Some(self.files.iter().map(read).collect()).filter(|_| !diagnostics.has_errors())
    }
}

/// The text of the input after preprocessing, unless there is an error.
pub fn preprocess(mut input: Input<'_>, sources: &mut SourceMap, diagnostics: &mut Diagnostics) -> Option<String> {
    let mut interner = Interner::default();
    let units = input.tokens(sources, &mut interner, diagnostics)?;
    Some(units.iter().map(|tokens| preprocess::to_text(tokens, sources, &interner)).collect())
}

/// Compiles the input, unless there is an error. A `tree` is filled with the typed tree in glslang's notation.
pub fn compile(
    mut input: Input<'_>,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
    tree: Option<&mut String>,
) -> Option<ir::Module> {
    let mut interner = Interner::with_capacity(512);
    let units = input.tokens(sources, &mut interner, diagnostics)?;
    let stage = units.iter().find_map(|it| dialect::declared_stage(it, &interner)).or(input.stage).ok_or_else(|| {
        Diagnostic::error(Span::NONE, "nothing tells the stage of this shader")
            .hint("name the stage, end the file's name in one such as `.frag`, or add `#pragma shader_stage(fragment)`")
    });
    let stage = diagnostics.report(stage)?;
    let mut parser = Parser::new(&interner, input.options, stage, diagnostics);
    let module = units.into_iter().try_for_each(|tokens| parser.unit(tokens)).and_then(|()| {
        link::give_types(&mut parser)?;
        if let Some(tree) = tree {
            let globals: Vec<_> = parser.globals.iter().filter_map(|global| global.variable).collect();
            let dump = parser.tree.dump(&globals, sources, &parser.intrinsics);
            *tree = format!("Shader version: {}\n{dump}", parser.dialect.version);
        }
        precision::mark_relaxed(&mut parser);
        link::link(&mut parser)
    });
    diagnostics.report(module)
}
