//! Makes each access to memory that threads share touch just the bytes that it means, and happen where it is written.
//!
//! ```text
//! atomicAdd(v.y, 1)      =>      ((device uint*)&v)[1]            a lane has no address, and a store to it writes all
//! v3 = value             =>      *(device packed_uint3*)&v3       the fourth lane is padding, or another member
//! coherent: x = v        =>      *(volatile device uint4*)&v
//! ```

use base::{HashMap, Result};
use ir::{
    Attributes, Builder, Flags, Inst, Module, Op, OpaqueOperand, Rewrite, Scalar, Scope, Semantics, Space, Type,
    TypeData, Value,
};
use raise::{build_parts, each_part, part_pointer};

use super::native::Native;
use super::{Options, Version};

/// What a device address is copied as.
const ADDRESS_BITS: Type = Type::of(Scalar::U64);

/// Comes after the layouts are realized, so that each pointer has the type that is printed.
pub fn lower_accesses(module: &mut Module, options: &Options) -> Result<()> {
    let is_shared = |global| {
        matches!(
            module.pointer_of(global).space,
            Space::StorageBuffer | Space::Workgroup | Space::TaskPayloadWorkgroupEXT
        )
    };
    if !module.globals.handles().any(is_shared) && !raise::has_addresses(module) {
        return Ok(());
    }
    let mut extents = Extents::default();
    module.rewrite_only(is_access, |b, inst| {
        let Some(access) = Access::of(b, inst, options) else { return Ok(Rewrite::Keep) };
        let pointer = b.function.operands(inst)[0];
        match b.function[inst].op {
            Op::Load if access.volatile.is_some() => Ok(Rewrite::Replace(access.load(b, pointer)?)),
            Op::Load => Ok(Rewrite::Keep),
            Op::Store => {
                access.store(b, &mut extents, pointer, b.function.operands(inst)[1])?;
                Ok(Rewrite::Remove)
            }
            _ => {
                b.function.operands_mut(inst)[0] = access.lane(b, pointer).unwrap_or(pointer);
                Ok(Rewrite::Keep)
            }
        }
    })
}

fn is_access(op: Op) -> bool {
    matches!(op, Op::Load | Op::Store | Op::Atomic(..))
}

/// Waits for the threadgroup, and for what it has written to its memory.
pub fn threadgroup_barrier(b: &mut Builder<'_>) {
    let scope = Scope::Workgroup;
    b.op(
        Op::Barrier { execution: Some(scope), memory: scope, semantics: Semantics::WORKGROUP },
        &[],
    );
}

/// The casts through which one instruction reaches memory that threads share.
struct Access {
    space: Space,
    /// For a scalar or a vector, if the access is volatile.
    volatile: Option<Native>,
    /// For a vector without its padding. Only in a buffer can that padding be something else.
    packed: Option<Native>,
    lane: Native,
}

impl Access {
    fn of(b: &Builder<'_>, inst: Inst, options: &Options) -> Option<Self> {
        let op = b.function[inst].op;
        if !is_access(op) {
            return None;
        }
        let space = b.module.types.as_pointer(b.type_of(b.function.operands(inst)[0]))?.space;
        let Attributes { flags, coherence, .. } = b.function[inst].attributes;
        let is_coherent = space == Space::StorageBuffer && coherence.is_some_and(|scope| scope != Scope::Invocation);
        let is_volatile = !matches!(op, Op::Atomic(..)) && (is_coherent || flags.contains(Flags::VOLATILE));
        let (volatile, packed, lane) = match space {
            Space::StorageBuffer if is_volatile && options.version >= Version(3, 2) => (
                Some(Native::CoherentDevice),
                Some(Native::PackedCoherentDevice),
                Native::CoherentDeviceLane,
            ),
            Space::StorageBuffer if is_volatile => (
                Some(Native::VolatileDevice),
                Some(Native::PackedVolatileDevice),
                Native::VolatileDeviceLane,
            ),
            Space::StorageBuffer => (None, Some(Native::PackedDevice), Native::DeviceLane),
            Space::Workgroup if is_volatile => {
                (Some(Native::VolatileThreadgroup), None, Native::VolatileThreadgroupLane)
            }
            Space::Workgroup => (None, None, Native::ThreadgroupLane),
            Space::TaskPayloadWorkgroupEXT => (is_volatile.then_some(Native::Payload), None, Native::PayloadLane),
            _ => return None,
        };
        Some(Self { space, volatile, packed, lane })
    }

    fn load(&self, b: &mut Builder<'_>, pointer: Value) -> Result<Value> {
        let ty = b.pointee(pointer);
        if is_leaf(b.module, ty) {
            let place = self
                .lane(b, pointer)
                .unwrap_or_else(|| self.cast(b, self.volatile, pointer, ty));
            return Ok(b.load(place));
        }
        if b.module.types.as_pointer(ty).is_some() {
            let place = self.cast(b, self.volatile, pointer, ADDRESS_BITS);
            let bits = b.load(place);
            return Ok(b.bitcast(bits, ty));
        }
        build_parts(b, ty, |b, index| {
            let part = part_pointer(b, pointer, index);
            self.load(b, part)
        })
    }

