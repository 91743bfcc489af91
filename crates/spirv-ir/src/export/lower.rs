//! Rewrites the operations that SPIR-V has no single instruction for.

use base::Result;
use ir::{
    Builder, Effect, Inst, Interpolation, LayoutData, Member, Module, Op, Operands, RawData, RawOperand, Rewrite,
    Scalar, Space, Stage, StructData, Type, TypeData, Value,
};
use spirv::Glsl;

/// An array of more parts than this goes between layouts in a loop.
const LONGEST_UNROLLED_COPY: u64 = 256;

pub fn lower(module: &mut Module) -> Result<()> {
    passes::limit_exits(module, passes::Fallthrough::Allowed)?;
    if module.globals.values().any(|data| data.heap.is_some()) {
        // A pointer into a heap has no type, so no function can take it.
        passes::bind_parameters(module)?;
    }
    if module.entry_points.len() > 1 {
        mark_flat_built_ins(module)?;
    }
    let mut pairs = Vec::new();
    for id in module.functions.handles() {
        let function = &module.functions[id];
        if function.walk().any(|inst| is_lowered(module, function, inst)) {
            module.edit(id, |b| {
                b.rewrite(|b, inst| {
                    if is_lowered(b.module, b.function, inst) { expand(b, inst, &mut pairs) } else { Ok(Rewrite::Keep) }
                })
            })?;
        }
    }
    Ok(())
}

/// A pass may have a fragment shader read a built-in that it does not list. Vulkan wants such an integer flat too.
fn mark_flat_built_ins(module: &mut Module) -> Result<()> {
    let fragments = module.entry_points.iter().filter(|entry| entry.stage == Stage::Fragment);
    let used = module.globals_used(module.callees_first(fragments.map(|entry| entry.function))?);
    for global in module.globals.handles().filter(|&global| used[global]) {
        let (pointer, io) = (module.pointer_of(global), &mut module.globals[global].io);
        if io.built_in.is_some() && pointer.space == Space::Input && pointer.pointee.is_integer() {
            io.interpolation = Interpolation::Flat;
        }
    }
    Ok(())
}

fn is_lowered(module: &Module, function: &ir::Function, inst: Inst) -> bool {
    let (ty, first) = (function[inst].ty, || module.type_of(function, function.operands(inst)[0]));
    let is_odd_width = || ty.scalar().is_some_and(|scalar| scalar.bits() != 32);
    match function[inst].op {
        Op::MulHigh | Op::Significand | Op::Exponent => true,
        Op::Dot => ty.is_integer(),
        Op::Sign => ty.is_integer() && !ty.is_signed(),
        Op::Convert => {
            ty.is_bool() || first().is_bool() || ty.is_signed() && first().scalar().is_some_and(Scalar::is_unsigned)
        }
        Op::Select => {
            ty.is_matrix()
                || module.part_count(ty).is_some() && first().lanes() != ty.lanes()
                || module.types.part(ty, 0).is_some() && ty.scalar().is_none()
        }
        Op::BitCount | Op::BitReverse | Op::FindLsb | Op::FindMsb | Op::BitFieldExtract | Op::BitFieldInsert => {
            is_odd_width()
        }
        Op::Load | Op::Store => function.operands(inst).first().is_some_and(|&pointer| {
            let pointer = (!matches!(pointer, Value::Local(_)))
                .then(|| module.types.as_pointer(module.type_of(function, pointer)))
                .flatten();
            pointer.is_some_and(|it| goes_by_parts(module, it))
        }),
        _ => false,
    }
}

/// A whole storage buffer may be a `BufferBlock`, which is a type that no value should have.
fn goes_by_parts(module: &Module, pointer: ir::Pointer) -> bool {
    pointer.layout.is_some_and(|layout| {
        let is_buffer =
            matches!(module.layouts[layout], LayoutData::Buffers(_) | LayoutData::Struct { block: true, .. });
        is_buffer && pointer.space == ir::Space::StorageBuffer || is_long(module, pointer.pointee)
    })
}

fn is_long(module: &Module, ty: Type) -> bool {
    fn parts(module: &Module, ty: Type, budget: &mut u64) -> Option<()> {
        *budget = budget.checked_sub(1)?;
        match module.types.get(ty) {
            TypeData::Array { element, .. } => {
                for _ in 0..module.fixed_part_count(ty)? {
                    parts(module, element, budget)?;
                }
                Some(())
            }
            _ => {
                for member in module.types.members(ty) {
                    parts(module, member.ty, budget)?;
                }
                Some(())
            }
        }
    }
    ty.scalar().is_none() && parts(module, ty, &mut { LONGEST_UNROLLED_COPY }).is_none()
}

