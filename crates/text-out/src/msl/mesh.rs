//! Mesh and task shaders. Metal takes whole vertices and primitives, so the outputs are gathered in threadgroup memory
//! and handed over at the end.

use base::Result;
use ir::{
    Builder, BuiltIn, Effect, ExecutionMode, Global, Module, Op, Operands, Rewrite, Scalar, Scope, Semantics, Space,
    Stage, Type, Value,
};

use super::pipeline::{Added, Raised};
use crate::common::spelt;
use raise::{Leaf, load_built_in};

pub fn raise(module: &mut Module, raised: &mut Raised) -> Result<()> {
    if module.entry_points[0].stage == Stage::Task {
        let grid = raised.add(module, Added::MeshGrid, "mesh_grid").into();
        return replace(module, spirv::Op::EmitMeshTasksEXT, 3, |b, size| {
            spelt(b, "$0.set_threadgroups_per_grid($1);", Effect::Write, Type::VOID, &[grid, size]);
            b.exit(Op::Return);
        });
    }
    let mesh = raised.add(module, Added::Mesh, "mesh_out").into();
    let counts = module.add_global("mesh_counts", Type::vector(Scalar::U32, 2), Space::Workgroup).into();
    replace(module, spirv::Op::SetMeshOutputsEXT, 2, |b, both| b.store(counts, both))?;
    raise::prepend(module, |b| {
        let none = b.zero(b.pointee(counts));
        b.store(counts, none);
        barrier(b);
        Ok(())
    })?;
    let Outputs { vertex, primitive, indices } = gather_outputs(module)?;
    raise::at_the_end(module, |b| {
        barrier(b);
        let both = b.load(counts);
        let [vertices, primitives] = [0, 1].map(|lane| b.extract(both, lane));
        spelt(b, "$0.set_primitive_count($1);", Effect::Write, Type::VOID, &[mesh, primitives]);
        share_out(b, vertices, |b, index| hand_over(b, "$0.set_vertex($1, out);", mesh, index, &vertex));
        share_out(b, primitives, |b, index| {
            if !primitive.is_empty() {
                hand_over(b, "$0.set_primitive($1, primitive_out);", mesh, index, &primitive);
            }
            indices.into_iter().for_each(|indices| set_indices(b, mesh, indices, index));
        });
        Ok(())
    })
}

/// Replaces each instruction `op` by what `emit` makes of its first operands, as one vector.
fn replace(module: &mut Module, op: spirv::Op, lanes: u32, emit: impl Fn(&mut Builder<'_>, Value)) -> Result<()> {
    module.rewrite(|b, inst| {
        if !matches!(b.function[inst].op, Op::Raw(raw) if b.module.raws[raw].core() == Some(op)) {
            return Ok(Rewrite::Keep);
        }
        let operands = Operands::from_slice(b.function.operands(inst));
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

fn gather_outputs(module: &mut Module) -> Result<Outputs> {
    use BuiltIn as B;
    let mut outputs = Outputs::default();
    let entry = &module.entry_points[0];
    let most = entry.mode(ExecutionMode::OutputVertices).and_then(|words| words.first().copied()).unwrap_or(1);
    let positions = module.array(Type::vector(Scalar::F32, 4), most);
    raise::built_in(module, B::Position, Space::Output, positions);
    for global in
        module.globals.handles().filter(|&it| module.pointer_of(it).space == Space::Output).collect::<Vec<_>>()
    {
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
                if module.globals[leaf.part].io.per_primitive { &mut outputs.primitive } else { &mut outputs.vertex }
                    .push(leaf);
            }
        }
        raise::move_to(module, global, Space::Workgroup);
    }
    Ok(outputs)
}

fn barrier(b: &mut Builder<'_>) {
    b.op(
        Op::Barrier { execution: Some(Scope::Workgroup), memory: Scope::Workgroup, semantics: Semantics::WORKGROUP },
        &[],
    );
}

/// Runs `fill` for each index below `count`, on one thread each.
fn share_out(b: &mut Builder<'_>, count: Value, fill: impl FnOnce(&mut Builder<'_>, Value)) {
    let size = load_built_in(b, BuiltIn::WorkgroupSize, Type::vector(Scalar::U32, 3));
    let [x, y, z] = [0, 1, 2].map(|lane| b.extract(size, lane));
    let threads = [y, z].into_iter().fold(x, |product, factor| b.op(Op::Mul, &[product, factor]));
    let (whole, one) = (b.op(Op::Div, &[count, threads]), b.number(1u32));
    let rounds = b.op(Op::Add, &[whole, one]);
    b.counted_loop(rounds, |b, round| {
        let (first, thread) =
            (b.op(Op::Mul, &[round, threads]), load_built_in(b, BuiltIn::LocalInvocationIndex, Type::U32));
        let index = b.op(Op::Add, &[first, thread]);
        let is_inside = b.op(Op::Less, &[index, count]);
        b.if_then(is_inside, |b| fill(b, index));
    });
}

fn hand_over(b: &mut Builder<'_>, statement: &str, mesh: Value, index: Value, leaves: &[Leaf]) {
    for leaf in leaves {
        let element = b.element(leaf.whole.into(), index);
        let place = leaf.path.iter().fold(element, |place, &step| b.access(place, step));
        let value = b.load(place);
        b.store(leaf.part.into(), value);
    }
    spelt(b, statement, Effect::Write, Type::VOID, &[mesh, index]);
}

fn set_indices(b: &mut Builder<'_>, mesh: Value, indices: Global, primitive: Value) {
    let place = b.element(indices.into(), primitive);
    let corners = b.load(place);
    let count = b.type_of(corners).lanes();
    for lane in 0..count {
        let corner = b.extract(corners, lane);
        spelt(
            b,
            format!("$0.set_index($1 * {count} + {lane}, uchar($2));"),
            Effect::Write,
            Type::VOID,
            &[mesh, primitive, corner],
        );
    }
}
