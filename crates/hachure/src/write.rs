//! The way from a shader to each target.

use std::borrow::Cow;

use base::{SourceMap, Span};
use raise::Outside;
use spirv_ir::Locals;

use crate::reflection::{self, HostLanguage, Reflection};
use crate::shader::Body;
use crate::{DebugInfo, Diagnostic, Environment, Optimization, Options, Output, Shader, Stage, Target, steady, text};

/// Takes one reading of a shader to a target.
pub(crate) struct Writer<'a> {
    pub shader: &'a Shader,
    pub options: &'a Options,
    /// Importing SPIR-V adds the places of its lines, to a copy.
    pub sources: Cow<'a, SourceMap>,
    /// The shader's own IR, if nothing will need it again.
    pub module: Option<ir::Module>,
    pub warnings: Vec<base::Diagnostic>,
}

impl<'a> Writer<'a> {
    pub fn new(shader: &'a Shader, options: &'a Options, sources: Cow<'a, SourceMap>) -> Self {
        Self { shader, options, sources, module: None, warnings: Vec::new() }
    }

    /// `whole` is the shader that the user holds, of which the writer has one reading.
    pub fn write(&mut self, target: &Target, whole: &Shader) -> base::Result<Output> {
        let bytes = match target {
            Target::Spirv(environment) | Target::SpirvAssembly(environment) | Target::Listing(environment) => {
                let binary = self.spirv(*environment)?;
                self.encode(&binary, target)?
            }
            Target::Tree => {
                let Some(tree) = &self.shader.tree else {
                    let message = "only HLSL and GLSL that were read with `keep_tree` have a tree";
                    return Err(base::Diagnostic::error(Span::NONE, message));
                };
                tree.clone().into()
            }
            Target::RustStructs => reflection::host_structs(&mut self.prepared()?, HostLanguage::Rust)?.into(),
            Target::CStructs => reflection::host_structs(&mut self.prepared()?, HostLanguage::C)?.into(),
            Target::Ir => ir::text::print(&self.prepared()?).into(),
            Target::Reflection => self.reflect(whole)?.to_json().into(),
            #[allow(unreachable_patterns, reason = "a build may have no other target")]
            _ => return self.write_alone(target),
        };
        Ok(self.output(bytes, Vec::new()))
    }

    /// Writes a stage by itself, for a target that gives resources slots of its own.
    fn write_alone(&mut self, target: &Target) -> base::Result<Output> {
        let mut module = self.unoptimized()?;
        if !is_for_direct3d(target) {
            refuse_direct3d(&module)?;
        }
        // Only a library of DXIL has several entry points.
        if !target.is_dxil() {
            passes::select_entry(&mut module, |_| true)?;
        }
        let stage = module.entry_points.first().map(|entry| entry.stage);
        let mut common = self.options.text.clone();
        common.bound_loops |= self.options.robust;
        let may_move = self.options.optimization != Optimization::None || module.globals.has_held();
        if may_move && module.entry_points.len() == 1 {
            common.pins = steady::pin_slots(&mut module, target, &common);
        }
        let (mut output, _) = self.write_pinned(module, target, &common)?;
        output
            .notes
            .extend(steady::invented_slot_note(&self.shader.name, stage, target, &output.slots));
        Ok(output)
    }

    /// Optimises and writes a stage. Any slots that must not move are pinned in `common`.
    pub fn write_pinned(
        &mut self,
        mut module: ir::Module,
        target: &Target,
        common: &text::Options,
    ) -> base::Result<(Output, Outside)> {
        steady::keep_arguments(&mut module, target);
        if target.is_spirv() {
            self.keep_variables(&mut module)?;
        } else if target.is_dxil() && self.options.spirv.debug == DebugInfo::NonSemantic {
            passes::keep_variables(&mut module)?;
        }
        // DXIL's back end optimises by itself, and must first tell the two functions of HLSL's hull shader apart.
        if !target.is_dxil() || module.origin.platform != ir::Platform::Direct3D {
            self.options.optimization.apply(&mut module)?;
        }
        if target.is_spirv() {
            let outside = Outside::as_named(&module);
            let own_version = self.shader.binary().map(|binary| Environment::universal(binary.header.version));
            let binary = self.export(module, target.environment().or(own_version))?;
            let bytes = self.encode(&binary, target)?;
            return Ok((self.output(bytes, Vec::new()), outside));
        }
        refuse_directed_rounding(&module)?;
        if let Some((feature, span)) = module.spirv_only {
            return Err(base::Diagnostic::unsupported(span, format_args!("{feature} in any target but SPIR-V")));
        }
        #[cfg(feature = "dxil-out")]
        if let Target::Dxil(options) | Target::DxilAssembly(options) = target {
            let is_container = matches!(target, Target::Dxil(_));
            let form = if is_container { dxil_out::Form::Container } else { dxil_out::Form::Listing };
            let sources = (self.options.spirv.debug != DebugInfo::None).then_some(&*self.sources);
            let written = dxil_out::write(module, sources, common, options, form)?;
            self.warnings.extend(written.warnings);
            return Ok((self.output(written.bytes, written.slots), written.outside));
        }
        let written = text::write(module, &self.sources, target, common)?;
        self.warnings.extend(written.warnings);
        Ok((self.output(written.text.into(), written.slots), written.outside))
    }

