//! Writes the IR as SPIR-V.

pub fn export(
    _: ir::Module,
    _: &base::SourceMap,
    _: Option<crate::Environment>,
    _: &crate::Options,
    _: bool,
) -> base::Result<spirv::Module> {
    Err(base::Diagnostic::unsupported(base::Span::NONE, "writing SPIR-V"))
}
