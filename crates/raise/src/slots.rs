//! Decides where each resource is bound, by one rule for every target.
//!
//! A slot that the user picks comes first. Then, where bindings are kept, a resource's slot is its binding. The rest
//! take the lowest free slots, in the order of their sets and bindings. [Pins](crate::pins) overrule all that.

use base::{Diagnostic, HashMap, Name, Result, SideTable};
use ir::{Binding, Global, GlobalData, Module, RegisterClass, ResourceKind, TypeData, Usage};

use crate::pins::{self, Claim};
use crate::{Options, ResourceClass, Slot};

/// What a target does with the input's sets and bindings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    /// Both stay, and resources may share them.
    Descriptors,
    /// Both stay for the first resource that has them; any other takes a free binding of its set.
    Distinct,
    /// Both stay, and an array takes the following slots too.
    Spaces,
    /// There are no sets. Bindings stay only if the user asks.
    Flat,
    /// There are no sets, and bindings stay.
    FlatBindings,
    /// There are no sets. Bindings stay, and resources may share them.
    SharedBindings,
    /// Each set is packed by itself.
    PackedSets,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Assigned {
    pub class: ResourceClass,
    pub space: Option<u32>,
    pub index: u32,
}

/// Resources of one table and one space compete for slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Table {
    /// All kinds together, as in a descriptor set, a bind group or an argument buffer.
    Bindings,
    /// Metal's, of all kinds.
    Buffers,
    /// OpenGL's uniform buffers, and Direct3D's `b`.
    UniformBuffers,
    StorageBuffers,
    AtomicCounters,
    /// Also Direct3D's `t`.
    Textures,
    /// OpenGL's images, and Direct3D's `u`.
    Images,
    Samplers,
}

/// A table, and its space.
type Key = (Table, Option<u32>);

/// A range of slots.
#[derive(Clone, Copy)]
struct Taken {
    start: u32,
    end: u32,
    /// None for what is reserved or pinned.
    owner: Option<Global>,
}

#[derive(Default)]
pub struct Slots {
    assigned: SideTable<Global, Option<Assigned>>,
    claims: SideTable<Global, Option<Claim>>,
    /// Sorted by start.
    taken: HashMap<Key, Vec<Taken>>,
}

/// Where one resource wants to be.
#[derive(Clone, Copy)]
pub struct Request {
    pub table: Table,
    pub policy: Policy,
}

struct Wish {
    space: Option<u32>,
    /// None if any free slot will do.
    index: Option<u32>,
    is_remapped: bool,
}

impl Slots {
    /// Gives a slot to each resource for which `request` has an answer.
    pub fn assign(
        &mut self,
        module: &Module,
        options: &Options,
        request: impl Fn(Global, ResourceClass) -> Option<Request>,
    ) -> Result<()> {
        self.assign_in_order(module, options, module.globals.handles(), request)
    }

    /// Like [`Self::assign`], for only these `globals`, as if they were declared in this order.
    pub fn assign_in_order(
        &mut self,
        module: &Module,
        options: &Options,
        globals: impl Iterator<Item = Global>,
        request: impl Fn(Global, ResourceClass) -> Option<Request>,
    ) -> Result<()> {
        let mut keys = pins::keys(module);
        for pin in options.pins.iter().flat_map(|pins| pins.0.values()) {
            self.take((pin.table, pin.space), pin.index, pin.count, None);
        }
        let mut packed = Vec::new();
        for global in globals {
            let data = &module.globals[global];
            let (Some(class), None) = (ResourceClass::of(module, global), data.heap) else { continue };
            let Some(request @ Request { table, policy }) = request(global, class) else { continue };
            let Wish { space, mut index, is_remapped } = self.wish(module, global, class, request, options);
            let is_one_slot = matches!(policy, Policy::Descriptors | Policy::Distinct);
            let count = if is_one_slot { 1 } else { slot_count(module, global) };
            let key = keys[global].take();
            let pins = if policy == Policy::Descriptors { None } else { options.pins.as_ref() };
            let pin = pins.zip(key.as_ref()).and_then(|(pins, key)| pins.0.get(key));
            let is_invented = index.is_none() || !is_remapped && has_implicit_register(data);
            let ends_set = policy == Policy::PackedSets && is_unbounded(module, global);
            let is_unbounded = policy == Policy::Spaces && is_unbounded(module, global);
            let claim = Claim {
                key,
                table,
                count,
                is_invented,
                compares: compares(data),
                policy,
                is_unbounded,
                ends_set,
                reserved: Vec::new(),
            };
            self.claims[global] = Some(claim);
            if let Some(pin) = pin {
                self.assigned[global] = Some(Assigned { class, space: pin.space, index: pin.index });
                continue;
            }
            if pins.is_some() {
                // Nothing will use it, so it need only be out of the way.
                index = None;
            }
            match index {
                Some(index) => {
                    // The source's own registers may overlap where one of the two is dead.
                    let is_as_written = data.register.is_some() && options.remap.is_empty() && space.is_some();
                    if !matches!(policy, Policy::Descriptors | Policy::SharedBindings) && !is_as_written {
                        self.check_free(module, global, (table, space), index, count)?;
                    }
                    self.take((table, space), index, count, Some(global));
                    self.assigned[global] = Some(Assigned { class, space, index });
                }
                None => packed.push((data.binding, global, class, (table, space), count)),
            }
        }
        if !options.pack_in_declaration_order {
            packed.sort_by_key(|&(binding, ..)| (binding.is_none(), binding));
        }
        for (_, global, class, key, count) in packed {
            let index = self.first_free(key, count);
            self.take(key, index, count, Some(global));
            self.assigned[global] = Some(Assigned { class, space: key.1, index });
        }
        Ok(())
    }

