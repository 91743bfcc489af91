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
        ("-Zi -Fo a.dxil", "not supported in DXIL"),
        ("-spirv -fspv-novelty", "not supported"),
        ("-spirv -Fh a.h -Vn a;b", "variable in C"),
    ] {
        let output = dxc(project.path(), flags);
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains(message), "{flags}");
    }
}
