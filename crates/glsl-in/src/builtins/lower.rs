//! What built-in functions do, and their lowering to IR.

use base::{Diagnostic, Result};
use ir::{Annotation, Builder, Effect, Op, Operands, RawData, RawOperand, Scalar, Scope, Space, Value};
use sema::{Expr, ExprKind, Language, Lowerer, Place, Purity, Shape, Type};
use spirv::Decoration;

use super::atomic::{self, AtomicCall};
use super::raw;
use super::texture::{self, ImageCall};
use crate::program::Class;

#[derive(Clone, Copy)]
pub enum Action {
    /// An operation of the tree's own.
    Lanewise(Op),
    /// An operation on the arguments as they are, converted to the result's scalars.
    Apply(Op),
    /// The same, for one that must stay where it is.
    Ordered(Op),
    /// An operation that is told its type.
    Emit(Op),
    /// `==` or `!=` on whole values.
    Compare(Op),
    /// A matrix from a scalar or another matrix.
    Matrix,
    /// `mix` by booleans.
    Pick,
    /// `modf` by `Trunc`, and `frexp` by `Exponent`.
    Split(Op),
    /// An operation with a second result.
    Carry(Op),
    /// `Min`, `Max` or, by `Clamp`, the middle one.
    OfThree(Op),
    Derivative(Op),
    Interpolate(Op),
    ArrayLength,
    /// Within a quad, in a direction.
    Swap(u32),
    WideBallot,
    Print,
    Atomic(AtomicCall),
    ScopedBarrier,
    Image(ImageCall),
    /// With the mask of its optional operands.
    Footprint(u32),
    /// A constructor that makes or takes a long vector, lane by lane.
    Gather,
    /// A SPIR-V instruction with the arguments as its operands.
    Spirv(spirv::Op),
    /// One with a scope before them.
    Scoped(spirv::Op, Scope),
    /// One that takes scalars only.
    EachLane(spirv::Op),
    /// One that ends the invocation.
    Terminate(spirv::Op),
    /// One whose result goes to the last argument. The mask tells the others that are passed as pointers.
    Written(spirv::Op, u64),
    /// One that asks a ray query of its candidate or its committed hit.
    Query(spirv::Op),
    /// One whose last argument is the location of a variable in that space.
    Located(spirv::Op, Space),
    /// One of Qualcomm's, whose textures must be decorated.
    Filter(spirv::Op),
    /// An instruction of an extended set.
    Extended(&'static str, u32),
    /// Any instruction, and a mask of the arguments that are passed as pointers.
    Raw(ir::Raw, u64),
}

impl Action {
    pub fn purity(self) -> Purity {
        use Action::*;
        match self {
            Apply(_) | Emit(_) | Compare(_) | Matrix | Pick | OfThree(_) | Gather => Purity::Constant,
            Derivative(_) => Purity::Harmless,
            Image(call) if !call.writes() => Purity::Reading,
            _ => Purity::Writing,
        }
    }
}

/// The action of each call in the tree.
#[derive(Clone, Default)]
pub struct Intrinsics(Vec<Action>);

impl Intrinsics {
    pub fn add(&mut self, action: Action) -> u32 {
        self.0.push(action);
        self.0.len() as u32 - 1
    }
}

impl Language for Intrinsics {
    fn lower_intrinsic(&self, l: &mut Lowerer<'_>, row: u32, arguments: &[Expr], ty: Type) -> Result<Value> {
        let lowered = l.lower_type(ty);
        match self.0[row as usize] {
            Action::Atomic(call) => atomic::lower(l, call, arguments, lowered),
            Action::Image(call) => texture::lower(l, call, arguments, ty),
            Action::Footprint(mask) => texture::footprint::lower(l, mask, arguments),
            Action::Gather => gather(l, arguments, ty),
            Action::ScopedBarrier => atomic::lower_barrier(l, arguments),
            Action::Split(Op::Trunc) => modf(l, arguments, ty),
            Action::Split(_) => frexp(l, arguments),
            Action::Carry(op) => carry(l, op, arguments),
            Action::Interpolate(op) => interpolate(l, op, arguments[0], &arguments[1..]),
            Action::Compare(op) => compare(l, op, arguments),
            Action::ArrayLength => {
                let pointer = pointer(l, arguments[0])?;
                let scalar = lowered.scalar().unwrap_or(Scalar::I32);
                let length = l.b.emit(Op::ArrayLength, ir::Type::of(scalar.to_unsigned()), &[pointer]);
                Ok(l.b.convert(length, scalar))
            }
            Action::Print => {
                let ExprKind::String(format) = l.exprs[arguments[0]].kind else { return Ok(l.nothing()) };
                let values = l.values(&arguments[1..])?;
                let operands = [RawOperand::String(l.exprs[format].clone())]
                    .into_iter()
                    .chain(values.iter().map(|_| RawOperand::Value));
                Ok(instruction(&mut l.b, "NonSemantic.DebugPrintf", 1, operands.collect(), lowered, &values))
            }
            Action::Extended(set, number) => {
                // `interpolateAtVertexAMD` takes its input as a pointer.
                let places = u64::from(set == "SPV_AMD_shader_explicit_vertex_parameter");
                let values = operands(l, arguments, places)?;
                let operands = vec![RawOperand::Value; values.len()];
                Ok(instruction(&mut l.b, set, number, operands, lowered, &values))
            }
            Action::Raw(raw, places) => raw::lower(l, raw, places, arguments, lowered),
            Action::Written(op, places) => {
                let last = arguments.len() - 1;
                let target = arguments[last];
                let values = operands(l, &arguments[..last], places)?;
                let ty = l.exprs[target].ty;
                let lowered = l.lower_type(ty);
                let result = l.b.raw(op, Effect::Write, lowered, &values);
                l.assign(target, result, ty)?;
                Ok(result)
            }
            Action::Terminate(op) => {
                // A task's payload follows the three counts.
                let values = operands(l, arguments, 1 << 3)?;
                l.b.raw(op, Effect::Write, lowered, &values);
                l.b.exit(Op::Unreachable);
                Ok(l.nothing())
            }
            action => l.values(arguments).map(|values| on_values(&mut l.b, action, &values, lowered)),
        }
    }

