//! The built-in functions and methods, as rows in [`Signature`]'s notation, and how each is lowered.
//!
//! | Name | Type | Name | Lanes |
//! |---|---|---|---|
//! | `@e` | the object's element or texel | `$c`, `$d` | a coordinate with and without the layer |
//! | `@g` | the template argument, or else the argument's own type | `$l` | a coordinate and a level |
//! | `@s`, `@c` | a sampler, and one that compares | `$o` | an offset, where there can be one |
//! | `@t` | a texture with its own sampler | `$s` | one, unless the texture has its own sampler |
//! | `@a`, `@r` | an acceleration structure, and `RayDesc` | `$m` | one, if it is multisampled |
//! | `@q`, `@x` | a string, and any value | `$y`, `$z` | one, if its size has a second or a third lane |
//! | `@i`, `@u` | four packed bytes, with and without a sign | | |

mod atomic;
mod buffer;
mod index;
mod math;
mod packing;
mod pipeline;
mod ray;
#[cfg(test)]
mod snapshot;
mod texture;
mod wave;

use base::{Diagnostic, Name, Result};
pub use buffer::counter_type;
use ir::{Builder, Effect, Op, Operands, RawData, RawOperand, Space, Value};
pub use ray::{constant, vulkan_constant};
use sema::{Expr, Language, Lowerer, Purity, Signature, Type};

use crate::Options;
use crate::objects::{CLASSES, Kind};

/// One overload of a built-in function or method.
pub struct Row {
    name: &'static str,
    notation: &'static str,
    pub signature: Signature,
    pub action: Action,
}

/// How a row is lowered, which also says what it may read and write.
#[derive(Clone, Copy)]
pub enum Action {
    Op(Op),
    /// An operation that depends on other invocations.
    Convergent(Op),
    /// A pure formula, applied to each row of a matrix.
    Formula(fn(&mut Builder<'_>, &[Value]) -> Value),
    Pure(fn(&mut Call<'_, '_>) -> Result<Value>),
    Reads(fn(&mut Call<'_, '_>) -> Result<Value>),
    Writes(fn(&mut Call<'_, '_>) -> Result<Value>),
    /// Like `Writes`, and what its callers were given by reference must be up to date when it runs.
    Orders(fn(&mut Call<'_, '_>) -> Result<Value>),
    Special(Special),
}

/// The rows of which the checker must know more than their signatures.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Special {
    Append,
    RestartStrip,
    Printf,
    DispatchMesh,
    AttributeAtVertex,
}

/// Rows, and the objects of which they are methods, if they are.
struct Group {
    receiver: Option<fn(Kind) -> bool>,
    rows: &'static [Row],
}

macro_rules! table {
    ($($($name:literal)|+ $notation:literal => $action:expr;)*) => {
        &[$($($crate::intrinsics::Row {
            name: $name,
            notation: $notation,
            signature: sema::Signature::parse($notation),
            action: $action,
        },)+)*]
    };
}
use table;

static GROUPS: [&[Group]; 8] = [
    math::GROUPS,
    texture::GROUPS,
    buffer::GROUPS,
    atomic::GROUPS,
    pipeline::GROUPS,
    wave::GROUPS,
    packing::GROUPS,
    ray::GROUPS,
];

/// Numbers from here on are the user's own instructions.
const FIRST_INSTRUCTION: u32 = 1 << 24;

impl Group {
    /// Whether these are the functions, for no `receiver`, or the methods of an object of that kind. A receiver that
    /// is no object has no kind, and no methods.
    fn serves(&self, receiver: Option<Option<Kind>>) -> bool {
        match (self.receiver, receiver) {
            (Some(accepts), Some(Some(kind))) => accepts(kind),
            (accepts, receiver) => accepts.is_none() && receiver.is_none(),
        }
    }
}

/// The rows called `name`, with their numbers, of the functions, or given a `receiver` of its methods.
pub fn rows(name: &str, receiver: Option<Option<Kind>>) -> impl Iterator<Item = (u32, &'static Row)> {
    let is_it = move |&number: &u32| row(number).name == name && group(number).serves(receiver);
    index::numbers(name).filter(is_it).map(|number| (number, row(number)))
}

/// The rows called `name`, of the functions and of the methods of any object.
pub fn all_rows(name: &str) -> impl Iterator<Item = &'static Row> {
    index::numbers(name).map(row).filter(move |row| row.name == name)
}

