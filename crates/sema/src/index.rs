//! Describes what the typed tree declares, for an editor. Both languages write declarations as C does.

use base::index::{Definition, Kind};

use crate::{Direction, Function, Storage, Tree, Type, Variable};

/// `name`, declared to be of the type that is spelt `ty`. The lengths of an array go after the name.
pub fn declarator(ty: &str, name: &str) -> String {
    let (element, lengths) = ty.split_at(ty.find('[').unwrap_or(ty.len()));
    format!("{element} {name}{lengths}").trim_end().into()
}

impl Tree {
    /// The definition of a variable, which `is_local` to a function or not.
    pub fn describe_variable(&self, variable: Variable, is_local: bool, spell: impl Fn(Type) -> String) -> Definition {
        let data = &self.variables[variable];
        let mut definition = Definition::new(&data.name, data.span, Kind::Variable, self.declaration(variable, &spell));
        match data.storage {
            Storage::Constant(constant) => {
                definition.kind = Kind::Constant;
                definition.detail.insert_str(0, "const ");
                if let Some(value) = self.module.describe_value(constant) {
                    definition.detail += &format!(" = {value}");
                }
            }
            Storage::Global(global) | Storage::Member(global, _) | Storage::Buffer(global) => {
                definition.owner = self.module.globals[global].span;
            }
            _ => definition.owner = data.span,
        }
        if is_local {
            definition.kind = Kind::Local;
        }
        definition
    }

    /// The definition of a function, without the parameter that is its `this`.
    pub fn describe_function(&self, function: Function, spell: impl Fn(Type) -> String) -> Definition {
        let data = &self.functions[function];
        let written = data.parameters.iter().filter(|&&it| self.variables[it].name != "this");
        let parameters: Vec<String> = written.map(|&it| self.declaration(it, &spell)).collect();
        let detail = format!("{} {}({})", spell(data.result), data.name, parameters.join(", "));
        Definition::new(&data.name, data.span, Kind::Function, detail)
    }

    fn declaration(&self, variable: Variable, spell: &impl Fn(Type) -> String) -> String {
        let data = &self.variables[variable];
        let declared = declarator(&spell(data.ty), &data.name);
        match data.direction() {
            Direction::Out => format!("out {declared}"),
            Direction::InOut => format!("inout {declared}"),
            Direction::In | Direction::Reference => declared,
        }
    }
}
