//! Spreads the parameters and the result of an entry function over input and output globals.
//!
//! Each becomes a *view*: a variable of its own type, whose parts are those globals.

use base::{Diagnostic, Name, Result, Span, limits};
use ir::{BuiltIn, Interpolation, Op, Sampling, Scalar, Space, Stage};
use sema::{Expr, ExprKind, Shape, Stmt, StmtKind, Storage, Type, Variable, VariableData};

use super::Wrapper;
use super::semantics::{self, Meaning, SystemValue};
use crate::check::{Port, error, suggest};
use crate::intrinsics::shared_global;

/// Where a view stands.
#[derive(Clone, Copy)]
pub struct Side {
    pub space: Space,
    /// How many vertices or primitives there are, if it has a value for each.
    pub count: Option<u32>,
    pub is_patch: bool,
    pub is_per_primitive: bool,
    pub stream: u32,
}

impl Side {
    pub const INPUT: Side =
        Side { space: Space::Input, count: None, is_patch: false, is_per_primitive: false, stream: 0 };
    pub const OUTPUT: Side = Side { space: Space::Output, ..Self::INPUT };
}

/// A global that needs a location.
pub struct Located {
    global: ir::Global,
    slots: u32,
    stream: u32,
}

/// One clip or cull distance, which has its place in the built-in array once all are known.
pub struct Distance {
    space: Space,
    built_in: BuiltIn,
    count: Option<u32>,
    order: u32,
    variable: Variable,
}

impl Wrapper<'_, '_> {
    pub(super) fn variable(&mut self, name: &str, ty: Type, storage: Storage, span: Span) -> Variable {
        self.c.tree.variables.push(VariableData::new(name, ty, storage, span))
    }

    /// The view of a `ty`, which is an array or a patch if `side` has a count.
    pub(super) fn view(&mut self, name: &str, ty: Type, mut port: Port, side: Side) -> Result<Variable> {
        limits::UNROLL_ITERATIONS.check(self.c.tree.types.summary(ty).leaves / 64, port.span)?;
        if side.count.is_none() {
            return self.part(name, ty, &mut port, side);
        }
        let element = self.c.tree.types.as_array(ty).map_or(self.c.argument_of(ty), |array| array.element);
        let element = self.part(name, element, &mut port, side)?;
        let array = self.c.tree.array(self.c.tree.variables[element].ty, side.count.unwrap_or(1))?;
        let array = self.variable(name, array, Storage::Interleaved(element), port.span);
        Ok(if self.c.kind_of(ty).is_some() {
            self.variable(name, ty, Storage::Converted(array), port.span)
        } else {
            array
        })
    }

    /// A semantic or a location in `port` is handed out to the leaves in turn, counting up.
    fn part(&mut self, name: &str, ty: Type, port: &mut Port, side: Side) -> Result<Variable> {
        let types = &self.c.tree.types;
        match types.innermost(ty) {
            // glslang gives each element of a member its own variable.
            Type::Numeric(..)
                if self.c.is_lax()
                    && ty.base().is_none()
                    && name.contains('.')
                    && !semantics::is_system(&port.io.semantic) => {}
            Type::Numeric(..) => return self.leaf(name, ty, port, side),
            Type::Struct(_) => {}
            _ => return error(port.span, format!("a `{}` cannot pass between stages", self.c.spell(ty))),
        }
        let mut parts = Vec::new();
        for index in 0..types.part_count(ty).unwrap_or(0) {
            let part = self.c.tree.types.part(ty, index);
            let Type::Struct(id) = ty else {
                parts.push(self.element(&format!("{name}[{index}]"), part, port, side)?);
                continue;
            };
            let field = &self.c.tree.types.structs[id].fields[index as usize];
            let name = if field.name.is_empty() { name.to_owned() } else { format!("{name}.{}", field.name) };
            let mut own = self.c.port_of(id, index as usize);
            let (inherits_semantic, inherits_location) = (!port.io.semantic.is_empty(), port.io.location.is_some());
            let inherits_semantic =
                inherits_semantic && (!self.c.is_lax() || own.io.semantic.is_empty() || self.place(side) == "P");
            inherit(&mut own, port, inherits_semantic);
            parts.push(self.part(&name, part, &mut own, side)?);
            port.io.semantic = if inherits_semantic { own.io.semantic } else { std::mem::take(&mut port.io.semantic) };
            port.io.location = own.io.location.filter(|_| inherits_location);
        }
        let view = self.variable(name, ty, Storage::Parts(parts), port.span);
        self.c.tree.variables[view].is_const = side.space == Space::Input;
        Ok(view)
    }

