//! What the code of an entry point does with the global variables.

use std::collections::{BTreeSet, HashMap, HashSet};

use spirv::{Instruction, Kind, Op, OperandReader};

use crate::module::{EntryPoint, Id, Module};

#[derive(Default)]
pub struct Usage {
    pub mentioned: BTreeSet<Id>,
    /// Variables with the indices that follow them in an access chain, in the order of the code.
    pub chains: Vec<(Id, Vec<Id>)>,
    /// Each separate image with a sampler that it is used with, or with none where it is only fetched from or measured.
    pub pairs: Vec<(Id, Option<Id>)>,
    /// The images and samplers that compare depths.
    pub compared: HashSet<Id>,
}

/// The variables that a value comes from: an image or a sampler, and the sampler that it has been joined with.
type Origin = (Id, Option<Id>);

/// A function is followed once for each set of resources that it is given, up to so many calls in all.
const MOST_CALLS: usize = 1 << 14;

/// Follows calls in the order of the code, which is the order in which applications number the pairs.
struct Walk<'a> {
    module: &'a Module,
    bodies: HashMap<Id, Vec<Instruction<'a>>>,
    entered: HashSet<Id>,
    /// Functions with the origins of their arguments.
    calls: HashSet<(Id, Vec<Option<Origin>>)>,
    frames: Vec<Frame>,
    usage: Usage,
}

struct Frame {
    function: Id,
    next: usize,
    arguments: std::vec::IntoIter<Option<Origin>>,
    origins: HashMap<Id, Origin>,
    /// Whether this is the first call of the function.
    is_first: bool,
}

impl Usage {
    pub fn of(module: &Module, entry: &EntryPoint) -> Self {
        let mut bodies: HashMap<Id, Vec<Instruction<'_>>> = HashMap::new();
        let mut current = 0;
        for instruction in module.functions() {
            if let (Op::Function, &[_, id, ..]) = (instruction.op, instruction.operands) {
                current = id;
            }
            bodies.entry(current).or_default().push(instruction);
        }
        let (entered, calls) = (HashSet::new(), HashSet::new());
        let mut walk = Walk { module, bodies, entered, calls, frames: Vec::new(), usage: Self::default() };
        walk.enter(entry.function, Vec::new());
        while let Some(frame) = walk.frames.last_mut() {
            let Some(&instruction) = walk.bodies.get(&frame.function).and_then(|body| body.get(frame.next)) else {
                walk.frames.pop();
                continue;
            };
            frame.next += 1;
            if frame.is_first {
                walk.usage.note_mentions(module, instruction);
            }
            walk.follow_handles(instruction);
        }
        walk.usage
    }

    fn note_mentions(&mut self, module: &Module, Instruction { op, operands: words }: Instruction<'_>) {
        // The width of a switch's cases is not at hand, and it names no variable.
        if op == Op::Switch {
            return;
        }
        let Some(entry) = op.entry() else { return };
        let mut operands = Vec::new();
        // What is malformed is for compiling to report.
        _ = OperandReader { words, number_words: 1, operands: &mut operands }.read_all(entry);
        let ids = operands.iter().filter(|it| it.kind == Kind::IdRef).map(|it| it.words[0]);
        self.mentioned.extend(ids.filter(|&id| module.variable(id).is_some()));
        if let (Op::AccessChain | Op::InBoundsAccessChain, &[_, _, base, ref indices @ ..]) = (op, words)
            && module.variable(base).is_some()
        {
            self.chains.push((base, indices.into()));
        }
    }

    fn add_pair(&mut self, pair: Option<Origin>) {
        if let Some(pair) = pair
            && !self.pairs.contains(&pair)
        {
            self.pairs.push(pair);
        }
    }
}

impl Walk<'_> {
    fn enter(&mut self, function: Id, arguments: Vec<Option<Origin>>) {
        let is_first = self.entered.insert(function);
        if (is_first || self.calls.len() < MOST_CALLS) && self.calls.insert((function, arguments.clone())) {
            self.frames.push(Frame {
                function,
                next: 0,
                arguments: arguments.into_iter(),
                origins: HashMap::new(),
                is_first,
            });
        }
    }

    /// Traces images and samplers through one instruction.
    fn follow_handles(&mut self, Instruction { op, operands }: Instruction<'_>) {
        let ([_, result, rest @ ..], Some(frame)) = (operands, self.frames.last_mut()) else { return };
        let (module, usage) = (self.module, &mut self.usage);
        let is_handle = |id| {
            module
                .variable(id)
                .is_some_and(|it| it.storage == spirv::StorageClass::UniformConstant)
        };
        let origin = |id: &Id| if is_handle(*id) { Some((*id, None)) } else { frame.origins.get(id).copied() };
        let first = rest.first().and_then(origin);
        let found = match (op, rest) {
            (Op::FunctionParameter, _) => frame.arguments.next().flatten(),
            (Op::Load | Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject | Op::Image, _) => first,
            (Op::SampledImage, [_, sampler]) => {
                let pair = first.zip(origin(sampler)).map(|(image, sampler)| (image.0, Some(sampler.0)));
                usage.add_pair(pair);
                pair
            }
            (Op::FunctionCall, [callee, arguments @ ..]) => {
                let arguments = arguments.iter().map(origin).collect();
                return self.enter(*callee, arguments);
            }
            _ if SAMPLERLESS.contains(&op) => {
                return usage
                    .add_pair(first.filter(|&(image, sampler)| sampler.is_none() && module.needs_sampler(image)));
            }
            _ if COMPARING.contains(&op) => {
                if let Some((image, sampler)) = first {
                    usage.compared.insert(image);
                    usage.compared.extend(sampler);
                }
                return;
            }
            _ => None,
        };
        if let Some(found) = found {
            frame.origins.insert(*result, found);
        }
    }
}

const SAMPLERLESS: [Op; 6] = [
    Op::ImageFetch,
    Op::ImageSparseFetch,
    Op::ImageQuerySize,
    Op::ImageQuerySizeLod,
    Op::ImageQueryLevels,
    Op::ImageQuerySamples,
];

const COMPARING: [Op; 8] = [
    Op::ImageSampleDrefImplicitLod,
    Op::ImageSampleDrefExplicitLod,
    Op::ImageSampleProjDrefImplicitLod,
    Op::ImageSampleProjDrefExplicitLod,
    Op::ImageDrefGather,
    Op::ImageSparseSampleDrefImplicitLod,
    Op::ImageSparseSampleDrefExplicitLod,
    Op::ImageSparseDrefGather,
];
