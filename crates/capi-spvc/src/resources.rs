//! The lists of a shader's variables by kind.

use std::collections::BTreeSet;
use std::ffi::c_char;

use drop_in::spirv_cross::library::Backend;
use spirv::{Decoration, Dim, ExecutionModel, Op, SourceLanguage, StorageClass as Storage};

use crate::boundary::{Out, Status, invalid};
use crate::context::{Compiler, Context};
use crate::module::{Id, Module, Variable};
use crate::types::{Base, Type};

/// `spvc_resource_type`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    UniformBuffer = 1,
    StorageBuffer,
    Input,
    Output,
    SubpassInput,
    StorageImage,
    SampledImage,
    AtomicCounter,
    PushConstants,
    SeparateImage,
    Sampler,
    AccelerationStructure,
    ShaderRecord = 14,
    PlainUniform,
    Tensor,
}

/// A global variable that is of some kind.
pub struct Global {
    pub variable: Variable,
    pub ty: Type,
    pub kind: Kind,
}

impl Global {
    pub fn is_uniform_block(&self) -> bool {
        matches!(self.kind, Kind::UniformBuffer | Kind::PushConstants)
    }
}

/// `spvc_reflected_resource`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Resource {
    id: Id,
    base_type: Id,
    ty: Id,
    name: *const c_char,
}

/// `spvc_reflected_builtin_resource`.
#[repr(C)]
pub struct BuiltIn {
    built_in: u32,
    value_type: Id,
    resource: Resource,
}

/// `spvc_resources`.
pub struct Resources {
    context: &'static Context,
    by_kind: [Vec<Resource>; Kind::Tensor as usize + 1],
    /// Inputs, then outputs.
    built_ins: [Vec<BuiltIn>; 2],
}

/// `spvc_set`.
pub struct Set(BTreeSet<Id>);

impl Module {
    pub fn kind_of(&self, variable: Variable, ty: &Type) -> Option<Kind> {
        Some(match (variable.storage, ty.base) {
            (Storage::Input, _) => Kind::Input,
            (Storage::Output, _) => Kind::Output,
            (Storage::Uniform, _) if self.has((ty.base_id, None), Decoration::BufferBlock) => Kind::StorageBuffer,
            (Storage::Uniform, _) => Kind::UniformBuffer,
            (Storage::StorageBuffer, _) => Kind::StorageBuffer,
            (Storage::PushConstant, _) => Kind::PushConstants,
            (Storage::ShaderRecordBufferKHR, _) => Kind::ShaderRecord,
            (Storage::AtomicCounter, _) => Kind::AtomicCounter,
            (Storage::UniformConstant, Base::Image) if ty.image.dim == Dim::SubpassData => Kind::SubpassInput,
            (Storage::UniformConstant, Base::Image) if ty.image.is_storage => Kind::StorageImage,
            (Storage::UniformConstant, Base::Image) => Kind::SeparateImage,
            (Storage::UniformConstant, Base::SampledImage) => Kind::SampledImage,
            (Storage::UniformConstant, Base::Sampler) => Kind::Sampler,
            (Storage::UniformConstant, Base::AccelerationStructure) => Kind::AccelerationStructure,
            (Storage::UniformConstant, _) if self.declaration(ty.base_id).0 == Op::TypeTensorARM => Kind::Tensor,
            (Storage::UniformConstant, _) => Kind::PlainUniform,
            _ => return None,
        })
    }

    pub fn resources(&self) -> impl Iterator<Item = Global> {
        self.variables().filter_map(|variable| {
            let ty = self.describe(variable.ty)?;
            let kind = self.kind_of(variable, &ty)?;
            Some(Global { variable, ty, kind })
        })
    }

    fn block_name(&self, id: Id, ty: &Type) -> String {
        match [ty.base_id, id].map(|id| self.name((id, None))) {
            ["", ""] => format!("_{}_{id}", ty.base_id),
            ["", name] | [name, _] => name.into(),
        }
    }

    /// HLSL's buffers share their types, so only their variables tell them apart.
    fn names_buffers_by_variable(&self) -> bool {
        let source = self.sources.iter().find(|it| it.0 == Op::Source).and_then(|it| it.1.first());
        match source.map(|&language| SourceLanguage(language)) {
            Some(SourceLanguage::HLSL) => true,
            Some(SourceLanguage::GLSL | SourceLanguage::ESSL) => false,
            _ => {
                let mut seen = BTreeSet::new();
                self.resources()
                    .any(|it| it.kind == Kind::StorageBuffer && !seen.insert(it.ty.base_id))
            }
        }
    }

