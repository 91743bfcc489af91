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
        let is_named = |it: &TemplateParameter| it.name.zip(name).is_some_and(|(a, b)| a.symbol == b.symbol);
        let index = self.parameters.iter().position(is_named);
        self.conflicts.extend(index.filter(|&index| *self.found[index].get_or_insert(argument) != argument));
        index.is_some()
    }
}

fn plain_name(expr: &syntax::Expr) -> Option<Ident> {
    expr.as_path()?.as_plain()
}

pub fn deduce_all(file: &Declarations<'_>, deduction: &mut Deduction<'_>, pattern: &Segment, arguments: &[Argument]) {
    for (pattern, &argument) in pattern.arguments.into_iter().flatten().zip(arguments) {
        match (pattern, argument) {
            (TemplateArgument::Type(name), Argument::Type(actual)) => {
                deduce(file, deduction, name, name.dimensions, actual)
            }
            (TemplateArgument::Value(expr), _) => _ = deduction.bind(plain_name(expr), argument),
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
    actual.is_const &= !pattern.modifiers.contains(Modifiers::CONST);
    let TypeKind::Named(path) = &pattern.kind else { return };
    if deduction.bind(path.as_plain(), Argument::Type(actual)) {
        return;
    }
    let (name, value) = (file.text(path.last.name), |number: u32| Argument::Value(number.into()));
    let element = Argument::Type(actual.ty.with_shape(Shape::Scalar).into());
    let arguments = match (actual.ty, file.tree.types.as_object(actual.ty)) {
        (Type::Numeric(_, Shape::Vector(lanes)), _) if name == "vector" => vec![element, value(lanes.into())],
        (Type::Numeric(_, Shape::Matrix { vectors, lanes }), _) if name == "matrix" => {
            vec![element, value(vectors.into()), value(lanes.into())]
        }
        (_, Some(object)) if objects::class_named(name) == Some(object.class) => {
            object.argument.map(|ty| Argument::Type(ty.into())).into_iter().chain([value(object.count)]).collect()
        }
        _ => file.origin_of(actual.ty).map(|(_, arguments)| arguments.clone()).unwrap_or_default(),
    };
    deduce_all(file, deduction, &path.last, &arguments);
}
