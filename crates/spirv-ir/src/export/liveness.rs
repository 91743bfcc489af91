//! Finds which instructions need writing. Several of the IR's may make one of SPIR-V's, and then only the last does.

use base::SideTable;
use ir::{Block, Effect, Function, Inst, Module, Op, Operands, Value};
use smallvec::SmallVec;

/// The instructions that have an effect, and those that they use. Uses come after definitions, so one walk backwards
/// finds them all.
pub fn needed(module: &Module, function: &Function) -> SideTable<Inst, bool> {
    let mut needed = SideTable::with_len(function.insts.len());
    find_needed(module, function, function.body, &mut needed);
    needed
}

fn find_needed(module: &Module, function: &Function, block: Block, needed: &mut SideTable<Inst, bool>) {
    for &inst in function[block].iter().rev() {
        if !needed[inst] {
            if module.effect(function, inst) < Effect::Write {
                continue;
            }
            needed[inst] = true;
            for &child in function.children(inst).iter().rev() {
                find_needed(module, function, child, needed);
            }
        }
        let mut need = |values: &[Value]| {
            for used in values.iter().filter_map(|value| value.as_inst()) {
                needed[used] = true;
            }
        };
        match function[inst].op {
            Op::Member(_) | Op::Element | Op::Extract(_) => {
                let mut step = inst;
                while let Some(earlier) = step_before(function, step) {
                    need(&function.operands(step)[1..]);
                    step = earlier;
                }
                need(function.operands(step));
            }
            Op::If { .. } | Op::BreakIf => need(&[condition(function, inst).0]),
            Op::ArrayLength => need(
                function
                    .definition(function.operands(inst)[0])
                    .map_or(&[], |(_, operands)| operands),
            ),
            Op::Construct | Op::Mul => match fused(module, function, inst) {
                Some((_, values, _)) => need(&values),
                None => need(function.operands(inst)),
            },
            _ => need(function.operands(inst)),
        }
    }
}

/// Where a chain of accesses or of extractions starts, and its steps up to `last`.
pub fn path(function: &Function, last: Inst) -> (Value, SmallVec<[Inst; 4]>) {
    let mut steps = SmallVec::from_buf_and_len([last; 4], 1);
    let mut first = last;
    while let Some(earlier) = step_before(function, first) {
        steps.push(earlier);
        first = earlier;
    }
    steps.reverse();
    (function.operands(first)[0], steps)
}

/// The access or extraction that `step` continues.
#[inline]
fn step_before(function: &Function, step: Inst) -> Option<Inst> {
    let earlier = function.operands(step)[0].as_inst()?;
    match (function[earlier].op, function[step].op) {
        (Op::Extract(_), Op::Extract(_)) | (Op::Member(_) | Op::Element, Op::Member(_) | Op::Element) => Some(earlier),
        _ => None,
    }
}

/// What a branch tests, and whether it is taken when that is true.
pub fn condition(function: &Function, branch: Inst) -> (Value, bool) {
    let condition = function.operands(branch)[0];
    match function.definition(condition) {
        Some((Op::Not, &[inner])) => (inner, false),
        _ => (condition, true),
    }
}

/// One instruction that does the work of `inst` and of those that make its operands: its values, and its literals.
pub fn fused(module: &Module, function: &Function, inst: Inst) -> Option<(spirv::Op, Operands, SmallVec<[u32; 4]>)> {
    let ty = function[inst].ty;
    let operands = function.operands(inst);
    if !ty.is_vector() {
        return None;
    }
    if function[inst].op == Op::Mul {
        let scaled = |vector: usize| match function.definition(operands[1 - vector]) {
            Some((Op::Splat, &[factor])) if ty.is_float() => Some(Operands::from_slice(&[operands[vector], factor])),
            _ => None,
        };
        return scaled(0)
            .or_else(|| scaled(1))
            .map(|values| (spirv::Op::VectorTimesScalar, values, SmallVec::new()));
    }
    // A vector made of the lanes of no more than two others is a shuffle.
    let mut sources = Operands::new();
    let mut lanes = SmallVec::new();
    let width = |value| module.type_of(function, value).lanes();
    for &part in operands {
        let (source, picked) = match function.definition(part) {
            Some((Op::Extract(lane), &[source])) if module.type_of(function, source).is_vector() => {
                (source, ir::Lanes::range(lane, 1))
            }
            Some((Op::Swizzle(picked), &[source])) => (source, picked),
            _ if part
                .as_const()
                .is_some_and(|constant| module[constant].kind == ir::ConstKind::Undefined) =>
            {
                return None;
            }
            _ if width(part) > 1 => (part, ir::Lanes::range(0, width(part))),
            _ => return None,
        };
        if !sources.contains(&source) {
            sources.push(source);
        }
        let first = if source == sources[0] { 0 } else { width(sources[0]) };
        lanes.extend(picked.iter().map(|lane| first + lane));
    }
    if sources.len() > 2 {
        return None;
    }
    let both = Operands::from_slice(&[sources[0], sources[sources.len() - 1]]);
    Some((spirv::Op::VectorShuffle, both, lanes))
}
