//! A SPIR-V module, with what callers edit taken out of its words.

use std::collections::{BTreeMap, HashMap};

use hachure::text::Binding;
use spirv::{Decoration, ExecutionMode, ExecutionModel, Instruction, Op, StorageClass, Version, push_string};

pub type Id = u32;

/// An id, or a member of a struct.
pub type Target = (Id, Option<u32>);

#[derive(Clone)]
pub struct Decorated {
    pub kind: Decoration,
    /// `OpDecorate`, `OpDecorateId` or `OpDecorateString`, even for a member.
    pub form: Op,
    pub words: Vec<u32>,
    /// Where those words are in the module as it came.
    pub offset: Option<u32>,
}

#[derive(Clone)]
pub struct Mode {
    pub kind: ExecutionMode,
    pub takes_ids: bool,
    pub words: Vec<u32>,
}

#[derive(Clone)]
pub struct EntryPoint {
    pub model: ExecutionModel,
    pub function: Id,
    pub name: String,
    pub interface: Vec<Id>,
    pub modes: Vec<Mode>,
}

/// An instruction with all its operands.
pub type Owned = (Op, Vec<u32>);

#[derive(Clone, Copy)]
pub struct Variable {
    pub id: Id,
    /// A pointer.
    pub ty: Id,
    pub storage: StorageClass,
    pub is_initialized: bool,
}

#[derive(Clone, Default)]
pub struct Module {
    version: u32,
    /// The ids from here on are the library's own. They are reflected, and not compiled.
    first_added: Id,
    pub bound: Id,
    /// What stands before the entry points.
    pub preamble: Vec<Owned>,
    /// At least one.
    pub entry_points: Vec<EntryPoint>,
    pub sources: Vec<Owned>,
    pub names: BTreeMap<Target, String>,
    pub decorations: BTreeMap<Target, Vec<Decorated>>,
    /// Types, constants and global variables.
    pub declarations: Vec<Owned>,
    own_declarations: usize,
    places: HashMap<Id, usize>,
    /// The functions, as they came.
    pub code: Option<spirv::Module>,
}

pub fn string(words: &[u32]) -> String {
    spirv::read_string(words).map(|(text, _)| text.to_string()).unwrap_or_default()
}

pub fn string_words(text: &str) -> Vec<u32> {
    let mut words = Vec::new();
    push_string(&mut words, text);
    words
}

