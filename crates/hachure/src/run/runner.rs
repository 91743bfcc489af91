//! One shader, with the values that it works on.

use std::fmt;

use base::Result;
use interp::{Class, Launch, Memory, Place, Resource, Settings, Shape, State, Texture};
use ir::{Number, Scalar};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::variables::{Home, Variable, Variables};
use super::{Image, Loaded, RunOptions, Sampler, json, problem, supply};
use crate::{Diagnostic, Error, Shader, Stage};

/// A compute, vertex or fragment shader that is ready to run, with its buffers and images. They keep their contents
/// from one run to the next.
///
/// A *name* is that of a resource, an input or an output; of a block, or a member of one; or a `SET:BINDING`. Members and
/// indices may follow, as in `scene.lights[2].color`. Values have the form of JSON: a vector is a list, a matrix is a list
/// of columns (in HLSL, of rows), and a struct is an object.
pub struct Runner {
    loaded: Loaded,
    settings: Settings,
    variables: Variables,
    resources: Vec<Resource>,
    samplers: Vec<Sampler>,
    /// What each input has been set to. Its form can be checked only once the number of vertices is known.
    inputs: Vec<Option<Value>>,
    outputs: Memory,
    /// Of the last run.
    extent: [u32; 3],
    printed: Vec<String>,
    progress: Box<dyn Fn(u64, u64) + Send + Sync>,
}

/// What a run has to tell, besides its results.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// What had no defined meaning, and did not stop the run.
    pub warnings: Vec<Diagnostic>,
}

impl fmt::Debug for Runner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runner")
            .field("shader", &self.loaded.name)
            .finish_non_exhaustive()
    }
}

impl Runner {
    /// Buffers start as zeros. It is an error if the shader uses anything that cannot be run.
    pub fn new(shader: &Shader, options: &RunOptions) -> Result<Self, Error> {
        let loaded = Loaded::new(shader, options)?;
        let program = &loaded.program;
        let mut resources = vec![Resource::Missing; program.resource_count];
        for slot in program.slots.iter().filter(|slot| !matches!(slot.class, Class::Image(_))) {
            for resource in &mut resources[slot.resources.clone()] {
                let size = resource.memory().map_or(0, Memory::size).max(slot.shape.size);
                *resource = match slot.class {
                    Class::Sampler => Resource::Sampler(Sampler::default().lower()),
                    _ => Resource::Buffer(Memory::zeroed(size).map_err(|error| loaded.failure(&error))?),
                };
            }
        }
        Ok(Self {
            settings: options.settings(),
            variables: Variables::new(program),
            samplers: vec![Sampler::default(); resources.len()],
            resources,
            inputs: vec![None; program.inputs.fields.len()],
            outputs: Memory::default(),
            extent: [0; 3],
            printed: Vec::new(),
            progress: Box::new(|_, _| {}),
            loaded,
        })
    }

    /// Which of [`Self::dispatch`], [`Self::draw`] and [`Self::render`] runs it.
    pub fn stage(&self) -> Stage {
        Stage::from_ir(self.loaded.program.stage)
    }

    /// Sets a buffer, a part of one, or an input.
    ///
    /// A list gives its length to an array that is sized at run time, a lone number fills a vector or an array, and
    /// members that are left out stay as they are. An input of a vertex shader takes a list with a value for each
    /// vertex. One of a fragment shader takes one value, or `{"corners": [top left, top right, bottom left]}`; unless it
    /// is set, its floats are `(u, v, 0, 1)`, where u and v run from 0 to 1 across and down the picture.
    pub fn set(&mut self, name: &str, value: &(impl Serialize + ?Sized)) -> Result<(), Error> {
        let value = serde_json::to_value(value).map_err(|error| problem(error.to_string()));
        value
            .and_then(|value| self.set_value(name, value))
            .map_err(|error| self.loaded.failure(&error))
    }

