//! Atomic operations on memory and on images, and barriers.

use base::{Diagnostic, Result};
use ir::{Atomic, Dim, ImageFormat, ImageType, Op, Operands, Scalar, Scope, Semantics, Space, Value};
use sema::{Arguments, Expr, Lowerer, Shape, Type};

use super::Action;
use super::lower::pointer;
use crate::context::Context;
use crate::conversion::convert;
use crate::dialect::{ALWAYS, Dialect, Gate, since, with};
use crate::error::ensure;
use crate::expression::access::check_writable;
use crate::expression::call::no_overload;
use crate::interface::Interface;
use crate::program::Program;
use crate::tokens::Identifier;

pub const ALL_MEMORY: Semantics = Semantics::BUFFER.union(Semantics::WORKGROUP).union(Semantics::IMAGE);

pub const fn fence(memory: Scope, kinds: Semantics) -> Action {
    Action::Ordered(Op::Barrier { execution: None, memory, semantics: kinds.union(Semantics::ACQUIRE_RELEASE) })
}

/// `barrier()`, which among control points orders their outputs.
pub fn barrier(stage: ir::Stage, module: &ir::Module) -> Op {
    let (memory, semantics) = match stage {
        ir::Stage::TessellationControl if module.vulkan_memory_model => {
            (Scope::Workgroup, Semantics::OUTPUT | Semantics::ACQUIRE_RELEASE)
        }
        ir::Stage::TessellationControl => (Scope::Invocation, Semantics::empty()),
        _ => (Scope::Workgroup, Semantics::WORKGROUP | Semantics::ACQUIRE_RELEASE),
    };
    Op::Barrier { execution: Some(Scope::Workgroup), memory, semantics }
}

#[derive(Clone, Copy)]
pub struct AtomicCall {
    op: Op,
    /// How many arguments tell the place: 1 for memory, and for an image 2, or 3 with a sample.
    address: usize,
}

/// What follows `atomic` or `imageAtomic` in a name, and how many values the function takes.
pub const OPERATIONS: [(&str, Atomic, usize); 10] = [
    ("Add", Atomic::Add, 1),
    ("Min", Atomic::Min, 1),
    ("Max", Atomic::Max, 1),
    ("And", Atomic::And, 1),
    ("Or", Atomic::Or, 1),
    ("Xor", Atomic::Xor, 1),
    ("Exchange", Atomic::Exchange, 1),
    ("CompSwap", Atomic::CompareExchange, 2),
    ("Load", Atomic::Load, 0),
    ("Store", Atomic::Store, 1),
];

pub fn atomic_call(cx: &mut Context<'_>, name: Identifier<'_>, arguments: &[Expr]) -> Result<Option<Expr>> {
    let is_image = name.text.starts_with("image");
    let span = name.span;
    let suffix = name.text.strip_prefix(if is_image { "imageAtomic" } else { "atomic" });
    let Some(&(_, kind, count)) = suffix.and_then(|suffix| OPERATIONS.iter().find(|it| it.0 == suffix)) else {
        return Ok(None);
    };
    let mut passed = Arguments::from_slice(&arguments[..arguments.len().min(1)]);
    let ty = match (passed.first().map(|&it| cx.program.type_of(it)), is_image) {
        (Some(ty @ Type::Numeric(_, Shape::Scalar | Shape::Vector(_))), false) => {
            check_atomic_memory(cx, name, kind, arguments[0])?;
            ty
        }
        (Some(ty), true)
            if let Some(image) = cx.program.image_of(ty).filter(|it| it.storage && it.dim != Dim::SubpassData) =>
        {
            check_atomic_image(&cx.dialect, &cx.program, &cx.interface, name, image, arguments[0])?;
            let wanted = [Type::vector(Scalar::I32, image.coordinate_lanes()), Type::I32];
            for (&argument, &ty) in arguments[1..].iter().zip(&wanted[..1 + usize::from(image.multisampled)]) {
                passed.push(convert(&cx.dialect, &mut cx.program, argument, ty)?);
            }
            match image.format {
                ImageFormat::Rg16f => Type::vector(Scalar::F16, 2),
                ImageFormat::Rgba16f => Type::vector(Scalar::F16, 4),
                _ => Type::of(image.scalar),
            }
        }
        _ => return Err(no_overload(&cx.names, &cx.program, name, arguments)),
    };
    let address = passed.len();
    let gate = gate(kind, ty);
    if ty.shape() != Shape::Scalar {
        cx.program.tree.module.note_spirv_only("an atomic operation on a vector", span);
    }
    let Some((gate, (values, controls))) = gate.zip(arguments[address..].split_at_checked(count)) else {
        return Err(no_overload(&cx.names, &cx.program, name, arguments));
    };
    let is_core = is_image && kind == Atomic::Exchange && ty == Type::F32;
    cx.dialect.require(if is_core { ALWAYS } else { gate }, name.text, span)?;
    for &value in values.iter().rev() {
        passed.push(convert(&cx.dialect, &mut cx.program, value, ty)?);
    }
    let Some(op) = atomic_op(&cx.dialect, &mut cx.program, name, kind, controls)? else {
        return Err(no_overload(&cx.names, &cx.program, name, arguments));
    };
    let result = if kind == Atomic::Store { Type::Void } else { ty };
    cx.program
        .intrinsic(Action::Atomic(AtomicCall { op, address }), &passed, result, span)
        .map(Some)
}

