//! The shader models, and the choices that only HLSL has.

use std::borrow::Cow;
use std::fmt;

use ir::{BuiltIn, Module, Op, Stage, TypeData};

/// The options of the HLSL target.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The oldest shader model that must accept the output.
    pub version: Version,
    /// Writes `[[vk::binding]]`, `[[vk::location]]` and the like, so that the text compiles back to the same interface.
    pub vulkan_attributes: bool,
    /// Writes a later shader model than `version` if the stage, tracing rays or asking for helper invocations needs one.
    pub raise_version: bool,
    /// Gives 16-bit integers types of their own, for a compiler that is given `-enable-16bit-types`.
    pub native_16_bit_types: bool,
    /// Names constant buffers, their members, split samplers and added buffers as SPIRV-Cross does.
    pub spirv_cross_names: bool,

    /// The resources whose registers are left to the compiler.
    pub automatic_registers: Vec<RegisterKind>,
    /// Declares each uniform buffer, and the push constants, as a loose array of vectors.
    pub flatten_uniform_buffers: bool,
    /// Declares read-only storage buffers as writable, so that they are bound like the others.
    pub writable_buffers: bool,
    /// Declares read-only storage images as textures.
    pub read_only_images_as_textures: bool,
    /// Declares a storage buffer as a `StructuredBuffer` if the module's reflection says that it was one.
    pub structured_buffers: bool,
    /// Reads the draw's first vertex and first instance from a constant buffer, and counts the indices from those.
    pub draw_bases: bool,
    /// The space and the register of that buffer.
    pub draw_bases_binding: Option<ir::Binding>,
    /// Takes the coordinate within a point, which HLSL lacks, to be the point's centre without a warning.
    pub central_point_coordinate: bool,

    /// Gives inputs and outputs `TEXCOORDn` by location, even if they came with semantics.
    pub ignore_semantics: bool,
    /// Semantics for inputs of a vertex shader.
    pub attribute_semantics: Vec<(Attribute, String)>,
    /// Gives the columns of a matrix attribute the semantics `TEXCOORD2_0`, `TEXCOORD2_1` and so on.
    pub subscript_matrix_attributes: bool,
    /// Keeps an input or output that is an array, a matrix or a struct in one member of the signature where it can.
    pub whole_varyings: bool,
}

/// Resources that are bound alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RegisterKind {
    /// Those that have no binding: the push constants, and the buffers that the back end adds.
    Unbound,
    /// Those in `b` registers.
    ConstantBuffer,
    /// Those in `t` registers.
    ShaderResource,
    /// Those in `u` registers.
    UnorderedAccess,
    /// Those in `s` registers.
    Sampler,
}

/// An input of a vertex shader.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Attribute {
    /// The one at this location.
    At(u32),
    /// The one with this name.
    Named(String),
}

impl Attribute {
    /// Whether it means `input`.
    #[doc(hidden)]
    pub fn is(&self, input: &ir::GlobalData) -> bool {
        match self {
            Self::At(location) => input.io.location == Some(*location),
            Self::Named(name) => input.name == *name,
        }
    }
}

/// A shader model, from `4.0` to `6.8`. The default is `6.0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(#[doc(hidden)] pub u32, #[doc(hidden)] pub u32);

impl Version {
    /// That shader model, if there is one.
    pub fn new(major: u32, minor: u32) -> Option<Self> {
        matches!((major, minor), (4 | 5, 0..=1) | (6, 0..=8)).then_some(Self(major, minor))
    }

    /// The number before the point.
    pub fn major(self) -> u32 {
        self.0
    }

    /// The number after it.
    pub fn minor(self) -> u32 {
        self.1
    }
}

impl Default for Version {
    fn default() -> Self {
        Self(6, 0)
    }
}

impl std::str::FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let version = crate::settings::major_and_minor(text).and_then(|(major, minor)| Self::new(major, minor));
        version.ok_or_else(|| format!("`{text}` is no shader model: use 4.0, 4.1, 5.0, 5.1, or 6.0 to 6.8"))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "shader model {}.{}", self.0, self.1)
    }
}

impl Options {
    /// Refuses `what` before the shader model that brought it.
    #[doc(hidden)]
    pub fn require(&self, what: &str, first: Version) -> base::Result<()> {
        if self.version >= first {
            return Ok(());
        }
        let error = base::Diagnostic::error(base::Span::NONE, format!("{} cannot express {what}", self.version));
        Err(error.hint(format!("{first} can")))
    }

    /// Like [`Self::require`], for what glslang takes to Vulkan whatever the shader model.
    #[doc(hidden)]
    pub fn require_for_direct3d(&self, what: &str, first: Version) -> base::Result<()> {
        if self.vulkan_attributes { Ok(()) } else { self.require(what, first) }
    }

    /// These options, with the shader model that `module` is written for.
    #[doc(hidden)]
    pub fn for_module(&self, module: &Module) -> Cow<'_, Self> {
        if !self.raise_version {
            return Cow::Borrowed(self);
        }
        let stage = module.entry_points.first().map_or(Stage::Vertex, |entry| entry.stage);
        let traces_rays = module
            .types
            .handles()
            .any(|ty| module.types.get(ty) == TypeData::AccelerationStructure);
        let asks_for_helpers = module
            .globals
            .values()
            .any(|data| data.io.built_in == Some(BuiltIn::HelperInvocation))
            || module
                .functions
                .values()
                .any(|function| function.may_hold(|op| op == Op::IsHelper));
        let needed = if asks_for_helpers {
            Version(6, 6)
        } else if matches!(stage, Stage::Task | Stage::TaskNv | Stage::Mesh) || stage.is_ray_tracing() || traces_rays {
            Version(6, 5)
        } else {
            self.version
        };
        Cow::Owned(Self { version: self.version.max(needed), ..self.clone() })
    }

    /// Whether registers have spaces, and arrays of resources can be indexed freely.
    #[doc(hidden)]
    pub fn has_spaces(&self) -> bool {
        self.version >= Version(5, 1)
    }

    /// Whether the output is for FXC, which stops at shader model 5.1.
    #[doc(hidden)]
    pub fn is_for_fxc(&self) -> bool {
        self.version < Version(6, 0)
    }
}
