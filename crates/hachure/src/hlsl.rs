//! Reading HLSL.

pub use hlsl_in::{BufferLayout, Dialect, Options as ReadOptions, Platform, ResourceClass, Slot};

use crate::read::Reading;
use crate::{Error, Includer, Stage, preprocessing};

pub(crate) fn read(reading: Reading<'_>) -> Option<ir::Module> {
    let options = reading.options;
    preprocessing::compile(reading, |input, stage, tree| {
        let selection =
            hlsl_in::Selection { name: options.entry.as_deref(), stage, takes_all: options.takes_all_entries };
        hlsl_in::compile(input, &options.hlsl, selection, tree)
    })
}

/// The text of an HLSL shader with its includes read and its macros expanded.
pub fn preprocess(
    name: &str,
    bytes: &[u8],
    options: &crate::ReadOptions,
    includer: &mut dyn Includer,
) -> Result<String, Error> {
    preprocessing::preprocess(name, bytes, options, includer, |input| {
        hlsl_in::preprocess(input, &options.hlsl, options.stage.map(Stage::to_ir))
    })
}
