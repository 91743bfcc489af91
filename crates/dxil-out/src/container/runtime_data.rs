//! The part `RDAT`, which tells the runtime of a library's functions and resources.

use base::HashMap;

use super::Bytes;
use crate::Program;
use crate::emit::Emitted;
use crate::features::Features;
use crate::state::shader_kind;

const VERSION: u32 = 0x10;
const NOTHING: u32 = u32::MAX;

/// The kinds of its own parts.
const STRINGS: u32 = 1;
const LISTS: u32 = 2;
const RESOURCES: u32 = 3;
const FUNCTIONS: u32 = 4;

pub fn write(program: &Program<'_>, emitted: &Emitted) -> Vec<u8> {
    let mut strings = Bytes::default();
    let mut known_strings = HashMap::default();
    let mut string = |text: &str| *known_strings.entry(text.to_owned()).or_insert_with(|| strings.text(text));
    string("");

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
            string(&resource.name),
            flags,
        ]);
    }

    let mut lists = Bytes::default();
    let mut known_lists = HashMap::default();
    let mut functions = Vec::new();
    for (shader, entry) in program.shaders.iter().zip(&emitted.entries) {
        let name = string(&shader.entry().name);
        let all = (0..).zip(program.resources.bound());
        let used: Vec<u32> = all
            .filter(|(_, it)| entry.resources.contains(&it.global))
            .map(|(index, _)| index)
            .collect();
        let list = *known_lists.entry(used).or_insert_with_key(|used: &Vec<u32>| {
            if used.is_empty() {
                return NOTHING;
            }
            let start = lists.len() / 4;
            lists.words([used.len() as u32].into_iter().chain(used.iter().copied()));
            start
        });
        let kind = shader_kind(shader.stage());
        let needs = entry.features.requirements();
        let has_wide_atomics = entry
            .features
            .intersects(Features::WIDE_ATOMICS_ON_TYPED | Features::WIDE_ATOMICS_ON_HEAP);
        let minor = entry.least_model.max(if has_wide_atomics { 6 } else { 3 });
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
    strings.align();
    assemble([(STRINGS, strings), (RESOURCES, table(&resources)), (FUNCTIONS, table(&functions)), (LISTS, lists)])
}

fn table<const WORDS: usize>(rows: &[[u32; WORDS]]) -> Bytes {
    let mut out = Bytes::default();
    if !rows.is_empty() {
        out.words([rows.len() as u32, 4 * WORDS as u32]);
        out.words(rows.iter().flatten().copied());
    }
    out
}

fn assemble(parts: [(u32, Bytes); 4]) -> Vec<u8> {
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
