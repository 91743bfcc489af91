//! What constants of the small floats come to, where long vectors lie in a buffer, and how kernels are unrolled.

use hachure::{Optimization, Target};

use crate::{assembly, assert_has, read, write};

const HEAD: &str = "#version 460
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    #extension GL_EXT_scalar_block_layout : require
    #extension GL_EXT_bfloat16 : require
    #extension GL_EXT_float_e4m3 : require
    #extension GL_EXT_float_e5m2 : require
    #extension GL_EXT_float_e2m1 : require
    #extension GL_EXT_float_ue8m0 : require
    #extension GL_EXT_long_vector : require
    ";

#[test]
fn small_floats_round_to_the_nearest() {
    let cases = [
        ("", "bfloat16BitsToUintEXT(bfloat16_t(1.01171875))", 0x3f82),
        ("", "bfloat16_t(259)", 260),
        ("", "dot(bf16vec2(3, 4), bf16vec2(5, 6))", 39),
        ("", "floate4m3BitsToUintEXT(floate4m3_t(-448))", 0xfe),
        ("", "floate5m2_t(60000.0)", 57344),
        ("", "uintBitsToFloate4m3EXT(uint8_t(0x5a))", 20),
        ("", "float(2.6fe2m1)", 3),
        ("", "float(uintBitsToFloatue8m0EXT(uint8_t(132)))", 32),
        ("floate4m3_t x; saturatedConvertEXT(x, 1e6);", "x", 448),
    ];
    for (statements, value, expected) in cases {
        let source = format!(
            "{HEAD} layout(binding = 0) buffer B {{ uint o; }}; void main() {{ {statements} o = uint({value}); }}"
        );
        let text = assembly(&read("a.comp", source.as_bytes()), Optimization::Speed);
        assert_has(&text, &format!("OpStore * %uint_{expected}"));
    }
}

#[test]
fn a_long_vector_is_aligned_as_four_lanes() {
    for (packing, offsets) in [("std430", [16, 36, 40]), ("scalar", [4, 24, 26])] {
        let members = "float a; vector<float, 5> b; bfloat16_t c; fe4m3vec3 d;";
        let source =
            format!("{HEAD} layout(binding = 0, {packing}) buffer B {{ {members} }}; void main() {{ a = b[4]; }}");
        let shader = read("a.comp", source.as_bytes());
        let text = assembly(&shader, Optimization::None);
        for (member, offset) in (1..).zip(offsets) {
            assert_has(&text, &format!("OpMemberDecorate %B {member} Offset {offset}"));
        }
        let host = String::from_utf8(write(&shader, &Target::CStructs, Optimization::None)).unwrap();
        assert!(host.contains("float b[5];") && host.contains("uint16_t c;"), "{host}");
    }
}

#[test]
fn a_nest_of_loops_is_unrolled_only_as_a_whole() {
    for (bound, loops) in [("3", 0), ("n", 2)] {
        let source = format!(
            "{HEAD} #extension GL_EXT_control_flow_attributes : require
            layout(constant_id = 0) const int n = 3; layout(binding = 0) buffer B {{ int o[]; }};
            void main() {{ [[unroll]] for (int i = 0; i < 4; i++) [[unroll]] for (int j = 0; j < {bound}; j++) o[i] += j; }}"
        );
        let text = assembly(&read("a.comp", source.as_bytes()), Optimization::Speed);
        assert_eq!(text.lines().filter(|line| line.ends_with(" Unroll")).count(), loops, "{text}");
    }
}
