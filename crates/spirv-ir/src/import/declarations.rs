//! Types, layouts, constants and the signatures of functions.

use base::{HashMap, Result, Span, limits};
use ir::{
    Builder, Const, Flags, Function, ImageType, Layout, LayoutData, MatrixOrder, Member, Module, Number, OpaqueData,
    OpaqueOperand, Parameter, Scalar, Space, Specialization, StructData, Type, TypeData,
};
use spirv::{Decoration, FunctionControl, Instruction, Kind, Op, OperandReader};

use super::index::{FunctionText, Index, WHOLE};
use super::instruction::Reader;
use super::{Ids, Meaning, heap, literal_bits, malformed, split, unsupported, untyped, variables};
use crate::opcodes::ENCODINGS;

/// Gives a meaning to every id outside functions, and adds each function with an empty body.
pub fn declare_all(index: &Index<'_>, ids: &mut Ids, module: &mut Module) -> Result<()> {
    let mut declarer =
        Declarer { index, ids, module, layouts: HashMap::default(), heights: HashMap::default(), depth: 0 };
    let mut has_heap = false;
    for &(id, instruction) in &index.declarations {
        match instruction.op {
            Op::Variable => {
                let ([ty, _, _], initializer) = split(instruction.operands)?;
                let pointer = declarer.ids.ty(ty)?;
                let pointee = index.declaration(ty)?.operands.get(2).copied().unwrap_or(0);
                variables::declare_global(index, declarer.ids, declarer.module, id, (pointer, pointee), initializer)?;
            }
            Op::UntypedVariableKHR if heap::is_heap(index, id) => {
                has_heap = true;
                declarer.ids.set(id, Meaning::Untyped)?;
            }
            Op::UntypedVariableKHR => declarer.untyped_variable(instruction)?,
            Op::TypeUntypedPointerKHR => {
                declarer.ids.has_untyped = true;
                let stand_in = untyped::stand_in(Space(split::<2>(instruction.operands)?.0[1]));
                declarer.ids.set(id, stand_in.map_or(Meaning::Untyped, Meaning::Type))?;
            }
            Op::ConstantSizeOfEXT => declarer.ids.set(id, Meaning::Untyped)?,
            Op::TypeFunction => {}
            _ => declarer.declare(id)?,
        }
    }
    if declarer.ids.has_untyped {
        declarer.lay_out_types();
    }
    if has_heap {
        declarer.declare_views()?;
    }
    for function in index.functions.iter() {
        declarer.signature(function)?;
    }
    Ok(())
}

/// Declarations are made on demand, because a device address may point to a type that comes later.
pub struct Declarer<'a, 'b> {
    pub index: &'a Index<'b>,
    pub ids: &'a mut Ids,
    pub module: &'a mut Module,
    /// Of structs.
    layouts: HashMap<u32, Layout>,
    /// How deeply each aggregate type, or constant that is made of others, is nested.
    heights: HashMap<u32, usize>,
    /// How many declarations are waiting for one that they use.
    depth: usize,
}

impl Declarer<'_, '_> {
    /// Declares the type or constant `id`, unless that has been done.
    fn declare(&mut self, id: u32) -> Result<()> {
        let instruction = self.index.declaration(id)?;
        // A cycle through a pointer is cut at its struct, whose handle exists before its members do.
        match self.ids.get(id) {
            Meaning::Unknown => {}
            Meaning::Pending if matches!(instruction.op, Op::TypePointer | Op::TypeArray | Op::TypeRuntimeArray) => {}
            Meaning::Pending => return Err(malformed(format!("%{id} is defined by itself"))),
            _ => return Ok(()),
        }
        self.ids.set(id, Meaning::Pending)?;
        self.depth += 1;
        limits::TYPE_DEPTH.check(self.depth, Span::NONE)?;
        let meaning = if instruction.op.entry().is_some_and(|entry| entry.has_result_type()) {
            Meaning::Value(self.constant(instruction)?.into())
        } else {
            Meaning::Type(self.define_type(id, instruction)?)
        };
        self.depth -= 1;
        self.ids.set(id, meaning)
    }

