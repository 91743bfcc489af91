//! Makes the stages of a pipeline fit each other.
//!
//! Each stage stays a module of its own, with one entry point, and is edited in place. After [`link`], the inputs of a
//! stage are declared just as the outputs of the stage before it, and a resource has one [`Identity`](ir::Identity),
//! binding and name in all of them. Its slot on a target is then settled by [`raise::pins`].

mod blocks;
mod declare;
mod identify;
mod inputs;
mod line_up;
mod matching;
mod naming;
mod order;
mod prune;
mod resources;
mod tessellation;
mod types;
mod wording;

use base::{Diagnostic, Span};
pub use declare::declare_everywhere;
use ir::{Global, Module};
pub use line_up::line_up;
pub use order::{check_order, rank};
pub use prune::prune;

/// What will run the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    /// All kinds of resource share the bindings of a set.
    Vulkan,
    /// Uniforms link by name, and must be declared alike.
    OpenGl,
    /// Stages link by the registers of their signatures.
    Direct3D,
    Metal,
    WebGpu,
}

/// A diagnostic about one stage, which may point at another too. Stages are numbered in the pipeline's order.
#[derive(Debug)]
pub struct Problem {
    pub stage: usize,
    pub diagnostic: Diagnostic,
    /// The other stage, the place in it, and what stands there.
    pub other: Option<(usize, Span, String)>,
}

pub type Result<T> = std::result::Result<T, Box<Problem>>;

impl Problem {
    pub fn new(stage: usize, diagnostic: Diagnostic) -> Box<Self> {
        Box::new(Self { stage, diagnostic, other: None })
    }

    pub fn and(mut self: Box<Self>, stage: usize, span: Span, message: impl Into<String>) -> Box<Self> {
        self.other = Some((stage, span, message.into()));
        self
    }
}

/// Says which stage the errors of a pass are about.
fn in_stage(stage: usize) -> impl Fn(Diagnostic) -> Box<Problem> {
    move |diagnostic| Problem::new(stage, diagnostic)
}

/// One stage's declaration of a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    pub stage: usize,
    pub global: Global,
}

/// What the application binds once. Its place in [`Linked::resources`] is the number of its identity.
#[derive(Clone, Debug)]
pub struct Resource {
    /// As the first stage that uses it has it in the source.
    pub name: base::Name,
    /// One for each stage that uses it.
    pub views: Vec<View>,
}

pub struct Linked {
    pub resources: Vec<Resource>,
    pub warnings: Vec<Problem>,
}

/// Links `stages`, which have passed [`check_order`].
pub fn link(stages: &mut [Module], api: Api) -> Result<Linked> {
    for (stage, module) in stages.iter_mut().enumerate() {
        passes::bind_parameters(module).map_err(in_stage(stage))?;
        passes::remove_dead_code(module).map_err(in_stage(stage))?;
    }
    tessellation::share_modes(stages, api)?;
    // From the end, because the fragment shader decides how a value is interpolated.
    for stage in (1..stages.len()).rev() {
        if let Some(pair) = Pair::of(stages, stage) {
            inputs::connect(pair)?;
        }
    }
    let linked = resources::unify(stages, api)?;
    if cfg!(debug_assertions) {
        for (stage, module) in stages.iter().enumerate() {
            passes::check(module, "linking").map_err(in_stage(stage))?;
        }
    }
    Ok(linked)
}

/// A stage, and the one before it.
struct Pair<'a> {
    producer: &'a mut Module,
    consumer: &'a mut Module,
    /// The number of the consumer.
    stage: usize,
}

impl<'a> Pair<'a> {
    /// None for the stages of ray tracing, which do not feed one another.
    fn of(stages: &'a mut [Module], stage: usize) -> Option<Self> {
        let [producer, consumer] = stages.get_disjoint_mut([stage - 1, stage]).ok()?;
        (!stage_of(consumer).is_ray_tracing()).then_some(Self { producer, consumer, stage })
    }
}

fn stage_of(module: &Module) -> ir::Stage {
    module.entry_points[0].stage
}

/// Where the entry point is declared.
fn entry_span(module: &Module) -> Span {
    module.functions[module.entry_points[0].function].span
}

/// The inputs or the outputs that are not built in.
fn varyings(module: &Module, space: ir::Space) -> Vec<Global> {
    raise::globals_in(module, space)
        .filter(|&global| module.globals[global].io.built_in.is_none())
        .collect()
}

/// Makes inputs or outputs ordinary variables.
fn make_private(module: &mut Module, globals: &[Global]) {
    raise::move_all_to(module, globals, ir::Space::Private);
    module.entry_points[0].interface.retain(|global| !globals.contains(global));
}
