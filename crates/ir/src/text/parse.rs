//! Reads the text form. It is for tests and for those who work on the compiler, so its errors only name a line.

use base::{Diagnostic, Handle, HashMap, Result, Span};

use super::fields::{Field, Words, read_keyed};
use crate::{
    Annotation, Block, Case, Const, EntryPoint, Function, FunctionId, Global, GlobalData, Inst, Layout, LayoutData,
    LocalData, Member, Module, Number, Op, OpaqueData, OpaqueOperand, Parameter, RawData, RawOperand, Scalar,
    Specialization, Stage, StructData, Type, TypeData, Value,
};

/// Reads and verifies a module.
pub fn parse(text: &str) -> Result<Module> {
    let (module, types, layouts, values) = Default::default();
    let mut parser = Parser {
        lines: text.lines(),
        line: 0,
        words: Vec::new().into_iter().peekable(),
        module,
        types,
        layouts,
        values,
        depth: 0,
    };
    while parser.next_line().is_some() {
        if parser.declaration().is_none() || parser.words.next().is_some() {
            return Err(Diagnostic::error(Span::NONE, format!("line {} is not IR", parser.line)));
        }
    }
    crate::verify(&parser.module)?;
    Ok(parser.module)
}

struct Parser<'a> {
    lines: std::str::Lines<'a>,
    line: usize,
    words: Words<'a>,
    module: Module,
    types: HashMap<&'a str, Type>,
    layouts: HashMap<&'a str, Layout>,
    values: HashMap<&'a str, Value>,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn next_line(&mut self) -> Option<()> {
        while self.words.peek().is_none() {
            self.words = self.lines.next()?.split_whitespace().collect::<Vec<_>>().into_iter().peekable();
            self.line += 1;
        }
        Some(())
    }

    fn field<T: Field>(&mut self) -> Option<T> {
        T::read(&mut self.words)
    }

    fn keyed<T: Field + Default>(&mut self, key: &str) -> Option<T> {
        read_keyed(&mut self.words, key)
    }

    fn eat(&mut self, word: &str) -> bool {
        self.words.next_if_eq(&word).is_some()
    }

    fn handle<H: Handle>(&mut self) -> Option<H> {
        self.field::<u32>().map(|index| H::from_index(index as usize))
    }

    /// What `read` gives, until the line or a list ends.
    fn rest<T>(&mut self, mut read: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        std::iter::from_fn(|| self.words.peek().is_some_and(|&word| word != ")").then(|| read(self))).collect()
    }

    fn optional<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<Option<T>> {
        if self.eat("none") { Some(None) } else { read(self).map(Some) }
    }

    fn declaration(&mut self) -> Option<()> {
        match self.words.next()? {
            "module" => {
                (self.module.origin.language, self.module.origin.version) = (self.field()?, self.field()?);
                self.module.origin.platform = self.keyed("platform")?;
                (self.module.capabilities, self.module.extensions) =
                    (self.keyed("capabilities")?, self.keyed("extensions")?);
                self.module.vulkan_memory_model = self.keyed("vulkan_memory_model")?;
            }
            keyword @ ("type" | "layout" | "const") => {
                let name = self.words.next()?;
                self.expect("=")?;
                match keyword {
                    "type" => _ = self.type_definition().map(|ty| self.types.insert(name, ty))?,
                    "layout" => {
                        _ = self
                            .layout_definition()
                            .map(|data| self.layouts.insert(name, self.module.layouts.intern(data)))?
                    }
                    _ => {
                        _ = self
                            .constant_definition()
                            .map(|constant| self.values.insert(name, constant.into()))?
                    }
                }
            }
            "member" => {
                let (owner, ty, name, placement, io) =
                    (self.ty()?, self.ty()?, self.field()?, self.field()?, self.field()?);
                let member = Member {
                    name,
                    ty,
                    placement,
                    io,
                    relaxed: self.keyed("relaxed")?,
                    decorations: self.annotations()?,
                };
                self.module.types.as_struct_mut(owner)?.members.push(member);
            }
            "global" => self.global()?,
            "function" => self.function()?,
            "entry" => {
                let (name, model): (base::Name, _) = (self.field()?, self.field()?);
                let mut entry = EntryPoint::new(
                    name,
                    *Stage::ALL.iter().find(|it| it.model() == model)?,
                    self.handle::<FunctionId>()?,
                );
                entry.interface = self
                    .field::<Vec<u32>>()?
                    .into_iter()
                    .map(|index| Global::from_index(index as usize))
                    .collect();
                entry.direct3d = self.field()?;
                (entry.workgroup_size, entry.modes) = (self.constants().try_into().ok(), self.annotations()?);
                self.module
                    .functions
                    .get(entry.function)
                    .is_some()
                    .then(|| self.module.entry_points.push(entry))?;
            }
            _ => return None,
        }
        Some(())
    }

    fn ty(&mut self) -> Option<Type> {
        let word = self.words.next()?;
        let shapes = Scalar::ALL.into_iter().flat_map(|it| {
            (1..=4).flat_map(move |columns| (columns.min(2)..=4).map(move |rows| Type::matrix(it, columns, rows)))
        });
        self.types
            .get(word)
            .copied()
            .or_else(|| shapes.chain([Type::VOID]).find(|ty| format!("{ty}") == word))
    }

    fn layout(&mut self) -> Option<Layout> {
        self.layouts.get(self.words.next()?).copied()
    }

    /// Takes the next word only if it is a value.
    fn value(&mut self) -> Option<Value> {
        let word = *self.words.peek()?;
        let value = self
            .values
            .get(word)
            .copied()
            .or_else(|| literal(word).map(|number| self.module.number(number).into()))?;
        self.words.next().map(|_| value)
    }

    fn constant(&mut self) -> Option<Const> {
        self.value()?.as_const()
    }

    fn constants(&mut self) -> Vec<Const> {
        std::iter::from_fn(|| self.constant()).collect()
    }

    fn annotations<K: Field>(&mut self) -> Option<Vec<Annotation<K>>> {
        std::iter::from_fn(|| {
            self.eat("with")
                .then(|| Some(Annotation { kind: self.field()?, words: self.field()?, constants: self.constants() }))
        })
        .collect()
    }

    fn type_definition(&mut self) -> Option<Type> {
        let data = match self.words.next()? {
            "array" => TypeData::Array { element: self.ty()?, length: self.optional(Self::constant)? },
            "pointer" => TypeData::Pointer(crate::Pointer {
                pointee: self.ty()?,
                space: self.field()?,
                layout: self.optional(Self::layout)?,
            }),
            "image" => TypeData::Image(self.field()?),
            "combined" => TypeData::Combined(self.field()?),
            "Sampler" => TypeData::Sampler,
            "AccelerationStructure" => TypeData::AccelerationStructure,
            "RayQuery" => TypeData::RayQuery,
            "struct" => {
                let data = StructData { name: self.field()?, io_block: self.field()?, ..StructData::default() };
                return Some(self.module.types.add_struct(data));
            }
            "opaque" => {
                let operand = |p: &mut Self| match () {
                    () if p.eat("type") => p.ty().map(OpaqueOperand::Type),
                    () if p.eat("value") => p.constant().map(OpaqueOperand::Const),
                    () => p.field().map(OpaqueOperand::Literal),
                };
                let data = OpaqueData { op: self.field()?, operands: self.rest(operand)? };
                return Some(self.module.types.opaque(data));
            }
            _ => return None,
        };
        Some(self.module.types.intern(data))
    }

    fn layout_definition(&mut self) -> Option<LayoutData> {
        Some(match self.words.next()? {
            "plain" => LayoutData::Plain,
            "strided" => LayoutData::Strided { stride: self.field()? },
            "matrix" => LayoutData::Matrix { stride: self.field()?, order: self.field()? },
            "array" => LayoutData::Array { stride: self.field()?, element: self.layout()? },
            "buffers" => LayoutData::Buffers(self.layout()?),
            "struct" => {
                LayoutData::Struct { block: self.field()?, members: self.rest(|p| p.field().zip(p.layout()))?.into() }
            }
            _ => return None,
        })
    }

    fn constant_definition(&mut self) -> Option<Const> {
        let (ty, name): (_, base::Name) = (self.ty()?, self.keyed("name")?);
        let constant = match self.words.next()? {
            "zero" => self.module.zero(ty),
            "undefined" => self.module.undefined(ty),
            "composite" => Some(self.constants()).map(|parts| self.module.composite(ty, &parts))?,
            "specialization" => {
                let data = Specialization {
                    is_set_by_name: false,
                    id: self.field()?,
                    default: literal(self.words.next()?)?,
                    span: Span::NONE,
                };
                self.module.specialization(name.clone(), data)
            }
            name => self
                .op(name)
                .map(|op| (op, self.constants()))
                .and_then(|(op, operands)| self.module.operation(op, ty, &operands))?,
        };
        self.module
            .constant_names
            .extend((!name.is_empty()).then_some((constant, name)));
        Some(constant)
    }

    fn expect(&mut self, word: &str) -> Option<()> {
        self.eat(word).then_some(())
    }

    fn global(&mut self) -> Option<()> {
        let label = self.words.next()?;
        let data = GlobalData {
            ty: self.ty().filter(|&ty| self.module.types.as_pointer(ty).is_some())?,
            name: self.field()?,
            io: self.field()?,
            binding: self.keyed("bound")?,
            is_binding_implicit: self.keyed("is_binding_implicit")?,
            is_held: self.keyed("is_held")?,
            identity: None,
            register: self.keyed("at")?,
            resource: self.keyed("resource")?,
            heap: self.keyed::<Option<u32>>("heap")?.map(|stride| crate::Heap { stride }),
            access: self.keyed("access")?,
            relaxed: self.keyed("relaxed")?,
            input_attachment: self.keyed("attachment")?,
            counter: self
                .keyed::<Option<u32>>("counter")?
                .map(|index| Global::from_index(index as usize)),
            initializer: if self.eat("=") { Some(self.constant()?) } else { None },
            decorations: self.annotations()?,
            span: Span::NONE,
        };
        self.values.insert(label, self.module.globals.push(data).into());
        Some(())
    }

    fn function(&mut self) -> Option<()> {
        let (_, result, name): (_, _, base::Name) = (self.words.next()?, self.ty()?, self.field()?);
        let mut function = Function::new(name, Vec::new(), result);
        (function.flags, function.decorations) = (self.keyed("flags")?, self.annotations()?);
        function.body = self.block(&mut function)?;
        self.module.functions.push(function);
        Some(())
    }

    fn block(&mut self, function: &mut Function) -> Option<Block> {
        self.depth += 1;
        (self.eat("{") && self.depth <= 2 * base::limits::BLOCK_DEPTH.max).then_some(())?;
        let mut insts = Vec::new();
        loop {
            match self.next_line().and_then(|()| self.words.next())? {
                "}" => break,
                keyword @ ("parameter" | "local") => {
                    let (label, ty, name, relaxed) =
                        (self.words.next()?, self.ty()?, self.field()?, self.keyed("relaxed")?);
                    let value = if keyword == "local" {
                        Value::from(function.locals.push(LocalData {
                            name,
                            ty,
                            relaxed,
                            span: Span::NONE,
                            variable: None,
                        }))
                    } else {
                        function.parameters.push(Parameter { name, ty, relaxed });
                        Value::Parameter(function.parameters.len() as u32 - 1)
                    };
                    self.values.insert(label, value);
                }
                first => insts.push(self.instruction(function, first)?),
            }
        }
        self.depth -= 1;
        Some(function.blocks.push(insts))
    }

    fn instruction(&mut self, function: &mut Function, first: &'a str) -> Option<Inst> {
        let label = first.starts_with('%').then_some(first);
        let (ty, name) = if label.is_some() {
            let ty = self.ty()?;
            self.expect("=")?;
            (ty, self.words.next()?)
        } else {
            (Type::VOID, first)
        };
        let plain = self.op(name);
        let operands: Vec<Value> = std::iter::from_fn(|| self.value()).collect();
        let inst = function.create(Op::Unreachable, ty, &operands, self.field()?, Span::NONE);
        function
            .names
            .extend(self.keyed::<Option<base::Name>>("name")?.map(|name| (inst, name)));
        self.values.extend(label.map(|label| (label, inst.into())));
        function[inst].op = match name {
            "if" => Op::If { then: self.block(function)?, otherwise: self.block(function)? },
            "loop" => Op::Loop { body: self.block(function)?, continuing: self.block(function)? },
            "scope" => Op::Scope(self.block(function)?),
            "switch" => {
                let mut cases = Vec::new();
                while self.eat("case") {
                    let (values, is_default, falls_through): (Vec<u64>, _, _) =
                        (self.field()?, self.field()?, self.field()?);
                    cases.push(Case { values: values.into(), is_default, falls_through, body: self.block(function)? });
                }
                Op::Switch(function.cases.push(cases))
            }
            _ => plain?,
        };
        Some(inst)
    }

    fn op(&mut self, name: &str) -> Option<Op> {
        Some(match name {
            "break" => Op::Break(self.value()?.as_inst()?),
            "continue" => Op::Continue(self.value()?.as_inst()?),
            "call" => Op::Call(self.handle()?),
            "member" => Op::Member(self.field()?),
            "extract" => Op::Extract(self.field()?),
            "insert" => Op::Insert(self.field()?),
            "swizzle" => Op::Swizzle(self.field()?),
            "store_lanes" => Op::StoreLanes(self.field()?),
            "atomic" => Op::Atomic(self.field()?, self.field()?, self.field()?),
            "barrier" => Op::Barrier { execution: self.field()?, memory: self.field()?, semantics: self.field()? },
            "image" => Op::Image(self.field()?, self.field()?),
            "ballot_count" => Op::BallotCount(self.field()?),
            "subgroup" => Op::Subgroup(self.field()?, self.field()?),
            "raw" => {
                let operand = |p: &mut Self| match p.words.next()? {
                    "value" => Some(RawOperand::Value),
                    "type" => p.ty().map(RawOperand::Type),
                    "function" => p.handle().map(RawOperand::Function),
                    "string" => p.field().map(RawOperand::String),
                    word => word.parse().ok().map(RawOperand::Literal),
                };
                let (set, opcode, effect) = (self.field()?, self.field()?, self.field()?);
                self.expect("(")?;
                let operands = self.rest(operand)?;
                self.expect(")")?;
                Op::Raw(self.module.raws.push(RawData { set, opcode, operands, effect }))
            }
            _ => Op::plain(name)?,
        })
    }
}

/// A number such as `-1:i32` or `0.5:f32`, or its bits as in `#7fc00000:f32`.
fn literal(word: &str) -> Option<Number> {
    let (digits, name) = word.split_once(':')?;
    let scalar = Scalar::ALL.into_iter().find(|it| it.name() == name)?;
    match digits.strip_prefix('#') {
        Some(bits) => u64::from_str_radix(bits, 16).ok().map(|bits| Number::from_bits(scalar, bits)),
        None if scalar.is_float() => digits.parse().ok().map(|value| Number::from_float(scalar, value)),
        None => digits.parse().ok().map(|value| Number::from_integer(scalar, value)),
    }
}
