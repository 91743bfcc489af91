//! Runs shaders without a GPU, and checks that two of them mean the same.
//!
//! A [`Runner`] takes values by name and gives them back, which is all that a unit test needs:
//!
//! ```
//! use hachure::run::{RunOptions, Runner};
//! use hachure::{ReadOptions, Shader};
//!
//! let source = "
//!     RWStructuredBuffer<float> values;
//!     float scale;
//!     [numthreads(4, 1, 1)] void main(uint id : SV_DispatchThreadID) { values[id] *= scale; }";
//! let shader = Shader::read("scale.hlsl", source.as_bytes(), &ReadOptions::default())?;
//! let mut runner = Runner::new(&shader, &RunOptions::default())?;
//! runner.set("values", &[1.0, 2.0, 3.0, 4.0])?;
//! runner.set("scale", &0.5)?;
//! runner.dispatch([1, 1, 1])?;
//! assert_eq!(runner.get::<Vec<f32>>("values")?, [0.5, 1.0, 1.5, 2.0]);
//! # Ok::<(), hachure::Error>(())
//! ```
//!
//! [`verify()`] and [`verify_translation`] run two shaders on the same seeded inputs.

mod image;
mod json;
mod runner;
mod supply;
mod variables;
mod verify;

use base::SourceMap;
use interp::{Program, Settings};

pub use self::image::{Address, Comparison, Filter, Image, Sampler};
pub use self::runner::{Report, Runner};
pub use self::verify::{Difference, Verdict, VerifyOptions, verify, verify_translation};
use crate::{Diagnostic, Error, Options, Shader};

/// How to run a shader.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RunOptions {
    /// What to do to the shader first, such as setting specialization constants.
    pub compile: Options,
    /// A power of two from 4 to 64. The default is 32.
    pub subgroup_size: u32,
    /// How many times in all an invocation may go round loops and call functions. The default is a million.
    pub budget: u64,
    /// The default, 0, is one for each core. With 1, even the order of atomic operations is the same in every run.
    pub threads: usize,
    /// Makes warnings of an access out of bounds and of the use of what was never written, and goes on after them.
    pub lenient: bool,
}

impl Default for RunOptions {
    fn default() -> Self {
        Self { compile: Options::default(), subgroup_size: 32, budget: 1_000_000, threads: 0, lenient: false }
    }
}

impl RunOptions {
    fn settings(&self) -> Settings {
        let Self { subgroup_size, budget, threads, lenient, .. } = *self;
        Settings { subgroup_size, budget, threads, lenient, filler: 0, contrary: false, variant: 0 }
    }
}

/// A shader that is ready to run, with what it takes to tell of its faults.
#[derive(Debug)]
struct Loaded {
    program: Program,
    name: String,
    sources: SourceMap,
}

impl Loaded {
    fn new(shader: &Shader, options: &RunOptions) -> Result<Self, Error> {
        shader.with_writer(None, &options.compile, |writer| {
            if !matches!(options.subgroup_size, 4 | 8 | 16 | 32 | 64) {
                return Err(problem("the size of a subgroup is 4, 8, 16, 32 or 64"));
            }
            let mut module = writer.prepared()?;
            passes::select_entry(&mut module, |_| true)?;
            passes::freeze_specializations(&mut module)?;
            passes::lower_extended(&mut module)?;
            let program = Program::new(&module, &module.entry_points[0])?;
            Ok(Self { program, name: shader.name.clone(), sources: writer.sources.clone().into_owned() })
        })
    }

    fn resolve(&self, diagnostic: &base::Diagnostic) -> Diagnostic {
        Diagnostic::resolve(diagnostic, &self.sources, &self.name)
    }

    fn failure(&self, diagnostic: &base::Diagnostic) -> Error {
        Error::from(self.resolve(diagnostic))
    }
}

/// An error that has no place in the source.
fn problem(message: impl Into<String>) -> base::Diagnostic {
    base::Diagnostic::error(base::Span::NONE, message)
}
