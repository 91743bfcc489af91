//! Appends instructions to a function, working out their types and folding what it can.

mod flow;
mod rewrite;
mod values;

use base::{Name, SideTable, Span};
pub use rewrite::Rewrite;
use smallvec::SmallVec;

use crate::{
    Attributes, Block, Function, Inst, Module, Op, Pointer, Scalar, Signature, Space, Type, TypeData, Value, fold,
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
    /// What the load or store that is being rewritten says of its memory. Those that replace it say the same.
    access: Attributes,
    current: Block,
    enclosing: SmallVec<[Block; 8]>,
    waiting: Vec<Inst>,
    replacements: SideTable<Inst, Option<Value>>,
}

impl<'a> Builder<'a> {
    /// A builder at the end of the function's body.
    pub fn new(module: &'a mut Module, function: &'a mut Function) -> Self {
        Self {
            span: function.span,
            attributes: Attributes::default(),
            specializes: false,
            access: Attributes::default(),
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

    /// Emits `op`, or gives a value that is known to equal its result.
    pub fn emit(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        self.simplify(op, ty, operands)
            .unwrap_or_else(|| self.push(op, ty, operands).into())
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

    /// Emits `inst` again, with other operands.
    pub fn copy_with(&mut self, inst: Inst, operands: &[Value]) -> Value {
        let data = self.function[inst];
        let new = self.push(data.op, data.ty, operands);
        self.function[new].attributes = data.attributes;
        new.into()
    }

    /// Appends an instruction that is in no block.
    #[inline]
    pub fn place(&mut self, inst: Inst) {
        let block = &mut self.function.blocks[self.current];
        match block.last() {
            Some(&last) if self.function.insts[last].op.is_exit() => return,
            Some(_) => {}
            None => block.reserve(16),
        }
        block.push(inst);
    }

    /// The block that takes the next instruction.
    pub fn open_block(&self) -> Block {
        self.current
    }

    /// The type that `op` gives; `void` for those that only their caller can type, such as a conversion.
    #[inline]
    pub fn result_type(&mut self, op: Op, operands: &[Value]) -> Type {
        match (op.signature(), operands.first()) {
            (Signature::Same(..) | Signature::First(..), Some(&first)) => self.type_of(first),
            _ => self.derived_type(op, operands),
        }
    }

    fn derived_type(&mut self, op: Op, operands: &[Value]) -> Type {
        let type_at = |index| operands.get(index).map_or(Type::VOID, |&it| self.type_of(it));
        let (first, second) = (type_at(0), type_at(1));
        let types = &mut self.module.types;
        let matrix = |columns, rows| first.scalar().map_or(Type::VOID, |scalar| Type::matrix(scalar, columns, rows));
        match (op.signature(), op) {
            (_, Op::Insert(_) | Op::InsertLane | Op::Inverse | Op::Subgroup(..)) => first,
            (Signature::Test(..), _) => types.with_scalar(first, Scalar::Bool),
            (Signature::Reduce(..), _) | (_, Op::Determinant | Op::ExtractLane) => {
                types.scalar(first).map_or(first, Type::of)
            }
            (Signature::Fixed(_, result), _) => result,
            (_, Op::Select) => second,
            (_, Op::VoteEqual) => Type::BOOL,
            (_, Op::ArrayLength) => Type::U32,
            (_, Op::Exponent) => types.with_scalar(first, Scalar::I32),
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
            (_, Op::Combine) => types
                .as_image(first)
                .map_or(Type::VOID, |it| types.intern(TypeData::Combined(it))),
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
}
