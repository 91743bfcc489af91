//! Makes the LLVM module of a lowered program. Nothing is decided here: each instruction has its one spelling.

mod calls;
mod debug;
mod dependencies;
mod flow;
mod instructions;
mod metadata;
mod reflection;

use base::{HashMap, Result, SideTable, SourceMap};
pub use dependencies::Dependencies;
use ir::{Global, Scalar, Stage};
use raise::direct3d::Version;

use crate::features::Features;
use crate::llvm::{self, Promise, TypeData};
use crate::lower::payloads;
use crate::pipeline::Shader;
use crate::{Denormals, Program, rules};

const PRODUCER: &str = concat!("hachure ", env!("CARGO_PKG_VERSION"));
const MINIMUM_PRECISION_LAYOUT: &str =
    "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64";
const NATIVE_LAYOUT: &str = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";

pub struct Emitted {
    pub module: llvm::Module,
    /// Of the whole module.
    pub features: Features,
    /// One for each shader.
    pub entries: Vec<Entry>,
    /// A library has none.
    pub dependencies: Option<Dependencies>,
}

/// What writing the functions of one shader has found out.
#[derive(Default)]
pub struct Entry {
    /// The patch constant function, if there is one, and then the entry point.
    functions: Vec<llvm::Function>,
    pub features: Features,
    /// The minor number of the oldest shader model that has all its operations.
    pub least_model: u32,
    pub resources: base::HashSet<Global>,
    /// These three are in bytes.
    pub group_memory: u32,
    pub payload: u32,
    pub attributes: u32,
}

/// The module that is being made, and what its functions share.
struct Writer<'a> {
    program: &'a Program<'a>,
    llvm: llvm::Module,
    scalars: [Option<llvm::Type>; Scalar::ALL.len()],
    /// By the name of their class, and their overload.
    operations: HashMap<(&'static str, Option<llvm::Type>), llvm::Function>,
    symbols: HashMap<Global, reflection::Symbol>,
    break_condition: Option<llvm::Variable>,
    debug: Option<debug::Unit<'a>>,
}

/// With `sources`, the module also describes them to a debugger.
pub fn emit(program: &Program<'_>, sources: Option<&SourceMap>) -> Result<Emitted> {
    let options = program.options;
    let is_native = program.shaders.iter().any(|shader| shader.has_narrow_types);
    let mut writer = Writer {
        program,
        llvm: llvm::Module::default(),
        scalars: Default::default(),
        operations: HashMap::default(),
        symbols: HashMap::default(),
        break_condition: None,
        debug: sources.map(debug::Unit::new),
    };
    writer.llvm.data_layout = if is_native { NATIVE_LAYOUT } else { MINIMUM_PRECISION_LAYOUT };
    let annotations = reflection::declare_resources(&mut writer);
    let mut entries = Vec::new();
    for shader in &program.shaders {
        let mut entry = writer.shader(shader)?;
        entry.features.set(Features::NATIVE_LOW_PRECISION, is_native);
        entries.push(entry);
    }

    let stage = program.only_shader().map(Shader::stage);
    let mut features = Features::of_resources(program.resources.bound(), stage, options.version);
    features |= entries.iter().map(|entry| entry.features).collect();
    features.set(Features::NO_OPTIMIZATION, options.skip_driver_optimization);
    features.set(Features::ALL_RESOURCES_BOUND, options.all_resources_bound);
    if options.resources_may_alias {
        features.remove(Features::NO_ALIASES);
    }
    let dependencies = program
        .only_shader()
        .map(|shader| Dependencies::of(shader, features.contains(Features::VIEW_ID)));
    if let Some(unit) = writer.debug.take() {
        unit.finish(&mut writer.llvm, &options.invocation);
    }
    metadata::write(&mut writer, &entries, features, dependencies.as_ref(), annotations);
    Ok(Emitted { module: writer.llvm, features, entries, dependencies })
}

