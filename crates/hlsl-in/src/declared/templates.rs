//! The templates that have been declared, and their instances so far.

use base::HashMap;
use sema::{Function, Scope, StructId};

use super::Entity;
use super::types::Declared;
use crate::syntax::{self, Declaration, TemplateParameter};

/// What a parameter of a template stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    Type(Declared),
    Value(i128),
}

/// A declaration with the parameters that it is written in.
#[derive(Clone, Copy)]
pub struct Generic<'a> {
    pub parameters: &'a [TemplateParameter<'a>],
    pub declaration: &'a Declaration<'a>,
    pub scope: Scope,
}

impl<'a> Generic<'a> {
    /// The function that it declares, if it declares one.
    pub fn function(self) -> Option<&'a syntax::Function<'a>> {
        if let Declaration::Function(function) = *self.declaration {
            Some(function)
        } else {
            None
        }
    }
}

/// Nothing in a template is checked until it is instantiated, so it is only syntax and a scope.
#[derive(Clone)]
pub struct TemplateData<'a> {
    pub primary: Generic<'a>,
    /// What the definition of a function has replaced as the primary, if that gives parameters their defaults.
    pub prototype: Option<Generic<'a>>,
    /// The struct of which it is a member.
    pub owner: Option<StructId>,
    pub specializations: Vec<Generic<'a>>,
    /// Those of a struct that are defined outside it.
    pub members: Vec<Generic<'a>>,
    /// Those of a struct, an alias or a variable, by all of their arguments.
    pub instances: HashMap<Vec<Argument>, Entity>,
    /// Likewise those of a function.
    pub functions: HashMap<Vec<Argument>, Function>,
}

impl<'a> TemplateData<'a> {
    pub fn new(primary: Generic<'a>, owner: Option<StructId>) -> Self {
        Self {
            primary,
            prototype: None,
            owner,
            specializations: Vec::new(),
            members: Vec::new(),
            instances: HashMap::default(),
            functions: HashMap::default(),
        }
    }
}
