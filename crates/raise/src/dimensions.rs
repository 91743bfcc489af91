//! Makes each array of arrays one array, for the versions of GLSL that have no other.
//!
//! ```text
//! float grid[2][3];      grid[i][j]      =>      float grid[6];      grid[i * 3 + j]
//! ```
//!
//! The dimension that an input or output has for its vertices is not one of the type's, and stays.

use base::{Diagnostic, HashMap, Result, SideTable, Span, limits};
use ir::{
    Builder, Const, ConstKind, Inst, Layout, LayoutData, Module, Op, Rewrite, Scalar, Space, Type, TypeData, Value,
};

pub fn flatten_arrays(module: &mut Module) -> Result<()> {
    if !module.types.handles().any(|ty| is_nested(module, ty)) {
        return Ok(());
    }
    // A row is about to have no place of its own, so none can be passed.
    passes::inline_calls(module, |module, id| {
        let mut parameters = module.functions[id].parameters.iter();
        parameters.any(|parameter| module.types.is_array(module.types.pointee(parameter.ty)))
    })?;
    crate::flatten(module, |module, global| {
        let ty = crate::type_for_one_vertex(module, global);
        module.types.contains(ty, |part| is_nested(module, part))
    })?;
    crate::split_whole_accesses(module, crate::is_whole_arrayed)?;
    let mut flattener = Flattener::default();
    flattener.declarations(module)?;
    for id in module.functions.handles() {
        module.edit(id, |b| flattener.function(b))?;
    }
    Ok(())
}

fn is_nested(module: &Module, ty: Type) -> bool {
    matches!(module.types.get(ty), TypeData::Array { element, .. } if module.types.is_array(element))
}

/// How many innermost elements `ty` has; 1 if it is no array.
fn element_count(module: &Module, mut ty: Type) -> Result<u32> {
    let mut count = 1u32;
    while let TypeData::Array { element, .. } = module.types.get(ty) {
        let length = module.fixed_part_count(ty).and_then(|length| count.checked_mul(length));
        let refusal = || Diagnostic::unsupported(Span::NONE, "flattening an array whose length is not fixed");
        count = length.ok_or_else(refusal)?;
        ty = element;
    }
    Ok(count)
}

/// What a pointer to one or more rows has become.
#[derive(Clone, Copy)]
struct Rows {
    array: Value,
    start: Value,
    /// What the pointer pointed to.
    ty: Type,
    /// Whether an index on the way differs between invocations.
    is_divergent: bool,
}

#[derive(Default)]
struct Flattener {
    /// The members' types as they were, since structs are changed in place.
    old_members: HashMap<Type, Vec<Type>>,
    layouts: HashMap<(Type, Layout), Layout>,
    constants: HashMap<Const, Const>,
    /// The types that the globals had.
    old_globals: SideTable<ir::Global, Type>,
}

impl Flattener {
    fn declarations(&mut self, module: &mut Module) -> Result<()> {
        for ty in module.types.handles() {
            let old: Vec<Type> = module.types.members(ty).iter().map(|member| member.ty).collect();
            for (index, &member) in old.iter().enumerate() {
                let flat = self.ty(module, member)?;
                if let Some(data) = module.types.as_struct_mut(ty) {
                    data.members[index].ty = flat;
                }
            }
            self.old_members.insert(ty, old);
        }
        for global in module.globals.handles() {
            let ir::GlobalData { ty, initializer, span, .. } = module.globals[global];
            self.old_globals[global] = ty;
            if !is_varying(module, ty) {
                module.globals[global].ty = self.ty(module, ty).map_err(|error| error.or_at(span))?;
                module.globals[global].initializer = initializer.map(|it| self.constant(module, it)).transpose()?;
            }
        }
        Ok(())
    }

    fn ty(&mut self, module: &mut Module, ty: Type) -> Result<Type> {
        match module.types.get(ty) {
            TypeData::Array { length, .. } if is_nested(module, ty) => {
                let count = length.map(|_| element_count(module, ty)).transpose()?;
                let length = count.map(|count| module.number(count));
                Ok(module.array_of(module.types.innermost(ty), length))
            }
            TypeData::Pointer(pointer) if !is_varying(module, ty) => {
                let layout = pointer.layout.map(|it| self.layout(module, pointer.pointee, it)).transpose()?;
                let pointee = self.ty(module, pointer.pointee)?;
                Ok(module.types.pointer(pointee, pointer.space, layout))
            }
            _ => Ok(ty),
        }
    }

