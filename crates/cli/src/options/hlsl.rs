//! The command's options for HLSL input.

use clap::ValueEnum;
use hachure::hlsl::{BufferLayout, Dialect, ResourceClass, Slot};

use crate::job::{Failure, Job};

#[derive(clap::Args)]
#[group(id = "hlsl")]
#[command(next_help_heading = "HLSL input")]
pub struct Arguments {
    /// The year of the language [default: 2021]
    #[arg(long, value_name = "YEAR", value_parser = ["2016", "2017", "2018", "2021", "202x"])]
    hlsl_version: Option<String>,
    /// The shader model that the predefined macros show [default: 6.8]
    #[arg(long, value_name = "MAJOR.MINOR", value_parser = shader_model)]
    hlsl_shader_model: Option<(u32, u32)>,
    /// Whose macros, layouts and registers apply [default: direct3d for HLSL output, vulkan for any other]
    #[arg(long, value_name = "PLATFORM")]
    hlsl_platform: Option<Platform>,
    /// How buffers are laid out [default: relaxed]
    #[arg(long, value_name = "RULES")]
    hlsl_layout: Option<Layout>,
    /// Turn on behaviours, with commas between them
    #[arg(long = "hlsl", id = "hlsl_switches", value_name = "SWITCH", value_delimiter = ',')]
    switches: Vec<Switch>,
    /// Add to the numbers of b, t, s or u registers, in one space or in all
    #[arg(long, value_name = "CLASS[:SPACE]=AMOUNT")]
    shift_registers: Vec<String>,
    /// Bind a register such as t0 or t0:SPACE, or one of globals, resource-heap, sampler-heap and counter-heap
    #[arg(long, value_name = "WHAT=SET:BINDING")]
    bind_register: Vec<String>,
    /// The set of resources that name no register space
    #[arg(long, value_name = "SET", default_value_t = 0, hide_default_value = true)]
    default_set: u32,
}

#[derive(Clone, Copy, ValueEnum)]
enum Layout {
    Relaxed,
    Gl,
    Dx,
    Scalar,
}

#[derive(Clone, Copy, ValueEnum)]
enum Platform {
    Vulkan,
    Direct3d,
}

