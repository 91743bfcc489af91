//! Declares a stage's inputs and outputs.

use base::{Diagnostic, Result};
use ir::{Annotation, BuiltIn, ExecutionMode, Global, Interpolation, Io, Module, Sampling, Scalar, Space, Stage, Type};
use raise::{is_arrayed, is_distance, type_for_one_vertex};
use spirv::Decoration;

use super::PixelFormat;
use super::attachments::LAST_COLORS;
use super::dialect::Glsl;
use super::features::{self as f, Feature};
use super::interface::is_varying;
use super::precision::Precision;
use super::resources::layout;
use crate::common::{Dialect, end_paragraph, put};

impl Glsl<'_> {
    pub fn write_interface(&mut self, out: &mut String) -> Result<()> {
        let module = self.program.module;
        let predeclared = &self.raised.predeclared;
        let globals = predeclared.with_members(module);
        for space in [Space::Input, Space::Output] {
            let of_space = globals
                .iter()
                .copied()
                .filter(|&global| module.pointer_of(global).space == space);
            let (built_ins, mut others): (Vec<Global>, Vec<Global>) =
                of_space.partition(|&global| module.globals[global].io.built_in.is_some());
            self.write_built_ins(built_ins, space, out)?;
            let stored = &self.raised.attachments.pixel_storage[usize::from(space == Space::Output)];
            self.write_pixel_storage(stored, space, out)?;
            others
                .retain(|&global| !predeclared.contains(global) && stored.iter().all(|&(_, member)| member != global));
            others.sort_by_key(|&global| module.globals[global].io.location);
            for global in others {
                self.write_varying(global, space, out)
                    .map_err(|error| error.or_at(module.globals[global].span))?;
            }
        }
        if predeclared
            .colors
            .is_some_and(|colors| module.part_count(module.pointer_of(colors).pointee) > Some(1))
        {
            self.features.require(f::DRAW_BUFFERS)?;
        }
        if self.options.noncoherent_fetch
            && predeclared.foreign.iter().any(|&it| module.globals[it].name == LAST_COLORS)
        {
            put!(out, "layout(noncoherent) mediump vec4 {LAST_COLORS}[gl_MaxDrawBuffers];\n");
        }
        end_paragraph(out);
        Ok(())
    }

    fn write_pixel_storage(&mut self, members: &[(PixelFormat, Global)], space: Space, out: &mut String) -> Result<()> {
        const EXTENSION: &str = "GL_EXT_shader_pixel_local_storage";
        if members.is_empty() {
            return Ok(());
        }
        if !self.features.extensions.contains(&EXTENSION) {
            self.features.extensions.push(EXTENSION);
        }
        put!(
            out,
            "__pixel_local_{}EXT _PLS{} {{\n",
            direction(space),
            if space == Space::Input { "In" } else { "Out" }
        );
        for &(format, member) in members {
            let precision = Precision::declared(self.program.module.globals[member].relaxed);
            let declaration = self.declaration_at(precision, format.ty, &self.program.names.globals[member])?;
            put!(out, "    layout({}) {declaration};\n", format.name);
        }
        out.push_str("};\n");
        Ok(())
    }

    /// Declares again the built-ins that need a size or a qualifier.
    fn write_built_ins(&mut self, mut globals: Vec<Global>, space: Space, out: &mut String) -> Result<()> {
        let module = self.program.module;
        let members: Vec<Global> = globals.iter().copied().filter(|&global| is_in_vertex(module, global)).collect();
        if members.iter().any(|&member| self.needs_block(member)) {
            // Declaring the block again came with separate programs.
            self.features.require(f::VARYING_LOCATIONS)?;
            self.write_per_vertex(&members, space, out)?;
            globals.retain(|global| !members.contains(global));
        }
        for global in globals {
            self.write_built_in(global, space, out)?;
        }
        Ok(())
    }

    /// Whether what must be said of `member` can only be said in its block.
    fn needs_block(&self, member: Global) -> bool {
        let module = self.program.module;
        let data = &module.globals[member];
        let array = self.raised.predeclared.holder(member);
        let is_captured = data.decorations.iter().any(|decoration| decoration.kind == Decoration::Offset);
        let has_blocks = !self.features.version.es && module.entry_points[0].stage != Stage::Fragment;
        is_captured
            || self.options.separable && has_blocks
            || module.passed_through().any(|global| global == array.unwrap_or(member))
            || array.is_some() && (is_distance(module, member) || data.io.invariant)
    }

    fn write_built_in(&mut self, global: Global, space: Space, out: &mut String) -> Result<()> {
        let module = self.program.module;
        let entry = &module.entry_points[0];
        let io = &module.globals[global].io;
        let name = &self.program.names.globals[global];
        match io.built_in {
            _ if is_distance(module, global) => {
                put!(
                    out,
                    "{} {};\n",
                    direction(space),
                    self.declaration(module.pointer_of(global).pointee, name)?
                );
            }
            Some(BuiltIn::FragDepth)
                if let Some(promise) = depth_promise(entry)
                    && self.features.offers(f::CONSERVATIVE_DEPTH) =>
            {
                self.features.require(f::CONSERVATIVE_DEPTH)?;
                put!(out, "layout({promise}) out float {name};\n");
            }
            Some(BuiltIn::FragCoord) if entry.mode(ExecutionMode::PixelCenterInteger).is_some() => {
                self.features.require(f::FRAGMENT_ORIGIN)?;
                put!(out, "layout(pixel_center_integer) in vec4 {name};\n");
            }
            _ if io.invariant && space == Space::Output => put!(out, "invariant {name};\n"),
            _ => {}
        }
        Ok(())
    }

    fn write_per_vertex(&mut self, members: &[Global], space: Space, out: &mut String) -> Result<()> {
        let module = self.program.module;
        let names = self.program.names;
        let block = if module.entry_points[0].stage == Stage::Mesh {
            "gl_MeshPerVertexEXT"
        } else {
            "gl_PerVertex"
        };
        // An offset is said of each member, and all else of the block.
        let is_offset = |decoration: &&Annotation<Decoration>| decoration.kind == Decoration::Offset;
        let shared = self.capture(module.globals[members[0]].decorations.iter().filter(|it| !is_offset(it)))?;
        put!(out, "{}{} {block} {{\n", layout(&shared), direction(space));
        for &member in members {
            let data = &module.globals[member];
            let own = self.capture(data.decorations.iter().filter(is_offset))?;
            let invariant = if data.io.invariant { "invariant " } else { "" };
            let declaration = self.declaration(type_for_one_vertex(module, member), &names.globals[member])?;
            put!(out, "    {}{invariant}{declaration};\n", layout(&own));
        }
        match self.raised.predeclared.holder(members[0]) {
            Some(array) => put!(out, "}} {}[];\n", names.globals[array]),
            None => out.push_str("};\n"),
        }
        Ok(())
    }

    /// The layout qualifiers of passing through, streams and transform feedback.
    fn capture<'d>(
        &mut self,
        decorations: impl IntoIterator<Item = &'d Annotation<Decoration>>,
    ) -> Result<Vec<String>> {
        let has_feedback = self.program.module.entry_points[0].mode(ExecutionMode::Xfb).is_some();
        let mut items = Vec::new();
        for decoration in decorations {
            if decoration.kind == Decoration::PassthroughNV {
                self.features.extension("GL_NV_geometry_shader_passthrough")?;
                items.insert(0, "passthrough".to_owned());
            }
            let Some(&number) = decoration.words.first() else { continue };
            let (name, feature) = match decoration.kind {
                Decoration::Stream if number > 0 => ("stream", f::STREAMS),
                Decoration::XfbBuffer if has_feedback => ("xfb_buffer", f::ENHANCED_LAYOUTS),
                Decoration::XfbStride if has_feedback => ("xfb_stride", f::ENHANCED_LAYOUTS),
                Decoration::Offset if has_feedback => ("xfb_offset", f::ENHANCED_LAYOUTS),
                _ => continue,
            };
            self.features.require(feature)?;
            items.push(format!("{name} = {number}"));
        }
        Ok(items)
    }

    /// All that stands before `in` or `out`.
    fn qualifiers(&mut self, io: &Io, decorations: &[Annotation<Decoration>], space: Space) -> Result<String> {
        let is_varying = is_varying(self.program.module.entry_points[0].stage, space);
        let mut items = self.place(io, if is_varying { f::VARYING_LOCATIONS } else { f::ATTRIBUTE_LOCATIONS })?;
        items.extend(self.capture(decorations)?);
        if io.per_primitive {
            self.features.vulkan_extension("GL_EXT_mesh_shader")?;
        }
        let mut text = layout(&items);
        if is_varying {
            self.write_interpolation(io, space, &mut text)?;
        }
        Ok(text)
    }

    /// The layout qualifiers that place `io`. A location is left to the application without the feature `locations`.
    fn place(&mut self, io: &Io, locations: Feature) -> Result<Vec<String>> {
        let mut items = Vec::new();
        if let Some(location) = io.location
            && self.features.offers(locations)
        {
            self.features.require(locations)?;
            items.push(format!("location = {location}"));
        }
        if let Some(component @ 1..) = io.component {
            self.features.require(f::ENHANCED_LAYOUTS)?;
            items.push(format!("component = {component}"));
        }
        if let Some(index @ 1..) = io.index {
            self.features.require(f::DUAL_SOURCE)?;
            items.push(format!("index = {index}"));
        }
        Ok(items)
    }

    fn write_interpolation(&mut self, io: &Io, space: Space, out: &mut String) -> Result<()> {
        if io.invariant && (space == Space::Output || self.features.version.is_legacy()) {
            out.push_str("invariant ");
        }
        if io.patch {
            out.push_str("patch ");
        }
        if io.per_primitive {
            out.push_str("perprimitiveEXT ");
        }
        let interpolation = match io.interpolation {
            Interpolation::Perspective => None,
            Interpolation::Flat => Some(("flat ", f::INTEGERS)),
            Interpolation::Linear => Some(("noperspective ", f::NO_PERSPECTIVE)),
            Interpolation::PerVertex => {
                Some(("pervertexEXT ", Feature::extension("GL_EXT_fragment_shader_barycentric")))
            }
        };
        if let Some((word, feature)) = interpolation {
            self.features.require(feature)?;
            out.push_str(word);
        }
        if io.sampling == Sampling::Centroid && self.features.version.at_least(120, 300) {
            out.push_str("centroid ");
        } else if io.sampling == Sampling::Sample {
            self.features.require(f::INTERPOLATION)?;
            out.push_str("sample ");
        }
        Ok(())
    }

    fn write_varying(&mut self, global: Global, space: Space, out: &mut String) -> Result<()> {
        let module = self.program.module;
        let data = &module.globals[global];
        let stage = module.entry_points[0].stage;
        let element = raise::element_of(module, global);
        if element.is_integer() {
            self.features.require(f::INTEGERS)?;
        }
        let is_color = stage == Stage::Fragment && space == Space::Output;
        if is_color && element.scalar().is_some_and(|scalar| scalar.bits() == 64) {
            return Err(Diagnostic::error(data.span, "GLSL has no colour outputs of 64 bits"));
        }

        let is_fetched = self.raised.attachments.fetched.contains(&global);
        let keyword = if is_fetched {
            "inout"
        } else if !self.features.version.is_legacy() {
            direction(space)
        } else if is_varying(stage, space) {
            "varying"
        } else {
            "attribute"
        };
        let io = self.declared_io(global, element);
        let mut qualifiers = self.qualifiers(&io, &data.decorations, space)?;
        if is_fetched && self.options.noncoherent_fetch {
            // ESSL 3.00 allows only one `layout`.
            qualifiers = match qualifiers.strip_prefix("layout(") {
                Some(rest) => format!("layout(noncoherent, {rest}"),
                None => format!("layout(noncoherent) {qualifiers}"),
            };
        }
        put!(out, "{qualifiers}{keyword} ");
        if let Some(block) = self.block_names.get(&element) {
            self.features.require(f::IO_BLOCKS)?;
            let suffix = if space == Space::Output && is_also_input(module, element) {
                "_out"
            } else {
                ""
            };
            put!(out, "{block}{suffix} ");
            self.write_members(element, out, |glsl, member| {
                glsl.qualifiers(&Io { patch: false, ..member.io.clone() }, &member.decorations, space)
            })?;
        } else {
            put!(
                out,
                "{}{}",
                self.precision(element, Precision::declared(data.relaxed)),
                self.type_name(element)?
            );
        }

        put!(out, " {}", self.program.names.globals[global]);
        if is_arrayed(module, global) {
            out.push_str(if stage == Stage::Fragment { "[3]" } else { "[]" });
        }
        put!(out, "{};\n", self.dimensions(type_for_one_vertex(module, global))?);
        Ok(())
    }

    /// The place of `global` in the pipeline, with what its `element` type implies.
    fn declared_io(&self, global: Global, element: Type) -> Io {
        let module = self.program.module;
        let stage = module.entry_points[0].stage;
        let mut io = module.globals[global].io.clone();
        // OpenGL wants integers and doubles flat on both sides, where Vulkan minds only the fragment's.
        if (element.is_integer() || element.scalar() == Some(Scalar::F64))
            && io.interpolation != Interpolation::PerVertex
            && (stage == Stage::Fragment || stage == Stage::Vertex && !self.features.version.vulkan)
        {
            io.interpolation = Interpolation::Flat;
        }
        io.patch |= module.types.members(element).iter().any(|member| member.io.patch);
        io
    }
}

fn direction(space: Space) -> &'static str {
    if space == Space::Input { "in" } else { "out" }
}

/// Whether `global` is a member of `gl_PerVertex`.
fn is_in_vertex(module: &Module, global: Global) -> bool {
    is_distance(module, global)
        || matches!(module.globals[global].io.built_in, Some(BuiltIn::Position | BuiltIn::PointSize))
}

fn depth_promise(entry: &ir::EntryPoint) -> Option<&'static str> {
    let promises = [
        (ExecutionMode::DepthGreater, "depth_greater"),
        (ExecutionMode::DepthLess, "depth_less"),
        (ExecutionMode::DepthUnchanged, "depth_unchanged"),
    ];
    promises
        .into_iter()
        .find(|&(mode, _)| entry.mode(mode).is_some())
        .map(|(_, word)| word)
}

fn is_also_input(module: &Module, block: Type) -> bool {
    let mut pointers = module.globals.handles().map(|global| module.pointer_of(global));
    pointers.any(|pointer| pointer.space == Space::Input && module.types.innermost(pointer.pointee) == block)
}
