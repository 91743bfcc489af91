//! Makes every use of a resource name its global, as Vulkan and the other targets demand. Source languages let
//! resources sit in locals, statics, structs and results, and let texel offsets come from anywhere.
//!
//! Only the functions at fault are touched, and first only their resources, so the rest stays as the user wrote it.

use base::{Diagnostic, HashMap, Result, SideTable};
use ir::{
    Builder, Function, FunctionId, ImageMask, ImageOp, Inst, Local, Module, Op, Operands, Rewrite, Space, Type, Value,
};

use crate::propagate::propagate;
use crate::route::{Route, holds_resource};
use crate::unroll::Unrolling;
use crate::{dead, flow, inline, localize, optimize, split};

pub fn legalize(module: &mut Module) -> Result<()> {
    module.remove_unused_functions()?;
    let is_static = |module: &Module, global| {
        module.pointer_of(global).space == Space::Private && holds_resource(module, module.pointer_of(global).pointee)
    };
    let statics: Vec<ir::Global> = module.globals.handles().filter(|&global| is_static(module, global)).collect();
    let mut must_inline = SideTable::<FunctionId, bool>::default();
    for id in module.callees_first(module.roots())? {
        inline::inline_in(
            module,
            id,
            |b, call| matches!(b.function[call].op, Op::Call(callee) if must_inline[callee] || passes_part(b, call)),
        )?;
        let function = &module.functions[id];
        let uses_static = !statics.is_empty()
            && function
                .walk()
                .flat_map(|it| function.operands(it))
                .any(|it| it.as_global().is_some_and(|it| statics.contains(&it)));
        let held = |ty| {
            if module.types.as_pointer(ty).is_some_and(|it| it.space == Space::Function) {
                module.types.pointee(ty)
            } else {
                ty
            }
        };
        let is_passed = |ty| holds_resource(module, held(ty)) && !is_plain_pointer(module, ty);
        must_inline[id] = uses_static
            || holds_resource(module, function.result)
            || function.parameters.iter().any(|it| is_passed(it.ty));
    }
    module.remove_unused_functions()?;
    module.functions.handles().try_for_each(|id| module.edit(id, prepare))?;
    localize::localize(module, |module, data| holds_resource(module, module.types.pointee(data.ty)))?;

    for id in
        module.functions.handles().filter(|&id| fault(module, &module.functions[id]).is_some()).collect::<Vec<_>>()
    {
        module.edit(id, resolve_resources)?;
    }
    // What is left depends on values: find them within the function, and failing that, across calls.
    for (unrolling, inlines) in [(Unrolling::Requested, false), (Unrolling::Always, true)] {
        if inlines && module.functions.values().any(|function| fault(module, function).is_some()) {
            crate::inline_calls(module, |_, _| true)?;
            localize::localize(module, |_, _| true)?;
        }
        for id in
            module.functions.handles().filter(|&id| fault(module, &module.functions[id]).is_some()).collect::<Vec<_>>()
        {
            module.edit(id, |b| optimize::clean(b, unrolling).and_then(|()| resolve_resources(b)))?;
        }
    }
    module
        .functions
        .values()
        .find_map(|function| fault(module, function))
        .map_or_else(|| module.remove_unused_functions(), Err)
}

/// Whether SPIR-V lets a function take a pointer of this type.
fn is_plain_pointer(module: &Module, ty: Type) -> bool {
    module.types.as_pointer(ty).is_some_and(|it| {
        matches!(it.space, Space::Private | Space::Workgroup) && !holds_resource(module, it.pointee)
            || it.space == Space::UniformConstant
    })
}

/// Whether a call passes a pointer to a part of a variable, which SPIR-V allows only for an array of handles.
fn passes_part(b: &Builder<'_>, call: Inst) -> bool {
    let is_part = |&argument: &Value| {
        let space = b.module.types.as_pointer(b.type_of(argument)).map(|pointer| pointer.space);
        argument.as_inst().is_some()
            && space.is_some_and(|it| !matches!(it, Space::UniformConstant | Space::PhysicalStorageBuffer))
    };
    b.function.operands(call).iter().any(is_part)
}

/// Puts resources where the other passes look for them: in loads and stores.
fn prepare(b: &mut Builder<'_>) -> Result<()> {
    if !b
        .function
        .insts
        .values()
        .any(|data| data.op == Op::TexelPointer || data.op == Op::Select && data.ty.scalar().is_none())
    {
        return Ok(());
    }
    b.rewrite(|b, inst| {
        let (op, ty, operands) =
            (b.function[inst].op, b.function[inst].ty, Operands::from_slice(b.function.operands(inst)));
        if op == Op::TexelPointer && !is_traced(b.module, b.function, operands[0]) {
            b.function.operands_mut(inst)[0] = b.load(operands[0]);
        } else if op == Op::Select && holds_resource(b.module, ty) {
            let picked = b.spill(operands[2]);
            b.if_then(operands[0], |b| b.store(picked, operands[1]));
            return Ok(Rewrite::Replace(b.load(picked)));
        }
        Ok(Rewrite::Keep)
    })
}

