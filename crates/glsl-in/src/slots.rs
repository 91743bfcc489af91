//! Bindings, locations and the strides of transform feedback: checks those given, and assigns the rest.

use std::collections::BTreeMap;

use base::{HashSet, Result, Span};
use ir::{Annotation, Binding, FunctionId, Io, Space, Stage, TypeData};
use sema::Type;
use spirv::Decoration;

use crate::context::Context;
use crate::error::ensure;
use crate::interface::{Global, Interface, is_per_view};
use crate::program::Program;
use crate::{Client, Options, ResourceClass};

fn resource_class(program: &Program, global: &Global) -> Option<ResourceClass> {
    Some(match (global.space, program.object_data(program.tree.types.innermost(global.ty))) {
        _ if program.tree.module.globals[global.handle].heap.is_some() => return None,
        (Space::Uniform, _) => ResourceClass::UniformBuffer,
        (Space::StorageBuffer, _) => ResourceClass::StorageBuffer,
        (Space::UniformConstant, Some(TypeData::Sampler)) => ResourceClass::Sampler,
        (Space::UniformConstant, Some(TypeData::Image(image))) if image.storage => ResourceClass::Image,
        (Space::UniformConstant, _) if program.is_plain(global.ty) => return None,
        (Space::UniformConstant, Some(TypeData::Combined(_))) => ResourceClass::CombinedSampler,
        (Space::UniformConstant, Some(TypeData::AccelerationStructure)) => ResourceClass::AccelerationStructure,
        (Space::UniformConstant | Space::TileAttachmentQCOM, _) => ResourceClass::Texture,
        _ => return None,
    })
}

/// The bindings that are given are taken first. Of the other resources, as in glslang, those that are used come first.
pub fn assign_bindings(options: &Options, program: &mut Program, interface: &Interface, functions: &[FunctionId]) {
    let used = program.tree.module.globals_used(functions.iter().copied());
    let mut resources: Vec<_> = interface
        .globals
        .iter()
        .filter_map(|it| Some((it, resource_class(program, it)?)))
        .collect();
    resources.sort_by_key(|(global, _)| (global.binding.is_none(), !used[global.handle] && !global.is_named_idly));
    let mut taken = HashSet::default();
    let mut next = base::HashMap::default();
    for (&Global { handle, set, binding, .. }, class) in resources {
        program.tree.module.globals[handle].is_binding_implicit = binding.is_none();
        let first = options.shift_of(class, set);
        let binding = match binding {
            Some(given) => given.saturating_add(first),
            // Unless it is mapped, a sampler of OpenGL's starts at the first unit.
            None if options.glslang.client == Client::OpenGl && !options.auto_map_bindings => first,
            None => {
                let free: &mut u32 = next.entry((set, first)).or_insert(first);
                *free = (*free..u32::MAX).find(|&it| !taken.contains(&(set, it))).unwrap_or(u32::MAX);
                *free
            }
        };
        taken.insert((set, binding));
        program.tree.module.globals[handle].binding = Some(Binding { set, binding });
    }
}

/// The components that are taken in each location, for one direction and blending source.
#[derive(Default)]
struct Locations(BTreeMap<(u32, u32), u8>);

impl Locations {
    const COUNT: u32 = 4096;

    /// Takes what a `ty` needs from the location of `io` on, if it has one.
    fn take(&mut self, program: &Program, io: &Io, ty: Type, span: Span) -> Result<()> {
        let Some(first) = io.location else { return Ok(()) };
        let count = program.location_count(ty);
        let inner = program.tree.types.innermost(ty);
        ensure!(
            first.saturating_add(count) <= Self::COUNT,
            span,
            "this needs locations beyond {}",
            Self::COUNT
        );
        let plain = if inner.shape().is_matrix() { None } else { inner.scalar() };
        let width = plain.map_or(4, |it| inner.shape().count() * it.bytes().div_ceil(4));
        let start = io.component.unwrap_or(0);
        let fits = plain.is_some_and(|it| start + width <= 4 && start.is_multiple_of(it.bytes().div_ceil(4)));
        ensure!(
            io.component.is_none() || fits,
            span,
            "`{}` cannot start at component {start}",
            program.describe(ty)
        );
        for location in first..first + count {
            // A vector of more than four words leaves the rest of its second location free.
            let is_second = width > 4 && (location - first) % 2 == 1;
            let words = if is_second { width - 4 } else { width.min(4) };
            let mask = ((1 << words) - 1) << start;
            let taken = self.0.entry((io.index.unwrap_or(0), location)).or_default();
            ensure!(*taken & mask == 0, span, "the location {location} is already taken");
            *taken |= mask;
        }
        Ok(())
    }

