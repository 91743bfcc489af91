//! Gives each resource its descriptor set and binding, and drops those that nothing uses.
//!
//! A binding never depends on what is used: every declared resource takes one, so that shaders that share a header
//! agree. Only the counter of a `RWStructuredBuffer` and the descriptor heaps take one just when they are used.

use base::{Diagnostic, HashMap, HashSet, Result, SideTable};
use ir::{Binding, Global, Module, RegisterClass, Resource, ResourceKind, ResourceRole, Space};

use crate::declared::layout::buffers_pointer;
use crate::intrinsics::counter_type;
use crate::{Options, ResourceClass, Slot};

/// The global of a resource, and what the source said about it.
#[derive(Clone, Copy)]
pub struct Place {
    pub global: Global,
    pub resource: Resource,
}

impl Place {
    /// An append or consume buffer has its counter even if no code uses it.
    fn always_counts(&self) -> bool {
        matches!(self.resource.kind, ResourceKind::Append | ResourceKind::Consume)
    }
}

/// All the resources, in the order of their declarations.
pub fn places(module: &Module) -> Vec<Place> {
    let mut places = Vec::new();
    for (global, data) in module.globals.iter() {
        if let Some(resource) = data.resource {
            places.push(Place { global, resource });
        }
    }
    places.sort_by_key(|place| place.resource.declaration);
    places
}

/// The places of each declaration. There are several for a struct or a flattened array, and they are bound in a row.
pub fn declarations(places: &[Place]) -> impl Iterator<Item = &[Place]> {
    places.chunk_by(|left, right| left.resource.declaration == right.resource.declaration)
}

/// Gives a counter to each buffer that may use one.
pub fn add_counters(module: &mut Module, options: &Options) {
    for global in module.globals.handles() {
        let Some(resource) = &module.globals[global].resource else { continue };
        if !resource.kind.is_structured() || resource.class != RegisterClass::UnorderedAccess {
            continue;
        }
        let one = counter_type(module);
        let as_many = module.with_innermost(module.pointer_of(global).pointee, one);
        let ty = buffers_pointer(module, as_many).unwrap_or(one);
        let buffer = &module.globals[global];
        let (prefix, suffix) = options.rules().counter_affixes;
        let name = format!("{prefix}{}{suffix}", buffer.name);
        let counter = ir::GlobalData { name: name.into(), ty, span: buffer.span, ..Default::default() };
        module.globals[global].counter = Some(module.globals.push(counter));
    }
}

/// The buffers whose counters the code uses, in the order in which DXC meets those: callers before callees.
fn counting_buffers(module: &Module, places: &[Place]) -> Vec<Place> {
    let mut owners = HashMap::default();
    for place in places {
        if let Some(counter) = module.globals[place.global].counter {
            owners.insert(counter, *place);
        }
    }
    let mut buffers = Vec::new();
    let mut pending: std::collections::VecDeque<_> = module.roots().collect();
    let mut seen = HashSet::default();
    while !owners.is_empty()
        && let Some(id) = pending.pop_front()
    {
        let function = &module.functions[id];
        for operand in function.walk().flat_map(|inst| function.operands(inst)) {
            if let Some(owner) = operand.as_global().and_then(|global| owners.remove(&global)) {
                buffers.push(owner);
            }
        }
        pending.extend(module.callees(id).filter(|&callee| seen.insert(callee)));
    }
    buffers
}

struct Binder<'a> {
    module: &'a mut Module,
    options: &'a Options,
    used: SideTable<Global, bool>,
    taken: HashSet<Binding>,
    /// For a set and a binding in it, the first from there on that may still be free.
    lowest_free: HashMap<(u32, u32), u32>,
    /// Once a file has a struct of resources, DXC reserves a binding for each element of every array.
    counts_elements: bool,
}

/// Goes in DXC's order, so that the numbers agree: what was asked for, the other resources, counters, and heaps.
pub fn assign(module: &mut Module, options: &Options) -> Result<()> {
    let (heaps, declared): (Vec<_>, Vec<_>) = places(module)
        .into_iter()
        .partition(|place| place.resource.role == ResourceRole::Heap);
    let has_structs = declared.iter().any(|place| place.resource.role == ResourceRole::Member);
    let mut binder = Binder {
        used: module.globals_used(module.functions.handles()),
        module,
        options,
        taken: HashSet::default(),
        lowest_free: HashMap::default(),
        counts_elements: has_structs && options.rules().counts_array_elements,
    };
    for declaration in declarations(&declared) {
        binder.bind_as_asked(declaration)?;
    }
    let heap_slots = [options.resource_heap_slot, options.sampler_heap_slot, options.counter_heap_slot];
    for Slot { set, binding } in heap_slots.into_iter().flatten() {
        binder.taken.insert(Binding { set, binding });
    }
    for declaration in declarations(&declared) {
        binder.bind_freely(declaration);
    }
    for buffer in counting_buffers(binder.module, &declared) {
        binder.bind_counter(&buffer);
    }
    if options.descriptor_heap {
        binder.leave_unbound(&heaps)?;
    } else {
        binder.bind_heaps(&heaps, heap_slots);
    }
    binder.drop_unused();
    Ok(())
}

