//! Appends instructions to a function, working out their types and folding what it can.

use base::{Name, SideTable, Span};
use smallvec::SmallVec;

use crate::{
    Attributes, Block, Case, Const, Effect, Function, FunctionId, ImageOp, ImageOperands, Inst, Lanes, Local,
    LocalData, Module, Number, Op, Operands, Pointer, RawData, RawOperand, Scalar, Signature, Space, Type, TypeData,
    Value, fold,
};

/// Instructions go to the end of the innermost open block. After an exit they are made but not placed, so a front end
/// need not care whether its code can be reached.
///
/// The builder trusts its caller with types: a mistake makes an instruction that the verifier refuses.
pub struct Builder<'a> {
    pub module: &'a mut Module,
    pub function: &'a mut Function,
    /// Given to each new instruction.
    pub span: Span,
    /// Given to each new instruction.
    pub attributes: Attributes,
    /// Whether an operation on specialization constants becomes a constant too, where SPIR-V allows it.
    pub specializes: bool,
    pub(crate) current: Block,
    pub(crate) enclosing: SmallVec<[Block; 8]>,
    pub(crate) waiting: Vec<Inst>,
    pub(crate) replacements: SideTable<Inst, Option<Value>>,
}

impl<'a> Builder<'a> {
    /// A builder at the end of the function's body.
    pub fn new(module: &'a mut Module, function: &'a mut Function) -> Self {
        Self {
            span: function.span,
            attributes: Attributes::default(),
            specializes: false,
            current: function.body,
            enclosing: SmallVec::new(),
            waiting: Vec::new(),
            replacements: SideTable::default(),
            module,
            function,
        }
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.module.type_of(self.function, value)
    }

    /// The type of what `pointer` points to.
    pub fn pointee(&self, pointer: Value) -> Type {
        self.module.types.pointee(self.type_of(pointer))
    }

    /// Gives a value the user's name for it, unless it has one.
    pub fn name(&mut self, value: Value, name: Name) {
        if let (Value::Inst(inst), false) = (value, name.is_empty()) {
            self.function.names.entry(inst).or_insert(name);
        }
    }

    // Emitting

    /// Emits `op`, or gives a value that is known to equal its result.
    pub fn emit(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        self.simplify(op, ty, operands).unwrap_or_else(|| self.push(op, ty, operands).into())
    }

    /// A value that is known to equal the result of `op`, if there is one. Finding it may emit cheaper instructions.
    pub fn simplify(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        fold::simplify(self, op, ty, operands)
    }

    /// Like [`Self::emit`], for an operation whose operands settle its type.
    pub fn op(&mut self, op: Op, operands: &[Value]) -> Value {
        let ty = self.result_type(op, operands);
        self.emit(op, ty, operands)
    }

    /// Emits `op` as it is.
    pub fn push(&mut self, op: Op, ty: Type, operands: &[Value]) -> Inst {
        let inst = self.function.create(op, ty, operands, self.attributes, self.span);
        self.place(inst);
        inst
    }

    /// Appends an instruction that is in no block.
    #[inline]
    pub fn place(&mut self, inst: Inst) {
        if self.is_reachable() {
            let block = &mut self.function.blocks[self.current];
            if block.capacity() == 0 {
                *block = Vec::with_capacity(16);
            }
            block.push(inst);
        }
    }

    /// The block that takes the next instruction.
    pub fn open_block(&self) -> Block {
        self.current
    }

