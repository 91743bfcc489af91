//! Calls of built-in functions and methods.

use base::{Diagnostic, Result, Span};
use ir::{Scalar, Space};
use sema::{
    Arguments, Base, Direction, Domain, Expr, ExprKind, Function, FunctionData, Instance, Purity, Rules, Shape,
    Storage, Type, VariableData,
};

use super::call::Site;
use super::template::Argument;
use super::{Checker, error, follow_up};
use crate::intrinsics::{self, Action, Instruction, Special};
use crate::objects::{Kind, Traits};
use crate::{scalars, syntax};

/// HLSL's side of fitting a signature to one call.
struct Fitting<'c, 'a> {
    checker: &'c Checker<'a>,
    object: Option<Type>,
    explicit: Option<Type>,
}

impl Rules for Fitting<'_, '_> {
    fn common_base(&self, a: Base, b: Base) -> Option<Base> {
        Some(scalars::common_base(a, b, self.checker.rules))
    }

    fn common_shape(&self, a: Shape, b: Shape) -> Option<Shape> {
        scalars::common_shape(a, b)
    }

    fn settle(&self, base: Base, domain: Domain) -> Option<Base> {
        scalars::settle(base, domain)
    }

    fn named(&self, name: u8, argument: Option<Type>) -> Option<Type> {
        let checker = self.checker;
        let kind = argument.and_then(|argument| checker.kind_of(argument));
        let is_sampler = matches!(kind, Some(Kind::Sampler | Kind::ComparisonSampler));
        let made = |kind| checker.made.objects.get(&(crate::objects::class_of(kind), None, 0)).copied();
        match name {
            b'e' => self.object.map(|object| checker.argument_of(object)),
            b'g' => self
                .explicit
                .or(argument.map(|it| it.base().map_or(it, |base| it.with_base(scalars::concrete(base)))))
                .or(Some(Type::U32)),
            b's' | b'c' if is_sampler && checker.rules.mixes_samplers => argument,
            b's' => made(Kind::Sampler),
            b'c' => made(Kind::ComparisonSampler),
            b'a' => made(Kind::AccelerationStructure),
            b'r' => checker.made.structs.get("RayDesc").copied(),
            b't' => argument.filter(|_| matches!(kind, Some(Kind::Texture(it)) if it.has(Traits::COMBINED))),
            b'q' => argument.filter(|&it| it == Type::String),
            _ => argument.filter(|it| !matches!(it, Type::Void | Type::String)),
        }
    }

    fn lanes(&self, name: u8) -> u32 {
        match self.object.and_then(|object| self.checker.kind_of(object)) {
            Some(Kind::Texture(texture)) => texture.lanes(name),
            _ => 1,
        }
    }
}

