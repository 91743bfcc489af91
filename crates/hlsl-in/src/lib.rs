//! The HLSL front end, in the dialects of DXC and of glslang.
//!
//! Tokens are parsed into an untyped syntax tree, which is checked into `sema`'s typed tree. An entry point is one more
//! function of that tree. The lowering is naive about resources, and [`passes::legalize`] makes it legal afterwards.

mod bindings;
mod check;
mod entry;
mod intrinsics;
mod macros;
mod objects;
mod options;
mod parse;
mod scalars;
mod syntax;

use base::{Diagnostics, FileId, Interner, Result, SourceMap};
use ir::Stage;
pub use options::{BufferLayout, Dialect, Options, ResourceClass, Slot};
use preprocess::{Includer, Token};

use crate::check::Checker;
use crate::entry::Entry;

/// A file, and how to read it.
pub struct Input<'a> {
    pub file: FileId,
    pub defines: &'a [(String, String)],
    pub includer: &'a mut dyn Includer,
    /// This and the stage may be left out where the source settles them.
    pub entry: Option<&'a str>,
    pub stage: Option<Stage>,
    pub options: &'a Options,
}

impl Input<'_> {
    fn tokens(
        &mut self,
        sources: &mut SourceMap,
        interner: &mut Interner,
        diagnostics: &mut Diagnostics,
    ) -> Option<Vec<Token>> {
        let defines = &[macros::predefined(self.options, self.stage), self.defines.to_vec()].concat();
        let options = preprocess::Options { language: preprocess::Language::Hlsl, defines, includer: self.includer };
        Some(preprocess::preprocess(sources, interner, self.file, options, diagnostics))
            .filter(|_| !diagnostics.has_errors())
    }
}

/// The text of the input after preprocessing, unless there is an error.
pub fn preprocess(mut input: Input<'_>, sources: &mut SourceMap, diagnostics: &mut Diagnostics) -> Option<String> {
    let mut interner = Interner::default();
    input.tokens(sources, &mut interner, diagnostics).map(|tokens| preprocess::to_text(&tokens, sources, &interner))
}

/// Compiles the input, unless there is an error. A `tree` is filled with the typed tree in glslang's notation.
pub fn compile(
    mut input: Input<'_>,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
    tree: Option<&mut String>,
) -> Option<ir::Module> {
    let mut interner = Interner::with_capacity(512);
    let tokens = input.tokens(sources, &mut interner, diagnostics)?;
    let declarations = parse::parse(tokens, &mut interner, input.options, diagnostics)?;
    let mut checker = Checker::new(&interner, input.options, diagnostics);
    checker.check(&declarations, input.entry.unwrap_or("main"));
    if checker.diagnostics.has_errors() {
        return None;
    }
    let entries = entry::select(&checker, input.entry, input.stage).and_then(|selected| {
        selected.into_iter().map(|(function, stage)| entry::wrap(&mut checker, function, stage)).collect()
    });
    let entries: Vec<Entry> = checker.report(entries)?;
    if let Some(tree) = tree {
        let origin = if entries.iter().any(|it| it.stage == Stage::Fragment) {
            "gl_FragCoord origin is upper left\n"
        } else {
            ""
        };
        *tree = format!(
            "Shader version: 500\n{origin}{}",
            checker.tree.dump(&checker.globals, sources, &checker.intrinsics)
        );
    }
    let module = lower(&mut checker, entries);
    checker.report(module).filter(|_| !checker.diagnostics.has_errors())
}

fn lower(checker: &mut Checker<'_>, entries: Vec<Entry>) -> Result<ir::Module> {
    let options = checker.options;
    let is_exported = |&function: &sema::Function| {
        checker
            .syntax_of(function)
            .is_some_and(|it| it.body.is_some() && it.result.modifiers.contains(syntax::Modifiers::EXPORT))
    };
    let exports: Vec<_> =
        checker.free_functions.iter().copied().filter(|it| options.library && is_exported(it)).collect();
    if entries.is_empty() && exports.is_empty() {
        return check::error(
            base::Span::NONE,
            "a library needs a function that has a `[shader]` attribute or is exported",
        );
    }
    checker.intrinsics.stage = entries.first().filter(|_| entries.len() == 1).map(|entry| entry.stage);
    let wrappers: Vec<_> = entries.iter().map(|entry| entry.wrapper).collect();
    let functions = checker.tree.lower(&wrappers, &exports, &checker.intrinsics)?;
    let mut module = std::mem::take(&mut checker.tree.module);
    for &export in &functions[entries.len()..] {
        let (function, mut words) = (&mut module.functions[export], Vec::new());
        spirv::push_string(&mut words, &function.name);
        words.push(spirv::LinkageType::Export.0);
        function.decorations.push(ir::Annotation::new(spirv::Decoration::LinkageAttributes, &words));
    }
    for (Entry { name, stage, interface, workgroup_size, modes, .. }, function) in entries.into_iter().zip(functions) {
        module.entry_points.push(ir::EntryPoint { name, stage, function, interface, workgroup_size, modes });
    }
    if options.nv_ray_tracing && module.entry_points.iter().any(|entry| entry.stage.is_ray_tracing()) {
        module.capabilities.push(spirv::Capability::RayTracingNV);
        module.extensions.push("SPV_NV_ray_tracing".into());
    }
    module.origin.language = spirv::SourceLanguage::HLSL;
    module.origin.version = if options.dialect == Dialect::Glslang {
        500
    } else {
        options.shader_model.0 * 100 + options.shader_model.1 * 10
    };
    module.origin.processes = module.entry_points.iter().map(|entry| format!("entry-point {}", entry.name)).collect();
    module.origin.processes.extend_from_slice(&options.recorded_flags);
    bindings::add_counters(&mut module, &checker.resources, options);
    bindings::following(&mut module, &mut checker.resources, passes::legalize)?;
    let mut entry_points = std::mem::take(&mut module.entry_points);
    entry_points.iter_mut().try_for_each(|entry| entry::finish(&mut module, entry))?;
    module.entry_points = entry_points;
    bindings::assign(&mut module, &checker.resources, options)?;
    Ok(module)
}
