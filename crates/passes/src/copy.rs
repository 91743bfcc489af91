//! Copies instructions, for inlining and unrolling.

use base::{HashMap, Result, Span, limits};
use ir::{Block, Builder, Effect, Function, Inst, Local, Op, Value};

use crate::debugging::Frame;

/// Copying that is only done for speed stops at this many instructions, well short of the limit that is an error.
pub const ROOMIEST_FUNCTION: usize = limits::FUNCTION_SIZE.max / 2;

/// Makes one copy. A value from outside what is copied stands for itself.
#[derive(Default)]
pub struct Copier<'a> {
    /// The function copied from, if it is not the one being built. Its locals are copied too.
    pub source: Option<&'a Function>,
    pub arguments: &'a [Value],
    /// What replaces an exit. For a return, its value is first stored to `result`.
    pub exits: Vec<(Op, Op)>,
    pub result: Option<Value>,
    /// The call that the copy is made for, if a debugger is to know of it.
    pub frame: Option<Frame>,
    /// The copy of each instruction so far.
    values: HashMap<Inst, Value>,
    locals: HashMap<Local, Local>,
}

impl<'a> Copier<'a> {
    pub fn from(source: &'a Function, arguments: &'a [Value]) -> Self {
        let values = HashMap::with_capacity_and_hasher(source.insts.len().min(1 << 10), Default::default());
        Self { source: Some(source), arguments, values, ..Self::default() }
    }

    /// Appends copies of `insts` to the open block.
    pub fn insts(&mut self, b: &mut Builder<'_>, insts: &[Inst]) -> Result<()> {
        limits::FUNCTION_SIZE.check(b.function.insts.len(), b.span)?;
        limits::BLOCK_DEPTH.check(b.depth(), b.span)?;
        for &inst in insts {
            self.inst(b, inst)?;
        }
        Ok(())
    }

    /// What stands for `value` in the copy.
    pub fn value(&mut self, b: &mut Builder<'_>, value: Value) -> Value {
        match (value, self.source) {
            (Value::Inst(inst), _) => self.values.get(&inst).copied().unwrap_or(value),
            (Value::Parameter(index), Some(_)) => self.arguments[index as usize],
            (Value::Local(local), Some(source)) => {
                if let Some(&copy) = self.locals.get(&local) {
                    return copy.into();
                }
                let mut data = source.locals[local].clone();
                data.span = self.span(b, data.span);
                let copy = b.function.locals.push(data);
                self.locals.insert(local, copy);
                copy.into()
            }
            _ => value,
        }
    }

    /// What stands for `span` in the copy.
    fn span(&mut self, b: &mut Builder<'_>, span: Span) -> Span {
        match (&mut self.frame, &mut b.module.provenance) {
            (Some(frame), Some(provenance)) => frame.mark(provenance, span),
            _ => span,
        }
    }

    fn block(&mut self, b: &mut Builder<'_>, block: Block) -> Result<Block> {
        let insts = self.source.unwrap_or(b.function)[block].to_vec();
        b.begin_block();
        let done = self.insts(b, &insts);
        let copy = b.end_block();
        done?;
        Ok(copy)
    }

    fn inst(&mut self, b: &mut Builder<'_>, inst: Inst) -> Result<()> {
        let source = self.source.unwrap_or(b.function);
        let data = source[inst];
        let span = source.spans[inst];
        let name = source.names.get(&inst).cloned();
        let mut operands = source.copy_operands(inst);
        for operand in &mut operands {
            *operand = self.value(b, *operand);
        }
        b.span = self.span(b, span).or(b.span);
        b.attributes = data.attributes;
        if data.op.is_exit()
            && let Some(&(_, exit)) = self.exits.iter().find(|&&(old, _)| old == data.op)
        {
            if data.op == Op::BreakIf {
                b.if_then(operands[0], |b| b.exit(exit));
                return Ok(());
            }
            if let Some(result) = self.result
                && let Some(&value) = operands.first()
            {
                b.store(result, value);
            }
            b.exit(exit);
            return Ok(());
        }
        // The copy is known before its blocks are copied, since exits in those name it.
        let copy = b.function.create(data.op, data.ty, &operands, data.attributes, b.span);
        self.values.insert(inst, copy.into());
        if let Some(name) = name {
            b.function.names.insert(copy, name);
        }
        if matches!(data.op.listed_effect(), Effect::Nest | Effect::Exit) {
            b.function[copy].op = self.op(b, data.op)?;
        }
        b.place(copy);
        Ok(())
    }

    /// `op` with copies of its blocks, or with the copy of its target.
    fn op(&mut self, b: &mut Builder<'_>, op: Op) -> Result<Op> {
        let copied = |target: Inst| self.values.get(&target).and_then(|copy| copy.as_inst()).unwrap_or(target);
        Ok(match op {
            Op::Break(target) => Op::Break(copied(target)),
            Op::Continue(target) => Op::Continue(copied(target)),
            Op::If { then, otherwise } => Op::If { then: self.block(b, then)?, otherwise: self.block(b, otherwise)? },
            Op::Scope(body) => Op::Scope(self.block(b, body)?),
            Op::Loop { body, continuing } => {
                // The `BreakIf` of this loop is its own.
                let outer: Vec<_> = self.exits.extract_if(.., |(old, _)| *old == Op::BreakIf).collect();
                let copy = Op::Loop { body: self.block(b, body)?, continuing: self.block(b, continuing)? };
                self.exits.extend(outer);
                copy
            }
            Op::Switch(cases) => {
                let mut copies = self.source.unwrap_or(b.function).cases[cases].clone();
                for case in &mut copies {
                    case.body = self.block(b, case.body)?;
                }
                Op::Switch(b.function.cases.push(copies))
            }
            other => other,
        })
    }
}
