//! Loads, stores, products and conversions of cooperative matrices.

use base::{Result, Span};
use ir::OpaqueOperand::Const;
use ir::{Effect, Op, RawData, RawOperand, Scalar, Space};
use sema::{Expr, Type};
use spirv::Op as S;

use crate::builtins::Action;
use crate::builtins::raw::{RawCall, Transfer};
use crate::context::Context;
use crate::conversion::convert;
use crate::dialect::Dialect;
use crate::error::ensure;
use crate::expression::access::{apply_index, check_writable};
use crate::program::Program;

/// The places of a matrix in `A * B + C`.
const A: u32 = 0;
const B: u32 = 1;
pub const ACCUMULATOR: u32 = 2;

/// The arguments of a matrix's type.
#[derive(Clone, Copy)]
pub struct Matrix {
    pub scalar: Scalar,
    scope: ir::Const,
    pub rows: ir::Const,
    pub columns: ir::Const,
    /// NVIDIA's first matrices have none.
    usage: Option<ir::Const>,
}

impl Matrix {
    pub fn of(program: &Program, ty: Type) -> Option<Self> {
        let scalar = program.component_of(ty)?;
        match program.opaque_data(ty)?.operands[1..] {
            [Const(scope), Const(rows), Const(columns)] => Some(Self { scalar, scope, rows, columns, usage: None }),
            [Const(scope), Const(rows), Const(columns), Const(usage)] => {
                Some(Self { scalar, scope, rows, columns, usage: Some(usage) })
            }
            _ => None,
        }
    }

    /// That of an argument, if it is a `coopmat`.
    pub fn given(program: &Program, argument: Expr) -> Option<Self> {
        Self::of(program, program.type_of(argument)).filter(|matrix| matrix.usage.is_some())
    }

    /// Whether its use is that one, or is not known yet.
    pub fn may_be(self, program: &Program, usage: u32) -> bool {
        self.usage
            .and_then(|own| program.tree.module.as_u32(own))
            .is_none_or(|own| own == usage)
    }
}

/// Whether the two of each pair may be equal once they are specialized.
pub fn may_agree(program: &Program, pairs: &[[ir::Const; 2]]) -> bool {
    let module = &program.tree.module;
    pairs.iter().all(|&[a, b]| a == b || !module.is_known(a) || !module.is_known(b))
}

/// The element of `buffer` from which a matrix is loaded, or to which it is stored.
pub fn start_in(cx: &mut Context<'_>, buffer: Expr, first: Expr, transfer: Transfer) -> Result<Expr> {
    let is_shared = matches!(
        cx.interface.space_of(&cx.program, buffer),
        Some(Space::StorageBuffer | Space::PhysicalStorageBuffer | Space::Workgroup)
    );
    let is_array = matches!(cx.program.type_of(buffer), Type::Array(_));
    ensure!(
        is_shared && is_array,
        cx.program.tree[buffer].span,
        "this must be an array in a buffer or in shared memory"
    );
    if transfer == Transfer::Store {
        check_writable(cx, buffer)?;
    }
    apply_index(&cx.dialect, &mut cx.program, &mut cx.interface, buffer, first)
}

pub fn transfer(cx: &mut Context<'_>, name: &str, arguments: &[Expr], span: Span) -> Result<Option<Expr>> {
    let &[matrix, buffer, first, stride, order] = arguments else { return Ok(None) };
    let is_nv = name.ends_with("NV");
    if Matrix::of(&cx.program, cx.program.type_of(matrix)).is_none_or(|it| it.usage.is_none() != is_nv) {
        return Ok(None);
    }
    let transfer = if name.contains("Load") { Transfer::Load } else { Transfer::Store };
    let start = start_in(cx, buffer, first, transfer)?;
    let stride = convert(&cx.dialect, &mut cx.program, stride, Type::U32)?;
    let order = convert(&cx.dialect, &mut cx.program, order, if is_nv { Type::BOOL } else { Type::I32 })?;
    cx.program.constant(order)?;
    let (load, store, layout) = if is_nv {
        (S::CooperativeMatrixLoadNV, S::CooperativeMatrixStoreNV, [stride, order])
    } else {
        (S::CooperativeMatrixLoadKHR, S::CooperativeMatrixStoreKHR, [order, stride])
    };
    if transfer == Transfer::Load {
        let call = RawCall::new(load, &[]).pointer(start).values(&layout);
        return call.memory_operands(cx, buffer, transfer).writing(cx, matrix, span).map(Some);
    }
    let call = RawCall::new(store, &[]).pointer(start).values(&[matrix]).values(&layout);
    call.memory_operands(cx, buffer, transfer)
        .giving(&mut cx.program, Type::Void, span)
        .map(Some)
}

