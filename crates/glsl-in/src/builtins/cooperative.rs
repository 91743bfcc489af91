//! Cooperative matrices and tensors, and the integer functions whose types follow from those of their arguments.

use base::Result;
use ir::{Builder, OpaqueOperand, Operands, RawOperand, Scalar, TypeData, Value};
use sema::{Arguments, Expr, Lowerer, Shape, Type};
use spirv::Op as S;

use super::Action;
use super::lower::{instruction, pointer};
use crate::dialect::with;
use crate::parser::{Identifier, Parser};
use crate::types::Class;

/// An instruction whose operands are the arguments in their order, then perhaps a literal.
#[derive(Clone, Copy)]
pub struct CooperativeCall {
    op: S,
    /// The argument that is passed as a pointer.
    place: Option<usize>,
    /// Whether the last argument takes the result.
    is_written: bool,
    literal: Option<u32>,
}

impl Parser<'_> {
    pub(super) fn cooperative_call(&mut self, name: Identifier<'_>, arguments: &Arguments) -> Result<Option<Expr>> {
        let is_nv = name.text.ends_with("NV");
        let pick = |khr, nv| if is_nv { nv } else { khr };
        let is_matrix = |this: &Self, it: Expr| this.class_of(this.type_of(it)) == Some(Class::Cooperative);
        let is_tensor =
            |this: &Self, it: Expr| this.opaque_data(this.type_of(it)).is_some_and(|it| it.op == S::TypeTensorARM);
        let is_signed = |this: &Self, it: Expr| {
            this.tree
                .types
                .as_object(this.type_of(it))
                .and_then(|it| it.argument?.scalar())
                .is_some_and(Scalar::is_signed)
        };
        let mut call = CooperativeCall { op: S::Nop, place: None, is_written: false, literal: None };
        let (op, passed, ty) = match (name.text, &arguments[..]) {
            (
                "coopMatLoad" | "coopMatLoadNV" | "coopMatStore" | "coopMatStoreNV",
                &[matrix, buffer, first, stride, order],
            ) if is_matrix(self, matrix) => {
                let (start, stride) = (self.index(buffer, first)?, self.convert(stride, Type::U32)?);
                let order = self.convert(order, if is_nv { Type::BOOL } else { Type::I32 })?;
                self.constant(order)?;
                let [a, b] = if is_nv { [stride, order] } else { [order, stride] };
                (call.place, call.is_written) = (Some(0), name.text.contains("Load"));
                self.check_writable(if call.is_written { matrix } else { buffer })?;
                match call.is_written {
                    true => (
                        pick(S::CooperativeMatrixLoadKHR, S::CooperativeMatrixLoadNV),
                        vec![start, a, b, matrix],
                        Type::Void,
                    ),
                    false => (
                        pick(S::CooperativeMatrixStoreKHR, S::CooperativeMatrixStoreNV),
                        vec![start, matrix, a, b],
                        Type::Void,
                    ),
                }
            }
            ("coopMatMulAdd" | "coopMatMulAddNV", &[a, b, c, ref flags @ ..])
                if [a, b, c].iter().all(|&it| is_matrix(self, it)) && flags.len() < 2 =>
            {
                let signs = [a, b, c, c].iter().rfold(0, |mask, &it| mask << 1 | u32::from(is_signed(self, it)));
                call.literal = Some(signs | flags.first().map_or(Ok(0), |&it| self.known_u32(it))?)
                    .filter(|&it| it != 0 && !is_nv);
                (pick(S::CooperativeMatrixMulAddKHR, S::CooperativeMatrixMulAddNV), vec![a, b, c], self.type_of(c))
            }
            ("tensorSizeARM", &[tensor, dimension]) if is_tensor(self, tensor) => {
                self.constant(dimension)?;
                (S::TensorQuerySizeARM, vec![tensor, self.convert(dimension, Type::U32)?], Type::U32)
            }
            ("tensorReadARM" | "tensorWriteARM", &[tensor, at, data, ref rest @ ..])
                if is_tensor(self, tensor) && matches!(self.type_of(at), Type::Array(_)) =>
            {
                let types = &self.tree.types;
                let element = types.as_object(self.type_of(tensor)).and_then(|it| it.argument);
                if element != Some(types.innermost(self.type_of(data))) || types.part(self.type_of(at), 0) != Type::U32
                {
                    return Err(self.no_overload(name, arguments));
                }
                call.literal = rest.first().map(|&it| self.known_u32(it)).transpose()?.filter(|&it| it != 0);
                call.is_written = name.text == "tensorReadARM";
                if call.is_written {
                    self.check_writable(data)?;
                }
                let op = if call.is_written { S::TensorReadARM } else { S::TensorWriteARM };
                (op, [tensor, at].into_iter().chain(rest.iter().skip(1).copied()).chain([data]).collect(), Type::Void)
            }
            _ if name.text.starts_with("coopMat") && self.dialect.has("KHR_cooperative_matrix") => {
                return Err(self.no_overload(name, arguments));
            }
            _ if name.text.starts_with("coopVec") && self.dialect.has("NV_cooperative_vector") => {
                return self.vector_call(name, arguments).map(Some);
            }
            _ => return self.integer_call(name, arguments),
        };
        self.intrinsic(Action::Cooperative(CooperativeCall { op, ..call }), &passed, ty, name.span).map(Some)
    }

    /// The functions of `GL_NV_cooperative_vector`, whose buffers are passed whole.
    fn vector_call(&mut self, name: Identifier<'_>, arguments: &Arguments) -> Result<Expr> {
        // The arguments in the order of the operands, and whether the first is the result.
        let (op, order, is_written): (S, &[usize], bool) = match (name.text, arguments.len()) {
            ("coopVecLoadNV", 3) => (S::CooperativeVectorLoadNV, &[1, 2, 0], true),
            ("coopVecStoreNV", 3) => (S::CooperativeVectorStoreNV, &[1, 2, 0], false),
            ("coopVecMatMulNV", 11) => (S::CooperativeVectorMatrixMulNV, &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0], true),
            ("coopVecMatMulAddNV", 14) => {
                (S::CooperativeVectorMatrixMulAddNV, &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 0], true)
            }
            ("coopVecOuterProductAccumulateNV", 7) => {
                (S::CooperativeVectorOuterProductAccumulateNV, &[2, 3, 0, 1, 5, 6, 4], false)
            }
            ("coopVecReduceSumAccumulateNV", 3) => (S::CooperativeVectorReduceSumAccumulateNV, &[1, 2, 0], false),
            _ => return Err(self.no_overload(name, arguments)),
        };
        if self.class_of(self.type_of(arguments[0])) != Some(Class::Cooperative) {
            return Err(self.no_overload(name, arguments));
        }
        if is_written {
            self.check_writable(arguments[0])?;
        }
        let passed: Arguments = order.iter().map(|&index| arguments[index]).collect();
        let places =
            passed.iter().rfold(0, |mask, &it| mask << 1 | u64::from(matches!(self.type_of(it), Type::Array(_))));
        let action = if is_written { Action::Written(op, places) } else { self.raw(op, passed.len(), places) };
        self.intrinsic(action, &passed, Type::Void, name.span)
    }

    /// `pack32`, `unpack8`, `dotEXT` and their like.
    fn integer_call(&mut self, name: Identifier<'_>, arguments: &Arguments) -> Result<Option<Expr>> {
        let integer = |index: usize| {
            arguments
                .get(index)
                .map(|&it| self.type_of(it))
                .and_then(|ty| Some((ty.scalar().filter(|it| it.is_integer())?, ty.shape())))
        };
        let (span, is_packing) = (name.span, name.text.starts_with("pack"));
        if let Some(bits @ (8 | 16 | 32 | 64)) =
            name.text.trim_start_matches("un").strip_prefix("pack").and_then(|it| it.parse().ok())
        {
            let ty = integer(0).filter(|it| arguments.len() == 1 && is_packing != (it.1 == Shape::Scalar)).and_then(
                |(from, shape)| {
                    let (total, to) = (from.bits() * shape.count(), Scalar::integer(bits, from.is_signed())?);
                    (if is_packing { total == bits } else { (2..=4).contains(&(total / bits)) })
                        .then(|| Type::vector(to, total / bits))
                },
            );
            let ty = ty.ok_or_else(|| self.no_overload(name, arguments))?;
            return self.intrinsic(Action::Emit(ir::Op::Bitcast), arguments, ty, span).map(Some);
        }
        if !matches!(name.text, "dotEXT" | "dotAccSatEXT" | "dotPacked4x8EXT" | "dotPacked4x8AccSatEXT") {
            return Ok(None);
        }
        self.require(with("EXT_integer_dot_product"), name.text, span)?;
        let (is_packed, adds) = (name.text.contains("Packed"), name.text.contains("Acc"));
        let pair = integer(0)
            .zip(integer(1))
            .filter(|(a, b)| a.1 == b.1 && a.0.bits() == b.0.bits() && is_packed == (a.1 == Shape::Scalar));
        let Some(((a, _), (b, _))) = pair.filter(|_| arguments.len() == 2 + usize::from(adds)) else {
            return Err(self.no_overload(name, arguments));
        };
        let ty = Type::of(Scalar::integer(a.bits().max(32), a.is_signed() || b.is_signed()).unwrap_or(a));
        let mut passed = arguments.clone();
        if adds {
            passed[2] = self.convert(passed[2], ty)?;
        }
        let ops = match (a.is_signed(), b.is_signed()) {
            (true, true) => [S::SDot, S::SDotAccSat],
            (false, false) => [S::UDot, S::UDotAccSat],
            _ => [S::SUDot, S::SUDotAccSat],
        };
        self.tree.module.capabilities.push(match self.type_of(arguments[0]).shape() {
            Shape::Scalar => spirv::Capability::DotProductInput4x8BitPacked,
            Shape::Vector(4) if a.bits() == 8 => spirv::Capability::DotProductInput4x8Bit,
            _ => spirv::Capability::DotProductInputAll,
        });
        if b.is_signed() && !a.is_signed() {
            passed.swap(0, 1);
        }
        let call = CooperativeCall {
            op: ops[usize::from(adds)],
            place: None,
            is_written: false,
            literal: is_packed.then_some(0),
        };
        self.intrinsic(Action::Cooperative(call), &passed, ty, span).map(Some)
    }
}

