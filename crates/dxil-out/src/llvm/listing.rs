//! Prints a module in LLVM 3.7's assembly language.

use std::fmt::{Display, Formatter, Result};

use base::SideTable;

use super::debug::{Field, Kind, Location, Note, Piece};
use super::{
    AddressSpace, Block, Body, ConstKind, FunctionData, Inst, InstData, Module, Node, NodeData, Op, TRIPLE, Type,
    TypeData, Value, signed,
};

/// In the order of [`Promise`](super::Promise).
const ATTRIBUTES: [&str; 5] =
    ["nounwind readnone", "nounwind readonly", "nounwind", "noduplicate nounwind", "noreturn nounwind"];

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let outside = Body::default();
        let scope = Scope::new(self, &outside);
        writeln!(f, "target datalayout = \"{}\"\ntarget triple = \"{TRIPLE}\"\n", self.data_layout)?;
        for data in self.types.items.values() {
            if let TypeData::Struct(name, members) = data
                && !name.is_empty()
            {
                writeln!(f, "%{} = type {{ {} }}", identifier(name), scope.types(members))?;
            }
        }
        for data in self.variables.values() {
            let linkage = match data.initializer {
                None => "external ",
                Some(_) if data.is_internal => "internal ",
                Some(_) => "",
            };
            let space = if data.space == AddressSpace::Group { "addrspace(3) " } else { "" };
            let kind = if data.is_constant { "constant" } else { "global" };
            let contents = data.initializer.map_or_else(|| scope.ty(data.ty), |value| scope.typed(value));
            let name = identifier(&data.name);
            writeln!(f, "@{name} = {linkage}{space}{kind} {contents}, align {}", data.alignment)?;
        }
        let mut lists = SideTable::<Node, usize>::default();
        let all_lists = self
            .nodes
            .items
            .iter()
            .filter(|(_, data)| !matches!(data, NodeData::Text(_) | NodeData::Value(_)));
        for (number, (node, _)) in all_lists.enumerate() {
            lists[node] = number;
        }
        for data in self.functions.values() {
            if let Some(body) = &data.body {
                Scope::new(self, body).write_function(data, &lists, f)?;
            }
        }
        writeln!(f)?;
        for data in self.functions.values().filter(|data| data.body.is_none()) {
            writeln!(f, "declare {}", scope.heading(data))?;
        }
        writeln!(f)?;
        scope.write_nodes(&lists, f)
    }
}

fn quoted(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b' '..=b'~' if byte != b'"' && byte != b'\\' => char::from(byte).to_string(),
        _ => format!("\\{byte:02X}"),
    };
    format!("\"{}\"", text.bytes().map(escape).collect::<String>())
}

fn identifier(name: &str) -> String {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._$".contains(&byte));
    if is_plain && !name.starts_with(|first: char| first.is_ascii_digit()) {
        name.into()
    } else {
        quoted(name)
    }
}

fn joined(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn location(Location { line, column, scope, call }: Location, lists: &SideTable<Node, usize>) -> String {
    let call = call.map(|call| format!(", inlinedAt: !{}", lists[call])).unwrap_or_default();
    format!("!DILocation(line: {line}, column: {column}, scope: !{}{call})", lists[scope])
}

/// Spells what can be seen from within one body.
struct Scope<'a> {
    module: &'a Module,
    body: &'a Body,
    results: SideTable<Inst, usize>,
    blocks: SideTable<Block, u64>,
}

impl<'a> Scope<'a> {
    fn new(module: &'a Module, body: &'a Body) -> Self {
        let mut results = SideTable::default();
        let with_results = body.walk().filter(|&inst| module.types[body.insts[inst].ty] != TypeData::Void);
        for (number, inst) in with_results.enumerate() {
            results[inst] = number;
        }
        Self { module, body, results, blocks: body.block_numbers() }
    }

    fn ty(&self, ty: Type) -> String {
        match &self.module.types[ty] {
            TypeData::Void => "void".into(),
            TypeData::Metadata => "metadata".into(),
            TypeData::Integer(bits) => format!("i{bits}"),
            TypeData::Float(16) => "half".into(),
            TypeData::Float(32) => "float".into(),
            TypeData::Float(_) => "double".into(),
            &TypeData::Pointer(pointee, AddressSpace::Thread) => format!("{}*", self.ty(pointee)),
            &TypeData::Pointer(pointee, AddressSpace::Group) => format!("{} addrspace(3)*", self.ty(pointee)),
            &TypeData::Array(element, count) => format!("[{count} x {}]", self.ty(element)),
            &TypeData::Vector(lane, count) => format!("<{count} x {}>", self.ty(lane)),
            TypeData::Struct(name, members) if name.is_empty() => format!("{{ {} }}", self.types(members)),
            TypeData::Struct(name, _) => format!("%{}", identifier(name)),
            TypeData::Function(signature) => format!("{} ({})", self.ty(signature[0]), self.types(&signature[1..])),
        }
    }

