//! What reading HLSL and reading GLSL have in common.

use base::{Diagnostics, SourceMap};
use preprocess::Input;

use crate::read::Reading;
use crate::{Diagnostic, Error, Includer, ReadOptions, Stage};

/// Runs a front end, which is given the stage if that is known, and a place for its tree if that is wanted.
pub(crate) fn compile(
    reading: Reading<'_>,
    front_end: impl FnOnce(Input<'_>, Option<ir::Stage>, Option<&mut String>) -> Option<ir::Module>,
) -> Option<ir::Module> {
    let Reading { sources, file, options, includer, compiler, diagnostics, tree } = reading;
    let stage = options
        .stage
        .or_else(|| Stage::from_file_name(&sources[file].name))
        .map(Stage::to_ir);
    let headers = compiler.map(|compiler| &*compiler.headers);
    let input = Input {
        sources,
        file,
        version: None,
        defines: &options.defines,
        includer,
        diagnostics,
        expands_before_pasting: false,
        headers,
    };
    front_end(input, stage, options.keep_tree.then(|| tree.insert(String::new())))
}

/// Runs a front end's preprocessor alone.
pub(crate) fn preprocess(
    name: &str,
    bytes: &[u8],
    options: &ReadOptions,
    includer: &mut dyn Includer,
    preprocessor: impl FnOnce(Input<'_>) -> Option<String>,
) -> Result<String, Error> {
    let (sources, diagnostics) = (&mut SourceMap::default(), &mut Diagnostics::default());
    let file = diagnostics.report(sources.add_bytes(name, bytes));
    file.and_then(|file| {
        preprocessor(Input {
            sources,
            file,
            version: None,
            defines: &options.defines,
            includer,
            diagnostics,
            expands_before_pasting: false,
            headers: None,
        })
    })
    .ok_or_else(|| Error { diagnostics: diagnostics.iter().map(|it| Diagnostic::resolve(it, sources, name)).collect() })
}
