//! Spells the calls of DXIL's own operations, declares their functions, and notes the features that they need.

use base::{Diagnostic, Result, Span};
use ir::{Number, RegisterClass, Scalar, Stage};
use raise::direct3d::Version;
use smallvec::SmallVec;

use super::{FunctionWriter, Writer};
use crate::features::Features;
use crate::llvm::{self, AddressSpace, Binary, ConstKind, Mark, Type, TypeData, Value};
use crate::lower::handles::global_of;
use crate::operation::{Operation, is_absent};
use crate::resources::{Resource, Shape};

impl Writer<'_> {
    pub(super) fn handle_type(&mut self) -> Type {
        let byte = self.llvm.integer_type(8);
        let pointer = self.llvm.pointer(byte, AddressSpace::Thread);
        self.llvm.named_struct("dx.types.Handle", vec![pointer])
    }

    /// What a function's name ends in for an `overload`.
    fn suffix(&self, overload: Type) -> String {
        match &self.llvm.types[overload] {
            TypeData::Integer(bits) => format!("i{bits}"),
            TypeData::Float(bits) => format!("f{bits}"),
            &TypeData::Pointer(pointee, _) => self.suffix(pointee),
            _ => self.llvm.struct_name(overload).into(),
        }
    }

    /// The type that a letter stands for in the table of operations.
    fn lettered(&mut self, letter: u8, overload: Option<Type>) -> Type {
        let word = self.scalar(Scalar::U32);
        let overload = overload.unwrap_or(word);
        let (name, members) = match letter {
            b'i' => return word,
            b'o' => return overload,
            b'v' => return self.llvm.void(),
            b'b' => return self.scalar(Scalar::Bool),
            b'c' => return self.scalar(Scalar::U8),
            b'f' => return self.scalar(Scalar::F32),
            b'H' => return self.handle_type(),
            b'R' => (
                format!("ResRet.{}", self.suffix(overload)),
                vec![overload, overload, overload, overload, word],
            ),
            b'C' => {
                let count = 16 / self.llvm.size(overload) as usize;
                (
                    format!("CBufRet.{}{}", self.suffix(overload), if count == 8 { ".8" } else { "" }),
                    vec![overload; count],
                )
            }
            b'D' => ("Dimensions".into(), vec![word; 4]),
            b'S' => ("splitdouble".into(), vec![word; 2]),
            b'F' => ("fouri32".into(), vec![word; 4]),
            b'P' => ("SamplePos".into(), vec![self.scalar(Scalar::F32); 2]),
            b'B' => ("ResBind".into(), vec![word, word, word, self.scalar(Scalar::U8)]),
            _ => ("ResourceProperties".into(), vec![word; 2]),
        };
        self.llvm.named_struct(format!("dx.types.{name}"), members)
    }

    fn declare(&mut self, operation: Operation, overload: Option<Type>) -> llvm::Function {
        let row = operation.row();
        if let Some(&known) = self.operations.get(&(row.class, overload)) {
            return known;
        }
        let mut signature: Vec<Type> = row.letters.iter().map(|&letter| self.lettered(letter, overload)).collect();
        signature.insert(1, self.scalar(Scalar::U32));
        let name = match overload {
            Some(overload) => format!("dx.op.{}.{}", row.class, self.suffix(overload)),
            None => format!("dx.op.{}", row.class),
        };
        let function = self.llvm.add_function(name, signature, Some(row.promise));
        *self.operations.entry((row.class, overload)).or_insert(function)
    }

    /// A constant of the struct that `letter` stands for.
    fn record(&mut self, letter: u8, words: &[u32]) -> Value {
        let ty = self.lettered(letter, None);
        let fields = words
            .iter()
            .enumerate()
            .map(|(index, &word)| self.llvm.number(self.llvm.part(ty, index), word.into()));
        let fields = fields.collect();
        self.llvm.constant(ty, ConstKind::Aggregate(fields))
    }
}

impl FunctionWriter<'_, '_> {
    pub(super) fn call(&mut self, operation: Operation, overload: Option<Type>, arguments: &[Value]) -> Result<Value> {
        self.call_as(operation, operation.row().opcode, overload, arguments)
    }

