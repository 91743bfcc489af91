//! Small passes, each for one thing that GLSL, or some version of it, allows only in a narrower form than the IR.

use base::{Diagnostic, Result};
use ir::{Builder, BuiltIn, Effect, Module, Op, Operands, Rewrite, Stage, Type, Value};
use raise::ResourceClass;

use super::Version;
use super::features::{self as f, Features, NEVER};
use super::native::Native;

/// GLSL wants a critical section to begin and end in `main`, outside any branch and before any return. One that does
/// not is widened to the whole shader.
pub fn widen_critical_section(module: &mut Module) -> Result<()> {
    if !raise::has_interlock(module) || has_plain_critical_section(module) {
        return Ok(());
    }
    module.rewrite(|b, inst| {
        Ok(if bounds_critical_section(b.module, b.function[inst].op) {
            Rewrite::Remove
        } else {
            Rewrite::Keep
        })
    })?;
    raise::at_the_end(module, |b| {
        b.raw(spirv::Op::EndInvocationInterlockEXT, Effect::Write, Type::VOID, &[]);
        Ok(())
    })?;
    raise::prepend(module, |b| {
        b.raw(spirv::Op::BeginInvocationInterlockEXT, Effect::Write, Type::VOID, &[]);
        Ok(())
    })
}

fn bounds_critical_section(module: &Module, op: Op) -> bool {
    use spirv::Op as S;
    matches!(
        raise::core_op(module, op),
        Some(S::BeginInvocationInterlockEXT | S::EndInvocationInterlockEXT)
    )
}

fn has_plain_critical_section(module: &Module) -> bool {
    let mut bounds = 0;
    for function in module.functions.values() {
        bounds += function
            .walk()
            .filter(|&inst| bounds_critical_section(module, function[inst].op))
            .count();
    }
    let main = &module.functions[module.entry_points[0].function];
    let outermost = main[main.body]
        .iter()
        .filter(|&&inst| bounds_critical_section(module, main[inst].op))
        .count();
    bounds == 0 || outermost == bounds && main.walk().all(|inst| main[inst].op != Op::Return)
}

/// OpenGL broadcasts within a quad only from a lane that is a constant, so all four are read and one is kept.
pub fn broadcast_from_constants(module: &mut Module) -> Result<()> {
    module.rewrite_only(
        |op| op == Op::QuadBroadcast,
        |b, inst| {
            let (Op::QuadBroadcast, &[value, wanted]) = (b.function[inst].op, b.function.operands(inst)) else {
                return Ok(Rewrite::Keep);
            };
            if wanted.as_const().is_some() {
                return Ok(Rewrite::Keep);
            }
            let first = b.number(0u32);
            let mut kept = b.op(Op::QuadBroadcast, &[value, first]);
            for lane in 1..4u32 {
                let number = b.number(lane);
                let read = b.op(Op::QuadBroadcast, &[value, number]);
                let is_wanted = b.equals_any(wanted, [lane.into()]);
                kept = b.select(is_wanted, read, kept);
            }
            Ok(Rewrite::Replace(kept))
        },
    )
}

/// Picking a texture or a uniform block at run time came late, and ESSL never picks a storage buffer or image so.
pub fn make_indices_constant(module: &mut Module, features: &Features) -> Result<()> {
    let version = features.version;
    // OpenGL wants one index for all the invocations of a draw, and has no word for any other.
    let is_divergent = if version.vulkan {
        Default::default()
    } else {
        raise::picked_divergently(module)
    };
    raise::make_indices_constant(module, |module, global| {
        let has_length = module.fixed_part_count(module.pointer_of(global).pointee).is_some();
        match ResourceClass::of(module, global) {
            _ if version.vulkan && !has_length => false,
            _ if is_divergent[global] => true,
            Some(ResourceClass::StorageBuffer | ResourceClass::StorageTexture) => version.es,
            _ => !features.offers(f::SHADER5),
        }
    })
}

/// A control shader writes only its own vertex, and GLSL wants that said with the very name `gl_InvocationID`.
pub fn index_by_invocation(module: &mut Module) -> Result<()> {
    if module.entry_points[0].stage != Stage::TessellationControl {
        return Ok(());
    }
    module.rewrite(|b, inst| {
        if let (Op::Store, &[place, _]) = (b.function[inst].op, b.function.operands(inst))
            && let Value::Global(output) = b.function.root(place)
            && raise::is_arrayed(b.module, output)
        {
            b.function.operands_mut(inst)[0] = in_own_vertex(b, place);
        }
        Ok(Rewrite::Keep)
    })
}

/// The path to `place` again, with the invocation's index as its first step.
fn in_own_vertex(b: &mut Builder<'_>, place: Value) -> Value {
    let Some((op, operands)) = b.function.definition(place) else { return place };
    let mut operands = Operands::from_slice(operands);
    match operands[0] {
        Value::Global(_) => operands[1] = raise::load_built_in(b, BuiltIn::InvocationId, Type::I32),
        base => operands[0] = in_own_vertex(b, base),
    }
    b.op(op, &operands)
}

/// GLSL interpolates no built-in. ESSL, and GLSL before 4.40, interpolate a whole vector and never one lane.
pub fn choose_interpolants(module: &mut Module, version: Version) -> Result<()> {
    module.rewrite_only(raise::interpolates, |b, inst| {
        let op = b.function[inst].op;
        if !raise::interpolates(op) {
            return Ok(Rewrite::Keep);
        }
        let mut operands = b.function.copy_operands(inst);
        if let Value::Global(input) = b.function.root(operands[0])
            && b.module.globals[input].io.built_in.is_some()
        {
            return Err(Diagnostic::error(b.span, "GLSL cannot interpolate a built-in at a chosen place"));
        }
        if let Some((Op::Element, &[vector, lane])) = b.function.definition(operands[0])
            && b.pointee(vector).is_vector()
            && !version.at_least(440, NEVER)
        {
            operands[0] = vector;
            let whole = b.op(op, &operands);
            return Ok(Rewrite::Replace(b.extract_at(whole, lane)));
        }
        Ok(Rewrite::Keep)
    })
}

/// GLSL loads and stores a cooperative matrix at an array and an index, where SPIR-V has a pointer.
pub fn lower_matrix_transfers(module: &mut Module) -> Result<()> {
    if module.raws.is_empty() {
        return Ok(());
    }
    module.rewrite(|b, inst| {
        let (Op::Raw(raw), &[pointer, ref rest @ ..]) = (b.function[inst].op, b.function.operands(inst)) else {
            return Ok(Rewrite::Keep);
        };
        let (row, count) = match (b.module.raws[raw].core(), rest.len()) {
            (Some(spirv::Op::CooperativeMatrixLoadKHR), 2..) => (Native::LoadMatrix, 2),
            (Some(spirv::Op::CooperativeMatrixStoreKHR), 3..) => (Native::StoreMatrix, 3),
            _ => return Ok(Rewrite::Keep),
        };
        let Some((Op::Element, path)) = b.function.definition(pointer) else { return Ok(Rewrite::Keep) };
        let operands = [path, &rest[..count]].concat();
        // A scope follows where the access is coherent, which GLSL says of the whole buffer.
        if rest.len() > count
            && let Some(global) = b.function.root(pointer).as_global()
            && b.module.pointer_of(global).space == ir::Space::StorageBuffer
        {
            b.module.globals[global].access |= ir::Access::COHERENT;
        }
        Ok(Rewrite::Replace(row.emit(b, b.function[inst].ty, &operands)))
    })
}
