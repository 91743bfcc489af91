//! The instructions that compute, call or synchronise.

use ir::{Atomic, Flags, Inst, Local, Op, RawOperand, Scalar, Scope, Semantics, Space, Stage, Type, Value};
use smallvec::{SmallVec, smallvec};
use spirv::{Capability as C, Decoration as D, Glsl, Op as S, Version};

use super::flow::Emitter;
use super::{Id, liveness};
use crate::opcodes::{self, Opcode};

/// The operands of one instruction.
pub type Words = SmallVec<[u32; 8]>;

impl Emitter<'_, '_> {
    pub fn type_of(&self, value: Value) -> Type {
        self.w.module.type_of(self.function, value)
    }

    /// The id of `value`, with its logical type.
    #[inline]
    pub fn value(&mut self, value: Value) -> Id {
        match value {
            Value::Inst(inst) if self.layouts.is_empty() => self.ids[inst],
            Value::Inst(inst) => {
                self.relaid(self.ids[inst], self.function[inst].ty, self.layouts.get(&inst).copied(), None)
            }
            Value::Const(constant) => self.w.constant(constant),
            Value::Global(global) => self.w.globals[global],
            Value::Local(local) => self.variable(local),
            Value::Parameter(index) => self.parameters[index as usize],
        }
    }

    fn values(&mut self, values: &[Value]) -> Words {
        let mut words = Words::new();
        for &value in values {
            words.push(self.value(value));
        }
        words
    }

    /// The id of `local`, which is declared at its first use.
    pub fn variable(&mut self, local: Local) -> Id {
        if self.locals[local] == 0 {
            let data = &self.function.locals[local];
            let ty = self.w.ty(data.ty);
            let id = self.w.fresh();
            let pointee = self.w.module.types.pointee(data.ty);
            self.variables.push(S::Variable, &[ty, id, Space::Function.0], &[]);
            self.w.name(id, &data.name);
            self.w.computes_with(pointee);
            self.w
                .address_aliasing(id, pointee, [D::AliasedPointer, D::RestrictPointer], &[]);
            if data.relaxed {
                self.w.decorate(&[id], D::RelaxedPrecision, &[]);
            }
            self.locals[local] = id;
        }
        self.locals[local]
    }

    /// Writes an instruction that gives a value of the type whose id is `ty`.
    pub fn push(&mut self, op: S, ty: Id, operands: &[u32]) -> Id {
        let id = self.w.fresh();
        self.w.requirements.op(op);
        self.code.push(op, &[ty, id], operands);
        id
    }

    /// Writes an instruction that gives a `ty`, or nothing.
    pub fn emit(&mut self, op: S, ty: Type, operands: &[u32]) -> Id {
        if ty == Type::VOID && !matches!(op, S::FunctionCall | S::ExtInst) {
            self.w.requirements.op(op);
            self.code.push(op, operands, &[]);
            return 0;
        }
        let ty = self.w.ty(ty);
        self.push(op, ty, operands)
    }

    fn emit_code(&mut self, code: Option<Opcode>, ty: Type, mut operands: Words) -> Id {
        match code.expect("a verified and lowered operation has an instruction") {
            Opcode::Core(op) => self.emit(op, ty, &operands),
            Opcode::Glsl(op) => {
                if matches!(op, Glsl::InterpolateAtCentroid | Glsl::InterpolateAtSample | Glsl::InterpolateAtOffset) {
                    self.w.requirements.capability(C::InterpolationFunction);
                }
                operands.insert_from_slice(0, &[self.w.import(Glsl::SET), op.0]);
                self.emit(S::ExtInst, ty, &operands)
            }
        }
    }

