//! The part `RDAT`, which tells the runtime of a library's functions, resources and subobjects.

use base::{HashMap, Result};
use ir::{Subobject, SubobjectKind};

use super::Bytes;
use crate::emit::Emitted;
use crate::root_signature::{Reach, RootSignature};
use crate::state::shader_kind;
use crate::{Program, RootSignatureVersion};

const VERSION: u32 = 0x10;
const NOTHING: u32 = u32::MAX;

/// The kinds of its own parts.
const STRINGS: u32 = 1;
const LISTS: u32 = 2;
const RESOURCES: u32 = 3;
const FUNCTIONS: u32 = 4;
const BLOBS: u32 = 5;
const SUBOBJECTS: u32 = 6;

/// What the tables point into. Nothing is in a pool twice.
#[derive(Default)]
struct Pool {
    bytes: Bytes,
    starts: HashMap<Vec<u8>, u32>,
}

impl Pool {
    fn add(&mut self, item: Vec<u8>) -> u32 {
        *self.starts.entry(item).or_insert_with_key(|item| {
            let start = self.bytes.len();
            self.bytes.bytes(item);
            start
        })
    }

    fn string(&mut self, text: &str) -> u32 {
        self.add([text.as_bytes(), &[0]].concat())
    }

    /// Its start is counted in words.
    fn list(&mut self, words: &[u32]) -> u32 {
        let mut list = Bytes::default();
        list.words([words.len() as u32]);
        list.words(words.iter().copied());
        self.add(list.0) / 4
    }
}

#[derive(Default)]
struct Pools {
    strings: Pool,
    lists: Pool,
    blobs: Pool,
}

pub fn write(program: &Program<'_>, emitted: &Emitted) -> Result<Vec<u8>> {
    let mut pools = Pools::default();
    pools.strings.string("");

    let mut resources = Vec::new();
    for resource in program.resources.bound() {
        let [space, first, last] = resource.range();
        let traits =
            [resource.is_coherent, resource.has_counter, resource.is_ordered, false, resource.has_wide_atomics];
        let flags = (0..).zip(traits).map(|(bit, holds)| u32::from(holds) << bit).sum();
        resources.push([
            resource.class_code(),
            resource.shape as u32,
            resource.id,
            space,
            first,
            last,
            pools.strings.string(&resource.name),
            flags,
        ]);
    }

    let mut functions = Vec::new();
    for (shader, entry) in program.shaders.iter().zip(&emitted.entries) {
        let name = pools.strings.string(&shader.entry().name);
        let all = (0..).zip(program.resources.bound());
        let used: Vec<u32> = all
            .filter(|(_, it)| entry.resources.contains(&it.global))
            .map(|(index, _)| index)
            .collect();
        let list = if used.is_empty() { NOTHING } else { pools.lists.list(&used) };
        let kind = shader_kind(shader.stage());
        let needs = entry.features.requirements();
        let minor = entry.least_model.max(3);
        let target = kind << 16 | 6 << 4 | minor;
        let [low, high] = [needs as u32, (needs >> 32) as u32];
        functions.push([
            name,
            name,
            list,
            NOTHING,
            kind,
            entry.payload,
            entry.attributes,
            low,
            high,
            1 << kind,
            target,
            0,
            NOTHING,
        ]);
    }
    let mut subobjects = Vec::new();
    for subobject in &program.subobjects {
        subobjects.push(subobject_row(subobject, program.options.root_signature_version, &mut pools)?);
    }
    pools.strings.bytes.align();
    Ok(assemble([
        (STRINGS, pools.strings.bytes),
        (RESOURCES, table(&resources)),
        (FUNCTIONS, table(&functions)),
        (LISTS, pools.lists.bytes),
        (BLOBS, pools.blobs.bytes),
        (SUBOBJECTS, table(&subobjects)),
    ]))
}

/// Direct3D's number for the kind, the name, and up to four fields.
fn subobject_row(subobject: &Subobject, version: RootSignatureVersion, pools: &mut Pools) -> Result<[u32; 6]> {
    let Subobject { kind, texts, numbers, span, .. } = subobject;
    let name = pools.strings.string(&subobject.name);
    let mut root_signature = |reach| -> Result<Vec<u32>> {
        let bytes = RootSignature::parse(&texts[0], version, reach)
            .map_err(|error| error.or_at(*span))?
            .to_bytes();
        let size = bytes.len() as u32;
        Ok(vec![pools.blobs.add(bytes), size])
    };
    let mut string = |text: &str| pools.strings.string(text);
    let (code, fields) = match kind {
        SubobjectKind::StateObjectConfig => (0, numbers.clone()),
        SubobjectKind::GlobalRootSignature => (1, root_signature(Reach::Global)?),
        SubobjectKind::LocalRootSignature => (2, root_signature(Reach::Local)?),
        SubobjectKind::Association => {
            let associated = string(&texts[0]);
            let exports: Vec<u32> = texts[1].split(';').filter(|it| !it.is_empty()).map(string).collect();
            (8, vec![associated, pools.lists.list(&exports)])
        }
        SubobjectKind::ShaderConfig => (9, numbers.clone()),
        SubobjectKind::PipelineConfig => (10, numbers.clone()),
        SubobjectKind::TriangleHitGroup | SubobjectKind::ProceduralHitGroup => {
            let is_procedural = *kind == SubobjectKind::ProceduralHitGroup;
            let mut fields = vec![is_procedural.into()];
            fields.extend(texts.iter().map(|shader| string(shader)));
            (11, fields)
        }
        SubobjectKind::PipelineConfigWithFlags => (12, numbers.clone()),
    };
    let mut row = [code, name, 0, 0, 0, 0];
    row[2..][..fields.len()].copy_from_slice(&fields);
    Ok(row)
}

fn table<const WORDS: usize>(rows: &[[u32; WORDS]]) -> Bytes {
    let mut out = Bytes::default();
    if !rows.is_empty() {
        out.words([rows.len() as u32, 4 * WORDS as u32]);
        out.words(rows.iter().flatten().copied());
    }
    out
}

fn assemble(parts: [(u32, Bytes); 6]) -> Vec<u8> {
    let parts: Vec<_> = parts.into_iter().filter(|(_, contents)| contents.len() > 0).collect();
    let count = parts.len() as u32;
    let mut out = Bytes::default();
    out.words([VERSION, count]);
    let mut offset = 8 + 4 * count;
    for (_, contents) in &parts {
        out.words([offset]);
        offset += 8 + contents.len();
    }
    for (kind, contents) in parts {
        out.words([kind, contents.len()]);
        out.bytes(&contents.0);
    }
    out.0
}
