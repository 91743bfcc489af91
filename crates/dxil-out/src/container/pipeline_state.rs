//! The part `PSV0`, by which the runtime checks that the stages of a pipeline and its root signature fit together.

use ir::{RegisterClass, Stage};

use super::Bytes;
use super::signatures::types_of;
use crate::Program;
use crate::emit::{Dependencies, Emitted, Entry};
use crate::pipeline::Shader;
use crate::resources::{Resource, Shape};
use crate::signature::{Element, Side};
use crate::state::{State, group_size, shader_kind};

const SUMMARY_SIZE: u32 = 52;
const RESOURCE_SIZE: u32 = 24;
const ELEMENT_SIZE: u32 = 16;
const SIDES: [Side; 3] = [Side::Input, Side::Output, Side::Patch];

pub fn write(program: &Program<'_>, emitted: &Emitted, dependencies: &Dependencies) -> Vec<u8> {
    let shader = &program.shaders[0];
    let mut tables = Tables::default();
    tables.strings.text("");
    for side in SIDES {
        for element in &shader.signatures[side] {
            tables.add(element);
        }
    }
    let name = tables.strings.text(&shader.entry().name);
    tables.strings.align();

    let mut out = Bytes::default();
    out.words([SUMMARY_SIZE]);
    write_summary(shader, emitted, dependencies, &mut out);
    out.words([name]);
    let count = program.resources.bound().count() as u32;
    out.words([count]);
    if count > 0 {
        out.words([RESOURCE_SIZE]);
    }
    for resource in program.resources.bound() {
        out.words([binding_type(resource)]);
        out.words(resource.range());
        out.words([resource.shape as u32, resource.has_wide_atomics.into()]);
    }
    out.words([tables.strings.len()]);
    out.bytes(&tables.strings.0);
    out.words([tables.indices.len() as u32]);
    out.words(tables.indices);
    if tables.elements.len() > 0 {
        out.words([ELEMENT_SIZE]);
        out.bytes(&tables.elements.0);
    }
    write_dependencies(dependencies, &mut out);
    out.0
}

#[derive(Default)]
struct Tables {
    strings: Bytes,
    /// The indices of semantics. Elements share what runs they can.
    indices: Vec<u32>,
    elements: Bytes,
}

impl Tables {
    fn add(&mut self, element: &Element) {
        let name = if element.system_value.kind == 0 {
            self.strings.text(&element.semantic)
        } else {
            0
        };
        let own: Vec<u32> = (element.index..element.index + element.rows).collect();
        let start = self
            .indices
            .windows(own.len())
            .position(|run| run == own)
            .unwrap_or(self.indices.len());
        if start == self.indices.len() {
            self.indices.extend(own);
        }
        let (row, column) = element.place.unwrap_or((0, 0));
        self.elements.words([name, start as u32]);
        self.elements.bytes(&[
            element.rows as u8,
            row as u8,
            (element.columns | column << 4 | u32::from(element.place.is_some()) << 6) as u8,
            element.system_value.kind,
            types_of(element)[0] as u8,
            element.interpolation,
            element.indexed | (element.stream as u8) << 4,
            0,
        ]);
    }
}

fn write_summary(shader: &Shader, emitted: &Emitted, dependencies: &Dependencies, out: &mut Bytes) {
    out.words(stage_summary(shader, &emitted.entries[0]));
    out.words(match shader.entry().direct3d.wave_sizes[..] {
        [] => [0, u32::MAX],
        [size] => [size, size],
        [least, greatest, ..] => [least, greatest],
    });
    out.bytes(&[shader_kind(shader.stage()) as u8, dependencies.has_views.into()]);
    out.bytes(&match shader.state {
        State::Geometry { most_vertices, .. } => (most_vertices as u16).to_le_bytes(),
        State::Mesh { topology, .. } => [dependencies.patch.rows() as u8, topology as u8],
        _ => [dependencies.patch.rows() as u8, 0],
    });
    out.bytes(&SIDES.map(|side| shader.signatures[side].len() as u8));
    out.bytes(&[dependencies.inputs.rows() as u8]);
    out.bytes(&dependencies.streams.each_ref().map(|stream| stream.rows() as u8));
    out.words(group_size(&shader.main).unwrap_or_default());
}

fn stage_summary(shader: &Shader, entry: &Entry) -> [u32; 4] {
    let signatures = &shader.signatures;
    let has_position = signatures.has(Side::Output, "SV_Position").into();
    match (shader.state, shader.stage()) {
        (State::Hull { points_in, points_out, domain, output, .. }, _) => {
            [points_in, points_out, domain as u32, output]
        }
        (State::Domain { domain, points_in }, _) => [points_in, has_position, domain as u32, 0],
        (State::Geometry { input, topology, streams, .. }, _) => [input, topology, streams, has_position],
        (State::Mesh { most_vertices, most_primitives, .. }, _) => {
            [entry.group_memory, 0, entry.payload, most_vertices | most_primitives << 16]
        }
        (_, Stage::Task) => [entry.payload, 0, 0, 0],
        (_, Stage::Vertex) => [has_position, 0, 0, 0],
        (_, Stage::Fragment) => {
            let has_depth = signatures[Side::Output]
                .iter()
                .any(|it| it.system_value.name.starts_with("SV_Depth"));
            let is_per_sample = signatures[Side::Input].iter().any(Element::is_sampled_per_sample);
            [u32::from(has_depth) | u32::from(is_per_sample) << 8, 0, 0, 0]
        }
        _ => [0; 4],
    }
}

fn binding_type(resource: &Resource) -> u32 {
    let typed = match resource.class {
        RegisterClass::Sampler => return 1,
        RegisterClass::ConstantBuffer => return 2,
        RegisterClass::ShaderResource => 3,
        RegisterClass::UnorderedAccess => 6,
    };
    match resource.shape {
        Shape::RawBuffer | Shape::AccelerationStructure => typed + 1,
        Shape::StructuredBuffer => typed + 2 + u32::from(resource.has_counter),
        _ => typed,
    }
}

/// Here the tables have a line for every column of every row.
fn write_dependencies(dependencies: &Dependencies, out: &mut Bytes) {
    let Dependencies { inputs, streams, patch, .. } = dependencies;
    let outputs = || streams.iter().chain(dependencies.writes_patch().then_some(patch));
    if dependencies.has_views {
        out.words(outputs().flat_map(|it| it.mask()));
    }
    out.words(outputs().flat_map(|it| inputs.reach(4 * inputs.rows(), it)));
    if !dependencies.writes_patch() {
        out.words(patch.reach(4 * patch.rows(), &streams[0]));
    }
}
