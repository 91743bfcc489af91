//! What a file has declared so far.
//!
//! Nothing here knows where in the file checking stands, or reports to the user, or checks an expression: that is
//! [`mod@crate::check`], which borrows the [`Declarations`] and adds to them.

pub mod blocks;
pub mod functions;
pub mod layout;
pub mod objects;
pub mod overloads;
pub mod resources;
pub mod templates;
pub mod types;

use base::{Arena, HashMap, HashSet, Interner, Name, Result, SideTable, Span, Symbol};
use sema::{Conventions, Expr, Function, Scope, Scopes, StructId, Tree, Type, Variable};

use self::functions::Functions;
use self::objects::Objects;
use self::resources::Resources;
use self::templates::TemplateData;
use self::types::{Declared, Enumeration, Record};
use crate::Options;
use crate::dialect::Rules;
use crate::intrinsics::Intrinsics;
use crate::syntax::Ident;

base::handle! {
    pub struct Overloads;
    pub struct Template;
}

/// What a name stands for.
#[derive(Clone, Copy, Debug)]
pub enum Entity {
    Variable(Variable),
    Type(Declared),
    Namespace(Scope),
    Functions(Overloads),
    Field(StructId, u32),
    /// Of a struct, an alias or a variable.
    Template(Template),
    /// Its declaration failed, and its uses fail without another message.
    Poisoned,
}

/// All that outlives one declaration. It borrows only the options, the spellings and the syntax.
#[derive(Clone)]
pub struct Declarations<'a> {
    pub options: &'a Options,
    pub rules: &'static Rules,
    pub interner: &'a Interner,

    pub tree: Tree,
    pub intrinsics: Intrinsics,
    /// The variables outside any function.
    pub globals: Vec<Variable>,
    /// The text of each variable of type `string`.
    pub strings: HashMap<Variable, Expr>,
    /// Those that `vk::ext_execution_mode` asks for.
    pub modes: Vec<ir::Annotation<ir::ExecutionMode>>,

    pub scopes: Scopes<Entity>,
    pub global_scope: Scope,
    /// For a scope, that of the variables that its loops leave behind.
    pub leaked: HashMap<Scope, Scope>,
    /// The words that a statement with a syntax error may have meant to declare. None is reported as unknown.
    pub excused: HashSet<Symbol>,

    /// What [`crate::scalars::named`] has said of the names so far.
    numeric_types: SideTable<Symbol, Option<Type>>,
    pub records: SideTable<StructId, Record>,
    /// By the number in [`sema::Flavor::Named`].
    pub enumerations: Vec<Enumeration>,
    pub objects: Objects,
    pub functions: Functions<'a>,
    pub resources: Resources,
    pub templates: Arena<Template, TemplateData<'a>>,
    /// What counts against [`base::limits::TEMPLATE_INSTANCES`].
    pub instance_count: usize,
}

impl<'a> Declarations<'a> {
    pub fn new(interner: &'a Interner, options: &'a Options) -> Self {
        let rules = options.rules();
        let mut scopes = Scopes::default();
        let global_scope = scopes.add(None);
        let conventions = Conventions {
            evaluates_operand_first: rules.evaluates_operand_first,
            evaluates_arguments_backwards: options.is_for_direct3d(),
            shares_outputs: true,
            forwards_locals: options.forwards_locals,
        };
        Self {
            options,
            rules,
            interner,
            tree: Tree { is_precise: options.precise, conventions, ..Tree::default() },
            intrinsics: Intrinsics::new(options),
            globals: Vec::new(),
            strings: HashMap::default(),
            modes: Vec::new(),
            scopes,
            global_scope,
            leaked: HashMap::default(),
            excused: HashSet::default(),
            numeric_types: SideTable::default(),
            records: SideTable::default(),
            enumerations: Vec::new(),
            objects: Objects::default(),
            functions: Functions::default(),
            resources: Resources::default(),
            templates: Arena::default(),
            instance_count: 0,
        }
    }

    /// Whether the stricter rules of HLSL 2021 hold.
    pub fn is_modern(&self) -> bool {
        self.options.version >= 2021 && self.rules.knows_hlsl_2021
    }

    /// Whether `function` is in no namespace.
    pub fn is_outermost(&self, function: Function) -> bool {
        self.functions.callables[function]
            .as_ref()
            .is_some_and(|callable| callable.scope == self.global_scope)
    }

    pub fn text(&self, name: Ident) -> &'a str {
        &self.interner[name.symbol]
    }

    /// The name that the output keeps, which is empty if the source gives none.
    pub fn name(&self, name: Option<Ident>) -> Name {
        name.map(|name| self.interner.name(name.symbol)).unwrap_or_default()
    }

    pub fn type_of(&self, expr: Expr) -> Type {
        self.tree[expr].ty
    }

    /// The expression that names `variable`.
    pub fn read(&mut self, variable: Variable, span: Span) -> Result<Expr> {
        self.tree.read(variable, span)
    }

    /// The value of `expr`, if it is constant.
    pub fn evaluate(&mut self, expr: Expr) -> Option<ir::Const> {
        self.tree.evaluate(expr, &self.intrinsics)
    }
}
