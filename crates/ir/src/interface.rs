//! What a shader shows to the pipeline: globals with their bindings and locations, and entry points.

use base::{Name, Span};
use spirv::Decoration;

use crate::{BuiltIn, Const, ExecutionMode, FunctionId, MatrixOrder, Register, Resource, Type};

base::handle! {
    pub struct Global;
}

/// A variable outside any function.
///
/// A buffer points to a struct whose layout is marked as a block, or to arrays of such. A built-in is a global of its
/// own, never a member of a block; where a stage has one for each vertex or primitive, it is an array.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GlobalData {
    pub name: Name,
    /// A pointer type.
    pub ty: Type,
    pub initializer: Option<Const>,
    pub binding: Option<Binding>,
    /// Whether the binding is hachure's choice, since neither the source nor an option made one.
    pub is_binding_implicit: bool,
    /// Whether another entry point of the source uses it. It then keeps its slot from the rest, even once it is dropped.
    pub is_held: bool,
    /// Only where slots are settled before the module is raised.
    pub identity: Option<Identity>,
    /// Only in a module that was read for Direct3D, or is being raised to HLSL.
    pub register: Option<Register>,
    /// Only in a module that was read from HLSL or is being raised to it, and for the block of GLSL's loose uniforms.
    pub resource: Option<Resource>,
    /// Instead of a binding and a register.
    pub heap: Option<Heap>,
    pub io: Io,
    pub access: Access,
    /// Whether 16-bit precision will do.
    pub relaxed: bool,
    pub input_attachment: Option<u32>,
    /// The buffer that holds the hidden counter of an HLSL structured buffer.
    pub counter: Option<Global>,
    /// Those that no field above covers.
    pub decorations: Vec<Annotation<Decoration>>,
    pub span: Span,
}

/// Tells which resource a global stands for, in all the stages of a pipeline and whatever optimising has left of them.
/// What a back end makes of a resource, such as the sampler of a combined image, has that resource's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Identity {
    pub number: u32,
    /// The number of the sampler that OpenGL joins to a texture.
    pub sampler: Option<u32>,
    /// What any of that code does with it. The declaration must allow it all, since one host binding serves all.
    pub usage: Usage,
    /// Whether several stages declare it.
    pub is_shared: bool,
}

/// Where Vulkan binds a resource.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Binding {
    /// The descriptor set.
    pub set: u32,
    /// The number within the set.
    pub binding: u32,
}

/// Makes an array of resources without a length a view of a descriptor heap, from the heap's start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Heap {
    /// The bytes from one descriptor to the next; 0 for the size that the device gives this kind.
    pub stride: u32,
}

bitflags::bitflags! {
    /// Memory qualifiers of a buffer or a storage image.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Access: u8 {
        const READ_ONLY = 1;
        const WRITE_ONLY = 2;
        const COHERENT = 4;
        const VOLATILE = 8;
        const RESTRICT = 16;
        const ALIASED = 32;
    }
}

bitflags::bitflags! {
    /// What code does with a global.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Usage: u16 {
        /// Some instruction names it.
        const MENTIONED = 1;
        const READ = 1 << 1;
        const WRITTEN = 1 << 2;
        const ATOMIC = 1 << 3;
        /// Sampled or gathered without a reference. Said of both the image and the sampler, as is the next.
        const SAMPLED = 1 << 4;
        /// Sampled or gathered with a depth to compare with.
        const COMPARED = 1 << 5;
        /// The length of its last array, or the size of the image, is asked for.
        const MEASURED = 1 << 6;
        /// An input that is interpolated at a place of the shader's choice.
        const INTERPOLATED = 1 << 7;
    }
}

impl Usage {
    /// The part that decides how a resource is declared.
    pub fn lasting(self) -> Self {
        self & (Self::READ | Self::WRITTEN | Self::SAMPLED | Self::COMPARED)
    }
}

/// How a global or a member passes between stages.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Io {
    pub built_in: Option<BuiltIn>,
    pub location: Option<u32>,
    /// Whether the location is hachure's choice.
    pub is_location_implicit: bool,
    pub component: Option<u32>,
    /// The source of dual-source blending.
    pub index: Option<u32>,
    pub interpolation: Interpolation,
    pub sampling: Sampling,
    pub invariant: bool,
    pub patch: bool,
    pub per_primitive: bool,
    /// HLSL's name for it.
    pub semantic: Name,
    /// Only in a module that was read for Direct3D.
    pub element: Option<Element>,
}

/// The name of a semantic, and the index at its end, which is 0 if it is left out. `None` if that does not fit.
pub fn split_semantic(semantic: &str) -> (&str, Option<u32>) {
    let name = semantic.trim_end_matches(|last: char| last.is_ascii_digit());
    let digits = &semantic[name.len()..];
    (name, if digits.is_empty() { Some(0) } else { digits.parse().ok() })
}

