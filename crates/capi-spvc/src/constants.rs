//! Constants, and the defaults of specialization constants.

use spirv::{BuiltIn, Decoration, ExecutionMode, Op};

use crate::boundary::{Out, Status, invalid, unsupported};
use crate::context::Compiler;
use crate::module::{Id, Module};
use crate::types::Type;

/// `spvc_constant`.
pub struct Constant {
    /// The context owns both.
    compiler: *mut Compiler,
    id: Id,
}

/// `spvc_specialization_constant`.
#[derive(Default)]
#[repr(C)]
pub struct Specialization {
    id: Id,
    constant_id: u32,
}

impl Module {
    /// The bits of a scalar constant.
    pub fn scalar(&self, id: Id) -> Option<u64> {
        match self.declaration(id) {
            (Op::Constant | Op::SpecConstant, &[_, _, low]) => Some(low.into()),
            (Op::Constant | Op::SpecConstant, &[_, _, low, high]) => Some(u64::from(high) << 32 | u64::from(low)),
            (Op::ConstantTrue | Op::SpecConstantTrue, _) => Some(1),
            (Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull, _) => Some(0),
            _ => None,
        }
    }

    pub fn parts(&self, id: Id) -> &[Id] {
        match self.declaration(id) {
            (Op::ConstantComposite | Op::SpecConstantComposite, [_, _, parts @ ..]) => parts,
            _ => &[],
        }
    }

    /// The constant that stands for `gl_WorkGroupSize`.
    pub fn workgroup_size(&self) -> Option<Id> {
        let is_size = |&target: &_| self.number(target, Decoration::BuiltIn) == Some(BuiltIn::WorkgroupSize.0);
        self.decorations
            .keys()
            .copied()
            .filter(is_size)
            .map(|(id, _)| id)
            .find(|&id| self.parts(id).len() == 3)
    }

    fn specialization(&self, id: Id) -> Option<Specialization> {
        Some(Specialization { id, constant_id: self.number((id, None), Decoration::SpecId)? })
    }
}

impl Constant {
    fn module(&self) -> &Module {
        unsafe { &(*self.compiler).module }
    }

    fn type_id(&self) -> Id {
        self.module().declaration(self.id).1[0]
    }

    fn ty(&self) -> Type {
        self.module().describe(self.type_id()).unwrap_or_default()
    }

    /// The elements of an array, or the members of a struct.
    fn subconstants(&self) -> &[Id] {
        let is_aggregate = matches!(self.module().declaration(self.type_id()).0, Op::TypeArray | Op::TypeStruct);
        if is_aggregate { self.module().parts(self.id) } else { &[] }
    }

    fn lane(&self, column: u32, row: u32) -> Option<Id> {
        let (ty, module) = (self.ty(), self.module());
        let vector = if ty.columns > 1 {
            *module.parts(self.id).get(column as usize)?
        } else {
            self.id
        };
        if ty.lanes > 1 {
            module.parts(vector).get(row as usize).copied()
        } else {
            Some(vector)
        }
    }

    fn get(&self, column: u32, row: u32) -> u64 {
        self.lane(column, row).and_then(|id| self.module().scalar(id)).unwrap_or(0)
    }

    fn set(&self, column: u32, row: u32, bits: u64) {
        let lane = self.lane(column, row);
        let compiler = unsafe { &mut *self.compiler };
        // An ordinary constant that is a part of this one has other users.
        let is_own = lane == Some(self.id);
        let truth = |yes, no| if bits != 0 { yes } else { no };
        match lane.and_then(|id| compiler.module.declaration_mut(id)) {
            Some((op @ (Op::SpecConstantTrue | Op::SpecConstantFalse), _)) => {
                *op = truth(Op::SpecConstantTrue, Op::SpecConstantFalse)
            }
            Some((op @ (Op::ConstantTrue | Op::ConstantFalse), _)) if is_own => {
                *op = truth(Op::ConstantTrue, Op::ConstantFalse)
            }
            Some((op, operands)) if *op == Op::SpecConstant || *op == Op::Constant && is_own => {
                for (word, value) in operands.iter_mut().skip(2).zip([bits as u32, (bits >> 32) as u32]) {
                    *word = value;
                }
            }
            _ => compiler.refuse_later(unsupported("setting a part of a constant that cannot be specialized")),
        }
    }
}

macro_rules! getters {
    ($($name:ident -> $ty:ty = |$bits:ident| $value:expr;)*) => {
        exports! {$(
            fn $name(constant: &Constant, column: u32, row: u32) -> $ty {
                let $bits = constant.get(column, row);
                $value
            }
        )*}
    };
}

