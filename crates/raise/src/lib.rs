//! The passes that raise the IR to what a source language can say, where more than one target needs them.
//!
//! A target is a list of these and of its own, each under [`run`] or [`apply`], which verify the module in a debug
//! build. After the first native operation or change of storage, a module is only fit for that target.

mod address;
mod built_ins;
mod chains;
pub mod combiners;
mod components;
mod constant_indices;
mod constants;
pub mod counters;
mod dimensions;
pub mod direct3d;
mod discards;
mod entry;
mod expand;
mod fences;
mod flatten;
mod gather;
mod globals;
pub mod guarantees;
mod handles;
mod image_uses;
mod initializers;
mod inlining;
mod interface;
mod loops;
mod members;
mod nans;
mod options;
mod outside;
mod parts;
mod physical;
pub mod pins;
mod placement;
mod pointers;
pub mod polish;
mod ports;
mod position;
mod prepare;
mod refusals;
mod relocate;
mod sampling;
pub mod settings;
mod sharing;
mod signed_atomics;
pub mod slots;
mod stage;
mod steps;
mod stripping;
mod survey;
mod switches;
mod tables;
mod unassigned;
mod varyings;
mod word_array;
mod words;
mod wrapping;
mod zeroing;

pub use address::{Address, Offset};
pub use built_ins::{drop_untested_depth, replace_built_ins};
pub use chains::flatten_chains;
pub use components::merge_components;
pub use constant_indices::{make_indices_constant, picked_divergently};
pub use constants::compute_operations;
pub use discards::end_loops_after_discards;
pub use entry::{at_the_end, before_exits, before_outputs, prepend};
pub use expand::{Operation, expand, subgroup_mask};
pub use fences::fence_atomics;
pub use flatten::{Leaf, flatten, interpolates, split_per_vertex};
pub use gather::{Record, gather};
pub use globals::{element_of, follow_spaces, globals_in, image_of, move_all_to, move_to, retype};
pub use handles::{Handle, SplitSamplers, retype_images, split_combined, split_combined_if};
pub use image_uses::{ImageUse, image_uses};
pub use initializers::store_initializers;
pub use inlining::{bring_into_entry, bring_uses_into_entry, core_op};
pub use interface::Interface;
pub use loops::bound_loops;
pub use members::split_members;
pub use options::{ClipDepth, Options, Remap, ResourceClass, Slot, StageOutput};
pub use outside::{drop_outputs, name_members_by_index};
pub use parts::{build_parts, each_part, is_whole_arrayed, part_pointer, share_out, split_whole_accesses};
pub use passes::built_ins::{built_in, find_built_in, load_built_in};
pub use physical::{Blocks, BufferRules, Outermost, SampleMask, realize_layouts, retype_built_ins};
pub use placement::Rules;
pub use pointers::{has_addresses, path_of, place_at};
pub use polish::{store_to_swizzles, tidy};
pub use ports::{Outside, Port};
pub use position::adjust_position;
pub use prepare::{Memory, prepare, prepare_interface, prepare_variables};
pub use refusals::{refuse_heaps, refuse_raw_sampling, refuse_raws};
pub use relocate::{Field, Shape, Stored, relocate};
pub use sampling::{
    complete_texel, divide_projective, gather_each_offset, is_immediate_offset, lanes, lift_1d, takes_image,
    uses_image, with_residency,
};
pub use sharing::qualify_resources;
pub use signed_atomics::lower_signed_atomics;
pub use stage::{
    has_interlock, is_arrayed, is_attribute, is_distance, is_level, is_patch, mode_count, type_for_one_vertex,
    vertex_count,
};
pub use steps::{apply, run};
pub use stripping::{is_invisible, is_strippable, strip, strip_unused};
pub use survey::Survey;
pub use switches::switches_to_branches;
pub use tables::hoist_tables;
pub use unassigned::{Unassigned, find_unassigned};
pub use varyings::{VaryingPart, varying_parts};
pub use word_array::WordArray;
pub use words::{AtomicCall, Storage, lower_to_words};
pub use wrapping::wrap_overflows;
pub use zeroing::zero_variables;
