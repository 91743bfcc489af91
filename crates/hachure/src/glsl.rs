//! Reading GLSL.

#[doc(hidden)]
pub use glsl_in::{Client, Glslang};
pub use glsl_in::{Options as ReadOptions, ResourceClass};

use crate::read::Reading;
use crate::{Error, Includer, preprocessing};

pub(crate) fn read(reading: Reading<'_>) -> Option<ir::Module> {
    let options = reading.options;
    preprocessing::compile(reading, |input, stage, tree| glsl_in::compile(input, &options.glsl, stage, tree))
}

/// The text of a GLSL shader with its includes read and its macros expanded.
pub fn preprocess(
    name: &str,
    bytes: &[u8],
    options: &crate::ReadOptions,
    includer: &mut dyn Includer,
) -> Result<String, Error> {
    preprocessing::preprocess(name, bytes, options, includer, |input| glsl_in::preprocess(input, &options.glsl))
}
