//! A shader's interface as JSON: SPIRV-Cross's fields, and also who uses what, semantics, and each target's slots.

use base::{HashMap, SideTable, SourceMap};
use ir::{
    Access, ConstKind, Dim, Global, ImageType, Io, Layout, LayoutData, MatrixOrder, Module, Scalar, Space, Type,
    TypeData,
};
use serde_json::{Map, Value as Json, json};
use spirv::SourceLanguage;

use crate::{Stage, Target, text};

type Object = Map<String, Json>;

/// The targets whose slots are listed, each under its name.
const TARGETS: [(&str, &str); 4] = [("opengl", "glsl:460"), ("msl", "msl"), ("hlsl", "hlsl"), ("wgsl", "wgsl")];

pub fn reflect(module: Module, sources: &SourceMap, options: &text::Options) -> base::Result<String> {
    let uses =
        module.entry_points.iter().map(|entry| Ok(module.globals_used(&module.callees_first([entry.function])?)));
    let mut reflector = Reflector {
        uses: uses.collect::<base::Result<_>>()?,
        module: &module,
        types: Object::new(),
        keys: HashMap::default(),
    };
    let mut document = Object::new();
    let entries = module.entry_points.iter().map(|entry| entry_point(&module, entry, sources, options));
    document.insert("entryPoints".into(), entries.collect());
    let mut append = |list: &str, item: Json| {
        document.entry(list).or_insert(json!([])).as_array_mut().into_iter().for_each(|list| list.push(item.clone()));
    };
    for global in module.globals.handles() {
        list_of(&module, global).into_iter().for_each(|list| append(list, reflector.resource(global).into()));
    }
    specializations(&module).for_each(|constant| append("specialization_constants", constant));
    document.insert("types".into(), reflector.types.into());
    Ok(format!("{:#}\n", Json::from(document)))
}

fn entry_point(module: &Module, entry: &ir::EntryPoint, sources: &SourceMap, options: &text::Options) -> Json {
    let mut item = json!({ "name": entry.name.as_str(), "mode": Stage::from_ir(entry.stage).short_name() });
    if let Some(size) = entry.workgroup_size {
        let id = |size| {
            if let ConstKind::Specialization(spec) = module[size].kind { module.specializations[spec].id } else { None }
        };
        item["workgroup_size"] = json!(size.map(|size| id(size).or(module.as_u32(module.default_of(size)))));
        item["workgroup_size_is_spec_constant_id"] = json!(size.map(|size| id(size).is_some()));
    }
    // A target that cannot express the entry point has no slots to list.
    let slots = TARGETS.iter().filter_map(|&(name, spelling)| {
        let (mut alone, target): (_, Target) = (module.clone(), spelling.parse().ok()?);
        passes::select_entry(&mut alone, |other| other == entry).ok()?;
        let output = text::write(alone, sources, &target, options).ok()?;
        Some((name.to_string(), output.slots.iter().map(slot).collect::<Json>()))
    });
    item["slots"] = slots.collect::<Object>().into();
    item
}

fn slot(slot: &text::Slot) -> Json {
    let place = |binding: ir::Binding| json!({ "set": binding.set, "binding": binding.binding });
    let mut item = json!({ "name": slot.name.as_str(), "class": format!("{:?}", slot.class), "index": slot.index });
    let optional = [
        ("space", slot.space.map(Json::from)),
        ("from", slot.binding.map(place)),
        ("sampler", slot.sampler.map(place)),
    ];
    optional.into_iter().filter_map(|(key, value)| Some((key, value?))).for_each(|(key, value)| item[key] = value);
    item
}

fn specializations(module: &Module) -> impl Iterator<Item = Json> {
    module.constants().filter_map(|constant| {
        let ConstKind::Specialization(spec) = module[constant].kind else { return None };
        let (data, name) = (&module.specializations[spec], module.constant_names.get(&constant).map_or("", |name| name.as_str()));
        let default = match data.default.scalar() {
            Scalar::Bool => json!(data.default.to_bool()),
            scalar if scalar.is_float() => json!(data.default.to_float()),
            _ => json!(data.default.to_integer()),
        };
        Some(json!({ "name": name, "id": data.id?, "type": numeric_name(module[constant].ty), "default_value": default }))
    })
}

