//! Compiles the stages of a pipeline together, so that they fit each other on the target.
//!
//! ```
//! use hachure::{Options, Pipeline, ReadOptions, Shader};
//!
//! let source = "
//!     @group(0) @binding(0) var<uniform> tint: vec4f;
//!     @vertex fn place(@location(0) at: vec4f) -> @builtin(position) vec4f { return at; }
//!     @fragment fn paint() -> @location(0) vec4f { return tint; }";
//! let shader = Shader::read("flat.wgsl", source.as_bytes(), &ReadOptions::default())?;
//! let written = Pipeline::new([shader]).write(&"glsl:es300".parse()?, &Options::default())?;
//! assert_eq!(written.stages().len(), 2);
//! assert_eq!(written.description().resources[0].stages, ["fragment"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod describe;
mod description;
mod slots;
mod stages;
#[cfg(feature = "wgsl-out")]
mod webgpu;

pub use description::{
    Attribute, BindGroupLayout, BindGroupLayoutEntry, BufferLayout, Description, JoinedSampler, Resource,
    SamplerLayout, Slot, StageDescription, StorageTextureLayout, TextureLayout,
};
use link::Api;
use passes::Goal;

use self::stages::Stages;
use crate::{Diagnostic, Error, Optimization, Options, Shader, Stage, Target, steady};

/// The shaders of one pipeline, in any order and in any mix of languages. Each gives all the entry points that it was
/// read with.
#[derive(Clone, Debug)]
pub struct Pipeline {
    shaders: Vec<Shader>,
    prunes: bool,
}

/// A pipeline in some target.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    stages: Vec<(Stage, crate::Output)>,
    description: Description,
    warnings: Vec<Diagnostic>,
}

impl Output {
    /// In the order in which they run.
    pub fn stages(&self) -> &[(Stage, crate::Output)] {
        &self.stages
    }

    /// What the application needs to create the pipeline.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// What linking and writing had to warn of, in all the stages.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

impl Pipeline {
    /// Nothing is checked until the pipeline is written, since the target decides how HLSL is read.
    pub fn new(shaders: impl IntoIterator<Item = Shader>) -> Self {
        Self { shaders: shaders.into_iter().collect(), prunes: false }
    }

    /// Whether to drop the outputs that the next stage does not read, and the code that fed them.
    pub fn prune(self, prunes: bool) -> Self {
        Self { prunes, ..self }
    }

    /// Checks that the stages fit, and compiles them for one target, which is SPIR-V, DXIL or a shading language.
    pub fn write(&self, target: &Target, options: &Options) -> Result<Output, Error> {
        let name = self.shaders.first().map_or("", |shader| &shader.name);
        let refuse = |message: &str| Error::from(Diagnostic::error(name, message));
        let api = api_of(target)
            .ok_or_else(|| refuse("a pipeline is written as SPIR-V, as DXIL or in a shading language"))?;
        if self.shaders.is_empty() {
            return Err(refuse("a pipeline needs a shader"));
        }
        let readings = stages::readings(&self.shaders, target)?;
        let mut stages = Stages::new(&readings, target, options)?;
        let linked = link::link(&mut stages.modules, api).map_err(|problem| stages.error(&problem))?;
        let mut warnings: Vec<_> = linked.warnings.iter().map(|problem| stages.resolve(problem)).collect();
        if steady::has_argument_buffers(target) {
            link::declare_everywhere(&mut stages.modules, &linked.resources);
        }

        // This comes before pruning and optimising, so that one host binding serves every build.
        let settled = slots::settle(&mut stages)?;
        let mut description = describe::resources(&mut stages, &linked.resources, &settled, api)?;
        #[cfg(feature = "wgsl-out")]
        webgpu::describe(&stages, &settled, &mut description)?;

        if self.prunes {
            let goal = if options.optimization == Optimization::Speed {
                Goal::Speed
            } else {
                Goal::Size
            };
            for module in &mut stages.modules {
                steady::keep_arguments(module, target);
            }
            link::prune(&mut stages.modules, goal).map_err(|problem| stages.error(&problem))?;
        }
        link::line_up(&mut stages.modules, api);

        let mut outputs = Vec::new();
        for index in 0..stages.modules.len() {
            let stage = stages.stage(index);
            let before = describe::stage(&mut stages, index, &mut description)?;
            let (output, outside) = stages.write(index)?;
            describe::outside(&mut description, index, &before, &outside);
            warnings.extend_from_slice(output.warnings());
            outputs.push((stage, output));
        }
        Ok(Output { stages: outputs, description, warnings })
    }
}

fn api_of(target: &Target) -> Option<Api> {
    Some(match target {
        Target::Spirv(_) | Target::SpirvAssembly(_) | Target::Listing(_) => Api::Vulkan,
        _ if target.is_opengl() => Api::OpenGl,
        #[cfg(feature = "glsl-out")]
        Target::Glsl(_) => Api::Vulkan,
        #[cfg(feature = "hlsl-out")]
        Target::Hlsl(options) if options.vulkan_attributes => Api::Vulkan,
        #[cfg(feature = "hlsl-out")]
        Target::Hlsl(_) => Api::Direct3D,
        #[cfg(feature = "msl-out")]
        Target::Msl(_) => Api::Metal,
        #[cfg(feature = "wgsl-out")]
        Target::Wgsl(_) => Api::WebGpu,
        _ if target.is_dxil() => Api::Direct3D,
        _ => return None,
    })
}
