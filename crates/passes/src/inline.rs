//! Replaces calls with the bodies that they call. A `return` that is not the last instruction leaves a scope.
//!
//! ```text
//! %r = call f(%x)   =>   s: scope { if .. { store $result, ..; break s }; ..; store $result, .. }
//!                        %r = load $result
//! ```

use base::{Result, limits};
use ir::{Block, Builder, Function, FunctionId, Inst, Module, Op, Type, Value};

use crate::copy::Copier;
use crate::debugging::Frame;

/// Inlines every call of a function that `wanted` accepts, and drops the functions that are then unused. `wanted` sees
/// each function after its own calls have been dealt with.
pub fn inline_calls(module: &mut Module, mut wanted: impl FnMut(&Module, FunctionId) -> bool) -> Result<()> {
    let mut is_wanted = base::SideTable::<FunctionId, bool>::default();
    for id in module.callees_first(module.roots())? {
        inline_in(module, id, |_, site| is_wanted[site.callee])?;
        is_wanted[id] = wanted(module, id);
    }
    module.remove_unused_functions()
}

/// Where a call stands.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub call: Inst,
    pub callee: FunctionId,
    pub is_in_continuing: bool,
}

/// Inlines the calls in one function that `wanted` accepts, and then those that this brings in. Going from the top
/// down copies each link of a long chain of calls once.
pub(crate) fn inline_in(
    module: &mut Module,
    id: FunctionId,
    wanted: impl Fn(&Builder<'_>, Site) -> bool,
) -> Result<()> {
    if !module.functions[id].may_hold(|op| matches!(op, Op::Call(_))) {
        return Ok(());
    }
    let before = module.functions[id].insts.len();
    module.edit(id, |b| inline_in_block(b, b.function.body, false, &wanted))?;
    let function = &module.functions[id];
    module.inlined += function.insts.len() - before;
    limits::INLINED_INSTRUCTIONS.check(module.inlined, function.span)
}

/// What is left to do in a block. A copied body goes on this stack, so a chain of calls needs no recursion.
enum Step {
    Visit(Inst),
    /// A call has been inlined, and this is its result.
    Finish(Inst, Value),
}

/// `is_in_continuing` says whether any loop's continuing block encloses `block`.
fn inline_in_block(
    b: &mut Builder<'_>,
    block: Block,
    is_in_continuing: bool,
    wanted: &dyn Fn(&Builder<'_>, Site) -> bool,
) -> Result<()> {
    let mut steps: Vec<Step> = b.take_block(block).into_iter().rev().map(Step::Visit).collect();
    b.resume_block(block);
    while let Some(step) = steps.pop() {
        let inst = match step {
            Step::Visit(inst) => inst,
            Step::Finish(call, result) => {
                b.replace(call, b.current_value(result));
                continue;
            }
        };
        b.enter(inst);
        match b.function[inst].op {
            Op::Call(callee) if wanted(b, Site { call: inst, callee, is_in_continuing }) => {
                let source = b.module.functions[callee].take();
                let arguments = b.function.copy_operands(inst);
                // Only a copy that has calls need be visited, and it waits in a block of its own.
                let has_calls = source.may_hold(|op| matches!(op, Op::Call(_)));
                if has_calls {
                    b.begin_block();
                }
                let result = expand(b, &source, &arguments);
                b.module.functions[callee] = source;
                // It is in no block now, but as a call it would still make `may_hold` say that the function has some.
                b.function[inst].op = Op::Construct;
                if let Some(result) = result? {
                    steps.push(Step::Finish(inst, result));
                }
                if has_calls {
                    let copy = b.end_block();
                    steps.extend(std::mem::take(&mut b.function.blocks[copy]).into_iter().rev().map(Step::Visit));
                }
            }
            _ if !b.function.nests(inst) => b.place(inst),
            op => {
                b.place(inst);
                for child in b.function.children(inst) {
                    let is_continuing = matches!(op, Op::Loop { continuing, .. } if continuing == child);
                    inline_in_block(b, child, is_in_continuing || is_continuing, wanted)?;
                }
            }
        }
    }
    b.end_block();
    Ok(())
}

/// Appends a copy of `source`'s body to the open block, and returns what stands for its result.
fn expand(b: &mut Builder<'_>, source: &Function, arguments: &[Value]) -> Result<Option<Value>> {
    let mut copier = Copier::from(source, arguments);
    copier.frame = Frame::enter(b, source);
    let body = &source[source.body];
    let last_return = body.last().copied().filter(|&last| source[last].op == Op::Return);
    let is_plain = source
        .walk()
        .all(|inst| !matches!(source[inst].op, Op::Return) || Some(inst) == last_return);
    let runs_off_end = || source.result == Type::VOID && !source.ends_in_exit(source.body);
    if is_plain && (last_return.is_some() || runs_off_end()) {
        let Some(last) = last_return else {
            copier.insts(b, body)?;
            return Ok(None);
        };
        copier.insts(b, &body[..body.len() - 1])?;
        return Ok(source.operands(last).first().map(|&value| copier.value(b, value)));
    }
    let scope = b.reserve();
    let span = b.span;
    if source.result != Type::VOID {
        copier.result = Some(b.local(source.name.clone(), source.result).into());
    }
    copier.exits.push((Op::Return, Op::Break(scope)));
    b.begin_block();
    copier.insts(b, body)?;
    let body = b.end_block();
    b.finish(scope, Op::Scope(body), &[]);
    b.span = span;
    b.attributes = Default::default();
    Ok(copier.result.map(|result| b.load(result)))
}
