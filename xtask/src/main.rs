//! `cargo xtask grammar DIRECTORY` rewrites `crates/spirv/src/generated` from the JSON grammars of SPIRV-Headers.
//! `cargo xtask header` rewrites `crates/capi/include/hachure.h`.

mod grammar;
mod header;
mod pools;

use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.as_slice() {
        [task, directory] if task == "grammar" => {
            let output = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates/spirv/src/generated");
            grammar::generate(Path::new(directory), &output)
        }
        [task] if task == "header" => header::generate(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates/capi")),
        _ => Err("usage: cargo xtask header | grammar SPIRV_HEADERS/include/spirv/unified1".into()),
    }
}
