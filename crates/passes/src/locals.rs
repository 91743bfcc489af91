//! What is known of variables: which are only used whole, which an instruction writes, and which never change.

use base::{HashSet, SideTable};
use ir::{
    Access, Binding, BuiltIn, Flags, Function, Global, Inst, Local, Module, Op, Space, TypeData, Value, ValueTable,
};
use spirv::SourceLanguage;

/// The locals whose address goes nowhere but into plain loads and stores, so that their values can be tracked.
pub fn whole_locals(module: &Module, function: &Function) -> SideTable<Local, bool> {
    let mut whole = SideTable::with_len(function.locals.len());
    if function.locals.is_empty() {
        return whole;
    }
    let mut escapes = ValueTable::new(function, false, false);
    for inst in function.walk() {
        let data = &function[inst];
        let is_access = matches!(data.op, Op::Load | Op::Store) & !data.attributes.flags.contains(Flags::VOLATILE);
        function.visit_operands(inst, |operand, is_first| escapes[operand] |= !(is_access & is_first));
    }
    for (local, data) in function.locals.iter() {
        whole[local] = !escapes[local.into()] && module.types.get(module.types.pointee(data.ty)) != TypeData::RayQuery;
    }
    whole
}

/// The locals that `construct` might write, sorted.
pub fn written_in(function: &Function, construct: Inst) -> Vec<Local> {
    let mut written = Vec::new();
    for inst in ir::Walk::new(function, &[construct]) {
        match function[inst].op {
            Op::Store => {
                if let Value::Local(local) = function.root(function.operands(inst)[0]) {
                    written.push(local);
                }
            }
            Op::StoreLanes(_) | Op::Atomic(..) | Op::Call(_) | Op::Raw(_) | Op::Native(_) => {
                written.extend(written_by(function, inst));
            }
            _ => {}
        }
    }
    written.sort_unstable();
    written.dedup();
    written
}

/// The locals that `inst` itself might write.
pub(crate) fn written_by(function: &Function, inst: Inst) -> impl Iterator<Item = Local> {
    let count = match function[inst].op {
        Op::Store | Op::Atomic(..) => 1,
        Op::Call(_) | Op::Raw(_) | Op::Native(_) | Op::StoreLanes(_) => usize::MAX,
        _ => 0,
    };
    function
        .operands(inst)
        .iter()
        .take(count)
        .filter_map(|&operand| function.root(operand).as_local())
}

/// Whether what `pointer` leads to stays the same while the invocation runs.
pub fn is_immutable(module: &Module, function: &Function, pointer: Value) -> bool {
    let Value::Global(global) = function.root(pointer) else { return false };
    let data = &module.globals[global];
    match module.pointer_of(global).space {
        Space::Input => {
            !matches!(data.io.built_in, Some(BuiltIn::HelperInvocation | BuiltIn::RayTmaxKHR))
                && !data.access.contains(Access::VOLATILE)
        }
        Space::Uniform | Space::UniformConstant | Space::PushConstant => true,
        Space::Private => data.access == Access::READ_ONLY,
        // GLSL lets the memory of a `readonly` buffer be written through another, unless it is also `restrict`.
        Space::StorageBuffer => {
            let forbids_aliases = matches!(module.origin.language, SourceLanguage::HLSL | SourceLanguage::WGSL);
            let is_alone = data.access.contains(Access::RESTRICT) || forbids_aliases;
            is_alone && data.access - Access::RESTRICT == Access::READ_ONLY
        }
        _ => false,
    }
}

/// Marks a read-only buffer as aliased if it shares its binding with one that can be written.
pub(crate) fn mark_second_views(module: &mut Module) {
    let buffers: Vec<Global> = module
        .globals
        .handles()
        .filter(|&global| module.pointer_of(global).space == Space::StorageBuffer)
        .collect();
    let (read_only, writable): (Vec<Global>, Vec<Global>) = buffers
        .into_iter()
        .partition(|&global| module.globals[global].access.contains(Access::READ_ONLY));
    let written: HashSet<Binding> = writable
        .into_iter()
        .filter_map(|global| module.globals[global].binding)
        .collect();
    for global in read_only {
        let data = &mut module.globals[global];
        if data.binding.is_some_and(|binding| written.contains(&binding)) && !data.access.contains(Access::RESTRICT) {
            data.access |= Access::ALIASED;
        }
    }
}
