//! The layouts and views of tensors, and the loads and stores of cooperative matrices that go through them.

use base::{Result, Span};
use ir::{Effect, OpaqueOperand};
use sema::{Expr, ExprKind, Type};
use spirv::{Op as S, TensorAddressingOperands as Addressing};

use super::callbacks::Callback;
use super::matrix::{Matrix, start_in};
use crate::builtins::raw::{RawCall, Transfer};
use crate::context::Context;
use crate::dialect::with;
use crate::error::ensure;
use crate::parametric::addressing_type;
use crate::program::{Class, Program};

/// How many integers a function takes after the layout or the view.
#[derive(Clone, Copy)]
pub enum Count {
    Fixed(usize),
    PerDimension(usize),
}

/// The instruction of a function that gives a changed copy, the type that it changes, and what else it takes.
pub fn setter(name: &str) -> Option<(S, S, Count)> {
    let (layout, view) = (S::TypeTensorLayoutNV, S::TypeTensorViewNV);
    Some(match name {
        "setTensorLayoutBlockSizeNV" => (S::TensorLayoutSetBlockSizeNV, layout, Count::PerDimension(1)),
        "setTensorLayoutDimensionNV" => (S::TensorLayoutSetDimensionNV, layout, Count::PerDimension(1)),
        "setTensorLayoutStrideNV" => (S::TensorLayoutSetStrideNV, layout, Count::PerDimension(1)),
        "sliceTensorLayoutNV" => (S::TensorLayoutSliceNV, layout, Count::PerDimension(2)),
        "setTensorLayoutClampValueNV" => (S::TensorLayoutSetClampValueNV, layout, Count::Fixed(1)),
        "setTensorViewDimensionsNV" => (S::TensorViewSetDimensionNV, view, Count::PerDimension(1)),
        "setTensorViewStrideNV" => (S::TensorViewSetStrideNV, view, Count::PerDimension(1)),
        "setTensorViewClipNV" => (S::TensorViewSetClipNV, view, Count::Fixed(4)),
        _ => return None,
    })
}

/// How many dimensions `argument` has, if its type is of that `kind`.
fn dimensions(program: &Program, argument: Expr, kind: S) -> Option<u32> {
    let data = program.opaque_data(program.type_of(argument)).filter(|data| data.op == kind)?;
    let &OpaqueOperand::Const(count) = data.operands.first()? else { return None };
    program.tree.module.as_u32(program.tree.module.default_of(count))
}

pub fn create(cx: &mut Context<'_>, name: &str, arguments: &[Expr], span: Span) -> Result<Option<Expr>> {
    let (op, kind) = match name {
        "createTensorLayoutNV" => (S::CreateTensorLayoutNV, S::TypeTensorLayoutNV),
        _ => (S::CreateTensorViewNV, S::TypeTensorViewNV),
    };
    let ty = addressing_type(&mut cx.program, kind, arguments, span)?;
    RawCall::new(op, &[])
        .with_effect(Effect::Pure)
        .giving(&mut cx.program, ty, span)
        .map(Some)
}

pub fn set(cx: &mut Context<'_>, name: &str, arguments: &[Expr], span: Span) -> Result<Option<Expr>> {
    let program = &mut cx.program;
    let Some(((op, kind, count), (&changed, numbers))) = setter(name).zip(arguments.split_first()) else {
        return Ok(None);
    };
    let wanted = dimensions(program, changed, kind).map(|dimensions| match count {
        Count::Fixed(count) => count,
        Count::PerDimension(each) => each * dimensions as usize,
    });
    if wanted != Some(numbers.len()) {
        return Ok(None);
    }
    let mut call = RawCall::new(op, &[changed]).with_effect(Effect::Pure);
    for &number in numbers {
        program.require_integer(number)?;
        call = call.values(&[program.cast(number, Type::U32)?]);
    }
    let ty = program.type_of(changed);
    call.giving(program, ty, span).map(Some)
}

pub fn transfer(cx: &mut Context<'_>, name: &str, arguments: &[Expr], span: Span) -> Result<Option<Expr>> {
    let &[matrix, buffer, first, layout, ref rest @ ..] = arguments else { return Ok(None) };
    let Some(Matrix { scalar, .. }) = Matrix::given(&cx.program, matrix) else { return Ok(None) };
    let Some(rank) = dimensions(&cx.program, layout, S::TypeTensorLayoutNV) else { return Ok(None) };
    let has_view = rest
        .first()
        .is_some_and(|&view| dimensions(&cx.program, view, S::TypeTensorViewNV).is_some());
    let mut mask = if has_view { Addressing::TensorView.0 } else { 0 };
    let transfer = if name.contains("Load") { Transfer::Load } else { Transfer::Store };
    match (transfer, &rest[usize::from(has_view)..]) {
        (_, []) => {}
        (Transfer::Load, &[decoder, ref wider @ ..]) if wider.len() <= 1 => {
            let callback = check_decoder(&mut cx.program, decoder, rank)?;
            ensure!(
                callback.result == Type::of(scalar),
                callback.span,
                "this function must give a `{}`",
                scalar.glsl_name()
            );
            mask |= Addressing::DecodeFunc.0;
            if let &[wider] = wider {
                cx.dialect
                    .require(with("NV_cooperative_matrix_decode_vector"), "decodeVectorFunc", span)?;
                let callback = check_decoder(&mut cx.program, wider, rank)?;
                let fits = cx.program.scalar_of(callback.result) == Some(scalar)
                    && matches!(cx.program.scalar_count(callback.result), Some(2 | 4 | 8));
                ensure!(
                    fits,
                    callback.span,
                    "this function must give a vector of 2, 4 or 8 `{}`",
                    scalar.glsl_name()
                );
                mask |= Addressing::DecodeVectorFunc.0;
            }
        }
        _ => return Ok(None),
    }
    let start = start_in(cx, buffer, first, transfer)?;
    // A load leaves the elements that the view clips as they were.
    let (op, object) = match transfer {
        Transfer::Load => {
            let ty = cx.program.type_of(matrix);
            (S::CooperativeMatrixLoadTensorNV, cx.program.tree.add(ExprKind::Previous, ty, span)?)
        }
        Transfer::Store => (S::CooperativeMatrixStoreTensorNV, matrix),
    };
    let call = RawCall::new(op, &[]).pointer(start).values(&[object, layout]);
    let call = call.memory_operands(cx, buffer, transfer).literal(mask).values(rest);
    match transfer {
        Transfer::Load => call.writing(cx, matrix, span).map(Some),
        Transfer::Store => call.giving(&mut cx.program, Type::Void, span).map(Some),
    }
}

/// Checks the parameters of a function that decodes the blocks of a tensor with `rank` dimensions.
fn check_decoder(program: &mut Program, decoder: Expr, rank: u32) -> Result<Callback> {
    let callback = Callback::given(program, decoder)?;
    let coordinates = program.tree.array(Type::U32, rank)?;
    let fits = matches!(callback.parameters[..], [block, outer, inner]
        if program.class_of(block) == Some(Class::Reference) && [outer, inner] == [coordinates; 2]);
    ensure!(fits, callback.span, "this function must take a buffer reference and two `uint[{rank}]`");
    // The device steps by the size of what the parameter points to.
    if !program.is_laid_out(callback.parameters[0]) {
        return Err(base::Diagnostic::unsupported(
            callback.span,
            "decoding a block that was declared before its members",
        ));
    }
    Ok(callback)
}
