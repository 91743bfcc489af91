//! Places the members of a struct, with padding between them.

use ir::{Layout, LayoutData, MatrixOrder, Member, Module, Scalar, StructData, Type};

use super::{Outermost, Placed, Placer, Room, Rules};
use crate::relocate::{Field, Shape, Stored};

impl Placer {
    pub(super) fn structure(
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
        let mut built = Built::new(outermost, self.rules.aggregate_alignment());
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
            _ => module
                .types
                .add_struct(StructData { name, members: built.members, ..StructData::default() }),
        };
        // A struct without members is declared with one.
        let (end, alignment) = if fields.is_empty() {
            (4, built.alignment.max(4))
        } else {
            (built.end, built.alignment)
        };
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
        if !member.ty.is_vector() {
            return None;
        }
        let lane = self.place(module, member.ty.with_lanes(1), Layout::PLAIN, room)?;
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
    pub(super) fn pad(&self, module: &mut Module, members: &mut Vec<Member>, mut start: u32, end: u32) {
        let step = self.rules.aggregate_alignment().max(4);
        while start < end {
            let (ty, size) = match end - start {
                gap if self.rules == Rules::Metal => (module.array(Type::of(Scalar::U8), gap), gap),
                gap @ 8.. if self.rules == Rules::Wgsl && start.is_multiple_of(4) => {
                    (module.array(Type::of(Scalar::U8), gap / 4 * 4), gap / 4 * 4)
                }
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

    pub(super) fn make_struct(&mut self, module: &mut Module, logical: Type, name: &str, members: Vec<Member>) -> Type {
        let made = self.made.entry(logical).or_default();
        if let Some(&known) = made.iter().find(|&&ty| module.types.members(ty) == members) {
            return known;
        }
        let ty = module
            .types
            .add_struct(StructData { name: name.into(), members, ..StructData::default() });
        made.push(ty);
        ty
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
    fn new(outermost: Outermost, alignment: u32) -> Self {
        Self { outermost, members: Vec::new(), end: 0, alignment, slack: 0, changes: 0 }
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
