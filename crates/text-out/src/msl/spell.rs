//! Spells single instructions in MSL.

use base::Result;
use ir::{Global, Inst, Op, Raw, Scalar, Type, Value};

use super::dialect::Msl;
use super::native::Native;
use super::resources::{is_array, is_buffer};
use super::synchronization::subgroup;
use super::{plain_arrays, rays};
use crate::common::{Context, Form, Precedence, cannot_spell, common_function, is_saturation, spell_operator};

impl Msl<'_> {
    pub fn spell_instruction(&mut self, context: Context<'_>, inst: Inst) -> Result<Form> {
        let ir::InstData { op, ty, .. } = context.function[inst];
        if let Some(name) = precise_function(context, inst) {
            return Ok(Form::postfix(precise_call(context, inst, name)));
        } else if is_saturation(context, inst) {
            return Ok(Form::postfix("saturate($0)"));
        } else if let Some(name) = function_name(op, ty) {
            return Ok(Form::call(name));
        } else if self.types.options.plain_arrays
            && let Some(form) = plain_arrays::spell(context, &self.types.raised.signature, inst)
        {
            return Ok(form);
        }
        let from = context.operand_type(inst, 0);
        let uint = |index| context.cast_operand(inst, index, Type::U32, "uint");
        Ok(match op {
            Op::Native(row) => Native::of(row).form(),
            Op::And if ty.is_bool() => Form::Binary("&&", Precedence::Logical),
            Op::Or if ty.is_bool() => Form::Binary("||", Precedence::Logical),
            Op::Mod => Form::postfix("$t(($0 % $1 + $1) % $1)"),
            Op::Select if from.is_vector() => Form::postfix("select($2, $1, $0)"),
            Op::Select if context.module.types.is_logical_pointer(ty) => Form::prefix("*($0 ? &$1 : &$2)"),
            Op::Construct if ty.scalar().is_none() => Form::postfix("$t{$*}"),
            Op::Bitcast => bitcast(from, ty),
            Op::FindLsb => Form::postfix("select(ctz($0), $t(-1), $0 == $t(0))"),
            Op::FindMsb => find_msb(ty),
            Op::BitFieldExtract => Form::postfix(format!("extract_bits($0, {}, {})", uint(1), uint(2))),
            Op::BitFieldInsert => Form::postfix(format!("insert_bits($0, $1, {}, {})", uint(2), uint(3))),
            Op::Ldexp => {
                let integers = ty.with_scalar(Scalar::I32);
                let exponent = context.cast_operand(inst, 1, integers, &self.types.name(integers)?);
                Form::postfix(format!("ldexp($0, {exponent})"))
            }
            Op::Exponent => Form::statements("frexp($0, $r);"),
            Op::Significand => {
                let integers = self.types.name(ty.with_scalar(Scalar::I32))?;
                Form::statements(format!("{{ {integers} scratch; $r = frexp($0, scratch); }}"))
            }
            Op::PackHalf2x16 => Form::postfix("as_type<uint>(half2($0))"),
            Op::UnpackHalf2x16 => Form::postfix("float2(as_type<half2>($0))"),
            Op::NonUniform => Form::Transparent,
            Op::Demote => {
                // Before that, the thread may stop, and its neighbours' derivatives with it.
                self.types.options.require("demoting to a helper invocation", [(2, 3); 2])?;
                Form::statements("discard_fragment();")
            }
            Op::Discard => Form::statements(format!("discard_fragment();\n{}", self.plain_return(context))),
            Op::Return if context.function.operands(inst).is_empty() => Form::statements(self.plain_return(context)),
            Op::Call(callee) => self.call(context, inst, callee),
            Op::Element if let Some(form) = self.pick_resource(context, inst) => form,
            Op::Atomic(atomic, ..) => self.atomic(context, inst, atomic)?,
            Op::Barrier { execution, memory, semantics } => self.barrier(execution, memory, semantics),
            Op::Dereference => Form::prefix("*$0"),
            Op::Raw(raw) => self.raw(context, inst, raw)?,
            _ if let Some(form) = spell_operator(context, inst) => narrowed(form, op, ty),
            _ if let Some(form) = subgroup(context, inst) => self.simd(form)?,
            _ => return Err(cannot_spell(context, inst, "MSL")),
        })
    }

    /// The statement that leaves the function, whatever it gives.
    fn plain_return(&self, context: Context<'_>) -> String {
        let entry = &context.module.functions[context.module.entry_points[0].function];
        match self.types.raised.signature.interface.result {
            Some(result) if std::ptr::eq(context.function, entry) => {
                format!("return {};", context.names.globals[result])
            }
            _ if context.function.result == Type::VOID => "return;".into(),
            _ => "return {};".into(),
        }
    }

    /// A call, which also hands on what the callee needs of the entry point's.
    fn call(&self, context: Context<'_>, inst: Inst, callee: ir::FunctionId) -> Form {
        let mut template = format!("{}($*", context.names.functions[callee]);
        let mut separator = if context.function.operands(inst).is_empty() { "" } else { ", " };
        for &global in &self.arguments[callee] {
            template.extend([separator, &context.names.globals[global]]);
            separator = ", ";
        }
        template.push(')');
        Form::postfix(template)
    }

    /// The spelling of a step into an array of resources, where it is not that of any other array.
    fn pick_resource(&self, context: Context<'_>, inst: Inst) -> Option<Form> {
        let module = context.module;
        let global = resource_of(context, context.function.operands(inst)[0])?;
        let holds_pointers = is_buffer(module, global) && is_array(module, global);
        if self.types.raised.signature.entries[global].is_some() && is_array(module, global) {
            Some(if holds_pointers {
                Form::prefix("*$0[$1].value")
            } else {
                Form::postfix("$0[$1].value")
            })
        } else {
            holds_pointers.then(|| Form::prefix("*$0[$1]"))
        }
    }

    fn raw(&self, context: Context<'_>, inst: Inst, raw: Raw) -> Result<Form> {
        use spirv::Op as S;
        let takes_places = context.module.types.is_logical_pointer(context.operand_type(inst, 0));
        match context.module.raws[raw].core() {
            // The attributes of the resources make the whole shader the critical section.
            Some(S::BeginInvocationInterlockEXT | S::EndInvocationInterlockEXT) => Ok(Form::statements("")),
            Some(S::PtrEqual) if takes_places => Ok(Form::Expression("&$0 == &$1".into(), Precedence::Comparison)),
            Some(S::PtrNotEqual) if takes_places => Ok(Form::Expression("&$0 != &$1".into(), Precedence::Comparison)),
            Some(S::ImageSparseTexelsResident) => Ok(Form::call("bool")),
            Some(S::GroupNonUniformQuadAllKHR) => self.simd(Form::postfix("quad_all($0)")),
            Some(S::GroupNonUniformQuadAnyKHR) => self.simd(Form::postfix("quad_any($0)")),
            Some(op) if let Some(form) = rays::spell(context, inst, op) => Ok(form),
            _ => Err(cannot_spell(context, inst, "MSL")),
        }
    }
}

