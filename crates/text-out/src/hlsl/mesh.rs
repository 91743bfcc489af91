//! Mesh shaders.
//!
//! Their outputs are parameters of the entry point. Direct3D wants the counts set once, before every write; it lets
//! nothing read an output, and takes the indices of a primitive only as a whole. A shader that does otherwise writes to
//! the workgroup's memory, which is copied out at the end.
//!
//! ```text
//! position[i] = a;  position[i].y += b;      =>      staged[i] = a;  staged[i].y += b;
//!                                                    barrier;  SetMeshOutputCounts(..);  position[i] = staged[i];
//! ```

use base::{Diagnostic, Result, Span};
use ir::{
    Builder, BuiltIn, ExecutionMode, Global, Inst, Module, Op, Operands, Rewrite, Scalar, Scope, Semantics, Space,
    Type, TypeData, Value, Walk,
};

use super::native::Native;
use super::semantics::is_per_primitive;
use super::{Options, rays, signature};

const SET_COUNTS: spirv::Op = spirv::Op::SetMeshOutputsEXT;

pub fn raise(module: &mut Module, options: &Options) -> Result<()> {
    declare_outputs(module)?;
    raise::split_members(module, |module, global| {
        !options.whole_varyings || signature::has_qualified_members(module, global)
    })?;
    distances_to_vectors(module)?;
    if rays::find_in(module, Space::TaskPayloadWorkgroupEXT).is_some() {
        let payload = rays::declare_one(module, Space::TaskPayloadWorkgroupEXT);
        rays::make_struct(module, payload, "Payload")?;
    }
    raise::bring_into_entry(module, &[SET_COUNTS])?;
    raise::bring_uses_into_entry(module, is_parameter)?;
    if writes_directly(module) {
        replace_counts(module, set_counts)?;
    } else {
        stage_outputs(module)?;
        raise::bring_uses_into_entry(module, is_parameter)?;
    }
    passes::limit_exits(module, passes::Fallthrough::Forbidden)
}

/// What `[outputtopology]` says, the built-in that has the indices, and how many each primitive has.
pub fn topology(module: &Module) -> Result<(&'static str, BuiltIn, u32)> {
    let has = |mode| module.entry_points[0].mode(mode).is_some();
    if has(ExecutionMode::OutputTrianglesEXT) {
        Ok(("triangle", BuiltIn::PrimitiveTriangleIndicesEXT, 3))
    } else if has(ExecutionMode::OutputLinesEXT) {
        Ok(("line", BuiltIn::PrimitiveLineIndicesEXT, 2))
    } else {
        Err(Diagnostic::error(Span::NONE, "a mesh shader in HLSL makes only lines or triangles"))
    }
}

/// The most vertices or primitives, as `mode` says.
pub fn most(module: &Module, mode: ExecutionMode) -> u32 {
    module.entry_points[0]
        .mode(mode)
        .and_then(|words| words.first().copied())
        .unwrap_or(1)
        .max(1)
}

pub fn is_indices(module: &Module, global: Global) -> bool {
    let kind = module.globals[global].io.built_in;
    matches!(kind, Some(BuiltIn::PrimitiveTriangleIndicesEXT | BuiltIn::PrimitiveLineIndicesEXT))
}

fn is_output(module: &Module, global: Global) -> bool {
    module.pointer_of(global).space == Space::Output
}

fn is_parameter(module: &Module, global: Global) -> bool {
    matches!(module.pointer_of(global).space, Space::Output | Space::TaskPayloadWorkgroupEXT)
}

/// Drops the built-ins that are only declared, and adds the two that every mesh shader has.
fn declare_outputs(module: &mut Module) -> Result<()> {
    raise::strip(module, |module, global| {
        let io = &module.globals[global].io;
        is_output(module, global) && io.built_in.is_some() && io.element.is_none()
    });
    let (_, indices, corners) = topology(module)?;
    let ty = module.array(Type::vector(Scalar::U32, corners), most(module, ExecutionMode::OutputPrimitivesEXT));
    raise::built_in(module, indices, Space::Output, ty);
    let ty = module.array(Type::vector(Scalar::F32, 4), most(module, ExecutionMode::OutputVertices));
    raise::built_in(module, BuiltIn::Position, Space::Output, ty);

    let is_packed = |&global: &Global| is_output(module, global) && module.globals[global].io.component > Some(0);
    match module.globals.handles().find(is_packed) {
        Some(packed) => Err(Diagnostic::unsupported(
            module.globals[packed].span,
            "a component of a mesh shader's output in HLSL",
        )),
        None => Ok(()),
    }
}

