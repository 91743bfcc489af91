//! Source text and lines, and NonSemantic.Shader.DebugInfo.100 for debuggers that step through the source.

use base::{HashMap, Name, Span};
use ir::{Block, EntryPoint, Function, FunctionId, Global, Inst, Local, Op, Scalar, Type, TypeData, Value};
use spirv::{DebugInfo as I, Op as S, Version};

use super::flow::Emitter;
use super::requirements::{NON_SEMANTIC, is_allowed};
use super::sections::LONGEST_STRING;
use super::{Id, Writer};
use crate::DebugInfo;

// Numbers from the specification of the instruction set.
const FLAG_IS_PUBLIC: u32 = 3;
const FLAG_IS_LOCAL: u32 = 4;
const FLAG_IS_DEFINITION: u32 = 8;
const TAG_STRUCTURE: u32 = 1;
const ENCODING_BOOLEAN: u32 = 2;
const ENCODING_FLOAT: u32 = 3;
const ENCODING_SIGNED: u32 = 4;
const ENCODING_UNSIGNED: u32 = 6;
const DEBUG_INFO_VERSION: u32 = 100;
const DWARF_VERSION: u32 = 4;

#[derive(Default)]
pub struct DebugIds {
    /// The compilation unit; 0 if there is to be none.
    unit: Id,
    /// The empty expression.
    expression: Id,
    sources: HashMap<Name, Id>,
    types: HashMap<Type, Id>,
    functions: HashMap<FunctionId, Id>,
}

/// What has been said of the code being written.
#[derive(Default)]
pub struct Place {
    /// The file and line of the last `OpLine` in the open block.
    line: Option<(Id, u32)>,
    /// The function, or the lexical block, that holds the code.
    scope: Id,
    function: Id,
    /// Whether every use of each local lies within the block of its first.
    is_confined: base::SideTable<Local, bool>,
    /// Whether the open block has named `scope` yet.
    has_scope: bool,
    declared: base::SideTable<Local, bool>,
}

impl Place {
    /// Lines and scopes end with their block.
    pub fn forget(&mut self) {
        self.line = None;
        self.has_scope = false;
    }
}

/// Finds [`Place::is_confined`]. `open` holds the blocks around `block`, and `homes` the block of each local's first
/// use.
fn confine(
    function: &Function,
    block: Block,
    open: &mut Vec<Block>,
    homes: &mut HashMap<Local, Block>,
    is_confined: &mut base::SideTable<Local, bool>,
) {
    open.push(block);
    for &inst in &function[block] {
        for local in function.operands(inst).iter().filter_map(|operand| operand.as_local()) {
            is_confined[local] = homes.get(&local).is_none_or(|home| is_confined[local] && open.contains(home));
            homes.entry(local).or_insert(block);
        }
        for child in function.children(inst) {
            confine(function, child, open, homes, is_confined);
        }
    }
    open.pop();
}

/// `text` in pieces that each fit an instruction.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (piece, rest) = text.split_at(text.floor_char_boundary(LONGEST_STRING));
        text = rest;
        Some(piece).filter(|piece| !piece.is_empty())
    })
}

