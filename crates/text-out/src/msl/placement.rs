//! Decides which resources lie in argument buffers, which are views of one descriptor, and in what order they get slots.
//!
//! An array without a length is called a table here. Only one table fits an argument buffer, at its end. Any other is a
//! buffer of its own, as all are without argument buffers.

use base::{Diagnostic, HashMap, Result, SideTable};
use ir::{Binding, BuiltIn, Global, Module, RegisterClass, ResourceRole, Space};
use passes::resources::Usage;
use raise::slots::{Policy, Request, Slots, Table, remapped, slot_count};
use raise::{ResourceClass, SplitSamplers};

use super::added::Added;
use super::bindings::{is_bindless, table_of};
use super::resources::{is_array, is_buffer};
use super::{Options, Platform, images, tessellation};

/// SPIRV-Cross gives no argument buffer to a later set.
const SPIRV_CROSS_SETS: u32 = 8;

/// The resources that were split off a texture, and have its binding: its sampler, and the buffer for its atomics.
pub struct Twins(SideTable<Global, Option<Global>>);

impl Twins {
    pub fn new(module: &Module, samplers: &SplitSamplers, atomics: &[(Global, Global)]) -> Self {
        let mut textures = SideTable::default();
        let samplers = module
            .globals
            .handles()
            .filter_map(|texture| Some((texture, samplers.of(texture)?)));
        for (texture, twin) in samplers.chain(atomics.iter().copied()) {
            textures[twin] = Some(texture);
        }
        Self(textures)
    }
}

/// Resources with one binding are views of one descriptor only within a family.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Family {
    Atomics,
    Samplers,
    /// HLSL's registers of different classes meet in one binding without meaning to.
    Register(RegisterClass),
    LoneUniformBuffers,
    LoneStorageBuffers,
    Any,
}

/// What the views of one descriptor agree in. The order is that in which tables have a claim to the end of their set.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Descriptor {
    /// The slot that the user picks, or else the number of the binding.
    rank: Option<u32>,
    remapped: Option<(Option<u32>, u32)>,
    binding: Option<Binding>,
    family: Family,
}

struct Resource {
    global: Global,
    class: ResourceClass,
    /// The argument buffer that holds it.
    set: Option<u32>,
    is_table: bool,
    descriptor: Descriptor,
    /// Whether it has one slot with all others that have its descriptor.
    is_view: bool,
}

/// Gives the slots, and the buffers that it adds to sets.
pub fn place(
    module: &mut Module,
    usage: &SideTable<Global, Usage>,
    twins: &Twins,
    needed: &[Added],
    common: &raise::Options,
    options: &Options,
) -> Result<(Slots, Vec<(Added, Global)>)> {
    let mut resources = Vec::new();
    for global in module.globals.handles() {
        if let Some(class) = ResourceClass::of(module, global)
            && !images::is_fetched(module, global, options)
        {
            resources.push(describe(module, global, class, twins, common, options)?);
            // From here on a heap is a table like any other.
            module.globals[global].heap = None;
        }
    }
    let mut slots = reserve(module, &resources, needed, options)?;
    evict_tables(&mut resources, common);
    let mut common = common.clone();
    if options.spirv_cross_interface {
        common.pack_in_declaration_order = true;
        resources.sort_by_key(|it| (is_inline(module, it.global, options), twins.0[it.global].unwrap_or(it.global)));
    }

    let words = words_in_sets(module, usage, &resources, options);
    let views = take_views(module, &mut resources);
    let (last, first): (Vec<&Resource>, _) = resources.iter().partition(|it| it.is_table && it.set.is_some());
    assign(module, &mut slots, &first, &common)?;
    let mut added = Vec::new();
    for (kind, set) in words {
        let global = kind.declare(module, options);
        slots.append(global, ResourceClass::StorageBuffer, Table::Bindings, Some(set));
        added.push((kind, global));
    }
    assign(module, &mut slots, &last, &common)?;
    for (view, class, first) in views {
        slots.share(view, class, first);
    }
    Ok((slots, added))
}

fn describe(
    module: &Module,
    global: Global,
    class: ResourceClass,
    twins: &Twins,
    common: &raise::Options,
    options: &Options,
) -> Result<Resource> {
    let data = &module.globals[global];
    if data.heap.is_some_and(|heap| heap.stride != 0) {
        return Err(Diagnostic::error(data.span, "a descriptor heap in MSL has no stride but the device's"));
    }
    let remapped = remapped(module, global, class, common);
    let set = remapped
        .and_then(|(space, _)| space)
        .unwrap_or(data.binding.unwrap_or_default().set);
    let is_in_set = data.heap.is_none() && is_in_argument_buffer(class, set, options);
    let is_table = is_bindless(module, global);

    // SPIRV-Cross takes the user's word for what shares an id, and joins the tables and the lone buffers of one binding.
    let is_twin = twins.0[global].is_some();
    let by_id = options.spirv_cross_interface && is_in_set && common.keep_bindings && !is_twin;
    let is_lone_buffer = is_buffer(module, global) && !is_array(module, global) && !is_twin;
    let is_joined = options.spirv_cross_interface && !is_in_set && (is_table || is_lone_buffer);
    let register = data
        .resource
        .filter(|it| it.request.binding.is_none() && it.role != ResourceRole::Heap);
    let family = match (class, register) {
        _ if by_id => Family::Any,
        (ResourceClass::Sampler, _) => Family::Samplers,
        _ if is_twin => Family::Atomics,
        (_, Some(resource)) => Family::Register(resource.class),
        (ResourceClass::UniformBuffer, _) if is_joined && is_lone_buffer => Family::LoneUniformBuffers,
        _ if is_joined && is_lone_buffer => Family::LoneStorageBuffers,
        _ => Family::Any,
    };
    let is_view = data.heap.is_some() || data.binding.is_some() && (by_id || is_joined || is_table && is_in_set);
    let rank = remapped.map(|(_, slot)| slot).or(data.binding.map(|it| it.binding));
    let descriptor = Descriptor { rank, remapped, binding: data.binding, family };
    Ok(Resource { global, class, set: is_in_set.then_some(set), is_table, descriptor, is_view })
}