macro_rules! switches {
    ($($(#[$meta:meta])* $switch:ident $field:ident,)*) => {
        #[derive(Clone, Copy, ValueEnum)]
        enum Switch {
            /// Follow glslang, not DXC
            Glslang,
            $($(#[$meta])* $switch,)*
        }

        impl Switch {
            fn turn_on(self, options: &mut hachure::hlsl::ReadOptions) {
                match self {
                    Self::Glslang => options.dialect = Dialect::Glslang,
                    $(Self::$switch => options.$field = true,)*
                }
            }
        }
    };
}

switches! {
    /// Compile every function that is marked as a shader or exported
    Library library,
    /// Make half and the min16 types 16 bits wide
    #[value(name = "16bit-types")]
    NarrowTypes enable_16bit_types,
    /// Store matrices row by row
    RowMajor row_major,
    /// Keep matrices row by row in byte address buffers
    LegacyBufferMatrixOrder legacy_buffer_matrix_order,
    /// Negate the y of the position
    InvertY invert_y,
    /// Give pixel shaders w in SV_Position, not 1/w
    DxPositionW dx_position_w,
    /// Count SV_VertexID from the draw's first vertex
    NonzeroBaseVertex nonzero_base_vertex,
    /// Count SV_InstanceID from the draw's first instance
    NonzeroBaseInstance nonzero_base_instance,
    /// Number inputs and outputs by their semantics
    AlphabeticalLocations alphabetical_locations,
    /// Keep unused resources
    PreserveBindings preserve_bindings,
    /// Give each element of an array of resources a binding
    FlattenResourceArrays flatten_resource_arrays,
    /// Shift resources that have no register too
    ShiftImplicitBindings shift_implicit_bindings,
    /// With glslang: find free bindings for resources without a register
    AutoMapBindings auto_map_bindings,
    /// With glslang: shift by the classes of registers
    ShiftByRegisterClass shift_by_register_class,
    /// Make textures combined image samplers
    CombineSamplers combine_samplers,
    /// Read Direct3D 9's semantics
    Dx9 dx9_compatible,
    /// Assume that there is no NaN or infinity
    FiniteMath finite_math,
    /// Neither fuse nor reorder arithmetic
    Precise precise,
    /// Let discard only demote the invocation
    DemoteOnDiscard demote_on_discard,
    /// Give writable textures no format unless they name one
    UnknownImageFormat unknown_image_format,
    /// Trace rays with SPV_NV_ray_tracing
    NvRayTracing nv_ray_tracing,
    /// Ask for maximal reconvergence
    MaximalReconvergence maximal_reconvergence,
    /// Keep semantics, counters and resource types as decorations
    Reflect reflect,
    /// Let a function end without returning its value
    AllowMissingReturn allow_missing_return,
}

fn shader_model(text: &str) -> Result<(u32, u32), &'static str> {
    let numbers = text
        .split_once('.')
        .and_then(|(major, minor)| major.parse().ok().zip(minor.parse().ok()));
    numbers.ok_or("it is not a shader model such as 6.2")
}

/// Splits `t3:1` into its class, what follows the letter, and the number after the colon.
fn register(text: &str) -> Option<(ResourceClass, &str, Option<u32>)> {
    let (name, space) = text.split_once(':').map_or((text, None), |(name, space)| (name, Some(space)));
    let class = name.chars().next().and_then(ResourceClass::of_register)?;
    Some((class, &name[1..], space.map(str::parse).transpose().ok()?))
}

fn shift(text: &str, options: &mut hachure::hlsl::ReadOptions) -> Option<()> {
    let (what, amount) = text.split_once('=')?;
    let (class, "", space) = register(what)? else { return None };
    amount.parse().ok().map(|amount| options.shift(class, space, amount))
}

fn bind(text: &str, options: &mut hachure::hlsl::ReadOptions) -> Option<()> {
    let (what, (set, binding)) = text
        .split_once('=')
        .and_then(|(what, slot)| Some((what, slot.split_once(':')?)))?;
    let slot = Slot { set: set.parse().ok()?, binding: binding.parse().ok()? };
    match what {
        "globals" => options.globals_slot = Some(slot),
        "resource-heap" => options.resource_heap_slot = Some(slot),
        "sampler-heap" => options.sampler_heap_slot = Some(slot),
        "counter-heap" => options.counter_heap_slot = Some(slot),
        _ => {
            let (class, number, space) = register(what)?;
            options.bind_register(class, number.parse().ok()?, space.unwrap_or(0), slot);
        }
    }
    Some(())
}

impl Arguments {
    pub fn apply(self, job: &mut Job) -> Result<(), Failure> {
        job.read.platform = match (self.hlsl_platform, self.hlsl_layout) {
            (Some(Platform::Direct3d), _) => Some(hachure::hlsl::Platform::Direct3D),
            // The library cannot tell this layout from its default.
            (Some(Platform::Vulkan), _) | (None, Some(Layout::Relaxed)) => Some(hachure::hlsl::Platform::Vulkan),
            // Only Vulkan's HLSL has specialization constants.
            (None, _) if !job.options.specialize.is_empty() => Some(hachure::hlsl::Platform::Vulkan),
            (None, _) => None,
        };
        let options = &mut job.read.hlsl;
        for switch in self.switches {
            switch.turn_on(options);
        }
        options.version = self.hlsl_version.map_or(options.version, |year| year.parse().unwrap_or(2028));
        options.shader_model = self.hlsl_shader_model.unwrap_or(options.shader_model);
        options.layout = match self.hlsl_layout {
            None | Some(Layout::Relaxed) => BufferLayout::Relaxed,
            Some(Layout::Gl) => BufferLayout::OpenGl,
            Some(Layout::Dx) => BufferLayout::DirectX,
            Some(Layout::Scalar) => BufferLayout::Scalar,
        };
        options.default_set = self.default_set;
        for text in &self.shift_registers {
            shift(text, options).ok_or_else(|| format!("`{text}` is not a shift such as t=100 or u:1=20"))?;
        }
        for text in &self.bind_register {
            bind(text, options).ok_or_else(|| format!("`{text}` is not a binding such as t0=1:4 or globals=0:2"))?;
        }
        job.options.spirv.hlsl_reflection |= options.reflect;
        Ok(())
    }
}