/// The list in which a global belongs, if any.
fn list_of(module: &Module, global: Global) -> Option<&'static str> {
    let pointer = module.pointer_of(global);
    Some(match (pointer.space, module.types.get(module.types.innermost(pointer.pointee))) {
        _ if module.globals[global].io.built_in.is_some() => return None,
        (Space::Input, _) => "inputs",
        (Space::Output, _) => "outputs",
        (Space::Uniform, _) => "ubos",
        (Space::StorageBuffer, _) => "ssbos",
        (Space::PushConstant, _) => "push_constants",
        (Space::AtomicCounter, _) => "counters",
        (Space::ShaderRecordBufferKHR, _) => "shader_record_buffers",
        (Space::UniformConstant, TypeData::Combined(_)) => "textures",
        (Space::UniformConstant, TypeData::Image(image)) if image.dim == Dim::SubpassData => "subpass_inputs",
        (Space::UniformConstant, TypeData::Image(image)) => {
            if image.storage {
                "images"
            } else {
                "separate_images"
            }
        }
        (Space::UniformConstant, TypeData::Sampler) => "separate_samplers",
        (Space::UniformConstant, TypeData::AccelerationStructure) => "acceleration_structures",
        (Space::UniformConstant, TypeData::Opaque(_)) => "tensors",
        _ => return None,
    })
}

struct Reflector<'a> {
    module: &'a Module,
    /// For each entry point, the globals that its code mentions.
    uses: Vec<SideTable<Global, bool>>,
    types: Object,
    keys: HashMap<(Type, Option<Layout>), String>,
}

