//! One piece of a program, in GLSL, HLSL and WGSL at once.

pub const EXTENSIONS: [&str; 3] = ["comp", "hlsl", "wgsl"];

/// A template for each language, in which `$0` to `$9` stand for parts.
pub type Form = [&'static str; 3];

/// Stands for what GLSL has.
pub const LIKEWISE: &str = "\0";

pub const fn all(glsl: &'static str) -> Form {
    [glsl, LIKEWISE, LIKEWISE]
}

pub const fn but_hlsl(glsl: &'static str, hlsl: &'static str) -> Form {
    [glsl, hlsl, LIKEWISE]
}

pub const fn but_wgsl(glsl: &'static str, wgsl: &'static str) -> Form {
    [glsl, LIKEWISE, wgsl]
}

/// The words that differ in nothing but their spelling. Forms use GLSL's.
const WORDS: [[&str; 3]; 13] = [
    ["uint", "uint", "u32"],
    ["int", "int", "i32"],
    ["float", "float", "f32"],
    ["uvec3", "uint3", "vec3u"],
    ["ivec2", "int2", "vec2i"],
    ["vec2", "float2", "vec2f"],
    ["vec3", "float3", "vec3f"],
    ["mat2x3", "float2x3", "mat2x3f"],
    ["bitCount", "countbits", "countOneBits"],
    ["bitfieldReverse", "reversebits", "reverseBits"],
    ["bitfieldExtract", "bitfieldExtract", "extractBits"],
    ["bitfieldInsert", "bitfieldInsert", "insertBits"],
    ["memory", "buffers[0]", "memory"],
];

#[derive(Clone, Default)]
pub struct Text(pub [String; 3]);

impl Text {
    /// The same in every language.
    pub fn plain(text: impl ToString) -> Self {
        Self(std::array::from_fn(|_| text.to_string()))
    }

    pub fn fill(form: [&str; 3], parts: &[Text]) -> Self {
        Self(std::array::from_fn(|language| {
            let template = if form[language] == LIKEWISE { form[0] } else { form[language] };
            let mut pieces = template.split('$');
            let mut text = pieces.next().unwrap().to_owned();
            for piece in pieces {
                text += &parts[piece[..1].parse::<usize>().unwrap()].0[language];
                text += &piece[1..];
            }
            text
        }))
    }

    pub fn push(&mut self, more: &Text) {
        for (own, more) in self.0.iter_mut().zip(&more.0) {
            *own += more;
        }
    }

    /// The text with each language's own words.
    pub fn translated(&self) -> Self {
        Self(std::array::from_fn(|language| {
            let mut text = String::new();
            for piece in self.0[language].split_inclusive(|letter: char| !letter.is_alphanumeric()) {
                let word = piece.trim_end_matches(|letter: char| !letter.is_alphanumeric());
                text += WORDS.iter().find(|row| row[0] == word).map_or(word, |row| row[language]);
                text += &piece[word.len()..];
            }
            text
        }))
    }
}
