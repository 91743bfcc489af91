//! Makes buffers, textures and samplers parameters of the entry point, or members of its argument buffers.

use base::{Diagnostic, HashMap, Result, SideTable, Span};
use ir::{Global, Module, Op, Rewrite, Scalar, Space, Value};
use raise::Address;
use raise::slots::{Assigned, Table, describe, slot_count};

use super::Options;
use super::bindings::{Added, Bindings, is_bindless, table_of};
use super::images::is_fetched;
use super::native::Native;
use super::signature::{Attribute, Role, Signature, Struct, add_placeholder};

/// One of Metal's tables of slots.
struct SlotTable {
    name: &'static str,
    size: u32,
    attribute: fn(u32) -> Attribute,
}

impl SlotTable {
    fn of(module: &Module, global: Global, slot: Assigned) -> Self {
        match table_of(module, global, slot.class) {
            Table::Textures => Self { name: "texture", size: 128, attribute: Attribute::Texture },
            Table::Samplers => Self { name: "sampler", size: 16, attribute: Attribute::Sampler },
            _ => Self { name: "buffer", size: 31, attribute: Attribute::Buffer },
        }
    }
}

/// Whether `global` is a buffer or an array of those, rather than textures or samplers.
pub fn is_buffer(module: &Module, global: Global) -> bool {
    matches!(
        module.pointer_of(global).space,
        Space::Uniform | Space::StorageBuffer | Space::PushConstant | Space::AtomicCounter
    )
}

pub fn is_array(module: &Module, global: Global) -> bool {
    module.types.is_array(module.pointer_of(global).pointee)
}

pub fn add(module: &mut Module, signature: &mut Signature, added: &[(Added, Global)], options: &Options) -> Result<()> {
    let mut direct = Vec::new();
    let mut in_sets = Vec::new();
    for global in module.globals.handles() {
        let Some(slot) = signature.interface.slots.get(global) else { continue };
        check_shape(module, global)?;
        match slot.space {
            Some(_) => in_sets.push((global, slot)),
            None => direct.push((global, slot)),
        }
    }

    direct.sort_by_key(|&(global, slot)| (SlotTable::of(module, global, slot).name, slot.index));
    let mut first_views = HashMap::default();
    for (global, slot) in direct {
        let first = *first_views
            .entry((table_of(module, global, slot.class), slot.index))
            .or_insert(global);
        let outcome = if first == global {
            add_resource(module, signature, global, slot, options)
        } else {
            add_alias(module, signature, global, first)
        };
        outcome.map_err(|error| error.or_at(module.globals[global].span))?;
    }
    if !in_sets.is_empty() {
        add_argument_buffers(module, signature, in_sets)?;
    }

    add_attachments(module, signature, options)?;
    for &(kind, global) in added {
        // A mesh is added with the outputs.
        if kind != Added::Mesh {
            signature.add_parameter(global, Role::Added(kind), kind.slot().map(Attribute::Buffer));
        }
    }
    Ok(())
}

fn check_shape(module: &Module, global: Global) -> Result<()> {
    let element = module.types.part(module.pointer_of(global).pointee, 0);
    if is_array(module, global) && element.is_some_and(|element| module.types.is_array(element)) {
        return Err(Diagnostic::unsupported(
            module.globals[global].span,
            "an array of arrays of resources in MSL",
        ));
    }
    Ok(())
}

fn add_resource(
    module: &mut Module,
    signature: &mut Signature,
    global: Global,
    slot: Assigned,
    options: &Options,
) -> Result<()> {
    let SlotTable { name, size, attribute } = SlotTable::of(module, global, slot);
    let count = slot_count(module, global);
    if slot.index.saturating_add(count) > size {
        let last = slot.index.saturating_add(count - 1);
        let message = format!("{} needs {name} slot {last}, and Metal has {size}", describe(module, global));
        return Err(Diagnostic::error(Span::NONE, message).hint("use argument buffers"));
    }

    if is_bindless(module, global) {
        options.require("an array of resources without a length", [(2, 0); 2])?;
        signature.structs.push(Struct { global, members: Vec::new() });
        signature.add_parameter(global, Role::Bindless, Some(attribute(slot.index)));
    } else if is_array(module, global) && is_buffer(module, global) {
        let mut elements = Vec::new();
        for index in 0..count {
            let element = add_placeholder(module, "");
            let role = Role::BufferInArray { array: global, index };
            signature.add_own_parameter(element, role, Some(attribute(slot.index + index)));
            elements.push(element);
        }
        signature.add_variable(global, Role::BufferArray { elements });
    } else {
        if is_array(module, global) {
            options.require("an array of textures or samplers", [(2, 0); 2])?;
        }
        signature.add_parameter(global, Role::Resource, Some(attribute(slot.index)));
    }
    Ok(())
}

