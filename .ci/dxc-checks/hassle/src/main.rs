//! Uses the stand-in for DXC's library through `hassle-rs`, which finds it on the loader's path.

use hassle_rs::{Dxc, DxcIncludeHandler, HassleError, compile_hlsl};

const SHADER: &str = "RWBuffer<uint> result; [numthreads(4, 2, 1)] void fill() { result[0] = ANSWER; }";
const ANSWER: u32 = 0x1234_5678;

struct Headers;

impl DxcIncludeHandler for Headers {
    fn load_source(&mut self, name: String) -> Option<String> {
        (name == "./lib/answer.h").then(|| format!("#define ANSWER {ANSWER}"))
    }
}

fn compile(flags: &[&str]) -> Result<Vec<u8>, HassleError> {
    compile_hlsl("fill.hlsl", SHADER, "fill", "cs_6_0", flags, &[("ANSWER", Some(&ANSWER.to_string()))])
}

fn main() -> Result<(), HassleError> {
    let spirv = compile(&["-spirv"])?;
    assert!(spirv.as_chunks().0.contains(&ANSWER.to_le_bytes()));

    // The crate's own signer must find nothing to change.
    let container = compile(&[])?;
    let mut signed = container.clone();
    assert!(hassle_rs::fake_sign_dxil_in_place(&mut signed));
    assert_eq!(signed, container);

    let refused = compile_hlsl("fill.hlsl", SHADER, "fill", "cs_6_0", &[], &[]);
    assert!(matches!(refused, Err(HassleError::CompileError(text)) if text.starts_with("fill.hlsl:1:72: error: ")));

    let dxc = Dxc::new(None)?;
    let (compiler, library) = (dxc.create_compiler()?, dxc.create_library()?);
    let source = format!("#include \"lib/answer.h\"\n{SHADER}");
    let blob = library.create_blob_with_encoding_from_str(&source)?;
    let included = compiler.compile(&blob, "fill.hlsl", "fill", "cs_6_0", &["-spirv"], Some(&mut Headers), &[]);
    let module = included.map_err(|(_, status)| HassleError::Win32Error(status))?.get_result()?;
    assert_eq!(module.to_vec::<u8>(), spirv);
    assert!(
        library
            .get_blob_as_string(&compiler.disassemble(&module)?.into())?
            .contains("LocalSize 4 2 1")
    );

    let expanded = compiler.preprocess(&blob, "fill.hlsl", &[], Some(&mut Headers), &[]);
    let text = expanded.map_err(|(_, status)| HassleError::Win32Error(status))?.get_result()?;
    assert!(library.get_blob_as_string(&text)?.contains(&ANSWER.to_string()));

    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert!((0..8).all(|_| compile(&[]).is_ok_and(|again| again == container))));
        }
    });
    println!("hassle-rs works with the library.");
    Ok(())
}
