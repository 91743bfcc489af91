//! Removes each store to a local that no load can see, because the local is stored to again or never read after.
//!
//! ```text
//! store $n, %a;  use(load $n);  if %c { store $n, sample(...) }      =>      store $n, %a;  use(load $n);  if %c {}
//! ```
//!
//! The sweep keeps all the stores to a local that is read anywhere. That is not enough here: a resource that only such a
//! store uses would be declared, where DXC declares none, and might not fit the root signature.

use base::SideTable;
use fixedbitset::FixedBitSet;
use ir::{Block, Function, Inst, Local, Module, Op, Value};

/// The locals that may be read before they are next stored to.
type Live = FixedBitSet;

/// Says whether it removed any. What they stored is left for the sweep.
pub fn remove_dead_stores(module: &mut Module, is_whole: &SideTable<Local, bool>) -> bool {
    let id = module.entry_points[0].function;
    let function = &module.functions[id];
    let mut finder = Finder::new(function, is_whole);
    finder.block(function.body, &mut Live::with_capacity(finder.count));
    let Finder { is_dead, blocks_with_dead, .. } = finder;
    let function = &mut module.functions[id];
    let mut twins = SideTable::default();
    for &block in &blocks_with_dead {
        let mut insts = std::mem::take(&mut function.blocks[block]);
        insts.retain(|&inst| !is_dead[inst] || keep_for_debugger(function, inst, &mut twins));
        function.blocks[block] = insts;
    }
    !blocks_with_dead.is_empty()
}

/// Turns a dead `store` to one of the source's variables towards a twin of its local, and says whether it did. Nothing
/// loads the twin, so the sweep lets the store keep nothing alive.
fn keep_for_debugger(function: &mut Function, store: Inst, twins: &mut SideTable<Local, Option<Local>>) -> bool {
    let Value::Local(local) = function.operands(store)[0] else { return false };
    if function.locals[local].variable.is_none() {
        return false;
    }
    let twin = *twins[local].get_or_insert_with(|| function.locals.push(function.locals[local].clone()));
    function.operands_mut(store)[0] = twin.into();
    true
}

/// What is live where the exits from a construct lead.
struct Targets {
    construct: Inst,
    after: Live,
    /// At the continuing block of a loop.
    continuing: Live,
}

/// Walks a function backwards.
struct Finder<'a> {
    function: &'a Function,
    /// The bit of each local that is loaded, and only ever accessed whole.
    bits: SideTable<Local, Option<usize>>,
    count: usize,
    targets: Vec<Targets>,
    /// Set while what is live at the head of some enclosing loop is still being found out.
    is_tentative: bool,
    is_dead: SideTable<Inst, bool>,
    blocks_with_dead: Vec<Block>,
}

impl<'a> Finder<'a> {
    fn new(function: &'a Function, is_whole: &SideTable<Local, bool>) -> Self {
        let mut bits = SideTable::<Local, Option<usize>>::with_len(function.locals.len());
        let mut count = 0;
        for inst in function.walk() {
            if let (Op::Load, &[Value::Local(local)]) = (function[inst].op, function.operands(inst))
                && is_whole[local]
                && bits[local].is_none()
            {
                bits[local] = Some(count);
                count += 1;
            }
        }
        let is_dead = SideTable::with_len(function.insts.len());
        Self { function, bits, count, targets: Vec::new(), is_tentative: false, is_dead, blocks_with_dead: Vec::new() }
    }

    /// Turns what is `live` after `block` into what is before it.
    fn block(&mut self, block: Block, live: &mut Live) {
        let function = self.function;
        for &inst in function[block].iter().rev() {
            match (function[inst].op, function.operands(inst)) {
                (Op::Load, &[Value::Local(local)]) if let Some(bit) = self.bits[local] => live.insert(bit),
                (Op::Store, &[Value::Local(local), _]) if let Some(bit) = self.bits[local] => {
                    if !live.contains(bit) && !self.is_tentative {
                        self.note_dead(block, inst);
                    }
                    live.remove(bit);
                }
                (Op::Return | Op::Unreachable, _) => live.clear(),
                (Op::Break(target), _) if let Some(targets) = self.targets_of(target) => {
                    live.clone_from(&targets.after)
                }
                (Op::Continue(target), _) if let Some(targets) = self.targets_of(target) => {
                    live.clone_from(&targets.continuing);
                }
                (Op::BreakIf, _) if let Some(targets) = self.targets.last() => live.union_with(&targets.after),
                _ if function.nests(inst) => self.construct(inst, live),
                _ => {}
            }
        }
    }

    fn note_dead(&mut self, block: Block, store: Inst) {
        self.is_dead[store] = true;
        if self.blocks_with_dead.last() != Some(&block) {
            self.blocks_with_dead.push(block);
        }
    }

    fn targets_of(&self, construct: Inst) -> Option<&Targets> {
        self.targets.iter().rfind(|targets| targets.construct == construct)
    }

    fn construct(&mut self, construct: Inst, live: &mut Live) {
        let function = self.function;
        // No exit names one of these.
        if let Op::If { then, otherwise } = function[construct].op {
            let mut other = live.clone();
            self.block(then, live);
            self.block(otherwise, &mut other);
            live.union_with(&other);
            return;
        }
        self.targets
            .push(Targets { construct, after: live.clone(), continuing: Live::new() });
        match function[construct].op {
            Op::Switch(cases) => self.switch(&function.cases[cases], live),
            Op::Loop { body, continuing } => {
                // Whatever is live at the head is read within one round, so a first one from nothing finds it all.
                live.clear();
                let was_tentative = std::mem::replace(&mut self.is_tentative, true);
                self.round(body, continuing, live);
                self.is_tentative = was_tentative;
                if !was_tentative {
                    self.round(body, continuing, live);
                }
            }
            Op::Scope(body) => self.block(body, live),
            _ => {}
        }
        self.targets.pop();
    }

    fn switch(&mut self, cases: &[ir::Case], live: &mut Live) {
        let after = live.clone();
        if cases.iter().any(|case| case.is_default) {
            live.clear();
        }
        let mut at_case = after.clone();
        for case in cases.iter().rev() {
            if !case.falls_through {
                at_case.clone_from(&after);
            }
            self.block(case.body, &mut at_case);
            live.union_with(&at_case);
        }
    }

    fn round(&mut self, body: Block, continuing: Block, live: &mut Live) {
        self.block(continuing, live);
        if let Some(targets) = self.targets.last_mut() {
            targets.continuing.clone_from(live);
        }
        self.block(body, live);
    }
}
