//! Tests of stages that are compiled together, and of the slots and names of a stage that is compiled alone.

mod alone;
mod resources;
mod stages;
mod varyings;

use hachure::pipeline::Output;
use hachure::{Options, Pipeline, ReadOptions, Shader};

/// GLSL without a `#version` is taken to be 4.50.
fn shader(name: &str, source: &str) -> Shader {
    let is_bare = !name.ends_with(".hlsl") && !name.ends_with(".wgsl") && !source.contains("#version");
    let source = if is_bare { format!("#version 450\n{source}") } else { source.into() };
    let mut options = ReadOptions::default();
    options.takes_all_entries = true;
    Shader::read(name, source.as_bytes(), &options).unwrap_or_else(|error| panic!("{error}"))
}

struct Run {
    pipeline: Pipeline,
    options: Options,
}

fn pipeline(files: &[(&str, &str)]) -> Run {
    let pipeline = Pipeline::new(files.iter().map(|(name, source)| shader(name, source)));
    Run { pipeline, options: Options::default() }
}

fn pair(vertex: &str, fragment: &str) -> Run {
    pipeline(&[("a.vert", vertex), ("a.frag", fragment)])
}

fn in_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A piece that starts with `!` must be absent.
#[track_caller]
fn assert_shows(text: &str, pieces: &[&str]) {
    let flat = in_one_line(text);
    for piece in pieces {
        match piece.strip_prefix('!') {
            Some(absent) => assert!(!flat.contains(absent), "`{absent}` is in:\n{text}"),
            None => assert!(flat.contains(piece), "`{piece}` is not in:\n{text}"),
        }
    }
}

impl Run {
    fn pruned(self) -> Self {
        Self { pipeline: self.pipeline.prune(true), ..self }
    }

    #[track_caller]
    fn write(&self, target: &str) -> Output {
        self.pipeline
            .write(&target.parse().unwrap(), &self.options)
            .unwrap_or_else(|error| panic!("{error}"))
    }

    /// There are `pieces` for each stage.
    #[track_caller]
    fn shows(&self, target: &str, pieces: &[&[&str]]) -> &Self {
        let written = self.write(target);
        assert_eq!(written.stages().len(), pieces.len());
        for ((_, output), pieces) in written.stages().iter().zip(pieces) {
            assert_shows(output.text().unwrap(), pieces);
        }
        self
    }

    #[track_caller]
    fn refuses(&self, target: &str, pieces: &[&str]) -> &Self {
        let error = self
            .pipeline
            .write(&target.parse().unwrap(), &self.options)
            .expect_err("it is refused");
        assert_shows(&error.to_string(), pieces);
        self
    }

    /// Each resource with its table, its slot, and the initials of its stages.
    #[track_caller]
    fn slots(&self, target: &str) -> String {
        let mut words = Vec::new();
        for resource in &self.write(target).description().resources {
            let slot = resource
                .slot
                .as_ref()
                .map_or("-".into(), |slot| format!("{}{}", slot.table, slot.index));
            let stages: String = resource.stages.iter().map(|stage| &stage[..1]).collect();
            words.push(format!("{}={slot}:{stages}", resource.name));
        }
        words.join(" ")
    }
}
