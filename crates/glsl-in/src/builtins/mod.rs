//! Built-in functions and variables: their tables, the checking of calls, and their lowering.

mod atomic;
mod cooperative;
mod functions;
mod lower;
#[cfg(test)]
mod snapshot;
mod texture;
mod variable_table;
mod variables;

use base::{Result, Span};
use ir::{Op, Scalar, Space, TypeData};
pub use lower::{Action, Intrinsics};
use sema::{Arguments, Base, Direction, Domain, Expr, ExprKind, Instance, Rules, Shape, Type};

use crate::dialect::{NEVER, since, stages};
use crate::parser::{Identifier, Parser, ensure, error};
use crate::types::Class;

/// The checker's side of `sema`'s notation for signatures.
struct Fitting<'a, 'b> {
    parser: &'a Parser<'b>,
    first: Option<Type>,
}

impl Rules for Fitting<'_, '_> {
    fn common_base(&self, a: Base, b: Base) -> Option<Base> {
        self.parser.dialect.common_scalar(a.scalar, b.scalar).map(Base::from)
    }

    fn common_shape(&self, a: Shape, b: Shape) -> Option<Shape> {
        (a == b).then_some(a)
    }

    fn settle(&self, base: Base, domain: Domain) -> Option<Base> {
        let fits = |&to: &Scalar| domain.contains(to) && self.parser.dialect.scalar_rank(base.scalar, to).is_some();
        [base.scalar, Scalar::I32, Scalar::U32, Scalar::F32, Scalar::F64].into_iter().find(fits).map(Base::from)
    }

    /// An `a`cceleration structure, a ray `q`uery, a `h`it object, an `i`mage, an a`r`ray, or the `f`irst argument's.
    fn named(&self, name: u8, argument: Option<Type>) -> Option<Type> {
        let parser = self.parser;
        match name {
            b'a' => argument.filter(|&it| parser.object_data(it) == Some(TypeData::AccelerationStructure)),
            b'q' => argument.filter(|&it| parser.object_data(it) == Some(TypeData::RayQuery)),
            b'h' => {
                argument.filter(|&it| parser.class_of(it) == Some(Class::Query) && parser.opaque_data(it).is_some())
            }
            b'i' => argument.filter(|&it| parser.image_of(it).is_some()),
            b'r' => argument.filter(|it| matches!(it, Type::Array(_))),
            _ => self.first,
        }
    }

    fn lanes(&self, _: u8) -> u32 {
        0
    }
}

