//! Makes buffers, textures and samplers parameters of the entry point, or members of its argument buffers.

use base::{Diagnostic, Result, SideTable, Span};
use ir::{Global, Module, ResourceRole, Rewrite, Space, Type, Value};
use raise::ResourceClass;
use raise::slots::{Assigned, Table, describe, slot_count};

use super::Options;
use super::added::Added;
use super::bindings::{Bindings, is_bindless, table_of};
use super::images::is_fetched;
use super::native::Native;
use super::placement::is_inline;
use super::signature::{Attribute, Entry, Role, Signature, Struct, add_placeholder};

const BUFFER_SLOTS: u32 = 31;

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
            _ => Self { name: "buffer", size: BUFFER_SLOTS, attribute: Attribute::Buffer },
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

pub fn add(module: &mut Module, signature: &mut Signature, bindings: &Bindings, options: &Options) -> Result<()> {
    let mut direct = Vec::new();
    let mut in_sets = Vec::new();
    for global in module.globals.handles() {
        let Some(slot) = signature.interface.slots.get(global) else { continue };
        match slot.space {
            Some(_) => in_sets.push((global, slot)),
            None => direct.push((global, slot)),
        }
    }
    for &(kind, global) in &bindings.added_to_sets {
        signature.roles[global] = Role::Added(kind);
    }

    // Of the resources that share a slot, the longest is declared and the others are views of it.
    let shortness = |global| std::cmp::Reverse((is_bindless(module, global), slot_count(module, global)));
    let table = |global, slot| SlotTable::of(module, global, slot).name;
    direct.sort_by_key(|&(global, slot)| (table(global, slot), slot.index, shortness(global)));
    in_sets.sort_by_key(|&(global, slot)| (slot.space, slot.index, shortness(global)));
    let shares_slot = |left: &(Global, Assigned), right: &(Global, Assigned)| {
        left.1.index == right.1.index && table(left.0, left.1) == table(right.0, right.1)
    };
    let direct: Vec<_> = direct.chunk_by(shares_slot).collect();

    let mut placer = Placer { module, signature, options, routes: SideTable::default() };
    for views in direct {
        let (first, slot) = views[0];
        placer
            .add_resource(first, slot)
            .map_err(|error| error.or_at(placer.module.globals[first].span))?;
        for &(view, _) in &views[1..] {
            placer.add_view(view, first, None)?;
        }
    }
    for members in in_sets.chunk_by(|left, right| left.1.space == right.1.space) {
        placer.add_argument_buffer(members)?;
    }
    let routes = placer.routes;
    if !routes.is_empty() {
        follow(module, &routes)?;
    }

    add_attachments(module, signature, options)?;
    for &(kind, global) in &bindings.added {
        // A mesh is added with the outputs.
        if kind != Added::Mesh {
            signature.add_parameter(global, Role::Added(kind), kind.slot().map(Attribute::Buffer));
            signature.added_buffers.extend(kind.slot().map(|slot| (global, slot)));
        }
    }
    Ok(())
}

/// How code gets from the name of a resource to the resource.
#[derive(Clone, Copy)]
struct Route {
    step: Native,
    /// The argument buffer that it is a member of.
    holder: Option<Global>,
}

struct Placer<'a> {
    module: &'a mut Module,
    signature: &'a mut Signature,
    options: &'a Options,
    routes: SideTable<Global, Option<Route>>,
}

