//! Finds the type that a target's own rules lay out exactly as a [`Layout`] demands.
//!
//! Where the logical type will not do, this pads structs, wraps elements, transposes matrices or keeps them as arrays,
//! and packs or splits vectors.

mod structs;

use std::rc::Rc;

use base::HashMap;
use ir::{
    Layout, LayoutData, MatrixOrder, Member, Module, OpaqueData, OpaqueOperand, Scalar, StructData, Type, TypeData,
};

use super::relocate::{Shape, Stored, transposed};

/// How a target lays out the types that it is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rules {
    Std140,
    Std430,
    Scalar,
    /// What Direct3D's rules and their translation to Vulkan agree on.
    ConstantBuffer,
    /// What HLSL compilers give push constants: std430, but a vector need only keep within 16 bytes.
    VulkanPushConstants,
    /// C++'s, where a vector of three takes the room of four unless it is packed.
    Metal,
    /// std430, where padding is an array of bytes that the printer writes as a member with `@size`.
    Wgsl,
}

impl Rules {
    /// The least alignment of an array, a matrix or a struct.
    fn aggregate_alignment(self) -> u32 {
        if matches!(self, Self::Std140 | Self::ConstantBuffer) { 16 } else { 1 }
    }
}

/// The space that a value has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Room {
    /// What its address is known to be a multiple of.
    alignment: u32,
    size: u32,
    /// The order that the target gives to matrices here.
    order: MatrixOrder,
}

impl Room {
    /// The room of a part of `size` bytes that starts at a multiple of `step`.
    fn inside(self, step: u32, size: u32) -> Self {
        Self { alignment: self.alignment.min(1 << step.trailing_zeros().min(8)), size, ..self }
    }
}

#[derive(Clone)]
pub struct Placed {
    pub stored: Rc<Stored>,
    size: u32,
    alignment: u32,
    /// The bytes at its end that Direct3D would give to the next member.
    slack: u32,
    /// How far the type is from the logical one.
    pub changes: u32,
}

/// How the outermost struct of a buffer is declared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outermost {
    /// A block that, if it becomes an array of words, has signed ones where all that it held was.
    BlockOfItsScalar,
    /// Like any other.
    Struct,
    /// As a block, which is no type.
    Block,
    /// As a block whose members can be given offsets.
    BlockWithOffsets,
}

pub struct Placer {
    rules: Rules,
    known: HashMap<(Type, Layout, Room), Option<Placed>>,
    /// The structs made so far for each logical type.
    made: HashMap<Type, Vec<Type>>,
}

impl Placer {
    pub fn new(rules: Rules) -> Self {
        Self { rules, known: HashMap::default(), made: HashMap::default() }
    }

    /// Places the whole of one buffer. What is no struct is wrapped in one, if the target needs a block.
    pub fn buffer(&mut self, module: &mut Module, ty: Type, layout: Layout, outermost: Outermost) -> Option<Placed> {
        let room = Room { alignment: 256, size: u32::MAX / 2, order: MatrixOrder::ColumnMajor };
        match module.types.get(ty) {
            _ if outermost == Outermost::Struct => self.place(module, ty, layout, room),
            TypeData::Struct(_) => self.structure(module, ty, layout, room, outermost),
            _ => {
                let placed = self.place(module, ty, layout, room)?;
                let members = vec![Member::new("value", placed.stored.ty)];
                let block =
                    module
                        .types
                        .add_struct(StructData { name: "Pointer".into(), members, ..StructData::default() });
                Some(Placed { stored: Stored::new(ty, block, Shape::Wrapped(placed.stored)), ..placed })
            }
        }
    }

    fn place(&mut self, module: &mut Module, ty: Type, layout: Layout, room: Room) -> Option<Placed> {
        if let Some(known) = self.known.get(&(ty, layout, room)) {
            return known.clone();
        }
        let placed = match (module.types.get(ty), module.layouts[layout].clone()) {
            (TypeData::Struct(_), _) => {
                // With less alignment its vectors are packed, and its size is rounded up less.
                let alignments = [256, 8, 4, 2, 1].into_iter().map(|step| room.inside(step, room.size));
                alignments
                    .filter_map(|it| self.structure(module, ty, layout, it, Outermost::Struct))
                    .find(|it| it.size <= room.size)
            }
            (TypeData::Array { element, length }, LayoutData::Array { stride, element: inner }) => {
                self.array(module, ty, (element, inner), stride, length, room)
            }
            (TypeData::Matrix { .. }, LayoutData::Matrix { stride, order }) => {
                self.matrix(module, ty, stride, order, room)
            }
            (_, LayoutData::Strided { stride }) => self.lanes(module, ty, stride, room),
            (TypeData::Pointer(_), _) => {
                Some(Placed { stored: Stored::same(ty), size: 8, alignment: 8, slack: 0, changes: 0 })
            }
            _ => self.vector(module, ty, room),
        };
        let placed = placed.filter(|it| it.size <= room.size && it.alignment <= room.alignment);
        self.known.insert((ty, layout, room), placed.clone());
        placed
    }

