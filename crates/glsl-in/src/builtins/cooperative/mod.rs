//! The functions on cooperative matrices, cooperative vectors and tensors.
//!
//! No signature can describe them, since their types have arguments. Each part gives `None` for arguments that fit
//! no overload.

mod addressing;
mod arrays;
mod callbacks;
mod matrix;
mod tensor;
mod vector;

use base::{Result, Span};
pub use matrix::{convert_matrix, converts_matrix, matrix_length};
use sema::Expr;

use crate::context::Context;
use crate::dialect::with;
use crate::expression::call::no_overload;
use crate::tokens::Identifier;

type Checker = fn(&mut Context<'_>, &str, &[Expr], Span) -> Result<Option<Expr>>;

/// `None` if `name` is none of these functions.
pub fn cooperative_call(cx: &mut Context<'_>, name: Identifier<'_>, arguments: &[Expr]) -> Result<Option<Expr>> {
    let (extension, check): (_, Checker) = match name.text {
        "coopMatLoad" | "coopMatStore" => ("KHR_cooperative_matrix", matrix::transfer),
        "coopMatLoadNV" | "coopMatStoreNV" => ("NV_cooperative_matrix", matrix::transfer),
        "coopMatMulAdd" => ("KHR_cooperative_matrix", matrix::multiply_add),
        "coopMatMulAddNV" => ("NV_cooperative_matrix", matrix::multiply_add),
        "coopMatTransposeNV" => ("NV_cooperative_matrix2", matrix::transpose),
        "coopMatReduceNV" => ("NV_cooperative_matrix2", callbacks::reduce),
        "coopMatPerElementNV" => ("NV_cooperative_matrix2", callbacks::per_element),
        "coopMatLoadTensorNV" | "coopMatStoreTensorNV" => ("NV_cooperative_matrix2", addressing::transfer),
        "createTensorLayoutNV" | "createTensorViewNV" => ("NV_cooperative_matrix2", addressing::create),
        text if addressing::setter(text).is_some() => ("NV_cooperative_matrix2", addressing::set),
        text if vector::form(text).is_some() => ("NV_cooperative_vector", vector::call),
        "tensorSizeARM" => ("ARM_tensors", tensor::size),
        "tensorReadARM" | "tensorWriteARM" => ("ARM_tensors", tensor::transfer),
        "bitcastQCOM" | "extractSubArrayQCOM" | "vectorToCoopmatQCOM" | "coopmatToVectorQCOM" => {
            ("QCOM_cooperative_matrix_conversion", arrays::call)
        }
        _ => return Ok(None),
    };
    cx.dialect.require(with(extension), name.text, name.span)?;
    match check(cx, name.text, arguments, name.span)? {
        Some(call) => Ok(Some(call)),
        None => Err(no_overload(&cx.names, &cx.program, name, arguments)),
    }
}
