//! Spells single instructions in HLSL.

use base::{Diagnostic, Result, Span};
use ir::{Atomic, Inst, InstData, Op, RawData, Scalar, Scope, Semantics, Stage, Type};

use super::Version;
use super::dialect::Hlsl;
use super::heaps::is_heap;
use super::native::Native;
use super::ray_queries::spell_ray_query;
use super::structured::is_whole_buffer;
use super::waves::spell_wave;
use crate::common::{Context, Dialect, Form, Precedence, cannot_spell, common_function, is_saturation, spell_operator};

impl Hlsl<'_> {
    pub fn spell_instruction(&mut self, context: Context<'_>, inst: Inst) -> Result<Form> {
        let InstData { op, ty, .. } = context.function[inst];
        if let Op::Native(row) = op {
            return Ok(Native::of(row).form());
        }
        if op.is_derivative() && context.module.entry_points[0].stage.has_workgroups() {
            self.options
                .require_for_direct3d("a derivative in a compute shader", Version(6, 6))?;
        }
        let form = self.spell_at_full_width(context, inst)?;
        match ty.scalar() {
            Some(scalar) if scalar.is_integer() && scalar.bits() < 32 && may_overflow(op) => {
                if scalar.bits() == 16 && self.has_short_integers() {
                    return Ok(if op == Op::Convert { form } else { with_result_type(form, ty) });
                }
                Ok(wrapped(form, scalar))
            }
            _ => Ok(form),
        }
    }

    fn spell_at_full_width(&mut self, context: Context<'_>, inst: Inst) -> Result<Form> {
        let Context { module, function, .. } = context;
        let InstData { op, ty, .. } = function[inst];
        let from = context.operand_type(inst, 0);
        let refusal = || cannot_spell(context, inst, "HLSL");
        Ok(match op {
            _ if is_saturation(context, inst) => Form::postfix("saturate($0)"),
            Op::Sign => converted("sign($0)", ty),
            _ if let Some(name) = function_name(op, ty) => {
                if from.scalar() == Some(Scalar::F64) && !takes_doubles(op) {
                    return Err(Diagnostic::error(Span::NONE, format!("HLSL has no `{name}` of doubles")));
                }
                narrowed(Form::call(name), ty)
            }
            Op::Convert => self.conversion(from, ty),
            // In DXC's SPIR-V mode, `!=` is false for a NaN. As a template, `==` is never negated into that.
            Op::NotEqual if self.options.vulkan_attributes && from.is_float() => Form::prefix("!($0 == $1)"),
            Op::Equal if self.options.vulkan_attributes && from.is_float() => {
                Form::Expression("$0 == $1".into(), Precedence::Comparison)
            }
            Op::Mod => Form::postfix("$t(($0 % $1 + $1) % $1)"),
            Op::MatrixMul => Form::postfix("mul($1, $0)"),
            Op::Splat => Form::prefix("($t)$0"),
            Op::Construct if ty.scalar().is_none() => Form::Initializer("{ $* }".into()),
            Op::Bitcast => bitcast(from, ty).ok_or_else(refusal)?,
            Op::BitCount if ty.is_signed() => Form::postfix("asint(countbits(asuint($0)))"),
            Op::BitCount => Form::call("countbits"),
            Op::BitReverse if ty.is_signed() => Form::postfix("asint(reversebits(asuint($0)))"),
            Op::BitReverse => Form::call("reversebits"),
            Op::FindLsb => converted("firstbitlow($0)", ty),
            Op::FindMsb => converted("firstbithigh($0)", ty),
            Op::PackHalf2x16 => {
                Form::Expression("f32tof16($0.x) | (f32tof16($0.y) << 16)".into(), Precedence::Conditional)
            }
            Op::UnpackHalf2x16 => Form::postfix("f16tof32(uint2($0 & 0xffffu, $0 >> 16))"),
            // The offset is in sixteenths of a pixel.
            Op::InterpolateAtOffset => Form::postfix("EvaluateAttributeSnapped($0, int2(floor($1 * 16.0)))"),
            Op::NonUniform if !self.options.has_spaces() => Form::Transparent,
            Op::NonUniform => Form::call("NonUniformResourceIndex"),
            Op::IsHelper => {
                self.options.require("asking for helper invocations", Version(6, 6))?;
                Form::call("IsHelperLane")
            }
            Op::Return
                if let Some(result) = self.signature.interface.result
                    && std::ptr::eq(function, &module.functions[module.entry_points[0].function]) =>
            {
                Form::statements(format!("return {};", context.names.globals[result]))
            }
            Op::Atomic(atomic, ..) => self.atomic(context, inst, atomic)?,
            Op::Barrier { execution, semantics, .. } => barrier(module.entry_points[0].stage, execution, semantics),
            Op::Element if is_heap(module, function.operands(inst)[0]) => Form::postfix("$0($1)"),
            Op::Member(_) if is_whole_buffer(module, function, function.operands(inst)[0]) => Form::Transparent,
            // Only a structured buffer is left to measure, and that gives its stride too.
            Op::ArrayLength => Form::statements("{ uint scratch; $0.GetDimensions($r, scratch); }"),
            _ if let Some(form) = spell_wave(context, inst, self.options)? => narrowed(form, ty),
            _ if let Some(form) = spell_ray_query(context, inst) => form,
            Op::Raw(raw) => spell_raw(&module.raws[raw]).ok_or_else(refusal)?,
            _ => spell_operator(context, inst).ok_or_else(refusal)?,
        })
    }

    fn conversion(&self, from: Type, to: Type) -> Form {
        if self.options.vulkan_attributes && is_wide_integer(from) && is_narrow_float(to) {
            // DXC's SPIR-V mode would cut the integer to the float's width first.
            converted(&format!("double{}($0)", lanes(to)), to)
        } else if is_half(to) != is_half(from) && !(to.is_float() && from.is_float()) {
            // glslang converts a half only to and from other floats.
            converted(&format!("float{}($0)", lanes(to)), to)
        } else {
            plainly_converted(to)
        }
    }

    /// On a place that has a type. Each function gives the old value through its last parameter.
    fn atomic(&mut self, context: Context<'_>, inst: Inst, atomic: Atomic) -> Result<Form> {
        let values = match atomic {
            Atomic::Store => {
                let ty = self.type_name(context.operand_type(inst, 1))?;
                return Ok(Form::statements(format!("{{ {ty} scratch; InterlockedExchange($0, $1, scratch); }}")));
            }
            Atomic::Load => "0",
            Atomic::Sub => "-$1",
            Atomic::CompareExchange => "$2, $1",
            _ => "$1",
        };
        let name = interlocked_name(atomic, context.function[inst].ty);
        Ok(Form::statements(format!("{name}($0, {values}, $r);")))
    }
}

