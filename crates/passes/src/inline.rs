//! Replaces calls with the bodies that they call. A `return` that is not the last instruction leaves a scope.
//!
//! ```text
//! %r = call f(%x)   =>   s: scope { if .. { store $result, ..; break s }; ..; store $result, .. }
//!                        %r = load $result
//! ```

use base::{Result, limits};
use ir::{Block, Builder, Function, FunctionId, Inst, Module, Op, Operands, Type, Value};

use crate::copy::Copier;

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

enum Step {
    Visit(Inst),
    /// A call has been inlined, and this is its result.
    Finish(Inst, Value),
}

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
                let (source, arguments) =
                    (b.module.functions[callee].take(), Operands::from_slice(b.function.operands(inst)));
                b.begin_block();
                let result = expand(b, &source, &arguments);
                let copy = b.end_block();
                b.module.functions[callee] = source;
                steps.extend(result?.map(|result| Step::Finish(inst, result)));
                steps.extend(std::mem::take(&mut b.function.blocks[copy]).into_iter().rev().map(Step::Visit));
            }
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

fn expand(b: &mut Builder<'_>, source: &Function, arguments: &[Value]) -> Result<Option<Value>> {
    let (mut copier, body) = (Copier::from(source, arguments), &source[source.body]);
    let last_return = body.last().copied().filter(|&last| source[last].op == Op::Return);
    let is_plain = source.walk().all(|inst| source[inst].op != Op::Return || Some(inst) == last_return);
    if is_plain && (last_return.is_some() || source.result == Type::VOID && !source.ends_in_exit(source.body)) {
        copier.insts(b, &body[..body.len() - usize::from(last_return.is_some())])?;
        return Ok(last_return.and_then(|last| source.operands(last).first()).map(|&value| copier.value(b, value)));
    }
    let (scope, span) = (b.reserve(), b.span);
    copier.result = (source.result != Type::VOID).then(|| b.local(source.name.clone(), source.result).into());
    copier.exits.push((Op::Return, Op::Break(scope)));
    b.begin_block();
    copier.insts(b, body)?;
    let body = b.end_block();
    b.finish(scope, Op::Scope(body), &[]);
    (b.span, b.attributes) = (span, Default::default());
    Ok(copier.result.map(|result| b.load(result)))
}
