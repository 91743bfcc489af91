//! Finds which resources the rasterizer must order. HLSL has no critical section: it orders every access to a resource
//! that is declared so, and that is slow for those that did not need it.
//!
//! ```text
//! log[i] = x;                                   RWByteAddressBuffer log;
//! begin();  sum[p] += x;  end();      =>        RasterizerOrderedByteAddressBuffer sum;
//! ```

use base::{Result, SideTable};
use ir::{Function, FunctionId, Global, Inst, Module, Op, Walk};

const BEGIN: spirv::Op = spirv::Op::BeginInvocationInterlockEXT;
const END: spirv::Op = spirv::Op::EndInvocationInterlockEXT;

/// Comes when every writable resource is declared as ordered.
pub fn order_only_the_critical_section(module: &mut Module) -> Result<()> {
    if !raise::has_interlock(module) {
        return Ok(());
    }
    // Without bounds, the order is asked of the whole shader.
    let Some((function, statements)) = find_section(module)? else { return Ok(()) };
    let mut callees = Vec::new();
    let mut is_inside = SideTable::<Global, bool>::default();
    for inst in Walk::new(function, statements) {
        if let Op::Call(callee) = function[inst].op {
            callees.push(callee);
        }
        for global in function
            .operands(inst)
            .iter()
            .filter_map(|&operand| function.root(operand).as_global())
        {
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

/// Statements of one function that hold the whole section, and perhaps more.
fn find_section(module: &Module) -> Result<Option<(&Function, &[Inst])>> {
    let is_bound = |function: &Function, inst: Inst, bound| raise::core_op(module, function[inst].op) == Some(bound);
    let mut ends_within = SideTable::<FunctionId, bool>::default();
    let mut beginnings = Vec::new();
    for id in module.callees_first(module.roots())? {
        let function = &module.functions[id];
        beginnings.extend(
            function
                .walk()
                .filter(|&inst| is_bound(function, inst, BEGIN))
                .map(|inst| (function, inst)),
        );
        ends_within[id] = function.walk().any(|inst| match function[inst].op {
            Op::Call(callee) => ends_within[callee],
            _ => is_bound(function, inst, END),
        });
    }
    if let [(function, begin)] = beginnings[..]
        && let statements = &function[function.body]
        && let Some(first) = statements.iter().position(|&inst| inst == begin)
        && let Some(length) = statements[first..].iter().position(|&inst| is_bound(function, inst, END))
    {
        return Ok(Some((function, &statements[first..][..length])));
    }
    // The bounds are scattered, so all counts that comes before the last end.
    let main = &module.functions[module.entry_points[0].function];
    let may_end =
        |inst: Inst| matches!(main[inst].op, Op::Call(callee) if ends_within[callee]) || is_bound(main, inst, END);
    let statements = &main[main.body];
    let last = statements
        .iter()
        .rposition(|statement| Walk::new(main, std::slice::from_ref(statement)).any(may_end));
    Ok(last.map(|last| (main, &statements[..=last])))
}