    fn types(&self, types: &[Type]) -> String {
        joined(types.iter().map(|&ty| self.ty(ty)))
    }

    fn value(&self, value: Value) -> String {
        match value {
            Value::Variable(variable) => format!("@{}", identifier(&self.module.variables[variable].name)),
            Value::Function(function) => format!("@{}", identifier(&self.module.functions[function].name)),
            Value::Argument(index) => format!("%a{index}"),
            Value::Inst(inst) => format!("%{}", self.results[inst]),
            Value::Const(constant) => {
                let (ty, kind) = &self.module.constants[constant];
                self.constant(*ty, kind, self.module.bits(value).unwrap_or(0))
            }
        }
    }

    fn constant(&self, ty: Type, kind: &ConstKind, bits: u64) -> String {
        match (kind, &self.module.types[ty]) {
            (ConstKind::Undefined, _) => "undef".into(),
            (ConstKind::Aggregate(parts), TypeData::Array(..)) => format!("[{}]", self.all_typed(parts)),
            (ConstKind::Aggregate(parts), _) => format!("{{ {} }}", self.all_typed(parts)),
            (&ConstKind::Recast(from), _) => {
                format!("bitcast ({} to {})", self.typed(Value::Variable(from)), self.ty(ty))
            }
            (_, TypeData::Integer(1)) => (bits != 0).to_string(),
            (_, &TypeData::Integer(width)) => signed(bits, width).to_string(),
            (_, TypeData::Float(16)) => format!("0xH{bits:04X}"),
            (_, &TypeData::Float(width)) => {
                // LLVM takes a decimal only if it is exact.
                let wide = if width == 32 {
                    f32::from_bits(bits as u32).into()
                } else {
                    f64::from_bits(bits)
                };
                let decimal = format!("{wide:.6e}");
                let is_exact = wide.is_finite() && decimal.parse() == Ok(wide);
                if is_exact { decimal } else { format!("0x{:016X}", wide.to_bits()) }
            }
            _ => "zeroinitializer".into(),
        }
    }

    fn typed(&self, value: Value) -> String {
        format!("{} {}", self.ty(self.module.type_of(self.body, value)), self.value(value))
    }

    fn all_typed(&self, values: &[Value]) -> String {
        joined(values.iter().map(|&value| self.typed(value)))
    }

    fn heading(&self, data: &FunctionData) -> String {
        let parameters = match &self.module.types[data.ty] {
            TypeData::Function(signature) if data.body.is_none() => self.types(&signature[1..]),
            _ => joined((0..self.body.parameters.len() as u32).map(|index| self.typed(Value::Argument(index)))),
        };
        let result = self.ty(self.module.part(data.ty, 0));
        let promise = data.promise.map(|promise| format!(" {}", ATTRIBUTES[promise as usize]));
        let named = data
            .attributes
            .iter()
            .map(|(name, value)| format!(" {}={}", quoted(name), quoted(value)));
        let attributes: String = promise.into_iter().chain(named).collect();
        format!("{result} @{}({parameters}){attributes}", identifier(&data.name))
    }

    fn write_function(&self, data: &FunctionData, lists: &SideTable<Node, usize>, f: &mut Formatter<'_>) -> Result {
        writeln!(f, "\ndefine {} {{", self.heading(data))?;
        for &block in &self.body.order {
            writeln!(f, "b{}:", self.blocks[block])?;
            for &inst in &self.body.blocks[block] {
                let data = &self.body.insts[inst];
                f.write_str("  ")?;
                if self.module.types[data.ty] != TypeData::Void {
                    write!(f, "%{} = ", self.results[inst])?;
                }
                f.write_str(&self.instruction(inst, lists))?;
                if let Some((mark, node)) = data.attachment {
                    write!(f, ", !{} !{}", mark.name(), lists[node])?;
                }
                if let Some(place) = self.body.locations[inst] {
                    write!(f, ", !dbg {}", location(place, lists))?;
                }
                writeln!(f)?;
            }
        }
        writeln!(f, "}}")
    }

