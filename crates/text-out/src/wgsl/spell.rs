//! The spelling of single instructions in WGSL.

use base::Result;
use ir::{Atomic, Combiner, Effect, Inst, Op, Scan, Scope, Semantics, Stage};

use super::absent;
use super::dialect::{Needs, Wgsl};
use super::native::Native;
use crate::common::{Context, Form, Precedence, cannot_spell, common_function, is_saturation, spell_operator};

/// WGSL's exchange may fail for no reason, which the IR's may not.
const COMPARE_EXCHANGE: &str = "loop {
    let weak_exchange = atomicCompareExchangeWeak(&$0, $2, $1);
    $r = weak_exchange.old_value;
    if (weak_exchange.exchanged || $r != $2) { break; }
}";

impl Wgsl<'_> {
    pub fn spell_instruction(&mut self, context: Context<'_>, inst: Inst) -> Result<Form> {
        let Context { module, function, .. } = context;
        let (op, ty, operands) = (function[inst].op, function[inst].ty, function.operands(inst));
        let is_atomic = |pointer| self.raised.atomics.is_atomic(module.types.pointee(context.type_of(pointer)));
        let is_in_atomic = || matches!(function.definition(operands[0]), Some((Op::Member(_), &[it])) if is_atomic(it));
        let is_entry = std::ptr::eq(function, &module.functions[module.entry_points[0].function]);
        Ok(match op {
            Op::Native(row) => {
                if module.effect(function, inst) == Effect::Convergent {
                    self.needs |= Needs::DERIVATIVES;
                }
                Native::of(row).form()
            }
            Op::Member(_) if is_atomic(operands[0]) => Form::Transparent,
            Op::Load if is_in_atomic() => Form::postfix("atomicLoad(&$0)"),
            Op::Store if is_in_atomic() => Form::statements("atomicStore(&$0, $1);"),
            Op::Atomic(Atomic::CompareExchange, ..) => Form::statements(COMPARE_EXCHANGE),
            Op::Atomic(atomic, ..) => Form::postfix(atomic_call(atomic)),
            Op::Barrier { execution, semantics, .. } => barrier(context, execution, semantics)?,
            Op::ArrayLength => Form::postfix("arrayLength(&$0)"),
            Op::NonUniform => Form::Transparent,
            Op::Return if is_entry && let Some(result) = self.raised.interface.result => {
                Form::statements(format!("return {};", context.names.globals[result]))
            }
            Op::Select if ty.scalar().is_some() => Form::postfix("select($2, $1, $0)"),
            Op::Bitcast if ty.scalar().is_some() => Form::postfix("bitcast<$t>($0)"),
            Op::Negate if ty.is_integer() && !ty.is_signed() => Form::Expression("0u - $0".into(), Precedence::Sum),
            Op::Significand => Form::postfix("frexp($0).fract"),
            Op::Exponent => Form::postfix("frexp($0).exp"),
            _ if is_saturation(context, inst) => Form::postfix("saturate($0)"),
            _ if let Some(form) = subgroup(context, inst) => {
                if module.entry_points[0].stage == Stage::Vertex {
                    return Err(absent(base::Span::NONE, "a subgroup operation in a vertex shader"));
                }
                self.needs |= Needs::SUBGROUPS;
                form
            }
            _ if let Some(name) = own_function(op).or_else(|| common_function(op)) => {
                if op.is_derivative() && module.entry_points[0].stage != Stage::Fragment {
                    return Err(absent(base::Span::NONE, "a derivative outside a fragment shader"));
                }
                if op.is_derivative() {
                    self.needs |= Needs::DERIVATIVES;
                }
                Form::call(name)
            }
            _ => spell_operator(context, inst).ok_or_else(|| cannot_spell(context, inst, "WGSL"))?,
        })
    }
}

fn atomic_call(atomic: Atomic) -> &'static str {
    match atomic {
        Atomic::Load => "atomicLoad(&$0)",
        Atomic::Store => "atomicStore(&$0, $1)",
        Atomic::Exchange => "atomicExchange(&$0, $1)",
        Atomic::CompareExchange => COMPARE_EXCHANGE,
        Atomic::Add => "atomicAdd(&$0, $1)",
        Atomic::Sub => "atomicSub(&$0, $1)",
        Atomic::Min => "atomicMin(&$0, $1)",
        Atomic::Max => "atomicMax(&$0, $1)",
        Atomic::And => "atomicAnd(&$0, $1)",
        Atomic::Or => "atomicOr(&$0, $1)",
        Atomic::Xor => "atomicXor(&$0, $1)",
    }
}