    /// Vulkan wants every untyped variable to say what it holds, so it is declared like any other.
    fn untyped_variable(&mut self, instruction: Instruction<'_>) -> Result<()> {
        let &[_, id, space, pointee, ref initializer @ ..] = instruction.operands else {
            return Err(unsupported(instruction));
        };
        let pointer = self.pointer(Space(space), pointee)?;
        variables::declare_global(self.index, self.ids, self.module, id, (pointer, pointee), initializer)?;
        match self.ids.get(id) {
            Meaning::Value(ir::Value::Global(global)) if untyped::stand_in(Space(space)).is_some() => {
                self.ids.untyped_variables.push((id, global));
                Ok(())
            }
            _ => Err(unsupported(instruction)),
        }
    }

    /// An untyped pointer may be used with any type that has a layout.
    fn lay_out_types(&mut self) {
        for &(id, _) in &self.index.declarations {
            if let Meaning::Type(ty) = self.ids.get(id)
                && ty != Type::VOID
                && !self
                    .module
                    .types
                    .contains(ty, |part| part.is_bool() || self.module.types.is_handle(part))
                && let Ok(layout) = self.layout(id, None, 0)
            {
                self.ids.layouts.insert(id, layout);
            }
        }
    }

    fn ty(&mut self, id: u32) -> Result<Type> {
        self.declare(id)?;
        self.ids.ty(id)
    }

    fn declared_constant(&mut self, id: u32) -> Result<Const> {
        self.declare(id)?;
        self.ids.constant(id)
    }

    /// Notes that `id` is made of `parts`. Later passes recurse over both types and constants, so their height is
    /// limited.
    fn nest(&mut self, id: u32, parts: &[u32], limit: limits::Limit) -> Result<()> {
        let height = 1 + parts.iter().filter_map(|part| self.heights.get(part)).max().unwrap_or(&0);
        self.heights.insert(id, height);
        limit.check(height, Span::NONE)
    }

    /// The type that an `OpType` instruction declares. Its layout is read only when a pointer needs it.
    fn define_type(&mut self, id: u32, instruction: Instruction<'_>) -> Result<Type> {
        let data = match (instruction.op, &instruction.operands[1..]) {
            (Op::TypeVoid, _) => TypeData::Void,
            (Op::TypeBool, _) => TypeData::Scalar(Scalar::Bool),
            (Op::TypeInt, &[bits, signed]) => {
                TypeData::Scalar(Scalar::integer(bits, signed != 0).ok_or_else(|| unsupported(instruction))?)
            }
            (Op::TypeFloat, &[bits]) => TypeData::Scalar(Scalar::float(bits).ok_or_else(|| unsupported(instruction))?),
            (Op::TypeFloat, &[bits, encoding]) => {
                let known = ENCODINGS
                    .iter()
                    .find(|(scalar, own)| scalar.bits() == bits && own.0 == encoding);
                let &(scalar, _) = known.ok_or_else(|| unsupported(instruction))?;
                self.module.note_spirv_only(scalar.glsl_name(), Span::NONE);
                TypeData::Scalar(scalar)
            }
            (Op::TypeVector, &[lane, count @ 2..=4]) if self.ty(lane)?.is_scalar() => {
                return Ok(self.ty(lane)?.with_lanes(count));
            }
            (Op::TypeVector, &[lane, count @ (1..)]) if let Some(scalar) = self.ty(lane)?.as_scalar() => {
                self.module.note_spirv_only("a long vector", Span::NONE);
                let length = self.module.number(count);
                return Ok(self.module.types.long_vector(scalar, length));
            }
            (Op::TypeMatrix, &[column, columns @ 2..=4]) => {
                match self.ty(column).map(|ty| self.module.types.get(ty))? {
                    TypeData::Vector(scalar, rows) if scalar.is_float() => TypeData::Matrix { scalar, columns, rows },
                    _ => return Err(malformed("a matrix's column is not a vector of floats")),
                }
            }
            (Op::TypeArray | Op::TypeRuntimeArray, &[element_id, ref length @ ..]) => {
                let element = self.ty(element_id)?;
                let length = length.first().map(|&id| self.declared_constant(id)).transpose()?;
                let is_number = |length| self.module.as_u32(self.module.default_of(length)).is_some();
                if element == Type::VOID || !length.is_none_or(is_number) {
                    return Err(malformed("an array has no proper element or length"));
                }
                self.nest(id, &[element_id], limits::TYPE_DEPTH)?;
                return Ok(self.module.array_of(element, length));
            }
            (Op::TypeStruct, members) => return self.structure(id, members),
            (Op::TypePointer, &[space, pointee]) => {
                let ty = self.pointer(Space(space), pointee)?;
                return self.nest_pointer(id, pointee, ty);
            }
            (Op::TypeUntypedPointerKHR, &[space]) => {
                return untyped::stand_in(Space(space)).ok_or_else(|| unsupported(instruction));
            }
            (Op::TypeSampler, _) => TypeData::Sampler,
            (Op::TypeImage, &[texel, dim, depth, arrayed, multisampled, sampled, format, ..]) => {
                let has_samples = match ir::Dim(dim) {
                    ir::Dim::Dim2D | ir::Dim::SubpassData | ir::Dim::TileImageDataEXT => true,
                    ir::Dim::Buffer if arrayed != 0 => return Err(malformed("a texel buffer has layers")),
                    ir::Dim::Dim1D | ir::Dim::Dim3D | ir::Dim::Cube | ir::Dim::Rect | ir::Dim::Buffer => false,
                    _ => return Err(malformed("an image has an unknown kind of dimensions")),
                };
                if multisampled != 0 && !has_samples {
                    return Err(malformed("an image is multisampled, but not two-dimensional"));
                }
                TypeData::Image(ImageType {
                    scalar: self.ty(texel)?.scalar().ok_or_else(|| unsupported(instruction))?,
                    dim: ir::Dim(dim),
                    depth: depth == 1,
                    arrayed: arrayed != 0,
                    multisampled: multisampled != 0,
                    storage: sampled == 2,
                    format: ir::ImageFormat(format),
                })
            }
            (Op::TypeSampledImage, &[image]) => {
                let image = self.ty(image).map(|ty| self.module.types.as_image(ty))?;
                TypeData::Combined(image.ok_or_else(|| malformed("a sampled image has no image"))?)
            }
            (Op::TypeAccelerationStructureKHR, _) => TypeData::AccelerationStructure,
            (Op::TypeRayQueryKHR, _) => TypeData::RayQuery,
            (op, _) if op.0 <= Op::TypeForwardPointer.0 => {
                return Err(unsupported(instruction));
            }
            _ => return self.opaque(id, instruction),
        };
        Ok(self.module.types.intern(data))
    }