    fn call_as(
        &mut self,
        operation: Operation,
        opcode: u32,
        overload: Option<Type>,
        arguments: &[Value],
    ) -> Result<Value> {
        self.admit(operation)?;
        let callee = self.writer.declare(operation, overload);
        let word = self.writer.scalar(Scalar::U32);
        let llvm = &mut self.writer.llvm;
        let mut operands = SmallVec::<[Value; 20]>::from_slice(&[llvm.number(word, opcode.into())]);
        operands.extend_from_slice(arguments);
        let ty = llvm.part(llvm.functions[callee].ty, 0);
        let is_marked = self.is_precise && matches!(llvm.types[ty], TypeData::Float(_));
        let call = self.place(llvm::Op::Call(callee), ty, &operands);
        if is_marked {
            self.body.insts[call].attachment = self.writer.llvm.attachment(Mark::Precise, 1);
        }
        Ok(Value::Inst(call))
    }

    /// An operation that the IR has too.
    pub(super) fn arithmetic(
        &mut self,
        operation: Operation,
        scalar: Scalar,
        ty: Type,
        arguments: &[Value],
    ) -> Result<Value> {
        // The validator refuses a constant for which these have no finite result.
        let known = self
            .writer
            .llvm
            .bits(arguments[0])
            .map(|bits| Number::from_bits(scalar, bits).to_float());
        let outcome = match (operation, known) {
            (Operation::Log, Some(x)) if !x.is_finite() => Some(x.log2()),
            (Operation::Asin | Operation::Acos, Some(x)) if !(-1.0..=1.0).contains(&x) => Some(f64::NAN),
            (_, Some(x)) if operation.takes_derivatives() => Some(x * 0.0),
            _ => None,
        };
        if let Some(outcome) = outcome {
            return Ok(self.writer.llvm.number(ty, Number::from_float(scalar, outcome).bits()));
        }
        let overload = self.writer.scalar(scalar);
        let count = operation.row().letters.len() - 1;
        self.call(operation, Some(overload), &arguments[..count])
    }

    pub(super) fn native(&mut self, operation: Operation, ty: ir::Type, mut operands: &[ir::Value]) -> Result<Value> {
        let module = self.module;
        let row = operation.row();
        let mut opcode = row.opcode;
        match (operation, operands) {
            (Operation::Handle, &[ir::Value::Global(global), index, varies]) => {
                self.entry.resources.insert(global);
                let [index, varies] = [self.value(index)?, self.value(varies)?];
                return self.handle(&self.writer.program.resources[global], index, varies);
            }
            (Operation::Status, &[loaded]) => {
                let (loaded, word) = (self.value(loaded)?, self.ty(ty));
                return Ok(self.push(llvm::Op::Extract(4), word, &[loaded]));
            }
            (_, &[first, ref rest @ ..]) if opcode == 0 => {
                opcode = module.as_u32(first).unwrap_or(0);
                operands = rest;
            }
            _ => {}
        }
        self.note_access(operation, ty, operands)?;
        let overload = match row.letters.iter().position(|letter| b"oRC".contains(letter)) {
            Some(0) => Some(self.ty(module.types.innermost(ty))),
            Some(position) => {
                let value = self.value(operands[position - 1])?;
                Some(self.writer.llvm.type_of(&self.body, value))
            }
            None => None,
        };
        let mut arguments = SmallVec::<[Value; 20]>::new();
        for (&operand, &letter) in operands.iter().zip(&row.letters[1..]) {
            arguments.push(if is_absent(module, operand) {
                let ty = self.writer.lettered(letter, overload);
                self.writer.llvm.constant(ty, ConstKind::Undefined)
            } else if letter == b'c' {
                let refusal = || Diagnostic::error(Span::NONE, "Direct3D needs a constant here");
                self.writer
                    .llvm
                    .integer(8, module.as_number(operand).ok_or_else(refusal)?.bits())
            } else {
                self.value(operand)?
            });
        }
        self.call_as(operation, opcode, overload, &arguments)
    }

