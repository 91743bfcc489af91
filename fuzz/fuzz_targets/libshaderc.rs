#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| hachure_fuzz::libraries::shaderc(input));
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    hachure_fuzz::mutate_text(data, size, max_size, seed)
});
