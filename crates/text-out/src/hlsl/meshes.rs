//! What HLSL adds to Direct3D's rules for task and mesh shaders: its own calls, and a payload that is a struct.

use base::Result;
use ir::{Builder, Module, Space, Stage, Type, Value};
use raise::direct3d::{amplification, mesh, nv_task};

use super::Options;
use super::native::Native;
use super::rays::{declare_one, find_in, make_struct};

pub fn raise_task(module: &mut Module) -> Result<()> {
    let is_nv = module.entry_points[0].stage == Stage::TaskNv;
    let nv_count = if is_nv { Some(nv_task::gather_outputs(module)?) } else { None };
    let payload = declare_one(module, Space::TaskPayloadWorkgroupEXT);
    let dispatch = |b: &mut Builder<'_>, [x, y, z]: [Value; 3]| {
        Native::DispatchMesh.emit(b, Type::VOID, &[x, y, z, payload.into()]);
    };
    match nv_count {
        Some(count) => nv_task::dispatch(module, count, dispatch)?,
        None => amplification::dispatch_once(module, dispatch)?,
    }
    make_struct(module, payload, "Payload")?;
    raise::move_to(module, payload, Space::Workgroup);
    passes::limit_exits(module, passes::Fallthrough::Forbidden)
}

pub fn raise_mesh(module: &mut Module, options: &Options) -> Result<()> {
    if find_in(module, Space::TaskPayloadWorkgroupEXT).is_some() {
        let payload = declare_one(module, Space::TaskPayloadWorkgroupEXT);
        make_struct(module, payload, "Payload")?;
    }
    mesh::raise(module, options, |b, counts| {
        Native::SetMeshOutputCounts.emit(b, Type::VOID, &counts);
    })?;
    passes::limit_exits(module, passes::Fallthrough::Forbidden)
}
