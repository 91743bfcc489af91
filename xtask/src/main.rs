//! `cargo xtask grammar DIRECTORY` rewrites `crates/spirv/src/generated` from the JSON grammars of SPIRV-Headers.

mod grammar;

use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.as_slice() {
        [task, directory] if task == "grammar" => {
            let output = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates/spirv/src/generated");
            grammar::generate(Path::new(directory), &output)
        }
        _ => Err("usage: cargo xtask grammar SPIRV_HEADERS/include/spirv/unified1".into()),
    }
}
