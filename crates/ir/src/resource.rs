//! What HLSL says about a resource and its type does not: its kind, its texel, and where it asks to be bound.

use std::fmt;

use crate::Scalar;

/// Direct3D numbers each class by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RegisterClass {
    #[default]
    ConstantBuffer,
    Sampler,
    ShaderResource,
    UnorderedAccess,
}

impl RegisterClass {
    pub const ALL: [Self; 4] = [Self::ConstantBuffer, Self::Sampler, Self::ShaderResource, Self::UnorderedAccess];

    pub fn letter(self) -> char {
        match self {
            Self::ConstantBuffer => 'b',
            Self::Sampler => 's',
            Self::ShaderResource => 't',
            Self::UnorderedAccess => 'u',
        }
    }

    pub fn of_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|class| class.letter() == letter)
    }
}

/// Where Direct3D binds a resource. An array takes the following numbers too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register {
    pub class: RegisterClass,
    pub space: u32,
    pub number: u32,
}

/// As in HLSL.
impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { class, space, number } = *self;
        let letter = class.letter();
        match space {
            0 => write!(f, "register({letter}{number})"),
            _ => write!(f, "register({letter}{number}, space{space})"),
        }
    }
}

/// A resource as HLSL declares it. A global that is an array of resources has one of these for all its elements.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Resource {
    pub kind: ResourceKind,
    /// This tells a writable view from a read-only one.
    pub class: RegisterClass,
    /// Whether the rasterizer orders the accesses to it.
    pub is_ordered: bool,
    /// Only a texture has one.
    pub texel: Option<Texel>,
    pub role: ResourceRole,
    /// Counts the declarations of resources. The globals that come of one, as of a struct, share its number.
    pub declaration: u32,
    pub request: BindingRequest,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ResourceKind {
    #[default]
    ConstantBuffer,
    /// Laid out as a constant buffer, and bound as a texture.
    TextureBuffer,
    /// Also a typed buffer.
    Texture,
    Sampler,
    ComparisonSampler,
    /// A block whose one member is the array of its elements. If the code counts, it has a
    /// [`counter`](crate::GlobalData::counter).
    Structured,
    /// A structured buffer that is only written where its counter has just been stepped up.
    Append,
    /// A structured buffer that is only read where its counter has just been stepped down.
    Consume,
    /// A block whose one member is an array of words.
    ByteAddress,
    AccelerationStructure,
}

impl ResourceKind {
    pub fn is_structured(self) -> bool {
        matches!(self, Self::Structured | Self::Append | Self::Consume)
    }
}

/// How a resource came to be declared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ResourceRole {
    /// As a variable, or as an element of an array that was flattened.
    #[default]
    Variable,
    /// As a `cbuffer` or a `tbuffer`, whose members stand by themselves.
    Block,
    /// As the buffer of the uniforms that are outside any.
    LooseUniforms,
    /// As a member of a struct.
    Member,
    /// As a view of a descriptor heap.
    Heap,
}

/// The type in a texture's angle brackets. Operations on images always work on four lanes of 32 or 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Texel {
    pub scalar: Scalar,
    pub lanes: u32,
    pub range: TexelRange,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum TexelRange {
    #[default]
    Full,
    /// From 0 to 1.
    Unorm,
    /// From -1 to 1.
    Snorm,
}

/// What the source says about where a resource is bound. Numbering fills in the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BindingRequest {
    /// The class as it is written, which older dialects do not hold to the resource's own, and the number.
    pub register: Option<(RegisterClass, u32)>,
    pub space: Option<u32>,
    pub set: Option<u32>,
    pub binding: Option<u32>,
    pub counter_binding: Option<u32>,
    /// Whether it is one half of a combined image and sampler.
    pub is_combined: bool,
}
