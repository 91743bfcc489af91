//! Finds how often each loop can run, by running the shader on ranges of numbers.
//!
//! A loop is run round by round until no way leads to another. Within one such round, a loop inside it is only taken to
//! change the variables that it writes. That loop gets its own turn afterwards, from all that the rounds began with.

use std::collections::BTreeMap;

use base::{Diagnostic, HashMap, Result, SideTable};
use ir::{Block, Effect, Function, FunctionId, Global, Inst, Local, Module, Number, Op, Scalar, Space, Value};

use super::header::Header;
use super::range::{Range, evaluate};

/// A loop that is not written with a header may run so often.
const MOST_ROUNDS: usize = 10_000;
/// How many instructions and variables are looked at in all the rounds of a module's loops.
const MOST_WORK: usize = 20_000_000;

pub type Headers = HashMap<Inst, Header>;

/// A header for each loop of each function that is called, or else an error at a loop that has no bound.
pub fn find_headers(module: &Module) -> Result<Vec<(FunctionId, Headers)>> {
    let mut shared = Shared { globals: ranges_of_globals(module), arguments: HashMap::default(), work: 0 };
    let mut all = Vec::new();
    for id in module.callees_first(module.roots())?.into_iter().rev() {
        let function = &module.functions[id];
        let mut run = Run {
            module,
            function,
            id,
            shared: &mut shared,
            is_followed: passes::whole_locals(module, function),
            values: SideTable::default(),
            exits: HashMap::default(),
            is_trial: false,
            has_effect: false,
            headers: Headers::default(),
        };
        run.block(function.body, None, State::default())?;
        all.push((id, run.headers));
    }
    Ok(all)
}

/// What outlasts the run of one function.
struct Shared {
    globals: HashMap<Global, Range>,
    /// All that the callers so far pass to each parameter.
    arguments: HashMap<(FunctionId, u32), Range>,
    work: usize,
}

/// The private variables, as far as they are given only constants.
fn ranges_of_globals(module: &Module) -> HashMap<Global, Range> {
    let of = |value: Value| module.as_number(value).map_or(Range::ANY, Range::of);
    let mut ranges = HashMap::<Global, Range>::default();
    let mut add = |global: Global, range: Range| {
        if module.pointer_of(global).space == Space::Private {
            ranges
                .entry(global)
                .and_modify(|known| *known = known.join(range))
                .or_insert(range);
        }
    };
    for (global, data) in module.globals.iter() {
        if let Some(value) = data.initializer {
            add(global, of(value.into()));
        }
    }
    for function in module.functions.values() {
        for inst in function.walk() {
            match (function[inst].op, function.operands(inst)) {
                (Op::Load, _) => {}
                (Op::Store, &[Value::Global(global), value]) => add(global, of(value)),
                (_, operands) => {
                    for global in operands.iter().filter_map(|operand| operand.as_global()) {
                        add(global, Range::ANY);
                    }
                }
            }
        }
    }
    ranges
}

/// What holds at one place in the code.
#[derive(Clone, Default, PartialEq)]
struct State {
    /// Nothing is known of the others.
    locals: BTreeMap<Local, Range>,
    is_unreachable: bool,
}

impl State {
    fn unreachable() -> Self {
        Self { is_unreachable: true, ..Self::default() }
    }

    /// What holds where two ways meet.
    fn join(mut self, other: &Self) -> Self {
        if self.is_unreachable {
            return other.clone();
        }
        if !other.is_unreachable {
            self.locals.retain(|local, _| other.locals.contains_key(local));
            for (local, range) in &mut self.locals {
                *range = range.join(other.locals[local]);
            }
        }
        self
    }

    fn exact(&self, local: Local) -> Option<f64> {
        self.locals.get(&local)?.exact()
    }
}

struct Run<'a> {
    module: &'a Module,
    function: &'a Function,
    id: FunctionId,
    shared: &'a mut Shared,
    is_followed: SideTable<Local, bool>,
    values: SideTable<Inst, Option<Range>>,
    /// What holds where each `Break` and `Continue` has been taken so far.
    exits: HashMap<Op, State>,
    /// Whether this is one round of many. Otherwise the state stands for all the times that the code runs.
    is_trial: bool,
    /// Whether the round has done anything but leave its loop.
    has_effect: bool,
    headers: Headers,
}