impl Writer<'_> {
    /// Whether the non-semantic instructions are being written.
    fn describes(&self) -> bool {
        self.debug.unit != 0
    }

    /// Says what the module was made from. It comes first, since it decides what [`Self::describes`] answers.
    pub fn sources(&mut self) {
        let mut origin = self.module.origin.clone();
        let sources = self.sources;
        // Validators from before 2023 refuse a module that names this language.
        if origin.language == spirv::SourceLanguage::WGSL {
            origin.language = spirv::SourceLanguage::Unknown;
        }
        let mut files: Vec<&base::File> = Vec::new();
        if self.options.debug != DebugInfo::None {
            files.extend(sources.files().map(|(_, file)| file));
        }
        if files.is_empty() && origin.language.0 != 0 {
            self.sections.names.push(S::Source, &[origin.language.0, origin.version], &[]);
        }
        for (number, file) in files.iter().enumerate() {
            let name = self.string(&file.name);
            if self.options.debug_without_text {
                self.sections
                    .names
                    .push(S::Source, &[origin.language.0, origin.version, name], &[]);
                continue;
            }
            // SPIR-V 1.0 has no instruction for the options, so they go in comments before the text.
            let noted = if number == 0 && self.version < Version::V1_1 {
                &origin.processes[..]
            } else {
                &[]
            };
            let mut text = String::new();
            for process in noted {
                text += &format!("// OpModuleProcessed {}\n", process.replace(['\n', '\r', '\\'], " "));
            }
            if !noted.is_empty() {
                text += "#line 1\n";
            }
            text += &file.text;
            self.source_text([origin.language.0, origin.version, name], &text);
        }
        for extension in &origin.extensions {
            self.sections.names.push_text(S::SourceExtension, &[], extension);
        }
        if self.options.debug != DebugInfo::None && self.version >= Version::V1_1 {
            for process in &origin.processes {
                self.sections.processes.push_text(S::ModuleProcessed, &[], process);
            }
        }
        // Where its extension is not allowed, the lines will have to do.
        let is_allowed = self.version >= Version::V1_6 || is_allowed(NON_SEMANTIC, self.options);
        if self.options.debug == DebugInfo::NonSemantic && is_allowed {
            self.describe_unit(&files, origin.language);
        }
    }

    /// Writes an `OpSource` with these operands, and as many continuations as `text` takes.
    fn source_text(&mut self, operands: [u32; 3], text: &str) {
        let mut pieces = pieces(text);
        self.sections
            .names
            .push_text(S::Source, &operands, pieces.next().unwrap_or_default());
        for piece in pieces {
            self.sections.names.push_text(S::SourceContinued, &[], piece);
        }
    }

    /// Starts the non-semantic description, unless there is no source to describe.
    fn describe_unit(&mut self, files: &[&base::File], language: spirv::SourceLanguage) {
        let Some(first) = files.first() else { return };
        for file in files {
            self.debug_source(&file.name, if self.options.debug_without_text { "" } else { &file.text });
        }
        let operands = [
            self.u32(DEBUG_INFO_VERSION),
            self.u32(DWARF_VERSION),
            self.debug_source(&first.name, ""),
            self.u32(language.0),
        ];
        self.debug.unit = self.describe(I::DebugCompilationUnit, &operands);
        self.debug.expression = self.describe(I::DebugExpression, &[]);
    }

    /// Writes a debug instruction among the declarations.
    fn describe(&mut self, instruction: I, operands: &[Id]) -> Id {
        let void = self.ty(Type::VOID);
        let set = self.import(I::SET);
        self.declare_value(S::ExtInst, void, &[&[set, instruction.0], operands].concat())
    }

    /// The id of a source file. Only the first call for a name gives it its `text`.
    fn debug_source(&mut self, name: &str, text: &str) -> Id {
        if let Some(&id) = self.debug.sources.get(name) {
            return id;
        }
        let strings: Vec<Id> = std::iter::once(name)
            .chain(pieces(text))
            .map(|text| self.string(text))
            .collect();
        let id = self.describe(I::DebugSource, &strings[..strings.len().min(2)]);
        for &more in strings.iter().skip(2) {
            self.describe(I::DebugSourceContinued, &[more]);
        }
        self.debug.sources.insert(name.into(), id);
        id
    }

    /// The source, line and column operands for `span`.
    fn debug_place(&mut self, span: Span) -> [Id; 3] {
        let first = self.sources.files().next().map_or("", |(_, file)| &file.name);
        let sources = self.sources;
        let mut place = self.sources.locate(span);
        // A place in a file whose text the module holds must lie in that text, whatever `#line` says.
        if let Some((said, written)) = place.as_ref().zip(sources.locate_as_written(span))
            && said.line != written.line
            && said.file == written.file
        {
            place = Some(written);
        }
        let (file, line, column) = place.map_or((first, 0, 0), |place| (place.file, place.line, place.column));
        [self.debug_source(file, ""), self.u32(line), self.u32(column)]
    }

    /// The id of the description of `ty`. A logical pointer is described as what it points to.
    fn debug_type(&mut self, ty: Type) -> Id {
        if let Some(&id) = self.debug.types.get(&ty) {
            return id;
        }
        let none = self.u32(0);
        let part = self.module.types.part(ty, 0).unwrap_or_default();
        let count = self.module.part_count(ty).unwrap_or(0);
        let (instruction, operands) = match self.module.types.get(ty) {
            TypeData::Void => return self.ty(ty),
            TypeData::Pointer(pointer) if self.module.types.is_logical_pointer(ty) => {
                return self.debug_type(pointer.pointee);
            }
            TypeData::Pointer(_) => return self.debug_type(Type::of(Scalar::U64)),
            TypeData::Scalar(scalar) => {
                const NAMES: [&str; 12] = [
                    "bool", "int8_t", "uint8_t", "int16_t", "uint16_t", "int", "uint", "int64_t", "uint64_t", "half",
                    "float", "double",
                ];
                let encoding = match scalar {
                    Scalar::Bool => ENCODING_BOOLEAN,
                    _ if scalar.is_float() => ENCODING_FLOAT,
                    _ if scalar.is_signed() => ENCODING_SIGNED,
                    _ => ENCODING_UNSIGNED,
                };
                (
                    I::DebugTypeBasic,
                    vec![self.string(NAMES[scalar as usize]), self.u32(scalar.bits()), self.u32(encoding), none],
                )
            }
            TypeData::Vector(..) => (I::DebugTypeVector, vec![self.debug_type(part), self.u32(count)]),
            TypeData::Matrix { .. } => (
                I::DebugTypeMatrix,
                vec![self.debug_type(part), self.u32(count), self.splat(Type::BOOL, true)],
            ),
            TypeData::Array { .. } => (I::DebugTypeArray, vec![self.debug_type(part), self.u32(count)]),
            _ => (I::DebugTypeComposite, self.debug_composite(ty)),
        };
        let id = self.describe(instruction, &operands);
        self.debug.types.insert(ty, id);
        id
    }

    /// The operands for a struct, or for an opaque type, whose linkage name starts with `@`.
    fn debug_composite(&mut self, ty: Type) -> Vec<Id> {
        let data = self.module.types.as_struct(ty).cloned();
        let place = self.debug_place(data.as_ref().map_or(Span::NONE, |data| data.span));
        let none = self.u32(0);
        let public = self.u32(FLAG_IS_PUBLIC);
        let spelling = match &data {
            Some(data) => data.name.as_str(),
            None if self.module.types.as_image(ty).is_some() => "@texture",
            None => "@handle",
        };
        let name = self.string(spelling.trim_start_matches('@'));
        let linkage = self.string(spelling);
        let tag = self.u32(TAG_STRUCTURE);
        let size = if data.is_some() { none } else { self.describe(I::DebugInfoNone, &[]) };
        let mut operands = [&[name, tag][..], &place, &[self.debug.unit, linkage, size, public]].concat();
        for member in data.iter().flat_map(|data| &data.members) {
            let head = [self.string(&member.name), self.debug_type(member.ty)];
            operands.push(self.describe(I::DebugTypeMember, &[&head[..], &place, &[none, none, public]].concat()));
        }
        operands
    }

    pub fn describe_global(&mut self, global: Global, id: Id) {
        if self.describes() {
            let data = self.module.globals[global].clone();
            let head = [self.string(&data.name), self.debug_type(data.ty)];
            let place = self.debug_place(data.span);
            let definition = self.u32(FLAG_IS_DEFINITION);
            self.describe(
                I::DebugGlobalVariable,
                &[&head[..], &place, &[self.debug.unit, head[0], id, definition]].concat(),
            );
        }
    }

    pub fn describe_entry_point(&mut self, entry: &EntryPoint) {
        if let Some(&function) = self.debug.functions.get(&entry.function) {
            let arguments = self.module.origin.processes.join(" ");
            let operands = [
                function,
                self.debug.unit,
                self.string(concat!("hachure ", env!("CARGO_PKG_VERSION"))),
                self.string(&arguments),
            ];
            self.describe(I::DebugEntryPoint, &operands);
        }
    }
}

