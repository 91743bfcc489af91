//! Gives each loop the header that was found for it. The loop's own tests stay, and end it as early as ever.
//!
//! ```text
//! for (i = 0; i < min(n, 8); i++) f(i);      =>      for (i = 0; i < 8; i++) { if (i >= min(n, 8)) break; f(i); }
//! do { x *= 2.0; } while (x < 8.0);          =>      for (pass = 0; pass < 3; pass++) { x *= 2.0; if (x >= 8.0) break; }
//! ```

use base::{HashSet, Result, SideTable};
use ir::{Block, Builder, Effect, Inst, Local, Op, Rewrite, Type, Value};

use super::bounds::Headers;
use super::header::{Header, negated};
use super::range::Range;

/// Gives the counters of the headers. It may leave an exit that crosses several constructs.
pub fn give_headers(b: &mut Builder<'_>, headers: &Headers) -> Result<HashSet<Local>> {
    // A header's counter takes over the reads of the loop's variable, which goes if that leaves it none.
    let mut counters = base::HashMap::default();
    let loops: Vec<Inst> = b.function.walk().filter(|inst| headers.contains_key(inst)).collect();
    for target in loops {
        counters.insert(target, add_counter(b, target, &headers[&target]));
    }
    remove_unread(b, headers)?;
    b.rewrite_only(
        |op| matches!(op, Op::Loop { .. }),
        |b, target| {
            if let Some(&counter) = counters.get(&target) {
                rebuild(b, target, &headers[&target], counter);
            }
            Ok(Rewrite::Keep)
        },
    )?;
    Ok(counters.into_values().collect())
}

/// A new counter, which the body reads in place of the loop's variable until that changes. It has the highest
/// precision, since arithmetic on any other may be done on a copy.
fn add_counter(b: &mut Builder<'_>, target: Inst, header: &Header) -> Local {
    let counter = b.local("pass", Type::of(header.start.scalar()));
    let (Some(variable), Op::Loop { body, .. }) = (header.variable, b.function[target].op) else { return counter };
    b.function.locals[counter].name = b.function.locals[variable].name.clone();
    let function = &*b.function;
    let unchanged = function[body]
        .iter()
        .take_while(|&&inst| !passes::written_in(function, inst).contains(&variable));
    let unchanged: Vec<Inst> = unchanged.copied().collect();
    let is_read = |inst: &Inst| function[*inst].op == Op::Load && function.operands(*inst) == [variable.into()];
    let reads: Vec<Inst> = ir::Walk::new(function, &unchanged).filter(is_read).collect();
    for read in reads {
        b.function.operands_mut(read)[0] = counter.into();
    }
    counter
}

/// Drops the stores to each loop's variable that is read for nothing but its own step.
fn remove_unread(b: &mut Builder<'_>, headers: &Headers) -> Result<()> {
    let function = &*b.function;
    let mut is_unread = SideTable::<Local, bool>::default();
    for variable in headers.values().filter_map(|header| header.variable) {
        is_unread[variable] = true;
    }
    // The variable that each value is a step from.
    let mut sources = SideTable::<Inst, Option<Local>>::default();
    for inst in function.walk() {
        match (function[inst].op, function.operands(inst)) {
            (Op::Load, &[Value::Local(local)]) => sources[inst] = Some(local),
            (Op::Add | Op::Sub, &[Value::Inst(old), Value::Const(_)]) => sources[inst] = sources[old],
            (Op::Store, &[Value::Local(local), Value::Inst(new)]) if sources[new] == Some(local) => {}
            (_, operands) => {
                for source in operands.iter().filter_map(|operand| sources[operand.as_inst()?]) {
                    is_unread[source] = false;
                }
            }
        }
    }
    b.rewrite(|b, inst| match (b.function[inst].op, b.function.operands(inst)) {
        (Op::Store, &[Value::Local(local), _]) if is_unread[local] => Ok(Rewrite::Remove),
        _ => Ok(Rewrite::Keep),
    })
}

fn rebuild(b: &mut Builder<'_>, target: Inst, header: &Header, counter: Local) {
    let Op::Loop { body, continuing } = b.function[target].op else { return };
    let (counter, start) = (counter.into(), b.number(header.start));
    b.store(counter, start);
    b.function.blocks[body].retain(|&inst| Some(inst) != header.test);

    let new_body = b.block(|b| {
        let (value, bound) = (b.load(counter), b.number(header.bound));
        let stays = b.push(header.comparison, Type::BOOL, &[value, bound]);
        let leaves = b.push(Op::Not, Type::BOOL, &[stays.into()]);
        b.if_then(leaves.into(), |b| b.exit(Op::Break(target)));
        place_round(b, target, body, continuing);
    });
    let new_continuing = b.block(|b| {
        let is_down = Range::of(header.step).low < 0.0;
        let (op, amount) = if is_down { (Op::Sub, negated(header.step)) } else { (Op::Add, header.step) };
        let (value, amount) = (b.load(counter), b.number(amount));
        let next = b.push(op, b.type_of(value), &[value, amount]);
        b.store(counter, next.into());
    });
    b.function[target].op = Op::Loop { body: new_body, continuing: new_continuing };
}

/// Emits the body and then the continuing part, since the header has room only for its own step.
fn place_round(b: &mut Builder<'_>, target: Inst, body: Block, continuing: Block) {
    let function = &*b.function;
    let has_steps = function[continuing]
        .iter()
        .any(|&inst| b.module.effect(function, inst) >= Effect::Write);
    let continues: Vec<Inst> = function
        .walk_block(body)
        .filter(|&inst| function[inst].op == Op::Continue(target))
        .collect();
    if has_steps && !continues.is_empty() {
        let scope = b.reserve();
        for inst in continues {
            b.function[inst].op = Op::Break(scope);
        }
        b.finish(scope, Op::Scope(body), &[]);
    } else {
        for inst in b.take_block(body) {
            b.place(inst);
        }
    }
    for inst in b.take_block(continuing) {
        match (b.function[inst].op, b.function.operands(inst)) {
            (Op::BreakIf, &[condition]) => b.if_then(condition, |b| b.exit(Op::Break(target))),
            _ => b.place(inst),
        }
    }
}