    /// Writes an instruction that is not control flow, and notes its id.
    pub fn instruction(&mut self, inst: Inst) {
        self.w.requirements.span = self.function.spans[inst];
        let function = self.function;
        let data = &function[inst];
        let operands = function.operands(inst);
        let first_new = self.w.bound;
        let id = match data.op {
            Op::Load => self.load(inst, operands[0]),
            Op::Store => return self.store(inst, operands[0], operands[1]),
            Op::Member(_) | Op::Element | Op::Extract(_) => self.chain(inst),
            Op::Image(op, mask) => self.image(inst, op, mask),
            Op::Atomic(atomic, scope, semantics) => self.atomic(inst, atomic, scope, semantics),
            Op::Raw(raw) => self.raw(inst, raw),
            Op::Barrier { execution, memory, semantics } => self.barrier(execution, memory, semantics),
            _ => self.compute(inst),
        };
        self.ids[inst] = id;
        if self.w.types.has_narrow && !self.only_moves(inst) {
            self.w.computes_with(data.ty);
            for &operand in operands {
                self.w.computes_with(self.type_of(operand));
            }
        }
        // A value that was there before has its own decorations, as has whatever a promoted local holds.
        let is_promoted = |local| self.phis.promoted[local];
        let is_forwarded = data.op == Op::Load && operands[0].as_local().is_some_and(is_promoted);
        let is_plain = data.attributes.flags.is_empty() && function.names.is_empty() && self.non_uniform.is_empty();
        if id >= first_new && !is_forwarded && (!is_plain || matches!(data.op, Op::NonUniform)) {
            self.decorate(inst, id);
        }
    }

    fn barrier(&mut self, execution: Option<Scope>, memory: Scope, semantics: Semantics) -> Id {
        let may_wait =
            |entry: &ir::EntryPoint| entry.stage.has_workgroups() || entry.stage == Stage::TessellationControl;
        if execution == Some(Scope::Subgroup) && !self.w.module.entry_points.iter().all(may_wait) {
            // The other stages can wait only for a subgroup, and only since SPIR-V 1.3.
            self.w.requirements.capability(C::GroupNonUniform);
        }
        let mut words = Words::new();
        if let Some(execution) = execution {
            words.push(self.scope(execution));
        }
        words.push(self.scope(memory));
        words.push(self.w.u32(semantics.bits().into()));
        let op = if execution.is_some() { S::ControlBarrier } else { S::MemoryBarrier };
        self.emit(op, Type::VOID, &words)
    }

    /// Whether the capabilities for keeping narrow numbers in memory are enough for `inst`.
    fn only_moves(&self, inst: Inst) -> bool {
        let ty = self.function[inst].ty;
        let from = || self.type_of(self.function.operands(inst)[0]);
        match self.function[inst].op {
            Op::Load => ty.is_scalar() || ty.is_vector(),
            Op::Convert => {
                let is_storable = |ty: Type| {
                    ty.scalar()
                        .is_some_and(|scalar| scalar.bits() >= 32 || self.w.types.stored_widths & scalar.bits() != 0)
                };
                ty.is_float() == from().is_float() && is_storable(ty) && is_storable(from())
            }
            _ => false,
        }
    }

    /// Gives `id`, the value of `inst`, its precision, its name and its uniformity.
    fn decorate(&mut self, inst: Inst, id: Id) {
        let function = self.function;
        let data = &function[inst];
        let is_precise = data.attributes.flags.contains(Flags::PRECISE);
        if is_precise && self.w.module.capabilities.contains(&spirv::Capability::FloatControls2) {
            // A module with a default for fast math may not use `NoContraction`.
            self.w.decorate(&[id], D::FPFastMathMode, &[0]);
        } else if is_precise && self.w.module.types.scalar(data.ty).is_some_and(Scalar::is_float) {
            use Op::{Add, Div, Dot, Fma, MatrixMul, Mod, Mul, Negate, OuterProduct, Rem, Scale, Sub};
            if matches!(
                data.op,
                Add | Sub | Mul | Div | Rem | Mod | Negate | Scale | MatrixMul | OuterProduct | Dot | Fma
            ) {
                self.w.decorate(&[id], D::NoContraction, &[]);
            }
        }
        let is_word = |scalar: Scalar| scalar.bits() == 32 && scalar != Scalar::Bool;
        if data.attributes.flags.contains(Flags::RELAXED) && data.ty.scalar().is_some_and(is_word) {
            self.w.decorate(&[id], D::RelaxedPrecision, &[]);
        }
        // spirv-val counts a name as a use, which the storage capabilities do not allow of a narrow value.
        if !function.names.is_empty()
            && data.ty.scalar().is_none_or(|scalar| scalar.bits() >= 32)
            && let Some(name) = function.names.get(&inst)
        {
            self.w.name(id, name);
        }
        self.spread_non_uniform(inst, id);
    }