impl Run<'_> {
    /// Gives what holds at the end of `block`, which is a part of the loop `parent` if it ends in a `BreakIf`.
    fn block(&mut self, block: Block, parent: Option<Inst>, mut state: State) -> Result<State> {
        let function = self.function;
        self.shared.work += function[block].len() + state.locals.len();
        for &inst in &function[block] {
            // Code that never runs is still printed, and so its loops need headers too.
            if state.is_unreachable && self.is_trial {
                break;
            }
            state = self.instruction(inst, parent, state)?;
        }
        Ok(state)
    }

    fn instruction(&mut self, inst: Inst, parent: Option<Inst>, mut state: State) -> Result<State> {
        let (op, operands) = (self.function[inst].op, self.function.operands(inst));
        match (op, parent) {
            (Op::If { then, otherwise }, _) => {
                let (if_true, if_false) = self.split(operands[0], state);
                let after = self.block(then, None, if_true)?;
                Ok(after.join(&self.block(otherwise, None, if_false)?))
            }
            (Op::BreakIf, Some(target)) => {
                let (if_true, if_false) = self.split(operands[0], state);
                self.arrive(Op::Break(target), &if_true);
                Ok(if_false)
            }
            (Op::Break(_) | Op::Continue(_), _) => {
                self.arrive(op, &state);
                Ok(State::unreachable())
            }
            (Op::Scope(body), _) => {
                let after = self.block(body, None, state)?;
                Ok(after.join(&self.take(Op::Break(inst))))
            }
            (Op::Loop { .. }, _) => self.repeat(inst, state),
            _ => {
                self.has_effect |= self.module.effect(self.function, inst) >= Effect::Write;
                self.compute(inst, &mut state);
                Ok(if op.is_exit() { State::unreachable() } else { state })
            }
        }
    }

    fn split(&self, condition: Value, state: State) -> (State, State) {
        match self.range(condition).truth() {
            Some(true) => (state, State::unreachable()),
            Some(false) => (State::unreachable(), state),
            None => (state.clone(), state),
        }
    }

    fn arrive(&mut self, exit: Op, state: &State) {
        let joined = self.take(exit).join(state);
        self.exits.insert(exit, joined);
    }

    fn take(&mut self, exit: Op) -> State {
        self.exits.remove(&exit).unwrap_or_else(State::unreachable)
    }

    fn range(&self, value: Value) -> Range {
        let known = match value {
            Value::Inst(inst) => self.values[inst],
            Value::Parameter(index) => self.shared.arguments.get(&(self.id, index)).copied(),
            _ => self.module.as_number(value).map(Range::of),
        };
        known.unwrap_or(Range::ANY)
    }

    /// Follows an instruction that is neither a construct nor an exit from one.
    fn compute(&mut self, inst: Inst, state: &mut State) {
        let (op, ty, operands) = (self.function[inst].op, self.function[inst].ty, self.function.operands(inst));
        match (op, operands) {
            (Op::Store, &[Value::Local(local), value]) if self.is_followed[local] => match self.range(value) {
                range if range == Range::ANY => _ = state.locals.remove(&local),
                range => _ = state.locals.insert(local, range),
            },
            (Op::Call(callee), _) if !self.is_trial => {
                for (index, &argument) in (0..).zip(operands) {
                    let range = self.range(argument);
                    let all = self.shared.arguments.entry((callee, index)).or_insert(range);
                    *all = all.join(range);
                }
            }
            _ => {}
        }
        let Some(scalar) = ty.scalar().filter(|_| ty.is_scalar()) else { return };
        let range = match (op, operands) {
            (Op::Load, [Value::Local(local)]) => state.locals.get(local).copied(),
            (Op::Load, [Value::Global(global)]) => self.shared.globals.get(global).copied(),
            (Op::Select, &[condition, accept, reject]) => Some(self.select(condition, accept, reject, scalar)),
            _ => {
                let ranges: smallvec::SmallVec<[Range; 3]> = operands.iter().map(|&it| self.range(it)).collect();
                Some(evaluate(op, scalar, &ranges))
            }
        };
        self.values[inst] = Some(range.unwrap_or(Range::ANY).within(scalar));
    }

    /// ESSL 1.00 has no `min` or `max` of integers, so each has become a choice such as `a < b ? a : b`.
    fn select(&self, condition: Value, accept: Value, reject: Value, scalar: Scalar) -> Range {
        let sides = [self.range(accept), self.range(reject)];
        if let Some((Op::Less | Op::LessEqual, &[less, more]) | (Op::Greater | Op::GreaterEqual, &[more, less])) =
            self.function.definition(condition)
        {
            if self.are_same(accept, less) && self.are_same(reject, more) {
                return evaluate(Op::Min, scalar, &sides);
            }
            if self.are_same(accept, more) && self.are_same(reject, less) {
                return evaluate(Op::Max, scalar, &sides);
            }
        }
        evaluate(Op::Select, scalar, &[self.range(condition), sides[0], sides[1]])
    }

    /// Whether two values are one, or are read from one place that never changes.
    fn are_same(&self, one: Value, other: Value) -> bool {
        let function = self.function;
        let Some(((op, left), (other_op, right))) = function.definition(one).zip(function.definition(other)) else {
            return one == other;
        };
        let is_fixed = match op {
            Op::Load => passes::is_immutable(self.module, function, left[0]),
            _ => matches!(op, Op::Member(_)),
        };
        one == other || is_fixed && op == other_op && self.are_same(left[0], right[0])
    }

    /// Runs a loop once from `state`, and gives what the next round begins with.
    fn round(&mut self, target: Inst, state: State) -> Result<State> {
        let Op::Loop { body, continuing } = self.function[target].op else { return Ok(state) };
        let after = self.block(body, None, state)?.join(&self.take(Op::Continue(target)));
        self.block(continuing, Some(target), after)
    }

    fn repeat(&mut self, target: Inst, before: State) -> Result<State> {
        let written = passes::written_in(self.function, target);
        let mut any_round = before.clone();
        any_round.locals.retain(|local, _| written.binary_search(local).is_err());
        if !self.is_trial {
            let start_of = |local| {
                let scalar = self.module.types.pointee(self.function.locals[local].ty).scalar()?;
                Some(Number::from_float(Scalar::F64, before.exact(local)?).convert(scalar))
            };
            let header = match Header::as_written(self.module, self.function, target, start_of) {
                Some(header) => {
                    any_round.locals.extend(header.variable.zip(counter_range(&header)));
                    header
                }
                None => {
                    let header;
                    (header, any_round) = self.count_rounds(target, before, &written)?;
                    header
                }
            };
            self.headers.insert(target, header);
        }
        self.has_effect = true;
        self.round(target, any_round)?;
        Ok(self.take(Op::Break(target)))
    }

    /// Gives a header that allows as many rounds as the loop can run, and what holds when any of them begins.
    fn count_rounds(&mut self, target: Inst, first: State, written: &[Local]) -> Result<(Header, State)> {
        let is_integer = |local: &Local| self.module.types.pointee(self.function.locals[*local].ty).is_integer();
        let starts = written
            .iter()
            .copied()
            .filter(is_integer)
            .filter_map(|local| Some((local, first.exact(local)?)));
        let mut counters: Vec<_> = starts.map(|(local, start)| Counter { local, start, step: 0.0 }).collect();
        let (mut state, mut any_round, mut rounds) = (first, State::unreachable(), 0);
        let outer_exits = std::mem::take(&mut self.exits);
        self.is_trial = true;
        while !state.is_unreachable {
            counters.retain_mut(|counter| counter.follows(&state, rounds));
            any_round = any_round.join(&state);
            self.has_effect = false;
            let next = self.round(target, state.clone())?;
            if next == state || rounds == MOST_ROUNDS || self.shared.work > MOST_WORK {
                return Err(self.unbounded(target));
            }
            (state, rounds) = (next, rounds + 1);
        }
        // The header itself stands in for a last round that only leaves.
        if !self.has_effect && rounds > 1 && self.exits.keys().all(|&exit| exit == Op::Break(target)) {
            rounds -= 1;
        }
        (self.exits, self.is_trial) = (outer_exits, false);

        let counter = counters
            .iter()
            .find(|counter| counter.fits_header(self.scalar_of(counter.local), rounds));
        let scalar = counter.map_or(Scalar::I32, |counter| self.scalar_of(counter.local));
        let (start, step) = counter.map_or((0.0, 1.0), |counter| (counter.start, counter.step));
        let number = |value: f64| Number::from_integer(scalar, value as i128);
        let header = Header {
            start: number(start),
            comparison: if step > 0.0 { Op::Less } else { Op::Greater },
            bound: number(start + step * rounds as f64),
            step: number(step),
            variable: counter.map(|counter| counter.local),
            test: None,
        };
        Ok((header, any_round))
    }

    fn scalar_of(&self, local: Local) -> Scalar {
        self.module
            .types
            .pointee(self.function.locals[local].ty)
            .scalar()
            .unwrap_or(Scalar::I32)
    }

    fn unbounded(&self, target: Inst) -> Diagnostic {
        let message =
            format!("WebGL 1 has only loops with a bound, and none of up to {MOST_ROUNDS} rounds is known for this");
        Diagnostic::error(self.function.spans[target], message).hint(
            "give it one, as in `i < min(count, 64)`; or, for a driver that takes any loop, pass `--glsl-option beyond-webgl`",
        )
    }
}

