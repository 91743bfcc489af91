//! The text forms, against what spirv-as, spirv-dis and glslang write.

use base::{Result, SourceMap};
use hachure_spirv::{AssembleOptions, DisassembleOptions, Module, Version, assemble, disassemble, listing};

fn assembled_with(text: &str, options: AssembleOptions) -> Result<Module> {
    let mut sources = SourceMap::default();
    let file = sources.add("test", text)?;
    assemble(&sources, file, &options)
}

fn assembled(text: &str) -> Result<Module> {
    assembled_with(text, AssembleOptions::default())
}

const SHADER: &str = r#"          %1 = OpExtInstImport "GLSL.std.450"
          %2 = OpExtInstImport "NonSemantic.DebugPrintf"
               OpName %a_b "a\"b"
               OpName %a_b_0 "a b"
               OpDecorate %gl_WorkGroupID BuiltIn WorkgroupId
       %long = OpTypeInt 64 1
    %long_n2 = OpConstant %long -2
        %a_b = OpSpecConstantOp %long IAdd %long_n2 %long_n2
      %a_b_0 = OpExtInst %long %1 SAbs %a_b
          %8 = OpExtInst %long %2 1 %a_b
          %9 = OpLoad %long %8 Volatile|Aligned 8
               OpSelectionMerge %10 None
               OpSwitch %9 %10 4294967297 %11
         %11 = OpLabel
         %10 = OpLabel
"#;

#[test]
fn disassembly_gives_back_pasted_text() {
    let pasted = format!("\u{feff}\t; Version: 1.3\n; Bound: 2\n{SHADER}")
        .replace('\n', "\r\n")
        .replace("  ", "\t");
    let header = "; SPIR-V\n; Version: 1.3\n; Generator: Khronos; 0\n; Bound: 12\n; Schema: 0\n";
    let text = disassemble(&assembled(&pasted).unwrap(), &DisassembleOptions::default()).unwrap();
    assert_eq!(text, format!("{header}{SHADER}"));
}

#[test]
fn listing_annotates_ids_and_indents_constructs() {
    let text = listing(&assembled(SHADER).unwrap()).unwrap();
    assert!(
        text.contains("\n          4(a b):  6(int64_t) ExtInst 1(GLSL.std.450) 5(SAbs) 3(a\"b)\n"),
        "{text}"
    );
    assert!(
        text.ends_with("              11:               Label\n              10:             Label\n"),
        "{text}"
    );
}

#[test]
fn literals_take_the_form_of_their_type() {
    let mut options = DisassembleOptions::default();
    (options.raw_id, options.no_header, options.no_indent) = (true, true, true);
    for (ty, written, printed) in [
        ("Float 32", "0.1", "0.100000001"),
        ("Float 32", "-12.5", "-12.5"),
        ("Float 32", "0.00001", "9.99999975e-06"),
        ("Float 32", "1e-40", "0x1.16c2p-133"),
        ("Float 32", "-0x1.8p+128", "-0x1.8p+128"),
        ("Float 32", "!0x3f800000", "1"),
        ("Float 64", "0.1", "0.10000000000000001"),
        ("Float 16", "1.9999", "0x1.ffcp+0"),
        ("Float 16", "1e-7", "0x1p-24"),
        ("Int 8 1", "0xff", "-1"),
        ("Int 64 0", "010", "8"),
    ] {
        let text = disassemble(&assembled(&format!("%t = OpType{ty} %c = OpConstant %t {written}")).unwrap(), &options);
        assert_eq!(text.unwrap(), format!("%1 = OpType{ty}\n%2 = OpConstant %1 {printed}\n"));
    }
}

#[test]
fn unknown_non_semantic_sets_take_ids() {
    let module = assembled(r#"%s = OpExtInstImport "NonSemantic.Mine" %r = OpExtInst %t %s 7 %s"#).unwrap();
    assert_eq!(module.instructions().last().unwrap().operands, [2, 3, 1, 7, 1]);
}

#[test]
fn numeric_ids_can_be_kept() {
    let mut options = AssembleOptions::default();
    (options.version, options.preserve_numeric_ids) = (Some(Version::V1_0), true);
    let module = assembled_with("%a = OpTypeStruct %1 %9 %b", options).unwrap();
    assert_eq!(module.words().skip(1).collect::<Vec<_>>(), [0x10000, 0, 10, 0, 0x5001e, 2, 1, 9, 3]);
}

#[test]
fn errors_point_at_the_word() {
    for (text, word) in [
        ("OpCapability Shadr", "Shadr"),
        ("OpNop Shader", "Shader"),
        ("OpStore %a OpNop", "OpStore"),
        ("%a = OpReturn", "%a"),
        ("OpName %a \"open", "\"open"),
        ("%t = OpTypeInt 8 1 %c = OpConstant %t 128", "128"),
        ("%t = OpTypeFloat 16 %c = OpConstant %t 1e9", "1e9"),
    ] {
        let span = assembled(text).unwrap_err().span;
        assert_eq!(&text[span.start as usize - 1..span.end as usize - 1], word);
    }
}

#[test]
fn damaged_input_is_refused_without_a_panic() {
    let bytes = assembled(SHADER).unwrap().to_bytes();
    let mut refused = 0;
    for bit in 0..bytes.len() * 8 {
        let mut bytes = bytes.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        let Ok(module) = Module::from_bytes(&bytes) else { continue };
        let results = [disassemble(&module, &DisassembleOptions::default()), listing(&module)];
        refused += results.iter().filter(|result| result.is_err()).count();
    }
    assert!(refused > 0);
    assert!((0..SHADER.len()).filter(|&end| assembled(&SHADER[..end]).is_err()).count() > 0);
}

#[test]
fn microscaling_constants_have_their_spellings() {
    let cases = [
        ("8 MXInt8EXT", "-1.5", "!0xa0", "-0x1.8p+0"),
        ("8 Float8UnsignedE8M0EXT", "32", "!0x84", "0x1p+5"),
        ("6 Float6E2M3EXT", "-7.5", "!0x3f", "-0x1.ep+2"),
        ("4 Float4E2M1EXT", "0.5", "!1", "0x1p-1"),
    ];
    for (ty, decimal, bits, printed) in cases {
        for given in [decimal, bits, printed] {
            let module = assembled(&format!("%t = OpTypeFloat {ty}\n%c = OpConstant %t {given}")).unwrap();
            let text = disassemble(&module, &DisassembleOptions::default()).unwrap();
            assert!(text.ends_with(&format!(" {printed}\n")), "{text}");
        }
    }
}
