//! Gives each resource its register, and keeps apart those in use that would share one.
//!
//! Vulkan lets several variables view one descriptor, and an array of any length takes one binding. Direct3D allows
//! neither. Views of one type become one variable, as all views of a byte-address buffer do. Any other view moves to the
//! end of its space, and an array without a length that would cover something moves to a space of its own.

use base::{Diagnostic, HashMap, Result, SideTable, Warning};
use ir::{Access, Global, Module, Register, RegisterClass, ResourceKind, Type, Value};

use super::bindings::{is_flattened, is_open_block, kind_of};
use super::{Options, RegisterKind, was_read_for_direct3d};
use crate::ResourceClass;
use crate::slots::{Policy, Request, Slots, Table, describe, is_unbounded, slot_count};

#[derive(Default)]
pub struct Registers {
    /// The same as the globals' registers, unless Vulkan's attributes stand beside those.
    pub slots: Slots,
    /// For a view that another stands in for, that other.
    pub first_views: HashMap<Global, Global>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Bound {
    register: Register,
    global: Global,
}

/// A view that another will stand in for is no longer `used`.
pub fn assign(
    module: &mut Module,
    used: &mut SideTable<Global, bool>,
    common: &crate::Options,
    options: &Options,
) -> Result<Registers> {
    let mut registers = Registers::default();
    registers
        .slots
        .assign(module, common, |global, class| request(module, global, class, options))?;
    let mut resources = Vec::new();
    for (global, data) in module.globals.iter_mut() {
        data.register = None;
        if let Some(slot) = registers.slots.get(global)
            && let Some(resource) = &data.resource
        {
            let space = if options.has_spaces() { slot.space.unwrap_or(0) } else { 0 };
            let register = Register { class: resource.class, space, number: slot.index };
            data.register = Some(register);
            resources.push(Bound { register, global });
        }
    }
    resources.sort();
    if resources.windows(2).any(|pair| covers(module, pair[0], pair[1].register)) {
        registers.first_views = merge_views(module, &resources, used);
        // The source's own registers overlap only where one of the two is dead, which DXC allows.
        if !was_read_for_direct3d(module) {
            for moved in find_moves(module, &resources, used) {
                relocate(module, &mut registers, moved, options);
            }
        }
    }
    if !options.has_spaces() && !options.vulkan_attributes {
        check_fixed_tables(module, used, options)?;
    }
    Ok(registers)
}

fn request(module: &Module, global: Global, class: ResourceClass, options: &Options) -> Option<Request> {
    let register_class = module.globals[global].resource.as_ref()?.class;
    if options.vulkan_attributes {
        let request = Request { table: Table::Bindings, policy: Policy::Descriptors };
        return (class != ResourceClass::PushConstants).then_some(request);
    }
    let (table, kind) = match register_class {
        RegisterClass::ConstantBuffer => (Table::UniformBuffers, RegisterKind::ConstantBuffer),
        RegisterClass::Sampler => (Table::Samplers, RegisterKind::Sampler),
        RegisterClass::ShaderResource => (Table::Textures, RegisterKind::ShaderResource),
        RegisterClass::UnorderedAccess => (Table::Images, RegisterKind::UnorderedAccess),
    };
    let is_automatic = |kind| options.automatic_registers.contains(&kind);
    let is_unbound = module.globals[global].binding.is_none();
    if is_automatic(kind) || is_unbound && is_automatic(RegisterKind::Unbound) || is_flattened(module, global, options)
    {
        return None;
    }
    let policy = if options.has_spaces() { Policy::Spaces } else { Policy::FlatBindings };
    Some(Request { table, policy })
}

fn in_one_table(left: Register, right: Register) -> bool {
    left.class == right.class && left.space == right.space
}

/// The number after the last that a resource with a length takes.
fn end_of(module: &Module, bound: Bound) -> u32 {
    bound.register.number.saturating_add(slot_count(module, bound.global))
}

/// Whether the `first` resource reaches as far as the `later` register.
fn covers(module: &Module, first: Bound, later: Register) -> bool {
    in_one_table(first.register, later) && (is_unbounded(module, first.global) || later.number < end_of(module, first))
}

/// Lets the first of the views that have one register and one type stand in for the others.
fn merge_views(
    module: &mut Module,
    resources: &[Bound],
    used: &mut SideTable<Global, bool>,
) -> HashMap<Global, Global> {
    let mut firsts = HashMap::default();
    let mut first_views = HashMap::default();
    for &Bound { register, global } in resources {
        if !used[global] || is_open_block(module, global) {
            continue;
        }
        let kind = kind_of(module, global);
        let mut ty = module.pointer_of(global).pointee;
        let mut layout = module.pointer_of(global).layout;
        if kind == Some(ResourceKind::ByteAddress) {
            ty = module.with_innermost(ty, Type::U32);
            layout = None;
        }
        // Under shader model 5.0, registers have lost their spaces, but bindings have not.
        let data = &module.globals[global];
        let first = *firsts.entry((register, data.binding, kind, ty, layout)).or_insert(global);
        if first != global {
            let sharing = data.access & (Access::COHERENT | Access::VOLATILE);
            module.globals[first].access |= sharing;
            first_views.insert(global, first);
            used[global] = false;
        }
    }
    first_views
}

/// Makes the code use the views that stand in for others. Comes when the two have one type in the IR too.
pub fn use_first_views(module: &mut Module, registers: &Registers) {
    if registers.first_views.is_empty() {
        return;
    }
    for operand in module.functions.values_mut().flat_map(ir::Function::all_operands_mut) {
        if let Some(&first) = operand.as_global().and_then(|global| registers.first_views.get(&global)) {
            *operand = Value::Global(first);
        }
    }
}

/// The resources in use that cannot stay where they are, each with a free register.
fn find_moves(module: &Module, resources: &[Bound], used: &SideTable<Global, bool>) -> Vec<Bound> {
    let mut last_space = resources.iter().map(|bound| bound.register.space).max().unwrap_or(0);
    let mut moves = Vec::new();
    for table in resources.chunk_by(|left, right| in_one_table(left.register, right.register)) {
        let in_use = table.iter().copied().filter(|bound| used[bound.global]);
        let (unbounded, bounded): (Vec<_>, Vec<_>) = in_use.partition(|bound| is_unbounded(module, bound.global));

        let mut first_free = table.iter().map(|&bound| end_of(module, bound)).max().unwrap_or(0);
        let mut end_of_kept = 0;
        let mut end_of_moved = 0;
        for bound in bounded {
            if bound.register.number >= end_of_kept {
                end_of_kept = end_of(module, bound);
                continue;
            }
            let moved = Bound { register: Register { number: first_free, ..bound.register }, ..bound };
            moves.push(moved);
            first_free = end_of(module, moved);
            end_of_moved = first_free;
        }

        // One array without a length fits after all the rest.
        let mut has_room = true;
        for bound in unbounded {
            if has_room && bound.register.number >= end_of_kept.max(end_of_moved) {
                has_room = false;
                continue;
            }
            last_space = last_space.saturating_add(1);
            moves.push(Bound { register: Register { space: last_space, number: 0, ..bound.register }, ..bound });
        }
    }
    moves
}

fn relocate(module: &mut Module, registers: &mut Registers, Bound { register, global }: Bound, options: &Options) {
    module.globals[global].register = Some(register);
    // Vulkan goes by the attributes, which stay.
    if options.vulkan_attributes {
        return;
    }
    registers.slots.relocate(global, register.space, register.number);
    let name = describe(module, global);
    let problem = if is_unbounded(module, global) {
        format!("{name} has no length, so it would cover another's register")
    } else if kind_of(module, global) == Some(ResourceKind::ComparisonSampler) {
        format!("{name} compares depths, and in Direct3D such a sampler does nothing else")
    } else {
        format!("{name} would share a register with a resource of another type")
    };
    let warning = Diagnostic::warning(Warning::Binding, module.globals[global].span, problem);
    registers.warnings.push(warning.hint(format!("bind it at `{register}`")));
}

/// The shader models without spaces have Direct3D 11's fixed tables of slots.
fn check_fixed_tables(module: &Module, used: &SideTable<Global, bool>, options: &Options) -> Result<()> {
    for (global, data) in module.globals.iter().filter(|&(global, _)| used[global]) {
        let Some(register) = data.register else { continue };
        let count = match register.class {
            RegisterClass::ConstantBuffer => 14,
            RegisterClass::Sampler => 16,
            RegisterClass::ShaderResource => 128,
            RegisterClass::UnorderedAccess => 64,
        };
        let end = end_of(module, Bound { register, global });
        if end > count {
            let name = describe(module, global);
            let letter = register.class.letter();
            let message =
                format!("{name} needs {letter}{}, and {} stops at {letter}{}", end - 1, options.version, count - 1);
            return Err(Diagnostic::error(data.span, message).hint("remap it, or use shader model 5.1"));
        }
    }
    Ok(())
}
