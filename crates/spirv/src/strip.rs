//! Removes what has no bearing on how a module runs, and leaves every other word as it is.

use base::{HashSet, Result};

use crate::{Decoration, Instruction, Module, Op, read_string};

/// What to remove.
#[derive(Clone, Copy, Debug)]
pub struct Strip {
    /// Names, lines, source text, and the extended instructions that describe the source.
    pub debug: bool,
    /// The instructions of every non-semantic set, and the decorations that reflect HLSL.
    pub non_semantic: bool,
}

const NON_SEMANTIC: &str = "SPV_KHR_non_semantic_info";
const REFLECTION: [&str; 2] = ["SPV_GOOGLE_hlsl_functionality1", "SPV_GOOGLE_user_type"];

pub fn strip(module: &Module, what: Strip) -> Result<Module> {
    let mut dropped_sets = HashSet::default();
    let mut keeps_non_semantic = false;
    // What the extended instructions that stay mention, such as the format of a `printf`.
    let mut mentioned = HashSet::default();
    for Instruction { op, operands } in module.instructions() {
        match (op, operands) {
            (Op::ExtInstImport, [id, name @ ..]) => {
                let name = read_string(name)?.0;
                let is_non_semantic = name.starts_with("NonSemantic.");
                if what.non_semantic && is_non_semantic || what.debug && name.contains("DebugInfo") {
                    dropped_sets.insert(*id);
                } else {
                    keeps_non_semantic |= is_non_semantic;
                }
            }
            (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, [_, _, set, _, ids @ ..]) if !dropped_sets.contains(set) => {
                mentioned.extend(ids.iter().copied())
            }
            _ => {}
        }
    }
    let mut body = Vec::new();
    for Instruction { op, operands } in module.instructions() {
        let is_dropped = match (op, operands) {
            (Op::Source | Op::SourceContinued | Op::SourceExtension | Op::ModuleProcessed, _) => what.debug,
            (Op::Name | Op::MemberName | Op::Line | Op::NoLine, _) => what.debug,
            (Op::String, [id, ..]) => what.debug && !mentioned.contains(id),
            (Op::ExtInstImport, [set, ..]) | (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, [_, _, set, ..]) => {
                dropped_sets.contains(set)
            }
            (Op::DecorateString | Op::DecorateId, [_, kind, ..]) | (Op::MemberDecorateString, [_, _, kind, ..]) => {
                let reflects = [Decoration::UserSemantic, Decoration::UserTypeGOOGLE, Decoration::CounterBuffer];
                what.non_semantic && reflects.contains(&Decoration(*kind))
            }
            (Op::Extension, name) => {
                let name = read_string(name)?.0;
                name == NON_SEMANTIC && !keeps_non_semantic || what.non_semantic && REFLECTION.contains(&&*name)
            }
            _ => false,
        };
        if !is_dropped {
            body.push((operands.len() as u32 + 1) << 16 | op.0);
            body.extend(operands);
        }
    }
    Module::new(module.header, body)
}