pub fn multiply_add(cx: &mut Context<'_>, name: &str, arguments: &[Expr], span: Span) -> Result<Option<Expr>> {
    let program = &mut cx.program;
    let is_nv = name.ends_with("NV");
    let Some((&factors, flags @ ([] | [_]))) = arguments.split_first_chunk::<3>() else { return Ok(None) };
    let matrices = factors.map(|it| Matrix::of(program, program.type_of(it)).filter(|it| it.usage.is_none() == is_nv));
    let [Some(a), Some(b), Some(c)] = matrices else { return Ok(None) };
    let pairs = [[a.rows, c.rows], [a.columns, b.rows], [b.columns, c.columns], [a.scope, c.scope], [b.scope, c.scope]];
    let has_uses = a.may_be(program, A) && b.may_be(program, B) && c.may_be(program, ACCUMULATOR);
    if !has_uses || !may_agree(program, &pairs) {
        return Ok(None);
    }
    // The low bits tell the signs of A, B, C and the result.
    let mut mask = 0;
    for (bit, matrix) in [a, b, c, c].into_iter().enumerate() {
        mask |= u32::from(matrix.scalar.is_signed()) << bit;
    }
    if let &[given] = flags {
        mask |= program.known_u32(given)?;
    }
    let mut call =
        RawCall::new(if is_nv { S::CooperativeMatrixMulAddNV } else { S::CooperativeMatrixMulAddKHR }, &factors);
    if mask != 0 && !is_nv {
        call = call.literal(mask);
    }
    let ty = program.type_of(factors[2]);
    call.giving(program, ty, span).map(Some)
}

pub fn transpose(cx: &mut Context<'_>, _: &str, arguments: &[Expr], span: Span) -> Result<Option<Expr>> {
    let &[target, source] = arguments else { return Ok(None) };
    let program = &cx.program;
    let Some((to, from)) = Matrix::given(program, target).zip(Matrix::given(program, source)) else { return Ok(None) };
    let fits = from.may_be(program, ACCUMULATOR)
        && to.may_be(program, B)
        && from.scalar == to.scalar
        && may_agree(program, &[[from.scope, to.scope], [from.rows, to.columns], [from.columns, to.rows]]);
    if !fits {
        return Ok(None);
    }
    RawCall::new(S::CooperativeMatrixTransposeNV, &[source])
        .writing(cx, target, span)
        .map(Some)
}

/// Whether a constructor can make a matrix of type `to` from one of type `from`.
pub fn converts_matrix(dialect: &Dialect, program: &Program, from: Type, to: Type) -> bool {
    let Some((from, to)) = Matrix::of(program, from).zip(Matrix::of(program, to)) else { return false };
    let may_change_use = dialect.has("NV_cooperative_matrix2")
        && from.usage.and(to.usage).is_some()
        && from.may_be(program, ACCUMULATOR);
    (from.scope, from.rows, from.columns) == (to.scope, to.rows, to.columns)
        && (from.usage == to.usage || may_change_use)
}

pub fn convert_matrix(program: &mut Program, mut matrix: Expr, to: Type, span: Span) -> Result<Expr> {
    let from = program.type_of(matrix);
    // A change of sign is a bit cast, which cannot change the use too.
    if let Some((old, new)) = program.component_of(from).zip(program.component_of(to))
        && old.is_integer()
        && new.is_integer()
    {
        let recast = program.with_scalar(from, new);
        matrix = program.intrinsic(Action::Emit(Op::Convert), &[matrix], recast, span)?;
    }
    program.intrinsic(Action::Emit(Op::Convert), &[matrix], to, span)
}

/// How many components of a matrix each invocation holds, which only the device knows. Few targets can say that in a
/// constant, so it is one only where the shader needs that.
pub fn matrix_length(program: &mut Program, ty: Type, needs_constant: bool, span: Span) -> Result<Expr> {
    let is_nv = Matrix::of(program, ty).is_some_and(|matrix| matrix.usage.is_none());
    let op = if is_nv { S::CooperativeMatrixLengthNV } else { S::CooperativeMatrixLengthKHR };
    let operand = RawOperand::Type(program.tree.lower_type(ty));
    if !needs_constant {
        return RawCall::new(op, &[])
            .operand(operand)
            .with_effect(Effect::Pure)
            .giving(program, Type::U32, span);
    }
    let module = &mut program.tree.module;
    module.note_spirv_only("the length of a cooperative matrix as a constant", span);
    let length =
        module.device_constant(RawData { set: "".into(), opcode: op.0, operands: vec![operand], effect: Effect::Pure });
    Ok(program.tree.constant(length, Type::U32, span))
}
