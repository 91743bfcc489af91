//! Writes the IR as SPIR-V, with the capabilities and extensions that it turns out to need.
//!
//! The module is first lowered to what SPIR-V has instructions for. A [`Writer`] then declares its globals, has an
//! emitter write each function, and adds the entry points. Whatever is written notes its requirements on the way.

mod constants;
mod debug;
mod flow;
mod globals;
mod heap;
mod image;
mod instruction;
mod limits;
mod liveness;
mod lower;
mod memory;
mod phis;
mod requirements;
mod sections;
mod stepping;
mod types;

use base::{Diagnostic, HashMap, Name, Result, SideTable, SourceMap, Span};
use ir::{Const, FunctionId, Global, Module};
use spirv::{Capability, Decoration, Header, Op, Version};

use self::requirements::Requirements;
pub use self::requirements::is_allowed;
use self::sections::{Section, Sections};
use crate::{Environment, Options};

/// What becomes of locals that are only ever loaded and stored whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Locals {
    /// They stay variables, which a debugger can show.
    Variables,
    Phis,
}

/// Without an `environment`, the module gets the oldest version that has all that it uses.
pub fn export(
    mut module: Module,
    sources: &SourceMap,
    environment: Option<Environment>,
    options: &Options,
    locals: Locals,
    warnings: &mut Vec<Diagnostic>,
) -> Result<spirv::Module> {
    lower::lower(&mut module)?;
    let order = module.callees_first(module.roots())?;
    limits::check(&module, &order)?;
    let mut version = environment.map_or(Version::V1_0, Environment::version);
    // What is written depends on the version, and the version needed on what is written. Each round raises it.
    loop {
        let mut writer = Writer::new(&mut module, sources, options, version, locals);
        writer.module(&order);
        match writer.requirements.resolve(version, options)? {
            Ok(declarations) => {
                warnings.append(&mut writer.warnings);
                return writer.finish(&declarations);
            }
            Err(shortfall) if environment.is_none() => version = shortfall.version,
            Err(shortfall) => return Err(shortfall.into_error(version)),
        }
    }
}

/// No id is 0, so in a table that stands for one that has not been given yet.
type Id = u32;

/// Writes one module. Types, constants, strings and imports are declared when their id is first asked for.
struct Writer<'a> {
    module: &'a mut Module,
    sources: &'a SourceMap,
    options: &'a Options,
    version: Version,
    locals: Locals,
    /// The next id.
    bound: Id,
    sections: Sections,
    requirements: Requirements,
    types: types::TypeIds,
    constants: SideTable<Const, Id>,
    /// Constants of types that carry a layout.
    laid_out_constants: HashMap<(Const, Id), Id>,
    globals: SideTable<Global, Id>,
    functions: SideTable<FunctionId, Id>,
    imports: Vec<(Name, Id)>,
    strings: HashMap<Name, Id>,
    heaps: heap::HeapIds,
    debug: debug::DebugIds,
    warnings: Vec<Diagnostic>,
}

impl<'a> Writer<'a> {
    fn new(
        module: &'a mut Module,
        sources: &'a SourceMap,
        options: &'a Options,
        version: Version,
        locals: Locals,
    ) -> Self {
        Self {
            requirements: Requirements::new(module),
            types: types::TypeIds::new(module, version),
            constants: SideTable::with_len(module.constants().len()),
            globals: SideTable::with_len(module.globals.bound()),
            module,
            sources,
            options,
            version,
            locals,
            bound: 1,
            sections: Sections::default(),
            laid_out_constants: HashMap::default(),
            functions: SideTable::default(),
            imports: Vec::new(),
            strings: HashMap::default(),
            heaps: heap::HeapIds::default(),
            debug: debug::DebugIds::default(),
            warnings: Vec::new(),
        }
    }

    /// Fills the sections. `order` holds the functions to write, callees first.
    fn module(&mut self, order: &[FunctionId]) {
        for &function in order {
            self.functions[function] = self.fresh();
        }
        self.sources();
        // An application may set a specialization constant whether or not the code uses it.
        for constant in self.module.constants() {
            if matches!(self.module[constant].kind, ir::ConstKind::Specialization(_))
                && self.module.constant_names.contains_key(&constant)
            {
                self.constant(constant);
            }
        }
        for global in self.module.globals.handles() {
            self.requirements.span = self.module.globals[global].span;
            self.global(global);
        }
        // Asked first, since a function that is taken out forgets what it mentions.
        let used_by = |function| {
            self.module
                .globals_used(self.module.callees_first([function]).unwrap_or_default())
        };
        let used: Vec<_> = self.module.entry_points.iter().map(|entry| used_by(entry.function)).collect();
        for &id in order {
            let function = self.module.functions[id].take();
            flow::write_function(self, id, &function);
            self.module.functions[id] = function;
        }
        self.requirements.span = Span::NONE;
        for (entry, used) in self.module.entry_points.clone().iter().zip(used) {
            self.entry_point(entry, used);
        }
        if self.module.entry_points.is_empty() {
            self.requirements.capability(Capability::Linkage);
        }
    }

    fn finish(self, declarations: &requirements::Declarations) -> Result<spirv::Module> {
        base::limits::ID_BOUND.check(self.bound as usize, Span::NONE)?;
        let header = Header { version: self.version, generator: 0, bound: self.bound, schema: 0 };
        spirv::Module::new(header, self.sections.join(declarations)).map_err(|_| {
            Diagnostic::error(Span::NONE, "an instruction needs more than the 65535 words that SPIR-V allows")
        })
    }

    fn fresh(&mut self) -> Id {
        self.bound += 1;
        self.bound - 1
    }

    fn name(&mut self, id: Id, name: &str) {
        if !name.is_empty() && !self.options.strip_names {
            self.sections.names.push_text(Op::Name, &[id], name);
        }
    }

    /// Decorates an id, or with two numbers in `target` a member.
    fn decorate(&mut self, target: &[u32], decoration: Decoration, words: &[u32]) {
        let entry = decoration.entry();
        let takes_text = entry
            .is_some_and(|entry| entry.operands().len() == 1 && entry.operands()[0].kind == spirv::Kind::LiteralString);
        let op = match (target.len(), takes_text) {
            (1, false) => Op::Decorate,
            (1, true) => Op::DecorateString,
            (_, false) => Op::MemberDecorate,
            (_, true) => Op::MemberDecorateString,
        };
        self.requirements.op(op);
        self.requirements.entry(entry);
        match *target {
            [id, member] => self.sections.annotations.push(op, &[id, member, decoration.0], words),
            _ => self.sections.annotations.push(op, &[target[0], decoration.0], words),
        }
    }

    /// The id of an extended instruction set.
    fn import(&mut self, set: &str) -> Id {
        if let Some(&(_, id)) = self.imports.iter().find(|(name, _)| name == set) {
            return id;
        }
        let id = self.fresh();
        self.sections.imports.push_text(Op::ExtInstImport, &[id], set);
        self.imports.push((set.into(), id));
        if set.starts_with("NonSemantic.") && self.version < Version::V1_6 {
            self.requirements.extension(requirements::NON_SEMANTIC);
        } else if set.starts_with("SPV_") {
            self.requirements.extension(set);
        }
        id
    }

    /// The id of an `OpString`.
    fn string(&mut self, text: &str) -> Id {
        if let Some(&id) = self.strings.get(text) {
            return id;
        }
        let id = self.fresh();
        self.sections.strings.push_text(Op::String, &[id], text);
        self.strings.insert(text.into(), id);
        id
    }
}