    /// Gives a length to the array at the end of a buffer. Without one, it gets an element for each invocation.
    pub fn set_length(&mut self, name: &str, length: u32) -> Result<(), Error> {
        self.edit(|this| {
            let variable = this.locate(name)?;
            let (offset, stride) = variable
                .shape
                .tail()
                .ok_or_else(|| problem(format!("`{name}` has a fixed size")))?;
            this.buffer(&variable)?
                .resize(variable.offset + offset + stride * u64::from(length))
        })
    }

    /// Makes `bytes` the whole of the buffer that `name` is in.
    pub fn set_bytes(&mut self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        self.edit(|this| {
            let variable = this.locate(name)?;
            let memory = this.buffer(&variable)?;
            memory.resize(bytes.len() as u64)?;
            for (offset, &byte) in (0..).zip(bytes) {
                memory.write(offset, Number::from_bits(Scalar::U8, byte.into()), State::Defined);
            }
            Ok(())
        })
    }

    /// Gives a texture or a storage image. Its levels are made from it. A storage image that is given none starts as
    /// zeros, with a texel for each invocation.
    pub fn set_image(&mut self, name: &str, image: &Image) -> Result<(), Error> {
        self.edit(|this| match this.slot(name)? {
            (Class::Image(ty), resource) => {
                let mut texture = image
                    .to_texture(ty)
                    .map_err(|error| problem(format!("`{name}`: {}", error.message)))?;
                texture.sampler = this.samplers[resource].lower();
                this.resources[resource] = Resource::Texture(texture);
                Ok(())
            }
            _ => Err(problem(format!("`{name}` is not an image"))),
        })
    }

    /// Sets a sampler, or that of a combined image.
    pub fn set_sampler(&mut self, name: &str, sampler: Sampler) -> Result<(), Error> {
        self.edit(|this| {
            let (_, resource) = this.slot(name)?;
            this.samplers[resource] = sampler;
            match &mut this.resources[resource] {
                Resource::Sampler(place) | Resource::Texture(Texture { sampler: place, .. }) => {
                    *place = sampler.lower()
                }
                Resource::Missing => {}
                Resource::Buffer(_) => return Err(problem(format!("`{name}` is not a sampler"))),
            }
            Ok(())
        })
    }

    /// Has `progress` told, from any thread, how many workgroups or tiles of a run are done, and of how many.
    pub fn on_progress(&mut self, progress: impl Fn(u64, u64) + Send + Sync + 'static) {
        self.progress = Box::new(progress);
    }

    /// Runs so many workgroups of a compute shader.
    pub fn dispatch(&mut self, groups: [u32; 3]) -> Result<Report, Error> {
        self.launch(Stage::Compute, groups)
    }

    /// Runs a vertex shader on so many vertices.
    pub fn draw(&mut self, vertices: u32) -> Result<Report, Error> {
        self.launch(Stage::Vertex, [vertices, 1, 1])
    }

    /// Runs a fragment shader on every pixel of a picture, which [`Self::picture`] then gives.
    ///
    /// ```
    /// use hachure::run::{RunOptions, Runner};
    /// use hachure::{ReadOptions, Shader};
    ///
    /// let source = "@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f { return vec4f(uv, 0, 1); }";
    /// let shader = Shader::read("ramp.wgsl", source.as_bytes(), &ReadOptions::default())?;
    /// let mut runner = Runner::new(&shader, &RunOptions::default())?;
    /// runner.render(2, 2)?;
    /// assert_eq!(runner.picture(0)?.texel([1, 0, 0]), Some([0.75, 0.25, 0.0, 1.0]));
    /// # Ok::<(), hachure::Error>(())
    /// ```
    pub fn render(&mut self, width: u32, height: u32) -> Result<Report, Error> {
        self.launch(Stage::Fragment, [width, height, 1])
    }

    /// What `printf` wrote in the last run, even if that failed: a string for each call, workgroup after workgroup.
    pub fn printed(&self) -> &[String] {
        &self.printed
    }

