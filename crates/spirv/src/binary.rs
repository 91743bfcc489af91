//! The binary form: a header, then instructions, each of which starts with its length.

use base::{Diagnostic, Name, Result, Span, limits};
use smallvec::SmallVec;

use crate::Op;

pub const MAGIC: u32 = 0x0723_0203;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    pub major: u8,
    pub minor: u8,
}

impl Version {
    pub const V1_0: Version = Version { major: 1, minor: 0 };
    pub const V1_1: Version = Version { major: 1, minor: 1 };
    pub const V1_2: Version = Version { major: 1, minor: 2 };
    pub const V1_3: Version = Version { major: 1, minor: 3 };
    pub const V1_4: Version = Version { major: 1, minor: 4 };
    pub const V1_5: Version = Version { major: 1, minor: 5 };
    pub const V1_6: Version = Version { major: 1, minor: 6 };

    /// The newest version that an environment takes, named as for `--target-env`: `vulkan1.2`, `spv1.4`, `opengl4.5`.
    pub fn of_environment(name: &str) -> Option<Version> {
        // OpenCL's embedded profiles take the same versions as its full ones.
        let name = if name.starts_with("opencl") {
            name.strip_suffix("embedded").unwrap_or(name)
        } else {
            name
        };
        Some(match name {
            "spv1.0" | "vulkan1.0" | "opencl1.2" | "opencl2.0" | "opencl2.1" => Self::V1_0,
            "opengl4.0" | "opengl4.1" | "opengl4.2" | "opengl4.3" | "opengl4.5" => Self::V1_0,
            "spv1.1" => Self::V1_1,
            "spv1.2" | "opencl2.2" => Self::V1_2,
            "spv1.3" | "vulkan1.1" => Self::V1_3,
            "spv1.4" | "vulkan1.1spv1.4" => Self::V1_4,
            "spv1.5" | "vulkan1.2" => Self::V1_5,
            "spv1.6" | "vulkan1.3" | "vulkan1.4" => Self::V1_6,
            _ => return None,
        })
    }

    pub fn word(self) -> u32 {
        u32::from_be_bytes([0, self.major, self.minor, 0])
    }
}

impl std::fmt::Display for Version {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    pub version: Version,
    pub generator: u32,
    /// Every id is below this.
    pub bound: u32,
    pub schema: u32,
}

/// A module whose instructions are known to tile its words. Their operands are checked by whoever reads them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Module {
    pub header: Header,
    body: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction<'a> {
    pub op: Op,
    /// Every word after the first.
    pub operands: &'a [u32],
}

/// Whether `bytes` start with SPIR-V's magic number, in either byte order.
pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes())
}

impl Module {
    /// A module from a header and the words of its instructions.
    pub fn new(header: Header, body: Vec<u32>) -> Result<Self> {
        limits::ID_BOUND.check(header.bound as usize, Span::NONE)?;
        let mut at = 0;
        while let Some(&first) = body.get(at) {
            let length = (first >> 16) as usize;
            if length == 0 || at + length > body.len() {
                let fault = if length == 0 { "has no length" } else { "is cut short" };
                return Err(malformed(format!("the instruction at word {} {fault}", at + 5)));
            }
            at += length;
        }
        Ok(Self { header, body })
    }

    /// Reads a module in either byte order.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        limits::INPUT_BYTES.check(bytes.len(), Span::NONE)?;
        if !is_binary(bytes) {
            return Err(malformed("it does not start with the magic number"));
        }
        let (words, rest) = bytes.as_chunks::<4>();
        let little_endian = bytes[0] == MAGIC as u8;
        let word = |&bytes: &[u8; 4]| {
            if little_endian {
                u32::from_le_bytes(bytes)
            } else {
                u32::from_be_bytes(bytes)
            }
        };
        let (Some((header, body)), []) = (words.split_first_chunk::<5>(), rest) else {
            return Err(malformed(format!("it is cut short at byte {}", bytes.len())));
        };
        let [_, version, generator, bound, schema] = header.each_ref().map(word);
        let [_, major, minor, _] = version.to_be_bytes();
        let version = Version { major, minor };
        if !(Version::V1_0..=Version::V1_6).contains(&version) {
            return Err(Diagnostic::unsupported(Span::NONE, format_args!("SPIR-V {version}")));
        }
        Self::new(Header { version, generator, bound, schema }, body.iter().map(word).collect())
    }

    pub fn words(&self) -> impl Iterator<Item = u32> {
        let Header { version, generator, bound, schema } = self.header;
        [MAGIC, version.word(), generator, bound, schema]
            .into_iter()
            .chain(self.body.iter().copied())
    }

    /// The module in little-endian order.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(5 + self.body.len());
        bytes.extend(self.words().take(5).map(u32::to_le_bytes));
        bytes.extend(self.body.iter().map(|word| word.to_le_bytes()));
        bytes.into_flattened()
    }

    pub fn instructions(&self) -> Instructions<'_> {
        Instructions(&self.body)
    }
}

#[derive(Clone)]
pub struct Instructions<'a>(&'a [u32]);

impl Instructions<'_> {
    /// How many words are still to come.
    pub fn words_left(&self) -> usize {
        self.0.len()
    }
}

impl<'a> Iterator for Instructions<'a> {
    type Item = Instruction<'a>;

    #[inline]
    fn next(&mut self) -> Option<Instruction<'a>> {
        let first = *self.0.first()?;
        let (words, rest) = self.0.split_at((first >> 16) as usize);
        self.0 = rest;
        Some(Instruction { op: Op(first & 0xffff), operands: &words[1..] })
    }
}

/// The string at the start of `words`, and how many words it takes.
pub fn read_string(words: &[u32]) -> Result<(Name, usize)> {
    let length = string_words(words)?;
    let mut bytes = SmallVec::<[u8; 64]>::new();
    for word in &words[..length] {
        bytes.extend_from_slice(&word.to_le_bytes());
    }
    let padding = 4 - words[length - 1].to_le_bytes().iter().take_while(|&&byte| byte != 0).count();
    Ok((String::from_utf8_lossy(&bytes[..bytes.len() - padding]).into(), length))
}

/// The bytes of the string at the start of `words`.
pub(crate) fn string_bytes(words: &[u32]) -> impl Iterator<Item = u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0)
}

pub(crate) fn string_words(words: &[u32]) -> Result<usize> {
    let last = words.iter().position(|word| word.to_le_bytes().contains(&0));
    last.map(|last| last + 1).ok_or_else(|| malformed("a string has no end"))
}

/// Appends `text` as a literal string. A NUL, which would end it early, becomes a space.
pub fn push_string(words: &mut Vec<u32>, text: &str) {
    let pack = |bytes: &[u8]| {
        bytes
            .iter()
            .rev()
            .fold(0, |word, &byte| word << 8 | if byte == 0 { 32 } else { byte as u32 })
    };
    let (whole, rest) = text.as_bytes().as_chunks::<4>();
    words.extend(whole.iter().map(|bytes| pack(bytes)));
    words.push(pack(rest));
}

pub(crate) fn malformed(why: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(Span::NONE, format!("malformed SPIR-V: {why}"))
}
