//! Runs up to 64 invocations in lock step.
//!
//! A wave goes through the steps in order, and only a loop or a call takes it elsewhere. An invocation that jumps ahead
//! leaves the active mask and waits at the label, so those that part ways meet again where the source's construct ends.

mod access;
mod arithmetic;
mod image;
mod print;
mod registers;
mod report;
mod subgroup;

use std::sync::Mutex;

pub use arithmetic::{Kernel, kernel};
pub use report::Journal;

use self::registers::Registers;
use self::report::Log;
use crate::code::{Label, Mask, Register, Step};
use crate::{Fault, FaultKind, Memory, Program, Resource, Settings};

/// What the waves of a group share.
pub struct World<'a> {
    pub program: &'a Program,
    pub resources: &'a [Resource],
    pub shared: &'a Memory,
    /// Held during an atomic operation.
    pub atomics: &'a Mutex<()>,
    pub settings: Settings,
}

/// Why a wave has stopped running.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pause {
    Barrier,
    Done,
}

/// Invocations that run together, with their registers and their place in the code.
pub struct Wave<'a> {
    world: &'a World<'a>,
    pub registers: Registers,
    /// Each invocation's place in the dispatch or the picture.
    pub ids: Vec<[u32; 3]>,
    /// Those that are discarded, or run only for the sake of derivatives. They leave no trace.
    pub helpers: Mask,
    pub log: Log,
    /// Those that the current step is run for.
    active: Mask,
    /// Who waits at each label.
    waiting: Vec<Mask>,
    /// The step that is being run.
    at: usize,
    /// The step to go on from, unless the wave is done.
    resume: Option<usize>,
    /// Where each open call goes on.
    returns: Vec<usize>,
    /// How much of the budget is used.
    spent: u64,
}

impl<'a> Wave<'a> {
    pub fn new(world: &'a World<'a>, width: usize) -> Self {
        let code = &world.program.code;
        Self {
            world,
            registers: Registers::new(code, width),
            ids: vec![[0; 3]; width],
            helpers: 0,
            log: Log::default(),
            active: 0,
            waiting: vec![0; code.labels],
            at: code.start,
            resume: None,
            returns: Vec::new(),
            spent: 0,
        }
    }

    pub fn start(&mut self, active: Mask, helpers: Mask) {
        self.active = active;
        self.helpers = helpers;
        self.spent = 0;
        self.resume = Some(self.world.program.code.start);
    }

    /// Runs to the next barrier, or to the end.
    pub fn run(&mut self) -> Result<Pause, Fault> {
        let code = &self.world.program.code;
        let Some(mut next) = self.resume.take() else { return Ok(Pause::Done) };
        loop {
            self.at = if self.active == 0 { code.stops[next] } else { next };
            next = self.at + 1;
            match code.steps[self.at] {
                Step::Label(label) => self.active |= std::mem::take(&mut self.waiting[label]),
                Step::Jump(label) => self.waiting[label] |= std::mem::take(&mut self.active),
                Step::Branch { on, bits, to } => self.branch(on, bits, to)?,
                Step::Repeat(start) => {
                    self.spend("this loop")?;
                    next = start;
                }
                Step::Call(start) => {
                    self.spend("this call")?;
                    self.returns.push(std::mem::replace(&mut next, start));
                }
                Step::Leave => match self.returns.pop() {
                    Some(caller) => next = caller,
                    None => return Ok(Pause::Done),
                },
                Step::Barrier => {
                    self.resume = Some(next);
                    return Ok(Pause::Barrier);
                }
                Step::Discard => self.helpers |= std::mem::take(&mut self.active),
                Step::Demote => self.helpers |= self.active,
                Step::Unreachable => {
                    self.fault(FaultKind::Stuck, self.live(), || "this place is declared unreachable".into())?;
                    self.active = 0;
                }
                Step::Forget { first, count } => self.registers.forget(first, count, self.world.settings.filler),
                Step::Copy { ref from, to } => {
                    for (to, &from) in (to..).zip(&**from) {
                        self.registers.copy(from, to, self.active);
                    }
                }
                Step::Read { from, count, to } => self.read(from, count, to),
                Step::Assign { ref from, to } => self.assign(from, to),
                Step::Gather { pointer, count, to } => self.gather(pointer, count, to),
                Step::Scatter { pointer, ref from } => self.scatter(pointer, from),
                Step::Load { pointer, ref parts, to } => self.load(pointer, parts, to)?,
                Step::Store { pointer, ref parts, ref from } => self.store(pointer, parts, from)?,
                Step::Element(ref element) => self.element(element)?,
                Step::ArrayLength { pointer, stride, to } => self.array_length(pointer, stride, to),
                Step::Atomic(ref instruction) => self.atomic(instruction)?,
                Step::Lane(ref lane) => self.lane(lane),
                Step::Select { condition, accept, reject, to } => self.select(condition, accept, reject, to),
                Step::Dot { ref left, ref right, root, to } => self.dot(left, right, root, to),
                Step::Mixed(ref instruction) => self.mixed(instruction),
                Step::Derivative(ref instruction) => self.derivative(instruction),
                Step::Subgroup(ref instruction) => self.subgroup(instruction),
                Step::IsHelper(to) => {
                    for invocation in 0..self.ids.len() {
                        self.registers.set(to, invocation, self.helpers >> invocation & 1);
                    }
                }
                Step::Image(image, ref instruction) => self.image(image, instruction)?,
                Step::Print(ref format, ref operands) => self.print(format, operands),
            }
        }
    }

    /// The active invocations whose work counts.
    fn live(&self) -> Mask {
        self.active & !self.helpers
    }

    /// Sends those whose register `on` holds `bits` to wait at `to`.
    fn branch(&mut self, on: Register, bits: u64, to: Label) -> Result<(), Fault> {
        let mut taken = self.registers.holding(on, bits, self.active);
        let undefined = self.registers.undefined(on) & self.active;
        if undefined != 0 {
            self.check(on, self.live(), "it decides this branch")?;
            if self.world.settings.contrary {
                taken ^= undefined;
            }
        }
        self.waiting[to] |= self.active & taken;
        self.active &= !taken;
        Ok(())
    }

    /// Counts an iteration or a call, which is how a shader that never ends is stopped.
    fn spend(&mut self, what: &str) -> Result<(), Fault> {
        let budget = self.world.settings.budget;
        self.spent += 1;
        if self.spent <= budget {
            return Ok(());
        }
        self.fault(FaultKind::Budget, self.active, || {
            format!("{what} is past the budget of {budget} iterations and calls")
        })
    }
}
