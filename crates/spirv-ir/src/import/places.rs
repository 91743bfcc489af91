//! Gives types back to the untyped pointers that see memory as another type, or that vary.
//!
//! Such a pointer is a *place*: the number of a variable, the index of a buffer in it, and an offset in bytes. A variable
//! that is reached through a place becomes an array of words, which every target can hold.
//!
//! ```text
//! load pointer_to<f16x2>(place_of(member(@mesh, 1)))      =>      bitcast load element(@mesh.words, 4)
//! ```

use base::{Diagnostic, HashMap, Result, Span};
use ir::{
    Builder, Effect, Function, Global, GlobalData, Inst, Layout, LayoutData, Member, Module, Op, Rewrite, Scalar,
    Space, StructData, Type, TypeData, Value,
};
use raise::{Address, WordArray};

pub const PLACE: Type = Type::vector(Scalar::U32, 3);
pub const ADDRESS: Type = Type::of(Scalar::U64);

// The lanes of a place. Variables count from 1, so that a null pointer is all zeros.
const VARIABLE: u32 = 0;
const BUFFER: u32 = 1;
const OFFSET: u32 = 2;

// Until `resolve` has run, these stand for the two casts. A shader's own are read as `Op::Bitcast`.
const TO_PLACE: spirv::Op = spirv::Op::ConvertPtrToU;
const FROM_PLACE: spirv::Op = spirv::Op::ConvertUToPtr;

/// The place of a typed pointer, or its device address.
pub fn place_of(b: &mut Builder<'_>, pointer: Value) -> Value {
    if b.module.types.is_logical_pointer(b.type_of(pointer)) {
        b.raw(TO_PLACE, Effect::Pure, PLACE, &[pointer])
    } else {
        b.push(Op::Bitcast, ADDRESS, &[pointer]).into()
    }
}

/// A pointer of type `ty` to a place or a device address.
pub fn pointer_to(b: &mut Builder<'_>, place: Value, ty: Type) -> Value {
    if b.type_of(place) == PLACE {
        b.raw(FROM_PLACE, Effect::Pure, ty, &[place])
    } else {
        b.bitcast(place, ty)
    }
}

/// What [`place_of`] made `place` from, if it did.
pub fn pointer_behind(b: &Builder<'_>, place: Value) -> Option<Value> {
    match b.function.definition(place)? {
        (Op::Bitcast, &[pointer]) if b.type_of(place) == ADDRESS => Some(pointer),
        _ => cast_operand(b.module, b.function, place, TO_PLACE),
    }
}

/// The part of a place or a device address that counts bytes.
pub fn position(b: &mut Builder<'_>, place: Value) -> Value {
    if b.type_of(place) == PLACE { b.extract(place, OFFSET) } else { place }
}

/// A place or a device address, so many `bytes` on.
pub fn advance(b: &mut Builder<'_>, place: Value, bytes: Value) -> Value {
    let start = position(b, place);
    if start == place {
        let bytes = b.convert(bytes, Scalar::U64);
        return b.op(Op::Add, &[start, bytes]);
    }
    let lanes = [b.extract(place, VARIABLE), b.extract(place, BUFFER), b.op(Op::Add, &[start, bytes])];
    b.construct(PLACE, &lanes)
}

fn cast_operand(module: &Module, function: &Function, value: Value, cast: spirv::Op) -> Option<Value> {
    match function.definition(value)? {
        (Op::Raw(raw), &[operand]) if module.raws[raw].core() == Some(cast) => Some(operand),
        _ => None,
    }
}

fn untraceable(span: Span) -> Diagnostic {
    Diagnostic::unsupported(span, "this way for an untyped pointer to vary")
}