    /// The layout that takes the place of `layout`, which is that of `ty` as it was.
    fn layout(&mut self, module: &mut Module, ty: Type, layout: Layout) -> Result<Layout> {
        if let Some(&known) = self.layouts.get(&(ty, layout)) {
            return Ok(known);
        }
        let flat = match (module.types.get(ty), module.layouts[layout].clone()) {
            (TypeData::Array { element: inner, .. }, LayoutData::Array { stride, element }) => {
                let element = self.layout(module, inner, element)?;
                match module.layouts[element] {
                    LayoutData::Array { stride: step, .. } if module.types.is_array(inner) => {
                        if element_count(module, inner)?.checked_mul(step) != Some(stride) {
                            return Err(Diagnostic::unsupported(
                                Span::NONE,
                                "flattening rows that have gaps between them",
                            ));
                        }
                        element
                    }
                    _ => module.layouts.intern(LayoutData::Array { stride, element }),
                }
            }
            (_, LayoutData::Buffers(_)) => {
                let one = self.layout(module, module.types.innermost(ty), module.layouts.one_buffer(layout))?;
                module.layouts.intern(LayoutData::Buffers(one))
            }
            (TypeData::Struct(_), LayoutData::Struct { mut members, block }) => {
                let old = self.old_members.get(&ty).cloned().unwrap_or_default();
                for ((_, layout), ty) in members.iter_mut().zip(old) {
                    *layout = self.layout(module, ty, *layout)?;
                }
                module.layouts.intern(LayoutData::Struct { members, block })
            }
            _ => layout,
        };
        self.layouts.insert((ty, layout), flat);
        Ok(flat)
    }

    fn constant(&mut self, module: &mut Module, constant: Const) -> Result<Const> {
        let old = module[constant].ty;
        if old.scalar().is_some() {
            return Ok(constant);
        }
        if let Some(&known) = self.constants.get(&constant) {
            return Ok(known);
        }
        let ty = self.ty(module, old)?;
        let flat = match module[constant].kind.clone() {
            ConstKind::Zero => module.zero(ty),
            ConstKind::Undefined => module.undefined(ty),
            ConstKind::Composite(old_parts) => {
                let mut parts = Vec::new();
                for &part in old_parts.iter() {
                    let part = self.constant(module, part)?;
                    if ty == old {
                        parts.push(part);
                        continue;
                    }
                    let count = element_count(module, module[part].ty)?;
                    limits::FUNCTION_SIZE.check(parts.len() + count as usize, Span::NONE)?;
                    parts.extend((0..count).filter_map(|index| module.constant_part(part, index)));
                }
                module.composite(ty, &parts)
            }
            _ => constant,
        };
        self.constants.insert(constant, flat);
        Ok(flat)
    }

    fn function(&mut self, b: &mut Builder<'_>) -> Result<()> {
        let old = b.function.clone();
        b.function.result = self.ty(b.module, old.result)?;
        for (index, parameter) in old.parameters.iter().enumerate() {
            b.function.parameters[index].ty = self.ty(b.module, parameter.ty)?;
        }
        for (local, data) in old.locals.iter() {
            b.function.locals[local].ty = self.ty(b.module, data.ty)?;
        }
        let mut rows = SideTable::<Inst, Option<Rows>>::default();
        b.rewrite(|b, inst| {
            limits::FUNCTION_SIZE.check(b.function.insts.len(), b.span)?;
            for index in 0..b.function.operands(inst).len() {
                if let Value::Const(constant) = old.operands(inst)[index] {
                    b.function.operands_mut(inst)[index] = self.constant(b.module, constant)?.into();
                }
            }
            b.function[inst].ty = self.ty(b.module, old[inst].ty)?;
            let first = match old.operands(inst).first() {
                Some(&Value::Global(global)) => self.old_globals[global],
                Some(&operand) => b.module.type_of(&old, operand),
                None => return Ok(Rewrite::Keep),
            };
            if b.module.types.as_pointer(first).is_some() {
                access(b, inst, first, &mut rows)
            } else {
                compute(b, inst, first, old[inst].ty)
            }
        })
    }
}

fn is_varying(module: &Module, pointer: Type) -> bool {
    let pointer = module.types.as_pointer(pointer);
    pointer.is_some_and(|pointer| matches!(pointer.space, Space::Input | Space::Output))
}