pub fn lower(l: &mut Lowerer<'_>, call: CooperativeCall, arguments: &[Expr], mut ty: ir::Type) -> Result<Value> {
    let (inputs, target) = arguments.split_at(arguments.len() - usize::from(call.is_written));
    let value = |(index, &it): (usize, &Expr)| if call.place == Some(index) { pointer(l, it) } else { l.value(it) };
    let values = inputs.iter().enumerate().map(value).collect::<Result<Operands>>()?;
    let mut operands = vec![RawOperand::Value; values.len()];
    if let Some(literal) = call.literal {
        operands.insert(if call.op == S::TensorReadARM { 2 } else { values.len() }, RawOperand::Literal(literal));
    }
    let is_address = |it: ir::Pointer| it.space == ir::Space::PhysicalStorageBuffer;
    if call.place.and_then(|it| l.b.module.types.as_pointer(l.b.type_of(values[it]))).is_some_and(is_address) {
        const ALIGNED: u32 = 2;
        operands.extend([RawOperand::Literal(ALIGNED), RawOperand::Literal(16)]);
    }
    if let &[target] = target {
        ty = l.lower_type(l.exprs[target].ty);
    }
    let result = instruction(&mut l.b, "", call.op.0, operands, ty, &values);
    target.iter().try_for_each(|&target| l.assign(target, result, l.exprs[target].ty)).map(|()| result)
}