    /// The value of a buffer, an image, an output, or a part of one. An output is a list with a value for each vertex,
    /// or a list of rows of fragments. What is undefined is null, which an `Option` can take.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Result<T, Error> {
        serde_json::from_str(&self.json(name)?)
            .map_err(|error| self.loaded.failure(&problem(format!("`{name}`: {error}"))))
    }

    /// What [`Self::get`] gives, as JSON. NaN and the infinities are strings.
    pub fn json(&self, name: &str) -> Result<String, Error> {
        self.look(|| self.locate(name).and_then(|variable| self.show(&variable)))
    }

    /// One JSON object with the storage buffers that the shader may write, and the outputs of a vertex shader.
    pub fn results(&self) -> Result<String, Error> {
        let slots = &self.loaded.program.slots;
        let is_result = |variable: &&Variable| match variable.home {
            Home::Resource { slot, .. } => {
                slots[slot].class == Class::Storage && slots[slot].is_writable && slots[slot].is_used
            }
            home => matches!(home, Home::Output(_)) && self.stage() == Stage::Vertex,
        };
        self.look(|| {
            let results = self.variables.declared.iter().filter(is_result);
            let shown = results.map(|it| Ok((it.name.as_str(), self.show(&self.sized(it.clone()))?)));
            Ok(json::object(&mut shown.collect::<Result<Vec<_>>>()?.into_iter()))
        })
    }

    /// The whole of the buffer that `name` is in.
    pub fn bytes(&self, name: &str) -> Result<Vec<u8>, Error> {
        self.look(|| match &self.resources[self.slot(name)?.1] {
            Resource::Buffer(memory) => Ok((0..)
                .map_while(|offset| memory.read(offset, Scalar::U8))
                .map(|(byte, _)| byte.bits() as u8)
                .collect()),
            _ => Err(problem(format!("`{name}` is not a buffer"))),
        })
    }

    /// The first level of an image.
    pub fn image(&self, name: &str) -> Result<Image, Error> {
        self.look(|| match &self.resources[self.slot(name)?.1] {
            Resource::Texture(texture) => Ok(Image::from_texture(texture)),
            _ => Err(problem(format!("`{name}` holds no image"))),
        })
    }

    /// The names of the storage images that the shader may write.
    pub fn storage_images(&self) -> Vec<String> {
        let slots = self
            .loaded
            .program
            .slots
            .iter()
            .filter(|it| it.is_writable && it.is_used && it.class != Class::Storage);
        slots.map(|slot| slot.title()).collect()
    }

    /// The colours that a fragment shader gave at an output location. A discarded fragment is transparent black.
    pub fn picture(&self, location: u32) -> Result<Image, Error> {
        let outputs = &self.loaded.program.outputs;
        let port = |place| outputs.ports.iter().find(|port| port.place == place);
        let channels = [0, 1, 2, 3].map(|component| port(Place::Location { location, component, index: 0 }));
        let is_written = channels.iter().any(Option::is_some);
        let discarded = match port(Place::Discarded) {
            Some(discarded) if is_written => discarded,
            _ => {
                let error = problem(format!("the shader has no colour output at location {location}"));
                return Err(self.loaded.failure(&error));
            }
        };
        Ok(Image::from_fn(self.extent, |[x, y, _]| {
            let record = (u64::from(y) * u64::from(self.extent[0]) + u64::from(x)) * outputs.size;
            let read = |port: &interp::Port| {
                self.outputs
                    .read(record + port.offset, port.scalar)
                    .map_or(0.0, |it| it.0.to_float() as f32)
            };
            let missing = [0.0, 0.0, 0.0, 1.0 - read(discarded)];
            [0, 1, 2, 3].map(|channel| channels[channel].map_or(missing[channel], read))
        }))
    }

    /// This and [`Self::look`] give an error its place in the source.
    fn edit<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T, Error> {
        work(self).map_err(|error| self.loaded.failure(&error))
    }

    fn look<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T, Error> {
        work().map_err(|error| self.loaded.failure(&error))
    }

    fn slot(&self, name: &str) -> Result<(Class, usize)> {
        match self.variables.find(name, |home| matches!(home, Home::Resource { .. }))?.0.home {
            Home::Resource { slot, resource } => Ok((self.loaded.program.slots[slot].class, resource)),
            _ => Err(problem(format!("`{name}` is not a resource"))),
        }
    }

    /// Gives an image or an output the shape that it has now.
    fn sized(&self, mut variable: Variable) -> Variable {
        let ([width, height, _], stride) = (self.extent, self.loaded.program.outputs.size);
        match variable.home {
            Home::Resource { resource, .. } => {
                if let Resource::Texture(texture) = &self.resources[resource] {
                    variable.shape = texture.shape();
                }
            }
            _ => {
                variable.shape = Shape::array(variable.shape, Some(width), stride);
                if self.stage() == Stage::Fragment {
                    variable.shape = Shape::array(variable.shape, Some(height), stride * u64::from(width));
                }
            }
        }
        variable
    }

    fn locate(&self, name: &str) -> Result<Variable> {
        let (variable, path) = self.variables.find(name, |home| !matches!(home, Home::Input(_)))?;
        let size = self.memory(&variable)?.size();
        self.sized(variable).follow(path, size)
    }

    fn memory(&self, variable: &Variable) -> Result<&Memory> {
        match variable.home {
            Home::Resource { resource, .. } => self.resources[resource].memory(),
            _ => Some(&self.outputs),
        }
        .ok_or_else(|| problem(format!("`{}` is a sampler, or an image that has not been given", variable.name)))
    }

    fn buffer(&mut self, variable: &Variable) -> Result<&mut Memory> {
        if let Home::Resource { resource, .. } = variable.home
            && let Resource::Buffer(memory) = &mut self.resources[resource]
        {
            return Ok(memory);
        }
        Err(problem(format!("`{}` is not a buffer", variable.name)))
    }

    fn show(&self, variable: &Variable) -> Result<String> {
        Ok(json::load(self.memory(variable)?, variable.offset, &variable.shape))
    }

    fn set_value(&mut self, name: &str, value: Value) -> Result<()> {
        match self.variables.find(name, |home| !matches!(home, Home::Output(_)))? {
            (Variable { home: Home::Input(field), .. }, "") => self.inputs[field] = Some(value),
            (Variable { home: Home::Input(_), .. }, _) => {
                return Err(problem(format!("`{name}`: an input is set as a whole")));
            }
            (variable, path) => {
                let memory = self.buffer(&variable)?;
                let variable = variable.follow(path, memory.size())?;
                json::store(memory, variable.offset, &variable.shape, &value, name)?;
            }
        }
        Ok(())
    }

    fn launch(&mut self, stage: Stage, extent: [u32; 3]) -> Result<Report, Error> {
        let outcome = self.edit(|this| {
            if stage != this.stage() {
                return Err(problem(format!("this is a {} shader", this.loaded.program.stage.name())));
            }
            let program = &this.loaded.program;
            supply::size_resources(program, &mut this.resources, extent)?;
            let inputs = &supply::input_records(program, &this.inputs, extent[0])?;
            let (resources, settings, progress) = (&this.resources, this.settings, &this.progress);
            Launch { program, resources, extent, inputs, settings, progress }.run()
        })?;
        (self.outputs, self.extent, self.printed) = (outcome.outputs, extent, outcome.printed);
        let warnings = outcome
            .faults
            .iter()
            .chain(&outcome.failure)
            .map(|it| self.loaded.resolve(&it.diagnostic))
            .collect();
        if outcome.failure.is_some() {
            Err(Error { diagnostics: warnings })
        } else {
            Ok(Report { warnings })
        }
    }
}
