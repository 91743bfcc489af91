//! The templates that have been declared, and their instances so far.

use base::HashMap;
use sema::{Function, Scope, StructId};

use super::Entity;
use super::types::Declared;
use crate::syntax::{Declaration, TemplateParameter};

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

/// Nothing in a template is checked until it is instantiated, so it is only syntax and a scope.
#[derive(Clone)]
pub struct TemplateData<'a> {
    pub primary: Generic<'a>,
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
            owner,
            specializations: Vec::new(),
            members: Vec::new(),
            instances: HashMap::default(),
            functions: HashMap::default(),
        }
    }
}
