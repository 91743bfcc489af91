//! Spreads the parameters and the result of an entry function over input and output globals.
//!
//! Each becomes a *view*: a variable of its own type, whose parts are those globals.

use base::{Diagnostic, Result, Span, limits};
use ir::{Interpolation, MatrixOrder, Sampling, Scalar, Space, Stage};
use sema::{Storage, Type, Variable, VariableData};

use super::locations::location_count;
use super::semantics::Meaning;
use super::{Wrapper, semantics};
use crate::declared::layout::stored_in_registers;
use crate::declared::types::Port;
use crate::error::{error, suggest};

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

impl Wrapper<'_, '_, '_> {
    pub(super) fn variable(&mut self, name: &str, ty: Type, storage: Storage, span: Span) -> Variable {
        self.c.file.tree.variables.push(VariableData::new(name, ty, storage, span))
    }

    /// The view of a `ty`, which is an array or a patch if `side` has a count.
    pub(super) fn view(&mut self, name: &str, ty: Type, mut port: Port, side: Side) -> Result<Variable> {
        limits::UNROLL_ITERATIONS.check(self.c.file.tree.types.summary(ty).weight / 64, port.span)?;
        if side.count.is_none() {
            return self.part(name, ty, &mut port, side);
        }
        let element = self.c.file.tree.types.as_array(ty).map_or(self.c.file.argument_of(ty), |array| array.element);
        let element = self.part(name, element, &mut port, side)?;
        let array = self.c.file.tree.array(self.c.file.tree.variables[element].ty, side.count.unwrap_or(1))?;
        let array = self.variable(name, array, Storage::Interleaved(element), port.span);
        Ok(if self.c.kind_of(ty).is_some() {
            self.variable(name, ty, Storage::Converted(array), port.span)
        } else {
            array
        })
    }

    /// A semantic or a location in `port` is handed out to the leaves in turn, counting up.
    fn part(&mut self, name: &str, ty: Type, port: &mut Port, side: Side) -> Result<Variable> {
        let types = &self.c.file.tree.types;
        match types.innermost(ty) {
            // glslang gives each element of a member its own variable.
            Type::Numeric(..)
                if self.c.rules.splits_member_arrays
                    && ty.base().is_none()
                    && name.contains('.')
                    && !semantics::is_system(&port.io.semantic) => {}
            Type::Numeric(..) => return self.leaf(name, ty, port, side),
            // DXC gives their elements semantics that no one element of a signature could have.
            Type::Struct(_)
                if self.c.options.is_for_direct3d() && types.as_array(ty).is_some_and(|it| it.count > 1) =>
            {
                return Err(Diagnostic::unsupported(port.span, "an array of structs in a signature for Direct3D"));
            }
            Type::Struct(_) => {}
            _ => return error(port.span, format!("a `{}` cannot pass between stages", self.c.spell(ty))),
        }
        let mut parts = Vec::new();
        for index in 0..types.part_count(ty).unwrap_or(0) {
            let part = self.c.file.tree.types.part(ty, index);
            let Type::Struct(id) = ty else {
                parts.push(self.element(&format!("{name}[{index}]"), part, port, side)?);
                continue;
            };
            let field = &self.c.file.tree.types.structs[id].fields[index as usize];
            let name = if field.name.is_empty() { name.to_owned() } else { format!("{name}.{}", field.name) };
            let mut own = Port { order: field.placement.order, ..self.c.file.port_of(id, index as usize) };
            let (inherits_semantic, inherits_location) = (!port.io.semantic.is_empty(), port.io.location.is_some());
            let inherits_semantic = inherits_semantic
                && (!self.c.rules.prefers_field_semantics || own.io.semantic.is_empty() || self.place(side) == "P");
            inherit(&mut own, port, inherits_semantic);
            parts.push(self.part(&name, part, &mut own, side)?);
            port.io.semantic = if inherits_semantic { own.io.semantic } else { std::mem::take(&mut port.io.semantic) };
            port.io.location = own.io.location.filter(|_| inherits_location);
        }
        let view = self.variable(name, ty, Storage::Parts(parts), port.span);
        self.c.file.tree.variables[view].is_const = side.space == Space::Input;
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
        let (place, span, allows_any) = (self.place(side), port.span, self.c.rules.allows_any_semantic);
        let (own, slots) = (port.clone(), self.slots(ty, port)?);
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
        if !allows_any && (semantic.is_empty() || self.semantics.contains(&key)) {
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
            Meaning::Unknown if !allows_any => Err(suggest(
                Diagnostic::error(span, format!("unknown system value `{semantic}`")),
                semantic,
                semantics::names(),
            )),
            Meaning::Plain if is_target && index > 7 && !allows_any => {
                error(span, "there are only eight render targets")
            }
            Meaning::Plain if is_free || is_target => self.located(name, ty, &own, is_target.then_some(index), side),
            // glslang accepts a parameter that nothing can feed, and leaves it unset.
            _ if allows_any && (self.stage.has_workgroups() || place == "k") => {
                Ok(self.variable(name, ty, Storage::Local, span))
            }
            _ if allows_any => self.located(name, ty, &own, None, side),
            _ => {
                let direction = if side.space == Space::Input { "input" } else { "output" };
                error(
                    span,
                    format!("`{}` cannot be an {direction} of a {} shader here", own.io.semantic, self.stage.name()),
                )
            }
        }
    }

    /// How many locations, and so how many indices of its semantic, a `ty` takes.
    fn slots(&mut self, ty: Type, port: &Port) -> Result<u32> {
        let mut stored = self.storable(ty, port)?;
        let is_by_columns = self.c.options.is_for_direct3d() && self.order_of(port) == MatrixOrder::RowMajor;
        if is_by_columns && self.c.file.tree.types.innermost(ty).shape().is_grid() {
            stored = self.map_innermost(ty, transposed)?;
        }
        let lowered = self.c.file.tree.lower_type(stored);
        Ok(location_count(&self.c.file.tree.module, lowered))
    }

    fn order_of(&self, port: &Port) -> MatrixOrder {
        port.order.unwrap_or(self.c.file.default_order())
    }

    /// Whether a `ty` is a matrix that the IR keeps as an array of its rows, where the signature has its columns.
    fn is_transposed(&self, ty: Type, port: &Port) -> bool {
        self.c.options.is_for_direct3d() && self.c.file.tree.types.needs_transposing(ty, self.order_of(port))
    }

    /// The type in which a `ty` passes between stages.
    fn storable(&mut self, ty: Type, port: &Port) -> Result<Type> {
        if self.is_transposed(ty, port) {
            return self.map_innermost(ty, transposed);
        }
        if self.c.options.is_for_direct3d() {
            return stored_in_registers(self.c.file, ty, port.order);
        }
        // Vulkan passes no booleans.
        self.map_innermost(ty, |it| if it.scalar() == Some(Scalar::Bool) { it.with_base(Scalar::U32) } else { it })
    }

    fn map_innermost(&mut self, ty: Type, change: fn(Type) -> Type) -> Result<Type> {
        let Some(array) = self.c.file.tree.types.as_array(ty) else { return Ok(change(ty)) };
        let element = self.map_innermost(array.element, change)?;
        self.c.file.tree.types.array(&mut self.c.file.tree.module, element, array.length)
    }

    pub(super) fn lower_arrayed(&mut self, ty: Type, count: Option<u32>) -> ir::Type {
        let lowered = self.c.file.tree.lower_type(ty);
        count.map_or(lowered, |count| self.c.file.tree.module.array(lowered, count))
    }

    /// A variable of type `ty` that is stored as `stored`.
    pub(super) fn seen_as(&mut self, name: &str, ty: Type, stored: Type, storage: Storage, span: Span) -> Variable {
        let variable = self.variable(name, stored, storage, span);
        self.c.file.globals.push(variable);
        if stored == ty { variable } else { self.variable(name, ty, Storage::Converted(variable), span) }
    }

    pub(super) fn located(
        &mut self,
        name: &str,
        ty: Type,
        port: &Port,
        target: Option<u32>,
        side: Side,
    ) -> Result<Variable> {
        let (mut io, is_input) = (port.io.clone(), side.space == Space::Input);
        let is_per_vertex = is_input
            && self.stage == Stage::Fragment
            && self.c.file.intrinsics.reads_vertices
            && io.interpolation == Interpolation::Flat;
        if matches!((self.stage, is_input), (Stage::Vertex, true) | (Stage::Fragment, false)) {
            (io.interpolation, io.sampling) = Default::default();
        } else if is_per_vertex {
            io.interpolation = Interpolation::PerVertex;
        }
        (io.location, io.patch, io.per_primitive, io.invariant) =
            (io.location.or(target), side.is_patch, side.is_per_primitive, false);
        let stored = self.storable(ty, port)?;
        let lowered = self.lower_arrayed(stored, side.count.or(is_per_vertex.then_some(3)));
        let name = if self.c.rules.names_interface_as_declared {
            name.into()
        } else {
            format!("{}.var.{}", if is_input { "in" } else { "out" }, io.semantic)
        };
        let global = self.c.file.tree.module.add_global(name.as_str(), lowered, side.space);
        self.describe(global, io, port, side);
        // In a signature, even the elements of an array have their precision.
        let number = if self.c.options.is_for_direct3d() { self.c.file.tree.types.innermost(ty) } else { ty };
        self.c.file.tree.module.globals[global].relaxed = number.flavor().is_relaxed();
        let storage = if is_per_vertex { Storage::Member(global, 0) } else { Storage::Global(global) };
        if self.is_transposed(ty, port) {
            let stored = self.variable(&name, stored, storage, port.span);
            return Ok(self.variable(&name, ty, Storage::Transposed(stored), port.span));
        }
        Ok(self.seen_as(&name, ty, stored, storage, port.span))
    }

    pub(super) fn describe(&mut self, global: ir::Global, mut io: ir::Io, port: &Port, side: Side) {
        if self.c.options.is_for_direct3d() {
            let position = self.interface.iter().position(|&it| it == global).unwrap_or(self.interface.len());
            io.element = Some(ir::Element { position: position as u32, order: self.order_of(port) });
        }
        let data = &mut self.c.file.tree.module.globals[global];
        (data.io, data.span, data.decorations) = (io, port.span, port.decorations.clone());
        if side.stream > 0 {
            data.decorations.push(ir::Annotation::new(spirv::Decoration::Stream, &[side.stream]));
        }
        self.interface.extend((!self.interface.contains(&global)).then_some(global));
    }
}

fn transposed(matrix: Type) -> Type {
    matrix.with_shape(matrix.shape().transposed())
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
