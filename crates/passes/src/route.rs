//! How a resource or a pointer is reached from globals, apart from the indices on the way.

use ir::{Builder, Function, Global, Module, Op, Operands, Scalar, Type, Value};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Step {
    Global(Global),
    /// The next index, as a `u32`.
    Index,
    /// Applied to so many of the values before it.
    Apply(Op, usize),
}

/// Steps in postfix order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Route(SmallVec<[Step; 4]>);

/// Whether a value of type `ty` holds something that no variable may: a handle, or a pointer that is no address.
#[inline]
pub fn holds_resource(module: &Module, ty: Type) -> bool {
    ty.scalar().is_none()
        && module
            .types
            .contains(ty, |part| module.types.is_handle(part) || module.types.is_logical_pointer(part))
}

impl Route {
    /// The route to `value` and its indices, if it starts from globals.
    pub fn of(module: &Module, function: &Function, value: Value) -> Option<(Self, Operands)> {
        let mut route = Self::default();
        let mut indices = Operands::new();
        route.trace(module, function, value, &mut indices)?;
        Some((route, indices))
    }

    /// Appends the steps that lead to `value`; `None` if it does not come straight from globals.
    fn trace(&mut self, module: &Module, function: &Function, value: Value, indices: &mut Operands) -> Option<()> {
        if let Value::Global(global) = value {
            self.0.push(Step::Global(global));
            return Some(());
        }
        let (op, operands) = function.definition(value)?;
        let reads_handle = || {
            let pointer = module.types.as_pointer(module.type_of(function, operands[0]));
            pointer.is_some_and(|pointer| pointer.space == ir::Space::UniformConstant)
        };
        match op {
            Op::Element => {
                self.trace(module, function, operands[0], indices)?;
                self.0.push(Step::Index);
                if let Some((Op::NonUniform, _)) = function.definition(operands[1]) {
                    self.0.push(Step::Apply(Op::NonUniform, 1));
                }
                indices.push(operands[1]);
            }
            Op::Load if !reads_handle() => return None,
            Op::Load | Op::Member(_) | Op::Combine | Op::ImageOf => {
                for &operand in operands {
                    self.trace(module, function, operand, indices)?;
                }
            }
            _ => return None,
        }
        self.0.push(Step::Apply(op, operands.len()));
        Some(())
    }

    pub fn index_count(&self) -> usize {
        self.0.iter().filter(|&&step| step == Step::Index).count()
    }

    /// An index as [`Self::follow`] takes it.
    pub fn index(b: &mut Builder<'_>, index: Value) -> Value {
        let plain = if let Some((Op::NonUniform, &[inner])) = b.function.definition(index) {
            inner
        } else {
            index
        };
        b.convert(plain, Scalar::U32)
    }

    /// Emits the route, and takes its indices from `indices`.
    pub fn follow(&self, b: &mut Builder<'_>, indices: &mut impl Iterator<Item = Value>) -> Value {
        let mut stack = Operands::new();
        for &step in &self.0 {
            let value = match step {
                Step::Global(global) => global.into(),
                Step::Index => indices.next().expect("a route is followed with as many indices as it has"),
                Step::Apply(op, count) => {
                    let operands: Operands = stack.drain(stack.len() - count..).collect();
                    b.op(op, &operands)
                }
            };
            stack.push(value);
        }
        stack[0]
    }
}
