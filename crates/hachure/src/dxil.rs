//! The options of DXIL, which Direct3D 12 loads.

pub use dxil_out::{Branches, Denormals, Options, RootSignatureVersion, Version as ShaderModel};
#[doc(hidden)]
pub use dxil_out::{Database, Part, assemble, parts};

/// Compiles a root signature from HLSL's language for them, to what `ID3D12Device::CreateRootSignature` takes.
///
/// # Errors
///
/// Says what is wrong with `text`.
pub fn root_signature(text: &str, version: RootSignatureVersion) -> Result<Vec<u8>, String> {
    dxil_out::write_root_signature(text, version).map_err(|error| error.message.clone())
}

/// The options for the `version` that follows the colon of `--to`.
pub(crate) fn options_for(version: Option<&str>) -> Result<Options, String> {
    let mut options = Options::default();
    if let Some(version) = version {
        // The parser's own message would offer the models of HLSL that have no DXIL.
        let unknown = |_| format!("`{version}` is no shader model of DXIL: use 6.0 to 6.8");
        options.version = version.parse().map_err(unknown)?;
    }
    options.check()?;
    Ok(options)
}