    /// The built-ins that a variable is or holds, each with its member.
    fn built_ins(&self, id: Id, ty: &Type) -> Vec<(u32, Option<u32>)> {
        let members = (0..ty.members.len() as u32).map(|member| (ty.base_id, Some(member)));
        let targets = members.chain([(id, None)]);
        targets
            .filter_map(|target| Some((self.number(target, Decoration::BuiltIn)?, target.1)))
            .collect()
    }
}

impl Compiler {
    fn is_listed(&self, variable: Variable) -> bool {
        let needs_listing = match variable.storage {
            _ if self.module.is_added(variable.id) => false,
            _ if self.module.lists_all_globals() => true,
            Storage::Input | Storage::Output => self.module.entry_points.len() > 1,
            _ => false,
        };
        !needs_listing || self.entry().interface.contains(&variable.id)
    }

    pub fn active_variables(&self) -> BTreeSet<Id> {
        let usage = self.usage();
        // The next stage may read an output that is never written.
        let is_handed_on = |variable: Variable| {
            let is_last = self.entry().model == ExecutionModel::Fragment;
            variable.storage == Storage::Output && self.is_listed(variable) && (variable.is_initialized || !is_last)
        };
        let variables = self.module.resources().map(|it| it.variable);
        variables
            .filter(|&it| usage.mentioned.contains(&it.id) || is_handed_on(it) || self.module.is_added(it.id))
            .map(|it| it.id)
            .collect()
    }

    fn list_resources(&self, active: Option<&Set>) -> Resources {
        let module = &self.module;
        let mut lists = Resources { context: self.context, by_kind: Default::default(), built_ins: Default::default() };
        let by_variable = module.names_buffers_by_variable();
        for Global { variable, ty, kind } in module.resources() {
            let id = variable.id;
            if !self.is_listed(variable) || active.is_some_and(|set| !set.0.contains(&id)) {
                continue;
            }
            let name = match (kind, module.name((id, None))) {
                (Kind::StorageBuffer | Kind::ShaderRecord, "") if by_variable => format!("_{id}"),
                (Kind::StorageBuffer | Kind::ShaderRecord, name) if by_variable => name.into(),
                (Kind::UniformBuffer | Kind::StorageBuffer | Kind::ShaderRecord, _) => module.block_name(id, &ty),
                (Kind::Input | Kind::Output, _) if module.has((ty.base_id, None), Decoration::Block) => {
                    module.block_name(id, &ty)
                }
                (_, name) => name.into(),
            };
            let resource = Resource { id, base_type: ty.base_id, ty: variable.ty, name: self.context.string(&name) };
            let built_ins = module.built_ins(id, &ty);
            if built_ins.is_empty() {
                lists.by_kind[kind as usize].push(resource);
            }
            for (built_in, member) in built_ins {
                let value_type = member.map_or_else(|| self.value_type(variable), |member| ty.members[member as usize]);
                lists.built_ins[usize::from(kind == Kind::Output)].push(BuiltIn { built_in, value_type, resource });
            }
        }
        lists
    }

    /// What a built-in variable holds for one vertex.
    fn value_type(&self, variable: Variable) -> Id {
        let pointee = self.module.declaration(variable.ty).1.get(2).map_or(0, |&id| id);
        let is_arrayed = match self.entry().model {
            _ if self.module.has((variable.id, None), Decoration::Patch) => false,
            ExecutionModel::TessellationControl => true,
            ExecutionModel::TessellationEvaluation => variable.storage == Storage::Input,
            _ => false,
        };
        match self.module.declaration(pointee) {
            (Op::TypeArray, &[_, element, _]) if is_arrayed => element,
            _ => pointee,
        }
    }

