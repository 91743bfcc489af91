//! Writes the instructions of extensions as ordinary operations, where those say the same.

use base::Result;
use ir::{Builder, BuiltIn, Inst, Module, Number, Op, Rewrite, Scalar, Type, Value};
use spirv::Op as S;

use crate::built_ins::load_built_in;

/// For the targets other than SPIR-V. An instruction that has no such spelling stays, for the target to take or refuse.
pub fn lower_extended(module: &mut Module) -> Result<()> {
    if module.raws.is_empty() {
        return Ok(());
    }
    module.rewrite_only(|op| matches!(op, Op::Raw(_)), lower)
}

fn lower(b: &mut Builder<'_>, inst: Inst) -> Result<Rewrite> {
    use Sign::{Signed, Unsigned};
    let Op::Raw(raw) = b.function[inst].op else { return Ok(Rewrite::Keep) };
    let data = &b.module.raws[raw];
    let ty = b.function[inst].ty;
    let operands = b.function.copy_operands(inst);
    let Some(core) = data.core() else {
        let is_trinary = data.set == "SPV_AMD_shader_trinary_minmax";
        return Ok(match (TRINARY.get(data.opcode.wrapping_sub(1) as usize), &operands[..]) {
            (Some(&(pick, sign)), &[x, y, z]) if is_trinary => Rewrite::Replace(trinary(b, pick, sign, ty, [x, y, z])),
            _ => Rewrite::Keep,
        });
    };
    Ok(Rewrite::Replace(match (core, &operands[..]) {
        (S::AssumeTrueKHR, _) => return Ok(Rewrite::Remove),
        (S::ExpectKHR, &[value, _]) => value,
        (S::FmaKHR, [_, _, _]) => b.op(Op::Fma, &operands),
        (S::SubgroupBallotKHR, [_]) => b.op(Op::Ballot, &operands),
        (S::SubgroupFirstInvocationKHR, [_]) => b.op(Op::BroadcastFirst, &operands),
        (S::SubgroupAllKHR, [_]) => b.op(Op::VoteAll, &operands),
        (S::SubgroupAnyKHR, [_]) => b.op(Op::VoteAny, &operands),
        (S::SubgroupAllEqualKHR, [_]) => b.op(Op::VoteEqual, &operands),
        (S::SubgroupReadInvocationKHR, &[value, lane]) => {
            let lane = b.convert(lane, Scalar::U32);
            b.op(Op::Shuffle, &[value, lane])
        }
        (S::GroupNonUniformRotateKHR, &[_, value, delta, ref cluster @ ..]) => {
            rotate(b, value, delta, cluster.first().copied())
        }
        (S::SDot | S::SDotAccSat, &[x, y, ref sum @ ..]) => integer_dot(b, ty, [(x, Signed), (y, Signed)], sum.first()),
        (S::SUDot | S::SUDotAccSat, &[x, y, ref sum @ ..]) => {
            integer_dot(b, ty, [(x, Signed), (y, Unsigned)], sum.first())
        }
        (S::UDot | S::UDotAccSat, &[x, y, ref sum @ ..]) => {
            integer_dot(b, ty, [(x, Unsigned), (y, Unsigned)], sum.first())
        }
        _ => return Ok(Rewrite::Keep),
    }))
}

/// How an instruction reads integers, whatever their types say.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sign {
    Signed,
    Unsigned,
}

#[derive(Clone, Copy)]
enum Pick {
    Least,
    Greatest,
    Middle,
}

/// AMD's functions of three numbers, by their opcodes from 1 on. Those of floats have no sign.
const TRINARY: [(Pick, Option<Sign>); 9] = [
    (Pick::Least, None),
    (Pick::Least, Some(Sign::Unsigned)),
    (Pick::Least, Some(Sign::Signed)),
    (Pick::Greatest, None),
    (Pick::Greatest, Some(Sign::Unsigned)),
    (Pick::Greatest, Some(Sign::Signed)),
    (Pick::Middle, None),
    (Pick::Middle, Some(Sign::Unsigned)),
    (Pick::Middle, Some(Sign::Signed)),
];

