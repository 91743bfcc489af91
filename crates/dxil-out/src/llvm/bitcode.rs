//! Writes a module as LLVM 3.7's bitcode.
//!
//! Values are numbered in one sequence: variables, functions, constants, and then a function's arguments and results.

use base::{Handle, SideTable};
use smallvec::SmallVec;

use super::bitstream::Bitstream;
use super::debug::{Field, Kind, Location, Note, Piece};
use super::{
    Block, Body, Cast, ConstKind, Function, Inst, InstData, Mark, Module, Node, NodeData, Op, TRIPLE, Type, TypeData,
    Value, signed,
};

mod block {
    pub const MODULE: u32 = 8;
    pub const ATTRIBUTE_LISTS: u32 = 9;
    pub const ATTRIBUTE_GROUPS: u32 = 10;
    pub const CONSTANTS: u32 = 11;
    pub const FUNCTION: u32 = 12;
    pub const SYMBOLS: u32 = 14;
    pub const METADATA: u32 = 15;
    pub const ATTACHMENTS: u32 = 16;
    pub const TYPES: u32 = 17;
}

/// The codes of records, which each block numbers by itself.
mod record {
    pub const VERSION: u32 = 1;
    pub const TRIPLE: u32 = 2;
    pub const DATA_LAYOUT: u32 = 3;
    pub const VARIABLE: u32 = 7;
    pub const FUNCTION: u32 = 8;

    pub const ATTRIBUTE_LIST: u32 = 2;
    pub const ATTRIBUTE_GROUP: u32 = 3;

    pub const TYPE_COUNT: u32 = 1;
    pub const VOID: u32 = 2;
    pub const FLOAT: u32 = 3;
    pub const DOUBLE: u32 = 4;
    pub const INTEGER: u32 = 7;
    pub const POINTER: u32 = 8;
    pub const HALF: u32 = 10;
    pub const ARRAY: u32 = 11;
    pub const VECTOR: u32 = 12;
    pub const METADATA_TYPE: u32 = 16;
    pub const NAMELESS_STRUCT: u32 = 18;
    pub const STRUCT_NAME: u32 = 19;
    pub const NAMED_STRUCT: u32 = 20;
    pub const FUNCTION_TYPE: u32 = 21;

    pub const SET_TYPE: u32 = 1;
    pub const NULL: u32 = 2;
    pub const UNDEFINED: u32 = 3;
    pub const INTEGER_BITS: u32 = 4;
    pub const FLOAT_BITS: u32 = 6;
    pub const AGGREGATE: u32 = 7;
    pub const CONSTANT_CAST: u32 = 11;
    pub const DATA: u32 = 22;

    pub const TEXT: u32 = 1;
    pub const VALUE: u32 = 2;
    pub const NODE: u32 = 3;
    pub const NODE_NAME: u32 = 4;
    pub const DISTINCT_NODE: u32 = 5;
    pub const NODE_KIND: u32 = 6;
    pub const CALL_LOCATION: u32 = 7;
    pub const NAMED_NODE: u32 = 10;
    pub const ATTACHMENT: u32 = 11;
    pub const EXPRESSION: u32 = 29;

    pub const SYMBOL: u32 = 1;

    pub const BLOCK_COUNT: u32 = 1;
    pub const BINARY: u32 = 2;
    pub const CAST: u32 = 3;
    pub const RETURN: u32 = 10;
    pub const BRANCH: u32 = 11;
    pub const SWITCH: u32 = 12;
    pub const UNREACHABLE: u32 = 15;
    pub const PHI: u32 = 16;
    pub const ALLOCA: u32 = 19;
    pub const LOAD: u32 = 20;
    pub const EXTRACT: u32 = 26;
    pub const COMPARE: u32 = 28;
    pub const SELECT: u32 = 29;
    pub const SAME_LOCATION: u32 = 33;
    pub const CALL: u32 = 34;
    pub const LOCATION: u32 = 35;
    pub const MODIFY: u32 = 38;
    pub const ELEMENT_POINTER: u32 = 43;
    pub const STORE: u32 = 44;
    pub const COMPARE_EXCHANGE: u32 = 46;
}

/// The keys of the attributes that each [`Promise`](super::Promise) stands for, in its order.
const ATTRIBUTES: [&[u64]; 5] = [&[18, 20], &[18, 21], &[18], &[12, 18], &[17, 18]];
const ALL_FAST_MATH: u64 = 31;
const SEQUENTIALLY_CONSISTENT: u64 = 6;
const ACROSS_THREADS: u64 = 1;
/// `DW_OP_bit_piece`.
const BIT_PIECE: u64 = 0x9d;

