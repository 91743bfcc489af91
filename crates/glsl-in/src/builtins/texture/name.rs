//! A function's name spells its operands, as `textureProjLodOffset` does.

use ir::ImageOp;

use crate::dialect::{ALWAYS, Gate, NEVER, since, with};
use crate::keywords::take;

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Form: u16 {
        const PROJ = 1;
        const LOD = 1 << 1;
        const GRAD = 1 << 2;
        const OFFSETS = 1 << 3;
        const OFFSET = 1 << 4;
        const CLAMP = 1 << 5;
        const SPARSE = 1 << 6;
        /// It works on storage images.
        const IMAGE = 1 << 7;
        const SUBPASS = 1 << 8;
        /// As `shadow2D`, which gives four lanes.
        const OLD = 1 << 9;
        const FRAGMENT = 1 << 10;
        const MASK = 1 << 11;
    }
}

/// `None` if no function on textures or images has that name.
pub fn parse(name: &str) -> Option<(ImageOp, Form, Gate)> {
    let size = since(420, 310).or("ARB_shader_image_size");
    let samples = since(450, NEVER).or("ARB_shader_texture_image_samples");
    let lod = with("AMD_shader_image_load_store_lod");
    let fragment = with("AMD_shader_fragment_mask");
    Some(match name {
        "textureSize" => (ImageOp::Size, Form::empty(), since(130, 300)),
        "textureQueryLevels" => (ImageOp::Levels, Form::empty(), since(430, NEVER).or("ARB_texture_query_levels")),
        "textureQueryLod" | "textureQueryLOD" => (
            ImageOp::Lod,
            Form::empty(),
            since(400, NEVER).or("ARB_texture_query_lod EXT_texture_query_lod"),
        ),
        "textureSamples" => (ImageOp::Samples, Form::empty(), samples),
        "imageSize" => (ImageOp::Size, Form::IMAGE, size),
        "imageSamples" => (ImageOp::Samples, Form::IMAGE, samples),
        "imageLoad" => (ImageOp::Read, Form::IMAGE, ALWAYS),
        "imageStore" => (ImageOp::Write, Form::IMAGE, ALWAYS),
        "sparseImageLoadARB" => (ImageOp::Read, Form::IMAGE | Form::SPARSE, with("ARB_sparse_texture2")),
        "imageLoadLodAMD" => (ImageOp::Read, Form::IMAGE | Form::LOD, lod),
        "imageStoreLodAMD" => (ImageOp::Write, Form::IMAGE | Form::LOD, lod),
        "sparseImageLoadLodAMD" => (ImageOp::Read, Form::IMAGE | Form::LOD | Form::SPARSE, lod),
        "subpassLoad" => (ImageOp::Read, Form::IMAGE | Form::SUBPASS, ALWAYS),
        "fragmentFetchAMD" => (ImageOp::Read, Form::FRAGMENT, fragment),
        "fragmentMaskFetchAMD" => (ImageOp::Read, Form::FRAGMENT | Form::MASK, fragment),
        _ => return parse_by_parts(name),
    })
}

/// The words that may follow a stem, in their order.
const SUFFIXES: [(&str, Form); 6] = [
    ("Proj", Form::PROJ),
    ("Lod", Form::LOD),
    ("Grad", Form::GRAD),
    ("Offsets", Form::OFFSETS),
    ("Offset", Form::OFFSET),
    ("Clamp", Form::CLAMP),
];

/// The functions that sample, fetch and gather: a stem, an old function's dimensions, suffixes, and a vendor.
fn parse_by_parts(mut name: &str) -> Option<(ImageOp, Form, Gate)> {
    let name = &mut name;
    // `sparse` makes a capital of the stem's first letter, so that is taken by itself.
    let mut form = if take(name, "sparseT") { Form::SPARSE } else { Form::empty() };
    let is_shadow = take(name, "shadow");
    if !is_shadow && form != Form::SPARSE && !take(name, "t") {
        return None;
    }
    let (op, gate) = if take(name, "exelFetch") {
        (ImageOp::Read, since(130, 300))
    } else if take(name, "extureGather") {
        (ImageOp::Gather, since(400, 310).or("ARB_texture_gather ARB_gpu_shader5"))
    } else if is_shadow || take(name, "exture") {
        (ImageOp::Sample, since(130, 300))
    } else {
        return None;
    };
    form.set(Form::OLD, ["1D", "2DRect", "2D", "3D", "Cube"].iter().any(|dim| take(name, dim)));
    for (word, flag) in SUFFIXES {
        form.set(flag, take(name, word));
    }
    let gate = match (*name, op) {
        _ if form.contains(Form::LOD | Form::GRAD) || form.contains(Form::OFFSETS) && op != ImageOp::Gather => {
            return None;
        }
        ("" | "EXT" | "ARB", ImageOp::Sample) if form.contains(Form::OLD) => ALWAYS,
        ("AMD", ImageOp::Gather) if form.contains(Form::LOD) => with("AMD_texture_gather_bias_lod"),
        (_, ImageOp::Gather | ImageOp::Read) if form.intersects(Form::PROJ | Form::LOD | Form::GRAD | Form::CLAMP) => {
            return None;
        }
        ("ARB", _) if form.contains(Form::CLAMP) => with("ARB_sparse_texture_clamp"),
        ("ARB", _) if form.contains(Form::SPARSE) => with("ARB_sparse_texture2"),
        ("", _) if !is_shadow && !form.intersects(Form::SPARSE | Form::CLAMP) => gate,
        _ => return None,
    };
    Some((op, form, gate))
}