impl Placer<'_> {
    fn add_resource(&mut self, global: Global, slot: Assigned) -> Result<()> {
        let SlotTable { name, size, attribute } = SlotTable::of(self.module, global, slot);
        let count = slot_count(self.module, global);
        if slot.index.saturating_add(count) > size {
            let last = slot.index.saturating_add(count - 1);
            let message = format!("{} needs {name} slot {last}, and Metal has {size}", describe(self.module, global));
            return Err(Diagnostic::error(Span::NONE, message).hint("use argument buffers"));
        }

        let table = table_of(self.module, global, slot.class);
        if is_bindless(self.module, global) {
            self.options.require("an array of resources without a length", [(2, 0); 2])?;
            self.add_entry(global);
            self.signature
                .add_parameter(global, Role::Bindless, Some(attribute(slot.index)));
        } else if !is_array(self.module, global) {
            self.add_parameter(global, Role::Resource, attribute(slot.index), self.holds_addresses(global));
        } else if table == Table::Buffers {
            let mut elements = Vec::new();
            for index in 0..count {
                let element = add_placeholder(self.module, "");
                let role = Role::BufferInArray { array: global, index };
                self.signature
                    .add_own_parameter(element, role, Some(attribute(slot.index + index)));
                elements.push(element);
            }
            self.signature.add_variable(global, Role::BufferArray { elements });
        } else {
            let on_ios = if table == Table::Textures { (1, 2) } else { (2, 0) };
            self.options.require("an array of textures or samplers", [(2, 0), on_ios])?;
            self.signature
                .add_parameter(global, Role::Resource, Some(attribute(slot.index)));
        }
        Ok(())
    }

    fn holds_addresses(&self, resource: Global) -> bool {
        let is_address = |ty: Type| self.module.types.as_pointer(ty).is_some();
        self.options.untyped_buffers && self.module.types.contains(self.module.pointer_of(resource).pointee, is_address)
    }

    /// Makes `global` a parameter, or if it `is_untyped` a variable that is cast from one.
    fn add_parameter(&mut self, global: Global, role: Role, attribute: Attribute, is_untyped: bool) {
        if !is_untyped {
            return self.signature.add_parameter(global, role, Some(attribute));
        }
        let address = add_placeholder(self.module, "");
        self.signature
            .add_own_parameter(address, Role::Untyped { of: global }, Some(attribute));
        self.signature.add_variable(global, role);
        self.signature.untyped[global] = Some(address);
    }

    fn entry_of(&self, global: Global) -> Entry {
        let class = ResourceClass::of(self.module, global);
        let data = &self.module.globals[global];
        let is_heap = data.binding.is_none() || data.resource.is_some_and(|it| it.role == ResourceRole::Heap);
        let may_hold_buffers =
            class == Some(ResourceClass::StorageBuffer) || is_heap && class != Some(ResourceClass::Sampler);
        if self.options.sized_tables && is_bindless(self.module, global) && may_hold_buffers {
            Entry::Sized
        } else {
            Entry::Plain
        }
    }

    /// Gives `global` a struct that holds one of its resources.
    fn add_entry(&mut self, global: Global) {
        self.signature.entries[global] = Some(self.entry_of(global));
        self.signature.structs.push(Struct { global, members: Vec::new() });
    }

    /// Makes `view` another type for the descriptor that `first` is declared for.
    fn add_view(&mut self, view: Global, first: Global, holder: Option<Global>) -> Result<()> {
        let module = &*self.module;
        let is_lone_buffer = |global| is_buffer(module, global) && !is_array(module, global);
        // A parameter for one buffer is no handle in memory, and Metal has no casts between address spaces.
        let fits = if holder.is_some() {
            !is_inline(module, first, self.options)
        } else if is_lone_buffer(first) || is_lone_buffer(view) {
            let space = |global| module.pointer_of(global).space;
            is_lone_buffer(first) && is_lone_buffer(view) && space(first) == space(view)
        } else {
            true
        };
        if !fits || self.entry_of(view) != self.entry_of(first) {
            let message = format!("{} and {} both need one slot", describe(module, view), describe(module, first));
            return Err(Diagnostic::error(module.globals[view].span, message).hint("remap one of them by name"));
        }
        if holder.is_none() && is_lone_buffer(view) {
            self.signature.add_variable(view, Role::Alias { buffer: first });
            return Ok(());
        }
        if !is_array(module, view) {
            let step = if is_buffer(module, view) { Native::BufferInEntry } else { Native::InEntry };
            self.routes[view] = Some(Route { step, holder: None });
        }
        self.add_entry(view);
        self.signature.add_variable(view, Role::View { first, holder });
        Ok(())
    }

    /// The `resources` are those of one set, in the order of their ids.
    fn add_argument_buffer(&mut self, resources: &[(Global, Assigned)]) -> Result<()> {
        let set = resources[0].1.space.unwrap_or(0);
        if set >= BUFFER_SLOTS {
            let message = format!("set {set} needs buffer slot {set}, and Metal has {BUFFER_SLOTS}");
            return Err(Diagnostic::error(self.module.globals[resources[0].0].span, message));
        }
        let stem = if self.options.spirv_cross_interface { "spvDescriptorSet" } else { "set" };
        let holder = add_placeholder(self.module, format!("{stem}{set}"));
        let ids: Vec<_> = resources.chunk_by(|left, right| left.1.index == right.1.index).collect();
        let members: Vec<Global> = ids.iter().map(|views| views[0].0).collect();
        if let Some(&table) = members[..members.len() - 1].iter().find(|&&it| is_bindless(self.module, it)) {
            let message = format!("{} overlaps what follows it in argument buffer {set}", describe(self.module, table));
            return Err(Diagnostic::error(self.module.globals[table].span, message).hint("remap one of them by name"));
        }
        for views in &ids {
            self.add_member(views[0].0, views[0].1.index, holder)?;
        }

        let ends_in_table = members.iter().any(|&global| is_bindless(self.module, global));
        let role = Role::ArgumentBuffer { set, is_device: ends_in_table || self.options.device_sets.contains(&set) };
        let is_untyped = members.iter().any(|&global| self.holds_addresses(global));
        self.signature.structs.push(Struct { global: holder, members });
        self.add_parameter(holder, role, Attribute::Buffer(set), is_untyped);
        self.signature.added_buffers.push((holder, set));
        for views in ids {
            for &(view, _) in &views[1..] {
                self.add_view(view, views[0].0, Some(holder))?;
            }
        }
        Ok(())
    }

    fn add_member(&mut self, global: Global, id: u32, holder: Global) -> Result<()> {
        let is_inline = is_inline(self.module, global, self.options);
        if is_inline && is_array(self.module, global) {
            return Err(Diagnostic::error(
                self.module.globals[global].span,
                "an array of buffers cannot be inline",
            ));
        }
        let is_pointer = is_buffer(self.module, global) && !is_array(self.module, global) && !is_inline;
        let step = if is_pointer { Native::BufferArgument } else { Native::Argument };
        self.routes[global] = Some(Route { step, holder: Some(holder) });
        self.signature.attributes[global] = Some(Attribute::Id(id));
        if matches!(self.signature.roles[global], Role::Plain) {
            self.signature.roles[global] = if is_inline { Role::Inline } else { Role::Resource };
        }
        if self.entry_of(global) == Entry::Sized {
            self.add_entry(global);
        }
        Ok(())
    }
}

/// Makes the code reach each resource by its route.
fn follow(module: &mut Module, routes: &SideTable<Global, Option<Route>>) -> Result<()> {
    module.rewrite(|b, inst| {
        for index in 0..b.function.operands(inst).len() {
            let Value::Global(resource) = b.function.operands(inst)[index] else { continue };
            let Some(Route { step, holder }) = routes[resource] else { continue };
            let ty = b.module.globals[resource].ty;
            b.function.operands_mut(inst)[index] = match holder {
                Some(holder) => step.emit(b, ty, &[holder.into(), resource.into()]),
                None => step.emit(b, ty, &[resource.into()]),
            };
        }
        Ok(Rewrite::Keep)
    })
}

fn add_attachments(module: &Module, signature: &mut Signature, options: &Options) -> Result<()> {
    for (global, data) in module.globals.iter() {
        if is_fetched(module, global, options) {
            options.require("reading the framebuffer", [(2, 3), (1, 1)])?;
            let attribute = Attribute::Color { location: data.input_attachment.unwrap_or(0), index: None };
            signature.add_parameter(global, Role::Attachment, Some(attribute));
        }
    }
    Ok(())
}