    fn vector(&mut self, module: &mut Module, ty: Type, room: Room) -> Option<Placed> {
        let scalar = ty.scalar().map(|it| if it == Scalar::Bool { Scalar::U32 } else { it })?;
        let (bytes, lanes) = (scalar.bytes(), ty.lanes());
        let (size, alignment) = match self.rules {
            Rules::Metal => (bytes * lanes.next_power_of_two(), bytes * lanes.next_power_of_two()),
            Rules::ConstantBuffer | Rules::VulkanPushConstants if bytes < 4 => return None,
            Rules::Std140 | Rules::Std430 | Rules::Wgsl | Rules::VulkanPushConstants => {
                (bytes * lanes, bytes * lanes.next_power_of_two())
            }
            Rules::Scalar | Rules::ConstantBuffer => (bytes * lanes, bytes),
        };
        let placed = |kept, size, alignment| {
            Some(Placed { stored: Stored::new(ty, kept, Shape::Converted), size, alignment, slack: 0, changes: 0 })
        };
        if lanes == 1 || size <= room.size && alignment <= room.alignment {
            return placed(ty.with_scalar(scalar), size, alignment);
        }
        if self.rules != Rules::Metal || bytes == 8 {
            return self.lanes(module, ty, bytes, room);
        }
        let operands = vec![OpaqueOperand::Type(Type::of(scalar)), OpaqueOperand::Literal(lanes)];
        placed(
            module.types.opaque(OpaqueData { op: spirv::Op::TypeVector, operands }),
            bytes * lanes,
            bytes,
        )
    }

    /// A vector as an array of its lanes.
    fn lanes(&mut self, module: &mut Module, ty: Type, stride: u32, room: Room) -> Option<Placed> {
        let length = Some(module.number(ty.lanes()));
        let placed = self.array(module, ty, (ty.with_lanes(1), Layout::PLAIN), stride, length, room)?;
        Some(Placed { changes: placed.changes + 1, ..placed })
    }

    fn matrix(&mut self, module: &mut Module, ty: Type, stride: u32, order: MatrixOrder, room: Room) -> Option<Placed> {
        let by_rows = order == MatrixOrder::RowMajor;
        let in_memory = if by_rows { transposed(ty) } else { ty };
        let (vector, length) = (ty.with_lanes(in_memory.lanes()), Some(module.number(in_memory.columns())));
        let array = self.array(module, ty, (vector, Layout::PLAIN), stride, length, room)?;
        let Shape::Elements(element) = &array.stored.shape else { return None };
        let (kept, changes) = match (element.ty == vector, room.order) {
            (true, native) if native == order => (ty, 0),
            (true, MatrixOrder::ColumnMajor) => (in_memory, 1),
            _ => (array.stored.ty, 1),
        };
        let shape = if by_rows {
            Shape::Rows(element.clone())
        } else {
            Shape::Elements(element.clone())
        };
        // A square matrix that is kept transposed has its logical type, but not its shape.
        let stored = Rc::new(Stored { logical: ty, ty: kept, shape: if changes == 0 { Shape::Same } else { shape } });
        Some(Placed { stored, changes: array.changes + changes, ..array })
    }

    fn array(
        &mut self,
        module: &mut Module,
        ty: Type,
        (element, layout): (Type, Layout),
        stride: u32,
        length: Option<ir::Const>,
        room: Room,
    ) -> Option<Placed> {
        let mut placed = self.place(module, element, layout, room.inside(stride, stride))?;
        let alignment = placed.alignment.max(self.rules.aggregate_alignment());
        if !stride.is_multiple_of(alignment) {
            return None;
        }
        if placed.size.next_multiple_of(alignment) != stride {
            let mut members = vec![Member::new("value", placed.stored.ty)];
            self.pad(module, &mut members, placed.size, stride);
            let padded = self.make_struct(module, element, "Padded", members);
            let stored = Stored::new(element, padded, Shape::Wrapped(placed.stored));
            placed = Placed { stored, size: stride, alignment, slack: 0, changes: placed.changes + 1 };
        }
        let count = length.and_then(|length| module.as_u32(module.default_of(length))).unwrap_or(0);
        let unused = if count == 0 { 0 } else { stride - placed.size };
        let size = stride.checked_mul(count)? - if self.rules == Rules::Scalar { unused } else { 0 };
        let kept = module.array_of(placed.stored.ty, length);
        let is_same = kept == ty && matches!(placed.stored.shape, Shape::Same);
        let shape = if is_same { Shape::Same } else { Shape::Elements(placed.stored) };
        let stored = Rc::new(Stored { logical: ty, ty: kept, shape });
        Some(Placed { stored, size, alignment, slack: placed.slack + unused, changes: placed.changes })
    }
}