fn spell_raw(raw: &RawData) -> Option<Form> {
    use spirv::Op as Spirv;
    Some(match raw.core()? {
        // The resources are declared as ordered by the rasterizer instead.
        Spirv::BeginInvocationInterlockEXT | Spirv::EndInvocationInterlockEXT => Form::statements(""),
        Spirv::ImageSparseTexelsResident => Form::postfix("CheckAccessFullyMapped(uint($0))"),
        _ => return None,
    })
}

/// Whether `op`, done in more bits than its type has, may give a result outside that type.
fn may_overflow(op: Op) -> bool {
    use Op::{Abs, Add, Bitcast, Convert, Mul, Negate, Not, Raw, ShiftLeft, Sub, Subgroup};
    matches!(
        op,
        Add | Sub | Mul | Negate | Not | ShiftLeft | Convert | Bitcast | Abs | Subgroup(..) | Raw(_)
    )
}

fn is_half(ty: Type) -> bool {
    ty.scalar() == Some(Scalar::F16)
}

fn is_narrow_float(ty: Type) -> bool {
    matches!(ty.scalar(), Some(Scalar::F16 | Scalar::F32))
}

fn is_wide_integer(ty: Type) -> bool {
    matches!(ty.scalar(), Some(Scalar::I64 | Scalar::U64))
}

/// The hole or the call `operand`, converted to the result's type, `ty`. A vector gets a cast: DXC's SPIR-V mode skips a
/// constructor that stands within another, so there `float2(int2(x))` is `float2(x)`.
pub fn converted(operand: &str, ty: Type) -> Form {
    if ty.is_scalar() {
        Form::postfix(format!("$t({operand})"))
    } else {
        Form::prefix(format!("($t){operand}"))
    }
}

/// [`converted`] for the first operand, which is common enough to be spared an allocation.
fn plainly_converted(ty: Type) -> Form {
    if ty.is_scalar() { Form::postfix("$t($0)") } else { Form::prefix("($t)$0") }
}

/// `form`, converted to the `ty` that it should have had.
fn with_result_type(form: Form, ty: Type) -> Form {
    match template(&form) {
        Some(text) if matches!(form, Form::Expression(_, precedence) if precedence < Precedence::Prefix) => {
            converted(&format!("({text})"), ty)
        }
        Some(text) => converted(&text, ty),
        None => form,
    }
}

/// The template of `form`, if it is an expression.
fn template(form: &Form) -> Option<String> {
    match form {
        Form::Binary(operator, _) => Some(format!("($0 {operator} $1)")),
        Form::Call(name) => Some(format!("{name}($*)")),
        Form::Expression(text, _) => Some(text.to_string()),
        _ => None,
    }
}

/// glslang computes intrinsics of halves with 32 bits, and does not narrow the result by itself.
fn narrowed(call: Form, ty: Type) -> Form {
    if is_half(ty) { with_result_type(call, ty) } else { call }
}

