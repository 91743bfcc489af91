//! The container: the bitcode, and beside it what the runtime needs to know without reading that.
//!
//! The validator makes these parts again from the module and compares the bytes, so even the order of strings is fixed.

mod database;
mod hash;
mod pipeline_state;
mod runtime_data;
mod signatures;

use base::Result;
pub use database::Database;

use crate::emit::Emitted;
use crate::signature::Side;
use crate::{Program, llvm};

/// Little-endian fields, one after the other.
#[derive(Default)]
struct Bytes(Vec<u8>);

impl Bytes {
    fn words(&mut self, words: impl IntoIterator<Item = u32>) {
        self.0.extend(words.into_iter().flat_map(u32::to_le_bytes));
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    /// Adds a string with its end, and says where it starts.
    fn text(&mut self, text: &str) -> u32 {
        let start = self.len();
        self.bytes(text.as_bytes());
        self.0.push(0);
        start
    }

    fn align(&mut self) {
        self.0.resize(self.0.len().next_multiple_of(4), 0);
    }

    fn len(&self) -> u32 {
        self.0.len() as u32
    }
}

/// A name and its contents.
pub type Part<'a> = (&'a [u8; 4], &'a [u8]);

const HEADER_SIZE: u32 = 32;

/// `described` is the same module with debug information.
pub fn write(
    program: &Program<'_>,
    emitted: &Emitted,
    described: Option<&llvm::Module>,
    root_signature: Option<Vec<u8>>,
) -> Result<Vec<u8>> {
    let mut parts: Vec<(&[u8; 4], Vec<u8>)> = vec![(b"SFI0", emitted.features.requirements().to_le_bytes().into())];
    if let Some((shader, dependencies)) = program.only_shader().zip(emitted.dependencies.as_ref()) {
        parts.push((b"ISG1", signatures::write(shader, Side::Input)));
        parts.push((b"OSG1", signatures::write(shader, Side::Output)));
        if !shader.signatures[Side::Patch].is_empty() {
            parts.push((b"PSG1", signatures::write(shader, Side::Patch)));
        }
        parts.push((b"PSV0", pipeline_state::write(program, emitted, dependencies)));
    } else {
        parts.push((b"RDAT", runtime_data::write(program, emitted)?));
    }
    parts.extend(root_signature.map(|bytes| (b"RTS0", bytes)));

    let invocation = &program.options.invocation;
    let headed = |bitcode: &[u8]| with_header(program.kind(), program.options.version.minor(), bitcode);
    let bitcode = emitted.module.to_bitcode();
    let described = described.map(llvm::Module::to_bitcode);
    // Tools know a shader by its hash, before which a word says whether the source went into it.
    let (has_source, hash) = match &described {
        Some(described) if invocation.hashes_source => (1u32, hash::md5(described)),
        _ => (0, hash::md5(&bitcode)),
    };
    if let Some(described) = &described {
        parts.push((b"ILDB", headed(described)));
        parts.push((b"ILDN", database::name_part(invocation.database.as_deref(), hash)?));
    }
    parts.push((b"HASH", [&has_source.to_le_bytes()[..], &hash].concat()));
    parts.push((b"DXIL", headed(&bitcode)));
    let parts: Vec<Part<'_>> = parts.iter().map(|(name, contents)| (*name, &contents[..])).collect();
    Ok(assemble(&parts))
}

pub fn of_root_signature(bytes: &[u8]) -> Vec<u8> {
    assemble(&[(b"RTS0", bytes)])
}

fn with_header(kind: u32, minor: u32, bitcode: &[u8]) -> Vec<u8> {
    let size = bitcode.len() as u32;
    let mut out = Bytes::default();
    out.words([kind << 16 | 6 << 4 | minor, 6 + size / 4]);
    out.bytes(b"DXIL");
    // DXIL's own version, and how far from that name the bitcode lies.
    out.words([1 << 8 | minor, 16, size]);
    out.bytes(bitcode);
    out.0
}

/// A signed container of these parts.
pub fn assemble(parts: &[Part<'_>]) -> Vec<u8> {
    const HASH: std::ops::Range<usize> = 4..20;
    let count = parts.len() as u32;
    let mut offsets = Vec::new();
    let mut end = HEADER_SIZE + 4 * count;
    for (_, contents) in parts {
        offsets.push(end);
        end += 8 + contents.len() as u32;
    }
    let mut out = Bytes::default();
    out.bytes(b"DXBC");
    out.bytes(&[0; 16]);
    let version = 1;
    out.words([version, end, count]);
    out.words(offsets);
    for (name, contents) in parts {
        out.bytes(*name);
        out.words([contents.len() as u32]);
        out.bytes(contents);
    }
    let signature = hash::sign(&out.0[HASH.end..]);
    out.0[HASH].copy_from_slice(&signature);
    out.0
}

/// The parts of anyone's container, unless it is none or is cut short.
pub fn parts(container: &[u8]) -> Option<Vec<Part<'_>>> {
    let word = |at: usize| Some(u32::from_le_bytes(*container.get(at..)?.first_chunk()?) as usize);
    let table = HEADER_SIZE as usize;
    if !container.starts_with(b"DXBC") {
        return None;
    }
    let mut parts = Vec::new();
    for index in 0..word(table - 4)? {
        let start = word(table + 4 * index)?;
        let (name, rest) = container.get(start..)?.split_first_chunk()?;
        parts.push((name, rest.get(4..)?.get(..word(start + 4)?)?));
    }
    Some(parts)
}
