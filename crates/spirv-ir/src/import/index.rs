//! One walk over the module, which notes where everything is.

use std::cell::OnceCell;

use base::{HashMap, Name, Result, Span, limits};
use ir::{Flags, Module};
use spirv::{Decoration, Instruction, Instructions, MemoryModel, Op, read_string};

use super::{malformed, split};

/// Stands for the member number of what decorates or names an id itself.
pub const WHOLE: u32 = u32::MAX;

/// One decoration of an id or a member.
#[derive(Clone, Copy)]
pub struct Decorated<'a> {
    /// An id, and a member of it or [`WHOLE`].
    target: (u32, u32),
    pub kind: Decoration,
    pub words: &'a [u32],
    /// Whether `words` are ids, and not literals.
    pub takes_ids: bool,
}

/// Where a function's instructions are.
pub struct FunctionText<'a> {
    pub header: Instruction<'a>,
    /// From its first parameter on.
    pub rest: Instructions<'a>,
}

impl<'a> FunctionText<'a> {
    /// Its parameters and its blocks.
    pub fn body(&self) -> impl Iterator<Item = Instruction<'a>> {
        self.rest.clone().take_while(|instruction| instruction.op != Op::FunctionEnd)
    }

    pub fn parameters(&self) -> impl Iterator<Item = Instruction<'a>> {
        let head = self.body().take_while(|instruction| instruction.op != Op::Label);
        head.filter(|instruction| instruction.op == Op::FunctionParameter)
    }
}

/// What is asked of nearly every id, kept where no search is needed to find it.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    pub flags: Flags,
    pub non_uniform: bool,
    pub named: bool,
    decorated: bool,
    /// One more than its place in [`Index::declarations`].
    declaration: u32,
}

/// The module's instructions by what they are for, so that they can be read in any order.
#[derive(Default)]
pub struct Index<'a> {
    marks: Vec<Marks>,
    names: HashMap<(u32, u32), &'a [u32]>,
    /// Sorted by target.
    decorations: Vec<Decorated<'a>>,
    /// The text of each `OpString`, and the name of each imported set.
    pub strings: HashMap<u32, Name>,
    /// Types, constants and variables, each with its id.
    pub declarations: Vec<(u32, Instruction<'a>)>,
    pub entry_points: Vec<Instruction<'a>>,
    pub modes: Vec<Instruction<'a>>,
    pub functions: Vec<FunctionText<'a>>,
    pub has_directed_rounding: bool,
    /// The type of each value. Few modules ask.
    result_types: OnceCell<HashMap<u32, u32>>,
}

impl<'a> Index<'a> {
    /// Also gives `module` its capabilities, extensions, memory model and origin.
    pub fn new(binary: &'a spirv::Module, module: &mut Module) -> Result<Self> {
        let mut index = Index { marks: vec![Marks::default(); binary.header.bound as usize], ..Index::default() };
        index.names.reserve(48);
        index.decorations.reserve(64);
        index.declarations.reserve(96);
        let mut instructions = binary.instructions();
        let mut has_memory_model = false;
        let mut groups = Vec::new();
        while let Some(instruction) = instructions.next() {
            let words = instruction.operands;
            match instruction.op {
                Op::Capability => module.capabilities.push(spirv::Capability(split::<1>(words)?.0[0])),
                Op::Extension => module.extensions.push(read_string(words)?.0),
                Op::MemoryModel => {
                    let model = MemoryModel(split::<2>(words)?.0[1]);
                    if model == MemoryModel::OpenCL {
                        return Err(base::Diagnostic::unsupported(Span::NONE, "translating an OpenCL kernel"));
                    }
                    has_memory_model = true;
                    module.vulkan_memory_model = model == MemoryModel::Vulkan;
                }
                Op::Source => {
                    let [language, version] = split(words)?.0;
                    module.origin.language = spirv::SourceLanguage(language);
                    module.origin.version = version;
                }
                Op::Function => {
                    index
                        .functions
                        .push(FunctionText { header: instruction, rest: instructions.clone() });
                    instructions
                        .find(|next| next.op == Op::FunctionEnd)
                        .ok_or_else(|| malformed("a function has no end"))?;
                }
                Op::GroupDecorate | Op::GroupMemberDecorate => groups.push(instruction),
                _ => index.note(instruction)?,
            }
        }
        index.decorations.sort_by_key(|decorated| decorated.target);
        if !groups.is_empty() {
            index.apply_groups(&groups)?;
        }
        if has_memory_model {
            Ok(index)
        } else {
            Err(malformed("it has no OpMemoryModel"))
        }
    }

