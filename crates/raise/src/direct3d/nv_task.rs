//! NVIDIA's own task shaders, which have outputs: the number of workgroups, and the parts of the payload.
//!
//! ```text
//! taskNV out Work { .. } work;      =>      groupshared Work work;  groupshared uint count;
//! gl_TaskCountNV = 4;                       count = 4;  ...  barrier();  DispatchMesh(count, 1, 1, work);
//! ```

use base::Result;
use ir::{Builder, BuiltIn, Global, Module, Scalar, Space, Stage, Type, Value};

use super::staging::wait_for_workgroup;
use crate::Record;

/// Makes the shader an ordinary task shader with a payload, and gives the variable that holds its number of workgroups.
pub fn gather_outputs(module: &mut Module) -> Result<Global> {
    const PAYLOAD: Space = Space::TaskPayloadWorkgroupEXT;
    module.entry_points[0].stage = Stage::Task;
    let count = crate::built_in(module, BuiltIn::TaskCountNV, Space::Output, Type::U32);
    crate::move_to(module, count, Space::Workgroup);
    let is_output = |global: &Global| module.pointer_of(*global).space == Space::Output;
    let parts: Vec<Global> = module.globals.handles().filter(is_output).collect();
    crate::move_all_to(module, &parts, PAYLOAD);
    if parts.len() > 1 {
        let (name, type_name) = ("payload".into(), "Payload".into());
        crate::gather(module, Record { name, type_name, space: PAYLOAD, globals: &parts, vertices: None })?;
    }
    Ok(count)
}

/// `dispatch` emits the target's call for so many groups.
pub fn dispatch(module: &mut Module, count: Global, dispatch: impl Fn(&mut Builder<'_>, [Value; 3])) -> Result<()> {
    crate::at_the_end(module, |b| {
        // Any invocation may have written the count.
        wait_for_workgroup(b);
        let (count, one) = (b.load(count.into()), b.number(1u32));
        let count = b.convert(count, Scalar::U32);
        dispatch(b, [count, one, one]);
        Ok(())
    })
}