    /// Notes a pointer type's height. One to a struct adds none, since nothing that walks a type follows it.
    fn nest_pointer(&mut self, id: u32, pointee: u32, ty: Type) -> Result<Type> {
        if self.index.declaration(pointee)?.op != Op::TypeStruct {
            self.nest(id, &[pointee], limits::TYPE_DEPTH)?;
        }
        Ok(ty)
    }

    /// A type of some extension, which the IR carries without knowing what it means.
    fn opaque(&mut self, id: u32, instruction: Instruction<'_>) -> Result<Type> {
        let entry = instruction
            .op
            .entry()
            .filter(|entry| entry.name().starts_with("OpType"))
            .ok_or_else(|| unsupported(instruction))?;
        let mut parsed = Vec::new();
        OperandReader { words: instruction.operands, number_words: 1, operands: &mut parsed }.read_all(entry)?;
        let mut operands = Vec::new();
        for operand in &parsed[1..] {
            if !matches!(operand.kind, Kind::IdRef | Kind::IdScope) {
                operands.extend(operand.words.iter().map(|&word| OpaqueOperand::Literal(word)));
                continue;
            }
            self.declare(operand.words[0])?;
            operands.push(match self.ids.get(operand.words[0]) {
                Meaning::Type(ty) => OpaqueOperand::Type(ty),
                _ => OpaqueOperand::Const(self.ids.constant(operand.words[0])?),
            });
        }
        self.nest(id, &instruction.operands[1..], limits::TYPE_DEPTH)?;
        // The same type stands for a cooperative vector, which has fewer operations.
        if instruction.op == Op::TypeVectorIdEXT && self.module.capabilities.contains(&spirv::Capability::LongVectorEXT)
        {
            self.module.note_spirv_only("a long vector", Span::NONE);
        }
        Ok(self.module.types.opaque(OpaqueData { op: instruction.op, operands }))
    }