    /// Files an instruction from outside functions.
    fn note(&mut self, instruction: Instruction<'a>) -> Result<()> {
        let op = instruction.op;
        let words = instruction.operands;
        match op {
            Op::EntryPoint => self.entry_points.push(instruction),
            Op::ExecutionMode | Op::ExecutionModeId => self.modes.push(instruction),
            Op::String | Op::ExtInstImport => {
                let ([id], text) = split(words)?;
                self.strings.insert(id, read_string(text)?.0);
            }
            Op::Name => {
                let ([id], text) = split(words)?;
                self.mark(id)?.named = true;
                self.names.insert((id, WHOLE), text);
            }
            Op::MemberName => {
                let ([id, member], text) = split(words)?;
                self.names.insert((id, member), text);
            }
            Op::Decorate | Op::DecorateId | Op::DecorateString => {
                let ([id, kind], words) = split(words)?;
                self.decorate(Decorated {
                    target: (id, WHOLE),
                    kind: Decoration(kind),
                    words,
                    takes_ids: op == Op::DecorateId,
                })?;
            }
            Op::MemberDecorate | Op::MemberDecorateString | Op::MemberDecorateIdEXT => {
                let ([id, member, kind], words) = split(words)?;
                let takes_ids = op == Op::MemberDecorateIdEXT;
                self.decorate(Decorated { target: (id, member), kind: Decoration(kind), words, takes_ids })?;
            }
            Op::Nop | Op::Line | Op::NoLine | Op::SourceContinued | Op::SourceExtension | Op::ModuleProcessed => {}
            // Outside functions, an extended instruction has no meaning for the program.
            Op::DecorationGroup | Op::TypeForwardPointer | Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {}
            _ => {
                let entry = op
                    .entry()
                    .filter(|entry| entry.has_result())
                    .ok_or_else(|| super::unsupported(instruction))?;
                let id = if entry.has_result_type() {
                    split::<2>(words)?.0[1]
                } else {
                    split::<1>(words)?.0[0]
                };
                self.declarations.push((id, instruction));
                let place = self.declarations.len() as u32;
                if std::mem::replace(&mut self.mark(id)?.declaration, place) != 0 {
                    return Err(malformed(format!("%{id} is defined twice")));
                }
            }
        }
        Ok(())
    }

    fn mark(&mut self, id: u32) -> Result<&mut Marks> {
        self.marks
            .get_mut(id as usize)
            .ok_or_else(|| malformed(format!("%{id} is beyond the id bound")))
    }

