//! WebGL 1 takes only the loops and the indices that Appendix A of ESSL 1.00 asks every driver to take: a `for` whose
//! header holds nothing but its counter and constants, and an index made of constants and such counters.

mod bounds;
mod header;
mod indices;
mod loops;
mod range;

use base::{HashMap, Result};
use ir::Module;

pub fn restrict(module: &mut Module) -> Result<()> {
    let mut counters = HashMap::default();
    for (id, headers) in bounds::find_headers(module)? {
        counters.insert(id, module.edit(id, |b| loops::give_headers(b, &headers))?);
    }
    passes::limit_exits(module, passes::Fallthrough::Allowed)?;
    for (id, counters) in counters {
        module.edit(id, |b| indices::make_constant(b, &counters))?;
    }
    Ok(())
}
