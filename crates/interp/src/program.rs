//! An entry point that is ready to run, and what it takes from the host and gives back.

use std::sync::Arc;

use base::{Name, Span};
use ir::{Binding, BuiltIn, ImageType, Scalar, Stage};

use crate::code::{Register, Step};
use crate::{Field, Memory, Sampler, Shape, Texture};

#[derive(Debug)]
pub struct Program {
    pub stage: Stage,
    /// Ones, unless it is a compute shader.
    pub workgroup_size: [u32; 3],
    pub slots: Vec<Slot>,
    /// How many [`Resource`]s a launch takes.
    pub resource_count: usize,
    /// Those that the code uses. Built-in ones have no place in the record.
    pub inputs: Varyings,
    pub outputs: Varyings,
    pub(crate) code: Code,
}

#[derive(Debug, Default)]
pub(crate) struct Code {
    pub steps: Vec<Step>,
    pub spans: Vec<Span>,
    /// For each step, the first one from there on at which an invocation may be waiting.
    pub stops: Vec<usize>,
    pub start: usize,
    pub labels: usize,
    pub registers: usize,
    /// The registers that hold the same bits for ever.
    pub constants: Vec<(Register, u64)>,
    pub shared_size: u64,
    /// Whether the shader asks for the workgroup's memory to start as zeros.
    pub zeroes_shared: bool,
    /// Whether invocations see their neighbours in a quad or a subgroup.
    pub is_convergent: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Uniform,
    Storage,
    PushConstants,
    /// With or without a sampler, or for storage.
    Image(ImageType),
    Sampler,
}

/// A variable of the shader that stands for one or more resources. Buffers at one binding share theirs.
#[derive(Debug)]
pub struct Slot {
    /// Empty for a block whose members are global names.
    pub name: Name,
    /// The name of a buffer's type.
    pub block: Name,
    pub class: Class,
    pub binding: Option<Binding>,
    pub is_used: bool,
    pub is_writable: bool,
    /// Of one buffer.
    pub shape: Arc<Shape>,
    pub resources: std::ops::Range<usize>,
}

impl Slot {
    /// What messages call it.
    pub fn title(&self) -> String {
        match ([&self.name, &self.block].into_iter().find(|name| !name.is_empty()), self.binding) {
            (Some(name), _) => name.to_string(),
            (None, Some(Binding { set, binding })) => format!("{set}:{binding}"),
            (None, None) => "push_constants".into(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub enum Resource {
    /// Touching it is an error; but a sampler has a default.
    #[default]
    Missing,
    Buffer(Memory),
    Texture(Texture),
    Sampler(Sampler),
}

impl Resource {
    pub fn memory(&self) -> Option<&Memory> {
        match self {
            Self::Buffer(memory) | Self::Texture(Texture { memory, .. }) => Some(memory),
            _ => None,
        }
    }
}

/// A stage's inputs or outputs. The host sees them as a record for each invocation.
#[derive(Debug, Default)]
pub struct Varyings {
    pub fields: Vec<Field>,
    pub size: u64,
    pub ports: Vec<Port>,
}

/// One scalar of an input or an output.
#[derive(Clone, Copy, Debug)]
pub struct Port {
    pub place: Place,
    pub scalar: Scalar,
    /// In the record.
    pub offset: u64,
    pub(crate) is_flat: bool,
    pub(crate) register: Register,
}

/// What links a scalar to another stage's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// `index` is the source of dual-source blending.
    Location { location: u32, component: u32, index: u32 },
    /// That scalar of a built-in variable.
    BuiltIn(BuiltIn, u32),
    /// Whether a fragment was discarded.
    Discarded,
}
