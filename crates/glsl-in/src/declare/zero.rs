//! Starts variables as zero, as WebGL does. One that is declared in a loop does so in each round.

use base::{Result, Span};
use sema::{Direction, Expr, Stmt, Storage, Type, Variable};

use crate::Client;
use crate::context::Context;

/// The value of a variable that is declared without one, if it is to have any.
pub fn start_value(cx: &mut Context<'_>, ty: Type, span: Span) -> Option<Expr> {
    let is_webgl = cx.dialect.is_es && cx.dialect.version <= 300 && cx.dialect.client == Client::Unnamed;
    if !(is_webgl || cx.options.zero_variables) || cx.program.lacks_length(ty) {
        return None;
    }
    let lowered = cx.program.tree.lower_type(ty);
    let has_zero = cx.program.tree.module.types.has_zero(lowered);
    has_zero.then(|| cx.program.zero(ty, span))
}

/// The statements that give a function's `out` parameters their start values.
pub fn start_outputs(cx: &mut Context<'_>, parameters: &[Variable]) -> Result<Vec<Stmt>> {
    let mut statements = Vec::new();
    for &parameter in parameters {
        let data = &cx.program.tree.variables[parameter];
        let (ty, span) = (data.ty, data.span);
        if matches!(data.storage, Storage::Parameter(Direction::Out))
            && let Some(zero) = start_value(cx, ty, span)
        {
            statements.push(cx.program.assignment(parameter, zero, span)?);
        }
    }
    Ok(statements)
}
