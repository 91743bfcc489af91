//! Names and decorations, and what the module declares of itself.

use std::ffi::c_char;

use spirv::{Decoration, Kind, Op};

use crate::boundary::{Out, Status, invalid, text};
use crate::context::Compiler;
use crate::module::{Decorated, Id, Target, string, string_words};

impl Compiler {
    fn undecorate(&mut self, target: Target, kind: u32) {
        if let Some(all) = self.module.decorations.get_mut(&target) {
            all.retain(|it| it.kind.0 != kind);
        }
    }

    fn replace(&mut self, target: Target, kind: Decoration, form: Op, words: Vec<u32>) {
        if target.0 >= self.module.bound {
            return self.refuse_later(invalid(format!("there is no id {} to decorate", target.0)));
        }
        let offset = self.module.decoration(target, kind).and_then(|old| old.offset);
        self.undecorate(target, kind.0);
        self.module
            .decorations
            .entry(target)
            .or_default()
            .push(Decorated { kind, form, words, offset });
    }

    /// The `argument` counts only for a decoration that takes one.
    fn decorate(&mut self, target: Target, kind: u32, argument: u32) {
        let kind = Decoration(kind);
        match kind.entry().map(|entry| entry.operands()) {
            Some([]) => self.replace(target, kind, Op::Decorate, Vec::new()),
            Some([only]) if only.kind == Kind::IdRef => self.replace(target, kind, Op::DecorateId, vec![argument]),
            Some([only]) if only.kind != Kind::LiteralString => {
                self.replace(target, kind, Op::Decorate, vec![argument])
            }
            _ => self.refuse_later(invalid(format!("the decoration {kind} cannot be set from one number"))),
        }
    }

    fn decorate_with_text(&mut self, target: Target, kind: u32, argument: &str) {
        match Decoration(kind) {
            kind @ (Decoration::UserSemantic | Decoration::UserTypeGOOGLE) => {
                self.replace(target, kind, Op::DecorateString, string_words(argument))
            }
            kind => self.refuse_later(invalid(format!("the decoration {kind} takes no string"))),
        }
    }

    /// One that takes no argument counts as 1.
    fn argument(&self, target: Target, kind: u32) -> u32 {
        self.module
            .decoration(target, Decoration(kind))
            .map_or(0, |it| it.words.first().map_or(1, |&word| word))
    }

    fn text_argument(&self, target: Target, kind: u32) -> *const c_char {
        let found = self
            .module
            .decoration(target, Decoration(kind))
            .filter(|it| it.form == Op::DecorateString);
        self.context.string(&found.map(|it| string(&it.words)).unwrap_or_default())
    }

    fn rename(&mut self, target: Target, name: &str) {
        if target.0 >= self.module.bound {
            return self.refuse_later(invalid(format!("there is no id {} to name", target.0)));
        }
        self.module.names.insert(target, name.into());
    }

    fn declared(&self, op: Op) -> impl Iterator<Item = &[u32]> {
        self.module.preamble.iter().filter(move |it| it.0 == op).map(|it| &it.1[..])
    }
}

