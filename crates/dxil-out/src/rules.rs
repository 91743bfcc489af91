//! Refuses the shaders that break a rule of Direct3D's about a whole stage, which the validator would.

use base::{Diagnostic, Result, Span};
use ir::{Block, Function, Inst, Module, Scalar, Stage};
use raise::direct3d::{Options, Version};

use crate::operation::Operation;
use crate::pipeline::Shader;
use crate::signature::Side;
use crate::state::{Domain, LINES, POINTS, State, group_size};

/// Before any pass.
pub fn check_support(module: &Module, options: &Options) -> Result<()> {
    let entry = &module.entry_points[0];
    let span = module.functions[entry.function].span;
    if raise::has_addresses(module) {
        return Err(Diagnostic::unsupported(span, "a device address in DXIL"));
    }
    if let Some(input) = module.passed_through().next() {
        return Err(Diagnostic::unsupported(module.globals[input].span, "passing a primitive through in DXIL"));
    }
    if ["dx.", "dxil.", "llvm."].iter().any(|prefix| entry.name.starts_with(prefix)) || entry.name.contains('\0') {
        return Err(Diagnostic::error(span, "DXIL keeps this name for itself").hint("rename the entry point"));
    }
    let first = match entry.stage {
        Stage::MeshNv | Stage::TaskNv => return Err(Diagnostic::unsupported(span, "NVIDIA's mesh shaders in DXIL")),
        Stage::Mesh | Stage::Task => Version(6, 5),
        stage if stage.is_ray_tracing() => Version(6, 3),
        _ => Version(6, 0),
    };
    let mut needs = vec![(format!("a {} shader", entry.stage.name()), first)];
    match entry.direct3d.wave_sizes[..] {
        [] => {}
        _ if entry.stage != Stage::Compute => {
            return Err(Diagnostic::error(span, "only a compute shader has a `WaveSize`"));
        }
        [_] => needs.push(("`WaveSize`".into(), Version(6, 6))),
        [least, greatest, ref best @ ..]
            if least < greatest && best.iter().all(|it| (least..=greatest).contains(it)) =>
        {
            needs.push(("a range in `WaveSize`".into(), Version(6, 8)));
        }
        _ => {
            return Err(Diagnostic::error(
                span,
                "`WaveSize` takes the least size, a greater one, and the best between them",
            ));
        }
    }
    if entry.direct3d.includes_helper_lanes {
        needs.push(("`WaveOpsIncludeHelperLanes`".into(), Version(6, 7)));
    }
    for (what, first) in needs {
        options.require(&what, first).map_err(|error| error.or_at(span))?;
    }
    Ok(())
}

/// Whether the shader has types of 16 bits, as opposed to minimum precision. Comes before lowering adds any.
pub fn has_narrow_types(module: &Module, options: &Options) -> Result<bool> {
    let function = &module.functions[module.entry_points[0].function];
    let of_code = function
        .walk()
        .filter_map(|inst| Some((function[inst].ty.scalar()?.bits(), function.spans[inst])));
    let of_globals = module.globals.iter().map(|(global, data)| {
        let has = |bits| {
            module
                .types
                .contains(module.pointer_of(global).pointee, |it| it.scalar().map(Scalar::bits) == Some(bits))
        };
        let texel = data
            .resource
            .and_then(|resource| resource.texel)
            .map_or(32, |texel| texel.scalar.bits());
        ([8, 16].into_iter().find(|&bits| has(bits)).unwrap_or(texel), data.span)
    });
    match of_code.chain(of_globals).min_by_key(|&(bits, _)| bits) {
        Some((8, span)) => Err(Diagnostic::error(span, "Direct3D has no types of 8 bits")),
        Some((16, span)) => {
            options
                .require("a type of 16 bits", Version(6, 2))
                .map_err(|error| error.or_at(span))?;
            Ok(true)
        }
        _ => Ok(false),
    }
}

pub fn at_most(most: u32, count: u32, what: &str, span: Span) -> Result<()> {
    if count <= most {
        return Ok(());
    }
    Err(Diagnostic::error(
        span,
        format!("Direct3D allows at most {most} {what}, and this needs {count}"),
    ))
}

/// Of the lowered shader.
pub fn check_stage(shader: &Shader) -> Result<()> {
    let module = &shader.main;
    let stage = shader.stage();
    let function = &module.functions[module.entry_points[0].function];
    let span = function.span;
    shader.signatures.check_written(stage)?;
    if let (Stage::Mesh | Stage::Task, Some(size)) = (stage, group_size(module)) {
        let count = size.into_iter().fold(1, u32::saturating_mul);
        at_most(128, count, "invocations in this stage's group", span)?;
    }
    match shader.state {
        State::Mesh { most_vertices, most_primitives, .. } => {
            at_most(256, most_vertices.max(most_primitives), "vertices or primitives in a mesh", span)?;
            let words = scalars(shader, Side::Output) * most_vertices.next_multiple_of(32)
                + scalars(shader, Side::Patch) * most_primitives.next_multiple_of(32);
            at_most(32 << 10, 4 * words, "bytes in a mesh", span)?;
            check_counts_come_first(function, function.body, false)?;
            check_called_once(function, Operation::SetMeshOutputCounts)
        }
        State::Geometry { streams, topology, most_vertices, .. } => {
            let count = scalars(shader, Side::Output).saturating_mul(most_vertices);
            at_most(1024, count, "scalars in a geometry shader's vertices", span)?;
            if streams > 1 && topology != POINTS {
                return Err(Diagnostic::error(span, "a geometry shader with several streams can only make points"));
            }
            check_streams(module, function, streams)
        }
        State::Hull { .. } => check_hull_shader(shader, span),
        _ if stage == Stage::Task => check_dispatch(function),
        _ if stage == Stage::Fragment => check_pixel_shader(shader, function),
        _ => Ok(()),
    }
}

