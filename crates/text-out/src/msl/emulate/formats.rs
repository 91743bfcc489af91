//! Declares inputs and outputs as the other side has them, since Metal's pipelines convert less than Vulkan's.
//!
//! ```text
//! in ivec2 cell;  // supplied as three bytes      =>      in uvec3 cell;
//! c = cell;                                               c = ivec2(cell.xy);
//! ```

use base::{Diagnostic, Result, SideTable, Span};
use ir::{Builder, Global, Inst, Io, Module, Op, Rewrite, Scalar, Space, Stage, Type, Value};
use raise::{is_arrayed, type_for_one_vertex};

use crate::msl::{Lane, Options, Varying, stage_io, tessellation};

/// Comes after flattening.
pub fn fit(module: &mut Module, options: &Options) -> Result<()> {
    let stage = module.entry_points[0].stage;
    let mut wider = SideTable::<Global, Option<Global>>::default();
    for (space, formats) in [(Space::Input, &options.input_formats), (Space::Output, &options.output_formats)] {
        if formats.iter().any(|format| !(1..=4).contains(&format.lanes)) {
            return Err(Diagnostic::error(Span::NONE, "the format of an input or an output has 1 to 4 lanes"));
        }
        // The threads of a control shader copy their attributes to these, which no one else sees.
        let is_copy = space == Space::Input
            && stage == Stage::TessellationControl
            && tessellation::takes_attributes(module, options);
        let is_padded = options.pad_colors && (stage, space) == (Stage::Fragment, Space::Output);
        for global in stage_io::sorted(module, space) {
            let (io, ty) = (&module.globals[global].io, type_for_one_vertex(module, global));
            if io.built_in.is_some() || !ty.is_scalar() && !ty.is_vector() || is_copy && is_arrayed(module, global) {
                continue;
            }
            let format = formats
                .iter()
                .find(|it| Some(it.location) == io.location && io.component.unwrap_or(0) == 0);
            let wanted = match format {
                _ if is_padded => ty.with_lanes(4),
                Some(&format) => fitted(ty, format, space),
                None => ty,
            };
            if wanted != ty {
                wider[global] = Some(add_like(module, global, wanted));
            }
        }
        pad_records(module, space, formats, options);
    }
    if wider.is_empty() {
        return Ok(());
    }
    module.rewrite_only(
        |op| matches!(op, Op::Load | Op::Store) || raise::interpolates(op),
        |b, inst| {
            let root = b
                .function
                .operands(inst)
                .first()
                .and_then(|&place| b.function.root(place).as_global());
            Ok(root
                .and_then(|old| wider[old])
                .map_or(Rewrite::Keep, |new| redirect(b, inst, new)))
        },
    )?;
    passes::remove_dead_code(module)?;
    module.retain_globals(|global, _| wider[global].is_none());
    Ok(())
}

/// Metal takes unsigned data only into unsigned variables.
fn fitted(ty: Type, format: Varying, space: Space) -> Type {
    let wide = ty.with_lanes(format.lanes.max(ty.lanes()));
    match (ty.scalar(), format.lane) {
        (Some(scalar), Lane::U8 | Lane::U16) if scalar.is_signed() && space == Space::Input => {
            wide.with_scalar(scalar.to_unsigned())
        }
        _ => wide,
    }
}

/// A copy of `global` that has a `ty` for each vertex.
fn add_like(module: &mut Module, global: Global, mut ty: Type) -> Global {
    let pointer = module.pointer_of(global);
    if let ir::TypeData::Array { length, .. } = module.types.get(pointer.pointee) {
        ty = module.array_of(ty, length);
    }
    let copy = module.globals.push(module.globals[global].clone());
    raise::retype(module, copy, ty, pointer.space);
    copy
}

/// Makes `inst` use the `new` global in place of the narrower one.
fn redirect(b: &mut Builder<'_>, inst: Inst, new: Global) -> Rewrite {
    let ir::InstData { op, ty, .. } = b.function[inst];
    if !matches!(op, Op::Load | Op::Store) && !raise::interpolates(op) {
        return Rewrite::Keep;
    }
    let mut operands = b.function.operands(inst).to_vec();
    let (_, path) = raise::path_of(b, operands[0]);
    let place = path
        .into_iter()
        .fold(Value::Global(new), |place, index| b.element(place, index));
    if op == Op::Store {
        let value = b.resize(operands[1], b.pointee(place).lanes());
        b.store(place, value);
        return Rewrite::Remove;
    }
    operands[0] = place;
    let wide = b.op(op, &operands);
    let narrow = b.resize(wide, ty.lanes());
    Rewrite::Replace(b.emit(Op::Convert, ty, &[narrow]))
}

/// Gives each record in a buffer a member for each of the `formats` at whose location the shader declares nothing.
fn pad_records(module: &mut Module, space: Space, formats: &[Varying], options: &Options) {
    if formats.is_empty() || space == Space::Input && tessellation::takes_attributes(module, options) {
        return;
    }
    let mut members = stage_io::sorted(module, space);
    members.retain(|&global| tessellation::is_in_record(module, global, options));
    let is_per_patch = |module: &Module, it| module.entry_points[0].stage != Stage::Vertex && !is_arrayed(module, it);
    for format in formats {
        let covers = |&global: &Global| {
            let count = module.location_count(type_for_one_vertex(module, global));
            let first = module.globals[global].io.location;
            first.is_some_and(|first| (first..first.saturating_add(count)).contains(&format.location))
        };
        let Some(&sibling) = members.iter().find(|&&global| is_per_patch(module, global) == format.per_patch) else {
            continue;
        };
        if members.iter().any(covers) {
            continue;
        }
        let scalar = match format.lane {
            Lane::U8 => Scalar::U8,
            Lane::U16 | Lane::Any16 => Scalar::U16,
            Lane::Any32 => Scalar::U32,
        };
        let mut ty = Type::vector(scalar, format.lanes);
        if is_arrayed(module, sibling) {
            let vertices = module.part_count(module.pointer_of(sibling).pointee).unwrap_or(1);
            ty = module.array(ty, vertices);
        }
        let padding = module.add_global("unused", ty, space);
        module.globals[padding].io = Io { location: Some(format.location), patch: format.per_patch, ..Io::default() };
        members.push(padding);
    }
}
