//! Computes each value once, applies [`algebra`], loads only the parts that are used, and turns a
//! branch that only picks values into selections.

use std::hash::{Hash, Hasher};

use base::{FxHasher, HashMap, SideTable};
use ir::{Block, Builder, Effect, Flags, Function, Inst, Local, Op, Type, Value, ValueTable};

use crate::locals::is_immutable;
use crate::{Change, algebra};

/// How many operations of a branch may be done whether or not it is taken.
const MOST_SPECULATED: usize = 3;

/// Flattening a branch lets another round forward a load or two. That is worth a round if there is one such branch to so
/// many instructions.
const SIZE_PER_FLATTENED: usize = 100;

/// One walk over the function. What it replaces is left for [`dead`](crate::dead).
pub(crate) fn simplify(b: &mut Builder<'_>) -> Change {
    let mut used_whole = ValueTable::new(b.function, false, false);
    let mut count = 0;
    for inst in b.function.walk() {
        let data = &b.function[inst];
        let is_extraction = matches!(data.op, Op::Extract(_));
        let is_access = matches!(data.op, Op::Load | Op::Store) & !data.attributes.flags.contains(Flags::VOLATILE);
        count += usize::from(!is_extraction);
        b.function.visit_operands(inst, |operand, is_first| {
            let is_local_access = is_access & is_first & operand.as_local().is_some();
            used_whole[operand] |= !is_extraction & !is_local_access;
        });
    }
    let body = b.function.body;
    let (available, open) = (
        HashMap::with_capacity_and_hasher(count, Default::default()),
        SideTable::with_len(b.function.blocks.len()),
    );
    let mut simplifier = Simplifier { b, used_whole, available, open, flattened: 0, change: Change::None };
    simplifier.block(body);
    match simplifier.flattened {
        0 => simplifier.change,
        flattened if flattened * SIZE_PER_FLATTENED >= count => Change::Reshaped,
        _ => simplifier.change.max(Change::Simplified),
    }
}

/// A hash of what an instruction computes. Two that collide only miss each other.
type Key = u64;

/// What an instruction computes.
#[derive(PartialEq)]
struct Identity<'a> {
    op: Op,
    ty: Type,
    flags: Flags,
    /// The operands of a commutative operation, in order, or else all in `rest`.
    pair: Option<[u64; 2]>,
    rest: &'a [Value],
}

impl<'a> Identity<'a> {
    #[inline(always)]
    fn of(function: &'a Function, inst: Inst) -> Self {
        let data = &function[inst];
        let (pair, rest) = match *function.operands(inst) {
            [left, right] if algebra::is_commutative(data.op) => {
                let [left, right] = [bits(left), bits(right)];
                (Some([left.min(right), left.max(right)]), &[][..])
            }
            ref all => (None, all),
        };
        Self { op: data.op, ty: data.ty, flags: data.attributes.flags, pair, rest }
    }

    #[inline(always)]
    fn key(&self) -> Key {
        let mut hasher = FxHasher::default();
        (self.op, self.ty, self.flags).hash(&mut hasher);
        if let Some([low, high]) = self.pair {
            (low, high).hash(&mut hasher);
        }
        for &operand in self.rest {
            hasher.write_u64(bits(operand));
        }
        hasher.finish()
    }
}

/// A number that no other value has.
#[inline(always)]
fn bits(value: Value) -> u64 {
    let (kind, number) = value.kind_and_number();
    u64::from(kind) << 32 | u64::from(number)
}

struct Simplifier<'a, 'b> {
    b: &'a mut Builder<'b>,
    /// Whether anything but an extraction uses each value, or anything but plain loads and stores each local.
    used_whole: ValueTable<bool>,
    /// The last instruction that computed each value, and its block.
    available: HashMap<Key, (Inst, Block)>,
    /// The blocks around the current instruction, whose values are in sight.
    open: SideTable<Block, bool>,
    /// How many branches have become selections.
    flattened: usize,
    change: Change,
}

impl Simplifier<'_, '_> {
    fn block(&mut self, block: Block) {
        let positions = self.b.begin_refill(block);
        self.open[block] = true;
        for position in positions.clone() {
            let inst = self.b.waiting(position);
            self.b.enter(inst);
            if self.b.function.nests(inst) {
                self.construct(inst);
            } else if let Some((value, change)) = self.replacement(inst) {
                self.b.replace(inst, value);
                self.change = self.change.max(change);
            } else {
                self.b.place(inst);
            }
        }
        self.b.end_refill(positions);
        self.open[block] = false;
    }

    #[inline(never)]
    fn construct(&mut self, inst: Inst) {
        for &child in &self.b.function.children(inst) {
            self.block(child);
        }
        if self.flatten(inst) {
            self.flattened += 1;
        } else {
            self.b.place(inst);
        }
    }

