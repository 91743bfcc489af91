//! Lowers the typed tree to IR. Constants are evaluated the same way, since the builder folds what it is given.

mod access;
mod assignment;
mod call;
mod convert;
mod expression;
mod place;
mod statement;
pub use place::Place;

use base::{Diagnostic, HashMap, PagedArena, Result, SideTable, limits};
use ir::fold::evaluate_lane;
use ir::{Block, Builder, Flags, FunctionId, Op, Value};
use smallvec::SmallVec;

use self::assignment::Update;
use self::statement::lower_statements;
use crate::lower::statement::Exits;
use crate::precise::find_precise;
use crate::{
    Arguments, Conventions, Direction, Expr, ExprData, ExprKind, Exprs, Function, FunctionData, Purity, Shape, Storage,
    Tree, Type, Types, Variable, VariableData,
};

/// What a front end adds to the shared lowering.
pub trait Language {
    /// Emits an [`ExprKind::Intrinsic`] whose result is a `ty`. It evaluates the arguments itself, as values or places.
    fn lower_intrinsic(&self, lowerer: &mut Lowerer<'_>, row: u32, arguments: &[Expr], ty: Type) -> Result<Value>;

    /// What the dump calls a row.
    fn intrinsic_name(&self, row: u32) -> &str;

    /// What the dump calls the class of an object.
    fn object_name(&self, class: u32) -> &str;
}

/// Lowers the code of one function.
///
/// Its methods are what a front end needs for its intrinsics: values, places and conversions. Statements, calls and
/// assignments are functions over it, and taking values apart needs only the builder and the types.
pub struct Lowerer<'a> {
    pub b: Builder<'a>,
    pub types: &'a Types,
    pub exprs: &'a Exprs,
    pub variables: &'a PagedArena<Variable, VariableData>,
    functions: &'a PagedArena<Function, FunctionData>,
    language: &'a dyn Language,
    program: &'a mut Program,
    conventions: Conventions,
    /// Whether all arithmetic is precise.
    is_precise: bool,
    exits: Exits,
    /// The calls that are being expanded in place, outermost first.
    expanding: Vec<Function>,
    /// The innermost [`ExprKind::Update`] that is being lowered.
    update: Option<Update>,
    /// Whether the place that is being found will be written.
    is_assigned: bool,
    /// How deep the lowering has recursed into expressions and into statements. Expanded calls add these up.
    depth: usize,
    nesting: usize,
}

/// What the lowerings of all functions share.
#[derive(Default)]
struct Program {
    lowered: HashMap<Function, FunctionId>,
    pending: Vec<(Function, FunctionId)>,
    /// The one of the IR that is being filled.
    current: Option<FunctionId>,
    /// Where each local and parameter is, and in which function.
    places: SideTable<Variable, Option<(Place, Option<FunctionId>)>>,
    /// How many statements and expressions the calls that were expanded in place have come to.
    expanded: usize,
    /// The expressions that feed something `precise`.
    precise: SideTable<Expr, bool>,
}

impl Tree {
    /// The value of a constant expression, which may be specializable.
    pub fn evaluate(&mut self, expr: Expr, language: &dyn Language) -> Option<ir::Const> {
        if self[expr].purity != Purity::Constant {
            return None;
        }
        if let Some(constant) = self.evaluate_plainly(expr) {
            return Some(constant);
        }
        let mut scratch = ir::Function::default();
        let mut program = Program::default();
        self.lowerer(&mut scratch, &mut program, language).value(expr).ok()?.as_const()
    }

