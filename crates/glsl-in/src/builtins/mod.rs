//! Built-in functions and variables: their tables, the checking of calls, and their lowering.

pub mod atomic;
pub mod cooperative;
pub mod functions;
mod integer;
mod long_vectors;
pub mod lower;
mod partitioned;
mod raw;
mod small_floats;
#[cfg(test)]
mod snapshot;
pub mod texture;
pub mod variable_table;
pub mod variables;

use base::{Result, Span};
use ir::{Op, Scalar, Space, TypeData};
pub use lower::{Action, Intrinsics};
use sema::{Arguments, Base, Direction, Domain, Expr, ExprKind, Instance, Rules, Shape, Type};

use crate::body::Body;
use crate::builtins::atomic::atomic_call;
use crate::builtins::cooperative::cooperative_call;
use crate::builtins::integer::{integer_dot_call, packing_call};
use crate::builtins::long_vectors::LongVectors;
use crate::builtins::partitioned::partitioned_call;
use crate::builtins::raw::RawCall;
use crate::builtins::small_floats::{bfloat_dot, small_float_call};
use crate::builtins::texture::footprint::footprint_call;
use crate::builtins::texture::texture_call;
use crate::context::Context;
use crate::conversion::convert;
use crate::dialect::{Dialect, only, since, stages, with};
use crate::error::{ensure, error};
use crate::expression::call::{no_overload, pass_argument, passing_rank};
use crate::interface::Interface;
use crate::program::Program;
use crate::tokens::Identifier;

/// The checker's side of `sema`'s notation for signatures.
struct Fitting<'a> {
    dialect: &'a Dialect,
    program: &'a Program,
    first: Option<Type>,
}

impl Rules for Fitting<'_> {
    fn common_base(&self, a: Base, b: Base) -> Option<Base> {
        self.dialect.common_scalar(a.scalar, b.scalar).map(Base::from)
    }

    fn common_shape(&self, a: Shape, b: Shape) -> Option<Shape> {
        (a == b).then_some(a)
    }

    fn settle(&self, base: Base, domain: Domain) -> Option<Base> {
        let fits = |&to: &Scalar| domain.contains(to) && self.dialect.scalar_rank(base.scalar, to).is_some();
        [base.scalar, Scalar::I32, Scalar::U32, Scalar::F32, Scalar::F64]
            .into_iter()
            .find(fits)
            .map(Base::from)
    }

    /// `a` is an acceleration structure, `q` a ray query, `h` and `e` the hit objects of NV and of EXT, `i` an image and
    /// `r` an array. Any other letter stands for the type of the first argument.
    fn named(&self, name: u8, argument: Option<Type>) -> Option<Type> {
        let program = self.program;
        let is_opaque = |ty, op| program.opaque_data(ty).is_some_and(|data| data.op == op);
        match name {
            b'a' => argument.filter(|&it| program.object_data(it) == Some(TypeData::AccelerationStructure)),
            b'q' => argument.filter(|&it| program.object_data(it) == Some(TypeData::RayQuery)),
            b'h' => argument.filter(|&it| is_opaque(it, spirv::Op::TypeHitObjectNV)),
            b'e' => argument.filter(|&it| is_opaque(it, spirv::Op::TypeHitObjectEXT)),
            b'i' => argument.filter(|&it| program.image_of(it).is_some()),
            b'r' => argument.filter(|it| matches!(it, Type::Array(_))),
            _ => self.first,
        }
    }

    fn lanes(&self, _: u8) -> u32 {
        0
    }
}

/// `None` if no built-in function has that name.
pub fn built_in_call(cx: &mut Context<'_>, name: Identifier<'_>, arguments: &Arguments) -> Result<Option<Expr>> {
    let Some((gate, overloads)) = functions::function_named(name.text) else {
        return rowless_call(cx, name, arguments);
    };
    cx.dialect.require(gate, name.text, name.span)?;
    if name.text == "dot"
        && let Some(call) = bfloat_dot(&mut cx.program, arguments, name.span)?
    {
        return Ok(Some(call));
    }
    let mut types: smallvec::SmallVec<[Type; 6]> = arguments.iter().map(|&it| cx.program.type_of(it)).collect();
    let long_vectors = LongVectors::disguise(&cx.program, name.text, &mut types);
    let rules = Fitting { dialect: &cx.dialect, program: &cx.program, first: types.first().copied() };
    let fitting = overloads.iter().filter_map(|(signature, action)| {
        let instance = signature.instantiate(&types, &rules)?;
        let cost = |(&given, &(wanted, direction))| {
            passing_rank(&cx.dialect, &cx.program, given, wanted, direction).map(|it| it as u32)
        };
        Some((types.iter().zip(&instance.parameters).map(cost).sum::<Option<u32>>()?, instance, *action))
    });
    let Some((_, mut instance, action)) = fitting.min_by_key(|it| it.0) else {
        return Err(no_overload(&cx.names, &cx.program, name, arguments));
    };
    if let Some(long_vectors) = long_vectors {
        long_vectors.restore(&mut cx.program, &mut instance, action);
    }
    let mut passed = Arguments::new();
    for (&argument, &(ty, direction)) in arguments.iter().zip(&instance.parameters) {
        passed.push(pass_argument(cx, argument, ty, direction)?);
    }
    finish_call(cx, name, action, passed, &instance).map(Some)
}

