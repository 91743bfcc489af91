//! Keeps the source's variables and calls in sight while code is optimised.
//!
//! A debugger learns a variable's value from the stores to its local, so those stay even where nothing reads them. They
//! keep no computation and no resource alive: where the value is dead, the store says that it is undefined.
//!
//! ```text
//! store $unused, (sample ..); store $twice, %x   =>   store $unused, undefined; store $twice, %x
//! ```

use base::{HashMap, Result, SideTable, Span};
use ir::{
    Builder, Call, CallData, Flags, Function, Inst, Local, Module, Op, Prototype, Provenance, Rewrite, Space, Type,
    Value,
};

use crate::route::holds_resource;

/// Code that is inlined more deeply counts as part of the call that it lies in.
const DEEPEST_CALL: usize = 64;

/// Starts the module's [`Provenance`], and gives every parameter and every named value a local that shows it.
pub fn keep_variables(module: &mut Module) -> Result<()> {
    module.provenance = Some(Provenance::default());
    for id in module.functions.handles() {
        module.edit(id, describe_function)?;
    }
    Ok(())
}

fn can_show(module: &Module, ty: Type) -> bool {
    let is_hidden = |part| module.types.is_logical_pointer(part) || module.types.get(part) == ir::TypeData::RayQuery;
    ty != Type::VOID && !holds_resource(module, ty) && !module.types.contains(ty, is_hidden)
}

fn describe_function(b: &mut Builder<'_>) -> Result<()> {
    let body = b.take_block(b.function.body);
    let copies = parameter_copies(b.function, &body);
    for local in b.function.locals.handles() {
        if can_show(b.module, b.pointee(local.into())) {
            b.describe_local(local, copies.get(&local).map(|index| index + 1));
        }
    }
    // The local that shows what each pointer among the parameters leads to.
    let mut mirrors = HashMap::default();
    for (index, parameter) in (0..).zip(b.function.parameters.clone()) {
        let pointer = b.module.types.as_pointer(parameter.ty).filter(|it| it.space == Space::Function);
        let ty = pointer.map_or(parameter.ty, |pointer| pointer.pointee);
        if parameter.name.is_empty() || !can_show(b.module, ty) || copies.values().any(|&copied| copied == index) {
            continue;
        }
        let local = b.local(parameter.name, ty);
        b.describe_local(local, Some(index + 1));
        let mut value = Value::Parameter(index);
        if pointer.is_some() {
            mirrors.insert(value, local);
            value = b.load(value);
        }
        b.store(local.into(), value);
    }
    b.rewrite_here(&body, &mut |b, inst| Ok(show_changes(b, inst, &mirrors)))
}

/// The locals that stand for a parameter of their name, each with its index.
fn parameter_copies(function: &Function, body: &[Inst]) -> HashMap<Local, u32> {
    let mut copies = HashMap::default();
    for &inst in body {
        if let Some((Op::Store, &[Value::Local(local), Value::Parameter(index)])) = function.definition(inst.into())
            && function.locals[local].name == function.parameters[index as usize].name
        {
            copies.insert(local, index);
        }
    }
    copies
}

/// Follows `inst` with a store for its value, if that has a name, and for each parameter that it may write through.
fn show_changes(b: &mut Builder<'_>, inst: Inst, mirrors: &HashMap<Value, Local>) -> Rewrite {
    if b.function.nests(inst) {
        return Rewrite::Keep;
    }
    b.place(inst);
    let ty = b.function[inst].ty;
    if let Some(name) = b.function.names.get(&inst).cloned()
        && can_show(b.module, ty)
    {
        let local = b.local(name, ty);
        b.describe_local(local, None);
        b.store(local.into(), inst.into());
    }
    if matches!(b.function[inst].op, Op::Store | Op::Call(_) | Op::Raw(_)) {
        for operand in b.function.copy_operands(inst) {
            let root = b.function.root(operand);
            if let Some(&mirror) = mirrors.get(&root) {
                let value = b.load(root);
                b.store(mirror.into(), value);
            }
        }
    }
    Rewrite::Remove
}

/// One inlined call, which marks the spans of the code that is copied for it.
pub(crate) struct Frame {
    call: Call,
    /// For each call that was inlined into the callee before, its copy within this one.
    copies: HashMap<Call, Call>,
}

impl Frame {
    /// Notes a call of `callee` at the builder's span, if calls are being recorded.
    pub fn enter(b: &mut Builder<'_>, callee: &Function) -> Option<Self> {
        let data = |span| CallData { callee: Prototype::of(callee), span };
        let call = b.module.provenance.as_mut()?.calls.push(data(b.span));
        Some(Self { call, copies: HashMap::default() })
    }

    /// What a `span` of the callee becomes.
    pub fn mark(&mut self, provenance: &mut Provenance, span: Span) -> Span {
        if span.is_none() {
            return span;
        }
        let call = match Call::of(span) {
            None => self.call,
            Some(inner) if let Some(&copy) = self.copies.get(&inner) => copy,
            Some(inner) => {
                let CallData { callee, span: site } = provenance.calls[inner].clone();
                let span = self.mark(provenance, site);
                let copy = provenance.calls.push(CallData { callee, span });
                self.copies.insert(inner, copy);
                copy
            }
        };
        let mut outer = std::iter::successors(Some(call), |&call| Call::of(provenance.calls[call].span));
        if outer.nth(DEEPEST_CALL).is_some() {
            return provenance.calls[call].span;
        }
        call.mark(span)
    }
}

/// Whether `inst` is a store that tells a debugger of a variable.
fn is_shown(function: &Function, inst: Inst) -> bool {
    let Some((Op::Store, &[Value::Local(local), _])) = function.definition(inst.into()) else { return false };
    function.locals[local].variable.is_some()
}

/// Whether `inst` only gathers values or picks among them, so that keeping it costs nothing.
fn is_free(function: &Function, inst: Inst) -> bool {
    match (function[inst].op, function.operands(inst)) {
        (Op::Construct | Op::Splat | Op::Extract(_) | Op::Insert(_) | Op::Swizzle(_), _) => true,
        // Once the function is inlined, this becomes the value that the caller's local holds.
        (Op::Load, [Value::Parameter(_)]) => !function[inst].attributes.flags.contains(Flags::VOLATILE),
        _ => false,
    }
}

/// The dead instructions that stay for the debugger. Whatever else they use becomes undefined.
pub(crate) fn spare_stores(
    module: &mut Module,
    function: &mut Function,
    is_live: impl Fn(Inst) -> bool,
    is_in_live_code: impl Fn(Inst) -> bool,
) -> SideTable<Inst, bool> {
    let mut spared = SideTable::<Inst, bool>::with_len(function.insts.len());
    let order: Vec<Inst> = function.walk().collect();
    for inst in order.into_iter().rev() {
        spared[inst] |= !is_live(inst) && is_in_live_code(inst) && is_shown(function, inst);
        if !spared[inst] {
            continue;
        }
        for position in 0..function.operands(inst).len() {
            match function.operands(inst)[position].as_inst() {
                Some(used) if is_live(used) => {}
                Some(used) if is_free(function, used) => spared[used] = true,
                Some(used) => function.operands_mut(inst)[position] = module.undefined(function[used].ty).into(),
                None => {}
            }
        }
    }
    spared
}
