//! The operations on cooperative matrices that call a function of the shader's.

use base::{Result, Span};
use sema::{Direction, Expr, Type};
use spirv::{CooperativeMatrixReduce as Reduce, Op as S};

use super::matrix::{ACCUMULATOR, Matrix, may_agree};
use crate::builtins::raw::{RawCall, named_function};
use crate::context::Context;
use crate::conversion::convert;
use crate::error::{ensure, error};
use crate::program::Program;

/// The types of a function that is passed as an argument.
pub struct Callback {
    pub parameters: Vec<Type>,
    pub result: Type,
    pub span: Span,
}

impl Callback {
    pub fn given(program: &Program, argument: Expr) -> Result<Self> {
        let tree = &program.tree;
        let span = tree[argument].span;
        let Some(function) = named_function(&tree[argument]) else {
            return error(span, "expected the name of a function");
        };
        let mut parameters = Vec::new();
        for &parameter in &tree.functions[function].parameters {
            let data = &tree.variables[parameter];
            let only_reads = data.direction() == Direction::In && data.is_const;
            ensure!(only_reads, span, "all parameters of this function must be `const in`");
            parameters.push(data.ty);
        }
        Ok(Self { parameters, result: tree.functions[function].result, span })
    }
}

pub fn reduce(cx: &mut Context<'_>, _: &str, arguments: &[Expr], span: Span) -> Result<Option<Expr>> {
    let &[target, source, mask, combiner] = arguments else { return Ok(None) };
    let program = &mut cx.program;
    let Some((to, from)) = Matrix::given(program, target).zip(Matrix::given(program, source)) else { return Ok(None) };
    let mask = program.known_u32(mask)?;
    let known = |constant| program.tree.module.as_u32(constant);
    let is_halved =
        |[part, whole]: [ir::Const; 2]| known(part).zip(known(whole)).is_none_or(|(part, whole)| whole / 2 == part);
    let (rows, columns) = ([to.rows, from.rows], [to.columns, from.columns]);
    let has_size = match Reduce(mask) {
        Reduce::Row => may_agree(program, &[rows]),
        Reduce::Column => may_agree(program, &[columns]),
        Reduce::CooperativeMatrixReduce2x2 => is_halved(rows) && is_halved(columns),
        _ if mask == Reduce::Row.0 | Reduce::Column.0 => true,
        _ => return error(span, "a matrix is reduced by rows, by columns, by both, or by blocks of 2 by 2"),
    };
    if !has_size || to.scalar != from.scalar || !to.may_be(program, ACCUMULATOR) || !from.may_be(program, ACCUMULATOR) {
        return Ok(None);
    }
    let callback = Callback::given(program, combiner)?;
    let component = Type::of(from.scalar);
    ensure!(
        callback.parameters == [component; 2] && callback.result == component,
        callback.span,
        "this function must make one `{}` of two",
        from.scalar.glsl_name()
    );
    let call = RawCall::new(S::CooperativeMatrixReduceNV, &[source])
        .literal(mask)
        .values(&[combiner]);
    call.writing(cx, target, span).map(Some)
}

pub fn per_element(cx: &mut Context<'_>, _: &str, arguments: &[Expr], span: Span) -> Result<Option<Expr>> {
    let &[target, source, function, ref rest @ ..] = arguments else { return Ok(None) };
    let ty = cx.program.type_of(source);
    let Some(matrix) = Matrix::given(&cx.program, source).filter(|_| cx.program.type_of(target) == ty) else {
        return Ok(None);
    };
    let callback = Callback::given(&cx.program, function)?;
    let component = Type::of(matrix.scalar);
    let further = callback.parameters.strip_prefix(&[Type::U32, Type::U32, component]);
    let Some(further) = further.filter(|further| further.len() == rest.len() && callback.result == component) else {
        let name = matrix.scalar.glsl_name();
        let message = format!(
            "this function must take a row, a column, a `{name}` and the arguments after it, and give a `{name}`"
        );
        return error(callback.span, message);
    };
    let mut call = RawCall::new(S::CooperativeMatrixPerElementOpNV, &[source, function]);
    for (&argument, &parameter) in rest.iter().zip(further) {
        // The function sees one element of each further matrix.
        let is_matrix = cx.program.type_of(argument) == ty && parameter == component;
        call = call.values(&[if is_matrix {
            argument
        } else {
            convert(&cx.dialect, &mut cx.program, argument, parameter)?
        }]);
    }
    call.writing(cx, target, span).map(Some)
}