    /// The IR marks only an index, but Vulkan wants the mark on every step from there to the resource that is used.
    #[inline]
    fn spread_non_uniform(&mut self, inst: Inst, id: Id) {
        let function = self.function;
        let data = &function[inst];
        let operands = function.operands(inst);
        let is_marked = |value: &Value| value.as_inst().is_some_and(|source| self.non_uniform[source]);
        let spreads = match data.op {
            Op::NonUniform => true,
            Op::Member(_) | Op::Element if !self.non_uniform.is_empty() => {
                let (_, steps) = liveness::path(function, inst);
                steps.iter().flat_map(|&step| function.operands(step)).any(is_marked)
            }
            Op::Load | Op::Combine | Op::ImageOf | Op::TexelPointer => {
                data.ty.scalar().is_none() && operands.iter().take(2).any(is_marked)
            }
            _ => false,
        };
        if spreads {
            self.non_uniform[inst] = true;
            self.w.decorate(&[id], D::NonUniform, &[]);
            if let Some(global) = function.root(inst.into()).as_global() {
                self.indexes_non_uniformly(global);
            }
        }
    }

    /// Requires the capability for that, which differs for each kind of resource.
    fn indexes_non_uniformly(&mut self, global: ir::Global) {
        let pointer = self.w.module.pointer_of(global);
        let types = &self.w.module.types;
        let image = types.as_image(types.innermost(pointer.pointee));
        let capability = match (pointer.space, image.map(|image| (image.dim, image.storage))) {
            _ if !types.is_array(pointer.pointee) => return,
            (Space::Uniform, _) => C::UniformBufferArrayNonUniformIndexing,
            (Space::StorageBuffer, _) => C::StorageBufferArrayNonUniformIndexing,
            (_, Some((ir::Dim::SubpassData, _))) => C::InputAttachmentArrayNonUniformIndexing,
            (_, Some((ir::Dim::Buffer, true))) => C::StorageTexelBufferArrayNonUniformIndexing,
            (_, Some((ir::Dim::Buffer, false))) => C::UniformTexelBufferArrayNonUniformIndexing,
            (_, Some((_, true))) => C::StorageImageArrayNonUniformIndexing,
            (Space::UniformConstant, _) => C::SampledImageArrayNonUniformIndexing,
            _ => return,
        };
        self.w.requirements.capability(capability);
    }

