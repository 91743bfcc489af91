//! Bindings, locations and the strides of transform feedback: checks those given, and assigns the rest.

use std::collections::BTreeMap;

use base::{HashSet, Result, Span, limits};
use ir::{Annotation, Binding, FunctionId, Io, Space, Stage, TypeData};
use sema::Type;
use spirv::Decoration;

use crate::ResourceClass;
use crate::declare::Global;
use crate::parser::{Parser, ensure};

impl Parser<'_> {
    /// How many locations a value takes.
    pub fn location_count(&self, ty: Type) -> u32 {
        let types = &self.tree.types;
        match ty {
            Type::Numeric(base, shape) => shape.extent().0 * (shape.extent().1 * base.scalar.bytes()).div_ceil(16),
            Type::Array(_) => {
                types.part_count(ty).unwrap_or(1).max(1).saturating_mul(self.location_count(types.part(ty, 0)))
            }
            Type::Struct(_) if types.summary(ty).leaves > limits::EXPANDED_PARTS.max => u32::MAX,
            Type::Struct(_) => {
                types.fields(ty).iter().fold(0, |sum, field| self.location_count(field.ty).saturating_add(sum))
            }
            _ => 1,
        }
    }

    /// The size and the alignment of a value in a transform feedback buffer.
    pub fn captured_size(&self, ty: Type) -> (u32, u32) {
        let types = &self.tree.types;
        let bytes = types.innermost(ty).scalar().map_or(4, ir::Scalar::bytes);
        (u32::try_from(types.summary(ty).leaves).unwrap_or(u32::MAX).saturating_mul(bytes), bytes)
    }

    fn resource_class(&self, global: &Global) -> Option<ResourceClass> {
        Some(match (global.space, self.object_data(self.tree.types.innermost(global.ty))) {
            _ if self.tree.module.globals[global.handle].heap.is_some() => return None,
            (Space::Uniform, _) => ResourceClass::UniformBuffer,
            (Space::StorageBuffer, _) => ResourceClass::StorageBuffer,
            (Space::UniformConstant, Some(TypeData::Sampler)) => ResourceClass::Sampler,
            (Space::UniformConstant, Some(TypeData::Image(image))) if image.storage => ResourceClass::Image,
            (Space::UniformConstant | Space::TileAttachmentQCOM, _) => ResourceClass::Texture,
            _ => return None,
        })
    }
}

/// As in glslang, the resources that are used come first, and of those the ones that name their set.
pub fn assign_bindings(parser: &mut Parser<'_>, functions: &[FunctionId]) {
    let used = parser.tree.module.globals_used(functions.iter().copied());
    let mut resources: Vec<_> = parser.globals.iter().filter_map(|it| Some((it, parser.resource_class(it)?))).collect();
    resources.sort_by_key(|(global, _)| (global.binding.is_none(), !used[global.handle]));
    let (mut taken, mut next) = (HashSet::default(), base::HashMap::default());
    for (&Global { handle, set, binding, .. }, class) in resources {
        let first = parser.options.shift_of(class, set);
        let binding = binding.map(|given| given.saturating_add(first)).unwrap_or_else(|| {
            let free: &mut u32 = next.entry((set, first)).or_insert(first);
            *free = (*free..u32::MAX).find(|&it| !taken.contains(&(set, it))).unwrap_or(u32::MAX);
            *free
        });
        taken.insert((set, binding));
        parser.tree.module.globals[handle].binding = Some(Binding { set, binding });
    }
}

/// The components that are taken in each location, for one direction and blending source.
#[derive(Default)]
struct Locations(BTreeMap<(u32, u32), u8>);

impl Locations {
    const COUNT: u32 = 4096;

    fn take(&mut self, parser: &Parser<'_>, io: &Io, ty: Type, span: Span) -> Result<()> {
        let Some(first) = io.location else { return Ok(()) };
        let (count, inner) = (parser.location_count(ty), parser.tree.types.innermost(ty));
        ensure!(first.saturating_add(count) <= Self::COUNT, span, "this needs locations beyond {}", Self::COUNT);
        let plain = inner.scalar().filter(|_| !inner.shape().is_matrix());
        let (width, start) =
            (plain.map_or(4, |it| inner.shape().count() * it.bytes().div_ceil(4)), io.component.unwrap_or(0));
        let fits = plain.is_some_and(|it| start + width <= 4 && start % it.bytes().div_ceil(4) == 0);
        ensure!(io.component.is_none() || fits, span, "`{}` cannot start at component {start}", parser.describe(ty));
        let mask = ((1 << width.min(4)) - 1) << start;
        for location in first..first + count {
            let taken = self.0.entry((io.index.unwrap_or(0), location)).or_default();
            ensure!(*taken & mask == 0, span, "the location {location} is already taken");
            *taken |= mask;
        }
        Ok(())
    }

