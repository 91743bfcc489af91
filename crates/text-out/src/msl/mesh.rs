//! Mesh and task shaders. Metal takes whole vertices and primitives, so the outputs are gathered in threadgroup memory
//! and handed over at the end.

use base::Result;
use ir::{Builder, BuiltIn, ExecutionMode, Global, Module, Op, Rewrite, Scalar, Space, Type, Value};
use raise::{Leaf, share_out};

use super::memory::threadgroup_barrier;
use super::native::Native;

pub fn raise_task(module: &mut Module, grid: Global) -> Result<()> {
    replace(module, spirv::Op::EmitMeshTasksEXT, 3, |b, size| {
        Native::SetMeshGrid.emit(b, Type::VOID, &[grid.into(), size]);
        b.exit(Op::Return);
    })
}

pub fn raise_mesh(module: &mut Module, mesh: Global) -> Result<()> {
    let mesh = Value::Global(mesh);
    let counts = module
        .add_global("mesh_counts", Type::vector(Scalar::U32, 2), Space::Workgroup)
        .into();
    replace(module, spirv::Op::SetMeshOutputsEXT, 2, |b, both| b.store(counts, both))?;
    raise::prepend(module, |b| {
        let none = b.zero(b.pointee(counts));
        b.store(counts, none);
        threadgroup_barrier(b);
        Ok(())
    })?;
    let Outputs { vertex, primitive, indices } = gather_outputs(module)?;
    raise::at_the_end(module, |b| {
        threadgroup_barrier(b);
        let both = b.load(counts);
        let [vertices, primitives] = [0, 1].map(|lane| b.extract(both, lane));
        Native::SetPrimitiveCount.emit(b, Type::VOID, &[mesh, primitives]);
        share_out(b, vertices, |b, index| hand_over(b, Native::SetVertex, mesh, index, &vertex));
        share_out(b, primitives, |b, index| {
            if !primitive.is_empty() {
                hand_over(b, Native::SetPrimitive, mesh, index, &primitive);
            }
            if let Some(indices) = indices {
                set_indices(b, mesh, indices, index);
            }
        });
        Ok(())
    })
}

/// Gives each call of `setter` its last argument, now that the outputs are the members of `variable`.
pub fn pass_struct(module: &mut Module, setter: Native, variable: Global) -> Result<()> {
    module.rewrite(|b, inst| {
        if let (Op::Native(row), &[mesh, index]) = (b.function[inst].op, b.function.operands(inst))
            && Native::of(row) == setter
        {
            setter.emit(b, Type::VOID, &[mesh, index, variable.into()]);
            return Ok(Rewrite::Remove);
        }
        Ok(Rewrite::Keep)
    })
}

/// Replaces each instruction `op` by what `emit` makes of its first operands, as one vector.
fn replace(module: &mut Module, op: spirv::Op, lanes: u32, emit: impl Fn(&mut Builder<'_>, Value)) -> Result<()> {
    module.rewrite(|b, inst| {
        if raise::core_op(b.module, b.function[inst].op) != Some(op) {
            return Ok(Rewrite::Keep);
        }
        let operands = b.function.copy_operands(inst);
        let vector = b.construct_with(Type::vector(Scalar::U32, lanes), |b, lane| {
            b.convert(operands[lane as usize], Scalar::U32)
        });
        emit(b, vector);
        Ok(Rewrite::Remove)
    })
}

#[derive(Default)]
struct Outputs {
    vertex: Vec<Leaf>,
    primitive: Vec<Leaf>,
    indices: Option<Global>,
}

/// Moves the outputs to threadgroup memory, and adds outputs for one vertex and one primitive.
fn gather_outputs(module: &mut Module) -> Result<Outputs> {
    use BuiltIn as B;
    let mut outputs = Outputs::default();
    let most = raise::mode_count(module, ExecutionMode::OutputVertices).unwrap_or(1);
    let positions = module.array(Type::vector(Scalar::F32, 4), most);
    raise::built_in(module, B::Position, Space::Output, positions);
    for global in module.globals.handles() {
        if module.pointer_of(global).space != Space::Output {
            continue;
        }
        let io = &mut module.globals[global].io;
        io.per_primitive |=
            matches!(io.built_in, Some(B::PrimitiveId | B::Layer | B::ViewportIndex | B::CullPrimitiveEXT));
        if matches!(
            io.built_in,
            Some(B::PrimitivePointIndicesEXT | B::PrimitiveLineIndicesEXT | B::PrimitiveTriangleIndicesEXT)
        ) {
            outputs.indices = Some(global);
        } else {
            for leaf in raise::split_per_vertex(module, global)? {
                if module.globals[leaf.part].io.per_primitive {
                    outputs.primitive.push(leaf);
                } else {
                    outputs.vertex.push(leaf);
                }
            }
        }
        raise::move_to(module, global, Space::Workgroup);
    }
    Ok(outputs)
}

/// Copies the vertex or the primitive at `index` to the outputs, and hands those to the `mesh`.
fn hand_over(b: &mut Builder<'_>, setter: Native, mesh: Value, index: Value, leaves: &[Leaf]) {
    for leaf in leaves {
        let one = b.element(leaf.whole.into(), index);
        let place = raise::place_at(b, one, &leaf.path);
        let value = b.load(place);
        b.store(leaf.part.into(), value);
    }
    setter.emit(b, Type::VOID, &[mesh, index]);
}

fn set_indices(b: &mut Builder<'_>, mesh: Value, indices: Global, primitive: Value) {
    let place = b.element(indices.into(), primitive);
    let corners = b.load(place);
    let count = b.type_of(corners).lanes();
    for lane in 0..count {
        let vertex = b.extract(corners, lane);
        let [count, lane] = [count, lane].map(|number| b.constant(Type::I32, number));
        Native::SetIndex.emit(b, Type::VOID, &[mesh, primitive, count, lane, vertex]);
    }
}