    fn structure(&mut self, id: u32, member_types: &[u32]) -> Result<Type> {
        let io_block = self.index.decoration(id, WHOLE, Decoration::Block).is_some()
            && self.index.decoration(id, 0, Decoration::Offset).is_none();
        let ty = self.module.types.add_struct(StructData {
            name: self.index.name(id, WHOLE),
            io_block,
            ..StructData::default()
        });
        // A member may point back to this struct.
        self.ids.set(id, Meaning::Type(ty))?;
        let mut members = Vec::with_capacity(member_types.len());
        for (number, &member_type) in (0..).zip(member_types) {
            let mut member = Member::new(self.index.name(id, number), self.ty(member_type)?);
            variables::decorate_member(&mut member, self.index.decorations(id, number));
            members.push(member);
        }
        self.nest(id, member_types, limits::TYPE_DEPTH)?;
        let types = &self.module.types;
        if members
            .iter()
            .any(|member| types.contains(member.ty, |inner| inner == ty || inner == Type::VOID))
        {
            return Err(malformed("a struct holds itself or `void`"));
        }
        if members
            .iter()
            .any(|member| types.is_logical_pointer(types.innermost(member.ty)))
        {
            return Err(base::Diagnostic::unsupported(
                Span::NONE,
                "a struct that holds a pointer other than a device address",
            ));
        }
        if let Some(data) = self.module.types.as_struct_mut(ty) {
            data.members = members;
        }
        Ok(ty)
    }

    /// The IR keeps a layout with the pointer, where SPIR-V decorates the pointee.
    pub fn pointer(&mut self, mut space: Space, pointee: u32) -> Result<Type> {
        let has = |kind| self.index.decoration(self.index.innermost(pointee), WHOLE, kind).is_some();
        if space == Space::Uniform && has(Decoration::BufferBlock) {
            space = Space::StorageBuffer;
        }
        let is_laid_out = match space {
            Space::Uniform | Space::StorageBuffer | Space::PushConstant => true,
            Space::PhysicalStorageBuffer | Space::ShaderRecordBufferKHR => true,
            _ => space == Space::Workgroup && has(Decoration::Block),
        };
        let layout = if is_laid_out { Some(self.layout(pointee, None, 0)?) } else { None };
        let pointee = self.ty(pointee)?;
        Ok(self.module.types.pointer(pointee, space, layout))
    }

    /// `matrix` is the stride and order that the enclosing member gives its matrices.
    fn layout(&mut self, id: u32, matrix: Option<(u32, MatrixOrder)>, depth: usize) -> Result<Layout> {
        limits::TYPE_DEPTH.check(depth, Span::NONE)?;
        let index = self.index;
        let instruction = self.index.declaration(id)?;
        let data = match (instruction.op, &instruction.operands[1..]) {
            (Op::TypeMatrix, _) => {
                let (stride, order) = matrix.unwrap_or((16, MatrixOrder::ColumnMajor));
                LayoutData::Matrix { stride, order }
            }
            (Op::TypeArray | Op::TypeRuntimeArray, &[element, ..]) => {
                let layout = self.layout(element, matrix, depth + 1)?;
                let holds_buffers = matches!(
                    self.module.layouts[layout],
                    LayoutData::Struct { block: true, .. } | LayoutData::Buffers(_)
                );
                match index.decoration(id, WHOLE, Decoration::ArrayStride) {
                    _ if holds_buffers => LayoutData::Buffers(layout),
                    Some(stride) => LayoutData::Array { stride, element: layout },
                    None => return Err(malformed("an array in a buffer has no stride")),
                }
            }
            (Op::TypeStruct, _) if self.layouts.contains_key(&id) => return Ok(self.layouts[&id]),
            (Op::TypeStruct, member_types) => return self.struct_layout(id, member_types, depth),
            _ => LayoutData::Plain,
        };
        Ok(self.module.layouts.intern(data))
    }

    fn struct_layout(&mut self, id: u32, member_types: &[u32], depth: usize) -> Result<Layout> {
        let index = self.index;
        let mut members = Vec::with_capacity(member_types.len());
        for (number, &member) in (0..).zip(member_types) {
            let get = |kind| index.decoration(id, number, kind);
            let offset = get(Decoration::Offset).ok_or_else(|| malformed("a member of a buffer has no offset"))?;
            let is_row_major = get(Decoration::RowMajor).is_some();
            let order = if is_row_major { MatrixOrder::RowMajor } else { MatrixOrder::ColumnMajor };
            let matrix = get(Decoration::MatrixStride).map(|stride| (stride, order));
            let layout = self.layout(member, matrix, depth + 1)?;
            if let LayoutData::Buffers(_) = self.module.layouts[layout] {
                return Err(malformed("a member of a buffer is an array of buffers"));
            }
            members.push((offset, layout));
        }
        let has = |kind| index.decoration(id, WHOLE, kind).is_some();
        let block = has(Decoration::Block) || has(Decoration::BufferBlock);
        let layout = self
            .module
            .layouts
            .intern(LayoutData::Struct { members: members.into(), block });
        self.layouts.insert(id, layout);
        Ok(layout)
    }

