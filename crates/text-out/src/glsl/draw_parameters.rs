//! Counts instances from the first of the draw, as Vulkan does and OpenGL does not.
//!
//! ```text
//! gl_InstanceIndex      =>      gl_InstanceID + base_instance
//! ```

use base::Result;
use ir::{BuiltIn, Global, Module, Op, Space, Type};

use super::features::NEVER;
use super::{BaseInstance, Options};

/// The uniforms that the driver's own values replace where it has them, each with the name of that value.
pub type Fallbacks = Vec<(Global, &'static str)>;

pub fn lower(module: &mut Module, options: &Options) -> Result<Fallbacks> {
    let mut fallbacks = Fallbacks::new();
    let is_core = options.version.at_least(460, NEVER);
    let asks_driver = options.base_instance == BaseInstance::DriverOrUniform;
    // The uniform for the first vertex, and that for the first instance.
    let mut uniforms = [None; 2];
    let mut uniform = |module: &mut Module, kind| {
        let (index, ours, theirs, drivers) = match kind {
            BuiltIn::BaseVertex => (0, "base_vertex", "SPIRV_Cross_BaseVertex", "gl_BaseVertexARB"),
            _ => (1, "base_instance", "SPIRV_Cross_BaseInstance", "gl_BaseInstanceARB"),
        };
        *uniforms[index].get_or_insert_with(|| {
            let name = if options.spirv_cross_names { theirs } else { ours };
            let global = module.add_global(name, Type::I32, Space::UniformConstant);
            if asks_driver && options.version.at_least(140, NEVER) {
                fallbacks.push((global, drivers));
            }
            global
        })
    };
    raise::replace_built_ins(module, |b, kind| {
        Ok(match kind {
            BuiltIn::BaseVertex | BuiltIn::BaseInstance if asks_driver => {
                let base = uniform(b.module, kind);
                Some(b.load(base.into()))
            }
            BuiltIn::InstanceIndex if options.base_instance != BaseInstance::Zero => {
                let index = raise::built_in(b.module, kind, Space::Input, Type::I32);
                let index = b.load(index.into());
                let base = if is_core && !asks_driver {
                    raise::load_built_in(b, BuiltIn::BaseInstance, Type::I32)
                } else {
                    let base = uniform(b.module, BuiltIn::BaseInstance);
                    b.load(base.into())
                };
                let base = b.bitcast(base, b.type_of(index));
                Some(b.op(Op::Add, &[index, base]))
            }
            _ => None,
        })
    })?;
    Ok(fallbacks)
}
