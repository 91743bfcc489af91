//! Writes the instructions of extensions as ordinary operations, where those say the same.

use base::Result;
use ir::{Builder, BuiltIn, Module, Number, Op, Operands, Rewrite, Scalar, Type, Value};

use crate::built_ins::load_built_in;

pub fn lower_extended(module: &mut Module) -> Result<()> {
    if module.raws.is_empty() {
        return Ok(());
    }
    module.rewrite_only(
        |op| matches!(op, Op::Raw(_)),
        |b, inst| {
            let Op::Raw(raw) = b.function[inst].op else { return Ok(Rewrite::Keep) };
            let (name, ty) = (b.module.raws[raw].name(), b.function[inst].ty);
            let operands = Operands::from_slice(b.function.operands(inst));
            Ok(Rewrite::Replace(match (name.trim_start_matches("Op"), &operands[..]) {
                ("AssumeTrueKHR", _) => return Ok(Rewrite::Remove),
                ("ExpectKHR", &[value, _]) => value,
                ("FmaKHR", [_, _, _]) => b.op(Op::Fma, &operands),
                ("SubgroupBallotKHR", [_]) => b.op(Op::Ballot, &operands),
                ("SubgroupFirstInvocationKHR", [_]) => b.op(Op::BroadcastFirst, &operands),
                ("SubgroupAllKHR", [_]) => b.op(Op::VoteAll, &operands),
                ("SubgroupAnyKHR", [_]) => b.op(Op::VoteAny, &operands),
                ("SubgroupAllEqualKHR", [_]) => b.op(Op::VoteEqual, &operands),
                ("SubgroupReadInvocationKHR", &[value, lane]) => {
                    let lane = b.convert(lane, Scalar::U32);
                    b.op(Op::Shuffle, &[value, lane])
                }
                ("GroupNonUniformRotateKHR", &[_, value, delta, ref cluster @ ..]) => {
                    rotate(b, value, delta, cluster.first().copied())
                }
                (name @ ("SDot" | "UDot" | "SUDot"), &[x, y]) => integer_dot(b, name, ty, x, y),
                (name @ ("SDotAccSat" | "UDotAccSat" | "SUDotAccSat"), &[x, y, sum]) => {
                    let product = integer_dot(b, name, ty, x, y);
                    saturating_sum(b, product, sum, name.starts_with('S'))
                }
                (name, &[x, y, z]) if name.ends_with("3AMD") => trinary(b, name, ty, [x, y, z]),
                _ => return Ok(Rewrite::Keep),
            }))
        },
    )
}

fn rotate(b: &mut Builder<'_>, value: Value, delta: Value, cluster: Option<Value>) -> Value {
    let own = load_built_in(b, BuiltIn::SubgroupLocalInvocationId, Type::U32);
    let size = cluster.unwrap_or_else(|| load_built_in(b, BuiltIn::SubgroupSize, Type::U32));
    let [delta, size] = [delta, size].map(|it| b.convert(it, Scalar::U32));
    let moved = b.op(Op::Add, &[own, delta]);
    let [from, to] = [own, moved].map(|it| b.op(Op::Rem, &[it, size]));
    let first = b.op(Op::Sub, &[own, from]);
    let lane = b.op(Op::Add, &[first, to]);
    b.op(Op::Shuffle, &[value, lane])
}

fn with_sign(b: &mut Builder<'_>, value: Value, signed: bool) -> Value {
    let scalar = b.type_of(value).scalar().unwrap_or(Scalar::U32);
    b.convert(value, if signed { scalar.to_signed() } else { scalar.to_unsigned() })
}

fn integer_dot(b: &mut Builder<'_>, name: &str, ty: Type, x: Value, y: Value) -> Value {
    let factors = [(x, name.starts_with('S')), (y, name.starts_with("SD"))].map(|(factor, signed)| {
        let mut factor = with_sign(b, factor, signed);
        let packed = b.type_of(factor);
        if packed.is_scalar() {
            factor = b.construct_with(packed.with_lanes(4), |b, lane| {
                let (offset, count) = (b.number(8 * lane as i32), b.number(8));
                b.op(Op::BitFieldExtract, &[factor, offset, count])
            });
        }
        b.convert(factor, ty.scalar().unwrap_or(Scalar::U32))
    });
    b.op(Op::Dot, &factors)
}

fn saturating_sum(b: &mut Builder<'_>, x: Value, y: Value, signed: bool) -> Value {
    let ty = b.type_of(x);
    let [x, y] = [x, y].map(|it| with_sign(b, it, signed));
    let scalar = b.type_of(x).scalar().unwrap_or(Scalar::U32);
    let ((least, greatest), zero) = (Number::integer_range(scalar), b.zero(Type::of(scalar)));
    let bounds = [(least, Op::Min), (greatest, Op::Max)].map(|(bound, side)| {
        let (bound, part) = (b.number(Number::from_integer(scalar, bound)), b.op(side, &[x, zero]));
        b.op(Op::Sub, &[bound, part])
    });
    let addend = b.op(Op::Clamp, &[y, bounds[0], bounds[1]]);
    let sum = b.op(Op::Add, &[x, addend]);
    b.bitcast(sum, ty)
}

fn trinary(b: &mut Builder<'_>, name: &str, ty: Type, operands: [Value; 3]) -> Value {
    let [x, y, z] = operands.map(|it| if ty.is_float() { it } else { with_sign(b, it, name.starts_with('S')) });
    let [low, high] = [Op::Min, Op::Max].map(|op| b.op(op, &[x, y]));
    let result = match &name[1..4] {
        "Min" => b.op(Op::Min, &[low, z]),
        "Max" => b.op(Op::Max, &[high, z]),
        _ => b.op(Op::Clamp, &[z, low, high]),
    };
    b.bitcast(result, ty)
}
