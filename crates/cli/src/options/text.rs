//! The command's options for Text output.

use crate::job::{Failure, Job};

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Text output")]
pub struct Arguments {}

impl Arguments {
    pub fn apply(self, _job: &mut Job) -> Result<(), Failure> {
        Ok(())
    }
}
