//! Restores lexical scoping for a producer that only guarantees that definitions dominate their uses.

use base::{Result, SideTable};

use crate::{Block, Builder, Effect, Function, Inst, Local, Op, Operands, Rewrite, Value};

/// Makes every use of a value see its definition: a value that is used outside its block goes through a new local,
/// and a pointer or a handle, which no local may hold, is worked out again.
///
/// ```text
/// loop { %a = add ..; break }      loop { %a = add ..; store $t, %a; break }
/// use %a                       =>  %b = load $t; use %b
/// ```
pub fn repair_scopes(b: &mut Builder<'_>) -> Result<()> {
    if !b.function.may_hold(|op| op.listed_effect() == Effect::Nest) {
        return Ok(());
    }
    let (open, homes) = (SideTable::with_len(b.function.blocks.len()), SideTable::with_len(b.function.insts.len()));
    let mut escapes = Escapes { b, open, homes, locals: SideTable::default(), uses: Vec::new() };
    escapes.scan(escapes.b.function.body);
    let Escapes { locals, uses, .. } = escapes;
    if uses.is_empty() {
        return Ok(());
    }
    let mut pending = uses.into_iter().peekable();
    b.rewrite(|b, inst| {
        while let Some((_, position)) = pending.next_if(|&(user, _)| user == inst) {
            b.function.operands_mut(inst)[position] = recover(b, &locals, b.function.operands(inst)[position]);
        }
        let Some(local) = locals[inst] else { return Ok(Rewrite::Keep) };
        b.place(inst);
        b.store(local.into(), inst.into());
        Ok(Rewrite::Remove)
    })
}

struct Escapes<'a, 'b> {
    b: &'a mut Builder<'b>,
    open: SideTable<Block, bool>,
    homes: SideTable<Inst, Option<Block>>,
    locals: SideTable<Inst, Option<Local>>,
    /// Each operand that is out of scope, in the order of the text.
    uses: Vec<(Inst, usize)>,
}

impl Escapes<'_, '_> {
    fn scan(&mut self, block: Block) {
        self.open[block] = true;
        for index in 0..self.b.function[block].len() {
            let inst = self.b.function[block][index];
            let known = self.uses.len();
            for (position, operand) in self.b.function.operands(inst).iter().enumerate() {
                if operand
                    .as_inst()
                    .is_some_and(|used| !self.homes[used].is_some_and(|home| self.open[home]))
                {
                    self.uses.push((inst, position));
                }
            }
            for at in known..self.uses.len() {
                if let Some(it) = self.b.function.operands(inst)[self.uses[at].1].as_inst() {
                    self.preserve(it);
                }
            }
            self.homes[inst] = Some(block);
            for &child in &self.b.function.children(inst) {
                self.scan(child);
            }
        }
        self.open[block] = false;
    }

    fn preserve(&mut self, inst: Inst) {
        if is_recomputed(self.b, inst) {
            let operands = self.b.function.copy_operands(inst);
            for operand in operands.into_iter().filter_map(Value::as_inst) {
                self.preserve(operand);
            }
        } else if self.locals[inst].is_none() {
            let name = self.b.function.names.remove(&inst).unwrap_or_default();
            self.locals[inst] = Some(self.b.local(name, self.b.function[inst].ty));
        }
    }
}

fn is_recomputed(b: &Builder<'_>, inst: Inst) -> bool {
    let (function, types): (&Function, _) = (b.function, &b.module.types);
    let (op, ty) = (function[inst].op, function[inst].ty);
    let loads_resource = op == Op::Load && function.root(function.operands(inst)[0]).as_global().is_some();
    let is_path = matches!(op, Op::Member(_) | Op::Element | Op::NonUniform);
    let is_resource = types.is_logical_pointer(ty) || types.is_handle(ty);
    is_path || is_resource && (loads_resource || b.module.effect(function, inst) == Effect::Pure)
}

fn recover(b: &mut Builder<'_>, locals: &SideTable<Inst, Option<Local>>, value: Value) -> Value {
    let Value::Inst(inst) = value else { return value };
    if let Some(local) = locals[inst] {
        return b.load(local.into());
    }
    let operands = b.function.copy_operands(inst);
    let operands: Operands = operands.into_iter().map(|operand| recover(b, locals, operand)).collect();
    b.push(b.function[inst].op, b.function[inst].ty, &operands).into()
}