/// `pairs` holds the structs of two results that have been made so far.
fn expand(b: &mut Builder<'_>, inst: Inst, pairs: &mut Vec<([Type; 2], Type)>) -> Result<Rewrite> {
    let (op, ty, operands) =
        (b.function[inst].op, b.function[inst].ty, Operands::from_slice(b.function.operands(inst)));
    let (first, from) = (operands[0], b.type_of(operands[0]));
    let mut pair = |b: &mut Builder<'_>, parts: [Type; 2]| {
        pairs.iter().find(|it| it.0 == parts).map(|it| it.1).unwrap_or_else(|| {
            let members = parts.map(|ty| Member::new("", ty)).to_vec();
            let ty = b.module.types.add_struct(StructData { members, ..StructData::default() });
            pairs.push((parts, ty));
            ty
        })
    };
    Ok(Rewrite::Replace(match op {
        Op::MulHigh => {
            let (code, both) =
                (if ty.is_signed() { spirv::Op::SMulExtended } else { spirv::Op::UMulExtended }, pair(b, [ty, ty]));
            let product = b.raw(code, Effect::Pure, both, &operands);
            b.extract(product, 1)
        }
        Op::Significand | Op::Exponent => {
            let data = RawData {
                set: Glsl::SET.into(),
                opcode: Glsl::FrexpStruct.0,
                operands: vec![RawOperand::Value],
                effect: Effect::Pure,
            };
            let (raw, both) = (b.module.raws.push(data), pair(b, [from, from.with_scalar(Scalar::I32)]));
            let parts = b.push(Op::Raw(raw), both, &operands);
            b.extract(parts.into(), u32::from(op == Op::Exponent))
        }
        Op::Dot | Op::Sign | Op::Convert | Op::Select => plain(b, op, ty, &operands),
        Op::Load => {
            let copy = b.local("", ty).into();
            copy_between(b, copy, first)?;
            b.load(copy)
        }
        Op::Store => {
            let copy = b.spill(operands[1]);
            copy_between(b, first, copy)?;
            return Ok(Rewrite::Remove);
        }
        _ => passes::bits::in_words(b, op, &operands),
    }))
}

fn plain(b: &mut Builder<'_>, op: Op, ty: Type, operands: &[Value]) -> Value {
    let (first, from) = (operands[0], b.type_of(operands[0]));
    match op {
        Op::Dot => {
            let products = b.op(Op::Mul, operands);
            let start = b.extract(products, 0);
            (1..from.lanes()).fold(start, |sum, lane| {
                let product = b.extract(products, lane);
                b.op(Op::Add, &[sum, product])
            })
        }
        Op::Sign => {
            let one = b.constant(ty, 1);
            b.op(Op::Min, &[first, one])
        }
        Op::Convert if from.is_bool() => {
            let [one, zero] = [1, 0].map(|number| b.constant(ty, number));
            b.select(first, one, zero)
        }
        Op::Convert if ty.is_bool() => {
            let zero = b.zero(from);
            b.op(Op::NotEqual, &[first, zero])
        }
        Op::Convert => {
            let wide = b.convert(first, ty.scalar().map_or(Scalar::U32, Scalar::to_unsigned));
            b.bitcast(wide, ty)
        }
        _ if ty.is_scalar() || ty.is_vector() => {
            let condition = b.splat(first, ty.lanes());
            b.select(condition, operands[1], operands[2])
        }
        _ => {
            let result = b.spill(operands[2]);
            b.if_then(first, |b| b.store(result, operands[1]));
            b.load(result)
        }
    }
}

fn copy_between(b: &mut Builder<'_>, target: Value, source: Value) -> Result<()> {
    base::limits::FUNCTION_SIZE.check(b.function.insts.len(), b.span)?;
    let (ty, mut done) = (b.pointee(target), Ok(()));
    match b.module.types.get(ty) {
        _ if b.module.part_count(ty) == Some(0) => {}
        _ if ![target, source]
            .iter()
            .filter_map(|&it| b.module.types.as_pointer(b.type_of(it)))
            .any(|it| goes_by_parts(b.module, it)) =>
        {
            let value = b.load(source);
            b.store(target, value);
        }
        TypeData::Array { length: None, .. } => {
            return Err(base::Diagnostic::error(b.span, "an array that is sized at run time cannot be copied"));
        }
        TypeData::Array { length: Some(length), .. } => {
            let count = b.convert(length.into(), Scalar::U32);
            b.counted_loop(count, |b, index| {
                let (target, source) = (b.element(target, index), b.element(source, index));
                done = copy_between(b, target, source);
            });
        }
        _ => {
            for index in 0..b.module.part_count(ty).unwrap_or(0) {
                let (target, source) = (b.access(target, index), b.access(source, index));
                copy_between(b, target, source)?;
            }
        }
    }
    done
}
