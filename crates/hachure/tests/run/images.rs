//! Sampling, by values worked out from Vulkan's equations.

use hachure::run::{Address, Comparison, Filter, Image, Sampler};

use crate::runner;

/// Red is x, green is y, and blue is the layer.
fn ramp(size: [u32; 3]) -> Image {
    Image::from_fn(size, |[x, y, z]| [x as f32, y as f32, z as f32, 1.0])
}

/// The first pixel of a picture of 2 by 2, where `t` is a ramp.
fn sample(kind: &str, size: [u32; 3], sampler: Sampler, expression: &str) -> [f32; 4] {
    let source = format!(
        "#version 450\nlayout(binding = 0) uniform {kind} t; layout(location = 0) out vec4 color;
        void main() {{ color = vec4({expression}); }}"
    );
    let mut runner = runner("sample.frag", &source);
    runner.set_sampler("t", sampler).unwrap();
    runner.set_image("t", &ramp(size)).unwrap();
    assert_eq!(runner.render(2, 2).unwrap().warnings, []);
    runner.picture(0).unwrap().texels()[0]
}

fn sampler(filter: Filter, address: Address) -> Sampler {
    let mut sampler = Sampler::default();
    (sampler.filter, sampler.address) = (filter, address);
    sampler
}

fn plain(kind: &str, size: [u32; 3], expression: &str) -> [f32; 4] {
    sample(kind, size, Sampler::default(), expression)
}

#[test]
fn filters_and_edges() {
    let at = |filter, address, u| {
        sample(
            "sampler2D",
            [4, 4, 1],
            sampler(filter, address),
            &format!("textureLod(t, vec2({u}, 0.5), 0)"),
        )
    };
    assert_eq!(at(Filter::Linear, Address::Repeat, 0.4375), [1.25, 1.5, 0.0, 1.0]);
    assert_eq!(at(Filter::Nearest, Address::Repeat, 0.4375), [1.0, 2.0, 0.0, 1.0]);
    assert_eq!(at(Filter::Linear, Address::Repeat, 0.0)[0], 1.5);
    assert_eq!(at(Filter::Linear, Address::Clamp, 1.5)[0], 3.0);
    assert_eq!(at(Filter::Nearest, Address::Mirror, 1.3)[0], 2.0);
    assert_eq!(at(Filter::Linear, Address::Border, 1.0), [1.5, 0.75, 0.0, 0.5]);
}

#[test]
fn levels_come_from_derivatives() {
    let flat = |expression| plain("sampler2D", [8, 8, 1], expression);
    assert_eq!(
        flat("textureQueryLod(t, gl_FragCoord.xy / 2.0), textureQueryLevels(t), textureSize(t, 1).x"),
        [2.0, 2.0, 4.0, 4.0]
    );
    assert_eq!(flat("texelFetch(t, ivec2(1, 0), 2)"), [5.5, 1.5, 0.0, 1.0]);
    // At this corner the levels hold 0.5, 1.5 and 3.5, after the first.
    let corner = |expression| sample("sampler2D", [8, 8, 1], sampler(Filter::Linear, Address::Clamp), expression)[0];
    assert_eq!(corner("texture(t, (gl_FragCoord.xy - 0.5) / 2.0)"), 1.5);
    assert_eq!(corner("texture(t, (gl_FragCoord.xy - 0.5) / 2.0, 0.5)"), 2.5);
    assert_eq!(corner("textureGrad(t, vec2(0), vec2(0.25, 0), vec2(0))"), 0.5);
}

#[test]
fn layers_slices_and_faces() {
    assert_eq!(
        plain("sampler2DArray", [2, 2, 3], "texture(t, vec3(0.25, 0.75, 1.6))"),
        [0.0, 1.0, 2.0, 1.0]
    );
    assert_eq!(
        plain("sampler1DArray", [2, 1, 3], "texelFetch(t, ivec2(1, 2), 0).xz, textureSize(t, 0)"),
        [1.0, 2.0, 2.0, 3.0]
    );
    assert_eq!(plain("sampler3D", [2, 2, 4], "texture(t, vec3(0.25, 0.75, 0.5))"), [0.0, 1.0, 1.5, 1.0]);
    assert_eq!(plain("samplerCube", [2, 2, 6], "texture(t, vec3(2, 1, -1))"), [1.0, 0.0, 0.0, 1.0]);
    assert_eq!(plain("samplerCube", [2, 2, 6], "texture(t, vec3(-1, -2, -1))"), [0.0, 1.0, 3.0, 1.0]);
    // On the edge between +X and +Z, half comes from each.
    assert_eq!(
        plain("samplerCubeArray", [2, 2, 12], "texture(t, vec4(1, 0.5, 1, 1))"),
        [0.5, 0.0, 8.0, 1.0]
    );
}

#[test]
fn gathers_offsets_projections_and_comparisons() {
    assert_eq!(
        plain("sampler2D", [4, 4, 1], "textureGatherOffset(t, vec2(0.5), ivec2(0, 1), 1)"),
        [3.0, 3.0, 2.0, 2.0]
    );
    assert_eq!(
        plain("sampler2D", [4, 4, 1], "textureProjOffset(t, vec3(0.25, 0.75, 2), ivec2(2, 0))"),
        [2.0, 1.0, 0.0, 1.0]
    );
    assert_eq!(plain("sampler2DShadow", [4, 4, 1], "texture(t, vec3(0.4375, 0.5, 1.5))"), [0.25; 4]);
    let mut greater = Sampler::default();
    greater.comparison = Comparison::Greater;
    assert_eq!(
        sample("sampler2DShadow", [4, 4, 1], greater, "textureGather(t, vec2(0.5), 1.5)"),
        [1.0, 0.0, 0.0, 1.0]
    );
}

#[test]
fn storage_images_keep_what_their_formats_do() {
    let source = "#version 450
        layout(local_size_x = 2, local_size_y = 2) in;
        layout(binding = 0, rg8) uniform image2D colors;
        layout(binding = 1, r32ui) uniform uimage2D counts;
        void main() {
            imageStore(colors, ivec2(gl_GlobalInvocationID), vec4(0.5, 7.0, 0.3, 0.3));
            imageAtomicAdd(counts, ivec2(1, 0), gl_LocalInvocationIndex);
        }";
    let mut runner = runner("store.comp", source);
    runner.dispatch([1; 3]).unwrap();
    assert_eq!(runner.image("colors").unwrap().texels(), [[128.0 / 255.0, 1.0, 0.0, 1.0]; 4]);
    assert_eq!(runner.json("counts").unwrap(), "[[0, 6], [0, 0]]");
}

#[test]
fn a_separate_sampler_counts_and_a_missing_image_is_named() {
    let source = "Texture2D maps[2]; SamplerState s; float4 main() : SV_Target { return maps[1].Sample(s, 0.4375); }";
    let mut runner = runner("separate.hlsl", source);
    assert!(
        runner
            .render(1, 1)
            .unwrap_err()
            .to_string()
            .contains("no image was given for `maps`")
    );
    runner.set_image("maps[1]", &ramp([4, 4, 1])).unwrap();
    runner.set_sampler("s", sampler(Filter::Nearest, Address::Clamp)).unwrap();
    runner.render(1, 1).unwrap();
    assert_eq!(runner.picture(0).unwrap().texels(), [[1.0, 1.0, 0.0, 1.0]]);
}