/// The built-in functions that have no row in the table.
fn rowless_call(cx: &mut Context<'_>, name: Identifier<'_>, arguments: &Arguments) -> Result<Option<Expr>> {
    let families = [
        atomic_call,
        texture_call,
        cooperative_call,
        small_float_call,
        partitioned_call,
        footprint_call,
        packing_call,
        integer_dot_call,
    ];
    for family in families {
        if let Some(call) = family(cx, name, arguments)? {
            return Ok(Some(call));
        }
    }
    irregular_call(&cx.dialect, &mut cx.program, &cx.body, name, arguments)
}

/// Checks what a signature cannot say.
fn finish_call(
    cx: &mut Context<'_>,
    name: Identifier<'_>,
    mut action: Action,
    mut arguments: Arguments,
    instance: &Instance,
) -> Result<Expr> {
    let span = name.span;
    let last = arguments.len().saturating_sub(1);
    // A bit for each argument that is passed as a place.
    let mut places = 0u64;
    for (index, &(_, direction)) in instance.parameters.iter().enumerate() {
        if direction != Direction::In {
            places |= 1 << index;
        }
    }
    match action {
        Action::Lanewise(op) => {
            if instance.result.scalar().is_some_and(Scalar::is_integer) {
                cx.dialect.require(since(130, 300), name.text, span)?;
            }
            return cx.program.operation(op, &arguments, instance.result, span);
        }
        Action::Pick if !instance.result.scalar().is_some_and(Scalar::is_float) => {
            cx.dialect.require(since(450, 310).or("EXT_shader_integer_mix"), "mix", span)?;
        }
        Action::Apply(Op::BitCount | Op::FindLsb | Op::FindMsb) => {
            let own = cx.program.type_of(arguments[0]);
            let signed = cx.program.scalar_of(own).map_or(Scalar::I32, Scalar::to_signed);
            let ty = cx.program.with_scalar(own, signed);
            return cx.program.intrinsic(action, &arguments, ty, span);
        }
        Action::Apply(Op::BitFieldExtract | Op::BitFieldInsert) => {
            for bits in &mut arguments[last - 1..] {
                *bits = cx.program.cast(*bits, Type::I32)?;
            }
        }
        Action::Interpolate(_) | Action::Extended("SPV_AMD_shader_explicit_vertex_parameter", _) => {
            ensure!(
                cx.interface.space_of(&cx.program, arguments[0]) == Some(Space::Input),
                span,
                "`{}` needs an input of the stage",
                name.text
            );
        }
        Action::Ordered(Op::Subgroup(_, ir::Scan::Clustered)) => {
            let size = cx.program.constant(arguments[1])?;
            let size = cx.program.tree.module.as_u32(size);
            ensure!(
                size.is_none_or(u32::is_power_of_two),
                span,
                "the size of a cluster must be a power of two"
            );
        }
        Action::Query(op) => {
            cx.program.constant(arguments[1])?;
            arguments[1] = cx.program.cast(arguments[1], Type::I32)?;
            // Those that give an array have a third parameter for it.
            action = if arguments.len() == 3 {
                Action::Written(op, places)
            } else {
                Action::Spirv(op)
            };
        }
        Action::Written(op, _) => action = Action::Written(op, places),
        Action::Located(op, space) => {
            if matches!(op, spirv::Op::TraceNV | spirv::Op::ExecuteCallableNV) {
                cx.program.constant(arguments[last])?;
            } else {
                let index = locate_operand(op, &mut arguments);
                let variable = variable_at_location(&mut cx.program, &mut cx.interface, arguments[index], space)?;
                arguments[index] = cx.program.mention(variable, span)?;
                places |= 1 << index;
            }
            action = Action::Spirv(op);
        }
        Action::Terminate(_) => {
            let payload = cx
                .interface
                .globals
                .iter()
                .find(|global| global.space == Space::TaskPayloadWorkgroupEXT);
            if let Some(variable) = payload.and_then(|global| global.variable) {
                arguments.push(cx.program.mention(variable, span)?);
            }
        }
        Action::Spirv(spirv::Op::EmitStreamVertex | spirv::Op::EndStreamPrimitive) => {
            cx.program.constant(arguments[0])?;
        }
        _ => {}
    }
    if let Action::Spirv(op) = action {
        action = raw_action(&mut cx.program, op, arguments.len(), places);
    }
    cx.program.intrinsic(action, &arguments, instance.result, span)
}

