//! What a user can ask of the HLSL front end.

use std::borrow::Cow;

use ir::{Platform, RegisterClass};

use crate::dialect::{Dialect, Rules};

/// The rules by which buffers are laid out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BufferLayout {
    /// std140 and std430, with vectors aligned as their scalars unless they would straddle 16 bytes.
    #[default]
    Relaxed,
    /// Strict std140 and std430.
    OpenGl,
    /// Direct3D's own, for constant and for structured buffers.
    DirectX,
    /// Everything is aligned as its largest scalar.
    Scalar,
}

/// A kind of resource, whose bindings can be shifted together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ResourceClass {
    /// Register `b`.
    ConstantBuffer,
    /// Register `t`.
    Texture,
    /// Register `s`.
    Sampler,
    /// Register `u`.
    UnorderedAccess,
    /// In glslang's dialect, a writable texture or typed buffer, unless resources are shifted by register class.
    Image,
    /// Likewise a structured, byte address or texture buffer.
    StorageBuffer,
}

impl ResourceClass {
    /// The class of a register, by its letter.
    pub fn of_register(letter: char) -> Option<Self> {
        RegisterClass::of_letter(letter.to_ascii_lowercase()).map(Self::of_class)
    }

    pub(crate) fn of_class(class: RegisterClass) -> Self {
        match class {
            RegisterClass::ConstantBuffer => Self::ConstantBuffer,
            RegisterClass::Sampler => Self::Sampler,
            RegisterClass::ShaderResource => Self::Texture,
            RegisterClass::UnorderedAccess => Self::UnorderedAccess,
        }
    }
}

/// A descriptor set and a binding in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// The descriptor set.
    pub set: u32,
    /// The binding in it.
    pub binding: u32,
}

/// One call of [`Options::shift`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shift {
    pub class: ResourceClass,
    pub space: Option<u32>,
    pub amount: u32,
}

/// Options for HLSL input. The defaults are those of DXC.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    pub dialect: Dialect,
    /// The API to read for. The options that concern Vulkan's layouts and bindings have no effect on Direct3D.
    #[doc(hidden)]
    pub platform: Platform,
    /// Whether the target always optimises, so that a local which is never assigned need not be loaded.
    #[doc(hidden)]
    pub forwards_locals: bool,
    /// The year of the language: 2016, 2017, 2018 or 2021, or 2028 for the draft called 202x.
    pub version: u32,
    /// The major and minor numbers. The predefined macros show them, and from 6.6 on a flat group has square quads.
    pub shader_model: (u32, u32),
    /// The version of SPIR-V that the output is meant for. From 1.6 on, `discard` only demotes the invocation.
    pub spirv_version: (u8, u8),
    /// Compile every function that has a `[shader]` attribute or is exported.
    pub library: bool,
    /// Make `half` and the `min16` types 16 bits wide, and allow `float16_t` and its kin.
    pub enable_16bit_types: bool,
    /// Store matrices row by row unless they say otherwise.
    pub row_major: bool,
    pub layout: BufferLayout,
    /// Read and write the matrices of a byte address buffer row by row.
    pub legacy_buffer_matrix_order: bool,
    /// Expand the operands of `##` before joining them, as FXC does.
    pub legacy_macro_expansion: bool,
    /// Negate the `y` of the position that a stage writes.
    pub invert_y: bool,
    /// Give a pixel shader `w` in `SV_Position`, as Direct3D does, and not its reciprocal.
    pub dx_position_w: bool,
    /// Count `SV_VertexID` from the first vertex of the draw.
    pub nonzero_base_vertex: bool,
    /// Count `SV_InstanceID` from the first instance of the draw.
    pub nonzero_base_instance: bool,
    /// Number inputs and outputs in the alphabetical order of their semantics.
    pub alphabetical_locations: bool,
    /// Keep the resources that no code uses.
    pub preserve_bindings: bool,
    /// Make each element of an array of resources a resource with a binding of its own.
    pub flatten_resource_arrays: bool,
    /// The set of a resource that names no register space.
    pub default_set: u32,
    /// Shift the bindings of resources without a register too.
    pub shift_implicit_bindings: bool,
    /// In glslang's dialect, give each resource without a register a free binding, and not binding 0.
    pub auto_map_bindings: bool,
    /// In glslang's dialect, shift by the four classes of registers, and not by the kinds of Vulkan's descriptors.
    pub shift_by_register_class: bool,
    /// Neither fuse nor reorder arithmetic, as if everything were `precise`.
    pub precise: bool,
    /// Warn where a vector or a matrix is truncated implicitly.
    pub warn_of_truncation: bool,
    /// Make every texture a combined image and sampler, and drop the samplers.
    pub combine_samplers: bool,
    /// Read `sampler2D`, `tex2D`, `POSITION`, `COLOR` and the like as Direct3D 9 did.
    pub dx9_compatible: bool,
    /// Assume that no float is NaN or infinite.
    pub finite_math: bool,
    /// Let `discard` only demote the invocation, so that derivatives stay defined, in any version of SPIR-V.
    pub demote_on_discard: bool,
    /// Give a writable texture no format unless it names one.
    pub unknown_image_format: bool,
    /// Reach the descriptor heaps through `SPV_EXT_descriptor_heap`, and not as arrays at a binding.
    pub descriptor_heap: bool,
    /// Trace rays with `SPV_NV_ray_tracing`, and not with `SPV_KHR_ray_tracing`.
    pub nv_ray_tracing: bool,
    /// Ask for maximal reconvergence in every entry point.
    pub maximal_reconvergence: bool,
    /// Keep the HLSL type of each resource as a decoration.
    pub reflect: bool,
    /// Let the end of a function that returns a value be reached.
    pub allow_missing_return: bool,
    /// The binding of the buffer that holds the global uniforms.
    pub globals_slot: Option<Slot>,
    /// The bindings of `ResourceDescriptorHeap`, `SamplerDescriptorHeap` and the former's counters.
    pub resource_heap_slot: Option<Slot>,
    pub sampler_heap_slot: Option<Slot>,
    pub counter_heap_slot: Option<Slot>,
    /// For Direct3D, a macro whose string stands in for any `[RootSignature]`, if the source defines it.
    pub root_signature_macro: Option<String>,
    /// The flags to record in debug information.
    pub recorded_flags: Vec<String>,
    pub(crate) shifts: Vec<Shift>,
    pub(crate) registers: Vec<((ResourceClass, u32, u32), Slot)>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            dialect: Dialect::default(),
            platform: Platform::Vulkan,
            forwards_locals: false,
            version: 2021,
            shader_model: (6, 8),
            spirv_version: (1, 0),
            library: false,
            enable_16bit_types: false,
            row_major: false,
            layout: BufferLayout::Relaxed,
            legacy_buffer_matrix_order: false,
            legacy_macro_expansion: false,
            invert_y: false,
            dx_position_w: false,
            nonzero_base_vertex: false,
            nonzero_base_instance: false,
            alphabetical_locations: false,
            preserve_bindings: false,
            flatten_resource_arrays: false,
            default_set: 0,
            shift_implicit_bindings: false,
            auto_map_bindings: false,
            shift_by_register_class: false,
            precise: false,
            warn_of_truncation: true,
            combine_samplers: false,
            dx9_compatible: false,
            finite_math: false,
            demote_on_discard: false,
            unknown_image_format: false,
            descriptor_heap: false,
            nv_ray_tracing: false,
            maximal_reconvergence: false,
            reflect: false,
            allow_missing_return: false,
            globals_slot: None,
            resource_heap_slot: None,
            sampler_heap_slot: None,
            counter_heap_slot: None,
            root_signature_macro: None,
            recorded_flags: Vec::new(),
            shifts: Vec::new(),
            registers: Vec::new(),
        }
    }
}

