//! Hands each kind of declaration to its check.

use base::Result;

use super::Checker;
use super::expression::check_integer;
use super::function::{check_function, check_pending};
use super::name::{open_namespace, use_name, use_namespace};
use super::resource::declare_buffer;
use super::subobject::declare_subobject;
use super::template::declare_template;
use super::types::declare_aliases;
use super::variable::declare_variables;
use crate::error::error;
use crate::syntax::Declaration;

/// Goes on after an error, and checks each body as soon as the declaration that holds it is complete.
pub fn check_declarations<'a>(c: &mut Checker<'_, 'a>, declarations: &'a [Declaration<'a>]) {
    for declaration in declarations {
        if c.diagnostics.is_full() {
            return;
        }
        let result = check_declaration(c, declaration, &mut Vec::new());
        c.report(result);
        check_pending(c);
    }
}

/// A declaration outside any struct. What it does at run time in a function is added to `statements`.
pub fn check_declaration<'a>(
    c: &mut Checker<'_, 'a>,
    declaration: &'a Declaration<'a>,
    statements: &mut Vec<sema::Stmt>,
) -> Result<()> {
    match declaration {
        Declaration::Variables(variables) => declare_variables(c, variables, statements),
        Declaration::Typedef(aliases) => declare_aliases(c, aliases),
        Declaration::Function(function) => check_function(c, function, None).map(drop),
        Declaration::Buffer(buffer) => declare_buffer(c, buffer),
        Declaration::Namespace(name, members) => {
            let scope = match *name {
                Some(name) => open_namespace(c, name)?,
                None => c.scope,
            };
            c.within(scope, |c| check_declarations(c, members));
            Ok(())
        }
        Declaration::UsingNamespace(path) => use_namespace(c, path),
        Declaration::Using(path) => use_name(c, path),
        Declaration::Template(parameters, inner) => declare_template(c, parameters, inner, None),
        Declaration::StaticAssert(condition, message) => {
            if check_integer(c, condition)? != 0 {
                return Ok(());
            }
            match *message {
                Some(message) => error(condition.span, format!("static assertion failed: {}", &c.interner[message])),
                None => error(condition.span, "static assertion failed"),
            }
        }
        Declaration::Subobject(kind, name, value) => declare_subobject(c, *kind, *name, value),
        Declaration::Empty => Ok(()),
    }
}
