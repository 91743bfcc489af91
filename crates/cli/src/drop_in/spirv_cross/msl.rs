//! SPIRV-Cross's flags and defaults for MSL.

use clap::Args;
use hachure::Target;
use hachure::text::{MslOptions, MslPlatform, MslVersion};

#[derive(Args)]
#[command(next_help_heading = "MSL")]
pub struct MslFlags {
    /// The version of MSL, such as 20100
    #[arg(long, default_value_t = 10200)]
    msl_version: u32,
    /// Write MSL for iOS
    #[arg(long)]
    msl_ios: bool,
    /// Use each binding number as the slot
    #[arg(long)]
    msl_decoration_binding: bool,
    /// Gather each descriptor set in an argument buffer
    #[arg(long)]
    msl_argument_buffers: bool,
    /// Has no effect: the text is the same for both tiers
    #[arg(long, value_parser = clap::value_parser!(u32).range(0..=1))]
    msl_argument_buffer_tier: Option<u32>,
    /// Read subpass inputs from the colour attachments
    #[arg(long)]
    msl_framebuffer_fetch: bool,
}

impl MslFlags {
    /// The target that the flags describe. What MSL changes of the `shared` options is set there.
    pub fn target(&self, shared: &mut hachure::Options) -> Result<Target, String> {
        shared.text.keep_bindings = self.msl_decoration_binding;
        shared.text.pack_in_declaration_order = true;

        let (number, mut options) = (self.msl_version, MslOptions::default());
        options.version = MslVersion::new(number / 10000, number / 100 % 100)
            .ok_or(format!("MSL version {number} is not supported"))?;
        options.platform = if self.msl_ios { MslPlatform::Ios } else { MslPlatform::MacOs };
        options.argument_buffers = self.msl_argument_buffers;
        options.framebuffer_fetch = self.msl_framebuffer_fetch;
        Ok(Target::Msl(options))
    }
}