/// An input or output as an element of one of Direct3D's signatures. Its type may be a boolean, a matrix or an array,
/// and each semantic of clip or cull distances is a global of its own, whose location is the semantic's index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Element {
    /// Signatures are packed, and stages linked, in the order of this number.
    pub position: u32,
    /// Which vectors of a matrix are the signature's rows.
    pub order: MatrixOrder,
    /// What `[[vk::location]]` says. A pipeline links by it where no semantic matches.
    pub stated_location: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Interpolation {
    #[default]
    Perspective,
    Linear,
    Flat,
    /// Not interpolated: an array of the primitive's vertices.
    PerVertex,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sampling {
    #[default]
    Center,
    Centroid,
    Sample,
}

/// A SPIR-V decoration or execution mode, whose operands are either literal `words` or `constants`. An undefined
/// constant stands for its type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Annotation<K> {
    pub kind: K,
    pub words: Vec<u32>,
    pub constants: Vec<Const>,
}

impl<K> Annotation<K> {
    pub fn new(kind: K, words: &[u32]) -> Self {
        Self { kind, words: words.to_vec(), constants: Vec::new() }
    }
}

macro_rules! stages {
    ($($stage:ident $model:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Stage {
            $($stage,)*
        }

        impl Stage {
            pub const ALL: &[Stage] = &[$(Stage::$stage,)*];

            pub fn model(self) -> spirv::ExecutionModel {
                match self {
                    $(Stage::$stage => spirv::ExecutionModel::$model,)*
                }
            }

            /// What messages call it.
            pub fn name(self) -> &'static str {
                match self {
                    $(Stage::$stage => $name,)*
                }
            }
        }
    };
}

stages! {
    Vertex Vertex "vertex",
    TessellationControl TessellationControl "tessellation control",
    TessellationEvaluation TessellationEvaluation "tessellation evaluation",
    Geometry Geometry "geometry",
    Fragment Fragment "fragment",
    Compute GLCompute "compute",
    Task TaskEXT "task",
    Mesh MeshEXT "mesh",
    TaskNv TaskNV "NV task",
    MeshNv MeshNV "NV mesh",
    RayGeneration RayGenerationKHR "ray generation",
    Intersection IntersectionKHR "intersection",
    AnyHit AnyHitKHR "any-hit",
    ClosestHit ClosestHitKHR "closest-hit",
    Miss MissKHR "miss",
    Callable CallableKHR "callable",
}

impl Stage {
    pub fn has_workgroups(self) -> bool {
        matches!(self, Self::Compute | Self::Task | Self::Mesh | Self::TaskNv | Self::MeshNv)
    }

    pub fn is_ray_tracing(self) -> bool {
        use Stage::{AnyHit, Callable, ClosestHit, Intersection, Miss, RayGeneration};
        matches!(self, RayGeneration | Intersection | AnyHit | ClosestHit | Miss | Callable)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct EntryPoint {
    pub name: Name,
    pub stage: Stage,
    /// It takes nothing and returns nothing.
    pub function: FunctionId,
    /// Its inputs and outputs, used or not, and any other global that should be listed though unused.
    pub interface: Vec<Global>,
    /// Three `u32` constants.
    pub workgroup_size: Option<[Const; 3]>,
    /// All but the workgroup size. A fragment shader's origin is the upper left unless a mode says otherwise.
    pub modes: Vec<Annotation<ExecutionMode>>,
    pub direct3d: Direct3dAttributes,
}

/// What HLSL says about an entry point, and Vulkan leaves to the pipeline.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Direct3dAttributes {
    /// In its own language, unparsed.
    pub root_signature: Option<Name>,
    /// Nothing; the size of a wave; or its least size, its greatest, and perhaps the best.
    pub wave_sizes: Vec<u32>,
    /// Whether helper invocations take part in the operations across a wave.
    pub includes_helper_lanes: bool,
    /// The bits of a float.
    pub max_tessellation_factor: Option<u32>,
}

impl EntryPoint {
    pub fn new(name: impl Into<Name>, stage: Stage, function: FunctionId) -> Self {
        Self {
            name: name.into(),
            stage,
            function,
            interface: Vec::new(),
            workgroup_size: None,
            modes: Vec::new(),
            direct3d: Direct3dAttributes::default(),
        }
    }

    /// The literal operands of `mode`, if the entry point has it.
    pub fn mode(&self, mode: ExecutionMode) -> Option<&[u32]> {
        self.modes.iter().find(|it| it.kind == mode).map(|it| it.words.as_slice())
    }

    /// Adds `mode`, or replaces its operands.
    pub fn set_mode(&mut self, mode: ExecutionMode, words: &[u32]) {
        self.modes.retain(|it| it.kind != mode);
        self.modes.push(Annotation::new(mode, words));
    }
}

impl crate::Module {
    /// How many locations an input or output of the type `ty` takes.
    pub fn location_count(&self, ty: Type) -> u32 {
        let mut count = 0u32;
        let mut pending = vec![(ty, 1u32)];
        // Structs that hold one another many times are far past any limit long before the end.
        for _ in 0..u16::MAX {
            let Some((ty, times)) = pending.pop() else { break };
            if let Some(scalar) = ty.scalar() {
                let each = ty.columns() * (scalar.bytes().max(4) * ty.lanes()).div_ceil(16);
                count = count.saturating_add(times.saturating_mul(each));
            } else if let crate::TypeData::Array { element, .. } = self.types.get(ty) {
                pending.push((element, times.saturating_mul(self.part_count(ty).unwrap_or(1))));
            } else {
                pending.extend(self.types.members(ty).iter().map(|member| (member.ty, times)));
            }
        }
        count
    }
}
