//! Turns each access through a pointer into a buffer into DXIL's calls on a handle.
//!
//! ```text
//! constants.tint.y         =>      cbufferLoadLegacy(handle, 2).y
//! lights[i].color          =>      rawBufferLoad(handle, i, 16)
//! ```

use base::{Diagnostic, HashMap, HashSet, Result};
use ir::{
    Access, Atomic, Builder, Flags, Global, Layout, Module, Op, Operands, RegisterClass, ResourceKind, Rewrite, Scalar,
    Scope, Type, Value,
};
use raise::Offset;
use raise::direct3d::Version;

use super::handles::{Handles, array_depth};
use super::path::{Path, assemble, by, check_size, lanes_of, part_type, pick};
use super::variables::recast;
use super::{Instruction, core_op, rewrite};
use crate::operation::{Operation, absent};

/// The members of constant buffers that code reads. Without a member, it reads the whole.
pub type ReadMembers = HashSet<(Global, Option<u32>)>;

pub fn lower(module: &mut Module, handles: &Handles, version: Version) -> Result<ReadMembers> {
    let mut owners = HashMap::default();
    if raise::direct3d::was_read_for_direct3d(module) {
        owners.extend(module.globals.iter().filter_map(|(global, data)| Some((data.counter?, global))));
    }
    let mut read = ReadMembers::default();
    let may_access = |op| matches!(op, Op::Load | Op::Store | Op::Atomic(..) | Op::ArrayLength | Op::Raw(_));
    rewrite(module, may_access, |b, access| {
        let Some(&pointer) = access.operands.first() else { return Ok(Rewrite::Keep) };
        let Value::Global(global) = b.function.root(pointer) else { return Ok(Rewrite::Keep) };
        if b.module.pointer_of(global).layout.is_none() {
            return Ok(Rewrite::Keep);
        }
        let path = Path::of(b, pointer);
        let (buffers, inside) = path
            .indices
            .split_at(array_depth(b.module, b.pointee(path.root)).min(path.indices.len()));
        if let Some(&owner) = owners.get(&global) {
            let handle = handles.get(b, owner, buffers, path.is_non_uniform);
            return Ok(Rewrite::Replace(step_counter(b, handle, access.operands[1])));
        }
        let Some(resource) = b.module.globals[global].resource else { return Ok(Rewrite::Keep) };
        if matches!(resource.kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer) {
            read.insert((global, inside.first().and_then(|&member| b.module.as_u32(member))));
        }
        let handle = handles.get(b, global, buffers, path.is_non_uniform);
        let (buffer, offset, layout) = Buffer::locate(b, global, handle, inside, version);
        buffer.lower(b, access, &offset, layout)
    })?;
    Ok(read)
}

/// Gives the old value, as the IR's atomic operation did.
fn step_counter(b: &mut Builder<'_>, handle: Value, amount: Value) -> Value {
    let found = Operation::UpdateCounter.emit(b, Type::I32, &[handle, amount]);
    // A step down gives the new value.
    if b.module.as_u32(amount) == Some(1) {
        found
    } else {
        by(b, Op::Add, found, 1)
    }
}

/// One buffer, or one element of a structured buffer.
struct Buffer {
    global: Global,
    kind: ResourceKind,
    is_writable: bool,
    handle: Value,
    /// Which element of a structured buffer, or a number of bytes to add in one that has byte addresses.
    start: Option<Value>,
    version: Version,
}

impl Buffer {
    /// Follows `indices` from the whole of a buffer, and gives the offset and the layout of what is there.
    fn locate(
        b: &mut Builder<'_>,
        global: Global,
        handle: Value,
        indices: &[Value],
        version: Version,
    ) -> (Self, Offset, Layout) {
        let resource = b.module.globals[global].resource.unwrap_or_default();
        let is_writable = resource.class == RegisterClass::UnorderedAccess;
        let mut buffer = Self { global, kind: resource.kind, is_writable, handle, start: None, version };
        let pointer = b.module.pointer_of(global);
        let mut ty = b.module.types.innermost(pointer.pointee);
        let mut layout = b.module.layouts.one_buffer(pointer.layout.unwrap_or(Layout::PLAIN));
        let mut offset = Offset::default();
        let holds_words =
            resource.kind == ResourceKind::ByteAddress && raise::direct3d::was_read_for_direct3d(b.module);
        for (depth, &index) in indices.iter().enumerate() {
            let part = part_type(b.module, ty, b.module.as_u32(index).unwrap_or(0));
            if depth == 1 && resource.kind.is_structured() {
                buffer.start = Some(b.convert(index, Scalar::U32));
                layout = b.module.layouts.part(layout, 0);
            } else if depth == 1
                && holds_words
                && part == Type::U32
                && let Some((address, words)) = byte_address(b, index)
            {
                buffer.start = Some(address);
                offset = offset.plus(words.wrapping_mul(4));
                layout = Layout::PLAIN;
            } else {
                (offset, layout) = offset.part(b, ty, layout, index);
            }
            ty = part;
        }
        (buffer, offset, layout)
    }

