//! Which locals are only ever loaded and stored whole.

use base::SideTable;
use ir::{Flags, Function, Local, Module, Op, TypeData};

/// The locals whose address goes nowhere but into plain loads and stores, so that their values can be tracked.
pub fn whole_locals(module: &Module, function: &Function) -> SideTable<Local, bool> {
    let mut whole = SideTable::with_len(function.locals.len());
    for (local, data) in function.locals.iter() {
        whole[local] = module.types.get(module.types.pointee(data.ty)) != TypeData::RayQuery;
    }
    for inst in function.walk() {
        let data = &function[inst];
        let is_access = matches!(data.op, Op::Load | Op::Store) && !data.attributes.flags.contains(Flags::VOLATILE);
        function
            .operands(inst)
            .iter()
            .skip(is_access.into())
            .filter_map(|it| it.as_local())
            .for_each(|it| whole[it] = false);
    }
    whole
}