    fn first_free(&self, count: u32) -> u32 {
        let mut first = 0;
        for &(source, taken) in self.0.keys() {
            if source == 0 && taken < count.saturating_add(first) {
                first = taken + 1;
            }
        }
        first
    }
}

pub fn assign_locations(cx: &mut Context<'_>) -> Result<()> {
    for space in [Space::Input, Space::Output, Space::RayPayloadKHR, Space::CallableDataKHR, Space::TileImageEXT] {
        let mut locations = Locations::default();
        let mut pending = Vec::new();
        let is_io = matches!(space, Space::Input | Space::Output);
        for global in cx.interface.globals.iter().filter(|global| global.space == space) {
            let data = &cx.program.tree.module.globals[global.handle];
            let levels = usize::from(global.arrayed.is_some()) + usize::from(is_per_view(&data.decorations));
            let mut ty = global.ty;
            for _ in 0..levels {
                ty = cx.program.tree.types.as_array(ty).map_or(ty, |array| array.element);
            }
            let fields = cx.program.tree.types.fields(cx.program.tree.types.innermost(ty));
            let is_unplaced = |all: &[Annotation<Decoration>]| {
                all.iter().any(|it| {
                    it.kind == Decoration::BuiltIn || it.kind == Decoration::PerTaskNV && !cx.options.auto_map_locations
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
            // A payload takes one location, however large it is.
            let placed = if is_io || space == Space::TileImageEXT { ty } else { Type::F32 };
            locations.take(&cx.program, &data.io, placed, data.span)?;
            if cx.dialect.stage != Stage::Mesh || !cx.dialect.has("NV_mesh_shader") {
                for field in fields.iter() {
                    locations.take(&cx.program, &field.io, field.ty, field.span)?;
                }
            }
        }
        for (handle, ty) in pending {
            let location = locations.first_free(cx.program.location_count(ty));
            let io = &mut cx.program.tree.module.globals[handle].io;
            io.location = Some(location);
            io.is_location_implicit = true;
            let data = &cx.program.tree.module.globals[handle];
            locations.take(&cx.program, &data.io, ty, data.span)?;
        }
    }
    Ok(())
}

/// A buffer without an `xfb_stride` is as long as what it captures.
pub fn assign_strides(program: &mut Program, interface: &Interface) {
    let number = |all: &[Annotation<Decoration>], kind| all.iter().find(|it| it.kind == kind)?.words.first().copied();
    let mut ends = BTreeMap::<u32, (u32, u32)>::new();
    let mut captured = Vec::new();
    for global in &interface.globals {
        let decorations = &program.tree.module.globals[global.handle].decorations;
        let Some(buffer) = number(decorations, Decoration::XfbBuffer).filter(|&it| it < 4) else { continue };
        // In an array of blocks, each has a buffer of its own.
        let types = &program.tree.types;
        let fields = types.fields(types.innermost(global.ty));
        let fields = fields.iter().map(|field| (&field.decorations, field.ty));
        for (decorations, ty) in fields.chain([(decorations, global.ty)]) {
            if let Some(offset) = number(decorations, Decoration::Offset) {
                let (size, alignment) = program.captured_size(ty);
                let end = ends.entry(buffer).or_insert((0, 1));
                *end = (end.0.max(offset.saturating_add(size)), end.1.max(alignment));
            }
        }
        captured.push((global.handle, buffer));
    }
    for (handle, buffer) in captured {
        let needed = ends
            .get(&buffer)
            .and_then(|&(end, alignment)| end.checked_next_multiple_of(alignment));
        let stride = interface.modes.xfb_stride(buffer).or(needed).unwrap_or(0);
        program.tree.module.globals[handle]
            .decorations
            .push(Annotation::new(Decoration::XfbStride, &[stride]));
    }
}
