//! Builds the entry point's parameters and result, and the variables that open it.
//!
//! MSL has no mutable globals, so every global of the IR becomes one of those, or a member of one. They stay globals
//! in the IR, and a [`Signature`] says how the printer is to declare each.

use base::{Diagnostic, Result, SideTable};
use ir::{Access, Global, Module, Space, Type};
use raise::slots::Slots;
use raise::{Interface, ResourceClass, Slot};

use super::added::Added;
use super::bindings::Bindings;
use super::{Options, Rasterization, Version, records, resources, stage_io};
use crate::common::Names;

#[derive(Default)]
pub struct Signature {
    pub interface: Interface,
    pub roles: SideTable<Global, Role>,
    /// Of parameters, and of members of the `structs`.
    pub attributes: SideTable<Global, Option<Attribute>>,
    /// The structs that only the entry point needs, in the order of their declarations.
    pub structs: Vec<Struct>,
    /// What the entry point declares before its first statement, in that order.
    pub variables: Vec<Global>,
    /// The parameters and variables that other functions may need, in the order in which they take them.
    pub shared: Vec<Global>,
    /// For a global whose resources each lie in a struct of its own.
    pub entries: SideTable<Global, Option<Entry>>,
    /// For a buffer that is a variable, the parameter without a type that it is cast from.
    pub untyped: SideTable<Global, Option<Global>>,
    /// The buffers that stand for nothing in the input, each with its slot.
    pub added_buffers: Vec<(Global, u32)>,
}

/// What the struct around one resource of an array holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    Plain,
    /// Also the size of a buffer.
    Sized,
}

/// The struct that `global` is, or points to.
pub struct Struct {
    pub global: Global,
    /// The globals that became its members. Those of inputs and outputs have been dropped, and keep their data.
    pub members: Vec<Global>,
}

/// What a global is to the entry point.
#[derive(Clone, Default)]
pub enum Role {
    /// A variable, the payload or a built-in, whose type says all.
    #[default]
    Plain,
    /// A buffer, a texture or a sampler, or an array of the latter two.
    Resource,
    /// A buffer of structs that hold one resource each.
    Bindless,
    /// A variable that gathers the parameters for its elements, since Metal has no parameter for an array of buffers.
    BufferArray {
        elements: Vec<Global>,
    },
    BufferInArray {
        array: Global,
        index: u32,
    },
    /// Another view of the buffer that is a parameter.
    Alias {
        buffer: Global,
    },
    /// A pointer to entries of its own type, which lie where `first` does.
    View {
        first: Global,
        /// The argument buffer that `first` is a member of.
        holder: Option<Global>,
    },
    ArgumentBuffer {
        set: u32,
        is_device: bool,
    },
    /// A uniform buffer whose contents are a member of an argument buffer.
    Inline,
    Untyped {
        of: Global,
    },
    /// A subpass input that is read straight from its attachment.
    Attachment,
    Added(Added),
    Mesh {
        vertex: Option<Global>,
        primitive: Option<Global>,
    },
    /// The struct of the inputs, the outputs, or a mesh's vertex or primitive.
    Varyings,
    /// A member of the inputs that is an object, whose methods interpolate it.
    Interpolant,
    /// The vertices or the patch of this invocation, in the `buffer` that holds all.
    Record {
        buffer: Global,
        start: records::Start,
    },
    RecordBuffer {
        record: Global,
    },
    /// The input vertices of a patch, in a threadgroup buffer.
    SharedRecord,
    /// The input vertices of a patch, which are the `member` of the struct of `inputs`.
    ControlPoints {
        inputs: Global,
        member: Global,
    },
    ControlPointsMember {
        record: Global,
    },
    /// How many vertices that `record` has.
    ControlPointCount {
        record: Global,
    },
    /// A member of a record that only takes the room of so many floats.
    Padding {
        floats: u32,
    },
    /// A variable in threadgroup memory that is a view of plain vectors. Before MSL 3.0 a matrix has no constructor
    /// there.
    Unconstructed {
        storage: Global,
    },
    Storage {
        of: Global,
    },
}