impl Checker<'_> {
    /// The row that fits best, and what it costs. Of two that cost the same, the first wins.
    fn best_row(&self, name: &str, site: &Site<'_>) -> Option<(u32, Instance, u64)> {
        let explicit =
            site.explicit.first().and_then(|it| if let Argument::Type(it) = it { Some(it.ty) } else { None });
        let fitting = Fitting { checker: self, object: site.object.map(|object| self.type_of(object)), explicit };
        let types: smallvec::SmallVec<[Type; 6]> =
            site.arguments.iter().map(|&argument| self.type_of(argument)).collect();
        let mut best: Option<(u32, Instance, u64)> = None;
        for (number, row) in intrinsics::rows(name, fitting.object.map(|ty| self.kind_of(ty))) {
            let is_variadic = matches!(row.action, Action::Special(Special::Printf));
            let fixed = if is_variadic { &types[..types.len().min(1)] } else { &types };
            let Some(instance) = row.signature.instantiate(fixed, &fitting) else { continue };
            let cost = fixed.iter().zip(&instance.parameters).map(|(&given, &wanted)| self.passing_cost(given, wanted));
            match cost.sum() {
                Some(0) => return Some((number, instance, 0)),
                Some(cost) if best.as_ref().is_none_or(|best| cost < best.2) => best = Some((number, instance, cost)),
                _ => {}
            }
        }
        best
    }

    pub(super) fn intrinsic_cost(&self, name: &str, site: &Site<'_>) -> Option<u64> {
        self.best_row(name, site).map(|(.., cost)| cost)
    }

    /// The call of a built-in function, or of a method of `object`. `None` if there is none of that name.
    pub(super) fn intrinsic(
        &mut self,
        name: &str,
        object: Option<Expr>,
        explicit: &[Argument],
        arguments: &[Expr],
        span: Span,
    ) -> Result<Option<Expr>> {
        let mut arguments = Arguments::from_slice(arguments);
        if let (
            Some(buffer),
            [_, operand, ..],
            "InterlockedMin" | "InterlockedMax" | "InterlockedMin64" | "InterlockedMax64",
        ) = (object, &mut arguments[..], name)
            && matches!(self.kind_of(self.type_of(buffer)), Some(Kind::ByteAddress(_)))
        {
            *operand =
                self.raw_extremum_operand(*operand, if name.ends_with("64") { Scalar::U64 } else { Scalar::U32 })?;
        }
        let arguments = &arguments[..];
        let site = Site { name, object, explicit, arguments, span };
        if let Some(call) = self.template_intrinsic(&site)? {
            return Ok(Some(call));
        }
        if arguments.iter().any(|&argument| self.kind_of(self.type_of(argument)) == Some(Kind::HeapElement)) {
            [Kind::Sampler, Kind::ComparisonSampler, Kind::AccelerationStructure]
                .into_iter()
                .try_for_each(|kind| self.object_of(kind, None, 0).map(drop))?;
        }
        let Some((number, instance, _)) = self.best_row(name, &site) else {
            let mut rows = intrinsics::rows(name, object.map(|it| self.kind_of(self.type_of(it)))).peekable();
            let error = rows.peek().is_some().then(|| self.no_match(&[], &site));
            return error.map_or(Ok(None), |error| {
                Err(rows
                    .fold(error, |error, (_, row)| error.note(Span::NONE, format!("candidate: `{}`", row.describe()))))
            });
        };
        let mut passed: Arguments = object.into_iter().collect();
        for (index, &argument) in arguments.iter().enumerate() {
            let parameter = instance.parameters.get(index).copied();
            if parameter.is_some_and(|(_, direction)| direction == Direction::Reference) {
                self.require_writable(argument)?;
            }
            passed.push(if let Some(parameter) = parameter {
                self.pass(argument, parameter)?
            } else {
                self.concrete(argument)?
            });
        }
        let (row, ty) = (intrinsics::row(number), instance.result);
        if row.needs_places() || instance.parameters.iter().any(|&(_, direction)| direction == Direction::Reference) {
            self.need_places();
        }
        let kind = match row.action {
            Action::Op(op) | Action::Convergent(op) => ExprKind::Operation(op, passed),
            Action::Special(special) => self.special(special, number, passed)?,
            _ => ExprKind::Intrinsic(number, passed),
        };
        let writes = instance.parameters.iter().any(|&(_, direction)| direction != Direction::In);
        self.tree.add_with(kind, ty, span, if writes { Purity::Writing } else { row.purity() }).map(Some)
    }

    /// A byte address buffer has no type, so the operand of a minimum or a maximum says whether it compares signed
    /// numbers. As in DXC, a literal is signed only if it is negative, and of 64 bits only a `uint64_t` is unsigned.
    fn raw_extremum_operand(&mut self, operand: Expr, unsigned: Scalar) -> Result<Expr> {
        let ty = self.type_of(operand);
        let is_signed = match self.tree[operand].kind {
            _ if unsigned == Scalar::U64 => ty.scalar() != Some(Scalar::U64),
            _ if ty.scalar().is_some_and(Scalar::is_float) => true,
            ExprKind::Constant(constant) if ty.flavor() == sema::Flavor::Literal => {
                self.tree.module.as_splat(constant).is_some_and(|number| number.to_integer() < 0)
            }
            _ => !ty.scalar().is_some_and(Scalar::is_unsigned),
        };
        self.convert(operand, Type::of(if is_signed { unsigned.to_signed() } else { unsigned }))
    }

    pub(super) fn need_places(&mut self) {
        if let Some(function) = self.body.function {
            self.tree.functions[function].needs_places = true;
        }
    }

    /// The rows of which the checker must know more than their signatures.
    fn special(&mut self, special: Special, number: u32, arguments: Arguments) -> Result<ExprKind> {
        match special {
            Special::Append | Special::RestartStrip => {
                let methods = self.stream_methods(self.type_of(arguments[0]));
                return Ok(ExprKind::Call(methods[usize::from(special == Special::RestartStrip)], arguments));
            }
            Special::Printf => {}
            Special::DispatchMesh => self.move_to_space(arguments[3], Space::Workgroup, Space::TaskPayloadWorkgroupEXT),
            Special::AttributeAtVertex => self.intrinsics.reads_vertices = true,
        }
        Ok(ExprKind::Intrinsic(number, arguments))
    }

    fn move_to_space(&mut self, expr: Expr, from: Space, to: Space) {
        if let ExprKind::Variable(variable) = self.tree[expr].kind
            && let Storage::Global(global) = self.tree.variables[variable].storage
            && let pointer = self.tree.module.pointer_of(global)
            && pointer.space == from
        {
            self.tree.module.globals[global].ty = self.tree.module.types.pointer(pointer.pointee, to, None);
        }
    }

    /// `Append` and `RestartStrip` for a type of stream. The entry point that has the stream gives them their bodies.
    pub fn stream_methods(&mut self, stream: Type) -> [Function; 2] {
        if let Some(&known) = self.made.stream_methods.get(&stream) {
            return known;
        }
        let parameters = [("stream", stream), ("vertex", self.argument_of(stream))];
        let methods = [("Append", 2), ("RestartStrip", 1)].map(|(name, count)| {
            let parameter =
                |&(name, ty): &(&str, Type)| VariableData::new(name, ty, Storage::Parameter(Direction::In), Span::NONE);
            let parameters = parameters[..count].iter().map(|it| self.tree.variables.push(parameter(it))).collect();
            self.tree.functions.push(FunctionData {
                body: Some(Vec::new()),
                ..FunctionData::new(name, parameters, Type::Void, Span::NONE)
            })
        });
        *self.made.stream_methods.entry(stream).or_insert(methods)
    }

    /// The built-ins that no signature describes, because their template arguments are not types or their result is a place.
    fn template_intrinsic(&mut self, site: &Site<'_>) -> Result<Option<Expr>> {
        let (span, object) = (site.span, site.object.map(|object| self.type_of(object)));
        let is_pointer = |this: &Self, expr| this.kind_of(this.type_of(expr)) == Some(Kind::BufferPointer);
        Ok(Some(match (site.name, site.object, site.explicit, site.arguments) {
            ("static_cast", None, [Argument::Type(to)], &[operand]) => self.cast(operand, to.ty, span)?,
            ("Get", Some(pointer), [], []) if is_pointer(self, pointer) => {
                let address = self.cast(pointer, Type::of(Scalar::U64), span)?;
                self.at_address(address, object.map_or(Type::Void, |it| self.argument_of(it)), span)?
            }
            ("vk::static_pointer_cast" | "vk::reinterpret_pointer_cast", None, [Argument::Type(_), ..], &[pointer])
                if is_pointer(self, pointer) =>
            {
                let ty =
                    self.object_from_arguments(crate::objects::class_of(Kind::BufferPointer), site.explicit, span)?;
                let (from, to) = (self.argument_of(self.type_of(pointer)), self.argument_of(ty));
                if site.name.contains("static") && from != to && self.path_to_base(from, to).is_none() {
                    return error(span, format!("`{}` is not a base of `{}`", self.spell(to), self.spell(from)));
                }
                self.tree.add(ExprKind::Convert(pointer), ty, span)?
            }
            ("vk::RawBufferLoad", None, explicit, &[address] | &[address, _]) => {
                let ty = if let [Argument::Type(declared)] = explicit { declared.ty } else { Type::U32 };
                self.at_address(address, ty, span)?
            }
            ("vk::RawBufferStore", None, explicit, &[address, value] | &[address, value, _]) => {
                let ty =
                    if let [Argument::Type(declared)] = explicit { declared.ty } else { self.concrete_type(value) };
                let kind = ExprKind::Assign(self.at_address(address, ty, span)?, self.convert(value, ty)?);
                self.tree.add(kind, ty, span).and_then(|store| self.coerce(store, Type::Void))?
            }
            ("vk::ext_execution_mode" | "vk::ext_execution_mode_id", None, _, [_, ..]) => self.execution_mode(site)?,
            _ => return Ok(None),
        }))
    }

    /// The place of the `ty` at a device address.
    fn at_address(&mut self, address: Expr, ty: Type, span: Span) -> Result<Expr> {
        self.require_sized(ty, span)?;
        let address = self.convert(address, Type::of(Scalar::U64))?;
        // Only a member can say how a matrix is laid out.
        let holder = if ty.shape().is_grid() {
            let mut field = sema::Field::new("value", ty, span);
            field.is_transposed = self.needs_transposing(ty, None);
            self.plain_struct("Pointee", vec![field])?
        } else {
            ty
        };
        let lowered = self.buffer_pointer(holder, Space::PhysicalStorageBuffer).map_err(|error| error.or_at(span))?;
        let class = crate::objects::class_of(Kind::BufferPointer);
        let pointer = self.tree.types.object(sema::ObjectType { class, argument: Some(holder), count: 0, lowered });
        let pointer = self.operation(ir::Op::Bitcast, &[address], pointer, span)?;
        let place = self.tree.add(ExprKind::Dereference(pointer), holder, span)?;
        if holder == ty { Ok(place) } else { self.field_of(place, 0, span) }
    }

    fn execution_mode(&mut self, site: &Site<'_>) -> Result<Expr> {
        let constant = |&argument: &Expr| {
            let argument = self.convert(argument, Type::U32)?;
            self.evaluate(argument)
                .ok_or_else(|| Diagnostic::error(self.tree[argument].span, "this must be a constant"))
        };
        let mut constants = site.arguments.iter().map(constant).collect::<Result<Vec<_>>>()?;
        let module = &self.tree.module;
        let words: Vec<u32> =
            constants.iter().filter_map(|&constant| module.as_u32(module.default_of(constant))).collect();
        let Some((&kind, words)) = words.split_first() else { return follow_up() };
        let mut mode = ir::Annotation::new(ir::ExecutionMode(kind), words);
        if site.name.ends_with("_id") {
            (mode.words, mode.constants) = (Vec::new(), constants.split_off(1));
        }
        self.modes.extend((!self.modes.contains(&mode)).then_some(mode));
        self.coerce(site.arguments[0], Type::Void)
    }

    /// The row of a function that stands for a SPIR-V instruction, if `function` does.
    pub(super) fn instruction(&mut self, function: &syntax::Function) -> Result<Option<u32>> {
        let Some(attribute) = self.attribute(function.attributes, "vk::ext_instruction") else { return Ok(None) };
        let set = if attribute.arguments.len() > 1 { self.text_argument(attribute, 1)? } else { base::Name::default() };
        let operand = |parameter: &syntax::Parameter| match () {
            _ if self.has_attribute(parameter.attributes, "vk::ext_literal") => intrinsics::Operand::Literal,
            _ if self.has_attribute(parameter.attributes, "vk::ext_reference") => intrinsics::Operand::Pointer,
            _ => intrinsics::Operand::Value,
        };
        let operands = function.parameters.iter().map(operand).collect();
        let opcode = self.number_argument(attribute, 0)?;
        Ok(Some(self.intrinsics.add_instruction(Instruction { set, opcode, operands })))
    }
}