/// The value of the invocation that is `delta` further on, going round within the cluster or else the subgroup.
fn rotate(b: &mut Builder<'_>, value: Value, delta: Value, cluster: Option<Value>) -> Value {
    let own = load_built_in(b, BuiltIn::SubgroupLocalInvocationId, Type::U32);
    let size = cluster.unwrap_or_else(|| load_built_in(b, BuiltIn::SubgroupSize, Type::U32));
    let [delta, size] = [delta, size].map(|operand| b.convert(operand, Scalar::U32));
    let moved = b.op(Op::Add, &[own, delta]);
    let [from, to] = [own, moved].map(|operand| b.op(Op::Rem, &[operand, size]));
    let first = b.op(Op::Sub, &[own, from]);
    let lane = b.op(Op::Add, &[first, to]);
    b.op(Op::Shuffle, &[value, lane])
}

fn with_sign(b: &mut Builder<'_>, value: Value, sign: Sign) -> Value {
    let scalar = b.type_of(value).scalar().unwrap_or(Scalar::U32);
    b.convert(value, if sign == Sign::Signed { scalar.to_signed() } else { scalar.to_unsigned() })
}

/// With a `sum`, adds the product to it, and saturates by the sign of the first factor.
fn integer_dot(b: &mut Builder<'_>, ty: Type, signed_factors: [(Value, Sign); 2], sum: Option<&Value>) -> Value {
    let factors = signed_factors.map(|(factor, sign)| {
        let mut factor = with_sign(b, factor, sign);
        let packed = b.type_of(factor);
        // A scalar holds four bytes.
        if packed.is_scalar() {
            factor = b.construct_with(packed.with_lanes(4), |b, lane| {
                let offset = b.number(8 * lane as i32);
                let count = b.number(8);
                b.op(Op::BitFieldExtract, &[factor, offset, count])
            });
        }
        b.convert(factor, ty.scalar().unwrap_or(Scalar::U32))
    });
    let product = b.op(Op::Dot, &factors);
    sum.map_or(product, |&sum| saturating_sum(b, product, sum, signed_factors[0].1))
}

/// Clamps `y` to the room that `x` leaves on either side, so that the sum cannot overflow.
fn saturating_sum(b: &mut Builder<'_>, x: Value, y: Value, sign: Sign) -> Value {
    let ty = b.type_of(x);
    let [x, y] = [x, y].map(|term| with_sign(b, term, sign));
    let scalar = b.type_of(x).scalar().unwrap_or(Scalar::U32);
    let (least, greatest) = Number::integer_range(scalar);
    let zero = b.zero(Type::of(scalar));
    let bounds = [(least, Op::Min), (greatest, Op::Max)].map(|(bound, side)| {
        let bound = b.number(Number::from_integer(scalar, bound));
        let part = b.op(side, &[x, zero]);
        b.op(Op::Sub, &[bound, part])
    });
    let addend = b.op(Op::Clamp, &[y, bounds[0], bounds[1]]);
    let sum = b.op(Op::Add, &[x, addend]);
    b.bitcast(sum, ty)
}

fn trinary(b: &mut Builder<'_>, pick: Pick, sign: Option<Sign>, ty: Type, operands: [Value; 3]) -> Value {
    let [x, y, z] = operands.map(|operand| sign.map_or(operand, |sign| with_sign(b, operand, sign)));
    let [low, high] = [Op::Min, Op::Max].map(|op| b.op(op, &[x, y]));
    let result = match pick {
        Pick::Least => b.op(Op::Min, &[low, z]),
        Pick::Greatest => b.op(Op::Max, &[high, z]),
        Pick::Middle => b.op(Op::Clamp, &[z, low, high]),
    };
    b.bitcast(result, ty)
}