/// What stands between double brackets after a parameter or a member.
#[derive(Clone, Copy)]
pub enum Attribute {
    Word(&'static str),
    VertexInput(u32),
    Color {
        location: u32,
        index: Option<u32>,
    },
    Varying {
        location: u32,
        component: u32,
    },
    Clip(u32),
    Cull(u32),
    Buffer(u32),
    Texture(u32),
    Sampler(u32),
    Threadgroup(u32),
    /// In an argument buffer.
    Id(u32),
}

/// Comes last: nothing may fold or drop anything afterwards. The `interpolants` are inputs.
pub fn build(
    module: &mut Module,
    mut bindings: Bindings,
    interpolants: &[Global],
    rasterization: Rasterization,
    options: &Options,
) -> Result<Signature> {
    let mut signature = Signature::new(std::mem::take(&mut bindings.slots));
    for &input in interpolants {
        signature.roles[input] = Role::Interpolant;
    }
    records::add_built_ins(module, options);
    stage_io::add_inputs(module, &mut signature, options)?;
    records::add(module, &mut signature, &bindings.added, options)?;
    stage_io::add_outputs(module, &mut signature, &bindings.added, rasterization, options)?;
    resources::add(module, &mut signature, &bindings, options)?;
    add_variables(module, &mut signature, options)?;
    Ok(signature)
}

impl Signature {
    pub fn new(slots: Slots) -> Self {
        Self { interface: Interface { slots, ..Interface::default() }, ..Self::default() }
    }

    /// Makes `global` a parameter of the entry point that other functions can take too.
    pub fn add_parameter(&mut self, global: Global, role: Role, attribute: Option<Attribute>) {
        self.add_own_parameter(global, role, attribute);
        self.shared.push(global);
    }

    /// Makes `global` a parameter that no code mentions, and from which a variable is made.
    pub fn add_own_parameter(&mut self, global: Global, role: Role, attribute: Option<Attribute>) {
        self.roles[global] = role;
        self.attributes[global] = attribute;
        self.interface.parameters.push(global);
    }

    pub fn add_variable(&mut self, global: Global, role: Role) {
        self.roles[global] = role;
        self.variables.push(global);
        self.shared.push(global);
    }

    /// What the application is told.
    pub fn report(&self, module: &Module, names: &Names) -> Vec<Slot> {
        let mut slots = self.interface.slots.report(module, |global| names.globals[global].clone());
        for &(global, slot) in &self.added_buffers {
            slots.push(Slot::added(names.globals[global].to_string(), ResourceClass::StorageBuffer, slot));
        }
        slots
    }
}

/// A global that is only there to be named and declared, as its [`Role`] says.
pub fn add_placeholder(module: &mut Module, name: impl Into<base::Name>) -> Global {
    module.add_global(name, Type::U32, Space::Generic)
}

/// Whether `global` never changes, so that it can stand outside any function.
pub fn is_table(module: &Module, global: Global) -> bool {
    let data = &module.globals[global];
    module.pointer_of(global).space == Space::Private && data.initializer.is_some() && data.access == Access::READ_ONLY
}

/// Finds a place for each global that is no input, output or resource.
fn add_variables(module: &mut Module, signature: &mut Signature, options: &Options) -> Result<()> {
    let mut constructed = Vec::new();
    for global in module.globals.handles() {
        if !matches!(signature.roles[global], Role::Plain) || is_table(module, global) {
            continue;
        }
        let pointer = module.pointer_of(global);
        match pointer.space {
            // Built-ins, which are parameters already.
            Space::Input => {}
            Space::TaskPayloadWorkgroupEXT => {
                signature.add_parameter(global, Role::Plain, Some(Attribute::Word("payload")));
            }
            Space::Workgroup
                if options.version < Version(3, 0) && module.types.contains(pointer.pointee, Type::is_matrix) =>
            {
                let storage = add_placeholder(module, "");
                signature.roles[storage] = Role::Storage { of: global };
                signature.add_variable(global, Role::Unconstructed { storage });
            }
            Space::Private | Space::Workgroup => {
                constructed.push(global);
                signature.shared.push(global);
            }
            _ => {
                let data = &module.globals[global];
                let what = format!("the kind of storage that `{}` has, in MSL,", data.name);
                return Err(Diagnostic::unsupported(data.span, what));
            }
        }
    }
    signature.variables.extend(constructed);
    Ok(())
}
