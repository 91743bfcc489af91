//! What has no defined meaning is reported at its line, and what is harmless is not.

use hachure::run::{RunOptions, Runner};
use hachure::{Diagnostic, Severity};

use crate::{read, runner};

/// `body` starts on line 4.
fn source(body: &str) -> String {
    format!(
        "RWStructuredBuffer<int4> o;\nstruct Pair {{ int a, b; }};\n[numthreads(4, 1, 1)] void main(uint id : SV_DispatchThreadID) {{\n{body}\n}}"
    )
}

fn told(diagnostic: &Diagnostic) -> (u32, &str) {
    (diagnostic.location.as_ref().map_or(0, |it| it.line), &diagnostic.message)
}

fn failure(body: &str) -> Diagnostic {
    let mut options = RunOptions::default();
    options.budget = 100;
    let mut runner = Runner::new(&read("fault.hlsl", &source(body)), &options).unwrap();
    runner.dispatch([2, 1, 1]).unwrap_err().diagnostics.pop().unwrap()
}

#[test]
fn an_index_out_of_bounds_is_named() {
    let local = failure("int a[3] = { 1, 2, 3 };\no[id] = a[id];");
    assert_eq!(told(&local), (5, "index 3 is out of bounds for a length of 3, in invocation (3, 0, 0)"));
    let buffer = failure("o[0] = 1;\no[id + 2] = 1;");
    assert_eq!(told(&buffer), (5, "index 8 is out of bounds for a length of 8, in invocation (6, 0, 0)"));
    assert_eq!(
        told(&failure("o[0] = o[1][int(id) - 1];")).1,
        "index -1 is out of bounds for a length of 4, in invocation (0, 0, 0)"
    );
}

#[test]
fn what_was_never_written_is_reported_where_it_is_read_once_it_matters() {
    let branch = failure("int x; if (id != 2) x = 1;\nint y = x + 1;\nif (y > 0) o[id] = 1;");
    assert_eq!(told(&branch), (5, "this reads a value that was never written, in invocation (2, 0, 0)"));
    assert_eq!(told(&branch.notes[0]), (6, "it decides this branch"));
    assert_eq!(told(&failure("int x;\no[x] = 1;").notes[0]), (5, "it is used as an index"));
    assert_eq!(told(&failure("int x;\no[id] = int4(1, 2, 3, x * 2);").notes[0]), (5, "it is stored here"));
}

#[test]
fn shared_memory_starts_unwritten_in_each_workgroup() {
    let source = "RWStructuredBuffer<int> o; groupshared int s;
        [numthreads(1, 1, 1)] void main(uint id : SV_GroupID) { if (id == 0) s = 1;
        o[id] = s; }";
    let error = runner("shared.hlsl", source).dispatch([2, 1, 1]).unwrap_err();
    assert_eq!(
        told(&error.diagnostics[0]),
        (3, "this reads a value that was never written, in invocation (1, 0, 0)")
    );
}

#[test]
fn copying_what_is_partly_written_is_harmless() {
    let body = "Pair p; p.a = 5; Pair q = p; int4 v; v.xy = q.a; v.z = select(id < 9, 7, q.b); o[id] = v;";
    let mut runner = runner("copy.hlsl", &source(body));
    assert_eq!(runner.dispatch([1; 3]).unwrap().warnings, []);
    assert_eq!(runner.get::<[Option<i32>; 4]>("o[3]").unwrap(), [Some(5), Some(5), Some(7), None]);
}

#[test]
fn a_loop_past_its_budget_is_named() {
    let endless = failure("for (int i = 0; i < 9; i++) o[id] += 1;\nwhile (id == 5) o[id] += 1;");
    assert_eq!(
        told(&endless),
        (5, "this loop is past the budget of 100 iterations and calls, in invocation (5, 0, 0)")
    );
}

#[test]
fn undefined_arithmetic_only_warns() {
    let mut runner = runner("divide.hlsl", &source("o[id] = 12 / id;"));
    let warnings = runner.dispatch([1; 3]).unwrap().warnings;
    assert_eq!(
        warnings.iter().map(told).collect::<Vec<_>>(),
        [(4, "this has no defined result, in invocation (0, 0, 0)")]
    );
    assert_eq!([runner.json("o[0][0]").unwrap(), runner.json("o[3][0]").unwrap()], ["null", "4"]);
}

#[test]
fn a_lenient_run_goes_on() {
    let mut options = RunOptions::default();
    options.lenient = true;
    let mut runner = Runner::new(&read("edge.hlsl", &source("o[id + 1] = id;")), &options).unwrap();
    let warnings = runner.dispatch([1; 3]).unwrap().warnings;
    assert_eq!(warnings.iter().map(|it| it.severity).collect::<Vec<_>>(), [Severity::Warning]);
    assert_eq!(runner.get::<Vec<[i32; 4]>>("o").unwrap(), [[0; 4], [0; 4], [1; 4], [2; 4]]);
}

#[test]
fn what_cannot_be_run_is_refused() {
    let refusal = |name, source| {
        Runner::new(&read(name, source), &RunOptions::default())
            .unwrap_err()
            .diagnostics
            .remove(0)
            .message
    };
    let geometry = "#version 450\nlayout(points) in; layout(points, max_vertices = 1) out; void main() {}";
    assert_eq!(refusal("a.geom", geometry), "running a geometry shader is not supported");
    let clock = "#version 450\n#extension GL_ARB_shader_clock : enable\nlayout(location = 0) out uvec2 o; void main() { o = clock2x32ARB(); }";
    assert_eq!(refusal("a.frag", clock), "running OpReadClockKHR is not supported");
    let huge = "#version 450\nlayout(local_size_x = 1024) in; void main() { float a[1000000]; a[gl_LocalInvocationIndex] = 1.0; }";
    assert!(refusal("a.comp", huge).contains("exceeds the limit"));
}
