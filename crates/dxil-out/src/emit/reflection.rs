//! Declares the type of each resource, and annotates the members of buffers, from which Direct3D's reflection is made.

use base::HashMap;
use ir::{Global, Layout, LayoutData, MatrixOrder, Module, ResourceRole, Scalar, TexelRange};

use super::Writer;
use crate::llvm::{self, AddressSpace, ConstKind, Node, Type, TypeData, Value};
use crate::resources::{Resource, Shape, component_type, narrowed, used_size};

/// What stands for a resource in its record.
pub struct Symbol {
    /// Its type is that of the resource.
    pub pointer: Value,
    /// Only in a library.
    pub variable: Option<llvm::Variable>,
}

/// What stands before each property of a member.
mod tag {
    pub const MATRIX: u32 = 2;
    pub const OFFSET: u32 = 3;
    pub const NAME: u32 = 6;
    pub const COMPONENT_TYPE: u32 = 7;
    pub const IS_USED: u32 = 9;
}

/// Fills in the writer's symbols, and gives the annotations of structs.
pub fn declare_resources(writer: &mut Writer<'_>) -> Option<Node> {
    const OF_STRUCTS: u32 = 0;
    let program = writer.program;
    let mut annotations = Vec::new();
    let mut structs = HashMap::default();
    for resource in program.resources.bound() {
        // Every module has the declarations of the one that it was copied from.
        let module = &program.shaders[0].main;
        let mut declarer = Declarer { writer, module, structs: &mut structs, annotations: &mut annotations };
        let one = declarer.resource_type(resource);
        let symbol = symbol(writer, resource, one, module.types.is_array(module.pointer_of(resource.global).pointee));
        writer.symbols.insert(resource.global, symbol);
    }
    if annotations.is_empty() {
        return None;
    }
    annotations.insert(0, writer.llvm.word_node(OF_STRUCTS));
    writer.llvm.list_node(annotations)
}

fn symbol(writer: &mut Writer<'_>, resource: &Resource, one: Type, is_array: bool) -> Symbol {
    let whole = |llvm: &mut llvm::Module, one| {
        let count = if resource.count == u32::MAX { 0 } else { resource.count };
        if is_array { llvm.types.intern(TypeData::Array(one, count)) } else { one }
    };
    let declared = whole(&mut writer.llvm, one);
    let pointer = writer.llvm.pointer(declared, AddressSpace::Thread);
    if !writer.program.is_library {
        return Symbol { pointer: writer.llvm.constant(pointer, ConstKind::Undefined), variable: None };
    }
    let holds_handles = writer.program.options.version.minor() >= 6;
    let held = if holds_handles { writer.handle_type() } else { one };
    let llvm = &mut writer.llvm;
    let held = whole(llvm, held);
    let variable = llvm.add_variable(
        format!("r.{}.{}", llvm.variables.len(), resource.name.replace('\0', "")),
        held,
        AddressSpace::Thread,
    );
    llvm.variables[variable].is_constant = true;
    llvm.variables[variable].alignment = 4;
    let pointer = if holds_handles {
        llvm.constant(pointer, ConstKind::Recast(variable))
    } else {
        Value::Variable(variable)
    };
    Symbol { pointer, variable: Some(variable) }
}

/// One member of a struct.
struct Field<'a> {
    name: &'a str,
    ty: ir::Type,
    layout: Layout,
    offset: u32,
    is_minimum: bool,
    is_used: bool,
}

struct Declarer<'d, 'a> {
    writer: &'d mut Writer<'a>,
    module: &'d Module,
    structs: &'d mut HashMap<(ir::Type, Layout), Type>,
    /// Each struct, and then its annotation.
    annotations: &'d mut Vec<Option<Node>>,
}

