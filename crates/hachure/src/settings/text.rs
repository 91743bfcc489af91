//! The options of text output.

use super::Setting;
use crate::Target;
use crate::text::{self, ClipDepth, Remap, ResourceClass};

pub const COMMON: &[Setting] = &[
    Setting::parsed(
        "remap",
        "RESOURCE=SLOT",
        "Put a resource in a slot: NAME=SLOT or SET.BINDING=SLOT, with :CLASS before and SPACE. after the `=` \
         if need be",
        |it, value| {
            it.write.text.remap.push(remap(value)?);
            Ok(())
        },
    )
    .repeated(),
    Setting::flag(
        "keep-bindings",
        "In MSL and OpenGL, use each binding number as the slot, instead of packing",
        |it, on| it.write.text.keep_bindings = on,
    ),
    Setting::flag(
        "strip-unused",
        "Leave out unused resources and inputs; the others keep their slots",
        |it, on| it.write.text.strip_unused = on,
    ),
    Setting::flag("flip-y", "Negate the Y of the position", |it, on| it.write.text.flip_y = on),
    Setting::text("clip-depth", "RANGE", "Convert the depth of the position to this range", |it, range| {
        it.write.text.clip_depth = match range {
            "zero-to-one" => ClipDepth::ToZeroToOne,
            _ => ClipDepth::ToNegativeOneToOne,
        };
    })
    .one_of(&[
        ("negative-one-to-one", "-w to w, as in OpenGL"),
        ("zero-to-one", "0 to w, as in Vulkan, Direct3D and Metal"),
    ]),
    Setting::flag("line-directives", "Write #line directives that point at the source", |it, on| {
        it.write.text.line_directives = on
    }),
    Setting::flag("ignore-nans", "Assume that comparisons, minima and maxima see no NaN", |it, on| {
        it.write.text.ignore_nans = on
    }),
    Setting::flag("flatten-arrays", "Declare each array of arrays as one array", |it, on| {
        it.write.text.flatten_arrays = on
    }),
    Setting::parsed(
        "text-option",
        "NAME[=VALUE]",
        "Apply one of the rarer settings, which the manual's page on text targets lists",
        |it, value| it.write.text.set(value),
    )
    .repeated(),
];

#[cfg(feature = "glsl-out")]
pub const GLSL: &[Setting] = &[
    Setting::flag(
        "flatten-uniform-buffers",
        "Declare each uniform buffer as an array of vectors",
        |it, on| it.targets.glsl.flatten_uniform_buffers = on,
    ),
    Setting::flag(
        "no-420pack",
        "Before 4.20, write no bindings, for drivers without GL_ARB_shading_language_420pack, as on macOS",
        |it, on| it.targets.glsl.no_420pack = on,
    ),
    Setting::flag(
        "keep-varying-names",
        "Link stages by the varyings' own names wherever the version has no locations",
        |it, on| it.targets.glsl.keep_varying_names = on,
    ),
    Setting::flag("separable", "Declare gl_PerVertex, as a separable program must", |it, on| {
        it.targets.glsl.separable = on
    }),
    Setting::number("view-count", "COUNT", "In OpenGL, how many views a vertex shader draws", |it, count| {
        it.targets.glsl.view_count = Some(count)
    }),
    Setting::flag(
        "driver-draw-bases",
        "In OpenGL, take the first vertex and instance of a draw from the driver where it tells them",
        |it, on| {
            it.targets.glsl.base_instance = if on {
                text::BaseInstance::DriverOrUniform
            } else {
                text::BaseInstance::default()
            };
        },
    ),
    Setting::parsed(
        "glsl-option",
        "NAME[=VALUE]",
        "Apply one of the rarer settings, which the manual's page on OpenGL lists",
        |it, value| it.targets.glsl.set(value),
    )
    .repeated(),
];

#[cfg(feature = "hlsl-out")]
pub const HLSL: &[Setting] = &[
    Setting::flag(
        "draw-bases",
        "Count vertices and instances from bases that the application puts in the cbuffer DrawBases",
        |it, on| it.targets.hlsl.draw_bases = on,
    ),
    Setting::flag(
        "native-16-bit-types",
        "Write int16_t and uint16_t, for a compiler that is given -enable-16bit-types",
        |it, on| it.targets.hlsl.native_16_bit_types = on,
    ),
    Setting::flag(
        "vulkan-attributes",
        "Write the [[vk::…]] attributes that compile back to the same interface",
        |it, on| it.targets.hlsl.vulkan_attributes = on,
    ),
    Setting::parsed(
        "hlsl-option",
        "NAME[=VALUE]",
        "Apply one of the rarer settings, which the manual's page on writing HLSL lists",
        |it, value| it.targets.hlsl.set(value),
    )
    .repeated(),
];

