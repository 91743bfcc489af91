//! Writes the metadata by which a module declares its stage, its resources and its signatures.

use ir::{RegisterClass, Stage};

use super::{Dependencies, Entry, PRODUCER, Writer};
use crate::features::Features;
use crate::llvm::{self, ConstKind, Node, TypeData, Value};
use crate::pipeline::Shader;
use crate::resources::{Resource, Shape};
use crate::signature::{Element, Side};
use crate::state::{State, group_size, profile_name, shader_kind};

/// The forms of the container's parts follow from this.
const VALIDATOR_VERSION: [u32; 2] = [1, 8];

/// What stands before each property of an entry point.
mod tag {
    pub const FEATURES: u32 = 0;
    pub const GEOMETRY: u32 = 1;
    pub const DOMAIN: u32 = 2;
    pub const HULL: u32 = 3;
    pub const GROUP_SIZE: u32 = 4;
    pub const PAYLOAD_SIZE: u32 = 6;
    pub const ATTRIBUTES_SIZE: u32 = 7;
    pub const SHADER_KIND: u32 = 8;
    pub const MESH: u32 = 9;
    pub const AMPLIFICATION: u32 = 10;
    pub const WAVE_SIZE: u32 = 11;
    pub const WAVE_SIZES: u32 = 23;
}

pub fn write(
    writer: &mut Writer<'_>,
    entries: &[Entry],
    features: Features,
    dependencies: Option<&Dependencies>,
    annotations: Option<Node>,
) {
    let program = writer.program;
    let minor = program.options.version.minor();
    let resources = resources(writer);
    let llvm = &mut writer.llvm;

    let producer = llvm.text_node(PRODUCER);
    let profile = llvm.text_node(profile_name(program.kind()));
    let model = [profile, llvm.word_node(6), llvm.word_node(minor)];
    let headings = [
        ("llvm.ident", llvm.list_node([producer])),
        ("dx.version", llvm.words_node(&[1, minor])),
        ("dx.valver", llvm.words_node(&VALIDATOR_VERSION)),
        ("dx.shaderModel", llvm.list_node(model)),
        ("dx.resources", resources),
    ];
    for (name, node) in headings {
        llvm.name_nodes(name, &[node]);
    }
    let parameters = if program.is_library && !entries.is_empty() {
        parameter_annotations(llvm, entries)
    } else {
        None
    };
    llvm.name_nodes("dx.typeAnnotations", &[annotations, parameters]);
    let words = dependencies.map(Dependencies::words).unwrap_or_default();
    if words.iter().any(|&word| word != 0) {
        let word = llvm.integer_type(32);
        let ty = llvm.types.intern(TypeData::Array(word, words.len() as u32));
        let parts = words.into_iter().map(|it| llvm.integer(32, it)).collect();
        let table = llvm.constant(ty, ConstKind::Aggregate(parts));
        let table = llvm.value_node(table);
        let node = llvm.list_node([table]);
        llvm.name_nodes("dx.viewIdState", &[node]);
    }

    let mut shared = Vec::new();
    if !features.is_empty() {
        shared.extend([llvm.word_node(tag::FEATURES), llvm.integer_node(64, features.bits())]);
    }
    let mut records = Vec::new();
    if program.is_library {
        // The first record of a library is about the whole of it.
        let record = [None, llvm.text_node(""), None, resources, llvm.list_or_null(std::mem::take(&mut shared))];
        records.push(llvm.list_node(record));
    }
    for (shader, entry) in program.shaders.iter().zip(entries) {
        let mut all = shared.clone();
        for (tag, value) in properties(llvm, shader, entry, minor) {
            all.extend([llvm.word_node(tag), value]);
        }
        let function = entry
            .functions
            .last()
            .and_then(|&function| llvm.value_node(Value::Function(function)));
        let signatures = [Side::Input, Side::Output, Side::Patch].map(|side| {
            let elements = shader.signatures[side].iter().map(|it| element(llvm, it)).collect();
            llvm.list_or_null(elements)
        });
        let own_resources = if program.is_library { None } else { resources };
        let record = [
            function,
            llvm.text_node(&shader.entry().name),
            llvm.list_or_null(signatures.into()),
            own_resources,
            llvm.list_or_null(all),
        ];
        records.push(llvm.list_node(record));
    }
    llvm.name_nodes("dx.entryPoints", &records);
}

