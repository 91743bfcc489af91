//! WGSL, for WebGPU.

mod arrays;
mod atomics;
mod barriers;
mod bindings;
mod declarations;
mod deferred;
mod dialect;
mod entry_point;
mod formats;
mod images;
mod immediates;
mod interface;
mod layouts;
mod native;
mod nesting;
mod pipeline;
mod spell;

use base::{Diagnostic, Result, Span, Warning};
pub use formats::Format;
use ir::Module;
pub use layouts::{BindingLayout, binding_layouts};
use raise::{ResourceClass, Slot, Survey};

use crate::Output;
use crate::common::{Inventory, Names, Pointee, Program, Words};

/// The options of the WGSL target.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Writes the push constants as a uniform buffer, for implementations that have no immediates.
    pub push_constants_as_uniform: bool,
    /// The format of the storage textures and texel buffers that name none, and whose texels are of its kind.
    pub storage_format: Option<Format>,
}

/// Writes a module that has one entry point.
pub fn write(mut module: Module, common: &raise::Options, options: &Options) -> Result<Output> {
    let raised = pipeline::raise(&mut module, common, options)?;
    let module = &module;
    let inventory = Inventory::new(module, |_| false, Pointee::Type)?;

    let mut names = name_resources(module);
    for global in module
        .globals
        .handles()
        .filter(|&global| ResourceClass::of(module, global).is_none())
    {
        names.globals[global] = names.scope.name(&module.globals[global].name, "global");
    }
    names.name_rest(module, &inventory);

    let program = Program { module, inventory: &inventory, names: &names };
    let mut wgsl = dialect::Wgsl { program, raised: &raised, needs: Default::default() };
    let slots = raised.interface.slots.report(module, |global| names.globals[global].clone());
    Ok(Output {
        text: wgsl.write_module()?,
        slots,
        warnings: renamed_overrides(program),
        outside: program.outside(common),
    })
}

/// The slots that [`write()`] would give.
pub fn slots(survey: &Survey, common: &raise::Options, options: &Options) -> Result<Vec<Slot>> {
    pipeline::check_support(&survey.declarations)?;
    let mut module = survey.declarations.clone();
    let (bindings, _) = bindings::declare_surveyed(&mut module, survey, common, options)?;
    let names = name_resources(&module);
    Ok(bindings.slots.report(&module, |global| names.globals[global].clone()))
}

/// Names what the application knows by name, before anything else can take those names.
fn name_resources(module: &Module) -> Names {
    let mut names = new_names();
    let entry = &module.entry_points[0];
    names.functions[entry.function] = names.scope.name(&entry.name, "main");
    for global in module
        .globals
        .handles()
        .filter(|&global| ResourceClass::of(module, global).is_some())
    {
        names.globals[global] = names.scope.name(raise::slots::outside_name(module, global), "global");
    }
    names
}

/// A warning for each override that the application can no longer set by its name.
fn renamed_overrides(program: Program<'_>) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for &constant in &program.inventory.specializations {
        if declarations::is_set_by_name(program.module, constant)
            && let Some(old) = program.module.constant_names.get(&constant)
            && *old != program.names.constants[&constant]
            && let Some(id) = program.specialization_id(constant)
        {
            let message = format!("the override `{old}` cannot keep its name, and must be set by the id {id}");
            warnings.push(Diagnostic::warning(Warning::Overrides, Span::NONE, message));
        }
    }
    warnings
}

/// The error for what WebGPU itself lacks.
fn absent(span: Span, what: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(span, format!("WGSL cannot express {what}"))
}

fn new_names() -> Names {
    Names::new(is_reserved).with_unicode()
}

/// A declaration would hide a predeclared name, so those count too.
fn is_reserved(name: &str) -> bool {
    static WORDS: Words = Words::new(include_str!("reserved.txt"));
    let is_shape = |size: &str| {
        matches!(
            size.trim_end_matches(['f', 'h', 'i', 'u']).as_bytes(),
            [b'2'..=b'4'] | [b'2'..=b'4', b'x', b'2'..=b'4']
        )
    };
    ["vec", "mat"].iter().any(|stem| name.strip_prefix(stem).is_some_and(is_shape))
        || WORDS.contains(name)
        || formats::is_name(name)
}

/// The names that [`write()`] cannot keep.
pub fn renamed(module: &Module) -> crate::common::Renamed {
    let names = new_names();
    crate::common::renamed(module, &names, names.spelling(&module.entry_points[0].name))
}