    /// The type that `op` gives; `void` for those that only their caller can type, such as a conversion.
    pub fn result_type(&mut self, op: Op, operands: &[Value]) -> Type {
        let [first, second] = [0, 1].map(|index| operands.get(index).map_or(Type::VOID, |&it| self.type_of(it)));
        let types = &mut self.module.types;
        let matrix = |columns, rows| first.scalar().map_or(Type::VOID, |scalar| Type::matrix(scalar, columns, rows));
        match (op.signature(), op) {
            (Signature::Same(..) | Signature::First(..), _) | (_, Op::Insert(_) | Op::InsertLane | Op::Inverse) => {
                first
            }
            (Signature::Test(..), _) => first.with_scalar(Scalar::Bool),
            (Signature::Reduce(..), _) | (_, Op::Determinant | Op::ExtractLane) => first.with_lanes(1),
            (Signature::Fixed(_, result), _) => result,
            (_, Op::Subgroup(..)) => first,
            (_, Op::Select) => second,
            (_, Op::VoteEqual) => Type::BOOL,
            (_, Op::ArrayLength) => Type::U32,
            (_, Op::Exponent) => first.with_scalar(Scalar::I32),
            (_, Op::Call(callee)) => self.module.functions[callee].result,
            (_, Op::Atomic(crate::Atomic::Store, ..)) => Type::VOID,
            (_, Op::Load | Op::Atomic(..)) => types.pointee(first),
            (_, Op::InterpolateAtCentroid | Op::InterpolateAtSample | Op::InterpolateAtOffset) => types.pointee(first),
            (_, Op::Member(index)) => self.part_pointer(first, index),
            (_, Op::Element) => self.part_pointer(first, 0),
            (_, Op::TexelPointer) => match types.as_image(types.pointee(first)) {
                Some(image) => types.pointer(Type::of(image.scalar), Space::Image, None),
                None => Type::VOID,
            },
            (_, Op::Combine) => types.as_image(first).map_or(Type::VOID, |it| types.intern(TypeData::Combined(it))),
            (_, Op::ImageOf) => types.as_image(first).map_or(Type::VOID, |it| types.intern(TypeData::Image(it))),
            (_, Op::Extract(index)) => types.part(first, index).unwrap_or_default(),
            (_, Op::Swizzle(lanes)) => first.with_lanes(lanes.count().max(1)),
            (_, Op::Transpose) if first.is_matrix() => matrix(first.lanes(), first.columns()),
            (_, Op::OuterProduct) if first.is_vector() => matrix(second.lanes(), first.lanes()),
            (_, Op::MatrixMul) if first.is_matrix() => matrix(second.columns(), first.lanes()),
            (_, Op::MatrixMul) => first.with_lanes(second.columns()),
            _ => Type::VOID,
        }
    }

    fn part_pointer(&mut self, ty: Type, index: u32) -> Type {
        let Some(Pointer { pointee, space, layout }) = self.module.types.as_pointer(ty) else { return Type::VOID };
        let Some(part) = self.module.types.part(pointee, index) else { return Type::VOID };
        let layout = layout.map(|layout| self.module.layouts.part(layout, index));
        self.module.types.pointer(part, space, layout)
    }

    // Control flow

    /// Whether the open block has not ended in an exit.
    #[inline]
    pub fn is_reachable(&self) -> bool {
        !self.function.ends_in_exit(self.current)
    }

    /// How many blocks enclose the open one.
    pub fn depth(&self) -> usize {
        self.enclosing.len()
    }

    /// Opens a new block, which takes the instructions until [`Self::end_block`].
    pub fn begin_block(&mut self) {
        let block = self.function.blocks.push(Vec::new());
        self.resume_block(block);
    }

    /// Opens `block` again, to add to its end.
    pub fn resume_block(&mut self, block: Block) {
        self.enclosing.push(std::mem::replace(&mut self.current, block));
    }

    pub fn end_block(&mut self) -> Block {
        let enclosing = self.enclosing.pop().expect("a block is open");
        std::mem::replace(&mut self.current, enclosing)
    }

    /// A new block with what `fill` emits.
    pub fn block(&mut self, fill: impl FnOnce(&mut Self)) -> Block {
        self.begin_block();
        fill(self);
        self.end_block()
    }

    /// A handle for a loop, switch or scope, which the exits in it can name before [`Self::finish`] places it.
    pub fn reserve(&mut self) -> Inst {
        self.function.create(Op::Unreachable, Type::VOID, &[], self.attributes, self.span)
    }

    pub fn finish(&mut self, reserved: Inst, op: Op, operands: &[Value]) {
        self.function[reserved].op = op;
        self.function.set_operands(reserved, operands);
        self.place(reserved);
    }

    pub fn finish_switch(&mut self, reserved: Inst, selector: Value, cases: Vec<Case>) {
        let cases = self.function.cases.push(cases);
        self.finish(reserved, Op::Switch(cases), &[selector]);
    }

    pub fn branch(&mut self, condition: Value, then: Block, otherwise: Block) -> Inst {
        self.push(Op::If { then, otherwise }, Type::VOID, &[condition])
    }

    pub fn if_then(&mut self, condition: Value, fill: impl FnOnce(&mut Self)) {
        let (then, otherwise) = (self.block(fill), self.block(|_| {}));
        self.branch(condition, then, otherwise);
    }

    /// Emits an exit that takes no operand.
    pub fn exit(&mut self, op: Op) {
        self.push(op, Type::VOID, &[]);
    }

