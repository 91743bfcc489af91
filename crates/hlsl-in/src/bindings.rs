//! Gives each resource its descriptor set and binding, and drops those that nothing uses.
//!
//! A binding never depends on what is used: every declared resource takes one, so that shaders that share a header
//! agree. Only the counter of a `RWStructuredBuffer` and the descriptor heaps take one just when they are used.

use base::{Diagnostic, HashMap, HashSet, Result, SideTable, Span};
use ir::{Binding, Global, Module, Space};

use crate::check::buffers_pointer;
use crate::intrinsics::counter_type;
use crate::objects::{Buffer, Kind};
use crate::{Dialect, Options, ResourceClass, Slot};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Declared,
    /// A struct that holds resources, or an array of such.
    Struct,
    /// The buffer of the uniforms that are declared outside any.
    Globals,
    ResourceHeap,
    SamplerHeap,
}

/// One global of a resource. Those of a struct or a flattened array get bindings in a row.
pub struct Place {
    pub global: Global,
    pub class: ResourceClass,
    pub kind: Kind,
}

impl Place {
    fn always_counts(&self) -> bool {
        matches!(self.kind, Kind::Structured(Buffer::Append | Buffer::Consume))
    }
}

/// A declaration that takes bindings, with what it says about them.
pub struct Resource {
    pub role: Role,
    pub places: Vec<Place>,
    pub register: Option<(ResourceClass, u32)>,
    pub space: Option<u32>,
    pub binding: Option<u32>,
    pub set: Option<u32>,
    pub counter_binding: Option<u32>,
    /// Whether it is one half of a combined image and sampler.
    pub is_combined: bool,
    pub span: Span,
}

impl Resource {
    pub fn new(role: Role, span: Span) -> Self {
        let (register, space, binding, set, counter_binding) = Default::default();
        Self { role, places: Vec::new(), register, space, binding, set, counter_binding, is_combined: false, span }
    }

    pub fn add(&mut self, global: Global, class: ResourceClass, kind: Kind) {
        self.places.push(Place { global, class, kind });
    }

    pub fn is_ordered(&self) -> bool {
        self.places.iter().any(|place| place.kind.is_ordered())
    }
}

/// Gives a counter to each buffer that may use one.
pub fn add_counters(module: &mut Module, resources: &[Resource], options: &Options) {
    let is_counted = |place: &&Place| matches!(place.kind, Kind::Structured(buffer) if buffer != Buffer::ReadOnly);
    for place in resources.iter().flat_map(|resource| &resource.places).filter(is_counted) {
        let (counter, buffers) = (counter_type(module), module.pointer_of(place.global).pointee);
        let counters = with_innermost(module, buffers, counter);
        let (ty, buffer) = (buffers_pointer(module, counters).unwrap_or(counter), &module.globals[place.global]);
        let name = if options.dialect == Dialect::Glslang {
            format!("{}@count", buffer.name)
        } else {
            format!("counter.var.{}", buffer.name)
        };
        let counter =
            module.globals.push(ir::GlobalData { name: name.into(), ty, span: buffer.span, ..Default::default() });
        module.globals[place.global].counter = Some(counter);
    }
}

pub fn with_innermost(module: &mut Module, ty: ir::Type, innermost: ir::Type) -> ir::Type {
    let ir::TypeData::Array { element, length } = module.types.get(ty) else { return innermost };
    let element = with_innermost(module, element, innermost);
    module.array_of(element, length)
}

/// The counters that the code uses, in the order in which DXC meets them: callers before callees.
fn counters_in_use(module: &Module) -> Vec<Global> {
    let (mut functions, mut counters, mut next) = (module.roots().collect::<Vec<_>>(), Vec::new(), 0);
    let all: HashSet<_> = module.globals.values().filter_map(|data| data.counter).collect();
    let (mut seen_functions, mut seen_counters) = (HashSet::default(), HashSet::default());
    while let Some(function) = functions.get(next).map(|&id| &module.functions[id]).filter(|_| !all.is_empty()) {
        let mentioned = function.walk().flat_map(|inst| function.operands(inst)).filter_map(|it| it.as_global());
        counters.extend(mentioned.filter(|&global| all.contains(&global) && seen_counters.insert(global)));
        functions.extend(module.callees(function).filter(|&callee| seen_functions.insert(callee)));
        next += 1;
    }
    counters
}

