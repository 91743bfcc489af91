//! Makes each access to memory that threads share touch just the bytes that it means, and happen where it is written.
//!
//! ```text
//! atomicAdd(v.y, 1)      =>      ((device uint*)&v)[1]            a lane has no address, and a store to it writes all
//! v3 = value             =>      *(device packed_uint3*)&v3       the fourth lane is padding, or another member
//! coherent: x = v        =>      *(volatile device uint4*)&v
//! ```

use base::{HashMap, Result};
use ir::{
    Attributes, Builder, Effect, Flags, Inst, Module, Op, OpaqueOperand, Rewrite, Scalar, Scope, Space, Type, TypeData,
    Value,
};

use super::dialect::scalar_name;
use super::{Options, Version};
use crate::common::spelt;
use raise::{build_parts, each_part, part_pointer};

/// Comes after the layouts are realized, so that each pointer has the type that is printed.
pub fn lower_accesses(module: &mut Module, options: &Options) -> Result<()> {
    let is_shared = |global| address_space(module.pointer_of(global).space).is_some();
    if !module.globals.handles().any(is_shared) && !raise::has_addresses(module) {
        return Ok(());
    }
    let mut extents = Extents::default();
    module.rewrite_only(
        |op| matches!(op, Op::Load | Op::Store | Op::Atomic(..)),
        |b, inst| {
            let (op @ (Op::Load | Op::Store | Op::Atomic(..)), &[pointer, ..]) =
                (b.function[inst].op, b.function.operands(inst))
            else {
                return Ok(Rewrite::Keep);
            };
            let Some(access) = Access::of(b, inst, pointer, options) else { return Ok(Rewrite::Keep) };
            match op {
                Op::Load if access.is_volatile => access.load(b, pointer).map(Rewrite::Replace),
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
        },
    )
}

/// What MSL calls `space`, if more than one thread can write there.
pub fn address_space(space: Space) -> Option<&'static str> {
    match space {
        Space::StorageBuffer => Some("device"),
        Space::Workgroup => Some("threadgroup"),
        Space::TaskPayloadWorkgroupEXT => Some("object_data"),
        _ => None,
    }
}

struct Access {
    space: Space,
    /// The address space, after what qualifies it.
    qualifiers: &'static str,
    is_volatile: bool,
}

impl Access {
    fn of(b: &Builder<'_>, inst: Inst, pointer: Value, options: &Options) -> Option<Self> {
        let space = b.module.types.as_pointer(b.type_of(pointer))?.space;
        let Attributes { flags, coherence, .. } = b.function[inst].attributes;
        let is_coherent = space == Space::StorageBuffer && coherence.is_some_and(|it| it != Scope::Invocation);
        let is_atomic = matches!(b.function[inst].op, Op::Atomic(..));
        let is_volatile = !is_atomic && (is_coherent || flags.contains(Flags::VOLATILE));
        let qualifiers = match space {
            Space::StorageBuffer if is_volatile && options.version >= Version(3, 2) => "volatile coherent device",
            Space::StorageBuffer if is_volatile => "volatile device",
            Space::Workgroup if is_volatile => "volatile threadgroup",
            _ => address_space(space)?,
        };
        Some(Self { space, qualifiers, is_volatile })
    }

    fn load(&self, b: &mut Builder<'_>, pointer: Value) -> Result<Value> {
        let ty = b.pointee(pointer);
        if let Some(name) = leaf_name(b.module, ty) {
            let place = self.lane(b, pointer).unwrap_or_else(|| self.cast(b, pointer, &name, ty));
            return Ok(b.load(place));
        }
        if b.module.types.as_pointer(ty).is_some() {
            let place = self.cast(b, pointer, "ulong", Type::of(Scalar::U64));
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
        let has_gaps = self.space == Space::StorageBuffer && extents.dense(b.module, ty).is_none();
        let place = match leaf_name(b.module, ty) {
            _ if let Some(lane) = self.lane(b, pointer) => lane,
            _ if !has_gaps && !self.is_volatile => pointer,
            Some(name) if !has_gaps => self.cast(b, pointer, &name, ty),
            Some(name) if ty.scalar().is_some_and(|it| it.bits() < 64) => {
                self.cast(b, pointer, &format!("packed_{name}"), ty)
            }
            None if b.module.types.as_pointer(ty).is_some() => {
                value = b.bitcast(value, Type::of(Scalar::U64));
                self.cast(b, pointer, "ulong", Type::of(Scalar::U64))
            }
            _ => {
                return each_part(b, value, |b, index, value| {
                    let part = part_pointer(b, pointer, index);
                    self.store(b, extents, part, value)
                });
            }
        };
        b.store(place, value);
        Ok(())
    }

    /// The place that `pointer` points to, seen as a `ty`, which is called `name`.
    fn cast(&self, b: &mut Builder<'_>, pointer: Value, name: &str, ty: Type) -> Value {
        let ty = b.module.types.pointer(ty, self.space, None);
        spelt(b, format!("*({} {name}*)&$0", self.qualifiers), Effect::Pure, ty, &[pointer])
    }

    /// If `pointer` points to a lane, the same as an element of an array of scalars.
    fn lane(&self, b: &mut Builder<'_>, pointer: Value) -> Option<Value> {
        let (Op::Element, &[vector, index]) = b.function.definition(pointer)? else { return None };
        let whole = b.pointee(vector);
        if b.module.types.is_array(whole) || whole.is_matrix() {
            return None;
        }
        let template = format!("(({} {}*)&$0)[$1]", self.qualifiers, scalar_name(b.pointee(pointer).scalar()?));
        Some(spelt(b, template, Effect::Pure, b.type_of(pointer), &[vector, index]))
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

/// The name of a scalar or a vector. Nothing larger can be copied to or from a volatile place.
fn leaf_name(module: &Module, ty: Type) -> Option<String> {
    match module.types.get(ty) {
        TypeData::Scalar(scalar) => Some(scalar_name(scalar).into()),
        TypeData::Vector(scalar, lanes) => Some(format!("{}{lanes}", scalar_name(scalar))),
        _ => as_packed(module, ty).map(|(scalar, lanes)| format!("packed_{}{lanes}", scalar_name(scalar))),
    }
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
