//! Finds the type that a target's own rules lay out exactly as a [`Layout`] demands.
//!
//! Where the logical type will not do, this pads structs, wraps elements, transposes matrices or keeps them as arrays,
//! and packs or splits vectors.

use std::rc::Rc;

use base::HashMap;
use ir::{
    Layout, LayoutData, MatrixOrder, Member, Module, OpaqueData, OpaqueOperand, Scalar, StructData, Type, TypeData,
};

use super::relocate::{Field, Shape, Stored, transposed};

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
                    module.types.add_struct(StructData { name: "Pointer".into(), members, ..StructData::default() });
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
            Rules::Std140 | Rules::Std430 | Rules::VulkanPushConstants => {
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
        placed(module.types.opaque(OpaqueData { op: spirv::Op::TypeVector, operands }), bytes * lanes, bytes)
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
        let shape = if by_rows { Shape::Rows(element.clone()) } else { Shape::Elements(element.clone()) };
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

    fn structure(
        &mut self,
        module: &mut Module,
        ty: Type,
        layout: Layout,
        room: Room,
        outermost: Outermost,
    ) -> Option<Placed> {
        let places = module.layouts.members(layout).to_vec();
        let mut order: Vec<usize> = (0..places.len()).collect();
        order.sort_by_key(|&index| places[index].0);
        let mut built = Built { outermost, alignment: self.rules.aggregate_alignment(), ..Built::new() };
        let mut fields = Vec::with_capacity(order.len());
        for (position, &index) in order.iter().enumerate() {
            let (offset, layout) = places[index];
            let end = order.get(position + 1).map_or(room.size, |&next| places[next].0);
            let mut room = room.inside(offset, end.checked_sub(offset)?);
            room.order = self.order_of(module, ty, index, layout, outermost).unwrap_or(room.order);
            let member = module.types.members(ty).get(index)?.clone();
            fields.push((index, self.member(module, &mut built, member, (offset, layout), room)?));
        }
        let is_same = outermost == Outermost::Struct
            && built.members.len() == fields.len()
            && (0..).zip(&fields).all(|(position, (index, field))| {
                *index == position && matches!(field, Field::At(_, stored) if matches!(stored.shape, Shape::Same))
            });
        fields.sort_by_key(|&(index, _)| index);
        let name = module.types.as_struct(ty)?.name.clone();
        let kept = match outermost {
            _ if is_same => ty,
            Outermost::Struct => self.make_struct(module, ty, &name, built.members),
            _ => module.types.add_struct(StructData { name, members: built.members, ..StructData::default() }),
        };
        // A struct without members is declared with one.
        let (end, alignment) =
            if fields.is_empty() { (4, built.alignment.max(4)) } else { (built.end, built.alignment) };
        let size = if self.rules == Rules::Scalar { end } else { end.next_multiple_of(alignment) };
        let stored = Stored::new(ty, kept, Shape::Members(fields.into_iter().map(|(_, field)| field).collect()));
        Some(Placed { stored, size, alignment, slack: built.slack + size - end, changes: built.changes })
    }

    /// The order that the member declares for the matrices in it, where the target lets it declare one.
    fn order_of(
        &self,
        module: &mut Module,
        ty: Type,
        index: usize,
        layout: Layout,
        outermost: Outermost,
    ) -> Option<MatrixOrder> {
        let first = first_order(module, layout);
        match (self.rules, outermost) {
            (Rules::Metal, _) => None,
            (Rules::ConstantBuffer | Rules::VulkanPushConstants, Outermost::Struct) => {
                let order = &mut module.types.as_struct_mut(ty)?.members.get_mut(index)?.placement.order;
                *order = order.or(first);
                *order
            }
            (_, Outermost::Struct) => None,
            _ => first,
        }
    }

    fn member(
        &mut self,
        module: &mut Module,
        built: &mut Built,
        member: Member,
        at: (u32, Layout),
        room: Room,
    ) -> Option<Field> {
        let (offset, layout) = at;
        let placed = self.place(module, member.ty, layout, room).filter(|placed| {
            let straddles = self.rules == Rules::ConstantBuffer && offset % 16 > 0 && offset % 16 + placed.size > 16;
            !straddles && (!member.ty.is_vector() || !module.types.is_array(placed.stored.ty))
        });
        if let Some(placed) = placed {
            let declares_order = first_order(module, layout).is_some();
            let placement = ir::Placement { order: declares_order.then_some(room.order), ..ir::Placement::default() };
            let index = self.append(module, built, Member { placement, ..member }, offset, &placed)?;
            return Some(Field::At(index, placed.stored));
        }
        let lane =
            self.place(module, member.ty.with_lanes(1), Layout::PLAIN, room).filter(|_| member.ty.is_vector())?;
        built.changes += 1;
        for (index, letter) in (0..member.ty.lanes()).zip(['x', 'y', 'z', 'w']) {
            let part = Member { name: format!("{}_{letter}", member.name).into(), ..member.clone() };
            self.append(module, built, part, offset + index * lane.size, &lane)?;
        }
        Some(Field::Split(built.members.len() as u32 - member.ty.lanes(), lane.stored))
    }

    /// Adds a member at `offset`, after the padding that it needs, and gives its index.
    fn append(
        &mut self,
        module: &mut Module,
        built: &mut Built,
        mut member: Member,
        offset: u32,
        placed: &Placed,
    ) -> Option<u32> {
        let is_direct3d = self.rules == Rules::ConstantBuffer;
        let is_relaxed = self.rules == Rules::VulkanPushConstants && placed.stored.ty.is_vector();
        let mut natural = built.end.next_multiple_of(if is_relaxed { 4 } else { placed.alignment });
        if (is_direct3d || is_relaxed) && natural % 16 + placed.size > 16 {
            natural = natural.next_multiple_of(16);
        }
        member.ty = placed.stored.ty;
        member.placement.offset = None;
        if natural > offset {
            return None;
        } else if built.outermost == Outermost::BlockWithOffsets {
            member.placement.offset = (natural != offset || is_direct3d).then_some(offset);
        } else if is_direct3d
            && built.slack > 0
            && (natural < offset || placed.alignment < 16 && placed.size <= built.slack)
        {
            return None;
        } else if natural < offset {
            self.pad(module, &mut built.members, built.end, offset);
            built.changes += 1;
        }
        built.members.push(member);
        (built.end, built.slack) = (offset.checked_add(placed.size)?, placed.slack);
        built.alignment = built.alignment.max(placed.alignment);
        built.changes = built.changes.saturating_add(placed.changes);
        Some(built.members.len() as u32 - 1)
    }

    /// Fills the bytes from `start` to `end` with members that add nothing to the struct's alignment.
    fn pad(&self, module: &mut Module, members: &mut Vec<Member>, mut start: u32, end: u32) {
        let step = self.rules.aggregate_alignment().max(4);
        while start < end {
            let (ty, size) = match end - start {
                gap if self.rules == Rules::Metal => (module.array(Type::of(Scalar::U8), gap), gap),
                gap if start.is_multiple_of(step) && gap >= 16 => {
                    (module.array(Type::vector(Scalar::F32, step / 4), gap / step), gap / step * step)
                }
                4.. if start.is_multiple_of(4) => (Type::F32, 4),
                2.. if start.is_multiple_of(2) => (Type::of(Scalar::F16), 2),
                _ => (Type::of(Scalar::U8), 1),
            };
            members.push(Member::new("padding", ty));
            start += size;
        }
    }

    fn make_struct(&mut self, module: &mut Module, logical: Type, name: &str, members: Vec<Member>) -> Type {
        let made = self.made.entry(logical).or_default();
        made.iter().copied().find(|&ty| module.types.members(ty) == members).unwrap_or_else(|| {
            let ty = module.types.add_struct(StructData { name: name.into(), members, ..StructData::default() });
            made.push(ty);
            ty
        })
    }
}

/// A struct as far as it has been placed.
struct Built {
    outermost: Outermost,
    members: Vec<Member>,
    end: u32,
    alignment: u32,
    slack: u32,
    changes: u32,
}

impl Built {
    fn new() -> Self {
        Self { outermost: Outermost::Struct, members: Vec::new(), end: 0, alignment: 1, slack: 0, changes: 0 }
    }
}

/// The order of the first matrix in `layout`.
fn first_order(module: &Module, layout: Layout) -> Option<MatrixOrder> {
    let (mut pending, mut seen) = (vec![layout], base::HashSet::default());
    while let Some(layout) = pending.pop() {
        match &module.layouts[layout] {
            &LayoutData::Matrix { order, .. } => return Some(order),
            &LayoutData::Array { element, .. } => pending.push(element),
            LayoutData::Struct { members, .. } if seen.insert(layout) => {
                pending.extend(members.iter().rev().map(|it| it.1))
            }
            _ => {}
        }
    }
    None
}
