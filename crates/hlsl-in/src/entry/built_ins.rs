//! The views of inputs and outputs that are built-ins, whose types and meanings are not quite Direct3D's.

use base::{Result, Span};
use ir::{BuiltIn, Interpolation, Op, Scalar, Space, Stage};
use sema::{Expr, ExprKind, Shape, Stmt, StmtKind, Storage, Type, Variable, VariableData};

use super::Wrapper;
use super::interface::Side;
use super::semantics::SystemValue;
use crate::check::convert::coerce;
use crate::check::operator::apply_operation;
use crate::declared::types::Port;
use crate::error::error;
use crate::intrinsics::shared_global;

/// One clip or cull distance, which has its place in the built-in array once all are known.
pub struct Distance {
    space: Space,
    built_in: BuiltIn,
    count: Option<u32>,
    order: u32,
    variable: Variable,
}

impl Wrapper<'_, '_, '_> {
    /// The global of a built-in that holds a `stored`, which the entry points of a library share.
    pub(super) fn built_in(
        &mut self,
        name: &str,
        stored: Type,
        built_in: BuiltIn,
        port: &Port,
        side: Side,
    ) -> ir::Global {
        let lowered = self.lower_arrayed(stored, side.count);
        let name = if self.c.rules.names_interface_as_declared { name } else { "" };
        let global = shared_global(&mut self.c.file.tree.module, name, lowered, side.space, Some(built_in));
        let mut io = ir::Io {
            built_in: Some(built_in),
            semantic: port.io.semantic.clone(),
            invariant: port.io.invariant && side.space == Space::Output && built_in == BuiltIn::Position,

            patch: matches!(built_in, BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner),
            per_primitive: side.is_per_primitive,
            ..Default::default()
        };
        // Vulkan lets no other built-in say how it is interpolated.
        if self.c.options.is_for_direct3d() {
            io.interpolation = port.io.interpolation;
            io.sampling = port.io.sampling;
        } else if matches!(built_in, BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR) {
            io.sampling = port.io.sampling;
        }
        self.describe(global, io, port, side);
        global
    }

    /// A built-in that an attribute names.
    pub(super) fn named_built_in(
        &mut self,
        name: &str,
        ty: Type,
        built_in: BuiltIn,
        port: &Port,
        side: Side,
    ) -> Result<Variable> {
        if built_in == BuiltIn::PointSize && side.space == Space::Input && side.count.is_none() {
            // No stage reads it so, but a struct may serve as the output of one stage and the input of the next.
            let mut plain = port.clone();
            plain.io.built_in = None;
            return self.located(name, ty, &plain, None, side);
        }
        let exists = match built_in {
            BuiltIn::BaseVertex | BuiltIn::BaseInstance => self.stage == Stage::Vertex,
            BuiltIn::DrawIndex => matches!(self.stage, Stage::Vertex | Stage::Task | Stage::Mesh),
            BuiltIn::HelperInvocation => self.stage == Stage::Fragment,
            _ => true,
        };
        if !exists {
            return error(port.span, format!("a {} shader has no built-in `{built_in}`", self.stage.name()));
        }
        let stored = if built_in == BuiltIn::PointSize { Type::F32 } else { ty };
        let global = self.built_in(name, stored, built_in, port, side);
        Ok(self.seen_as(name, ty, stored, Storage::Global(global), port.span))
    }

    /// The view of a system value as a `ty`, which need not be the built-in's type. `index` is that of its semantic.
    pub(super) fn system_value(
        &mut self,
        name: &str,
        ty: Type,
        row: &SystemValue,
        index: u32,
        port: &Port,
        side: Side,
    ) -> Result<Variable> {
        let span = port.span;
        let options = self.c.options;
        let built_in = match row.built_in {
            BuiltIn::ClipDistance | BuiltIn::CullDistance if options.is_for_direct3d() => {
                let mut port = port.clone();
                port.io.built_in = Some(row.built_in);
                return self.located(name, ty, &port, Some(index), side);
            }
            BuiltIn::ClipDistance | BuiltIn::CullDistance => return Ok(self.distances(ty, row.built_in, index, side)),
            BuiltIn::BaryCoordKHR if port.io.interpolation == Interpolation::Linear => BuiltIn::BaryCoordNoPerspKHR,
            built_in => built_in,
        };
        let leaves = self.c.file.tree.types.summary(ty).leaves as u32;
        let scalar = self.c.file.tree.types.innermost(ty).scalar();
        let is_mistyped = scalar.is_some_and(|it| it.is_float() != row.scalar.is_float() && row.scalar != Scalar::Bool);
        let is_short = built_in == BuiltIn::Position && leaves < 4;
        if (leaves > row.lanes * row.length.max(1) || is_mistyped || is_short) && !self.c.rules.converts_system_values {
            return error(span, format!("`{}` cannot be a `{}`", port.io.semantic, self.c.spell(ty)));
        }
        // Vulkan takes either sign, which spares a conversion.
        let lane = if scalar == Some(Scalar::I32) && row.scalar == Scalar::U32 {
            Scalar::I32
        } else {
            row.scalar
        };
        let stored = if row.length > 0 {
            self.c.file.tree.array(Type::of(lane), row.length)?
        } else {
            Type::vector(lane, row.lanes)
        };
        if let Some(mode) = row.mode {
            self.modes.list.push(ir::Annotation::new(mode, &[]));
        }
        let global = self.built_in(name, stored, built_in, port, side);
        if options.is_for_direct3d() {
            self.c.file.tree.module.globals[global].relaxed = ty.flavor().is_relaxed();
        }
        let variable = self.variable(name, stored, Storage::Global(global), span);
        let adjusted = match built_in {
            BuiltIn::VertexIndex if options.nonzero_base_vertex => Some(self.less_base(variable, BuiltIn::BaseVertex)?),
            BuiltIn::InstanceIndex if options.nonzero_base_instance => {
                Some(self.less_base(variable, BuiltIn::BaseInstance)?)
            }
            BuiltIn::FragCoord if options.dx_position_w => Some(self.with_reciprocal_w(variable)?),
            BuiltIn::Position
                if options.invert_y && side.space == Space::Output && self.stage != Stage::TessellationControl =>
            {
                return self.inverted(name, ty, variable);
            }
            _ => None,
        };
        let Some(value) = adjusted else { return Ok(self.seen_as(name, ty, stored, Storage::Global(global), span)) };
        let local = self.variable(name, ty, Storage::Local, span);
        let value = coerce(self.c.file, value, ty)?;
        self.body.push(Stmt { kind: StmtKind::Declare(local, Some(value)), span });
        Ok(local)
    }

    /// Vulkan counts vertices and instances from the start of the buffer, and Direct3D from the start of the draw.
    fn less_base(&mut self, index: Variable, base: BuiltIn) -> Result<Expr> {
        let VariableData { ty, span, .. } = self.c.file.tree.variables[index];
        let global = self.built_in("", ty, base, &Port::default(), Side::INPUT);
        let base = self.variable("", ty, Storage::Global(global), span);
        let operands = [self.c.file.read(index, span)?, self.c.file.read(base, span)?];
        apply_operation(self.c.file, Op::Sub, &operands, ty, span)
    }

    /// Vulkan gives a pixel `1 / w`, where Direct3D gives `w`.
    fn with_reciprocal_w(&mut self, position: Variable) -> Result<Expr> {
        let VariableData { ty, span, .. } = self.c.file.tree.variables[position];
        let position = self.c.file.read(position, span)?;
        let one = self.c.file.tree.number(1f32, span);
        let xyz = self.c.file.tree.add(
            ExprKind::Swizzle(position, ir::Lanes::range(0, 3)),
            ty.with_shape(Shape::Vector(3)),
            span,
        )?;
        let w = self
            .c
            .file
            .tree
            .add(ExprKind::Swizzle(position, ir::Lanes::range(3, 1)), Type::F32, span)?;
        let reciprocal = apply_operation(self.c.file, Op::Div, &[one, w], Type::F32, span)?;
        self.c.file.tree.construct(&[xyz, reciprocal], ty, span)
    }

    /// A view of `position` that negates its `y`.
    fn inverted(&mut self, name: &str, ty: Type, position: Variable) -> Result<Variable> {
        let VariableData { ty: stored, span, .. } = self.c.file.tree.variables[position];
        let negated = self.variable(name, stored, Storage::Mirrored(position), span);
        Ok(self.variable(name, ty, Storage::Converted(negated), span))
    }

    /// The view of clip or cull distances, each of whose scalars has no storage until [`Self::place_distances`].
    fn distances(&mut self, ty: Type, built_in: BuiltIn, order: u32, side: Side) -> Variable {
        let Some(count) = self.c.file.tree.types.part_count(ty) else {
            let variable = self.variable("", Type::F32, Storage::Local, Span::NONE);
            self.distances
                .push(Distance { space: side.space, built_in, count: side.count, order, variable });
            return self.variable("", ty, Storage::Converted(variable), Span::NONE);
        };
        let parts = (0..count)
            .map(|_| self.distances(self.c.file.tree.types.part(ty, 0), built_in, order, side))
            .collect();
        self.variable("", ty, Storage::Parts(parts), Span::NONE)
    }

    /// Lays the distances end to end in the order of their semantics' indices.
    pub(super) fn place_distances(&mut self) -> Result<()> {
        let mut all = std::mem::take(&mut self.distances);
        all.sort_by_key(|it| (it.space, it.built_in, it.order));
        for group in all.chunk_by(|a, b| (a.space, a.built_in) == (b.space, b.built_in)) {
            let mut indices = Vec::new();
            for semantic in group.chunk_by(|a, b| a.order == b.order) {
                let next = indices.last().map_or(0, |last| last + 1);
                let count = semantic.len() as u32;
                // glslang keeps the values of one semantic within a register.
                let first: u32 = if self.c.rules.aligns_distances && next % 4 + count > 4 {
                    u32::next_multiple_of(next, 4)
                } else {
                    next
                };
                indices.extend(first..first + count);
            }
            let array = self.c.file.tree.array(Type::F32, indices.last().map_or(1, |last| last + 1))?;
            let side = Side { space: group[0].space, count: group[0].count, ..Side::INPUT };
            let global = self.built_in("", array, group[0].built_in, &Port::default(), side);
            for (distance, index) in group.iter().zip(indices) {
                self.c.file.tree.variables[distance.variable].storage = Storage::Member(global, index);
            }
        }
        Ok(())
    }
}
