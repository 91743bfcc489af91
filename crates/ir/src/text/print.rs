//! Writes a module as text. Things are numbered as they are first needed, so equal modules give equal texts.

use std::fmt::Write;

use base::{Handle, HashMap};

use super::fields::{Field, write_keyed};
use crate::{
    Annotation, Block, Const, ConstKind, Function, Inst, Layout, LayoutData, Module, Number, Op, OpaqueOperand,
    RawOperand, Type, TypeData, Value,
};

pub fn print(module: &Module) -> String {
    let mut printer = Printer {
        module,
        out: String::new(),
        names: HashMap::default(),
        structs: Vec::new(),
        values: HashMap::default(),
        globals: module.globals.handles().zip(0..).collect(),
    };
    let mut line = String::from("module");
    module.origin.language.write(&mut line);
    module.origin.version.write(&mut line);
    write_keyed(&mut line, "platform", &module.origin.platform);
    write_keyed(&mut line, "capabilities", &module.capabilities);
    write_keyed(&mut line, "extensions", &module.extensions);
    write_keyed(&mut line, "vulkan_memory_model", &module.vulkan_memory_model);
    printer.push(line);
    for it in module
        .constants()
        .filter(|&it| matches!(module[it].kind, ConstKind::Specialization(_)))
    {
        printer.constant(it);
    }
    for global in module.globals.handles() {
        printer.global(global);
    }
    let functions: String = module
        .functions
        .iter()
        .map(|(id, function)| printer.function(id.index(), function))
        .collect();
    let entries: String = module.entry_points.iter().map(|entry| printer.entry_point(entry)).collect();
    printer.members();
    printer.out + &functions + &entries
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Declared {
    Type(Type),
    Layout(Layout),
    Const(Const),
}

struct Printer<'a> {
    module: &'a Module,
    /// The declarations so far.
    out: String,
    names: HashMap<Declared, String>,
    /// The structs whose members are yet to be written.
    structs: Vec<Type>,
    /// The numbers of the current function's instructions.
    values: HashMap<Inst, usize>,
    /// The numbers of the globals, which leave no gaps for dropped ones.
    globals: HashMap<crate::Global, u32>,
}

/// The words of some fields, each after a space.
macro_rules! words {
    ($($field:expr),*) => {{
        let mut out = String::new();
        $(Field::write(&$field, &mut out);)*
        out
    }};
}