/// An integer that has so far moved by the same step in every round.
struct Counter {
    local: Local,
    start: f64,
    step: f64,
}

impl Counter {
    /// Whether it still does, when `state` begins the round that comes after so many `rounds`.
    fn follows(&mut self, state: &State, rounds: usize) -> bool {
        let Some(value) = state.exact(self.local) else { return false };
        if rounds == 1 {
            self.step = value - self.start;
        }
        value == self.start + self.step * rounds as f64
    }

    fn fits_header(&self, scalar: Scalar, rounds: usize) -> bool {
        let (least, most) = Number::integer_range(scalar);
        let end = (self.start + self.step * rounds as f64) as i128;
        self.step != 0.0 && (self.step > 0.0 || least < 0) && (least..=most).contains(&end)
    }
}

/// All that the counter holds when a round begins, if it moves towards its bound.
fn counter_range(header: &Header) -> Option<Range> {
    let [start, bound, step] = [header.start, header.bound, header.step].map(Range::of);
    let approaches = match header.comparison {
        Op::Less | Op::LessEqual => step.low > 0.0,
        Op::Greater | Op::GreaterEqual => step.low < 0.0,
        _ => false,
    };
    approaches.then(|| start.join(evaluate(Op::Add, header.step.scalar(), &[bound, step])))
}
