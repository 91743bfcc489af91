//! The parts `ISG1`, `OSG1` and `PSG1`, which list each row of each element of a signature.

use base::HashMap;
use ir::{Scalar, Stage};

use super::Bytes;
use crate::pipeline::Shader;
use crate::signature::{Element, Packing, Side};
use crate::state::Domain;

const HEADER_SIZE: u32 = 8;
const RECORD_SIZE: u32 = 32;

pub fn write(shader: &Shader, side: Side) -> Vec<u8> {
    let elements = &shader.signatures[side];
    let is_read = side == Side::Input || side == Side::Patch && shader.stage() == Stage::TessellationEvaluation;
    let count: u32 = elements.iter().map(|element| element.rows).sum();
    let mut names = Bytes::default();
    let mut known = HashMap::default();
    let mut records = Vec::new();
    for element in elements {
        let name = *known
            .entry(&element.semantic)
            .or_insert_with(|| HEADER_SIZE + RECORD_SIZE * count + names.text(&element.semantic));
        let column = element.place.map_or(0, |(_, column)| column);
        let used = element.used << column;
        // Of an output, it is said which columns are never written.
        let masks = u32::from_le_bytes([element.mask() << column, if is_read { used } else { !used & 0xf }, 0, 0]);
        let [component_type, precision] = types_of(element);
        for row in 0..element.rows {
            let register = element.place.map_or(u32::MAX, |(first, _)| first + row);
            let code = system_code(element, row, shader.state.domain());
            records.push([element.stream, name, element.index + row, code, component_type, register, masks, precision]);
        }
    }
    partition(&mut records);
    records.sort_by_key(key);
    let mut out = Bytes::default();
    out.words([count, HEADER_SIZE]);
    out.words(records.into_iter().flatten());
    out.bytes(&names.0);
    out.align();
    out.0
}

type Record = [u32; 8];

fn key(&[stream, name, _, _, _, register, ..]: &Record) -> [u32; 3] {
    [stream, register, name]
}

/// Two records of one name in one row tie, and the validator wants them as its own unstable sort leaves them. On Linux
/// that is a quicksort about the median of three down to runs of 16, and then a stable sort. This is the first part.
fn partition(records: &mut [Record]) {
    let count = records.len();
    if count <= 16 {
        return;
    }
    let candidates = [1, count / 2, count - 1];
    let [first, middle, last] = candidates.map(|position| key(&records[position]));
    let median = match (first < middle, middle < last, first < last) {
        (true, true, _) | (false, false, false) => 1,
        (true, false, true) | (false, true, false) => 2,
        _ => 0,
    };
    records.swap(0, candidates[median]);
    let pivot = key(&records[0]);
    let (mut low, mut high) = (1, count - 1);
    loop {
        while key(&records[low]) < pivot {
            low += 1;
        }
        while pivot < key(&records[high]) {
            high -= 1;
        }
        if low >= high {
            break;
        }
        records.swap(low, high);
        low += 1;
        high -= 1;
    }
    let (lesser, greater) = records.split_at_mut(low);
    partition(lesser);
    partition(greater);
}

/// The container's numbers for the type of a component, and for its minimum precision.
pub fn types_of(element: &Element) -> [u32; 2] {
    let [component_type, minimum] = match element.scalar {
        Scalar::I32 => [2, 0],
        Scalar::F32 => [3, 0],
        Scalar::U16 => [4, 5],
        Scalar::I16 => [5, 4],
        Scalar::F16 => [6, 1],
        _ => [1, 0],
    };
    [component_type, if element.is_minimum { minimum } else { 0 }]
}

fn system_code(element: &Element, row: u32, domain: Option<Domain>) -> u32 {
    let is_inside = u32::from(element.system_value.name == "SV_InsideTessFactor");
    match domain {
        _ if element.system_value.packing != Packing::Level => element.system_value.code,
        Some(Domain::Quad) => 11 + is_inside,
        Some(Domain::Triangle) => 13 + is_inside,
        // The density of the lines, then their detail.
        _ => 16 - row,
    }
}
