//! The command's options for GLSL input.

use crate::job::{Failure, Job};

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "GLSL input")]
pub struct Arguments {}

impl Arguments {
    pub fn apply(self, _job: &mut Job) -> Result<(), Failure> {
        Ok(())
    }
}
