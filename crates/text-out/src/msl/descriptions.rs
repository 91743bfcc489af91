//! Reads what the application says about each resource and Metal cannot: a buffer's size, its offset, a texture's swizzle.

use base::{Diagnostic, HashSet, Result};
use ir::{Builder, Global, Module, Op, Rewrite, Scalar, Space, Type, Value};
use raise::Address;
use raise::slots::slot_count;

use super::Options;
use super::added::{self, Added};
use super::bindings::{Bindings, is_bindless};
use super::native::Native;
use super::resources::{is_array, is_buffer};

/// Loads the word that the buffer `kind` has for the element at `indices` of `resource`.
///
/// An array with a length has a word for each element. One without has a single word: the index at which those start.
pub fn load(
    b: &mut Builder<'_>,
    kind: Added,
    resource: Global,
    indices: &[Value],
    bindings: &Bindings,
    options: &Options,
) -> Option<Value> {
    let slot = bindings.slots.get(resource)?;
    let is_in_same_set = |global| bindings.slots.get(global).is_some_and(|it| it.space == slot.space);
    let in_set = bindings
        .added_to_sets
        .iter()
        .find(|&&(it, global)| it == kind && is_in_same_set(global));
    let buffer = in_set.map(|&(_, global)| global).or(kind.among(&bindings.added))?;
    let first = if options.argument_buffers && !options.spirv_cross_interface {
        count_before(b.module, resource, bindings)
    } else {
        slot.index
    };
    let mut index = if is_bindless(b.module, resource) {
        added::word(b, buffer, first)
    } else {
        b.number(first)
    };
    for &step in indices {
        let step = b.convert(step, Scalar::U32);
        index = b.op(Op::Add, &[index, step]);
    }
    let place = b.element(buffer.into(), index);
    Some(b.load(place))
}

/// How many resources of its class have a lower set, or a lower id in the same one. Views of one count once.
fn count_before(module: &Module, resource: Global, bindings: &Bindings) -> u32 {
    let Some(own) = bindings.slots.get(resource) else { return 0 };
    let mut seen = HashSet::default();
    let mut count = 0u32;
    for global in module.globals.handles() {
        if let Some(slot) = bindings.slots.get(global)
            && slot.class == own.class
            && (slot.space, slot.index) < (own.space, own.index)
            && seen.insert((slot.space, slot.index))
        {
            count = count.saturating_add(slot_count(module, global));
        }
    }
    count
}

/// Works out the length of a buffer's last array from the size that the application gives for it.
pub fn measure_arrays(module: &mut Module, bindings: &Bindings, options: &Options) -> Result<()> {
    module.rewrite_only(
        |op| op == Op::ArrayLength,
        |b, inst| {
            let (Op::ArrayLength, &[array]) = (b.function[inst].op, b.function.operands(inst)) else {
                return Ok(Rewrite::Keep);
            };
            let address = Address::of(b, array);
            let size = match (address.root, &address.buffers[..]) {
                (Value::Global(table), &[index]) if options.sized_tables && is_bindless(b.module, table) => {
                    Some(Native::EntrySize.emit(b, Type::U32, &[table.into(), index]))
                }
                (Value::Global(buffer), indices) => load(b, Added::BufferSizes, buffer, indices, bindings, options),
                _ => None,
            };
            let what = "the length of an array in a buffer that has no slot of its own";
            let size = size.ok_or_else(|| Diagnostic::unsupported(b.span, what))?;
            Ok(Rewrite::Replace(address.array_length(b, size)))
        },
    )
}

/// Moves each of [`Options::dynamic_buffers`] by its offset. One that has a slot of its own is bound with that already.
///
/// ```text
/// set0.lights->count      =>      ((constant Lights*)((constant char*)set0.lights + dynamic_offsets[0]))->count
/// ```
pub fn offset_buffers(module: &mut Module, offsets: Global, bindings: &Bindings, options: &Options) -> Result<()> {
    let first_word = |module: &Module, value: Value| {
        let buffer = value.as_global().filter(|&global| is_buffer(module, global))?;
        bindings.slots.get(buffer)?.space?;
        let position = options
            .dynamic_buffers
            .iter()
            .position(|&it| Some(it) == module.globals[buffer].binding)?;
        Some((buffer, position as u32))
    };
    let shift = |b: &mut Builder<'_>, buffer: Global, place: Value, word: Value| {
        let is_constant = b.module.pointer_of(buffer).space == Space::Uniform;
        let row = if is_constant { Native::OffsetConstant } else { Native::OffsetDevice };
        let offset = b.element(offsets.into(), word);
        let offset = b.load(offset);
        row.emit(b, b.type_of(place), &[place, offset])
    };
    module.rewrite(|b, inst| {
        for position in 0..b.function.operands(inst).len() {
            let Some((buffer, first)) = first_word(b.module, b.function.operands(inst)[position]) else { continue };
            let first = b.number(first);
            if !is_array(b.module, buffer) {
                b.function.operands_mut(inst)[position] = shift(b, buffer, buffer.into(), first);
            } else if let Some((Op::Element, &[array, index])) = b.function.definition(inst.into()) {
                let place = b.element(array, index);
                let index = b.convert(index, Scalar::U32);
                let word = b.op(Op::Add, &[first, index]);
                return Ok(Rewrite::Replace(shift(b, buffer, place, word)));
            }
        }
        Ok(Rewrite::Keep)
    })
}