    /// A value to use in place of `inst`, if `inst` gives the same wherever it stands.
    fn replacement(&mut self, inst: Inst) -> Option<(Value, Change)> {
        let b = &mut *self.b;
        let data = b.function[inst];
        let is_pure = match b.module.effect(b.function, inst) {
            Effect::Pure => true,
            Effect::Read => data.op == Op::Load && is_immutable(b.module, b.function, b.function.operands(inst)[0]),
            _ => false,
        };
        if !is_pure {
            return None;
        }
        // A third of most programs, and only ever the same as another.
        if matches!(data.op, Op::Member(_) | Op::Element | Op::Load) {
            return Some((self.earlier_twin(inst)?, Change::Forwarded));
        }
        // No identity applies to the commonest arithmetic.
        if let (Op::Add | Op::Sub | Op::Mul | Op::Div, &[left @ Value::Inst(_), right @ Value::Inst(_)]) =
            (data.op, b.function.operands(inst))
            && left != right
        {
            return Some((self.earlier_twin(inst)?, Change::Forwarded));
        }
        let operands = b.function.copy_operands(inst);
        let simpler = b
            .simplify(data.op, data.ty, &operands)
            .or_else(|| algebra::reduce(b, inst, &operands))
            .or_else(|| self.narrowed(inst));
        match simpler {
            // A constant may settle a branch or an index.
            Some(value @ Value::Const(_)) => Some((value, Change::Reshaped)),
            Some(value) => Some((value, Change::Simplified)),
            None => Some((self.earlier_twin(inst)?, Change::Forwarded)),
        }
    }

    /// An instruction in sight that computes the same. If there is none, `inst` becomes the one.
    fn earlier_twin(&mut self, inst: Inst) -> Option<Value> {
        let function = &*self.b.function;
        let here = (inst, self.b.open_block());
        let own = Identity::of(function, inst);
        let key = own.key();
        let known = self.available.entry(key).or_insert(here);
        let (twin, block) = *known;
        if twin != inst && self.open[block] && Identity::of(function, twin) == own {
            return Some(twin.into());
        }
        *known = here;
        None
    }

    /// A part of a loaded array or struct, which is not needed whole, is loaded by itself.
    fn narrowed(&mut self, inst: Inst) -> Option<Value> {
        let (Op::Extract(index), &[whole]) = self.b.function.definition(inst.into())? else { return None };
        let (Op::Load, &[pointer]) = self.b.function.definition(whole)? else { return None };
        let ty = self.b.type_of(whole);
        let b = &mut *self.b;
        let is_large = ty.scalar().is_none() && b.module.part_count(ty).is_none_or(|count| count > 8);
        if !is_large || self.used_whole.get(whole) == Some(&true) || !is_immutable(b.module, b.function, pointer) {
            return None;
        }
        let part = b.access(pointer, index);
        Some(b.load(part))
    }

    /// Emits selections for `if c { x = a } else { x = b }`, if `inst` is one.
    fn flatten(&mut self, inst: Inst) -> bool {
        let b = &mut *self.b;
        let Op::If { then, otherwise } = b.function[inst].op else { return false };
        let flags = b.function[inst].attributes.flags;
        let stored = |b: &Builder<'_>, inst: Inst| match b.function.definition(inst.into()) {
            Some((Op::Store, &[Value::Local(local), value])) if self.used_whole.get(local.into()) == Some(&false) => {
                let ty = b.type_of(value);
                (ty.is_scalar() || ty.is_vector()).then_some((local, value))
            }
            _ => None,
        };
        let is_harmless = |&inst: &Inst| {
            let may_trap =
                matches!(b.function[inst].op, Op::Div | Op::Rem | Op::Mod) && b.function[inst].ty.is_integer();
            b.module.effect(b.function, inst) == Effect::Pure
                && !may_trap
                && !matches!(b.function[inst].op, Op::Image(..) | Op::Raw(_) | Op::Native(_))
        };
        let others = || {
            b.function[then]
                .iter()
                .chain(&b.function[otherwise])
                .filter(|&&inst| stored(b, inst).is_none())
        };
        if flags.contains(Flags::DONT_EXPAND) || others().nth(MOST_SPECULATED).is_some() || !others().all(is_harmless) {
            return false;
        }
        // Each local, with what either arm last stores to it.
        let mut picks: Vec<(Local, [Option<Value>; 2])> = Vec::new();
        for (side, arm) in [then, otherwise].into_iter().enumerate() {
            for inst in b.take_block(arm) {
                let Some((local, value)) = stored(b, inst) else {
                    b.place(inst);
                    continue;
                };
                let at = picks.iter().position(|&(known, _)| known == local).unwrap_or(picks.len());
                if at == picks.len() {
                    picks.push((local, [None; 2]));
                }
                let (_, sides) = &mut picks[at];
                sides[side] = Some(value);
            }
        }
        b.enter(inst);
        for (local, sides) in picks {
            let [accept, reject] = sides.map(|side| side.unwrap_or_else(|| b.load(local.into())));
            let picked = b.select(b.function.operands(inst)[0], accept, reject);
            b.store(local.into(), picked);
        }
        true
    }
}
