//! Makes a copy of a function for each set of resources that it is called with, so that it can name them itself.
//!
//! ```text
//! call shade(load element(@maps, %i), %uv)   =>   call shade(%i, %uv), which starts with load element(@maps, %index)
//! ```

use base::{Diagnostic, HashMap, Result, limits};
use ir::{Builder, Function, FunctionId, Inst, Module, Op, Operands, Parameter, Rewrite, Space, Type, Value};

use crate::copy::Copier;
use crate::route::Route;

/// Afterwards no parameter is a handle, or a pointer to anything but a local or a device address.
pub fn bind_parameters(module: &mut Module) -> Result<()> {
    let binds = |module: &Module, id: FunctionId| {
        module.functions[id]
            .parameters
            .iter()
            .any(|parameter| is_bound(module, parameter.ty))
    };
    if !module.functions.handles().any(|id| binds(module, id)) {
        return Ok(());
    }
    crate::inline_calls(module, |module, id| crate::route::holds_resource(module, module.functions[id].result))?;
    let mut pending: Vec<FunctionId> = module.functions.handles().filter(|&id| !binds(module, id)).collect();
    let mut copies = HashMap::default();
    // All copies together count against one limit, since their number can grow exponentially.
    let mut size = 0;
    while let Some(id) = pending.pop() {
        module.edit(id, |b| {
            b.rewrite(|b, inst| {
                let Op::Call(callee) = b.function[inst].op else { return Ok(Rewrite::Keep) };
                if binds(b.module, callee) {
                    let key = (callee, routes(b, inst, callee)?);
                    if !copies.contains_key(&key) {
                        size += b.module.functions[callee].insts.len();
                        limits::FUNCTION_SIZE.check(size, b.span)?;
                        let (_, routes) = &key;
                        let copy = bound_copy(b.module, callee, routes)?;
                        pending.push(copy);
                        copies.insert(key.clone(), copy);
                    }
                    b.function[inst].op = Op::Call(copies[&key]);
                }
                Ok(Rewrite::Keep)
            })
        })?;
    }
    module.remove_unused_functions()
}

/// Whether a parameter of this type must give way to a route.
fn is_bound(module: &Module, ty: Type) -> bool {
    let space = module.types.as_pointer(ty).map(|pointer| pointer.space);
    module.types.is_handle(module.types.innermost(ty))
        || space.is_some_and(|space| !matches!(space, Space::Function | Space::PhysicalStorageBuffer))
}

/// The route of each argument that is bound. The call is left with the other arguments, and those routes' indices.
fn routes(b: &mut Builder<'_>, call: Inst, callee: FunctionId) -> Result<Vec<Option<Route>>> {
    let mut routes = Vec::new();
    let mut arguments = Operands::new();
    for argument in b.function.copy_operands(call) {
        if !is_bound(b.module, b.type_of(argument)) {
            routes.push(None);
            arguments.push(argument);
            continue;
        }
        let Some((route, indices)) = Route::of(b.module, b.function, argument) else {
            let name = &b.module.functions[callee].name;
            return Err(Diagnostic::error(
                b.span,
                format!("the resource passed to `{name}` is chosen at run time, which the target cannot do"),
            ));
        };
        routes.push(Some(route));
        arguments.extend(indices.into_iter().map(|index| Route::index(b, index)));
    }
    b.function.set_operands(call, &arguments);
    Ok(routes)
}

/// A copy of `original` in which each parameter that has a route is replaced by that route's indices.
fn bound_copy(module: &mut Module, original: FunctionId, routes: &[Option<Route>]) -> Result<FunctionId> {
    let source = module.functions[original].clone();
    let mut parameters = Vec::new();
    for (parameter, route) in source.parameters.iter().zip(routes) {
        match route {
            Some(route) => {
                let index = Parameter::new(format!("{}_index", parameter.name), Type::U32);
                parameters.extend(std::iter::repeat_n(index, route.index_count()));
            }
            None => parameters.push(parameter.clone()),
        }
    }
    let mut copy = Function::new(source.name.clone(), parameters, source.result);
    copy.flags = source.flags;
    copy.span = source.span;
    let mut b = Builder::new(module, &mut copy);
    let mut passed = (0..).map(Value::Parameter);
    let mut arguments = Vec::new();
    for route in routes {
        match route {
            Some(route) => arguments.push(route.follow(&mut b, &mut passed)),
            None => arguments.extend(passed.next()),
        }
    }
    Copier::from(&source, &arguments).insts(&mut b, &source[source.body])?;
    Ok(module.functions.push(copy))
}