    /// Emits `for (u32 i = 0; i < count; i++)`, with what `fill` emits for `i` as its body.
    pub fn counted_loop(&mut self, count: Value, fill: impl FnOnce(&mut Self, Value)) {
        let (counter, zero, one) = (self.local("i", Type::U32).into(), self.number(0u32), self.number(1u32));
        self.store(counter, zero);
        let target = self.reserve();
        let body = self.block(|b| {
            let index = b.load(counter);
            let done = b.op(Op::GreaterEqual, &[index, count]);
            b.if_then(done, |b| b.exit(Op::Break(target)));
            let index = b.load(counter);
            fill(b, index);
        });
        let continuing = self.block(|b| {
            let index = b.load(counter);
            let next = b.op(Op::Add, &[index, one]);
            b.store(counter, next);
        });
        self.finish(target, Op::Loop { body, continuing }, &[]);
    }

    // Memory

    pub fn local(&mut self, name: impl Into<Name>, pointee: Type) -> Local {
        let ty = self.module.types.pointer(pointee, Space::Function, None);
        self.function.locals.push(LocalData { name: name.into(), ty, relaxed: false, span: self.span })
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        let ty = self.pointee(pointer);
        self.push(Op::Load, ty, &[pointer]).into()
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.push(Op::Store, Type::VOID, &[pointer, value]);
    }

    pub fn element(&mut self, pointer: Value, index: Value) -> Value {
        self.op(Op::Element, &[pointer, index])
    }

    /// The pointer to a member, element, column or lane.
    pub fn access(&mut self, pointer: Value, index: u32) -> Value {
        if self.module.types.as_struct(self.pointee(pointer)).is_some() {
            return self.op(Op::Member(index), &[pointer]);
        }
        let index = self.number(index as i32);
        self.element(pointer, index)
    }

    // Values

    pub fn number(&mut self, number: impl Into<Number>) -> Value {
        self.module.number(number).into()
    }

    /// A constant of type `ty` with `number` in every lane.
    pub fn constant(&mut self, ty: Type, number: impl Into<Number>) -> Value {
        self.module.splat(ty, number).into()
    }

    pub fn zero(&mut self, ty: Type) -> Value {
        self.module.zero(ty).into()
    }

    pub fn construct(&mut self, ty: Type, parts: &[Value]) -> Value {
        self.emit(Op::Construct, ty, parts)
    }

    /// A value of type `ty`, with what `part` gives for each index.
    pub fn construct_with(&mut self, ty: Type, mut part: impl FnMut(&mut Self, u32) -> Value) -> Value {
        let parts: Operands = (0..self.module.part_count(ty).unwrap_or(1)).map(|index| part(self, index)).collect();
        self.construct(ty, &parts)
    }

    /// A part of `value`. A scalar is its own only lane.
    pub fn extract(&mut self, value: Value, index: u32) -> Value {
        if self.type_of(value).is_scalar() { value } else { self.op(Op::Extract(index), &[value]) }
    }

    /// The part of a vector, matrix or array value at an index that need not be known.
    pub fn extract_at(&mut self, value: Value, index: Value) -> Value {
        let ty = self.type_of(value);
        match self.module.as_u32(index).filter(|&index| Some(index) < self.module.fixed_part_count(ty)) {
            Some(index) => self.extract(value, index),
            None if ty.is_vector() => self.op(Op::ExtractLane, &[value, index]),
            None => {
                let table = match value {
                    Value::Const(constant) => self.table(constant),
                    _ => self.spill(value),
                };
                let element = self.element(table, index);
                self.load(element)
            }
        }
    }

    /// A new local that holds `value`.
    pub fn spill(&mut self, value: Value) -> Value {
        let local = self.local("", self.type_of(value)).into();
        self.store(local, value);
        local
    }

    /// The pointer to a read-only private global that holds `constant`.
    pub fn table(&mut self, constant: Const) -> Value {
        let holds =
            |data: &crate::GlobalData| data.initializer == Some(constant) && data.access == crate::Access::READ_ONLY;
        let known = self.module.globals.iter().find(|(_, data)| holds(data)).map(|(global, _)| global);
        Value::Global(known.unwrap_or_else(|| {
            let name = self.module.constant_names.get(&constant).cloned().unwrap_or_default();
            let global = self.module.add_global(name, self.module[constant].ty, Space::Private);
            let data = &mut self.module.globals[global];
            (data.initializer, data.access) = (Some(constant), crate::Access::READ_ONLY);
            global
        }))
    }

    /// Any number of lanes of a scalar or vector.
    pub fn swizzle(&mut self, value: Value, lanes: Lanes) -> Value {
        match lanes.count() {
            1 => self.extract(value, lanes.get(0)),
            count if self.type_of(value).is_scalar() => self.splat(value, count),
            _ => self.op(Op::Swizzle(lanes), &[value]),
        }
    }

