//! Spells single instructions in HLSL.

use base::{Diagnostic, Result, Span};
use ir::{Atomic, Inst, Op, RawData, Scalar, Scope, Semantics, Stage, Type};

use super::Version;
use super::atomics::interlocked_name;
use super::dialect::Hlsl;
use super::heaps::is_heap;
use super::waves::spell_wave;
use crate::common::{Context, Dialect, Form, Precedence, cannot_spell, common_function, is_saturation, spell_operator};

impl Hlsl<'_> {
    pub fn spell_instruction(&mut self, context: Context<'_>, inst: Inst) -> Result<Form> {
        let (op, ty) = (context.function[inst].op, context.function[inst].ty);
        if is_derivative(op) && context.module.entry_points[0].stage == Stage::Compute {
            self.options.require_for_direct3d("a derivative in a compute shader", Version(6, 6))?;
        }
        let form = self.spell_at_full_width(context, inst)?;
        let may_overflow = matches!(
            op,
            Op::Add | Op::Sub | Op::Mul | Op::Negate | Op::Not | Op::ShiftLeft | Op::Convert | Op::Bitcast | Op::Abs
        ) || matches!(op, Op::Subgroup(..) | Op::Raw(_));
        Ok(match ty.scalar().filter(|scalar| scalar.is_integer() && scalar.bits() < 32 && may_overflow) {
            Some(scalar) => wrapped(form, scalar),
            None => form,
        })
    }

    fn spell_at_full_width(&mut self, context: Context<'_>, inst: Inst) -> Result<Form> {
        let (op, ty, from) = (context.function[inst].op, context.function[inst].ty, context.operand_type(inst, 0));
        let is_entry =
            std::ptr::eq(context.function, &context.module.functions[context.module.entry_points[0].function]);
        Ok(match op {
            _ if is_saturation(context, inst) => Form::postfix("saturate($0)"),
            Op::Sign => converted("sign($0)", ty),
            _ if let Some(name) = function_name(op, ty) => {
                if from.scalar() == Some(Scalar::F64) && !takes_doubles(op) {
                    return Err(Diagnostic::error(Span::NONE, format!("HLSL has no `{name}` of doubles")));
                }
                narrowed(Form::call(name), ty)
            }
            // DXC's SPIR-V mode would cut the integer to the float's width first.
            Op::Convert if self.options.vulkan_attributes && is_wide_integer(from) && is_narrow_float(ty) => {
                converted(&format!("double{}($0)", lanes(ty)), ty)
            }
            // glslang converts a half only to and from other floats.
            Op::Convert if is_half(ty) != is_half(from) && !(ty.is_float() && from.is_float()) => {
                converted(&format!("float{}($0)", lanes(ty)), ty)
            }
            Op::Convert => converted("$0", ty),
            // In DXC's SPIR-V mode, `!=` is false for a NaN. As a template, `==` is never negated into that.
            Op::NotEqual if self.options.vulkan_attributes && from.is_float() => Form::prefix("!($0 == $1)"),
            Op::Equal if self.options.vulkan_attributes && from.is_float() => {
                Form::Expression("$0 == $1".into(), Precedence::Comparison)
            }
            Op::Mod => Form::postfix("$t(($0 % $1 + $1) % $1)"),
            Op::MatrixMul => Form::postfix("mul($1, $0)"),
            Op::Splat => Form::prefix("($t)$0"),
            Op::Construct if ty.scalar().is_none() => Form::Initializer("{ $* }".into()),
            Op::Bitcast => bitcast(from, ty).ok_or_else(|| cannot_spell(context, inst, "HLSL"))?,
            Op::BitCount | Op::BitReverse => {
                let name = if op == Op::BitCount { "countbits" } else { "reversebits" };
                if ty.is_signed() { Form::postfix(format!("asint({name}(asuint($0)))")) } else { Form::call(name) }
            }
            Op::FindLsb => converted("firstbitlow($0)", ty),
            Op::FindMsb => converted("firstbithigh($0)", ty),
            Op::PackHalf2x16 => {
                Form::Expression("f32tof16($0.x) | (f32tof16($0.y) << 16)".into(), Precedence::Conditional)
            }
            Op::UnpackHalf2x16 => Form::postfix("f16tof32(uint2($0 & 0xffffu, $0 >> 16))"),
            // The offset is in sixteenths of a pixel.
            Op::InterpolateAtOffset => Form::postfix("EvaluateAttributeSnapped($0, int2(floor($1 * 16.0)))"),
            Op::NonUniform if self.options.version == Version(5, 0) => Form::Transparent,
            Op::NonUniform => Form::call("NonUniformResourceIndex"),
            Op::IsHelper => self
                .options
                .require("asking for helper invocations", Version(6, 6))
                .map(|()| Form::call("IsHelperLane"))?,
            Op::Return if is_entry && self.signature.returns_output() => {
                Form::statements(format!("return {};", self.signature.output.variable))
            }
            Op::Atomic(atomic, ..) => {
                let values = ["", "$1", "$2, $1"][context.function.operands(inst).len() - 1];
                let values = if atomic == Atomic::Sub { "-$1" } else { values };
                Form::statements(match atomic {
                    Atomic::Load => "InterlockedOr($0, 0, $r);".to_owned(),
                    Atomic::Store => format!(
                        "{{ {} scratch; InterlockedExchange($0, $1, scratch); }}",
                        self.type_name(context.operand_type(inst, 1))?
                    ),
                    _ => format!("{}($0, {values}, $r);", interlocked_name(atomic, ty)),
                })
            }
            Op::Barrier { execution, semantics, .. } => {
                barrier(context.module.entry_points[0].stage, execution, semantics)
            }
            Op::Element if is_heap(context.module, context.function.operands(inst)[0]) => Form::postfix("$0($1)"),
            _ if let Some(form) = spell_wave(context, inst, self.options)? => narrowed(form, ty),
            Op::Raw(raw) => {
                self.spell_raw(&context.module.raws[raw]).ok_or_else(|| cannot_spell(context, inst, "HLSL"))?
            }
            _ => spell_operator(context, inst).ok_or_else(|| cannot_spell(context, inst, "HLSL"))?,
        })
    }

    fn spell_raw(&self, raw: &RawData) -> Option<Form> {
        use spirv::Op as Spirv;
        Some(match (raw.core()?, &self.signature.stream) {
            (Spirv::EmitVertex, Some(stream)) => {
                Form::statements(format!("{stream}.Append({});", self.signature.output.variable))
            }
            (Spirv::EndPrimitive, Some(stream)) => Form::statements(format!("{stream}.RestartStrip();")),
            // The resources are declared as ordered by the rasterizer instead.
            (Spirv::BeginInvocationInterlockEXT | Spirv::EndInvocationInterlockEXT, _) => Form::statements(""),
            (Spirv::ImageSparseTexelsResident, _) => Form::postfix("CheckAccessFullyMapped(uint($0))"),
            _ => return None,
        })
    }
}

