//! Global variables and entry points.

use base::Warning;
use ir::{
    Access, Annotation, BuiltIn, EntryPoint, ExecutionMode as Mode, Global, Interpolation, Io, Sampling, Space, Stage,
    Type, TypeData,
};
use spirv::{Capability as C, Decoration as D, Op, Version, push_string};

use super::{Id, Writer};
use crate::opcodes::ACCESS_DECORATIONS;

impl Writer<'_> {
    /// Declares `global`, unless that has been done.
    pub fn global(&mut self, global: Global) {
        if self.globals[global] != 0 {
            return;
        }
        let mut data = self.module.globals[global].clone();
        let pointer = self.module.pointer_of(global);
        if let Some(heap) = data.heap {
            self.globals[global] = self.heap_view(global, heap);
            return;
        }
        // A decoration may only name what is declared before its target.
        let counter = data
            .counter
            .filter(|&counter| self.reflects_hlsl() && self.module.globals[counter].counter.is_none());
        if let Some(counter) = counter {
            self.global(counter);
        }
        let id = self.declare_variable(&data, pointer);
        self.globals[global] = id;
        self.name(id, &data.name);
        if let Some(binding) = data.binding {
            self.decorate(&[id], D::DescriptorSet, &[binding.set]);
            self.decorate(&[id], D::Binding, &[binding.binding]);
            if matches!(self.module.types.get(pointer.pointee), TypeData::Array { length: None, .. }) {
                self.requirements.capability(C::RuntimeDescriptorArray);
            }
        }
        if let Some(index) = data.input_attachment {
            self.decorate(&[id], D::InputAttachmentIndex, &[index]);
        }
        if data.relaxed {
            self.decorate(&[id], D::RelaxedPrecision, &[]);
        }
        self.decorate_access(&[id], global);
        if let Some(counter) = counter {
            self.decorate_with_ids(id, D::CounterBuffer, &[self.globals[counter]]);
        }
        self.settle_interpolation(global, &mut data.io);
        self.decorate_io(&[id], &data.io);
        self.annotate(&[id], &data.decorations);
        self.address_aliasing(id, pointer.pointee, [D::AliasedPointer, D::RestrictPointer], &data.decorations);
        self.describe_global(global, id);
    }

    /// Writes the `OpVariable` of a global, and returns its id.
    fn declare_variable(&mut self, data: &ir::GlobalData, pointer: ir::Pointer) -> Id {
        let ty = self.ty(data.ty);
        self.stores(pointer);
        let class = self.storage_class(pointer.space).0;
        let Some(constant) = data.initializer else { return self.declare_value(Op::Variable, ty, &[class]) };
        let initializer = if pointer.space == Space::Workgroup {
            // Only a null constant may initialise it.
            let pointee = self.laid_out(pointer.pointee, pointer.layout);
            self.declare_value(Op::ConstantNull, pointee, &[])
        } else {
            self.constant(constant)
        };
        self.declare_value(Op::Variable, ty, &[class, initializer])
    }

    pub fn decorate_access(&mut self, target: &[u32], global: Global) {
        let access = self.declarable_access(global);
        for (flag, decoration) in ACCESS_DECORATIONS {
            if access.contains(flag) {
                self.decorate(target, decoration, &[]);
            }
        }
    }

    /// The qualifiers that may be decorations. Under the Vulkan memory model, coherence is said at each access instead.
    pub fn declarable_access(&self, global: Global) -> Access {
        let mut access = self.module.globals[global].access;
        let pointer = self.module.pointer_of(global);
        let image = self.module.types.as_image(self.module.types.innermost(pointer.pointee));
        let is_storage = pointer.space == Space::StorageBuffer
            || image.is_some_and(|image| image.storage && image.dim != ir::Dim::SubpassData);
        if !is_storage {
            access -= Access::READ_ONLY | Access::WRITE_ONLY;
        }
        if self.module.vulkan_memory_model {
            access -= Access::COHERENT | Access::VOLATILE;
        }
        access
    }

    /// Says of a variable that holds device addresses that they may alias, unless it says either already.
    pub fn address_aliasing(&mut self, id: Id, held: Type, [aliased, restrict]: [D; 2], present: &[Annotation<D>]) {
        let pointer = self.module.types.as_pointer(self.module.types.innermost(held));
        if pointer.is_some_and(|pointer| pointer.space == Space::PhysicalStorageBuffer)
            && !present.iter().any(|known| known.kind == aliased || known.kind == restrict)
        {
            self.decorate(&[id], aliased, &[]);
        }
    }

    /// Vulkan wants `Flat` on a fragment input that cannot be interpolated, and nothing at the ends of the pipeline.
    fn settle_interpolation(&self, global: Global, io: &mut Io) {
        let pointer = self.module.pointer_of(global);
        // Only inputs and outputs have a stage worth searching for.
        if !matches!(pointer.space, Space::Input | Space::Output) {
            return;
        }
        let types = &self.module.types;
        let is_discrete = types
            .innermost(pointer.pointee)
            .scalar()
            .is_some_and(|scalar| scalar.is_integer() || scalar.bits() == 64);
        let entries = &self.module.entry_points;
        let owner = entries
            .iter()
            .find(|entry| entries.len() == 1 || entry.interface.contains(&global));
        match (pointer.space, owner.map(|entry| entry.stage)) {
            (Space::Input, Some(Stage::Vertex)) | (Space::Output, Some(Stage::Fragment)) => {
                io.interpolation = Interpolation::Perspective;
                io.sampling = Sampling::Center;
            }
            (Space::Input, Some(Stage::Fragment)) if io.interpolation != Interpolation::PerVertex && is_discrete => {
                io.interpolation = Interpolation::Flat;
            }
            _ => {}
        }
    }

    /// Decorates an input or an output, or with two numbers in `target` a member of one.
    pub fn decorate_io(&mut self, target: &[u32], io: &Io) {
        // What these two need depends on the stage, which `built_in_in_stage` knows.
        if let Some(built_in) = io.built_in
            && !matches!(built_in, BuiltIn::Layer | BuiltIn::ViewportIndex)
        {
            self.requirements.entry(built_in.entry());
        }
        let numbers = [
            (D::BuiltIn, io.built_in.map(|built_in| built_in.0)),
            (D::Location, io.location),
            (D::Component, io.component),
            (D::Index, io.index),
        ];
        for (decoration, number) in numbers {
            if let Some(number) = number {
                self.decorate(target, decoration, &[number]);
            }
        }
        let flags = [
            (D::Flat, io.interpolation == Interpolation::Flat),
            (D::NoPerspective, io.interpolation == Interpolation::Linear),
            (D::PerVertexKHR, io.interpolation == Interpolation::PerVertex),
            (D::Centroid, io.sampling == Sampling::Centroid),
            (D::Sample, io.sampling == Sampling::Sample),
            (D::Invariant, io.invariant),
            (D::Patch, io.patch),
            (D::PerPrimitiveEXT, io.per_primitive),
        ];
        for (decoration, holds) in flags {
            if holds {
                self.decorate(target, decoration, &[]);
            }
        }
        if !io.semantic.is_empty() && self.reflects_hlsl() {
            let mut words = Vec::new();
            push_string(&mut words, &io.semantic);
            self.decorate(target, D::UserSemantic, &words);
        }
    }

    /// Whether semantics and counters are written: because the user asks, or because the module came with them.
    fn reflects_hlsl(&self) -> bool {
        self.options.hlsl_reflection || self.requirements.has_extension("SPV_GOOGLE_hlsl_functionality1")
    }

    /// Writes the decorations that the IR carries without knowing what they mean.
    pub fn annotate(&mut self, target: &[u32], annotations: &[Annotation<D>]) {
        for Annotation { kind, words, constants } in annotations {
            let ids: Vec<Id> = constants.iter().map(|&constant| self.constant(constant)).collect();
            if ids.is_empty() {
                self.decorate(target, *kind, words);
            } else {
                self.decorate_with_ids(target[0], *kind, &ids);
            }
        }
    }

    pub fn decorate_with_ids(&mut self, target: Id, decoration: D, ids: &[Id]) {
        self.requirements.entry(decoration.entry());
        self.requirements.op(Op::DecorateId);
        self.sections.annotations.push(Op::DecorateId, &[target, decoration.0], ids);
    }

    /// Writes `OpEntryPoint` and its execution modes, with those that follow from the globals that it has `listed`.
    pub fn entry_point(&mut self, entry: &EntryPoint, mut listed: base::SideTable<Global, bool>) {
        let function = self.functions[entry.function];
        let uses = |built_in| {
            self.module
                .globals
                .iter()
                .any(|(global, data)| listed[global] && data.io.built_in == Some(built_in))
        };
        let writes_depth = uses(BuiltIn::FragDepth);
        let writes_stencil = uses(BuiltIn::FragStencilRefEXT);
        for &global in &entry.interface {
            listed[global] = true;
        }
        let mut words = Vec::new();
        push_string(&mut words, &entry.name);
        let named = words.len();
        for global in self.module.globals.handles().filter(|&global| listed[global]) {
            // All views of a heap share one variable.
            let is_repeated =
                self.module.globals[global].heap.is_some() && words[named..].contains(&self.globals[global]);
            let is_io = matches!(self.module.pointer_of(global).space, Space::Input | Space::Output);
            // From SPIR-V 1.4 on, the interface is every global that is used.
            if is_io || (self.version >= Version::V1_4 && !is_repeated) {
                words.push(self.globals[global]);
            }
            if let Some(built_in) = self.module.globals[global].io.built_in {
                self.built_in_in_stage(built_in, entry.stage);
            }
        }
        self.requirements.entry(entry.stage.model().entry());
        self.sections
            .entry_points
            .push(Op::EntryPoint, &[entry.stage.model().0, function], &words);

        let implied = [
            (
                Mode::OriginUpperLeft,
                entry.stage == Stage::Fragment && entry.mode(Mode::OriginLowerLeft).is_none(),
            ),
            (Mode::DepthReplacing, writes_depth),
            (Mode::StencilRefReplacingEXT, writes_stencil),
        ];
        for (mode, holds) in implied {
            if holds && entry.mode(mode).is_none() {
                self.mode(function, &Annotation::new(mode, &[]));
            }
        }
        for mode in &entry.modes {
            self.mode(function, mode);
        }
        if let Some(size) = entry.workgroup_size {
            self.workgroup_size(function, size);
        }
        self.describe_entry_point(entry);
    }

    /// The capabilities that a built-in needs only in some stages.
    fn built_in_in_stage(&mut self, built_in: BuiltIn, stage: Stage) {
        let is_early = matches!(stage, Stage::Vertex | Stage::TessellationControl | Stage::TessellationEvaluation);
        let capability = match (built_in, stage) {
            (BuiltIn::Layer | BuiltIn::ViewportIndex, Stage::Mesh | Stage::MeshNv) => return,
            (BuiltIn::Layer, _) if is_early && self.version >= Version::V1_5 => C::ShaderLayer,
            (BuiltIn::ViewportIndex, _) if is_early && self.version >= Version::V1_5 => C::ShaderViewportIndex,
            (BuiltIn::Layer | BuiltIn::ViewportIndex, _) if is_early => C::ShaderViewportIndexLayerEXT,
            (BuiltIn::Layer, _) => C::Geometry,
            (BuiltIn::ViewportIndex, _) => C::MultiViewport,
            (BuiltIn::PointSize, Stage::Geometry) => C::GeometryPointSize,
            (BuiltIn::PointSize, Stage::TessellationControl | Stage::TessellationEvaluation) => {
                C::TessellationPointSize
            }
            _ => return,
        };
        self.requirements.capability(capability);
    }

    fn mode(&mut self, function: Id, mode: &Annotation<Mode>) {
        // An undefined constant stands for its type.
        let id = |&constant| match self.module[constant] {
            ir::ConstData { ty, kind: ir::ConstKind::Undefined } => self.ty(ty),
            _ => self.constant(constant),
        };
        let ids: Vec<Id> = mode.constants.iter().map(id).collect();
        let (op, operands) = if ids.is_empty() {
            (Op::ExecutionMode, &mode.words)
        } else {
            (Op::ExecutionModeId, &ids)
        };
        self.requirements.op(op);
        self.requirements.entry(mode.kind.entry());
        self.sections.modes.push(op, &[function, mode.kind.0], operands);
    }

    /// A size that can be specialized needs `LocalSizeId`, or before Vulkan 1.3 the built-in that applies to every
    /// entry point.
    fn workgroup_size(&mut self, function: Id, size: [ir::Const; 3]) {
        let is_known = size.iter().all(|&extent| self.module.is_known(extent));
        if !is_known && (self.version >= Version::V1_6 || self.module.entry_points.len() > 1) {
            if self.version < Version::V1_6 && self.warnings.is_empty() {
                let message = "with several entry points, a workgroup size that can be specialized needs Vulkan's \
                               feature `maintenance4`";
                let warning = base::Diagnostic::warning(Warning::DeviceFeature, base::Span::NONE, message);
                self.warnings
                    .push(warning.hint("compile one entry point at a time, with `--entry`"));
            }
            let mode = Annotation { kind: Mode::LocalSizeId, words: Vec::new(), constants: size.to_vec() };
            return self.mode(function, &mode);
        }
        let defaults = size.map(|extent| self.module.as_u32(self.module.default_of(extent)).unwrap_or(1).max(1));
        self.mode(function, &Annotation::new(Mode::LocalSize, &defaults));
        if !is_known {
            let all = self.module.composite(Type::U32.with_lanes(3), &size);
            let id = self.constant(all);
            self.decorate(&[id], D::BuiltIn, &[BuiltIn::WorkgroupSize.0]);
        }
    }
}