fn scalars(shader: &Shader, side: Side) -> u32 {
    shader.signatures[side]
        .iter()
        .map(|element| element.rows * element.columns)
        .sum()
}

fn check_hull_shader(shader: &Shader, span: Span) -> Result<()> {
    let State::Hull { domain, output, greatest_factor, points_out, .. } = shader.state else { return Ok(()) };
    let refuse = |message: &str| Err(Diagnostic::error(span, message));
    let gives = |factors| shader.signatures.has(Side::Patch, factors);
    let is_isoline = domain == Domain::Isoline;
    if !gives("SV_TessFactor") || !is_isoline && !gives("SV_InsideTessFactor") {
        return refuse("a hull shader must give the factors of tessellation");
    }
    if output != POINTS && is_isoline != (output == LINES) {
        return refuse("only the domain of isolines makes lines, and it makes no triangles");
    }
    if !(1.0..=64.0).contains(&f32::from_bits(greatest_factor)) {
        return refuse("`maxtessfactor` is from 1 to 64");
    }
    let count = scalars(shader, Side::Output) * points_out;
    at_most(3968, count, "scalars in a hull shader's control points", span)
}

fn check_dispatch(function: &Function) -> Result<()> {
    let is_dispatch = |&inst: &Inst| function[inst].op == Operation::DispatchMesh.op();
    let may_return = |&inst: &Inst| ir::Walk::new(function, &[inst]).any(|it| function[it].op == ir::Op::Return);
    let body = &function[function.body];
    let dispatch = body.iter().position(is_dispatch);
    if dispatch.is_none_or(|dispatch| body[..dispatch].iter().any(may_return)) {
        let message = "in Direct3D, every path through an amplification shader must reach its one `DispatchMesh`";
        return Err(Diagnostic::error(function.span, message));
    }
    check_called_once(function, Operation::DispatchMesh)
}

fn check_pixel_shader(shader: &Shader, function: &Function) -> Result<()> {
    let uses = |operation: Operation| function.walk().any(|inst| function[inst].op == operation.op());
    if uses(Operation::Coverage) && uses(Operation::InnerCoverage) {
        return Err(Diagnostic::error(
            function.span,
            "a pixel shader cannot read both `SV_Coverage` and `SV_InnerCoverage`",
        ));
    }
    let promises_depth = ["SV_DepthLessEqual", "SV_DepthGreaterEqual"]
        .iter()
        .any(|it| shader.signatures.has(Side::Output, it));
    for element in &shader.signatures[Side::Input] {
        if element.is_flat()
            && matches!(element.system_value.name, "SV_Position" | "SV_ClipDistance" | "SV_Barycentrics")
        {
            return Err(Diagnostic::error(element.span, format!("`{}` must be interpolated", element.semantic)));
        }
        if promises_depth && element.system_value.name == "SV_Position" && element.is_sampled_at_center() {
            let message = "beside a depth that only moves one way, the position must be `centroid` or `sample`";
            return Err(Diagnostic::error(element.span, message));
        }
    }
    Ok(())
}

fn check_called_once(function: &Function, operation: Operation) -> Result<()> {
    match function.walk().filter(|&inst| function[inst].op == operation.op()).nth(1) {
        Some(second) => Err(Diagnostic::error(function.spans[second], "Direct3D allows this only once in a shader")),
        None => Ok(()),
    }
}

/// Says whether the counts of a mesh are set at the end of `block`, given whether they are at its start.
fn check_counts_come_first(function: &Function, block: Block, mut are_set: bool) -> Result<bool> {
    use Operation::{EmitIndices, SetMeshOutputCounts, StorePrimitiveOutput, StoreVertexOutput};
    for &inst in &function[block] {
        match Operation::of(function[inst].op) {
            Some(SetMeshOutputCounts) => are_set = true,
            Some(EmitIndices | StorePrimitiveOutput | StoreVertexOutput) if !are_set => {
                let message = "in Direct3D, every path to an output of a mesh must set the mesh's counts first";
                return Err(Diagnostic::error(function.spans[inst], message));
            }
            _ => {}
        }
        for child in function.children(inst) {
            let is_set_inside = check_counts_come_first(function, child, are_set)?;
            let breaks = || function.walk_block(child).any(|it| function[it].op == ir::Op::Break(inst));
            if matches!(function[inst].op, ir::Op::Scope(_)) && !breaks() {
                are_set = is_set_inside;
            }
        }
    }
    Ok(are_set)
}

/// Only the streams that have outputs exist. `streams` has a bit for each.
fn check_streams(module: &Module, function: &Function, streams: u32) -> Result<()> {
    for inst in function.walk() {
        if matches!(Operation::of(function[inst].op), Some(Operation::EmitStream | Operation::CutStream))
            && let Some(stream) = module.as_u32(function.operands(inst)[0])
            && (stream >= u32::BITS || streams & 1 << stream == 0)
        {
            let what = "emitting to a stream that has no outputs in DXIL";
            return Err(Diagnostic::unsupported(function.spans[inst], what));
        }
    }
    Ok(())
}