fn properties(llvm: &mut llvm::Module, shader: &Shader, entry: &Entry, minor: u32) -> Vec<(u32, Option<Node>)> {
    let stage = shader.stage();
    let threads = group_size(&shader.main).and_then(|size| llvm.words_node(&size));
    let after = |llvm: &mut llvm::Module, first: Option<Node>, words: &[u32]| {
        [first]
            .into_iter()
            .chain(words.iter().map(|&word| llvm.word_node(word)))
            .collect::<Vec<_>>()
    };
    let mut properties = Vec::new();
    match shader.state {
        State::Geometry { input, most_vertices, streams, topology, instances } => {
            properties.push((tag::GEOMETRY, llvm.words_node(&[input, most_vertices, streams, topology, instances])));
        }
        State::Domain { domain, points_in } => {
            properties.push((tag::DOMAIN, llvm.words_node(&[domain as u32, points_in])))
        }
        State::Hull { points_in, points_out, domain, partitioning, output, greatest_factor } => {
            let function = llvm.value_node(Value::Function(entry.functions[0]));
            let mut items = after(llvm, function, &[points_in, points_out, domain as u32, partitioning, output]);
            let float = llvm.types.intern(TypeData::Float(32));
            let factor = llvm.number(float, greatest_factor.into());
            items.push(llvm.value_node(factor));
            properties.push((tag::HULL, llvm.list_node(items)));
        }
        State::Mesh { most_vertices, most_primitives, topology } => {
            let items = after(llvm, threads, &[most_vertices, most_primitives, topology, entry.payload]);
            properties.push((tag::MESH, llvm.list_node(items)));
        }
        State::Plain if stage == Stage::Task => {
            let items = after(llvm, threads, &[entry.payload]);
            properties.push((tag::AMPLIFICATION, llvm.list_node(items)));
        }
        State::Plain if stage == Stage::Compute => properties.push((tag::GROUP_SIZE, threads)),
        State::Plain if stage.is_ray_tracing() => {
            properties.push((tag::SHADER_KIND, llvm.word_node(shader_kind(stage))));
            let sizes = [(tag::PAYLOAD_SIZE, entry.payload), (tag::ATTRIBUTES_SIZE, entry.attributes)];
            for (tag, size) in sizes.into_iter().take(crate::lower::payloads::parameters(stage).len()) {
                properties.push((tag, llvm.word_node(size)));
            }
        }
        State::Plain => {}
    }
    let mut sizes = shader.entry().direct3d.wave_sizes.clone();
    if !sizes.is_empty() && minor < 8 {
        properties.push((tag::WAVE_SIZE, llvm.words_node(&sizes)));
    } else if !sizes.is_empty() {
        sizes.resize(3, 0);
        properties.push((tag::WAVE_SIZES, llvm.words_node(&sizes)));
    }
    properties
}

/// A library says which way each parameter of its functions goes.
fn parameter_annotations(llvm: &mut llvm::Module, entries: &[Entry]) -> Option<Node> {
    const OF_FUNCTIONS: u32 = 1;
    /// Of the result, of a payload and of a hit's attributes: out, both ways, and in.
    const DIRECTIONS: [u32; 3] = [1, 2, 0];
    let empty = llvm.list_node([]);
    let mut items = vec![llvm.word_node(OF_FUNCTIONS)];
    for &function in entries.iter().flat_map(|entry| &entry.functions) {
        let count = llvm.functions[function].body.as_ref().map_or(0, |body| body.parameters.len());
        let mut parameters = Vec::new();
        for &direction in &DIRECTIONS[..=count] {
            let direction = llvm.word_node(direction);
            parameters.push(llvm.list_node([direction, empty, empty]));
        }
        items.extend([llvm.value_node(Value::Function(function)), llvm.list_node(parameters)]);
    }
    llvm.list_node(items)
}