    /// The first `lanes` of a scalar or vector, with zeros after them if it has fewer.
    pub fn resize(&mut self, value: Value, lanes: u32) -> Value {
        let ty = self.type_of(value);
        if lanes <= ty.lanes() {
            return self.swizzle(value, Lanes::range(0, lanes));
        }
        let padding = self.zero(ty.with_lanes(lanes - ty.lanes()));
        self.construct(ty.with_lanes(lanes), &[value, padding])
    }

    /// A scalar or vector as the four lanes of a texel to write. The lanes that it lacks are undefined.
    pub fn texel(&mut self, value: Value) -> Value {
        let ty = self.type_of(value);
        if ty.lanes() == 4 {
            return value;
        }
        let padding = self.module.undefined(ty.with_lanes(4 - ty.lanes()));
        self.construct(ty.with_lanes(4), &[value, padding.into()])
    }

    /// A scalar in so many lanes. A vector stays as it is.
    pub fn splat(&mut self, value: Value, lanes: u32) -> Value {
        let ty = self.type_of(value);
        if lanes == 1 || !ty.is_scalar() { value } else { self.emit(Op::Splat, ty.with_lanes(lanes), &[value]) }
    }

    /// Converts a scalar, vector or matrix by value.
    pub fn convert(&mut self, value: Value, scalar: Scalar) -> Value {
        let from = self.type_of(value);
        let ty = from.with_scalar(scalar);
        if !from.is_matrix() || from == ty {
            return self.emit(Op::Convert, ty, &[value]);
        }
        self.construct_with(ty, |b, index| {
            let column = b.extract(value, index);
            b.convert(column, scalar)
        })
    }

    pub fn bitcast(&mut self, value: Value, ty: Type) -> Value {
        self.emit(Op::Bitcast, ty, &[value])
    }

    /// Like [`Self::op`], but scalars are widened to the other operands' lanes, and matrices go column by column.
    pub fn lanewise(&mut self, op: Op, operands: &[Value]) -> Value {
        let types = operands.iter().map(|&operand| self.type_of(operand));
        let widest = types.max_by_key(|ty| (ty.columns(), ty.lanes())).unwrap_or_default();
        if !widest.is_matrix() {
            let operands: Operands = operands.iter().map(|&operand| self.splat(operand, widest.lanes())).collect();
            return self.op(op, &operands);
        }
        self.construct_with(widest, |b, index| {
            let columns: Operands = operands.iter().map(|&operand| b.extract(operand, index)).collect();
            b.lanewise(op, &columns)
        })
    }

    pub fn select(&mut self, condition: Value, accept: Value, reject: Value) -> Value {
        self.op(Op::Select, &[condition, accept, reject])
    }

    /// Copies `value` part by part into `ty`, which has the same shape but may name other structs.
    pub fn reshape(&mut self, value: Value, ty: Type) -> Value {
        if self.type_of(value) == ty || self.module.part_count(ty).is_none() {
            return value;
        }
        self.construct_with(ty, |b, index| {
            let part = b.extract(value, index);
            b.reshape(part, b.module.types.part(ty, index).unwrap_or_default())
        })
    }

    pub fn call(&mut self, callee: FunctionId, arguments: &[Value]) -> Value {
        self.op(Op::Call(callee), arguments)
    }

    /// An image operation that is not sparse. Sizes and counts come as `u32`s.
    pub fn image(&mut self, op: ImageOp, image: Value, operands: &ImageOperands) -> Value {
        let ty = self.module.types.as_image(self.type_of(image)).map_or(Type::VOID, |image| match op {
            ImageOp::Sample if operands.reference.is_some() => Type::of(image.scalar),
            ImageOp::Sample | ImageOp::Gather | ImageOp::Read => Type::vector(image.scalar, 4),
            ImageOp::Write => Type::VOID,
            ImageOp::Size => Type::vector(Scalar::U32, image.size_lanes()),
            ImageOp::Levels | ImageOp::Samples => Type::U32,
            ImageOp::Lod => Type::vector(Scalar::F32, 2),
        });
        let (mask, values) = operands.pack(image);
        self.push(Op::Image(op, mask), ty, &values).into()
    }

    /// A core SPIR-V instruction whose operands are all values.
    pub fn raw(&mut self, op: spirv::Op, effect: Effect, ty: Type, values: &[Value]) -> Value {
        let operands = vec![RawOperand::Value; values.len()];
        let raw = self.module.raws.push(RawData { set: Name::default(), opcode: op.0, operands, effect });
        self.push(Op::Raw(raw), ty, values).into()
    }
}