impl Writer<'_> {
    fn shader(&mut self, shader: &Shader) -> Result<Entry> {
        let stage = shader.stage();
        let name = &shader.entry().name;
        let span = shader.main.functions[shader.entry().function].span;
        let mut entry = Entry { features: Features::of_signatures(&shader.signatures, stage), ..Entry::default() };
        if shader.entry().mode(ir::ExecutionMode::EarlyFragmentTests).is_some() {
            entry.features |= Features::EARLY_DEPTH;
        }
        let mut attributes = Vec::new();
        if self.program.options.denormals != Denormals::Any {
            let direct3d = self.program.options.for_direct3d();
            direct3d.require("a mode for denormals", Version(6, 2))?;
            let mode = if self.program.options.denormals == Denormals::Flush {
                "ftz"
            } else {
                "preserve"
            };
            attributes.push(("fp32-denorm-mode", mode));
        }
        if shader.entry().direct3d.includes_helper_lanes {
            attributes.push(("waveops-include-helper-lanes", ""));
        }
        let patch = shader.patch.iter().map(|module| (module, format!("{name}.patch")));
        for (module, name) in patch.chain([(&shader.main, name.to_string())]) {
            let (body, trace) = FunctionWriter::new(self, module, &mut entry).write()?;
            entry.features |= Features::of_types(&self.llvm, &body);
            let signature = [self.llvm.void()].into_iter().chain(body.parameters.iter().copied()).collect();
            let function = self
                .llvm
                .add_function(name, signature, stage.is_ray_tracing().then_some(Promise::Nothing));
            self.llvm.functions[function].body = Some(body);
            self.llvm.functions[function].attributes = attributes.clone();
            entry.functions.push(function);
            if let (Some(unit), Some(trace)) = (&mut self.debug, trace) {
                debug::describe(unit, &mut self.llvm, module, function, &trace);
            }
        }
        let group_limit = if stage == Stage::Mesh { 28 << 10 } else { 32 << 10 };
        rules::at_most(group_limit, entry.group_memory, "bytes of memory for a workgroup", span)?;
        if matches!(stage, Stage::Mesh | Stage::Task) {
            rules::at_most(16 << 10, entry.payload, "bytes in a mesh's payload", span)?;
        }
        Ok(entry)
    }

    fn scalar(&mut self, scalar: Scalar) -> llvm::Type {
        *self.scalars[scalar as usize].get_or_insert_with(|| {
            self.llvm.types.intern(match scalar {
                Scalar::Bool => TypeData::Integer(1),
                _ if scalar.is_float() => TypeData::Float(scalar.bits()),
                _ => TypeData::Integer(scalar.bits()),
            })
        })
    }
}

/// Writes the one function of a lowered module.
struct FunctionWriter<'w, 'a> {
    writer: &'w mut Writer<'a>,
    entry: &'w mut Entry,
    module: &'w ir::Module,
    function: &'w ir::Function,
    body: llvm::Body,
    /// The block that takes the next instruction, unless the code cannot be reached.
    current: Option<llvm::Block>,
    /// What goes before all else: the allocations, and the fetching of a payload.
    prologue: Vec<llvm::Inst>,
    results: SideTable<ir::Inst, Option<llvm::Value>>,
    constants: SideTable<ir::Const, Option<llvm::Value>>,
    globals: SideTable<Global, Option<llvm::Value>>,
    /// What each scalar local holds now, and the address of each array.
    locals: SideTable<ir::Local, Option<llvm::Value>>,
    writes: passes::Writes,
    structs: HashMap<ir::Type, llvm::Type>,
    /// The constructs around the current instruction, the innermost last.
    constructs: Vec<flow::Construct>,
    is_precise: bool,
    trace: Option<debug::Trace>,
}

impl<'w, 'a> FunctionWriter<'w, 'a> {
    fn new(writer: &'w mut Writer<'a>, module: &'w ir::Module, entry: &'w mut Entry) -> Self {
        let function = &module.functions[module.entry_points[0].function];
        Self {
            trace: writer.debug.is_some().then(debug::Trace::default),
            writer,
            entry,
            module,
            function,
            body: llvm::Body::default(),
            current: None,
            prologue: Vec::new(),
            results: SideTable::with_len(function.insts.len()),
            constants: SideTable::default(),
            globals: SideTable::default(),
            locals: SideTable::with_len(function.locals.len()),
            writes: passes::Writes::of(module, function, &|_, _| true),
            structs: HashMap::default(),
            constructs: Vec::new(),
            is_precise: false,
        }
    }

    fn stage(&self) -> Stage {
        self.module.entry_points[0].stage
    }

    fn write(mut self) -> Result<(llvm::Body, Option<debug::Trace>)> {
        self.body.insts.reserve(self.function.blocks.values().map(Vec::len).sum());
        for (index, &space) in (0..).zip(payloads::parameters(self.stage())) {
            let Some(global) = payloads::find(self.module, space) else { continue };
            let held = self.ty(self.module.pointer_of(global).pointee);
            let size = if index == 0 { &mut self.entry.payload } else { &mut self.entry.attributes };
            *size = self.writer.llvm.size(held);
            self.body
                .parameters
                .push(self.writer.llvm.pointer(held, llvm::AddressSpace::Thread));
            self.globals[global] = Some(llvm::Value::Argument(index));
        }
        if self.stage() == Stage::Mesh
            && let Some(payload) = payloads::find(self.module, ir::Space::TaskPayloadWorkgroupEXT)
        {
            let held = self.ty(self.module.pointer_of(payload).pointee);
            self.entry.payload = self.writer.llvm.size(held);
        }
        self.write_flow()?;
        self.body.prune_phis();
        self.note_phis();
        self.body.blocks[self.body.order[0]].splice(0..0, self.prologue);
        Ok((self.body, self.trace))
    }
}
