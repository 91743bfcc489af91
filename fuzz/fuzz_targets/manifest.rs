#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| _ = hachure_cli::check_manifest(input));