/// Makes `global` another view of the buffer that `first` is the parameter for.
fn add_alias(module: &Module, signature: &mut Signature, global: Global, first: Global) -> Result<()> {
    if !is_buffer(module, global) || is_array(module, global) || is_array(module, first) {
        let message = format!("{} and {} both need one slot", describe(module, global), describe(module, first));
        return Err(Diagnostic::error(Span::NONE, message).hint("remap one of them by name"));
    }
    signature.add_variable(global, Role::Alias { buffer: first });
    Ok(())
}

fn add_argument_buffers(
    module: &mut Module,
    signature: &mut Signature,
    mut resources: Vec<(Global, Assigned)>,
) -> Result<()> {
    resources.sort_by_key(|(_, slot)| (slot.space, slot.index));
    let mut holders = SideTable::default();
    for group in resources.chunk_by(|left, right| left.1.space == right.1.space) {
        let set = group[0].1.space.unwrap_or(0);
        check_overlaps(module, group, set)?;
        let holder = add_placeholder(module, format!("set{set}"));
        let mut members = Vec::new();
        for &(global, slot) in group {
            signature.roles[global] = Role::Resource;
            signature.attributes[global] = Some(Attribute::Id(slot.index));
            holders[global] = Some(holder);
            members.push(global);
        }
        let role = Role::ArgumentBuffer { set, is_bindless: members.iter().any(|&global| is_bindless(module, global)) };
        signature.structs.push(Struct { global: holder, members });
        signature.add_parameter(holder, role, Some(Attribute::Buffer(set)));
    }
    reach_through(module, &holders)
}

fn check_overlaps(module: &Module, members: &[(Global, Assigned)], set: u32) -> Result<()> {
    for pair in members.windows(2) {
        let (global, slot) = pair[0];
        let (_, next) = pair[1];
        if next.index == slot.index || is_bindless(module, global) {
            let message = format!("{} overlaps what follows it in argument buffer {set}", describe(module, global));
            return Err(Diagnostic::error(module.globals[global].span, message).hint("remap one of them by name"));
        }
    }
    Ok(())
}

/// Makes the code reach each resource as a member of the argument buffer that holds it.
fn reach_through(module: &mut Module, holders: &SideTable<Global, Option<Global>>) -> Result<()> {
    module.rewrite(|b, inst| {
        for index in 0..b.function.operands(inst).len() {
            let Value::Global(resource) = b.function.operands(inst)[index] else { continue };
            let Some(holder) = holders[resource] else { continue };
            let is_pointer = is_buffer(b.module, resource) && !is_array(b.module, resource);
            let row = if is_pointer { Native::BufferArgument } else { Native::Argument };
            let member = row.emit(b, b.module.globals[resource].ty, &[holder.into(), resource.into()]);
            b.function.operands_mut(inst)[index] = member;
        }
        Ok(Rewrite::Keep)
    })
}

fn add_attachments(module: &Module, signature: &mut Signature, options: &Options) -> Result<()> {
    for (global, data) in module.globals.iter() {
        if is_fetched(module, global, options) {
            options.require("reading the framebuffer", [(2, 3), (1, 2)])?;
            let attribute = Attribute::Color { location: data.input_attachment.unwrap_or(0), index: None };
            signature.add_parameter(global, Role::Attachment, Some(attribute));
        }
    }
    Ok(())
}

/// Works out the length of a buffer's last array from the size that the application gives for its slot.
pub fn measure_arrays(module: &mut Module, bindings: &Bindings, options: &Options) -> Result<()> {
    module.rewrite_only(
        |op| op == Op::ArrayLength,
        |b, inst| {
            let (Op::ArrayLength, &[array]) = (b.function[inst].op, b.function.operands(inst)) else {
                return Ok(Rewrite::Keep);
            };
            let address = Address::of(b, array);
            let first = address
                .root
                .as_global()
                .and_then(|buffer| size_index(b.module, buffer, bindings, options));
            let (Some(sizes), Some(first)) = (Added::BufferSizes.among(&bindings.added), first) else {
                let what = "the length of an array in a buffer that has no slot of its own";
                return Err(Diagnostic::unsupported(b.span, what));
            };
            let mut index = b.number(first);
            for &buffer in &address.buffers {
                let buffer = b.convert(buffer, Scalar::U32);
                index = b.op(Op::Add, &[index, buffer]);
            }
            let place = b.element(sizes.into(), index);
            let size = b.load(place);
            Ok(Rewrite::Replace(address.array_length(b, size)))
        },
    )
}

/// Where the size of `buffer`, or of its first element, is in the buffer of sizes.
fn size_index(module: &Module, buffer: Global, bindings: &Bindings, options: &Options) -> Option<u32> {
    if is_bindless(module, buffer) {
        None
    } else if options.argument_buffers {
        Some(bindings.slots.storage_buffers_before(module, buffer))
    } else {
        Some(bindings.slots.get(buffer)?.index)
    }
}