fn number(handle: impl Handle) -> u64 {
    handle.index() as u64
}

/// Metadata counts from 1, wherever there may be none.
fn optional(node: Option<Node>) -> u64 {
    node.map_or(0, |node| number(node) + 1)
}

/// The sign goes to the lowest bit.
fn zigzag(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

fn encoded_alignment(bytes: u32) -> u64 {
    (bytes.ilog2() + 1).into()
}

impl Module {
    pub fn to_bitcode(&self) -> Vec<u8> {
        let mut out = Bitstream::default();
        out.fixed(u32::from_le_bytes(*b"BC\xc0\xde"), 32);
        out.block(block::MODULE, |out| {
            // From this version on, operands count back from their instruction.
            out.record(record::VERSION, &[1]);
            let attributes = self.write_attributes(out);
            out.block(block::TYPES, |out| self.write_types(out));
            out.record_with_text(record::TRIPLE, &[], TRIPLE);
            out.record_with_text(record::DATA_LAYOUT, &[], self.data_layout);
            self.write_globals(&attributes, out);
            out.block(block::CONSTANTS, |out| self.write_constants(out));
            out.block(block::METADATA, |out| self.write_nodes(out));
            out.block(block::METADATA, |out| {
                for mark in [Mark::Precise, Mark::NonUniform, Mark::FlowHint] {
                    out.record_with_text(record::NODE_KIND, &[mark.code()], mark.name());
                }
            });
            out.block(block::SYMBOLS, |out| {
                let variables = self.variables.values().map(|data| &data.name);
                for (id, name) in (0..).zip(variables.chain(self.functions.values().map(|data| &data.name))) {
                    out.record_with_text(record::SYMBOL, &[id], name);
                }
            });
            for body in self.functions.values().filter_map(|data| data.body.as_ref()) {
                out.block(block::FUNCTION, |out| BodyWriter::new(self, body).write(out));
            }
        });
        out.into_bytes()
    }

    /// The number of a value that is no instruction's.
    fn id(&self, value: Value) -> u64 {
        let first_constant = (self.variables.len() + self.functions.len()) as u64;
        match value {
            Value::Variable(variable) => number(variable),
            Value::Function(function) => self.variables.len() as u64 + number(function),
            Value::Const(constant) => first_constant + number(constant),
            Value::Argument(index) => first_constant + self.constants.items.len() as u64 + u64::from(index),
            Value::Inst(_) => 0,
        }
    }

    /// Gives the number of each function's list of attributes, or 0 if it has none.
    fn write_attributes(&self, out: &mut Bitstream) -> Vec<u64> {
        const KEY: u64 = 0;
        const NAME: u64 = 3;
        const NAME_AND_VALUE: u64 = 4;
        let text = |text: &'static str| text.bytes().map(u64::from).chain([0]);
        let mut groups: Vec<Vec<u64>> = Vec::new();
        let mut numbers = Vec::new();
        for data in self.functions.values() {
            let keys = data.promise.map_or(&[][..], |promise| ATTRIBUTES[promise as usize]);
            let mut group: Vec<u64> = keys.iter().flat_map(|&key| [KEY, key]).collect();
            for &(name, value) in &data.attributes {
                match value {
                    "" => group.extend([NAME].into_iter().chain(text(name))),
                    _ => group.extend([NAME_AND_VALUE].into_iter().chain(text(name)).chain(text(value))),
                }
            }
            if !group.is_empty() && !groups.contains(&group) {
                groups.push(group.clone());
            }
            numbers.push(
                groups
                    .iter()
                    .position(|known| *known == group)
                    .map_or(0, |position| position as u64 + 1),
            );
        }
        out.block(block::ATTRIBUTE_GROUPS, |out| {
            for (id, group) in (1..).zip(&groups) {
                let on_the_function = u32::MAX.into();
                out.record(record::ATTRIBUTE_GROUP, &[&[id, on_the_function], &group[..]].concat());
            }
        });
        out.block(block::ATTRIBUTE_LISTS, |out| {
            for id in 1..=groups.len() as u64 {
                out.record(record::ATTRIBUTE_LIST, &[id]);
            }
        });
        numbers
    }

    fn write_types(&self, out: &mut Bitstream) {
        // The leading zero says that a struct is not packed, and that a function is not variadic.
        let list = |types: &[Type]| [0].into_iter().chain(types.iter().copied().map(number)).collect::<Vec<_>>();
        out.record(record::TYPE_COUNT, &[self.types.items.len() as u64]);
        for data in self.types.items.values() {
            match data {
                TypeData::Void => out.record(record::VOID, &[]),
                TypeData::Metadata => out.record(record::METADATA_TYPE, &[]),
                &TypeData::Integer(bits) => out.record(record::INTEGER, &[bits.into()]),
                TypeData::Float(16) => out.record(record::HALF, &[]),
                TypeData::Float(32) => out.record(record::FLOAT, &[]),
                TypeData::Float(_) => out.record(record::DOUBLE, &[]),
                &TypeData::Pointer(pointee, space) => out.record(record::POINTER, &[number(pointee), space as u64]),
                &TypeData::Array(element, count) => out.record(record::ARRAY, &[count.into(), number(element)]),
                &TypeData::Vector(lane, count) => out.record(record::VECTOR, &[count.into(), number(lane)]),
                TypeData::Struct(name, members) if name.is_empty() => {
                    out.record(record::NAMELESS_STRUCT, &list(members))
                }
                TypeData::Struct(name, members) => {
                    out.record_with_text(record::STRUCT_NAME, &[], name);
                    out.record(record::NAMED_STRUCT, &list(members));
                }
                TypeData::Function(signature) => out.record(record::FUNCTION_TYPE, &list(signature)),
            }
        }
    }

    /// `attributes` has the number of each function's list.
    fn write_globals(&self, attributes: &[u64], out: &mut Bitstream) {
        for data in self.variables.values() {
            let has_explicit_type = 2;
            let traits = u64::from(data.is_constant) | has_explicit_type | (data.space as u64) << 2;
            let initializer = data.initializer.map_or(0, |value| self.id(value) + 1);
            let linkage = if data.is_internal { 3 } else { 0 };
            let alignment = encoded_alignment(data.alignment);
            out.record(record::VARIABLE, &[number(data.ty), traits, initializer, linkage, alignment, 0]);
        }
        for (data, &attributes) in self.functions.values().zip(attributes) {
            let is_declaration = data.body.is_none().into();
            out.record(record::FUNCTION, &[number(data.ty), 0, is_declaration, 0, attributes, 0, 0, 0, 0, 0]);
        }
    }

    fn write_constants(&self, out: &mut Bitstream) {
        let mut current = None;
        for &(ty, ref kind) in self.constants.items.values() {
            if current.replace(ty) != Some(ty) {
                out.record(record::SET_TYPE, &[number(ty)]);
            }
            match (kind, &self.types[ty]) {
                (ConstKind::Undefined, _) => out.record(record::UNDEFINED, &[]),
                (ConstKind::Zero, _) => out.record(record::NULL, &[]),
                (&ConstKind::Bits(bits), &TypeData::Integer(width)) => {
                    out.record(record::INTEGER_BITS, &[zigzag(signed(bits, width))]);
                }
                (&ConstKind::Bits(bits), _) => out.record(record::FLOAT_BITS, &[bits]),
                (ConstKind::Aggregate(parts), &TypeData::Array(element, _)) if self.alignment(element) >= 4 => {
                    let bits: Vec<u64> = parts.iter().map(|&part| self.bits(part).unwrap_or(0)).collect();
                    out.record(record::DATA, &bits);
                }
                (ConstKind::Aggregate(parts), _) => {
                    out.record(record::AGGREGATE, &parts.iter().map(|&part| self.id(part)).collect::<Vec<_>>());
                }
                (&ConstKind::Recast(variable), _) => {
                    let from = number(self.variables[variable].pointer);
                    out.record(record::CONSTANT_CAST, &[Cast::Bitcast.code(), from, number(variable)]);
                }
            }
        }
    }

    fn write_nodes(&self, out: &mut Bitstream) {
        let outside = Body::default();
        let id = |&item: &Option<Node>| optional(item);
        for (node, data) in self.nodes.items.iter() {
            match data {
                NodeData::Text(text) => out.record_with_text(record::TEXT, &[], text),
                &NodeData::Value(value) => {
                    out.record(record::VALUE, &[number(self.type_of(&outside, value)), self.id(value)]);
                }
                NodeData::List(items) => out.record(record::NODE, &items.iter().map(id).collect::<SmallVec<[_; 12]>>()),
                NodeData::Distinct(items) => {
                    out.record(record::DISTINCT_NODE, &[Some(node)].iter().chain(items).map(id).collect::<Vec<_>>());
                }
                NodeData::Description(kind, fields) => write_description(*kind, fields, out),
                // These start, as a description does, with whether they are distinct from their equals.
                &NodeData::Call(Location { line, column, scope, call }, _) => {
                    out.record(record::CALL_LOCATION, &[1, line.into(), column.into(), number(scope), optional(call)]);
                }
                NodeData::Piece(None) => out.record(record::EXPRESSION, &[0]),
                &NodeData::Piece(Some(Piece { offset, size })) => {
                    out.record(record::EXPRESSION, &[0, BIT_PIECE, offset, size]);
                }
            }
        }
        for (name, nodes) in &self.named_nodes {
            out.record_with_text(record::NODE_NAME, &[], name);
            out.record(record::NAMED_NODE, &nodes.iter().copied().map(number).collect::<Vec<_>>());
        }
    }
}

fn write_description(kind: Kind, fields: &[(&str, Field)], out: &mut Bitstream) {
    let (code, _, order) = kind.row();
    let is_distinct = kind == Kind::CompileUnit;
    let mut operands = vec![is_distinct.into()];
    for name in order.split(' ') {
        operands.push(match fields.iter().find(|(given, _)| *given == name) {
            Some(&(_, Field::Number(number))) => number,
            Some((_, Field::True)) => 1,
            Some(&(_, Field::Node(node) | Field::Text(node))) => optional(node),
            None => 0,
        });
    }
    out.record(code, &operands);
}

struct BodyWriter<'a> {
    module: &'a Module,
    body: &'a Body,
    /// For an instruction without a result, the number that the next result gets.
    ids: SideTable<Inst, u64>,
    blocks: SideTable<Block, u64>,
    /// For each note, the number of the metadata that wraps its operand.
    wrappers: SideTable<Inst, u64>,
}