    /// Where the options or the source ask for `global` to be.
    fn wish(&self, module: &Module, global: Global, class: ResourceClass, request: Request, options: &Options) -> Wish {
        let data = &module.globals[global];
        let remap = remapped(module, global, class, options);
        // A module that was read for Direct3D has registers, and its bindings only identify resources.
        let register = data.register.map(|it| Binding { set: it.space, binding: it.number });
        let own = register.or(data.binding);
        let set = remap.and_then(|(space, _)| space).unwrap_or(own.unwrap_or_default().set);
        let is_flat = matches!(request.policy, Policy::Flat | Policy::FlatBindings | Policy::SharedBindings);
        let space = (!is_flat).then_some(set);
        let keeps = match request.policy {
            Policy::Distinct => data.binding.is_some_and(|it| self.is_free((request.table, space), it.binding)),
            Policy::Descriptors | Policy::Spaces | Policy::FlatBindings | Policy::SharedBindings => true,
            Policy::Flat | Policy::PackedSets => options.keep_bindings,
        };
        let kept = if keeps { own.map(|it| it.binding) } else { None };
        Wish { space, index: remap.map(|(_, slot)| slot).or(kept), is_remapped: remap.is_some() }
    }

    /// Keeps a slot of a flat table for the back end's own use.
    pub fn reserve(&mut self, table: Table, index: u32) {
        self.take((table, None), index, 1, None);
    }

    /// Gives the first free slot to `global`, which the back end has added.
    pub fn append(&mut self, global: Global, class: ResourceClass, table: Table, space: Option<u32>) {
        let index = self.first_free((table, space), 1);
        self.take((table, space), index, 1, Some(global));
        self.assigned[global] = Some(Assigned { class, space, index });
    }

    /// Gives `view` the slot that `first` has.
    pub fn share(&mut self, view: Global, class: ResourceClass, first: Global) {
        self.assigned[view] = self.assigned[first].map(|slot| Assigned { class, ..slot });
        self.claims[view] = self.claims[first].clone();
    }

    /// Notes that the target binds `global` as another kind of resource.
    pub fn reclassify(&mut self, global: Global, class: ResourceClass) {
        if let Some(assigned) = &mut self.assigned[global] {
            assigned.class = class;
        }
    }

    /// Moves `global` to a slot that the target knows to be free. It stays without a space if it had none.
    pub fn relocate(&mut self, global: Global, space: u32, index: u32) {
        if let Some(assigned) = &mut self.assigned[global] {
            assigned.space = assigned.space.and(Some(space));
            assigned.index = index;
        }
        if let Some(claim) = &mut self.claims[global] {
            claim.is_invented = true;
        }
    }

    pub fn get(&self, global: Global) -> Option<Assigned> {
        self.assigned[global]
    }

    /// What reflection is told. `name` gives what the output calls a global.
    pub fn report(&self, module: &Module, name: impl Fn(Global) -> Name) -> Vec<Slot> {
        let mut slots = Vec::new();
        for (global, data) in module.globals.iter() {
            let Some(Assigned { mut class, space, index }) = self.assigned[global] else { continue };
            let mut claim = self.claims[global].clone();
            if let Some(claim) = &mut claim
                && claim.table == Table::Buffers
            {
                let taken = self.taken.get(&(Table::Buffers, None)).into_iter().flatten();
                claim.reserved = taken.filter(|it| it.owner.is_none()).map(|it| it.start).collect();
                // Metal gets an array of textures or samplers that has no length as a buffer of their handles.
                if matches!(class, ResourceClass::Texture | ResourceClass::StorageTexture | ResourceClass::Sampler) {
                    class = ResourceClass::StorageBuffer;
                }
            }
            let name = name(global).into();
            slots.push(Slot { name, binding: data.binding, class, space, index, sampler: None, claim });
        }
        slots
    }