    /// Writes an operation whose operands are all values. Those that the table of opcodes cannot decide alone are here.
    fn compute(&mut self, inst: Inst) -> Id {
        let function = self.function;
        let op = function[inst].op;
        let ty = function[inst].ty;
        let operands = function.operands(inst);
        if matches!(op, Op::Construct | Op::Mul)
            && let Some((code, values, literals)) = liveness::fused(self.w.module, function, inst)
        {
            let mut words = self.values(&values);
            words.extend(literals);
            return self.emit(code, ty, &words);
        }
        if op == Op::ArrayLength
            && let Some((Op::Member(member), &[block])) = function.definition(operands[0])
        {
            let block = self.value(block);
            return self.emit(S::ArrayLength, ty, &[block, member]);
        }
        // Half of most programs.
        if let (Op::Add | Op::Sub | Op::Mul | Op::Div, Some(scalar), &[left, right]) = (op, ty.scalar(), operands)
            && let Some(Opcode::Core(code)) = opcodes::opcode_of(op, scalar)
        {
            let words = [self.value(left), self.value(right)];
            return self.emit(code, ty, &words);
        }
        let from = operands.first().map_or(Type::U32, |&first| self.type_of(first));
        let scalar = self.w.module.types.scalar(from).unwrap_or(Scalar::U32);
        let mut words = self.values(operands);
        let code = match op {
            Op::Construct if let Some(lanes) = self.w.spelt_lanes(ty, words.len()) => {
                words.resize(lanes, words[0]);
                S::CompositeConstruct
            }
            Op::Construct if self.w.module.types.is_replicated(ty, words.len()) => S::CompositeConstructReplicateEXT,
            Op::Construct => S::CompositeConstruct,
            Op::Splat => return self.emit(S::CompositeConstruct, ty, &[words[0]; 4][..ty.lanes() as usize]),
            Op::Insert(index) => return self.emit(S::CompositeInsert, ty, &[words[1], words[0], index]),
            Op::Swizzle(lanes) => {
                words.extend([words[0]].into_iter().chain(lanes.iter()));
                S::VectorShuffle
            }
            Op::Call(callee) => {
                words.insert(0, self.w.functions[callee]);
                S::FunctionCall
            }
            Op::NonUniform => S::CopyObject,
            // A texel buffer has the same type with a sampler as without.
            Op::Combine | Op::ImageOf
                if let Some(ir::ImageType { dim: ir::Dim::Buffer, .. }) = self.w.module.types.as_image(ty) =>
            {
                return self.emit(S::CopyObject, ty, &words[..1]);
            }
            Op::Combine => S::SampledImage,
            Op::ImageOf => S::Image,
            Op::TexelPointer if let Some(view) = self.view_of(operands[0]) => {
                return self.heap_texel_pointer(view, &words);
            }
            Op::TexelPointer => S::ImageTexelPointer,
            Op::Convert => self.conversion(from, ty),
            Op::ConvertSaturated => {
                let code = self.conversion(from, ty);
                let id = self.emit(code, ty, &words);
                self.w.decorate(&[id], D::SaturatedToLargestFloat8NormalConversionEXT, &[]);
                return id;
            }
            Op::Dot if scalar == Scalar::BF16 => {
                self.w.requirements.capability(C::BFloat16DotProductKHR);
                S::Dot
            }
            Op::Bitcast if from == Type::of(Scalar::U64) && self.w.module.types.as_pointer(ty).is_some() => {
                S::ConvertUToPtr
            }
            Op::Bitcast if ty == Type::of(Scalar::U64) && self.w.module.types.as_pointer(from).is_some() => {
                S::ConvertPtrToU
            }
            Op::Bitcast => S::Bitcast,
            Op::Scale if self.w.module.types.has_lanes(ty) => S::VectorTimesScalar,
            Op::Scale => S::MatrixTimesScalar,
            Op::MatrixMul if ty.is_matrix() => S::MatrixTimesMatrix,
            Op::MatrixMul if from.is_matrix() => S::MatrixTimesVector,
            Op::MatrixMul => S::VectorTimesMatrix,
            _ => match opcodes::opcode_of(op, scalar) {
                None => return self.subgroup(inst, scalar, words),
                code => return self.emit_code(code, ty, words),
            },
        };
        self.emit(code, ty, &words)
    }

    /// The instruction that converts a `from` to a `to`. A cooperative matrix may change its use on the way.
    fn conversion(&mut self, from: Type, to: Type) -> S {
        let types = &mut self.w.module.types;
        let [old, new] = [from, to].map(|ty| types.scalar(ty).unwrap_or(Scalar::U32));
        if to.scalar().is_none() && types.with_scalar(from, new) != to {
            self.w.requirements.capability(C::CooperativeMatrixConversionsNV);
            if old == new {
                return S::CooperativeMatrixConvertNV;
            }
        }
        scalar_conversion(old, new)
    }

