//! The `dxc` drop-in, as a build script runs it.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

const SHADER: &str = "#include \"tint.hlsli\"
Texture2D image : register(t1); SamplerState filter : register(s1);
float4 shade(float2 uv : UV) : SV_Target { return image.Sample(filter, uv) * TINT * GAIN; }";

fn project() -> tempfile::TempDir {
    let directory = tempfile::tempdir().unwrap();
    fs::create_dir(directory.path().join("my includes")).unwrap();
    fs::write(directory.path().join("my includes/tint.hlsli"), "#define TINT 0.25").unwrap();
    fs::write(directory.path().join("a.hlsl"), SHADER).unwrap();
    fs::write(
        directory.path().join("flags"),
        "# common\r\n/Tps_6_0 -E shade\r\n-I \"my includes\" -DGAIN=2",
    )
    .unwrap();
    directory
}

fn dxc(directory: &Path, flags: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hachure"));
    command
        .current_dir(directory)
        .args(["dxc", "@flags", "a.hlsl"])
        .args(flags.split(' '))
        .output()
        .unwrap()
}

#[test]
fn writes_a_binary_a_header_a_listing_and_a_depfile() {
    let project = project();
    let flags = "-spirv -fvk-t-shift 10 all -fspv-entrypoint-name=main -Fo a.spv /Fh a.h -Vn code -Fca.txt -MD -MF a.d";
    assert!(dxc(project.path(), flags).status.success());
    let text = |name| fs::read_to_string(project.path().join(name)).unwrap();
    assert!(
        fs::read(project.path().join("a.spv"))
            .unwrap()
            .starts_with(&[0x03, 0x02, 0x23, 0x07])
    );
    assert!(text("a.h").starts_with("const unsigned char code[] = {\n\t0x03, 0x02, 0x23, 0x07,"));
    assert!(text("a.txt").contains("%image Binding 11") && text("a.txt").contains("\"main\""));
    assert!(text("a.d").starts_with("a.spv: a.hlsl ") && text("a.d").contains("my\\ includes"));
}

#[test]
fn preprocesses() {
    let project = project();
    assert!(dxc(project.path(), "-P -Fi a.i").status.success());
    assert!(fs::read_to_string(project.path().join("a.i")).unwrap().contains("0.25"));
}

#[test]
fn refuses_what_it_does_not_do() {
    let project = project();
    for (flags, message) in [
        ("-Zs -Fo a.dxil", "not supported in DXIL"),
        ("-Fo a.dxil -Fd a.pdb", "without -Zi"),
        ("-spirv -Zi -Fo a.spv -Fd a.pdb", "no debug database"),
        ("-spirv -fspv-novelty", "not supported"),
        ("-spirv -Fh a.h -Vn a;b", "variable in C"),
    ] {
        let output = dxc(project.path(), flags);
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains(message), "{flags}");
    }
}

#[test]
fn debug_information_goes_into_the_container_or_beside_it() {
    let project = project();
    let parts_after = |flags: &str| {
        assert!(dxc(project.path(), &format!("-Fo a.dxil {flags}")).status.success(), "{flags}");
        let container = fs::read(project.path().join("a.dxil")).unwrap();
        let parts = hachure::dxil::parts(&container).unwrap();
        let find = |name| parts.iter().find(|part| part.0 == name).map(|part| part.1.to_vec());
        [b"ILDB", b"ILDN", b"HASH", b"DXIL"].map(find)
    };
    let [module, _, hash, code] = parts_after("-Zi");
    assert!(module.unwrap().len() > code.as_ref().unwrap().len() + SHADER.len());
    assert!(matches!(parts_after("-Zi -Qstrip_debug"), [None, Some(_), _, same] if same == code));
    assert!(parts_after("-Zi -Qembed_debug -Fd a.pdb")[0].is_some());

    let [module, name, ..] = parts_after("-Zi -Fd a.pdb");
    assert_eq!((module, name.unwrap()), (None, b"\0\0\x05\0a.pdb\0\0\0".into()));
    assert!(
        fs::read(project.path().join("a.pdb"))
            .unwrap()
            .starts_with(b"Microsoft C/C++ MSF 7.00")
    );

    parts_after("-Zi -Fd ./");
    let digits: String = hash.as_ref().unwrap()[4..].iter().map(|byte| format!("{byte:02x}")).collect();
    assert!(project.path().join(digits + ".pdb").exists());
    let with_source = parts_after("-Zi -Zss")[2].clone().unwrap();
    assert!(with_source[0] == 1 && with_source[4..] != hash.unwrap()[4..]);
}

