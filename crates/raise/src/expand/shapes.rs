//! Expansions of operations on shapes that a target does not take: scalars, vectors, matrices or structs.

use ir::{Op, Operands, Type, Value};

use super::Expander;

impl Expander<'_, '_> {
    pub(super) fn shapes(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        let &x = operands.first()?;
        let from = self.b.type_of(x);
        Some(match op {
            Op::Select if from.is_scalar() => {
                let result = self.b.local("picked", ty).into();
                let [then, otherwise] = [1, 2].map(|index| self.b.block(|b| b.store(result, operands[index])));
                self.b.branch(x, then, otherwise);
                self.b.load(result)
            }
            Op::Select | Op::And | Op::Or | Op::Not if ty.is_vector() => self.per_lane(op, ty, operands),
            Op::Dot => {
                let products = self.op(Op::Mul, operands);
                let lanes: Operands = (0..from.lanes()).map(|lane| self.b.extract(products, lane)).collect();
                lanes.into_iter().reduce(|sum, lane| self.op(Op::Add, &[sum, lane]))?
            }
            Op::Length => self.op(Op::Abs, operands),
            Op::Normalize => self.op(Op::Sign, operands),
            Op::Distance => {
                let difference = self.op(Op::Sub, operands);
                self.op(Op::Length, &[difference])
            }
            Op::FaceForward | Op::Reflect | Op::Refract if ty.is_scalar() => {
                let lanes = |index| if op == Op::Refract && index == 2 { 1 } else { 2 };
                let wide: Operands = (0..)
                    .zip(operands)
                    .map(|(index, &it)| self.b.resize(it, lanes(index)))
                    .collect();
                let result = self.op(op, &wide);
                self.b.extract(result, 0)
            }
            Op::OuterProduct => self.assemble(ty, |e, column| {
                let factor = e.b.extract(operands[1], column);
                e.op(Op::Scale, &[x, factor])
            }),
            Op::Transpose => {
                self.helper(op, ty, operands, &|e, it| e.matrix_of(ty, |e, column, row| e.cell(it[0], row, column)))
            }
            Op::Determinant => self.helper(op, ty, operands, &|e, it| {
                let all: Vec<u32> = (0..from.lanes()).collect();
                e.minor(it[0], &all, &all)
            }),
            Op::Inverse => self.helper(op, ty, operands, &|e, it| e.inverse(it[0], ty)),
            _ => return None,
        })
    }

    fn cell(&mut self, matrix: Value, column: u32, row: u32) -> Value {
        let column = self.b.extract(matrix, column);
        self.b.extract(column, row)
    }

    fn matrix_of(&mut self, ty: Type, mut cell: impl FnMut(&mut Self, u32, u32) -> Value) -> Value {
        self.assemble(ty, |e, column| e.assemble(ty.with_lanes(ty.lanes()), |e, row| cell(e, column, row)))
    }

    /// The determinant of what lies in these columns and rows.
    fn minor(&mut self, matrix: Value, columns: &[u32], rows: &[u32]) -> Value {
        let mut sum = None;
        for (position, &row) in rows.iter().enumerate() {
            let mut term = self.cell(matrix, columns[0], row);
            if rows.len() > 1 {
                let rest = self.minor(matrix, &columns[1..], &without(rows, row));
                term = self.op(Op::Mul, &[term, rest]);
            }
            let op = if position % 2 == 0 { Op::Add } else { Op::Sub };
            sum = Some(sum.map_or(term, |sum| self.op(op, &[sum, term])));
        }
        sum.unwrap_or(matrix)
    }

    fn inverse(&mut self, matrix: Value, ty: Type) -> Value {
        let all: Vec<u32> = (0..ty.lanes()).collect();
        let adjugate = self.matrix_of(ty, |e, column, row| {
            let minor = e.minor(matrix, &without(&all, row), &without(&all, column));
            let cofactor = if (column + row) % 2 == 0 { minor } else { e.op(Op::Negate, &[minor]) };
            e.b.name(cofactor, format!("cofactor_{row}{column}").into());
            cofactor
        });
        let determinant = self.op(Op::Determinant, &[matrix]);
        let one = self.like(determinant, 1);
        let factor = self.op(Op::Div, &[one, determinant]);
        self.op(Op::Scale, &[adjugate, factor])
    }
}

fn without(indices: &[u32], dropped: u32) -> Vec<u32> {
    indices.iter().copied().filter(|&index| index != dropped).collect()
}