    /// `varies` is whether the `index` into the resource differs between invocations.
    fn handle(&mut self, resource: &Resource, index: Value, varies: Value) -> Result<Value> {
        let is_annotated = self.writer.program.options.version.minor() >= 6;
        let [space, first, last] = resource.range();
        let bare = if resource.register.is_none() {
            let is_sampler = resource.class == RegisterClass::Sampler;
            self.entry.features |= if is_sampler { Features::SAMPLER_HEAP } else { Features::RESOURCE_HEAP };
            if resource.is_writable() && self.writer.program.options.version.minor() >= 7 {
                self.entry.features |= Features::NO_ALIASES;
            }
            let is_sampler = self.writer.llvm.integer(1, is_sampler);
            self.call(Operation::CreateHandleFromHeap, None, &[index, is_sampler, varies])?
        } else if let Some(variable) = self.writer.symbols[&resource.global].variable {
            self.handle_in_library(variable, index, varies)?
        } else {
            let register = match self.writer.llvm.bits(index) {
                Some(known) if known >= resource.count.into() => {
                    return Err(Diagnostic::error(
                        Span::NONE,
                        format!("`{}` has no element {}", resource.name, known as i32),
                    ));
                }
                Some(known) => self.writer.llvm.integer(32, known + u64::from(first)),
                None if first == 0 => index,
                None => {
                    let (first, word) = (self.writer.llvm.integer(32, first), self.writer.scalar(Scalar::U32));
                    self.push(llvm::Op::Binary(Binary::Add), word, &[index, first])
                }
            };
            if is_annotated {
                let binding = self.writer.record(b'B', &[first, last, space, resource.class_code()]);
                self.call(Operation::CreateHandleFromBinding, None, &[binding, register, varies])?
            } else {
                let [class, id] =
                    [self.writer.llvm.integer(8, resource.class_code()), self.writer.llvm.integer(32, resource.id)];
                self.call(Operation::CreateHandle, None, &[class, id, register, varies])?
            }
        };
        if !is_annotated {
            return Ok(bare);
        }
        let properties = self.writer.record(b'A', &resource.properties());
        self.call(Operation::AnnotateHandle, None, &[bare, properties])
    }

    /// A library has a variable for each resource, so that a linker can still move it.
    fn handle_in_library(&mut self, variable: llvm::Variable, index: Value, varies: Value) -> Result<Value> {
        let llvm = &mut self.writer.llvm;
        let mut held = llvm.variables[variable].ty;
        let mut place = Value::Variable(variable);
        if let TypeData::Array(element, _) = llvm.types[held] {
            held = element;
            let (pointer, zero) = (llvm.pointer(element, AddressSpace::Thread), llvm.integer(32, 0u32));
            let element = self.place(llvm::Op::ElementPointer, pointer, &[place, zero, index]);
            if self.writer.llvm.bits(varies) == Some(1) {
                self.body.insts[element].attachment = self.writer.llvm.attachment(Mark::NonUniform, 1);
            }
            place = Value::Inst(element);
        }
        let loaded = self.push(llvm::Op::Load, held, &[place]);
        self.call(Operation::CreateHandleForLib, Some(held), &[loaded])
    }

    fn require(&mut self, what: &str, minor: u32) -> Result<()> {
        self.entry.least_model = self.entry.least_model.max(minor);
        let options = self.writer.program.options;
        if minor <= options.version.minor() {
            Ok(())
        } else {
            options.for_direct3d().require(what, Version(6, minor))
        }
    }

