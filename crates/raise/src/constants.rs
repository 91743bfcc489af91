//! Computes operations on specialization constants in the functions that use them.
//!
//! Each language allows other operations in a constant's declaration; in a function, it allows them all. Only the
//! lengths of arrays are left as constants.

use base::{Diagnostic, HashMap, HashSet, Result};
use ir::{Const, ConstKind, Module, Op, Operands, Rewrite, TypeData, Value};

/// Refuses constants that share an id and would read its bytes differently, which no macro or function constant can.
pub fn check_twins(module: &Module) -> Result<()> {
    let mut first_types = HashMap::default();
    for data in module.specializations.values() {
        let Some(id) = data.id else { continue };
        let scalar = data.default.scalar();
        let kind = if scalar.is_integer() { scalar.to_unsigned() } else { scalar };
        if *first_types.entry(id).or_insert(kind) != kind {
            let what = format!("giving the id {id} to specialization constants of different types");
            return Err(Diagnostic::unsupported(data.span, what));
        }
    }
    Ok(())
}

pub fn compute_operations(module: &mut Module) -> Result<()> {
    if module.specializations.is_empty() {
        return Ok(());
    }
    let length = |ty| {
        if let TypeData::Array { length, .. } = module.types.get(ty) {
            length
        } else {
            None
        }
    };
    let lengths: HashSet<Const> = module.types.handles().filter_map(length).collect();
    for id in module.functions.handles() {
        let mut needed = Vec::new();
        let mut seen = HashSet::default();
        let function = &module.functions[id];
        let mut pending: Vec<Const> = function
            .walk()
            .flat_map(|inst| function.operands(inst))
            .filter_map(|it| it.as_const())
            .collect();
        while let Some(constant) = pending.pop() {
            let is_compound = !module.constant_operands(constant).is_empty();
            if is_compound && !module.is_known(constant) && !lengths.contains(&constant) && seen.insert(constant) {
                needed.push(constant);
                pending.extend(module.constant_operands(constant));
            }
        }
        needed.sort();
        module.edit(id, |b| {
            let old = b.take_block(b.function.body);
            let mut values = HashMap::<Const, Value>::default();
            for constant in needed {
                let op = if let ConstKind::Operation(op, _) = b.module[constant].kind {
                    op
                } else {
                    Op::Construct
                };
                let value_of = |part: &Const| values.get(part).copied().unwrap_or(Value::Const(*part));
                let operands: Operands = b.module.constant_operands(constant).iter().map(value_of).collect();
                let value = b.push(op, b.module[constant].ty, &operands).into();
                b.name(value, b.module.constant_names.get(&constant).cloned().unwrap_or_default());
                values.insert(constant, value);
            }
            b.rewrite_here(&old, &mut |b, inst| {
                // These take constants where a language demands them.
                if !matches!(b.function[inst].op, Op::Image(..)) {
                    for operand in b.function.operands_mut(inst) {
                        *operand = operand.as_const().and_then(|it| values.get(&it).copied()).unwrap_or(*operand);
                    }
                }
                Ok(Rewrite::Keep)
            })
        })?;
    }
    Ok(())
}
