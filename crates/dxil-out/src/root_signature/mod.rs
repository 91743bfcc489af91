//! Root signatures: read from HLSL's little language for them, checked, and written as the part `RTS0`.

mod check;
mod names;
mod parse;

use ir::{Register, RegisterClass};

use crate::RootSignatureVersion;
use crate::resources::class_code;

pub struct RootSignature {
    version: RootSignatureVersion,
    flags: u32,
    parameters: Vec<Parameter>,
    samplers: Vec<StaticSampler>,
}

/// Whether a root signature is for a whole pipeline, or for one record in a table of ray tracing shaders.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Global,
    Local,
}

struct Parameter {
    /// Which stages see it; 0 for all.
    visibility: u32,
    contents: Contents,
}

enum Contents {
    Table(Vec<Range>),
    /// So many words.
    Constants(Register, u32),
    /// With its flags.
    Descriptor(Register, u32),
}

/// Descriptors in a table, for registers in a row.
struct Range {
    first: Register,
    /// All ones for no end.
    count: u32,
    flags: u32,
    /// All ones for just after the range before it.
    offset: u32,
}

struct StaticSampler {
    /// The first ten fields of Direct3D's description.
    state: [u32; 10],
    register: Register,
    visibility: u32,
}

impl RootSignature {
    pub fn to_bytes(&self) -> Vec<u8> {
        const HEADER_WORDS: usize = 6;
        let has_flags = self.version != RootSignatureVersion::V1_0;
        let mut words = vec![0; HEADER_WORDS + 3 * self.parameters.len()];
        let end = |words: &[u32]| 4 * words.len() as u32;
        for (index, parameter) in self.parameters.iter().enumerate() {
            let start = end(&words);
            let kind = match &parameter.contents {
                Contents::Table(ranges) => {
                    words.extend([ranges.len() as u32, start + 8]);
                    for range in ranges {
                        let kind = class_code(range.first.class);
                        words.extend([kind, range.count, range.first.number, range.first.space]);
                        words.extend(has_flags.then_some(range.flags));
                        words.push(range.offset);
                    }
                    0
                }
                &Contents::Constants(register, count) => {
                    words.extend([register.number, register.space, count]);
                    1
                }
                &Contents::Descriptor(register, flags) => {
                    words.extend([register.number, register.space]);
                    words.extend(has_flags.then_some(flags));
                    match register.class {
                        RegisterClass::ShaderResource => 3,
                        RegisterClass::UnorderedAccess => 4,
                        _ => 2,
                    }
                }
            };
            words[HEADER_WORDS + 3 * index..][..3].copy_from_slice(&[kind, parameter.visibility, start]);
        }
        let version = if has_flags { 2 } else { 1 };
        let header = [
            version,
            self.parameters.len() as u32,
            4 * HEADER_WORDS as u32,
            self.samplers.len() as u32,
            end(&words),
            self.flags,
        ];
        words[..HEADER_WORDS].copy_from_slice(&header);
        for sampler in &self.samplers {
            words.extend(sampler.state);
            words.extend([sampler.register.number, sampler.register.space, sampler.visibility]);
        }
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    }
}