impl Parser<'_> {
    pub fn intrinsic(&mut self, action: Action, arguments: &[Expr], ty: Type, span: Span) -> Result<Expr> {
        let row = self.intrinsics.add(action);
        self.tree.add_with(ExprKind::Intrinsic(row, arguments.into()), ty, span, action.purity())
    }

    /// `None` if no built-in function has that name.
    pub fn built_in_call(&mut self, name: Identifier<'_>, arguments: &Arguments) -> Result<Option<Expr>> {
        let Some((gate, overloads)) = functions::function_named(name.text) else {
            let checkers = [Self::atomic_call, Self::texture_call, Self::cooperative_call, Self::irregular_call];
            return checkers.iter().find_map(|check| check(self, name, arguments).transpose()).transpose();
        };
        self.require(gate, name.text, name.span)?;
        let types: smallvec::SmallVec<[Type; 6]> = arguments.iter().map(|&it| self.type_of(it)).collect();
        let rules = Fitting { parser: self, first: types.first().copied() };
        let fitting = overloads.iter().filter_map(|(signature, action)| {
            let instance = signature.instantiate(&types, &rules)?;
            let cost = |(&given, &(wanted, direction))| self.passing_rank(given, wanted, direction).map(|it| it as u32);
            Some((types.iter().zip(&instance.parameters).map(cost).sum::<Option<u32>>()?, instance, *action))
        });
        let Some((_, instance, action)) = fitting.min_by_key(|it| it.0) else {
            return Err(self.no_overload(name, arguments));
        };
        let mut passed = Arguments::new();
        for (&argument, &(ty, direction)) in arguments.iter().zip(&instance.parameters) {
            passed.push(self.pass(argument, ty, direction)?);
        }
        self.finish_call(name, action, passed, &instance).map(Some)
    }

    /// Checks what a signature cannot say.
    fn finish_call(
        &mut self,
        name: Identifier<'_>,
        mut action: Action,
        mut arguments: Arguments,
        instance: &Instance,
    ) -> Result<Expr> {
        let (span, last) = (name.span, arguments.len().saturating_sub(1));
        let is_place = |it: &(Type, Direction)| it.1 != Direction::In;
        let mut places = instance.parameters.iter().rfold(0, |mask, it| mask << 1 | u64::from(is_place(it)));
        match action {
            Action::Lanewise(op) => {
                let is_exact = instance.result.scalar().is_some_and(Scalar::is_integer);
                self.require(if is_exact { since(130, 300) } else { since(0, 0) }, name.text, span)?;
                return self.operation(op, &arguments, instance.result, span);
            }
            Action::Pick if !instance.result.scalar().is_some_and(Scalar::is_float) => {
                self.require(since(450, 310).or("EXT_shader_integer_mix"), "mix", span)?;
            }
            Action::Apply(Op::BitCount | Op::FindLsb | Op::FindMsb) => {
                let own = self.type_of(arguments[0]);
                return self.intrinsic(
                    action,
                    &arguments,
                    own.with_base(own.scalar().map_or(Scalar::I32, Scalar::to_signed)),
                    span,
                );
            }
            Action::Interpolate(_) | Action::Extended("SPV_AMD_shader_explicit_vertex_parameter", _) => {
                ensure!(
                    self.space_of(arguments[0]) == Some(Space::Input),
                    span,
                    "`{}` needs an input of the stage",
                    name.text
                );
            }
            Action::Ordered(Op::Subgroup(_, ir::Scan::Clustered)) => {
                let size = self.constant(arguments[1]).map(|it| self.tree.module.as_u32(it))?;
                ensure!(size.is_none_or(u32::is_power_of_two), span, "the size of a cluster must be a power of two");
            }
            Action::Query(op) => {
                let is_committed = self.constant(arguments[1]).map(|_| self.cast(arguments[1], Type::I32))?;
                arguments[1] = is_committed?;
                action = if places >> 2 == 1 { Action::Written(op, places & 3) } else { Action::Spirv(op) };
            }
            Action::Written(op, _) => action = Action::Written(op, places & !(1 << last)),
            Action::Located(op, space) => {
                if matches!(op, spirv::Op::TraceNV | spirv::Op::ExecuteCallableNV) {
                    self.constant(arguments[last])?;
                } else {
                    let variable = self.located(arguments[last], space)?;
                    arguments[last] = self.mention(variable, span)?;
                    places |= 1 << last;
                }
                action = Action::Spirv(op);
            }
            Action::Terminate(_) => {
                let payload = self.globals.iter().find(|global| global.space == Space::TaskPayloadWorkgroupEXT);
                arguments.extend(payload.and_then(|it| it.variable).map(|it| self.mention(it, span)).transpose()?);
            }
            Action::Spirv(spirv::Op::EmitStreamVertex | spirv::Op::EndStreamPrimitive) => {
                _ = self.constant(arguments[0])?
            }
            _ => {}
        }
        if let Action::Spirv(op) = action {
            action = self.raw(op, arguments.len(), places);
        }
        self.intrinsic(action, &arguments, instance.result, span)
    }

    /// A core instruction with so many operands, of which `places` marks the pointers.
    fn raw(&mut self, op: spirv::Op, count: usize, places: u64) -> Action {
        let data = ir::RawData {
            set: "".into(),
            opcode: op.0,
            operands: vec![ir::RawOperand::Value; count],
            effect: ir::Effect::Write,
        };
        Action::Raw(self.tree.module.raws.push(data), places)
    }

    /// The payload or the like at a location.
    fn located(&mut self, location: Expr, space: Space) -> Result<sema::Variable> {
        let (span, location) = (self.tree[location].span, self.known_u32(location)?);
        let incoming = match space {
            Space::RayPayloadKHR => Space::IncomingRayPayloadKHR,
            Space::CallableDataKHR => Space::IncomingCallableDataKHR,
            other => other,
        };
        let find = |space| {
            self.globals
                .iter()
                .position(|it| it.space == space && self.tree.module.globals[it.handle].io.location == Some(location))
        };
        let Some(index) = find(space).or_else(|| find(incoming)) else {
            return error(
                span,
                format!("nothing that this call could pass is declared with `layout(location = {location})`"),
            );
        };
        Ok(self.globals[index].variable.unwrap_or_else(|| self.view(index, None, "", Default::default(), span)))
    }

    /// Whether neighbouring invocations give derivatives.
    fn has_derivatives(&self) -> bool {
        let modes = [ir::ExecutionMode::DerivativeGroupQuadsKHR, ir::ExecutionMode::DerivativeGroupLinearKHR];
        self.dialect.is_in(stages::FRAGMENT) || modes.into_iter().any(|mode| self.modes.has(mode))
    }

    /// The functions whose arguments no signature describes.
    fn irregular_call(&mut self, name: Identifier<'_>, arguments: &Arguments) -> Result<Option<Expr>> {
        let (span, extension) = (name.span, |name| since(NEVER, NEVER).or(name));
        Ok(Some(match (name.text, &arguments[..]) {
            ("nonuniformEXT", &[operand]) => {
                self.require(extension("EXT_nonuniform_qualifier"), name.text, span)?;
                self.non_uniform(operand, span)?
            }
            ("debugPrintfEXT", &[format, ref values @ ..]) if self.type_of(format) == Type::String => {
                self.require(extension("EXT_debug_printf"), name.text, span)?;
                ensure!(
                    values.iter().all(|&it| self.type_of(it).base().is_some()),
                    span,
                    "only numbers can be printed"
                );
                self.intrinsic(Action::Print, arguments, Type::Void, span)?
            }
            ("barrier", []) => {
                self.require(crate::dialect::only(stages::CONTROL | stages::WORKGROUPS), name.text, span)?;
                let is_control = self.dialect.is_in(stages::CONTROL);
                let is_in_main = self.body.function.is_some_and(|it| self.tree.functions[it].name == "main");
                let is_plain = is_in_main && self.body.constructs == 0 && !self.body.has_returned;
                ensure!(
                    is_plain || !is_control,
                    span,
                    "in this stage `barrier` must be in `main`, outside control flow"
                );
                self.intrinsic(
                    Action::Ordered(atomic::barrier(is_control, self.tree.module.vulkan_memory_model)),
                    &[],
                    Type::Void,
                    span,
                )?
            }
            _ => return Ok(None),
        }))
    }

    /// An element of an array of resources stays a place, so the mark goes on its index.
    fn non_uniform(&mut self, operand: Expr, span: Span) -> Result<Expr> {
        let ty = self.type_of(operand);
        match self.tree[operand].kind {
            ExprKind::Index(array, index) if ty.base().is_none() => {
                let index = self.non_uniform(index, span)?;
                self.tree.add(ExprKind::Index(array, index), ty, span)
            }
            ExprKind::Intrinsic(row, ref parts) if self.is_opaque(ty) => {
                let parts =
                    parts.clone().into_iter().map(|part| self.non_uniform(part, span)).collect::<Result<_>>()?;
                self.tree.add(ExprKind::Intrinsic(row, parts), ty, span)
            }
            _ if ty.base().is_none() || ty.shape().is_matrix() => Ok(operand),
            _ => self.intrinsic(Action::Apply(Op::NonUniform), &[operand], ty, span),
        }
    }
}
