//! Drops the outputs that the next stage does not read, and the code that fed them.
//!
//! ```text
//! vertex:    out a, b;  a = f();  b = g();      =>      out a;  a = f();
//! fragment:  in a, b;   color = a;                      in a;   color = a;
//! ```

use ir::{Global, Module, Space, Stage, Usage};
use passes::Goal;
use passes::resources::trace_resources;
use spirv::Decoration;

use crate::{Pair, Result, in_stage, make_private, stage_of, varyings};

/// Takes stages that are [linked](crate::link). Only optimised code shows what a stage reads, so each is optimised.
pub fn prune(stages: &mut [Module], goal: Goal) -> Result<()> {
    // From the end, because a stage that writes less may read less.
    for stage in (0..stages.len()).rev() {
        if stage > 0
            && let Some(pair) = Pair::of(stages, stage)
        {
            prune_pair(pair, goal)?;
        } else {
            passes::optimize(&mut stages[stage], goal).map_err(in_stage(stage))?;
        }
    }
    Ok(())
}

fn prune_pair(pair: Pair<'_>, goal: Goal) -> Result<()> {
    let Pair { producer, consumer, stage } = pair;
    // The invocations of these may read one another's outputs.
    let is_shared = matches!(stage_of(producer), Stage::TessellationControl | Stage::Mesh | Stage::MeshNv);
    let has_feedback = producer.entry_points[0].mode(ir::ExecutionMode::Xfb).is_some();
    if !has_feedback {
        split_blocks(producer, Space::Output).map_err(in_stage(stage - 1))?;
        split_blocks(consumer, Space::Input).map_err(in_stage(stage))?;
    }
    passes::optimize(consumer, goal).map_err(in_stage(stage))?;
    let used = consumer.globals_used(consumer.functions.handles());
    let inputs = varyings(consumer, Space::Input);
    consumer.retain_globals(|global, _| used[global] || !inputs.contains(&global));

    let read: Vec<_> = varyings(consumer, Space::Input)
        .into_iter()
        .map(|input| place_of(consumer, input))
        .collect();
    let usage = trace_resources(producer, producer.roots()).map_err(in_stage(stage - 1))?.usage;
    let mut unread = varyings(producer, Space::Output);
    unread.retain(|&output| {
        let is_read_back = is_shared && usage[output].contains(Usage::READ);
        !read.contains(&place_of(producer, output)) && !is_read_back && !is_captured(producer, output)
    });
    make_private(producer, &unread);
    Ok(())
}

/// Makes each member of a block or a struct a varying of its own, which can go by itself.
fn split_blocks(module: &mut Module, space: Space) -> base::Result<()> {
    let is_chosen = |module: &Module, global| {
        module.pointer_of(global).space == space && module.globals[global].io.built_in.is_none()
    };
    for member in raise::split_members(module, is_chosen)? {
        if module.globals.contains(member) && !module.entry_points[0].interface.contains(&member) {
            module.entry_points[0].interface.push(member);
        }
    }
    Ok(())
}

/// The location and the component at which a varying starts.
fn place_of(module: &Module, global: Global) -> (Option<u32>, u32) {
    let members = module.types.members(raise::element_of(module, global));
    let io = &module.globals[global].io;
    let first = members.first().and_then(|member| member.io.location);
    (first.or(io.location), io.component.unwrap_or(0))
}

fn is_captured(module: &Module, output: Global) -> bool {
    let members = module.types.members(raise::element_of(module, output));
    let of_members = members.iter().flat_map(|member| &member.decorations);
    module.globals[output]
        .decorations
        .iter()
        .chain(of_members)
        .any(|it| it.kind == Decoration::Offset)
}
