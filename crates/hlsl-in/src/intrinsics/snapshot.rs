//! Calls each row, and compares its IR with `snapshot.txt`. `UPDATE_EXPECT=1 cargo test` writes that file.

use std::fmt::Write;

use ir::{Platform, Scalar, Stage};
use sema::examples::{self, Argument};
use sema::{Direction, Shape};

use super::{GROUPS, Group, Row};
use crate::objects::{CLASSES, Kind};
use crate::{Dialect, Options, Selection, scalars};

/// What a call's arguments are. Few rows refuse variables.
#[derive(Clone, Copy, PartialEq)]
enum Operands {
    Variables,
    ConstantIntegers,
    InputFirst,
}

/// The head of an entry point of each stage that some row needs. `$` stands for more parameters.
const STAGES: &[(Stage, &str)] = &[
    (Stage::Fragment, "void main($)"),
    (Stage::Compute, "[numthreads(1, 1, 1)] void main()"),
    (
        Stage::Geometry,
        "[maxvertexcount(1)] void main(point Vertex given[1], inout PointStream<Vertex> stream)",
    ),
    (Stage::Task, "[numthreads(1, 1, 1)] void main()"),
    (
        Stage::Mesh,
        "[numthreads(1, 1, 1)] [outputtopology(\"line\")] void main(out vertices Vertex v[2], out indices uint2 i[1])",
    ),
    (Stage::AnyHit, "void main(inout Payload payload, Payload attributes)"),
    (Stage::ClosestHit, "void main(inout Payload payload, Payload attributes)"),
    (Stage::Intersection, "void main()"),
];

const STRUCTS: &str = "struct Vertex { float4 position : SV_Position; }; struct Payload { float2 data; };";

const HULL: &str = r#"struct P { float edges[2] : SV_TessFactor; }; P patch() { return (P)0; }
    [domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(1)]
    [patchconstantfunc("patch")] float main() : A { return 0; }"#;

/// Those that only the compiler calls.
const UNSPELLABLE: &[(&str, Stage, Platform, &str)] = &[
    (
        "equal aggregates",
        Stage::Fragment,
        Platform::Vulkan,
        "struct S { int i; float2 f; }; static S a, b; static bool c; void main() { c = a == b; }",
    ),
    ("patch barrier", Stage::TessellationControl, Platform::Vulkan, HULL),
    ("start of the control point", Stage::TessellationControl, Platform::Direct3D, HULL),
];

fn type_name(scalar: Scalar, shape: Shape) -> String {
    let name = scalars::name(scalar.into());
    match shape {
        Shape::Scalar => name.to_owned(),
        Shape::Vector(lanes) => format!("{name}{lanes}"),
        Shape::Matrix { vectors, lanes } => format!("{name}{vectors}x{lanes}"),
    }
}

/// The class of an object that has the methods of `group`.
fn receiver(group: &Group) -> Option<(&'static str, Kind)> {
    let serves = group.receiver?;
    let usual = CLASSES.iter().filter(|(name, _)| name.starts_with("Texture2D"));
    usual.chain(CLASSES).copied().find(|&(_, kind)| serves(kind))
}

/// The declaration of the argument `name` for `@letter`.
fn named(letter: u8, name: &str, row: &Row, receiver: Option<(&str, Kind)>) -> String {
    let ty = match letter {
        b'a' => "RaytracingAccelerationStructure",
        b'c' => "SamplerComparisonState",
        b'e' if matches!(receiver, Some((_, Kind::Stream(_)))) => "static Vertex",
        b'e' | b'g' => "static float4",
        b'q' => return format!("string {name} = \"text\";"),
        b'r' => "static RayDesc",
        b's' => "SamplerState",
        b't' => &format!("sampler{}", if row.name.contains("CUBE") { "CUBE" } else { &row.name[3..5] }),
        _ if row.name == "DispatchMesh" => "groupshared Payload",
        _ => "static Payload",
    };
    format!("{ty} {name};")
}

