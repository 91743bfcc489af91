//! Declares the inputs of a stage just as the outputs of the stage before it, since most platforms want no less.
//!
//! An input of another shape becomes a variable, which is filled from the outputs' likenesses. The outputs stay as they
//! are: in some stages the invocations share them, and no copy could stand in.
//!
//! ```text
//! out vec4 place;      in vec2 at;      =>      in vec4 place;  vec2 at = place.xy;
//! ```

use base::{Diagnostic, HashMap, SideTable, limits};
use ir::{
    Builder, BuiltIn, Global, GlobalData, Interpolation, Io, Lanes, Module, Op, Sampling, Space, Stage, Type, Usage,
    Value,
};
use passes::resources::trace_resources;
use raise::{type_for_one_vertex, vertex_count};

use crate::matching::{self, Source, Varying, find_sources};
use crate::types::{Importer, is_same_type};
use crate::wording::type_name;
use crate::{Pair, Problem, Result, in_stage, make_private, stage_of, varyings};

pub fn connect(mut pair: Pair<'_>) -> Result<()> {
    let stage = pair.stage;
    if let Some(input) = pair.producer.passed_through().next() {
        let what = "a pipeline whose geometry shader passes primitives through";
        return Err(Problem::new(stage - 1, Diagnostic::unsupported(pair.producer.globals[input].span, what)));
    }
    check_payload(&pair)?;
    let outputs = matching::outputs(pair.producer).map_err(in_stage(stage - 1))?;
    let matched = match_inputs(&mut pair, &outputs)?;
    for (input, sources) in &matched {
        share_qualifiers(&mut pair, &outputs, input, sources);
    }

    let mut likenesses = HashMap::default();
    let mut others = Vec::new();
    for (input, sources) in &matched {
        match sole_output(&pair, &outputs, input, sources) {
            Some(output) if !likenesses.contains_key(&output) => {
                take_place(&mut pair, output, input.global);
                likenesses.insert(output, input.global);
            }
            _ => others.push((input, sources)),
        }
    }
    if others.is_empty() {
        return Ok(());
    }
    let usage = trace_resources(pair.consumer, pair.consumer.roots())
        .map_err(in_stage(stage))?
        .usage;
    for (input, sources) in others {
        if usage[input.global].contains(Usage::INTERPOLATED) {
            let what = "interpolating an input that is declared otherwise than its output";
            return Err(Problem::new(
                stage,
                Diagnostic::unsupported(pair.consumer.globals[input.global].span, what),
            ));
        }
        let vertices = vertex_count(pair.consumer, input.global);
        for source in sources {
            let output = outputs[source.output].global;
            likenesses
                .entry(output)
                .or_insert_with(|| add_likeness(&mut pair, output, vertices));
        }
        make_private(pair.consumer, &[input.global]);
        let fill = |b: &mut Builder<'_>| {
            for_each_vertex(b, vertices, |b, vertex| fill_input(b, input, vertex, sources, &outputs, &likenesses))
        };
        raise::prepend(pair.consumer, fill).map_err(in_stage(stage))?;
    }
    Ok(())
}