impl Reflector<'_> {
    fn resource(&mut self, global: Global) -> Object {
        let module = self.module;
        let (data, pointer) = (&module.globals[global], module.pointer_of(global));
        let (inner, layout) =
            (module.types.innermost(pointer.pointee), pointer.layout.map(|it| module.layouts.one_buffer(it)));
        let block = module
            .types
            .as_struct(inner)
            .filter(|it| it.io_block || matches!(pointer.space, Space::Uniform | Space::StorageBuffer));
        // HLSL's buffers share their types, so they go by their own names.
        let is_shared = || module.globals.values().filter(|it| it.ty == data.ty).count() > 1;
        let is_hlsl = module.origin.language == SourceLanguage::HLSL
            || module.origin.language == SourceLanguage::Unknown && is_shared();
        let goes_by_own = pointer.space == Space::StorageBuffer && is_hlsl;
        let name = block.map(|it| &it.name).filter(|it| !it.is_empty() && !goes_by_own).unwrap_or(&data.name);
        let mut item = self.described(name, pointer.pointee, pointer.layout);
        let flags = [
            ("readonly", Access::READ_ONLY),
            ("writeonly", Access::WRITE_ONLY),
            ("restrict", Access::RESTRICT),
            ("coherent", Access::COHERENT),
            ("volatile", Access::VOLATILE),
        ];
        item.extend(
            flags.into_iter().filter(|it| data.access.contains(it.1)).map(|(key, _)| (key.into(), true.into())),
        );
        let format =
            module.types.as_image(inner).map(|image| image.format).filter(|&it| it != ir::ImageFormat::Unknown);
        let users = module
            .entry_points
            .iter()
            .zip(&self.uses)
            .filter(|(_, uses)| uses[global])
            .map(|(entry, _)| entry.name.as_str());
        let optional = [
            ("instance_name", block.map(|_| data.name.as_str().into())),
            ("block_size", layout.map(|layout| module.extent(inner, layout).into())),
            ("push_constant", (pointer.space == Space::PushConstant).then_some(true.into())),
            ("set", data.binding.map(|it| it.set.into())),
            ("binding", data.binding.map(|it| it.binding.into())),
            ("input_attachment_index", data.input_attachment.map(Json::from)),
            ("format", format.map(|it| format_name(it).into())),
            ("counter", data.counter.map(|counter| module.globals[counter].name.as_str().into())),
            ("used_by", Some(users.collect())),
        ];
        extend(&mut item, optional);
        describe_io(&mut item, &data.io);
        item
    }

    /// The name, the type and the array dimensions, innermost first.
    fn described(&mut self, name: &str, mut ty: Type, mut layout: Option<Layout>) -> Object {
        let (module, mut lengths, mut are_literal) = (self.module, Vec::new(), Vec::new());
        let outer = layout.map(|layout| &module.layouts[layout]);
        while let TypeData::Array { element, length } = module.types.get(ty) {
            lengths.insert(0, module.part_count(ty).unwrap_or(0));
            are_literal.insert(0, length.is_none_or(|length| module.is_known(length)));
            ty = element;
            if let Some(&(LayoutData::Array { element, .. } | LayoutData::Buffers(element))) =
                layout.map(|it| &module.layouts[it])
            {
                layout = Some(element);
            }
        }
        let matrix = layout.and_then(|it| {
            if let LayoutData::Matrix { stride, order } = module.layouts[it] { Some((stride, order)) } else { None }
        });
        let mut item = Object::new();
        let fields = [
            ("name", Some(name.into())),
            ("type", Some(self.type_name(ty, layout).into())),
            ("array", (!lengths.is_empty()).then(|| json!(lengths))),
            ("array_size_is_literal", (!lengths.is_empty()).then(|| json!(are_literal))),
            (
                "array_stride",
                if let Some(LayoutData::Array { stride, .. }) = outer { Some(json!(stride)) } else { None },
            ),
            ("matrix_stride", matrix.map(|(stride, _)| stride.into())),
            ("row_major", matrix.filter(|it| it.1 == MatrixOrder::RowMajor).map(|_| true.into())),
            ("physical_pointer", module.types.as_pointer(ty).map(|_| true.into())),
        ];
        extend(&mut item, fields);
        item
    }

    /// GLSL's name for a type, or for a struct its key among the types.
    fn type_name(&mut self, ty: Type, layout: Option<Layout>) -> String {
        match self.module.types.get(ty) {
            TypeData::Pointer(pointer)
                if self.module.types.is_array(pointer.pointee)
                    || self.module.types.as_pointer(pointer.pointee).is_some() =>
            {
                self.indirect(pointer)
            }
            TypeData::Pointer(pointer) => self.type_name(self.module.types.innermost(pointer.pointee), pointer.layout),
            TypeData::Struct(_) => self.structure(ty, layout),
            TypeData::Image(image) => image_name(image, if image.storage { "image" } else { "texture" }),
            TypeData::Combined(image) => image_name(image, "sampler") + if image.depth { "Shadow" } else { "" },
            TypeData::Sampler => "sampler".into(),
            TypeData::AccelerationStructure => "accelerationStructureNV".into(),
            TypeData::Opaque(handle) => match self.module.types[handle].operands[..] {
                [ir::OpaqueOperand::Type(element), ir::OpaqueOperand::Const(rank), ..] => {
                    format!("tensorARM<{}, {}u>", numeric_name(element), self.module.as_u32(rank).unwrap_or(0))
                }
                _ => format!("{:?}", self.module.types[handle].op),
            },
            _ => numeric_name(ty),
        }
    }

    /// An array or a pointer that a device address points to is a type of its own, named after what it leads to.
    fn indirect(&mut self, pointer: ir::Pointer) -> String {
        let types = &self.module.types;
        let next =
            |&ty: &Type| types.as_pointer(ty).map(|it| it.pointee).or(types.part(ty, 0).filter(|_| types.is_array(ty)));
        let end = std::iter::successors(Some(pointer.pointee), next).last().unwrap_or_default();
        let name = types.as_struct(end).map_or_else(|| numeric_name(end), |data| data.name.to_string());
        if let Some(known) = self.keys.get(&(pointer.pointee, pointer.layout)) {
            return known.clone();
        }
        let key = format!("_{}", self.keys.len() + 1);
        self.keys.insert((pointer.pointee, pointer.layout), key.clone());
        let mut item = self.described(&name, pointer.pointee, pointer.layout);
        let element = self.module.types.innermost(pointer.pointee);
        if element != pointer.pointee && item.remove("physical_pointer").is_some() {
            item["type"] =
                self.indirect(ir::Pointer { pointee: element, layout: Some(Layout::PLAIN), ..pointer }).into();
        }
        self.types.insert(key.clone(), item.into());
        key
    }

    fn structure(&mut self, ty: Type, layout: Option<Layout>) -> String {
        if let Some(key) = self.keys.get(&(ty, layout)) {
            return key.clone();
        }
        let (module, key) = (self.module, format!("_{}", self.keys.len() + 1));
        self.keys.insert((ty, layout), key.clone());
        let places = layout.map_or(&[][..], |layout| module.layouts.members(layout));
        let describe = |(index, member): (usize, &ir::Member)| {
            let mut item = self.described(&member.name, member.ty, places.get(index).map(|it| it.1));
            extend(&mut item, [("offset", places.get(index).map(|it| it.0.into()))]);
            describe_io(&mut item, &member.io);
            Json::from(item)
        };
        let members: Json = module.types.members(ty).iter().enumerate().map(describe).collect();
        let name = module.types.as_struct(ty).map_or("", |data| data.name.as_str());
        self.types.insert(key.clone(), json!({ "name": name, "members": members }));
        key
    }
}

