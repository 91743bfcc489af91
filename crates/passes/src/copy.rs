//! Copies instructions, for inlining and unrolling.

use base::{HashMap, Result, limits};
use ir::{Block, Builder, Case, Function, Inst, Local, Op, Operands, Value};

/// Copying that is only done for speed stops at this many instructions, well short of the limit that is an error.
pub const ROOMIEST_FUNCTION: usize = limits::FUNCTION_SIZE.max / 2;

#[derive(Default)]
pub struct Copier<'a> {
    /// The function copied from, if it is not the one being built. Its locals are copied too.
    pub source: Option<&'a Function>,
    pub arguments: &'a [Value],
    /// What replaces an exit. For a return, its value is first stored to `result`.
    pub exits: Vec<(Op, Op)>,
    pub result: Option<Value>,
    values: HashMap<Inst, Value>,
    locals: HashMap<Local, Local>,
}

impl<'a> Copier<'a> {
    pub fn from(source: &'a Function, arguments: &'a [Value]) -> Self {
        Self { source: Some(source), arguments, ..Self::default() }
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
                (*self.locals.entry(local).or_insert_with(|| b.function.locals.push(source.locals[local].clone())))
                    .into()
            }
            _ => value,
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
        let (data, span, name) = (source[inst], source.spans[inst], source.names.get(&inst).cloned());
        let mut operands = Operands::from_slice(source.operands(inst));
        for operand in &mut operands {
            *operand = self.value(b, *operand);
        }
        (b.span, b.attributes) = (span.or(b.span), data.attributes);
        if let Some(&(_, exit)) = self.exits.iter().find(|it| it.0 == data.op) {
            match (data.op, self.result, operands.first()) {
                (Op::BreakIf, _, Some(&condition)) => b.if_then(condition, |b| b.exit(exit)),
                (_, Some(result), Some(&value)) => b.store(result, value),
                _ => {}
            }
            if data.op != Op::BreakIf {
                b.exit(exit);
            }
            return Ok(());
        }
        let copy = b.function.create(data.op, data.ty, &operands, data.attributes, b.span);
        self.values.insert(inst, copy.into());
        b.function.names.extend(name.map(|name| (copy, name)));
        b.function[copy].op = self.op(b, data.op)?;
        b.place(copy);
        Ok(())
    }

    fn op(&mut self, b: &mut Builder<'_>, op: Op) -> Result<Op> {
        let copied = |target: Inst| self.values.get(&target).and_then(|it| it.as_inst()).unwrap_or(target);
        Ok(match op {
            Op::Break(target) => Op::Break(copied(target)),
            Op::Continue(target) => Op::Continue(copied(target)),
            Op::If { then, otherwise } => Op::If { then: self.block(b, then)?, otherwise: self.block(b, otherwise)? },
            Op::Scope(body) => Op::Scope(self.block(b, body)?),
            Op::Loop { body, continuing } => {
                // The `BreakIf` of this loop is its own.
                let outer = self.exits.extract_if(.., |it| it.0 == Op::BreakIf).collect::<Vec<_>>();
                let copy = Op::Loop { body: self.block(b, body)?, continuing: self.block(b, continuing)? };
                self.exits.extend(outer);
                copy
            }
            Op::Switch(cases) => {
                let cases = self.source.unwrap_or(b.function).cases[cases].clone();
                let copies = cases
                    .into_iter()
                    .map(|case| Ok(Case { body: self.block(b, case.body)?, ..case }))
                    .collect::<Result<_>>()?;
                Op::Switch(b.function.cases.push(copies))
            }
            other => other,
        })
    }
}
