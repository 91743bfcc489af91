//! The options of HLSL input.

use super::{Setting, Settings};
use crate::hlsl::{BufferLayout, Dialect, Platform, ReadOptions, ResourceClass, Slot};

pub const ROWS: &[Setting] = &[
    Setting::text("hlsl-version", "YEAR", "The year of the language [default: 2021]", |it, year| {
        it.read.hlsl.version = year.parse().unwrap_or(DRAFT_YEAR);
    })
    .one_of(&[("2016", ""), ("2017", ""), ("2018", ""), ("2021", ""), ("202x", "")]),
    Setting::parsed(
        "hlsl-shader-model",
        "MAJOR.MINOR",
        "The shader model that the predefined macros show [default: 6.8]",
        |it, value| {
            it.read.hlsl.shader_model = numbers(value, '.').ok_or("it is not a shader model such as 6.2")?;
            Ok(())
        },
    ),
    Setting::text(
        "hlsl-platform",
        "PLATFORM",
        "Whose macros, layouts and registers apply [default: direct3d for HLSL and DXIL output, vulkan for any other]",
        |it, value| it.read.platform = Some(if value == "vulkan" { Platform::Vulkan } else { Platform::Direct3D }),
    )
    .one_of(&[("vulkan", ""), ("direct3d", "")]),
    Setting::text("hlsl-layout", "RULES", "How buffers are laid out [default: relaxed]", |it, value| {
        it.names_relaxed_layout = value == "relaxed";
        it.read.hlsl.layout = match value {
            "gl" => BufferLayout::OpenGl,
            "dx" => BufferLayout::DirectX,
            "scalar" => BufferLayout::Scalar,
            _ => BufferLayout::Relaxed,
        };
    })
    .one_of(&[("relaxed", ""), ("gl", ""), ("dx", ""), ("scalar", "")]),
    Setting::text("hlsl", "SWITCH", "Turn on behaviours, with commas between them", turn_on)
        .one_of(SWITCHES)
        .repeated(),
    Setting::parsed(
        "shift-registers",
        "CLASS[:SPACE]=AMOUNT",
        "Add to the numbers of b, t, s or u registers, in one space or in all",
        |it, value| Ok(shift(value, &mut it.read.hlsl).ok_or("it is not a shift such as t=100 or u:1=20")?),
    )
    .repeated(),
    Setting::parsed(
        "bind-register",
        "WHAT=SET:BINDING",
        "Bind a register such as t0 or t0:SPACE, or one of globals, resource-heap, sampler-heap and counter-heap",
        |it, value| Ok(bind(value, &mut it.read.hlsl).ok_or("it is not a binding such as t0=1:4 or globals=0:2")?),
    )
    .repeated(),
    Setting::number("default-set", "SET", "The set of resources that name no register space", |it, set| {
        it.read.hlsl.default_set = set
    }),
];

/// What the front end calls 202x.
const DRAFT_YEAR: u32 = 2028;

macro_rules! switches {
    ($($name:literal $field:ident $help:literal,)*) => {
        const SWITCHES: &[(&str, &str)] = &[("glslang", "Follow glslang, not DXC"), $(($name, $help),)*];

        fn turn_on(settings: &mut Settings, switch: &str) {
            let options = &mut settings.read.hlsl;
            match switch {
                $($name => options.$field = true,)*
                _ => options.dialect = Dialect::Glslang,
            }
            settings.write.spirv.hlsl_reflection |= options.reflect;
        }
    };
}

switches! {
    "library" library "Compile every function that is marked as a shader or exported",
    "16bit-types" enable_16bit_types "Make half and the min16 types 16 bits wide",
    "row-major" row_major "Store matrices row by row",
    "legacy-buffer-matrix-order" legacy_buffer_matrix_order "Keep matrices row by row in byte address buffers",
    "invert-y" invert_y "Negate the y of the position",
    "dx-position-w" dx_position_w "Give pixel shaders w in SV_Position, not 1/w",
    "nonzero-base-vertex" nonzero_base_vertex "Count SV_VertexID from the draw's first vertex",
    "nonzero-base-instance" nonzero_base_instance "Count SV_InstanceID from the draw's first instance",
    "alphabetical-locations" alphabetical_locations "Number inputs and outputs by their semantics",
    "preserve-bindings" preserve_bindings "Keep unused resources",
    "flatten-resource-arrays" flatten_resource_arrays "Give each element of an array of resources a binding",
    "shift-implicit-bindings" shift_implicit_bindings "Shift resources that have no register too",
    "auto-map-bindings" auto_map_bindings "With glslang: find free bindings for resources without a register",
    "shift-by-register-class" shift_by_register_class "With glslang: shift by the classes of registers",
    "combine-samplers" combine_samplers "Make textures combined image samplers",
    "dx9" dx9_compatible "Read Direct3D 9's semantics",
    "finite-math" finite_math "Assume that there is no NaN or infinity",
    "precise" precise "Neither fuse nor reorder arithmetic",
    "demote-on-discard" demote_on_discard "Let discard only demote the invocation",
    "unknown-image-format" unknown_image_format "Give writable textures no format unless they name one",
    "descriptor-heap" descriptor_heap "Reach the descriptor heaps through SPV_EXT_descriptor_heap",
    "nv-ray-tracing" nv_ray_tracing "Trace rays with SPV_NV_ray_tracing",
    "maximal-reconvergence" maximal_reconvergence "Ask for maximal reconvergence",
    "reflect" reflect "Keep semantics, counters and resource types as decorations",
    "allow-missing-return" allow_missing_return "Let a function end without returning its value",
}

fn numbers(text: &str, separator: char) -> Option<(u32, u32)> {
    let (first, second) = text.split_once(separator)?;
    Some((first.parse().ok()?, second.parse().ok()?))
}

/// Splits `t3:1` into its class, what follows the letter, and the number after the colon.
fn register(text: &str) -> Option<(ResourceClass, &str, Option<u32>)> {
    let (name, space) = text.split_once(':').map_or((text, None), |(name, space)| (name, Some(space)));
    let class = name.chars().next().and_then(ResourceClass::of_register)?;
    Some((class, &name[1..], space.map(str::parse).transpose().ok()?))
}

fn shift(text: &str, options: &mut ReadOptions) -> Option<()> {
    let (what, amount) = text.split_once('=')?;
    let (class, "", space) = register(what)? else { return None };
    options.shift(class, space, amount.parse().ok()?);
    Some(())
}

fn bind(text: &str, options: &mut ReadOptions) -> Option<()> {
    let (what, slot) = text.split_once('=')?;
    let (set, binding) = numbers(slot, ':')?;
    let slot = Slot { set, binding };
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