impl<'a> BodyWriter<'a> {
    fn new(module: &'a Module, body: &'a Body) -> Self {
        let mut ids = SideTable::with_len(body.insts.len());
        let mut next = module.id(Value::Argument(body.parameters.len() as u32));
        for inst in body.walk() {
            ids[inst] = next;
            next += u64::from(!matches!(module.types[body.insts[inst].ty], TypeData::Void));
        }
        Self { module, body, ids, blocks: body.block_numbers(), wrappers: SideTable::default() }
    }

    fn write(mut self, out: &mut Bitstream) {
        out.record(record::BLOCK_COUNT, &[self.body.order.len() as u64]);
        self.wrap_noted_values(out);
        let mut last_location = None;
        let mut fields = Vec::new();
        let mut marks = Vec::new();
        for (position, inst) in (0..).zip(self.body.walk()) {
            fields.clear();
            let code = self.encode(inst, &mut fields);
            out.record(code, &fields);
            match self.body.locations[inst] {
                None => {}
                location if location == last_location => out.record(record::SAME_LOCATION, &[]),
                location @ Some(Location { line, column, scope, call }) => {
                    out.record(record::LOCATION, &[line.into(), column.into(), optional(Some(scope)), optional(call)]);
                    last_location = location;
                }
            }
            marks.extend(
                self.body.insts[inst]
                    .attachment
                    .map(|(mark, node)| [position, mark.code(), number(node)]),
            );
        }
        if !marks.is_empty() {
            out.block(block::ATTACHMENTS, |out| {
                for mark in marks {
                    out.record(record::ATTACHMENT, &mark);
                }
            });
        }
    }

