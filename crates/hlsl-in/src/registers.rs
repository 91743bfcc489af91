//! Gives each resource the register that DXC gives it in DXIL.
//!
//! A register that the source names is kept. The others are numbered by class and by space, and only once the optimizer
//! has dropped what is dead: a dead resource takes no number, and does not hold the one that it names.
//!
//! ```text
//! Texture2D a;  Texture2D b : register(t0);  Texture2D unused;  Texture2D c;      =>      t1, t0, none, t2
//! ```

use base::{HashMap, Result, SideTable};
use ir::{Global, Heap, Module, Register, RegisterClass, ResourceKind, ResourceRole, TypeData};

use crate::bindings::{Place, declarations, places};

/// Comes before the unused resources are dropped, since those of a struct move the members that follow them.
/// `default_space` is for those that name neither a register nor a space.
pub fn assign(module: &mut Module, default_space: u32) -> Result<()> {
    let mut places = places(module);
    for place in &places {
        if place.resource.role == ResourceRole::Heap {
            module.globals[place.global].heap = Some(Heap { stride: 0 });
        }
    }
    places.retain(|place| place.resource.role != ResourceRole::Heap);
    for declaration in declarations(&places) {
        keep_named(module, declaration);
    }
    if places.iter().all(|place| module.globals[place.global].register.is_some()) {
        return Ok(());
    }

    let first_uses = find_live(module, &places, default_space)?;
    places.sort_by_key(|place| turn(place, first_uses[place.global]));
    let (live, dead): (Vec<_>, Vec<_>) = places.into_iter().partition(|place| first_uses[place.global].is_some());
    // Our output may still mention a dead resource, so that gets a register too, where it disturbs nothing.
    let mut tables = Tables::default();
    tables.number(module, &live, default_space);
    tables.number(module, &dead, default_space);
    Ok(())
}

/// The members of a struct, or the elements of a flattened array, follow one another from the register of their class.
fn keep_named(module: &mut Module, declaration: &[Place]) {
    let mut passed = [0u32; RegisterClass::ALL.len()];
    for &Place { global, resource } in declaration {
        let class = resource.class;
        if let Some((written, first)) = resource.request.register
            // A struct's register is for one class. Any other differs only where Direct3D 9 had textures in samplers'.
            && (written == class || resource.role != ResourceRole::Member)
        {
            let passed = &mut passed[class as usize];
            let space = resource.request.space.unwrap_or(0);
            module.globals[global].register = Some(Register { class, space, number: first.saturating_add(*passed) });
            *passed = passed.saturating_add(register_count(module, global).unwrap_or(1));
        }
    }
}

/// When DXC comes to a resource. Those that are equal in this go in the order of their declarations.
fn turn(place: &Place, first_use: Option<u32>) -> (u32, Option<u32>) {
    match (place.resource.role, place.resource.kind) {
        (ResourceRole::LooseUniforms, _) => (0, None),
        (_, ResourceKind::TextureBuffer) => (3, None),
        (ResourceRole::Member, _) => (2, first_use),
        _ => (1, None),
    }
}

/// Numbers the globals that code uses, in the order in which it does. A buffer is used if its counter is.
fn first_uses(module: &Module) -> SideTable<Global, Option<u32>> {
    let mut first_uses = SideTable::<Global, Option<u32>>::default();
    let mut next = 0;
    for function in module.functions.values() {
        for global in function
            .walk()
            .flat_map(|inst| function.operands(inst))
            .filter_map(|it| it.as_global())
        {
            first_uses[global].get_or_insert(next);
            next += 1;
        }
    }
    for (global, data) in module.globals.iter() {
        let counts = data.counter.and_then(|counter| first_uses[counter]);
        first_uses[global] = first_uses[global].or(counts);
    }
    first_uses
}

/// The first uses that are left in optimized code.
fn find_live(module: &Module, places: &[Place], default_space: u32) -> Result<SideTable<Global, Option<u32>>> {
    let mentioned = first_uses(module);
    // Optimizing is dear, and it only matters where a resource without a register has a rival in its class and space.
    let mut has_unnumbered = HashMap::default();
    let mut is_contested = false;
    for place in places.iter().filter(|place| mentioned[place.global].is_some()) {
        let register = module.globals[place.global].register;
        let space = register.map_or_else(|| first_space(place, default_space), |register| register.space);
        if let Some(earlier) = has_unnumbered.insert((place.resource.class, space), register.is_none()) {
            is_contested |= earlier || register.is_none();
        }
    }
    if !is_contested {
        return Ok(mentioned);
    }
    let mut optimized = module.clone();
    passes::optimize(&mut optimized, passes::Goal::Speed)?;
    Ok(first_uses(&optimized))
}

/// Where a resource without a register is put, if there is room. DXC leaves `$Globals` in space 0.
fn first_space(Place { resource, .. }: &Place, default_space: u32) -> u32 {
    let otherwise = if resource.role == ResourceRole::LooseUniforms { 0 } else { default_space };
    resource.request.space.unwrap_or(otherwise)
}

/// How many registers `global` takes. An array without a length takes all that follow.
fn register_count(module: &Module, global: Global) -> Option<u32> {
    let ty = module.pointer_of(global).pointee;
    match module.types.get(ty) {
        TypeData::Array { .. } => module.part_count(ty),
        _ => Some(1),
    }
}

/// For each class and space, the registers that are taken.
#[derive(Default)]
struct Tables(HashMap<(RegisterClass, u32), Table>);

/// Ranges in ascending order, which neither overlap nor touch.
#[derive(Default)]
struct Table(Vec<std::ops::Range<u32>>);

impl Tables {
    fn number(&mut self, module: &mut Module, places: &[Place], default_space: u32) {
        for place in places {
            if let Some(Register { class, space, number }) = module.globals[place.global].register {
                self.0
                    .entry((class, space))
                    .or_default()
                    .take(number, register_count(module, place.global));
            }
        }
        for &Place { global, resource } in places {
            if module.globals[global].register.is_some() {
                continue;
            }
            let count = register_count(module, global);
            let class = resource.class;
            let mut space = first_space(&Place { global, resource }, default_space);
            // DXC refuses a resource for which an array without a length leaves no room. Ours takes the next space.
            let number = loop {
                let table = self.0.entry((class, space)).or_default();
                if let Some(number) = table.first_free(count) {
                    table.take(number, count);
                    break number;
                }
                space = space.wrapping_add(1);
            };
            module.globals[global].register = Some(Register { class, space, number });
        }
    }
}

impl Table {
    fn take(&mut self, mut start: u32, count: Option<u32>) {
        let mut end = start.saturating_add(count.unwrap_or(u32::MAX));
        let first = self.0.partition_point(|range| range.end < start);
        let last = self.0.partition_point(|range| range.start <= end);
        for range in self.0.drain(first..last) {
            start = start.min(range.start);
            end = end.max(range.end);
        }
        self.0.insert(first, start..end);
    }

    fn first_free(&self, count: Option<u32>) -> Option<u32> {
        let mut free = 0;
        for range in &self.0 {
            if count.is_some_and(|count| range.start - free >= count) {
                break;
            }
            free = range.end;
        }
        (free < u32::MAX).then_some(free)
    }
}