pub fn is_in_argument_buffer(class: ResourceClass, set: u32, options: &Options) -> bool {
    let is_beyond_tier =
        options.first_tier && options.platform == Platform::Ios && class == ResourceClass::StorageTexture;
    let is_separate = options.separate_sets.contains(&set) || options.spirv_cross_interface && set >= SPIRV_CROSS_SETS;
    options.argument_buffers && class != ResourceClass::PushConstants && !is_separate && !is_beyond_tier
}

/// Whether the contents of `global` would lie in its argument buffer.
pub fn is_inline(module: &Module, global: Global, options: &Options) -> bool {
    module.globals[global]
        .binding
        .is_some_and(|binding| options.inline_buffers.contains(&binding))
        && module.pointer_of(global).space == Space::Uniform
}

/// Keeps the shader's own buffers out of the slots that the back end's have.
fn reserve(module: &Module, resources: &[Resource], needed: &[Added], options: &Options) -> Result<Slots> {
    let mut reserved: Vec<u32> = needed.iter().filter_map(|kind| kind.slot()).collect();
    if raise::find_built_in(module, BuiltIn::DrawIndex, Space::Input).is_some() {
        reserved.extend(Added::DrawIndex.slot());
    }
    if tessellation::has_records(module, options) || needed.contains(&Added::Counts) {
        reserved.extend(tessellation::SLOTS);
    }
    if options.argument_buffers {
        options.require("an argument buffer", [(2, 0); 2])?;
        let sets = resources.iter().filter_map(|resource| resource.set);
        if options.spirv_cross_interface {
            reserved.extend(0..sets.max().map_or(0, |last| last + 1));
        } else {
            let declared = module.globals.values().filter_map(|data| Some(data.binding?.set));
            reserved.extend(sets.chain(declared).filter(|set| !options.separate_sets.contains(set)));
        }
    }
    reserved.sort();
    reserved.dedup();
    let mut slots = Slots::default();
    for slot in reserved {
        slots.reserve(Table::Buffers, slot);
    }
    Ok(slots)
}

/// Leaves in each set the table with the highest binding. Where bindings are ids, nothing else may have a higher one.
fn evict_tables(resources: &mut [Resource], common: &raise::Options) {
    let mut highest = HashMap::<u32, Descriptor>::default();
    for resource in resources.iter().filter(|it| it.is_table || common.keep_bindings) {
        if let Some(set) = resource.set {
            let known = highest.entry(set).or_insert(resource.descriptor);
            *known = resource.descriptor.max(*known);
        }
    }
    for resource in resources.iter_mut().filter(|it| it.is_table) {
        resource.set = resource.set.filter(|set| highest[set] == resource.descriptor);
    }
}

/// Leaves only the longest view of each descriptor. It gives each other, with its class and that longest one.
fn take_views(module: &Module, resources: &mut Vec<Resource>) -> Vec<(Global, ResourceClass, Global)> {
    let length = |global| (is_bindless(module, global), slot_count(module, global));
    let mut longest = HashMap::default();
    for resource in resources.iter().filter(|it| it.is_view) {
        let known = longest.entry((resource.descriptor, resource.set)).or_insert(resource.global);
        if length(resource.global) > length(*known) {
            *known = resource.global;
        }
    }
    let mut views = Vec::new();
    resources.retain(|resource| {
        let first = if resource.is_view {
            longest[&(resource.descriptor, resource.set)]
        } else {
            resource.global
        };
        if first != resource.global {
            views.push((resource.global, resource.class, first));
        }
        first == resource.global
    });
    views
}

fn assign(module: &Module, slots: &mut Slots, resources: &[&Resource], common: &raise::Options) -> Result<()> {
    if resources.is_empty() {
        return Ok(());
    }
    let mut requests = SideTable::default();
    for resource in resources {
        requests[resource.global] = Some(match resource.set {
            Some(_) => Request { table: Table::Bindings, policy: Policy::PackedSets },
            None => Request { table: table_of(module, resource.global, resource.class), policy: Policy::Flat },
        });
    }
    slots.assign_in_order(module, common, resources.iter().map(|it| it.global), |global, _| requests[global])
}

/// SPIRV-Cross keeps the words that describe the resources of a set in that set.
fn words_in_sets(
    module: &Module,
    usage: &SideTable<Global, Usage>,
    resources: &[Resource],
    options: &Options,
) -> Vec<(Added, u32)> {
    let mut wanted = Vec::new();
    if !options.spirv_cross_interface {
        return wanted;
    }
    for kind in [Added::Swizzles, Added::BufferSizes] {
        for &Resource { global, set, .. } in resources {
            if let Some(set) = set
                && kind.describes(module, global, usage[global], options)
                && !wanted.contains(&(kind, set))
            {
                wanted.push((kind, set));
            }
        }
    }
    wanted
}
