//! Links the command so that it starts quickly on Linux, since starting is much of a short run.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let has = |key: &str, wanted: &str| env::var(key).is_ok_and(|values| values.split(',').any(|it| it == wanted));
    if !has("CARGO_CFG_TARGET_OS", "linux") || !has("CARGO_CFG_TARGET_ENV", "gnu") {
        return;
    }
    // A huge page of the file can be mapped whole only where its address is aligned as its offset is.
    println!("cargo::rustc-link-arg-bins=-Wl,-z,max-page-size=0x200000");
    if !has("CARGO_CFG_TARGET_FEATURE", "crt-static") {
        // At a fixed address, no table is relocated.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // With the unwinder inside, libgcc_s is not loaded.
        println!("cargo::rustc-link-arg-bins=-Wl,--push-state,-Bstatic,--whole-archive,-lgcc_eh,--pop-state");
    }
}
