//! Compiles shaders while the program that uses them is compiled.

use std::path::{Path, PathBuf};

use hachure::{FileIncluder, SettingScope, Settings, Shader, Target};
use proc_macro::TokenStream;
use quote::quote;
use syn::parse::ParseStream;
use syn::{Error, Ident, Lit, LitStr, Token};

/// Compiles a file for a target, and gives a `&[u32]` for SPIR-V, a `&[u8]` for DXIL, or a `&str` for text.
///
/// Paths start from the folder of the crate's `Cargo.toml`. After the target come any of the options of
/// [`Settings::set`], with `_` for `-`. The crate is rebuilt when the file, or one that it includes, changes. A shader's
/// errors are shown with their lines; its warnings are too, with `warnings_as_errors = true`.
///
/// ```
/// const SPIRV: &[u32] = hachure_macros::include_shader!("../../examples/lit.hlsl", "spirv", optimize = "speed");
/// const METAL: &str = hachure_macros::include_shader!("../../examples/lit.hlsl", "msl", rename_entry = "lit");
/// assert_eq!(SPIRV[0], 0x0723_0203);
/// assert!(METAL.contains(" lit("));
///
/// const TABLES: &str = hachure_macros::include_shader!(
///     "../../examples/lit.hlsl", "msl", argument_buffers = true, default_set = 3, hlsl = "row-major"
/// );
/// const DXIL: &[u8] = hachure_macros::include_shader!("../../examples/lit.hlsl", "dxil:6.2");
/// assert!(TABLES.contains("[[id(") && DXIL.starts_with(b"DXBC"));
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
    let mut targets: [Target; 1] = [target.value().parse().map_err(|why| Error::new(target.span(), why))?];
    let root = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let mut settings = settings(input)?;
    for path in settings.include_directories.iter_mut().chain(&mut settings.linked) {
        *path = root.join(&*path);
    }
    settings.prepare(&mut targets);

    let (path, mut includer) = (root.join(file.value()), FileIncluder::new(&settings.include_directories));
    let output = compile(&path, &targets[0], settings, &mut includer).map_err(|why| Error::new(file.span(), why))?;

    // `include_bytes!` is what tells Cargo of a dependency.
    let inputs = includer
        .files_read()
        .into_iter()
        .chain([path.as_path()])
        .map(Path::to_string_lossy);
    let value = match (&targets[0], output.text()) {
        (_, Some(text)) => quote!(#text),
        (Target::Spirv(_), _) => {
            let words = output.words();
            quote!(&[#(#words),*] as &[u32])
        }
        _ => {
            let bytes = output.bytes();
            quote!(&[#(#bytes),*] as &[u8])
        }
    };
    Ok(quote!({ #(const _: &[u8] = include_bytes!(#inputs);)* #value }).into())
}

/// Reads each `, key = value` that is left.
fn settings(input: ParseStream<'_>) -> syn::Result<Settings> {
    let mut settings = Settings::default();
    while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
        let (key, _, value): (Ident, Token![=], Lit) = (input.parse()?, input.parse()?, input.parse()?);
        let value = match value {
            Lit::Str(text) => text.value(),
            Lit::Bool(flag) => flag.value.to_string(),
            Lit::Int(number) => number.base10_digits().into(),
            other => return Err(Error::new(other.span(), "expected a string, a boolean or a whole number")),
        };
        let name = key.to_string().replace('_', "-");
        let refuse = |why| Error::new(key.span(), why);
        if Settings::find(&name).map_err(refuse)?.scope == SettingScope::Pipeline {
            return Err(refuse(format!("`{key}` is for a pipeline")));
        }
        settings.set(&name, &value).map_err(refuse)?;
    }
    Ok(settings)
}

fn compile(
    path: &Path,
    target: &Target,
    mut settings: Settings,
    includer: &mut FileIncluder,
) -> Result<hachure::Output, Box<dyn std::error::Error>> {
    let source = std::fs::read(path).map_err(|why| format!("cannot read `{}`: {why}", path.display()))?;
    settings.read_linked(includer)?;
    let shader = Shader::read_with_includes(&path.to_string_lossy(), &source, &settings.read, includer)?;
    settings.warnings.sift(shader.warnings())?;
    let output = shader.into_output(target, &settings.write)?;
    settings.warnings.sift(output.warnings())?;
    Ok(output)
}