impl Emitter<'_, '_> {
    /// Writes a debug instruction in the open block.
    fn note(&mut self, instruction: I, operands: &[Id]) {
        let set = self.w.import(I::SET);
        self.emit(S::ExtInst, Type::VOID, &[&[set, instruction.0], operands].concat());
    }

    /// Describes the function being written, and its parameters, at the start of its first block.
    pub fn describe_function(&mut self, handle: FunctionId) {
        if !self.w.describes() {
            return;
        }
        let function = self.function;
        let w = &mut *self.w;
        let public = w.u32(FLAG_IS_PUBLIC);
        let types = std::iter::once(function.result).chain(function.parameters.iter().map(|parameter| parameter.ty));
        let signature: Vec<Id> = std::iter::once(public).chain(types.map(|ty| w.debug_type(ty))).collect();
        let head = [w.string(&function.name), w.describe(I::DebugTypeFunction, &signature)];
        let place = w.debug_place(function.span);
        let id = w.describe(
            I::DebugFunction,
            &[&head[..], &place, &[w.debug.unit, head[0], public, place[1]]].concat(),
        );
        w.debug.functions.insert(handle, id);
        self.place.function = id;
        self.place.scope = id;
        self.place.has_scope = true;
        confine(
            function,
            function.body,
            &mut Vec::new(),
            &mut Default::default(),
            &mut self.place.is_confined,
        );
        self.note(I::DebugScope, &[id]);
        self.note(I::DebugFunctionDefinition, &[id, self.w.functions[handle]]);
        for (index, parameter) in function.parameters.iter().enumerate() {
            let variable =
                self.debug_variable(&parameter.name, parameter.ty, function.span, id, Some(index as u32 + 1));
            let is_place = self.w.module.types.is_logical_pointer(parameter.ty);
            let instruction = if is_place { I::DebugDeclare } else { I::DebugValue };
            self.note(instruction, &[variable, self.parameters[index], self.w.debug.expression]);
        }
    }

