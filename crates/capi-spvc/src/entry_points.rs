//! Entry points and their execution modes.

use std::ffi::c_char;

use spirv::{ExecutionMode, Kind};

use crate::boundary::{Out, Outcome, Status, invalid, text};
use crate::context::Compiler;
use crate::module::{EntryPoint, Mode};

/// `spvc_entry_point`.
#[repr(C)]
pub struct Listed {
    model: u32,
    name: *const c_char,
}

impl EntryPoint {
    pub fn mode(&self, kind: ExecutionMode) -> Option<&[u32]> {
        self.modes.iter().find(|mode| mode.kind == kind).map(|mode| &mode.words[..])
    }
}

impl Compiler {
    fn find_entry(&self, name: &str, model: u32) -> Outcome<usize> {
        let found = self
            .module
            .entry_points
            .iter()
            .position(|it| it.name == name && it.model.0 == model);
        found.ok_or_else(|| invalid(format!("the module has no entry point `{name}` of that stage")))
    }

    fn unset_mode(&mut self, kind: u32) {
        self.module.entry_points[self.entry].modes.retain(|mode| mode.kind.0 != kind);
    }

    fn set_mode(&mut self, kind: u32, arguments: [u32; 3]) {
        let kind = ExecutionMode(kind);
        let Some(slots) = kind.entry().map(|entry| entry.operands()).filter(|slots| slots.len() <= 3) else {
            return self.refuse_later(invalid(format!("there is no execution mode {kind}")));
        };
        self.unset_mode(kind.0);
        let mode = Mode {
            kind,
            takes_ids: slots.iter().any(|slot| slot.kind == Kind::IdRef),
            words: arguments[..slots.len()].into(),
        };
        self.module.entry_points[self.entry].modes.push(mode);
    }

    fn mode_argument(&self, kind: u32, index: u32) -> Option<u32> {
        let (kind, index) = (ExecutionMode(kind), index as usize);
        // Constants may give the size of a workgroup in its place.
        let constants = self
            .module
            .workgroup_size()
            .map(|id| self.module.parts(id))
            .or(self.entry().mode(ExecutionMode::LocalSizeId));
        match constants {
            Some(extents) if kind == ExecutionMode::LocalSize => Some(self.module.scalar(*extents.get(index)?)? as u32),
            _ => self.entry().mode(kind)?.get(index).copied(),
        }
    }
}

exports! {
    fn spvc_compiler_get_entry_points(c: &Compiler, start: Out<*const Listed>, count: Out<usize>) -> Status {
        let listed = |entry: &EntryPoint| Listed { model: entry.model.0, name: c.context.string(&entry.name) };
        c.context.list(c.module.entry_points.iter().map(listed).collect(), start, count)
    }

    fn spvc_compiler_set_entry_point(c: &mut Compiler, name: *const c_char, model: u32) -> Status {
        c.attempt(|c| {
            c.entry = c.find_entry(&text(name), model)?;
            c.usage.take();
            c.compiled = None;
            Ok(())
        })
    }

    fn spvc_compiler_rename_entry_point(
        c: &mut Compiler,
        old: *const c_char,
        new: *const c_char,
        model: u32,
    ) -> Status {
        c.attempt(|c| {
            let at = c.find_entry(&text(old), model)?;
            c.module.entry_points[at].name = text(new).into();
            Ok(())
        })
    }

    fn spvc_compiler_get_cleansed_entry_point_name(c: &Compiler, name: *const c_char, model: u32) -> *const c_char {
        let name = text(name);
        match (c.find_entry(&name, model), &c.compiled) {
            (Ok(at), Some(compiled)) if at == c.entry => c.context.string(&compiled.entry_name),
            (Ok(_), _) => c.context.string(&name),
            (Err(failure), _) => {
                c.context.report(Err(failure));
                std::ptr::null()
            }
        }
    }

    fn spvc_compiler_get_execution_model(c: &Compiler) -> u32 { c.entry().model.0 }
    fn spvc_rs_compiler_get_execution_model_indirect(c: &Compiler, model: Out<u32>) { model.set(c.entry().model.0) }
    fn spvc_compiler_set_execution_mode(c: &mut Compiler, kind: u32) { c.set_mode(kind, [0; 3]) }
    fn spvc_compiler_unset_execution_mode(c: &mut Compiler, kind: u32) { c.unset_mode(kind) }

    fn spvc_compiler_set_execution_mode_with_arguments(
        c: &mut Compiler,
        kind: u32,
        first: u32,
        second: u32,
        third: u32,
    ) {
        c.set_mode(kind, [first, second, third])
    }

    fn spvc_compiler_get_execution_modes(c: &Compiler, start: Out<*const u32>, count: Out<usize>) -> Status {
        let kinds: std::collections::BTreeSet<u32> = c.entry().modes.iter().map(|mode| mode.kind.0).collect();
        c.context.list(kinds.into_iter().collect(), start, count)
    }

    fn spvc_compiler_get_execution_mode_argument(c: &Compiler, kind: u32) -> u32 {
        c.mode_argument(kind, 0).unwrap_or(0)
    }

    fn spvc_compiler_get_execution_mode_argument_by_index(c: &Compiler, kind: u32, index: u32) -> u32 {
        c.mode_argument(kind, index).unwrap_or(0)
    }
}
