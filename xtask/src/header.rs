//! Writes the C header from the source of the C interface.

use std::error::Error;
use std::path::Path;

use cbindgen::{Builder, Config, DocumentationStyle, Language, Style};

const PREAMBLE: &str = "\
// The C interface of hachure, written by `cargo xtask header`.
//
// Every function may be called from any thread, and options may be shared while nothing changes them. Unless its
// comment says otherwise, a pointer must be valid and not null, and a string ends in a NUL and is UTF-8.";

pub fn generate(capi: &Path) -> Result<(), Box<dyn Error>> {
    let mut config = Config::default();
    (config.language, config.style, config.documentation_style) = (Language::C, Style::Both, DocumentationStyle::C99);
    (config.cpp_compat, config.pragma_once, config.usize_is_size_t) = (true, true, true);
    config.header = Some(PREAMBLE.into());
    config.export.exclude = vec!["hachure_allocate".into(), "hachure_release".into()];
    Builder::new()
        .with_config(config)
        .with_src(capi.join("src/lib.rs"))
        .generate()?
        .write_to_file(capi.join("include/hachure.h"));
    Ok(())
}
