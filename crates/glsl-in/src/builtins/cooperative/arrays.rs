//! Qualcomm's conversions between cooperative matrices and the arrays that each invocation holds.

use base::{Result, Span};
use ir::Scalar;
use sema::{Expr, Type};
use spirv::Op as S;

use super::matrix::Matrix;
use crate::builtins::raw::RawCall;
use crate::context::Context;
use crate::program::Program;

/// The element of an array of scalars, and its size in bytes if that is known.
fn array_given(program: &Program, argument: Expr) -> Option<(Scalar, Option<u64>)> {
    let array = program
        .tree
        .types
        .as_array(program.type_of(argument))
        .filter(|array| program.is_scalar(array.element))?;
    let scalar = array.element.scalar()?;
    let length = program.tree.module.as_u32(array.length?);
    Some((scalar, length.map(|length| u64::from(length) * u64::from(scalar.bytes()))))
}

pub fn call(cx: &mut Context<'_>, name: &str, arguments: &[Expr], span: Span) -> Result<Option<Expr>> {
    let Some((&target, inputs)) = arguments.split_last() else { return Ok(None) };
    let program = &cx.program;
    let array = |argument| array_given(program, argument);
    // An array holds a matrix's own components, or words that pack them.
    let holds = |vector, matrix| {
        let both = array(vector).zip(Matrix::given(program, matrix));
        both.is_some_and(|((element, _), matrix)| element == matrix.scalar || element == Scalar::U32)
    };
    let op = match (name, inputs) {
        ("vectorToCoopmatQCOM", &[vector]) if holds(vector, target) => S::CompositeConstructCoopMatQCOM,
        ("coopmatToVectorQCOM", &[matrix]) if holds(target, matrix) => S::CompositeExtractCoopMatQCOM,
        ("bitcastQCOM", &[source])
            if let Some(((_, given), (_, wanted))) = array(source).zip(array(target))
                && given.zip(wanted).is_none_or(|(given, wanted)| given == wanted) =>
        {
            S::BitCastArrayQCOM
        }
        ("extractSubArrayQCOM", &[source, start])
            if let Some(((given, _), (wanted, _))) = array(source).zip(array(target))
                && given == wanted
                && matches!(program.type_of(start), Type::I32 | Type::U32) =>
        {
            S::ExtractSubArrayQCOM
        }
        _ => return Ok(None),
    };
    RawCall::new(op, inputs).writing(cx, target, span).map(Some)
}
