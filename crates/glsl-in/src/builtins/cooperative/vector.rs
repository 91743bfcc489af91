//! The functions of `GL_NV_cooperative_vector`, whose buffers are passed whole.

use base::{Result, Span};
use ir::Scalar;
use sema::{Expr, Type};
use spirv::{CooperativeMatrixOperands as Signs, Op as S};

use crate::builtins::raw::{RawCall, Transfer};
use crate::context::Context;
use crate::conversion::convert;
use crate::expression::access::check_writable;
use crate::program::Class;

#[derive(Clone, Copy)]
pub enum Operand {
    Vector,
    Buffer,
    /// In bytes; of 64 bits if the argument is.
    Offset,
    Stride,
    Constant(Scalar),
}

/// A function's instruction, and the argument that is each of its operands. One that no operand has takes the result.
pub fn form(name: &str) -> Option<(S, &'static [(usize, Operand)])> {
    use Operand::{Buffer, Offset, Stride, Vector};
    const KIND: Operand = Operand::Constant(Scalar::I32);
    const SIZE: Operand = Operand::Constant(Scalar::U32);
    const FLAG: Operand = Operand::Constant(Scalar::Bool);
    #[rustfmt::skip]
    let form: (S, &[_]) = match name {
        "coopVecLoadNV" => (S::CooperativeVectorLoadNV, &[(1, Buffer), (2, Offset)]),
        "coopVecStoreNV" => (S::CooperativeVectorStoreNV, &[(1, Buffer), (2, Offset), (0, Vector)]),
        "coopVecMatMulNV" => (S::CooperativeVectorMatrixMulNV, &[
            (1, Vector), (2, KIND), (3, Buffer), (4, Offset), (5, KIND), (6, SIZE), (7, SIZE), (8, KIND), (9, FLAG), (10, Stride),
        ]),
        "coopVecMatMulAddNV" => (S::CooperativeVectorMatrixMulAddNV, &[
            (1, Vector), (2, KIND), (3, Buffer), (4, Offset), (5, KIND), (6, Buffer), (7, Offset), (8, KIND),
            (9, SIZE), (10, SIZE), (11, KIND), (12, FLAG), (13, Stride),
        ]),
        "coopVecOuterProductAccumulateNV" => (S::CooperativeVectorOuterProductAccumulateNV, &[
            (2, Buffer), (3, Offset), (0, Vector), (1, Vector), (5, KIND), (6, KIND), (4, Stride),
        ]),
        "coopVecReduceSumAccumulateNV" => (S::CooperativeVectorReduceSumAccumulateNV, &[(1, Buffer), (2, Offset), (0, Vector)]),
        _ => return None,
    };
    Some(form)
}

pub fn call(cx: &mut Context<'_>, name: &str, arguments: &[Expr], span: Span) -> Result<Option<Expr>> {
    let Some((op, operands)) = form(name) else { return Ok(None) };
    let has_result = operands.iter().all(|&(index, _)| index != 0);
    if arguments.len() != operands.len() + usize::from(has_result) || !is_vector(cx, arguments[0]) {
        return Ok(None);
    }
    let mut call = RawCall::new(op, &[]);
    for &(index, operand) in operands {
        let argument = arguments[index];
        let given = cx.program.type_of(argument);
        let wanted = match operand {
            Operand::Buffer if matches!(given, Type::Array(_)) => {
                if !has_result {
                    check_writable(cx, argument)?;
                }
                call = call.pointer(argument);
                continue;
            }
            Operand::Vector if is_vector(cx, argument) => given,
            Operand::Buffer | Operand::Vector => return Ok(None),
            Operand::Offset if given.scalar().is_some_and(|scalar| scalar.bits() == 64) => Type::of(Scalar::U64),
            Operand::Offset | Operand::Stride => Type::U32,
            Operand::Constant(scalar) => {
                cx.program.constant(argument)?;
                Type::of(scalar)
            }
        };
        call = call.values(&[convert(&cx.dialect, &mut cx.program, argument, wanted)?]);
    }
    let sign = |index: usize, flag: Signs| {
        let is_signed = cx
            .program
            .component_of(cx.program.type_of(arguments[index]))
            .is_some_and(Scalar::is_signed);
        if is_signed { flag.0 } else { 0 }
    };
    call = match op {
        S::CooperativeVectorLoadNV => call.memory_operands(cx, arguments[1], Transfer::Load),
        S::CooperativeVectorStoreNV => call.memory_operands(cx, arguments[1], Transfer::Store),
        _ if has_result => {
            call.literal(sign(1, Signs::MatrixBSignedComponentsKHR) | sign(0, Signs::MatrixResultSignedComponentsKHR))
        }
        _ => call,
    };
    if has_result {
        call.writing(cx, arguments[0], span).map(Some)
    } else {
        call.giving(&mut cx.program, Type::Void, span).map(Some)
    }
}

fn is_vector(cx: &Context<'_>, argument: Expr) -> bool {
    let ty = cx.program.type_of(argument);
    cx.program.class_of(ty) == Some(Class::Cooperative) && cx.program.vector_length(ty).is_some()
}
