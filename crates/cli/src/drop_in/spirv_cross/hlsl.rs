//! SPIRV-Cross's flags and defaults for HLSL.

use clap::Args;
use hachure::Target;
use hachure::text::{HlslOptions, ShaderModel};

#[derive(Args)]
#[command(next_help_heading = "HLSL")]
pub struct HlslFlags {
    /// The shader model, such as 51
    #[arg(long, default_value_t = 50)]
    shader_model: u32,
}

impl HlslFlags {
    /// The target that the flags describe. What HLSL changes of the `shared` options is set there.
    pub fn target(&self, shared: &mut hachure::Options) -> Result<Target, String> {
        shared.rename_entry.get_or_insert_with(|| "main".into());
        shared.text.keep_bindings = true;

        let (number, mut options) = (self.shader_model, HlslOptions::default());
        options.version =
            ShaderModel::new(number / 10, number % 10).ok_or(format!("shader model {number} is not supported"))?;
        Ok(Target::Hlsl(options))
    }
}