/// Cuts a result that was computed in 32 bits down to those of `scalar`.
fn wrapped(form: Form, scalar: Scalar) -> Form {
    let Some(text) = template(&form) else { return form };
    match 32 - scalar.bits() {
        spare if scalar.is_signed() => {
            Form::Expression(format!("({text} << {spare}) >> {spare}").into(), Precedence::Shift)
        }
        spare => Form::Expression(format!("{text} & {:#x}u", u32::MAX >> spare).into(), Precedence::Bitwise),
    }
}

fn bitcast(from: Type, to: Type) -> Option<Form> {
    Some(match (from.scalar()?, to.scalar()?) {
        (Scalar::U32, Scalar::F64) => Form::postfix("asdouble($0.x, $0.y)"),
        (Scalar::F64, Scalar::U32) => Form::statements("asuint($0, $r.x, $r.y);"),
        (Scalar::U32, Scalar::I64 | Scalar::U64) => Form::postfix("$t(uint64_t($0.x) | (uint64_t($0.y) << 32))"),
        (Scalar::I64 | Scalar::U64, Scalar::U32) => Form::postfix("uint2(uint($0), uint($0 >> 32))"),
        (Scalar::F16, _) => converted(&format!("f32tof16(float{}($0))", lanes(from)), to),
        (_, Scalar::F16) => converted(&format!("f16tof32(uint{}($0))", lanes(from)), to),
        (Scalar::F32, Scalar::I32) => Form::call("asint"),
        (Scalar::F32, _) => Form::call("asuint"),
        (_, Scalar::F32) => Form::call("asfloat"),
        _ => plainly_converted(to),
    })
}

/// What follows a scalar's name in that of `ty`.
pub fn lanes(ty: Type) -> &'static str {
    ["", "2", "3", "4"][ty.lanes() as usize - 1]
}

fn function_name(op: Op, ty: Type) -> Option<&'static str> {
    Some(match op {
        Op::MinNumber => "min",
        Op::MaxNumber => "max",
        Op::ClampNumber => "clamp",
        Op::Mix => "lerp",
        Op::Fma if ty.scalar() == Some(Scalar::F64) => "fma",
        Op::Fma => "mad",
        Op::RoundEven => "round",
        Op::Fract => "frac",
        Op::InverseSqrt => "rsqrt",
        Op::Ddx | Op::Ddy | Op::DdxFine | Op::DdyFine | Op::DdxCoarse | Op::DdyCoarse => op.name(),
        Op::InterpolateAtCentroid => "EvaluateAttributeCentroid",
        Op::InterpolateAtSample => "EvaluateAttributeAtSample",
        _ => return common_function(op),
    })
}

/// Given doubles, any other function would work on floats, with at most a warning.
fn takes_doubles(op: Op) -> bool {
    use Op::{Abs, Clamp, ClampNumber, Fma, Max, MaxNumber, Min, MinNumber, Transpose};
    matches!(op, Abs | Min | Max | Clamp | MinNumber | MaxNumber | ClampNumber | Fma | Transpose)
}

fn barrier(stage: Stage, execution: Option<Scope>, semantics: Semantics) -> Form {
    let orders_device = semantics.intersects(Semantics::BUFFER | Semantics::IMAGE | Semantics::ATOMIC_COUNTER);
    if !stage.has_workgroups() {
        // There is no group to wait for, nor memory of one to order.
        return Form::statements(if orders_device { "DeviceMemoryBarrier();" } else { "" });
    }
    let memory = if !orders_device {
        "Group"
    } else if semantics.contains(Semantics::WORKGROUP) {
        "All"
    } else {
        "Device"
    };
    let waits = execution.is_some_and(|scope| !matches!(scope, Scope::Subgroup | Scope::Invocation));
    Form::statements(format!("{memory}MemoryBarrier{}();", if waits { "WithGroupSync" } else { "" }))
}

/// The function for `atomic` on a `ty`.
fn interlocked_name(atomic: ir::Atomic, ty: Type) -> &'static str {
    match atomic {
        ir::Atomic::Load | ir::Atomic::Or => "InterlockedOr",
        ir::Atomic::Store | ir::Atomic::Exchange => "InterlockedExchange",
        ir::Atomic::CompareExchange if ty.is_float() => "InterlockedCompareExchangeFloatBitwise",
        ir::Atomic::CompareExchange => "InterlockedCompareExchange",
        ir::Atomic::Add | ir::Atomic::Sub => "InterlockedAdd",
        ir::Atomic::Min => "InterlockedMin",
        ir::Atomic::Max => "InterlockedMax",
        ir::Atomic::And => "InterlockedAnd",
        ir::Atomic::Xor => "InterlockedXor",
    }
}