    fn lower(&self, b: &mut Builder<'_>, access: &Instruction, offset: &Offset, layout: Layout) -> Result<Rewrite> {
        let &Instruction { op, ty, ref operands, .. } = access;
        Ok(Rewrite::Replace(match (op, core_op(b.module, op)) {
            (Op::Load, _) => self.load(b, ty, offset, layout)?,
            (Op::Store, _) => {
                self.store(b, operands[1], offset, layout)?;
                return Ok(Rewrite::Remove);
            }
            (Op::ArrayLength, _) => self.length(b, offset, layout),
            (Op::Atomic(atomic, ..), _) => {
                let at = self.coordinates(b, offset);
                let held = b.pointee(operands[0]);
                update(b, atomic, held, self.handle, &at, &operands[1..])
            }
            // This is how a signed comparison comes to a buffer of unsigned words.
            (_, Some(signed @ (spirv::Op::AtomicSMin | spirv::Op::AtomicSMax))) if ty == Type::U32 => {
                let atomic = if signed == spirv::Op::AtomicSMin { Atomic::Min } else { Atomic::Max };
                let at = self.coordinates(b, offset);
                let old = update(b, atomic, Type::I32, self.handle, &at, &operands[3..]);
                b.bitcast(old, ty)
            }
            _ => return Ok(Rewrite::Keep),
        }))
    }

    fn coordinates(&self, b: &mut Builder<'_>, offset: &Offset) -> [Value; 2] {
        let bytes = offset.emit(b, 1, Scalar::U32);
        match self.start {
            Some(element) if self.kind.is_structured() => [element, bytes],
            Some(start) if offset.constant == 0 => [start, absent(b)],
            Some(start) => [b.op(Op::Add, &[start, bytes]), absent(b)],
            None => [bytes, absent(b)],
        }
    }

    fn length(&self, b: &mut Builder<'_>, offset: &Offset, layout: Layout) -> Value {
        let level = absent(b);
        let dimensions = Operation::GetDimensions.emit_parts(b, Scalar::U32, 4, &[self.handle, level]);
        let size = b.extract(dimensions, 0);
        if self.kind.is_structured() {
            return size;
        }
        let address =
            raise::Address { root: self.global.into(), buffers: Default::default(), offset: offset.clone(), layout };
        address.array_length(b, size)
    }

    fn load(&self, b: &mut Builder<'_>, ty: Type, offset: &Offset, layout: Layout) -> Result<Value> {
        check_size(b)?;
        let is_by_rows = matches!(self.kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer);
        if let Some(scalar) = ty.scalar()
            && layout == Layout::PLAIN
        {
            let stored = if scalar == Scalar::Bool { Scalar::U32 } else { scalar };
            let lanes = if is_by_rows {
                self.load_from_rows(b, stored, ty.lanes(), offset)
            } else {
                self.load_lanes(b, stored, ty.lanes(), offset)
            };
            let lanes: Operands = lanes.into_iter().map(|lane| recast(b, lane, ty.with_lanes(1))).collect();
            return Ok(assemble(b, ty, &lanes));
        }
        let Some(count) = b.module.part_count(ty) else {
            return Err(Diagnostic::unsupported(b.span, "loading this from a buffer in DXIL"));
        };
        let mut parts = Operands::new();
        for index in 0..count {
            let number = b.number(index);
            let (offset, layout) = offset.part(b, ty, layout, number);
            parts.push(self.load(b, part_type(b.module, ty, index), &offset, layout)?);
        }
        Ok(assemble(b, ty, &parts))
    }

