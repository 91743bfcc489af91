//! Declares the structs in which the stages of tessellation hand vertices and patches on through buffers.

use base::{Name, Result};
use ir::{BuiltIn, Global, Space, Stage};

use super::arguments::Binder;
use super::pipeline::Added;
use super::tessellation;
use crate::common::put;
use raise::{find_built_in, is_arrayed};

/// What every vertex starts with, whichever of them a stage uses: each with its size in floats.
const HEADER: [(BuiltIn, u32); 4] =
    [(BuiltIn::Position, 4), (BuiltIn::ClipDistance, 8), (BuiltIn::CullDistance, 8), (BuiltIn::PointSize, 4)];

impl Binder<'_> {
    /// Finds the vertices and the patch of this invocation in the buffers that hold them all.
    pub fn bind_records(&mut self, globals: &[Global], space: Space) -> Result<()> {
        let module = self.types.program.module;
        let name_of = |kind| {
            find_built_in(module, kind, Space::Input).map(|it| self.names.globals[it].clone()).unwrap_or_default()
        };
        let [patch, thread, grid] =
            [BuiltIn::PrimitiveId, BuiltIn::GlobalInvocationId, BuiltIn::GlobalSize].map(name_of);
        let (each, once): (Vec<Global>, Vec<Global>) = globals.iter().partition(|&&global| is_arrayed(module, global));
        let parameters = self.types.raised.added.iter().find(|it| *it.1 == Added::TessellationParameters);
        let vertices = match (space, parameters) {
            (Space::Input, Some((&parameters, _))) => format!("{}[0]", self.names.globals[parameters]),
            _ => each.first().and_then(|&it| module.part_count(module.pointer_of(it).pointee)).unwrap_or(1).to_string(),
        };
        let first = format!("{patch} * {vertices}");
        match (module.entry_points[0].stage, space) {
            (Stage::Vertex, _) => self.record(
                "vertex_out",
                &once,
                tessellation::OUTPUT_SLOT,
                &format!("{thread}.y * {grid}.x + {thread}.x"),
            ),
            (_, Space::Input) => {
                self.record("vertices_in", &each, tessellation::INPUT_SLOT, &first)?;
                self.record("patch_in", &once, tessellation::PATCH_INPUT_SLOT, &patch)
            }
            _ => {
                self.record("vertices_out", &each, tessellation::OUTPUT_SLOT, &first)?;
                self.record("patch_out", &once, tessellation::PATCH_OUTPUT_SLOT, &patch)
            }
        }
    }

    fn record(&mut self, name: &str, globals: &[Global], slot: u32, index: &str) -> Result<()> {
        let module = self.types.program.module;
        let Some(&first) = globals.first() else { return Ok(()) };
        let (ty, is_list) = (self.struct_name(name), is_arrayed(module, first));
        let [buffer, name] = [&format!("all_{name}"), name].map(|it| self.names.scope.name(it, ""));
        let is_vertex = is_list || module.entry_points[0].stage == Stage::Vertex;
        self.declare_record(&ty, globals, if is_vertex { &HEADER } else { &[] })?;
        for &global in globals {
            match is_list {
                true => _ = self.names.records.insert(global, name.clone()),
                false => self.names.globals[global] = format!("{name}.{}", self.names.globals[global]).into(),
            }
        }
        let space = if module.pointer_of(first).space == Space::Input { "const device" } else { "device" };
        let (held, take) = if is_list { (format!("{space} {ty}*"), "&") } else { (format!("{space} {ty}&"), "") };
        let attribute = self.added_buffer(&buffer, slot);
        self.arguments.parameters.push(format!("{space} {ty}* {buffer} [[{attribute}]]"));
        self.arguments.prologue.push(format!("{held} {name} = {take}{buffer}[{index}]"));
        self.hold(name, held, globals);
        Ok(())
    }

    fn declare_record(&mut self, name: &Name, globals: &[Global], header: &[(BuiltIn, u32)]) -> Result<()> {
        let module = self.types.program.module;
        let type_of = |global| {
            let whole = module.pointer_of(global).pointee;
            if is_arrayed(module, global) { module.types.part(whole, 0).unwrap_or(whole) } else { whole }
        };
        let kind_of =
            |global: Global| module.globals[global].io.built_in.filter(|&kind| header.iter().any(|it| it.0 == kind));
        let (mut text, mut unused) = (format!("struct {name} {{\n"), 0);
        let built_ins =
            header.iter().map(|&(kind, room)| (globals.iter().copied().find(|&it| kind_of(it) == Some(kind)), room));
        let others = globals.iter().copied().filter(|&it| kind_of(it).is_none()).map(|it| (Some(it), 0));
        let mut members = built_ins.chain(others).peekable();
        while let Some((global, room)) = members.next() {
            unused += room;
            // The position is there even if unused, because it sets the alignment.
            if global.is_none() && text.ends_with("{\n") {
                put!(text, "    float4 {};\n", self.names.scope.name("position", ""));
                unused = 0;
            } else if let Some(global) = global {
                put!(text, "    {} {};\n", self.types.name(type_of(global))?, self.names.globals[global]);
                unused = unused.saturating_sub(module.part_count(type_of(global)).unwrap_or(1));
            }
            if unused > 0 && members.peek().is_none_or(|next| next.0.is_some()) {
                put!(text, "    float {}[{}];\n", self.names.scope.name("padding", ""), std::mem::take(&mut unused));
            }
        }
        put!(self.arguments.structs, "{text}}};\n\n");
        Ok(())
    }
}
