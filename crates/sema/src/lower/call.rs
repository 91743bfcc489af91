//! Calls. One whose arguments no IR parameter could carry is expanded in place, with its parameters bound to them.

use base::{Diagnostic, Result, limits};
use ir::{Op, Operands, Space, Value};
use smallvec::SmallVec;

use super::statement::lower_statements;
use super::{Lowerer, Place};
use crate::{Direction, Expr, Function, Stmt, StmtKind, Storage, Type, Variable};

/// How one argument reaches its parameter.
enum Passed {
    Value(Value),
    /// The argument's own place.
    Shared(Place),
    /// A temporary, and where it goes afterwards.
    Copied(Value, Option<Place>),
}

/// Calls the function where the IR can pass all that it takes and gives, and otherwise expands it in place.
pub fn lower_call(l: &mut Lowerer<'_>, function: Function, arguments: &[Expr]) -> Result<Value> {
    let parameters = &l.functions[function].parameters;
    let mut passed = SmallVec::<[Passed; 4]>::new();
    let is_backwards = l.goes_backwards(arguments);
    let mut pairs = parameters.iter().zip(arguments);
    while let Some((&parameter, &argument)) = if is_backwards { pairs.next_back() } else { pairs.next() } {
        passed.push(pass_argument(l, function, parameter, argument, arguments)?);
    }
    if is_backwards {
        passed.reverse();
    }
    let operands: Option<Operands> = passed.iter().zip(parameters).map(|(it, &to)| call_operand(l, it, to)).collect();
    let result = match operands {
        Some(operands) if !is_empty(l, l.functions[function].result) => {
            let callee = l.declare(function);
            l.b.call(callee, &operands)
        }
        _ => expand(l, function, &passed)?,
    };
    for ((how, &parameter), &argument) in passed.iter().zip(parameters).zip(arguments) {
        if let Passed::Copied(temporary, Some(place)) = how {
            let value = l.b.load(*temporary);
            let value = l.convert(value, l.variables[parameter].ty, l.exprs[argument].ty)?;
            l.store(place, value)?;
        }
    }
    Ok(result)
}

/// Evaluates one argument of `all`. It is copied unless its own place is needed, or no one could tell.
fn pass_argument(
    l: &mut Lowerer<'_>,
    function: Function,
    parameter: Variable,
    argument: Expr,
    all: &[Expr],
) -> Result<Passed> {
    let data = &l.variables[parameter];
    let given = l.exprs[argument].ty;
    let direction = data.direction();
    let place = if direction == Direction::In {
        l.place(argument)?
    } else {
        l.target(argument)?
    };
    let space = space_of(l, &place);
    let needs_places = l.functions[function].needs_places;
    let holds_objects = l.types.summary(given).holds_objects;
    let is_shared = match direction {
        Direction::Reference => !matches!(place, Place::Value(_)),
        _ if given != data.ty && !holds_objects => false,
        Direction::In if data.is_written => false,
        Direction::In if matches!(place, Place::Parts(..)) => needs_places || holds_objects,
        Direction::In => match space {
            Some(Space::Input) => needs_places,
            Some(Space::Workgroup | Space::TaskPayloadWorkgroupEXT) => needs_places && data.ty.base().is_none(),
            Some(Space::UniformConstant) => l.types.as_array(given).is_some(),
            _ => matches!(place, Place::Buffers(_, Type::Array(_)) | Place::Run(..)),
        },
        _ => match space {
            Some(Space::Function) => is_unaliased(l, &place, argument, all),
            Some(Space::Private) => false,
            Some(Space::Output) => l.conventions.shares_outputs,
            Some(Space::UniformConstant) => true,
            _ => needs_places || matches!(place, Place::Parts(..) | Place::Buffers(..)),
        },
    };
    if is_shared {
        return Ok(Passed::Shared(place));
    }
    if direction == Direction::In {
        return l.load(&place).map(Passed::Value);
    }
    let ty = l.lower_type(data.ty);
    let temporary = l.b.local(data.name.clone(), ty).into();
    if direction != Direction::Out {
        let value = l.load(&place)?;
        let value = l.convert(value, given, data.ty)?;
        l.store_pointer(temporary, value)?;
    }
    Ok(Passed::Copied(temporary, Some(place).filter(|place| !matches!(place, Place::Value(_)))))
}

/// Whether a local may stand for the input that initialises it, which an expanded function may need to know.
pub fn keeps_place(l: &Lowerer<'_>, variable: Variable) -> bool {
    !l.variables[variable].is_written && l.expanding.last().is_some_and(|&it| l.functions[it].needs_places)
}

/// Makes `variable` another name for `place` if that cannot change, and otherwise a copy of it.
pub fn bind_place(l: &mut Lowerer<'_>, variable: Variable, place: Place) -> Result<()> {
    if space_of(l, &place) == Some(Space::Input) {
        l.bind(variable, place);
        return Ok(());
    }
    let value = l.load(&place)?;
    let pointer = l.allocate(variable, l.b.type_of(value));
    l.store_pointer(pointer, value)
}

