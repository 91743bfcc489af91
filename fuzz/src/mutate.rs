//! Edits text word by word and line by line. Changed bytes seldom get past a parser, and these often do.

/// Changes the first `size` bytes of `data`, and gives their new number.
pub fn mutate_text(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut state = u64::from(seed);
    let mut pick = |below: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % below
    };
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let mut pieces: Vec<&[u8]> = data[..size].chunk_by(|a, b| is_in_word(a) && is_in_word(b)).collect();
    let words: Vec<usize> = (0..pieces.len()).filter(|&at| is_in_word(&pieces[at][0])).collect();
    if words.is_empty() || pick(3) == 0 {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    }
    let (at, other) = (words[pick(words.len())], words[pick(words.len())]);
    let (mut foreign, mut lines): (Vec<u8>, Vec<&[u8]>);
    let text = match pick(8) {
        0..=2 => {
            // A word that stands after the same sign more likely fits.
            let sign = |at: usize| {
                pieces[..at]
                    .iter()
                    .rfind(|it| *it != b" ")
                    .map(|it| it[0])
                    .filter(|it| !is_in_word(it))
            };
            let alike = words
                .iter()
                .cycle()
                .skip(pick(words.len()))
                .take(40)
                .find(|&&it| sign(it) == sign(at));
            pieces[at] = pieces[*alike.unwrap_or(&other)];
            pieces.concat()
        }
        3 | 4 => {
            // libFuzzer may draw on its dictionary.
            foreign = pieces[at].to_vec();
            foreign.resize(48, b' ');
            let length = libfuzzer_sys::fuzzer_mutate(&mut foreign, 0, 48);
            pieces[at] = &foreign[..length];
            pieces.concat()
        }
        5 => {
            let suffixes: [&[u8]; 8] = [b"[0]", b"[2]", b"[]", b".x", b".xy", b"()", b"++", b" * 65536"];
            pieces.insert(at + 1, suffixes[pick(suffixes.len())]);
            pieces.concat()
        }
        choice => {
            lines = data[..size].split_inclusive(|&byte| byte == b'\n').collect();
            let line = pick(lines.len());
            let line = if choice == 6 { lines[line] } else { lines.remove(line) };
            if pick(3) > 0 {
                lines.insert(pick(lines.len() + 1), line);
            }
            lines.concat()
        }
    };
    let size = text.len().min(max_size).min(data.len());
    data[..size].copy_from_slice(&text[..size]);
    size
}
