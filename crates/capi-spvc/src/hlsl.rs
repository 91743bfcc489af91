//! What only HLSL has: registers and semantics.

use std::ffi::c_char;

use drop_in::spirv_cross::library::Backend;
use hachure::Target;
use hachure::text::{Binding, HlslAttribute, HlslOptions, RegisterKind, Remap, ResourceClass as Class};
use spirv::{BuiltIn, Decoration, StorageClass};

use crate::boundary::{Out, Status, items, text, unsupported};
use crate::compile::{PUSH_CONSTANT_SET, Placement};
use crate::context::Compiler;
use crate::module::Id;
use crate::resources::{Global, Kind};
use crate::types::NONE;

/// `spvc_hlsl_resource_binding_mapping`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Register {
    space: u32,
    number: u32,
}

/// `spvc_hlsl_resource_binding`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Registers {
    model: u32,
    set: u32,
    binding: u32,
    constant_buffer: Register,
    unordered_access: Register,
    shader_resource: Register,
    sampler: Register,
}

/// `spvc_hlsl_root_constants`.
#[repr(C)]
pub struct RootConstants {
    start: u32,
    end: u32,
    number: u32,
    space: u32,
}

/// `spvc_hlsl_vertex_attribute_remap`.
#[repr(C)]
pub struct Semantic {
    location: u32,
    semantic: *const c_char,
}

/// In the order of `spvc_hlsl_binding_flag_bits`.
const AUTOMATIC: [RegisterKind; 5] = [
    RegisterKind::Unbound,
    RegisterKind::ConstantBuffer,
    RegisterKind::ShaderResource,
    RegisterKind::UnorderedAccess,
    RegisterKind::Sampler,
];

impl Compiler {
    fn edit_hlsl(&mut self, edit: impl Fn(&mut HlslOptions) + 'static) {
        self.requests.edit(move |target, _| {
            if let Target::Hlsl(options) = target {
                edit(options);
            }
        });
    }

    /// Whether the storage buffers or images at a binding are only read.
    fn is_read_only(&self, binding: Binding, wanted: Kind) -> bool {
        let module = &self.module;
        let mut there = module
            .resources()
            .filter(|it| it.kind == wanted && module.binding(it.variable.id) == Some(binding));
        there.all(|Global { variable, ty, .. }| {
            let is_sealed = |member| module.has((ty.base_id, Some(member)), Decoration::NonWritable);
            module.has((variable.id, None), Decoration::NonWritable)
                || !ty.members.is_empty() && (0..ty.members.len() as u32).all(is_sealed)
        })
    }

    pub fn finish_hlsl(&self, options: &mut HlslOptions, shared: &mut hachure::Options) {
        let mut places_unbound = false;
        for registers in self
            .requests
            .registers
            .iter()
            .rev()
            .filter(|it| it.model == self.entry().model.0)
        {
            places_unbound |= registers.set == PUSH_CONSTANT_SET;
            shared.text.remap.extend(self.placement(registers, options).remaps());
        }
        if let Some(Binding { set: space, binding: number }) =
            self.requests.workgroup_counts.and_then(|id| self.module.binding(id))
        {
            shared
                .text
                .remap
                .push(Remap::name("SPIRV_Cross_NumWorkgroups", number).in_space(space));
            places_unbound = true;
        }
        // The first is there by default, and any other because the application has asked.
        if places_unbound {
            options.automatic_registers.remove(0);
        }
    }

    /// Which letter a storage buffer or image has depends on the options.
    fn placement(&self, registers: &Registers, options: &HlslOptions) -> Placement {
        let binding = Binding { set: registers.set, binding: registers.binding };
        let by_access = |is_read_only| {
            if is_read_only {
                registers.shader_resource
            } else {
                registers.unordered_access
            }
        };
        let all = [
            (Class::UniformBuffer, registers.constant_buffer),
            (
                Class::StorageBuffer,
                by_access(!options.writable_buffers && self.is_read_only(binding, Kind::StorageBuffer)),
            ),
            (
                Class::StorageTexture,
                by_access(options.read_only_images_as_textures && self.is_read_only(binding, Kind::StorageImage)),
            ),
            (Class::Texture, registers.shader_resource),
            (Class::AccelerationStructure, registers.shader_resource),
            (Class::Sampler, registers.sampler),
        ];
        let slots = all
            .map(|(class, register)| (class, Some(register.space), register.number))
            .into();
        Placement { binding, slots }
    }
}