    /// Copies the decorations of each group to the ids and members that it is applied to.
    fn apply_groups(&mut self, uses: &[Instruction<'a>]) -> Result<()> {
        let mut copies = Vec::new();
        for instruction in uses {
            let ([group], targets) = split(instruction.operands)?;
            for target in targets.chunks(if instruction.op == Op::GroupDecorate { 1 } else { 2 }) {
                let target = (target[0], target.get(1).copied().unwrap_or(WHOLE));
                let shared = self.marks(group);
                copies.extend(
                    self.decorations(group, WHOLE)
                        .iter()
                        .map(|&decorated| Decorated { target, ..decorated }),
                );
                limits::EXPANDED_PARTS.check(copies.len(), Span::NONE)?;
                let marks = self.mark(target.0)?;
                marks.flags |= shared.flags;
                marks.non_uniform |= shared.non_uniform;
            }
        }
        for copy in copies {
            self.decorate(copy)?;
        }
        self.decorations.sort_by_key(|decorated| decorated.target);
        Ok(())
    }

    /// Files a decoration. Those that the IR keeps on instructions become [`Marks`] instead.
    fn decorate(&mut self, decorated: Decorated<'a>) -> Result<()> {
        let (id, member) = decorated.target;
        if let (Decoration::Offset | Decoration::ArrayStride | Decoration::MatrixStride, &[bytes, ..]) =
            (decorated.kind, decorated.words)
        {
            limits::TYPE_BYTES.check(bytes as usize, Span::NONE)?;
        }
        let marks = self.mark(id)?;
        match decorated.kind {
            Decoration::RelaxedPrecision if member == WHOLE => marks.flags |= Flags::RELAXED,
            Decoration::NoContraction if member == WHOLE => marks.flags |= Flags::PRECISE,
            // The IR knows only all the freedoms of fast math, or none.
            Decoration::FPFastMathMode if member == WHOLE => {
                const ALL_FREEDOMS: u32 = 0x7000f;
                if decorated.words.first().is_some_and(|mask| mask & ALL_FREEDOMS != ALL_FREEDOMS) {
                    marks.flags |= Flags::PRECISE;
                }
            }
            Decoration::FPRoundingMode => {
                self.has_directed_rounding |= decorated.words != [spirv::FPRoundingMode::RTE.0];
            }
            Decoration::NonUniform => marks.non_uniform = true,
            _ => {
                marks.decorated = true;
                self.decorations.push(decorated);
            }
        }
        Ok(())
    }

    pub fn bound(&self) -> usize {
        self.marks.len()
    }

    pub fn marks(&self, id: u32) -> Marks {
        self.marks.get(id as usize).copied().unwrap_or_default()
    }

    pub fn declaration(&self, id: u32) -> Result<Instruction<'a>> {
        let place = self.marks(id).declaration.checked_sub(1);
        place
            .map(|place| self.declarations[place as usize].1)
            .ok_or_else(|| malformed(format!("%{id} is not declared")))
    }

    /// The id of the type of the value `id`, which says more than the IR's type if it is a pointer or an array.
    pub fn type_of(&self, id: u32) -> Result<u32> {
        let types = self.result_types.get_or_init(|| {
            let declarations = self.declarations.iter().map(|&(_, instruction)| instruction);
            let mut types = HashMap::default();
            for instruction in declarations.chain(self.functions.iter().flat_map(FunctionText::body)) {
                if instruction.op.entry().is_some_and(|entry| entry.has_result_type())
                    && let &[ty, id, ..] = instruction.operands
                {
                    types.insert(id, ty);
                }
            }
            types
        });
        types
            .get(&id)
            .copied()
            .ok_or_else(|| malformed(format!("%{id} is not a value")))
    }

    /// Empty if there is none, or if it is not proper text.
    pub fn name(&self, id: u32, member: u32) -> Name {
        self.names
            .get(&(id, member))
            .and_then(|words| read_string(words).ok())
            .unwrap_or_default()
            .0
    }

    pub fn decorations(&self, id: u32, member: u32) -> &[Decorated<'a>] {
        let all = if self.marks(id).decorated { &self.decorations[..] } else { &[] };
        let rest = &all[all.partition_point(|found| found.target < (id, member))..];
        &rest[..rest.iter().take_while(|found| found.target == (id, member)).count()]
    }

    /// The first operand of a decoration; 0 if it has none.
    pub fn decoration(&self, id: u32, member: u32, kind: Decoration) -> Option<u32> {
        let found = self.decorations(id, member).iter().find(|found| found.kind == kind)?;
        Some(found.words.first().copied().unwrap_or(0))
    }

    /// The id of a type with its array dimensions taken off.
    pub fn innermost(&self, mut id: u32) -> u32 {
        for _ in 0..base::limits::TYPE_DEPTH.max {
            match self.declaration(id) {
                Ok(Instruction { op: Op::TypeArray | Op::TypeRuntimeArray, operands: &[_, element, ..] }) => {
                    id = element
                }
                _ => break,
            }
        }
        id
    }
}
