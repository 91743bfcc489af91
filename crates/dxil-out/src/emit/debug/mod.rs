//! Debug information: the text of the source, its lines, its inlined calls and its local variables.
//!
//! The program that the driver runs may hold none, so the module is made twice, and the second has this too.

mod function;
mod types;

use std::collections::BTreeSet;

use base::{SideTable, SourceMap, Span};
pub use function::describe;
use ir::Local;

use super::{FunctionWriter, PRODUCER};
use crate::Invocation;
use crate::llvm::debug::Kind;
use crate::llvm::{self, ConstKind, Node};

/// `DW_LANG_C_plus_plus`, which DXC gives for HLSL.
const LANGUAGE: u32 = 4;
const FULL_INFORMATION: u32 = 1;
const VERSIONS: [(&str, u32); 2] = [("Dwarf Version", 4), ("Debug Info Version", 3)];

/// Where the instructions of a function came from.
#[derive(Default)]
pub struct Trace {
    /// Of the instruction that is being written.
    pub span: Span,
    pub spans: SideTable<llvm::Inst, Span>,
    /// The local that each phi is for.
    pub phis: SideTable<llvm::Inst, Option<Local>>,
    /// The local that each note is about.
    noted: SideTable<llvm::Inst, Option<Local>>,
}

impl FunctionWriter<'_, '_> {
    /// Says that the instructions to come are for `inst`.
    pub(super) fn trace(&mut self, inst: ir::Inst) {
        if let Some(trace) = &mut self.trace {
            trace.span = self.function.spans[inst];
        }
    }

    /// Tells the debugger what a scalar `local` now holds, or where an array lies. Without a value, it is unknown.
    pub(super) fn note(&mut self, local: Local, value: Option<llvm::Value>) {
        if self.trace.is_none() || self.function.locals[local].variable.is_none() {
            return;
        }
        let value = value.unwrap_or_else(|| {
            let ty = self.ty(self.local_type(local));
            self.writer.llvm.constant(ty, ConstKind::Undefined)
        });
        let void = self.writer.llvm.void();
        let note = self.place(llvm::Op::Note, void, &[value]);
        if let Some(trace) = &mut self.trace {
            trace.noted[note] = Some(local);
        }
    }

    /// Follows the phis of each block with their notes. This waits until the needless ones are gone, since those may
    /// stand for a local that holds nothing yet.
    pub(super) fn note_phis(&mut self) {
        let Some(phis) = self.trace.as_mut().map(|trace| std::mem::take(&mut trace.phis)) else { return };
        for block in self.body.order.clone() {
            let count = self.body.blocks[block].partition_point(|&inst| phis[inst].is_some());
            let rest = self.body.blocks[block].split_off(count);
            self.current = Some(block);
            for phi in self.body.blocks[block].clone() {
                if let Some(local) = phis[phi] {
                    self.note(local, Some(llvm::Value::Inst(phi)));
                }
            }
            self.body.blocks[block].extend(rest);
        }
    }
}

/// What the descriptions of a module's functions share.
pub struct Unit<'a> {
    sources: &'a SourceMap,
    subprograms: BTreeSet<Node>,
    /// `llvm.dbg.value` and `llvm.dbg.declare`, once they are declared.
    intrinsics: [Option<llvm::Function>; 2],
}

impl<'a> Unit<'a> {
    pub fn new(sources: &'a SourceMap) -> Self {
        Self { sources, subprograms: BTreeSet::new(), intrinsics: [None; 2] }
    }

    fn main_file(&self) -> &'a str {
        self.sources.files().next().map_or("", |(_, file)| &file.name)
    }

    /// The file, the line and the column. Line 0 is none.
    fn place(&self, llvm: &mut llvm::Module, span: Span) -> (Node, u32, u32) {
        let found = self.sources.locate(span);
        let (name, line, column) = found.map_or((self.main_file(), 0, 0), |it| (it.file, it.line, it.column));
        let name = if name.is_empty() { "<unknown>" } else { name };
        let fields = [("filename", llvm.text_field(name)), ("directory", llvm.text_field(""))];
        // LLVM keeps a column in 16 bits.
        (llvm.describe(Kind::File, &fields), line, if column >> 16 == 0 { column } else { 0 })
    }

    /// Describes the compilation, and adds all that a tool needs to repeat it.
    pub fn finish(self, llvm: &mut llvm::Module, invocation: &Invocation) {
        let fields = [
            ("language", LANGUAGE.into()),
            ("file", self.place(llvm, Span::NONE).0.into()),
            ("producer", llvm.text_field(PRODUCER)),
            ("emissionKind", FULL_INFORMATION.into()),
            ("enums", llvm.list_field([])),
            ("subprograms", llvm.list_field(self.subprograms.iter().copied())),
        ];
        let unit = llvm.describe(Kind::CompileUnit, &fields);
        llvm.name_nodes("llvm.dbg.cu", &[Some(unit)]);
        let versions = VERSIONS.map(|(name, version)| {
            let warn_of_conflicts = 2;
            let flag = [llvm.word_node(warn_of_conflicts), llvm.text_node(name), llvm.word_node(version)];
            llvm.list_node(flag)
        });
        llvm.name_nodes("llvm.module.flags", &versions);

        let mut contents = Vec::new();
        for (_, file) in self.sources.files() {
            // A file that was included twice is there twice.
            let node = texts(llvm, &[&*file.name, &file.text]);
            if !contents.contains(&node) {
                contents.push(node);
            }
        }
        llvm.name_nodes("dx.source.contents", &contents);
        for (name, node) in [
            ("dx.source.defines", texts(llvm, &invocation.defines)),
            ("dx.source.mainFileName", texts(llvm, &[self.main_file()])),
            ("dx.source.args", texts(llvm, &invocation.arguments)),
        ] {
            llvm.name_nodes(name, &[node]);
        }
    }
}

fn texts(llvm: &mut llvm::Module, texts: &[impl AsRef<str>]) -> Option<Node> {
    let items: Vec<_> = texts.iter().map(|text| llvm.text_node(text.as_ref())).collect();
    llvm.list_node(items)
}
