//! Shorthands for accesses to memory, and for putting values together and taking them apart.

use base::Name;

use crate::{
    Builder, Const, Effect, Flags, FunctionId, ImageOp, ImageOperands, Inst, Lanes, Local, LocalData, Number, Op,
    Operands, RawData, RawOperand, Scalar, Space, Type, Value,
};

impl Builder<'_> {
    pub fn local(&mut self, name: impl Into<Name>, pointee: Type) -> Local {
        let ty = self.module.types.pointer(pointee, Space::Function, None);
        self.function
            .locals
            .push(LocalData { name: name.into(), ty, relaxed: false, span: self.span, variable: None })
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        let ty = self.pointee(pointer);
        let load = self.push(Op::Load, ty, &[pointer]);
        self.inherit_sharing(load, pointer);
        load.into()
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        let store = self.push(Op::Store, Type::VOID, &[pointer, value]);
        self.inherit_sharing(store, pointer);
    }

    /// Keeps an access volatile or coherent when a pass takes it apart. The pass's own locals are neither.
    #[inline]
    fn inherit_sharing(&mut self, access: Inst, pointer: Value) {
        let flags = self.access.flags & (Flags::VOLATILE | Flags::NON_PRIVATE);
        let is_shared = !flags.is_empty() || self.access.coherence.is_some();
        if is_shared && self.function.root(pointer).as_local().is_none() {
            let attributes = &mut self.function[access].attributes;
            attributes.flags |= flags;
            attributes.coherence = self.access.coherence;
        }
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
        let mut parts = Operands::new();
        for index in 0..self.module.part_count(ty).unwrap_or(1) {
            parts.push(part(self, index));
        }
        self.construct(ty, &parts)
    }

    /// A part of `value`. A scalar is its own only lane.
    pub fn extract(&mut self, value: Value, index: u32) -> Value {
        let whole = self.type_of(value);
        if whole.is_scalar() {
            return value;
        }
        // Most values that are taken apart were put together in sight, and then no type need be worked out.
        if let Some((Op::Construct, parts)) = self.function.definition(value)
            && (!whole.is_vector() || parts.len() == whole.lanes() as usize)
            && let Some(&part) = parts.get(index as usize)
        {
            return part;
        }
        self.op(Op::Extract(index), &[value])
    }

    /// The part of a vector, matrix or array value at an index that need not be known.
    pub fn extract_at(&mut self, value: Value, index: Value) -> Value {
        let ty = self.type_of(value);
        match self
            .module
            .as_u32(index)
            .filter(|&index| Some(index) < self.module.fixed_part_count(ty))
        {
            Some(index) => self.extract(value, index),
            None if self.module.types.has_lanes(ty) => self.op(Op::ExtractLane, &[value, index]),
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
        let known = self
            .module
            .globals
            .iter()
            .find(|(_, data)| holds(data))
            .map(|(global, _)| global);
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
        if lanes == 1 || !ty.is_scalar() {
            value
        } else {
            self.emit(Op::Splat, ty.with_lanes(lanes), &[value])
        }
    }

    /// Converts a scalar, vector or matrix by value.
    pub fn convert(&mut self, value: Value, scalar: Scalar) -> Value {
        let from = self.type_of(value);
        let ty = self.module.types.with_scalar(from, scalar);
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
        if let [first, rest @ ..] = operands
            && let ty = self.type_of(*first)
            && !ty.is_matrix()
            && rest
                .iter()
                .all(|&other| self.type_of(other).lanes() == ty.lanes() && !self.type_of(other).is_matrix())
        {
            return self.op(op, operands);
        }
        let types = operands.iter().map(|&operand| self.type_of(operand));
        let widest = types.max_by_key(|ty| (ty.columns(), ty.lanes())).unwrap_or_default();
        if !widest.is_matrix() {
            let mut widened = Operands::new();
            for &operand in operands {
                widened.push(self.splat(operand, widest.lanes()));
            }
            return self.op(op, &widened);
        }
        self.construct_with(widest, |b, index| {
            let columns: Operands = operands.iter().map(|&operand| b.extract(operand, index)).collect();
            b.lanewise(op, &columns)
        })
    }

    pub fn select(&mut self, condition: Value, accept: Value, reject: Value) -> Value {
        self.op(Op::Select, &[condition, accept, reject])
    }

    /// The fraction and the whole part of `value`, as C's `modf` gives them.
    pub fn fraction_and_whole(&mut self, value: Value) -> [Value; 2] {
        let whole = self.op(Op::Trunc, &[value]);
        // An infinity has no fraction, though the difference would be NaN.
        let is_whole = self.op(Op::Equal, &[value, whole]);
        let difference = self.op(Op::Sub, &[value, whole]);
        let zero = self.zero(self.type_of(value));
        [self.select(is_whole, zero, difference), whole]
    }

    /// Whether the integer `value` has any of these `bits`, as the selector of a switch is compared with its cases.
    pub fn equals_any(&mut self, value: Value, bits: impl IntoIterator<Item = u64>) -> Value {
        let scalar = self.type_of(value).scalar().unwrap_or(Scalar::U32);
        let mut any = None;
        for bits in bits {
            let number = self.number(Number::from_bits(scalar, bits));
            let is_equal = self.op(Op::Equal, &[value, number]);
            any = Some(any.map_or(is_equal, |earlier| self.op(Op::Or, &[earlier, is_equal])));
        }
        any.unwrap_or_else(|| self.number(false))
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
        let ty = self
            .module
            .types
            .as_image(self.type_of(image))
            .map_or(Type::VOID, |image| match op {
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
        let raw = self
            .module
            .raws
            .push(RawData { set: Name::default(), opcode: op.0, operands, effect });
        self.push(Op::Raw(raw), ty, values).into()
    }
}