/// A row's number is its file, its group and its place, a byte each.
fn group(number: u32) -> &'static Group {
    let [_, file, group, _] = number.to_be_bytes().map(usize::from);
    &GROUPS[file][group]
}

pub fn row(number: u32) -> &'static Row {
    &group(number).rows[usize::from(number as u8)]
}

/// The names of the functions, or given a `receiver` of its methods.
pub fn names(receiver: Option<Option<Kind>>) -> impl Iterator<Item = &'static str> {
    let groups = GROUPS.into_iter().flatten().filter(move |group| group.serves(receiver));
    groups.flat_map(|group| group.rows).map(|row| row.name)
}

impl Row {
    /// What a call may do beyond writing its `out` arguments.
    pub fn purity(&self) -> Purity {
        match self.action {
            Action::Op(_) | Action::Formula(_) | Action::Pure(_) => Purity::Constant,
            Action::Convergent(_) | Action::Reads(_) => Purity::Reading,
            Action::Writes(_) | Action::Orders(_) | Action::Special(_) => Purity::Writing,
        }
    }

    /// Whether the function that calls it must see its own arguments in place.
    pub fn needs_places(&self) -> bool {
        matches!(
            self.action,
            Action::Orders(_) | Action::Special(Special::AttributeAtVertex | Special::DispatchMesh)
        )
    }

    /// The row in the user's terms.
    pub fn describe(&self) -> String {
        const WORDS: &[(&str, &str)] = &[
            ("@s$s", "SamplerState"),
            ("@c$s", "SamplerComparisonState"),
            ("@e", "T"),
            ("@g", "T"),
            ("@x", "T"),
            ("@t", "sampler"),
            ("@a", "RaytracingAccelerationStructure"),
            ("@r", "RayDesc"),
            ("@q", "string"),
            ("$c", "N coordinate"),
            ("$d", "N"),
            ("$l", "N coordinate"),
            ("$o", "N offset"),
            ("$m", ""),
            ("$y", ""),
            ("$z", ""),
            ("*", ""),
            ("#", ""),
            ("? ", "optional "),
            ("ref ", "inout "),
        ];
        let (types, domain) = self.notation.rsplit_once(')').unwrap_or_default();
        let mut types = types.to_owned();
        for (mark, word) in WORDS {
            types = types.replace(mark, word);
        }
        let domain = if domain.is_empty() { String::new() } else { format!(", T being{domain}") };
        format!("{}){domain}", types.replacen('(', &format!("{}(", self.name), 1))
    }
}

/// A SPIR-V instruction that is called like a function.
#[derive(Clone, PartialEq)]
pub struct Instruction {
    pub set: Name,
    pub opcode: u32,
    pub operands: Vec<Operand>,
}

/// How an argument of an [`Instruction`] is passed.
#[derive(Clone, Copy, PartialEq)]
pub enum Operand {
    Value,
    Pointer,
    Literal,
}

/// HLSL's part in lowering the typed tree.
#[derive(Clone)]
pub struct Intrinsics {
    options: Options,
    instructions: Vec<Instruction>,
    /// Whether some code reads an input at a vertex of its choice.
    pub reads_vertices: bool,
    /// That of the entry point, once it is chosen and if there is only one.
    pub stage: Option<ir::Stage>,
}

impl Intrinsics {
    pub fn new(options: &Options) -> Self {
        Self { options: options.clone(), instructions: Vec::new(), reads_vertices: false, stage: None }
    }

