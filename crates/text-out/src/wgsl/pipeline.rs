//! The passes that raise a module to what WGSL can say.

use base::{Result, SideTable, Span};
use ir::{Builder, Case, Global, Inst, Module, Op, Rewrite, Scalar, Scan, Space, Stage, Value};
use passes::resources::trace_resources;
use raise::{BufferRules, Interface, Memory, Operation, Outermost, Rules, apply, run};

use super::{Options, absent, arrays, atomics, barriers, bindings, deferred, images, immediates, interface, nesting};

/// What the passes have settled, and the printer must know.
pub struct Raised {
    pub interface: Interface,
    /// Whether the variable that the entry point returns is a global, because other functions write it too.
    pub is_result_shared: bool,
    /// Which samplers compare depths.
    pub compares: SideTable<Global, bool>,
    pub atomics: atomics::Retyped,
}

pub fn check_support(module: &Module) -> Result<()> {
    let stage = module.entry_points.first().map_or(Stage::Vertex, |entry| entry.stage);
    if !matches!(stage, Stage::Vertex | Stage::Fragment | Stage::Compute) {
        return Err(absent(Span::NONE, format_args!("the {} stage", stage.name())));
    }
    raise::refuse_heaps(module, "WGSL")
}

pub fn raise(module: &mut Module, common: &raise::Options, options: &Options) -> Result<Raised> {
    check_support(module)?;

    raise::prepare(module, common, passes::Fallthrough::Forbidden, Memory::Zeroed)?;
    run(module, barriers::expose_conditions)?;
    run(module, raise::end_loops_after_discards)?;
    run(module, deferred::store_non_finite_initializers)?;

    run(module, arrays::make_indices_constant)?;
    let mut usage = trace_resources(module, module.roots())?.usage;
    run(module, |module| {
        let elements = arrays::declare(module, &mut usage);
        arrays::redirect(module, &elements)
    })?;
    // Declaring changes the types of images, so the module is whole again only when their uses have followed.
    let bindings = run(module, |module| {
        let bindings = bindings::declare(module, &usage, common, options)?;
        if options.push_constants_as_uniform {
            raise::follow_spaces(module);
        }
        images::lower(module, &bindings.samplers)?;
        passes::remove_dead_code(module)?;
        Ok(bindings)
    })?;
    run(module, |module| bindings::drop_unused(module, &bindings))?;

    run(module, |module| raise::expand(module, lacks))?;
    run(module, interface::flatten)?;
    run(module, |module| raise::realize_layouts(module, buffer_rules))?;
    run(module, immediates::remove_arrays)?;
    let atomics = run(module, atomics::retype)?;
    run(module, |module| module.rewrite(adapt))?;
    run(module, raise::tidy)?;

    // From here on nothing may change the flow of control, or fold.
    nesting::check(module)?;
    run(module, barriers::prove_uniform)?;
    run(module, deferred::defer_constants)?;
    let is_spare = |module: &Module, global| {
        raise::is_invisible(module, global) || common.strip_unused && module.pointer_of(global).space == Space::Input
    };
    apply(module, |module| raise::strip(module, is_spare))?;
    let interface = run(module, |module| interface::build(module, bindings.slots))?;
    let is_result_shared = interface
        .result
        .is_some_and(|result| interface::used_by_callees(module)[result]);
    Ok(Raised { interface, is_result_shared, compares: bindings.samplers.compares, atomics })
}

fn buffer_rules(_: &Module, pointer: ir::Pointer) -> Option<BufferRules> {
    let rules = BufferRules { choices: &[Rules::Wgsl], outermost: Outermost::Struct };
    (pointer.space != Space::PhysicalStorageBuffer).then_some(rules)
}

fn lacks(_: &Module, Operation { op, ty, from }: Operation) -> bool {
    match op {
        Op::Mod | Op::MulHigh | Op::OrderedNotEqual | Op::Inverse | Op::OuterProduct | Op::VoteEqual => true,
        Op::InverseBallot | Op::BallotBit | Op::BallotCount(_) | Op::BallotLsb | Op::BallotMsb => true,
        Op::Subgroup(_, scan) => ty.is_bool() || scan == Scan::Clustered,
        Op::BroadcastFirst | Op::Broadcast | Op::Shuffle | Op::ShuffleXor | Op::ShuffleUp | Op::ShuffleDown => {
            ty.is_bool()
        }
        Op::QuadBroadcast | Op::QuadSwap => ty.is_bool(),
        Op::Select => !ty.is_scalar() && !ty.is_vector(),
        Op::Sign => ty.is_integer() && !ty.is_signed(),
        Op::Dot | Op::Normalize | Op::FaceForward | Op::Reflect | Op::Refract => from.is_scalar(),
        _ => false,
    }
}

/// Gives an instruction the operands and the cases that WGSL demands.
fn adapt(b: &mut Builder<'_>, inst: Inst) -> Result<Rewrite> {
    let (op, ty) = (b.function[inst].op, b.function[inst].ty);
    let unsigned = match op {
        Op::ShiftLeft | Op::ShiftRight => 1..2,
        Op::BitFieldExtract => 1..3,
        Op::BitFieldInsert => 2..4,
        Op::IsNan | Op::IsInfinite => return Ok(Rewrite::Replace(classify(b, op, b.function.operands(inst)[0]))),
        _ if op.is_derivative() && ty.scalar() == Some(Scalar::F16) => {
            let wide = b.convert(b.function.operands(inst)[0], Scalar::F32);
            let slope = b.op(op, &[wide]);
            return Ok(Rewrite::Replace(b.convert(slope, Scalar::F16)));
        }
        Op::Switch(cases) if !b.function.cases[cases].iter().any(|case| case.is_default) => {
            let body = b.block(|_| {});
            let case = Case { values: Default::default(), is_default: true, falls_through: false, body };
            b.function.cases[cases].push(case);
            0..0
        }
        _ => 0..0,
    };
    for index in unsigned {
        b.function.operands_mut(inst)[index] = b.convert(b.function.operands(inst)[index], Scalar::U32);
    }
    Ok(Rewrite::Keep)
}

/// Tests the bits, because WGSL may assume that no float is infinite or NaN.
fn classify(b: &mut Builder<'_>, op: Op, value: Value) -> Value {
    let (wide, words) = (b.convert(value, Scalar::F32), b.type_of(value).with_scalar(Scalar::U32));
    let (bits, mask) = (b.bitcast(wide, words), b.constant(words, u32::MAX >> 1));
    let (magnitude, infinity) = (b.op(Op::And, &[bits, mask]), b.constant(words, f32::INFINITY.to_bits()));
    b.op(if op == Op::IsNan { Op::Greater } else { Op::Equal }, &[magnitude, infinity])
}
