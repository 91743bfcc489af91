//! What only MSL has: indices, formats, argument buffers, and the buffers that an output turns out to need.

use std::collections::HashMap;
use std::ffi::{c_char, c_void};

use drop_in::spirv_cross::library::Backend;
use hachure::Target;
use hachure::text::{Binding, MslLane, MslOptions, MslVarying, ResourceClass as Class};
use spirv::{Decoration, ExecutionModel};

use crate::boundary::{Bool, Outcome, Status, invalid, text, unsupported};
use crate::compile::{Placement, entry_head};
use crate::context::Compiler;
use crate::module::Id;
use crate::msl_structs::{Attribute, Indices, OldIndices, RatedVarying, Varying};
use crate::resources::{Global, Kind};
use crate::types::{DEEPEST, Length, NONE, Type};

/// The bindings that stand for the buffers which the back end adds.
const SWIZZLE_BUFFER: u32 = !1;
const SIZE_BUFFER: u32 = !2;
const ARGUMENT_BUFFER: u32 = !3;

const PER_PATCH: u32 = 2;

impl Compiler {
    fn edit_msl(&mut self, edit: impl Fn(&mut MslOptions) + 'static) -> Status {
        self.attempt_for(Backend::Msl, |c| {
            c.requests.edit(move |target, _| {
                if let Target::Msl(options) = target {
                    edit(options);
                }
            });
            Ok(())
        })
    }

    pub fn finish_msl(&self, options: &mut MslOptions, shared: &mut hachure::Options) -> Outcome {
        for indices in self.requests.indices.iter().rev().filter(|it| it.model == self.entry().model.0) {
            let all = [
                (Class::UniformBuffer, indices.buffer),
                (Class::StorageBuffer, indices.buffer),
                (Class::AccelerationStructure, indices.buffer),
                (Class::Texture, indices.texture),
                (Class::StorageTexture, indices.texture),
                (Class::Sampler, indices.sampler),
            ];
            let binding = Binding { set: indices.set, binding: indices.binding };
            shared
                .text
                .remap
                .extend(Placement { binding, slots: all.map(|(class, slot)| (class, None, slot)).into() }.remaps());
        }
        let dynamic = &self.requests.dynamic_buffers;
        if !dynamic.keys().copied().eq(0..dynamic.len() as u32) {
            return Err(unsupported("leaving gaps between the indices of dynamic offsets"));
        }
        options.dynamic_buffers = dynamic.values().copied().collect();
        if self.requests.sampler_suffix.is_some() {
            options.sampler_suffix.clone_from(&self.requests.sampler_suffix);
        }
        Ok(())
    }

    fn add_indices(&mut self, indices: Indices) -> Status {
        self.attempt_for(Backend::Msl, |c| {
            let is_open = |Global { variable, ty, .. }| {
                c.module.binding(variable.id) == Some(Binding { set: indices.set, binding: indices.binding })
                    && matches!(ty.lengths.last(), Some(Length::Literal(0)))
            };
            match indices.binding {
                ARGUMENT_BUFFER if indices.buffer == indices.set => {}
                ARGUMENT_BUFFER => return Err(unsupported("an argument buffer whose index is not its set")),
                SWIZZLE_BUFFER | SIZE_BUFFER => return Err(unsupported("placing the buffer of swizzles or of sizes")),
                _ if indices.count > 0 && c.module.resources().any(is_open) => {
                    return Err(unsupported("giving a length to an array of resources that has none"));
                }
                _ => c.requests.indices.push(indices),
            }
            Ok(())
        })
    }

    fn add_varying(&mut self, kind: Kind, varying: Varying, rate: u32) -> Status {
        let lane = match varying.format {
            _ if varying.built_in != NONE => {
                return self.context.report(Err(unsupported("giving a built-in a location")));
            }
            0 | 4 => MslLane::Any32,
            1 => MslLane::U8,
            2 => MslLane::U16,
            3 => MslLane::Any16,
            format => return self.context.report(Err(invalid(format!("there is no format {format}")))),
        };
        // The shader's own lanes count where it has more.
        let mut format = MslVarying::new(varying.location, lane, varying.lanes.max(1));
        format.per_patch = rate == PER_PATCH;
        self.edit_msl(move |options| {
            let formats = if kind == Kind::Input {
                &mut options.input_formats
            } else {
                &mut options.output_formats
            };
            formats.push(format);
        })
    }