    fn constant(&mut self, instruction: Instruction<'_>) -> Result<Const> {
        let ([type_id, id], words) = split(instruction.operands)?;
        let ty = self.ty(type_id)?;
        let number = |bits| ty.as_scalar().map(|scalar| Number::from_bits(scalar, bits));
        let literal = match instruction.op {
            Op::ConstantTrue | Op::SpecConstantTrue => number(1),
            Op::ConstantFalse | Op::SpecConstantFalse => number(0),
            _ => number(literal_bits(words)),
        };
        let literal = || literal.ok_or_else(|| malformed("a number's type is not a scalar"));
        let constant = match instruction.op {
            Op::Constant | Op::ConstantTrue | Op::ConstantFalse => return Ok(self.module.number(literal()?)),
            Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse => {
                let data = Specialization {
                    is_set_by_name: false,
                    id: self.index.decoration(id, WHOLE, Decoration::SpecId),
                    default: literal()?,
                    span: Span::NONE,
                };
                return Ok(self.module.specialization(self.index.name(id, WHOLE), data));
            }
            Op::ConstantNull => self.module.zero(ty),
            Op::Undef => self.module.undefined(ty),
            Op::ConstantComposite | Op::SpecConstantComposite => {
                self.operation(Op::CompositeConstruct, id, ty, words)?
            }
            Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => {
                self.operation(Op::CompositeConstructReplicateEXT, id, ty, words)?
            }
            Op::SpecConstantOp => split(words).and_then(|([op], words)| self.operation(Op(op), id, ty, words))?,
            _ => return Err(unsupported(instruction)),
        };
        // Equal constants are one in the IR, so the name of a plain number would show wherever that number is used.
        if self.index.marks(id).named && !(ty.is_scalar() && self.module.is_known(constant)) {
            self.module
                .constant_names
                .entry(constant)
                .or_insert_with(|| self.index.name(id, WHOLE));
        }
        Ok(constant)
    }

    /// A constant that is computed from others. It is read like code, by a builder that folds all that it is given.
    fn operation(&mut self, op: Op, id: u32, ty: Type, words: &[u32]) -> Result<Const> {
        let instruction = Instruction { op, operands: words };
        self.nest(id, words, limits::EXPRESSION_DEPTH)?;
        let mut scratch = Function::default();
        let mut b = Builder::new(self.module, &mut scratch);
        b.specializes = true;
        let value = Reader { index: self.index, ids: self.ids, b: &mut b }.compute(op, ty, words)?;
        value
            .and_then(|value| value.as_const())
            .filter(|&constant| self.module[constant].ty == ty)
            .ok_or_else(|| unsupported(instruction))
    }

    /// Adds a function with no body yet, so that any other may call it.
    fn signature(&mut self, text: &FunctionText<'_>) -> Result<()> {
        let [result, id, control] = split(text.header.operands)?.0;
        if !matches!(self.ids.get(id), Meaning::Unknown) {
            return Err(malformed(format!("%{id} is defined twice")));
        }
        let mut parameters = Vec::new();
        for parameter in text.parameters() {
            let [ty, id] = split(parameter.operands)?.0;
            let relaxed = self.index.marks(id).flags.contains(Flags::RELAXED);
            parameters.push(Parameter { name: self.index.name(id, WHOLE), ty: self.ids.ty(ty)?, relaxed });
        }
        // glslang appends a mangled signature to the name.
        let name = self.index.name(id, WHOLE);
        let mut function = Function::new(name.split('(').next().unwrap_or_default(), parameters, self.ids.ty(result)?);
        function.flags = self.index.marks(id).flags;
        function.flags.set(Flags::EXPAND, control & FunctionControl::Inline.0 != 0);
        function
            .flags
            .set(Flags::DONT_EXPAND, control & FunctionControl::DontInline.0 != 0);
        function.decorations = self
            .index
            .decorations(id, WHOLE)
            .iter()
            .map(|found| ir::Annotation::new(found.kind, found.words))
            .collect();
        self.ids.set(id, Meaning::Function(self.module.functions.push(function)))
    }
}
