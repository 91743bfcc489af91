//! Calls of the shader's own functions.

use base::{Diagnostic, Result};
use ir::Access;
use sema::{Arguments, Choice, Direction, Expr, ExprKind, Function, Type};
use smallvec::SmallVec;

use crate::builtins::built_in_call;
use crate::context::Context;
use crate::conversion::{Rank, conversion_rank};
use crate::declare::spirv_intrinsics::call_instruction;
use crate::dialect::Dialect;
use crate::error::{ensure, error};
use crate::expression::access::check_writable;
use crate::hints::undeclared;
use crate::names::Names;
use crate::program::{NonUniform, Program};
use crate::tokens::Identifier;

type Ranks = SmallVec<[Rank; 8]>;

/// Picks among the shader's own overloads and the built-in ones, which yield only to an exact match.
pub fn resolve_call(cx: &mut Context<'_>, name: Identifier<'_>, arguments: Arguments) -> Result<Expr> {
    let declared = candidates(&cx.names, &cx.program, name, &arguments);
    let is_declared = !declared.is_empty();
    let viable: SmallVec<[(Function, Ranks); 2]> = declared
        .iter()
        .filter_map(|&it| Some((it, argument_ranks(&cx.dialect, &cx.program, it, &arguments)?)))
        .collect();
    let is_exact = viable.iter().any(|(_, ranks)| ranks.iter().all(|&rank| rank == Rank::Exact));
    if !is_exact {
        match built_in_call(cx, name, &arguments) {
            Ok(Some(call)) => return Ok(call),
            Err(error) if viable.is_empty() => return Err(error),
            Ok(None) if !is_declared => return Err(undeclared(&cx.dialect, &cx.names, name)),
            _ => {}
        }
    }
    let is_better = |a: &Ranks, b: &Ranks| a != b && a.iter().zip(b).all(|(a, b)| a <= b);
    let function = match sema::choose(&viable, |(_, a), (_, b)| is_better(a, b)) {
        Choice::Best(index) => viable[index].0,
        Choice::Ambiguous => {
            return error(name.span, format!("several overloads of `{}` fit equally well", name.text));
        }
        Choice::None => return Err(no_overload(&cx.names, &cx.program, name, &arguments)),
    };
    let call = call_declared(cx, name, function, arguments)?;
    if cx.program.non_uniform.contains(&NonUniform::Result(function)) {
        cx.program.non_uniform.insert(NonUniform::Call(call));
    }
    Ok(call)
}

/// Passes the arguments to the overload that has been picked.
fn call_declared(
    cx: &mut Context<'_>,
    name: Identifier<'_>,
    function: Function,
    mut arguments: Arguments,
) -> Result<Expr> {
    cx.index_use(name, cx.program.tree.functions[function].span);
    for (index, argument) in arguments.iter_mut().enumerate() {
        let parameter = cx.program.tree.functions[function].parameters[index];
        let ty = cx.program.tree.variables[parameter].ty;
        let direction = cx.program.tree.variables[parameter].direction();
        let lost = (cx.program.access_of(*argument) - cx.program.traits[parameter].words.access())
            & (Access::READ_ONLY | Access::WRITE_ONLY);
        ensure!(
            lost.is_empty() || !cx.program.is_opaque(ty),
            cx.program.tree[*argument].span,
            "the parameter lacks this image's memory qualifiers"
        );
        *argument = pass_argument(cx, *argument, ty, direction)?;
    }
    let result = cx.program.tree.functions[function].result;
    if cx.program.instructions.contains_key(&function) {
        call_instruction(&mut cx.program, function, &arguments, name.span)
    } else {
        let arguments = cx.program.tree.list(&arguments);
        cx.program.tree.add(ExprKind::Call(function, arguments), result, name.span)
    }
}

/// The functions that a call may mean. One that takes the arguments as they are has no rival.
fn candidates<'n>(names: &'n Names<'_>, program: &Program, name: Identifier<'_>, arguments: &[Expr]) -> &'n [Function] {
    if names.find(name.symbol).is_none() {
        return &[];
    }
    let all = names.overloads(name.symbol);
    let types = arguments.iter().map(|&argument| program.type_of(argument));
    if all.len() > 1
        && let Some(exact) = names.function_with(&(name.symbol, types.collect()))
    {
        return std::slice::from_ref(exact);
    }
    all
}

/// A function as an argument. It stands in the tree as a call without arguments, and so counts as used.
pub fn function_argument(cx: &mut Context<'_>, name: Identifier<'_>) -> Result<Expr> {
    let &[function] = cx.names.overloads(name.symbol) else {
        return error(name.span, format!("`{}` is overloaded, and so cannot be an argument", name.text));
    };
    cx.program
        .tree
        .add(ExprKind::Call(function, sema::List::EMPTY), Type::Void, name.span)
}

/// Checks an argument that fits its parameter, and converts it if it only goes in.
pub fn pass_argument(cx: &mut Context<'_>, argument: Expr, ty: Type, direction: Direction) -> Result<Expr> {
    match direction {
        Direction::In => {
            cx.program.check_readable(argument)?;
            return cx.program.cast(argument, ty);
        }
        Direction::Out => check_writable(cx, argument)?,
        Direction::InOut => {
            check_writable(cx, argument)?;
            cx.program.check_readable(argument)?;
        }
        Direction::Reference => {}
    }
    Ok(argument)
}

pub fn passing_rank(
    dialect: &Dialect,
    program: &Program,
    given: Type,
    wanted: Type,
    direction: Direction,
) -> Option<Rank> {
    match direction {
        Direction::In => conversion_rank(dialect, program, given, wanted),
        Direction::Out => conversion_rank(dialect, program, wanted, given),
        Direction::InOut | Direction::Reference => {
            conversion_rank(dialect, program, given, wanted).filter(|&rank| rank == Rank::Exact)
        }
    }
}

/// How far each argument is from its parameter, if all of them fit.
fn argument_ranks(dialect: &Dialect, program: &Program, function: Function, arguments: &[Expr]) -> Option<Ranks> {
    let parameters = &program.tree.functions[function].parameters;
    if parameters.len() != arguments.len() {
        return None;
    }
    let mut ranks = Ranks::new();
    for (&parameter, &argument) in parameters.iter().zip(arguments) {
        let data = &program.tree.variables[parameter];
        ranks.push(passing_rank(dialect, program, program.type_of(argument), data.ty, data.direction())?);
    }
    Some(ranks)
}

pub fn no_overload(names: &Names<'_>, program: &Program, name: Identifier<'_>, arguments: &[Expr]) -> Diagnostic {
    let message = format!("no overload of `{}` takes ({})", name.text, program.describe_all(arguments));
    let mut error = Diagnostic::error(name.span, message);
    for &function in names.overloads(name.symbol).iter().take(4) {
        error = error.note(program.tree.functions[function].span, "one is declared here");
    }
    error
}
