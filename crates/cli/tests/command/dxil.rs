//! DXIL's container, and the flags of the `dxc` drop-in that shape it. The snapshots have the code.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use expect_test::expect;

type Parts = BTreeMap<String, Vec<u8>>;

const LIT: &str = r#"
#define LAYOUT "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT), CBV(b0), " \
    "DescriptorTable(SRV(t0, numDescriptors = unbounded), visibility = SHADER_VISIBILITY_PIXEL), StaticSampler(s0)"
cbuffer Scene { float4 tint; };
Texture2D albedo;
SamplerState filter;
float4 main(float2 uv : UV, float4 at : SV_Position, float fog : FOG) : SV_Target {
    return albedo.Sample(filter, uv) * tint + fog;
}"#;

/// The file `out`, or else the messages.
fn dxc(source: &str, flags: &str) -> Result<Vec<u8>, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.hlsl"), source).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_hachure"));
    let output = command
        .current_dir(&folder)
        .args(["dxc", "a.hlsl"])
        .args(flags.split(' '))
        .output()
        .unwrap();
    fs::read(folder.path().join("out")).map_err(|_| String::from_utf8(output.stderr).unwrap())
}

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

fn parts(container: &[u8]) -> Parts {
    let header = words(container);
    assert!(container.starts_with(b"DXBC") && header[6] as usize == container.len());
    let part = |&offset: &u32| {
        let (name, rest) = container[offset as usize..].split_at(4);
        (String::from_utf8(name.into()).unwrap(), rest[4..][..words(rest)[0] as usize].to_vec())
    };
    header[8..][..header[7] as usize].iter().map(part).collect()
}

