//! Removes the phis that were made in case they would be needed, and are not.

use base::SideTable;

use super::{Body, Inst, Op, Value};

/// For each phi that only ever holds one value, that value.
type Bypasses = SideTable<Inst, Option<Value>>;

fn resolve(bypasses: &Bypasses, mut value: Value) -> Value {
    while let Value::Inst(inst) = value
        && let Some(earlier) = bypasses[inst]
    {
        value = earlier;
    }
    value
}

impl Body {
    pub fn prune_phis(&mut self) {
        let phis: Vec<Inst> = self.walk().filter(|&inst| self.is_phi(inst)).collect();
        if !phis.is_empty() {
            self.bypass_unchanged(&phis);
            self.remove_unused(&phis);
        }
    }

    fn is_phi(&self, inst: Inst) -> bool {
        self.insts[inst].op == Op::Phi
    }

    /// A loop that stores a vector gets a phi for every lane, though some may only hold what they came in with.
    fn bypass_unchanged(&mut self, phis: &[Inst]) {
        let mut bypasses = Bypasses::default();
        // Backwards, an inner loop comes before the one around it.
        for &phi in phis.iter().rev().chain(phis) {
            let incoming = self.insts[phi].operands.iter().map(|&value| resolve(&bypasses, value));
            let mut others = incoming.filter(|&value| value != Value::Inst(phi));
            if bypasses[phi].is_none()
                && let Some(first) = others.next()
                && others.all(|value| value == first)
            {
                bypasses[phi] = Some(first);
            }
        }
        if bypasses.is_empty() {
            return;
        }
        for operand in self.insts.values_mut().flat_map(|data| &mut data.operands) {
            *operand = resolve(&bypasses, *operand);
        }
    }

    fn remove_unused(&mut self, phis: &[Inst]) {
        let mut is_unused = SideTable::<Inst, bool>::with_len(self.insts.len());
        for &phi in phis {
            is_unused[phi] = true;
        }
        let mut pending = Vec::new();
        for user in self.walk().filter(|&inst| !matches!(self.insts[inst].op, Op::Phi | Op::Note)) {
            pending.push(user);
            while let Some(inst) = pending.pop() {
                for &operand in &self.insts[inst].operands {
                    if let Value::Inst(used) = operand
                        && std::mem::take(&mut is_unused[used])
                    {
                        pending.push(used);
                    }
                }
            }
        }
        for block in self.blocks.values_mut() {
            block.retain(|&inst| match (self.insts[inst].op, &self.insts[inst].operands[..]) {
                (Op::Note, &[Value::Inst(noted)]) => !is_unused[noted],
                _ => !is_unused[inst],
            });
        }
    }
}