fn own_function(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::Mix | Op::Fma | Op::Fract | Op::Ldexp => op.name(),
        Op::MinNumber => "min",
        Op::MaxNumber => "max",
        Op::ClampNumber => "clamp",
        Op::RoundEven => "round",
        Op::FaceForward => "faceForward",
        Op::InverseSqrt => "inverseSqrt",
        Op::QuantizeToF16 => "quantizeToF16",
        Op::BitCount => "countOneBits",
        Op::BitReverse => "reverseBits",
        Op::FindLsb => "firstTrailingBit",
        Op::FindMsb => "firstLeadingBit",
        Op::BitFieldExtract => "extractBits",
        Op::BitFieldInsert => "insertBits",
        Op::PackSnorm4x8 => "pack4x8snorm",
        Op::PackUnorm4x8 => "pack4x8unorm",
        Op::PackSnorm2x16 => "pack2x16snorm",
        Op::PackUnorm2x16 => "pack2x16unorm",
        Op::PackHalf2x16 => "pack2x16float",
        Op::UnpackSnorm4x8 => "unpack4x8snorm",
        Op::UnpackUnorm4x8 => "unpack4x8unorm",
        Op::UnpackSnorm2x16 => "unpack2x16snorm",
        Op::UnpackUnorm2x16 => "unpack2x16unorm",
        Op::UnpackHalf2x16 => "unpack2x16float",
        Op::Ddx => "dpdx",
        Op::Ddy => "dpdy",
        Op::DdxFine => "dpdxFine",
        Op::DdyFine => "dpdyFine",
        Op::FwidthFine => "fwidthFine",
        Op::DdxCoarse => "dpdxCoarse",
        Op::DdyCoarse => "dpdyCoarse",
        Op::FwidthCoarse => "fwidthCoarse",
        _ => return None,
    })
}

fn subgroup(context: Context<'_>, inst: Inst) -> Option<Form> {
    let lane = || context.module.as_u32(context.function.operands(inst)[1]);
    Some(Form::call(match context.function[inst].op {
        Op::Elect => "subgroupElect",
        Op::VoteAll => "subgroupAll",
        Op::VoteAny => "subgroupAny",
        Op::Ballot => "subgroupBallot",
        Op::BroadcastFirst => "subgroupBroadcastFirst",
        Op::Broadcast if lane().is_some_and(|lane| lane < 128) => "subgroupBroadcast",
        Op::Broadcast | Op::Shuffle => "subgroupShuffle",
        Op::ShuffleXor => "subgroupShuffleXor",
        Op::ShuffleUp => "subgroupShuffleUp",
        Op::ShuffleDown => "subgroupShuffleDown",
        Op::QuadBroadcast if lane()? < 4 => "quadBroadcast",
        Op::QuadSwap => {
            let swaps = ["quadSwapX($0)", "quadSwapY($0)", "quadSwapDiagonal($0)"];
            return swaps.get(lane()? as usize).map(|&swap| Form::postfix(swap));
        }
        Op::Subgroup(Combiner::Add, Scan::Reduce) => "subgroupAdd",
        Op::Subgroup(Combiner::Mul, Scan::Reduce) => "subgroupMul",
        Op::Subgroup(Combiner::Min, Scan::Reduce) => "subgroupMin",
        Op::Subgroup(Combiner::Max, Scan::Reduce) => "subgroupMax",
        Op::Subgroup(Combiner::And, Scan::Reduce) => "subgroupAnd",
        Op::Subgroup(Combiner::Or, Scan::Reduce) => "subgroupOr",
        Op::Subgroup(Combiner::Xor, Scan::Reduce) => "subgroupXor",
        Op::Subgroup(Combiner::Add, Scan::Inclusive) => "subgroupInclusiveAdd",
        Op::Subgroup(Combiner::Mul, Scan::Inclusive) => "subgroupInclusiveMul",
        Op::Subgroup(Combiner::Add, Scan::Exclusive) => "subgroupExclusiveAdd",
        Op::Subgroup(Combiner::Mul, Scan::Exclusive) => "subgroupExclusiveMul",
        _ => return None,
    }))
}

/// Each of WGSL's barriers waits for the whole workgroup, and orders one kind of memory.
fn barrier(context: Context<'_>, execution: Option<Scope>, semantics: Semantics) -> Result<Form> {
    if context.module.entry_points[0].stage != Stage::Compute || execution == Some(Scope::Subgroup) {
        return Err(absent(base::Span::NONE, "a barrier for anything but a workgroup"));
    }
    let kinds = [
        (Semantics::BUFFER, "storageBarrier();"),
        (Semantics::IMAGE, "textureBarrier();"),
        (Semantics::WORKGROUP, "workgroupBarrier();"),
    ];
    let calls: Vec<&str> = kinds.iter().filter(|it| semantics.contains(it.0)).map(|it| it.1).collect();
    Ok(if calls.is_empty() {
        Form::statements("workgroupBarrier();")
    } else {
        Form::statements(calls.join("\n"))
    })
}
