//! What messages call the things that a target lacks, in words that a shader's author knows.

use ir::{Global, Module};

/// An input or output that is a built-in, by the name that the source gave it.
pub fn describe_built_in(module: &Module, global: Global) -> String {
    let data = &module.globals[global];
    let name = if data.io.semantic.is_empty() { &data.name } else { &data.io.semantic };
    match data.io.built_in {
        // SPIR-V without names has only its own word for it.
        Some(kind) if name.is_empty() => format!("the built-in `{kind}`"),
        _ => format!("the built-in `{name}`"),
    }
}

/// The kind of the type that `op` declares.
pub fn describe_opaque(op: spirv::Op) -> &'static str {
    const KINDS: [(&str, &str); 6] = [
        ("CooperativeMatrix", "a cooperative matrix"),
        ("Vector", "a cooperative or long vector"),
        ("Tensor", "a tensor"),
        ("HitObject", "a hit object"),
        ("NodePayload", "a node's payload"),
        ("Float", "a float of this format"),
    ];
    let name = op.entry().map_or("", |entry| entry.name());
    KINDS.into_iter().find(|(part, _)| name.contains(part)).map_or("a value of this type", |(_, words)| words)
}