impl Printer<'_> {
    fn push(&mut self, line: String) {
        self.out.extend([&line, "\n"]);
    }

    fn declare(&mut self, key: Declared, keyword: &str, definition: impl FnOnce(&mut Self) -> String) -> String {
        self.names.get(&key).cloned().unwrap_or_else(|| {
            let definition = definition(self);
            let name = format!("{}{}", &keyword[..1], self.names.len());
            self.push(format!("{keyword} {name} = {definition}"));
            self.names.entry(key).or_insert(name).clone()
        })
    }

    fn ty(&mut self, ty: Type) -> String {
        if ty.scalar().is_some() || ty == Type::VOID {
            return ty.to_string();
        }
        self.declare(Declared::Type(ty), "type", |p| match p.module.types.get(ty) {
            TypeData::Array { element, length } => {
                format!("array {} {}", p.ty(element), length.map_or("none".into(), |it| p.constant(it)))
            }
            TypeData::Pointer(it) => format!(
                "pointer {}{} {}",
                p.ty(it.pointee),
                words!(it.space),
                it.layout.map_or("none".into(), |it| p.layout(it))
            ),
            TypeData::Struct(handle) => {
                p.structs.push(ty);
                format!(
                    "struct{}",
                    words!(p.module.types.structs[handle].name, p.module.types.structs[handle].io_block)
                )
            }
            TypeData::Image(image) => format!("image{}", words!(image)),
            TypeData::Combined(image) => format!("combined{}", words!(image)),
            TypeData::Opaque(handle) => {
                let data = &p.module.types[handle];
                let operand = |operand: &OpaqueOperand| match *operand {
                    OpaqueOperand::Literal(word) => format!(" {word}"),
                    OpaqueOperand::Type(ty) => format!(" type {}", p.ty(ty)),
                    OpaqueOperand::Const(constant) => format!(" value {}", p.constant(constant)),
                };
                format!("opaque{}{}", words!(data.op), data.operands.iter().map(operand).collect::<String>())
            }
            TypeData::Sampler => "Sampler".into(),
            TypeData::AccelerationStructure => "AccelerationStructure".into(),
            TypeData::RayQuery => "RayQuery".into(),
            _ => ty.to_string(),
        })
    }

    fn members(&mut self) {
        while let Some(ty) = self.structs.pop() {
            for member in self.module.types.members(ty) {
                let mut line = format!(
                    "member {} {}{}",
                    self.ty(ty),
                    self.ty(member.ty),
                    words!(member.name, member.placement, member.io)
                );
                write_keyed(&mut line, "relaxed", &member.relaxed);
                line += &self.annotations(&member.decorations);
                self.push(line);
            }
        }
    }

    fn layout(&mut self, layout: Layout) -> String {
        self.declare(Declared::Layout(layout), "layout", |p| match &p.module.layouts[layout] {
            LayoutData::Plain => "plain".into(),
            LayoutData::Strided { stride } => format!("strided {stride}"),
            LayoutData::Matrix { stride, order } => format!("matrix {stride}{}", words!(*order)),
            LayoutData::Array { stride, element } => format!("array {stride} {}", p.layout(*element)),
            LayoutData::Buffers(element) => format!("buffers {}", p.layout(*element)),
            LayoutData::Struct { members, block } => {
                format!(
                    "struct {block}{}",
                    members
                        .iter()
                        .map(|&(offset, it)| format!(" {offset} {}", p.layout(it)))
                        .collect::<String>()
                )
            }
        })
    }

    fn constant(&mut self, constant: Const) -> String {
        let module = self.module;
        let literal = |number: Number| match number.scalar().is_float() {
            true if number.to_float().is_nan() => format!("#{:x}:{}", number.bits(), number.scalar().name()),
            true => format!("{:?}:{}", number.to_float(), number.scalar().name()),
            false => format!("{}:{}", number.to_integer(), number.scalar().name()),
        };
        if let ConstKind::Number(number) = module[constant].kind {
            return literal(number);
        }
        self.declare(Declared::Const(constant), "const", |p| {
            let mut line = p.ty(module[constant].ty);
            write_keyed(&mut line, "name", &module.constant_names.get(&constant).cloned().unwrap_or_default());
            line += &match module[constant].kind {
                ConstKind::Specialization(it) => format!(
                    " specialization{} {}",
                    words!(module.specializations[it].id),
                    literal(module.specializations[it].default)
                ),
                ConstKind::Operation(op, _) => format!(" {}", p.op(op)),
                ConstKind::Zero => " zero".into(),
                ConstKind::Undefined => " undefined".into(),
                _ => " composite".into(),
            };
            line + &p.constants(module.constant_operands(constant))
        })
    }

    fn constants(&mut self, constants: &[Const]) -> String {
        constants.iter().map(|&it| format!(" {}", self.constant(it))).collect()
    }

    fn annotations<K: Field>(&mut self, annotations: &[Annotation<K>]) -> String {
        annotations
            .iter()
            .map(|it| format!(" with{}{}", words!(it.kind, it.words), self.constants(&it.constants)))
            .collect()
    }

    /// A faulty module, which is worth printing too, may mention a global that it has dropped.
    fn number_of(&self, global: crate::Global) -> u32 {
        self.globals.get(&global).copied().unwrap_or(u32::MAX)
    }

    fn global(&mut self, global: crate::Global) {
        let data = &self.module.globals[global];
        let mut line = format!("global g{} {}{}", self.number_of(global), self.ty(data.ty), words!(data.name, data.io));
        write_keyed(&mut line, "bound", &data.binding);
        write_keyed(&mut line, "is_binding_implicit", &data.is_binding_implicit);
        write_keyed(&mut line, "is_held", &data.is_held);
        write_keyed(&mut line, "at", &data.register);
        write_keyed(&mut line, "resource", &data.resource);
        write_keyed(&mut line, "heap", &data.heap.map(|it| it.stride));
        write_keyed(&mut line, "access", &data.access);
        write_keyed(&mut line, "relaxed", &data.relaxed);
        write_keyed(&mut line, "attachment", &data.input_attachment);
        write_keyed(&mut line, "counter", &data.counter.map(|it| self.number_of(it)));
        line.extend(data.initializer.map(|it| format!(" = {}", self.constant(it))));
        line += &self.annotations(&data.decorations);
        self.push(line);
    }

    fn entry_point(&mut self, entry: &crate::EntryPoint) -> String {
        let interface: Vec<u32> = entry.interface.iter().map(|&it| self.number_of(it)).collect();
        let size = entry.workgroup_size.map_or(String::new(), |size| self.constants(&size));
        format!(
            "entry{}{size}{}\n",
            words!(entry.name, entry.stage.model(), entry.function.index() as u32, interface, entry.direct3d),
            self.annotations(&entry.modes)
        )
    }

    fn function(&mut self, number: usize, function: &Function) -> String {
        let mut text = format!("function f{number} {}{}", self.ty(function.result), words!(function.name));
        write_keyed(&mut text, "flags", &function.flags);
        text += &(self.annotations(&function.decorations) + " {\n");
        let parameters = function
            .parameters
            .iter()
            .enumerate()
            .map(|(at, it)| (format!("parameter p{at}"), it.ty, &it.name, it.relaxed));
        let locals = function
            .locals
            .iter()
            .map(|(local, it)| (format!("local ${}", local.index()), it.ty, &it.name, it.relaxed));
        for (head, ty, name, relaxed) in parameters.chain(locals) {
            let _ = write!(text, "    {head} {}{}", self.ty(ty), words!(*name));
            write_keyed(&mut text, "relaxed", &relaxed);
            text.push('\n');
        }
        self.values.clear();
        self.block(function, function.body, 1, &mut text);
        text + "}\n"
    }

    fn block(&mut self, function: &Function, block: Block, depth: usize, out: &mut String) {
        let indent = "    ".repeat(depth);
        for &inst in &function[block] {
            let (data, children) = (&function[inst], function.children(inst));
            out.push_str(&indent);
            if data.ty != Type::VOID || matches!(data.op, Op::Loop { .. } | Op::Switch(_) | Op::Scope(_)) {
                let _ = write!(out, "%{} {} = ", self.values.len(), self.ty(data.ty));
                self.values.insert(inst, self.values.len());
            }
            out.push_str(&self.op(data.op));
            for &operand in function.operands(inst) {
                let _ = match operand {
                    Value::Inst(used) => {
                        write!(out, " %{}", self.values.get(&used).map_or("?".into(), usize::to_string))
                    }
                    Value::Const(constant) => write!(out, " {}", self.constant(constant)),
                    Value::Global(global) => write!(out, " g{}", self.number_of(global)),
                    Value::Local(local) => write!(out, " ${}", local.index()),
                    Value::Parameter(index) => write!(out, " p{index}"),
                };
            }
            data.attributes.write(out);
            write_keyed(out, "name", &function.names.get(&inst).cloned().unwrap_or_default());
            for (index, child) in children.into_iter().enumerate() {
                if let Op::Switch(cases) = data.op {
                    let case = &function.cases[cases][index];
                    let _ = write!(out, " case{}", words!(case.values.to_vec(), case.is_default, case.falls_through));
                }
                out.push_str(" {\n");
                self.block(function, child, depth + 1, out);
                out.extend([&indent, "}"]);
            }
            out.push('\n');
        }
    }

    fn op(&mut self, op: Op) -> String {
        let fields = match op {
            Op::Break(target) | Op::Continue(target) => {
                format!(" %{}", self.values.get(&target).map_or("?".into(), usize::to_string))
            }
            Op::Call(callee) => words!(callee.index() as u32),
            Op::Member(index) | Op::Extract(index) | Op::Insert(index) => words!(index),
            Op::Swizzle(lanes) | Op::StoreLanes(lanes) => words!(lanes),
            Op::Native(row) => format!(" {}", self.module.natives[usize::from(row.0)].name),
            Op::Atomic(atomic, scope, semantics) => words!(atomic, scope, semantics),
            Op::Barrier { execution, memory, semantics } => words!(execution, memory, semantics),
            Op::Image(op, mask) => words!(op, mask),
            Op::BallotCount(scan) => words!(scan),
            Op::Subgroup(combiner, scan) => words!(combiner, scan),
            Op::Raw(raw) => {
                let data = &self.module.raws[raw];
                let operand = |operand: &RawOperand| match operand {
                    RawOperand::Value => " value".into(),
                    RawOperand::Literal(word) => words!(*word),
                    RawOperand::Type(ty) => format!(" type {}", self.ty(*ty)),
                    RawOperand::Function(function) => format!(" function {}", function.index()),
                    RawOperand::String(text) => format!(" string{}", words!(*text)),
                };
                format!(
                    "{} ({} )",
                    words!(data.set, data.opcode, data.effect),
                    data.operands.iter().map(operand).collect::<String>()
                )
            }
            _ => String::new(),
        };
        format!("{}{fields}", op.name())
    }
}
