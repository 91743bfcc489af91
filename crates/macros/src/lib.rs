//! Compiles shaders while the program that uses them is compiled.

use std::path::{Path, PathBuf};

use hachure::{FileIncluder, Settings, Shader, Target};
use proc_macro::TokenStream;
use quote::quote;
use syn::parse::ParseStream;
use syn::{Error, Ident, LitStr, Token};

/// Compiles a file for a target, and gives a `&[u32]` for SPIR-V or a `&str` for text.
///
/// The path starts from the folder of the crate's `Cargo.toml`. After the target come any of the options of
/// [`Settings::set`], with `_` for `-`, and `include_directory`. The crate is rebuilt when the file, or one that it
/// includes, changes. A shader's errors are shown with their lines.
///
/// ```
/// const SPIRV: &[u32] = hachure_macros::include_shader!("../../examples/lit.hlsl", "spirv", optimize = "speed");
/// const METAL: &str = hachure_macros::include_shader!("../../examples/lit.hlsl", "msl", rename_entry = "lit");
/// assert_eq!(SPIRV[0], 0x0723_0203);
/// assert!(METAL.contains(" lit("));
/// ```
///
/// ```compile_fail
/// const SPIRV: &[u32] = hachure_macros::include_shader!("../../examples/lit.hlsl", "spirv", entry = "absent");
/// ```
#[proc_macro]
pub fn include_shader(input: TokenStream) -> TokenStream {
    syn::parse::Parser::parse(expand, input).unwrap_or_else(|error| error.into_compile_error().into())
}

fn expand(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let (file, _, target): (LitStr, Token![,], LitStr) = (input.parse()?, input.parse()?, input.parse()?);
    let target: Target = target.value().parse().map_err(|why| Error::new(target.span(), why))?;
    let root = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let (mut settings, mut directories) = (Settings::default(), Vec::new());
    while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
        let (key, _, value): (Ident, Token![=], LitStr) = (input.parse()?, input.parse()?, input.parse()?);
        match key.to_string().replace('_', "-").as_str() {
            "include-directory" => directories.push(root.join(value.value())),
            name => settings.set(name, &value.value()).map_err(|why| Error::new(key.span(), why))?,
        }
    }

    settings.read.prepare_for([&target]);
    let (path, mut includer) = (root.join(file.value()), FileIncluder::new(directories));
    let source = std::fs::read(&path)
        .map_err(|why| Error::new(file.span(), format!("cannot read `{}`: {why}", path.display())))?;
    let shader = Shader::read_with_includes(&path.to_string_lossy(), &source, &settings.read, &mut includer);
    let output = shader
        .and_then(|shader| shader.into_output(&target, &settings.write))
        .map_err(|error| Error::new(file.span(), error))?;

    // `include_bytes!` is what tells Cargo of a dependency.
    let inputs = includer
        .files_read()
        .into_iter()
        .chain([path.as_path()])
        .map(Path::to_string_lossy);
    let words = output.words();
    let value = output
        .text()
        .map_or_else(|| quote!(&[#(#words),*] as &[u32]), |text| quote!(#text));
    Ok(quote!({ #(const _: &[u8] = include_bytes!(#inputs);)* #value }).into())
}
