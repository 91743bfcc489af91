//! Tests of the text targets, from source to what is printed.

mod bindings;
mod direct3d;
mod glsl;
mod hlsl;
mod msl;
mod msl_options;
mod msl_resources;
mod statements;
mod webgl;

use hachure::{Options, Output, ReadOptions, Shader, Target};

/// One compilation. The name's extension tells the language, and what stands before it the stage.
struct Run {
    shader: Shader,
    options: Options,
}

fn read(name: &str, source: &str) -> Run {
    let mut options = ReadOptions::default();
    options.stage = name.split('.').next().and_then(|stage| stage.parse().ok());
    let shader = Shader::read(name, source.as_bytes(), &options).unwrap_or_else(|error| panic!("{error}"));
    Run { shader, options: Options::default() }
}

fn target(spelling: &str) -> Target {
    spelling.parse().unwrap()
}

impl Run {
    fn with(mut self, change: impl FnOnce(&mut hachure::text::Options)) -> Self {
        change(&mut self.options.text);
        self
    }

    fn write(&self, target: &Target) -> Output {
        self.shader
            .write(target, &self.options)
            .unwrap_or_else(|error| panic!("{error}"))
    }

    /// Checks that the text holds each of the `pieces`, however it is indented.
    #[track_caller]
    fn shows_in(&self, target: &Target, pieces: &[&str]) -> &Self {
        let output = self.write(target);
        let text = output.text().unwrap();
        let flat = text.split_whitespace().collect::<Vec<_>>().join(" ");
        for piece in pieces {
            assert!(flat.contains(piece), "`{piece}` is not in:\n{text}");
        }
        self
    }

    #[track_caller]
    fn shows(&self, spelling: &str, pieces: &[&str]) -> &Self {
        self.shows_in(&target(spelling), pieces)
    }

    #[track_caller]
    fn refuses(&self, spelling: &str, pieces: &[&str]) -> &Self {
        let message = self
            .shader
            .write(&target(spelling), &self.options)
            .expect_err("it is refused")
            .to_string();
        for piece in pieces {
            assert!(message.contains(piece), "`{piece}` is not in: {message}");
        }
        self
    }
}

const HULL: &str = r#"struct Point { float3 at : AT; };
    struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float3 centre : CENTRE; };
    Patch levels(InputPatch<Point, 3> points) {
        Patch patch = { 1, 2, 3, 4, points[0].at + points[2].at };
        return patch;
    }
    [domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
    [patchconstantfunc("levels")]
    Point main(InputPatch<Point, 3> points, uint id : SV_OutputControlPointID) { return points[id]; }"#;

const DOMAIN: &str = r#"struct Point { float3 at : AT; };
    struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float3 centre : CENTRE; };
    [domain("tri")]
    float4 main(Patch patch, float3 weights : SV_DomainLocation, const OutputPatch<Point, 3> points) : SV_Position {
        return float4(points[0].at * weights.x + patch.centre, patch.inside);
    }"#;
