//! Leaves only indices that are made of constants and the counters of loops. Any other is looked for by a loop.
//!
//! ```text
//! x = weights[n];      =>      for (int i = 0; i < 4; i++) if (i == n) x = weights[i];
//! ```

use base::{HashSet, Result};
use ir::{Builder, Effect, Inst, Local, Op, Operands, Rewrite, Space, Stage, Type, Value};

/// A longer index is looked for too. It is spelt out at each use, and the printer cuts a deep expression in two.
const MOST_OPERATIONS: usize = 8;

pub fn make_constant(b: &mut Builder<'_>, counters: &HashSet<Local>) -> Result<()> {
    // The lanes of a value are picked in the same way as those of a variable.
    b.rewrite(|b, inst| match (b.function[inst].op, b.function.operands(inst)) {
        (Op::ExtractLane, &[vector, index]) => {
            let copy = b.spill(vector);
            let lane = b.element(copy, index);
            Ok(Rewrite::Replace(b.load(lane)))
        }
        (Op::InsertLane, &[vector, value, index]) => {
            let copy = b.spill(vector);
            let lane = b.element(copy, index);
            b.store(lane, value);
            Ok(Rewrite::Replace(b.load(copy)))
        }
        _ => Ok(Rewrite::Keep),
    })?;
    b.rewrite(|b, inst| {
        let ty = b.function[inst].ty;
        if b.module.types.is_logical_pointer(ty) {
            return Ok(Rewrite::Keep);
        }
        let mut access = Access { inst, indices: Vec::new(), searched: Vec::new() };
        for &operand in b.function.operands(inst) {
            access.gather(b, counters, operand);
        }
        if access.indices.is_empty() && access.searched.is_empty() {
            return Ok(Rewrite::Keep);
        }
        if access.searched.is_empty() {
            return Ok(access.emit_in_place(b));
        }
        let result = (ty != Type::VOID).then(|| b.local("picked", ty).into());
        access.search(b, &mut Vec::new(), result);
        Ok(result.map_or(Rewrite::Remove, |result| Rewrite::Replace(b.load(result))))
    })
}

/// An instruction that takes pointers, and the `Element`s on the ways to them.
struct Access {
    inst: Inst,
    /// Those whose index is worked out from counters.
    indices: Vec<Inst>,
    /// Those whose index is anything else.
    searched: Vec<Inst>,
}

impl Access {
    fn gather(&mut self, b: &Builder<'_>, counters: &HashSet<Local>, mut pointer: Value) {
        if is_vertex_uniform(b, pointer) {
            return;
        }
        while let (Value::Inst(step), Some((op, operands))) = (pointer, b.function.definition(pointer))
            && b.module.types.is_logical_pointer(b.function[step].ty)
        {
            if let (Op::Element, &[_, index @ (Value::Inst(_) | Value::Parameter(_))]) = (op, operands) {
                let is_allowed = is_counted(b, counters, index, &mut { MOST_OPERATIONS });
                if is_allowed { &mut self.indices } else { &mut self.searched }.push(step);
            }
            pointer = operands[0];
        }
    }

    /// Gives the access indices of its own. One that is shared, or lies too deep, would be printed as a temporary.
    fn emit_in_place(&self, b: &mut Builder<'_>) -> Rewrite {
        let is_worked_out =
            |&step: &Inst| !matches!(b.function.definition(b.function.operands(step)[1]), Some((Op::Load, _)));
        let is_deep = self.indices.iter().any(is_worked_out);
        let value = self.emit(b, &[]);
        if b.type_of(value) == Type::VOID {
            return Rewrite::Remove;
        }
        if is_deep && !b.function.names.contains_key(&self.inst) && !b.module.types.is_handle(b.type_of(value)) {
            b.name(value, "picked".into());
        }
        Rewrite::Replace(value)
    }

    /// Emits a loop for each index that is still to be `found`, and the access inside them.
    fn search(&self, b: &mut Builder<'_>, found: &mut Vec<Value>, result: Option<Value>) {
        let Some(&step) = self.searched.get(found.len()) else {
            let value = self.emit(b, found);
            if let Some(result) = result {
                b.store(result, value);
            }
            return;
        };
        let (whole, wanted) = (b.function.operands(step)[0], b.function.operands(step)[1]);
        let count = b.module.part_count(b.pointee(whole)).unwrap_or(0);
        let count = b.number(count);
        b.counted_loop(count, |b, index| {
            let wanted = b.convert(wanted, ir::Scalar::U32);
            let is_wanted = b.op(Op::Equal, &[index, wanted]);
            found.push(index);
            b.if_then(is_wanted, |b| self.search(b, found, result));
            found.pop();
        });
    }

    /// A copy of the access, with the `found` indices in place of the searched ones.
    fn emit(&self, b: &mut Builder<'_>, found: &[Value]) -> Value {
        let mut operands = b.function.copy_operands(self.inst);
        for operand in &mut operands {
            *operand = self.walk_again(b, *operand, found);
        }
        b.copy_with(self.inst, &operands)
    }

    fn walk_again(&self, b: &mut Builder<'_>, pointer: Value, found: &[Value]) -> Value {
        let Value::Inst(step) = pointer else { return pointer };
        if !b.module.types.is_logical_pointer(b.function[step].ty) {
            return pointer;
        }
        let mut operands = b.function.copy_operands(step);
        operands[0] = self.walk_again(b, operands[0], found);
        if let Some(position) = self.searched.iter().position(|&it| it == step) {
            operands[1] = found[position];
        } else if self.indices.contains(&step) {
            operands[1] = work_out_again(b, operands[1]);
        }
        b.copy_with(step, &operands)
    }
}

/// A vertex shader may pick from its uniforms by any index.
fn is_vertex_uniform(b: &Builder<'_>, pointer: Value) -> bool {
    let Value::Global(global) = b.function.root(pointer) else { return false };
    let is_uniform = matches!(
        b.module.pointer_of(global).space,
        Space::Uniform | Space::PushConstant | Space::UniformConstant
    );
    is_uniform && b.module.entry_points[0].stage == Stage::Vertex
}

/// Whether `value` is worked out from constants and `counters`, in no more operations than there is `room` for.
fn is_counted(b: &Builder<'_>, counters: &HashSet<Local>, value: Value, room: &mut usize) -> bool {
    match b.function.definition(value) {
        None => value.as_const().is_some(),
        Some((Op::Load, [Value::Local(local)])) => counters.contains(local),
        Some((op, operands)) if *room > 0 && op.listed_effect() == Effect::Pure => {
            *room -= 1;
            operands.iter().all(|&operand| is_counted(b, counters, operand, room))
        }
        Some(_) => false,
    }
}

/// A counter changes only between rounds, so it may be read again anywhere in one.
fn work_out_again(b: &mut Builder<'_>, value: Value) -> Value {
    let Value::Inst(inst) = value else { return value };
    let operands = b.function.copy_operands(inst);
    let operands: Operands = operands.iter().map(|&operand| work_out_again(b, operand)).collect();
    let (op, ty) = (b.function[inst].op, b.function[inst].ty);
    b.attributes = Default::default();
    b.push(op, ty, &operands).into()
}
