//! Types each declaration and emits its IR, in one visit.
//!
//! There is no evaluator of constant expressions: the builder folds whatever it is given, and a [`Phase`] says whether
//! the language counts the result as constant. Abstract numbers are the IR's widest scalars until something converts
//! them.

pub mod attribute;
mod bindings;
mod call;
mod construct;
pub mod convert;
mod entry;
mod expression;
mod function;
mod global;
mod index;
mod interface;
pub mod mesh;
pub mod operator;
mod predeclared;
mod specializable;
mod statement;
mod type_name;
mod workgroup;

use base::{Diagnostic, Diagnostics, Fix, HashSet, Result, Severity, SideTable, Span, Symbol};
use ir::{Access, Builder, FunctionId, Global, Lanes, Module, Space, Stage, Value};

use crate::analysis::{alias, uniformity};
use crate::syntax::tree::{Decl, DeclarationKind, Extension, Local, Tree};
use crate::types::{Ty, Types};

/// The earliest time at which a value is known.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Const,
    Override,
    Runtime,
}

/// A checked expression. With a `view` it is a reference, and `value` is the pointer to a `ty`.
#[derive(Clone, Copy)]
pub struct Operand {
    pub value: Value,
    pub ty: Ty,
    pub phase: Phase,
    pub view: Option<View>,
    pub span: Span,
}

impl Operand {
    pub fn new(value: Value, ty: Ty, phase: Phase, span: Span) -> Self {
        Self { value, ty, phase, view: None, span }
    }

    fn reference(pointer: Value, ty: Ty, space: Space, access: Access, span: Span) -> Self {
        Self { view: Some(View { space, access, part: Part::Whole }), ..Self::new(pointer, ty, Phase::Runtime, span) }
    }
}

/// The phase of an operation on `operands`.
pub fn latest(operands: &[Operand]) -> Phase {
    operands.iter().map(|operand| operand.phase).max().unwrap_or(Phase::Const)
}

/// The memory that a reference is into, and how much of what its pointer points to it means.
#[derive(Clone, Copy)]
pub struct View {
    space: Space,
    access: Access,
    part: Part,
}

/// How much of what its pointer points to a reference means.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Whole,
    /// One lane of a vector, whose address cannot be taken.
    Lane,
    /// These lanes of the vector that the pointer points to.
    Swizzle(Lanes),
}

/// What a module-scope declaration turned out to be.
#[derive(Clone, Default)]
enum Meaning {
    /// It is not checked yet, or it is wrong. Its uses fail without another message.
    #[default]
    Unknown,
    Type(Ty),
    Value(Operand),
    Variable(Variable),
    Function(function::Signature),
}

/// A module-scope variable. `ty` is the type in the source, which for a buffer may lack the struct around it.
#[derive(Clone, Copy)]
struct Variable {
    global: Global,
    ty: Ty,
    space: Space,
    access: Access,
    /// [`Phase::Override`] for an override that SPIR-V cannot work out as a constant.
    phase: Phase,
    /// Stores its first value, if that is not a constant.
    initializer: Option<FunctionId>,
}

pub const WITH_WORKGROUPS: &[Stage] = &[Stage::Compute, Stage::Task, Stage::Mesh];
/// The stages that may write to resources, which are also those with subgroups.
pub const WITH_WRITES: &[Stage] = &[Stage::Compute, Stage::Task, Stage::Mesh, Stage::Fragment];

/// Something in a declaration that only some stages allow.
#[derive(Clone, Copy)]
struct Restriction {
    stages: &'static [Stage],
    what: &'static str,
    span: Span,
}

/// The state of the one visit. The other files are free functions that take it as `c`.
pub struct Checker<'a> {
    pub tree: &'a Tree,
    /// Its function is the one being checked; outside of any, a scratch one.
    pub b: Builder<'a>,
    pub types: Types,
    diagnostics: &'a mut Diagnostics,
    meanings: SideTable<Decl, Meaning>,
    /// What each declaration uses that only some stages allow. An entry point checks those of all that it reaches.
    restrictions: SideTable<Decl, Vec<Restriction>>,
    /// The place of each declaration in the order of checking.
    ranks: SideTable<Decl, usize>,
    /// Remembers what each predeclared name has been found to mean.
    predeclared: SideTable<Symbol, Option<predeclared::Predeclared>>,
    /// What the attributes of each struct's members say about passing between stages.
    member_slots: SideTable<Decl, Vec<Option<interface::Slot>>>,
    override_ids: HashSet<u32>,
    /// The names and ids of the overrides that the user sets.
    set_overrides: &'a [String],
    /// The declaration being checked.
    current: Decl,
    /// What each parameter, `let`, `const` and `var` of the current function stands for.
    locals: SideTable<Local, Option<Operand>>,
    body: function::Body,
    /// The diagnostic filters in force, innermost last.
    filters: Vec<(Symbol, Option<Severity>)>,
    /// The instructions that the uniformity analysis must check.
    requirements: uniformity::Requirements,
    /// Set in the operand that a constant `&&` or `||` skips, where arithmetic cannot fail.
    is_skipped: bool,
}