/// Rewrites an instruction whose first operand had the type `pointer`. The places of `rows` are not emitted.
fn access(b: &mut Builder<'_>, inst: Inst, pointer: Type, rows: &mut SideTable<Inst, Option<Rows>>) -> Result<Rewrite> {
    let op = b.function[inst].op;
    let operands = b.function.copy_operands(inst);
    let pointee = b.module.types.pointee(pointer);
    let is_whole = is_nested(b.module, pointee) && !is_varying(b.module, pointer);
    let from = match operands[0].as_inst().and_then(|place| rows[place]) {
        Some(from) => from,
        None if is_whole && matches!(op, Op::Element | Op::ArrayLength) => {
            Rows { array: operands[0], start: b.number(0), ty: pointee, is_divergent: false }
        }
        None => return Ok(Rewrite::Keep),
    };
    let inner = b.module.types.part(from.ty, 0).unwrap_or_default();
    let element_at = |b: &mut Builder<'_>, index: u32| {
        let index = b.number(index as i32);
        let index = sum(b, from.start, index);
        b.element(from.array, index)
    };
    Ok(match op {
        Op::Element => {
            let is_divergent =
                from.is_divergent || matches!(b.function.definition(operands[1]), Some((Op::NonUniform, _)));
            let index = b.convert(operands[1], Scalar::I32);
            if !b.module.types.is_array(inner) {
                let index = sum(b, from.start, index);
                let index = if is_divergent { b.op(Op::NonUniform, &[index]) } else { index };
                return Ok(Rewrite::Replace(b.element(from.array, index)));
            }
            let length = b.number(element_count(b.module, inner)? as i32);
            let offset = b.op(Op::Mul, &[index, length]);
            rows[inst] = Some(Rows { start: sum(b, from.start, offset), ty: inner, is_divergent, ..from });
            Rewrite::Remove
        }
        Op::Load => {
            limits::FUNCTION_SIZE.check(element_count(b.module, from.ty)? as usize, b.span)?;
            Rewrite::Replace(b.construct_with(b.function[inst].ty, |b, index| {
                let place = element_at(b, index);
                b.load(place)
            }))
        }
        Op::Store => {
            for (index, value) in (0..).zip(elements(b, operands[1])?) {
                let place = element_at(b, index);
                b.store(place, value);
            }
            Rewrite::Remove
        }
        Op::ArrayLength => {
            let terms = [b.op(op, &operands), b.number(element_count(b.module, inner)?)];
            Rewrite::Replace(b.op(Op::Div, &terms))
        }
        _ => return Err(Diagnostic::unsupported(b.span, "this use of a row of an array that is flattened")),
    })
}

fn sum(b: &mut Builder<'_>, start: Value, index: Value) -> Value {
    if b.module.as_u32(start) == Some(0) {
        index
    } else {
        b.op(Op::Add, &[start, index])
    }
}

/// Rewrites an operation on values. Its first operand had the type `first`, and it gave a `result`.
fn compute(b: &mut Builder<'_>, inst: Inst, first: Type, result: Type) -> Result<Rewrite> {
    let operands = b.function.copy_operands(inst);
    let parts = match b.function[inst].op {
        Op::Construct if is_nested(b.module, result) => {
            let mut parts = Vec::new();
            for row in operands {
                parts.extend(elements(b, row)?);
            }
            parts
        }
        Op::Extract(row) if is_nested(b.module, first) => {
            let length = element_count(b.module, result)?;
            limits::FUNCTION_SIZE.check(length as usize, b.span)?;
            (0..length).map(|index| b.extract(operands[0], row * length + index)).collect()
        }
        Op::Insert(row) if is_nested(b.module, first) => {
            let (mut parts, new) = (elements(b, operands[0])?, elements(b, operands[1])?);
            parts[row as usize * new.len()..][..new.len()].copy_from_slice(&new);
            parts
        }
        _ => return Ok(Rewrite::Keep),
    };
    Ok(Rewrite::Replace(b.construct(b.function[inst].ty, &parts)))
}

fn elements(b: &mut Builder<'_>, array: Value) -> Result<Vec<Value>> {
    let count = element_count(b.module, b.type_of(array))?;
    limits::FUNCTION_SIZE.check(b.function.insts.len() + count as usize, b.span)?;
    Ok((0..count).map(|index| b.extract(array, index)).collect())
}
