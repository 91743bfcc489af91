//! Source text and lines, and NonSemantic.Shader.DebugInfo.100 for debuggers that step through the source.

use base::{HashMap, Name, Span};
use ir::{Call, EntryPoint, Global, Prototype, Scalar, Type, TypeData};
use spirv::{DebugInfo as I, Op as S, Version};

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
    pub expression: Id,
    sources: HashMap<Name, Id>,
    types: HashMap<Type, Id>,
    functions: HashMap<Prototype, Id>,
    calls: HashMap<Call, Id>,
    /// By their operands, so that all the inlined copies and the parts of a variable are one.
    variables: HashMap<Vec<Id>, Id>,
}

/// A function or a lexical block, and the call of it if that has been inlined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Scope {
    pub id: Id,
    pub inlined_at: Option<Id>,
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
    pub fn describes(&self) -> bool {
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
    pub fn describe(&mut self, instruction: I, operands: &[Id]) -> Id {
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
    pub fn debug_place(&mut self, span: Span) -> [Id; 3] {
        let first = self.sources.files().next().map_or("", |(_, file)| &file.name);
        let sources = self.sources;
        let mut place = sources.locate(span);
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
                let name = if scalar == Scalar::F16 { "half" } else { scalar.glsl_name() };
                let encoding = match scalar {
                    Scalar::Bool => ENCODING_BOOLEAN,
                    _ if scalar.is_float() => ENCODING_FLOAT,
                    _ if scalar.is_signed() => ENCODING_SIGNED,
                    _ => ENCODING_UNSIGNED,
                };
                (
                    I::DebugTypeBasic,
                    vec![self.string(name), self.u32(scalar.bits()), self.u32(encoding), none],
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

    /// The id of the description of a function.
    pub fn debug_function(&mut self, prototype: &Prototype) -> Id {
        if let Some(&id) = self.debug.functions.get(prototype) {
            return id;
        }
        let public = self.u32(FLAG_IS_PUBLIC);
        let mut signature = vec![public];
        signature.extend(prototype.types.iter().map(|&ty| self.debug_type(ty)));
        let head = [self.string(&prototype.name), self.describe(I::DebugTypeFunction, &signature)];
        let place = self.debug_place(prototype.span);
        let tail = [self.debug.unit, head[0], public, place[1]];
        let id = self.describe(I::DebugFunction, &[&head[..], &place, &tail].concat());
        self.debug.functions.insert(prototype.clone(), id);
        id
    }

    /// Where the code at `span` belongs: to `own`, the scope of the function being written, or to an inlined call.
    pub fn debug_scope(&mut self, span: Span, own: Id) -> Scope {
        let Some((call, provenance)) = Call::of(span).zip(self.module.provenance.as_ref()) else {
            return Scope { id: own, inlined_at: None };
        };
        let data = provenance.calls[call].clone();
        let id = self.debug_function(&data.callee);
        if !self.debug.calls.contains_key(&call) {
            let caller = self.debug_scope(data.span, own);
            let [_, line, _] = self.debug_place(data.span);
            let site = self.describe(I::DebugInlinedAt, &[&[line, caller.id], caller.inlined_at.as_slice()].concat());
            self.debug.calls.insert(call, site);
        }
        Scope { id, inlined_at: Some(self.debug.calls[&call]) }
    }

    /// The id of a local, or with an `argument` of the parameter of that number, counted from 1.
    pub fn debug_variable(&mut self, name: &str, ty: Type, span: Span, scope: Id, argument: Option<u32>) -> Id {
        let mut operands = vec![self.string(name), self.debug_type(ty)];
        operands.extend(self.debug_place(span));
        operands.extend([scope, self.u32(FLAG_IS_LOCAL)]);
        operands.extend(argument.map(|number| self.u32(number)));
        if let Some(&id) = self.debug.variables.get(&operands) {
            return id;
        }
        let id = self.describe(I::DebugLocalVariable, &operands);
        self.debug.variables.insert(operands, id);
        id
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
        if let Some(&function) = self.debug.functions.get(&Prototype::of(&self.module.functions[entry.function])) {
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