/// Checks the declarations in `order`. The module is whole only if there is no error.
pub fn check(tree: &Tree, order: &[Decl], set_overrides: &[String], diagnostics: &mut Diagnostics) -> Module {
    let mut module = Module::default();
    let mut scratch = ir::Function::default();
    module.origin.language = ir::SourceLanguage::WGSL;
    let Some(&first) = order.first() else { return module };
    let mut c = Checker {
        tree,
        b: Builder::new(&mut module, &mut scratch),
        types: Types::default(),
        diagnostics,
        meanings: SideTable::with_len(order.len()),
        restrictions: SideTable::default(),
        ranks: SideTable::with_len(order.len()),
        predeclared: SideTable::default(),
        member_slots: SideTable::default(),
        override_ids: HashSet::default(),
        set_overrides,
        current: first,
        locals: SideTable::default(),
        body: function::Body::default(),
        filters: Vec::new(),
        requirements: uniformity::Requirements::default(),
        is_skipped: false,
    };
    c.b.specializes = true;
    attribute::push_filters(&mut c, tree.filters);
    let directives = c.filters.len();
    for (rank, &decl) in order.iter().enumerate() {
        if c.diagnostics.is_full() {
            break;
        }
        c.current = decl;
        c.ranks[decl] = rank;
        c.is_skipped = false;
        let meaning = declaration(&mut c, decl);
        if meaning.is_err() && !c.b.function.insts.is_empty() {
            c.forget_requirements();
        }
        c.meanings[decl] = c.diagnostics.report(meaning).unwrap_or_default();
        index::declaration(&mut c, decl);
        // An error leaves blocks open, and any declaration may leave code in the scratch function.
        c.filters.truncate(directives);
        while c.b.depth() > 0 {
            c.b.end_block();
        }
        if !c.b.function.insts.is_empty() {
            *c.b.function = ir::Function::default();
        }
    }
    global::number_overrides(&mut c);
    let requirements = std::mem::take(&mut c.requirements);
    drop(c);
    diagnostics.report(alias::check(&module));
    uniformity::check(&module, &requirements, diagnostics);
    module
}

fn declaration(c: &mut Checker, decl: Decl) -> Result<Meaning> {
    let declaration = &c.tree.declarations[decl];
    match &declaration.kind {
        DeclarationKind::Variable(variable) => global::declare(c, variable, declaration.attributes),
        &DeclarationKind::Alias(_, ty) => type_name::resolve(c, ty).map(Meaning::Type),
        &DeclarationKind::Struct(name, members) => type_name::declare_struct(c, name, members).map(Meaning::Type),
        DeclarationKind::Function(function) => {
            function::declare(c, function, declaration.attributes).map(Meaning::Function)
        }
        &DeclarationKind::Assert(condition) => {
            statement::assert(c, condition)?;
            Ok(Meaning::Unknown)
        }
    }
}

impl Checker<'_> {
    pub fn require(&self, extension: Extension, span: Span) -> Result<()> {
        if self.tree.extensions.contains(&extension) {
            return Ok(());
        }
        let directive = format!("enable {};", extension.name());
        Err(Diagnostic::error(span, format!("this needs `{directive}`")).fix(Fix::Enable(directive)))
    }

    /// Notes that the current declaration may only be used from `stages`.
    pub fn restrict(&mut self, stages: &'static [Stage], what: &'static str, span: Span) {
        let known = &mut self.restrictions[self.current];
        if known.iter().all(|restriction| restriction.stages != stages) {
            known.push(Restriction { stages, what, span });
        }
    }

    /// Notes that all invocations must reach `inst` together, unless a filter turns `rule` off.
    pub fn require_uniformity(&mut self, inst: ir::Inst, rule: uniformity::Rule, operand: Option<usize>) {
        let innermost = self
            .filters
            .iter()
            .rfind(|&&(name, _)| Some(&self.tree.names[name]) == rule.name());
        let severity = match innermost {
            Some(&(_, severity)) => severity,
            None => Some(Severity::Error),
        };
        if let Some(severity) = severity {
            let function = base::Handle::from_index(self.b.module.functions.len());
            self.requirements
                .insert((function, inst), uniformity::Requirement { rule, severity, operand });
        }
    }

    /// Takes back what the code being checked has asked of the uniformity analysis, since that code is dropped.
    fn forget_requirements(&mut self) {
        let dropped: FunctionId = base::Handle::from_index(self.b.module.functions.len());
        self.requirements.retain(|&(function, _), _| function != dropped);
    }

    /// Reports a fault of constant arithmetic, unless that is never evaluated.
    pub fn arithmetic_fault(&self, span: Span, message: impl Into<String>) -> Result<()> {
        if self.is_skipped { Ok(()) } else { fail(span, message) }
    }

    /// An error that says that `operand` is not `expected`.
    #[cold]
    pub fn mismatch(&self, expected: &str, operand: &Operand) -> Diagnostic {
        Diagnostic::error(operand.span, format!("expected {expected}, found `{}`", self.types.spell(operand.ty)))
    }

    /// An error that says that no form of `what` takes `operands`.
    #[cold]
    pub fn no_overload(&self, what: &str, operands: &[Operand], span: Span) -> Diagnostic {
        let types: Vec<String> = operands.iter().map(|operand| self.types.spell(operand.ty)).collect();
        Diagnostic::error(span, format!("no form of `{what}` takes `({})`", types.join(", ")))
    }
}

#[cold]
pub fn fail<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Diagnostic::error(span, message))
}