/// A core instruction with so many operands, of which `places` marks the pointers.
fn raw_action(program: &mut Program, op: spirv::Op, count: usize, places: u64) -> Action {
    let data = ir::RawData {
        set: "".into(),
        opcode: op.0,
        operands: vec![ir::RawOperand::Value; count],
        effect: ir::Effect::Write,
    };
    Action::Raw(program.tree.module.raws.push(data), places)
}

/// Puts the argument that is a location where the instruction has its operand, and tells where that is.
fn locate_operand(op: spirv::Op, arguments: &mut [Expr]) -> usize {
    let index = match op {
        spirv::Op::HitObjectRecordFromQueryEXT => return 3,
        // Hints for reordering stand before the location in a call, and after it in an instruction.
        spirv::Op::HitObjectReorderExecuteShaderEXT => 1,
        spirv::Op::HitObjectTraceReorderExecuteEXT => 11,
        spirv::Op::HitObjectTraceMotionReorderExecuteEXT => 12,
        _ => arguments.len() - 1,
    };
    arguments[index..].rotate_right(1);
    index
}

/// The payload or the like at a location.
fn variable_at_location(
    program: &mut Program,
    interface: &mut Interface,
    location: Expr,
    space: Space,
) -> Result<sema::Variable> {
    let span = program.tree[location].span;
    let location = program.known_u32(location)?;
    let incoming = match space {
        Space::RayPayloadKHR => Space::IncomingRayPayloadKHR,
        Space::CallableDataKHR => Space::IncomingCallableDataKHR,
        other => other,
    };
    let find = |space| {
        interface
            .globals
            .iter()
            .position(|it| it.space == space && program.tree.module.globals[it.handle].io.location == Some(location))
    };
    let Some(index) = find(space).or_else(|| find(incoming)) else {
        return error(
            span,
            format!("nothing that this call could pass is declared with `layout(location = {location})`"),
        );
    };
    Ok(interface.variable_of(program, index, span))
}

/// The functions whose arguments no signature describes.
fn irregular_call(
    dialect: &Dialect,
    program: &mut Program,
    body: &Body,
    name: Identifier<'_>,
    arguments: &Arguments,
) -> Result<Option<Expr>> {
    let span = name.span;
    Ok(Some(match (name.text, &arguments[..]) {
        ("nonuniformEXT", &[operand]) => {
            dialect.require(with("EXT_nonuniform_qualifier"), name.text, span)?;
            non_uniform(program, operand, span)?
        }
        ("debugPrintfEXT", &[format, ref values @ ..]) if program.type_of(format) == Type::String => {
            dialect.require(with("EXT_debug_printf"), name.text, span)?;
            ensure!(
                values.iter().all(|&it| program.type_of(it).base().is_some()),
                span,
                "only numbers can be printed"
            );
            program.intrinsic(Action::Print, arguments, Type::Void, span)?
        }
        ("colorAttachmentReadEXT", &[attachment, ref sample @ ..])
            if let Some(image) = program.image_of(program.type_of(attachment))
                && image.dim == ir::Dim::TileImageDataEXT
                && sample.len() <= 1 =>
        {
            let mut call = RawCall::new(spirv::Op::ColorAttachmentReadEXT, &[attachment]);
            if let &[sample] = sample {
                call = call.values(&[convert(dialect, program, sample, Type::I32)?]);
            }
            call.giving(program, Type::vector(image.scalar, 4), span)?
        }
        ("barrier", []) => {
            dialect.require(only(stages::CONTROL | stages::WORKGROUPS), name.text, span)?;
            let is_control = dialect.is_in(stages::CONTROL);
            let is_in_main = body.function.is_some_and(|it| program.tree.functions[it].name == "main");
            let is_plain = is_in_main && body.is_unconditional();
            ensure!(
                is_plain || !is_control,
                span,
                "in this stage `barrier` must be in `main`, outside control flow"
            );
            let barrier = atomic::barrier(dialect.stage, &program.tree.module);
            program.intrinsic(Action::Ordered(barrier), &[], Type::Void, span)?
        }
        _ => return Ok(None),
    }))
}

/// An element of an array of resources stays a place, so the mark goes on its index.
fn non_uniform(program: &mut Program, operand: Expr, span: Span) -> Result<Expr> {
    let ty = program.type_of(operand);
    match program.tree[operand].kind {
        ExprKind::Index(array, index) if ty.base().is_none() => {
            let index = non_uniform(program, index, span)?;
            program.tree.add(ExprKind::Index(array, index), ty, span)
        }
        ExprKind::Intrinsic(row, parts) if program.is_opaque(ty) => {
            let mut parts = Arguments::from_slice(&program.tree.exprs[parts]);
            for part in &mut parts {
                *part = non_uniform(program, *part, span)?;
            }
            let parts = program.tree.list(&parts);
            program.tree.add(ExprKind::Intrinsic(row, parts), ty, span)
        }
        _ if ty.base().is_none() || ty.shape().is_matrix() => Ok(operand),
        _ => program.intrinsic(Action::Apply(Op::NonUniform), &[operand], ty, span),
    }
}
