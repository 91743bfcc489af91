//! Checks the syntax tree and builds the typed tree from it.
//!
//! An error abandons the statement or declaration that holds it. What that would have declared is poisoned, so that
//! its uses fail without another message.

mod attribute;
mod call;
mod convert;
mod expression;
mod function;
mod initializer;
mod intrinsic;
mod member;
mod name;
mod object;
mod operator;
mod overloads;
mod record;
mod resource;
mod statement;
mod template;
mod types;
mod variable;

use base::{Arena, Diagnostic, Diagnostics, HashMap, HashSet, Interner, Name, Result, SideTable, Span, limits};
pub use name::suggest;
pub use record::Port;
pub use resource::buffers_pointer;
use sema::{Conventions, Expr, ExprKind, Function, Scope, Scopes, StructId, Tree, Type, Variable};

use self::function::Callable;
use self::overloads::OverloadSets;
use self::record::{Enumeration, Record};
use self::resource::Block;
use self::template::TemplateData;
use self::types::Declared;
use crate::Options;
use crate::dialect::Rules;
use crate::intrinsics::Intrinsics;
use crate::syntax::{Declaration, Ident};

base::handle! {
    struct Overloads;
    struct Template;
}

/// A nested type takes as much stack as so many nested expressions.
const TYPE_LEVELS: usize = 2;

/// What a name stands for.
#[derive(Clone, Copy, Debug)]
enum Entity {
    Variable(Variable),
    Type(Declared),
    Namespace(Scope),
    Functions(Overloads),
    Field(StructId, u32),
    /// Of a struct, an alias or a variable.
    Template(Template),
    Poisoned,
}

/// Where in a function the checker is.
#[derive(Clone, Copy, Default)]
struct Body {
    function: Option<Function>,
    this: Option<Variable>,
    can_break: bool,
    can_continue: bool,
}

pub struct Checker<'a> {
    pub tree: Tree,
    pub intrinsics: Intrinsics,
    pub options: &'a Options,
    pub rules: &'static Rules,
    pub interner: &'a Interner,
    pub diagnostics: &'a mut Diagnostics,
    /// In the order in which they get their bindings.
    /// How many declarations of resources there have been.
    resource_count: u32,
    /// The functions that belong to no struct and no template.
    pub free_functions: Vec<Function>,
    /// The variables outside any function.
    pub globals: Vec<Variable>,
    /// The uniform that stands for a parameter of the entry function.
    pub entry_uniforms: HashMap<Variable, Variable>,
    /// Those that `vk::ext_execution_mode` asks for.
    pub modes: Vec<ir::Annotation<ir::ExecutionMode>>,
    scopes: Scopes<Entity>,
    scope: Scope,
    global_scope: Scope,
    body: Body,
    records: SideTable<StructId, Record>,
    enumerations: Vec<Enumeration>,
    overloads: OverloadSets,
    callables: SideTable<Function, Option<Callable<'a>>>,
    /// Each caller and its callee.
    calls: Vec<(Function, Function)>,
    /// Bodies to check after the current declaration, and those of templates, which wait for the end of the file.
    pending: Vec<Function>,
    instantiated: Vec<Function>,
    templates: Arena<Template, TemplateData<'a>>,
    template_depth: usize,
    instances: usize,
    /// What counts against [`limits::CHECKING_DEPTH`].
    depth: usize,
    /// The buffer of the uniforms that are declared outside any, and the `cbuffer` that is being declared.
    loose_uniforms: Option<Block>,
    open_buffer: Option<Block>,
    made: Made,
}

/// What is made once, when it is first needed.
#[derive(Default)]
struct Made {
    objects: HashMap<(u32, Option<Type>, u32), Type>,
    /// What the pointer that is a buffer points to.
    contents: HashMap<Type, Type>,
    structs: HashMap<&'static str, Type>,
    /// What stands for a struct in one of Direct3D's constant buffers.
    in_registers: HashMap<StructId, Type>,
    /// For a scope, that of the variables that its loops leave behind.
    leaked: HashMap<Scope, Scope>,
    heaps: HashMap<Type, Variable>,
    /// The types that some declaration calls `globallycoherent`.
    coherent_types: HashSet<Type>,
    /// The fields that are coherent, `unorm` or `snorm`.
    qualified_fields: HashMap<(StructId, u32), Declared>,
    /// The text of each variable of type `string`.
    strings: HashMap<Variable, Expr>,
    stream_methods: HashMap<Type, [Function; 2]>,
}

pub fn error<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Diagnostic::error(span, message))
}

/// An error that follows from one that has been reported.
fn follow_up<T>() -> Result<T> {
    error(Span::NONE, "")
}

