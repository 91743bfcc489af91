//! Warnings have names, can be turned off, and are told once.

use crate::Folder;

const HEADER: &[u8] = b"float3 cut(float4 c) { return c; }\n#warning careful\n";
const SHADER: &[u8] = b"#include \"cut.h\"\nfloat4 main(float4 c : C) : SV_Target { return cut(c).xyzz; }";

fn project() -> Folder {
    Folder::with(&[("cut.h", HEADER), ("a.hlsl", SHADER), ("b.hlsl", SHADER)])
}

fn names(printed: &str) -> Vec<&str> {
    let mut names: Vec<&str> = printed
        .lines()
        .filter_map(|line| line.split_once(" [-W")?.1.strip_suffix(']'))
        .collect();
    names.sort_unstable();
    names
}

#[test]
fn a_warning_is_turned_off_by_the_name_that_it_shows() {
    let folder = project();
    assert_eq!(names(&folder.output("check a.hlsl")), ["conversion", "warning-directive"]);
    assert_eq!(names(&folder.output("check a.hlsl -Wno-conversion")), ["warning-directive"]);
    assert!(
        folder
            .output("check a.hlsl --message-format json")
            .contains(r#""name":"conversion""#)
    );
    assert_eq!(
        folder.output("check a.hlsl --no-warning conversion,warning-directive --warnings-as-errors"),
        ""
    );
    assert_eq!(folder.output("check a.hlsl -w"), "");
    assert_eq!(folder.run(&["check", "a.hlsl", "-Wno-conversion", "--warnings-as-errors"]).0, 1);
    assert_eq!(folder.run(&["check", "a.hlsl", "-Wno-converson"]).0, 2);
    let (status, printed) = folder.run(&["check", "a.hlsl", "-Wno-conversion", "--entry=absent"]);
    assert_eq!((status, names(&printed)), (1, vec!["warning-directive"]));
}

#[test]
fn warnings_that_are_off_crowd_out_no_other() {
    let cuts = "float3 a = c; { ".repeat(60) + &"}".repeat(60);
    let shader = format!("float4 main(float4 c : C) : SV_Target {{ {cuts} return c; }}\nfloat late = 1;");
    let folder = Folder::with(&[("a.hlsl", shader.as_bytes())]);
    assert_eq!(names(&folder.output("check a.hlsl -Wno-conversion")), ["ignored-initializer"]);
}

#[test]
fn a_build_tells_each_warning_once() {
    let folder = project();
    let manifest =
        "format = 1\noutput = 'out'\n[[shader]]\nfiles = ['*.hlsl']\ntargets = ['spirv']\npermutations.A = [0, 1]\n";
    folder.write("hachure.toml", manifest.as_bytes());
    folder.write("c.hlsl", b"#include \"cut.h\"\n");
    assert_eq!(names(&folder.run(&["build"]).1), ["conversion", "warning-directive"]);
    folder.write("hachure.toml", format!("{manifest}options.no-warning = 'conversion'").as_bytes());
    assert_eq!(names(&folder.run(&["build"]).1), ["warning-directive"]);
}
