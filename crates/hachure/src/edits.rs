//! Changes to SPIR-V that other tools make, and that hachure makes only when it stands in for them.

use ir::{Module, Space};

use crate::Optimization;

/// The changes to make.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Edits {
    /// Takes resources out of locals, structs and parameters, where unoptimised HLSL has left them.
    pub legalize: bool,
    /// Negates the Y of the position that the stage writes.
    pub flip_y: bool,
    /// Makes minima, maxima and clamps pass over a NaN.
    pub prefer_numbers: bool,
    /// Removes the inputs with locations that no result depends on.
    pub drop_unused_inputs: bool,
    /// Keeps unused resources through optimising.
    pub keep_unused_resources: bool,
    /// Removes names, lines and source text.
    pub strip_debug: bool,
    /// Removes the non-semantic instructions and HLSL's reflection.
    pub strip_non_semantic: bool,
}

impl Edits {
    /// Whether the module must go through the IR. Stripping works on its words.
    pub(crate) fn change_code(&self) -> bool {
        self.legalize || self.flip_y || self.prefer_numbers || self.drop_unused_inputs
    }

    /// Makes the changes to the IR, around the `optimization`.
    pub(crate) fn optimize(&self, module: &mut Module, optimization: Optimization) -> base::Result<()> {
        if self.legalize {
            passes::legalize(module)?;
        }
        if self.flip_y {
            let mut options = raise::Options::default();
            options.flip_y = true;
            raise::adjust_position(module, &options)?;
        }
        if self.prefer_numbers {
            passes::prefer_numbers(module)?;
        }
        // Whatever an entry point lists outlives optimising.
        let listed: Vec<_> = module.entry_points.iter().map(|entry| entry.interface.clone()).collect();
        if self.keep_unused_resources {
            let is_resource = |&global: &ir::Global| {
                module.globals[global].binding.is_some() || module.pointer_of(global).space == Space::PushConstant
            };
            let resources: Vec<_> = module.globals.handles().filter(is_resource).collect();
            for entry in &mut module.entry_points {
                entry.interface.extend(&resources);
            }
        }
        optimization.apply(module)?;
        for (entry, interface) in module.entry_points.iter_mut().zip(listed) {
            entry.interface = interface;
        }
        // SPIRV-Tools removes nothing from a module with non-semantic instructions that it does not know.
        let is_unknown =
            |raw: &ir::RawData| raw.set.starts_with("NonSemantic.") && raw.set != "NonSemantic.DebugPrintf";
        if self.drop_unused_inputs && !module.raws.values().any(is_unknown) {
            passes::drop_unused_inputs(module, optimization != Optimization::None)?;
        }
        Ok(())
    }

    /// `None` if nothing is to be stripped.
    pub(crate) fn strip(&self, binary: &spirv::Module) -> base::Result<Option<spirv::Module>> {
        let what = spirv::Strip { debug: self.strip_debug, non_semantic: self.strip_non_semantic };
        if !what.debug && !what.non_semantic {
            return Ok(None);
        }
        spirv::strip(binary, what).map(Some)
    }
}
