//! The command's options for GLSL input.

use std::path::PathBuf;

use crate::job::Job;

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "GLSL input")]
pub struct Arguments {
    /// Read a shader written for OpenGL or WebGL: gather its loose uniforms, and assign bindings and locations
    #[arg(long)]
    opengl: bool,
    /// Give resources, inputs and outputs that lack a binding or a location the lowest free one
    #[arg(long)]
    auto_map: bool,
    /// Link another file into the stage
    #[arg(long, value_name = "FILE")]
    link: Vec<PathBuf>,
}

impl Arguments {
    pub fn apply(self, job: &mut Job) {
        let glsl = &mut job.read.glsl;
        (glsl.opengl, glsl.auto_map_bindings, glsl.auto_map_locations) = (self.opengl, self.auto_map, self.auto_map);
        job.linked = self.link;
    }
}