    fn take(&mut self, key: Key, index: u32, count: u32, owner: Option<Global>) {
        let taken = self.taken.entry(key).or_default();
        let position = taken.partition_point(|it| it.start <= index);
        taken.insert(position, Taken { start: index, end: index.saturating_add(count), owner });
    }

    fn is_free(&self, key: Key, index: u32) -> bool {
        self.taken
            .get(&key)
            .is_none_or(|taken| taken.binary_search_by_key(&index, |it| it.start).is_err())
    }

    fn first_free(&self, key: Key, count: u32) -> u32 {
        let mut free = 0u32;
        for taken in self.taken.get(&key).into_iter().flatten() {
            if taken.start < free.saturating_add(count) {
                free = free.max(taken.end);
            }
        }
        free
    }

    /// Two views of one descriptor may share a slot; any other overlap is an error.
    fn check_free(&self, module: &Module, global: Global, key: Key, index: u32, count: u32) -> Result<()> {
        let identity = |global| (module.globals[global].binding, ResourceClass::of(module, global));
        let clashes = |&&Taken { start, end, owner }: &&Taken| {
            start < index.saturating_add(count) && index < end && owner.map(identity) != Some(identity(global))
        };
        let Some(&Taken { start, owner, .. }) = self.taken.get(&key).into_iter().flatten().find(clashes) else {
            return Ok(());
        };
        let other = owner.map_or("a buffer that the target needs".into(), |owner| describe(module, owner));
        let message = format!("{} and {other} both need slot {}", describe(module, global), index.max(start));
        Err(Diagnostic::error(module.globals[global].span, message).hint("remap one of them"))
    }
}

/// The space and the slot that the user picks for `global`.
pub fn remapped(
    module: &Module,
    global: Global,
    class: ResourceClass,
    options: &Options,
) -> Option<(Option<u32>, u32)> {
    let data = &module.globals[global];
    let block = module.types.as_struct(crate::element_of(module, global));
    let names = [data.name.as_str(), block.map_or("", |block| &block.name)];
    let remap = options.remap.iter().find(|remap| remap.matches(names, data.binding, class))?;
    Some((remap.space, remap.slot))
}

/// Whether the sampler `data` compares depths, as far as its declaration tells.
fn compares(data: &GlobalData) -> bool {
    match data.resource {
        Some(resource) if resource.class == RegisterClass::Sampler => resource.kind == ResourceKind::ComparisonSampler,
        _ => data
            .identity
            .is_some_and(|it| it.usage & (Usage::COMPARED | Usage::SAMPLED) == Usage::COMPARED),
    }
}

/// Whether the source left the register of a resource to the compiler.
fn has_implicit_register(data: &GlobalData) -> bool {
    data.register.is_some() && data.resource.is_some_and(|resource| resource.request.register.is_none())
}

/// Whether `global` is an array whose length the application picks.
pub fn is_unbounded(module: &Module, global: Global) -> bool {
    matches!(module.types.get(module.pointer_of(global).pointee), TypeData::Array { length: None, .. })
}

/// The name of `global`, or else that of its block.
pub fn outside_name(module: &Module, global: Global) -> &Name {
    let name = &module.globals[global].name;
    match module.types.as_struct(crate::element_of(module, global)) {
        Some(block) if name.is_empty() => &block.name,
        _ => name,
    }
}

/// What messages call a global.
pub fn describe(module: &Module, global: Global) -> String {
    match (outside_name(module, global), module.globals[global].binding) {
        (name, Some(Binding { set, binding })) if name.is_empty() => format!("set {set} binding {binding}"),
        (name, _) => format!("`{name}`"),
    }
}

/// How many resources `global` is. An array without a length counts as one.
pub fn slot_count(module: &Module, global: Global) -> u32 {
    let (mut ty, mut count) = (module.pointer_of(global).pointee, 1u32);
    while let TypeData::Array { element, .. } = module.types.get(ty) {
        count = count.saturating_mul(module.part_count(ty).unwrap_or(1));
        ty = element;
    }
    count
}
