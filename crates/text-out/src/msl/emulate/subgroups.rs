//! Subgroups that are not Metal's SIMD groups: of a fixed size, or of one thread.
//!
//! ```text
//! subgroupAdd(x) + subgroupExclusiveMul(y)      =>      x + 1
//! ```

use base::Result;
use ir::{Builder, BuiltIn, Inst, Module, Op, Rewrite, Scalar, Scan, Scope, Type};
use raise::combiners::identity;
use raise::load_built_in;

use crate::msl::{Options, Subgroups};

/// Comes after all that may ask for a subgroup's size or a thread's place in it.
pub fn emulate(module: &mut Module, options: &Options) -> Result<()> {
    let size = match options.subgroups {
        Subgroups::Single => Some(1),
        Subgroups::Quad => Some(4),
        Subgroups::Simd => options.subgroup_size.map(u32::from),
    };
    let Some(size) = size else { return Ok(()) };
    let is_alone = options.subgroups == Subgroups::Single;
    raise::replace_built_ins(module, |b, kind| {
        Ok(match kind {
            BuiltIn::SubgroupSize => Some(b.number(size)),
            BuiltIn::SubgroupLocalInvocationId if is_alone => Some(b.number(0u32)),
            BuiltIn::SubgroupId if is_alone => Some(load_built_in(b, BuiltIn::LocalInvocationIndex, Type::U32)),
            BuiltIn::NumSubgroups if is_alone => {
                let size = load_built_in(b, BuiltIn::WorkgroupSize, Type::vector(Scalar::U32, 3));
                let [x, y, z] = [0, 1, 2].map(|lane| b.extract(size, lane));
                let area = b.op(Op::Mul, &[x, y]);
                Some(b.op(Op::Mul, &[area, z]))
            }
            _ => None,
        })
    })?;
    if is_alone {
        module.rewrite(|b, inst| Ok(alone(b, inst)))?;
    }
    Ok(())
}

fn alone(b: &mut Builder<'_>, inst: Inst) -> Rewrite {
    let ir::InstData { op, ty, .. } = b.function[inst];
    Rewrite::Replace(match (op, b.function.operands(inst)) {
        (Op::Elect, _) => b.number(true),
        (Op::Ballot, &[vote]) => {
            let bit = b.convert(vote, Scalar::U32);
            b.resize(bit, 4)
        }
        (Op::Subgroup(combiner, Scan::Exclusive), _) => {
            b.constant(ty, identity(combiner, ty.scalar().unwrap_or(Scalar::U32)))
        }
        (Op::VoteAll | Op::VoteAny | Op::BroadcastFirst | Op::Broadcast | Op::Subgroup(..), &[own, ..]) => own,
        (Op::Shuffle | Op::ShuffleXor | Op::ShuffleUp | Op::ShuffleDown, &[own, ..]) => own,
        (Op::Barrier { execution: None | Some(Scope::Subgroup), memory: Scope::Subgroup, .. }, _) => {
            return Rewrite::Remove;
        }
        (Op::Barrier { execution: Some(Scope::Subgroup), memory, semantics }, _) => {
            b.function[inst].op = Op::Barrier { execution: None, memory, semantics };
            return Rewrite::Keep;
        }
        _ => return Rewrite::Keep,
    })
}
