//! Keeps a mesh shader's outputs in the workgroup's memory, and copies them out at the end, if it must.
//!
//! Direct3D wants the counts set once, before every write. It lets nothing read an output, takes the indices of a
//! primitive only as a whole, and wants a write to every lane of a position or a distance.
//!
//! ```text
//! position[i] = a;  position[i].y += b;      =>      staged[i] = a;  staged[i].y += b;
//!                                                    barrier;  SetMeshOutputCounts(..);  position[i] = staged[i];
//! ```

use base::{Diagnostic, Result, SideTable};
use ir::{Builder, BuiltIn, Global, Inst, Module, Op, Scalar, Scope, Semantics, Space, Type, Value, Walk};

use super::mesh::{SET_COUNTS, SetCounts, is_indices, is_output, replace_counts};
use super::semantics::is_per_primitive;
use crate::is_distance;

/// Whether the entry point, which has all the uses of outputs, keeps Direct3D's rules as it is.
pub fn can_write_directly(module: &Module) -> bool {
    let main = &module.functions[module.entry_points[0].function];
    let sets_counts = |inst: &Inst| crate::core_op(module, main[*inst].op) == Some(SET_COUNTS);
    let output_of = |inst: Inst| {
        let global = main.root(*main.operands(inst).first()?).as_global()?;
        (is_output(module, global) && !matches!(main[inst].op, Op::Member(_) | Op::Element)).then_some(global)
    };
    // For each output that is a vector, a bit for each lane that is surely written.
    let mut written = SideTable::<Global, u32>::default();
    let mut writes = 0;
    for (inst, output) in main.walk().filter_map(|inst| Some((inst, output_of(inst)?))) {
        let place = main.operands(inst)[0];
        let lane = match main.definition(place) {
            Some((Op::Element, &[whole, lane])) if module.types.pointee(module.type_of(main, whole)).is_vector() => {
                Some(lane)
            }
            _ => None,
        };
        if main[inst].op != Op::Store || lane.is_some() && is_indices(module, output) {
            return false;
        }
        written[output] |= lane.map_or(u32::MAX, |lane| module.as_u32(lane).map_or(0, |lane| 1 << lane.min(4)));
        writes += 1;
    }
    let is_complete = |output: Global| {
        let lanes = crate::type_for_one_vertex(module, output).lanes();
        let needs_all = module.globals[output].io.built_in == Some(BuiltIn::Position) || is_distance(module, output);
        !is_long_distance(module, output) && (!needs_all || written[output].trailing_ones() >= lanes)
    };
    let mut blocks = main.walk().flat_map(|inst| main.children(inst)).chain([main.body]);
    let after_counts = blocks.find_map(|block| Some(&main[block][main[block].iter().position(sets_counts)?..]));
    main.walk().filter(sets_counts).count() == 1
        && Walk::new(main, after_counts.unwrap_or_default()).filter_map(output_of).count() == writes
        && module
            .globals
            .handles()
            .filter(|&global| is_output(module, global))
            .all(is_complete)
}

/// Whether `output` has more distances for a vertex than one vector holds.
fn is_long_distance(module: &Module, output: Global) -> bool {
    is_distance(module, output)
        && module.globals[output].io.element.is_none()
        && module.types.is_array(crate::type_for_one_vertex(module, output))
}

/// An output, and where its values are kept until the end.
struct Transfer {
    staged: Global,
    output: Global,
    /// For some of many distances, the index of the first.
    first: Option<u32>,
}

pub fn stage_outputs(module: &mut Module, set_counts: SetCounts) -> Result<()> {
    let ty = Type::vector(Scalar::U32, 2);
    let counts = module.add_global("mesh_counts", ty, Space::Workgroup).into();
    replace_counts(module, |b, both| {
        let both = b.construct(ty, &both);
        b.store(counts, both);
    })?;
    crate::prepend(module, |b| {
        let none = b.zero(ty);
        b.store(counts, none);
        wait_for_workgroup(b);
        Ok(())
    })?;

    // Those for vertices, and those for primitives.
    let mut transfers = [Vec::new(), Vec::new()];
    for staged in module.globals.handles() {
        if is_output(module, staged) {
            let is_primitive = is_indices(module, staged) || is_per_primitive(module, staged);
            transfers[usize::from(is_primitive)].extend(declare_outputs(module, staged)?);
            crate::move_to(module, staged, Space::Workgroup);
        }
    }
    crate::at_the_end(module, |b| {
        wait_for_workgroup(b);
        let both = b.load(counts);
        let both = [0, 1].map(|lane| b.extract(both, lane));
        set_counts(b, both);
        for (count, transfers) in both.into_iter().zip(&transfers) {
            crate::share_out(b, count, |b, index| {
                for transfer in transfers {
                    copy_out(b, transfer, index);
                }
            });
        }
        Ok(())
    })
}

/// Adds the output that takes the place of `staged`, or one for each four of its distances.
fn declare_outputs(module: &mut Module, staged: Global) -> Result<Vec<Transfer>> {
    let data = module.globals[staged].clone();
    if !is_long_distance(module, staged) {
        return Ok(vec![Transfer { staged, output: module.globals.push(data), first: None }]);
    }
    let Some(count @ ..=8) = module.fixed_part_count(crate::type_for_one_vertex(module, staged)) else {
        return Err(Diagnostic::error(
            data.span,
            "HLSL has a fixed number of clip or cull distances, and no more than 8",
        ));
    };
    let vertices = module.part_count(module.pointer_of(staged).pointee).unwrap_or(1);
    let mut transfers = Vec::new();
    for first in (0..count).step_by(4) {
        let output = module.globals.push(data.clone());
        let ty = module.array(Type::vector(Scalar::F32, (count - first).min(4)), vertices);
        crate::retype(module, output, ty, Space::Output);
        module.globals[output].io.location = Some(first / 4);
        transfers.push(Transfer { staged, output, first: Some(first) });
    }
    Ok(transfers)
}

fn copy_out(b: &mut Builder<'_>, transfer: &Transfer, index: Value) {
    let [from, to] = [transfer.staged, transfer.output].map(|array| b.element(array.into(), index));
    let value = match transfer.first {
        None => b.load(from),
        Some(first) => b.construct_with(b.pointee(to), |b, lane| {
            let distance = b.access(from, first + lane);
            b.load(distance)
        }),
    };
    b.store(to, value);
}

pub fn wait_for_workgroup(b: &mut Builder<'_>) {
    let semantics = Semantics::ACQUIRE_RELEASE | Semantics::WORKGROUP;
    b.op(
        Op::Barrier { execution: Some(Scope::Workgroup), memory: Scope::Workgroup, semantics },
        &[],
    );
}
