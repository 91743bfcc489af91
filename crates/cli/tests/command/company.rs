//! An output is the same whatever else the run writes.

use crate::Folder;

const SHADER: &[u8] = b"#ifdef __spirv__
    #include \"vulkan.h\"
    #else
    #define SHADE 7.5
    #endif
    float4 main(float2 uv : UV) : SV_Target { if (uv.x < 0) discard; return ddx(uv.y) + SHADE; }";

const TARGETS: [&str; 8] = ["spirv:vulkan1.3", "spirv", "glsl", "msl", "hlsl", "wgsl", "c", "ir"];

fn folder() -> Folder {
    Folder::with(&[("a.hlsl", SHADER), ("vulkan.h", b"#define SHADE (__SPIRV_MINOR_VERSION__ + 0.25)")])
}

#[test]
fn each_output_is_the_same_alone_and_in_company() {
    let folder = folder();
    let flags = |(index, target): (usize, &&str)| format!(" --to {target} -o {index}");
    let alone: Vec<Vec<u8>> = TARGETS
        .iter()
        .map(|target| {
            folder.output(&format!("a.hlsl --to {target} -o alone"));
            folder.read("alone")
        })
        .collect();
    let forwards: String = TARGETS.iter().enumerate().map(flags).collect();
    let backwards: String = TARGETS.iter().enumerate().rev().map(flags).collect();
    for company in [forwards, backwards] {
        folder.output(&format!("a.hlsl --to reflect -o a.json{company}"));
        for (index, expected) in alone.iter().enumerate() {
            assert!(folder.read(&index.to_string()) == *expected, "{}", TARGETS[index]);
        }
    }
}

#[test]
fn hlsl_is_read_for_direct3d_unless_a_flag_asks_for_vulkan() {
    let folder = folder();
    assert!(folder.output("a.hlsl --to hlsl").contains("7.5"));
    for flag in ["--hlsl-platform vulkan", "--vulkan-attributes", "--hlsl-layout relaxed", "--shift-registers t=1"] {
        assert!(folder.output(&format!("a.hlsl --to hlsl {flag}")).contains("0.25"), "{flag}");
    }
    assert!(folder.output("a.hlsl --to spvasm:vulkan1.3").contains("6.25"));
}

#[test]
fn reflection_has_the_registers_that_hlsl_output_gets() {
    let shader = "Texture2D idle; SamplerState even; Texture2D map; cbuffer Frame { float2 uv; };
        float4 main() : SV_Target { return map.Sample(even, uv); }";
    let hidden = format!("#ifdef __spirv__\nSamplerState extra;\n#endif\n{shader}");
    for source in [shader, &hidden] {
        let folder = Folder::with(&[("a.hlsl", source.as_bytes())]);
        let reflection: serde_json::Value = serde_json::from_str(&folder.output("a.hlsl --to reflect")).unwrap();
        let slots = reflection["entryPoints"][0]["slots"]["hlsl"].as_array().unwrap();
        assert_eq!(slots.iter().map(|slot| slot["index"].as_u64().unwrap()).collect::<Vec<_>>(), [0, 0, 0]);
        assert!(folder.output("a.hlsl --to hlsl").contains("map : register(t0)"));
    }
}
