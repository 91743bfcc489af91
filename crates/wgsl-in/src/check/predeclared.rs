//! The names that a shader need not declare.

use base::index::Kind;
use base::{Diagnostic, Result, Span, Symbol};
use ir::{Access, Dim, ImageType, Scalar, Type};

use super::Checker;
use crate::builtin::{self, Builtin};
use crate::types::{Flavor, Record, Texture, Ty};

/// What a predeclared name means.
#[derive(Clone, Copy)]
pub enum Predeclared {
    Type(Ty),
    Record(Record),
    Constant(u32),
    Generator(Generator),
    Function(Builtin),
    Bitcast,
}

/// A type that takes template arguments.
#[derive(Clone, Copy)]
pub enum Generator {
    /// A vector or matrix of the same shape as this one.
    Shape(Type),
    AccelerationStructure,
    Array,
    Atomic,
    Bindings,
    Pointer,
    RayQuery,
    Texture(ImageType),
}

/// The meaning of a name that the shader does not declare, or an error with the nearest name that has one.
pub fn look_up(c: &mut Checker, symbol: Symbol, span: Span) -> Result<Predeclared> {
    let name = &c.tree.names[symbol];
    if c.predeclared[symbol].is_none() {
        c.predeclared[symbol] = type_named(name)
            .or_else(|| builtin::find(name).map(Predeclared::Function))
            .or_else(|| {
                let &(_, number) = builtin::RAY_CONSTANTS.iter().find(|&&(known, _)| known == name)?;
                Some(Predeclared::Constant(number))
            });
    }
    if let Some(predeclared) = c.predeclared[symbol] {
        return Ok(predeclared);
    }
    if c.tree.excused.contains(&symbol) {
        return Err(Diagnostic::follow_up());
    }
    let error = Diagnostic::error(span, format!("`{name}` is not declared"));
    let declared = c.tree.globals.iter().filter(|(_, decl)| decl.is_some());
    let globals = declared.map(|(symbol, _)| &c.tree.names[symbol]);
    let built_ins = crate::vocabulary::built_ins();
    let predeclared = built_ins.iter().filter(|(_, kind)| *kind != Kind::Keyword);
    Err(error.suggest(name, globals.chain(predeclared.map(|(name, _)| name.as_str()))))
}

fn type_named(name: &str) -> Option<Predeclared> {
    let scalar = |scalar| Predeclared::Type(Ty::Numeric(Type::of(scalar)));
    Some(match name {
        "bool" => scalar(Scalar::Bool),
        "i32" => scalar(Scalar::I32),
        "u32" => scalar(Scalar::U32),
        "f32" => scalar(Scalar::F32),
        "f16" => scalar(Scalar::F16),
        "i64" => scalar(Scalar::I64),
        "u64" => scalar(Scalar::U64),
        "f64" => scalar(Scalar::F64),
        "binding_array" => Predeclared::Generator(Generator::Bindings),
        "acceleration_structure" => Predeclared::Generator(Generator::AccelerationStructure),
        "ray_query" => Predeclared::Generator(Generator::RayQuery),
        "RayDesc" => Predeclared::Record(Record::RayDesc),
        "RayIntersection" => Predeclared::Record(Record::RayIntersection),
        "array" => Predeclared::Generator(Generator::Array),
        "atomic" => Predeclared::Generator(Generator::Atomic),
        "ptr" => Predeclared::Generator(Generator::Pointer),
        "bitcast" => Predeclared::Bitcast,
        "sampler" => Predeclared::Type(Ty::Sampler),
        "sampler_comparison" => Predeclared::Type(Ty::ComparisonSampler),
        _ if let Some(kind) = name.strip_prefix("texture_") => return texture(kind),
        _ => return shape(name),
    })
}

/// A name such as `vec3` or `mat2x4f`.
fn shape(name: &str) -> Option<Predeclared> {
    let (columns, rows, suffix) = match *name.as_bytes() {
        [b'v', b'e', b'c', rows @ b'2'..=b'4', ref suffix @ ..] => (b'1', rows, suffix),
        [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4', ref suffix @ ..] => (columns, rows, suffix),
        _ => return None,
    };
    let shape = Type::matrix(Scalar::F32, (columns - b'0').into(), (rows - b'0').into());
    let scalar = match suffix {
        b"" => return Some(Predeclared::Generator(Generator::Shape(shape))),
        b"f" => Scalar::F32,
        b"h" => Scalar::F16,
        b"i" if shape.is_vector() => Scalar::I32,
        b"u" if shape.is_vector() => Scalar::U32,
        _ => return None,
    };
    Some(Predeclared::Type(Ty::Numeric(shape.with_scalar(scalar))))
}

/// `name` is what follows `texture_`.
fn texture(name: &str) -> Option<Predeclared> {
    let (dim, flavor) = match name {
        "1d" | "storage_1d" => (Dim::Dim1D, Flavor::Plain),
        "2d" | "2d_array" | "multisampled_2d" | "storage_2d" | "storage_2d_array" => (Dim::Dim2D, Flavor::Plain),
        "depth_2d" | "depth_2d_array" | "depth_multisampled_2d" => (Dim::Dim2D, Flavor::Plain),
        "3d" | "storage_3d" => (Dim::Dim3D, Flavor::Plain),
        "cube" | "cube_array" | "depth_cube" | "depth_cube_array" => (Dim::Cube, Flavor::Plain),
        "external" => (Dim::Dim2D, Flavor::External),
        _ => return None,
    };
    let [arrayed, multisampled, depth, storage] =
        ["array", "multi", "depth", "storage"].map(|word| name.contains(word));
    let image = ImageType { arrayed, multisampled, depth, storage, ..ImageType::new(dim, Scalar::F32) };
    Some(if depth || flavor == Flavor::External {
        Predeclared::Type(Ty::Texture(Texture { image, access: Access::empty(), flavor }))
    } else {
        Predeclared::Generator(Generator::Texture(image))
    })
}

pub const ACCESS_MODES: [(&str, Access); 3] =
    [("read", Access::READ_ONLY), ("write", Access::WRITE_ONLY), ("read_write", Access::empty())];
