//! The functions on Arm's tensors, which are resources.

use base::{Result, Span};
use ir::{Access, OpaqueOperand};
use sema::{Expr, Type};
use spirv::{Op as S, TensorOperands};

use crate::builtins::raw::RawCall;
use crate::context::Context;
use crate::conversion::convert;
use crate::error::ensure;
use crate::program::{Class, Program};

/// The element of a tensor and, if it is known, its rank.
fn tensor_given(program: &Program, argument: Expr) -> Option<(Type, Option<u32>)> {
    let ty = program.type_of(argument);
    let data = program.opaque_data(ty).filter(|data| data.op == S::TypeTensorARM)?;
    let [_, OpaqueOperand::Const(rank)] = data.operands[..] else { return None };
    Some((program.argument_of(ty, Class::Handle)?, program.tree.module.as_u32(rank)))
}

pub fn size(cx: &mut Context<'_>, _: &str, arguments: &[Expr], span: Span) -> Result<Option<Expr>> {
    let &[tensor, dimension] = arguments else { return Ok(None) };
    let Some((_, rank)) = tensor_given(&cx.program, tensor) else { return Ok(None) };
    let dimension = convert(&cx.dialect, &mut cx.program, dimension, Type::U32)?;
    let constant = cx.program.constant(dimension)?;
    let known = cx.program.tree.module.as_u32(constant);
    let exists = known.zip(rank).is_none_or(|(known, rank)| known < rank);
    ensure!(exists, span, "the tensor has no such dimension");
    RawCall::new(S::TensorQuerySizeARM, &[tensor, dimension])
        .giving(&mut cx.program, Type::U32, span)
        .map(Some)
}

pub fn transfer(cx: &mut Context<'_>, name: &str, arguments: &[Expr], span: Span) -> Result<Option<Expr>> {
    let &[tensor, at, data, ref rest @ ..] = arguments else { return Ok(None) };
    let Some((element, rank)) = tensor_given(&cx.program, tensor) else { return Ok(None) };
    let types = &cx.program.tree.types;
    let has_coordinates = types
        .as_array(cx.program.type_of(at))
        .is_some_and(|array| array.element == Type::U32 && rank.is_none_or(|rank| rank == array.count));
    if !has_coordinates || types.innermost(cx.program.type_of(data)) != element {
        return Ok(None);
    }
    let is_read = name == "tensorReadARM";
    let forbidden = if is_read { Access::WRITE_ONLY } else { Access::READ_ONLY };
    ensure!(
        !cx.program.access_of(tensor).contains(forbidden),
        span,
        "this tensor's memory qualifiers forbid `{name}`"
    );
    let mut call = if is_read {
        RawCall::new(S::TensorReadARM, &[tensor, at])
    } else {
        RawCall::new(S::TensorWriteARM, &[tensor, at, data])
    };
    if let &[flags, ref outside @ ..] = rest {
        let mask = cx.program.known_u32(flags)?;
        call = call.literal(mask);
        match (mask & TensorOperands::OutOfBoundsValueARM.0 != 0, outside) {
            (false, []) => {}
            (true, &[value]) if is_read => {
                call = call.values(&[convert(&cx.dialect, &mut cx.program, value, element)?])
            }
            _ => return Ok(None),
        }
    }
    if is_read {
        call.writing(cx, data, span).map(Some)
    } else {
        call.giving(&mut cx.program, Type::Void, span).map(Some)
    }
}
