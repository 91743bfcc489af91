//! Replaces the loads of each local that only ever holds one constant, even if that reaches it through other locals.
//!
//! ```text
//! loop { store $a, false;  if %hit { store $b, load $a } }  %x = load $b      =>      %x = false
//! ```
//!
//! Propagation gives up on what a loop stores. This starts from the hope that a local is constant, as DXC does, and so
//! drops the same branches and the resources in them.

use base::{Result, SideTable};
use ir::{Const, ConstKind, Function, Local, Module, Op, Operands, Rewrite, Value};

use super::rewrite;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Holds {
    #[default]
    Nothing,
    Only(Const),
    Anything,
}

impl Holds {
    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, either) | (either, Self::Nothing) => either,
            _ if self == other => self,
            _ => Self::Anything,
        }
    }
}

/// Says whether it replaced any.
pub fn fold_constant_locals(module: &mut Module, is_whole: &SideTable<Local, bool>) -> Result<bool> {
    let function = &module.functions[module.entry_points[0].function];
    let holds = survey(module, function, is_whole);
    if !function.locals.handles().any(|local| matches!(holds[local], Holds::Only(_))) {
        return Ok(false);
    }
    rewrite(
        module,
        |op| matches!(op, Op::Load),
        |_, load| {
            Ok(match load.operands[0].as_local().map(|local| holds[local]) {
                Some(Holds::Only(constant)) => Rewrite::Replace(constant.into()),
                _ => Rewrite::Keep,
            })
        },
    )?;
    Ok(true)
}

fn survey(module: &Module, function: &Function, is_whole: &SideTable<Local, bool>) -> SideTable<Local, Holds> {
    let mut holds = SideTable::<Local, Holds>::with_len(function.locals.len());
    // The locals to which each is copied.
    let mut copies = SideTable::<Local, Vec<Local>>::with_len(function.locals.len());
    for local in function.locals.handles().filter(|&local| !is_whole[local]) {
        holds[local] = Holds::Anything;
    }
    for inst in function.walk() {
        let (Op::Store, &[Value::Local(local), value]) = (function[inst].op, function.operands(inst)) else { continue };
        for value in choices(function, value) {
            match (value, function.definition(value)) {
                (Value::Const(constant), _) if module[constant].kind == ConstKind::Undefined => {}
                (Value::Const(constant), _) => holds[local] = holds[local].or(Holds::Only(constant)),
                (_, Some((Op::Load, &[Value::Local(source)]))) => copies[source].push(local),
                _ => holds[local] = Holds::Anything,
            }
        }
    }
    let mut pending: Vec<Local> = function.locals.handles().filter(|&local| !copies[local].is_empty()).collect();
    while let Some(source) = pending.pop() {
        for &copy in &copies[source] {
            let joined = holds[copy].or(holds[source]);
            if std::mem::replace(&mut holds[copy], joined) != joined {
                pending.push(copy);
            }
        }
    }
    holds
}

/// The values among which `value` is selected, as far as a few steps show.
fn choices(function: &Function, value: Value) -> Operands {
    const MOST: usize = 8;
    let mut choices = Operands::from_slice(&[value]);
    let mut next = 0;
    while next < choices.len() && choices.len() < MOST {
        match function.definition(choices[next]) {
            Some((Op::Select, &[_, accept, reject])) => {
                choices[next] = accept;
                choices.push(reject);
            }
            _ => next += 1,
        }
    }
    choices
}