/// Runs `fill` for each of so many `vertices`, or once if the stage has no array of them.
fn for_each_vertex(
    b: &mut Builder<'_>,
    vertices: Option<u32>,
    fill: impl Fn(&mut Builder<'_>, Option<Value>),
) -> base::Result<()> {
    match vertices {
        None => fill(b, None),
        // The application picks the size of the patches that a control shader is given.
        Some(count) if stage_of(b.module) == Stage::TessellationControl => {
            let given = raise::load_built_in(b, BuiltIn::PatchVertices, Type::U32);
            let room = b.number(count);
            let count = b.op(Op::Min, &[given, room]);
            b.counted_loop(count, |b, vertex| fill(b, Some(vertex)));
        }
        Some(count) => {
            for vertex in 0..count {
                let vertex = b.number(vertex);
                fill(b, Some(vertex));
                limits::FUNCTION_SIZE.check(b.function.insts.len(), b.span)?;
            }
        }
    }
    Ok(())
}

/// Each input that the code reads, with its sources. The others go.
fn match_inputs(pair: &mut Pair<'_>, outputs: &[Varying]) -> Result<Vec<(Varying, Vec<Source>)>> {
    let stage = pair.stage;
    let used = pair.consumer.globals_used(pair.consumer.functions.handles());
    let inputs = varyings(pair.consumer, Space::Input);
    pair.consumer
        .retain_globals(|global, _| used[global] || !inputs.contains(&global));
    let written = trace_resources(pair.producer, pair.producer.roots())
        .map_err(in_stage(stage - 1))?
        .usage;

    let (mut matched, mut unread) = (Vec::new(), Vec::new());
    let mut is_needed = None;
    for global in inputs.into_iter().filter(|&global| used[global]) {
        let input = Varying::of(pair.consumer, global).map_err(in_stage(stage))?;
        let found = find_sources(pair, outputs, &input);
        match found.and_then(|sources| check_written(pair, outputs, &written, global, sources)) {
            Ok(sources) => matched.push((input, sources)),
            // An entry point of HLSL or WGSL loads all that it is given, so only optimising shows what it reads.
            Err(problem) if is_needed.get_or_insert_with(|| needed_globals(pair.consumer))[global] => {
                return Err(problem);
            }
            Err(_) => unread.push(global),
        }
    }
    make_private(pair.consumer, &unread);
    Ok(matched)
}

fn needed_globals(module: &Module) -> SideTable<Global, bool> {
    let mut optimized = module.clone();
    let cleaned = if passes::optimize(&mut optimized, passes::Goal::Speed).is_ok() {
        &optimized
    } else {
        module
    };
    cleaned.globals_used(cleaned.functions.handles())
}

fn check_written(
    pair: &Pair<'_>,
    outputs: &[Varying],
    usage: &SideTable<Global, Usage>,
    input: Global,
    sources: Vec<Source>,
) -> Result<Vec<Source>> {
    let mut globals = sources.iter().map(|source| outputs[source.output].global);
    let Some(output) = globals.find(|&output| !usage[output].contains(Usage::WRITTEN)) else { return Ok(sources) };
    Err(matching::not_written(pair, input).and(
        pair.stage - 1,
        pair.producer.globals[output].span,
        "the output is declared, and never written",
    ))
}

/// What a task shader hands to a mesh shader is one variable.
fn check_payload(pair: &Pair<'_>) -> Result<()> {
    let payload = |module: &Module| {
        let used = module.globals_used(module.functions.handles());
        let is_payload = |&it: &Global| used[it] && module.pointer_of(it).space == Space::TaskPayloadWorkgroupEXT;
        module
            .globals
            .handles()
            .find(is_payload)
            .map(|global| (global, module.pointer_of(global).pointee))
    };
    let Pair { producer, consumer, stage } = pair;
    let Some((input, read)) = payload(consumer) else { return Ok(()) };
    let (message, span) = match payload(producer) {
        Some((_, written)) if is_same_type(producer, written, consumer, read) => return Ok(()),
        Some((output, _)) => {
            let message = format!("the payload `{}` is not the one of the task shader", type_name(consumer, read));
            (message, producer.globals[output].span)
        }
        None => ("the task shader writes no payload".into(), crate::entry_span(producer)),
    };
    let problem = Problem::new(*stage, Diagnostic::error(consumer.globals[input].span, message));
    Err(problem.and(stage - 1, span, "this is the task shader's side"))
}

/// Tells each output how it is interpolated. Only the fragment shader's word counts, but platforms want both to say it.
fn share_qualifiers(pair: &mut Pair<'_>, outputs: &[Varying], input: &Varying, sources: &[Source]) {
    let is_rasterized = stage_of(pair.consumer) == Stage::Fragment;
    for (read, source) in input.parts.iter().zip(sources) {
        let output = &outputs[source.output];
        let written = &output.parts[source.part];
        let model = if is_rasterized { &read.data.io } else { &written.data.io };
        let is_flat = model.interpolation == Interpolation::PerVertex || !read.ty.is_float() && !model.patch;
        let interpolation = if is_flat { Interpolation::Flat } else { model.interpolation };
        let io = qualifiers_of(pair.producer, output.global, &written.path);
        (io.interpolation, io.sampling) = (interpolation, model.sampling);
        io.invariant |= read.data.io.invariant;
        pair.producer.globals[output.global].relaxed &= read.data.relaxed;
    }
}

/// Where the part of `output` at `path` is qualified. What a block says of all its members is first handed to those.
fn qualifiers_of<'a>(module: &'a mut Module, output: Global, path: &[u32]) -> &'a mut Io {
    let ty = type_for_one_vertex(module, output);
    let whole = &mut module.globals[output].io;
    let (Some(block), Some(&member)) = (module.types.as_struct_mut(ty).filter(|it| it.io_block), path.first()) else {
        return whole;
    };
    for member in &mut block.members {
        if member.io.interpolation == Interpolation::Perspective {
            member.io.interpolation = whole.interpolation;
        }
        if member.io.sampling == Sampling::Center {
            member.io.sampling = whole.sampling;
        }
    }
    (whole.interpolation, whole.sampling) = Default::default();
    &mut block.members[member as usize].io
}