exports! {
    fn spvc_hlsl_resource_binding_init(registers: Out<Registers>) {
        registers.set(Registers { model: NONE, ..Registers::default() })
    }

    fn spvc_compiler_hlsl_add_resource_binding(c: &mut Compiler, registers: &Registers) -> Status {
        c.attempt_for(Backend::Hlsl, |c| {
            c.requests.registers.push(*registers);
            Ok(())
        })
    }

    fn spvc_compiler_hlsl_is_resource_used(c: &Compiler, model: u32, set: u32, binding: u32) -> bool {
        let is_placed = c.requests.registers.iter().any(|it| (it.model, it.set, it.binding) == (model, set, binding));
        is_placed && c.has_slot(model, Binding { set, binding })
    }

    fn spvc_compiler_hlsl_set_resource_binding_flags(c: &mut Compiler, flags: u32) -> Status {
        c.attempt_for(Backend::Hlsl, |c| {
            c.edit_hlsl(move |options| {
                options.automatic_registers.truncate(1);
                for (bit, kind) in AUTOMATIC.into_iter().enumerate() {
                    if flags >> bit & 1 != 0 {
                        options.automatic_registers.push(kind);
                    }
                }
            });
            Ok(())
        })
    }

    fn spvc_compiler_hlsl_set_root_constants_layout(
        c: &mut Compiler,
        ranges: *const RootConstants,
        count: usize,
    ) -> Status {
        c.attempt_for(Backend::Hlsl, |c| {
            let mut last = 0;
            for Global { ty, .. } in c.module.resources().filter(|it| it.kind == Kind::PushConstants) {
                for member in 0..ty.members.len() as u32 {
                    let offset = c.module.number((ty.base_id, Some(member)), Decoration::Offset);
                    last = last.max(offset.unwrap_or(0));
                }
            }
            let constant_buffer = match *items(ranges, count) {
                [] => return Ok(()),
                [RootConstants { start: 0, end, number, space }] if end > last => Register { space, number },
                _ => return Err(unsupported("splitting the push constants into ranges")),
            };
            let model = c.entry().model.0;
            let registers = Registers { model, set: PUSH_CONSTANT_SET, constant_buffer, ..Registers::default() };
            c.requests.registers.push(registers);
            Ok(())
        })
    }

    fn spvc_compiler_hlsl_add_vertex_attribute_remap(
        c: &mut Compiler,
        semantics: *const Semantic,
        count: usize,
    ) -> Status {
        c.attempt_for(Backend::Hlsl, |c| {
            for given in items(semantics, count) {
                let (location, semantic) = (given.location, text(given.semantic).into_owned());
                c.edit_hlsl(move |options| {
                    options.attribute_semantics.push((HlslAttribute::At(location), semantic.clone()));
                });
            }
            Ok(())
        })
    }

    fn spvc_compiler_hlsl_remap_num_workgroups_builtin(c: &mut Compiler) -> Id {
        c.attempt_for(Backend::Hlsl, |c| {
            let is_read = c.has_active_built_in(BuiltIn::NumWorkgroups.0, StorageClass::Input);
            if is_read && c.requests.workgroup_counts.is_none() {
                let id = c.module.fresh_id();
                c.module.names.insert((id, None), "SPIRV_Cross_NumWorkgroups".into());
                c.requests.workgroup_counts = Some(id);
            }
            Ok(())
        });
        c.requests.workgroup_counts.unwrap_or(0)
    }
}
