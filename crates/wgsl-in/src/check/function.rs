//! Checks a function's signature, and drives the checking of its body.

use std::rc::Rc;

use base::{Diagnostic, Handle, Result};
use ir::{FunctionId, Op, Parameter, Value};

use super::statement::{self, Enclosing};
use super::{Checker, Operand, Phase, attribute, entry, fail, index, interface, mesh, type_name};
use crate::analysis::behavior;
use crate::syntax::tree::{Attribute, AttributeKind, Field, Function, List, Local};
use crate::types::Ty;

/// What a call needs to know of a function that has been checked.
#[derive(Clone)]
pub struct Signature {
    pub function: FunctionId,
    pub parameters: Rc<[Ty]>,
    pub result: Ty,
    pub must_use: bool,
    pub is_entry_point: bool,
}

/// What statements need to know of the function around them.
#[derive(Default)]
pub struct Body {
    pub result: Option<Ty>,
    /// Where an entry point's result goes.
    pub outputs: Vec<entry::Output>,
    /// What a task or mesh shader does after its body.
    pub ending: Option<mesh::Ending>,
    /// The loops, switches and `continuing` blocks around the current statement, innermost last.
    pub enclosing: Vec<Enclosing>,
    /// Whether a `continuing` block may use values of its loop's body, which the IR keeps apart.
    pub may_share_values: bool,
    /// Whether an error has cost it a statement.
    pub is_incomplete: bool,
}

/// Checks a function and adds it to the module. An entry point has neither parameters nor a result in the IR.
pub fn declare(c: &mut Checker, function: &Function, attributes: List<Attribute>) -> Result<Signature> {
    let tree = c.tree;
    let span = function.name.span;
    let stage = entry::stage(c, attributes)?;
    attribute::allow(c, attributes, "this function", |kind| match kind {
        AttributeKind::Diagnostic(..) => true,
        AttributeKind::Payload => matches!(stage, Some(ir::Stage::Task | ir::Stage::Mesh)),
        AttributeKind::MustUse => function.result.is_some(),
        AttributeKind::WorkgroupSize => stage.is_some_and(ir::Stage::has_workgroups),
        _ => entry::stage_named(kind).is_some(),
    })?;
    attribute::push_filters(c, attributes);
    let (parameters, result) = types(c, function, stage.is_some())?;
    index::function(c, function, &parameters, result);
    // A syntax error may have cost a local its declaration, and not its uses.
    c.locals.clear();
    c.body = Body { result, is_incomplete: function.is_incomplete, ..Body::default() };
    *c.b.function = ir::Function::new(tree.names.name(function.name.symbol), Vec::new(), ir::Type::VOID);
    c.b.function.span = span;
    c.b.span = span;
    // Its callers can be checked whatever is wrong from here on.
    let checked = check_body(c, function, attributes, stage, &parameters);
    if c.diagnostics.report(checked).is_none() {
        abandon_body(c);
    }
    Ok(Signature {
        function: c.b.module.functions.push(std::mem::take(c.b.function)),
        parameters,
        result: result.unwrap_or(Ty::Void),
        must_use: tree.attribute(attributes, AttributeKind::MustUse).is_some(),
        is_entry_point: stage.is_some(),
    })
}

fn check_body(
    c: &mut Checker,
    function: &Function,
    attributes: List<Attribute>,
    stage: Option<ir::Stage>,
    parameters: &[Ty],
) -> Result<()> {
    let result = c.body.result;
    let mut entry = None;
    if let Some(stage) = stage {
        let begun = entry::begin(c, function, attributes, stage, parameters);
        entry = c.diagnostics.report(begun);
        c.body.is_incomplete |= entry.is_none();
    }
    if entry.is_none() {
        bind_parameters(c, function, parameters)?;
        c.b.function.result = c.types.facts(result.unwrap_or(Ty::Void)).ir;
    }
    statement::statements(c, function.body)?;
    if !function.is_incomplete && behavior::reaches_end(c.tree, function.body)? && result.is_some() {
        return fail(function.name.span, "this function can reach its end without returning a value");
    }
    if c.body.is_incomplete {
        return Err(Diagnostic::follow_up());
    }
    if result.is_some() {
        c.b.exit(Op::Unreachable);
    }
    if let Some(ending) = c.body.ending.take() {
        ending.finish(&mut c.b);
    }
    if c.body.may_share_values {
        ir::repair_scopes(&mut c.b)?;
    }
    entry.map_or(Ok(()), |entry| entry::finish(c, entry))
}

/// Empties the function, so that the analyses of the module meet no code that is half made.
fn abandon_body(c: &mut Checker) {
    while c.b.depth() > 0 {
        c.b.end_block();
    }
    let ir::Function { name, parameters, result, .. } = std::mem::take(c.b.function);
    *c.b.function = ir::Function::new(name, parameters, result);
    c.forget_requirements();
}

/// Gives the IR's function its parameters, which are the first locals of the source.
fn bind_parameters(c: &mut Checker, function: &Function, types: &[Ty]) -> Result<()> {
    let tree = c.tree;
    for (index, (field, &ty)) in tree[function.parameters].iter().zip(types).enumerate() {
        let lowered = c.types.lower(c.b.module, ty)?;
        c.b.function
            .parameters
            .push(Parameter::new(tree.names.name(field.name.symbol), lowered));
        let operand = Operand::new(Value::Parameter(index as u32), ty, Phase::Runtime, function.name.span);
        c.locals[Local::from_index(index)] = Some(operand);
    }
    Ok(())
}

/// The types of the parameters, and of the result if there is one.
fn types(c: &mut Checker, function: &Function, is_entry_point: bool) -> Result<(Rc<[Ty]>, Option<Ty>)> {
    let tree = c.tree;
    let allowed = |kind| is_entry_point && interface::is_io_attribute(kind);
    let parameter = |field: &Field| {
        attribute::allow(c, field.attributes, "this parameter", allowed)?;
        let ty = type_name::resolve(c, field.ty)?;
        if c.types.facts(ty).is_constructible() || ty.is_handle() || matches!(ty, Ty::Pointer(_)) {
            return Ok(ty);
        }
        fail(field.name.span, format!("a parameter cannot be of type `{}`", c.types.spell(ty)))
    };
    let parameters = tree[function.parameters].iter().map(parameter).collect::<Result<_>>()?;
    attribute::allow(c, function.result_attributes, "this result", allowed)?;
    let Some(result) = function.result else { return Ok((parameters, None)) };
    let ty = type_name::resolve(c, result)?;
    if !c.types.facts(ty).is_constructible() {
        return fail(c.tree[result].span, format!("a function cannot return `{}`", c.types.spell(ty)));
    }
    Ok((parameters, Some(ty)))
}