/// An array would take a row of the signature for each distance, and there are only two rows for them.
fn distances_to_vectors(module: &mut Module) -> Result<()> {
    for global in module.globals.handles() {
        let data = &module.globals[global];
        let is_distance = matches!(data.io.built_in, Some(BuiltIn::ClipDistance | BuiltIn::CullDistance));
        let whole = module.pointer_of(global).pointee;
        let TypeData::Array { element: list, length } = module.types.get(whole) else { continue };
        if !is_distance || data.io.element.is_some() {
            continue;
        }
        let Some(count @ 1..=4) = module.fixed_part_count(list) else {
            return Err(Diagnostic::unsupported(
                data.span,
                "more than 4 clip or cull distances in a mesh shader in HLSL",
            ));
        };
        let vector = Type::vector(Scalar::F32, count);
        let one = raise::Stored::same(Type::F32);
        let shape = if count == 1 { raise::Shape::Single(one) } else { raise::Shape::Elements(one) };
        let vectors = module.array_of(vector, length);
        let mut stored = base::SideTable::default();
        stored[global] = Some(raise::Stored::new(
            whole,
            vectors,
            raise::Shape::Elements(raise::Stored::new(list, vector, shape)),
        ));
        raise::relocate(module, &stored)?;
    }
    Ok(())
}

/// Whether the entry point, which has all the uses of outputs, keeps Direct3D's rules as it is.
fn writes_directly(module: &Module) -> bool {
    let main = &module.functions[module.entry_points[0].function];
    let sets_counts = |inst: &Inst| raise::core_op(module, main[*inst].op) == Some(SET_COUNTS);
    let output_of = |inst: Inst| {
        let global = main.root(*main.operands(inst).first()?).as_global()?;
        (is_output(module, global) && !matches!(main[inst].op, Op::Member(_) | Op::Element)).then_some(global)
    };
    let is_plain_write = |inst: Inst, output| {
        let is_lane = || module.types.pointee(module.type_of(main, main.operands(inst)[0])).is_scalar();
        main[inst].op == Op::Store && !(is_indices(module, output) && is_lane())
    };
    let mut writes = 0;
    for (inst, output) in main.walk().filter_map(|inst| Some((inst, output_of(inst)?))) {
        if !is_plain_write(inst, output) {
            return false;
        }
        writes += 1;
    }
    let mut blocks = main.walk().flat_map(|inst| main.children(inst)).chain([main.body]);
    let after_counts = blocks.find_map(|block| Some(&main[block][main[block].iter().position(sets_counts)?..]));
    let writes_after = Walk::new(main, after_counts.unwrap_or_default()).filter_map(output_of).count();
    main.walk().filter(sets_counts).count() == 1 && writes_after == writes
}

fn set_counts(b: &mut Builder<'_>, counts: [Value; 2]) {
    Native::SetMeshOutputCounts.emit(b, Type::VOID, &counts);
}

fn replace_counts(module: &mut Module, replace: impl Fn(&mut Builder<'_>, [Value; 2])) -> Result<()> {
    module.rewrite(|b, inst| {
        if raise::core_op(b.module, b.function[inst].op) != Some(SET_COUNTS) {
            return Ok(Rewrite::Keep);
        }
        let operands = Operands::from_slice(b.function.operands(inst));
        let counts = [0, 1].map(|index| b.convert(operands[index], Scalar::U32));
        replace(b, counts);
        Ok(Rewrite::Remove)
    })
}

fn stage_outputs(module: &mut Module) -> Result<()> {
    let ty = Type::vector(Scalar::U32, 2);
    let counts = module.add_global("mesh_counts", ty, Space::Workgroup).into();
    replace_counts(module, |b, both| {
        let both = b.construct(ty, &both);
        b.store(counts, both);
    })?;
    raise::prepend(module, |b| {
        let none = b.zero(ty);
        b.store(counts, none);
        wait_for_workgroup(b);
        Ok(())
    })?;

    // For vertices and then for primitives, each staged array with the output that it is copied to.
    let mut copies = [Vec::new(), Vec::new()];
    for staged in module.globals.handles() {
        if is_output(module, staged) {
            let output = module.globals.push(module.globals[staged].clone());
            let is_primitive = is_indices(module, staged) || is_per_primitive(module, staged);
            copies[usize::from(is_primitive)].push((staged, output));
            raise::move_to(module, staged, Space::Workgroup);
        }
    }
    raise::at_the_end(module, |b| {
        wait_for_workgroup(b);
        let both = b.load(counts);
        let both = [0, 1].map(|lane| b.extract(both, lane));
        set_counts(b, both);
        for (count, copies) in both.into_iter().zip(&copies) {
            raise::share_out(b, count, |b, index| {
                for &(staged, output) in copies {
                    let [from, to] = [staged, output].map(|array| b.element(array.into(), index));
                    let value = b.load(from);
                    b.store(to, value);
                }
            });
        }
        Ok(())
    })
}

fn wait_for_workgroup(b: &mut Builder<'_>) {
    let semantics = Semantics::ACQUIRE_RELEASE | Semantics::WORKGROUP;
    b.op(
        Op::Barrier { execution: Some(Scope::Workgroup), memory: Scope::Workgroup, semantics },
        &[],
    );
}
