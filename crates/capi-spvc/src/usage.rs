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

/// A function with the origins of its arguments.
type Call = (Id, Vec<Option<Origin>>);

/// A function is followed once for each set of resources that it is given, up to so many calls in all.
const MOST_CALLS: usize = 1 << 14;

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
        let mut usage = Self::default();
        let (mut seen, mut scanned) = (HashSet::new(), HashSet::new());
        let mut pending = std::collections::VecDeque::from([(entry.function, Vec::new())]);
        while let Some(call) = pending.pop_front() {
            let Some(body) = bodies.get(&call.0) else { continue };
            let is_new = scanned.insert(call.0);
            if is_new {
                usage.note_mentions(module, body);
            }
            if (is_new || seen.len() < MOST_CALLS) && seen.insert(call.clone()) {
                pending.extend(usage.follow_handles(module, body, call.1));
            }
        }
        usage
    }

    fn note_mentions(&mut self, module: &Module, body: &[Instruction<'_>]) {
        let mut operands = Vec::new();
        for &Instruction { op, operands: words } in body {
            let Some(entry) = op.entry() else { continue };
            operands.clear();
            // What is malformed is for compiling to report.
            _ = OperandReader { words, number_words: 1, operands: &mut operands }.read_all(entry);
            let ids = operands.iter().filter(|it| it.kind == Kind::IdRef).map(|it| it.words[0]);
            self.mentioned
                .extend(ids.filter(|&id| op != Op::Switch && module.variable(id).is_some()));
            if let (Op::AccessChain | Op::InBoundsAccessChain, &[_, _, base, ref indices @ ..]) = (op, words)
                && module.variable(base).is_some()
            {
                self.chains.push((base, indices.into()));
            }
        }
    }

    /// Traces images and samplers through one function, and returns the calls that it makes.
    fn follow_handles(
        &mut self,
        module: &Module,
        body: &[Instruction<'_>],
        arguments: Vec<Option<Origin>>,
    ) -> Vec<Call> {
        let mut origins: HashMap<Id, Origin> = HashMap::new();
        let (mut arguments, mut calls) = (arguments.into_iter(), Vec::new());
        for &Instruction { op, operands } in body {
            let is_handle = |&id: &Id| {
                module
                    .variable(id)
                    .is_some_and(|it| it.storage == spirv::StorageClass::UniformConstant)
            };
            let origin = |id: &Id| if is_handle(id) { Some((*id, None)) } else { origins.get(id).copied() };
            let [_, result, rest @ ..] = operands else { continue };
            let first = rest.first().and_then(origin);
            let found = match op {
                Op::FunctionParameter => arguments.next().flatten(),
                Op::Load | Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject | Op::Image => first,
                Op::SampledImage => {
                    let pair = first
                        .zip(rest.get(1).and_then(origin))
                        .map(|(image, sampler)| (image.0, Some(sampler.0)));
                    self.add_pair(pair);
                    pair
                }
                Op::FunctionCall if !rest.is_empty() => {
                    calls.push((rest[0], rest[1..].iter().map(origin).collect()));
                    None
                }
                Op::ImageFetch
                | Op::ImageSparseFetch
                | Op::ImageQuerySize
                | Op::ImageQuerySizeLod
                | Op::ImageQueryLevels
                | Op::ImageQuerySamples => {
                    self.add_pair(first.filter(|&(image, sampler)| sampler.is_none() && module.needs_sampler(image)));
                    None
                }
                _ if COMPARING.contains(&op) => {
                    self.compared
                        .extend(first.into_iter().flat_map(|(image, sampler)| [Some(image), sampler]).flatten());
                    None
                }
                _ => None,
            };
            if let Some(found) = found {
                origins.insert(*result, found);
            }
        }
        calls
    }

    fn add_pair(&mut self, pair: Option<Origin>) {
        self.pairs.extend(pair.filter(|pair| !self.pairs.contains(pair)));
    }
}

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
