//! Evaluates the arguments of attributes.

use base::{Result, Warning};
use ir::Annotation;
use spirv::Decoration;

use super::Checker;
use super::expression::{check_constant, check_unsigned};
use crate::attributes;
use crate::syntax::{Attribute, AttributeOrigin};

/// An argument may be any constant expression, which is why this needs a checker.
pub fn number_argument(c: &mut Checker<'_, '_>, attribute: &Attribute, index: usize) -> Result<u32> {
    check_unsigned(c, attributes::argument(c.interner, attribute, index)?)
}

/// The first argument of the attribute called `name`, if there is one.
pub fn attribute_number(c: &mut Checker<'_, '_>, attributes: &[Attribute], name: &str) -> Result<Option<u32>> {
    match attributes::find(c.interner, attributes, name) {
        Some(attribute) => Ok(Some(number_argument(c, attribute, 0)?)),
        None => Ok(None),
    }
}

/// Declares the capabilities and extensions that inline SPIR-V asks for.
pub fn require_features(c: &mut Checker<'_, '_>, attributes: &[Attribute]) -> Result<()> {
    for attribute in attributes.iter().filter(|it| it.origin == AttributeOrigin::Vulkan) {
        match c.text(attribute.name) {
            "ext_capability" => {
                let capability = spirv::Capability(number_argument(c, attribute, 0)?);
                let known = &mut c.file.tree.module.capabilities;
                if !known.contains(&capability) {
                    known.push(capability);
                }
            }
            "ext_extension" => {
                let extension = attributes::text_argument(c.interner, attribute, 0)?;
                let known = &mut c.file.tree.module.extensions;
                if !known.contains(&extension) {
                    known.push(extension);
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// The decorations that inline SPIR-V asks for.
pub fn read_decorations(c: &mut Checker<'_, '_>, attributes: &[Attribute]) -> Result<Vec<Annotation<Decoration>>> {
    require_features(c, attributes)?;
    let mut decorations = Vec::new();
    for attribute in attributes.iter().filter(|it| it.origin == AttributeOrigin::Vulkan) {
        let Some(form) = c.text(attribute.name).strip_prefix("ext_decorate") else { continue };
        let mut decoration = Annotation::new(Decoration(number_argument(c, attribute, 0)?), &[]);
        for index in 1..attribute.arguments.len() {
            // The name of the attribute says what its operands are.
            match form {
                "_string" => {
                    spirv::push_string(&mut decoration.words, &attributes::text_argument(c.interner, attribute, index)?)
                }
                "_id" => decoration.constants.push(check_constant(c, attribute.arguments[index], None)?),
                _ => decoration.words.push(number_argument(c, attribute, index)?),
            }
        }
        decorations.push(decoration);
    }
    Ok(decorations)
}

/// For what has no identity in the output, such as a local.
pub fn ignore_decorations(c: &mut Checker<'_, '_>, attributes: &[Attribute]) {
    if let Some(attribute) = attributes.iter().find(|it| c.text(it.name).starts_with("ext_decorate")) {
        c.warn(
            Warning::IgnoredAttributes,
            attribute.name.span,
            "a decoration is ignored on a function, a parameter or a local",
        );
    }
}