    fn instruction(&self, inst: Inst, lists: &SideTable<Node, usize>) -> String {
        let InstData { op, ty, ref operands, ref blocks, is_precise, .. } = self.body.insts[inst];
        let all = self.all_typed(operands);
        let label = |&block: &Block| format!("label %b{}", self.blocks[block]);
        let type_at = |index: usize| self.module.type_of(self.body, operands[index]);
        let pair = || format!("{}, {}", self.typed(operands[0]), self.value(operands[1]));
        let fast = || {
            if !is_precise && matches!(self.module.types[type_at(0)], TypeData::Float(_)) {
                " fast"
            } else {
                ""
            }
        };
        match op {
            Op::Binary(operator) => format!("{}{} {}", operator.name(), fast(), pair()),
            Op::Cast(operator) => format!("{} {all} to {}", operator.name(), self.ty(ty)),
            Op::Compare(test) if test.code() < 32 => format!("fcmp{} {} {}", fast(), test.name(), pair()),
            Op::Compare(test) => format!("icmp {} {}", test.name(), pair()),
            Op::Select => format!("select {all}"),
            Op::Extract(index) => format!("extractvalue {all}, {index}"),
            Op::Phi => {
                let edge = |(&value, &block)| format!("[ {}, %b{} ]", self.value(value), self.blocks[block]);
                format!("phi {} {}", self.ty(ty), joined(operands.iter().zip(blocks).map(edge)))
            }
            Op::Call(callee) => format!("call {} {}({all})", self.ty(ty), self.value(Value::Function(callee))),
            Op::Alloca => format!("alloca {}", self.ty(self.module.part(ty, 0))),
            Op::Load => format!("load {}, {all}", self.ty(ty)),
            Op::Store => format!("store {}, {}", self.typed(operands[1]), self.typed(operands[0])),
            Op::ElementPointer => format!("getelementptr inbounds {}, {all}", self.ty(self.module.part(type_at(0), 0))),
            Op::Modify(operator) => format!("atomicrmw {} {all} seq_cst", operator.name()),
            Op::CompareExchange => format!("cmpxchg {all} seq_cst seq_cst"),
            Op::Branch if operands.is_empty() => format!("br {}", label(&blocks[0])),
            Op::Branch => format!("br {all}, {}", joined(blocks.iter().map(label))),
            Op::Switch => {
                let case = |(&value, block)| format!("    {}, {}\n", self.typed(value), label(block));
                let cases: String = operands.iter().zip(blocks).skip(1).map(case).collect();
                format!("switch {}, {} [\n{cases}  ]", self.typed(operands[0]), label(&blocks[0]))
            }
            Op::Return => "ret void".into(),
            Op::Unreachable => "unreachable".into(),
            Op::Note => {
                let Note { callee, offset, variable, piece } = self.body.note(inst);
                let tail = [variable, piece].map(|node| format!("metadata !{}", lists[node]));
                let rest = joined(offset.map(|zero| self.typed(zero)).into_iter().chain(tail));
                format!("call void {}(metadata {all}, {rest})", self.value(Value::Function(callee)))
            }
        }
    }

    /// `lists` has the number of each list.
    fn write_nodes(&self, lists: &SideTable<Node, usize>, f: &mut Formatter<'_>) -> Result {
        let spell = |node: Node| match &self.module.nodes[node] {
            NodeData::Text(text) => format!("!{}", quoted(text)),
            &NodeData::Value(value) => self.typed(value),
            _ => format!("!{}", lists[node]),
        };
        for (name, nodes) in &self.module.named_nodes {
            writeln!(f, "!{name} = !{{{}}}", joined(nodes.iter().copied().map(spell)))?;
        }
        for (node, data) in self.module.nodes.items.iter() {
            let own = lists[node];
            let all = |items: &[Option<Node>]| joined(items.iter().map(|item| item.map_or("null".into(), spell)));
            match data {
                NodeData::List(items) => writeln!(f, "!{own} = !{{{}}}", all(items))?,
                NodeData::Distinct(items) => writeln!(f, "!{own} = distinct !{{!{own}, {}}}", all(items))?,
                NodeData::Description(kind, fields) => {
                    let distinct = if *kind == Kind::CompileUnit { "distinct " } else { "" };
                    let fields = fields.iter().map(|&(name, field)| match field {
                        Field::Number(number) => format!("{name}: {number}"),
                        Field::True => format!("{name}: true"),
                        Field::Node(node) => format!("{name}: {}", all(&[node])),
                        Field::Text(None) => format!("{name}: \"\""),
                        Field::Text(Some(text)) => format!("{name}: {}", spell(text).trim_start_matches('!')),
                    });
                    writeln!(f, "!{own} = {distinct}!{}({})", kind.row().1, joined(fields))?;
                }
                &NodeData::Call(place, _) => writeln!(f, "!{own} = distinct {}", location(place, lists))?,
                NodeData::Piece(None) => writeln!(f, "!{own} = !DIExpression()")?,
                NodeData::Piece(Some(Piece { offset, size })) => {
                    writeln!(f, "!{own} = !DIExpression(DW_OP_bit_piece, {offset}, {size})")?;
                }
                NodeData::Text(_) | NodeData::Value(_) => {}
            }
        }
        Ok(())
    }
}