    fn store(&self, b: &mut Builder<'_>, extents: &mut Extents, pointer: Value, mut value: Value) -> Result<()> {
        let ty = b.pointee(pointer);
        let has_gaps = self.packed.is_some() && extents.dense(b.module, ty).is_none();
        // Metal packs no vectors of 64-bit lanes.
        let can_pack = ty.is_vector() && ty.scalar().is_some_and(|scalar| scalar.bits() < 64);
        let place = if let Some(lane) = self.lane(b, pointer) {
            lane
        } else if !has_gaps && (self.volatile.is_none() || is_leaf(b.module, ty)) {
            self.cast(b, self.volatile, pointer, ty)
        } else if can_pack {
            self.cast(b, self.packed, pointer, ty)
        } else if b.module.types.as_pointer(ty).is_some() {
            value = b.bitcast(value, ADDRESS_BITS);
            self.cast(b, self.volatile, pointer, ADDRESS_BITS)
        } else {
            return each_part(b, value, |b, index, value| {
                let part = part_pointer(b, pointer, index);
                self.store(b, extents, part, value)
            });
        };
        b.store(place, value);
        Ok(())
    }

    /// The place that `pointer` points to, seen as a `ty` through `cast`, if there is one.
    fn cast(&self, b: &mut Builder<'_>, cast: Option<Native>, pointer: Value, ty: Type) -> Value {
        let Some(cast) = cast else { return pointer };
        let ty = b.module.types.pointer(ty, self.space, None);
        cast.emit(b, ty, &[pointer])
    }

    /// If `pointer` points to a lane, the same as an element of an array of scalars.
    fn lane(&self, b: &mut Builder<'_>, pointer: Value) -> Option<Value> {
        let (Op::Element, &[vector, index]) = b.function.definition(pointer)? else { return None };
        if !is_leaf(b.module, b.pointee(vector)) {
            return None;
        }
        Some(self.lane.emit(b, b.type_of(pointer), &[vector, index]))
    }
}

/// The scalar and the number of lanes of a packed vector.
fn as_packed(module: &Module, ty: Type) -> Option<(Scalar, u32)> {
    let TypeData::Opaque(opaque) = module.types.get(ty) else { return None };
    match module.types[opaque].operands[..] {
        [OpaqueOperand::Type(lane), OpaqueOperand::Literal(count)] => Some((lane.scalar()?, count)),
        _ => None,
    }
}

/// Whether `ty` is a scalar or a vector. Nothing larger can be copied to or from a volatile place.
fn is_leaf(module: &Module, ty: Type) -> bool {
    ty.is_scalar() || ty.is_vector() || as_packed(module, ty).is_some()
}

#[derive(Clone, Copy)]
struct Extent {
    size: u32,
    alignment: u32,
}

#[derive(Default)]
struct Extents(HashMap<Type, Option<Extent>>);

impl Extents {
    /// The extent of `ty` by C++'s rules, unless they leave padding in it.
    fn dense(&mut self, module: &Module, ty: Type) -> Option<Extent> {
        if let Some(scalar) = ty.scalar() {
            let alignment = scalar.bytes() * ty.lanes();
            let columns = if ty.is_matrix() { ty.columns() } else { 1 };
            return (ty.lanes() != 3).then_some(Extent { size: alignment * columns, alignment });
        }
        if let Some(&known) = self.0.get(&ty) {
            return known;
        }
        let extent = self.measure(module, ty);
        self.0.insert(ty, extent);
        extent
    }

    fn measure(&mut self, module: &Module, ty: Type) -> Option<Extent> {
        if let Some((scalar, lanes)) = as_packed(module, ty) {
            return Some(Extent { size: scalar.bytes() * lanes, alignment: scalar.bytes() });
        }
        match module.types.get(ty) {
            TypeData::Array { element, .. } => {
                let Extent { size, alignment } = self.dense(module, element)?;
                Some(Extent { size: size.wrapping_mul(module.part_count(ty).unwrap_or(1)), alignment })
            }
            TypeData::Struct(_) => {
                let mut whole = Extent { size: 0, alignment: 1 };
                for member in module.types.members(ty) {
                    let Extent { size, alignment } = self.dense(module, member.ty)?;
                    if !whole.size.is_multiple_of(alignment) {
                        return None;
                    }
                    whole = Extent { size: whole.size.wrapping_add(size), alignment: whole.alignment.max(alignment) };
                }
                whole.size.is_multiple_of(whole.alignment).then_some(whole)
            }
            // A device address.
            _ => Some(Extent { size: 8, alignment: 8 }),
        }
    }
}