impl<'d> Declarer<'d, '_> {
    fn resource_type(&mut self, resource: &Resource) -> Type {
        let module = self.module;
        let pointer = module.pointer_of(resource.global);
        let block = module.types.innermost(pointer.pointee);
        let layout = module.layouts.one_buffer(pointer.layout.unwrap_or(Layout::PLAIN));
        let family = match (resource.is_ordered, resource.is_writable()) {
            (true, _) => "RasterizerOrdered",
            (_, true) => "RW",
            _ => "",
        };
        let word = self.writer.scalar(Scalar::U32);
        let (name, member) = match (resource.shape, resource.texel) {
            (Shape::ConstantBuffer | Shape::TextureBuffer, _) => return self.constants(resource, block, layout),
            (Shape::StructuredBuffer, _) => return self.structured(resource, family, block, layout),
            (Shape::RawBuffer, _) => (format!("struct.{family}ByteAddressBuffer"), word),
            (Shape::Sampler, _) if resource.is_comparison => ("struct.SamplerComparisonState".into(), word),
            (Shape::Sampler, _) => ("struct.SamplerState".into(), word),
            (shape, Some(texel)) => {
                const SHAPES: [&str; 10] = [
                    "Texture1D",
                    "Texture2D",
                    "Texture2DMS",
                    "Texture3D",
                    "TextureCube",
                    "Texture1DArray",
                    "Texture2DArray",
                    "Texture2DMSArray",
                    "TextureCubeArray",
                    "Buffer",
                ];
                let scalar = texel.scalar.glsl_name();
                let argument = if texel.lanes == 1 {
                    scalar.into()
                } else {
                    format!("vector<{scalar}, {}> ", texel.lanes)
                };
                (
                    format!("class.{family}{}<{argument}>", SHAPES[shape as usize - 1]),
                    self.vector(texel.scalar, texel.lanes),
                )
            }
            _ => ("struct.RaytracingAccelerationStructure".into(), word),
        };
        self.writer.llvm.named_struct(name, vec![member])
    }

    fn constants(&mut self, resource: &Resource, block: ir::Type, layout: Layout) -> Type {
        let module = self.module;
        let global = resource.global;
        if !fits_rows(module, block, layout, &mut Default::default()) {
            // Reflection could not tell these strides, and the validator would take the members to overlap.
            let row = self.vector(Scalar::U32, 4);
            let rows = self.writer.llvm.types.intern(TypeData::Array(row, resource.size.div_ceil(16)));
            let name = self.writer.llvm.free_struct_name(resource.name.to_string());
            return self.writer.llvm.named_struct(name, vec![rows]);
        }
        let mut fields = self.fields(block, layout);
        let role = module.globals[global].resource.map(|it| it.role);
        if matches!(role, Some(ResourceRole::Block | ResourceRole::LooseUniforms)) {
            for (index, field) in (0..).zip(&mut fields) {
                field.is_used = self.is_read(global, index);
            }
        } else {
            fields =
                vec![Field { name: &resource.name, ty: block, layout, offset: 0, is_minimum: false, is_used: true }];
        }
        self.annotated(resource.name.to_string(), resource.size, &fields)
    }

    fn is_read(&self, global: Global, member: u32) -> bool {
        let mut all = self.writer.program.shaders.iter().map(|shader| &shader.read_members);
        all.any(|read| read.contains(&(global, Some(member))) || read.contains(&(global, None)))
    }

    fn structured(&mut self, resource: &Resource, family: &str, block: ir::Type, layout: Layout) -> Type {
        let mut fields = self.fields(block, layout);
        for field in &mut fields {
            if let LayoutData::Array { element, .. } = self.module.layouts[field.layout] {
                let ty = self.module.types.part(field.ty, 0).unwrap_or_default();
                *field = Field { name: "h", ty, layout: element, ..*field };
            }
        }
        let element = fields
            .first()
            .and_then(|field| self.module.types.as_struct(field.ty))
            .map_or("", |data| &data.name);
        self.annotated(format!("class.{family}StructuredBuffer<{element}>"), resource.size, &fields)
    }

    fn fields(&self, ty: ir::Type, layout: Layout) -> Vec<Field<'d>> {
        let module = self.module;
        let is_hlsl = raise::direct3d::was_read_for_direct3d(module);
        let members = module.types.members(ty).iter().zip(module.layouts.members(layout));
        let field = |(member, &(offset, layout)): (&'d ir::Member, _)| Field {
            name: &member.name,
            ty: member.ty,
            layout,
            offset,
            is_minimum: member.relaxed && is_hlsl,
            is_used: false,
        };
        members.map(field).collect()
    }

    fn annotated(&mut self, name: String, size: u32, fields: &[Field<'_>]) -> Type {
        let members = fields.iter().map(|field| self.member_type(field.ty, field.layout)).collect();
        let llvm = &mut self.writer.llvm;
        let name = if name.is_empty() { "Constants".into() } else { name };
        // A struct may have two layouts, and reflection takes this prefix off again.
        let name = if llvm.has_struct(&name) { format!("hostlayout.{name}") } else { name };
        let ty = llvm.named_struct(llvm.free_struct_name(name), members);
        if self.writer.program.options.strip_reflection {
            return ty;
        }
        let mut items = vec![llvm.word_node(size)];
        items.extend(fields.iter().map(|field| annotation(llvm, self.module, field)));
        let example = llvm.constant(ty, ConstKind::Undefined);
        self.annotations.extend([llvm.value_node(example), llvm.list_node(items)]);
        ty
    }

    fn vector(&mut self, scalar: Scalar, lanes: u32) -> Type {
        let lane = self.writer.scalar(if scalar == Scalar::Bool { Scalar::U32 } else { scalar });
        if lanes == 1 {
            lane
        } else {
            self.writer.llvm.types.intern(TypeData::Vector(lane, lanes))
        }
    }

    fn member_type(&mut self, ty: ir::Type, layout: Layout) -> Type {
        let module = self.module;
        let scalar = ty.scalar().unwrap_or(Scalar::U32);
        let (element, count) = match module.layouts[layout] {
            LayoutData::Struct { .. } if let Some(&known) = self.structs.get(&(ty, layout)) => return known,
            LayoutData::Struct { .. } => {
                let name = module.types.as_struct(ty).map_or("", |data| &data.name);
                let name = ["type.ConstantBuffer.", "type.TextureBuffer."]
                    .iter()
                    .find_map(|it| name.strip_prefix(it))
                    .unwrap_or(name);
                let declared =
                    self.annotated(format!("struct.{name}"), used_size(module, ty, layout), &self.fields(ty, layout));
                return *self.structs.entry((ty, layout)).or_insert(declared);
            }
            LayoutData::Array { element, .. } => (
                self.member_type(module.types.part(ty, 0).unwrap_or_default(), element),
                module.part_count(ty).unwrap_or(0),
            ),
            LayoutData::Matrix { order: MatrixOrder::RowMajor, .. } => (self.vector(scalar, ty.columns()), ty.lanes()),
            LayoutData::Matrix { .. } => (self.vector(scalar, ty.lanes()), ty.columns()),
            _ => return self.vector(scalar, ty.lanes()),
        };
        self.writer.llvm.types.intern(TypeData::Array(element, count))
    }
}