    /// `known` has the counts of the structs that have been met, since many members may share one.
    fn location_count(&self, ty: &Type, depth: usize, known: &mut HashMap<Id, u32>) -> u32 {
        let each = known.get(&ty.base_id).copied().unwrap_or_else(|| {
            let members = ty
                .members
                .iter()
                .take_while(|_| depth < DEEPEST)
                .filter_map(|&it| self.module.describe(it));
            let counts = members.map(|member| self.location_count(&member, depth + 1, known));
            counts.reduce(u32::saturating_add).unwrap_or(ty.columns)
        });
        known.insert(ty.base_id, each);
        let length = |length: &Length| match *length {
            Length::Literal(count) => count,
            Length::Specialized(id) => self.module.scalar(id).map_or(1, |count| count as u32),
        };
        ty.lengths.iter().map(length).fold(each, u32::saturating_mul)
    }

    fn uses_location(&self, wanted: Kind, location: u32) -> bool {
        let active = self.active_variables();
        let mut used = self
            .module
            .resources()
            .filter(|it| it.kind == wanted && active.contains(&it.variable.id));
        used.any(|Global { variable, mut ty, .. }| {
            let is_per_vertex = match self.entry().model {
                ExecutionModel::TessellationControl => true,
                ExecutionModel::TessellationEvaluation => wanted == Kind::Input,
                ExecutionModel::MeshEXT => wanted == Kind::Output,
                _ => false,
            };
            if is_per_vertex && !self.module.has((variable.id, None), Decoration::Patch) {
                ty.lengths.pop();
            }
            let covers = |target, ty: &Type| {
                let first = self.module.number(target, Decoration::Location);
                first.is_some_and(|first| {
                    first <= location && location - first < self.location_count(ty, 0, &mut HashMap::new())
                })
            };
            let mut members = (0..).zip(&ty.members);
            covers((variable.id, None), &ty)
                || members
                    .any(|(at, &id)| self.module.describe(id).is_some_and(|own| covers((ty.base_id, Some(at)), &own)))
        })
    }

    /// Whether the last output declares the added buffer at this index.
    fn adds_buffer(&self, index: u32) -> bool {
        self.slots().any(|slot| {
            slot.binding.is_none() && slot.class == Class::StorageBuffer && slot.space.is_none() && slot.index == index
        })
    }

    /// An argument buffer may hold these, and then they have no fixed index.
    fn adds_named(&self, name: &str) -> bool {
        self.slots().any(|slot| slot.binding.is_none() && slot.name.starts_with(name))
    }

    fn written(&self) -> &str {
        self.compiled.as_ref().map_or("", |compiled| &compiled.text)
    }

    fn refuse_constant_sampler(&self) -> Status {
        self.context.report(Err(unsupported("a constexpr sampler")))
    }
}

