//! What messages call the things that a target lacks, in words that a shader's author knows.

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
    KINDS
        .into_iter()
        .find(|(part, _)| name.contains(part))
        .map_or("a value of this type", |(_, words)| words)
}