    /// SPIR-V in the form that `target` names.
    fn encode(&self, binary: &spirv::Module, target: &Target) -> base::Result<Vec<u8>> {
        let options = self.options;
        let stripped = options.edits.strip(binary)?;
        let binary = stripped.as_ref().unwrap_or(binary);
        // Exporting checks only the extensions that it adds, and not those that a module came with.
        if self.shader.binary().is_some() {
            check_extensions(binary, &options.spirv)?;
        }
        Ok(match target {
            Target::SpirvAssembly(_) => spirv::disassemble(binary, &options.disassembly)?.into(),
            Target::Listing(_) => spirv::listing(binary)?.into(),
            _ => binary.to_bytes(),
        })
    }

    fn output(&mut self, bytes: Vec<u8>, slots: Vec<text::Slot>) -> Output {
        let resolve = |warning| Diagnostic::resolve(warning, &self.sources, &self.shader.name);
        let warnings = self.warnings.iter().map(resolve).collect();
        Output { bytes, slots, warnings, notes: Vec::new() }
    }

    pub fn reflect(&mut self, whole: &Shader) -> base::Result<Reflection> {
        let (alike, others): (Vec<_>, Vec<_>) = reflection::slot_targets(self.options)
            .partition(|target| whole.reads_alike_for(target, &Target::Reflection));
        // Preparing takes the module away, so this comes first.
        let other_modules: Vec<_> = others.iter().map(|target| self.module_for_slots(whole, target)).collect();
        let mut module = self.unoptimized()?;
        let mut optimized = self.optimized_copy(&module)?;
        let shown = optimized.as_mut().unwrap_or(&mut module);
        if self.options.text.name_by_ids {
            raise::name_members_by_index(shown);
        }
        let mut reflection = reflection::gather(shown)?;
        match self.shader.binary() {
            Some(binary) => reflection::add_requirements(&mut reflection, binary),
            None => reflection::find_requirements(&mut reflection, shown, &self.sources),
        }
        reflection::add_slots(&mut reflection, module, optimized.as_ref(), &alike, &self.options.text);
        for (target, module) in others.into_iter().zip(other_modules) {
            if let Some(module) = module {
                let optimized = self.optimized_copy(&module)?;
                reflection::add_slots(&mut reflection, module, optimized.as_ref(), &[target], &self.options.text);
            }
        }
        Ok(reflection)
    }

    fn optimized_copy(&self, module: &ir::Module) -> base::Result<Option<ir::Module>> {
        if self.options.optimization == Optimization::None {
            return Ok(None);
        }
        let mut copy = module.clone();
        self.options.optimization.apply(&mut copy)?;
        Ok(Some(copy))
    }

    /// The IR from which a `target` that reads the shader otherwise takes its slots, unless it cannot read it.
    fn module_for_slots(&self, whole: &Shader, target: &Target) -> Option<ir::Module> {
        #[cfg(feature = "hlsl-in")]
        if let Body::Ir(own) = &self.shader.body
            && let Ok(Some(module)) = hlsl_in::with_direct3d_registers(self.module.as_ref().unwrap_or(own))
        {
            return self
                .shader
                .with_writer(Some(module), self.options, |writer| writer.unoptimized())
                .ok();
        }
        let other = whole.other_reading_for(target).ok()?;
        other
            .as_deref()
            .unwrap_or(whole)
            .with_writer(None, self.options, |writer| writer.unoptimized())
            .ok()
    }

    /// Whether `binary`, which is what was read, is already all that the options and the `environment` ask for.
    fn can_pass_on(&self, binary: &spirv::Module, environment: Option<Environment>) -> bool {
        let options = self.options;
        let changes_code = options.optimization != Optimization::None
            || options.robust
            || options.zero_variables
            || options.spirv.strip_names
            || options.edits.change_code();
        let changes_constants = options.freeze_specializations || !options.specialize.is_empty();
        let fits = environment.is_none_or(|environment| binary.header.version <= environment.version());
        fits && !(changes_code || changes_constants || self.chooses_entry())
    }

