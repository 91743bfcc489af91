//! A checked program, and its way to a legal module.

use base::{Result, SourceMap};
use ir::{Module, Stage};
use sema::{Function, Tree, Variable};

use crate::declared::Declarations;
use crate::entry::{self, Entry};
use crate::intrinsics::Intrinsics;
use crate::syntax::Modifiers;
use crate::{Options, atomic_views, bindings, registers};

/// What outlives the checker and the syntax.
pub struct Program {
    tree: Tree,
    intrinsics: Intrinsics,
    globals: Vec<Variable>,
    entries: Vec<Entry>,
    exports: Vec<Function>,
}

impl Program {
    /// Drops the scopes, the templates and all else that only checking needs.
    pub fn new(file: Declarations<'_>, entries: Vec<Entry>) -> Self {
        let mut exports = Vec::new();
        if file.options.library {
            for (function, syntax) in file.functions.defined() {
                if syntax.result.modifiers.contains(Modifiers::EXPORT) {
                    exports.push(function);
                }
            }
        }
        let Declarations { tree, mut intrinsics, globals, .. } = file;
        intrinsics.stage = if let [only] = &entries[..] { Some(only.stage) } else { None };
        Self { tree, intrinsics, globals, entries, exports }
    }

    /// Whether there is nothing to write.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.exports.is_empty() && self.tree.module.subobjects.is_empty()
    }

    /// The typed tree in glslang's notation.
    pub fn dump(&self, sources: &SourceMap) -> String {
        let has_fragments = self.entries.iter().any(|it| it.stage == Stage::Fragment);
        let origin = if has_fragments { "gl_FragCoord origin is upper left\n" } else { "" };
        format!(
            "Shader version: 500\n{origin}{}",
            self.tree.dump(&self.globals, sources, &self.intrinsics)
        )
    }

    /// Lowers the tree, makes the module legal, and numbers its resources.
    pub fn lower(self, options: &Options) -> Result<Module> {
        let Self { mut tree, intrinsics, entries, exports, .. } = self;
        let wrappers: Vec<_> = entries.iter().map(|entry| entry.wrapper).collect();
        let functions = tree.lower(&wrappers, &exports, &intrinsics)?;
        // The rest of the tree is freed here, before the passes need memory.
        let mut module = { tree }.module;
        for &function in &functions[entries.len()..] {
            export(&mut module.functions[function]);
        }
        for (entry, function) in entries.into_iter().zip(functions) {
            let Entry { name, stage, interface, workgroup_size, modes, direct3d, .. } = entry;
            module.entry_points.push(ir::EntryPoint {
                name,
                stage,
                function,
                interface,
                workgroup_size,
                modes,
                direct3d,
            });
        }
        if options.nv_ray_tracing && module.entry_points.iter().any(|entry| entry.stage.is_ray_tracing()) {
            module.capabilities.push(spirv::Capability::RayTracingNV);
            module.extensions.push("SPV_NV_ray_tracing".into());
        }
        record_origin(&mut module, options);
        // Legalizing follows each buffer to its counter, so those must exist first.
        bindings::add_counters(&mut module, options);
        passes::legalize(&mut module)?;
        let mut entry_points = std::mem::take(&mut module.entry_points);
        for entry in &mut entry_points {
            entry::finish(&mut module, entry)?;
        }
        module.entry_points = entry_points;
        if options.is_for_direct3d() {
            registers::assign(&mut module, options.default_set)?;
        }
        // Even for Direct3D, options and reflection name a resource by its binding.
        bindings::assign(&mut module, options)?;
        atomic_views::resolve(&mut module)?;
        Ok(module)
    }
}

/// Lets a function of a library be linked to, by its name.
fn export(function: &mut ir::Function) {
    let mut words = Vec::new();
    spirv::push_string(&mut words, &function.name);
    words.push(spirv::LinkageType::Export.0);
    function
        .decorations
        .push(ir::Annotation::new(spirv::Decoration::LinkageAttributes, &words));
}

/// What debug information says of the source, and the platform that the writers go by.
fn record_origin(module: &mut Module, options: &Options) {
    let (major, minor) = options.shader_model;
    let origin = &mut module.origin;
    origin.platform = options.platform;
    origin.language = spirv::SourceLanguage::HLSL;
    origin.version = options.rules().source_version.unwrap_or(major * 100 + minor * 10);
    origin.processes = module
        .entry_points
        .iter()
        .map(|entry| format!("entry-point {}", entry.name))
        .collect();
    origin.processes.extend_from_slice(&options.recorded_flags);
}
