//! Gives the library the name by which programs that were linked against the original ask for it.

fn main() {
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("windows") => {}
        Ok("macos" | "ios") => {
            println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libdxcompiler.dylib")
        }
        _ => println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libdxcompiler.so"),
    }
}