#[cfg(feature = "msl-out")]
pub const MSL: &[Setting] = &[
    Setting::flag("ios", "Write for iOS instead of macOS", |it, on| {
        it.targets.msl.platform = if on { text::MslPlatform::Ios } else { text::MslPlatform::MacOs };
    }),
    Setting::flag("argument-buffers", "Gather each descriptor set in an argument buffer", |it, on| {
        it.targets.msl.argument_buffers = on
    }),
    Setting::flag("framebuffer-fetch", "Read subpass inputs from the colour attachments", |it, on| {
        it.targets.msl.framebuffer_fetch = on
    }),
    Setting::flag(
        "vertex-for-tessellation",
        "Write a vertex shader as a kernel that feeds tessellation",
        |it, on| it.targets.msl.vertex_for_tessellation = on,
    ),
    Setting::flag(
        "triangle-patches",
        "Write the levels of triangles from a control shader that does not name its domain",
        |it, on| it.targets.msl.triangle_patches = on,
    ),
    Setting::parsed(
        "msl-option",
        "NAME[=VALUE]",
        "Apply one of the rarer settings, which the manual's page on Metal lists",
        |it, value| it.targets.msl.set(value),
    )
    .repeated(),
];

#[cfg(feature = "wgsl-out")]
pub const WGSL: &[Setting] = &[
    Setting::flag(
        "push-constants-as-uniform",
        "Write push constants as a uniform buffer, not as immediates",
        |it, on| it.targets.wgsl.push_constants_as_uniform = on,
    ),
    Setting::parsed(
        "storage-format",
        "FORMAT",
        "The format of storage textures and texel buffers that name none, such as rgba16float",
        |it, format| {
            it.targets.wgsl.storage_format = Some(format.parse()?);
            Ok(())
        },
    ),
];

/// The options of each language, which wait here until the targets are known.
#[derive(Clone, Debug, Default)]
pub struct TargetOptions {
    #[cfg(feature = "glsl-out")]
    glsl: text::GlslOptions,
    #[cfg(feature = "hlsl-out")]
    hlsl: text::HlslOptions,
    #[cfg(feature = "msl-out")]
    msl: text::MslOptions,
    #[cfg(feature = "wgsl-out")]
    wgsl: text::WgslOptions,
}

impl TargetOptions {
    pub fn apply_to(&self, target: &mut Target) {
        match target {
            #[cfg(feature = "glsl-out")]
            Target::Glsl(options) => {
                let version = options.version;
                options.clone_from(&self.glsl);
                options.version = version;
            }
            #[cfg(feature = "hlsl-out")]
            Target::Hlsl(options) => {
                let version = options.version;
                options.clone_from(&self.hlsl);
                options.version = version;
            }
            #[cfg(feature = "msl-out")]
            Target::Msl(options) => {
                let version = options.version;
                options.clone_from(&self.msl);
                options.version = version;
            }
            #[cfg(feature = "wgsl-out")]
            Target::Wgsl(options) => options.clone_from(&self.wgsl),
            _ => {}
        }
    }
}

const CLASSES: [(&str, ResourceClass); 7] = [
    ("uniform", ResourceClass::UniformBuffer),
    ("storage", ResourceClass::StorageBuffer),
    ("push", ResourceClass::PushConstants),
    ("texture", ResourceClass::Texture),
    ("image", ResourceClass::StorageTexture),
    ("sampler", ResourceClass::Sampler),
    ("acceleration", ResourceClass::AccelerationStructure),
];

fn remap(text: &str) -> Result<Remap, String> {
    let pair = |text: &str| {
        text.split_once('.')
            .and_then(|(first, second)| first.parse().ok().zip(second.parse().ok()))
    };
    let (resource, place) = text.rsplit_once('=').ok_or("it takes NAME=SLOT or SET.BINDING=SLOT")?;
    let (space, slot) = match pair(place) {
        Some((space, slot)) => (Some(space), slot),
        None => (None, place.parse().map_err(|_| format!("`{place}` is neither SLOT nor SPACE.SLOT"))?),
    };
    let (resource, class) = match resource.rsplit_once(':') {
        Some((resource, class)) => (resource, Some(class)),
        None => (resource, None),
    };
    let mut remap = match pair(resource) {
        Some((set, binding)) => Remap::binding(set, binding, slot),
        None => Remap::name(resource, slot),
    };
    if let Some(class) = class {
        let unknown = || format!("`{class}` is not one of {}", CLASSES.map(|it| it.0).join(", "));
        remap = remap.of_class(CLASSES.iter().find(|it| it.0 == class).ok_or_else(unknown)?.1);
    }
    if let Some(space) = space {
        remap = remap.in_space(space);
    }
    Ok(remap)
}