    /// A buffer of constants is read by rows of 16 bytes.
    fn load_from_rows(&self, b: &mut Builder<'_>, scalar: Scalar, count: u32, offset: &Offset) -> Operands {
        let per_row = 16 / scalar.bytes();
        let mut last_row = None;
        let mut lanes = Operands::new();
        for lane in 0..count {
            let offset = offset.plus(lane * scalar.bytes());
            let is_aligned = offset.varies_by(16);
            let row = match last_row {
                Some(row) if is_aligned && !offset.constant.is_multiple_of(16) => row,
                _ => {
                    let index = offset.emit(b, 16, Scalar::U32);
                    *last_row.insert(self.load_row(b, scalar, index))
                }
            };
            let column = if is_aligned {
                b.number(offset.constant % 16 / scalar.bytes())
            } else {
                let position = offset.emit(b, scalar.bytes(), Scalar::U32);
                by(b, Op::And, position, per_row - 1)
            };
            lanes.push(pick(b, column, per_row, |b, column| self.in_row(b, row, scalar, column)));
        }
        lanes
    }

    fn load_row(&self, b: &mut Builder<'_>, scalar: Scalar, index: Value) -> Value {
        if self.kind == ResourceKind::ConstantBuffer {
            return Operation::CBufferLoad.emit_parts(b, scalar, 16 / scalar.bytes(), &[self.handle, index]);
        }
        let operands = [self.handle, index, absent(b)];
        Operation::BufferFetch.emit_parts(b, Scalar::U32, 4, &operands)
    }

    fn in_row(&self, b: &mut Builder<'_>, row: Value, scalar: Scalar, column: u32) -> Value {
        if self.kind == ResourceKind::ConstantBuffer {
            return b.extract(row, column);
        }
        let word = b.extract(row, column * scalar.bytes() / 4);
        match scalar.bits() {
            64 => {
                let high = b.extract(row, 2 * column + 1);
                join_words(b, scalar, [word, high])
            }
            32 => b.bitcast(word, Type::of(scalar)),
            _ => {
                let half = by(b, Op::ShiftRight, word, column % 2 * 16);
                let half = b.convert(half, Scalar::U16);
                b.bitcast(half, Type::of(scalar))
            }
        }
    }

    /// Whether a `scalar` must pass as two words.
    fn splits(&self, scalar: Scalar) -> bool {
        scalar.bits() == 64 && self.version < Version(6, 3)
    }

    fn load_lanes(&self, b: &mut Builder<'_>, scalar: Scalar, count: u32, offset: &Offset) -> Operands {
        if self.splits(scalar) {
            let load = |lane| {
                let words = self.load_lanes(b, Scalar::U32, 2, &offset.plus(8 * lane));
                join_words(b, scalar, [words[0], words[1]])
            };
            return (0..count).map(load).collect();
        }
        let mut operands = Operands::from_slice(&[self.handle]);
        operands.extend(self.coordinates(b, offset));
        let mut choices = [Operation::BufferFetch, Operation::BufferLoad];
        if self.version >= Version(6, 2) {
            operands.extend([b.number((1u32 << count) - 1), b.number(scalar.bytes())]);
            choices = [Operation::RawBufferFetch, Operation::RawBufferLoad];
        }
        let loaded = choices[usize::from(self.is_writable)].emit_parts(b, scalar, 4, &operands);
        mark_shared(b, loaded, self.global);
        (0..count).map(|lane| b.extract(loaded, lane)).collect()
    }

    fn store(&self, b: &mut Builder<'_>, value: Value, offset: &Offset, layout: Layout) -> Result<()> {
        check_size(b)?;
        let ty = b.type_of(value);
        if let Some(scalar) = ty.scalar()
            && layout == Layout::PLAIN
        {
            let value = if scalar == Scalar::Bool { b.convert(value, Scalar::U32) } else { value };
            let lanes = lanes_of(b, value);
            if !self.splits(scalar) {
                self.store_lanes(b, &lanes, offset);
                return Ok(());
            }
            let words: Operands = lanes.into_iter().flat_map(|lane| split_words(b, lane)).collect();
            for (row, words) in (0..).zip(words.chunks(4)) {
                self.store_lanes(b, words, &offset.plus(16 * row));
            }
            return Ok(());
        }
        for index in 0..b.module.part_count(ty).unwrap_or(0) {
            let number = b.number(index);
            let (offset, layout) = offset.part(b, ty, layout, number);
            let part = b.extract(value, index);
            self.store(b, part, &offset, layout)?;
        }
        Ok(())
    }

