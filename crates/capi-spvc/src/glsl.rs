//! What only GLSL has: extensions, and images that are joined with samplers.

use std::ffi::c_char;

use drop_in::spirv_cross::library::Backend;
use hachure::text::{GlslOptions, Joined};
use spirv::Op;

use crate::boundary::{Out, Status, invalid, text};
use crate::context::Compiler;
use crate::module::Id;

/// `spvc_combined_image_sampler`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Combined {
    id: Id,
    image: Id,
    sampler: Id,
}

impl Compiler {
    /// What the output calls a variable.
    fn spelling(&self, id: Id) -> String {
        match self.module.name((id, None)) {
            "" => format!("_{id}"),
            name => name.into(),
        }
    }

    /// Adds a variable like `image`, but with a sampler.
    fn add_combined(&mut self, image: Id) -> Option<Id> {
        let module = &mut self.module;
        let ty = module.type_of_variable(image)?;
        let mut arrays = Vec::new();
        let mut held = *module.declaration(module.variable(image)?.ty).1.get(2)?;
        while held != ty.base_id {
            let (op, [_, element, length @ ..]) = module.declaration(held) else { return None };
            arrays.push((op, length.to_vec()));
            held = *element;
        }
        held = module.add_type(Op::TypeSampledImage, &[held]);
        for (op, length) in arrays.into_iter().rev() {
            held = module.add_type(op, &[&[held], &length[..]].concat());
        }
        Some(module.add_handle(held))
    }

    /// Whether a variable stands for a pair that compares depths.
    pub fn is_comparing_pair(&self, id: Id) -> bool {
        self.requests
            .combined
            .iter()
            .any(|it| it.id == id && self.usage().compared.contains(&it.sampler))
    }

    pub fn finish_glsl(&self, options: &mut GlslOptions) {
        options.extensions.clone_from(&self.requests.extensions);
        for combined in &self.requests.combined {
            options.joined.push(Joined {
                image: self.spelling(combined.image),
                sampler: (Some(combined.sampler) != self.requests.dummy_sampler)
                    .then(|| self.spelling(combined.sampler)),
                name: self.spelling(combined.id),
                binding: self.module.binding(combined.id),
            });
        }
    }

    /// Those that the application has asked for, then those that the last output turned out to need.
    fn required_extensions(&self) -> Vec<&str> {
        let mut all: Vec<&str> = self.requests.extensions.iter().map(String::as_str).collect();
        for line in self.compiled.iter().flat_map(|compiled| compiled.text.lines()) {
            if let Some(name) = line.strip_prefix("#extension ").and_then(|rest| rest.split([' ', ':']).next())
                && !all.contains(&name)
            {
                all.push(name);
            }
        }
        all
    }
}

exports! {
    fn spvc_compiler_require_extension(c: &mut Compiler, name: *const c_char) -> Status {
        c.attempt_for(Backend::Glsl, |c| {
            let name = text(name).into_owned();
            if !c.requests.extensions.contains(&name) {
                c.requests.extensions.push(name);
            }
            Ok(())
        })
    }

    fn spvc_compiler_get_num_required_extensions(c: &Compiler) -> usize {
        c.required_extensions().len()
    }

    fn spvc_compiler_get_required_extension(c: &Compiler, index: usize) -> *const c_char {
        c.required_extensions().get(index).map_or(std::ptr::null(), |name| c.context.string(name))
    }

    fn spvc_compiler_build_dummy_sampler_for_combined_images(c: &mut Compiler, id: Out<Id>) -> Status {
        if c.requests.dummy_sampler.is_none() && c.usage().pairs.iter().any(|pair| pair.1.is_none()) {
            let ty = c.module.add_type(Op::TypeSampler, &[]);
            let sampler = c.module.add_handle(ty);
            c.module.names.insert((sampler, None), "SPIRV_Cross_DummySampler".into());
            c.requests.dummy_sampler = Some(sampler);
        }
        id.set(c.requests.dummy_sampler.unwrap_or(0));
        Status::Success
    }

    fn spvc_compiler_build_combined_image_samplers(c: &mut Compiler) -> Status {
        c.attempt(|c| {
            if matches!(c.backend, Backend::Hlsl | Backend::Msl) && !c.usage().pairs.is_empty() {
                return Err(crate::boundary::unsupported("joining images with samplers in HLSL or MSL"));
            }
            for &(image, sampler) in &c.usage().pairs {
                let missing =
                    || invalid("an image is read without a sampler, so the dummy sampler must be built first");
                let sampler = sampler.or(c.requests.dummy_sampler).ok_or_else(missing)?;
                if !c.requests.combined.iter().any(|it| (it.image, it.sampler) == (image, sampler)) {
                    let id = c.add_combined(image).ok_or_else(|| invalid(format!("the image {image} has no type")))?;
                    c.requests.combined.push(Combined { id, image, sampler });
                }
            }
            Ok(())
        })
    }

    fn spvc_compiler_get_combined_image_samplers(
        c: &Compiler,
        start: Out<*const Combined>,
        count: Out<usize>,
    ) -> Status {
        c.context.list(c.requests.combined.clone(), start, count)
    }
}
