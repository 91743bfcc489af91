//! Makes every local, private and workgroup variable a scalar or a flat array of scalars.
//!
//! ```text
//! struct { float2 at; bool on; } lights[4]      =>      float lights.0[8];  uint lights.1[4];
//! ```
//!
//! A local that is only reached by known indices becomes a local for each scalar, and those the writer keeps in phis.

use base::{Diagnostic, HashMap, HashSet, Result, limits};
use ir::{Atomic, Builder, Const, ConstKind, Module, Op, Operands, Rewrite, Scalar, Space, Type, Value};
use smallvec::SmallVec;

use super::path::{Path, flat_index, part_type};
use super::{Instruction, rewrite};

/// An array with more scalars is cleared by a loop.
const MOST_CLEARED_ONE_BY_ONE: u32 = 32;

/// An array with more scalars stays one, even if every index is known.
const MOST_SPLIT: u32 = 256;

pub fn flatten_variables(module: &mut Module) -> Result<()> {
    let mut flattener = Flattener::survey(module);
    rewrite(
        module,
        |op| matches!(op, Op::Load | Op::Store | Op::Atomic(..)),
        |b, access| flattener.lower(b, access),
    )
}

/// The members, or for a variable that is split all the indices, that lead to one of the new variables.
type Key = SmallVec<[u32; 4]>;

#[derive(Default)]
struct Flattener {
    /// The variables that some index leads into which is not known.
    indexed: HashSet<Value>,
    /// Those that hold floats for atomic operations, which take only integers.
    as_bits: HashSet<Value>,
    parts: HashMap<(Value, Key), Value>,
}

impl Flattener {
    fn survey(module: &Module) -> Self {
        let mut flattener = Self::default();
        let function = &module.functions[module.entry_points[0].function];
        for inst in function.walk() {
            match (function[inst].op, function.operands(inst)) {
                (Op::Element, &[whole, index]) => {
                    let count = module.part_count(module.types.pointee(module.type_of(function, whole)));
                    let is_known = module.as_u32(index).is_some_and(|index| Some(index) < count);
                    if !is_known || count > Some(MOST_SPLIT) {
                        flattener.indexed.insert(function.root(whole));
                    }
                }
                (Op::Atomic(..), &[place, ..]) if module.types.pointee(module.type_of(function, place)).is_float() => {
                    flattener.as_bits.insert(function.root(place));
                }
                _ => {}
            }
        }
        flattener
    }

    fn lower(&mut self, b: &mut Builder<'_>, access: &Instruction) -> Result<Rewrite> {
        let &Instruction { op, ty, ref operands, .. } = access;
        let root = b.function.root(operands[0]);
        let Some(pointer) = b.module.types.as_pointer(b.type_of(root)) else { return Ok(Rewrite::Keep) };
        let is_done = root.as_local().is_some() && pointer.pointee.is_scalar() && !matches!(op, Op::Atomic(..));
        if is_done || !matches!(pointer.space, Space::Function | Space::Private | Space::Workgroup) {
            return Ok(Rewrite::Keep);
        }
        if b.module
            .types
            .contains(b.pointee(operands[0]), |it| it.scalar().is_none() && b.module.part_count(it).is_none())
        {
            return Err(Diagnostic::unsupported(b.span, "a variable of this type in DXIL"));
        }
        let mut path = Path::of(b, operands[0]);
        match op {
            Op::Load => {
                let value = path.load(b, ty, &mut |b, path, ty| {
                    let place = self.place(b, path)?;
                    let stored = b.load(place);
                    Ok(recast(b, stored, ty))
                })?;
                Ok(Rewrite::Replace(value))
            }
            Op::Store => {
                self.store(b, &mut path, operands[1])?;
                Ok(Rewrite::Remove)
            }
            _ if pointer.space != Space::Workgroup => {
                Err(Diagnostic::unsupported(b.span, "an atomic operation on an invocation's own variable"))
            }
            _ => {
                let place = self.place(b, &path)?;
                let stored = b.pointee(place);
                let mut words = Operands::from_slice(&[place]);
                words.extend(operands[1..].iter().map(|&value| recast(b, value, stored)));
                let old = b.op(op, &words);
                Ok(if matches!(op, Op::Atomic(Atomic::Store, ..)) {
                    Rewrite::Remove
                } else {
                    Rewrite::Replace(recast(b, old, ty))
                })
            }
        }
    }

    fn store(&mut self, b: &mut Builder<'_>, path: &mut Path, value: Value) -> Result<()> {
        let ty = b.type_of(value);
        let is_shown = path
            .root
            .as_local()
            .is_some_and(|local| b.function.locals[local].variable.is_some());
        match value.as_const().map(|constant| &b.module[constant].kind) {
            // A debugger is to learn that the old value is gone.
            Some(ConstKind::Undefined) if is_shown && self.is_split(b, path.root) => {}
            Some(ConstKind::Undefined) => return Ok(()),
            Some(ConstKind::Zero) if b.module.types.is_array(ty) && !self.is_split(b, path.root) => {
                let count = b.module.part_count(ty).unwrap_or(0);
                let element = part_type(b.module, ty, 0);
                if count.saturating_mul(element.lanes() * element.columns()) > MOST_CLEARED_ONE_BY_ONE {
                    let zero = b.zero(element);
                    let count = b.number(count);
                    let mut done = Ok(());
                    b.counted_loop(count, |b, index| {
                        path.indices.push(index);
                        done = self.store(b, path, zero);
                        path.indices.pop();
                    });
                    return done;
                }
            }
            _ => {}
        }
        path.store(b, value, &mut |b, path, scalar| {
            let place = self.place(b, path)?;
            let stored = recast(b, scalar, b.pointee(place));
            b.store(place, stored);
            Ok(())
        })
    }