struct Binder<'a> {
    module: &'a mut Module,
    options: &'a Options,
    used: SideTable<Global, bool>,
    taken: HashSet<Binding>,
    /// For a set and a binding in it, the first from there on that may still be free.
    lowest_free: HashMap<(u32, u32), u32>,
    counts_elements: bool,
}

pub fn assign(module: &mut Module, resources: &[Resource], options: &Options) -> Result<()> {
    let used = module.globals_used(module.functions.handles());
    let counts_elements = options.dialect == Dialect::Dxc && resources.iter().any(|it| it.role == Role::Struct);
    let mut binder =
        Binder { module, options, used, taken: HashSet::default(), lowest_free: HashMap::default(), counts_elements };
    let (heaps, declared): (Vec<_>, Vec<_>) =
        resources.iter().partition(|it| matches!(it.role, Role::ResourceHeap | Role::SamplerHeap));
    let mut implicit = Vec::new();
    for &resource in &declared {
        let slot = binder.explicit(resource)?;
        slot.inspect(|&slot| binder.bind(resource, slot));
        implicit.push((resource, slot.is_none()));
        if let Some((binding, counter)) =
            resource.counter_binding.zip(resource.places.first().and_then(|it| binder.needed_counter(it)))
        {
            binder.take(counter, Slot { set: slot.map_or(binder.set_of(resource), |slot| slot.set), binding });
        }
    }
    let heap_slots = [options.resource_heap_slot, options.sampler_heap_slot, options.counter_heap_slot];
    binder.taken.extend(heap_slots.into_iter().flatten().map(|Slot { set, binding }| Binding { set, binding }));
    for (resource, is_implicit) in implicit {
        if is_implicit {
            let slot = binder.free_slot_for(resource);
            binder.bind(resource, slot);
        }
        resource.places.iter().filter(|place| place.always_counts()).for_each(|place| binder.bind_counter(place));
    }
    let places = declared.iter().flat_map(|resource| &resource.places);
    let owners: HashMap<_, _> =
        places.filter_map(|place| Some((binder.module.globals[place.global].counter?, place))).collect();
    counters_in_use(binder.module)
        .iter()
        .filter_map(|counter| owners.get(counter))
        .for_each(|place| binder.bind_counter(place));
    binder.bind_heaps(&heaps, heap_slots);
    binder.drop_unused();
    Ok(())
}