    /// Without derivatives, glslang samples the first level.
    pub fn samples_first_level(&self) -> bool {
        self.options.rules().samples_first_level && self.stage != Some(ir::Stage::Fragment)
    }

    /// Whether `discard` leaves the invocation running as a helper.
    pub fn demotes(&self) -> bool {
        self.options.spirv_version >= (1, 6) || self.options.demote_on_discard
    }

    /// The row number of an instruction.
    pub fn add_instruction(&mut self, instruction: Instruction) -> u32 {
        self.instructions.push(instruction);
        FIRST_INSTRUCTION + self.instructions.len() as u32 - 1
    }
}

impl Language for Intrinsics {
    fn lower_intrinsic(&self, l: &mut Lowerer<'_>, number: u32, arguments: &[Expr], ty: Type) -> Result<Value> {
        let call = &mut Call { l, arguments, ty, intrinsics: self };
        if let Some(index) = number.checked_sub(FIRST_INSTRUCTION) {
            return call.instruction(&self.instructions[index as usize]);
        }
        match row(number).action {
            Action::Formula(formula) => call.map(formula),
            Action::Pure(lower) | Action::Reads(lower) | Action::Writes(lower) | Action::Orders(lower) => lower(call),
            Action::Special(Special::Printf) => pipeline::printf(call),
            Action::Special(Special::DispatchMesh) => pipeline::dispatch_mesh(call),
            Action::Special(Special::AttributeAtVertex) => pipeline::attribute_at_vertex(call),
            _ => Err(Diagnostic::internal(call.l.b.span, "this row is the checker's")),
        }
    }

    fn intrinsic_name(&self, number: u32) -> &str {
        if number < FIRST_INSTRUCTION { row(number).name } else { "spirv_instruction" }
    }

    fn object_name(&self, class: u32) -> &str {
        CLASSES[class as usize].0
    }
}

/// A call that is being lowered. A method's object is its first argument.
pub struct Call<'c, 'l> {
    l: &'c mut Lowerer<'l>,
    arguments: &'c [Expr],
    ty: Type,
    intrinsics: &'c Intrinsics,
}

impl Call<'_, '_> {
    /// Evaluates an argument. Nothing is evaluated unless a row asks for it, and then in the order in which it asks.
    fn value(&mut self, index: usize) -> Result<Value> {
        self.l.value(self.arguments[index])
    }

    fn values(&mut self) -> Result<Operands> {
        self.l.arguments(self.arguments)
    }

    fn type_of(&self, index: usize) -> Type {
        self.l.exprs[self.arguments[index]].ty
    }

    fn result_type(&mut self) -> ir::Type {
        self.l.lower_type(self.ty)
    }