impl Binder<'_> {
    fn set_of(&self, place: &Place) -> u32 {
        let request = place.resource.request;
        request.set.or(request.space).unwrap_or(self.options.default_set)
    }

    /// The class by which `place` is shifted.
    fn class_of(&self, place: &Place) -> ResourceClass {
        let class = ResourceClass::of_class(place.resource.class);
        if self.options.rules().always_shifts_by_register_class || self.options.shift_by_register_class {
            return class;
        }
        match (place.resource.kind, class) {
            (ResourceKind::Texture, ResourceClass::UnorderedAccess) => ResourceClass::Image,
            (ResourceKind::Texture | ResourceKind::AccelerationStructure, _) => class,
            (_, ResourceClass::Sampler | ResourceClass::ConstantBuffer) => class,
            _ => ResourceClass::StorageBuffer,
        }
    }

    /// The slot that the source or the options ask for, for the `first` place of a declaration.
    fn asked_slot(&self, first: &Place) -> Result<Option<Slot>> {
        let options = self.options;
        let request = first.resource.request;
        let space = request.space.unwrap_or(options.default_set);
        let register = request.register.map(|(class, number)| (ResourceClass::of_class(class), number));
        if first.resource.role == ResourceRole::LooseUniforms && options.globals_slot.is_some() {
            return Ok(options.globals_slot);
        }
        if options.rules().binds_some_registers {
            let is_named = |&(class, number, _): &_| Some((class, number)) == register;
            if let Some(&(_, slot)) = options.registers.iter().rfind(|(listed, _)| is_named(listed)) {
                return Ok(Some(slot));
            }
        } else if !options.registers.is_empty() {
            let wanted = register.map(|(class, number)| (class, number, space));
            let Some(&(_, slot)) = options.registers.iter().rfind(|(listed, _)| Some(*listed) == wanted) else {
                let message = "once one register is given a binding, every resource needs one";
                return Err(Diagnostic::error(self.module.globals[first.global].span, message));
            };
            return Ok(Some(slot));
        }
        if let Some(binding) = request.binding {
            if !options.rules().shifts_explicit_bindings {
                return Ok(Some(Slot { set: request.set.unwrap_or(options.default_set), binding }));
            }
            // glslang takes the set from the register's space too, and shifts even such a binding.
            let set = self.set_of(first);
            return Ok(Some(Slot {
                set,
                binding: binding.saturating_add(options.shift_of(self.class_of(first), set)),
            }));
        }
        let Some((written, number)) = register else { return Ok(None) };
        let class = if request.is_combined {
            ResourceClass::Texture
        } else if options.rules().shifts_by_declared_class {
            self.class_of(first)
        } else {
            written
        };
        Ok(Some(Slot {
            set: self.set_of(first),
            binding: number.saturating_add(options.shift_of(class, space)),
        }))
    }

    /// Binds a declaration and its counter, as far as the source or the options say where.
    fn bind_as_asked(&mut self, declaration: &[Place]) -> Result<()> {
        let first = &declaration[0];
        let slot = self.asked_slot(first)?;
        if let Some(slot) = slot {
            self.bind(declaration, slot);
        }
        if let Some(binding) = first.resource.request.counter_binding
            && let Some(counter) = self.needed_counter(first)
        {
            let set = slot.map_or(self.set_of(first), |slot| slot.set);
            self.take(counter, Slot { set, binding });
        }
        Ok(())
    }

    /// Binds what [`Self::bind_as_asked`] has left.
    fn bind_freely(&mut self, declaration: &[Place]) {
        if self.module.globals[declaration[0].global].binding.is_none() {
            let slot = self.free_slot_for(declaration);
            self.bind(declaration, slot);
            for place in declaration {
                self.module.globals[place.global].is_binding_implicit = true;
            }
        }
        for place in declaration {
            if place.always_counts() {
                self.bind_counter(place);
            }
        }
    }

    /// Two globals may take one slot, as a texture and its sampler do.
    fn take(&mut self, global: Global, Slot { set, binding }: Slot) {
        self.module.globals[global].binding = Some(Binding { set, binding });
        self.taken.insert(Binding { set, binding });
    }

    /// Gives the places of a declaration the bindings from `first` on.
    fn bind(&mut self, declaration: &[Place], first: Slot) {
        let request = declaration[0].resource.request;
        let counts_up = self.maps_freely() || request.register.is_some() || request.binding.is_some();
        let mut binding = first.binding;
        for place in declaration {
            self.take(place.global, Slot { binding, ..first });
            if counts_up {
                let end = binding.saturating_add(self.width(place));
                self.taken
                    .extend((binding..end).map(|binding| Binding { set: first.set, binding }));
                binding = end;
            }
        }
    }

    /// How many bindings `place` reserves.
    fn width(&self, place: &Place) -> u32 {
        let pointee = self.module.pointer_of(place.global).pointee;
        if !self.counts_elements || !self.module.types.is_array(pointee) {
            return 1;
        }
        self.module.part_count(pointee).unwrap_or(1).min(1 << 16)
    }

    /// Unless it is asked to, glslang leaves a resource without a register at binding 0.
    fn maps_freely(&self) -> bool {
        self.options.rules().always_maps_bindings || self.options.auto_map_bindings
    }

    /// The first slot from which all of `declaration` fits.
    fn free_slot_for(&mut self, declaration: &[Place]) -> Slot {
        let first = &declaration[0];
        let set = self.set_of(first);
        let is_shifted =
            self.options.shift_implicit_bindings || self.options.rules().shifts_mapped_bindings && self.maps_freely();
        let least = if is_shifted { self.options.shift_of(self.class_of(first), set) } else { 0 };
        let count = declaration.iter().map(|place| self.width(place)).fold(0, u32::saturating_add);
        self.free_slot(set, least, count)
    }

    /// The first of `count` free bindings in a row.
    fn free_slot(&mut self, set: u32, least: u32, count: u32) -> Slot {
        let is_taken = |binding: &u32| self.taken.contains(&Binding { set, binding: *binding });
        let lowest = self.lowest_free.entry((set, least)).or_insert(least);
        while *lowest < u32::MAX && is_taken(lowest) {
            *lowest += 1;
        }
        let mut first = *lowest;
        while let Some(taken) = (first..first.saturating_add(count)).find(is_taken) {
            first = taken + 1;
        }
        Slot { set, binding: if self.maps_freely() { first } else { 0 } }
    }

    fn needed_counter(&self, place: &Place) -> Option<Global> {
        self.module.globals[place.global]
            .counter
            .filter(|&counter| place.always_counts() || self.used[counter])
    }

    /// Gives a counter that is needed, and has no binding yet, a free one in the set of its buffer.
    fn bind_counter(&mut self, place: &Place) {
        if let Some(counter) = self.needed_counter(place)
            && self.module.globals[counter].binding.is_none()
            && let Some(Binding { set, .. }) = self.module.globals[place.global].binding
        {
            let class = ResourceClass::of_class(place.resource.class);
            let least = if self.options.shift_implicit_bindings {
                self.options.shift_of(class, set)
            } else {
                0
            };
            let slot = self.free_slot(set, least, 1);
            self.take(counter, slot);
            self.module.globals[counter].is_binding_implicit = true;
        }
    }

    /// All the views of one heap share a binding. The `slots` are for resources, samplers and counters.
    fn bind_heaps(&mut self, heaps: &[Place], slots: [Option<Slot>; 3]) {
        let [mut resources, mut samplers, mut counters] = [const { Vec::new() }; 3];
        for place in heaps {
            if place.resource.class == RegisterClass::Sampler {
                samplers.push(place.global);
            } else {
                resources.push(place.global);
            }
            counters.extend(self.module.globals[place.global].counter.filter(|&counter| self.used[counter]));
        }
        for (globals, asked) in [resources, samplers, counters].into_iter().zip(slots) {
            let slot = asked.unwrap_or_else(|| self.free_slot(self.options.default_set, 0, 1));
            for global in globals {
                self.take(global, slot);
                self.module.globals[global].is_binding_implicit = asked.is_none();
            }
        }
    }

    /// Makes views of the device's own heaps, which have no room for counters.
    fn leave_unbound(&mut self, heaps: &[Place]) -> Result<()> {
        for place in heaps {
            let data = &mut self.module.globals[place.global];
            if data.counter.is_some_and(|counter| self.used[counter]) {
                return Err(Diagnostic::unsupported(data.span, "a buffer's counter with `SPV_EXT_descriptor_heap`"));
            }
            data.heap = Some(ir::Heap { stride: 0 });
        }
        Ok(())
    }

    /// An input or an output stays even if it is unused, since the neighbouring stage expects it.
    fn drop_unused(self) {
        let mut kept = self.used;
        for &global in self.module.entry_points.iter().flat_map(|entry| &entry.interface) {
            kept[global] = true;
        }
        for (global, data) in self.module.globals.iter() {
            let is_bound = data.binding.is_some() || self.module.pointer_of(global).space == Space::PushConstant;
            kept[global] |= self.options.preserve_bindings && is_bound;
        }
        self.module.retain_globals(|global, _| kept[global]);
    }
}