pub fn length(l: &mut Lowerer<'_>, matrix: Expr) -> Value {
    let ty = l.lower_type(l.exprs[matrix].ty);
    let is_nv = opaque(&l.b, ty).is_some_and(|it| it.op == S::TypeCooperativeMatrixNV);
    let op = if is_nv { S::CooperativeMatrixLengthNV } else { S::CooperativeMatrixLengthKHR };
    let length = instruction(&mut l.b, "", op.0, vec![RawOperand::Type(ty)], ir::Type::U32, &[]);
    l.b.convert(length, Scalar::I32)
}

fn opaque<'a>(b: &'a Builder<'_>, ty: ir::Type) -> Option<&'a ir::OpaqueData> {
    if let TypeData::Opaque(it) = b.module.types.get(ty) { Some(&b.module.types[it]) } else { None }
}

pub fn on_values(b: &mut Builder<'_>, action: Action, values: &[Value], ty: ir::Type) -> Value {
    let length = opaque(b, ty)
        .and_then(|it| if let [_, OpaqueOperand::Const(length)] = it.operands[..] { Some(length) } else { None });
    match (action, length) {
        (Action::Fill, _) => {
            let mut parts = Operands::new();
            for &value in values {
                parts.extend((0..b.type_of(value).lanes()).map(|lane| b.extract(value, lane)));
            }
            parts.truncate(length.and_then(|it| b.module.as_u32(it)).unwrap_or(u32::MAX) as usize);
            b.emit(ir::Op::Construct, ty, &parts)
        }
        (_, Some(_)) => {
            let factor = b.emit(ir::Op::Construct, ty, &values[1..]);
            b.emit(ir::Op::Mul, ty, &[values[0], factor])
        }
        _ => b.raw(S::MatrixTimesScalar, ir::Effect::Pure, ty, values),
    }
}
