//! Finds which resources the rasterizer must order. HLSL has no critical section: it orders every access to a resource
//! that is declared so, and that is slow for those that did not need it.
//!
//! ```text
//! log[i] = x;                                   RWByteAddressBuffer log;
//! begin();  sum[p] += x;  end();      =>        RasterizerOrderedByteAddressBuffer sum;
//! ```

use base::{Result, SideTable};
use ir::{Global, Module, Op, Walk};

const BEGIN: spirv::Op = spirv::Op::BeginInvocationInterlockEXT;
const END: spirv::Op = spirv::Op::EndInvocationInterlockEXT;

/// Comes when the entry point holds the bounds of the section, and every writable resource is declared as ordered.
pub fn order_only_the_critical_section(module: &mut Module) -> Result<()> {
    if !raise::has_interlock(module) {
        return Ok(());
    }
    let main = &module.functions[module.entry_points[0].function];
    let statements = &main[main.body];
    let holds = |index: usize, bound| {
        Walk::new(main, &statements[index..=index]).any(|inst| raise::core_op(module, main[inst].op) == Some(bound))
    };
    // Without bounds, the order is asked of the whole shader. A bound within a statement widens the section to all of it.
    let Some(first) = (0..statements.len()).find(|&index| holds(index, BEGIN)) else { return Ok(()) };
    let last = (first..statements.len())
        .rfind(|&index| holds(index, END))
        .unwrap_or(statements.len() - 1);

    let mut callees = Vec::new();
    let mut is_inside = SideTable::<Global, bool>::default();
    for inst in Walk::new(main, &statements[first..=last]) {
        if let Op::Call(callee) = main[inst].op {
            callees.push(callee);
        }
        for global in main.operands(inst).iter().filter_map(|&operand| main.root(operand).as_global()) {
            is_inside[global] = true;
        }
    }
    let in_callees = module.globals_used(module.callees_first(callees)?);
    for (global, data) in module.globals.iter_mut() {
        if let Some(resource) = &mut data.resource {
            resource.is_ordered &= is_inside[global] || in_callees[global];
        }
    }
    Ok(())
}
