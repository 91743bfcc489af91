//! Constants, which are declared when they are first used.

use ir::{Const, ConstData, ConstKind, Layout, Number, Op, Scalar, Type};
use smallvec::SmallVec;
use spirv::{Decoration, Op as S, Version};

use super::{Id, Writer};
use crate::opcodes::{self, Opcode};

impl Writer<'_> {
    /// The id of `constant`, which is declared, after all that it is made of, the first time.
    #[inline]
    pub fn constant(&mut self, constant: Const) -> Id {
        if self.constants[constant] == 0 {
            // Without recursion, since each of a chain of specialization constants may be made of the one before.
            let mut pending = SmallVec::<[Const; 8]>::from_slice(&[constant]);
            while let Some(&next) = pending.last() {
                let before = pending.len();
                let operands = self.module.constant_operands(next).iter().rev().copied();
                pending.extend(operands.filter(|&operand| self.constants[operand] == 0));
                if pending.len() > before {
                    continue;
                }
                pending.pop();
                if self.constants[next] == 0 {
                    self.constants[next] = self.declare_constant(next);
                }
            }
        }
        self.constants[constant]
    }

    pub fn u32(&mut self, number: u32) -> Id {
        self.splat(Type::U32, number)
    }

    pub fn splat(&mut self, ty: Type, number: impl Into<Number>) -> Id {
        let constant = self.module.splat(ty, number);
        self.constant(constant)
    }

    pub fn undefined(&mut self, ty: Type) -> Id {
        let constant = self.module.undefined(ty);
        self.constant(constant)
    }

    /// A known constant as it lies in memory with `layout`.
    pub fn laid_out_constant(&mut self, constant: Const, layout: Layout) -> Id {
        let ConstData { ty, kind } = self.module[constant].clone();
        let type_id = self.laid_out(ty, Some(layout));
        if type_id == self.ty(ty) {
            return self.constant(constant);
        }
        if ty.is_bool()
            && let Some(number) = self.module.operation(Op::Convert, ty.with_scalar(Scalar::U32), &[constant])
        {
            return self.constant(number);
        }
        if let Some(&id) = self.laid_out_constants.get(&(constant, type_id)) {
            return id;
        }
        let id = match kind {
            ConstKind::Composite(parts) => {
                let part = |(index, part)| {
                    let layout = self.module.layouts.part(layout, index);
                    self.laid_out_constant(part, layout)
                };
                let parts: Vec<Id> = (0..).zip(parts.iter().copied()).map(part).collect();
                self.declare_value(S::ConstantComposite, type_id, &parts)
            }
            _ => self.declare_value(S::ConstantNull, type_id, &[]),
        };
        self.laid_out_constants.insert((constant, type_id), id);
        id
    }

    pub fn declare_value(&mut self, op: S, ty: Id, operands: &[u32]) -> Id {
        let id = self.fresh();
        self.sections.declarations.push(op, &[ty, id], operands);
        id
    }

    /// Its operands have been declared already.
    fn declare_constant(&mut self, constant: Const) -> Id {
        let ty = self.module[constant].ty;
        let type_id = self.ty(ty);
        self.computes_with(ty);
        let mut operands: SmallVec<[Id; 4]> = self
            .module
            .constant_operands(constant)
            .iter()
            .map(|&operand| self.constants[operand])
            .collect();
        let is_composite = matches!(self.module[constant].kind, ConstKind::Composite(_));
        let spelt_lanes = self.spelt_lanes(ty, operands.len()).filter(|_| is_composite);
        if let Some(lanes) = spelt_lanes {
            operands.resize(lanes, operands[0]);
        }
        let id = match self.module[constant].kind {
            ConstKind::Number(number) => {
                return self.number(type_id, number, [S::ConstantFalse, S::ConstantTrue, S::Constant]);
            }
            ConstKind::Composite(_) if spelt_lanes.is_none() && self.module.types.is_replicated(ty, operands.len()) => {
                let op = if self.module.is_known(constant) {
                    S::ConstantCompositeReplicateEXT
                } else {
                    S::SpecConstantCompositeReplicateEXT
                };
                self.requirements.op(op);
                self.declare_value(op, type_id, &operands)
            }
            ConstKind::Composite(_) if self.module.is_known(constant) => {
                self.declare_value(S::ConstantComposite, type_id, &operands)
            }
            ConstKind::Composite(_) => self.declare_value(S::SpecConstantComposite, type_id, &operands),
            ConstKind::Zero => self.declare_value(S::ConstantNull, type_id, &[]),
            ConstKind::Undefined => self.declare_value(S::Undef, type_id, &[]),
            ConstKind::Specialization(spec) => {
                let data = self.module.specializations[spec].clone();
                let id =
                    self.number(type_id, data.default, [S::SpecConstantFalse, S::SpecConstantTrue, S::SpecConstant]);
                if let Some(number) = data.id {
                    self.decorate(&[id], Decoration::SpecId, &[number]);
                }
                id
            }
            ConstKind::Operation(Op::Raw(raw), _) => {
                let data = self.module.raws[raw].clone();
                let types = data.operands.iter().filter_map(|operand| match *operand {
                    ir::RawOperand::Type(ty) => Some(self.ty(ty)),
                    _ => None,
                });
                let types: Vec<Id> = types.collect();
                self.specialized(S(data.opcode), ty, &types)
            }
            ConstKind::Operation(op, ref parts) => self.operation(op, ty, self.module[parts[0]].ty, &operands),
        };
        if let Some(name) = self.module.constant_names.get(&constant).cloned() {
            self.name(id, &name);
        }
        id
    }

    /// How often to repeat the only one of a long vector's `parts`, which spares an extension that a device may lack.
    pub fn spelt_lanes(&self, ty: Type, parts: usize) -> Option<usize> {
        const MOST: u32 = 1024;
        let (_, length) = self.module.types.as_long_vector(ty)?;
        let lanes = self.module.as_u32(length)?;
        (parts == 1 && lanes <= MOST).then_some(lanes as usize)
    }

    /// `ops` are the instructions for false, for true and for a number.
    fn number(&mut self, ty: Id, number: Number, ops: [S; 3]) -> Id {
        let bits = if number.scalar().is_signed() {
            number.to_integer() as u64
        } else {
            number.bits()
        };
        match number.scalar() {
            Scalar::Bool => self.declare_value(ops[bits as usize], ty, &[]),
            scalar => {
                let words = [bits as u32, (bits >> 32) as u32];
                let count = scalar.bits().div_ceil(32) as usize;
                self.declare_value(ops[2], ty, &words[..count])
            }
        }
    }

    fn specialized(&mut self, op: S, ty: Type, operands: &[u32]) -> Id {
        let ty = self.ty(ty);
        self.declare_value(S::SpecConstantOp, ty, &[&[op.0], operands].concat())
    }

    /// `from` is the type of the first operand.
    fn operation(&mut self, op: Op, ty: Type, from: Type, operands: &[Id]) -> Id {
        let first = operands[0];
        let scalar = from.scalar().unwrap_or(Scalar::U32);
        let (code, operands): (S, Vec<u32>) = match op {
            Op::Extract(index) => (S::CompositeExtract, vec![first, index]),
            Op::Insert(index) => (S::CompositeInsert, vec![operands[1], first, index]),
            Op::Swizzle(lanes) => (S::VectorShuffle, [first, first].into_iter().chain(lanes.iter()).collect()),
            Op::Convert if from.is_bool() => (S::Select, vec![first, self.splat(ty, 1), self.splat(ty, 0)]),
            Op::Convert if ty.is_bool() => (S::INotEqual, vec![first, self.splat(from, 0)]),
            Op::Convert if ty.is_float() => (S::FConvert, vec![first]),
            // A shader's `OpSpecConstantOp` has no `OpBitcast`, but adding zero changes the sign too.
            Op::Convert | Op::Bitcast if from.scalar().map(Scalar::bits) == ty.scalar().map(Scalar::bits) => {
                (S::IAdd, vec![first, self.splat(ty, 0)])
            }
            Op::Convert if scalar.is_signed() || ty.scalar().is_some_and(|to| to.bits() < scalar.bits()) => {
                (S::SConvert, vec![first])
            }
            Op::Convert if self.version >= Version::V1_4 && !ty.is_signed() => (S::UConvert, vec![first]),
            // Where there is no `OpUConvert`, the extended sign is masked off.
            Op::Convert => (
                S::BitwiseAnd,
                vec![self.specialized(S::SConvert, ty, &[first]), self.splat(ty, Number::from_bits(scalar, u64::MAX))],
            ),
            _ => match opcodes::opcode_of(op, scalar) {
                Some(Opcode::Core(code)) => (code, operands.to_vec()),
                _ => unreachable!("`{}` is specializable, so it has a core instruction", op.name()),
            },
        };
        self.specialized(code, ty, &operands)
    }
}
