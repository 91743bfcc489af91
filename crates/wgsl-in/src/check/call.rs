//! Finds out what a call calls, and checks calls of the shader's own functions.

use base::{Diagnostic, Result, Span};
use smallvec::SmallVec;

use super::predeclared::{self, Predeclared};
use super::{Checker, Meaning, Operand, Phase, construct, convert, expression, fail, type_name};
use crate::builtin;
use crate::syntax::tree::{Decl, Expr, ExprKind, List};

/// A checked call.
pub struct Call {
    pub result: Operand,
    /// Whether it is an error to drop the result.
    pub must_use: bool,
}

/// Checks a call, whose callee may be a function, a built-in function, or a type to construct.
pub fn check(c: &mut Checker, callee: Expr, arguments: List<Expr>, span: Span) -> Result<Call> {
    let tree = c.tree;
    let ExprKind::Name(symbol, template) = tree[callee].kind else {
        return fail(tree[callee].span, "a local value cannot be called");
    };
    let declared = tree.globals[symbol];
    // The shader's own declarations hide the predeclared names.
    let predeclared = match declared {
        Some(_) => None,
        None => Some(predeclared::look_up(c, symbol, tree[callee].span)?),
    };
    let mut operands = SmallVec::<[Operand; 4]>::with_capacity(tree[arguments].len());
    for &argument in &tree[arguments] {
        operands.push(expression::value(c, argument)?);
    }
    c.b.span = span;
    let result = match (predeclared, &tree[template]) {
        (Some(Predeclared::Function(builtin)), []) => {
            let result = builtin::call(c, builtin, &mut operands, span)?;
            return Ok(Call { result, must_use: builtin.must_use() });
        }
        (Some(Predeclared::Bitcast), &[ty]) => {
            let ty = type_name::resolve(c, ty)?;
            construct::bitcast(c, ty, &operands, span)
        }
        (Some(Predeclared::Bitcast), _) => fail(span, "`bitcast` takes one template argument"),
        (Some(Predeclared::Generator(generator)), []) => construct::infer(c, generator, &mut operands, span),
        (None, [])
            if let Some(decl) = declared
                && !matches!(c.meanings[decl], Meaning::Type(_)) =>
        {
            return function(c, decl, &tree.names[symbol], &operands, span);
        }
        _ => {
            let ty = type_name::resolve(c, callee)?;
            construct::typed(c, ty, &mut operands, span)
        }
    };
    Ok(Call { result: result?, must_use: true })
}

fn function(c: &mut Checker, decl: Decl, name: &str, operands: &[Operand], span: Span) -> Result<Call> {
    let signature = match c.meanings[decl].clone() {
        Meaning::Function(signature) => signature,
        Meaning::Unknown => return Err(Diagnostic::follow_up()),
        _ => return fail(span, format!("`{name}` is not a function")),
    };
    if signature.is_entry_point {
        return fail(span, format!("`{name}` is an entry point, which cannot be called"));
    }
    if operands.len() != signature.parameters.len() {
        return fail(
            span,
            format!("`{name}` takes {} arguments, not {}", signature.parameters.len(), operands.len()),
        );
    }
    let mut values = ir::Operands::new();
    for (&operand, &ty) in operands.iter().zip(signature.parameters.iter()) {
        values.push(convert::to_type(c, operand, ty)?.value);
    }
    let result = Operand::new(c.b.call(signature.function, &values), signature.result, Phase::Runtime, span);
    Ok(Call { result, must_use: signature.must_use })
}