    /// Applies `formula` to the values of the arguments, row by row if the result is a matrix.
    fn map(&mut self, formula: impl FnMut(&mut Builder<'_>, &[Value]) -> Value) -> Result<Value> {
        let values = self.values()?;
        Ok(self.l.map(self.ty, &values, formula))
    }

    /// Stores `value`, which is a `ty`, to the `out` argument at `index`, if the call has that many.
    fn give(&mut self, index: usize, value: Value, ty: Type) -> Result<Value> {
        if let Some(&target) = self.arguments.get(index) {
            self.l.assign(target, value, ty)?;
        }
        Ok(value)
    }

    fn error<T>(&self, message: &str) -> Result<T> {
        Err(Diagnostic::error(self.l.b.span, message))
    }

    /// A SPIR-V instruction that the IR has no operation for, whose result is the call's.
    fn raw(&mut self, op: spirv::Op, effect: Effect, values: &[Value]) -> Value {
        let ty = self.result_type();
        self.l.b.raw(op, effect, ty, values)
    }

    /// The same with the values of all the arguments.
    fn raw_on_arguments(&mut self, op: spirv::Op, effect: Effect) -> Result<Value> {
        let values = self.values()?;
        Ok(self.raw(op, effect, &values))
    }

    /// The global in `space` that holds a `ty` and is that `built_in`, or none. It is made when it is first needed.
    fn shared_global(&mut self, name: &str, ty: ir::Type, space: Space, built_in: Option<ir::BuiltIn>) -> Value {
        shared_global(self.l.b.module, name, ty, space, built_in).into()
    }

    /// The value of an input that no parameter of the entry function names.
    fn built_in(&mut self, built_in: ir::BuiltIn) -> Result<Value> {
        let ty = self.result_type();
        let global = self.shared_global("", ty, Space::Input, Some(built_in));
        Ok(self.l.b.load(global))
    }

    /// A call of a function that has `vk::ext_instruction`.
    fn instruction(&mut self, instruction: &Instruction) -> Result<Value> {
        let mut values = Operands::new();
        let mut operands = Vec::new();
        // The object of a method is no operand.
        let skipped = self.arguments.len() - instruction.operands.len();
        for (&argument, &operand) in self.arguments[skipped..].iter().zip(&instruction.operands) {
            if let sema::ExprKind::String(text) = self.l.exprs[argument].kind {
                operands.push(RawOperand::String(self.l.exprs[text].clone()));
                continue;
            }
            let value = self.operand(argument, operand)?;
            if operand != Operand::Literal {
                values.push(value);
                operands.push(RawOperand::Value);
                continue;
            }
            let Some(number) = self.l.b.module.as_number(value) else {
                return self.error("a literal operand must be a constant scalar");
            };
            operands.push(RawOperand::Literal(number.bits() as u32));
            if number.scalar().bits() > 32 {
                operands.push(RawOperand::Literal((number.bits() >> 32) as u32));
            }
        }
        let ty = self.result_type();
        let Instruction { set, opcode, .. } = instruction;
        // An `OpConstant` cannot stand in a function.
        if *opcode == spirv::Op::Constant.0
            && set.is_empty()
            && let Some(scalar) = ty.scalar()
            && let [RawOperand::Literal(bits)] = operands[..]
        {
            return Ok(self.l.b.number(ir::Number::from_bits(scalar, bits.into())));
        }
        // Nothing is known of what it does, so it must be taken to write.
        let data = RawData { set: set.clone(), opcode: *opcode, operands, effect: Effect::Write };
        let raw = self.l.b.module.raws.push(data);
        Ok(self.l.b.push(Op::Raw(raw), ty, &values).into())
    }

    /// The value of an argument, or a pointer to it or else to a copy of it.
    fn operand(&mut self, argument: Expr, operand: Operand) -> Result<Value> {
        let place = self.l.place(argument)?;
        if operand != Operand::Pointer {
            return self.l.load(&place);
        }
        if let Some(pointer) = self.l.pointer(&place)? {
            return Ok(pointer);
        }
        let value = self.l.load(&place)?;
        Ok(self.l.b.spill(value))
    }
}

/// The global in `space` that holds a `ty` and is that `built_in`, or has that name. It is made if there is none.
pub fn shared_global(
    module: &mut ir::Module,
    name: &str,
    ty: ir::Type,
    space: Space,
    built_in: Option<ir::BuiltIn>,
) -> ir::Global {
    let pointer = module.types.pointer(ty, space, None);
    let is_it = |data: &ir::GlobalData| {
        data.ty == pointer && data.io.built_in == built_in && (built_in.is_some() || data.name == name)
    };
    if let Some((global, _)) = module.globals.iter().find(|(_, data)| is_it(data)) {
        return global;
    }
    let global = module.add_global(name, ty, space);
    module.globals[global].io.built_in = built_in;
    global
}

/// The struct of this name and these members. Structs are nominal, so it is added only if there is none.
fn shared_struct(module: &mut ir::Module, name: &str, members: Vec<ir::Member>) -> ir::Type {
    let data = ir::StructData { name: name.into(), members, ..Default::default() };
    let known = module.types.handles().find(|&ty| module.types.as_struct(ty) == Some(&data));
    known.unwrap_or_else(|| module.types.add_struct(data))
}