    /// The elements of an array of structs all have the semantics of its fields.
    fn element(&mut self, name: &str, ty: Type, port: &mut Port, side: Side) -> Result<Variable> {
        let seen = self.semantics.len();
        let element = self.part(name, ty, port, side);
        self.semantics.truncate(seen);
        element
    }

    /// Where `side` is, as the table of semantics spells it.
    fn place(&self, side: Side) -> String {
        let letter = match self.stage {
            Stage::TessellationControl if side.is_patch => 'k',
            Stage::Vertex => 'v',
            Stage::TessellationControl => 'h',
            Stage::TessellationEvaluation => 'd',
            Stage::Geometry => 'g',
            Stage::Fragment => 'p',
            Stage::Task => 'a',
            Stage::Mesh => 'm',
            _ => 'c',
        };
        let letter = if side.space == Space::Output { letter.to_ascii_uppercase() } else { letter };
        [letter].into_iter().chain(side.count.map(|_| '[')).collect()
    }

    fn leaf(&mut self, name: &str, ty: Type, port: &mut Port, side: Side) -> Result<Variable> {
        let (place, span, is_lax) = (self.place(side), port.span, self.c.is_lax());
        let (own, slots) = (port.clone(), self.slots(ty));
        let (mut semantic, index) = semantics::split(&own.io.semantic);
        if !semantic.is_empty() {
            port.io.semantic = format!("{semantic}{}", index.saturating_add(slots)).into();
        }
        port.io.location = port.io.location.map(|location| location.saturating_add(slots));
        if self.c.options.dx9_compatible {
            semantic = semantics::from_legacy(semantic, &place);
        }
        if let Some(built_in) = own.io.built_in {
            return self.named_built_in(name, ty, built_in, &own, side);
        }
        let key = (place.clone(), side.stream, semantic.to_ascii_uppercase(), index);
        if !is_lax && (semantic.is_empty() || self.semantics.contains(&key)) {
            let what = if semantic.is_empty() {
                "needs a semantic".to_owned()
            } else {
                format!("repeats the semantic `{}`", own.io.semantic)
            };
            return error(
                span,
                format!(
                    "`{}` {what}",
                    name.trim_start_matches("@entryPointOutput.").replace("@entryPointOutput", "return")
                ),
            );
        }
        self.semantics.push(key);
        let is_target = semantic.eq_ignore_ascii_case("SV_Target") && place == "P";
        let is_free = !matches!(&*place, "P" | "c" | "C" | "a" | "A" | "m" | "M" | "h" | "k" | "g");
        match semantics::meaning(semantic, &place) {
            Meaning::System(row) => self.system_value(name, ty, row, index, &own, side),
            Meaning::Unknown if !is_lax => Err(suggest(
                Diagnostic::error(span, format!("unknown system value `{semantic}`")),
                semantic,
                semantics::names(),
            )),
            Meaning::Plain if is_target && index > 7 && !is_lax => error(span, "there are only eight render targets"),
            Meaning::Plain if is_free || is_target => self.located(name, ty, &own, is_target.then_some(index), side),
            _ if is_lax && self.stage.has_workgroups() => Ok(self.variable(name, ty, Storage::Local, span)),
            _ if is_lax => self.located(name, ty, &own, None, side),
            _ => {
                let direction = if side.space == Space::Input { "input" } else { "output" };
                error(
                    span,
                    format!("`{}` cannot be an {direction} of a {} shader here", own.io.semantic, self.stage.name()),
                )
            }
        }
    }

    fn slots(&self, ty: Type) -> u32 {
        let types = &self.c.tree.types;
        if let Some(array) = types.as_array(ty) {
            return array.count.saturating_mul(self.slots(array.element));
        }
        let (rows, lanes) = if ty.shape().is_grid() { ty.shape().extent() } else { (1, ty.shape().count()) };
        rows * (lanes * ty.scalar().map_or(32, Scalar::bits)).div_ceil(128)
    }

