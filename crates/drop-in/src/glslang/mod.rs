//! The options of glslang, and of glslc and shaderc, which are built on it.

pub mod limits;

use hachure::glsl::{Client, ResourceClass as Glsl};
use hachure::hlsl::{Dialect, ResourceClass as Hlsl, Slot};
use hachure::{DebugInfo, Environment, Language, Optimization, ReadOptions, SpirvVersion, Stage, Target};

/// A kind of resource whose bindings are shifted together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    Image,
    Sampler,
    Texture,
    UniformBuffer,
    StorageBuffer,
    UnorderedAccess,
    CombinedSampler,
    AccelerationStructure,
}

impl Resource {
    /// What each language calls it, if it has such a thing.
    fn classes(self) -> (Option<Glsl>, Option<Hlsl>) {
        match self {
            Self::Image => (Some(Glsl::Image), Some(Hlsl::Image)),
            Self::Sampler => (Some(Glsl::Sampler), Some(Hlsl::Sampler)),
            Self::Texture => (Some(Glsl::Texture), Some(Hlsl::Texture)),
            Self::UniformBuffer => (Some(Glsl::UniformBuffer), Some(Hlsl::ConstantBuffer)),
            Self::StorageBuffer => (Some(Glsl::StorageBuffer), Some(Hlsl::StorageBuffer)),
            Self::UnorderedAccess => (None, Some(Hlsl::UnorderedAccess)),
            Self::CombinedSampler => (Some(Glsl::CombinedSampler), None),
            Self::AccelerationStructure => (Some(Glsl::AccelerationStructure), None),
        }
    }
}

/// Something that is asked of the bindings.
#[derive(Clone, Debug)]
pub enum Binding {
    /// In one set, or in all.
    Shift { resource: Resource, set: Option<u32>, amount: u32 },
    /// A register of HLSL, such as `t3`, goes in a slot.
    Register { name: String, slot: Slot },
    /// The set of the resources that name none.
    DefaultSet(u32),
}

impl Binding {
    pub fn register(name: &str, set: &str, binding: &str) -> Result<Self, String> {
        let number = |word: &str| {
            word.parse()
                .map_err(|_| format!("`{word}` is not the number of a set or a binding"))
        };
        Ok(Self::Register { name: name.into(), slot: Slot { set: number(set)?, binding: number(binding)? } })
    }
}

/// What has been asked for, before the language and the stage of an input are known.
#[derive(Clone, Debug)]
pub struct Options {
    /// These two hold whatever means the same for every input.
    pub read: ReadOptions,
    pub write: hachure::Options,
    /// The API's own version of SPIR-V.
    pub environment: Option<Environment>,
    /// The version to write instead.
    pub spirv: Option<Environment>,
    /// Each is for one stage, or for all.
    pub bindings: Vec<(Option<Stage>, Binding)>,
    pub auto_bind: bool,
    pub combine_samplers: bool,
    pub invert_y: bool,
    pub preserve_bindings: bool,
    /// Whether `discard` ends the invocation in SPIR-V 1.6 too.
    pub discard_terminates: bool,
    /// Whether HLSL keeps its unused inputs and resources, as it does if glslang's optimiser is off.
    pub keep_unused: bool,
    /// Whether optimising also strips, unless debug information is asked for.
    strips: bool,
}

/// How to compile one input.
pub struct Settled {
    pub read: ReadOptions,
    pub write: hachure::Options,
    pub environment: Option<Environment>,
}

impl Options {
    /// The defaults of glslang's command.
    pub fn glslang() -> Self {
        let mut read = ReadOptions::default();
        read.hlsl.dialect = Dialect::Glslang;
        read.glsl.default_version = Some("100".into());
        read.glsl.glslang.client = Client::OpenGlSource;
        read.glsl.glslang.forces_stage = true;
        read.glsl.glslang.limits = limits::of_glslang();
        // The shift of textures is not for these.
        read.glsl.shift(Glsl::CombinedSampler, None, 0);
        read.glsl.shift(Glsl::AccelerationStructure, None, 0);
        Self {
            read,
            write: hachure::Options::default(),
            environment: None,
            spirv: None,
            bindings: Vec::new(),
            auto_bind: false,
            combine_samplers: false,
            invert_y: false,
            preserve_bindings: false,
            discard_terminates: false,
            keep_unused: false,
            strips: false,
        }
    }

    /// The defaults of glslc and shaderc.
    pub fn shaderc() -> Self {
        let mut options = Self { strips: true, ..Self::glslang() };
        let glsl = &mut options.read.glsl;
        glsl.default_version = Some("110".into());
        glsl.glslang.client = Client::Vulkan;
        glsl.glslang.forces_stage = false;
        glsl.glslang.limits = limits::ALL.to_vec();
        options
    }

    /// Defines a macro, or redefines it. Without `=` it is empty, where C's would be 1.
    pub fn define(&mut self, definition: &str) {
        let (name, body) = definition.split_once('=').unwrap_or((definition, ""));
        self.undefine(name);
        self.read.defines.push((name.into(), body.into()));
    }