    /// The value of a literal, of one step of arithmetic on literals, or of a vector or an array of those. That is most
    /// constants, long tables among them, and needs no builder.
    fn evaluate_plainly(&mut self, expr: Expr) -> Option<ir::Const> {
        let ExprData { kind, ty, .. } = self.exprs[expr];
        let number = |&operand: &Expr| match self.exprs[operand].kind {
            ExprKind::Constant(constant) => self.module.as_number(constant),
            _ => None,
        };
        match kind {
            ExprKind::Constant(constant) => Some(constant),
            ExprKind::Operation(Op::Negate, operands) => {
                let only = number(&self.exprs[operands][0])?;
                Some(self.module.number(evaluate_lane(Op::Negate, only.scalar(), &[only])?))
            }
            ExprKind::Operation(op @ (Op::Add | Op::Sub | Op::Mul | Op::Div | Op::ShiftLeft), operands) => {
                let pair = [number(&self.exprs[operands][0])?, number(&self.exprs[operands][1])?];
                Some(self.module.number(evaluate_lane(op, ty.scalar()?, &pair)?))
            }
            ExprKind::Construct(parts) if matches!(ty, Type::Array(_) | Type::Numeric(_, Shape::Vector(2..))) => {
                let (parts, part_type) = (&self.exprs[parts], self.types.part(ty, 0));
                let are_parts = self.types.part_count(ty) == Some(parts.len() as u32)
                    && parts.iter().all(|&part| self.exprs[part].ty == part_type);
                if !are_parts {
                    return None;
                }
                let parts = Arguments::from_slice(parts);
                let mut values = SmallVec::<[ir::Const; 4]>::new();
                for part in parts {
                    values.push(self.evaluate_plainly(part)?);
                }
                let lowered = self.lower_type(ty);
                Some(self.module.composite(lowered, &values))
            }
            _ => None,
        }
    }

    /// Lowers `entries` and `exports` and what they call, and gives the handles of both in that order.
    /// An entry runs [`Tree::initializers`] first, and no code may call it.
    pub fn lower(
        &mut self,
        entries: &[Function],
        exports: &[Function],
        language: &dyn Language,
    ) -> Result<Vec<FunctionId>> {
        let mut program = Program::default();
        if self.mentions_precise {
            program.precise = find_precise(self, &[entries, exports].concat());
        }
        let mut roots = Vec::new();
        for &function in entries.iter().chain(exports) {
            roots.push(
                self.lowerer(&mut ir::Function::default(), &mut program, language)
                    .declare(function),
            );
        }
        let initializers = std::mem::take(&mut self.initializers);
        while let Some((function, id)) = program.pending.pop() {
            program.current = Some(id);
            let mut lowered = self.module.functions[id].clone();
            let mut lowerer = self.lowerer(&mut lowered, &mut program, language);
            if entries.contains(&function) {
                lower_statements(&mut lowerer, &initializers)?;
            }
            lowerer.define(function)?;
            self.module.functions[id] = lowered;
        }
        self.module.callees_first(roots.iter().copied())?;
        Ok(roots)
    }

    fn lowerer<'a>(
        &'a mut self,
        function: &'a mut ir::Function,
        program: &'a mut Program,
        language: &'a dyn Language,
    ) -> Lowerer<'a> {
        let mut b = Builder::new(&mut self.module, function);
        b.specializes = true;
        b.attributes.flags.set(Flags::PRECISE, self.is_precise);
        Lowerer {
            b,
            types: &self.types,
            exprs: &self.exprs,
            variables: &self.variables,
            functions: &self.functions,
            language,
            program,
            conventions: self.conventions,
            is_precise: self.is_precise,
            exits: Exits::default(),
            expanding: Vec::new(),
            update: None,
            is_assigned: false,
            depth: 0,
            nesting: 0,
        }
    }
}

impl<'a> Lowerer<'a> {
    pub fn lower_type(&mut self, ty: Type) -> ir::Type {
        self.types.lower(self.b.module, ty)
    }

    /// What stands for the value of an expression of type `void`. No instruction may use it.
    pub fn nothing(&mut self) -> Value {
        self.b.number(false)
    }

    /// See [`ExprKind::Convert`].
    pub fn convert(&mut self, value: Value, from: Type, to: Type) -> Result<Value> {
        convert::convert(&mut self.b, self.types, value, from, to)
    }

    /// A lane, vector, element or field of `value`, which is a `ty`.
    pub fn part(&mut self, value: Value, ty: Type, index: u32) -> Value {
        convert::take_part(&mut self.b, self.types, value, ty, index)
    }

    /// A `ty` from its lanes, vectors, elements or fields.
    pub fn assemble(&mut self, ty: Type, parts: &[Value]) -> Value {
        convert::assemble(&mut self.b, self.types, ty, parts)
    }

