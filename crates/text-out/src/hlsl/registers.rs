//! Gives each resource its register, and keeps apart those in use that would share one.
//!
//! Vulkan lets several variables view one descriptor, and an array of any length takes one binding. Direct3D allows
//! neither. Views of one type become one variable, as all views of a byte-address buffer do. Any other view moves to the
//! end of its space, and an array without a length that would cover something moves to a space of its own.

use base::{Diagnostic, HashMap, Result, SideTable};
use ir::{Access, Global, Module, TypeData, Value};

use super::pipeline::Raised;
use super::{Options, Version};
use raise::ResourceClass;
use raise::slots::{Policy, Request, Table, describe, slot_count};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register {
    pub letter: char,
    pub space: u32,
    pub index: u32,
}

impl std::fmt::Display for Register {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.space {
            0 => write!(f, "register({}{})", self.letter, self.index),
            space => write!(f, "register({}{}, space{space})", self.letter, self.index),
        }
    }
}

pub fn assign(module: &mut Module, raised: &mut Raised, common: &raise::Options, options: &Options) -> Result<()> {
    let policy = match options.version {
        _ if options.vulkan_attributes => Policy::Descriptors,
        Version(5, 0) => Policy::FlatBindings,
        _ => Policy::Spaces,
    };
    raised.slots.assign(module, common, |global, class| {
        let is_pushed = class == ResourceClass::PushConstants && options.vulkan_attributes;
        let table = match letter(module, global, class) {
            _ if policy == Policy::Descriptors => Table::Bindings,
            'b' => Table::UniformBuffers,
            's' => Table::Samplers,
            'u' => Table::Images,
            _ => Table::Textures,
        };
        (!is_pushed).then_some(Request { table, policy })
    })?;

    let mut resources = Vec::new();
    for global in module.globals.handles() {
        let Some(slot) = raised.slots.get(global) else { continue };
        let space = if options.version == Version(5, 0) { 0 } else { slot.space.unwrap_or(0) };
        let register = Register { letter: letter(module, global, slot.class), space, index: slot.index };
        raised.registers[global] = Some(register);
        resources.push((register, global));
    }
    resources.sort();
    // Direct3D's compilers do not mind what is unused, but finding that out takes a walk through all the code.
    if resources.windows(2).any(|pair| covers(module, pair[0], pair[1].0)) {
        merge_views(module, raised, &resources);
        for (global, register) in find_moves(module, &resources) {
            relocate(module, raised, global, register, options);
        }
    }
    Ok(())
}

/// The letter of the register that holds `global`.
fn letter(module: &Module, global: Global, class: ResourceClass) -> char {
    match class {
        ResourceClass::UniformBuffer | ResourceClass::PushConstants => 'b',
        ResourceClass::StorageBuffer if !module.globals[global].access.contains(Access::READ_ONLY) => 'u',
        ResourceClass::StorageTexture => 'u',
        ResourceClass::Sampler => 's',
        _ => 't',
    }
}

fn is_unbounded(module: &Module, global: Global) -> bool {
    matches!(module.types.get(module.pointer_of(global).pointee), TypeData::Array { length: None, .. })
}

fn in_one_table(left: Register, right: Register) -> bool {
    (left.letter, left.space) == (right.letter, right.space)
}

/// Whether the resource that starts at `first` reaches as far as the `later` register.
fn covers(module: &Module, (first, global): (Register, Global), later: Register) -> bool {
    in_one_table(first, later)
        && (is_unbounded(module, global) || later.index - first.index < slot_count(module, global))
}

/// Makes the code use only the first of the views that have one register and one type.
fn merge_views(module: &mut Module, raised: &Raised, resources: &[(Register, Global)]) {
    let used = module.globals_used(module.functions.handles());
    let mut firsts = HashMap::default();
    let mut merged = SideTable::<Global, Option<Global>>::default();
    for &(register, global) in resources.iter().filter(|(_, global)| used[*global]) {
        // Under shader model 5.0, registers have lost their spaces, but bindings have not.
        let data = &module.globals[global];
        let first = *firsts.entry((register, data.binding, data.ty, raised.compares[global])).or_insert(global);
        let sharing = data.access & (Access::COHERENT | Access::VOLATILE);
        module.globals[first].access |= sharing;
        merged[global] = Some(first);
    }
    for operand in module.functions.values_mut().flat_map(ir::Function::all_operands_mut) {
        if let Some(first) = operand.as_global().and_then(|global| merged[global]) {
            *operand = Value::Global(first);
        }
    }
}

/// The resources in use that cannot stay where they are, each with a free register.
fn find_moves(module: &Module, resources: &[(Register, Global)]) -> Vec<(Global, Register)> {
    let used = module.globals_used(module.functions.handles());
    let end_of = |&(register, global): &(Register, Global)| register.index.saturating_add(slot_count(module, global));
    let mut last_space = resources.iter().map(|(register, _)| register.space).max().unwrap_or(0);
    let mut moves = Vec::new();
    for table in resources.chunk_by(|left, right| in_one_table(left.0, right.0)) {
        let in_use = table.iter().filter(|(_, global)| used[*global]);
        let (unbounded, bounded): (Vec<_>, Vec<_>) = in_use.partition(|(_, global)| is_unbounded(module, *global));

        let mut first_free = table.iter().map(end_of).max().unwrap_or(0);
        let (mut end_of_kept, mut end_of_moved) = (0, 0);
        for resource @ &(register, global) in bounded {
            if register.index >= end_of_kept {
                end_of_kept = end_of(resource);
                continue;
            }
            moves.push((global, Register { index: first_free, ..register }));
            first_free = first_free.saturating_add(slot_count(module, global));
            end_of_moved = first_free;
        }

        let mut has_room = true;
        for &(register, global) in unbounded {
            if has_room && register.index >= end_of_kept.max(end_of_moved) {
                has_room = false;
                continue;
            }
            last_space = last_space.saturating_add(1);
            moves.push((global, Register { space: last_space, index: 0, ..register }));
        }
    }
    moves
}

fn relocate(module: &Module, raised: &mut Raised, global: Global, register: Register, options: &Options) {
    raised.registers[global] = Some(register);
    // Vulkan goes by the attributes, which stay.
    if options.vulkan_attributes {
        return;
    }
    raised.slots.relocate(global, register.space, register.index);
    let name = describe(module, global);
    let problem = match raised.compares[global] {
        _ if is_unbounded(module, global) => format!("{name} has no length, so it would cover another's register"),
        true => format!("{name} compares depths, and in Direct3D such a sampler does nothing else"),
        false => format!("{name} would share a register with a resource of another type"),
    };
    let warning = Diagnostic::warning(module.globals[global].span, problem);
    raised.warnings.push(warning.hint(format!("bind it at `{register}`")));
}