impl<'a> Checker<'a> {
    pub fn new(interner: &'a Interner, options: &'a Options, diagnostics: &'a mut Diagnostics) -> Self {
        let mut scopes = Scopes::default();
        let scope = scopes.add(None);
        let conventions =
            Conventions { evaluates_operand_first: options.rules().evaluates_operand_first, shares_outputs: true };
        Self {
            tree: Tree { is_precise: options.precise, conventions, ..Tree::default() },
            intrinsics: Intrinsics::new(options),
            options,
            rules: options.rules(),
            interner,
            diagnostics,
            resource_count: 0,
            free_functions: Vec::new(),
            globals: Vec::new(),
            entry_uniforms: HashMap::default(),
            modes: Vec::new(),
            scopes,
            scope,
            global_scope: scope,
            body: Body::default(),
            records: SideTable::default(),
            enumerations: Vec::new(),
            overloads: OverloadSets::default(),
            callables: SideTable::default(),
            calls: Vec::new(),
            pending: Vec::new(),
            instantiated: Vec::new(),
            templates: Arena::default(),
            template_depth: 0,
            instances: 0,
            depth: 0,
            loose_uniforms: None,
            open_buffer: None,
            made: Made::default(),
        }
    }

    pub fn check(&mut self, declarations: &'a [Declaration<'a>], entry: &str) {
        self.declarations(declarations);
        if self.rules.declares_entry_uniforms {
            let declared = self.declare_entry_uniforms(entry);
            self.report(declared);
        }
        while !self.instantiated.is_empty() && !self.diagnostics.is_full() {
            self.pending.append(&mut self.instantiated);
            self.check_pending();
        }
        if let Some(block) = self.loose_uniforms.take() {
            let closed = self.place_after_registers(block).and_then(|block| self.close_block(block));
            self.report(closed);
        }
        self.make_heaps_coherent();
        self.spread_need_for_places();
    }

    fn declarations(&mut self, declarations: &'a [Declaration<'a>]) {
        for declaration in declarations {
            if self.diagnostics.is_full() {
                return;
            }
            let result = self.declaration(declaration, &mut Vec::new());
            self.report(result);
            self.check_pending();
        }
    }

    /// A declaration outside any struct. What it does at run time in a function is added to `statements`.
    fn declaration(&mut self, declaration: &'a Declaration<'a>, statements: &mut Vec<sema::Stmt>) -> Result<()> {
        match declaration {
            Declaration::Variables(variables) => self.variables(variables, statements),
            Declaration::Typedef(aliases) => self.aliases(aliases),
            Declaration::Function(function) => self.function(function, None).map(drop),
            Declaration::Buffer(buffer) => self.buffer(buffer),
            Declaration::Namespace(name, members) => {
                let scope = name.map_or(Ok(self.scope), |name| self.namespace(name))?;
                self.within(scope, |this| this.declarations(members));
                Ok(())
            }
            Declaration::UsingNamespace(path) => self.use_namespace(path),
            Declaration::Using(path) => self.use_name(path),
            Declaration::Template(parameters, inner) => self.template(parameters, inner, None),
            Declaration::StaticAssert(condition, message) => {
                let message = message.map_or(String::new(), |message| format!(": {}", &self.interner[message]));
                match self.integer(condition)? {
                    0 => error(condition.span, format!("static assertion failed{message}")),
                    _ => Ok(()),
                }
            }
            Declaration::Empty => Ok(()),
        }
    }

    pub fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        match result {
            Err(error) if error.message.is_empty() && self.diagnostics.has_errors() => None,
            result => self.diagnostics.report(result),
        }
    }

    pub fn warn(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::warning(span, message));
    }

    fn within<T>(&mut self, scope: Scope, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = check(self);
        self.scope = outer;
        result
    }

    #[inline]
    fn descend<T>(&mut self, levels: usize, span: Span, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        limits::CHECKING_DEPTH.check(self.depth + levels, span)?;
        self.depth += levels;
        let result = check(self);
        self.depth -= levels;
        result
    }

    fn nested<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.scopes.add(Some(self.scope));
        self.within(scope, check)
    }

    /// Whether the stricter rules of HLSL 2021 hold.
    fn is_modern(&self) -> bool {
        self.options.version >= 2021 && self.rules.knows_hlsl_2021
    }

    pub fn text(&self, name: Ident) -> &'a str {
        &self.interner[name.symbol]
    }

    fn name(&self, name: Option<Ident>) -> Name {
        name.map(|name| self.interner.name(name.symbol)).unwrap_or_default()
    }

    pub fn type_of(&self, expr: Expr) -> Type {
        self.tree[expr].ty
    }

    pub fn read(&mut self, variable: Variable, span: Span) -> Result<Expr> {
        self.tree.add(ExprKind::Variable(variable), self.tree.variables[variable].ty, span)
    }

    fn evaluate(&mut self, expr: Expr) -> Option<ir::Const> {
        self.tree.evaluate(expr, &self.intrinsics)
    }
}
