//! Rewrites the operations that SPIR-V has no single instruction for.

use base::Result;
use ir::{
    Builder, Effect, Inst, Interpolation, LayoutData, Member, Module, Op, RawData, RawOperand, Rewrite, Scalar, Space,
    Stage, StructData, Type, TypeData, Value,
};
use spirv::Glsl;

/// An array of more parts than this goes between layouts in a loop.
const LONGEST_UNROLLED_COPY: u64 = 256;

/// Afterwards the emitter has an instruction for every operation, and every exit is one that SPIR-V's structure allows.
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
                    if is_lowered(b.module, b.function, inst) {
                        expand(b, inst, &mut pairs)
                    } else {
                        Ok(Rewrite::Keep)
                    }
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
        let pointer = module.pointer_of(global);
        let io = &mut module.globals[global].io;
        if io.built_in.is_some() && pointer.space == Space::Input && pointer.pointee.is_integer() {
            io.interpolation = Interpolation::Flat;
        }
    }
    Ok(())
}

/// Whether [`expand`] must rewrite `inst`.
#[inline(always)]
fn is_lowered(module: &Module, function: &ir::Function, inst: Inst) -> bool {
    let ty = function[inst].ty;
    let first = || module.type_of(function, function.operands(inst)[0]);
    let scalar = |ty| module.types.scalar(ty).unwrap_or(Scalar::F32);
    let is_odd_width = || scalar(ty).bits() != 32;
    match function[inst].op {
        Op::MulHigh | Op::Significand | Op::Exponent => true,
        Op::Dot => ty.is_integer(),
        Op::Sign => scalar(ty).is_unsigned(),
        Op::Convert => {
            let (from, to) = (scalar(first()), scalar(ty));
            from == Scalar::Bool
                || to == Scalar::Bool
                || to.is_signed() && from.is_unsigned() && from.bits() != to.bits()
        }
        Op::Select if module.types.as_long_vector(first()).is_some() => false,
        Op::Select => {
            // Before SPIR-V 1.4, `OpSelect` takes only scalars and vectors, with a condition for each lane.
            ty.is_matrix()
                || module.part_count(ty).is_some() && first().lanes() != ty.lanes()
                || module.types.part(ty, 0).is_some() && ty.scalar().is_none()
        }
        // Vulkan has these only for 32 bits.
        Op::BitCount | Op::BitReverse | Op::FindLsb | Op::FindMsb | Op::BitFieldExtract | Op::BitFieldInsert => {
            is_odd_width()
        }
        Op::Load | Op::Store => match function.operands(inst).first() {
            None | Some(Value::Local(_)) => false,
            Some(&address) => {
                let pointer = module.types.as_pointer(module.type_of(function, address));
                pointer.is_some_and(|pointer| goes_by_parts(module, pointer))
            }
        },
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

/// Whether `ty` has more than [`LONGEST_UNROLLED_COPY`] parts. Counting stops there, however large it is.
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

/// The struct of two results, which is made once for all the instructions that give it.
fn pair(b: &mut Builder<'_>, pairs: &mut Vec<([Type; 2], Type)>, parts: [Type; 2]) -> Type {
    if let Some(&(_, ty)) = pairs.iter().find(|(known, _)| *known == parts) {
        return ty;
    }
    let members = parts.map(|ty| Member::new("", ty)).to_vec();
    let ty = b.module.types.add_struct(StructData { members, ..StructData::default() });
    pairs.push((parts, ty));
    ty
}

/// `pairs` holds the structs of two results that have been made so far.
fn expand(b: &mut Builder<'_>, inst: Inst, pairs: &mut Vec<([Type; 2], Type)>) -> Result<Rewrite> {
    let op = b.function[inst].op;
    let ty = b.function[inst].ty;
    let operands = b.function.copy_operands(inst);
    let first = operands[0];
    let from = b.type_of(first);
    Ok(Rewrite::Replace(match op {
        Op::MulHigh => {
            let is_signed = b.module.types.scalar(ty).is_some_and(Scalar::is_signed);
            let code = if is_signed { spirv::Op::SMulExtended } else { spirv::Op::UMulExtended };
            let both = pair(b, pairs, [ty, ty]);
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
            let raw = b.module.raws.push(data);
            let exponents = b.module.types.with_scalar(from, Scalar::I32);
            let both = pair(b, pairs, [from, exponents]);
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
        _ if let Some((_, length)) = b.module.types.as_long_vector(ty) => bits_by_lanes(b, op, &operands, length),
        _ => passes::bits::in_words(b, op, &operands),
    }))
}

/// An operation on the bits of a long vector, one lane at a time.
fn bits_by_lanes(b: &mut Builder<'_>, op: Op, operands: &[Value], length: ir::Const) -> Value {
    let result = b.spill(operands[0]);
    let count = b.convert(length.into(), Scalar::U32);
    b.counted_loop(count, |b, index| {
        let lane_of = |&value: &Value| if b.type_of(value).is_scalar() { value } else { b.extract_at(value, index) };
        let lanes: ir::Operands = operands.iter().map(lane_of).collect();
        let lane = passes::bits::in_words(b, op, &lanes);
        let target = b.element(result, index);
        b.store(target, lane);
    });
    b.load(result)
}

/// Spells a dot product, a sign, a conversion or a selection in simpler operations of the IR.
fn plain(b: &mut Builder<'_>, op: Op, ty: Type, operands: &[Value]) -> Value {
    let first = operands[0];
    let from = b.type_of(first);
    let scalar = b.module.types.scalar(ty).unwrap_or(Scalar::U32);
    match op {
        Op::Dot => {
            let products = b.op(Op::Mul, operands);
            let mut sum = b.extract(products, 0);
            for lane in 1..from.lanes() {
                let product = b.extract(products, lane);
                sum = b.op(Op::Add, &[sum, product]);
            }
            sum
        }
        Op::Sign => {
            let one = b.constant(ty, 1);
            b.op(Op::Min, &[first, one])
        }
        Op::Convert if b.module.types.scalar(from) == Some(Scalar::Bool) => {
            let [one, zero] = [1, 0].map(|number| b.constant(ty, number));
            b.select(first, one, zero)
        }
        Op::Convert if scalar == Scalar::Bool => {
            let zero = b.zero(from);
            b.op(Op::NotEqual, &[first, zero])
        }
        // `OpUConvert` must give an unsigned type.
        Op::Convert => {
            let unsigned = b.module.types.with_scalar(ty, scalar.to_unsigned());
            let wide = b.emit(Op::Convert, unsigned, &[first]);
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

/// Copies memory in the largest pieces that may be loaded and stored whole.
fn copy_between(b: &mut Builder<'_>, target: Value, source: Value) -> Result<()> {
    base::limits::FUNCTION_SIZE.check(b.function.insts.len(), b.span)?;
    let ty = b.pointee(target);
    let is_split = |address| {
        let pointer = b.module.types.as_pointer(b.type_of(address));
        pointer.is_some_and(|pointer| goes_by_parts(b.module, pointer))
    };
    let mut done = Ok(());
    match b.module.types.get(ty) {
        _ if b.module.part_count(ty) == Some(0) => {}
        _ if !is_split(target) && !is_split(source) => {
            let value = b.load(source);
            b.store(target, value);
        }
        TypeData::Array { length: None, .. } => {
            return Err(base::Diagnostic::error(b.span, "an array that is sized at run time cannot be copied"));
        }
        TypeData::Array { length: Some(length), .. } => {
            let count = b.convert(length.into(), Scalar::U32);
            b.counted_loop(count, |b, index| {
                let target = b.element(target, index);
                let source = b.element(source, index);
                done = copy_between(b, target, source);
            });
        }
        _ => {
            for index in 0..b.module.part_count(ty).unwrap_or(0) {
                let target = b.access(target, index);
                let source = b.access(source, index);
                copy_between(b, target, source)?;
            }
        }
    }
    done
}
