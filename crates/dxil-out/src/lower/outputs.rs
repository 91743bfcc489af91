//! Lets a shader read its outputs and write them in part, which DXIL does not, by keeping them in variables.
//!
//! ```text
//! color.rgb = c;  color.a = color.r;      =>      copy.rgb = c;  copy.a = copy.r;  ...  color = copy;
//! ```

use base::Result;
use ir::{Builder, BuiltIn, Global, Module, Rewrite, Space, Stage, Type};

use super::{core_op, is_raw, rewrite};
use crate::signature::stream_of;

/// An output, and the variable that stands in for it.
pub struct Copy {
    pub output: Global,
    pub variable: Global,
}

/// Makes every output private, and adds a new one in its place that nothing writes yet.
pub fn detach_outputs(module: &mut Module) -> Vec<Copy> {
    let mut copies = Vec::new();
    for variable in module.globals.handles() {
        if module.pointer_of(variable).space == Space::Output {
            let output = module.globals.push(module.globals[variable].clone());
            copies.push(Copy { output, variable });
        }
    }
    raise::move_all_to(module, &copies.iter().map(|copy| copy.variable).collect::<Vec<_>>(), Space::Private);
    copies
}

impl Copy {
    pub fn write(&self, b: &mut Builder<'_>) {
        let value = b.load(self.variable.into());
        b.store(self.output.into(), value);
    }

    /// Writes only the control point that this invocation of a hull shader makes.
    pub fn write_own_point(&self, b: &mut Builder<'_>) {
        let point = raise::load_built_in(b, BuiltIn::InvocationId, Type::U32);
        let [from, to] = [self.variable, self.output].map(|global| b.element(global.into(), point));
        let value = b.load(from);
        b.store(to, value);
    }
}

pub fn write_outputs_once(module: &mut Module) -> Result<()> {
    let copies = detach_outputs(module);
    if module.entry_points[0].stage != Stage::Geometry {
        return raise::before_exits(module, |b| {
            for copy in &copies {
                copy.write(b);
            }
            Ok(())
        });
    }
    rewrite(module, is_raw, |b, instruction| {
        if matches!(
            core_op(b.module, instruction.op),
            Some(spirv::Op::EmitVertex | spirv::Op::EmitStreamVertex)
        ) {
            let stream = instruction
                .operands
                .first()
                .and_then(|&stream| b.module.as_u32(stream))
                .unwrap_or(0);
            for copy in &copies {
                if stream_of(&b.module.globals[copy.output]) == stream {
                    copy.write(b);
                }
            }
        }
        Ok(Rewrite::Keep)
    })
}