/// Removes the casts.
pub fn resolve(module: &mut Module) -> Result<()> {
    passes::remove_dead_code(module)?;
    let is_cast = |module: &Module, function: &Function, inst: Inst| {
        [TO_PLACE, FROM_PLACE]
            .iter()
            .any(|&cast| cast_operand(module, function, inst.into(), cast).is_some())
    };
    if !module
        .functions
        .values()
        .any(|function| function.walk().any(|inst| is_cast(module, function, inst)))
    {
        return Ok(());
    }
    // Every typed pointer must name its variable.
    passes::bind_parameters(module)?;
    passes::resolve_variable_pointers(module, passes::Comparisons::Resolved)?;
    let mut variables = Vec::new();
    module.rewrite(|b, inst| match cast_operand(b.module, b.function, inst.into(), TO_PLACE) {
        Some(pointer) => compute_place(b, pointer, &mut variables).map(Rewrite::Replace),
        None => Ok(Rewrite::Keep),
    })?;
    passes::remove_dead_code(module)?;
    let mut views = Views { variables, globals: Vec::new(), known: HashMap::default() };
    module.rewrite(|b, inst| match cast_operand(b.module, b.function, inst.into(), FROM_PLACE) {
        Some(place) => views.pointer(b, place, b.function[inst].ty).map(Rewrite::Replace),
        None => Ok(Rewrite::Keep),
    })?;
    passes::bind_parameters(module)?;
    passes::resolve_variable_pointers(module, passes::Comparisons::Resolved)?;
    views.lower(module)?;
    passes::remove_dead_code(module)?;
    ir::verify(module).map_err(|error| untraceable(error.span))
}

/// The place of `pointer`. Its variable joins `variables`, and is numbered by its position there.
fn compute_place(b: &mut Builder<'_>, pointer: Value, variables: &mut Vec<Global>) -> Result<Value> {
    let address = Address::of(b, pointer);
    let offset = address.offset.emit(b, 1, Scalar::U32);
    if let Some(start) = cast_operand(b.module, b.function, address.root, FROM_PLACE) {
        return Ok(advance(b, start, offset));
    }
    let has_layout = |&global: &Global| b.module.pointer_of(global).layout.is_some();
    let global = address.root.as_global().filter(has_layout).ok_or_else(|| untraceable(b.span))?;
    let buffer = match address.buffers[..] {
        [] => b.number(0u32),
        [index] => b.convert(index, Scalar::U32),
        _ => return Err(untraceable(b.span)),
    };
    let position = variables.iter().position(|&known| known == global).unwrap_or(variables.len());
    if position == variables.len() {
        variables.push(global);
    }
    let number = b.number(position as u32 + 1);
    Ok(b.construct(PLACE, &[number, buffer, offset]))
}

/// Globals that see a variable as an array of one type, whose elements overlap. They last until [`Self::lower`].
struct Views {
    /// All that places may lead into.
    variables: Vec<Global>,
    /// Each view, and its variable.
    globals: Vec<(Global, Global)>,
    known: HashMap<(Global, Type), Global>,
}

impl Views {
    /// A pointer of type `ty` to `place`, which picks among all the variables that it may be in.
    fn pointer(&mut self, b: &mut Builder<'_>, place: Value, ty: Type) -> Result<Value> {
        let wanted = b.module.types.as_pointer(ty).ok_or_else(|| untraceable(b.span))?;
        let [number, buffer, offset] = [VARIABLE, BUFFER, OFFSET].map(|lane| b.extract(place, lane));
        let stride = b.number(alignment(b.module, wanted.pointee));
        let index = b.op(Op::Div, &[offset, stride]);
        let mut picked = None;
        for (own, variable) in (1..).zip(self.variables.clone()) {
            let is_other = b.module.as_u32(number).is_some_and(|known| known != own);
            if is_other || b.module.pointer_of(variable).space != wanted.space {
                continue;
            }
            let mut pointer = self.view(b.module, variable, wanted, ty).into();
            if b.module.types.is_array(b.pointee(pointer)) {
                pointer = b.element(pointer, buffer);
            }
            let items = b.access(pointer, 0);
            let item = b.element(items, index);
            picked = Some(match picked {
                None => item,
                Some(other) => {
                    let is_this = b.equals_any(number, [own.into()]);
                    b.select(is_this, item, other)
                }
            });
        }
        picked.ok_or_else(|| untraceable(b.span))
    }