    /// Writes `insts`, which a construct holds, as a lexical block of their own.
    pub fn scoped(&mut self, insts: &[Inst]) {
        let outer = self.place.scope;
        if self.w.describes()
            && let Some(&first) = insts.first()
        {
            let place = self.w.debug_place(self.function.spans[first]);
            self.place.scope = self.w.describe(I::DebugLexicalBlock, &[&place[..], &[outer]].concat());
            self.place.has_scope = false;
        }
        self.insts(insts);
        if self.place.scope != outer {
            self.place.scope = outer;
            self.place.has_scope = false;
        }
    }

    /// Describes a local, or with an `argument` the parameter of that number, counted from 1.
    fn debug_variable(&mut self, name: &str, ty: Type, span: Span, scope: Id, argument: Option<u32>) -> Id {
        let w = &mut *self.w;
        let head = [w.string(name), w.debug_type(ty)];
        let place = w.debug_place(span);
        let local = w.u32(FLAG_IS_LOCAL);
        let argument = argument.map(|number| w.u32(number));
        w.describe(I::DebugLocalVariable, &[&head[..], &place, &[scope, local], argument.as_slice()].concat())
    }

    /// Says where `inst` came from, and declares the locals that it is the first to touch.
    #[inline]
    pub fn locate(&mut self, inst: Inst) {
        if self.w.options.debug == DebugInfo::None || self.w.options.debug_without_lines {
            return;
        }
        if self.w.describes() && !self.place.has_scope {
            self.place.has_scope = true;
            self.note(I::DebugScope, &[self.place.scope]);
        }
        self.note_line(self.function.spans[inst]);
        if self.w.describes() && self.function[inst].op != Op::Load {
            for &operand in self.function.operands(inst) {
                if let Value::Local(local) = self.function.root(operand) {
                    self.declare_local(local);
                }
            }
        }
    }

    /// Writes the line of `span`, unless the open block is on that line already.
    fn note_line(&mut self, span: Span) {
        let Some(location) = self.w.sources.locate(span) else { return };
        let file = self.w.string(location.file);
        if self.place.line == Some((file, location.line)) {
            return;
        }
        self.place.line = Some((file, location.line));
        self.code.push(S::Line, &[file, location.line, location.column], &[]);
        if self.w.describes() {
            let [source, line, column] = self.w.debug_place(span);
            self.note(I::DebugLine, &[source, line, line, column, column]);
        }
    }

    /// Tells the debugger of a local, once, if it has both a name and a variable.
    fn declare_local(&mut self, local: Local) {
        let data = &self.function.locals[local];
        if data.name.is_empty() || self.phis.promoted[local] || self.place.declared[local] {
            return;
        }
        self.place.declared[local] = true;
        let scope = if self.place.is_confined[local] {
            self.place.scope
        } else {
            self.place.function
        };
        let described = self.debug_variable(&data.name, data.ty, data.span, scope, None);
        let variable = self.variable(local);
        self.note(I::DebugDeclare, &[described, variable, self.w.debug.expression]);
    }
}
