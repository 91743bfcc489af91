//! Deduces the arguments of a template by matching its parameters against types.

use sema::{Shape, Type};

use crate::declared::Declarations;
use crate::declared::templates::Argument;
use crate::declared::types::Declared;
use crate::syntax::{Dimensions, Ident, Modifiers, Segment, TemplateArgument, TemplateParameter, TypeKind, TypeName};
use crate::{objects, syntax};

/// The arguments found so far for `parameters`.
pub struct Deduction<'a> {
    pub parameters: &'a [TemplateParameter<'a>],
    pub found: Vec<Option<Argument>>,
    /// The parameters for which two different arguments were found.
    pub conflicts: Vec<usize>,
}

impl<'a> Deduction<'a> {
    pub fn new(parameters: &'a [TemplateParameter<'a>]) -> Self {
        Self { parameters, found: vec![None; parameters.len()], conflicts: Vec::new() }
    }

    /// Whether `name` is a parameter. The first argument found for it stays.
    fn bind(&mut self, name: Option<Ident>, argument: Argument) -> bool {
        let Some(name) = name else { return false };
        let is_named = |parameter: &TemplateParameter| parameter.name.is_some_and(|own| own.symbol == name.symbol);
        let Some(index) = self.parameters.iter().position(is_named) else { return false };
        if *self.found[index].get_or_insert(argument) != argument {
            self.conflicts.push(index);
        }
        true
    }
}

fn plain_name(expr: &syntax::Expr) -> Option<Ident> {
    expr.as_path()?.as_plain()
}

/// Matches each template argument of `pattern` against its own of `arguments`.
pub fn deduce_all(file: &Declarations<'_>, deduction: &mut Deduction<'_>, pattern: &Segment, arguments: &[Argument]) {
    for (pattern, &argument) in pattern.arguments.into_iter().flatten().zip(arguments) {
        match (pattern, argument) {
            (TemplateArgument::Type(name), Argument::Type(actual)) => {
                deduce(file, deduction, name, name.dimensions, actual)
            }
            (TemplateArgument::Value(expr), _) => {
                deduction.bind(plain_name(expr), argument);
            }
            _ => {}
        }
    }
}

/// Finds what it can. Whether the result fits is seen when the pattern is resolved with it.
pub fn deduce(
    file: &Declarations<'_>,
    deduction: &mut Deduction<'_>,
    pattern: &TypeName,
    dimensions: Dimensions,
    mut actual: Declared,
) {
    for dimension in dimensions {
        let Some(array) = file.tree.types.as_array(actual.ty) else { return };
        deduction.bind(dimension.and_then(plain_name), Argument::Value(array.count.into()));
        actual.ty = array.element;
    }
    // `const T` takes the `const` for itself.
    actual.is_const &= !pattern.modifiers.contains(Modifiers::CONST);
    let TypeKind::Named(path) = &pattern.kind else { return };
    if deduction.bind(path.as_plain(), Argument::Type(actual)) {
        return;
    }
    // The pattern is itself a template, so its arguments are matched against those that `actual` was made with.
    let name = file.text(path.name);
    let value = |number: u32| Argument::Value(number.into());
    let element = Argument::Type(actual.ty.with_shape(Shape::Scalar).into());
    let arguments = match (actual.ty, file.tree.types.as_object(actual.ty)) {
        (Type::Numeric(_, Shape::Vector(lanes)), _) if name == "vector" => vec![element, value(lanes.into())],
        (Type::Numeric(_, Shape::Matrix { vectors, lanes }), _) if name == "matrix" => {
            vec![element, value(vectors.into()), value(lanes.into())]
        }
        (_, Some(object)) if objects::class_named(name) == Some(object.class) => match object.argument {
            Some(ty) => vec![Argument::Type(ty.into()), value(object.count)],
            None => vec![value(object.count)],
        },
        _ => file
            .origin_of(actual.ty)
            .map(|(_, arguments)| arguments.clone())
            .unwrap_or_default(),
    };
    deduce_all(file, deduction, &path.last(), &arguments);
}
