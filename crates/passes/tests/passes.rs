//! Each pass, on a small function in the IR's text form.

use base::Result;
use hachure_passes::{self as passes, Fallthrough, Goal};
use ir::Module;

const DECLARATIONS: &str = r#"
type in = pointer i32 Input none
type out = pointer i32 Output none
type var = pointer i32 Function none
type image = image 2D f32 Unknown
type pair = array image 2:u32
type handle = pointer image UniformConstant none
type handles = pointer pair UniformConstant none
type held = pointer image Function none
type three = array i32 3:u32
type outs = pointer three Output none
global x in "x"
global y out "y"
global map handle "map"
global maps handles "maps"
global ys outs "ys"
"#;

/// The instructions that `pass` leaves of a shader, whose first function is its entry point. Types are left out.
fn after(functions: &str, pass: impl FnOnce(&mut Module) -> Result<()>) -> Result<String> {
    let mut module = ir::text::parse(&format!("{DECLARATIONS}{functions}\nentry \"main\" Fragment 0 ( 0 1 2 3 4 )"))?;
    pass(&mut module)?;
    ir::verify(&module)?;
    let text = ir::text::print(&module);
    assert_eq!(ir::text::print(&ir::text::parse(&text)?), text, "the text form parses back");
    let code = text
        .lines()
        .filter(|line| line.starts_with("    ") && !line.contains("local ") && !line.contains("parameter "));
    let untyped = |line: &str| {
        line.trim().split_once(" = ").map_or(line.trim().to_string(), |(head, rest)| {
            format!("{} = {rest}", &head[..head.find(' ').unwrap()])
        })
    };
    Ok(code.map(untyped).collect::<Vec<_>>().join("; "))
}

fn main_with(body: &str) -> String {
    format!(
        "function f0 void \"main\" {{\nlocal $a var \"a\"\nlocal $t held \"t\"\n{}\n}}\n",
        body.replace("; ", "\n")
    )
}

fn optimized(functions: &str) -> String {
    after(functions, |module| passes::optimize(module, Goal::Speed)).unwrap()
}

#[test]
fn constants_pass_through_locals_and_branches() {
    let body = "store $a 2:i32; %0 i32 = load $a; %1 bool = less %0 3:i32; if %1 {; store y %0; } {; store y 9:i32; }";
    assert_eq!(optimized(&main_with(body)), "store g1 2:i32");
}

#[test]
fn a_local_is_split_down_to_its_scalars() {
    let types = "type six = array three 2:u32\ntype table = pointer six Function none\ntype row = pointer three Function none\n";
    let body = "local $m table \"m\"; local $n table \"n\"; %0 i32 = load x; %1 row = element $m 1:i32; \
        %2 var = element %1 2:i32; store %2 %0; %3 six = load $m; store $n %3; %4 row = element $n 1:i32; \
        %5 var = element %4 2:i32; %6 i32 = load %5; store y %6";
    assert_eq!(optimized(&format!("{types}{}", main_with(body))), "%0 = load g0; store g1 %0");
}

#[test]
fn a_value_is_computed_once() {
    let body = "%0 i32 = load x; %1 i32 = load x; %2 i32 = mul %0 3:i32; %3 i32 = mul 3:i32 %1; %4 i32 = add %2 %3; store y %4";
    assert_eq!(
        optimized(&main_with(body)),
        "%0 = load g0; %1 = mul %0 3:i32; %2 = add %1 %1; store g1 %2"
    );
}

#[test]
fn an_inlined_early_return_becomes_a_selection() {
    let callee = "function f1 i32 \"f\" {\nparameter p i32 \"p\"\n%c bool = less p 0:i32\nif %c {\nreturn 7:i32\n} {\n}\nreturn p\n}";
    assert_eq!(
        optimized(&(main_with("%0 i32 = load x; %1 i32 = call 1 %0; store y %1") + callee)),
        "%0 = load g0; %1 = less %0 0:i32; %2 = select %1 7:i32 %0; store g1 %2"
    );
}

const COUNT_TO_TWO: &str = "store $a 0:i32; %l void = loop HINT {; %0 i32 = load $a; %1 bool = greater %0 1:i32; \
    if %1 {; break %l; } {; }; store y %0; } {; %2 i32 = load $a; %3 i32 = add %2 1:i32; store $a %3; }";

#[test]
fn only_a_requested_loop_is_unrolled() {
    assert_eq!(
        optimized(&main_with(&COUNT_TO_TWO.replace("HINT", "flags [EXPAND]"))),
        "store g1 0:i32; store g1 1:i32"
    );
    assert!(optimized(&main_with(&COUNT_TO_TWO.replace("HINT", ""))).contains("loop"));
}

#[test]
fn a_loop_without_effect_goes() {
    let body = COUNT_TO_TWO.replace("HINT", "").replace("store y %0; ", "");
    assert_eq!(after(&main_with(&body), passes::remove_dead_code).unwrap(), "");
}

