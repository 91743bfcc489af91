//! Calls each row, and compares its IR with `snapshot.txt`. `UPDATE_EXPECT=1 cargo test` writes that file.

use std::fmt::Write;

use ir::{Scalar, Stage};
use sema::examples::{self, Argument};
use sema::{Direction, Shape, Signature};

use super::functions::{ROWS, function_named};
use crate::Options;

/// What a call's arguments are. Few rows refuse variables.
#[derive(Clone, Copy, PartialEq)]
enum Operands {
    Variables,
    ConstantIntegers,
    InputFirst,
}

/// The stages that some row needs, and what a shader of each declares.
const STAGES: &[(Stage, &str)] = &[
    (Stage::Fragment, ""),
    (Stage::Compute, ""),
    (Stage::Geometry, "layout(points) in; layout(points, max_vertices = 1) out;"),
    (Stage::Task, ""),
    (Stage::Mesh, "layout(points, max_vertices = 1, max_primitives = 1) out;"),
    (Stage::RayGeneration, PAYLOADS),
    (Stage::AnyHit, ""),
    (Stage::Intersection, ""),
];

const PAYLOADS: &str = "
    #extension GL_NV_shader_invocation_reorder : require
    #extension GL_EXT_shader_invocation_reorder : require
    layout(location = 1) hitObjectAttributeEXT float later_attributes;
    layout(location = 1) rayPayloadEXT float payload;
    layout(location = 1) callableDataEXT float callable;
    layout(location = 1) hitObjectAttributeNV float attributes;";

/// Those that the types of arguments need.
const TYPES: &str = "EXT_shader_explicit_arithmetic_types EXT_ray_tracing EXT_ray_query KHR_memory_scope_semantics";

/// Calls of the functions that are told by the parts of their names, and so have no row.
const IRREGULAR: &str = include_str!("irregular_calls.txt");

fn type_name(scalar: Scalar, shape: Shape) -> String {
    let prefix = match scalar {
        Scalar::Bool => "b".to_owned(),
        _ if scalar.is_float() => format!("f{}", scalar.bits()),
        _ => format!("{}{}", if scalar.is_signed() { "i" } else { "u" }, scalar.bits()),
    };
    match shape {
        Shape::Scalar => scalar.glsl_name().to_owned(),
        Shape::Vector(lanes) => format!("{prefix}vec{lanes}"),
        Shape::Matrix { vectors, lanes } => format!("{prefix}mat{vectors}x{lanes}"),
    }
}

/// The declaration of `name`, for `@letter` in a call of `function`.
fn named(letter: u8, name: char, function: &str) -> String {
    let uniform = format!("layout(binding = {}) uniform", name as u8 - b'a');
    match letter {
        b'a' => format!("{uniform} accelerationStructureEXT {name};"),
        b'i' => format!("{uniform} sampler2D {name};"),
        b'h' => format!("hitObjectNV {name};"),
        b'e' => format!("hitObjectEXT {name};"),
        b'q' => format!("rayQueryEXT {name};"),
        _ if function.contains("Radii") => format!("float {name}[2];"),
        _ => format!("vec3 {name}[{}];", if function.contains("Triangle") { 3 } else { 2 }),
    }
}

/// The declarations of the arguments of a call, and the call.
fn call(function: &str, signature: &Signature, operands: Operands) -> (String, String) {
    let mut globals = String::new();
    let mut names = Vec::new();
    for ((argument, direction), name) in examples::arguments(signature, |_| 0).into_iter().zip('a'..) {
        globals += &match argument {
            Argument::Named(letter) => named(letter, name, function),
            Argument::Numeric(scalar, shape) => {
                let ty = type_name(scalar, shape);
                match operands {
                    Operands::InputFirst if name == 'a' => format!("layout(location = 0) in {ty} a;"),
                    Operands::ConstantIntegers if direction == Direction::In && !scalar.is_float() => {
                        format!("const {ty} {name} = {ty}(1);")
                    }
                    _ => format!("{ty} {name};"),
                }
            }
        };
        names.push(name.to_string());
    }
    (globals, format!("{function}({})", names.join(", ")))
}

fn compile(extensions: &str, stage: Stage, globals: &str, call: &str) -> Result<String, String> {
    let mut source = "#version 460\n".to_owned();
    for extension in extensions.split_whitespace().chain(TYPES.split(' ')) {
        writeln!(source, "#extension GL_{extension} : require").unwrap();
    }
    write!(source, "{globals}\nint sink; void main() {{ {call}; }}").unwrap();
    examples::summary(&source, |input| crate::compile(input, &Options::default(), Some(stage), None))
}

/// The IR of the first call of an overload that compiles.
fn outcome(function: &str, extensions: &str, signature: &Signature) -> String {
    let mut errors = Vec::new();
    for operands in [Operands::Variables, Operands::ConstantIntegers, Operands::InputFirst] {
        let (globals, call) = call(function, signature, operands);
        let call = if examples::has_result(signature) {
            format!("sink = int({call})")
        } else {
            call
        };
        for &(stage, head) in STAGES {
            match compile(extensions, stage, &format!("{head} {globals}"), &call) {
                Ok(summary) => return summary,
                Err(error) => errors.push(error),
            }
        }
    }
    panic!("no call of `{function}` compiles: {errors:#?}")
}

#[test]
fn each_row_keeps_its_meaning() {
    let mut text = String::new();
    let mut last_gate = String::new();
    for (names, notations) in ROWS {
        let (gate, overloads) = function_named(names[0]).unwrap();
        if last_gate != format!("{gate:?}") {
            last_gate = format!("{gate:?}");
            writeln!(text, "== {last_gate}").unwrap();
        }
        for (notation, (signature, _)) in notations.iter().zip(overloads) {
            writeln!(
                text,
                "{}: {notation}\n    {}",
                names.join(" "),
                outcome(names[0], gate.extensions, signature)
            )
            .unwrap();
        }
    }
    let (globals, calls) = IRREGULAR.split_once("\n\n").unwrap();
    text += "== irregular\n";
    for call in calls.lines() {
        let summary = compile("", Stage::Fragment, globals, call).unwrap_or_else(|error| panic!("{call}: {error}"));
        writeln!(text, "{call}\n    {summary}").unwrap();
    }
    expect_test::expect_file!["snapshot.txt"].assert_eq(&text);
}
