//! The command's options for WGSL.

use hachure::Target;

use crate::job::Job;

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "WGSL")]
pub struct Arguments {
    /// Write push constants as a uniform buffer, not as immediates
    #[arg(long)]
    push_constants_as_uniform: bool,
    /// The format of storage textures and texel buffers that name none, such as rgba16float
    #[arg(long, value_name = "FORMAT")]
    storage_format: Option<hachure::text::WgslFormat>,
}

impl Arguments {
    pub fn apply(self, job: &mut Job) {
        for target in job.targets() {
            if let Target::Wgsl(options) = target {
                options.push_constants_as_uniform = self.push_constants_as_uniform;
                options.storage_format = self.storage_format;
            }
        }
    }
}