    pub fn undefine(&mut self, name: &str) {
        self.read.defines.retain(|(defined, _)| defined != name);
    }

    /// Whether [`Self::settle`] must be told the stage that the source declares.
    pub fn depends_on_stage(&self) -> bool {
        self.bindings.iter().any(|(stage, _)| stage.is_some())
    }

    pub fn settle(&self, language: Language, stage: Option<Stage>) -> Result<Settled, String> {
        let (mut read, mut write) = (self.read.clone(), self.write.clone());
        let version = self.spirv.or(self.environment).map_or(SpirvVersion::V1_0, Environment::version);
        let environment = Some(Environment::universal(version));
        (read.language, read.stage) = (Some(language), stage);
        read.prepare_for([&Target::Spirv(environment)]);
        if language == Language::SpirvAssembly {
            let mut read = ReadOptions::default();
            (read.language, read.assembly.version) = (Some(language), Some(version));
            return Ok(Settled { read, write: hachure::Options::default(), environment: None });
        }
        for (_, binding) in self.bindings.iter().filter(|(only, _)| only.is_none() || *only == stage) {
            self.bind(&mut read, binding)?;
        }
        let is_optimized = write.optimization != Optimization::None;
        write.edits.drop_unused_inputs = is_optimized;
        write.edits.keep_unused_resources = self.preserve_bindings;
        write.edits.strip_debug |= is_optimized && self.strips && write.spirv.debug == DebugInfo::None;
        if language == Language::Hlsl {
            self.settle_hlsl(&mut read, &mut write, version)?;
        } else {
            // GLSL's entry point is always `main`.
            read.entry = None;
            read.glsl.auto_map_bindings = self.auto_bind;
            let glslang = &mut read.glsl.glslang;
            glslang.combines_samplers = self.combine_samplers;
            glslang.demotes = version >= SpirvVersion::V1_6 && !self.discard_terminates;
            glslang.keeps_uncalled &= !is_optimized;
            write.edits.flip_y = self.invert_y;
        }
        Ok(Settled { read, write, environment })
    }

    fn settle_hlsl(
        &self,
        read: &mut ReadOptions,
        write: &mut hachure::Options,
        version: SpirvVersion,
    ) -> Result<(), String> {
        let refused = [
            (read.glsl.glslang.client == Client::OpenGl, "HLSL for OpenGL"),
            (self.keep_unused && read.glsl.glslang.keeps_uncalled, "keeping HLSL's uncalled functions"),
            (
                self.discard_terminates && version >= SpirvVersion::V1_6,
                "ending HLSL's `discard` in SPIR-V 1.6",
            ),
        ];
        if let Some((_, what)) = refused.iter().find(|it| it.0) {
            return Err(format!("{what} is not supported"));
        }
        read.hlsl.auto_map_bindings = self.auto_bind;
        read.hlsl.combine_samplers = self.combine_samplers;
        read.hlsl.invert_y = self.invert_y;
        read.hlsl.preserve_bindings = self.preserve_bindings || self.keep_unused;
        write.edits.drop_unused_inputs = !self.keep_unused;
        Ok(())
    }

    fn bind(&self, read: &mut ReadOptions, binding: &Binding) -> Result<(), String> {
        let is_hlsl = read.language == Some(Language::Hlsl);
        match *binding {
            Binding::Shift { resource, set, amount } => match resource.classes() {
                (_, Some(class)) if is_hlsl => read.hlsl.shift(class, set, amount),
                (Some(class), _) if !is_hlsl => read.glsl.shift(class, set, amount),
                (Some(Glsl::CombinedSampler), _) if self.combine_samplers || read.hlsl.dx9_compatible => {
                    return Err("shifting HLSL's combined samplers is not supported".into());
                }
                // The language has nothing to shift.
                _ => {}
            },
            Binding::Register { ref name, slot } if is_hlsl => {
                let mut letters = name.chars();
                let class = letters.next().and_then(Hlsl::of_register);
                let (class, number) = class
                    .zip(letters.as_str().parse().ok())
                    .ok_or(format!("`{name}` is not a register"))?;
                read.hlsl.bind_register(class, number, 0, slot);
            }
            // GLSL has no registers.
            Binding::Register { .. } => {}
            Binding::DefaultSet(set) => (read.hlsl.default_set, read.glsl.glslang.default_set) = (set, set),
        }
        Ok(())
    }
}

/// The stage that a line `#pragma shader_stage(...)` of `source` names.
pub fn declared_stage(source: &[u8]) -> Option<Stage> {
    String::from_utf8_lossy(source).lines().find_map(|line| {
        let line: String = line.split_whitespace().collect();
        match line.strip_prefix("#pragmashader_stage(")?.split_once(')')?.0 {
            "intersect" => Some(Stage::Intersection),
            "closest" => Some(Stage::ClosestHit),
            name => name.parse().ok(),
        }
    })
}