impl Binder<'_> {
    fn set_of(&self, resource: &Resource) -> u32 {
        resource.set.or(resource.space).unwrap_or(self.options.default_set)
    }

    /// The class by which `place` is shifted.
    fn class_of(&self, place: &Place) -> ResourceClass {
        match (place.kind, place.class) {
            _ if self.options.dialect == Dialect::Dxc || self.options.shift_by_register_class => place.class,
            (Kind::Texture(_), ResourceClass::UnorderedAccess) => ResourceClass::Image,
            (Kind::Texture(_) | Kind::AccelerationStructure, _)
            | (_, ResourceClass::Sampler | ResourceClass::ConstantBuffer) => place.class,
            _ => ResourceClass::StorageBuffer,
        }
    }

    /// The slot that the source or the options ask for.
    fn explicit(&self, resource: &Resource) -> Result<Option<Slot>> {
        let (options, space) = (self.options, resource.space.unwrap_or(self.options.default_set));
        if resource.role == Role::Globals && options.globals_slot.is_some() {
            return Ok(options.globals_slot);
        }
        if !options.registers.is_empty() {
            let listed = resource
                .register
                .and_then(|(class, number)| options.registers.iter().rfind(|it| it.0 == (class, number, space)));
            let missing =
                || Diagnostic::error(resource.span, "once one register is given a binding, every resource needs one");
            return listed.map(|&(_, slot)| Some(slot)).ok_or_else(missing);
        }
        let is_lax = options.dialect == Dialect::Glslang;
        let own_class = resource.places.first().map(|place| self.class_of(place));
        Ok(match (resource.binding, resource.register) {
            (Some(binding), _) => {
                let set = resource.set.or(resource.space.filter(|_| is_lax)).unwrap_or(options.default_set);
                let shift = own_class.filter(|_| is_lax).map_or(0, |class| options.shift_of(class, set));
                Some(Slot { set, binding: binding.saturating_add(shift) })
            }
            (None, Some((class, number))) => {
                let class = if resource.is_combined {
                    ResourceClass::Texture
                } else {
                    own_class.filter(|_| is_lax).unwrap_or(class)
                };
                Some(Slot {
                    set: self.set_of(resource),
                    binding: number.saturating_add(options.shift_of(class, space)),
                })
            }
            (None, None) => None,
        })
    }

    fn take(&mut self, global: Global, Slot { set, binding }: Slot) {
        self.module.globals[global].binding = Some(Binding { set, binding });
        self.taken.insert(Binding { set, binding });
    }

    fn bind(&mut self, resource: &Resource, first: Slot) {
        let step = u32::from(self.maps_freely() || resource.register.is_some() || resource.binding.is_some());
        let mut binding = first.binding;
        for place in &resource.places {
            self.take(place.global, Slot { binding, ..first });
            let end = binding.saturating_add(step * self.width(place));
            self.taken.extend((binding..end).map(|binding| Binding { set: first.set, binding }));
            binding = end;
        }
    }

    /// Once a file has a struct of resources, DXC reserves a binding for each element of every array.
    fn width(&self, place: &Place) -> u32 {
        let pointee = self.module.pointer_of(place.global).pointee;
        let count =
            self.module.part_count(pointee).filter(|_| self.counts_elements && self.module.types.is_array(pointee));
        count.unwrap_or(1).min(1 << 16)
    }

    /// Unless it is asked to, glslang leaves a resource without a register at binding 0.
    fn maps_freely(&self) -> bool {
        self.options.dialect == Dialect::Dxc || self.options.auto_map_bindings
    }

    fn free_slot_for(&mut self, resource: &Resource) -> Slot {
        let set = self.set_of(resource);
        let is_shifted =
            self.options.shift_implicit_bindings || self.options.dialect == Dialect::Glslang && self.maps_freely();
        let least = resource
            .places
            .first()
            .filter(|_| is_shifted)
            .map_or(0, |place| self.options.shift_of(self.class_of(place), set));
        self.free_slot(set, least, resource.places.iter().map(|place| self.width(place)).fold(0, u32::saturating_add))
    }

    /// The first of `count` free bindings in a row.
    fn free_slot(&mut self, set: u32, least: u32, count: u32) -> Slot {
        let lowest = self.lowest_free.entry((set, least)).or_insert(least);
        while *lowest < u32::MAX && self.taken.contains(&Binding { set, binding: *lowest }) {
            *lowest += 1;
        }
        let mut first = *lowest;
        while let Some(taken) =
            (first..first.saturating_add(count)).find(|&binding| self.taken.contains(&Binding { set, binding }))
        {
            first = taken + 1;
        }
        Slot { set, binding: if self.maps_freely() { first } else { 0 } }
    }

    fn needed_counter(&self, place: &Place) -> Option<Global> {
        self.module.globals[place.global].counter.filter(|&counter| place.always_counts() || self.used[counter])
    }

    fn bind_counter(&mut self, place: &Place) {
        let counter = self.needed_counter(place).filter(|&counter| self.module.globals[counter].binding.is_none());
        if let Some((counter, Binding { set, .. })) = counter.zip(self.module.globals[place.global].binding) {
            let least = if self.options.shift_implicit_bindings { self.options.shift_of(place.class, set) } else { 0 };
            let slot = self.free_slot(set, least, 1);
            self.take(counter, slot);
        }
    }

    fn bind_heaps(&mut self, heaps: &[&Resource], slots: [Option<Slot>; 3]) {
        let of_role =
            |role| heaps.iter().filter(move |it| it.role == role).flat_map(|it| &it.places).map(|place| place.global);
        let counters = of_role(Role::ResourceHeap)
            .filter_map(|heap| self.module.globals[heap].counter)
            .filter(|&it| self.used[it]);
        let groups: [Vec<_>; 3] =
            [of_role(Role::ResourceHeap).collect(), of_role(Role::SamplerHeap).collect(), counters.collect()];
        for (globals, slot) in groups.into_iter().zip(slots) {
            let slot = slot.unwrap_or_else(|| self.free_slot(self.options.default_set, 0, 1));
            globals.into_iter().for_each(|global| self.take(global, slot));
        }
    }

    fn drop_unused(&mut self) {
        let mut kept = self.used.clone();
        self.module.entry_points.iter().flat_map(|entry| &entry.interface).for_each(|&global| kept[global] = true);
        for (global, data) in self.module.globals.iter() {
            let is_bound = data.binding.is_some() || self.module.pointer_of(global).space == Space::PushConstant;
            kept[global] |= self.options.preserve_bindings && is_bound;
        }
        self.module.retain_globals(|global, _| kept[global]);
    }
}
