//! GLSL's names for types, which reflection uses whatever the source language.

use ir::{Dim, ImageType, Type};

pub fn numeric_name(ty: Type) -> String {
    let Some(scalar) = ty.scalar() else { return "void".into() };
    match (ty.columns(), ty.lanes()) {
        (1, 1) => scalar.glsl_name().into(),
        (1, lanes) => format!("{}vec{lanes}", scalar.glsl_prefix()),
        (columns, rows) if columns == rows => format!("{}mat{rows}", scalar.glsl_prefix()),
        (columns, rows) => format!("{}mat{columns}x{rows}", scalar.glsl_prefix()),
    }
}

pub fn image_name(image: ImageType, class: &str) -> String {
    let shape = match image.dim {
        Dim::SubpassData => "subpassInput".into(),
        Dim::Rect => format!("{class}2DRect"),
        Dim::Buffer if class == "texture" => "samplerBuffer".into(),
        dim => format!("{class}{dim}"),
    };
    [
        image.scalar.glsl_prefix(),
        &shape,
        if image.multisampled { "MS" } else { "" },
        if image.arrayed { "Array" } else { "" },
    ]
    .concat()
}
