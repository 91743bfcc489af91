#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| hachure_fuzz::libraries::spvc(input));
