//! Makes every use of a resource name its global, as Vulkan and the other targets demand. Source languages let
//! resources sit in locals, statics, structs and results, and let texel offsets come from anywhere.
//!
//! Only the functions at fault are touched, and first only their resources, so the rest stays as the user wrote it.

use base::{Diagnostic, HashMap, Result, SideTable};
use ir::{
    Builder, Function, FunctionId, Global, ImageMask, ImageOp, Inst, Local, Module, Op, Operands, Rewrite, Space, Type,
    Value,
};

use crate::propagate::propagate;
use crate::route::{Route, holds_resource};
use crate::unroll::Unrolling;
use crate::{Change, dead, flow, inline, localize, optimize, pick, split};

/// Afterwards no variable or aggregate holds a resource, and the texel offsets and channels that must be constant are.
/// Where that cannot be had, it is an error at the use.
pub fn legalize(module: &mut Module) -> Result<()> {
    module.remove_unused_functions()?;
    let is_static = |&global: &Global| {
        module.pointer_of(global).space == Space::Private && holds_resource(module, module.pointer_of(global).pointee)
    };
    let statics: Vec<Global> = module.globals.handles().filter(is_static).collect();
    let holders = holders(module);
    if statics.is_empty() && module.functions.values().all(|function| is_legal(module, &holders, function)) {
        return Ok(());
    }
    // Dead code goes on the way, and a loop that waits for another invocation must not seem dead.
    crate::mark_shared_accesses(module)?;
    inline_carriers(module, &statics)?;
    for id in module.functions.handles() {
        let is_concerned = |data: &ir::InstData| match data.op {
            Op::Select => holds_resource(module, data.ty),
            op => matches!(op, Op::TexelPointer),
        };
        if module.functions[id].insts.values().any(is_concerned) {
            module.edit(id, prepare)?;
        }
    }
    localize::localize(module, |module, data| holds_resource(module, module.types.pointee(data.ty)))?;
    let mut faulty = at_fault(module, module.functions.handles());
    for &id in &faulty {
        module.edit(id, resolve_resources)?;
    }

    // What is left depends on values: find them within the function, and failing that, across calls.
    faulty = at_fault(module, faulty);
    if faulty.is_empty() {
        return module.remove_unused_functions();
    }
    evaluate(module, &faulty, Unrolling::Requested)?;
    if !at_fault(module, faulty).is_empty() {
        crate::inline_calls(module, |_, _| true)?;
        localize::localize(module, |_, _| true)?;
        evaluate(module, &at_fault(module, module.functions.handles()), Unrolling::Always)?;
        for id in at_fault(module, module.functions.handles()) {
            module.edit(id, pick_at_run_time)?;
        }
        let holders = self::holders(module);
        for function in module.functions.values() {
            if let Some(error) = fault(module, &holders, function) {
                return Err(error);
            }
        }
    }
    module.remove_unused_functions()
}

/// Optimises the `faulty` functions, which may make known the values that their resources depend on.
fn evaluate(module: &mut Module, faulty: &[FunctionId], unrolling: Unrolling) -> Result<()> {
    for &id in faulty {
        module.edit(id, |b| {
            optimize::clean(b, unrolling)?;
            resolve_resources(b)
        })?;
    }
    Ok(())
}

/// The last resort, for an array of separate resources.
fn pick_at_run_time(b: &mut Builder<'_>) -> Result<()> {
    pick::select_elements(b)?;
    dead::sweep(b.module, b.function);
    resolve_resources(b)?;
    pick::branch_on_selections(b)?;
    resolve_resources(b)
}

/// Whether each type holds a resource. Asking anew at each access to a long struct would take quadratic time.
type Holders = SideTable<Type, bool>;

fn holders(module: &Module) -> Holders {
    let mut holders = Holders::with_len(module.types.count());
    // A type is mostly made of older ones, whose answers are in. A struct may have had its members filled in later.
    for ty in module.types.handles() {
        let holds = |part: Type| if part < ty { holders[part] } else { holds_resource(module, part) };
        holders[ty] = match module.types.get(ty) {
            ir::TypeData::Array { element, .. } => holds(element),
            ir::TypeData::Struct(_) => module.types.members(ty).iter().any(|member| holds(member.ty)),
            _ => holds_resource(module, ty),
        };
    }
    holders
}

