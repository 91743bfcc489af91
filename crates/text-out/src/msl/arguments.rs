//! Decides what holds each global: a parameter or a variable of the entry point, or a member of one.

use base::{Diagnostic, Name, Result, SideTable};
use ir::{Access, FunctionId, Global, Space, Stage};

use super::Version;
use super::dialect::Types;
use crate::common::Names;
use raise::{ResourceClass, Slot};

/// A parameter or variable of the entry point, which other functions take as a parameter of the same name.
pub struct Argument {
    pub name: Name,
    /// The type that those functions take it as.
    pub ty: String,
}

#[derive(Default)]
pub struct Arguments {
    all: Vec<Argument>,
    /// Indices into `all`, sorted.
    needs: SideTable<FunctionId, Vec<usize>>,
    /// The structs that the parameters and the result have.
    pub structs: String,
    pub parameters: Vec<String>,
    /// The declarations that open the entry point, without their semicolons.
    pub prologue: Vec<String>,
    /// The variables of the entry point, whose initializers are still to be written.
    pub variables: Vec<Global>,
    pub result: String,
    pub returns_outputs: bool,
    /// The buffers that the back end adds.
    pub slots: Vec<Slot>,
}

/// Fills [`Arguments`], and respells the globals.
pub struct Binder<'a> {
    pub types: Types<'a>,
    pub names: &'a mut Names,
    pub arguments: Arguments,
    holders: SideTable<Global, Option<usize>>,
}

impl Arguments {
    pub fn new(types: Types<'_>, names: &mut Names) -> Result<Self> {
        let module = types.program.module;
        let arguments = Self { result: "void".into(), ..Self::default() };
        let mut binder = Binder { types, names, arguments, holders: SideTable::default() };
        binder.bind_stage_io()?;
        binder.bind_resources()?;
        for (global, data) in module.globals.iter() {
            binder.bind_variable(global).map_err(|error| error.or_at(data.span))?;
        }
        let Binder { mut arguments, holders, .. } = binder;
        for &id in types.program.inventory.functions.iter().filter(|&&id| id != module.entry_points[0].function) {
            let function = &module.functions[id];
            let used = module.globals_used([id]);
            let mentioned = used.iter().filter(|it| *it.1).filter_map(|(global, _)| holders[global]);
            let inherited = module.callees(function).flat_map(|callee| &arguments.needs[callee]).copied();
            let mut needs: Vec<usize> = mentioned.chain(inherited).collect();
            needs.sort();
            needs.dedup();
            arguments.needs[id] = needs;
        }
        Ok(arguments)
    }

    pub fn needed_by(&self, function: FunctionId) -> impl Iterator<Item = &Argument> {
        self.needs[function].iter().map(|&index| &self.all[index])
    }
}

impl Binder<'_> {
    /// Says that a function which mentions one of the `globals` needs `name`, a `ty`.
    pub fn hold(&mut self, name: Name, ty: String, globals: &[Global]) {
        globals.iter().for_each(|&global| self.holders[global] = Some(self.arguments.all.len()));
        self.arguments.all.push(Argument { name, ty });
    }

    /// Makes `global` a parameter of the entry point.
    pub fn parameter(&mut self, global: Global, ty: String, attribute: &str) {
        let name = self.names.globals[global].clone();
        let brackets = if attribute.is_empty() { String::new() } else { format!(" [[{attribute}]]") };
        self.arguments.parameters.push(format!("{ty} {name}{brackets}"));
        self.hold(name, ty, &[global]);
    }

    /// Tells the application of a buffer that stands for nothing in the input, and gives its attribute.
    pub fn added_buffer(&mut self, name: &str, index: u32) -> String {
        let class = ResourceClass::StorageBuffer;
        self.arguments.slots.push(Slot::added(name.into(), class, index));
        format!("buffer({index})")
    }

    /// The name of a struct that belongs to the entry point.
    pub fn struct_name(&mut self, suffix: &str) -> Name {
        let entry = &self.names.functions[self.types.program.module.entry_points[0].function];
        self.names.scope.name(&format!("{entry}_{suffix}"), "")
    }

    /// Before MSL 3.0 a matrix has no constructor in threadgroup memory, so the variable is a view of plain vectors.
    fn declare_unconstructed(&mut self, name: &str, ty: ir::Type) -> Result<()> {
        let is_wide = |part: ir::Type| part.scalar().is_some_and(|scalar| scalar.bits() == 64);
        let has_wide_part = self.types.program.module.types.contains(ty, is_wide);
        let (unit, size) = if has_wide_part { ("ulong4", 32) } else { ("uint4", 16) };
        let (ty, storage) = (self.types.name(ty)?, self.names.scope.name(&format!("{name}_storage"), ""));
        self.arguments.prologue.extend([
            format!("threadgroup {unit} {storage}[(sizeof({ty}) + {}) / {size}]", size - 1),
            format!("threadgroup {ty}& {name} = *(threadgroup {ty}*){storage}"),
        ]);
        Ok(())
    }

    fn bind_variable(&mut self, global: Global) -> Result<()> {
        let module = self.types.program.module;
        let (pointer, name) = (module.pointer_of(global), self.names.globals[global].clone());
        let space = match pointer.space {
            _ if self.holders[global].is_some() || is_table(module, global) => return Ok(()),
            Space::Private => "thread",
            Space::Workgroup => "threadgroup",
            Space::TaskPayloadWorkgroupEXT => {
                let space =
                    if module.entry_points[0].stage == Stage::Task { "object_data" } else { "const object_data" };
                self.parameter(global, self.types.in_space(space, pointer.pointee)? + "&", "payload");
                return Ok(());
            }
            _ => {
                let what = format!("the kind of storage that `{name}` has, in MSL,");
                return Err(Diagnostic::unsupported(base::Span::NONE, what));
            }
        };
        let holds_matrix = || module.types.contains(pointer.pointee, ir::Type::is_matrix);
        if pointer.space == Space::Workgroup && self.types.options.version < Version(3, 0) && holds_matrix() {
            self.declare_unconstructed(&name, pointer.pointee)?;
        } else {
            self.arguments.variables.push(global);
        }
        self.hold(name, self.types.in_space(space, pointer.pointee)? + "&", &[global]);
        Ok(())
    }
}

/// Whether `global` never changes, so that it can stand outside any function.
pub fn is_table(module: &ir::Module, global: Global) -> bool {
    let data = &module.globals[global];
    module.pointer_of(global).space == Space::Private && data.initializer.is_some() && data.access == Access::READ_ONLY
}