    /// Turns what is [kept transposed](crate::Field::is_transposed) into what is seen, or back.
    pub fn transpose(&mut self, value: Value) -> Value {
        convert::transpose(&mut self.b, value)
    }

    /// Appends the scalars and objects of `value`.
    pub fn leaves(&mut self, value: Value, ty: Type, leaves: &mut Vec<Value>) -> Result<()> {
        convert::append_leaves(&mut self.b, self.types, value, ty, leaves)
    }

    /// A `ty` from scalars, which are converted, and objects. Zeros follow the last.
    pub fn fill(&mut self, ty: Type, leaves: &mut dyn Iterator<Item = Value>) -> Result<Value> {
        convert::fill(&mut self.b, self.types, ty, leaves)
    }

    /// The handle of `function` in the IR. Its body is lowered later.
    pub fn declare(&mut self, function: Function) -> FunctionId {
        if let Some(&id) = self.program.lowered.get(&function) {
            return id;
        }
        let data = &self.functions[function];
        let variables = self.variables;
        let parameter = |&variable: &Variable| {
            let VariableData { name, ty, .. } = &variables[variable];
            let mut lowered = self.lower_type(*ty);
            if variables[variable].direction() != Direction::In {
                lowered = self.b.module.types.pointer(lowered, ir::Space::Function, None);
            }
            ir::Parameter { name: name.clone(), ty: lowered, relaxed: ty.flavor().is_relaxed() }
        };
        let parameters = data.parameters.iter().map(parameter).collect();
        let mut lowered = ir::Function::new(data.name.clone(), parameters, self.lower_type(data.result));
        lowered.span = data.span;
        lowered.flags = data.hint;
        let id = self.b.module.functions.push(lowered);
        self.program.lowered.insert(function, id);
        self.program.pending.push((function, id));
        id
    }

    fn define(&mut self, function: Function) -> Result<()> {
        let data = &self.functions[function];
        for (index, &parameter) in data.parameters.iter().enumerate() {
            let value = Value::Parameter(index as u32);
            match self.variables[parameter].storage {
                Storage::Parameter(Direction::In) => self.bind_value(parameter, value),
                _ => self.bind(parameter, Place::Pointer(value)),
            }
        }
        lower_statements(self, self.body(function)?)?;
        if data.result != Type::Void && self.b.is_reachable() {
            let undefined = self.b.module.undefined(self.b.function.result);
            self.b.push(Op::Return, ir::Type::VOID, &[undefined.into()]);
        }
        Ok(())
    }

    fn body(&self, function: Function) -> Result<&'a [crate::Stmt]> {
        let data = &self.functions[function];
        let missing = || Diagnostic::error(data.span, format!("`{}` is used but never defined", data.name));
        data.body.as_deref().ok_or_else(missing)
    }

    fn bind(&mut self, variable: Variable, place: Place) {
        self.program.places[variable] = Some((place, self.program.current));
    }

    /// Makes `value` the start of an `in` parameter, which needs memory only to be changed or indexed.
    fn bind_value(&mut self, parameter: Variable, value: Value) {
        let data = &self.variables[parameter];
        if data.is_written || self.types.summary(data.ty).holds_arrays {
            let pointer = self.allocate(parameter, self.b.type_of(value));
            self.b.store(pointer, value);
        } else {
            self.bind(parameter, Place::Value(value));
        }
    }

    /// Gives `variable` a new local that holds a `ty`.
    fn allocate(&mut self, variable: Variable, ty: ir::Type) -> Value {
        let data = &self.variables[variable];
        let local = self.b.local(data.name.clone(), ty);
        self.b.function.locals[local].relaxed = self.types.innermost(data.ty).flavor().is_relaxed();
        self.b.function.locals[local].span = data.span;
        self.bind(variable, Place::Pointer(local.into()));
        local.into()
    }

    /// A new block with what `fill` emits.
    pub fn block(&mut self, fill: impl FnOnce(&mut Self) -> Result<()>) -> Result<Block> {
        limits::BLOCK_DEPTH.check(self.b.depth(), self.b.span)?;
        let span = self.b.span;
        self.b.begin_block();
        fill(self)?;
        self.b.span = span;
        Ok(self.b.end_block())
    }
}