impl Options {
    /// Adds `amount` to the register numbers of a class, in one space or in all. The last call that applies wins.
    pub fn shift(&mut self, class: ResourceClass, space: Option<u32>, amount: u32) {
        self.shifts.push(Shift { class, space, amount });
    }

    /// Puts the resource at a register of a space in `slot`. Once one is placed so, every resource must be.
    pub fn bind_register(&mut self, class: ResourceClass, register: u32, space: u32, slot: Slot) {
        self.registers.push(((class, register, space), slot));
    }

    /// Whether any of these only makes sense by Vulkan's rules.
    #[doc(hidden)]
    pub fn asks_for_vulkan(&self) -> bool {
        let slots = [self.globals_slot, self.resource_heap_slot, self.sampler_heap_slot, self.counter_heap_slot];
        let moves_bindings = !self.shifts.is_empty() || !self.registers.is_empty() || self.default_set != 0;
        let reshapes_resources = self.flatten_resource_arrays || self.combine_samplers || self.descriptor_heap;
        let changes_stage = self.invert_y || self.nonzero_base_vertex || self.nonzero_base_instance;
        self.rules().is_only_for_vulkan
            || matches!(self.layout, BufferLayout::OpenGl | BufferLayout::Scalar)
            || slots.iter().any(Option::is_some)
            || moves_bindings
            || reshapes_resources
            || changes_stage
    }

    pub(crate) fn rules(&self) -> &'static Rules {
        self.dialect.rules()
    }

    pub(crate) fn is_for_direct3d(&self) -> bool {
        self.platform == Platform::Direct3D
    }

    /// The same options, but for those that the platform leaves no choice in.
    pub(crate) fn settled(&self) -> Cow<'_, Self> {
        if !self.is_for_direct3d() {
            return Cow::Borrowed(self);
        }
        Cow::Owned(Self {
            layout: BufferLayout::DirectX,
            demote_on_discard: true,
            // These make Vulkan's built-ins mean what Direct3D's do already.
            dx_position_w: false,
            nonzero_base_vertex: false,
            nonzero_base_instance: false,
            ..self.clone()
        })
    }

    /// What is added to the registers of a class in a space. A shift for that very space beats one for all.
    pub(crate) fn shift_of(&self, class: ResourceClass, space: u32) -> u32 {
        let of_class = || self.shifts.iter().rev().filter(|shift| shift.class == class);
        let shift = of_class()
            .find(|it| it.space == Some(space))
            .or_else(|| of_class().find(|it| it.space.is_none()));
        shift.map_or(0, |shift| shift.amount)
    }
}
