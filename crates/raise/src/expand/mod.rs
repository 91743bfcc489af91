//! Writes the operations that a target lacks in terms of those that it has.
//!
//! A short expansion is emitted in place, and a long one becomes a function. Either may use other operations that the
//! target lacks, which are expanded in turn.

mod bits;
mod math;
mod shapes;
mod subgroup;

use base::{HashMap, Result};
use ir::{
    Builder, Flags, Function, FunctionId, Inst, Module, Number, Op, Operands, Parameter, Rewrite, Scalar, Type, Value,
};
use smallvec::SmallVec;
pub use subgroup::subgroup_mask;

/// What a target is asked about.
#[derive(Clone, Copy)]
pub struct Operation {
    pub op: Op,
    pub ty: Type,
    /// The type of the first operand.
    pub from: Type,
}

/// Expands what the target `lacks`. An operation that has no expansion stays, for the printer to refuse.
pub fn expand(module: &mut Module, lacks: impl Fn(&Module, Operation) -> bool) -> Result<()> {
    let is_lacking = |module: &Module, function: &Function, inst: Inst| {
        let from = function
            .operands(inst)
            .first()
            .map_or(Type::VOID, |&first| module.type_of(function, first));
        lacks(module, Operation { op: function[inst].op, ty: function[inst].ty, from })
    };
    let mut helpers = Helpers::default();
    for id in module.functions.handles() {
        let function = &module.functions[id];
        if !function.walk().any(|inst| is_lacking(module, function, inst)) {
            continue;
        }
        module.edit(id, |b| {
            b.rewrite(|b, inst| {
                if !is_lacking(b.module, b.function, inst) {
                    return Ok(Rewrite::Keep);
                }
                let (data, operands) = (b.function[inst], b.function.copy_operands(inst));
                Ok(Expander { b, lacks: &lacks, helpers: &mut helpers }
                    .expansion(data.op, data.ty, &operands)
                    .into())
            })
        })?;
    }
    Ok(())
}

/// The function for each operation and list of argument types, with and without [`Flags::PRECISE`].
type Helpers = HashMap<(Op, SmallVec<[Type; 4]>, Flags), FunctionId>;

struct Expander<'a, 'b> {
    b: &'a mut Builder<'b>,
    lacks: &'a dyn Fn(&Module, Operation) -> bool,
    helpers: &'a mut Helpers,
}

impl Expander<'_, '_> {
    fn expansion(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        self.math(op, ty, operands)
            .or_else(|| self.bits(op, ty, operands))
            .or_else(|| self.shapes(op, ty, operands))
            .or_else(|| self.subgroup(op, ty, operands))
    }

    fn emit(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let from = operands.first().map_or(Type::VOID, |&first| self.b.type_of(first));
        let is_trivial = matches!(op, Op::Convert | Op::Bitcast) && from == ty;
        if !is_trivial
            && (self.lacks)(self.b.module, Operation { op, ty, from })
            && let Some(value) = self.expansion(op, ty, operands)
        {
            return value;
        }
        self.b.emit(op, ty, operands)
    }

    fn op(&mut self, op: Op, operands: &[Value]) -> Value {
        let ty = self.b.result_type(op, operands);
        self.emit(op, ty, operands)
    }

    /// `value op number`, with the number in every lane.
    fn by(&mut self, op: Op, value: Value, number: impl Into<Number>) -> Value {
        let number = self.like(value, number);
        self.op(op, &[value, number])
    }

    /// Applies operations with numbers one after the other.
    fn chain<N: Into<Number> + Copy>(&mut self, value: Value, steps: &[(Op, N)]) -> Value {
        steps.iter().fold(value, |value, &(op, number)| self.by(op, value, number))
    }

    /// A constant of the type of `value`.
    fn like(&mut self, value: Value, number: impl Into<Number>) -> Value {
        self.b.constant(self.b.type_of(value), number)
    }

    fn convert(&mut self, value: Value, scalar: Scalar) -> Value {
        self.emit(Op::Convert, self.b.type_of(value).with_scalar(scalar), &[value])
    }

    /// The same bits, lane by lane, as a `scalar` of the same width.
    fn reinterpret(&mut self, value: Value, scalar: Scalar) -> Value {
        self.emit(Op::Bitcast, self.b.type_of(value).with_scalar(scalar), &[value])
    }

    fn select(&mut self, condition: Value, accept: Value, reject: Value) -> Value {
        self.op(Op::Select, &[condition, accept, reject])
    }

    /// `op` on each lane by itself.
    fn per_lane(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        self.assemble(ty, |x, lane| {
            let lanes: Operands = operands.iter().map(|&operand| x.b.extract(operand, lane)).collect();
            x.emit(op, ty.with_lanes(1), &lanes)
        })
    }

    /// A vector or matrix with what `part` gives for each lane or column.
    fn assemble(&mut self, ty: Type, mut part: impl FnMut(&mut Self, u32) -> Value) -> Value {
        let parts: Operands = (0..self.b.module.part_count(ty).unwrap_or(1))
            .map(|index| part(self, index))
            .collect();
        self.b.construct(ty, &parts)
    }

    /// Calls the function for `op`, which `body` fills when it is first needed.
    fn helper(
        &mut self,
        op: Op,
        ty: Type,
        arguments: &[Value],
        body: &dyn Fn(&mut Expander<'_, '_>, &[Value]) -> Value,
    ) -> Value {
        let precise = self.b.attributes.flags & Flags::PRECISE;
        let types: SmallVec<[Type; 4]> = arguments.iter().map(|&argument| self.b.type_of(argument)).collect();
        let key = (op, types, precise);
        if let Some(&id) = self.helpers.get(&key) {
            return self.b.push(Op::Call(id), ty, arguments).into();
        }
        let (_, types, _) = &key;
        let parameters = types
            .iter()
            .zip(["x", "y", "z", "w"])
            .map(|(&ty, name)| Parameter::new(name, ty));
        let mut function = Function::new(format!("{}_{}", op.name(), types[0]), parameters.collect(), ty);
        // What the target refuses within it is reported at its first use.
        function.span = self.b.span;
        let values: Operands = (0..arguments.len() as u32).map(Value::Parameter).collect();
        let b = &mut Builder::new(self.b.module, &mut function);
        b.attributes.flags = precise;
        let result = body(&mut Expander { b, lacks: self.lacks, helpers: self.helpers }, &values);
        b.push(Op::Return, Type::VOID, &[result]);
        let id = self.b.module.functions.push(function);
        self.helpers.insert(key, id);
        self.b.push(Op::Call(id), ty, arguments).into()
    }
}
