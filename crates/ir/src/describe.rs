//! What messages call the parts of a module.
//!
//! A message about source text points at the line, so it need only say what kind of thing stands there, and SPIR-V's
//! names would mean nothing to the reader. A message about SPIR-V has no line, and those names are the reader's own.

use base::Span;

use crate::{BuiltIn, Const, ConstKind, Effect, Function, Inst, Module, Op, Scalar};

/// What the name of a SPIR-V instruction or type holds, and the feature that it then belongs to. The first match wins.
const FEATURES: [(&str, &str); 24] = [
    ("RayQuery", "ray query"),
    ("HitObject", "hit object"),
    ("Reorder", "reordering"),
    ("Ray", "ray tracing"),
    ("Trace", "ray tracing"),
    ("Intersection", "ray tracing"),
    ("Callable", "ray tracing"),
    ("AccelerationStructure", "ray tracing"),
    ("CooperativeMatrix", "cooperative matrix"),
    ("CooperativeVector", "cooperative vector"),
    ("Tensor", "tensor"),
    ("Atomic", "atomic"),
    ("Group", "subgroup"),
    ("Subgroup", "subgroup"),
    ("Invocations", "subgroup"),
    ("Interlock", "interlock"),
    ("Mesh", "mesh"),
    ("Emit", "geometry"),
    ("Primitive", "geometry"),
    ("Clock", "clock"),
    ("Printf", "printing"),
    ("Dot", "dot product"),
    ("Image", "texture"),
    ("Fragment", "texture"),
];

/// The feature that SPIR-V's instruction, type or capability `name` belongs to, as an adjective.
pub fn feature_of(name: &str) -> Option<&'static str> {
    FEATURES
        .iter()
        .find(|(part, _)| name.contains(part))
        .map(|&(_, feature)| feature)
}

impl Module {
    /// Such as "this subgroup operation".
    pub fn describe(&self, function: &Function, inst: Inst) -> String {
        let has_line = function.spans[inst] != Span::NONE;
        let feature = match function[inst].op {
            Op::Raw(raw) if !has_line => return format!("`{}`", self.raws[raw].name()),
            op if !has_line => return format!("the operation `{}`", op.name().replace('_', " ")),
            Op::Raw(raw) => feature_of(self.raws[raw].name()),
            Op::Atomic(..) | Op::TexelPointer => Some("atomic"),
            Op::Image(..) | Op::Combine | Op::ImageOf => Some("texture"),
            Op::IsHelper => Some("helper invocation"),
            Op::InterpolateAtCentroid | Op::InterpolateAtSample | Op::InterpolateAtOffset => Some("interpolating"),
            op if op.is_derivative() => Some("derivative"),
            op if op.listed_effect() == Effect::Convergent => Some("subgroup"),
            _ => None,
        };
        match feature {
            Some(feature) => format!("this {feature} operation"),
            None => "this operation".into(),
        }
    }

    /// Such as "the built-in `SV_ViewID`", by the name that the source has for it.
    pub fn describe_built_in(&self, kind: BuiltIn) -> String {
        let declared = self.globals.values().find(|data| data.io.built_in == Some(kind));
        let name = match declared {
            Some(data) if !data.io.semantic.is_empty() => &data.io.semantic,
            Some(data) if data.name.starts_with("gl_") => &data.name,
            _ => kind.entry().map_or("unknown", |entry| entry.name()),
        };
        format!("the built-in `{name}`")
    }
}

impl Module {
    /// The value of a small constant, or its default, as an editor shows it.
    pub fn describe_value(&self, constant: Const) -> Option<String> {
        let constant = self.default_of(constant);
        match &self[constant].kind {
            ConstKind::Number(number) => Some(match number.scalar() {
                Scalar::Bool => number.to_bool().to_string(),
                Scalar::F64 => format!("{:?}", number.to_float()),
                scalar if scalar.is_float() => format!("{:?}", number.to_float() as f32),
                _ => number.to_integer().to_string(),
            }),
            ConstKind::Composite(parts) if parts.len() <= 16 && self.is_shallow(parts) => {
                let parts: Option<Vec<String>> = parts.iter().map(|&part| self.describe_value(part)).collect();
                Some(format!("({})", parts?.join(", ")))
            }
            _ => None,
        }
    }

    fn is_shallow(&self, parts: &[Const]) -> bool {
        parts.iter().all(|&part| self[part].ty.scalar().is_some())
    }
}