    /// These take a scope, and a scan its kind, before the operands that the IR has.
    fn subgroup(&mut self, inst: Inst, scalar: Scalar, operands: Words) -> Id {
        let op = self.function[inst].op;
        let mut words: Words = smallvec![self.scope(Scope::Subgroup)];
        if let Op::Subgroup(_, scan) | Op::BallotCount(scan) = op {
            words.push(scan as u32);
            self.w.requirements.entry(spirv::GroupOperation(scan as u32).entry());
        }
        // Before SPIR-V 1.5, the invocation to broadcast from must be a constant.
        let is_fixed = || self.w.version >= Version::V1_5 || self.function.operands(inst)[1].as_const().is_some();
        let code = match op {
            Op::Subgroup(combiner, _) => opcodes::combiner_opcode_of(combiner, scalar),
            Op::BallotCount(_) => Some(Opcode::Core(S::GroupNonUniformBallotBitCount)),
            Op::Broadcast if !is_fixed() => opcodes::subgroup_opcode_of(Op::Shuffle, scalar),
            Op::QuadBroadcast if !is_fixed() => {
                return self.pick_from_quad(self.function[inst].ty, operands[0], operands[1]);
            }
            _ => opcodes::subgroup_opcode_of(op, scalar),
        };
        if let Op::Subgroup(_, scan) = op {
            self.w.requirements.capability(if scan == ir::Scan::Clustered {
                C::GroupNonUniformClustered
            } else {
                C::GroupNonUniformArithmetic
            });
        }
        words.extend(operands);
        self.emit_code(code, self.function[inst].ty, words)
    }

    /// Broadcasts `value` from each invocation of the quad, and selects the one at `index`.
    fn pick_from_quad(&mut self, ty: Type, value: Id, index: Id) -> Id {
        let scope = self.scope(Scope::Subgroup);
        let first = self.w.u32(0);
        let mut picked = self.emit(S::GroupNonUniformQuadBroadcast, ty, &[scope, value, first]);
        for member in 1..4 {
            let member = self.w.u32(member);
            let candidate = self.emit(S::GroupNonUniformQuadBroadcast, ty, &[scope, value, member]);
            let mut is_wanted = self.emit(S::IEqual, Type::BOOL, &[index, member]);
            if ty.is_vector() {
                let lanes = &[is_wanted; 4][..ty.lanes() as usize];
                is_wanted = self.emit(S::CompositeConstruct, ty.with_scalar(Scalar::Bool), lanes);
            }
            picked = self.emit(S::Select, ty, &[is_wanted, candidate, picked]);
        }
        picked
    }

    pub fn scope(&mut self, scope: Scope) -> Id {
        if scope == Scope::Device && self.w.module.vulkan_memory_model {
            self.w.requirements.capability(C::VulkanMemoryModelDeviceScope);
        }
        self.w.u32(scope as u32)
    }

    fn atomic(&mut self, inst: Inst, atomic: Atomic, scope: Scope, semantics: Semantics) -> Id {
        let operands = self.function.operands(inst);
        let held = self.w.module.types.pointee(self.type_of(operands[0]));
        let scalar = held.scalar().unwrap_or(Scalar::U32);
        // For 16, 32 and 64 bits.
        let by_width = |all: [C; 3]| Some(all[scalar.bytes().ilog2() as usize - 1]);
        let capability = match atomic {
            _ if held.is_vector() => Some(C::AtomicFloat16VectorNV),
            Atomic::Add if scalar.is_float() => {
                by_width([C::AtomicFloat16AddEXT, C::AtomicFloat32AddEXT, C::AtomicFloat64AddEXT])
            }
            Atomic::Min | Atomic::Max if scalar.is_float() => {
                by_width([C::AtomicFloat16MinMaxEXT, C::AtomicFloat32MinMaxEXT, C::AtomicFloat64MinMaxEXT])
            }
            _ => (scalar.is_integer() && scalar.bits() == 64).then_some(C::Int64Atomics),
        };
        if let Some(capability) = capability {
            self.w.requirements.capability(capability);
        }
        let mut words: Words =
            smallvec![self.value(operands[0]), self.scope(scope), self.w.u32(semantics.bits().into())];
        if atomic == Atomic::CompareExchange {
            words.push(self.w.u32(semantics_of_failure(semantics).bits().into()));
        }
        words.extend(self.values(&operands[1..]));
        self.emit_code(opcodes::atomic_opcode_of(atomic, scalar), self.function[inst].ty, words)
    }

