//! The passes that raise a module to what WGSL can say.

use base::{Result, SideTable, Span};
use ir::{Builder, Case, ConstKind, Global, Inst, Module, Op, Rewrite, Scalar, Scan, Space, Stage, Value};

use super::{Options, absent, atomics, barriers, bindings, deferred, images, immediates, nesting, signature};
use crate::ResourceClass;
use crate::raise::{self, BufferRules, Operation, Outermost, Rules};
use crate::slots::Slots;

#[derive(Default)]
pub struct Raised {
    pub slots: Slots,
    /// Which samplers compare depths.
    pub compares: SideTable<Global, bool>,
    pub atomics: atomics::Retyped,
    /// Whether a texture is sampled at a level that comes from derivatives.
    pub has_derivatives: bool,
}

impl Raised {
    fn strip(&mut self, module: &mut Module, may_go: impl Fn(&Module, Global) -> bool) {
        let moved = raise::strip(module, may_go);
        self.slots.renumber(&moved);
        self.compares = raise::renumbered(&self.compares, &moved);
    }
}

pub fn raise(module: &mut Module, common: &crate::Options, options: &Options) -> Result<Raised> {
    let stage = module.entry_points.first().map_or(Stage::Vertex, |entry| entry.stage);
    if !matches!(stage, Stage::Vertex | Stage::Fragment | Stage::Compute) {
        return Err(absent(Span::NONE, format_args!("the {} stage", stage.name())));
    }
    drop_zero_initializers(module);
    raise::refuse_heaps(module, "WGSL")?;
    raise::prepare(module, common, passes::Fallthrough::Forbidden)?;
    barriers::expose_conditions(module)?;
    raise::end_loops_after_discards(module)?;
    deferred::store_non_finite_initializers(module)?;

    let mut raised = Raised::default();
    let samplers = bindings::declare(module, common, options, &mut raised)?;
    images::lower(module, &samplers, &mut raised)?;
    passes::remove_dead_code(module)?;
    // Unused resources keep their slots from the others, but WGSL may have no type for them.
    raised.strip(module, |module, global| ResourceClass::of(module, global).is_some());
    bindings::check(module)?;

    raise::expand(module, lacks)?;
    signature::raise(module)?;
    let rules = BufferRules { choices: &[Rules::Wgsl], outermost: Outermost::Struct };
    raise::realize_layouts(module, |_, it| (it.space != Space::PhysicalStorageBuffer).then_some(rules), "$0")?;
    immediates::remove_arrays(module)?;
    raised.atomics = atomics::retype(module)?;
    module.rewrite(adapt)?;
    raise::tidy(module)?;
    nesting::check(module)?;
    barriers::prove_uniform(module)?;
    // Nothing may fold after this.
    deferred::defer_constants(module)?;
    raised.strip(module, |module, global| {
        raise::is_invisible(module, global) || common.strip_unused && raise::is_strippable(module, global)
    });
    Ok(raised)
}

/// WGSL zeroes every variable by itself.
fn drop_zero_initializers(module: &mut Module) {
    for global in module.globals.handles() {
        let is_zero = |&constant: &ir::Const| {
            module[constant].kind == ConstKind::Zero || module.as_splat(constant).is_some_and(|it| it.bits() == 0)
        };
        if module.globals[global].initializer.filter(is_zero).is_some() {
            module.globals[global].initializer = None;
        }
    }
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