    fn store_lanes(&self, b: &mut Builder<'_>, lanes: &[Value], offset: &Offset) {
        let mut operands = Operands::from_slice(&[self.handle]);
        operands.extend(self.coordinates(b, offset));
        operands.extend_from_slice(lanes);
        operands.resize(7, absent(b));
        operands.push(b.number((1u32 << lanes.len()) - 1));
        if self.version < Version(6, 2) {
            Operation::BufferStore.emit(b, Type::VOID, &operands);
            return;
        }
        let alignment = b.type_of(lanes[0]).scalar().map_or(4, Scalar::bytes);
        operands.push(b.number(alignment));
        Operation::RawBufferStore.emit(b, Type::VOID, &operands);
    }
}

/// HLSL's reader turns an address in bytes into the index of a word. This finds the address, and the words added to it.
fn byte_address(b: &mut Builder<'_>, index: Value) -> Option<(Value, u32)> {
    match b.function.definition(index)? {
        (Op::Add, &[first, words]) => {
            let words = b.module.as_u32(words)?;
            let (address, earlier) = byte_address(b, first)?;
            Some((address, earlier.wrapping_add(words)))
        }
        (Op::ShiftRight, &[address, amount]) if b.module.as_u32(amount) == Some(2) => {
            Some((by(b, Op::And, address, !3u32), 0))
        }
        _ => None,
    }
}

/// Keeps a `load` from what other invocations write, even in a loop that does nothing but wait for them.
pub(super) fn mark_shared(b: &mut Builder<'_>, load: Value, global: Global) {
    let Value::Inst(load) = load else { return };
    let access = b.module.globals[global].access;
    let attributes = &mut b.function[load].attributes;
    attributes.flags.set(Flags::VOLATILE, access.contains(Access::VOLATILE));
    attributes.coherence = access.contains(Access::COHERENT).then_some(Scope::Device);
}

pub(super) fn join_words(b: &mut Builder<'_>, scalar: Scalar, words: [Value; 2]) -> Value {
    let pair = assemble(b, Type::vector(Scalar::U32, 2), &words);
    b.bitcast(pair, Type::of(scalar))
}

pub(super) fn split_words(b: &mut Builder<'_>, value: Value) -> Operands {
    let pair = b.bitcast(value, Type::vector(Scalar::U32, 2));
    lanes_of(b, pair)
}

/// An atomic operation on a `held` in a resource, `at` up to three coordinates. Gives the old value.
pub(super) fn update(
    b: &mut Builder<'_>,
    atomic: Atomic,
    held: Type,
    handle: Value,
    at: &[Value],
    values: &[Value],
) -> Value {
    let word = Type::of(held.scalar().map_or(Scalar::U32, Scalar::to_unsigned));
    let mut at = Operands::from_slice(at);
    at.resize(3, absent(b));
    let mut value = match values.first() {
        Some(&value) => b.bitcast(value, word),
        None => b.zero(word),
    };
    let sign = u32::from(!held.is_signed()) * 2;
    let code = match atomic {
        Atomic::Add => 0,
        Atomic::Sub => {
            value = b.op(Op::Negate, &[value]);
            0
        }
        Atomic::And => 1,
        Atomic::Or | Atomic::Load => 2,
        Atomic::Xor => 3,
        Atomic::Min => 4 + sign,
        Atomic::Max => 5 + sign,
        Atomic::Exchange | Atomic::Store => 8,
        Atomic::CompareExchange => {
            let expected = b.bitcast(values[1], word);
            let old = Operation::AtomicCompareExchange.emit(b, word, &[handle, at[0], at[1], at[2], expected, value]);
            return b.bitcast(old, held);
        }
    };
    let code = b.number(code);
    let old = Operation::AtomicBinOp.emit(b, word, &[handle, code, at[0], at[1], at[2], value]);
    b.bitcast(old, held)
}