    /// `ty` with its booleans as integers, which alone can pass between stages.
    fn storable(&mut self, ty: Type) -> Result<Type> {
        let Some(array) = self.c.tree.types.as_array(ty) else {
            return Ok(if ty.scalar() == Some(Scalar::Bool) { ty.with_base(Scalar::U32) } else { ty });
        };
        let element = self.storable(array.element)?;
        self.c.tree.types.array(&mut self.c.tree.module, element, array.length)
    }

    fn lower_arrayed(&mut self, ty: Type, count: Option<u32>) -> ir::Type {
        let lowered = self.c.tree.lower_type(ty);
        count.map_or(lowered, |count| self.c.tree.module.array(lowered, count))
    }

    /// A variable of type `ty` that is stored as `stored`.
    fn seen_as(&mut self, name: &str, ty: Type, stored: Type, storage: Storage, span: Span) -> Variable {
        let variable = self.variable(name, stored, storage, span);
        self.c.globals.push(variable);
        if stored == ty { variable } else { self.variable(name, ty, Storage::Converted(variable), span) }
    }

    fn located(&mut self, name: &str, ty: Type, port: &Port, target: Option<u32>, side: Side) -> Result<Variable> {
        let (mut io, is_input) = (port.io.clone(), side.space == Space::Input);
        let is_per_vertex = is_input
            && self.stage == Stage::Fragment
            && self.c.intrinsics.reads_vertices
            && io.interpolation == Interpolation::Flat;
        if matches!((self.stage, is_input), (Stage::Vertex, true) | (Stage::Fragment, false)) {
            (io.interpolation, io.sampling) = Default::default();
        } else if is_per_vertex {
            io.interpolation = Interpolation::PerVertex;
        }
        (io.location, io.patch, io.per_primitive, io.invariant) =
            (io.location.or(target), side.is_patch, side.is_per_primitive, false);
        let stored = self.storable(ty)?;
        let lowered = self.lower_arrayed(stored, side.count.or(is_per_vertex.then_some(3)));
        let name = if self.c.is_lax() {
            name.into()
        } else {
            format!("{}.var.{}", if is_input { "in" } else { "out" }, io.semantic)
        };
        let global = self.c.tree.module.add_global(name.as_str(), lowered, side.space);
        self.describe(global, io, port, side);
        self.c.tree.module.globals[global].relaxed = ty.flavor() == sema::Flavor::Relaxed;
        self.located.push(Located { global, slots: self.slots(ty), stream: side.stream });
        let storage = if is_per_vertex { Storage::Member(global, 0) } else { Storage::Global(global) };
        Ok(self.seen_as(&name, ty, stored, storage, port.span))
    }

    fn describe(&mut self, global: ir::Global, io: ir::Io, port: &Port, side: Side) {
        let data = &mut self.c.tree.module.globals[global];
        (data.io, data.span, data.decorations) = (io, port.span, port.decorations.clone());
        if side.stream > 0 {
            data.decorations.push(ir::Annotation::new(spirv::Decoration::Stream, &[side.stream]));
        }
        self.interface.extend((!self.interface.contains(&global)).then_some(global));
    }

    pub(super) fn built_in(
        &mut self,
        name: &str,
        stored: Type,
        built_in: BuiltIn,
        port: &Port,
        side: Side,
    ) -> ir::Global {
        let lowered = self.lower_arrayed(stored, side.count);
        let name = if self.c.is_lax() { name } else { "" };
        let global = shared_global(&mut self.c.tree.module, name, lowered, side.space, Some(built_in));
        let io = ir::Io {
            built_in: Some(built_in),
            semantic: port.io.semantic.clone(),
            invariant: port.io.invariant && side.space == Space::Output && built_in == BuiltIn::Position,
            sampling: if matches!(built_in, BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR) {
                port.io.sampling
            } else {
                Sampling::Center
            },
            patch: matches!(built_in, BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner),
            per_primitive: side.is_per_primitive,
            ..Default::default()
        };
        self.describe(global, io, port, side);
        global
    }

