//! Declares every resource in every stage, for a target that gathers resources in a struct which the stages share.

use ir::{GlobalData, Module};

use crate::Resource;
use crate::types::Importer;

/// Leaves out the push constants, which are in no such struct.
pub fn declare_everywhere(stages: &mut [Module], resources: &[Resource]) {
    for resource in resources {
        let model = resource.views[0];
        for stage in 0..stages.len() {
            let is_declared = resource.views.iter().any(|view| view.stage == stage);
            if let Ok([from, into]) = stages.get_disjoint_mut([model.stage, stage])
                && !is_declared
                && from.globals[model.global].binding.is_some()
            {
                let pointer = from.pointer_of(model.global);
                let mut importer = Importer::new(from, into);
                let pointee = importer.ty(pointer.pointee);
                let layout = pointer.layout.map(|layout| importer.layout(layout));
                let data = GlobalData {
                    ty: into.types.pointer(pointee, pointer.space, layout),
                    counter: None,
                    decorations: Vec::new(),
                    span: base::Span::NONE,
                    ..from.globals[model.global].clone()
                };
                into.globals.push(data);
            }
        }
    }
}