/// The output that `input` is the whole of, if the two have the same type.
fn sole_output(pair: &Pair<'_>, outputs: &[Varying], input: &Varying, sources: &[Source]) -> Option<Global> {
    let output = sources.first()?.output;
    let global = outputs[output].global;
    let written = type_for_one_vertex(pair.producer, global);
    let read = type_for_one_vertex(pair.consumer, input.global);
    let is_in_order = sources
        .iter()
        .enumerate()
        .all(|(part, &source)| source == Source { output, part, lane: 0 });
    // OpenGL also compares the names in a struct.
    let outline = |module: &Module, ty| {
        let data = module.types.as_struct(module.types.innermost(ty))?;
        let members = data.members.iter().map(|member| (member.name.clone(), member.io.clone()));
        Some((data.name.clone(), data.io_block, members.collect::<Vec<_>>()))
    };
    let is_alike = is_same_type(pair.producer, written, pair.consumer, read)
        && outline(pair.producer, written) == outline(pair.consumer, read);
    (is_in_order && is_alike).then_some(global)
}

/// Puts `input` where `output` is in the pipeline.
fn take_place(pair: &mut Pair<'_>, output: Global, input: Global) {
    let model = &pair.producer.globals[output];
    let data = &mut pair.consumer.globals[input];
    let own = std::mem::replace(&mut data.io, model.io.clone());
    if own.interpolation == Interpolation::PerVertex {
        data.io.interpolation = own.interpolation;
    }
    data.relaxed = model.relaxed;
}

/// Adds an input that is declared as `output` is, with a value for each of so many `vertices`.
pub fn add_likeness(pair: &mut Pair<'_>, output: Global, vertices: Option<u32>) -> Global {
    let model = &pair.producer.globals[output];
    let mut ty = Importer::new(pair.producer, pair.consumer).ty(type_for_one_vertex(pair.producer, output));
    let mut io = model.io.clone();
    if let Some(count) = vertices {
        ty = pair.consumer.array(ty, count);
        if stage_of(pair.consumer) == Stage::Fragment {
            io.interpolation = Interpolation::PerVertex;
        }
    }
    let ty = pair.consumer.types.pointer(ty, Space::Input, None);
    let name = match raise::slots::outside_name(pair.producer, output).as_str() {
        "" => base::Name::default(),
        name => format!("{}_in", name.trim_start_matches("out.var.")).into(),
    };
    let input =
        pair.consumer
            .globals
            .push(GlobalData { name, ty, io, relaxed: model.relaxed, ..GlobalData::default() });
    pair.consumer.entry_points[0].interface.push(input);
    input
}

/// Copies one `vertex` of `input`, if it has several.
fn fill_input(
    b: &mut Builder<'_>,
    input: &Varying,
    vertex: Option<Value>,
    sources: &[Source],
    outputs: &[Varying],
    likenesses: &HashMap<Global, Global>,
) {
    let place = |b: &mut Builder<'_>, global: Global, path: &[u32]| {
        let whole = vertex.map_or(global.into(), |vertex| b.element(global.into(), vertex));
        raise::place_at(b, whole, path)
    };
    for (part, source) in input.parts.iter().zip(sources) {
        let output = &outputs[source.output];
        let from = place(b, likenesses[&output.global], &output.parts[source.part].path);
        let mut value = b.load(from);
        if b.type_of(value) != part.ty {
            value = b.swizzle(value, Lanes::range(source.lane, part.ty.lanes()));
        }
        let to = place(b, input.global, &part.path);
        b.store(to, value);
    }
}