/// The tags and values of the properties that are not zero.
fn tagged(llvm: &mut llvm::Module, properties: &[(u32, u32)]) -> Option<Node> {
    let words: Vec<u32> = properties
        .iter()
        .filter(|it| it.1 != 0)
        .flat_map(|&(tag, value)| [tag, value])
        .collect();
    if words.is_empty() { None } else { llvm.words_node(&words) }
}

fn element(llvm: &mut llvm::Module, element: &Element) -> Option<Node> {
    const STREAM: u32 = 0;
    const INDEXED_COLUMNS: u32 = 2;
    const USED_COLUMNS: u32 = 3;
    let indices: Vec<u32> = (element.index..element.index + element.rows).collect();
    let (row, column) = element.place.unwrap_or((u32::MAX, u32::MAX));
    let record = [
        llvm.word_node(element.id),
        llvm.text_node(&element.semantic),
        llvm.integer_node(8, element.component_type()),
        llvm.integer_node(8, element.system_value.kind),
        llvm.words_node(&indices),
        llvm.integer_node(8, element.interpolation),
        llvm.word_node(element.rows),
        llvm.integer_node(8, element.columns),
        llvm.word_node(row),
        llvm.integer_node(8, column),
        tagged(
            llvm,
            &[(STREAM, element.stream), (INDEXED_COLUMNS, element.indexed.into()), (USED_COLUMNS, element.used.into())],
        ),
    ];
    llvm.list_node(record)
}

fn resources(writer: &mut Writer<'_>) -> Option<Node> {
    let mut classes: [Vec<Option<Node>>; 4] = Default::default();
    for described in writer.program.resources.bound() {
        classes[described.class_code() as usize].push(resource(writer, described));
    }
    let lists = classes.map(|records| writer.llvm.list_or_null(records));
    writer.llvm.list_or_null(lists.into())
}

fn resource(writer: &mut Writer<'_>, resource: &Resource) -> Option<Node> {
    const COMPONENT_TYPE: u32 = 0;
    const STRIDE: u32 = 1;
    const WIDE_ATOMICS: u32 = 3;
    let program = writer.program;
    let llvm = &mut writer.llvm;
    let [space, first, _] = resource.range();
    // The runtime finds the resources of a library by their names.
    let name = if program.options.strip_reflection && !program.is_library {
        ""
    } else {
        &resource.name
    };
    let mut record = vec![
        llvm.word_node(resource.id),
        llvm.value_node(writer.symbols[&resource.global].pointer),
        llvm.text_node(name),
    ];
    record.extend([space, first, resource.count].map(|word| llvm.word_node(word)));
    match resource.class {
        RegisterClass::ConstantBuffer => record.push(llvm.word_node(resource.size)),
        RegisterClass::Sampler => record.push(llvm.word_node(resource.is_comparison.into())),
        RegisterClass::ShaderResource => record.extend([llvm.word_node(resource.shape as u32), llvm.word_node(0)]),
        RegisterClass::UnorderedAccess => {
            record.push(llvm.word_node(resource.shape as u32));
            record.extend(
                [resource.is_coherent, resource.has_counter, resource.is_ordered].map(|it| llvm.integer_node(1, it)),
            );
        }
    }
    let contents = match resource.shape {
        Shape::StructuredBuffer => (STRIDE, resource.size),
        // These two have no texels, and say what DXC has them say.
        Shape::TextureBuffer => (COMPONENT_TYPE, 5),
        Shape::AccelerationStructure => (COMPONENT_TYPE, 4),
        _ => (COMPONENT_TYPE, resource.component_type().unwrap_or(0)),
    };
    record.push(tagged(llvm, &[contents, (WIDE_ATOMICS, resource.has_wide_atomics.into())]));
    llvm.list_node(record)
}
