//! What slots depend on. Reflection takes it once, and asks each target for its slots without raising any code.

use base::Result;
use ir::Module;
use passes::resources::{Resources, trace_resources};

use crate::Options;
use crate::image_uses::{ImageUse, image_uses};

pub struct Survey {
    /// The module as [`prepare`](crate::prepare) leaves it, with every function empty.
    pub declarations: Module,
    /// What its code did with each global.
    pub resources: Resources,
    pub image_uses: Vec<ImageUse>,
}

impl Survey {
    /// Takes a module with one entry point.
    pub fn of(mut module: Module, options: &Options) -> Result<Self> {
        crate::prepare(&mut module, options, passes::Fallthrough::Allowed)?;
        let resources = trace_resources(&module, module.roots())?;
        let image_uses = image_uses(&module);
        module.empty_functions();
        Ok(Self { declarations: module, resources, image_uses })
    }
}
