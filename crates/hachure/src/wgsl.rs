//! Reading WGSL.

use crate::read::Reading;

/// How to read WGSL.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {}

pub(crate) fn read(reading: Reading<'_>) -> Option<ir::Module> {
    let Reading { sources, file, options, diagnostics, .. } = reading;
    let mut module = wgsl_in::read(&sources[file], diagnostics)?;
    if options.entry.is_some() || options.stage.is_some() {
        diagnostics.report(passes::select_entry(&mut module, |entry| {
            options.entry.as_ref().is_none_or(|name| *name == entry.name)
                && options.stage.is_none_or(|stage| stage.to_ir() == entry.stage)
        }))?;
    }
    diagnostics.report(passes::legalize(&mut module)).map(|()| module)
}
