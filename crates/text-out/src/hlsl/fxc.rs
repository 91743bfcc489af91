//! Works round what FXC, the compiler of shader model 5, refuses.
//!
//! ```text
//! v[i] = x;           =>      if (i == 0) v.x = x; if (i == 1) v.y = x;           (error X3500)
//! s.list[i] = x;      =>      copy = s.list; copy[i] = x; s.list = copy;          (error X3500)
//! ```
//!
//! It also refuses a `continue` inside a `switch` (X3708), and mishandles a `switch` that has only a default.

use base::Result;
use ir::{Builder, Inst, Module, Op, Operands, Rewrite, Space, Type, Value};
use smallvec::SmallVec;

pub fn limit_switches(module: &mut Module) -> Result<()> {
    module.rewrite_only(
        |op| matches!(op, Op::Switch(_)),
        |b, inst| {
            if let Op::Switch(cases) = b.function[inst].op
                && let [only] = &b.function.cases[cases][..]
                && only.is_default
            {
                b.function[inst].op = Op::Scope(only.body);
                b.function.set_operands(inst, &[]);
            }
            Ok(Rewrite::Keep)
        },
    )?;
    passes::keep_continues_out_of_switches(module)
}

/// Leaves no write to a place that FXC cannot pick at run time.
pub fn address_writes(module: &mut Module) -> Result<()> {
    module.rewrite_only(
        |op| matches!(op, Op::Store | Op::Atomic(..) | Op::InsertLane),
        |b, inst| {
            let operands = b.function.copy_operands(inst);
            Ok(match b.function[inst].op {
                Op::InsertLane => Rewrite::Replace(choose_lanes(b, operands[0], operands[1], operands[2])),
                Op::Store | Op::Atomic(..) => rewrite_write(b, inst, &operands),
                _ => Rewrite::Keep,
            })
        },
    )
}

fn choose_lanes(b: &mut Builder<'_>, vector: Value, new: Value, index: Value) -> Value {
    b.construct_with(b.type_of(vector), |b, lane| {
        let is_chosen = b.equals_any(index, [lane.into()]);
        let old = b.extract(vector, lane);
        b.select(is_chosen, new, old)
    })
}

/// One step from a pointer to a part of what it points to.
#[derive(Clone, Copy)]
enum Step {
    Member(u32),
    Element(Value),
    /// An element, picked at run time, of an array within a struct of the invocation's own.
    NestedElement(Value),
    /// A lane or a column that is picked at run time.
    Lane(Value),
}

fn rewrite_write(b: &mut Builder<'_>, inst: Inst, operands: &[Value]) -> Rewrite {
    let (root, steps) = path_to(b, operands[0]);
    if steps.iter().all(|step| matches!(step, Step::Member(_) | Step::Element(_))) {
        return Rewrite::Keep;
    }
    let ir::InstData { op, ty, .. } = b.function[inst];
    let result = (ty != Type::VOID).then(|| Value::Local(b.local("old", ty)));
    Write { op, values: &operands[1..], result }.emit(b, root, &steps);
    match result {
        Some(result) => Rewrite::Replace(b.load(result)),
        None => Rewrite::Remove,
    }
}

fn path_to(b: &Builder<'_>, pointer: Value) -> (Value, SmallVec<[Step; 4]>) {
    let (base, index) = match b.function.definition(pointer) {
        Some((Op::Member(index), &[base])) => {
            let (root, mut steps) = path_to(b, base);
            steps.push(Step::Member(index));
            return (root, steps);
        }
        Some((Op::Element, &[base, index])) => (base, index),
        _ => return (pointer, SmallVec::new()),
    };
    let (root, mut steps) = path_to(b, base);
    let space = b.module.types.as_pointer(b.type_of(base)).map(|pointer| pointer.space);
    let is_own = matches!(space, Some(Space::Function | Space::Private));
    // Once an array has been copied out of its struct, the arrays in it are in no struct either.
    let mut since_copy = steps.iter().rev().take_while(|step| !matches!(step, Step::NestedElement(_)));
    let step = if b.module.as_number(index).is_some() {
        Step::Element(index)
    } else if !b.module.types.is_array(b.pointee(base)) {
        Step::Lane(index)
    } else if is_own && since_copy.any(|step| matches!(step, Step::Member(_))) {
        Step::NestedElement(index)
    } else {
        Step::Element(index)
    };
    steps.push(step);
    (root, steps)
}

/// A store or an atomic operation, but for its place.
struct Write<'a> {
    op: Op,
    values: &'a [Value],
    /// The local that takes the old value.
    result: Option<Value>,
}

impl Write<'_> {
    /// Writes to the place that `steps` lead to from `whole`.
    fn emit(&self, b: &mut Builder<'_>, whole: Value, steps: &[Step]) {
        let Some((&step, rest)) = steps.split_first() else { return self.finish(b, whole) };
        match step {
            Step::Member(index) => {
                let part = b.access(whole, index);
                self.emit(b, part, rest);
            }
            Step::Element(index) => {
                let part = b.element(whole, index);
                self.emit(b, part, rest);
            }
            Step::NestedElement(index) => {
                let before = b.load(whole);
                let copy = b.spill(before);
                let part = b.element(copy, index);
                self.emit(b, part, rest);
                let after = b.load(copy);
                b.store(whole, after);
            }
            // Branches, since other invocations may be writing the other lanes.
            Step::Lane(index) => {
                for lane in 0..b.module.part_count(b.pointee(whole)).unwrap_or(0) {
                    let is_chosen = b.equals_any(index, [lane.into()]);
                    b.if_then(is_chosen, |b| {
                        let part = b.access(whole, lane);
                        self.emit(b, part, rest);
                    });
                }
            }
        }
    }

    fn finish(&self, b: &mut Builder<'_>, place: Value) {
        let mut operands = Operands::from_slice(&[place]);
        operands.extend_from_slice(self.values);
        let old = b.op(self.op, &operands);
        if let Some(result) = self.result {
            b.store(result, old);
        }
    }
}