/// Those of `functions` that still have a [`fault`].
fn at_fault(module: &Module, functions: impl IntoIterator<Item = FunctionId>) -> Vec<FunctionId> {
    let holders = holders(module);
    functions
        .into_iter()
        .filter(|&id| fault(module, &holders, &module.functions[id]).is_some())
        .collect()
}

/// Whether no step of the pass would touch `function`, in a module that has no static resources.
fn is_legal(module: &Module, holders: &Holders, function: &Function) -> bool {
    // A parameter that holds a resource makes it a carrier, so only the locals are left to point into.
    let has_holders = function.locals.values().any(|local| holders[module.types.pointee(local.ty)]);
    let needs_work = |inst: Inst| match function[inst].op {
        Op::Load | Op::Store | Op::Member(_) | Op::Element if !has_holders => false,
        Op::Call(_) => passes_part(module, function, inst),
        Op::Select => holders[function[inst].ty],
        _ => fault_in(module, holders, function, inst).is_some(),
    };
    !carries_resources(module, function) && !function.walk().any(needs_work)
}

/// Inlines the functions that take, return or keep resources in a way that SPIR-V does not allow.
fn inline_carriers(module: &mut Module, statics: &[Global]) -> Result<()> {
    let mut must_inline = SideTable::<FunctionId, bool>::default();
    for id in module.callees_first(module.roots())? {
        inline::inline_in(module, id, |b, site| {
            must_inline[site.callee] || passes_part(b.module, b.function, site.call)
        })?;
        let used = module.globals_used((!statics.is_empty()).then_some(id));
        must_inline[id] =
            statics.iter().any(|&global| used[global]) || carries_resources(module, &module.functions[id]);
    }
    module.remove_unused_functions()
}

/// Whether `function` returns a resource, or takes one in a way that SPIR-V does not allow.
fn carries_resources(module: &Module, function: &Function) -> bool {
    let held = |ty| match module.types.as_pointer(ty) {
        Some(pointer) if pointer.space == Space::Function => pointer.pointee,
        _ => ty,
    };
    let is_passed = |ty| holds_resource(module, held(ty)) && !is_plain_pointer(module, ty);
    holds_resource(module, function.result) || function.parameters.iter().any(|parameter| is_passed(parameter.ty))
}

/// Whether SPIR-V lets a function take a pointer of this type.
fn is_plain_pointer(module: &Module, ty: Type) -> bool {
    let Some(pointer) = module.types.as_pointer(ty) else { return false };
    match pointer.space {
        Space::UniformConstant => true,
        Space::Private | Space::Workgroup => !holds_resource(module, pointer.pointee),
        _ => false,
    }
}

/// Whether a call passes a pointer to a part of a variable, which SPIR-V allows only for an array of handles.
fn passes_part(module: &Module, function: &Function, call: Inst) -> bool {
    let is_part = |&argument: &Value| {
        let space = module
            .types
            .as_pointer(module.type_of(function, argument))
            .map(|pointer| pointer.space);
        argument.as_inst().is_some()
            && space.is_some_and(|space| !matches!(space, Space::UniformConstant | Space::PhysicalStorageBuffer))
    };
    function.operands(call).iter().any(is_part)
}

/// Puts resources where the other passes look for them: in loads and stores.
fn prepare(b: &mut Builder<'_>) -> Result<()> {
    b.rewrite_only(
        |op| matches!(op, Op::TexelPointer | Op::Select),
        |b, inst| {
            let op = b.function[inst].op;
            let ty = b.function[inst].ty;
            let operands = b.function.copy_operands(inst);
            if op == Op::TexelPointer && !is_traced(b.module, b.function, operands[0]) {
                b.function.operands_mut(inst)[0] = b.load(operands[0]);
            } else if op == Op::Select && holds_resource(b.module, ty) {
                let picked = b.spill(operands[2]);
                b.if_then(operands[0], |b| b.store(picked, operands[1]));
                return Ok(Rewrite::Replace(b.load(picked)));
            }
            Ok(Rewrite::Keep)
        },
    )
}

/// Whether `image` is a pointer straight into a global of handles.
fn is_traced(module: &Module, function: &Function, image: Value) -> bool {
    module
        .types
        .as_pointer(module.type_of(function, image))
        .is_some_and(|pointer| pointer.space == Space::UniformConstant)
}