/// The status and all that is printed, for a `source` that stands alone.
fn compile(source: &str, flags: &str) -> (bool, String) {
    let project = project();
    fs::write(project.path().join("a.hlsl"), source).unwrap();
    let output = dxc(project.path(), flags);
    (
        output.status.success(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[test]
fn scripts_can_read_the_version() {
    assert!(
        compile("", "--version")
            .1
            .contains(&format!("dxcompiler{}: 1.8(", std::env::consts::DLL_SUFFIX))
    );
}

#[test]
fn the_depfile_lies_beside_the_source_and_messages_can_go_to_a_file() {
    let project = project();
    let text = |name| fs::read_to_string(project.path().join(name)).unwrap();
    assert!(dxc(project.path(), "-MD -Fo b.dxil -Fsh b.hash").status.success());
    assert!(text("a.d").starts_with("b.dxil: a.hlsl "));
    assert_eq!(fs::read(project.path().join("b.hash")).unwrap().len(), 20);

    let output = dxc(project.path(), "-E other -Fe messages");
    assert!(!output.status.success() && output.stderr.is_empty() && text("messages").contains("`other`"));
}

#[test]
fn an_include_is_also_sought_beside_the_files_that_led_to_it() {
    let project = project();
    fs::write(project.path().join("my includes/tint.hlsli"), r#"#include ".\near.h""#).unwrap();
    fs::write(project.path().join("near.h"), "#define TINT 0.375").unwrap();
    assert!(
        String::from_utf8(dxc(project.path(), "-spirv").stdout)
            .unwrap()
            .contains("0.375")
    );
}

#[test]
fn warnings_follow_the_flags_of_clang() {
    let source = "float3 shade(float4 color : COLOR) : SV_Target { return color; }";
    for (flags, passes, warns) in [
        ("-Wall", true, true),
        ("-Werror", false, true),
        ("-Werror=conversion", false, true),
        ("-WX -Wno-error=conversion", true, true),
        ("-WX -Wno-conversion", true, false),
        ("-Wno-conversion -Wconversion", true, true),
        ("-Werror=macro-redefined", true, true),
    ] {
        let (has_passed, text) = compile(source, flags);
        assert_eq!((has_passed, text.contains("truncation")), (passes, warns), "{flags}");
    }
}

#[test]
fn the_module_has_the_names_and_the_bindings_of_dxc() {
    let source = "#define N 3
        #define IN_T(number) register(t##number, space1)
        struct Frame { float4 tint; };
        ConstantBuffer<Frame> frame : register(b0);
        cbuffer Unused : register(b5) { float nothing; };
        Texture2D paint : register(t1);
        SamplerState how : IN_T(N);
        [[vk::ext_extension(\"SPV_KHR_shader_clock\")]] [[vk::ext_capability(5055)]] [[vk::ext_instruction(5056)]]
        uint2 ticks(uint scope);
        float4 shade() : SV_Target { return paint.Sample(how, ticks(3)) * frame.tint; }";
    let (_, text) = compile(source, "-spirv -O0 -flegacy-macro-expansion -fspv-extension=SPV_KHR_multiview");
    for line in ["\"type.ConstantBuffer.Frame\"", "%Unused Binding 5", "%how Binding 3", "SPV_KHR_shader_clock"] {
        assert!(text.contains(line), "{line} in {text}");
    }
}

#[test]
fn a_return_that_uses_a_refused_resource_is_no_second_error() {
    let source = "Texture2D paint : register(u0); float4 shade() : SV_Target { return paint.Load(0); }";
    let (has_passed, text) = compile(source, "-spirv");
    assert!(!has_passed && !text.contains("without returning"));
}

#[test]
fn debug_information_has_only_what_is_asked_for() {
    let source = "float4 shade(float4 secret : COLOR) : SV_Target { return secret * 2; }";
    for (kind, has_text, has_lines) in
        [("file", false, false), ("source", true, false), ("line", true, true), ("vulkan", false, true)]
    {
        let (_, text) = compile(source, &format!("-spirv -fspv-debug={kind}"));
        let found = (text.contains("secret * 2"), text.contains("OpLine") || text.contains("DebugLine"));
        assert_eq!(found, (has_text, has_lines), "{kind}");
    }
    assert!(!compile(source, "-spirv -fspv-max-id 5").0);
}