    fn is_split(&self, b: &Builder<'_>, root: Value) -> bool {
        let is_small = || b.module.part_count(b.pointee(root)).is_none_or(|count| count <= MOST_SPLIT);
        root.as_local().is_some() && !self.indexed.contains(&root) && is_small()
    }

    /// The pointer to the scalar at `path`, in the new variable that holds it.
    fn place(&mut self, b: &mut Builder<'_>, path: &Path) -> Result<Value> {
        let is_split = self.is_split(b, path.root);
        let mut ty = b.pointee(path.root);
        let mut key = Key::new();
        let mut steps = SmallVec::<[(Value, u32); 4]>::new();
        // A member of the elements of an array is no one piece of the variable, so a debugger is not told of it.
        let mut is_one_piece = true;
        for &index in &path.indices {
            let known = b.module.as_u32(index).unwrap_or(0);
            if is_split || b.module.types.as_struct(ty).is_some() {
                key.push(known);
                is_one_piece &= steps.is_empty();
            } else {
                steps.push((index, b.module.part_count(ty).unwrap_or(1)));
            }
            ty = part_type(b.module, ty, known);
        }
        let key = (path.root, key);
        let part = match self.parts.get(&key) {
            Some(&part) => part,
            None => {
                let part = self.add_part(b, &key, ty, &steps)?;
                if let (Value::Local(part), Value::Local(whole), true) = (part, path.root, is_one_piece) {
                    b.describe_part(part, whole, &key.1);
                }
                *self.parts.entry(key).or_insert(part)
            }
        };
        if steps.is_empty() {
            return Ok(part);
        }
        let index = flat_index(b, &steps);
        Ok(b.element(part, index))
    }

    fn add_part(
        &self,
        b: &mut Builder<'_>,
        (root, key): &(Value, Key),
        scalar: Type,
        steps: &[(Value, u32)],
    ) -> Result<Value> {
        let stays_in_phis = root.as_local().is_some() && steps.is_empty();
        let stored = match scalar.scalar() {
            Some(Scalar::Bool) if !stays_in_phis => Type::U32,
            Some(float) if float.is_float() && self.as_bits.contains(root) => Type::of(float.to_unsigned()),
            _ => scalar,
        };
        let count = steps.iter().fold(1u32, |count, &(_, length)| count.saturating_mul(length));
        limits::EXPANDED_PARTS.check(count as usize, b.span)?;
        let ty = if steps.is_empty() { stored } else { b.module.array(stored, count) };
        let Value::Global(global) = *root else {
            let part = b.local("", ty);
            b.function.locals[part].relaxed = root.as_local().is_some_and(|whole| b.function.locals[whole].relaxed);
            return Ok(part.into());
        };

        let data = b.module.globals[global].clone();
        let initializer = data.initializer.map(|whole| {
            let mut scalars = Vec::new();
            gather(b.module, whole, key, stored, &mut scalars);
            if steps.is_empty() { scalars[0] } else { b.module.composite(ty, &scalars) }
        });
        let part = b.module.add_global(data.name, ty, b.module.pointer_of(global).space);
        let new = &mut b.module.globals[part];
        new.initializer = initializer;
        new.access = data.access;
        new.span = data.span;
        Ok(part.into())
    }
}

/// `value` as the `ty` that it is kept as in memory, or the reverse.
pub(super) fn recast(b: &mut Builder<'_>, value: Value, ty: Type) -> Value {
    let op = if ty.is_bool() || b.type_of(value).is_bool() {
        Op::Convert
    } else {
        Op::Bitcast
    };
    b.emit(op, ty, &[value])
}

/// Adds the scalars of `constant` that the `members` lead to, each as a `stored`.
fn gather(module: &mut Module, constant: Const, members: &[u32], stored: Type, scalars: &mut Vec<Const>) {
    let ty = module[constant].ty;
    let Some(count) = module.part_count(ty) else {
        let bits = module.as_number(constant).map_or(0, ir::Number::bits);
        scalars.push(module.number(ir::Number::from_bits(stored.scalar().unwrap_or(Scalar::U32), bits)));
        return;
    };
    let (indices, rest) = match members {
        &[member, ref rest @ ..] if module.types.as_struct(ty).is_some() => (member..member + 1, rest),
        _ => (0..count, members),
    };
    for index in indices {
        if let Some(part) = module.constant_part(constant, index) {
            gather(module, part, rest, stored, scalars);
        }
    }
}
