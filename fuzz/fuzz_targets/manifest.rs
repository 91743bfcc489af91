#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| drop(hachure_cli::check_manifest(input)));