    pub fn has_active_built_in(&self, wanted: u32, storage: Storage) -> bool {
        let usage = self.usage();
        for Global { variable, ty, .. } in self.module.resources() {
            if variable.storage != storage || !usage.mentioned.contains(&variable.id) {
                continue;
            }
            // Of each access chain, the index that picks a member. One that stops short of that reaches them all.
            let chains = usage.chains.iter().filter(|(base, _)| *base == variable.id);
            let picks: Vec<_> = chains.map(|(_, indices)| indices.get(ty.lengths.len())).collect();
            let is_reached = |member: u32| {
                let is_member = |&index: &Id| self.module.scalar(index) == Some(member.into());
                picks.is_empty() || picks.iter().any(|pick| pick.is_none_or(is_member))
            };
            for (built_in, member) in self.module.built_ins(variable.id, &ty) {
                if built_in == wanted && member.is_none_or(is_reached) {
                    return true;
                }
            }
        }
        false
    }
}

exports! {
    fn spvc_compiler_get_active_interface_variables(c: &Compiler, set: Out<*const Set>) -> Status {
        set.set(c.context.keep(Set(c.active_variables())));
        Status::Success
    }

    fn spvc_compiler_set_enabled_interface_variables(c: &mut Compiler, set: &Set) -> Status {
        c.attempt(|c| {
            let own = |ids: &BTreeSet<Id>| ids.iter().copied().filter(|&id| !c.module.is_added(id)).collect::<Vec<_>>();
            if own(&set.0) != own(&c.active_variables()) {
                return Err(invalid("these are not the active variables of the current entry point"));
            }
            c.requests.edit(|_, shared| shared.text.strip_unmentioned = true);
            Ok(())
        })
    }

    fn spvc_rs_expose_set(set: &Set, ids: *mut Id, count: Out<usize>) {
        count.set(set.0.len());
        if ids.is_null() {
            return;
        }
        for (at, &id) in set.0.iter().enumerate() {
            ids.add(at).write(id);
        }
    }

    fn spvc_compiler_create_shader_resources(c: &Compiler, resources: Out<*mut Resources>) -> Status {
        resources.set(c.context.keep(c.list_resources(None)));
        Status::Success
    }

    fn spvc_compiler_create_shader_resources_for_active_variables(
        c: &Compiler,
        resources: Out<*mut Resources>,
        active: &Set,
    ) -> Status {
        resources.set(c.context.keep(c.list_resources(Some(active))));
        Status::Success
    }

    fn spvc_resources_get_resource_list_for_type(
        resources: &Resources,
        kind: u32,
        start: Out<*const Resource>,
        count: Out<usize>,
    ) -> Status {
        let list = if kind == 0 { None } else { resources.by_kind.get(kind as usize) };
        lend(resources.context, list, start, count)
    }

    fn spvc_resources_get_builtin_resource_list_for_type(
        resources: &Resources,
        kind: u32,
        start: Out<*const BuiltIn>,
        count: Out<usize>,
    ) -> Status {
        lend(resources.context, resources.built_ins.get(kind.wrapping_sub(1) as usize), start, count)
    }

    /// What is active is worked out whenever it is asked for.
    fn spvc_compiler_update_active_builtins(_: &Compiler) {}

    fn spvc_compiler_has_active_builtin(c: &Compiler, built_in: u32, storage: u32) -> bool {
        c.has_active_built_in(built_in, Storage(storage))
    }

    fn spvc_compiler_variable_is_depth_or_compare(c: &Compiler, id: Id) -> bool {
        c.usage().compared.contains(&id)
            || c.is_comparing_pair(id)
            || c.module.type_of_variable(id).is_some_and(|ty| ty.image.is_depth)
    }

    fn spvc_compiler_get_remapped_declared_block_name(c: &Compiler, id: Id) -> *const c_char {
        let Some(ty) = c.module.type_of_variable(id) else {
            c.context.report(Err(invalid(format!("the id {id} is not a variable"))));
            return std::ptr::null();
        };
        // MSL's slot has the name of the parameter, and not of its struct.
        match c.slots_of(id).next() {
            Some(slot) if c.backend != Backend::Msl => c.context.string(&slot.name),
            _ => c.context.string(&c.module.block_name(id, &ty)),
        }
    }
}

fn lend<T>(context: &Context, list: Option<&Vec<T>>, start: Out<*const T>, count: Out<usize>) -> Status {
    let Some(list) = list else { return context.report(Err(invalid("there is no such kind of resource"))) };
    start.set(list.as_ptr());
    count.set(list.len());
    Status::Success
}
