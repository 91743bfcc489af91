//! Gives a fragment shader's inputs and helper invocations the meanings that they have in the IR.

use base::Result;
use ir::{Builder, BuiltIn, Global, Module, Op, Rewrite, Sampling, Scalar, Space, Type, Value};
use raise::{find_built_in, load_built_in};

use super::Options;
use super::native::Native;

/// Where the shader runs for each sample, Metal still gives it the centre and the coverage of the whole pixel.
///
/// ```text
/// gl_FragCoord.xy       =>      position.xy + (get_sample_position(sample_id) - 0.5)
/// gl_SampleMaskIn[0]    =>      sample_mask & (1u << sample_id)
/// ```
pub fn narrow_to_sample(module: &mut Module) -> Result<()> {
    if !module.globals.handles().any(|global| asks_for_samples(module, global)) {
        return Ok(());
    }
    raise::replace_built_ins(module, |b, kind| {
        Ok(match kind {
            BuiltIn::FragCoord => Some(position_of_sample(b)),
            BuiltIn::SampleMask => coverage_of_sample(b),
            _ => None,
        })
    })
}

fn asks_for_samples(module: &Module, global: Global) -> bool {
    if module.pointer_of(global).space != Space::Input {
        return false;
    }
    let io = &module.globals[global].io;
    let has_sampled_member = |ty| module.types.members(ty).iter().any(|it| it.io.sampling == Sampling::Sample);
    match io.built_in {
        Some(BuiltIn::SampleId) => true,
        Some(BuiltIn::SamplePosition) => module.globals_used(module.functions.handles())[global],
        _ => {
            io.sampling == Sampling::Sample
                || module.types.contains(module.pointer_of(global).pointee, has_sampled_member)
        }
    }
}

/// Where the sample lies in its pixel.
pub fn sample_position(b: &mut Builder<'_>) -> Value {
    let sample = load_built_in(b, BuiltIn::SampleId, Type::U32);
    Native::SamplePosition.emit(b, Type::vector(Scalar::F32, 2), &[sample])
}

fn position_of_sample(b: &mut Builder<'_>) -> Value {
    let ty = Type::vector(Scalar::F32, 4);
    let centre = load_built_in(b, BuiltIn::FragCoord, ty);
    let inside = sample_position(b);
    let half = b.constant(b.type_of(inside), 0.5f32);
    let across = raise::lanes(b, centre, 0, 2);
    let depth = raise::lanes(b, centre, 2, 2);
    let shift = b.op(Op::Sub, &[inside, half]);
    let across = b.op(Op::Add, &[across, shift]);
    b.construct(ty, &[across, depth])
}

fn coverage_of_sample(b: &mut Builder<'_>) -> Option<Value> {
    let mask = find_built_in(b.module, BuiltIn::SampleMask, Space::Input)?.into();
    let ty = b.pointee(mask);
    let is_array = b.module.types.is_array(ty);
    let place = if is_array { b.access(mask, 0) } else { mask };
    let covered = b.load(place);
    let one = b.number(1u32);
    let sample = load_built_in(b, BuiltIn::SampleId, Type::U32);
    let bit = b.op(Op::ShiftLeft, &[one, sample]);
    let bit = b.bitcast(bit, b.type_of(covered));
    let word = b.op(Op::And, &[covered, bit]);
    Some(if is_array { b.construct_with(ty, |_, _| word) } else { word })
}

/// On some GPUs `simd_is_helper_thread` does not notice a demotion, so the shader remembers that itself.
pub fn track_helpers(module: &mut Module, options: &Options) -> Result<()> {
    let holds = |module: &Module, op| module.functions.values().any(|function| function.may_hold(|it| it == op));
    let has_built_in = find_built_in(module, BuiltIn::HelperInvocation, Space::Input).is_some();
    if !has_built_in && !holds(module, Op::IsHelper) {
        return Ok(());
    }
    let mut demoted = None;
    // After a discard in a function, its caller goes on, and only a guarded store would notice.
    let ends_life = |op| op == Op::Demote || op == Op::Discard && options.guard_discarded_stores;
    if !options.no_helper_tracking && module.functions.values().any(|function| function.may_hold(ends_life)) {
        let flag = module.add_global("demoted", Type::BOOL, Space::Private);
        module.globals[flag].initializer = Some(module.number(false));
        demoted = Some(Value::Global(flag));
    }
    let is_helper = |b: &mut Builder<'_>| {
        options.require("asking for helper invocations", [(2, 1), (2, 3)])?;
        let began_so = Native::IsHelper.emit(b, Type::BOOL, &[]);
        let Some(demoted) = demoted else { return Ok(began_so) };
        let became_so = b.load(demoted);
        Ok(b.op(Op::Or, &[became_so, began_so]))
    };
    raise::replace_built_ins(module, |b, kind| match kind {
        BuiltIn::HelperInvocation => is_helper(b).map(Some),
        _ => Ok(None),
    })?;
    module.rewrite(|b, inst| match (b.function[inst].op, demoted) {
        (Op::IsHelper, _) => is_helper(b).map(Rewrite::Replace),
        (op, Some(demoted)) if ends_life(op) => {
            let yes = b.number(true);
            b.store(demoted, yes);
            Ok(Rewrite::Keep)
        }
        _ => Ok(Rewrite::Keep),
    })
}