#[test]
fn a_derivative_stays_in_its_branch() {
    let body = "%0 i32 = load x; %1 bool = less %0 0:i32; %2 f32 = convert %0; store $a 0:i32; \
        if %1 {; %3 f32 = ddx %2; %4 i32 = convert %3; store $a %4; } {; }; %5 i32 = load $a; store y %5";
    assert!(optimized(&main_with(body)).contains("if %1 {; %3 = ddx %2"));
}

#[test]
fn precise_arithmetic_keeps_its_zeros() {
    let body = "%0 i32 = load x; %1 f32 = convert %0; %2 f32 = mul %1 0.0:f32 FLAGS; %3 i32 = bitcast %2; store y %3";
    assert_eq!(optimized(&main_with(&body.replace("FLAGS", ""))), "store g1 0:i32");
    assert!(optimized(&main_with(&body.replace("FLAGS", "flags [PRECISE]"))).contains("mul"));
}

const PICK: &str = "%0 i32 = load x; %1 bool = less %0 0:i32; %2 handle = element maps 0:i32; %3 image = load %2; store $t %3; \
    if %1 {; OTHER; store $t %5; } {; }; %6 image = load $t; %7 i32 = image Levels [] %6; store y %7";

#[test]
fn a_choice_within_an_array_of_textures_becomes_an_index() {
    let body = PICK.replace("OTHER", "%4 handle = element maps 1:i32; %5 image = load %4");
    let code = after(&main_with(&body), passes::legalize).unwrap();
    assert!(
        code.contains(
            "store $2 0:u32; if %1 {; store $2 1:u32; } {; }; %2 = load $2; %3 = element g3 %2; %4 = load %3"
        ),
        "{code}"
    );
}

#[test]
fn a_choice_between_textures_is_refused() {
    let error = after(&main_with(&PICK.replace("OTHER", "%5 image = load map")), passes::legalize).unwrap_err();
    assert!(error.message.starts_with("which resource this is"), "{error:?}");
}

#[test]
fn a_function_is_bound_to_its_textures() {
    let callee = "function f1 i32 \"f\" {\nparameter p image \"p\"\n%c i32 = image Levels [] p\nreturn %c\n}";
    let code = after(
        &(main_with("%0 image = load map; %1 i32 = call 1 %0; store y %1") + callee),
        passes::bind_parameters,
    )
    .unwrap();
    assert!(
        code.ends_with("%1 = call 1; store g1 %1; %0 = load g2; %1 = image Levels [] %0; return %1"),
        "{code}"
    );
}

#[test]
fn a_long_break_sets_a_flag() {
    let body = "%a void = loop {; %b void = loop {; break %a; } {; }; } {; }";
    assert_eq!(
        after(&main_with(body), |module| passes::limit_exits(module, Fallthrough::Allowed)).unwrap(),
        "%0 = loop {; store $2 0:bool; %1 = loop {; store $2 1:bool; break %1; } {; }; %2 = load $2; if %2 {; break %0; } {; }; } {; }"
    );
}

#[test]
fn cases_that_fall_through_are_joined() {
    let body = "%0 i32 = load x; %s void = switch %0 case ( 1 ) false true {; store y 1:i32; } case ( 2 ) false false {; store y 2:i32; }";
    let code = after(&main_with(body), |module| passes::limit_exits(module, Fallthrough::Forbidden)).unwrap();
    assert!(
        code.contains(
            "case ( 1 2 ) false false {; %2 = equal %0 1:i32; if %2 {; store g1 1:i32; } {; }; store g1 2:i32; }"
        ),
        "{code}"
    );
}

#[test]
fn an_index_is_clamped_as_an_unsigned_number() {
    assert_eq!(
        after(&main_with("%0 i32 = load x; %1 out = element ys %0; store %1 %0"), passes::clamp_accesses).unwrap(),
        "%0 = load g0; %1 = bitcast %0; %2 = min %1 2:u32; %3 = element g4 %2; store %3 %0"
    );
}

#[test]
fn a_frozen_constant_has_the_value_that_was_set() {
    let constants = "const n = i32 name \"n\" specialization 4 1:i32\nconst twice = i32 mul n 2:i32\n";
    let freeze = |module: &mut Module| {
        passes::specialize(module, &[("4".into(), "21".into())])?;
        passes::freeze_specializations(module)
    };
    assert_eq!(
        after(&(constants.to_string() + &main_with("store y twice")), freeze).unwrap(),
        "store g1 42:i32"
    );
}

#[test]
fn a_long_chain_of_calls_is_inlined_link_by_link() {
    let link = |n| {
        format!(
            "function f{n} i32 \"f\" {{\n%0 i32 = call {}\n%1 i32 = add %0 1:i32\nreturn %1\n}}\n",
            n + 1
        )
    };
    let chain: String = (1..3000).map(link).collect();
    let last = "function f3000 i32 \"last\" {\nreturn 1:i32\n}\n";
    assert_eq!(
        optimized(&(main_with("%0 i32 = call 1; store y %0") + &chain + last)),
        "store g1 3000:i32"
    );
}
