//! Arrays without a template, which the drivers of some Intel GPUs get wrong. A struct around each keeps it a value.
//!
//! ```text
//! array<float, 3> weights;   weights[i]      =>      struct Array { float elements[3]; };
//!                                                    Array weights;   weights.elements[i]
//! ```

use base::Result;
use ir::{Inst, Module, Op, Type, TypeData, Value};

use super::native::Native;
use super::signature::{Role, Signature};
use super::types::Types;
use crate::common::{Context, Form, Inventory, Names, put};

/// Gives a struct's name to each array of data.
pub fn name(module: &Module, inventory: &Inventory, names: &mut Names) {
    for &ty in &inventory.composites {
        let element = module.types.innermost(ty);
        let is_data = !module.types.is_handle(element) && module.types.get(element) != TypeData::RayQuery;
        if module.types.is_array(ty) && is_data {
            names.structs.insert(ty, names.scope.name("Array", ""));
        }
    }
}

/// Declares the struct for the array `ty`, if it has one.
pub fn declare(types: Types<'_>, ty: Type, out: &mut String) -> Result<()> {
    let program = types.program;
    if let Some(name) = program.names.structs.get(&ty)
        && let TypeData::Array { element, length: Some(length) } = program.module.types.get(ty)
    {
        put!(
            out,
            "struct {name} {{\n    {} elements[{}];\n}};\n",
            types.name(element)?,
            program.length(length)
        );
    }
    Ok(())
}

/// The spelling of `inst`, if it picks an element of such a struct.
pub fn spell(context: Context<'_>, signature: &Signature, inst: Inst) -> Option<Form> {
    let types = &context.module.types;
    let operand = context.operand_type(inst, 0);
    let array = if types.is_logical_pointer(operand) { types.pointee(operand) } else { operand };
    if !types.is_array(array) || !context.names.structs.contains_key(&array) {
        return None;
    }
    // The signature declares its own arrays: those of buffers and of vertices, and the clipper's distances.
    let place = context.function.operands(inst)[0];
    let is_declared_otherwise = match (place.as_global(), context.function.definition(place)) {
        (Some(global), _) => !matches!(signature.roles[global], Role::Plain | Role::Unconstructed { .. }),
        (_, Some((Op::Native(row), _))) => Native::of(row) == Native::Argument,
        (_, Some((Op::Member(index), &[Value::Global(whole)]))) => {
            let declared = signature.structs.iter().find(|declared| declared.global == whole);
            declared
                .and_then(|it| it.members.get(index as usize))
                .is_some_and(|&it| signature.attributes[it].is_some())
        }
        _ => false,
    };
    match context.function[inst].op {
        _ if is_declared_otherwise => None,
        Op::Element => Some(Form::postfix("$0.elements[$1]")),
        Op::Extract(_) => Some(Form::postfix("$0.elements[$p]")),
        Op::Insert(_) => Some(Form::statements("$r = $0;\n$r.elements[$p] = $1;")),
        _ => None,
    }
}
