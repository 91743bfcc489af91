//! Writes the IR as DXIL, in the signed container that Direct3D 12 loads.
//!
//! | Part | Job |
//! |---|---|
//! | `pipeline`, `lower` | Passes that leave one function of scalars and of the rows of `operation` |
//! | `signature`, `resources`, `state`, `features` | What the shader shows to the pipeline |
//! | `emit` | Makes an LLVM module of both: basic blocks, phis, metadata and debug information |
//! | `llvm` | That module, its bitcode and its listing |
//! | `container`, `root_signature` | The parts beside the bitcode, and the hash |

mod container;
mod emit;
mod features;
mod llvm;
mod lower;
mod operation;
mod options;
mod pipeline;
mod resources;
mod root_signature;
mod rules;
mod signature;
mod state;

use base::{Diagnostic, Result, SourceMap, Span};
pub use container::{Database, Part, assemble, parts};
use ir::Module;
pub use options::{Branches, Denormals, Invocation, Options, RootSignatureVersion};
pub use raise::direct3d::Version;
use raise::direct3d::{bindings, heaps};

use crate::pipeline::Shader;
use crate::resources::Resources;
use crate::root_signature::{Reach, RootSignature};

/// Which form of DXIL to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Container,
    /// LLVM's assembly language.
    Listing,
}

pub struct Output {
    pub bytes: Vec<u8>,
    pub slots: Vec<raise::Slot>,
    pub warnings: Vec<Diagnostic>,
    /// Empty unless the slots were pinned, as those of a pipeline are.
    pub outside: raise::Outside,
}

/// All that goes into one container.
struct Program<'a> {
    /// Only a library can have another number than one.
    shaders: Vec<Shader>,
    is_library: bool,
    subobjects: Vec<ir::Subobject>,
    resources: Resources,
    options: &'a Options,
}

/// Writes a module that has one entry point, or any number that are all stages of ray tracing. With `sources`
/// it adds debug information, which has calls and variables if the module keeps its provenance.
pub fn write(
    mut module: Module,
    sources: Option<&SourceMap>,
    common: &raise::Options,
    options: &Options,
    form: Form,
) -> Result<Output> {
    options.check().map_err(|message| Diagnostic::error(Span::NONE, message))?;
    let direct3d = options.for_direct3d();
    let is_library = options.library
        || module.entry_points.is_empty() && !module.subobjects.is_empty()
        || !module.entry_points.is_empty() && module.entry_points.iter().all(|it| it.stage.is_ray_tracing());
    let outside = if common.pins.is_some() {
        outside_of(&module)
    } else {
        raise::Outside::default()
    };
    let subobjects = std::mem::take(&mut module.subobjects);
    let mut shaders = Vec::new();
    for alone in split_entries(module, is_library)? {
        shaders.push(pipeline::lower(alone, common, &direct3d)?);
    }
    let modules: Vec<&Module> = shaders.iter().flat_map(Shader::modules).collect();
    let mut resources = Resources::used_by(&modules, &direct3d)?;
    if is_library
        && options.leave_unbound
        && let Some(module) = modules.first()
    {
        resources.unbind(module);
    }
    let mut program = Program { shaders, is_library, subobjects, resources, options };
    let root_signature = program.root_signature()?;
    let emitted = emit::emit(&program, None)?;
    let described = match sources {
        Some(_) => Some(emit::emit(&program, sources)?.module),
        None => None,
    };
    let bytes = match form {
        Form::Container if options.only_root_signature => {
            let missing = || Diagnostic::error(Span::NONE, "the shader has no root signature");
            container::of_root_signature(&root_signature.ok_or_else(missing)?)
        }
        Form::Container => {
            let root_signature = if options.strip_root_signature { None } else { root_signature };
            container::write(&program, &emitted, described.as_ref(), root_signature)?
        }
        Form::Listing => described.unwrap_or(emitted.module).to_string().into(),
    };
    let warnings = program
        .shaders
        .iter_mut()
        .flat_map(|shader| shader.warnings.drain(..))
        .collect();
    let slots = program
        .shaders
        .into_iter()
        .next()
        .map(|shader| shader.slots)
        .unwrap_or_default();
    Ok(Output { bytes, slots, warnings, outside })
}

/// The slots that [`write()`] would give.
pub fn slots(survey: &raise::Survey, common: &raise::Options, options: &Options) -> Result<Vec<raise::Slot>> {
    let direct3d = options.for_direct3d();
    let mut module = survey.declarations.clone();
    heaps::prepare(&mut module, &direct3d)?;
    let bindings = bindings::declare(&mut module, &survey.resources.usage, common, &direct3d)?;
    Ok(bindings
        .registers
        .slots
        .report(&module, |global| raise::slots::outside_name(&module, global).clone()))
}

/// An attribute that has no semantic gets the one that it has in HLSL.
fn outside_of(module: &Module) -> raise::Outside {
    let mut outside = raise::Outside::as_named(module);
    for input in outside.inputs.iter_mut().filter(|input| input.io.semantic.is_empty()) {
        input.io.semantic = format!("TEXCOORD{}", input.io.location.unwrap_or(0)).into();
    }
    outside
}

/// A container that holds only the root signature in `text`.
pub fn write_root_signature(text: &str, version: RootSignatureVersion) -> Result<Vec<u8>> {
    Ok(container::of_root_signature(
        &RootSignature::parse(text, version, Reach::Global)?.to_bytes(),
    ))
}

/// A module for each entry point that is to be written.
fn split_entries(mut module: Module, is_library: bool) -> Result<Vec<Module>> {
    if let Some(exported) = module.roots().nth(module.entry_points.len()) {
        return Err(Diagnostic::unsupported(module.functions[exported].span, "exporting a function from DXIL"));
    }
    if !is_library {
        passes::select_entry(&mut module, |_| true)?;
        return Ok(vec![module]);
    }
    let mut modules = Vec::new();
    for entry in &module.entry_points {
        if !entry.stage.is_ray_tracing() {
            let what = format!("a {} shader in a library of DXIL", entry.stage.name());
            return Err(Diagnostic::unsupported(module.functions[entry.function].span, what)
                .hint("compile it with its own profile"));
        }
        let mut alone = module.clone();
        passes::select_entry(&mut alone, |other| other.name == entry.name)?;
        modules.push(alone);
    }
    Ok(modules)
}

impl Program<'_> {
    /// The one shader of what is not a library.
    fn only_shader(&self) -> Option<&Shader> {
        if self.is_library { None } else { self.shaders.first() }
    }

    fn kind(&self) -> u32 {
        self.only_shader()
            .map_or(state::LIBRARY_KIND, |shader| state::shader_kind(shader.stage()))
    }

    /// The bytes of the root signature that goes with the shader, once that is known to fit it.
    fn root_signature(&self) -> Result<Option<Vec<u8>>> {
        // Ray tracing takes its root signatures from the state object.
        let Some(shader) = self.only_shader() else { return Ok(None) };
        let own = shader.entry().direct3d.root_signature.as_deref();
        let Some(text) = self.options.root_signature.as_deref().or(own) else { return Ok(None) };
        let span = shader.main.functions[shader.entry().function].span;
        let signature = RootSignature::parse(text, self.options.root_signature_version, Reach::Global)
            .map_err(|error| error.or_at(span))?;
        signature
            .check_covers(&self.resources, shader.stage())
            .map_err(|error| error.or_at(span))?;
        Ok(Some(signature.to_bytes()))
    }
}
