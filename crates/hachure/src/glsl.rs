//! Reading GLSL.

use base::{Diagnostics, FileId, SourceMap};
pub use glsl_in::{Options as ReadOptions, ResourceClass};

use crate::read::Reading;
use crate::{Diagnostic, Error, Includer, Stage};

fn input<'a>(
    files: &'a [FileId],
    options: &'a crate::ReadOptions,
    includer: &'a mut dyn Includer,
) -> glsl_in::Input<'a> {
    let stage = options.stage.map(Stage::to_ir);
    glsl_in::Input { files, defines: &options.defines, includer, stage, options: &options.glsl }
}

pub(crate) fn read(reading: Reading<'_>) -> Option<ir::Module> {
    let Reading { sources, file, options, includer, diagnostics, tree } = reading;
    let mut files = vec![file];
    for (name, bytes) in &options.glsl.linked_files {
        files.push(diagnostics.report(sources.add_bytes(name, bytes))?);
    }
    let mut input = input(&files, options, includer);
    input.stage = input.stage.or_else(|| Stage::from_file_name(&sources[file].name).map(Stage::to_ir));
    glsl_in::compile(input, sources, diagnostics, options.keep_tree.then(|| tree.insert(String::new())))
}

/// The text of a GLSL shader with its includes read and its macros expanded.
pub fn preprocess(
    name: &str,
    bytes: &[u8],
    options: &crate::ReadOptions,
    includer: &mut dyn Includer,
) -> Result<String, Error> {
    let (mut sources, mut diagnostics) = (SourceMap::default(), Diagnostics::default());
    let file = diagnostics.report(sources.add_bytes(name, bytes));
    let text =
        file.and_then(|file| glsl_in::preprocess(input(&[file], options, includer), &mut sources, &mut diagnostics));
    text.ok_or_else(|| Error {
        diagnostics: diagnostics.iter().map(|it| Diagnostic::resolve(it, &sources, name)).collect(),
    })
}
