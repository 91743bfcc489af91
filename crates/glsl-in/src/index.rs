//! Tells an editor where names are declared and used. Each method does nothing unless the run is indexing.

use base::Span;
use base::index::{Definition, Kind, Members, Mention};
use sema::{Function, Shape, Type};

use crate::context::Context;
use crate::names::Entity;
use crate::program::Class;
use crate::tokens::Identifier;

impl Context<'_> {
    /// `name` is about to be bound in the innermost scope.
    pub fn index_declaration(&mut self, name: Identifier<'_>, entity: Entity) {
        let Some(facts) = self.diagnostics.facts() else { return };
        let (program, is_global) = (&self.program, self.names.is_global_scope());
        let plain = |kind, word| Definition::new(name.text, name.span, kind, format!("{word} {}", name.text));
        facts.definitions.push(match entity {
            Entity::Variable(variable) => {
                let described = program.tree.describe_variable(variable, !is_global, |ty| program.describe(ty));
                Definition { at: Mention::new(name.text, name.span), is_global, ..described }
            }
            Entity::Type(_) => Definition { is_global, ..plain(Kind::Type, "struct") },
            Entity::Block => Definition { owner: name.span, ..plain(Kind::Variable, "block") },
            Entity::Functions => return,
        });
    }

    /// A member of the struct or block at `owner`.
    pub fn index_field(&mut self, name: Identifier<'_>, ty: Type, owner: Span) {
        if let Some(facts) = self.diagnostics.facts() {
            let detail = sema::declarator(&self.program.describe(ty), name.text);
            let definition = Definition::new(name.text, name.span, Kind::Field, detail);
            facts.definitions.push(Definition { owner, ..definition });
        }
    }

    /// `function` is declared at `name`. If it was before, at `earlier`, both places declare the same.
    pub fn index_function(&mut self, name: Identifier<'_>, function: Function, earlier: Span) {
        if let Some(facts) = self.diagnostics.facts() {
            let described = self.program.tree.describe_function(function, |ty| self.program.describe(ty));
            let at = Mention::new(name.text, name.span);
            facts.definitions.push(Definition { at, is_global: true, ..described });
            if earlier != name.span {
                facts.add_use(name.text, name.span, earlier);
            }
        }
    }

    #[inline]
    pub fn index_use(&mut self, name: Identifier<'_>, target: Span) {
        if let Some(facts) = self.diagnostics.facts() {
            facts.add_use(name.text, name.span, target);
        }
    }

    pub fn index_type_use(&mut self, name: Identifier<'_>, ty: Type) {
        if self.diagnostics.is_indexing()
            && let Type::Struct(id) = self.program.argument_of(ty, Class::Reference).unwrap_or(ty)
        {
            self.index_use(name, self.program.tree.types.structs[id].span);
        }
    }

    /// What stands at `span` is no member of `ty`.
    pub fn index_missing_member(&mut self, ty: Type, span: Span) {
        let Some(facts) = self.diagnostics.facts() else { return };
        let fields = self.program.tree.types.fields(ty).iter();
        let declared = fields.map(|field| Mention::new(&field.name, field.span)).collect();
        let mut members = Members { span, declared, ..Members::default() };
        match ty {
            Type::Numeric(_, shape @ (Shape::Scalar | Shape::Vector(_))) => members.lanes = shape.count(),
            Type::Numeric(..) | Type::Array(_) => members.built_in.push(("length".into(), Kind::Function)),
            _ => {}
        }
        facts.members.push(members);
    }
}
