//! Options, and compiling.

use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};

use drop_in::spirv_cross::Flags;
use drop_in::spirv_cross::library::Backend;
use hachure::text::{Binding, Remap, ResourceClass as Class, Slot, StageOutput};
use hachure::{ReadOptions, Shader, Target};
use spirv::BuiltIn;

use crate::boundary::{Bool, Failure, Out, Outcome, Status, invalid, unsupported};
use crate::context::{Compiler, Context};
use crate::glsl::Combined;
use crate::module::Id;
use crate::resources::{Global, Kind};

/// The set that stands for the push constants.
pub const PUSH_CONSTANT_SET: u32 = u32::MAX;

type Edit = Box<dyn Fn(&mut Target, &mut hachure::Options)>;

/// The slots that the application picks for whatever is at a set and a binding.
pub struct Placement {
    pub binding: Binding,
    /// For each class, the space if the target has such, and the slot.
    pub slots: Vec<(Class, Option<u32>, u32)>,
}

impl Placement {
    pub fn remaps(&self) -> Vec<Remap> {
        let Binding { set, binding } = self.binding;
        let mut remaps = Vec::new();
        for &(class, space, slot) in &self.slots {
            let remap = match (set, class) {
                (PUSH_CONSTANT_SET, Class::UniformBuffer) => Remap::push_constants(slot),
                (PUSH_CONSTANT_SET, _) => continue,
                _ => Remap::binding(set, binding, slot).of_class(class),
            };
            remaps.push(if let Some(space) = space { remap.in_space(space) } else { remap });
        }
        remaps
    }
}

/// What functions have asked for, beside the options.
#[derive(Default)]
pub struct Requests {
    edits: Vec<Edit>,
    /// In these two, the later of two for one resource wins.
    pub registers: Vec<crate::hlsl::Registers>,
    pub indices: Vec<crate::msl_structs::Indices>,
    pub header_lines: Vec<String>,
    pub extensions: Vec<String>,
    pub flattened: Vec<Id>,
    pub dummy_sampler: Option<Id>,
    pub combined: Vec<Combined>,
    /// The stand-in for HLSL's buffer that holds the number of workgroups.
    pub workgroup_counts: Option<Id>,
    /// By the index of their offsets.
    pub dynamic_buffers: std::collections::BTreeMap<u32, Binding>,
    pub sampler_suffix: Option<String>,
    /// Why a function that has no status failed.
    pub refusal: Option<String>,
}

impl Requests {
    /// Changes hachure's options, once they have been made from SPIRV-Cross's.
    pub fn edit(&mut self, edit: impl Fn(&mut Target, &mut hachure::Options) + 'static) {
        self.edits.push(Box::new(edit));
    }
}

pub struct Compiled {
    pub text: String,
    pub entry_name: String,
    pub slots: Vec<Slot>,
}

/// `spvc_compiler_options`.
pub struct Options {
    context: &'static Context,
    flags: Flags,
}

impl Compiler {
    fn compile(&mut self) -> Outcome<&str> {
        if self.backend == Backend::None {
            return Err(invalid("a compiler without a back end only reflects"));
        }
        let refused = |message: String| Failure(Status::Unsupported, message);
        if let Some(refusal) = &self.requests.refusal {
            return Err(refused(refusal.clone()));
        }
        let (mut read, mut shared) = (ReadOptions::default(), hachure::Options::default());
        let mut target = self
            .flags
            .apply_for_library(&self.entry().name, &mut read, &mut shared)
            .map_err(refused)?;
        for edit in &self.requests.edits {
            edit(&mut target, &mut shared);
        }
        self.flatten(&mut target)?;
        match &mut target {
            Target::Glsl(options) => self.finish_glsl(options),
            Target::Hlsl(options) => self.finish_hlsl(options, &mut shared),
            Target::Msl(options) => self.finish_msl(options, &mut shared)?,
            _ => {}
        }
        let bytes = self.module.to_bytes(self.entry()).map_err(invalid)?;
        let output = Shader::read("spirv", &bytes, &read).and_then(|shader| shader.into_output(&target, &shared));
        let output = output.map_err(|error| refused(error.to_string()))?;
        let text = with_header(output.text().unwrap_or_default(), &self.requests.header_lines);
        let entry_name = match self.backend {
            Backend::Hlsl | Backend::Msl => entry_head(&text).map_or("", |(_, name)| name).into(),
            Backend::Glsl => "main".into(),
            _ => self.entry().name.clone(),
        };
        let compiled = self
            .compiled
            .insert(Compiled { text, entry_name, slots: output.slots().into() });
        Ok(&compiled.text)
    }