    fn intrinsic_name(&self, row: u32) -> &str {
        match self.0[row as usize] {
            Action::Apply(op)
            | Action::Ordered(op)
            | Action::Emit(op)
            | Action::Compare(op)
            | Action::Derivative(op) => op.name(),
            Action::Image(_) => "texture",
            Action::Atomic(_) => "atomic",
            Action::Matrix => "Construct matrix",
            Action::ArrayLength => "array length",
            _ => "built-in",
        }
    }

    fn object_name(&self, class: u32) -> &str {
        Class::NAMES[class as usize]
    }
}

fn instruction(
    b: &mut Builder<'_>,
    set: &str,
    opcode: u32,
    operands: Vec<RawOperand>,
    ty: ir::Type,
    values: &[Value],
) -> Value {
    let raw = b
        .module
        .raws
        .push(RawData { set: set.into(), opcode, operands, effect: Effect::Write });
    b.push(Op::Raw(raw), ty, values).into()
}

pub(super) fn pointer(l: &mut Lowerer<'_>, expr: Expr) -> Result<Value> {
    let place = l.place(expr)?;
    match l.pointer(&place)? {
        Some(pointer) => Ok(pointer),
        None => l.load(&place).map(|value| l.b.spill(value)),
    }
}

/// Whether the mask `places` says that the argument at `index` is passed as a pointer.
pub(super) fn is_place(places: u64, index: u32) -> bool {
    places.unbounded_shr(index) & 1 == 1
}

fn operands(l: &mut Lowerer<'_>, arguments: &[Expr], places: u64) -> Result<Operands> {
    let mut values = Operands::new();
    for (index, &argument) in (0..).zip(arguments) {
        values.push(if is_place(places, index) { pointer(l, argument)? } else { l.value(argument)? });
    }
    Ok(values)
}

fn on_values(b: &mut Builder<'_>, action: Action, values: &[Value], ty: ir::Type) -> Value {
    match action {
        Action::Emit(Op::Bitcast | Op::Convert) if b.type_of(values[0]) == ty => values[0],
        // Undoing a cast keeps the arithmetic on a constant address constant.
        Action::Emit(Op::Bitcast)
            if let Some(cast) = values[0].as_inst().filter(|&it| b.function[it].op == Op::Bitcast)
                && ty.is_scalar() =>
        {
            let source = b.function.operands(cast)[0];
            b.bitcast(source, ty)
        }
        Action::Emit(op) => b.emit(op, ty, values),
        Action::Apply(op) | Action::Ordered(op) | Action::Lanewise(op) => {
            let result = b.op(op, values);
            b.module.types.scalar(ty).map_or(result, |scalar| b.convert(result, scalar))
        }
        // Vulkan has derivatives of 32-bit floats only.
        Action::Derivative(op) => {
            let operand = b.convert(values[0], Scalar::F32);
            on_values(b, Action::Apply(op), &[operand], ty)
        }
        Action::Matrix => matrix(b, values[0], ty),
        Action::Pick => b.select(values[2], values[1], values[0]),
        Action::OfThree(Op::Clamp) => {
            let low = b.op(Op::Min, &values[..2]);
            let high = b.op(Op::Max, &values[..2]);
            b.op(Op::Clamp, &[values[2], low, high])
        }
        Action::OfThree(op) => values[1..].iter().fold(values[0], |best, &next| b.op(op, &[best, next])),
        Action::Swap(direction) => {
            let direction = b.number(direction);
            b.op(Op::QuadSwap, &[values[0], direction])
        }
        Action::WideBallot => {
            let ballot =
                b.raw(spirv::Op::SubgroupBallotKHR, Effect::Convergent, ir::Type::vector(Scalar::U32, 4), values);
            let low = b.resize(ballot, 2);
            b.bitcast(low, ty)
        }
        Action::EachLane(op) if ty.is_vector() => b.construct_with(ty, |b, lane| {
            let operands: Operands = [b.extract(values[0], lane)]
                .into_iter()
                .chain(values[1..].iter().copied())
                .collect();
            b.raw(op, Effect::Convergent, ty.with_lanes(1), &operands)
        }),
        Action::Scoped(op, scope) => {
            let operands: Operands = [b.number(scope as u32)].into_iter().chain(values.iter().copied()).collect();
            b.raw(op, Effect::Write, ty, &operands)
        }
        Action::Filter(op) => filter(b, op, values, ty),
        Action::Spirv(op) | Action::EachLane(op) => b.raw(op, Effect::Write, ty, values),
        _ => b.module.undefined(ty).into(),
    }
}

/// A `ty` from the first lanes of the `arguments`.
fn gather(l: &mut Lowerer<'_>, arguments: &[Expr], ty: Type) -> Result<Value> {
    let lowered = l.lower_type(ty);
    let long = l.b.module.long_vector_lanes(lowered);
    let wanted = long.map_or(ty.shape().count(), |(_, lanes)| lanes);
    let mut lanes = Vec::new();
    for &argument in arguments {
        let value = l.value(argument)?;
        match l.b.module.long_vector_lanes(l.b.type_of(value)) {
            // A length that is specialized may be 0 until then.
            Some((_, count)) => lanes.extend((0..count.clamp(1, wanted)).map(|lane| l.b.extract(value, lane))),
            None => l.leaves(value, l.exprs[argument].ty, &mut lanes)?,
        }
    }
    lanes.truncate(wanted as usize);
    let Some((scalar, _)) = long else { return l.fill(ty, &mut lanes.into_iter()) };
    let lanes: Operands = lanes.into_iter().map(|lane| l.b.convert(lane, scalar)).collect();
    Ok(l.b.construct(lowered, &lanes))
}

/// What the source does not cover comes from the identity.
fn matrix(b: &mut Builder<'_>, source: Value, ty: ir::Type) -> Value {
    let from = b.type_of(source);
    b.construct_with(ty, |b, column| {
        let kept = (from.is_matrix() && column < from.columns()).then(|| b.extract(source, column));
        if let Some(kept) = kept
            && from.lanes() >= ty.lanes()
        {
            return b.resize(kept, ty.lanes());
        }
        b.construct_with(ty.with_lanes(ty.lanes()), |b, row| match kept {
            Some(kept) if row < from.lanes() => b.extract(kept, row),
            _ if row == column && from.is_scalar() => source,
            _ => b.constant(ty.with_lanes(1), u32::from(row == column)),
        })
    })
}

fn compare(l: &mut Lowerer<'_>, op: Op, arguments: &[Expr]) -> Result<Value> {
    let values = l.values(arguments)?;
    let ty = l.exprs[arguments[0]].ty;
    base::limits::EXPANDED_PARTS.check(l.types.summary(ty).leaves, l.b.span)?;
    Ok(compare_values(l, op, ty, [values[0], values[1]]))
}

fn compare_values(l: &mut Lowerer<'_>, op: Op, ty: Type, values: [Value; 2]) -> Value {
    let (reduce, join) = if op == Op::Equal { (Op::All, Op::And) } else { (Op::Any, Op::Or) };
    // SPIR-V has no `OpAll` or `OpAny` of specialization constants, so their lanes are compared one by one.
    let is_specialized = values.iter().all(|it| it.as_const().is_some());
    match ty {
        Type::Numeric(_, Shape::Scalar) => l.b.op(op, &values),
        Type::Numeric(_, Shape::Vector(_)) | Type::Object(_) if !is_specialized || ty.base().is_none() => {
            let lanes = l.b.op(op, &values);
            l.b.op(reduce, &[lanes])
        }
        _ => {
            let mut so_far = None;
            for index in 0..l.types.part_count(ty).unwrap_or(0) {
                let parts = values.map(|value| l.part(value, ty, index));
                let next = compare_values(l, op, l.types.part(ty, index), parts);
                so_far = Some(so_far.map_or(next, |so_far| l.b.op(join, &[so_far, next])));
            }
            so_far.unwrap_or_else(|| l.b.number(op == Op::Equal))
        }
    }
}

fn frexp(l: &mut Lowerer<'_>, arguments: &[Expr]) -> Result<Value> {
    let value = l.value(arguments[0])?;
    let exponent = l.b.op(Op::Exponent, &[value]);
    let significand = l.b.op(Op::Significand, &[value]);
    let ty = l.exprs[arguments[1]].ty;
    let lowered = l.lower_type(ty);
    let exponent = l.b.convert(exponent, l.b.module.types.scalar(lowered).unwrap_or(Scalar::I32));
    l.assign(arguments[1], exponent, ty)?;
    Ok(significand)
}

fn modf(l: &mut Lowerer<'_>, arguments: &[Expr], ty: Type) -> Result<Value> {
    let value = l.value(arguments[0])?;
    let [fraction, whole] = l.b.fraction_and_whole(value);
    l.assign(arguments[1], whole, ty)?;
    Ok(fraction)
}

fn carry(l: &mut Lowerer<'_>, op: Op, arguments: &[Expr]) -> Result<Value> {
    let values = l.values(&arguments[..2])?;
    let ty = l.exprs[arguments[0]].ty;
    let low = l.b.op(op, &values);
    let high = match op {
        Op::Add => l.b.op(Op::Less, &[low, values[0]]),
        Op::Sub => l.b.op(Op::Less, &values),
        _ => l.b.op(Op::MulHigh, &values),
    };
    let high =
        l.b.convert(high, l.b.module.types.scalar(l.b.type_of(low)).unwrap_or(Scalar::U32));
    l.assign_all(&arguments[2..], &[high, low], ty)?;
    Ok(low)
}

/// Interpolates a whole vector, and takes the lanes afterwards.
fn interpolate(l: &mut Lowerer<'_>, op: Op, source: Expr, position: &[Expr]) -> Result<Value> {
    match l.exprs[source].kind {
        ExprKind::Swizzle(whole, lanes) => {
            let vector = interpolate(l, op, whole, position)?;
            Ok(l.b.swizzle(vector, lanes))
        }
        ExprKind::Index(whole, index) if matches!(l.exprs[whole].kind, ExprKind::Swizzle(..)) => {
            let vector = interpolate(l, op, whole, position)?;
            let index = l.value(index)?;
            Ok(l.b.extract_at(vector, index))
        }
        _ => {
            let Place::Pointer(input) = l.place(source)? else {
                return Err(Diagnostic::error(l.b.span, "only an input of the stage can be interpolated"));
            };
            let operands: Operands = [input].into_iter().chain(l.values(position)?).collect();
            Ok(l.b.op(op, &operands))
        }
    }
}

fn filter(b: &mut Builder<'_>, op: spirv::Op, values: &[Value], ty: ir::Type) -> Value {
    let is_weighted = op == spirv::Op::ImageSampleWeightedQCOM;
    let is_window = matches!(op, spirv::Op::ImageBlockMatchWindowSADQCOM | spirv::Op::ImageBlockMatchWindowSSDQCOM);
    let (mark, images): (_, &[Value]) = if is_weighted {
        (Decoration::WeightTextureQCOM, &[values[2]])
    } else {
        (Decoration::BlockMatchTextureQCOM, &[values[2], values[0]])
    };
    for &image in images {
        let (texture, sampler) = match b.function.definition(image) {
            Some((Op::Combine, &[texture, sampler])) => (texture, sampler),
            _ => (image, image),
        };
        decorate(b, texture, mark);
        if is_window {
            decorate(b, sampler, Decoration::BlockMatchSamplerQCOM);
        }
    }
    b.raw(op, Effect::Read, ty, values)
}

/// Decorates the global that `value` was loaded from.
fn decorate(b: &mut Builder<'_>, mut value: Value, decoration: Decoration) {
    while let Some(&source) = value.as_inst().and_then(|inst| b.function.operands(inst).first()) {
        value = source;
    }
    let Some(global) = value.as_global() else { return };
    let decorations = &mut b.module.globals[global].decorations;
    if decorations.iter().all(|it| it.kind != decoration) {
        decorations.push(Annotation::new(decoration, &[]));
    }
}