macro_rules! setters {
    ($($name:ident = |$value:ident: $ty:ty| $bits:expr;)*) => {
        exports! {$(
            fn $name(constant: &Constant, column: u32, row: u32, $value: $ty) {
                constant.set(column, row, $bits)
            }
        )*}
    };
}

getters! {
    spvc_constant_get_scalar_fp16 -> f32 = |bits| half::f16::from_bits(bits as u16).to_f32();
    spvc_constant_get_scalar_fp32 -> f32 = |bits| f32::from_bits(bits as u32);
    spvc_constant_get_scalar_fp64 -> f64 = |bits| f64::from_bits(bits);
    spvc_constant_get_scalar_u8 -> u32 = |bits| (bits as u8).into();
    spvc_constant_get_scalar_i8 -> i32 = |bits| (bits as i8).into();
    spvc_constant_get_scalar_u16 -> u32 = |bits| (bits as u16).into();
    spvc_constant_get_scalar_i16 -> i32 = |bits| (bits as i16).into();
    spvc_constant_get_scalar_u32 -> u32 = |bits| bits as u32;
    spvc_constant_get_scalar_i32 -> i32 = |bits| bits as i32;
    spvc_constant_get_scalar_u64 -> u64 = |bits| bits;
    spvc_constant_get_scalar_i64 -> i64 = |bits| bits as i64;
}

setters! {
    spvc_constant_set_scalar_fp16 = |value: u16| value.into();
    spvc_constant_set_scalar_fp32 = |value: f32| value.to_bits().into();
    spvc_constant_set_scalar_fp64 = |value: f64| value.to_bits();
    spvc_constant_set_scalar_u8 = |value: u8| value.into();
    spvc_constant_set_scalar_i8 = |value: i8| value as u64;
    spvc_constant_set_scalar_u16 = |value: u16| value.into();
    spvc_constant_set_scalar_i16 = |value: i16| value as u64;
    spvc_constant_set_scalar_u32 = |value: u32| value.into();
    spvc_constant_set_scalar_i32 = |value: i32| value as u64;
    spvc_constant_set_scalar_u64 = |value: u64| value;
    spvc_constant_set_scalar_i64 = |value: i64| value as u64;
}

exports! {
    fn spvc_compiler_get_constant_handle(compiler: *mut Compiler, id: Id) -> *const Constant {
        let c = &*compiler;
        if c.module.scalar(id).is_none() && c.module.parts(id).is_empty() {
            c.context.report(Err(invalid(format!("the id {id} is not a constant"))));
            return std::ptr::null();
        }
        c.context.keep(Constant { compiler, id })
    }

    fn spvc_constant_get_type(constant: &Constant) -> Id { constant.type_id() }

    fn spvc_constant_get_subconstants(constant: &Constant, start: Out<*const Id>, count: Out<usize>) {
        (*constant.compiler).context.list(constant.subconstants().into(), start, count);
    }

    fn spvc_compiler_get_specialization_constants(
        c: &Compiler,
        start: Out<*const Specialization>,
        count: Out<usize>,
    ) -> Status {
        let is_scalar = |op| matches!(op, Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse);
        let scalars = c.module.declarations.iter().filter(|it| is_scalar(it.0));
        c.context.list(scalars.filter_map(|it| c.module.specialization(it.1[1])).collect(), start, count)
    }

    fn spvc_compiler_get_work_group_size_specialization_constants(
        c: &Compiler,
        x: Out<Specialization>,
        y: Out<Specialization>,
        z: Out<Specialization>,
    ) -> Id {
        let whole = c.module.workgroup_size();
        let extents = whole.map(|id| c.module.parts(id)).or(c.entry().mode(ExecutionMode::LocalSizeId)).unwrap_or(&[]);
        for (axis, place) in [x, y, z].into_iter().enumerate() {
            place.set(extents.get(axis).and_then(|&id| c.module.specialization(id)).unwrap_or_default());
        }
        whole.unwrap_or(0)
    }

    fn spvc_rs_constant_is_scalar(constant: &Constant) -> bool { constant.module().parts(constant.id).is_empty() }
    fn spvc_rs_constant_get_vecsize(constant: &Constant) -> u32 { constant.ty().lanes }
    fn spvc_rs_constant_get_matrix_colsize(constant: &Constant) -> u32 { constant.ty().columns }
}
