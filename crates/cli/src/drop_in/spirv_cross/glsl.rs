//! SPIRV-Cross's flags and defaults for GLSL.

use clap::Args;
use hachure::Target;
use hachure::text::{GlslOptions, GlslVersion};

#[derive(Args)]
#[command(next_help_heading = "GLSL")]
pub struct GlslFlags {
    /// The version of GLSL, such as 330
    #[arg(long)]
    version: Option<u32>,
    /// Write ESSL
    #[arg(long, overrides_with = "no_es")]
    es: bool,
    /// Write desktop GLSL
    #[arg(long, overrides_with = "es")]
    no_es: bool,
    /// Write Vulkan's GLSL
    #[arg(short = 'V', long)]
    vulkan_semantics: bool,
    /// Declare each uniform buffer as an array of vectors
    #[arg(long)]
    flatten_ubo: bool,
    /// Before GLSL 4.20, write no bindings
    #[arg(long)]
    no_420pack_extension: bool,
}

impl GlslFlags {
    /// The target that the flags describe. What GLSL changes of the `shared` options is set there.
    pub fn target(&self, shared: &mut hachure::Options) -> Result<Target, String> {
        shared.text.keep_bindings = true;

        let mut options = GlslOptions::default();
        options.version = self.glsl_version()?;
        options.flatten_uniform_buffers = self.flatten_ubo;
        options.no_420pack = self.no_420pack_extension;
        options.spirv_cross_names = true;
        Ok(Target::Glsl(options))
    }

    fn glsl_version(&self) -> Result<GlslVersion, String> {
        let number = self.version.unwrap_or(if self.es { 310 } else { 450 });
        let version = match (self.es, self.no_es) {
            (true, _) => GlslVersion::es(number),
            (_, true) => GlslVersion::desktop(number),
            _ => GlslVersion::desktop(number).or(GlslVersion::es(number)),
        };
        let version =
            version.ok_or(format!("{} version {number} is not supported", if self.es { "ESSL" } else { "GLSL" }))?;
        if self.vulkan_semantics {
            version.for_vulkan().ok_or(format!("{version} has no dialect for Vulkan"))
        } else {
            Ok(version)
        }
    }
}
