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
pub use macros::predefined_macros;
pub use options::{BufferLayout, Dialect, Options, ResourceClass, Slot};
use preprocess::Includer;

use crate::check::Checker;
use crate::entry::Entry;

/// Compiles `file`. The entry point and its stage may be left out where the source settles them.
#[expect(clippy::too_many_arguments)]
pub fn compile(
    sources: &mut SourceMap,
    file: FileId,
    defines: &[(String, String)],
    includer: &mut dyn Includer,
    entry: Option<&str>,
    stage: Option<Stage>,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<ir::Module> {
    Input { file, defines, includer, entry, stage, options }.check(sources, diagnostics, |checker, entries, _| lower(checker, entries))
}

/// Like [`compile`], but gives the typed tree in glslang's notation.
#[expect(clippy::too_many_arguments)]
pub fn tree(
    sources: &mut SourceMap,
    file: FileId,
    defines: &[(String, String)],
    includer: &mut dyn Includer,
    entry: Option<&str>,
    stage: Option<Stage>,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<String> {
    Input { file, defines, includer, entry, stage, options }.check(sources, diagnostics, |checker, entries, sources| {
        let origin = if entries.iter().any(|it| it.stage == Stage::Fragment) { "gl_FragCoord origin is upper left\n" } else { "" };
        Ok(format!("Shader version: 500\n{origin}{}", checker.tree.dump(&checker.globals, sources, &checker.intrinsics)))
    })
}

struct Input<'a> {
    file: FileId,
    defines: &'a [(String, String)],
    includer: &'a mut dyn Includer,
    entry: Option<&'a str>,
    stage: Option<Stage>,
    options: &'a Options,
}

impl Input<'_> {
    /// Hands the checked program and its entry points to `finish`, unless there is an error.
    fn check<T>(self, sources: &mut SourceMap, diagnostics: &mut Diagnostics, finish: impl FnOnce(&mut Checker<'_>, Vec<Entry>, &SourceMap) -> Result<T>) -> Option<T> {
        let (errors, mut interner) = (diagnostics.error_count(), Interner::with_capacity(512));
        let defines = &[predefined_macros(self.options, self.stage), self.defines.to_vec()].concat();
        let options = preprocess::Options { language: preprocess::Language::Hlsl, defines, includer: self.includer };
        let tokens = preprocess::preprocess(sources, &mut interner, self.file, options, diagnostics);
        (diagnostics.error_count() == errors).then_some(())?;
        let declarations = parse::parse(tokens, &mut interner, self.options, diagnostics)?;
        let mut checker = Checker::new(&interner, self.options, diagnostics);
        checker.check(&declarations, self.entry.unwrap_or("main"));
        (checker.diagnostics.error_count() == errors).then_some(())?;
        let result = entry::select(&checker, self.entry, self.stage).and_then(|selected| {
            let entries = selected.into_iter().map(|(function, stage)| entry::wrap(&mut checker, function, stage)).collect::<Result<_>>()?;
            finish(&mut checker, entries, sources)
        });
        checker.report(result).filter(|_| checker.diagnostics.error_count() == errors)
    }
}

fn lower(checker: &mut Checker<'_>, entries: Vec<Entry>) -> Result<ir::Module> {
    let options = checker.options;
    let is_exported = |&function: &sema::Function| {
        checker.syntax_of(function).is_some_and(|it| it.body.is_some() && it.result.modifiers.contains(syntax::Modifiers::EXPORT))
    };
    let exports: Vec<_> = checker.free_functions.iter().copied().filter(|it| options.library && is_exported(it)).collect();
    if entries.is_empty() && exports.is_empty() {
        return check::error(base::Span::NONE, "a library needs a function that has a `[shader]` attribute or is exported");
    }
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
    module.origin.language = spirv::SourceLanguage::HLSL;
    module.origin.version = if options.dialect == Dialect::Glslang { 500 } else { options.shader_model.0 * 100 + options.shader_model.1 * 10 };
    bindings::add_counters(&mut module, &checker.resources, options);
    passes::legalize(&mut module)?;
    let mut entry_points = std::mem::take(&mut module.entry_points);
    entry_points.iter_mut().try_for_each(|entry| entry::finish(&mut module, entry))?;
    module.entry_points = entry_points;
    bindings::assign(&mut module, &checker.resources, options)?;
    Ok(module)
}