    /// Writes an instruction that the IR has carried through, with ids in place of its operands.
    fn raw(&mut self, inst: Inst, raw: ir::Raw) -> Id {
        let data = self.w.module.raws[raw].clone();
        let ty = self.function[inst].ty;
        let mut values = self.function.operands(inst).iter();
        let mut words: Words = if data.set.is_empty() {
            smallvec![]
        } else {
            smallvec![self.w.import(&data.set), data.opcode]
        };
        for operand in &data.operands {
            words.push(match operand {
                RawOperand::Value => values.next().map_or(0, |&value| self.value(value)),
                RawOperand::Literal(word) => *word,
                RawOperand::Type(ty) => self.w.ty(*ty),
                RawOperand::Function(function) => self.w.functions[*function],
                RawOperand::String(text) => self.w.string(text),
            });
        }
        let op = data.core().unwrap_or(S::ExtInst);
        if let Some(entry) = data.core().and_then(S::entry) {
            self.require_enumerants(entry, &words);
            // The grammar lists these two as it does alternatives, but an instruction on a moving hit needs both.
            if let &[reordering, C::RayTracingMotionBlurNV] = entry.capabilities() {
                self.w.requirements.capability(reordering);
                self.w.requirements.capability(C::RayTracingMotionBlurNV);
            }
        }
        let id = self.emit(op, ty, &words);
        if opcodes::is_raw_terminator(op) {
            self.label = None;
        }
        id
    }

    /// Requires whatever the enumerants among a raw instruction's operands need.
    fn require_enumerants(&mut self, entry: &spirv::grammar::Entry, words: &[u32]) {
        let whole = [&[0, 0][..2 * usize::from(entry.has_result_type())], words].concat();
        let mut operands = Vec::new();
        // Operands that the grammar does not know are the business of whoever wrote them.
        let _ = spirv::OperandReader { words: &whole, number_words: 1, operands: &mut operands }.read_all(entry);
        for operand in &operands {
            let (kind, word) = (operand.kind, operand.words[0]);
            if kind.table().category == spirv::grammar::Category::BitEnum {
                for flag in spirv::flags(word) {
                    self.w.requirements.entry(kind.enumerant(flag));
                }
            } else {
                self.w.requirements.entry(kind.enumerant(word));
            }
        }
    }
}

/// What a comparing exchange orders when it fails. It writes nothing then, and so only acquires.
fn semantics_of_failure(success: Semantics) -> Semantics {
    let acquiring = Semantics::ACQUIRE | Semantics::ACQUIRE_RELEASE | Semantics::SEQUENTIALLY_CONSISTENT;
    if success.intersects(acquiring) {
        (success - acquiring - Semantics::RELEASE - Semantics::MAKE_AVAILABLE) | Semantics::ACQUIRE
    } else {
        success & Semantics::VOLATILE
    }
}

fn scalar_conversion(from: Scalar, to: Scalar) -> S {
    match (from.is_float(), to.is_float()) {
        (true, true) => S::FConvert,
        (true, false) if to.is_signed() => S::ConvertFToS,
        (true, false) => S::ConvertFToU,
        (false, true) if from.is_signed() => S::ConvertSToF,
        (false, true) => S::ConvertUToF,
        _ if from.bits() == to.bits() => S::Bitcast,
        _ if from.is_signed() => S::SConvert,
        _ => S::UConvert,
    }
}