fn source(row: &Row, receiver: Option<(&str, Kind)>, head: &str, operands: Operands) -> String {
    let lanes = |name| {
        if let Some((_, Kind::Texture(texture))) = receiver {
            texture.lanes(name)
        } else {
            1
        }
    };
    let mut globals = String::new();
    let mut input = String::new();
    let mut names = Vec::new();
    for ((argument, direction), letter) in examples::arguments(&row.signature, lanes).into_iter().zip('a'..) {
        let name = letter.to_string();
        match argument {
            Argument::Named(letter) => globals += &named(letter, &name, row, receiver),
            Argument::Numeric(scalar, shape) => {
                let ty = type_name(scalar, shape);
                match (direction, operands) {
                    (Direction::Reference, _) => globals += &format!("groupshared {ty} {name};"),
                    (Direction::In, Operands::InputFirst) if letter == 'a' => {
                        input = format!("nointerpolation {ty} a : A")
                    }
                    (Direction::In, Operands::ConstantIntegers) if scalar.is_integer() => {
                        globals += &format!("static const {ty} {name} = 1;");
                    }
                    _ => globals += &format!("static {ty} {name};"),
                }
            }
        }
        names.push(name);
    }
    let (object, callee) = match receiver {
        None => (String::new(), row.name.to_owned()),
        Some((_, Kind::Stream(_))) => (String::new(), format!("stream.{}", row.name)),
        Some((class, kind)) => {
            let declaration = match kind {
                Kind::RayQuery => "static RayQuery<0> object;".to_owned(),
                Kind::ByteAddress(_) => format!("{class} object;"),
                _ => format!("[[vk::input_attachment_index(0)]] {class}<float4> object;"),
            };
            (declaration, format!("object.{}", row.name))
        }
    };
    let keep = if examples::has_result(&row.signature) { "auto result = " } else { "" };
    format!(
        "{STRUCTS} {object} {globals} {} {{ {keep}{callee}({}); }}",
        head.replace('$', &input),
        names.join(", ")
    )
}

fn compile(source: &str, stage: Stage, dialect: Dialect, platform: Platform) -> Result<String, String> {
    let options = Options { dialect, platform, enable_16bit_types: true, dx9_compatible: true, ..Options::default() };
    let selection = Selection { name: Some("main"), stage: Some(stage), takes_all: false };
    examples::summary(source, |input| crate::compile(input, &options, selection, None))
}

/// The IR of the first call of `row` that compiles, or else why the plainest does not.
fn outcome(row: &Row, group: &Group) -> String {
    if let Some(&(_, stage, platform, source)) = UNSPELLABLE.iter().find(|it| it.0 == row.name) {
        let dialect = if platform == Platform::Direct3D { Dialect::Dxc } else { Dialect::Glslang };
        return compile(source, stage, dialect, platform).unwrap();
    }
    let mut errors = Vec::new();
    for operands in [Operands::Variables, Operands::ConstantIntegers, Operands::InputFirst] {
        for &(stage, head) in STAGES {
            match compile(&source(row, receiver(group), head, operands), stage, Dialect::Dxc, Platform::Vulkan) {
                // Legalising an operand that should have been a constant sweeps the unused result away.
                Ok(summary) if summary.is_empty() => {}
                Ok(summary) => return summary,
                Err(error) => errors.push(error),
            }
        }
    }
    format!("refused: {}", errors[0])
}

#[test]
fn each_row_keeps_its_meaning() {
    let mut text = String::new();
    for group in GROUPS.into_iter().flatten() {
        let classes: Vec<_> = CLASSES
            .iter()
            .filter(|it| group.serves(Some(Some(it.1))))
            .map(|it| it.0)
            .collect();
        writeln!(text, "== {}", if classes.is_empty() { "functions".to_owned() } else { classes.join(" ") }).unwrap();
        for row in group.rows {
            let places = if row.needs_places() { ", needs places" } else { "" };
            writeln!(text, "{}: {}, {:?}{places}", row.name, row.notation, row.purity()).unwrap();
            writeln!(text, "    {}", outcome(row, group)).unwrap();
        }
    }
    expect_test::expect_file!["snapshot.txt"].assert_eq(&text);
}
