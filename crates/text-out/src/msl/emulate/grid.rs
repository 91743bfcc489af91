//! Starts a dispatch at a workgroup other than the first, which Metal has no command for.
//!
//! ```text
//! gl_WorkGroupID             =>      threadgroup_position_in_grid + base
//! gl_GlobalInvocationID      =>      thread_position_in_grid + base * threads_per_threadgroup
//! ```

use base::Result;
use ir::{BuiltIn, Global, Module, Op, Scalar, Type};
use raise::load_built_in;

use crate::msl::added;

const UINT3: Type = Type::vector(Scalar::U32, 3);

/// The base is in `buffer`, or else it is the origin of the stage-in region.
pub fn add_base(module: &mut Module, buffer: Option<Global>) -> Result<()> {
    raise::replace_built_ins(module, |b, kind| {
        if !matches!(kind, BuiltIn::WorkgroupId | BuiltIn::GlobalInvocationId) {
            return Ok(None);
        }
        let mut base = match buffer {
            Some(buffer) => b.construct_with(UINT3, |b, lane| added::word(b, buffer, lane)),
            None => load_built_in(b, BuiltIn::GlobalOffset, UINT3),
        };
        if kind == BuiltIn::GlobalInvocationId {
            let size = load_built_in(b, BuiltIn::WorkgroupSize, UINT3);
            base = b.op(Op::Mul, &[base, size]);
        }
        let own = load_built_in(b, kind, UINT3);
        Ok(Some(b.op(Op::Add, &[own, base])))
    })
}
