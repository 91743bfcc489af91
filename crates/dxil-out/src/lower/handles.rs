//! Makes the handles through which DXIL reaches every resource.

use base::{HashMap, Result};
use ir::{Builder, Global, ImageMask, Module, Op, Rewrite, Type, TypeData, Value};
use raise::Handle;
use raise::direct3d::bindings::Samplers;
use raise::direct3d::registers::Registers;
use smallvec::SmallVec;

use super::path::{flat_index, part_type};
use super::{Instruction, rewrite};
use crate::operation::{Operation, handle_type};

/// Makes the code follow the declarations, in which an image is apart from its sampler, and a sampler that compares
/// depths does nothing else.
pub fn separate_samplers(module: &mut Module, samplers: &Samplers) -> Result<()> {
    if !samplers.has_retyped && samplers.comparing_twins.is_empty() {
        return Ok(());
    }
    raise::refuse_raw_sampling(module, "DXIL")?;
    let uses_image = |op| matches!(op, Op::Image(..) | Op::TexelPointer);
    rewrite(module, uses_image, |b, &Instruction { inst, op, ref operands, .. }| {
        let (image, sampler) = samplers.split.trace(b, operands[0])?;
        let mut value = if op == Op::TexelPointer { image.pointer(b) } else { image.load(b) };
        if let (Op::Image(ir::ImageOp::Sample | ir::ImageOp::Gather | ir::ImageOp::Lod, mask), Some(mut sampler)) =
            (op, sampler)
        {
            if mask.contains(ImageMask::REFERENCE) {
                sampler.global = samplers.comparing_twins.get(&sampler.global).copied().unwrap_or(sampler.global);
            }
            let sampler = sampler.load(b);
            value = b.op(Op::Combine, &[value, sampler]);
        }
        b.function.operands_mut(inst)[0] = value;
        Ok(Rewrite::Keep)
    })?;
    passes::remove_dead_code(module)
}

/// The handle of each resource that is no array. As in DXC's code, those are made once, before all else.
pub struct Handles {
    made: HashMap<Global, Value>,
    /// For a view that another stands in for, that other.
    first_views: HashMap<Global, Global>,
}

impl Handles {
    pub fn create(module: &mut Module, registers: &Registers) -> Result<Self> {
        let mut handles = Self { made: HashMap::default(), first_views: registers.first_views.clone() };
        raise::prepend(module, |b| {
            for global in b.module.globals.handles() {
                if b.module.globals[global].resource.is_some() && !b.module.types.is_array(b.pointee(global.into())) {
                    b.span = b.module.globals[global].span;
                    let handle = handles.get(b, global, &[], false);
                    handles.made.insert(global, handle);
                }
            }
            Ok(())
        })?;
        Ok(handles)
    }

    /// The handle of the element of `global` that `indices` pick.
    pub fn get(&self, b: &mut Builder<'_>, global: Global, indices: &[Value], is_non_uniform: bool) -> Value {
        let global = self.first_views.get(&global).copied().unwrap_or(global);
        if let Some(&handle) = self.made.get(&global) {
            return handle;
        }
        let mut ty = b.pointee(global.into());
        let mut steps = SmallVec::<[(Value, u32); 2]>::new();
        for &index in indices {
            steps.push((index, b.module.part_count(ty).unwrap_or(1)));
            ty = part_type(b.module, ty, 0);
        }
        let varies = is_non_uniform || indices.iter().any(|&index| is_marked(b, index));
        let index = flat_index(b, &steps);
        let varies = b.number(varies && index.as_const().is_none());
        let ty = handle_type(b.module);
        // The handle does not depend on how precise its first user is.
        let attributes = std::mem::take(&mut b.attributes);
        let handle = Operation::Handle.emit(b, ty, &[global.into(), index, varies]);
        b.attributes = attributes;
        handle
    }

    pub fn of(&self, b: &mut Builder<'_>, handle: &Handle) -> Value {
        self.get(b, handle.global, &handle.indices, false)
    }
}

fn is_marked(b: &Builder<'_>, index: Value) -> bool {
    matches!(b.function.definition(index), Some((Op::NonUniform, _)))
}

/// How many arrays are round the innermost type of `ty`.
pub fn array_depth(module: &Module, mut ty: Type) -> usize {
    let mut depth = 0;
    while let TypeData::Array { element, .. } = module.types.get(ty) {
        depth += 1;
        ty = element;
    }
    depth
}

/// The global behind a handle that [`Handles`] made.
pub fn global_of(function: &ir::Function, handle: Value) -> Option<Global> {
    let (op, operands) = function.definition(handle)?;
    if op == Operation::Handle.op() { operands[0].as_global() } else { None }
}
