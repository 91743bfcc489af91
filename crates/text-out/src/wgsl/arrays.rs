//! Makes each element of an array of resources a resource of its own, since WGSL has no such arrays.
//!
//! ```text
//! uniform sampler2D shadows[2];      =>      uniform sampler2D shadows_0, shadows_1;
//! texture(shadows[1], at)                    texture(shadows_1, at)
//! ```
//!
//! All the elements start with the array's binding. Slots are distinct in WGSL, so only the first keeps it.

use base::{Diagnostic, Result, SideTable};
use ir::{Global, GlobalData, Module, Op, Rewrite, Value};
use passes::resources::Usage;
use raise::ResourceClass;
use raise::slots::slot_count;

/// WebGPU's default limit on the bindings of a group. A longer array stays, and is refused.
const MOST_ELEMENTS: u32 = 1000;

/// For each array, and each of its rows, the globals that stand for its elements.
pub type Elements = SideTable<Global, Vec<Global>>;

/// Picks by a switch wherever an element is picked at run time.
pub fn make_indices_constant(module: &mut Module) -> Result<()> {
    if !module.globals.handles().any(|global| can_split(module, global)) {
        return Ok(());
    }
    raise::make_indices_constant(module, can_split)
}

fn can_split(module: &Module, global: Global) -> bool {
    let ty = module.pointer_of(global).pointee;
    module.types.is_array(ty)
        && module.fixed_part_count(ty).is_some()
        && ResourceClass::of(module, global).is_some()
        && slot_count(module, global) <= MOST_ELEMENTS
}

/// Adds the elements of the arrays that are used, and drops those arrays. It needs no code, so reflection runs it too.
pub fn declare(module: &mut Module, usage: &mut SideTable<Global, Usage>) -> Elements {
    let mut elements = Elements::default();
    let mut pending: Vec<Global> = module.globals.handles().filter(|&it| !usage[it].is_empty()).collect();
    pending.reverse();
    while let Some(array) = pending.pop() {
        if !can_split(module, array) {
            continue;
        }
        let pointer = module.pointer_of(array);
        let layout = pointer.layout.map(|layout| module.layouts.part(layout, 0));
        let ty = module
            .types
            .pointer(module.types.part(pointer.pointee, 0).unwrap_or_default(), pointer.space, layout);
        for index in 0..module.part_count(pointer.pointee).unwrap_or(0) {
            let name = format!("{}_{index}", raise::slots::outside_name(module, array)).into();
            let element = module.globals.push(GlobalData { name, ty, ..module.globals[array].clone() });
            usage[element] = usage[array];
            elements[array].push(element);
        }
        pending.extend(elements[array].iter().rev());
    }
    if !elements.is_empty() {
        module.retain_globals(|global, _| elements[global].is_empty());
    }
    elements
}

/// The resources that stand for `global`: the elements of all its rows, or else itself.
pub fn single_resources(elements: &Elements, global: Global) -> Vec<Global> {
    if elements[global].is_empty() {
        return vec![global];
    }
    elements[global]
        .iter()
        .flat_map(|&element| single_resources(elements, element))
        .collect()
}

/// Makes the code use the elements.
pub fn redirect(module: &mut Module, elements: &Elements) -> Result<()> {
    if elements.is_empty() {
        return Ok(());
    }
    module.rewrite(|b, inst| {
        let operands = b.function.operands(inst);
        let Some(all @ [.., last]) = operands.first().and_then(|it| it.as_global()).map(|array| &elements[array][..])
        else {
            return Ok(Rewrite::Keep);
        };
        let (Op::Element, Some(index)) = (b.function[inst].op, operands.last().and_then(|&it| b.module.as_u32(it)))
        else {
            let what = "using an array of resources in WGSL as a whole, or by a specialization constant,";
            return Err(Diagnostic::unsupported(b.span, what));
        };
        // An index that is out of range may give any element.
        Ok(Rewrite::Replace(Value::Global(*all.get(index as usize).unwrap_or(last))))
    })
}