/// Follows resources through locals until nothing changes, and leaves all other locals alone.
fn resolve_resources(b: &mut Builder<'_>) -> Result<()> {
    flow::tidy(b.function);
    loop {
        let mut changed = split::split(b, &holds_resource)?;
        changed |= propagate(b, &holds_resource, Unrolling::Never)? != Change::None;
        dead::sweep(b.module, b.function);
        if fault(b.module, &holders(b.module), b.function).is_none() {
            return Ok(());
        }
        if !changed && !keep_indices(b)? {
            break;
        }
    }
    // Undoes what `prepare` did to texel pointers, and names the counters of the buffers that are now known.
    b.rewrite(|b, inst| {
        let first = b.function.operands(inst).first().copied();
        match (b.function[inst].op, first.and_then(|operand| b.function.definition(operand))) {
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

/// The counter of a buffer, which for an element of an array of buffers is that element of an array of counters.
fn counter_of(b: &mut Builder<'_>, buffer: Value) -> Option<Value> {
    match b.function.definition(buffer) {
        Some((Op::Element, &[array, index])) => counter_of(b, array).map(|counters| b.element(counters, index)),
        _ => b.module.globals[buffer.as_global()?].counter.map(Value::Global),
    }
}

/// Where every store to a local takes the same route from a global, the local need only keep the indices.
fn keep_indices(b: &mut Builder<'_>) -> Result<bool> {
    let whole = crate::whole_locals(b.module, b.function);
    // `None` where the stores disagree, or one has no route.
    let mut routes = HashMap::<Local, Option<Route>>::default();
    for inst in b.function.walk() {
        if let Some((Op::Store, &[Value::Local(local), value])) = b.function.definition(inst.into())
            && whole[local]
            && holds_resource(b.module, b.type_of(value))
        {
            let route = Route::of(b.module, b.function, value).map(|(route, _)| route);
            let known = routes.entry(local).or_insert_with(|| route.clone());
            if *known != route {
                *known = None;
            }
        }
    }
    let mut kept = HashMap::<Value, (Route, Vec<Value>)>::default();
    for local in b.function.locals.handles() {
        let Some(Some(route)) = routes.remove(&local) else { continue };
        let name = format!("{}_index", b.function.locals[local].name);
        let indices = (0..route.index_count())
            .map(|_| b.local(name.as_str(), Type::U32).into())
            .collect();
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
        let (_, indices) = Route::of(b.module, b.function, stored).unwrap_or_default();
        for (&slot, index) in slots.iter().zip(indices) {
            let index = Route::index(b, index);
            b.store(slot, index);
        }
        Ok(Rewrite::Remove)
    })?;
    Ok(!kept.is_empty())
}

/// The first thing in `function` that is still illegal.
fn fault(module: &Module, holders: &Holders, function: &Function) -> Option<Diagnostic> {
    let (inst, fault) = function
        .walk()
        .find_map(|inst| Some((inst, fault_in(module, holders, function, inst)?)))?;
    let error =
        |what| Diagnostic::error(function.spans[inst].or(function.span), format!("{what} when the shader is compiled"));
    Some(match fault {
        Fault::Offset => error("a texel offset must be known"),
        Fault::Channel => error("the channel to gather must be known"),
        Fault::Resource => error("which resource this is cannot be told")
            .hint("give it one resource on every path, or index an array of resources"),
    })
}

/// What is not known, and must be.
enum Fault {
    Offset,
    Channel,
    Resource,
}

/// What `inst` needs to know and does not, if anything. Any use of a variable that holds a resource counts.
#[inline(always)]
fn fault_in(module: &Module, holders: &Holders, function: &Function, inst: Inst) -> Option<Fault> {
    let operand = |at: usize| function.operands(inst)[at];
    let varies = |mask: ImageMask, flag| mask.position(flag).is_some_and(|at| operand(at).as_const().is_none());
    let is_held =
        |pointer: ir::Pointer| matches!(pointer.space, Space::Function | Space::Private) && holders[pointer.pointee];
    let is_untraced = match function[inst].op {
        Op::Image(ImageOp::Gather, mask) => return varies(mask, ImageMask::COMPONENT).then_some(Fault::Channel),
        Op::Image(_, mask) => return varies(mask, ImageMask::OFFSET).then_some(Fault::Offset),
        Op::Load | Op::Store | Op::Member(_) | Op::Element => module
            .types
            .as_pointer(module.type_of(function, operand(0)))
            .is_some_and(is_held),
        Op::Construct | Op::Extract(_) | Op::Insert(_) => holders[function[inst].ty],
        Op::TexelPointer => !is_traced(module, function, operand(0)),
        op => matches!(op, Op::CounterOf),
    };
    is_untraced.then_some(Fault::Resource)
}
