//! Calls. One whose arguments no IR parameter could carry is expanded in place, with its parameters bound to them.

use base::{Diagnostic, Result, limits};
use ir::{Op, Operands, Space, Value};
use smallvec::SmallVec;

use super::{Lowerer, Place};
use crate::{Direction, Expr, Function, Stmt, StmtKind, Storage, Type, Variable};

/// How one argument reaches its parameter.
enum Passed {
    Value(Value),
    /// The argument's own place.
    Shared(Place),
    /// A temporary, and where it goes afterwards.
    Copied(Value, Option<Place>),
}

impl Lowerer<'_> {
    /// Calls the function where the IR can pass all that it takes and gives, and otherwise expands it in place.
    pub(super) fn call(&mut self, function: Function, arguments: &[Expr]) -> Result<Value> {
        let parameters = &self.functions[function].parameters;
        let mut passed = SmallVec::<[Passed; 4]>::new();
        for (&parameter, &argument) in parameters.iter().zip(arguments) {
            passed.push(self.pass(function, parameter, argument, arguments)?);
        }
        let operands: Option<Operands> = passed.iter().zip(parameters).map(|(it, &to)| self.operand(it, to)).collect();
        let result = match operands {
            Some(operands) if !self.is_empty(self.functions[function].result) => {
                let callee = self.declare(function);
                self.b.call(callee, &operands)
            }
            _ => self.expand(function, &passed)?,
        };
        for ((how, &parameter), &argument) in passed.iter().zip(parameters).zip(arguments) {
            if let Passed::Copied(temporary, Some(place)) = how {
                let value = self.b.load(*temporary);
                let value = self.convert(value, self.variables[parameter].ty, self.exprs[argument].ty)?;
                self.store(place, value)?;
            }
        }
        Ok(result)
    }

    /// Evaluates one argument of `all`. It is copied unless its own place is needed, or no one could tell.
    fn pass(&mut self, function: Function, parameter: Variable, argument: Expr, all: &[Expr]) -> Result<Passed> {
        let data = &self.variables[parameter];
        let given = self.exprs[argument].ty;
        let direction = data.direction();
        let place = if direction == Direction::In { self.place(argument)? } else { self.target(argument)? };
        let space = self.space(&place);
        let needs_places = self.functions[function].needs_places;
        let holds_objects = self.types.summary(given).holds_objects;
        let is_shared = match direction {
            Direction::Reference => !matches!(place, Place::Value(_)),
            _ if given != data.ty && !holds_objects => false,
            Direction::In if data.is_written => false,
            Direction::In if matches!(place, Place::Parts(..)) => needs_places || holds_objects,
            Direction::In => match space {
                Some(Space::Input) => needs_places,
                Some(Space::Workgroup | Space::TaskPayloadWorkgroupEXT) => needs_places && data.ty.base().is_none(),
                Some(Space::UniformConstant) => self.types.as_array(given).is_some(),
                _ => matches!(place, Place::Buffers(_, Type::Array(_)) | Place::Run(..)),
            },
            _ => match space {
                Some(Space::Function) => self.is_unaliased(&place, argument, all),
                Some(Space::Private) => false,
                Some(Space::Output) => self.conventions.shares_outputs,
                Some(Space::UniformConstant) => true,
                _ => needs_places || matches!(place, Place::Parts(..) | Place::Buffers(..)),
            },
        };
        if is_shared {
            return Ok(Passed::Shared(place));
        }
        if direction == Direction::In {
            return self.load(&place).map(Passed::Value);
        }
        let ty = self.lower_type(data.ty);
        let temporary = self.b.local(data.name.clone(), ty).into();
        if direction != Direction::Out {
            let value = self.load(&place)?;
            let value = self.convert(value, given, data.ty)?;
            self.store_pointer(temporary, value)?;
        }
        Ok(Passed::Copied(temporary, Some(place).filter(|place| !matches!(place, Place::Value(_)))))
    }

    /// Whether a local may stand for the input that initialises it, which an expanded function may need to know.
    pub(super) fn keeps_place(&self, variable: Variable) -> bool {
        !self.variables[variable].is_written && self.expanding.last().is_some_and(|&it| self.functions[it].needs_places)
    }

    /// Makes `variable` another name for `place` if that cannot change, and otherwise a copy of it.
    pub(super) fn bind_place(&mut self, variable: Variable, place: Place) -> Result<()> {
        if self.space(&place) == Some(Space::Input) {
            self.program.places[variable] = Some(place);
            return Ok(());
        }
        let value = self.load(&place)?;
        let pointer = self.allocate(variable, self.b.type_of(value));
        self.store_pointer(pointer, value)
    }

    fn space(&self, place: &Place) -> Option<Space> {
        match *place {
            Place::Pointer(pointer) => self.b.module.types.as_pointer(self.b.type_of(pointer)).map(|it| it.space),
            Place::Parts(variable, _) if self.variables[variable].is_const => Some(Space::Input),
            Place::Lanes(ref whole, _) | Place::Converted(ref whole, ..) => {
                self.space(whole).filter(|&space| space != Space::Function)
            }
            _ => None,
        }
    }

    /// Whether `argument` is a whole local that no other argument mentions, so that no copy could be told from it.
    fn is_unaliased(&self, place: &Place, argument: Expr, all: &[Expr]) -> bool {
        let crate::ExprKind::Variable(variable) = self.exprs[argument].kind else { return false };
        let is_own = self.expanding.is_empty() && self.variables[variable].storage == Storage::Local;
        let mut pending: SmallVec<[Expr; 16]> = all.iter().copied().filter(|&other| other != argument).collect();
        while let Some(expr) = pending.pop() {
            match &self.exprs[expr].kind {
                crate::ExprKind::Variable(other) if *other == variable => return false,
                kind => pending.extend(kind.operands()),
            }
        }
        is_own && matches!(place, Place::Pointer(Value::Local(_)))
    }

    /// Mesa cannot pass a struct without members to or from a function.
    fn is_empty(&self, ty: Type) -> bool {
        self.types.summary(ty).leaves == 0
    }

    /// What an IR call would take for an argument, if it can take it.
    fn operand(&mut self, passed: &Passed, parameter: Variable) -> Option<Value> {
        let data = &self.variables[parameter];
        let ty = self.lower_type(data.ty);
        match *passed {
            _ if self.is_empty(data.ty) => None,
            Passed::Value(value) => (self.b.type_of(value) == ty).then_some(value),
            Passed::Copied(pointer, _) => Some(pointer),
            Passed::Shared(Place::Pointer(pointer @ (Value::Local(_) | Value::Parameter(_)))) => {
                let is_own = self.space(&Place::Pointer(pointer)) == Some(Space::Function);
                let is_query = self.b.module.types.get(ty) == ir::TypeData::RayQuery;
                (is_own && !is_query && data.direction() != Direction::In).then_some(pointer)
            }
            Passed::Shared(_) => None,
        }
    }

    /// Lowers the body of a function in place of its call.
    fn expand(&mut self, function: Function, passed: &[Passed]) -> Result<Value> {
        let data = &self.functions[function];
        let body = self.body(function)?;
        if self.expanding.contains(&function) {
            let message = format!("`{}` calls itself, and a shader cannot recurse", data.name);
            return Err(Diagnostic::error(self.b.span, message));
        }
        limits::EXPANDED_CALLS.check(self.expanding.len() + 1, self.b.span)?;
        // What folds to nothing takes time too.
        limits::FUNCTION_SIZE.check(self.program.expanded, self.b.span)?;
        for (how, &parameter) in passed.iter().zip(&data.parameters) {
            match *how {
                Passed::Value(value) => self.bind_value(parameter, value),
                Passed::Shared(ref place) => self.program.places[parameter] = Some(place.clone()),
                Passed::Copied(pointer, _) => self.program.places[parameter] = Some(Place::Pointer(pointer)),
            }
        }
        let span = self.b.span;
        let scope = self.b.reserve();
        self.expanding.push(function);
        let result = match body {
            [before @ .., Stmt { kind: StmtKind::Return(Some(last)), .. }] if !returns(before) => {
                self.statements(before)?;
                self.value(*last)?
            }
            _ if data.result == Type::Void && !returns(body) => {
                self.statements(body)?;
                self.nothing()
            }
            _ => {
                let ty = self.lower_type(data.result);
                let result = (data.result != Type::Void).then(|| Value::from(self.b.local("", ty)));
                let outer = self.return_target.replace((scope, result));
                let block = self.block(|this| this.statements(body))?;
                self.return_target = outer;
                self.b.finish(scope, Op::Scope(block), &[]);
                if let Some(result) = result { self.b.load(result) } else { self.nothing() }
            }
        };
        self.expanding.pop();
        self.b.span = span;
        Ok(result)
    }
}

/// Whether there is a `return` at any depth.
fn returns(statements: &[Stmt]) -> bool {
    statements.iter().any(|it| matches!(it.kind, StmtKind::Return(_)) || it.kind.bodies().into_iter().any(returns))
}
