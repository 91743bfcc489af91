//! Gives each global its place: registers, the workgroup's memory, or resources of the host's.

use base::{Name, Result, limits};
use ir::{Access, ConstKind, EntryPoint, FunctionId, Global, Interpolation, Io, Scalar, Space, Stage, Type, TypeData};

use super::Preparer;
use crate::code::{Register, SHARED, Step};
use crate::shape::{Placing, RESOURCE_STRIDE, resource_count};
use crate::{Class, Field, Place, Port, Shape, Slot, built_in};

/// How far the scalars of an input or an output have been given places.
struct Cursor {
    ports: Vec<Port>,
    register: Register,
    offset: u64,
    location: u32,
}

impl Preparer<'_> {
    /// Places the globals that `functions` use, and lists every resource and output whether or not they do.
    pub(super) fn interface(&mut self, entry: &EntryPoint, functions: &[FunctionId]) -> Result<()> {
        let module = self.module;
        let used = module.globals_used(functions.iter().copied());
        for (global, data) in module.globals.iter() {
            self.span = data.span;
            let is_output = module.pointer_of(global).space == Space::Output && entry.interface.contains(&global);
            let placed = match self.class(global) {
                Some(class) => {
                    let placed = self.resource(global, class, used[global]);
                    // What cannot be run does no harm while nothing uses it.
                    if used[global] { placed } else { Ok(()) }
                }
                None if used[global] || is_output => self.variable(global),
                None => Ok(()),
            };
            placed.map_err(|error| error.or_at(data.span))?;
        }
        let outputs = &mut self.program.outputs;
        if entry.stage == Stage::Fragment {
            let offset = outputs.size;
            let scalar = Scalar::Bool;
            outputs
                .ports
                .push(Port { place: Place::Discarded, scalar, offset, is_flat: true, register: 0 });
            outputs
                .fields
                .push(Field { name: "discarded".into(), offset, shape: Shape::scalar(scalar, 4) });
            outputs.size += 4;
        }
        Ok(())
    }

    /// What the host must supply for `global`, if anything.
    fn class(&self, global: Global) -> Option<Class> {
        let pointer = self.module.pointer_of(global);
        let types = &self.module.types;
        Some(match (pointer.space, types.get(types.innermost(pointer.pointee))) {
            (Space::Uniform, _) => Class::Uniform,
            (Space::StorageBuffer, _) => Class::Storage,
            (Space::PushConstant, _) => Class::PushConstants,
            (Space::UniformConstant, TypeData::Image(image) | TypeData::Combined(image)) => Class::Image(image),
            (Space::UniformConstant, TypeData::Sampler) => Class::Sampler,
            _ => return None,
        })
    }

    /// Adds the slot of a resource, or of an array of them. Buffers that are bound alike share their memory.
    fn resource(&mut self, global: Global, class: Class, is_used: bool) -> Result<()> {
        let module = self.module;
        let data = &module.globals[global];
        let pointer = module.pointer_of(global);
        if data.heap.is_some() {
            return Err(base::Diagnostic::unsupported(data.span, "running a shader that has a descriptor heap"));
        }
        let inner = module.types.innermost(pointer.pointee);
        let layout = pointer.layout.map(|layout| module.layouts.one_buffer(layout));
        let shape = self.shapes.get(inner, layout.map_or(Placing::Registers, Placing::Laid))?;
        limits::RUN_BYTES.check(usize::try_from(shape.size.max(shape.scalars)).unwrap_or(usize::MAX), self.span)?;
        let count = usize::try_from(resource_count(module, pointer.pointee)).unwrap_or(usize::MAX);
        let is_writable = !data.access.contains(Access::READ_ONLY)
            && matches!(class, Class::Storage | Class::Image(ir::ImageType { storage: true, .. }));
        // HLSL's `t0` and `u0` are two buffers, though they share a binding.
        let is_alias = |slot: &&Slot| {
            (slot.class, slot.binding, slot.is_writable, slot.resources.len())
                == (class, data.binding, is_writable, count)
        };
        let is_bound_buffer = layout.is_some() && data.binding.is_some();
        let alias = if is_bound_buffer { self.program.slots.iter().find(is_alias) } else { None };
        let first = alias.map_or(self.program.resource_count, |slot| slot.resources.start);
        let resources = first..first.saturating_add(count);
        limits::RUN_RESOURCES.check(resources.end, self.span)?;
        self.program.resource_count = self.program.resource_count.max(resources.end);
        if layout.is_some() {
            self.addresses.insert(global, first as u64 * RESOURCE_STRIDE);
        } else if is_used {
            // A handle is the number of its resource. A combined image is its own sampler.
            let handles = resources
                .clone()
                .flat_map(|handle| std::iter::repeat_n(handle as u64, shape.size as usize));
            let from = handles.map(|handle| self.bits(handle)).collect::<Result<_>>()?;
            let (to, _) = self.fresh(pointer.pointee)?;
            self.prologue.push(Step::Copy { from, to });
            self.addresses.insert(global, to as u64);
        }
        let block = module.types.as_struct(inner).map(|data| data.name.clone()).unwrap_or_default();
        let name = data.name.clone();
        let binding = data.binding;
        self.program
            .slots
            .push(Slot { name, block, class, binding, is_used, is_writable, shape, resources });
        Ok(())
    }

    /// Places a global that is no resource.
    fn variable(&mut self, global: Global) -> Result<()> {
        let data = &self.module.globals[global];
        let pointer = self.module.pointer_of(global);
        match pointer.space {
            Space::Private | Space::Input | Space::Output => {}
            Space::Workgroup => return self.shared(global),
            Space::UniformConstant => {
                self.shape(pointer.pointee)?;
                return Err(self.unsupported("a uniform outside any block"));
            }
            space => return Err(self.unsupported(format_args!("a variable of the storage class {space}"))),
        }
        let (first, list) = self.fresh(pointer.pointee)?;
        self.addresses.insert(global, first as u64);
        if let Some(value) = data.initializer {
            let from = self.list(value.into())?;
            self.prologue.push(Step::Copy { from, to: first });
        } else if pointer.space != Space::Input {
            self.prologue.push(Step::Forget { first, count: list.len() });
        }
        if pointer.space == Space::Private {
            Ok(())
        } else {
            self.varying(global, first)
        }
    }

    /// Places a global in the workgroup's memory.
    fn shared(&mut self, global: Global) -> Result<()> {
        let module = self.module;
        let pointer = self.module.pointer_of(global);
        let size = self.shapes.get(pointer.pointee, Placing::of(pointer))?.size;
        let code = &mut self.program.code;
        // Blocks with a layout all start at one place, and a shader that has one has nothing else.
        let offset = if pointer.layout.is_some() { 0 } else { code.shared_size.next_multiple_of(8) };
        code.shared_size = code.shared_size.max(offset.saturating_add(size));
        code.zeroes_shared |= module.globals[global]
            .initializer
            .is_some_and(|constant| module[constant].kind != ConstKind::Undefined);
        self.addresses.insert(global, SHARED * RESOURCE_STRIDE + offset);
        limits::RUN_BYTES.check(usize::try_from(code.shared_size).unwrap_or(usize::MAX), self.span)
    }

    /// Adds the ports of an input or an output whose first register is `register`, and its field in the host's records.
    fn varying(&mut self, global: Global, register: Register) -> Result<()> {
        let data = &self.module.globals[global];
        let pointer = self.module.pointer_of(global);
        let is_input = pointer.space == Space::Input;
        let stage = self.program.stage;
        let offset = if is_input { self.program.inputs.size } else { self.program.outputs.size };
        let mut cursor = Cursor { ports: Vec::new(), register, offset, location: 0 };
        self.ports(pointer.pointee, &data.io, &mut cursor);
        if data.io.interpolation == Interpolation::PerVertex {
            return Err(self.unsupported("an input that is not interpolated"));
        }
        if let Some(built_in) = data.io.built_in {
            if is_input && !built_in::is_supplied(built_in, stage) {
                return Err(self.unsupported(format_args!("a shader that reads {built_in}")));
            }
            self.program.code.is_convergent |= built_in::tells_of_subgroup(built_in);
            for (index, port) in (0..).zip(&mut cursor.ports) {
                port.place = Place::BuiltIn(built_in, index);
            }
        }
        let shape = self.shapes.get(pointer.pointee, Placing::Packed)?;
        let varyings = if is_input { &mut self.program.inputs } else { &mut self.program.outputs };
        varyings.ports.append(&mut cursor.ports);
        if !(is_input && data.io.built_in.is_some()) {
            let name: Name = match data.io.built_in {
                Some(built_in) => format!("{built_in}").into(),
                None if data.name.is_empty() => format!("location{}", data.io.location.unwrap_or(0)).into(),
                // A path has dots between its parts, and DXC has them in `in.var.COLOR`.
                None => data.name.rsplit('.').next().unwrap_or_default().into(),
            };
            varyings.fields.push(Field { name, offset, shape });
            varyings.size = cursor.offset.next_multiple_of(4);
        }
        Ok(())
    }

    /// Each vector starts a location, which has four components of 32 bits.
    fn ports(&self, ty: Type, io: &Io, cursor: &mut Cursor) {
        let module = self.module;
        cursor.location = io.location.unwrap_or(cursor.location);
        match ty.scalar() {
            Some(scalar) if !ty.is_matrix() => vector_ports(scalar, ty.lanes(), io, cursor),
            _ => {
                for index in 0..module.part_count(ty).unwrap_or(0) {
                    let mut inner = match module.types.members(ty).get(index as usize) {
                        Some(member) => member.io.clone(),
                        // An element or a column follows the one before it.
                        None => Io { location: None, ..io.clone() },
                    };
                    if io.interpolation == Interpolation::Flat {
                        inner.interpolation = io.interpolation;
                    }
                    self.ports(module.types.part(ty, index).unwrap_or_default(), &inner, cursor);
                }
            }
        }
    }
}

/// Adds a port for each lane, and moves on to the next free location.
fn vector_ports(scalar: Scalar, lanes: u32, io: &Io, cursor: &mut Cursor) {
    let is_flat = io.interpolation == Interpolation::Flat || !scalar.is_float();
    let mut component = io.component.unwrap_or(0) % 4;
    for _ in 0..lanes {
        let location = cursor.location.saturating_add(component / 4);
        let place = Place::Location { location, component: component % 4, index: io.index.unwrap_or(0) };
        cursor
            .ports
            .push(Port { place, scalar, offset: cursor.offset, is_flat, register: cursor.register });
        cursor.register += 1;
        cursor.offset += u64::from(scalar.bytes());
        component += scalar.bytes().div_ceil(4);
    }
    cursor.location = cursor.location.saturating_add(component.div_ceil(4));
}
