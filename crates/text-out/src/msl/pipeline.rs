//! The passes that raise a module to what MSL can say.

use base::{Diagnostic, HashMap, HashSet, Result, SideTable};
use ir::{BuiltIn, ExecutionMode, Global, Module, Op, Rewrite, Scalar, Scan, Space, Stage, Type, TypeData};
use passes::resources::{Usage, trace_resources};

use super::{Options, Version, built_ins, fragments, images, memory, mesh, precise, tessellation, texel_atomics};
use raise::ResourceClass;
use raise::slots::{Policy, Request, Slots, Table};
use raise::{Address, Blocks, BufferRules, Operation, Outermost, Rules, SampleMask};

/// The slot of the buffer that holds the size in bytes of each other buffer.
pub const SIZES_SLOT: u32 = 25;

/// The slot of the buffer whose first word is the index of the draw.
pub const DRAW_INDEX_SLOT: u32 = 19;

/// A global that the back end adds, and that only stands for a parameter of the entry point.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Added {
    BufferSizes,
    DrawIndex,
    TessellationLevels,
    TessellationParameters,
    Mesh,
    MeshGrid,
}

#[derive(Default)]
pub struct Raised {
    pub blocks: Blocks,
    pub slots: Slots,
    pub usage: SideTable<Global, Usage>,
    pub added: HashMap<Global, Added>,
    /// The functions that Metal must not optimise.
    pub precise: HashSet<ir::FunctionId>,
    /// The kinds of texture that are also seen as depth textures.
    pub depth_views: Vec<ir::ImageType>,
}

impl Raised {
    pub fn add(&mut self, module: &mut Module, added: Added, name: &str) -> Global {
        let known = self.added.iter().find(|it| *it.1 == added).map(|it| *it.0);
        known.unwrap_or_else(|| {
            let ty = module.array_of(Type::U32, None);
            let global = module.add_global(name, ty, Space::Generic);
            self.added.insert(global, added);
            global
        })
    }
}

pub fn raise(module: &mut Module, common: &raise::Options, options: &Options) -> Result<Raised> {
    raise::refuse_heaps(module, "MSL")?;
    raise::prepare(module, common, passes::Fallthrough::Allowed)?;
    raise::end_loops_after_discards(module)?;
    if common.bound_loops {
        raise::bound_loops(module)?;
    }
    if module.entry_points[0].stage == Stage::Fragment {
        fragments::narrow_to_sample(module)?;
        fragments::track_helpers(module, options)?;
    }
    if options.triangle_patches && module.entry_points[0].stage == Stage::TessellationControl {
        module.entry_points[0].set_mode(ExecutionMode::Triangles, &[]);
    }
    if options.version < Version(3, 1) {
        texel_atomics::redirect(module)?;
    }
    raise::expand(module, lacks)?;
    let mut raised = Raised { usage: trace_resources(module, module.roots())?.usage, ..Raised::default() };
    let samplers = images::declare(module, &raised.usage);
    assign_slots(module, common, options, &mut raised)?;
    raised.depth_views = images::lower(module, &samplers, &raised.usage, options)?;
    measure_arrays(module, options, &mut raised)?;
    match module.entry_points[0].stage {
        Stage::Vertex if options.vertex_for_tessellation => tessellation::raise(module, &mut raised)?,
        Stage::Vertex | Stage::Fragment | Stage::Compute => {}
        Stage::TessellationControl | Stage::TessellationEvaluation => tessellation::raise(module, &mut raised)?,
        Stage::Mesh | Stage::Task => {
            options.require("a mesh or task shader", [(3, 0); 2]).and_then(|()| mesh::raise(module, &mut raised))?;
        }
        stage if stage.is_ray_tracing() => return Err(Diagnostic::unsupported(base::Span::NONE, "ray tracing in MSL")),
        stage => return Err(Diagnostic::error(base::Span::NONE, format!("Metal has no {} stage", stage.name()))),
    }
    built_ins::compute(module, &mut raised)?;
    if tessellation::has_records(module, options) || matches!(module.entry_points[0].stage, Stage::Mesh | Stage::Task) {
        passes::remove_dead_code(module)?;
    }
    raise::strip(module, raise::is_invisible);
    raise::retype_built_ins(module, built_ins::scalar, SampleMask::Scalar)?;
    flatten_signature(module, options)?;
    fragments::read_interpolants(module, &mut raised)?;
    let rules = BufferRules { choices: &[Rules::Metal], outermost: Outermost::Struct };
    raised.blocks = raise::realize_layouts(module, |_, pointer| (pointer.space != Space::Workgroup).then_some(rules))?;
    raise::tidy(module)?;
    memory::lower_accesses(module, options)?;
    raise::store_to_swizzles(module)?;
    // Last, because the passes above emit arithmetic, and tidying would fold the conversions away.
    raise::wrap_overflows(module)?;
    raised.precise = precise::isolate_operations(module)?;
    raise::strip(module, raise::is_invisible);
    if common.strip_unused {
        // A record keeps the layout that the stage before it wrote.
        raise::strip(module, |module, it| {
            raise::is_strippable(module, it) && !tessellation::is_in_record(module, it, options)
        });
    }
    Ok(raised)
}