fn is_derivative(op: Op) -> bool {
    matches!(op, Op::Ddx | Op::Ddy | Op::Fwidth | Op::DdxFine | Op::DdyFine | Op::DdxCoarse | Op::DdyCoarse)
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
    match (operand, ty.is_scalar()) {
        ("$0", true) => Form::postfix("$t($0)"),
        ("$0", false) => Form::prefix("($t)$0"),
        (_, true) => Form::postfix(format!("$t({operand})")),
        (_, false) => Form::prefix(format!("($t){operand}")),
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
    if is_half(ty)
        && let Some(text) = template(&call)
    {
        return converted(&text, ty);
    }
    call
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
        _ => converted("$0", to),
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
    if stage != Stage::Compute {
        // There is no group to wait for, nor memory of one to order.
        return Form::statements(if orders_device { "DeviceMemoryBarrier();" } else { "" });
    }
    let memory = match (orders_device, semantics.contains(Semantics::WORKGROUP)) {
        (true, true) => "All",
        (true, false) => "Device",
        (false, _) => "Group",
    };
    let waits = execution.is_some_and(|scope| !matches!(scope, Scope::Subgroup | Scope::Invocation));
    Form::statements(format!("{memory}MemoryBarrier{}();", if waits { "WithGroupSync" } else { "" }))
}
