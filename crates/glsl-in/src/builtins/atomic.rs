//! Atomic operations on memory and on images, and barriers.

use base::{Diagnostic, Result};
use ir::{Atomic, Dim, ImageFormat, Op, Operands, Scalar, Scope, Semantics, Space, Value};
use sema::{Arguments, Expr, Lowerer, Shape, Type};

use super::Action;
use super::lower::pointer;
use crate::dialect::{ALWAYS, since, with};
use crate::parser::{Identifier, Parser, ensure};

pub const ALL_MEMORY: Semantics = Semantics::BUFFER.union(Semantics::WORKGROUP).union(Semantics::IMAGE);

pub const fn fence(memory: Scope, kinds: Semantics) -> Action {
    Action::Ordered(Op::Barrier { execution: None, memory, semantics: kinds.union(Semantics::ACQUIRE_RELEASE) })
}

/// `barrier()`, which among control points orders their outputs.
pub fn barrier(is_control: bool, has_memory_model: bool) -> Op {
    let (memory, semantics) = match (is_control, has_memory_model) {
        (false, _) => (Scope::Workgroup, Semantics::WORKGROUP | Semantics::ACQUIRE_RELEASE),
        (true, true) => (Scope::Workgroup, Semantics::OUTPUT | Semantics::ACQUIRE_RELEASE),
        (true, false) => (Scope::Invocation, Semantics::empty()),
    };
    Op::Barrier { execution: Some(Scope::Workgroup), memory, semantics }
}

#[derive(Clone, Copy)]
pub struct AtomicCall {
    op: Op,
    /// How many arguments tell the place: 1 for memory, and for an image 2, or 3 with a sample.
    address: usize,
}

impl Parser<'_> {
    pub(super) fn atomic_call(&mut self, name: Identifier<'_>, arguments: &Arguments) -> Result<Option<Expr>> {
        let (is_image, span) = (name.text.starts_with("image"), name.span);
        let (kind, count) = match name.text.strip_prefix(if is_image { "imageAtomic" } else { "atomic" }) {
            Some("Add") => (Atomic::Add, 1),
            Some("Min") => (Atomic::Min, 1),
            Some("Max") => (Atomic::Max, 1),
            Some("And") => (Atomic::And, 1),
            Some("Or") => (Atomic::Or, 1),
            Some("Xor") => (Atomic::Xor, 1),
            Some("Exchange") => (Atomic::Exchange, 1),
            Some("CompSwap") => (Atomic::CompareExchange, 2),
            Some("Load") => (Atomic::Load, 0),
            Some("Store") => (Atomic::Store, 1),
            _ => return Ok(None),
        };
        let mut passed = Arguments::from_slice(&arguments[..arguments.len().min(1)]);
        let ty = match (passed.first().map(|&it| self.type_of(it)), is_image) {
            (Some(ty @ Type::Numeric(_, Shape::Scalar)), false) => {
                let is_shared = self.space_of(arguments[0]).is_some_and(|it| {
                    matches!(
                        it,
                        Space::StorageBuffer
                            | Space::PhysicalStorageBuffer
                            | Space::Workgroup
                            | Space::TaskPayloadWorkgroupEXT
                    )
                });
                ensure!(is_shared, span, "`{}` needs a variable in a buffer or in shared memory", name.text);
                if kind != Atomic::Load {
                    self.check_writable(arguments[0])?;
                }
                ty
            }
            (Some(ty), true)
                if let Some(image) = self.image_of(ty).filter(|it| it.storage && it.dim != Dim::SubpassData) =>
            {
                self.require(
                    since(420, 320).or("OES_shader_image_atomic ARB_shader_image_load_store"),
                    name.text,
                    span,
                )?;
                let is_word = matches!(
                    image.format,
                    ImageFormat::R32i | ImageFormat::R32ui | ImageFormat::R32f | ImageFormat::R64i | ImageFormat::R64ui
                );
                let is_parameter = self.space_of(arguments[0]).is_none();
                ensure!(
                    is_word || is_parameter,
                    span,
                    "`{}` needs an image with one channel of 32 or 64 bits",
                    name.text
                );
                let wanted = [Type::vector(Scalar::I32, image.coordinate_lanes()), Type::I32];
                for (&argument, &ty) in arguments[1..].iter().zip(&wanted[..1 + usize::from(image.multisampled)]) {
                    passed.push(self.convert(argument, ty)?);
                }
                Type::of(image.scalar)
            }
            _ => return Err(self.no_overload(name, arguments)),
        };
        let (address, is_plain) = (passed.len(), matches!(kind, Atomic::Exchange | Atomic::Load | Atomic::Store));
        let gate = match ty.scalar() {
            Some(Scalar::I32 | Scalar::U32) => ALWAYS,
            Some(Scalar::I64 | Scalar::U64) => {
                with("EXT_shader_atomic_int64 NV_shader_atomic_int64 EXT_shader_image_int64")
            }
            Some(Scalar::F32) if is_image && kind == Atomic::Exchange => ALWAYS,
            Some(Scalar::F32 | Scalar::F64) if is_plain || kind == Atomic::Add => {
                with("EXT_shader_atomic_float EXT_shader_atomic_float2")
            }
            Some(it) if it.is_float() && (is_plain || matches!(kind, Atomic::Add | Atomic::Min | Atomic::Max)) => {
                with("EXT_shader_atomic_float2")
            }
            _ => return Err(self.no_overload(name, arguments)),
        };
        self.require(gate, name.text, span)?;
        let Some((values, controls)) = arguments[address..].split_at_checked(count) else {
            return Err(self.no_overload(name, arguments));
        };
        for &value in values.iter().rev() {
            passed.push(self.convert(value, ty)?);
        }
        let (scope, semantics) = match (controls, kind) {
            ([], Atomic::Load | Atomic::Store) => return Err(self.no_overload(name, arguments)),
            ([], _) => (
                if self.tree.module.vulkan_memory_model { Scope::QueueFamily } else { Scope::Device },
                Semantics::empty(),
            ),
            (&[scope, storage, order, ..], _) if controls.len() == if count == 2 { 5 } else { 3 } => {
                self.require(with("KHR_memory_scope_semantics"), name.text, span)?;
                let scope = scope_numbered(self.known_u32(scope)?).map_err(|it| it.or_at(span))?;
                (scope, Semantics::from_bits_truncate((self.known_u32(storage)? | self.known_u32(order)?) as u16))
            }
            _ => return Err(self.no_overload(name, arguments)),
        };
        let action = Action::Atomic(AtomicCall { op: Op::Atomic(kind, scope, semantics), address });
        self.intrinsic(action, &passed, if kind == Atomic::Store { Type::Void } else { ty }, span).map(Some)
    }
}

fn scope_numbered(number: u32) -> Result<Scope> {
    Scope::ALL
        .get(number as usize)
        .copied()
        .ok_or_else(|| Diagnostic::error(base::Span::NONE, format!("{number} is not a scope")))
}

pub fn lower(l: &mut Lowerer<'_>, call: AtomicCall, arguments: &[Expr]) -> Result<Value> {
    let mut target = pointer(l, arguments[0])?;
    if call.address > 1 {
        let at = l.values(&arguments[1..call.address])?;
        let sample = at.get(1).copied().unwrap_or_else(|| l.b.number(0u32));
        target = l.b.op(Op::TexelPointer, &[target, at[0], sample]);
    }
    // The IR takes the value to compare with last, and the source evaluates it first.
    let mut operands = arguments[call.address..].iter().rev().map(|&it| l.value(it)).collect::<Result<Operands>>()?;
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