    /// A built-in that an attribute names.
    fn named_built_in(&mut self, name: &str, ty: Type, built_in: BuiltIn, port: &Port, side: Side) -> Result<Variable> {
        if built_in == BuiltIn::PointSize && side.space == Space::Input && side.count.is_none() {
            return self.located(
                name,
                ty,
                &Port { io: ir::Io { built_in: None, ..port.io.clone() }, ..port.clone() },
                None,
                side,
            );
        }
        let stored = if built_in == BuiltIn::PointSize { Type::F32 } else { ty };
        let global = self.built_in(name, stored, built_in, port, side);
        Ok(self.seen_as(name, ty, stored, Storage::Global(global), port.span))
    }

    fn system_value(
        &mut self,
        name: &str,
        ty: Type,
        row: &SystemValue,
        index: u32,
        port: &Port,
        side: Side,
    ) -> Result<Variable> {
        let (span, options) = (port.span, self.c.options);
        let built_in = match row.built_in {
            BuiltIn::ClipDistance | BuiltIn::CullDistance => return Ok(self.distances(ty, row.built_in, index, side)),
            BuiltIn::BaryCoordKHR if port.io.interpolation == Interpolation::Linear => BuiltIn::BaryCoordNoPerspKHR,
            built_in => built_in,
        };
        let (leaves, scalar) = (self.c.tree.types.summary(ty).leaves as u32, self.c.tree.types.innermost(ty).scalar());
        let is_mistyped = scalar.is_some_and(|it| it.is_float() != row.scalar.is_float() && row.scalar != Scalar::Bool);
        let is_short = built_in == BuiltIn::Position && leaves < 4;
        if (leaves > row.lanes * row.length.max(1) || is_mistyped || is_short) && !self.c.is_lax() {
            return error(span, format!("`{}` cannot be a `{}`", port.io.semantic, self.c.spell(ty)));
        }
        let lane = if scalar == Some(Scalar::I32) && row.scalar == Scalar::U32 { Scalar::I32 } else { row.scalar };
        let stored =
            if row.length > 0 { self.c.tree.array(Type::of(lane), row.length)? } else { Type::vector(lane, row.lanes) };
        self.modes.extend(row.mode.map(|mode| ir::Annotation::new(mode, &[])));
        let global = self.built_in(name, stored, built_in, port, side);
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
        let (local, value) = (self.variable(name, ty, Storage::Local, span), self.c.coerce(value, ty)?);
        self.body.push(Stmt { kind: StmtKind::Declare(local, Some(value)), span });
        Ok(local)
    }

    fn less_base(&mut self, index: Variable, base: BuiltIn) -> Result<Expr> {
        let VariableData { ty, span, .. } = self.c.tree.variables[index];
        let global = self.built_in("", ty, base, &Port::default(), Side::INPUT);
        let base = self.variable("", ty, Storage::Global(global), span);
        let operands = [self.c.read(index, span)?, self.c.read(base, span)?];
        self.c.operation(Op::Sub, &operands, ty, span)
    }

    fn with_reciprocal_w(&mut self, position: Variable) -> Result<Expr> {
        let VariableData { ty, span, .. } = self.c.tree.variables[position];
        let (position, one) = (self.c.read(position, span)?, self.c.tree.number(1f32, span));
        let xyz = self.c.tree.add(
            ExprKind::Swizzle(position, ir::Lanes::range(0, 3)),
            ty.with_shape(Shape::Vector(3)),
            span,
        )?;
        let w = self.c.tree.add(ExprKind::Swizzle(position, ir::Lanes::range(3, 1)), Type::F32, span)?;
        let reciprocal = self.c.operation(Op::Div, &[one, w], Type::F32, span)?;
        self.c.tree.add(ExprKind::Construct([xyz, reciprocal][..].into()), ty, span)
    }

    fn inverted(&mut self, name: &str, ty: Type, position: Variable) -> Result<Variable> {
        let VariableData { ty: stored, span, .. } = self.c.tree.variables[position];
        let negated = self.variable(name, stored, Storage::Mirrored(position), span);
        Ok(self.variable(name, ty, Storage::Converted(negated), span))
    }

