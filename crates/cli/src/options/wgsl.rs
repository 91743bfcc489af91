//! The command's options for WGSL.

use crate::job::{Failure, Job};

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "WGSL")]
pub struct Arguments {}

impl Arguments {
    pub fn apply(self, _job: &mut Job) -> Result<(), Failure> {
        Ok(())
    }
}