fn check_atomic_memory(cx: &mut Context<'_>, name: Identifier<'_>, kind: Atomic, place: Expr) -> Result<()> {
    let shared = [Space::StorageBuffer, Space::PhysicalStorageBuffer, Space::Workgroup, Space::TaskPayloadWorkgroupEXT];
    let is_shared = cx
        .interface
        .space_of(&cx.program, place)
        .is_some_and(|space| shared.contains(&space));
    ensure!(is_shared, name.span, "`{}` needs a variable in a buffer or in shared memory", name.text);
    if kind == Atomic::Load { Ok(()) } else { check_writable(cx, place) }
}

fn check_atomic_image(
    dialect: &Dialect,
    program: &Program,
    interface: &Interface,
    name: Identifier<'_>,
    image: ImageType,
    argument: Expr,
) -> Result<()> {
    use ImageFormat as F;
    dialect.require(
        since(420, 320).or("OES_shader_image_atomic ARB_shader_image_load_store"),
        name.text,
        name.span,
    )?;
    let is_parameter = interface.space_of(program, argument).is_none();
    let fits = is_parameter
        || matches!(image.format, F::R32i | F::R32ui | F::R32f | F::R64i | F::R64ui)
        || matches!(image.format, F::Rg16f | F::Rgba16f) && dialect.has("NV_shader_atomic_fp16_vector");
    ensure!(fits, name.span, "`{}` needs an image with one channel of 32 or 64 bits", name.text);
    Ok(())
}

/// The operation, with the scope and semantics that the last arguments give. `None` if there are too few or many.
fn atomic_op(
    dialect: &Dialect,
    program: &mut Program,
    name: Identifier<'_>,
    kind: Atomic,
    controls: &[Expr],
) -> Result<Option<Op>> {
    // A scope, and a storage and an order. A comparing exchange has those two again, for when it fails.
    let explicit_count = if kind == Atomic::CompareExchange { 5 } else { 3 };
    let (scope, semantics) = match (controls, kind) {
        ([], Atomic::Load | Atomic::Store) => return Ok(None),
        ([], _) if program.tree.module.vulkan_memory_model => (Scope::QueueFamily, Semantics::empty()),
        ([], _) => (Scope::Device, Semantics::empty()),
        (&[scope, storage, order, ..], _) if controls.len() == explicit_count => {
            dialect.require(with("KHR_memory_scope_semantics"), name.text, name.span)?;
            let scope = scope_numbered(program.known_u32(scope)?).map_err(|it| it.or_at(name.span))?;
            let bits = program.known_u32(storage)? | program.known_u32(order)?;
            (scope, Semantics::from_bits_truncate(bits as u16))
        }
        _ => return Ok(None),
    };
    Ok(Some(Op::Atomic(kind, scope, semantics)))
}

/// What makes `kind` available on memory that holds a `ty`, if anything does.
fn gate(kind: Atomic, ty: Type) -> Option<Gate> {
    let scalar = ty.scalar().filter(|scalar| !scalar.is_small_float())?;
    if let Shape::Vector(lanes) = ty.shape() {
        let exists = scalar == Scalar::F16
            && lanes != 3
            && matches!(kind, Atomic::Add | Atomic::Min | Atomic::Max | Atomic::Exchange);
        return exists.then_some(with("NV_shader_atomic_fp16_vector"));
    }
    let is_basic = matches!(kind, Atomic::Exchange | Atomic::Load | Atomic::Store | Atomic::Add);
    Some(match scalar {
        Scalar::I32 | Scalar::U32 => ALWAYS,
        Scalar::I64 | Scalar::U64 => with("EXT_shader_atomic_int64 NV_shader_atomic_int64 EXT_shader_image_int64"),
        Scalar::F32 | Scalar::F64 if is_basic => with("EXT_shader_atomic_float EXT_shader_atomic_float2"),
        _ if scalar.is_float() && (is_basic || matches!(kind, Atomic::Min | Atomic::Max)) => {
            with("EXT_shader_atomic_float2")
        }
        _ => return None,
    })
}

fn scope_numbered(number: u32) -> Result<Scope> {
    Scope::ALL
        .get(number as usize)
        .copied()
        .ok_or_else(|| Diagnostic::error(base::Span::NONE, format!("{number} is not a scope")))
}

pub fn lower(l: &mut Lowerer<'_>, call: AtomicCall, arguments: &[Expr], ty: ir::Type) -> Result<Value> {
    let mut target = pointer(l, arguments[0])?;
    if call.address > 1 {
        let at = l.values(&arguments[1..call.address])?;
        let sample = at.get(1).copied().unwrap_or_else(|| l.b.number(0u32));
        let operands = [target, at[0], sample];
        let texel = if ty.is_vector() {
            l.b.module.types.pointer(ty, Space::Image, None)
        } else {
            l.b.result_type(Op::TexelPointer, &operands)
        };
        target = l.b.emit(Op::TexelPointer, texel, &operands);
    }
    // The IR takes the value to compare with last, and the source evaluates it first.
    let mut operands = arguments[call.address..]
        .iter()
        .rev()
        .map(|&it| l.value(it))
        .collect::<Result<Operands>>()?;
    operands.push(target);
    operands.reverse();
    Ok(l.b.op(call.op, &operands))
}

pub fn lower_barrier(l: &mut Lowerer<'_>, arguments: &[Expr]) -> Result<Value> {
    let numbers: Option<Vec<u32>> = l.values(arguments)?.iter().map(|&it| l.b.module.as_u32(it)).collect();
    let Some(&[ref execution @ .., memory, storage, order]) = numbers.as_deref() else {
        return Err(Diagnostic::error(l.b.span, "the scopes and semantics of a barrier must be constants"));
    };
    let execution = execution.first().map(|&it| scope_numbered(it)).transpose()?;
    let semantics = Semantics::from_bits_truncate((storage | order) as u16);
    Ok(l.b.op(Op::Barrier { execution, memory: scope_numbered(memory)?, semantics }, &[]))
}