    fn distances(&mut self, ty: Type, built_in: BuiltIn, order: u32, side: Side) -> Variable {
        let Some(count) = self.c.tree.types.part_count(ty) else {
            let variable = self.variable("", Type::F32, Storage::Local, Span::NONE);
            self.distances.push(Distance { space: side.space, built_in, count: side.count, order, variable });
            return self.variable("", ty, Storage::Converted(variable), Span::NONE);
        };
        let parts = (0..count).map(|_| self.distances(self.c.tree.types.part(ty, 0), built_in, order, side)).collect();
        self.variable("", ty, Storage::Parts(parts), Span::NONE)
    }

    /// Lays the distances end to end in the order of their semantics' indices.
    pub(super) fn place_distances(&mut self) -> Result<()> {
        let mut all = std::mem::take(&mut self.distances);
        all.sort_by_key(|it| (it.space, it.built_in, it.order));
        for group in all.chunk_by(|a, b| (a.space, a.built_in) == (b.space, b.built_in)) {
            let mut indices = Vec::new();
            for semantic in group.chunk_by(|a, b| a.order == b.order) {
                let (next, count) = (indices.last().map_or(0, |last| last + 1), semantic.len() as u32);
                // glslang keeps the values of one semantic within a register.
                let first: u32 =
                    if self.c.is_lax() && next % 4 + count > 4 { u32::next_multiple_of(next, 4) } else { next };
                indices.extend(first..first + count);
            }
            let array = self.c.tree.array(Type::F32, indices.last().map_or(1, |last| last + 1))?;
            let side = Side { space: group[0].space, count: group[0].count, ..Side::INPUT };
            let global = self.built_in("", array, group[0].built_in, &Port::default(), side);
            for (distance, index) in group.iter().zip(indices) {
                self.c.tree.variables[distance.variable].storage = Storage::Member(global, index);
            }
        }
        Ok(())
    }

    pub(super) fn assign_locations(&mut self) -> Result<()> {
        let (is_lax, is_alphabetical) = (self.c.is_lax(), self.c.options.alphabetical_locations);
        let module = &mut self.c.tree.module;
        for space in [Space::Input, Space::Output] {
            let mut located: Vec<_> =
                self.located.iter().filter(|it| module.pointer_of(it.global).space == space).collect();
            // The two tessellation stages declare the same values in orders that need not agree.
            let is_between = matches!(
                (self.stage, space),
                (Stage::TessellationControl, Space::Output) | (Stage::TessellationEvaluation, Space::Input)
            );
            if is_alphabetical || is_between && !is_lax {
                located.sort_by_key(|it| Name::clone(&module.globals[it.global].io.semantic));
            }
            let explicit = |it: &&Located| {
                Some((module.globals[it.global].io.location?, it.slots, module.globals[it.global].io.index, it.stream))
            };
            let taken: Vec<_> = located.iter().filter_map(explicit).collect();
            let overlaps = |start: u32, slots: u32, (other, width, ..): (u32, u32, _, _)| {
                start < other.saturating_add(width) && other < start.saturating_add(slots)
            };
            let mut next = 0;
            for it in &located {
                let data = &mut module.globals[it.global];
                if let Some(location) = data.io.location {
                    let rivals = taken.iter().filter(|&&other| {
                        overlaps(location, it.slots, other)
                            && (other.2.unwrap_or(0), other.3) == (data.io.index.unwrap_or(0), it.stream)
                    });
                    if rivals.count() > 1 && !data.decorations.iter().any(|it| it.kind == spirv::Decoration::Component)
                    {
                        return error(data.span, format!("location {location} is taken twice"));
                    }
                    continue;
                }
                while let Some(&(start, slots, ..)) = taken.iter().find(|&&other| overlaps(next, it.slots, other)) {
                    next = start.saturating_add(slots);
                }
                (data.io.location, next) = (Some(next), next.saturating_add(it.slots));
            }
        }
        Ok(())
    }
}

/// Fills in what a field leaves open from what holds it.
fn inherit(field: &mut Port, whole: &Port, takes_semantic: bool) {
    let (io, outer) = (&mut field.io, &whole.io);
    if takes_semantic {
        io.semantic = outer.semantic.clone();
    }
    if io.interpolation == Interpolation::default() && io.sampling == Sampling::default() {
        (io.interpolation, io.sampling) = (outer.interpolation, outer.sampling);
    }
    (io.location, io.invariant) = (io.location.or(outer.location), io.invariant || outer.invariant);
    field.span = field.span.or(whole.span);
}