impl Module {
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let binary = spirv::Module::from_bytes(bytes).map_err(|error| error.message.to_string())?;
        let mut module = Self { version: binary.header.version.word(), bound: binary.header.bound, ..Self::default() };
        let mut offset = 5;
        for instruction in binary.instructions().take_while(|it| it.op != Op::Function) {
            offset += 1 + instruction.operands.len() as u32;
            module
                .add(instruction, offset)
                .ok_or_else(|| format!("malformed SPIR-V: {} lacks operands", instruction.op))?;
        }
        if module.entry_points.is_empty() {
            return Err("the module has no entry point".into());
        }
        module.first_added = module.bound;
        module.own_declarations = module.declarations.len();
        module.code = Some(binary);
        Ok(module)
    }

    /// Takes an instruction that stands before the functions, and ends at the word `end`.
    fn add(&mut self, Instruction { op, operands }: Instruction<'_>, end: u32) -> Option<()> {
        let mut decorate = |target, form, kind: &u32, words: &[u32]| {
            let offset = (!words.is_empty()).then(|| end - words.len() as u32);
            let decorated = Decorated { kind: Decoration(*kind), form, words: words.into(), offset };
            self.decorations.entry(target).or_default().push(decorated);
        };
        match (op, operands) {
            (Op::Capability | Op::Extension | Op::ExtInstImport | Op::MemoryModel, _) => {
                self.preamble.push((op, operands.into()))
            }
            (Op::String | Op::Source | Op::SourceContinued | Op::SourceExtension, _) => {
                self.sources.push((op, operands.into()))
            }
            (Op::ModuleProcessed | Op::DecorationGroup, _) => {}
            (Op::EntryPoint, &[model, function, ref rest @ ..]) => {
                let (name, length) = spirv::read_string(rest).ok()?;
                let (model, name, interface) = (ExecutionModel(model), name.to_string(), rest[length..].into());
                self.entry_points
                    .push(EntryPoint { model, function, name, interface, modes: Vec::new() });
            }
            (Op::ExecutionMode | Op::ExecutionModeId, &[function, kind, ref words @ ..]) => {
                for entry in self.entry_points.iter_mut().filter(|entry| entry.function == function) {
                    entry.modes.push(Mode {
                        kind: ExecutionMode(kind),
                        takes_ids: op == Op::ExecutionModeId,
                        words: words.into(),
                    });
                }
            }
            (Op::Name, [id, name @ ..]) => _ = self.names.insert((*id, None), string(name)),
            (Op::MemberName, [id, member, name @ ..]) => _ = self.names.insert((*id, Some(*member)), string(name)),
            (Op::Decorate | Op::DecorateId | Op::DecorateString, [id, kind, words @ ..]) => {
                decorate((*id, None), op, kind, words)
            }
            (Op::MemberDecorate, [id, member, kind, words @ ..]) => {
                decorate((*id, Some(*member)), Op::Decorate, kind, words)
            }
            (Op::MemberDecorateString, [id, member, kind, words @ ..]) => {
                decorate((*id, Some(*member)), Op::DecorateString, kind, words)
            }
            (Op::GroupDecorate, [group, ids @ ..]) => self.apply_group(*group, ids.iter().map(|&id| (id, None))),
            (Op::GroupMemberDecorate, [group, pairs @ ..]) => {
                self.apply_group(*group, pairs.as_chunks().0.iter().map(|&[id, member]| (id, Some(member))));
            }
            _ => {
                if let Some(entry) = op.entry().filter(|entry| entry.has_result()) {
                    self.places
                        .insert(*operands.get(usize::from(entry.has_result_type()))?, self.declarations.len());
                }
                self.declarations.push((op, operands.into()));
            }
        }
        Some(())
    }

    fn apply_group(&mut self, group: Id, targets: impl Iterator<Item = Target>) {
        let shared = self.decorations.get(&(group, None)).cloned().unwrap_or_default();
        for target in targets {
            let own = self.decorations.entry(target).or_default();
            for decorated in &shared {
                if own.iter().all(|it| it.kind != decorated.kind) {
                    own.push(decorated.clone());
                }
            }
        }
    }

    /// An id for something that only the library knows of. It may be given a name and decorations.
    pub fn fresh_id(&mut self) -> Id {
        self.bound += 1;
        self.bound - 1
    }

    pub fn is_added(&self, id: Id) -> bool {
        id >= self.first_added
    }

    pub fn add_type(&mut self, op: Op, operands: &[u32]) -> Id {
        let id = self.fresh_id();
        self.places.insert(id, self.declarations.len());
        self.declarations.push((op, [&[id], operands].concat()));
        id
    }

    /// Adds a variable that holds images or samplers.
    pub fn add_handle(&mut self, held: Id) -> Id {
        let storage = StorageClass::UniformConstant.0;
        let (pointer, id) = (self.add_type(Op::TypePointer, &[storage, held]), self.fresh_id());
        self.places.insert(id, self.declarations.len());
        self.declarations.push((Op::Variable, vec![pointer, id, storage]));
        id
    }

    /// Whether an entry point lists every global that it uses, and not only its inputs and outputs.
    pub fn lists_all_globals(&self) -> bool {
        self.version >= Version::V1_4.word()
    }

    /// The instruction that declares `id`, or `OpNop`.
    pub fn declaration(&self, id: Id) -> (Op, &[u32]) {
        self.places
            .get(&id)
            .map_or((Op::Nop, &[]), |&at| (self.declarations[at].0, &self.declarations[at].1))
    }

    pub fn declaration_mut(&mut self, id: Id) -> Option<&mut Owned> {
        Some(&mut self.declarations[*self.places.get(&id)?])
    }

    pub fn variable(&self, id: Id) -> Option<Variable> {
        let (Op::Variable, &[ty, _, storage, ref initializer @ ..]) = self.declaration(id) else { return None };
        Some(Variable { id, ty, storage: StorageClass(storage), is_initialized: !initializer.is_empty() })
    }

    pub fn variables(&self) -> impl Iterator<Item = Variable> {
        let declared = self.declarations.iter().filter(|it| it.0 == Op::Variable);
        declared.filter_map(|(_, operands)| self.variable(operands[1]))
    }

    pub fn name(&self, target: Target) -> &str {
        self.names.get(&target).map_or("", String::as_str)
    }

    pub fn decoration(&self, target: Target, kind: Decoration) -> Option<&Decorated> {
        self.decorations.get(&target)?.iter().find(|it| it.kind == kind)
    }

    pub fn has(&self, target: Target, kind: Decoration) -> bool {
        self.decoration(target, kind).is_some()
    }

    pub fn number(&self, target: Target, kind: Decoration) -> Option<u32> {
        self.decoration(target, kind)?.words.first().copied()
    }

    /// The set and the binding of a variable, if it has either.
    pub fn binding(&self, id: Id) -> Option<Binding> {
        let [set, binding] = [Decoration::DescriptorSet, Decoration::Binding].map(|kind| self.number((id, None), kind));
        if set.is_none() && binding.is_none() {
            return None;
        }
        Some(Binding { set: set.unwrap_or(0), binding: binding.unwrap_or(0) })
    }

    /// The module with its edits, and only one entry point.
    pub fn to_bytes(&self, entry: &EntryPoint) -> Result<Vec<u8>, String> {
        let mut words = vec![spirv::MAGIC, self.version, 0, self.bound, 0];
        let mut longest = 0;
        let mut push = |op: Op, parts: &[&[u32]]| {
            let length = 1 + parts.iter().map(|part| part.len()).sum::<usize>();
            longest = length.max(longest);
            words.push((length as u32) << 16 | op.0);
            words.extend(parts.iter().copied().flatten());
        };
        for (op, operands) in &self.preamble {
            push(*op, &[operands]);
        }
        push(
            Op::EntryPoint,
            &[&[entry.model.0, entry.function], &string_words(&entry.name), &entry.interface],
        );
        for mode in &entry.modes {
            let op = if mode.takes_ids { Op::ExecutionModeId } else { Op::ExecutionMode };
            push(op, &[&[entry.function, mode.kind.0], &mode.words]);
        }
        for (op, operands) in &self.sources {
            push(*op, &[operands]);
        }
        for (&(id, member), name) in &self.names {
            push(
                if member.is_some() { Op::MemberName } else { Op::Name },
                &[&[id], member.as_slice(), &string_words(name)],
            );
        }
        for (&(id, member), all) in &self.decorations {
            for decorated in all {
                let op = match (member, decorated.form) {
                    (None, form) => form,
                    (_, Op::DecorateString) => Op::MemberDecorateString,
                    _ => Op::MemberDecorate,
                };
                push(op, &[&[id], member.as_slice(), &[decorated.kind.0], &decorated.words]);
            }
        }
        for (op, operands) in &self.declarations[..self.own_declarations] {
            push(*op, &[operands]);
        }
        for instruction in self.functions() {
            push(instruction.op, &[instruction.operands]);
        }
        if longest > u16::MAX.into() {
            return Err("a name is longer than SPIR-V allows".into());
        }
        Ok(words.iter().flat_map(|word| word.to_le_bytes()).collect())
    }

    /// The instructions of all the functions.
    pub fn functions(&self) -> impl Iterator<Item = Instruction<'_>> {
        self.code
            .iter()
            .flat_map(|binary| binary.instructions())
            .skip_while(|it| it.op != Op::Function)
    }
}