    /// A note takes its operand as metadata of the function's own, which is numbered after the module's.
    fn wrap_noted_values(&mut self, out: &mut Bitstream) {
        let body = self.body;
        let notes: Vec<Inst> = body.walk().filter(|&inst| body.insts[inst].op == Op::Note).collect();
        if notes.is_empty() {
            return;
        }
        out.block(block::METADATA, |out| {
            for (wrapper, note) in (self.module.node_count() as u64..).zip(notes) {
                let value = body.insts[note].operands[0];
                out.record(record::VALUE, &[number(self.module.type_of(body, value)), self.id(value)]);
                self.wrappers[note] = wrapper;
            }
        });
    }

    fn id(&self, value: Value) -> u64 {
        if let Value::Inst(inst) = value {
            self.ids[inst]
        } else {
            self.module.id(value)
        }
    }

    /// Gives the code of the instruction's record, and adds its `fields`.
    fn encode(&self, inst: Inst, fields: &mut Vec<u64>) -> u32 {
        let module = self.module;
        let &InstData { op, ty, ref operands, ref blocks, is_precise, .. } = &self.body.insts[inst];
        let back = |value: Value| self.ids[inst].wrapping_sub(self.id(value));
        let all = operands.iter().copied().map(back);
        let type_at = |index: usize| module.type_of(self.body, operands[index]);
        let fast_math =
            || (!is_precise && matches!(module.types[type_at(0)], TypeData::Float(_))).then_some(ALL_FAST_MATH);
        let alignment = |ty| encoded_alignment(module.alignment(ty));
        let call_of = |callee: Function| {
            let has_explicit_type = 1 << 15;
            [0, has_explicit_type, number(module.functions[callee].ty), back(Value::Function(callee))]
        };
        let mut put = |code, items: &mut dyn Iterator<Item = u64>| {
            fields.extend(items);
            code
        };
        match op {
            Op::Binary(operator) => put(record::BINARY, &mut all.chain([operator.code()]).chain(fast_math())),
            Op::Cast(operator) => put(record::CAST, &mut all.chain([number(ty), operator.code()])),
            Op::Compare(predicate) => put(record::COMPARE, &mut all.chain([predicate.code()]).chain(fast_math())),
            Op::Select => put(record::SELECT, &mut [1, 2, 0].into_iter().map(|index| back(operands[index]))),
            Op::Extract(index) => put(record::EXTRACT, &mut all.chain([index.into()])),
            Op::Phi => {
                let edges = all
                    .zip(blocks)
                    .flat_map(|(back, &block)| [zigzag(back.cast_signed()), self.blocks[block]]);
                put(record::PHI, &mut [number(ty)].into_iter().chain(edges))
            }
            Op::Call(callee) => put(record::CALL, &mut call_of(callee).into_iter().chain(all)),
            Op::Note => {
                let Note { callee, offset, variable, piece } = self.body.note(inst);
                // Metadata counts back from the number of a value too, and so wraps around, at 32 bits.
                let back_to = |metadata: u64| self.ids[inst].wrapping_sub(metadata) & u64::from(u32::MAX);
                let head = call_of(callee).into_iter().chain([back_to(self.wrappers[inst])]);
                let tail = [variable, piece].map(number).map(back_to);
                put(record::CALL, &mut head.chain(offset.map(back)).chain(tail))
            }
            Op::Alloca => {
                let held = module.part(ty, 0);
                let has_explicit_type = 1 << 6;
                let items =
                    [number(held), number(type_at(0)), self.id(operands[0]), alignment(held) | has_explicit_type];
                put(record::ALLOCA, &mut items.into_iter())
            }
            Op::Load => put(record::LOAD, &mut all.chain([number(ty), alignment(ty), 0])),
            Op::Store => put(record::STORE, &mut all.chain([alignment(type_at(1)), 0])),
            Op::ElementPointer => {
                let in_bounds = 1;
                put(
                    record::ELEMENT_POINTER,
                    &mut [in_bounds, number(module.part(type_at(0), 0))].into_iter().chain(all),
                )
            }
            Op::Modify(operator) => put(
                record::MODIFY,
                &mut all.chain([operator.code(), 0, SEQUENTIALLY_CONSISTENT, ACROSS_THREADS]),
            ),
            Op::CompareExchange => {
                let orders = [0, SEQUENTIALLY_CONSISTENT, ACROSS_THREADS, SEQUENTIALLY_CONSISTENT, 0];
                put(record::COMPARE_EXCHANGE, &mut all.chain(orders))
            }
            Op::Branch => put(record::BRANCH, &mut blocks.iter().map(|&block| self.blocks[block]).chain(all)),
            Op::Switch => {
                let head = [number(type_at(0)), back(operands[0]), self.blocks[blocks[0]]];
                let cases = operands.iter().zip(blocks).skip(1);
                let cases = cases.flat_map(|(&value, &block)| [self.id(value), self.blocks[block]]);
                put(record::SWITCH, &mut head.into_iter().chain(cases))
            }
            Op::Return => record::RETURN,
            Op::Unreachable => record::UNREACHABLE,
        }
    }
}
