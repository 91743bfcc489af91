//! Reads attributes.

use base::{Name, Result};
use ir::Annotation;
use spirv::Decoration;

use super::{Checker, error};
use crate::syntax::{Attribute, AttributeOrigin, ExprKind};

impl Checker<'_> {
    /// The attributes called `name`, which may start with `vk::`. An item of `layout(…)` counts as one of those.
    pub fn all_attributes<'t>(
        &self,
        attributes: &'t [Attribute<'t>],
        name: &'t str,
    ) -> impl Iterator<Item = &'t Attribute<'t>> + use<'t, '_> {
        attributes.iter().filter(move |attribute| match (attribute.origin, name.strip_prefix("vk::")) {
            (AttributeOrigin::Plain, None) => self.text(attribute.name).eq_ignore_ascii_case(name),
            (AttributeOrigin::Vulkan | AttributeOrigin::Layout, Some(name)) => self.text(attribute.name) == name,
            _ => false,
        })
    }

    pub fn attribute<'t>(&self, attributes: &'t [Attribute<'t>], name: &'t str) -> Option<&'t Attribute<'t>> {
        if attributes.is_empty() { None } else { self.all_attributes(attributes, name).last() }
    }

    pub fn has_attribute(&self, attributes: &[Attribute], name: &str) -> bool {
        self.attribute(attributes, name).is_some()
    }

    pub fn argument<'t>(&self, attribute: &'t Attribute<'t>, index: usize) -> Result<&'t crate::syntax::Expr<'t>> {
        let missing = || error(attribute.name.span, format!("`{}` needs more arguments", self.text(attribute.name)));
        attribute.arguments.get(index).copied().map_or_else(missing, Ok)
    }

    pub fn number_argument(&mut self, attribute: &Attribute, index: usize) -> Result<u32> {
        self.unsigned(self.argument(attribute, index)?)
    }

    pub fn text_argument(&self, attribute: &Attribute, index: usize) -> Result<Name> {
        let argument = self.argument(attribute, index)?;
        match &argument.kind {
            ExprKind::String(pieces) => Ok(self.string(pieces)),
            _ => error(argument.span, format!("`{}` takes a string", self.text(attribute.name))),
        }
    }

    pub(super) fn string(&self, pieces: &[base::Symbol]) -> Name {
        pieces.iter().map(|&piece| preprocess::string_value(&self.interner[piece])).collect()
    }

    /// The first argument of the attribute called `name`, if there is one.
    pub fn attribute_number(&mut self, attributes: &[Attribute], name: &str) -> Result<Option<u32>> {
        self.attribute(attributes, name).map(|attribute| self.number_argument(attribute, 0)).transpose()
    }

    /// Declares the capabilities and extensions that inline SPIR-V asks for.
    pub fn require_features(&mut self, attributes: &[Attribute]) -> Result<()> {
        for attribute in attributes.iter().filter(|it| it.origin == AttributeOrigin::Vulkan) {
            match self.text(attribute.name) {
                "ext_capability" => {
                    let capability = spirv::Capability(self.number_argument(attribute, 0)?);
                    let known = &mut self.tree.module.capabilities;
                    known.extend((!known.contains(&capability)).then_some(capability));
                }
                "ext_extension" => {
                    let extension = self.text_argument(attribute, 0)?;
                    let known = &mut self.tree.module.extensions;
                    known.extend((!known.contains(&extension)).then_some(extension));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The decorations that inline SPIR-V asks for.
    pub fn decorations(&mut self, attributes: &[Attribute]) -> Result<Vec<Annotation<Decoration>>> {
        self.require_features(attributes)?;
        let mut decorations = Vec::new();
        for attribute in attributes.iter().filter(|it| it.origin == AttributeOrigin::Vulkan) {
            let Some(form) = self.text(attribute.name).strip_prefix("ext_decorate") else { continue };
            let mut decoration = Annotation::new(Decoration(self.number_argument(attribute, 0)?), &[]);
            for index in 1..attribute.arguments.len() {
                match form {
                    "_string" => spirv::push_string(&mut decoration.words, &self.text_argument(attribute, index)?),
                    "_id" => decoration.constants.push(self.constant(attribute.arguments[index], None)?),
                    _ => decoration.words.push(self.number_argument(attribute, index)?),
                }
            }
            decorations.push(decoration);
        }
        Ok(decorations)
    }

    /// For what has no identity in the output, such as a local.
    pub(super) fn ignore_decorations(&mut self, attributes: &[Attribute]) {
        if let Some(attribute) = attributes.iter().find(|it| self.text(it.name).starts_with("ext_decorate")) {
            self.warn(attribute.name.span, "a decoration is ignored on a function, a parameter or a local");
        }
    }

    /// Whether the user asks to unroll, flatten or inline, or not to.
    pub(super) fn hint(&self, attributes: &[Attribute]) -> ir::Flags {
        let has_any = |names: &[&str]| names.iter().any(|name| self.has_attribute(attributes, name));
        match () {
            _ if attributes.is_empty() => ir::Flags::empty(),
            _ if has_any(&["unroll", "flatten"]) => ir::Flags::EXPAND,
            _ if has_any(&["loop", "fastopt", "branch", "noinline"]) => ir::Flags::DONT_EXPAND,
            _ => ir::Flags::empty(),
        }
    }
}
