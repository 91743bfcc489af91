//! Reading HLSL.

use base::{Diagnostics, FileId, SourceMap};
pub use hlsl_in::{BufferLayout, Dialect, Options as ReadOptions, ResourceClass, Slot};

use crate::read::Reading;
use crate::{Diagnostic, Error, Includer, Stage};

fn input<'a>(file: FileId, options: &'a crate::ReadOptions, includer: &'a mut dyn Includer) -> hlsl_in::Input<'a> {
    let (entry, stage) = (options.entry.as_deref(), options.stage.map(Stage::to_ir));
    hlsl_in::Input { file, defines: &options.defines, includer, entry, stage, options: &options.hlsl }
}

pub(crate) fn read(reading: Reading<'_>) -> Option<ir::Module> {
    let Reading { sources, file, options, includer, diagnostics, tree } = reading;
    let mut input = input(file, options, includer);
    input.stage = input.stage.or_else(|| Stage::from_file_name(&sources[file].name).map(Stage::to_ir));
    hlsl_in::compile(input, sources, diagnostics, options.keep_tree.then(|| tree.insert(String::new())))
}

/// The text of an HLSL shader with its includes read and its macros expanded.
pub fn preprocess(
    name: &str,
    bytes: &[u8],
    options: &crate::ReadOptions,
    includer: &mut dyn Includer,
) -> Result<String, Error> {
    let (mut sources, mut diagnostics) = (SourceMap::default(), Diagnostics::default());
    let file = diagnostics.report(sources.add_bytes(name, bytes));
    let text =
        file.and_then(|file| hlsl_in::preprocess(input(file, options, includer), &mut sources, &mut diagnostics));
    text.ok_or_else(|| Error {
        diagnostics: diagnostics.iter().map(|it| Diagnostic::resolve(it, &sources, name)).collect(),
    })
}
