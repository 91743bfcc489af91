//! Finds the outputs that feed an input: by location, by semantic or by name, as the source language does.

use base::Diagnostic;
use ir::{Global, Io, Module, SourceLanguage, Space};
use raise::{VaryingPart, type_for_one_vertex, varying_parts};
use spirv::Decoration;

use crate::types::is_same_type;
use crate::wording::{type_name, varying};
use crate::{Pair, Problem, Result, entry_span, stage_of, varyings};

/// An input or an output.
pub struct Varying {
    pub global: Global,
    pub parts: Vec<VaryingPart>,
}

/// Where one part of an input comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Source {
    /// Its place among the outputs.
    pub output: usize,
    pub part: usize,
    /// The lane of that part at which the input starts.
    pub lane: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rule {
    Location,
    Semantic,
    /// By the locations that HLSL states for Vulkan, though it is read for Direct3D.
    StatedLocation,
    Name,
}

impl Varying {
    pub fn of(module: &Module, global: Global) -> base::Result<Self> {
        Ok(Self { global, parts: varying_parts(module, global)? })
    }
}

/// The outputs that reach the next stage. Those of a geometry shader's other streams are only captured.
pub fn outputs(module: &Module) -> base::Result<Vec<Varying>> {
    let mut outputs = Vec::new();
    for global in varyings(module, Space::Output) {
        let mut decorations = module.globals[global].decorations.iter();
        if !decorations.any(|it| it.kind == Decoration::Stream && it.words != [0]) {
            outputs.push(Varying::of(module, global)?);
        }
    }
    Ok(outputs)
}

/// The source of each part of `input`.
pub fn find_sources(pair: &Pair<'_>, outputs: &[Varying], input: &Varying) -> Result<Vec<Source>> {
    let matcher = Matcher { pair, outputs, input };
    let mut first_problem = None;
    for &rule in matcher.rules() {
        let found = if rule == Rule::Name { matcher.by_name() } else { matcher.by_parts(rule) };
        match found {
            Ok(Some(sources)) => return Ok(sources),
            Ok(None) => {}
            Err(problem) => first_problem = first_problem.or(Some(problem)),
        }
    }
    Err(first_problem.unwrap_or_else(|| matcher.unwritten()))
}

struct Matcher<'a> {
    pair: &'a Pair<'a>,
    outputs: &'a [Varying],
    input: &'a Varying,
}