/// Whether `global` is an array of resources whose length the application picks.
pub fn is_bindless(module: &Module, global: Global) -> bool {
    let is_unsized =
        matches!(module.types.get(module.pointer_of(global).pointee), TypeData::Array { length: None, .. });
    is_unsized && ResourceClass::of(module, global).is_some()
}

fn assign_slots(module: &Module, common: &raise::Options, options: &Options, raised: &mut Raised) -> Result<()> {
    if module
        .globals
        .handles()
        .any(|it| raised.usage[it].contains(Usage::MEASURED) && module.pointer_of(it).layout.is_some())
    {
        raised.slots.reserve(Table::Buffers, SIZES_SLOT);
    }
    if raise::find_built_in(module, BuiltIn::DrawIndex, Space::Input).is_some() {
        raised.slots.reserve(Table::Buffers, DRAW_INDEX_SLOT);
    }
    if tessellation::has_records(module, options) {
        tessellation::SLOTS.into_iter().for_each(|slot| raised.slots.reserve(Table::Buffers, slot));
    }
    if options.argument_buffers {
        options.require("an argument buffer", [(2, 0); 2])?;
        module
            .globals
            .values()
            .filter_map(|data| data.binding)
            .for_each(|it| raised.slots.reserve(Table::Buffers, it.set));
    }
    raised.slots.assign(module, common, |global, class| {
        let table = match class {
            _ if images::is_fetched(module, global, options) => return None,
            ResourceClass::PushConstants => Table::Buffers,
            _ if options.argument_buffers => {
                return Some(Request { table: Table::Bindings, policy: Policy::PackedSets });
            }
            _ if is_bindless(module, global) => Table::Buffers,
            ResourceClass::Texture | ResourceClass::StorageTexture => Table::Textures,
            ResourceClass::Sampler => Table::Samplers,
            _ => Table::Buffers,
        };
        Some(Request { table, policy: Policy::Flat })
    })
}

/// Works out the length of a buffer's last array from the size that the application gives for its slot.
fn measure_arrays(module: &mut Module, options: &Options, raised: &mut Raised) -> Result<()> {
    module.rewrite_only(
        |op| matches!(op, Op::ArrayLength),
        |b, inst| {
            let (Op::ArrayLength, &[array]) = (b.function[inst].op, b.function.operands(inst)) else {
                return Ok(Rewrite::Keep);
            };
            let address = Address::of(b, array);
            let global = address.root.as_global().filter(|&global| !is_bindless(b.module, global));
            let index = global.and_then(|global| match options.argument_buffers {
                true => Some(raised.slots.storage_buffers_before(b.module, global)),
                false => raised.slots.get(global).map(|slot| slot.index),
            });
            let Some(index) = index else {
                return Err(Diagnostic::unsupported(
                    b.span,
                    "the length of an array in a buffer that has no slot of its own",
                ));
            };
            let index = address.buffers.iter().fold(b.number(index), |sum, &buffer| {
                let buffer = b.convert(buffer, Scalar::U32);
                b.op(Op::Add, &[sum, buffer])
            });
            let sizes = raised.add(b.module, Added::BufferSizes, "buffer_sizes");
            let place = b.element(sizes.into(), index);
            let size = b.load(place);
            Ok(Rewrite::Replace(address.array_length(b, size)))
        },
    )
}