    fn view(&mut self, module: &mut Module, variable: Global, wanted: ir::Pointer, ty: Type) -> Global {
        *self.known.entry((variable, ty)).or_insert_with(|| {
            let items = module.array_of(wanted.pointee, None);
            let members = vec![Member::new("items", items)];
            let block = module.types.add_struct(StructData { members, ..StructData::default() });
            let stride = alignment(module, wanted.pointee);
            let element = wanted.layout.unwrap_or(Layout::PLAIN);
            let items = module.layouts.intern(LayoutData::Array { stride, element });
            let layout = module
                .layouts
                .intern(LayoutData::Struct { members: Box::new([(0, items)]), block: true });
            let ty = with_block(module, module.pointer_of(variable), block, layout);
            let view = module.globals.push(GlobalData { ty, ..GlobalData::default() });
            self.globals.push((view, variable));
            view
        })
    }

    /// Turns each variable that has a view into words, and has the accesses to its views go there.
    fn lower(self, module: &mut Module) -> Result<()> {
        let mut blocks = Vec::new();
        let mut types = Vec::new();
        for &variable in &self.variables {
            let views = self.globals.iter().filter(|&&(_, seen)| seen == variable);
            if views.clone().next().is_none() {
                continue;
            }
            let block = words_for(module, variable);
            let layout = WordArray::layout_of(module, block);
            types.push((variable, with_block(module, module.pointer_of(variable), block, layout)));
            blocks.push((variable, block));
            blocks.extend(views.map(|&(view, _)| (view, block)));
        }
        raise::lower_to_words(module, &blocks, &WordArray)?;
        for &(variable, ty) in &types {
            let data = &mut module.globals[variable];
            data.ty = ty;
            if data.initializer.is_some() {
                module.globals[variable].initializer = Some(module.zero(module.types.pointee(ty)));
            }
        }
        let seen: HashMap<Global, Global> = self.globals.into_iter().collect();
        module.rewrite(|b, inst| {
            for operand in b.function.operands_mut(inst) {
                if let Some(&variable) = operand.as_global().and_then(|view| seen.get(&view)) {
                    *operand = variable.into();
                }
            }
            // A pointer's type holds its layout.
            if let op @ (Op::Member(_) | Op::Element) = b.function[inst].op {
                let operands = b.function.copy_operands(inst);
                b.function[inst].ty = b.result_type(op, &operands);
            }
            Ok(Rewrite::Keep)
        })?;
        module.retain_globals(|global, _| !seen.contains_key(&global));
        Ok(())
    }
}

/// The bytes, up to a word, that the offset of a `ty` is a multiple of.
fn alignment(module: &Module, ty: Type) -> u32 {
    let holds = |bytes: &u32| {
        let is_as_wide = |part: Type| {
            part.scalar()
                .map_or(module.types.as_pointer(part).is_some(), |it| it.bytes() >= *bytes)
        };
        module.types.contains(ty, is_as_wide)
    };
    [4, 2].into_iter().find(holds).unwrap_or(1)
}

/// The type of a variable like `old` that holds a `block`, or as many of them.
fn with_block(module: &mut Module, old: ir::Pointer, block: Type, layout: Layout) -> Type {
    let TypeData::Array { length, .. } = module.types.get(old.pointee) else {
        return module.types.pointer(block, old.space, Some(layout));
    };
    let blocks = module.array_of(block, length);
    let layout = module.layouts.intern(LayoutData::Buffers(layout));
    module.types.pointer(blocks, old.space, Some(layout))
}

/// A block of words that covers `variable`. The arrays of a uniform buffer have a stride of 16 bytes.
fn words_for(module: &mut Module, variable: Global) -> Type {
    let pointer = module.pointer_of(variable);
    let old = module.types.innermost(pointer.pointee);
    let bytes = module.extent(pointer.pointee, pointer.layout.unwrap_or(Layout::PLAIN)).max(1);
    let words = match pointer.space {
        Space::StorageBuffer => module.array_of(Type::U32, None),
        Space::Uniform => module.array(Type::vector(Scalar::U32, 4), bytes.div_ceil(16)),
        _ => module.array(Type::U32, bytes.div_ceil(4)),
    };
    let name = module.types.as_struct(old).map(|data| data.name.clone()).unwrap_or_default();
    let members = vec![Member::new("words", words)];
    module.types.add_struct(StructData { name, members, ..StructData::default() })
}