fn extend<const N: usize>(item: &mut Object, fields: [(&str, Option<Json>); N]) {
    item.extend(fields.into_iter().filter_map(|(key, value)| Some((key.into(), value?))));
}

fn describe_io(item: &mut Object, io: &Io) {
    let semantic = Some(io.semantic.as_str()).filter(|it| !it.is_empty()).map(Json::from);
    let [location, component, index] = [io.location, io.component, io.index].map(|number| number.map(Json::from));
    extend(item, [("location", location), ("component", component), ("index", index), ("semantic", semantic)]);
}

/// What GLSL puts before `vec` or `sampler` for each scalar.
const PREFIXES: [&str; 12] = ["b", "i8", "u8", "i16", "u16", "i", "u", "i64", "u64", "f16", "", "d"];

fn numeric_name(ty: Type) -> String {
    const SCALARS: [&str; 12] = [
        "bool",
        "int8_t",
        "uint8_t",
        "int16_t",
        "uint16_t",
        "int",
        "uint",
        "int64_t",
        "uint64_t",
        "float16_t",
        "float",
        "double",
    ];
    let Some(scalar) = ty.scalar().map(|scalar| scalar as usize) else { return "void".into() };
    match (ty.columns(), ty.lanes()) {
        (1, 1) => SCALARS[scalar].into(),
        (1, lanes) => format!("{}vec{lanes}", PREFIXES[scalar]),
        (columns, rows) if columns == rows => format!("{}mat{rows}", PREFIXES[scalar]),
        (columns, rows) => format!("{}mat{columns}x{rows}", PREFIXES[scalar]),
    }
}

fn image_name(image: ImageType, class: &str) -> String {
    let shape = match image.dim {
        Dim::SubpassData => "subpassInput".into(),
        Dim::Rect => format!("{class}2DRect"),
        Dim::Buffer if class == "texture" => "samplerBuffer".into(),
        dim => format!("{class}{dim:?}"),
    };
    [
        PREFIXES[image.scalar as usize],
        &shape,
        if image.multisampled { "MS" } else { "" },
        if image.arrayed { "Array" } else { "" },
    ]
    .concat()
}

/// GLSL's layout qualifier for a format.
fn format_name(format: ir::ImageFormat) -> String {
    let name = format!("{format:?}").to_lowercase();
    [("snorm", "_snorm"), ("fg11", "f_g11"), ("fb10", "f_b10"), ("a2", "_a2")]
        .iter()
        .fold(name, |name, (from, to)| name.replace(from, to))
}