fn annotation(llvm: &mut llvm::Module, module: &Module, field: &Field<'_>) -> Option<Node> {
    let ty = module.types.innermost(field.ty);
    let mut layout = field.layout;
    while let LayoutData::Array { element, .. } = module.layouts[layout] {
        layout = element;
    }
    let mut items = Vec::with_capacity(10);
    items.extend([llvm.word_node(tag::NAME), llvm.text_node(field.name)]);
    if let LayoutData::Matrix { order, .. } = module.layouts[layout] {
        // HLSL's rows are the IR's columns. DXIL numbers row-major 1, and column-major 2.
        let orientation = if order == MatrixOrder::ColumnMajor { 1 } else { 2 };
        items.extend([llvm.word_node(tag::MATRIX), llvm.words_node(&[ty.columns(), ty.lanes(), orientation])]);
    }
    items.extend([llvm.word_node(tag::OFFSET), llvm.word_node(field.offset)]);
    if let Some(scalar) = ty.scalar() {
        let declared = if field.is_minimum { narrowed(scalar) } else { scalar };
        items.extend([llvm.word_node(tag::COMPONENT_TYPE), llvm.word_node(component_type(declared, TexelRange::Full))]);
    }
    if field.is_used {
        items.extend([llvm.word_node(tag::IS_USED), llvm.integer_node(1, true)]);
    }
    llvm.list_node(items)
}

/// Whether every array and matrix in a `ty` has the stride that a constant buffer would give it.
fn fits_rows(module: &Module, ty: ir::Type, layout: Layout, seen: &mut base::HashSet<Layout>) -> bool {
    match &module.layouts[layout] {
        &LayoutData::Matrix { stride, .. } => stride.is_multiple_of(16),
        &LayoutData::Array { stride, element: inner } => {
            let element = module.types.part(ty, 0).unwrap_or_default();
            stride == used_size(module, element, inner).max(1).next_multiple_of(16)
                && fits_rows(module, element, inner, seen)
        }
        LayoutData::Struct { members, .. } if seen.insert(layout) => members
            .iter()
            .zip(module.types.members(ty))
            .all(|(&(_, layout), member)| fits_rows(module, member.ty, layout, seen)),
        _ => true,
    }
}
