//! Calls of the shader's own functions.

use base::{Diagnostic, Result};
use ir::Access;
use sema::{Arguments, Choice, Direction, Expr, ExprKind, Function, Type};
use smallvec::SmallVec;

use crate::conversion::Rank;
use crate::parser::{Identifier, Parser, ensure, error};

type Ranks = SmallVec<[Rank; 8]>;

impl Parser<'_> {
    pub(super) fn call(&mut self, name: Identifier<'_>, mut arguments: Arguments) -> Result<Expr> {
        let declared = self.candidates(name, &arguments);
        let is_declared = !declared.is_empty();
        let viable: SmallVec<[(Function, Ranks); 2]> =
            declared.iter().filter_map(|&it| Some((it, self.ranks(it, &arguments)?))).collect();
        let is_exact = viable.iter().any(|(_, ranks)| ranks.iter().all(|&rank| rank == Rank::Exact));
        if !is_exact {
            match self.built_in_call(name, &arguments) {
                Ok(Some(call)) => return Ok(call),
                Err(error) if viable.is_empty() => return Err(error),
                Ok(None) if !is_declared => return Err(self.undeclared(name)),
                _ => {}
            }
        }
        let function = match sema::choose(&viable, |a, b| a.1 != b.1 && a.1.iter().zip(&b.1).all(|(a, b)| a <= b)) {
            Choice::Best(index) => viable[index].0,
            Choice::Ambiguous => {
                return error(name.span, format!("several overloads of `{}` fit equally well", name.text));
            }
            Choice::None => return Err(self.no_overload(name, &arguments)),
        };
        for (index, argument) in arguments.iter_mut().enumerate() {
            let parameter = self.tree.functions[function].parameters[index];
            let (ty, direction) = (self.tree.variables[parameter].ty, self.tree.variables[parameter].direction());
            let lost = (self.access_of(*argument) - self.traits[parameter].words.access())
                & (Access::READ_ONLY | Access::WRITE_ONLY);
            ensure!(
                lost.is_empty() || !self.is_opaque(ty),
                self.tree[*argument].span,
                "the parameter lacks this image's memory qualifiers"
            );
            *argument = self.pass(*argument, ty, direction)?;
        }
        let result = self.tree.functions[function].result;
        match self.instructions.contains_key(&function) {
            true => self.call_instruction(function, &arguments, name.span),
            false => self.tree.add(ExprKind::Call(function, arguments), result, name.span),
        }
    }

    /// The functions that a call may mean. One that takes the arguments as they are has no rival.
    fn candidates(&self, name: Identifier<'_>, arguments: &[Expr]) -> &[Function] {
        let Some(all) = self.find(name.symbol).and(self.overloads.get(&name.symbol)) else { return &[] };
        let types = arguments.iter().map(|&argument| self.type_of(argument));
        if all.len() > 1
            && let Some(exact) = self.signatures.get(&(name.symbol, types.collect()))
        {
            return std::slice::from_ref(exact);
        }
        all
    }

    /// Checks an argument that fits its parameter, and converts it if it only goes in.
    pub fn pass(&mut self, argument: Expr, ty: Type, direction: Direction) -> Result<Expr> {
        match direction {
            Direction::In => return self.check_readable(argument).and_then(|()| self.cast(argument, ty)),
            Direction::Out => self.check_writable(argument)?,
            Direction::InOut => self.check_writable(argument).and_then(|()| self.check_readable(argument))?,
            Direction::Reference => {}
        }
        Ok(argument)
    }

    pub fn passing_rank(&self, given: Type, wanted: Type, direction: Direction) -> Option<Rank> {
        match direction {
            Direction::In => self.rank(given, wanted),
            Direction::Out => self.rank(wanted, given),
            Direction::InOut | Direction::Reference => self.rank(given, wanted).filter(|&rank| rank == Rank::Exact),
        }
    }

    fn ranks(&self, function: Function, arguments: &[Expr]) -> Option<Ranks> {
        let parameters = Some(&self.tree.functions[function].parameters).filter(|it| it.len() == arguments.len())?;
        let rank = |(&parameter, &argument)| {
            let data: &sema::VariableData = &self.tree.variables[parameter];
            self.passing_rank(self.type_of(argument), data.ty, data.direction())
        };
        parameters.iter().zip(arguments).map(rank).collect()
    }

    pub fn describe_all(&self, arguments: &[Expr]) -> String {
        arguments.iter().map(|&it| self.describe(self.type_of(it))).collect::<Vec<_>>().join(", ")
    }

    pub fn no_overload(&self, name: Identifier<'_>, arguments: &[Expr]) -> Diagnostic {
        let error = Diagnostic::error(
            name.span,
            format!("no overload of `{}` takes ({})", name.text, self.describe_all(arguments)),
        );
        let declared = self.overloads.get(&name.symbol).into_iter().flatten().take(4);
        declared.fold(error, |error, &function| error.note(self.tree.functions[function].span, "one is declared here"))
    }
}