fn space_of(l: &Lowerer<'_>, place: &Place) -> Option<Space> {
    match *place {
        Place::Pointer(pointer) => l.b.module.types.as_pointer(l.b.type_of(pointer)).map(|it| it.space),
        Place::Parts(variable, _) if l.variables[variable].is_const => Some(Space::Input),
        Place::Lanes(ref whole, _) | Place::Converted(ref whole, ..) => {
            space_of(l, whole).filter(|&space| space != Space::Function)
        }
        _ => None,
    }
}

/// Whether `argument` is a whole local that no other argument mentions, so that no copy could be told from it.
fn is_unaliased(l: &Lowerer<'_>, place: &Place, argument: Expr, all: &[Expr]) -> bool {
    let crate::ExprKind::Variable(variable) = l.exprs[argument].kind else { return false };
    let is_own = l.expanding.is_empty() && l.variables[variable].storage == Storage::Local;
    let mut pending: SmallVec<[Expr; 16]> = all.iter().copied().filter(|&other| other != argument).collect();
    while let Some(expr) = pending.pop() {
        match &l.exprs[expr].kind {
            crate::ExprKind::Variable(other) if *other == variable => return false,
            _ => pending.extend(l.exprs.operands(expr)),
        }
    }
    is_own && matches!(place, Place::Pointer(Value::Local(_)))
}

/// Mesa cannot pass a struct without members to or from a function.
fn is_empty(l: &Lowerer<'_>, ty: Type) -> bool {
    l.types.summary(ty).leaves == 0
}

/// What an IR call would take for an argument, if it can take it.
fn call_operand(l: &mut Lowerer<'_>, passed: &Passed, parameter: Variable) -> Option<Value> {
    let data = &l.variables[parameter];
    let ty = l.lower_type(data.ty);
    match *passed {
        _ if is_empty(l, data.ty) => None,
        Passed::Value(value) => (l.b.type_of(value) == ty).then_some(value),
        Passed::Copied(pointer, _) => Some(pointer),
        Passed::Shared(Place::Pointer(pointer @ (Value::Local(_) | Value::Parameter(_)))) => {
            let is_own = space_of(l, &Place::Pointer(pointer)) == Some(Space::Function);
            let is_query = l.b.module.types.get(ty) == ir::TypeData::RayQuery;
            (is_own && !is_query && data.direction() != Direction::In).then_some(pointer)
        }
        Passed::Shared(_) => None,
    }
}

/// Lowers the body of a function in place of its call.
fn expand(l: &mut Lowerer<'_>, function: Function, passed: &[Passed]) -> Result<Value> {
    let data = &l.functions[function];
    let body = l.body(function)?;
    if l.expanding.contains(&function) {
        let message = format!("`{}` calls itself, and a shader cannot recurse", data.name);
        return Err(Diagnostic::error(l.b.span, message));
    }
    limits::EXPANDED_CALLS.check(l.expanding.len() + 1, l.b.span)?;
    // What folds to nothing takes time too.
    limits::FUNCTION_SIZE.check(l.program.expanded, l.b.span)?;
    for (how, &parameter) in passed.iter().zip(&data.parameters) {
        match *how {
            Passed::Value(value) => l.bind_value(parameter, value),
            Passed::Shared(ref place) => l.bind(parameter, place.clone()),
            Passed::Copied(pointer, _) => l.bind(parameter, Place::Pointer(pointer)),
        }
    }
    let span = l.b.span;
    let scope = l.b.reserve();
    l.expanding.push(function);
    let result = match body {
        [before @ .., Stmt { kind: StmtKind::Return(Some(last)), .. }] if !returns(before) => {
            lower_statements(l, before)?;
            l.value(*last)?
        }
        _ if data.result == Type::Void && !returns(body) => {
            lower_statements(l, body)?;
            l.nothing()
        }
        _ => {
            let ty = l.lower_type(data.result);
            let result = (data.result != Type::Void).then(|| Value::from(l.b.local("", ty)));
            let outer = l.exits.return_target.replace((scope, result));
            let block = l.block(|l| lower_statements(l, body))?;
            l.exits.return_target = outer;
            l.b.finish(scope, Op::Scope(block), &[]);
            if let Some(result) = result { l.b.load(result) } else { l.nothing() }
        }
    };
    l.expanding.pop();
    l.b.span = span;
    Ok(result)
}

/// Whether there is a `return` at any depth.
fn returns(statements: &[Stmt]) -> bool {
    statements
        .iter()
        .any(|it| matches!(it.kind, StmtKind::Return(_)) || it.kind.bodies().into_iter().any(returns))
}
