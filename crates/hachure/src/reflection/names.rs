//! GLSL's names for types, which reflection uses whatever the source language.

use ir::{Dim, ImageType, Type};

/// What GLSL puts before `vec` or `sampler` for each scalar.
const PREFIXES: [&str; 12] = ["b", "i8", "u8", "i16", "u16", "i", "u", "i64", "u64", "f16", "", "d"];

pub fn numeric_name(ty: Type) -> String {
    const SCALARS: [&str; 12] = [
        "bool",
        "int8_t",
        "uint8_t",
        "int16_t",
        "uint16_t",
        "int",
        "uint",
        "int64_t",
        "uint64_t",
        "float16_t",
        "float",
        "double",
    ];
    let Some(scalar) = ty.scalar().map(|scalar| scalar as usize) else { return "void".into() };
    match (ty.columns(), ty.lanes()) {
        (1, 1) => SCALARS[scalar].into(),
        (1, lanes) => format!("{}vec{lanes}", PREFIXES[scalar]),
        (columns, rows) if columns == rows => format!("{}mat{rows}", PREFIXES[scalar]),
        (columns, rows) => format!("{}mat{columns}x{rows}", PREFIXES[scalar]),
    }
}

pub fn image_name(image: ImageType, class: &str) -> String {
    let shape = match image.dim {
        Dim::SubpassData => "subpassInput".into(),
        Dim::Rect => format!("{class}2DRect"),
        Dim::Buffer if class == "texture" => "samplerBuffer".into(),
        dim => format!("{class}{dim:?}"),
    };
    [
        PREFIXES[image.scalar as usize],
        &shape,
        if image.multisampled { "MS" } else { "" },
        if image.arrayed { "Array" } else { "" },
    ]
    .concat()
}

/// GLSL's layout qualifier for a format.
pub fn format_name(format: ir::ImageFormat) -> String {
    let name = format!("{format:?}").to_lowercase();
    [("snorm", "_snorm"), ("fg11", "f_g11"), ("fb10", "f_b10"), ("a2", "_a2")]
        .iter()
        .fold(name, |name, (from, to)| name.replace(from, to))
}
