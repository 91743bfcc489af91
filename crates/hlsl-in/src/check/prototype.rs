//! Tells whether two declarations of a function template declare the same one.
//!
//! Their types cannot be resolved before they are instantiated, so they are compared as patterns:
//!
//! ```text
//! template <typename T> T f(vector<T, 2> v, int n);      =>      #0 (vector<#0, 2>, int)
//! ```

use base::Symbol;
use preprocess::Punctuation;
use sema::Type;

use super::Checker;
use super::expression::check_integer;
use super::types::resolve_type;
use crate::declared::templates::Generic;
use crate::syntax::{
    Dimensions, Expr, ExprKind, Modifiers, Path, Segment, TemplateArgument, TemplateParameter, TypeKind, TypeName,
};

/// A type or a value, in terms that depend neither on aliases nor on what the template's parameters are called.
#[derive(PartialEq)]
enum Pattern {
    /// By its position.
    Parameter(usize),
    Type(Type),
    Value(i128),
    /// One segment of a path, and its template arguments.
    Name(Symbol, Vec<Pattern>),
    Path(Vec<Pattern>),
    /// The element, and then the lengths.
    Array(Vec<Pattern>),
    Operation(Punctuation, Vec<Pattern>),
    /// Any other form. All of these count as alike.
    Other,
}

impl Pattern {
    /// Whether it means the same in every instance.
    fn is_fixed(&self) -> bool {
        match self {
            Self::Type(_) | Self::Value(_) => true,
            Self::Parameter(_) | Self::Other => false,
            Self::Name(_, parts) | Self::Path(parts) | Self::Array(parts) | Self::Operation(_, parts) => {
                parts.iter().all(Self::is_fixed)
            }
        }
    }
}

/// All that tells the templates of one name apart.
#[derive(PartialEq)]
struct Signature {
    /// For each parameter of the template, whether it is a value.
    takes_values: Vec<bool>,
    result: Pattern,
    /// Each with whether it is written back.
    parameters: Vec<(Pattern, bool)>,
    is_const: bool,
}

/// Whether `later` declares again what `prototype` does. The names in both are looked up where the prototype stands.
pub fn is_same_template(c: &mut Checker<'_, '_>, prototype: Generic<'_>, later: Generic<'_>) -> bool {
    c.within(prototype.scope, |c| signature(c, prototype) == signature(c, later))
}

fn signature(c: &mut Checker<'_, '_>, generic: Generic<'_>) -> Option<Signature> {
    let function = generic.function()?;
    let mut reader = Reader { c, parameters: generic.parameters };
    let mut parameters = Vec::new();
    for parameter in function.parameters {
        let pattern = reader.ty(&parameter.ty, parameter.declarator.dimensions);
        parameters.push((pattern, parameter.ty.modifiers.contains(Modifiers::OUT)));
    }
    Some(Signature {
        takes_values: generic.parameters.iter().map(|parameter| parameter.ty.is_some()).collect(),
        result: reader.ty(&function.result, function.result.dimensions),
        parameters,
        is_const: function.is_const,
    })
}

/// Makes the patterns of one declaration.
struct Reader<'r, 'c, 'a> {
    c: &'r mut Checker<'c, 'a>,
    parameters: &'r [TemplateParameter<'r>],
}

impl Reader<'_, '_, '_> {
    fn ty(&mut self, name: &TypeName, dimensions: Dimensions) -> Pattern {
        let element = self.element(name);
        if dimensions.is_empty() {
            return element;
        }
        let mut parts = vec![element];
        for dimension in dimensions {
            parts.push(dimension.map_or(Pattern::Other, |length| self.value(length)));
        }
        Pattern::Array(parts)
    }

    /// `name` without its dimensions.
    fn element(&mut self, name: &TypeName) -> Pattern {
        let spelt = match &name.kind {
            TypeKind::Named(path) => self.path(path),
            TypeKind::Unsigned => Pattern::Type(Type::U32),
            _ => Pattern::Other,
        };
        if spelt.is_fixed()
            && let Ok(declared) = resolve_type(self.c, &TypeName { dimensions: &[], ..*name })
        {
            return Pattern::Type(declared.ty);
        }
        spelt
    }

    fn value(&mut self, expr: &Expr) -> Pattern {
        let spelt = match expr.kind {
            ExprKind::Number(number, _) => Pattern::Value(number.to_integer()),
            ExprKind::Prefix(operator, operand) => Pattern::Operation(operator, vec![self.value(operand)]),
            // A long chain is deeper than the stack, so only one link is looked into.
            ExprKind::Binary(operator, left, right) if !matches!(left.kind, ExprKind::Binary(..)) => {
                Pattern::Operation(operator, vec![self.value(left), self.value(right)])
            }
            _ => expr.as_path().map_or(Pattern::Other, |path| self.path(&path)),
        };
        if spelt.is_fixed()
            && let Ok(value) = check_integer(self.c, expr)
        {
            return Pattern::Value(value);
        }
        spelt
    }

    fn path(&mut self, path: &Path) -> Pattern {
        let segments = path.qualifiers().iter().copied().chain([path.last()]);
        Pattern::Path(segments.map(|segment| self.segment(&segment)).collect())
    }

    fn segment(&mut self, segment: &Segment) -> Pattern {
        let symbol = segment.name.symbol;
        let is_named = |parameter: &TemplateParameter| parameter.name.is_some_and(|name| name.symbol == symbol);
        if let Some(position) = self.parameters.iter().position(is_named) {
            return Pattern::Parameter(position);
        }
        let mut arguments = Vec::new();
        for argument in segment.arguments.unwrap_or_default() {
            arguments.push(match argument {
                TemplateArgument::Type(name) => self.ty(name, name.dimensions),
                TemplateArgument::Value(expr) => self.value(expr),
            });
        }
        Pattern::Name(symbol, arguments)
    }
}