fn hexadecimal(bytes: &[u8]) -> String {
    words(bytes)
        .iter()
        .map(|word| format!("{word:x}"))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn the_parts_beside_the_code_are_those_of_dxc() {
    let parts = parts(&dxc(LIT, "-T ps_6_0 -rootsig-define LAYOUT -Fo out").unwrap());
    let lines = ["SFI0", "ISG1", "OSG1", "RTS0"].map(|name| format!("{name} {}\n", hexadecimal(&parts[name])));
    expect![[r#"
        SFI0 0 0
        ISG1 3 8 0 68 0 0 3 0 303 0 0 77 0 0 3 0 404 0 0 6b 0 1 3 1 f 0 53005655 6f505f56 69746973 46006e6f 474f
        OSG1 1 8 0 28 0 40 3 0 f 0 545f5653 65677261 74
        RTS0 2 2 18 1 5c 1 2 0 30 0 5 3c 0 0 0 1 44 0 ffffffff 0 0 0 ffffffff 55 1 1 1 0 10 4 2 0 7f7fffff 0 0 0
    "#]]
    .assert_eq(&lines.concat());
}

#[test]
fn a_root_signature_is_signed_and_the_same_by_every_way() {
    let alone = dxc(LIT, "-T rootsig_1_1 -E LAYOUT -Fo out").unwrap();
    expect!["2241d86 3ac9c1f6 e2a720ef 160e843c"].assert_eq(&hexadecimal(&alone[4..20]));
    assert_eq!(dxc(LIT, "-T ps_6_0 -rootsig-define LAYOUT -Frs out -Fo other").unwrap(), alone);
    let attributed = LIT.replace("float4 main", "[RootSignature(LAYOUT)] float4 main");
    assert_eq!(parts(&dxc(&attributed, "-T ps_6_0 -Fo out").unwrap())["RTS0"], parts(&alone)["RTS0"]);
    assert!(!parts(&dxc(&attributed, "-T ps_6_0 -Qstrip_rootsignature -Fo out").unwrap()).contains_key("RTS0"));
}

#[test]
fn flags_reach_the_module() {
    let listing = |flags: &str| String::from_utf8(dxc(LIT, &format!("-T ps_6_2 -Fc out{flags}")).unwrap()).unwrap();
    assert!(listing("").contains("!\"tint\"") && listing("").contains("!\"albedo\""));
    assert!(!listing(" -Qstrip_reflect").contains("!\"tint\"") && !listing(" -Qstrip_reflect").contains("!\"albedo\""));
    assert!(listing(" -all-resources-bound -Od").contains("i32 0, i64 257"));
    assert!(listing(" -denorm ftz").contains("\"fp32-denorm-mode\"=\"ftz\""));
}

#[test]
fn what_the_validator_would_refuse_is_refused_at_its_line() {
    let signed = |text: &str| {
        format!("Texture2D map;\n[RootSignature(\"{text}\")]\nfloat4 main() : SV_Target {{ return map[(uint2)0]; }}")
    };
    let cases = [
        (signed("CBV(b0)"), "ps", "a.hlsl:1:11: error: in the root signature, nothing binds"),
        (signed("SRV(t0)"), "ps", "`map` must be bound by a `DescriptorTable`"),
        (signed("CBV(b0), RootConstants(b0, num32BitConstants = 1)"), "ps", "`register(b0)` is bound twice"),
        (signed("CBV(b0, colour = 1)"), "ps", "a.hlsl:3:8: error: in the root signature, `colour = 1` is"),
        ("RWBuffer<uint> b;\n[numthreads(1, 1, 1)] void main() {\nfor (;;) b[0]++; }".into(), "cs", "a.hlsl:3:1: error: Direct3D allows no loop"),
        ("Buffer<float> a : register(t0); Buffer<int> b : register(t0);\nfloat main() : SV_Target { return a[0] + b[0]; }".into(), "ps", "are both at"),
        ("uint4 main(uint x : X) : SV_Target {\nreturn WaveMatch(x); }".into(), "ps", "a.hlsl:2:8: error: shader model 6.0 cannot express"),
    ];
    for (source, stage, expected) in cases {
        let messages = dxc(&source, &format!("-T {stage}_6_0 -Fo out")).unwrap_err();
        assert!(messages.contains(expected), "{messages}");
    }
}

#[test]
fn a_register_for_one_profile_counts_only_there() {
    let source = "Buffer<float> b : register(ps, t1) : register(vs, t2) : register(t3);\nfloat main() : SV_Target { return b[0]; }";
    for (stage, register) in [("ps", 1), ("vs", 2)] {
        let source = if stage == "vs" { source.replace("SV_Target", "OUT") } else { source.into() };
        let listing = String::from_utf8(dxc(&source, &format!("-T {stage}_6_0 -Fc out")).unwrap()).unwrap();
        assert!(listing.contains(&format!("!\"b\", i32 0, i32 {register}, i32 1,")), "{listing}");
    }
}

#[test]
fn a_library_may_hold_only_subobjects() {
    let source = r#"
LocalRootSignature local = { "RootConstants(num32BitConstants = 4, b1)" };
TriangleHitGroup group = { "", "hit" };
SubobjectToExportsAssociation link = { "local", "group;miss" };
RaytracingShaderConfig sizes = { 4 * 4, 8 };"#;
    let data = words(&parts(&dxc(source, "-T lib_6_3 -Fo out").unwrap())["RDAT"]);
    let rows: Vec<String> = data[data.len() - 24..].chunks(6).map(|row| format!("{row:?}\n")).collect();
    expect![[r#"
        [2, 1, 0, 48, 0, 0]
        [11, 7, 0, 0, 13, 0]
        [8, 17, 1, 0, 0, 0]
        [9, 27, 16, 8, 0, 0]
    "#]]
    .assert_eq(&rows.concat());

    let messages = dxc("\nGlobalRootSignature all = { \"CBV(t0)\" };", "-T lib_6_3 -Fo out").unwrap_err();
    assert!(messages.contains("a.hlsl:2:21: error: in the root signature"), "{messages}");
}

#[test]
fn arguments_are_evaluated_from_the_last_as_in_dxc() {
    let source = "static uint count; uint next() { return ++count; } uint join(uint a, uint b) { return 10 * a + b; }
        uint3 main() : SV_Target { uint2 built = uint2(next(), next());
            return uint3(join(built.x, built.y), join(next(), next()), mad(next(), 10, next())); }";
    let listing = String::from_utf8(dxc(source, "-T ps_6_0 -Fc out").unwrap()).unwrap();
    assert!(
        ["i8 0, i32 12)", "i8 1, i32 43)", "i8 2, i32 65)"]
            .iter()
            .all(|it| listing.contains(it)),
        "{listing}"
    );
}
