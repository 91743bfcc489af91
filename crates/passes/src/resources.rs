//! Traces each use of a resource to its global.
//!
//! A value is followed back through loads, paths and combinations, and through parameters to every call's argument.
//! Resources that are kept in variables are not followed, so legalising comes first.

use base::{Result, SideTable};
use ir::{Atomic, Function, FunctionId, Global, ImageMask, ImageOp, Inst, Module, Op, Value};
use smallvec::SmallVec;

pub use ir::Usage;

/// An image and a separate sampler that are used together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SamplerPair {
    pub image: Global,
    pub sampler: Global,
}

#[derive(Clone, Debug, Default)]
pub struct Resources {
    /// Of every global, not only those with a binding.
    pub usage: SideTable<Global, Usage>,
    /// In the order of first use.
    pub pairs: Vec<SamplerPair>,
}

/// Finds what the functions that `roots` reach do with each global.
pub fn trace_resources(module: &Module, roots: impl IntoIterator<Item = FunctionId>) -> Result<Resources> {
    let mut tracer = Tracer::new(module);
    for id in module.callees_first(roots)?.into_iter().rev() {
        let function = &module.functions[id];
        tracer.parameters = std::mem::take(&mut tracer.arguments[id]);
        for inst in function.walk().filter(|&inst| function[inst].op.may_take_pointer()) {
            tracer.visit(function, inst);
        }
    }
    for (global, data) in module.globals.iter() {
        if let Some(identity) = data.identity
            && !tracer.found.usage[global].is_empty()
        {
            tracer.found.usage[global] |= identity.usage;
        }
    }
    Ok(tracer.found)
}

/// The globals that a value may come from.
type Origins = SmallVec<[Global; 2]>;

struct Tracer<'a> {
    module: &'a Module,
    found: Resources,
    /// What the calls seen so far pass to each function. Callers are visited first.
    arguments: SideTable<FunctionId, Vec<Origins>>,
    /// What the current function's parameters may come from.
    parameters: Vec<Origins>,
    seen_pairs: base::HashSet<SamplerPair>,
}

impl<'a> Tracer<'a> {
    fn new(module: &'a Module) -> Self {
        let found = Resources { usage: SideTable::with_len(module.globals.bound()), pairs: Vec::new() };
        Self { module, found, arguments: SideTable::default(), parameters: Vec::new(), seen_pairs: Default::default() }
    }

    /// Follows a pointer or a handle back to the globals that it may come from. Any other value has none.
    fn origins(&self, function: &Function, value: Value) -> Origins {
        let types = &self.module.types;
        let mut origins = Origins::new();
        let mut pending = SmallVec::<[Value; 4]>::from_slice(&[value]);
        while let Some(value) = pending.pop() {
            let ty = self.module.type_of(function, value);
            match (value, function.definition(value)) {
                _ if !types.is_logical_pointer(ty) && !types.is_handle(types.innermost(ty)) => {}
                (Value::Global(global), _) => origins.push(global),
                (Value::Parameter(index), _) => {
                    origins.extend(self.parameters.get(index as usize).into_iter().flatten().copied())
                }
                (_, Some((Op::Combine, operands))) => pending.extend_from_slice(operands),
                (_, Some((Op::Select, operands))) => pending.extend_from_slice(&operands[1..]),
                (_, Some((_, operands))) => pending.extend(operands.first().copied()),
                _ => {}
            }
        }
        origins
    }

    /// Adds `usage` to every global that `value` may come from.
    fn mark(&mut self, function: &Function, value: Value, usage: Usage) {
        match function.root(value) {
            Value::Local(_) => {}
            Value::Global(global) => self.found.usage[global] |= usage,
            _ => {
                for &global in &self.origins(function, value) {
                    self.found.usage[global] |= usage;
                }
            }
        }
    }

    #[inline]
    fn visit(&mut self, function: &Function, inst: Inst) {
        let operands = function.operands(inst);
        for global in operands.iter().filter_map(|operand| operand.as_global()) {
            self.found.usage[global] |= Usage::MENTIONED;
        }
        let usage = match function[inst].op {
            // Loading a handle reads nothing. What is done with it counts.
            Op::Load if self.module.types.is_handle(self.module.types.innermost(function[inst].ty)) => return,
            Op::Load | Op::Image(ImageOp::Read, _) => Usage::READ,
            Op::Store | Op::StoreLanes(_) | Op::Image(ImageOp::Write, _) => Usage::WRITTEN,
            Op::Atomic(Atomic::Load, ..) => Usage::ATOMIC | Usage::READ,
            Op::Atomic(..) => Usage::ATOMIC | Usage::READ | Usage::WRITTEN,
            Op::Image(_, mask) if mask.contains(ImageMask::REFERENCE) => Usage::READ | Usage::COMPARED,
            Op::Image(ImageOp::Sample | ImageOp::Gather, _) => Usage::READ | Usage::SAMPLED,
            Op::Image(..) | Op::ArrayLength => Usage::MEASURED,
            Op::InterpolateAtCentroid | Op::InterpolateAtSample | Op::InterpolateAtOffset => {
                Usage::READ | Usage::INTERPOLATED
            }
            Op::Combine => return self.pair(function, operands[0], operands[1]),
            Op::Call(callee) => return self.pass(function, callee, operands),
            Op::Raw(_) | Op::Native(_) => {
                let writes = self.module.effect(function, inst) >= ir::Effect::Write;
                let usage = if writes { Usage::READ | Usage::WRITTEN } else { Usage::READ };
                for &operand in operands {
                    self.mark(function, operand, usage);
                }
                return;
            }
            _ => return,
        };
        self.mark(function, operands[0], usage);
    }

    fn pair(&mut self, function: &Function, image: Value, sampler: Value) {
        let samplers = self.origins(function, sampler);
        for image in self.origins(function, image) {
            for &sampler in &samplers {
                let pair = SamplerPair { image, sampler };
                if self.seen_pairs.insert(pair) {
                    self.found.pairs.push(pair);
                }
            }
        }
    }

    /// Adds the origins of a call's arguments to those of the callee's parameters.
    fn pass(&mut self, function: &Function, callee: FunctionId, operands: &[Value]) {
        self.arguments[callee].resize(operands.len(), Origins::new());
        for (index, &operand) in operands.iter().enumerate() {
            let origins = self.origins(function, operand);
            let known = &mut self.arguments[callee][index];
            known.extend(origins);
            known.sort();
            known.dedup();
        }
    }
}
