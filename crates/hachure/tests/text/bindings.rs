//! Where resources are bound.

use hachure::text::{Remap, ResourceClass};

use crate::{Run, read, target};

fn shader() -> Run {
    let source = "@group(0) @binding(1) var unused: texture_2d<f32>; @group(0) @binding(4) var first: texture_2d<f32>;
        @group(1) @binding(4) var second: texture_2d<f32>; @group(0) @binding(5) var point_sampler: sampler;
        @fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
            _ = textureNumLevels(unused);
            return textureSample(second, point_sampler, uv) + textureSample(first, point_sampler, uv);
        }";
    read("a.wgsl", source)
}

fn slots(run: &Run, spelling: &str) -> String {
    let describe = |slot: &hachure::text::Slot| format!("{}={}", slot.name, slot.index);
    run.write(&target(spelling))
        .slots()
        .iter()
        .map(describe)
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn flat_slots_are_packed_by_set_and_binding() {
    assert_eq!(slots(&shader(), "msl"), "unused=0 first=1 second=2 point_sampler=0");
}

#[test]
fn stripping_shifts_no_slot() {
    assert_eq!(
        slots(&shader().with(|it| it.strip_unused = true), "msl"),
        "first=1 second=2 point_sampler=0"
    );
}

#[test]
fn kept_bindings_that_meet_are_an_error() {
    shader()
        .with(|it| it.keep_bindings = true)
        .refuses("msl", &["`second` and `first` both need slot 4"]);
    shader()
        .refuses("hlsl:5.0", &["both need slot 4"])
        .shows("hlsl:5.1", &["second : register(t4, space1);"]);
}

#[test]
fn one_table_remaps_every_target() {
    let remap = vec![
        Remap::binding(0, 4, 7).of_class(ResourceClass::Texture),
        Remap::binding(0, 5, 9).of_class(ResourceClass::Texture),
        Remap::name("second", 0).in_space(2),
    ];
    let run = shader().with(|it| it.remap = remap);
    assert_eq!(slots(&run, "msl"), "unused=1 first=7 second=0 point_sampler=0");
    run.shows(
        "hlsl",
        &["first : register(t7);", "second : register(t0, space2);", "point_sampler : register(s5);"],
    )
    .shows("glsl:vulkan", &["layout(set = 2, binding = 0) uniform texture2D second;"])
    .shows("glsl:450", &["layout(binding = 7) uniform sampler2D first_point_sampler;"]);
}

#[test]
fn a_joined_texture_tells_its_sampler() {
    let output = shader().write(&target("glsl:330"));
    let samplers: Vec<_> = output
        .slots()
        .iter()
        .map(|slot| slot.sampler.map(|it| (it.set, it.binding)))
        .collect();
    assert_eq!(samplers, [Some((0, 5)); 2]);
}