exports! {
    fn spvc_compiler_msl_needs_swizzle_buffer(c: &Compiler) -> bool { c.adds_named("spvSwizzleConstants") }
    fn spvc_compiler_msl_needs_aux_buffer(c: &Compiler) -> bool { c.adds_named("spvSwizzleConstants") }
    fn spvc_compiler_msl_needs_buffer_size_buffer(c: &Compiler) -> bool { c.adds_named("spvBufferSizeConstants") }
    fn spvc_compiler_msl_needs_output_buffer(c: &Compiler) -> bool { c.adds_buffer(28) }
    fn spvc_compiler_msl_needs_patch_output_buffer(c: &Compiler) -> bool { c.adds_buffer(27) }

    fn spvc_compiler_msl_needs_input_threadgroup_mem(c: &Compiler) -> bool {
        c.written().contains("[[threadgroup(0)]]")
    }

    fn spvc_compiler_msl_is_rasterization_disabled(c: &Compiler) -> bool {
        let stages =
            [ExecutionModel::Vertex, ExecutionModel::TessellationControl, ExecutionModel::TessellationEvaluation];
        stages.contains(&c.entry().model) && entry_head(c.written()).is_some_and(|(head, _)| head.ends_with(" void"))
    }

    fn spvc_compiler_msl_add_resource_binding_2(c: &mut Compiler, indices: &Indices) -> Status {
        c.add_indices(*indices)
    }

    fn spvc_compiler_msl_add_resource_binding(c: &mut Compiler, indices: &OldIndices) -> Status {
        let [model, set, binding, buffer, texture, sampler] = *indices;
        c.add_indices(Indices { model, set, binding, count: 0, buffer, texture, sampler })
    }

    fn spvc_compiler_msl_is_resource_used(c: &Compiler, model: u32, set: u32, binding: u32) -> bool {
        let is_placed = c.requests.indices.iter().any(|it| (it.model, it.set, it.binding) == (model, set, binding));
        is_placed && c.has_slot(model, Binding { set, binding })
    }

    fn spvc_compiler_msl_get_automatic_resource_binding(c: &Compiler, id: Id) -> u32 {
        c.slots_of(id).next().map_or(u32::MAX, |slot| slot.index)
    }

    fn spvc_compiler_msl_get_automatic_resource_binding_secondary(c: &Compiler, id: Id) -> u32 {
        c.slots_of(id).nth(1).map_or(u32::MAX, |slot| slot.index)
    }

    fn spvc_compiler_msl_add_vertex_attribute(c: &mut Compiler, attribute: &Attribute) -> Status {
        let Attribute { location, format, built_in, .. } = *attribute;
        c.add_varying(Kind::Input, Varying { location, format, built_in, lanes: 0 }, 0)
    }

    fn spvc_compiler_msl_add_shader_input(c: &mut Compiler, it: &Varying) -> Status {
        c.add_varying(Kind::Input, *it, 0)
    }

    fn spvc_compiler_msl_add_shader_output(c: &mut Compiler, it: &Varying) -> Status {
        c.add_varying(Kind::Output, *it, 0)
    }

    fn spvc_compiler_msl_add_shader_input_2(c: &mut Compiler, it: &RatedVarying) -> Status {
        c.add_varying(Kind::Input, it.varying, it.rate)
    }

    fn spvc_compiler_msl_add_shader_output_2(c: &mut Compiler, it: &RatedVarying) -> Status {
        c.add_varying(Kind::Output, it.varying, it.rate)
    }

    fn spvc_compiler_msl_is_vertex_attribute_used(c: &Compiler, location: u32) -> bool {
        c.uses_location(Kind::Input, location)
    }

    fn spvc_compiler_msl_is_shader_input_used(c: &Compiler, location: u32) -> bool {
        c.uses_location(Kind::Input, location)
    }

    fn spvc_compiler_msl_is_shader_output_used(c: &Compiler, location: u32) -> bool {
        c.uses_location(Kind::Output, location)
    }

    /// Padding gives every colour four lanes, which suits an attachment of any number.
    fn spvc_compiler_msl_set_fragment_output_components(c: &mut Compiler, _: u32, _: u32) -> Status {
        c.attempt_for(Backend::Msl, |_| Ok(()))
    }

    fn spvc_compiler_msl_add_discrete_descriptor_set(c: &mut Compiler, set: u32) -> Status {
        c.edit_msl(move |options| options.separate_sets.push(set))
    }

    fn spvc_compiler_msl_set_argument_buffer_device_address_space(
        c: &mut Compiler,
        set: u32,
        is_device: Bool,
    ) -> Status {
        c.edit_msl(move |options| {
            options.device_sets.retain(|&it| it != set);
            options.device_sets.extend((is_device.0 != 0).then_some(set));
        })
    }

    fn spvc_compiler_msl_add_inline_uniform_block(c: &mut Compiler, set: u32, binding: u32) -> Status {
        c.edit_msl(move |options| options.inline_buffers.push(Binding { set, binding }))
    }

    fn spvc_compiler_msl_add_dynamic_buffer(c: &mut Compiler, set: u32, binding: u32, index: u32) -> Status {
        c.attempt_for(Backend::Msl, |c| {
            let binding = Binding { set, binding };
            match c.requests.dynamic_buffers.insert(index, binding) {
                Some(other) if other != binding => Err(unsupported("one dynamic offset for two buffers")),
                _ => Ok(()),
            }
        })
    }

    fn spvc_compiler_msl_set_combined_sampler_suffix(c: &mut Compiler, suffix: *const c_char) -> Status {
        c.attempt_for(Backend::Msl, |c| {
            c.requests.sampler_suffix = Some(text(suffix).into());
            Ok(())
        })
    }

    fn spvc_compiler_msl_get_combined_sampler_suffix(c: &Compiler) -> *const c_char {
        c.context.string(c.requests.sampler_suffix.as_deref().unwrap_or(drop_in::spirv_cross::SAMPLER_SUFFIX))
    }

    fn spvc_compiler_msl_remap_constexpr_sampler(c: &Compiler, _: Id, _: *const c_void) -> Status {
        c.refuse_constant_sampler()
    }

    fn spvc_compiler_msl_remap_constexpr_sampler_by_binding(c: &Compiler, _: u32, _: u32, _: *const c_void) -> Status {
        c.refuse_constant_sampler()
    }

    fn spvc_compiler_msl_remap_constexpr_sampler_ycbcr(
        c: &Compiler,
        _: Id,
        _: *const c_void,
        _: *const c_void,
    ) -> Status {
        c.refuse_constant_sampler()
    }

    fn spvc_compiler_msl_remap_constexpr_sampler_by_binding_ycbcr(
        c: &Compiler,
        _: u32,
        _: u32,
        _: *const c_void,
        _: *const c_void,
    ) -> Status {
        c.refuse_constant_sampler()
    }
}
