//! Spreads the parameters and the result of an entry function over input and output globals.
//!
//! Each becomes a *view*: a variable of its own type, whose parts are those globals.

use base::{Diagnostic, Result, Span, limits};
use ir::{Interpolation, MatrixOrder, Sampling, Scalar, Space, Stage};
use sema::{Storage, StructId, Type, Variable, VariableData};

use super::Wrapper;
use super::semantics::{self, Meaning, Place};
use crate::declared::layout::stored_in_registers;
use crate::declared::types::Port;
use crate::error::error;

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

/// What tells one input or output from another.
#[derive(PartialEq)]
pub struct SemanticUse {
    place: Place,
    stream: u32,
    /// In capitals, and without the index.
    name: String,
    index: u32,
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
        let Some(count) = side.count else { return self.part(name, ty, &mut port, side) };
        // The source has an array of structs, where the IR has an array for each field.
        let element = match self.c.file.tree.types.as_array(ty) {
            Some(array) => array.element,
            None => self.c.file.argument_of(ty),
        };
        let element = self.part(name, element, &mut port, side)?;
        let array = self.c.file.tree.array(self.c.file.tree.variables[element].ty, count)?;
        let array = self.variable(name, array, Storage::Interleaved(element), port.span);
        if self.c.kind_of(ty).is_some() {
            return Ok(self.variable(name, ty, Storage::Converted(array), port.span));
        }
        Ok(array)
    }

    /// A semantic or a location in `port` is handed out to the leaves in turn, counting up.
    fn part(&mut self, name: &str, ty: Type, port: &mut Port, side: Side) -> Result<Variable> {
        let types = &self.c.file.tree.types;
        match types.innermost(ty) {
            Type::Numeric(..) => {
                // glslang gives each element of a member its own variable.
                let is_member_array = ty.base().is_none() && name.contains('.');
                if !self.c.rules.splits_member_arrays || !is_member_array || semantics::is_system(&port.io.semantic) {
                    return self.leaf(name, ty, port, side);
                }
            }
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
            parts.push(match ty {
                Type::Struct(id) => self.field(name, id, index as usize, port, side)?,
                _ => self.element(&format!("{name}[{index}]"), self.c.file.tree.types.part(ty, index), port, side)?,
            });
        }
        let view = self.variable(name, ty, Storage::Parts(parts), port.span);
        self.c.file.tree.variables[view].is_const = side.space == Space::Input;
        Ok(view)
    }

    /// The view of one field of a struct, whose own name and port are `name` and `whole`.
    fn field(&mut self, name: &str, id: StructId, index: usize, whole: &mut Port, side: Side) -> Result<Variable> {
        let field = &self.c.file.tree.types.structs[id].fields[index];
        let ty = field.ty;
        // A base has no name.
        let name = if field.name.is_empty() {
            name.to_owned()
        } else {
            format!("{name}.{}", field.name)
        };
        let mut own = Port { order: field.placement.order, ..self.c.file.port_of(id, index) };
        let keeps_semantic =
            self.c.rules.prefers_field_semantics && !own.io.semantic.is_empty() && self.place(side) != Place::PixelOut;
        let inherits_semantic = !whole.io.semantic.is_empty() && !keeps_semantic;
        if inherits_semantic {
            own.io.semantic = whole.io.semantic.clone();
        }
        inherit(&mut own, whole);
        let view = self.part(&name, ty, &mut own, side)?;
        // The next field goes on from where this one has counted to.
        if inherits_semantic {
            whole.io.semantic = own.io.semantic;
        }
        if whole.io.location.is_some() {
            whole.io.location = own.io.location;
        }
        Ok(view)
    }

    /// The elements of an array of structs all have the semantics of its fields.
    fn element(&mut self, name: &str, ty: Type, port: &mut Port, side: Side) -> Result<Variable> {
        let seen = self.semantics.len();
        let element = self.part(name, ty, port, side);
        self.semantics.truncate(seen);
        element
    }

    /// Where `side` is, in the terms of the table of semantics.
    fn place(&self, side: Side) -> Place {
        let is_arrayed = side.count.is_some();
        if side.space == Space::Output {
            return match self.stage {
                Stage::Vertex => Place::VertexOut,
                Stage::TessellationControl if side.is_patch => Place::PatchOut,
                Stage::TessellationControl => Place::HullPointOut,
                Stage::TessellationEvaluation => Place::DomainOut,
                Stage::Geometry => Place::GeometryOut,
                Stage::Fragment => Place::PixelOut,
                Stage::Mesh if is_arrayed => Place::MeshOut,
                _ => Place::Nowhere,
            };
        }
        match self.stage {
            Stage::Vertex => Place::VertexIn,
            Stage::TessellationControl if is_arrayed => Place::HullPointIn,
            Stage::TessellationControl if side.is_patch => Place::PatchIn,
            Stage::TessellationControl => Place::HullIn,
            Stage::TessellationEvaluation if is_arrayed => Place::DomainPointIn,
            Stage::TessellationEvaluation => Place::DomainIn,
            Stage::Geometry if is_arrayed => Place::GeometryVertexIn,
            Stage::Geometry => Place::GeometryIn,
            Stage::Fragment => Place::PixelIn,
            Stage::Task => Place::AmplificationIn,
            Stage::Mesh => Place::MeshIn,
            _ => Place::ComputeIn,
        }
    }

    /// The view of a number, a vector, a matrix or an array of those. It counts `port` on for the next leaf.
    fn leaf(&mut self, name: &str, ty: Type, port: &mut Port, side: Side) -> Result<Variable> {
        let own = port.clone();
        let slots = self.slots(ty, &own)?;
        let (mut semantic, Some(index)) = ir::split_semantic(&own.io.semantic) else {
            return error(own.span, format!("the index of `{}` does not fit 32 bits", own.io.semantic));
        };
        if !semantic.is_empty() {
            port.io.semantic = format!("{semantic}{}", index.saturating_add(slots)).into();
        }
        port.io.location = port.io.location.map(|location| location.saturating_add(slots));
        if let Some(built_in) = own.io.built_in {
            return self.named_built_in(name, ty, built_in, &own, side);
        }

        let place = self.place(side);
        if self.c.options.dx9_compatible {
            semantic = semantics::from_legacy(semantic, place);
        }
        let is_strict = !self.c.rules.allows_any_semantic;
        let used = SemanticUse { place, stream: side.stream, name: semantic.to_ascii_uppercase(), index };
        if is_strict && semantic.is_empty() {
            return error(own.span, format!("`{}` needs a semantic", shown_name(name)));
        }
        if is_strict && self.semantics.contains(&used) {
            return error(own.span, format!("`{}` repeats the semantic `{}`", shown_name(name), own.io.semantic));
        }
        self.semantics.push(used);

        let is_target = place == Place::PixelOut && semantic.eq_ignore_ascii_case("SV_Target");
        match semantics::meaning(semantic, place) {
            Meaning::System(row) => self.system_value(name, ty, row, index, &own, side),
            Meaning::Unknown if is_strict => {
                let error = Diagnostic::error(own.span, format!("unknown system value `{semantic}`"));
                Err(error.suggest(semantic, semantics::names()))
            }
            Meaning::Plain if is_target && index > 7 && is_strict => {
                error(own.span, "there are only eight render targets")
            }
            Meaning::Plain if is_target => self.located(name, ty, &own, Some(index), side),
            Meaning::Plain if place.has_locations() => self.located(name, ty, &own, None, side),
            _ if is_strict => {
                let direction = if side.space == Space::Input { "input" } else { "output" };
                let stage = self.stage.name();
                error(
                    own.span,
                    format!("`{}` cannot be an {direction} of a {stage} shader here", own.io.semantic),
                )
            }
            // glslang accepts a parameter that nothing can feed, and leaves it unset.
            _ if self.stage.has_workgroups() || place == Place::PatchIn => {
                Ok(self.variable(name, ty, Storage::Local, own.span))
            }
            _ => self.located(name, ty, &own, None, side),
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
        Ok(self.c.file.tree.module.location_count(lowered))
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

    /// `ty`, with the `change` made inside all of its arrays.
    fn map_innermost(&mut self, ty: Type, change: fn(Type) -> Type) -> Result<Type> {
        let Some(array) = self.c.file.tree.types.as_array(ty) else { return Ok(change(ty)) };
        let element = self.map_innermost(array.element, change)?;
        self.c
            .file
            .tree
            .types
            .array(&mut self.c.file.tree.module, element, array.length)
    }

    /// The type of a global that holds a `ty`, or one for each of `count` vertices or primitives.
    pub(super) fn lower_arrayed(&mut self, ty: Type, count: Option<u32>) -> ir::Type {
        let lowered = self.c.file.tree.lower_type(ty);
        count.map_or(lowered, |count| self.c.file.tree.module.array(lowered, count))
    }

    /// A variable of type `ty` that is stored as `stored`.
    pub(super) fn seen_as(&mut self, name: &str, ty: Type, stored: Type, storage: Storage, span: Span) -> Variable {
        let variable = self.variable(name, stored, storage, span);
        self.c.file.globals.push(variable);
        if stored == ty {
            variable
        } else {
            self.variable(name, ty, Storage::Converted(variable), span)
        }
    }

    /// The view of an input or output that is no built-in. `target` is its location unless it names one.
    pub(super) fn located(
        &mut self,
        name: &str,
        ty: Type,
        port: &Port,
        target: Option<u32>,
        side: Side,
    ) -> Result<Variable> {
        let mut io = port.io.clone();
        let is_input = side.space == Space::Input;
        // `GetAttributeAtVertex` needs all three vertices. Plain reads then take the first, as `nointerpolation` does.
        let is_per_vertex = is_input
            && self.stage == Stage::Fragment
            && self.c.file.intrinsics.reads_vertices
            && io.interpolation == Interpolation::Flat;
        if matches!((self.stage, is_input), (Stage::Vertex, true) | (Stage::Fragment, false)) {
            // Nothing is interpolated here, and Vulkan forbids saying so.
            io.interpolation = Interpolation::default();
            io.sampling = Sampling::default();
        } else if is_per_vertex {
            io.interpolation = Interpolation::PerVertex;
        }
        io.location = io.location.or(target);
        io.patch = side.is_patch;
        io.per_primitive = side.is_per_primitive;
        io.invariant = false;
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
        let number = if self.c.options.is_for_direct3d() {
            self.c.file.tree.types.innermost(ty)
        } else {
            ty
        };
        self.c.file.tree.module.globals[global].relaxed = number.flavor().is_relaxed();
        let storage = if is_per_vertex { Storage::Member(global, 0) } else { Storage::Global(global) };
        if self.is_transposed(ty, port) {
            let stored = self.variable(&name, stored, storage, port.span);
            return Ok(self.variable(&name, ty, Storage::Transposed(stored), port.span));
        }
        Ok(self.seen_as(&name, ty, stored, storage, port.span))
    }

    /// Makes `global` part of the interface, with all that `port` and `side` say of it.
    pub(super) fn describe(&mut self, global: ir::Global, mut io: ir::Io, port: &Port, side: Side) {
        if self.c.options.is_for_direct3d() {
            let position = self
                .interface
                .iter()
                .position(|&it| it == global)
                .unwrap_or(self.interface.len());
            let stated = io.element.unwrap_or_default();
            io.element = Some(ir::Element { position: position as u32, order: self.order_of(port), ..stated });
        }
        let data = &mut self.c.file.tree.module.globals[global];
        data.io = io;
        data.span = port.span;
        data.decorations = port.decorations.clone();
        if side.stream > 0 {
            data.decorations
                .push(ir::Annotation::new(spirv::Decoration::Stream, &[side.stream]));
        }
        if !self.interface.contains(&global) {
            self.interface.push(global);
        }
    }
}

fn transposed(matrix: Type) -> Type {
    matrix.with_shape(matrix.shape().transposed())
}

/// Fills in what a field leaves open from what holds it.
fn inherit(field: &mut Port, whole: &Port) {
    let io = &mut field.io;
    if io.interpolation == Interpolation::default() && io.sampling == Sampling::default() {
        io.interpolation = whole.io.interpolation;
        io.sampling = whole.io.sampling;
    }
    io.location = io.location.or(whole.io.location);
    io.invariant |= whole.io.invariant;
    field.span = field.span.or(whole.span);
}

/// The name of a view in the user's terms.
fn shown_name(name: &str) -> String {
    match name.strip_prefix(super::RESULT_NAME) {
        Some(path) if let Some(field) = path.strip_prefix('.') => field.to_owned(),
        Some(path) => format!("return{path}"),
        None => name.to_owned(),
    }
}