    fn flatten(&self, target: &mut Target) -> Outcome {
        if self.requests.flattened.is_empty() {
            return Ok(());
        }
        let mut blocks = self.module.resources().filter(Global::is_uniform_block);
        match target {
            _ if !blocks.all(|it| self.requests.flattened.contains(&it.variable.id)) => {
                return Err(unsupported("flattening only some of the uniform buffers and push constants"));
            }
            Target::Glsl(options) => {
                (options.flatten_uniform_buffers, options.push_constants_as_uniform_buffer) = (true, true)
            }
            Target::Hlsl(options) => options.flatten_uniform_buffers = true,
            _ => return Err(unsupported("flattening a buffer in this language")),
        }
        Ok(())
    }

    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.compiled.iter().flat_map(|compiled| &compiled.slots)
    }

    /// The slots that the last output gave to a variable. A texture's comes before its sampler's.
    pub fn slots_of(&self, id: Id) -> impl Iterator<Item = &Slot> {
        let kind = self.module.resources().find(|it| it.variable.id == id).map(|it| it.kind);
        let classes: &[Class] = match kind {
            Some(Kind::UniformBuffer) => &[Class::UniformBuffer],
            Some(Kind::StorageBuffer | Kind::AtomicCounter) => &[Class::StorageBuffer],
            Some(Kind::PushConstants) => &[Class::PushConstants],
            Some(Kind::SampledImage) => &[Class::Texture, Class::Sampler],
            Some(Kind::SeparateImage | Kind::SubpassInput) => &[Class::Texture],
            // The buffer behind an image with atomic operations comes second.
            Some(Kind::StorageImage) => &[Class::StorageTexture, Class::StorageBuffer],
            Some(Kind::Sampler) => &[Class::Sampler],
            Some(Kind::AccelerationStructure) => &[Class::AccelerationStructure],
            _ => &[],
        };
        let binding = self.module.binding(id);
        let name = self.module.name((id, None));
        classes.iter().filter_map(move |&class| {
            let fitting = || self.slots().filter(move |slot| slot.class == class && slot.binding == binding);
            // Only names tell apart the resources that share a binding.
            fitting().find(|slot| slot.name == name).or_else(|| fitting().next())
        })
    }

    /// Whether the last output is of that stage, and has a resource of that binding.
    pub fn has_slot(&self, model: u32, binding: Binding) -> bool {
        let is_it = |slot: &Slot| match binding.set {
            PUSH_CONSTANT_SET => slot.class == Class::PushConstants,
            _ => slot.binding == Some(binding),
        };
        self.entry().model.0 == model && self.slots().any(is_it)
    }

    fn drop_output(&mut self, output: StageOutput) -> Outcome {
        self.requests.edit(move |_, shared| shared.text.dropped_outputs.push(output));
        Ok(())
    }
}

/// Puts `lines` after the directives that open `text`, and so before any declaration.
fn with_header(text: &str, lines: &[String]) -> String {
    let (mut end, mut depth) = (0, 0);
    for line in text.split_inclusive('\n') {
        if depth == 0 && !line.starts_with('#') {
            break;
        }
        depth += i32::from(line.starts_with("#if")) - i32::from(line.starts_with("#endif"));
        end += line.len();
    }
    let header: String = lines.iter().map(|line| format!("{line}\n")).collect();
    [&text[..end], &header, &text[end..]].concat()
}

/// What stands before the name of the entry point, which is the last function of HLSL and MSL, and that name.
pub fn entry_head(text: &str) -> Option<(&str, &str)> {
    text.lines()
        .rev()
        .filter(|line| !line.starts_with([' ', '#', ')', '}']))
        .find_map(|line| {
            // Attributes have brackets around their parentheses.
            let mut depth = 0;
            let open = line.find(|it| {
                depth += i32::from(it == '[') - i32::from(it == ']');
                it == '(' && depth == 0
            })?;
            line[..open].rsplit_once(' ')
        })
}

exports! {
    fn spvc_compiler_create_compiler_options(c: &Compiler, options: Out<*mut Options>) -> Status {
        options.set(c.context.keep(Options { context: c.context, flags: c.flags.clone() }));
        Status::Success
    }

    fn spvc_compiler_options_set_uint(options: &mut Options, option: u32, value: u32) -> Status {
        options.context.report(options.flags.set(option, value).map_err(invalid))
    }

    fn spvc_compiler_options_set_bool(options: &mut Options, option: u32, value: Bool) -> Status {
        spvc_compiler_options_set_uint(options, option, (value.0 != 0).into())
    }

    fn spvc_compiler_install_compiler_options(c: &mut Compiler, options: &Options) -> Status {
        c.attempt_for(options.flags.backend(), |c| {
            c.flags = options.flags.clone();
            Ok(())
        })
    }

    fn spvc_compiler_compile(c: &mut Compiler, source: Out<*const c_char>) -> Status {
        let context = c.context;
        let attempt = AssertUnwindSafe(|| {
            source.set(context.string(c.compile()?));
            Ok(())
        });
        let panicked = |_| Err(Failure(Status::Unsupported, "internal error: the compiler panicked".into()));
        context.report(catch_unwind(attempt).unwrap_or_else(panicked))
    }

    fn spvc_compiler_add_header_line(c: &mut Compiler, line: *const c_char) -> Status {
        c.requests.header_lines.push(crate::boundary::text(line).into());
        Status::Success
    }

    fn spvc_compiler_flatten_buffer_block(c: &mut Compiler, id: Id) -> Status {
        c.attempt(|c| {
            if !c.module.resources().any(|it| it.variable.id == id && it.is_uniform_block()) {
                return Err(invalid(format!("the id {id} is not a uniform buffer")));
            }
            c.requests.flattened.push(id);
            Ok(())
        })
    }

    fn spvc_compiler_mask_stage_output_by_location(c: &mut Compiler, location: u32, component: u32) -> Status {
        c.attempt(|c| c.drop_output(StageOutput::At { location, component }))
    }

    fn spvc_compiler_mask_stage_output_by_builtin(c: &mut Compiler, built_in: u32) -> Status {
        c.attempt(|c| match BuiltIn(built_in) {
            BuiltIn::Position => c.drop_output(StageOutput::Position),
            BuiltIn::PointSize => c.drop_output(StageOutput::PointSize),
            BuiltIn::ClipDistance => c.drop_output(StageOutput::ClipDistance),
            BuiltIn::CullDistance => c.drop_output(StageOutput::CullDistance),
            other => Err(unsupported(format!("masking {other}"))),
        })
    }
}