/// Leaves only scalars and vectors in the structs that the entry point takes and returns.
fn flatten_signature(module: &mut Module, options: &Options) -> Result<()> {
    let stage = module.entry_points[0].stage;
    raise::drop_untested_depth(module);
    let in_signature =
        |module: &Module, global| !tessellation::is_in_record(module, global, options) && stage != Stage::Mesh;
    let cull = raise::find_built_in(module, BuiltIn::CullDistance, Space::Output)
        .filter(|&it| !tessellation::is_in_record(module, it, options));
    if let Some(cull) = cull.filter(|&it| module.globals_used(module.functions.handles())[it]) {
        return Err(Diagnostic::error(module.globals[cull].span, "Metal cannot cull primitives by a distance"));
    }
    let clip =
        raise::find_built_in(module, BuiltIn::ClipDistance, Space::Output).filter(|&it| in_signature(module, it));
    raise::flatten(module, |module, global| {
        let ty = module.pointer_of(global).pointee;
        in_signature(module, global) && !ty.is_scalar() && !ty.is_vector()
    })?;
    if let Some(private) = clip {
        // The clipper reads an array, and a fragment shader can only read scalars.
        let array = module.add_global("", module.pointer_of(private).pointee, Space::Output);
        module.globals[array].io.built_in = Some(BuiltIn::ClipDistance);
        raise::before_exits(module, |b| {
            let value = b.load(private.into());
            b.store(array.into(), value);
            Ok(())
        })?;
        raise::split_whole_accesses(module, |_, pointer, _| pointer == array.into())?;
    }
    raise::merge_components(module, |module, global| {
        let is_attachment = matches!(
            (stage, module.pointer_of(global).space),
            (Stage::Vertex, Space::Input) | (Stage::Fragment, Space::Output)
        );
        is_attachment && module.globals[global].io.built_in.is_none()
    })?;
    raise::split_whole_accesses(module, raise::is_whole_arrayed)
}

fn lacks(_: &Module, Operation { op, ty, from }: Operation) -> bool {
    let cannot_move = ty.is_bool() || ty.scalar().is_some_and(|scalar| scalar.bits() == 64);
    match op {
        Op::Mod | Op::OrderedNotEqual | Op::Radians | Op::Degrees | Op::Inverse | Op::OuterProduct => true,
        Op::QuantizeToF16 | Op::VoteEqual | Op::InverseBallot | Op::BallotBit | Op::BallotCount(_) => true,
        Op::BallotLsb | Op::BallotMsb | Op::Subgroup(_, Scan::Clustered) => true,
        Op::DdxFine | Op::DdyFine | Op::FwidthFine | Op::DdxCoarse | Op::DdyCoarse | Op::FwidthCoarse => true,
        Op::Sign | Op::Dot => from.is_integer(),
        Op::Length | Op::Distance | Op::Normalize | Op::FaceForward | Op::Reflect | Op::Refract => from.is_scalar(),
        Op::BroadcastFirst | Op::Broadcast | Op::Shuffle | Op::ShuffleXor | Op::ShuffleUp | Op::ShuffleDown => {
            cannot_move
        }
        Op::QuadBroadcast | Op::QuadSwap => cannot_move,
        Op::Subgroup(..) => ty.is_bool(),
        _ => false,
    }
}