exports! {
    fn spvc_compiler_set_name(c: &mut Compiler, id: Id, name: *const c_char) {
        c.rename((id, None), &text(name))
    }

    fn spvc_compiler_set_member_name(c: &mut Compiler, id: Id, member: u32, name: *const c_char) {
        c.rename((id, Some(member)), &text(name))
    }

    fn spvc_compiler_get_name(c: &Compiler, id: Id) -> *const c_char {
        c.context.string(c.module.name((id, None)))
    }

    fn spvc_compiler_get_member_name(c: &Compiler, id: Id, member: u32) -> *const c_char {
        c.context.string(c.module.name((id, Some(member))))
    }

    fn spvc_compiler_set_decoration(c: &mut Compiler, id: Id, kind: u32, argument: u32) {
        c.decorate((id, None), kind, argument)
    }

    fn spvc_compiler_set_member_decoration(c: &mut Compiler, id: Id, member: u32, kind: u32, argument: u32) {
        c.decorate((id, Some(member)), kind, argument)
    }

    fn spvc_compiler_set_decoration_string(c: &mut Compiler, id: Id, kind: u32, argument: *const c_char) {
        c.decorate_with_text((id, None), kind, &text(argument))
    }

    fn spvc_compiler_set_member_decoration_string(
        c: &mut Compiler,
        id: Id,
        member: u32,
        kind: u32,
        argument: *const c_char,
    ) {
        c.decorate_with_text((id, Some(member)), kind, &text(argument))
    }

    fn spvc_compiler_unset_decoration(c: &mut Compiler, id: Id, kind: u32) {
        c.undecorate((id, None), kind)
    }

    fn spvc_compiler_unset_member_decoration(c: &mut Compiler, id: Id, member: u32, kind: u32) {
        c.undecorate((id, Some(member)), kind)
    }

    fn spvc_compiler_has_decoration(c: &Compiler, id: Id, kind: u32) -> bool {
        c.module.has((id, None), Decoration(kind))
    }

    fn spvc_compiler_has_member_decoration(c: &Compiler, id: Id, member: u32, kind: u32) -> bool {
        c.module.has((id, Some(member)), Decoration(kind))
    }

    fn spvc_compiler_get_decoration(c: &Compiler, id: Id, kind: u32) -> u32 {
        c.argument((id, None), kind)
    }

    fn spvc_compiler_get_member_decoration(c: &Compiler, id: Id, member: u32, kind: u32) -> u32 {
        c.argument((id, Some(member)), kind)
    }

    fn spvc_compiler_get_decoration_string(c: &Compiler, id: Id, kind: u32) -> *const c_char {
        c.text_argument((id, None), kind)
    }

    fn spvc_compiler_get_member_decoration_string(c: &Compiler, id: Id, member: u32, kind: u32) -> *const c_char {
        c.text_argument((id, Some(member)), kind)
    }

    fn spvc_compiler_get_binary_offset_for_decoration(c: &Compiler, id: Id, kind: u32, place: Out<u32>) -> bool {
        let found = c.module.decoration((id, None), Decoration(kind));
        let Some(offset) = found.and_then(|it| it.offset) else { return false };
        place.set(offset);
        true
    }

    fn spvc_compiler_buffer_is_hlsl_counter_buffer(c: &Compiler, id: Id) -> bool {
        c.module.variables().any(|it| c.module.number((it.id, None), Decoration::CounterBuffer) == Some(id))
    }

    fn spvc_compiler_buffer_get_hlsl_counter_buffer(c: &Compiler, id: Id, place: Out<Id>) -> bool {
        let Some(counter) = c.module.number((id, None), Decoration::CounterBuffer) else { return false };
        place.set(counter);
        true
    }

    /// Those of the variable, and those that all the members of its block have.
    fn spvc_compiler_get_buffer_block_decorations(
        c: &Compiler,
        id: Id,
        start: Out<*const u32>,
        count: Out<usize>,
    ) -> Status {
        let Some(ty) = c.module.type_of_variable(id) else {
            return c.context.report(Err(invalid(format!("the id {id} is not a variable"))));
        };
        let kinds_of = |target| c.module.decorations.get(&target).into_iter().flatten().map(|it| it.kind);
        let members = 0..ty.members.len() as u32;
        let is_shared = |&kind: &Decoration| members.clone().all(|at| c.module.has((ty.base_id, Some(at)), kind));
        let all = kinds_of((id, None)).chain(kinds_of((ty.base_id, Some(0))).filter(is_shared));
        let sorted: std::collections::BTreeSet<u32> = all.map(|kind| kind.0).collect();
        c.context.list(sorted.into_iter().collect(), start, count)
    }

    fn spvc_compiler_get_declared_capabilities(c: &Compiler, start: Out<*const u32>, count: Out<usize>) -> Status {
        c.context.list(c.declared(Op::Capability).flatten().copied().collect(), start, count)
    }

    fn spvc_compiler_get_declared_extensions(
        c: &Compiler,
        start: Out<*const *const c_char>,
        count: Out<usize>,
    ) -> Status {
        c.context.list(c.declared(Op::Extension).map(|name| c.context.string(&string(name))).collect(), start, count)
    }
}