    fn first_free(&self, count: u32) -> u32 {
        let taken = self.0.keys().filter(|it| it.0 == 0).map(|it| it.1);
        taken.fold(0, |first, taken| if taken < count.saturating_add(first) { taken + 1 } else { first })
    }
}

pub fn assign_locations(parser: &mut Parser<'_>) -> Result<()> {
    for space in [Space::Input, Space::Output, Space::RayPayloadKHR, Space::CallableDataKHR] {
        let (mut locations, mut pending) = (Locations::default(), Vec::new());
        let is_io = matches!(space, Space::Input | Space::Output);
        for global in parser.globals.iter().filter(|global| global.space == space) {
            let data = &parser.tree.module.globals[global.handle];
            let is_per_view = data.decorations.iter().any(|it| it.kind == Decoration::PerViewNV);
            let levels = usize::from(global.arrayed.is_some()) + usize::from(is_per_view);
            let ty = (0..levels).fold(global.ty, |ty, _| parser.tree.types.as_array(ty).map_or(ty, |it| it.element));
            let fields = parser.tree.types.fields(parser.tree.types.innermost(ty));
            let is_unplaced = |all: &[Annotation<Decoration>]| {
                all.iter().any(|it| {
                    it.kind == Decoration::BuiltIn
                        || it.kind == Decoration::PerTaskNV && !parser.options.auto_map_locations
                })
            };
            if data.io.built_in.is_some()
                || is_unplaced(&data.decorations)
                || fields.iter().any(|it| is_unplaced(&it.decorations))
            {
                continue;
            }
            if is_io && data.io.location.is_none() && fields.iter().all(|field| field.io.location.is_none()) {
                pending.push((global.handle, ty));
            }
            locations.take(parser, &data.io, if is_io { ty } else { Type::F32 }, data.span)?;
            if parser.dialect.stage != Stage::Mesh || !parser.dialect.has("NV_mesh_shader") {
                fields.iter().try_for_each(|field| locations.take(parser, &field.io, field.ty, field.span))?;
            }
        }
        for (handle, ty) in pending {
            parser.tree.module.globals[handle].io.location = Some(locations.first_free(parser.location_count(ty)));
            let data = &parser.tree.module.globals[handle];
            locations.take(parser, &data.io, ty, data.span)?;
        }
    }
    Ok(())
}

/// A buffer without an `xfb_stride` is as long as what it captures.
pub fn assign_strides(parser: &mut Parser<'_>) {
    let number = |all: &[Annotation<Decoration>], kind| all.iter().find(|it| it.kind == kind)?.words.first().copied();
    let (mut ends, mut captured) = (BTreeMap::<u32, (u32, u32)>::new(), Vec::new());
    for global in &parser.globals {
        let decorations = &parser.tree.module.globals[global.handle].decorations;
        let Some(buffer) = number(decorations, Decoration::XfbBuffer).filter(|&it| it < 4) else { continue };
        let fields = parser.tree.types.fields(global.ty).iter().map(|field| (&field.decorations, field.ty));
        for (decorations, ty) in fields.chain([(decorations, global.ty)]) {
            if let Some(offset) = number(decorations, Decoration::Offset) {
                let ((size, alignment), end) = (parser.captured_size(ty), ends.entry(buffer).or_insert((0, 1)));
                *end = (end.0.max(offset.saturating_add(size)), end.1.max(alignment));
            }
        }
        captured.push((global.handle, buffer));
    }
    for (handle, buffer) in captured {
        let needed = ends.get(&buffer).and_then(|&(end, alignment)| end.checked_next_multiple_of(alignment));
        let stride = parser.modes.xfb_stride(buffer).or(needed).unwrap_or(0);
        parser.tree.module.globals[handle].decorations.push(Annotation::new(Decoration::XfbStride, &[stride]));
    }
}