impl Matcher<'_> {
    /// Those to try, in order. A location that both stages state always decides.
    fn rules(&self) -> &'static [Rule] {
        let Pair { producer, consumer, .. } = self.pair;
        let io = &consumer.globals[self.input.global].io;
        let mut outputs = self.outputs.iter().map(|output| &producer.globals[output.global].io);
        let is_output_placed = outputs.any(|output| !output.is_location_implicit);
        let is_hlsl = |module: &Module| module.origin.language == SourceLanguage::HLSL;
        let is_glsl = |module: &Module| matches!(module.origin.language, SourceLanguage::GLSL | SourceLanguage::ESSL);
        if !io.is_location_implicit && is_output_placed {
            &[Rule::Location]
        } else if is_hlsl(producer) && is_hlsl(consumer) && io.is_location_implicit {
            &[Rule::Semantic, Rule::StatedLocation]
        } else if is_hlsl(producer) && is_hlsl(consumer) {
            &[Rule::Semantic, Rule::Location]
        } else if is_glsl(producer) && is_glsl(consumer) {
            &[Rule::Name]
        } else {
            // Two languages have only the order of their declarations in common, and perhaps the names.
            &[Rule::Name, Rule::Location]
        }
    }

    /// A block goes by its own name, not by its instance's.
    fn by_name(&self) -> Result<Option<Vec<Source>>> {
        let Pair { producer, consumer, .. } = self.pair;
        let wanted = link_name(consumer, self.input.global);
        let Some(output) = self.outputs.iter().position(|it| link_name(producer, it.global) == wanted) else {
            return Ok(None);
        };
        let written = type_for_one_vertex(producer, self.outputs[output].global);
        let read = type_for_one_vertex(consumer, self.input.global);
        if !is_same_type(producer, written, consumer, read) {
            return Err(self.differs(output, type_name(producer, written), type_name(consumer, read)));
        }
        let sources: Vec<_> = (0..self.input.parts.len())
            .map(|part| Source { output, part, lane: 0 })
            .collect();
        for (part, &source) in self.input.parts.iter().zip(&sources) {
            self.check_part(part, source, false)?;
        }
        Ok(Some(sources))
    }

    fn by_parts(&self, rule: Rule) -> Result<Option<Vec<Source>>> {
        // WebGPU wants the same type, where Vulkan and Direct3D let a stage read only the first lanes.
        let may_be_narrower = self.pair.consumer.origin.language != SourceLanguage::WGSL;
        let mut sources = Vec::new();
        for (index, part) in self.input.parts.iter().enumerate() {
            let Some(source) = self.find_part(index, rule) else { return Ok(None) };
            self.check_part(part, source, may_be_narrower)?;
            sources.push(source);
        }
        Ok(Some(sources))
    }

    fn find_part(&self, index: usize, rule: Rule) -> Option<Source> {
        let io = &self.input.parts[index].data.io;
        let stated = |io: &Io, part: usize| io.element?.stated_location?.checked_add(part as u32);
        for (output, varying) in self.outputs.iter().enumerate() {
            for (part, VaryingPart { ty, data, .. }) in varying.parts.iter().enumerate() {
                let lane = match rule {
                    Rule::Semantic if is_same_semantic(&data.io.semantic, &io.semantic) => Some(0),
                    Rule::StatedLocation if stated(io, index).is_some_and(|it| Some(it) == stated(&data.io, part)) => {
                        Some(0)
                    }
                    Rule::Location if data.io.location == io.location => {
                        io.component.unwrap_or(0).checked_sub(data.io.component.unwrap_or(0))
                    }
                    _ => None,
                };
                // Direct3D has a signature for the patch beside that for its points.
                let is_in_reach = rule != Rule::Semantic || data.io.patch == io.patch;
                if let Some(lane) = lane
                    && lane < ty.lanes()
                    && is_in_reach
                {
                    return Some(Source { output, part, lane });
                }
            }
        }
        None
    }

    fn check_part(&self, read: &VaryingPart, source: Source, may_be_narrower: bool) -> Result<()> {
        let written = &self.outputs[source.output].parts[source.part];
        let fits = source.lane + read.ty.lanes() <= written.ty.lanes() && read.ty.scalar() == written.ty.scalar();
        let rate = |part: &VaryingPart| match (part.data.io.patch, part.data.io.per_primitive) {
            (true, _) => " for each patch",
            (_, true) => " for each primitive",
            _ => "",
        };
        if fits && (may_be_narrower || read.ty == written.ty) && rate(read) == rate(written) {
            return Ok(());
        }
        let describe = |module, part: &VaryingPart| format!("{}{}", type_name(module, part.ty), rate(part));
        Err(self.differs(source.output, describe(self.pair.producer, written), describe(self.pair.consumer, read)))
    }

    fn differs(&self, output: usize, written: String, read: String) -> Box<Problem> {
        let &Pair { ref producer, ref consumer, stage } = self.pair;
        let message = format!(
            "the input {} has the type {read}, but the {} shader writes {written}",
            varying(consumer, self.input.global),
            stage_of(producer).name()
        );
        let output = self.outputs[output].global;
        let error = Diagnostic::error(consumer.globals[self.input.global].span, message);
        let note = format!("this is the output {}", varying(producer, output));
        Problem::new(stage, error).and(stage - 1, producer.globals[output].span, note)
    }

    fn unwritten(&self) -> Box<Problem> {
        let &Pair { ref producer, stage, .. } = self.pair;
        let before = stage_of(producer).name();
        let listed: Vec<_> = self
            .outputs
            .iter()
            .take(16)
            .map(|output| varying(producer, output.global))
            .collect();
        let note = match listed[..] {
            [] => format!("the {before} shader has no outputs of its own"),
            _ => format!("the {before} shader has the outputs {}", listed.join(", ")),
        };
        not_written(self.pair, self.input.global).and(stage - 1, entry_span(producer), note)
    }
}

/// The error for an `input` that the stage before gives no value.
pub fn not_written(pair: &Pair<'_>, input: Global) -> Box<Problem> {
    let before = stage_of(pair.producer).name();
    let message = format!("the {before} shader does not write the input {}", varying(pair.consumer, input));
    Problem::new(pair.stage, Diagnostic::error(pair.consumer.globals[input].span, message))
}

fn link_name(module: &Module, global: Global) -> &str {
    match module.types.as_struct(raise::element_of(module, global)) {
        Some(block) if block.io_block => &block.name,
        _ => &module.globals[global].name,
    }
}

/// Case does not count, and a semantic without an index has the index 0.
fn is_same_semantic(one: &str, another: &str) -> bool {
    let ((name, index), (other_name, other_index)) = (ir::split_semantic(one), ir::split_semantic(another));
    !name.is_empty() && name.eq_ignore_ascii_case(other_name) && index.is_some() && index == other_index
}
