//! Links the command at a fixed address on Linux. Relocating its tables would take a fifth of the shortest runs.

use std::env;

fn main() {
    let has = |key: &str, wanted: &str| env::var(key).is_ok_and(|values| values.split(',').any(|it| it == wanted));
    let is_glibc = has("CARGO_CFG_TARGET_OS", "linux") && has("CARGO_CFG_TARGET_ENV", "gnu");
    if is_glibc && !has("CARGO_CFG_TARGET_FEATURE", "crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