fn is_traced(module: &Module, function: &Function, image: Value) -> bool {
    module.types.as_pointer(module.type_of(function, image)).is_some_and(|it| it.space == Space::UniformConstant)
}

fn resolve_resources(b: &mut Builder<'_>) -> Result<()> {
    flow::tidy(b.function);
    loop {
        let mut changed = split::split(b, &holds_resource)?;
        changed |= propagate(b, &holds_resource, Unrolling::Never)?;
        dead::sweep(b.module, b.function);
        if !changed && !keep_indices(b)? {
            break;
        }
    }
    b.rewrite(|b, inst| {
        let first = b.function.operands(inst).first().copied();
        match (b.function[inst].op, first.and_then(|it| b.function.definition(it))) {
            (Op::TexelPointer, Some((Op::Load, &[image]))) if is_traced(b.module, b.function, image) => {
                b.function.operands_mut(inst)[0] = image
            }
            (Op::CounterOf, _) => return Ok(first.and_then(|buffer| counter_of(b, buffer)).into()),
            _ => {}
        }
        Ok(Rewrite::Keep)
    })?;
    dead::sweep(b.module, b.function);
    Ok(())
}

fn counter_of(b: &mut Builder<'_>, buffer: Value) -> Option<Value> {
    match b.function.definition(buffer) {
        Some((Op::Element, &[array, index])) => counter_of(b, array).map(|counters| b.element(counters, index)),
        _ => b.module.globals[buffer.as_global()?].counter.map(Value::Global),
    }
}

/// Where every store to a local takes the same route from a global, the local need only keep the indices.
fn keep_indices(b: &mut Builder<'_>) -> Result<bool> {
    let (whole, mut routes) = (crate::whole_locals(b.module, b.function), HashMap::<Local, Option<Route>>::default());
    for inst in b.function.walk() {
        if let Some((Op::Store, &[Value::Local(local), value])) = b.function.definition(inst.into())
            && whole[local]
            && holds_resource(b.module, b.type_of(value))
        {
            let route = Route::of(b.module, b.function, value).map(|(route, _)| route);
            let known = routes.entry(local).or_insert_with(|| route.clone());
            known.take_if(|known| Some(&*known) != route.as_ref());
        }
    }
    let mut kept = HashMap::<Value, (Route, Vec<Value>)>::default();
    for (local, route) in b.function.locals.handles().filter_map(|local| Some((local, routes.remove(&local)??))) {
        let name = format!("{}_index", b.function.locals[local].name);
        let indices = (0..route.index_count()).map(|_| b.local(name.as_str(), Type::U32).into()).collect();
        kept.insert(local.into(), (route, indices));
    }
    b.rewrite(|b, inst| {
        let Some((route, slots)) = b.function.operands(inst).first().and_then(|first| kept.get(first)) else {
            return Ok(Rewrite::Keep);
        };
        let Some(&stored) = b.function.operands(inst).get(1) else {
            let indices: Operands = slots.iter().map(|&slot| b.load(slot)).collect();
            return Ok(Rewrite::Replace(route.follow(b, &mut indices.into_iter())));
        };
        for (&slot, index) in slots.iter().zip(Route::of(b.module, b.function, stored).unwrap_or_default().1) {
            let index = Route::index(b, index);
            b.store(slot, index);
        }
        Ok(Rewrite::Remove)
    })?;
    Ok(!kept.is_empty())
}

/// The first thing in `function` that is still illegal.
fn fault(module: &Module, function: &Function) -> Option<Diagnostic> {
    function.walk().find_map(|inst| {
        let (data, operands, span) = (&function[inst], function.operands(inst), function.spans[inst]);
        let is_held = |pointer| {
            let pointer = module.types.as_pointer(module.type_of(function, pointer));
            pointer.is_some_and(|it| {
                matches!(it.space, Space::Function | Space::Private) && holds_resource(module, it.pointee)
            })
        };
        let is_untraced = match data.op {
            Op::Image(op, mask) if op != ImageOp::Gather => {
                let is_variable = mask.position(ImageMask::OFFSET).is_some_and(|at| operands[at].as_const().is_none());
                return is_variable
                    .then(|| Diagnostic::error(span, "a texel offset must be known when the shader is compiled"));
            }
            Op::Image(_, mask)
                if mask.position(ImageMask::COMPONENT).is_some_and(|at| operands[at].as_const().is_none()) =>
            {
                return Some(Diagnostic::error(
                    span,
                    "the channel to gather must be known when the shader is compiled",
                ));
            }
            Op::Load | Op::Store | Op::Member(_) | Op::Element => is_held(operands[0]),
            Op::Construct | Op::Extract(_) | Op::Insert(_) => holds_resource(module, data.ty),
            Op::TexelPointer => !is_traced(module, function, operands[0]),
            op => op == Op::CounterOf,
        };
        let error = || {
            Diagnostic::error(
                span.or(function.span),
                "which resource this is cannot be told when the shader is compiled",
            )
        };
        is_untraced.then(|| error().hint("give it one resource on every path, or index an array of resources"))
    })
}
