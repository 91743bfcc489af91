//! What slots depend on. Reflection takes it once, and asks each target for its slots without raising any code.

use base::Result;
use ir::{ImageOp, Module};
use passes::resources::{Resources, trace_resources};

use crate::Options;
use crate::image_uses::{ImageUse, image_uses};

pub struct Survey {
    /// The module as [`prepare`](crate::prepare()) leaves it, with every function empty.
    pub declarations: Module,
    /// What its code did with each global.
    pub resources: Resources,
    pub image_uses: Vec<ImageUse>,
    /// The globals that the code named at first, even where it was dead.
    pub mentioned: base::SideTable<ir::Global, bool>,
}

impl Survey {
    /// Takes a module with one entry point.
    pub fn of(mut module: Module, options: &Options) -> Result<Self> {
        let mentioned = module.globals_used(module.functions.handles());
        crate::prepare(&mut module, options, passes::Fallthrough::Allowed, crate::Memory::Undefined)?;
        let resources = trace_resources(&module, module.roots())?;
        let mut image_uses = image_uses(&module);
        // Some targets declare an image only for a use, and another entry point has one.
        for (image, data) in module.globals.iter() {
            if data.is_held && resources.usage[image].is_empty() {
                image_uses.push(ImageUse { op: Some(ImageOp::Read), image, sampler: None, compares: false });
            }
        }
        module.empty_functions();
        Ok(Self { declarations: module, resources, image_uses, mentioned })
    }
}