/// The global that `place` is, by itself or in an argument buffer.
fn resource_of(context: Context<'_>, place: Value) -> Option<Global> {
    match context.function.definition(place) {
        Some((Op::Native(row), &[_, member])) if Native::of(row) == Native::Argument => member.as_global(),
        _ => place.as_global(),
    }
}

/// Counts down from the highest bit. In a negative number it is the highest zero that is wanted.
fn find_msb(ty: Type) -> Form {
    let top = ty.scalar().map_or(0, |scalar| scalar.bits() - 1);
    let bits = if ty.is_signed() { "max($0, $t(~$0))" } else { "$0" };
    Form::postfix(format!("$t($t({top}) - clz({bits}))"))
}

/// The function in `precise::` for what fast math gets wrong: NaNs, a large argument of `tanh`, the axes of `atan2`.
fn precise_function(context: Context<'_>, inst: Inst) -> Option<&'static str> {
    Some(match context.function[inst].op {
        Op::MinNumber => "min",
        Op::MaxNumber => "max",
        Op::ClampNumber if is_saturation(context, inst) => "saturate",
        Op::ClampNumber => "clamp",
        Op::Tanh => "tanh",
        Op::Atan2 => "atan2",
        _ => return None,
    })
}

/// That namespace has functions only for 32-bit floats.
fn precise_call(context: Context<'_>, inst: Inst, name: &str) -> String {
    let ty = context.function[inst].ty;
    let wide = ty.with_scalar(Scalar::F32);
    let wide_name = ["float", "float2", "float3", "float4"][ty.lanes() as usize - 1];
    let count = if is_saturation(context, inst) {
        1
    } else {
        context.function.operands(inst).len()
    };
    let arguments: Vec<String> = (0..count)
        .map(|index| context.cast_operand(inst, index, wide, wide_name))
        .collect();
    let call = format!("precise::{name}({})", arguments.join(", "));
    if ty == wide { call } else { format!("$t({call})") }
}

/// C++ widens small integers to `int` in arithmetic, which a cast undoes.
fn narrowed(form: Form, op: Op, ty: Type) -> Form {
    let is_small = ty.is_scalar() && ty.is_integer() && ty.scalar().is_some_and(|scalar| scalar.bits() < 32);
    match form {
        Form::Binary(operator, _) if is_small => Form::postfix(format!("$t($0 {operator} $1)")),
        Form::Expression(text, _) if is_small && matches!(op, Op::Negate | Op::Not) => {
            Form::postfix(format!("$t({text})"))
        }
        _ => form,
    }
}

/// A type without a scalar is a device address here.
fn bitcast(from: Type, to: Type) -> Form {
    Form::postfix(match (from.scalar(), to.scalar()) {
        (None, Some(_)) if to == Type::of(Scalar::U64) => "reinterpret_cast<ulong>($0)",
        (None, Some(_)) => "as_type<$t>(reinterpret_cast<ulong>($0))",
        (Some(_), None) if from != Type::of(Scalar::U64) => "reinterpret_cast<$t>(as_type<ulong>($0))",
        (_, None) => "reinterpret_cast<$t>($0)",
        _ if from.is_integer() && to.is_integer() && from.lanes() == to.lanes() => "$t($0)",
        _ => "as_type<$t>($0)",
    })
}

fn function_name(op: Op, ty: Type) -> Option<&'static str> {
    Some(match op {
        Op::Rem if ty.is_float() => "fmod",
        Op::MulHigh => "mulhi",
        Op::Mix => "mix",
        Op::Fma => "fma",
        Op::RoundEven => "rint",
        Op::Fract => "fract",
        Op::InverseSqrt => "rsqrt",
        Op::BitCount => "popcount",
        Op::BitReverse => "reverse_bits",
        Op::PackSnorm4x8 => "pack_float_to_snorm4x8",
        Op::PackUnorm4x8 => "pack_float_to_unorm4x8",
        Op::PackSnorm2x16 => "pack_float_to_snorm2x16",
        Op::PackUnorm2x16 => "pack_float_to_unorm2x16",
        Op::UnpackSnorm4x8 => "unpack_snorm4x8_to_float",
        Op::UnpackUnorm4x8 => "unpack_unorm4x8_to_float",
        Op::UnpackSnorm2x16 => "unpack_snorm2x16_to_float",
        Op::UnpackUnorm2x16 => "unpack_unorm2x16_to_float",
        Op::Ddx => "dfdx",
        Op::Ddy => "dfdy",
        _ => return common_function(op),
    })
}
