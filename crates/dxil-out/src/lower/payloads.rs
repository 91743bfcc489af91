//! Gives the memory that one stage hands to another the types that DXC gives it, so that the two agree on its layout.
//!
//! ```text
//! struct { float3 tint; bool hit; float2x2 m[2]; }      =>      struct { float tint[3]; uint hit; float m[8]; }
//! ```

use base::{HashMap, Result};
use ir::{Builder, Global, MatrixOrder, Member, Module, Op, Operands, Rewrite, Scalar, Space, StructData, Type, Value};
use smallvec::SmallVec;

use super::path::{Path, flat_index, part_type};
use super::rewrite;
use super::variables::recast;

pub fn is_payload(space: Space) -> bool {
    use Space as S;
    matches!(
        space,
        S::RayPayloadKHR | S::IncomingRayPayloadKHR | S::CallableDataKHR | S::IncomingCallableDataKHR
    ) || matches!(space, S::HitAttributeKHR | S::TaskPayloadWorkgroupEXT)
}

pub fn find(module: &Module, space: Space) -> Option<Global> {
    module
        .globals
        .handles()
        .find(|&global| module.pointer_of(global).space == space)
}

/// Direct3D wants a payload even from a shader that has nothing to hand on.
pub fn find_or_add(module: &mut Module, space: Space) -> Global {
    find(module, space).unwrap_or_else(|| {
        let lanes = if space == Space::HitAttributeKHR { 2 } else { 1 };
        module.add_global("", Type::vector(Scalar::F32, lanes), space)
    })
}

/// The payloads that a stage is called with.
pub fn parameters(stage: ir::Stage) -> &'static [Space] {
    match stage {
        ir::Stage::AnyHit | ir::Stage::ClosestHit => &[Space::IncomingRayPayloadKHR, Space::HitAttributeKHR],
        ir::Stage::Miss => &[Space::IncomingRayPayloadKHR],
        ir::Stage::Callable => &[Space::IncomingCallableDataKHR],
        _ => &[],
    }
}

pub fn flatten_payloads(module: &mut Module) -> Result<()> {
    for &space in parameters(module.entry_points[0].stage) {
        find_or_add(module, space);
    }
    let mut structs = HashMap::default();
    let mut flat = HashMap::<Value, Global>::default();
    for global in module.globals.handles() {
        let pointer = module.pointer_of(global);
        if !is_payload(pointer.space) {
            continue;
        }
        let mut ty = flat_type(module, pointer.pointee, &mut structs);
        if module.types.as_struct(pointer.pointee).is_none() {
            let members = vec![Member::new("value", ty)];
            ty = module
                .types
                .add_struct(StructData { name: "Payload".into(), members, ..StructData::default() });
        }
        let new = module.add_global(module.globals[global].name.clone(), ty, pointer.space);
        module.globals[new].span = module.globals[global].span;
        module.entry_points[0].interface.push(new);
        flat.insert(global.into(), new);
    }
    if flat.is_empty() {
        return Ok(());
    }
    raise::refuse_raws(module, "in DXIL", |function, operand| flat.contains_key(&function.root(operand)))?;
    rewrite(
        module,
        |op| matches!(op, Op::Load | Op::Store | Op::Atomic(..) | Op::Native(_)),
        |b, access| {
            if let Op::Native(_) = access.op {
                for operand in b.function.operands_mut(access.inst) {
                    *operand = flat.get(operand).map_or(*operand, |&new| new.into());
                }
                return Ok(Rewrite::Keep);
            }
            let Some(&new) = flat.get(&b.function.root(access.operands[0])) else { return Ok(Rewrite::Keep) };
            let mut path = Path::of(b, access.operands[0]);
            match access.op {
                Op::Load => path
                    .load(b, access.ty, &mut |b, path, ty| {
                        let place = place(b, new, path);
                        let stored = b.load(place);
                        Ok(recast(b, stored, ty))
                    })
                    .map(Rewrite::Replace),
                Op::Store => {
                    path.store(b, access.operands[1], &mut |b, path, value| {
                        let place = place(b, new, path);
                        let stored = recast(b, value, b.pointee(place));
                        b.store(place, stored);
                        Ok(())
                    })?;
                    Ok(Rewrite::Remove)
                }
                op => {
                    let mut operands = Operands::from_slice(&access.operands);
                    operands[0] = place(b, new, &path);
                    Ok(Rewrite::Replace(b.op(op, &operands)))
                }
            }
        },
    )?;
    passes::remove_dead_code(module)?;
    module.retain_globals(|global, _| !flat.contains_key(&global.into()));
    Ok(())
}

fn flat_type(module: &mut Module, ty: Type, structs: &mut HashMap<Type, Type>) -> Type {
    let mut element = ty;
    let mut count = 1u32;
    while module.types.as_struct(element).is_none()
        && let Some(length) = module.part_count(element)
    {
        count = count.saturating_mul(length);
        element = part_type(module, element, 0);
    }
    let stored = if let Some(&known) = structs.get(&element) {
        known
    } else if let Some(mut data) = module.types.as_struct(element).cloned() {
        for member in &mut data.members {
            member.ty = flat_type(module, member.ty, structs);
        }
        *structs.entry(element).or_insert(module.types.add_struct(data))
    } else if element.is_bool() {
        Type::U32
    } else {
        element
    };
    if element == ty { stored } else { module.array(stored, count) }
}

/// The pointer into the `new` global, to the scalar that `path` leads to in the old one.
fn place(b: &mut Builder<'_>, new: Global, path: &Path) -> Value {
    let mut ty = b.pointee(path.root);
    let mut place = Value::Global(new);
    if b.module.types.as_struct(ty).is_none() {
        place = b.access(place, 0);
    }
    let mut steps = SmallVec::<[(Value, u32); 4]>::new();
    let mut order = None;
    let mut is_in_matrix = false;
    let descend = |b: &mut Builder<'_>, place, steps: &[(Value, u32)]| {
        if steps.is_empty() {
            return place;
        }
        let index = flat_index(b, steps);
        b.element(place, index)
    };
    for &index in &path.indices {
        let known = b.module.as_u32(index).unwrap_or(0);
        if let Some(member) = b.module.types.members(ty).get(known as usize) {
            order = member.placement.order;
            place = descend(b, place, &std::mem::take(&mut steps));
            place = b.access(place, known);
        } else {
            steps.push((index, b.module.part_count(ty).unwrap_or(1)));
        }
        is_in_matrix |= ty.is_matrix();
        ty = part_type(b.module, ty, known);
    }
    if is_in_matrix
        && order == Some(MatrixOrder::RowMajor)
        && let [.., column, row] = &mut steps[..]
    {
        std::mem::swap(column, row);
    }
    descend(b, place, &steps)
}
