//! Descriptor heaps, from GLSL to SPIR-V and back.

use hachure::{Options, ReadOptions, Shader};

const SOURCE: &str = "#version 460
    #extension GL_EXT_descriptor_heap : require
    layout(descriptor_heap) uniform sampler samplers[];
    layout(descriptor_heap) uniform texture2D textures[];
    layout(descriptor_heap, r32ui, descriptor_stride = 64) coherent uniform uimage2D counts[];
    layout(descriptor_heap) readonly buffer Points { vec2 points[]; } buffers[];
    vec4 tap(texture2D map, vec2 at) { return textureLod(sampler2D(map, samplers[1]), at, 0); }
    void main() {
        vec4 color = tap(textures[2], buffers[3].points[buffers[3].points.length() - 1]);
        imageAtomicAdd(counts[4], ivec2(color), 1u);
    }";

fn translate(name: &str, source: &str, target: &str) -> Result<String, String> {
    let shader = Shader::read(name, source.as_bytes(), &ReadOptions::default()).map_err(|error| error.to_string())?;
    let output = shader
        .write(&target.parse().unwrap(), &Options::default())
        .map_err(|error| error.to_string())?;
    Ok(output.text().unwrap().into())
}

#[test]
fn views_share_two_heaps_and_have_no_bindings() {
    let text = translate("a.comp", SOURCE, "spvasm:vulkan1.3").unwrap();
    let counts = [
        ("OpUntypedVariableKHR", 2),
        ("BuiltIn SamplerHeapEXT", 1),
        ("ArrayStrideIdEXT %uint_64", 1),
        ("OpUntypedImageTexelPointerEXT", 1),
        ("0 Coherent", 1),
        ("Binding", 0),
    ];
    assert_eq!(counts.map(|(words, _)| (words, text.matches(words).count())), counts, "{text}");
}

#[test]
fn strides_qualifiers_and_indices_come_back_from_spirv() {
    let text = translate("a.spvasm", &translate("a.comp", SOURCE, "spvasm").unwrap(), "glsl:vulkan").unwrap();
    let pieces = [
        "layout(descriptor_heap, descriptor_stride = 64, r32ui) uniform coherent uimage2D",
        "layout(descriptor_heap, std430) readonly buffer Points",
        "[2], samplers[1])",
        "buffers[3].points.length()",
        "[4], ivec2(",
    ];
    assert!(pieces.iter().all(|piece| text.contains(piece)), "{text}");
}

#[test]
fn what_has_no_heap_refuses_one() {
    for target in ["glsl:460", "msl", "wgsl"] {
        assert!(
            translate("a.comp", SOURCE, target)
                .unwrap_err()
                .contains("a descriptor heap in"),
            "{target}"
        );
    }
    let combined = SOURCE.replace("uniform texture2D textures", "uniform sampler2D textures");
    assert!(translate("a.comp", &combined, "spvasm").unwrap_err().contains("separate heaps"));
}

#[test]
fn a_view_from_the_middle_of_a_heap_is_refused() {
    let moved = translate("a.comp", SOURCE, "spvasm")
        .unwrap()
        .replacen("0 Offset 0", "0 Offset 256", 1);
    assert!(
        translate("a.spvasm", &moved, "glsl:vulkan")
            .unwrap_err()
            .contains("is not supported")
    );
}

#[test]
fn msl_has_a_buffer_for_each_heap() {
    assert!(
        translate("a.comp", SOURCE, "msl:3.1")
            .unwrap_err()
            .contains("no stride but the device's")
    );
    let text = translate("a.comp", &SOURCE.replace(", descriptor_stride = 64", ""), "msl:3.1").unwrap();
    for piece in [
        "samplers [[buffer(0)]]",
        "textures [[buffer(1)]]",
        "counts = (const device counts_entry*)textures;",
        "buffers = (const device buffers_entry*)textures;",
    ] {
        assert!(text.contains(piece), "`{piece}` is not in:\n{text}");
    }
}
