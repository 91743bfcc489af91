//! What HLSL adds to Direct3D's rules for task and mesh shaders: its own calls, and a payload that is a struct.

use base::Result;
use ir::{Module, Space, Type};
use raise::direct3d::{amplification, mesh};

use super::Options;
use super::native::Native;
use super::rays::{declare_one, find_in, make_struct};

pub fn raise_task(module: &mut Module) -> Result<()> {
    let payload = declare_one(module, Space::TaskPayloadWorkgroupEXT);
    amplification::dispatch_once(module, |b, [x, y, z]| {
        Native::DispatchMesh.emit(b, Type::VOID, &[x, y, z, payload.into()]);
    })?;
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