    fn spirv(&mut self, mut environment: Option<Environment>) -> base::Result<Cow<'a, spirv::Module>> {
        let options = self.options;
        if let Body::Spirv(binary) = &self.shader.body {
            if self.can_pass_on(binary, environment) {
                return Ok(Cow::Borrowed(binary));
            }
            environment = environment.or(Some(Environment::universal(binary.header.version)));
        }
        let mut module = self.unoptimized()?;
        self.keep_variables(&mut module)?;
        options.edits.optimize(&mut module, options.optimization)?;
        self.export(module, environment).map(Cow::Owned)
    }

    /// Has optimising keep track of variables and calls, if SPIR-V is to describe them.
    fn keep_variables(&self, module: &mut ir::Module) -> base::Result<()> {
        if self.options.optimization != Optimization::None && self.options.spirv.debug == DebugInfo::NonSemantic {
            passes::keep_variables(module)?;
        }
        Ok(())
    }

    fn export(&mut self, module: ir::Module, environment: Option<Environment>) -> base::Result<spirv::Module> {
        let options = self.options;
        refuse_direct3d(&module)?;
        refuse_directed_rounding(&module)?;
        let locals = if options.optimization == Optimization::None {
            Locals::Variables
        } else {
            Locals::Phis
        };
        spirv_ir::export(module, &self.sources, environment, &options.spirv, locals, &mut self.warnings)
    }

    /// The IR, after all that `options` ask of every target.
    pub fn prepared(&mut self) -> base::Result<ir::Module> {
        let mut module = self.unoptimized()?;
        self.options.edits.optimize(&mut module, self.options.optimization)?;
        Ok(module)
    }

    /// The same, but for optimising, which comes last.
    pub fn unoptimized(&mut self) -> base::Result<ir::Module> {
        let options = self.options;
        let mut module = match &self.shader.body {
            #[cfg(feature = "wgsl-in")]
            _ if let (Some(source), [_, ..]) = (&self.shader.wgsl, &options.specialize[..]) => {
                source.read_for(&self.sources, &options.specialize)?
            }
            Body::Ir(module) => self.module.take().unwrap_or_else(|| ir::Module::clone(module)),
            Body::Spirv(binary) => spirv_ir::import(binary, self.sources.to_mut())?,
        };
        if self.chooses_entry() {
            self.select_entry(&mut module)?;
        }
        if let Some(name) = &options.rename_entry {
            module.entry_points[0].name = name.into();
        }
        passes::mark_shared_accesses(&mut module)?;
        passes::spread_non_uniform(&mut module)?;
        passes::specialize(&mut module, &options.specialize)?;
        if options.freeze_specializations {
            passes::freeze_specializations(&mut module)?;
        }
        // The optimiser would take an undefined value to be whatever suits it.
        if options.zero_variables {
            raise::zero_variables(&mut module);
        }
        // Clamping comes first, so that its arithmetic is optimised too.
        if options.robust {
            passes::clamp_accesses(&mut module)?;
        }
        Ok(module)
    }

    /// Whether the options speak of one entry point, so that no other may be left.
    fn chooses_entry(&self) -> bool {
        let is_named = self.shader.entry.is_some() || self.shader.stage.is_some();
        is_named || self.options.rename_entry.is_some() || self.options.first_entry
    }

    fn select_entry(&self, module: &mut ir::Module) -> base::Result<()> {
        let fits = |entry: &ir::EntryPoint| {
            self.shader.entry.as_ref().is_none_or(|name| *name == entry.name)
                && self.shader.stage.is_none_or(|stage| stage == Stage::from_ir(entry.stage))
        };
        if self.options.first_entry
            && let Some(first) = module.entry_points.iter().find(|entry| fits(entry)).cloned()
        {
            return passes::select_entry(module, |entry| *entry == first);
        }
        passes::select_entry(module, fits)
    }
}

/// Refuses the first extension of `binary` that the `options` do not allow.
fn check_extensions(binary: &spirv::Module, options: &spirv_ir::Options) -> base::Result<()> {
    if options.allowed_extensions.is_empty() {
        return Ok(());
    }
    for extension in reflection::declared_extensions(binary) {
        if !spirv_ir::is_allowed(&extension, options) {
            let message = format!("the module declares {extension}, which is not among the allowed extensions");
            return Err(base::Diagnostic::error(Span::NONE, message));
        }
    }
    Ok(())
}

fn refuse_directed_rounding(module: &ir::Module) -> base::Result<()> {
    if module.origin.has_directed_rounding {
        return Err(base::Diagnostic::unsupported(
            Span::NONE,
            "translating a conversion with a directed rounding",
        ));
    }
    Ok(())
}

/// Whether Direct3D is what will run the output.
pub fn is_for_direct3d(target: &Target) -> bool {
    match target {
        #[cfg(feature = "hlsl-out")]
        Target::Hlsl(options) => !options.vulkan_attributes,
        _ => target.is_dxil(),
    }
}

/// Only Direct3D has the signatures and the system values of a module that was read for it.
pub fn refuse_direct3d(module: &ir::Module) -> base::Result<()> {
    if module.origin.platform != ir::Platform::Direct3D {
        return Ok(());
    }
    let error = base::Diagnostic::error(Span::NONE, "HLSL that is read for Direct3D can only be written for Direct3D");
    Err(error.hint("for its layouts alone, use `--hlsl-layout dx`"))
}
