//! Gives a stage an input for each output of the stage before it, where the two meet by position.
//!
//! Direct3D packs a signature in the order of its elements, and Metal hands patches on as records in a buffer. In both,
//! a value that is left out would move those after it.

use ir::{BuiltIn, Element, Global, Io, Module, Space, Stage};
use raise::{globals_in, is_arrayed, vertex_count};

use crate::inputs::add_likeness;
use crate::{Api, Pair, stage_of};

/// Comes after pruning, which leaves less to line up.
pub fn line_up(stages: &mut [Module], api: Api) {
    for stage in 1..stages.len() {
        let Some(mut pair) = Pair::of(stages, stage) else { continue };
        let is_tessellated =
            matches!(stage_of(pair.consumer), Stage::TessellationControl | Stage::TessellationEvaluation);
        if api == Api::Direct3D || api == Api::Metal && is_tessellated {
            line_up_pair(&mut pair);
        }
    }
}

fn line_up_pair(pair: &mut Pair<'_>) {
    let inputs: Vec<Global> = globals_in(pair.consumer, Space::Input).collect();
    let vertices = inputs.iter().find_map(|&input| vertex_count(pair.consumer, input));
    let is_fragment = stage_of(pair.consumer) == Stage::Fragment;
    let outputs: Vec<Global> = globals_in(pair.producer, Space::Output).collect();

    // What the hardware generates for this stage alone comes after all that is handed on.
    let positions = outputs.iter().filter_map(|&output| pair.producer.globals[output].io.element);
    let end = positions.map(|element| element.position + 1).max().unwrap_or(0);
    for &input in &inputs {
        if let Some(Element { position, .. }) = &mut pair.consumer.globals[input].io.element {
            *position = position.saturating_add(end);
        }
    }
    for output in outputs {
        let mut io = pair.producer.globals[output].io.clone();
        if is_fragment {
            io.built_in = io.built_in.map(as_fragment_input);
        }
        if let Some(&input) = inputs
            .iter()
            .find(|&&input| is_same_place(&pair.consumer.globals[input].io, &io))
        {
            if let (Some(own), Some(model)) = (&mut pair.consumer.globals[input].io.element, io.element) {
                own.position = model.position;
            }
            continue;
        }
        let is_for_each_vertex = !is_fragment && !io.patch && !is_patch_block(pair.producer, output);
        // A stage that reads nothing of the vertices has no signature for them.
        if is_handed_on(&io, stage_of(pair.consumer)) && (vertices.is_some() || !is_for_each_vertex) {
            let input = add_likeness(pair, output, if is_for_each_vertex { vertices } else { None });
            pair.consumer.globals[input].io.built_in = io.built_in;
        }
    }
}

fn is_patch_block(module: &Module, output: Global) -> bool {
    stage_of(module) == Stage::TessellationControl && !is_arrayed(module, output)
}

fn as_fragment_input(kind: BuiltIn) -> BuiltIn {
    match kind {
        BuiltIn::Position => BuiltIn::FragCoord,
        BuiltIn::PrimitiveShadingRateKHR => BuiltIn::ShadingRateKHR,
        _ => kind,
    }
}

/// Clip and cull distances have locations where each semantic is an element of its own.
fn is_same_place(one: &Io, another: &Io) -> bool {
    let place = |io: &Io| (io.built_in, io.location, io.component.unwrap_or(0));
    place(one) == place(another)
}

/// Whether the `consumer` can declare an output as its input. Built-ins go last unless the source gave them a place.
fn is_handed_on(io: &Io, consumer: Stage) -> bool {
    match io.built_in {
        None => true,
        Some(_) if io.element.is_none() => false,
        Some(BuiltIn::PrimitiveId) => consumer == Stage::Fragment,
        Some(kind) => matches!(
            kind,
            BuiltIn::Position
                | BuiltIn::FragCoord
                | BuiltIn::PointSize
                | BuiltIn::ClipDistance
                | BuiltIn::CullDistance
                | BuiltIn::Layer
                | BuiltIn::ViewportIndex
                | BuiltIn::ShadingRateKHR
        ),
    }
}