    /// Refuses an operation that the shader model or the stage lacks, and notes the feature that it needs.
    fn admit(&mut self, operation: Operation) -> Result<()> {
        use Operation::*;
        let stage = self.stage();
        let since = operation.row().since;
        // The runtime can take the annotations out of a library again.
        if since > self.entry.least_model && operation != AnnotateHandle {
            self.require(&format!("the operation `{}`", operation.name()), since)?;
        }
        let is_across_quad = operation.takes_derivatives() || matches!(operation, QuadOp | QuadReadLaneAt);
        if is_across_quad && stage != Stage::Fragment && !stage.has_workgroups() {
            return Err(Diagnostic::error(
                Span::NONE,
                format!("a {} shader has no quads in Direct3D", stage.name()),
            ));
        }
        if operation.takes_derivatives() && stage != Stage::Fragment {
            self.require(&format!("derivatives in a {} shader", stage.name()), 6)?;
            if stage != Stage::Compute {
                self.entry.features |= Features::DERIVATIVES_IN_MESH;
            }
        }
        self.entry.features |= match operation {
            _ if operation.is_across_wave() => Features::WAVES,
            Fma => Features::DOUBLE_EXTENSIONS,
            CheckAccessFullyMapped => Features::TILED_RESOURCES,
            InnerCoverage => Features::INNER_COVERAGE,
            ViewId => Features::VIEW_ID,
            AttributeAtVertex => Features::BARYCENTRICS,
            AllocateRayQuery | GeometryIndex => Features::RAY_TRACING_1_1,
            SampleCmpLevel => Features::ADVANCED_TEXTURES,
            SampleCmpGrad | SampleCmpBias => Features::COMPARISON_GRADIENT_OR_BIAS,
            TextureStoreSample => Features::WRITABLE_MULTISAMPLING | Features::ADVANCED_TEXTURES,
            StartVertexLocation | StartInstanceLocation => Features::COMMAND_INFORMATION,
            _ => Features::empty(),
        };
        Ok(())
    }

    /// Notes the features that depend on the resource and the operands of an operation.
    fn note_access(&mut self, operation: Operation, ty: ir::Type, operands: &[ir::Value]) -> Result<()> {
        use Operation::*;
        let Some(global) = operands.first().and_then(|&first| global_of(self.function, first)) else { return Ok(()) };
        let resource = &self.writer.program.resources[global];
        let features = &mut self.entry.features;
        match operation {
            CBufferLoad
                if self
                    .module
                    .as_u32(operands[1])
                    .is_some_and(|row| row >= resource.size.div_ceil(16)) =>
            {
                return Err(Diagnostic::error(Span::NONE, "this reads past the end of its constant buffer"));
            }
            BufferLoad | TextureLoad => {
                // In a library without annotated handles, the validator loses track of an element of an array.
                let program = self.writer.program;
                let is_unseen = program.is_library
                    && program.options.version.minor() < 6
                    && self.module.types.is_array(self.module.pointer_of(global).pointee);
                if !is_unseen && resource.texel.is_some_and(|texel| texel.lanes > 1) {
                    *features |= Features::TYPED_LOAD_FORMATS;
                }
                if matches!(resource.shape, Shape::Texture2DMs | Shape::Texture2DMsArray) {
                    *features |= Features::WRITABLE_MULTISAMPLING;
                }
            }
            AtomicBinOp | AtomicCompareExchange => {
                let is_wide = ty == ir::Type::of(Scalar::U64);
                if is_wide {
                    self.entry.least_model = self.entry.least_model.max(6);
                }
                if is_wide && resource.texel.is_some() {
                    *features |= Features::WIDE_ATOMICS_ON_TYPED;
                }
                if is_wide && resource.register.is_none() {
                    *features |= Features::WIDE_ATOMICS_ON_HEAP;
                }
                if resource.texel.is_some_and(|texel| texel.lanes > 1 && !is_wide) {
                    return Err(Diagnostic::error(Span::NONE, "an atomic operation needs texels of one channel"));
                }
            }
            Sample | SampleBias | SampleLevel | SampleGrad | SampleCmp | SampleCmpLevelZero | SampleCmpLevel
            | SampleCmpGrad | SampleCmpBias => {
                const OFFSETS: std::ops::Range<usize> = 6..9;
                if operands[OFFSETS].iter().any(|offset| offset.as_const().is_none()) {
                    *features |= Features::ADVANCED_TEXTURES;
                }
                let takes_clamp = !matches!(operation, SampleLevel | SampleCmpLevel | SampleCmpLevelZero);
                if takes_clamp && operands.last().is_some_and(|&clamp| !is_absent(self.module, clamp)) {
                    *features |= Features::TILED_RESOURCES;
                }
            }
            _ => {}
        }
        Ok(())
    }
}
