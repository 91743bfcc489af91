//! Calls that are one SPIR-V instruction for which the IR has no operation.

use base::{Result, Span};
use ir::{Access, Effect, Op, Operands, RawData, RawOperand, Scope, Space, Value};
use sema::{Arguments, Expr, ExprKind, Function, Lowerer, Type, UpdateForm};
use spirv::MemoryAccess;

use super::Action;
use super::lower::{is_place, pointer};
use crate::context::Context;
use crate::expression::access::check_writable;
use crate::program::Program;

/// An instruction whose operands are being listed.
pub struct RawCall {
    data: RawData,
    arguments: Arguments,
    /// A bit for each argument that is passed as a pointer.
    places: u64,
}

/// Which way data goes between a buffer and a value.
#[derive(Clone, Copy, PartialEq)]
pub enum Transfer {
    Load,
    Store,
}

impl RawCall {
    /// Starts with `values` as its operands.
    pub fn new(op: spirv::Op, values: &[Expr]) -> Self {
        let data = RawData { set: "".into(), opcode: op.0, operands: Vec::new(), effect: Effect::Write };
        Self { data, arguments: Arguments::new(), places: 0 }.values(values)
    }

    pub fn with_effect(mut self, effect: Effect) -> Self {
        self.data.effect = effect;
        self
    }

    /// Each is a value, or the name of a function.
    pub fn values(mut self, values: &[Expr]) -> Self {
        self.data.operands.extend(values.iter().map(|_| RawOperand::Value));
        self.arguments.extend_from_slice(values);
        self
    }

    pub fn pointer(mut self, place: Expr) -> Self {
        self.places |= 1 << self.arguments.len();
        self.values(&[place])
    }

    pub fn operand(mut self, operand: RawOperand) -> Self {
        self.data.operands.push(operand);
        self
    }

    pub fn literal(self, word: u32) -> Self {
        self.operand(RawOperand::Literal(word))
    }

    /// Adds what the qualifiers and the space of `buffer` ask of an access to it.
    pub fn memory_operands(self, cx: &mut Context<'_>, buffer: Expr, transfer: Transfer) -> Self {
        /// What the extensions for cooperative types demand of a start in memory.
        const ALIGNMENT: u32 = 16;
        let space = cx.interface.space_of(&cx.program, buffer);
        let is_address = space == Some(Space::PhysicalStorageBuffer);
        // Outside Vulkan's memory model the variable says it all.
        let access = cx.program.access_of(buffer);
        let scope = match space {
            _ if !cx.program.tree.module.vulkan_memory_model => None,
            Some(Space::Workgroup) => Some(Scope::Workgroup),
            _ => access
                .intersects(Access::COHERENT | Access::VOLATILE)
                .then_some(cx.interface.coherence),
        };
        let coherent = match transfer {
            Transfer::Load => MemoryAccess::MakePointerVisible,
            Transfer::Store => MemoryAccess::MakePointerAvailable,
        };
        let flags = [
            (MemoryAccess::Volatile, scope.is_some() && access.contains(Access::VOLATILE)),
            (MemoryAccess::Aligned, is_address),
            (coherent, scope.is_some()),
            (MemoryAccess::NonPrivatePointer, scope.is_some()),
        ];
        let mut call = self.literal(flags.iter().filter(|(_, holds)| *holds).map(|(flag, _)| flag.0).sum());
        if is_address {
            call = call.literal(ALIGNMENT);
        }
        let Some(scope) = scope else { return call };
        if scope == Scope::Device {
            cx.program.require_capability(spirv::Capability::VulkanMemoryModelDeviceScope);
        }
        call.values(&[cx.program.tree.number(scope as u32, Span::NONE)])
    }

    /// The call, whose value is the instruction's.
    pub fn giving(self, program: &mut Program, ty: Type, span: Span) -> Result<Expr> {
        let raw = program.tree.module.raws.push(self.data);
        program.intrinsic(Action::Raw(raw, self.places), &self.arguments, ty, span)
    }

    /// The call, which leaves the instruction's value in the argument `target`.
    pub fn writing(self, cx: &mut Context<'_>, target: Expr, span: Span) -> Result<Expr> {
        let ty = cx.program.type_of(target);
        let value = self.giving(&mut cx.program, ty, span)?;
        write_argument(cx, target, value, span)
    }
}

/// A call without a result that stores `value`, in which [`ExprKind::Previous`] is what `target` held.
pub fn write_argument(cx: &mut Context<'_>, target: Expr, value: Expr, span: Span) -> Result<Expr> {
    check_writable(cx, target)?;
    let ty = cx.program.type_of(target);
    let update = cx
        .program
        .tree
        .add(ExprKind::Update { target, value, form: UpdateForm::Compound }, ty, span)?;
    cx.program.tree.add(ExprKind::Convert(update), Type::Void, span)
}

/// The function that an argument names. See [`function_argument`](crate::expression::call::function_argument).
pub fn named_function(data: &sema::ExprData) -> Option<Function> {
    match data.kind {
        ExprKind::Call(function, arguments) if arguments.is_empty() && data.ty == Type::Void => Some(function),
        _ => None,
    }
}

pub fn lower(l: &mut Lowerer<'_>, mut raw: ir::Raw, places: u64, arguments: &[Expr], ty: ir::Type) -> Result<Value> {
    let mut values = Operands::new();
    for (index, &argument) in (0..).zip(arguments) {
        if let Some(function) = named_function(&l.exprs[argument]) {
            // The same call may be lowered again, so the function takes a value's place in a copy.
            let function = RawOperand::Function(l.declare(function));
            let mut data = l.b.module.raws[raw].clone();
            if let Some(operand) = data
                .operands
                .iter_mut()
                .filter(|it| **it == RawOperand::Value)
                .nth(values.len())
            {
                *operand = function;
            }
            raw = l.b.module.raws.push(data);
        } else if is_place(places, index) {
            values.push(pointer(l, argument)?);
        } else {
            values.push(l.value(argument)?);
        }
    }
    Ok(l.b.push(Op::Raw(raw), ty, &values).into())
}
