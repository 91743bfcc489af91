//! Gives each instruction of a function its place in the source, and each note its variable.

use base::{HashMap, Span};
use ir::{Call, CallData, Local, Prototype, Type};

use super::types::Types;
use super::{Trace, Unit};
use crate::llvm::debug::{Field, Kind, Location, Note};
use crate::llvm::{self, Node, NodeData, Promise, TypeData, Value};

const PROTOTYPED: u32 = 1 << 8;
/// The tags that LLVM gives a local variable and a parameter.
const VARIABLE: u32 = 0x100;
const PARAMETER: u32 = 0x101;

/// A function of the source, and the call of it if that has been inlined.
#[derive(Clone, Copy)]
struct Frame {
    subprogram: Node,
    file: Node,
    call: Option<Node>,
}

struct Describer<'d, 'a> {
    unit: &'d mut Unit<'a>,
    llvm: &'d mut llvm::Module,
    module: &'d ir::Module,
    function: &'d ir::Function,
    types: Types<'d>,
    /// By the call that leads to each; the function's own has none.
    frames: HashMap<Option<Call>, Frame>,
    locations: HashMap<Span, Location>,
}

/// Describes `written`, which is the one function of `module`.
pub fn describe(
    unit: &mut Unit<'_>,
    llvm: &mut llvm::Module,
    module: &ir::Module,
    written: llvm::Function,
    trace: &Trace,
) {
    let Some(mut body) = llvm.functions[written].body.take() else { return };
    let function = &module.functions[module.entry_points[0].function];
    let name = llvm.functions[written].name.as_str().into();
    let types = Types::of(module, unit.place(llvm, Span::NONE).0);
    let (frames, locations) = Default::default();
    let mut describer = Describer { unit, llvm, module, function, types, frames, locations };
    let mut prototype = Prototype { name, ..Prototype::of(function) };
    let mut calls = module.provenance.iter().flat_map(|provenance| provenance.calls.values());
    if let Some(wrapped) = calls.find(|call| describer.is_wrapped(call)) {
        prototype.types.clone_from(&wrapped.callee.types);
    }
    let own = describer.subprogram(&prototype, Some(written));
    describer.frames.insert(None, own);

    for inst in body.walk().collect::<Vec<_>>() {
        let span = trace.spans[inst];
        if let Some(local) = trace.noted[inst] {
            let operand = describer.llvm.type_of(&body, body.insts[inst].operands[0]);
            body.notes[inst] = describer.note(local, operand);
            body.locations[inst] = Some(describer.location(function.locals[local].span));
        } else if !span.is_none() {
            body.locations[inst] = Some(describer.location(span));
        }
    }
    llvm.functions[written].body = Some(body);
}

impl Describer<'_, '_> {
    /// Whether `call` is the one by which the entry point only passes its inputs to the user's function. The two
    /// functions have one span, and a debugger should see one.
    fn is_wrapped(&self, call: &CallData) -> bool {
        Call::of(call.span).is_none() && !call.callee.span.is_none() && call.callee.span == self.function.span
    }

    fn subprogram(&mut self, prototype: &Prototype, written: Option<llvm::Function>) -> Frame {
        let (file, line, _) = self.unit.place(self.llvm, prototype.span);
        let mut types = Vec::new();
        for &ty in &prototype.types {
            // An `out` parameter is shown as what it points to.
            let ty = self.module.types.as_pointer(ty).map_or(ty, |pointer| pointer.pointee);
            types.push((ty != Type::VOID).then(|| self.types.describe(self.llvm, ty).node));
        }
        let types = Field::Node(self.llvm.list_node(types));
        let mut fields = vec![
            ("name", self.llvm.text_field(&prototype.name)),
            ("scope", file.into()),
            ("file", file.into()),
            ("line", line.into()),
            ("type", self.llvm.describe(Kind::SubroutineType, &[("types", types)]).into()),
            ("isDefinition", Field::True),
            ("scopeLine", line.into()),
            ("flags", PROTOTYPED.into()),
        ];
        if let Some(written) = written {
            fields.push(("function", Field::Node(self.llvm.value_node(Value::Function(written)))));
        }
        let subprogram = self.llvm.describe(Kind::Subprogram, &fields);
        self.unit.subprograms.insert(subprogram);
        Frame { subprogram, file, call: None }
    }

    fn frame(&mut self, span: Span) -> Frame {
        let Some((call, provenance)) = Call::of(span).zip(self.module.provenance.as_ref()) else {
            return self.frames[&None];
        };
        if let Some(&known) = self.frames.get(&Some(call)) {
            return known;
        }
        let data = &provenance.calls[call];
        let mut frame = self.frames[&None];
        if !self.is_wrapped(data) {
            frame = self.subprogram(&data.callee, None);
            let site = NodeData::Call(self.location(data.span), self.llvm.node_count());
            frame.call = Some(self.llvm.nodes.intern(site));
        }
        self.frames.insert(Some(call), frame);
        frame
    }

    fn location(&mut self, span: Span) -> Location {
        if let Some(&known) = self.locations.get(&span) {
            return known;
        }
        let frame = self.frame(span);
        let (file, line, column) = self.unit.place(self.llvm, span);
        let mut scope = frame.subprogram;
        if file != frame.file && line != 0 {
            let fields = [("scope", scope.into()), ("file", file.into()), ("discriminator", 0u32.into())];
            scope = self.llvm.describe(Kind::LexicalBlockFile, &fields);
        }
        let location = Location { line, column, scope, call: frame.call };
        self.locations.insert(span, location);
        location
    }

    /// Ties the piece of a variable that `local` stands for to a value, or an address, of the type `operand`.
    fn note(&mut self, local: Local, operand: llvm::Type) -> Option<Note> {
        let local = &self.function.locals[local];
        let data = &self.module.provenance.as_ref()?.variables[local.variable?];
        let (file, line, _) = self.unit.place(self.llvm, local.span);
        let fields = [
            ("tag", if data.argument.is_some() { PARAMETER } else { VARIABLE }.into()),
            ("name", self.llvm.text_field(&data.name)),
            ("arg", data.argument.unwrap_or(0).into()),
            ("scope", self.frame(local.span).subprogram.into()),
            ("file", file.into()),
            ("line", line.into()),
            ("type", self.types.describe(self.llvm, data.ty).node.into()),
        ];
        let variable = self.llvm.describe(Kind::LocalVariable, &fields);
        let piece = NodeData::Piece(self.types.piece(self.llvm, data.ty, &data.path));

        let is_address = matches!(self.llvm.types[operand], TypeData::Pointer(..));
        let offset = (!is_address).then(|| self.llvm.integer(64, 0u32));
        let callee = *self.unit.intrinsics[usize::from(is_address)].get_or_insert_with(|| {
            let metadata = self.llvm.types.intern(TypeData::Metadata);
            let mut signature = vec![self.llvm.void(), metadata, metadata, metadata];
            if !is_address {
                signature.insert(2, self.llvm.integer_type(64));
            }
            let name = if is_address { "llvm.dbg.declare" } else { "llvm.dbg.value" };
            self.llvm.add_function(name.into(), signature, Some(Promise::ReadNone))
        });
        Some(Note { callee, offset, variable, piece: self.llvm.nodes.intern(piece) })
    }
}
