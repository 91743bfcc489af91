//! Calls of the user's functions, methods and operators.

use base::{Diagnostic, HashSet, Result, Span, Symbol};
use sema::{Arguments, Choice, Direction, Expr, ExprKind, Function, Scope, Type};
use smallvec::SmallVec;

use super::overloads::Overload;
use super::template::Argument;
use super::{Checker, Entity, Overloads, error, follow_up};
use crate::intrinsics;
use crate::parse::operator_name;
use crate::syntax::{self, Path};

type Candidates = SmallVec<[Overload; 4]>;
type Sets = SmallVec<[Overloads; 2]>;

/// Up to so many candidates, trying each is as quick as looking the arguments up.
const FEW_CANDIDATES: usize = 8;

/// A call whose callee is still to be chosen.
pub struct Site<'s> {
    pub name: &'s str,
    pub object: Option<Expr>,
    pub explicit: &'s [Argument],
    pub arguments: &'s [Expr],
    pub span: Span,
}

impl Checker<'_> {
    fn arguments(&mut self, arguments: syntax::Exprs) -> Result<Arguments> {
        let mut checked = Arguments::new();
        for argument in arguments {
            checked.push(self.expression(argument)?);
        }
        Ok(checked)
    }

    pub(super) fn call(&mut self, callee: &syntax::Expr, arguments: syntax::Exprs, span: Span) -> Result<Expr> {
        match &callee.kind {
            _ if let Some(path) = callee.as_path() => self.call_named(&path, arguments, span),
            syntax::ExprKind::Member(object, path) => {
                self.expression(object).and_then(|it| self.call_method(it, path, arguments, span))
            }
            _ => self.expression(callee).and_then(|object| self.call_object(object, arguments, span)),
        }
    }

    fn call_object(&mut self, object: Expr, arguments: syntax::Exprs, span: Span) -> Result<Expr> {
        let mut operands = self.arguments(arguments)?;
        operands.insert(0, object);
        let call = self.overloaded("(", &operands, span)?;
        call.map_or_else(|| error(span, format!("a `{}` cannot be called", self.spell(self.type_of(object)))), Ok)
    }

    fn is_method(&self, overload: &Overload) -> bool {
        matches!(*overload, Overload::Function(function) if self.owner_of(function).is_some())
    }

    fn has_methods(&self, sets: &[Overloads]) -> bool {
        sets.iter().any(|&set| self.overloads.has_methods(set))
    }

    /// Adds the functions called `name` in `scope` and in the namespaces that it uses.
    fn functions_in(&self, scope: Scope, name: Symbol, sets: &mut Sets) {
        for entity in self.scopes.members(scope, name) {
            let Entity::Functions(set) = entity else { continue };
            // A struct's methods hide those of its bases.
            if self.has_methods(sets) {
                break;
            }
            if !sets.contains(&set) {
                sets.push(set);
            }
        }
    }

    /// The functions that an unqualified name means, with those declared beside the types of the `arguments`.
    fn visible_functions(&self, name: Symbol, arguments: &[Expr]) -> Sets {
        let mut sets = Sets::new();
        let declares_it = |&scope: &Scope| self.scopes.members(scope, name).next().is_some();
        if let Some(scope) = self.scopes.outwards(self.scope).find(declares_it) {
            self.functions_in(scope, name, &mut sets);
        }
        for &argument in arguments {
            if let Some(home) = self.scope_of(self.type_of(argument)).and_then(|own| self.scopes.parent(own)) {
                self.functions_in(home, name, &mut sets);
            }
        }
        sets
    }

    /// The members of `sets` that a call may mean, each once. Those that need no conversion have no other rivals.
    fn candidates(&self, sets: &[Overloads], site: &Site<'_>) -> Candidates {
        let mut candidates = Candidates::new();
        let count: usize = sets.iter().map(|&set| self.overloads[set].len()).sum();
        if count > FEW_CANDIDATES && site.explicit.is_empty() {
            for &set in sets {
                let types = site.arguments.iter().map(|&argument| self.type_of(argument));
                candidates.extend_from_slice(self.overloads.taking(set, types));
            }
        }
        if candidates.is_empty() {
            for &set in sets {
                candidates.extend_from_slice(&self.overloads[set]);
            }
        }
        // A `using` declaration may have brought one function in by several ways.
        if candidates.len() > 1 {
            let mut seen = HashSet::default();
            candidates.retain(|candidate| seen.insert(*candidate));
        }
        candidates
    }

    pub(super) fn call_named(&mut self, path: &Path, arguments: syntax::Exprs, span: Span) -> Result<Expr> {
        let (ident, name) = (path.last.name, self.text(path.last.name));
        let found = match self.find(path)? {
            Some(Entity::Type(declared)) => return self.construct(declared.ty, arguments, span),
            Some(Entity::Functions(overloads)) => Some(overloads),
            Some(_) if !self.rules.calls_past_variables => {
                return self.named_value(path, span).and_then(|it| self.call_object(it, arguments, span));
            }
            _ => None,
        };
        let (explicit, arguments) = (self.template_arguments(&path.last)?, self.arguments(arguments)?);
        let sets = match found {
            _ if path.is_unqualified() => self.visible_functions(ident.symbol, &arguments),
            found => found.into_iter().collect(),
        };
        let site = Site { name, object: None, explicit: &explicit, arguments: &arguments, span };
        let candidates = self.candidates(&sets, &site);
        let chosen = self.choose(&candidates, &site)?;
        let intrinsic_name = match path.qualifiers {
            [] => name,
            _ if self.is_vulkan(path) => &format!("vk::{name}"),
            _ => "",
        };
        // The user's function hides an intrinsic only where it fits at least as well.
        let rival = chosen.filter(|&(_, cost)| cost > 0).and_then(|_| self.intrinsic_cost(intrinsic_name, &site));
        match chosen {
            Some((function, cost)) if rival.is_none_or(|rival| cost <= rival) => self.invoke(function, &site),
            _ => match self.intrinsic(intrinsic_name, None, &explicit, &arguments, span) {
                Ok(Some(call)) => Ok(call),
                Ok(None) if candidates.is_empty() => Err(self.unknown(ident, "function")),
                Err(error) if candidates.is_empty() => Err(error),
                _ => Err(self.no_match(&candidates, &site)),
            },
        }
    }

    fn call_method(&mut self, object: Expr, path: &Path, arguments: syntax::Exprs, span: Span) -> Result<Expr> {
        let object = self.contents(object)?;
        let (ty, name) = (self.type_of(object), self.text(path.last.name));
        let found = match self.find_member(ty, path)? {
            Some(Entity::Functions(overloads)) => Some(overloads),
            Some(Entity::Poisoned) => return follow_up(),
            Some(_) => return self.member(object, path, span).and_then(|it| self.call_object(it, arguments, span)),
            None => None,
        };
        let (explicit, arguments) = (self.template_arguments(&path.last)?, self.arguments(arguments)?);
        let Some(overloads) = found else {
            let call = self.intrinsic(name, Some(object), &explicit, &arguments, span)?;
            return call.ok_or_else(|| self.no_member(ty, path, intrinsics::names(Some(self.kind_of(ty)))));
        };
        let site = Site { name, object: Some(object), explicit: &explicit, arguments: &arguments, span };
        self.resolve_call(&self.candidates(&[overloads], &site), &site)
    }

    /// The call of an overloaded operator, if the first operand or the scope has one.
    pub(super) fn overloaded(&mut self, operator: &str, operands: &[Expr], span: Span) -> Result<Option<Expr>> {
        let name = operator_name(operator);
        let Some(symbol) = self.interner.find(&name) else { return Ok(None) };
        let object = self.contents(operands[0])?;
        let own = self.scope_of(self.type_of(object)).and_then(|scope| self.scopes.members(scope, symbol).next());
        let mut site = Site { name: &name, object: None, explicit: &[], arguments: operands, span };
        let mut candidates;
        if let Some(Entity::Functions(overloads)) = own {
            site.object = Some(object);
            site.arguments = &operands[1..];
            candidates = self.candidates(&[overloads], &site);
        } else {
            candidates = self.candidates(&self.visible_functions(symbol, operands), &site);
            candidates.retain(|it| !self.is_method(it));
        }
        if candidates.is_empty() {
            return Ok(None);
        }
        self.resolve_call(&candidates, &site).map(Some)
    }

    fn resolve_call(&mut self, candidates: &[Overload], site: &Site<'_>) -> Result<Expr> {
        match self.choose(candidates, site)? {
            Some((function, _)) => self.invoke(function, site),
            None => Err(self.no_match(candidates, site)),
        }
    }

    /// What it costs to pass an argument of type `given` for a parameter.
    pub(super) fn passing_cost(&self, given: Type, (wanted, direction): (Type, Direction)) -> Option<u64> {
        let is_widened = wanted.shape().count() > given.shape().count() && !self.rules.widens_out_arguments;
        match direction {
            Direction::In => self.cost(given, wanted),
            Direction::Reference => (given == wanted
                || given.scalar().is_some()
                    && given.scalar() == wanted.scalar()
                    && given.shape().count() == wanted.shape().count())
            .then_some(0),
            _ if wanted.base().is_none() => self.cost(given, wanted),
            _ if is_widened && given.shape().count() > 1 => None,
            Direction::Out => self.cost(wanted, given).or_else(|| self.cost(given, wanted)),
            Direction::InOut => Some(self.cost(given, wanted)? + self.cost(wanted, given).unwrap_or(0)),
        }
    }

    fn fit(&self, function: Function, site: &Site<'_>) -> Option<u64> {
        let callable = self.callables[function].as_ref()?;
        let parameters = &self.tree.functions[function].parameters[callable.owner.is_some().into()..];
        if !(parameters.len() - callable.defaults.len()..=parameters.len()).contains(&site.arguments.len()) {
            return None;
        }
        let parameters = parameters.iter().map(|&it| &self.tree.variables[it]).map(|it| (it.ty, it.direction()));
        site.arguments
            .iter()
            .zip(parameters)
            .map(|(&argument, parameter)| self.passing_cost(self.type_of(argument), parameter))
            .sum()
    }

    /// The candidate that fits best, and its cost. Of two that fit alike, a plain function beats a template.
    fn choose(&mut self, candidates: &[Overload], site: &Site<'_>) -> Result<Option<(Function, u64)>> {
        let mut viable = SmallVec::<[(Function, u64, usize); 4]>::new();
        for &candidate in candidates {
            let (function, generality) = match candidate {
                Overload::Function(function) if site.explicit.is_empty() => {
                    (function, self.syntax_of(function).is_some_and(|it| it.is_const).into())
                }
                Overload::Function(_) => continue,
                Overload::Template(template) => {
                    let types: Vec<_> = site.arguments.iter().map(|&argument| self.type_of(argument)).collect();
                    match self.instantiate_function(template, site.explicit, &types, None, site.span) {
                        Ok(function) => (function, 2 + self.generality(function)),
                        Err(error) if candidates.len() == 1 => return Err(error),
                        Err(_) => continue,
                    }
                }
            };
            viable.extend(self.fit(function, site).map(|cost| (function, cost, generality)));
        }
        match sema::choose(&viable, |a, b| (a.1, a.2) < (b.1, b.2)) {
            Choice::None => Ok(None),
            Choice::Best(best) => Ok(Some((viable[best].0, viable[best].1))),
            Choice::Ambiguous => {
                let error = Diagnostic::error(site.span, format!("the call of `{}` is ambiguous", site.name));
                Err(self.with_candidates(error, viable.iter().map(|it| it.0)))
            }
        }
    }

    /// How many parameters of a template's instance were a bare template parameter, and so fit anything.
    fn generality(&self, instance: Function) -> usize {
        let Some(callable) = &self.callables[instance] else { return 0 };
        let is_bare = |parameter: &&syntax::Parameter| match &parameter.ty.kind {
            syntax::TypeKind::Named(path) if parameter.declarator.dimensions.is_empty() => {
                path.as_plain().is_some_and(|name| self.scopes.own(callable.scope, name.symbol).is_some())
            }
            _ => false,
        };
        callable.syntax.parameters.iter().filter(is_bare).count()
    }

    pub(super) fn spell_all(&self, types: impl Iterator<Item = Type>) -> String {
        types.map(|ty| self.spell(ty)).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn no_match(&self, candidates: &[Overload], site: &Site<'_>) -> Diagnostic {
        let given = self.spell_all(site.arguments.iter().map(|&argument| self.type_of(argument)));
        let error = Diagnostic::error(site.span, format!("no overload of `{}` takes ({given})", site.name));
        self.with_candidates(
            error,
            candidates.iter().filter_map(|it| if let Overload::Function(it) = *it { Some(it) } else { None }),
        )
    }

    fn with_candidates(&self, error: Diagnostic, candidates: impl Iterator<Item = Function>) -> Diagnostic {
        candidates.take(8).fold(error, |error, function| {
            let (data, parameters) =
                (&self.tree.functions[function], self.spell_all(self.declared_parameters(function)));
            error.note(data.span, format!("candidate: `{} {}({parameters})`", self.spell(data.result), data.name))
        })
    }

    pub(super) fn pass(&mut self, argument: Expr, (ty, direction): (Type, Direction)) -> Result<Expr> {
        match direction {
            Direction::In => self.convert(argument, ty),
            Direction::Reference => {
                self.obstacle_to_writing(argument);
                Ok(argument)
            }
            _ if self.tree.types.summary(ty).holds_objects && self.obstacle_to_writing(argument).is_some() => {
                self.convert(argument, ty)
            }
            _ => {
                let argument = if self.path_to_base(self.type_of(argument), ty).is_some() {
                    self.coerce(argument, ty)?
                } else {
                    argument
                };
                self.require_writable(argument).map(|()| argument)
            }
        }
    }

    fn invoke(&mut self, function: Function, site: &Site<'_>) -> Result<Expr> {
        let Some(callable) = &self.callables[function] else { return follow_up() };
        let (syntax, owner, defaults) = (callable.syntax, callable.owner, callable.defaults.clone());
        let mut arguments = Arguments::new();
        if let Some(owner) = owner {
            let object = site
                .object
                .map_or_else(|| self.this(site.span), Ok)
                .and_then(|it| self.convert(it, Type::Struct(owner)))?;
            // A method of something that cannot change works on a copy.
            let is_fixed = !self.tree.types.summary(Type::Struct(owner)).holds_objects
                && self.obstacle_to_writing(object).is_some();
            self.obstacle_to_writing(object);
            arguments.push(if is_fixed {
                self.tree.add(ExprKind::Convert(object), Type::Struct(owner), site.span)?
            } else {
                object
            });
        }
        for &argument in site.arguments {
            let parameter = &self.tree.variables[self.tree.functions[function].parameters[arguments.len()]];
            arguments.push(self.pass(argument, (parameter.ty, parameter.direction()))?);
        }
        let missing = self.tree.functions[function].parameters.len() - arguments.len();
        arguments.extend_from_slice(&defaults[defaults.len() - missing..]);
        let result = self.tree.functions[function].result;
        self.beside(function, |this| this.require_features(syntax.attributes))?;
        if let Some(row) = self.beside(function, |this| this.instruction(syntax))? {
            self.need_places();
            return self.tree.add(ExprKind::Intrinsic(row, arguments), result, site.span);
        }
        self.mark_used(function);
        let call = self.tree.add(ExprKind::Call(function, arguments), result, site.span)?;
        match site.object.filter(|_| owner.is_none()) {
            Some(object) => self.tree.add(ExprKind::Comma(object, call), result, site.span),
            None => Ok(call),
        }
    }
}
