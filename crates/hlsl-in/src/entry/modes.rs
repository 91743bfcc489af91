//! The stage and the execution modes that an entry function's attributes ask for.

use base::{Diagnostic, Result};
use ir::{Annotation, ExecutionMode as Mode, Stage};
use sema::Type;

use super::Wrapper;
use crate::attributes;
use crate::check::Checker;
use crate::check::attribute::{attribute_number, number_argument, require_features};
use crate::check::expression::{check_constant, check_unsigned};
use crate::error::error;
use crate::syntax::{Attribute, Function, Modifiers};

const STAGES: &[(&str, Stage)] = &[
    ("vertex", Stage::Vertex),
    ("hull", Stage::TessellationControl),
    ("domain", Stage::TessellationEvaluation),
    ("geometry", Stage::Geometry),
    ("pixel", Stage::Fragment),
    ("compute", Stage::Compute),
    ("amplification", Stage::Task),
    ("mesh", Stage::Mesh),
    ("raygeneration", Stage::RayGeneration),
    ("intersection", Stage::Intersection),
    ("anyhit", Stage::AnyHit),
    ("closesthit", Stage::ClosestHit),
    ("miss", Stage::Miss),
    ("callable", Stage::Callable),
];

const FRAGMENT_MODES: &[(&str, Mode)] = &[
    ("earlydepthstencil", Mode::EarlyFragmentTests),
    ("vk::post_depth_coverage", Mode::PostDepthCoverage),
    ("vk::early_and_late_tests", Mode::EarlyAndLateFragmentTestsAMD),
    ("vk::depth_unchanged", Mode::DepthUnchanged),
    ("vk::stencil_ref_unchanged_front", Mode::StencilRefUnchangedFrontAMD),
    ("vk::stencil_ref_greater_equal_front", Mode::StencilRefGreaterFrontAMD),
    ("vk::stencil_ref_less_equal_front", Mode::StencilRefLessFrontAMD),
    ("vk::stencil_ref_unchanged_back", Mode::StencilRefUnchangedBackAMD),
    ("vk::stencil_ref_greater_equal_back", Mode::StencilRefGreaterBackAMD),
    ("vk::stencil_ref_less_equal_back", Mode::StencilRefLessBackAMD),
];

const DOMAINS: &[(&str, Mode)] = &[("tri", Mode::Triangles), ("quad", Mode::Quads), ("isoline", Mode::Isolines)];

const PARTITIONINGS: &[(&str, Mode)] = &[
    ("integer", Mode::SpacingEqual),
    ("fractional_even", Mode::SpacingFractionalEven),
    ("fractional_odd", Mode::SpacingFractionalOdd),
];

const WINDINGS: &[(&str, Option<Mode>)] = &[
    ("point", Some(Mode::PointMode)),
    ("line", None),
    ("triangle_cw", Some(Mode::VertexOrderCw)),
    ("triangle_ccw", Some(Mode::VertexOrderCcw)),
];

const TOPOLOGIES: &[(&str, Mode)] =
    &[("point", Mode::OutputPoints), ("line", Mode::OutputLinesEXT), ("triangle", Mode::OutputTrianglesEXT)];

/// Each modifier of a geometry shader's input, its mode, and how many vertices it has.
pub const PRIMITIVES: &[(Modifiers, Mode, u32)] = &[
    (Modifiers::POINT, Mode::InputPoints, 1),
    (Modifiers::LINE, Mode::InputLines, 2),
    (Modifiers::TRIANGLE, Mode::Triangles, 3),
    (Modifiers::LINE_ADJACENCY, Mode::InputLinesAdjacency, 4),
    (Modifiers::TRIANGLE_ADJACENCY, Mode::InputTrianglesAdjacency, 6),
];

/// What the string of the attribute called `name` stands for, if there is that attribute.
fn choice<T: Copy>(
    c: &Checker<'_, '_>,
    attributes: &[Attribute],
    name: &str,
    choices: &[(&str, T)],
) -> Result<Option<T>> {
    let Some(attribute) = attributes::find(c.interner, attributes, name) else { return Ok(None) };
    let text = attributes::text_argument(c.interner, attribute, 0)?;
    let found = choices
        .iter()
        .find(|(known, _)| {
            *known == text || (c.rules.ignores_case_of_stage || name != "shader") && known.eq_ignore_ascii_case(&text)
        })
        .map(|&(_, meaning)| Some(meaning));
    found.ok_or_else(|| {
        let known: Vec<_> = choices.iter().map(|(known, _)| format!("\"{known}\"")).collect();
        Diagnostic::error(attribute.name.span, format!("`{name}` cannot be \"{text}\""))
            .hint(format!("it is one of {}", known.join(", ")))
    })
}

/// What holds for the attributes of any function, entry point or not.
pub fn check_attributes(c: &mut Checker<'_, '_>, attributes: &[Attribute]) -> Result<()> {
    if attributes.is_empty() || c.rules.ignores_unused_attributes {
        return Ok(());
    }
    for attribute in ["numthreads", "maxvertexcount", "instance", "outputcontrolpoints"]
        .map(|name| attributes::find(c.interner, attributes, name))
        .into_iter()
        .flatten()
    {
        attributes::argument(c.interner, attribute, 0)?;
        for argument in attribute.arguments {
            let constant = check_constant(c, argument, None)?;
            if c.file.tree.module.as_u32(c.file.tree.module.default_of(constant)).is_none() {
                return error(argument.span, "this must be an integer that is not negative");
            }
        }
    }
    if attributes::find(c.interner, attributes, "shader")
        .is_some_and(|it| attributes::text_argument(c.interner, it, 0) != Ok("node".into()))
    {
        choice(c, attributes, "shader", STAGES)?;
    }
    choice(c, attributes, "domain", DOMAINS)?;
    choice(c, attributes, "partitioning", PARTITIONINGS)?;
    attributes::find(c.interner, attributes, "RootSignature")
        .map(|it| attributes::text_argument(c.interner, it, 0))
        .transpose()?;
    // Vulkan leaves the size of a wave to the pipeline.
    for argument in attributes::find(c.interner, attributes, "WaveSize").iter().flat_map(|it| it.arguments) {
        if !matches!(check_unsigned(c, argument)?, 4 | 8 | 16 | 32 | 64 | 128) {
            return error(argument.span, "the size of a wave is a power of two from 4 to 128");
        }
    }
    Ok(())
}

/// What only Direct3D makes use of.
pub fn direct3d_attributes(c: &mut Checker<'_, '_>, function: sema::Function) -> Result<ir::Direct3dAttributes> {
    let mut found = ir::Direct3dAttributes::default();
    let attributes = c.file.functions.syntax_of(function).map_or(&[][..], |syntax| syntax.attributes);
    if !c.options.is_for_direct3d() {
        return Ok(found);
    }
    if let Some(attribute) = attributes::find(c.interner, attributes, "clipplanes") {
        let error = Diagnostic::unsupported(attribute.name.span, "`clipplanes`");
        return Err(error.hint("write the distances to `SV_ClipDistance`"));
    }
    found.includes_helper_lanes = attributes::has(c.interner, attributes, "WaveOpsIncludeHelperLanes");
    if let Some(attribute) = attributes::find(c.interner, attributes, "RootSignature") {
        found.root_signature = Some(attributes::text_argument(c.interner, attribute, 0)?);
    }
    if let Some(attribute) = attributes::find(c.interner, attributes, "WaveSize") {
        for argument in attribute.arguments {
            found.wave_sizes.push(check_unsigned(c, argument)?);
        }
    }
    if let Some(attribute) = attributes::find(c.interner, attributes, "maxtessfactor") {
        let factor = check_constant(c, attributes::argument(c.interner, attribute, 0)?, Some(Type::F32))?;
        found.max_tessellation_factor = c.file.tree.module.as_number(factor).map(|number| number.bits() as u32);
    }
    Ok(found)
}

pub fn declared_stage(c: &Checker<'_, '_>, function: &Function) -> Result<Option<Stage>> {
    let node = attributes::find(c.interner, function.attributes, "shader")
        .filter(|it| attributes::text_argument(c.interner, it, 0).is_ok_and(|stage| stage == "node"));
    node.map_or_else(
        || choice(c, function.attributes, "shader", STAGES),
        |it| Err(Diagnostic::unsupported(it.name.span, "a node of a work graph")),
    )
}

/// The only stage that a function with these attributes and this result could be.
pub fn evident_stage(c: &Checker<'_, '_>, function: sema::Function) -> Option<Stage> {
    let syntax = c.file.functions.syntax_of(function)?;
    let has = |name| attributes::has(c.interner, syntax.attributes, name);
    let mut semantics: Vec<_> =
        syntax.annotations.semantic.map(|it| c.text(it).to_ascii_uppercase()).into_iter().collect();
    let outputs = syntax.parameters.iter().filter(|it| it.ty.modifiers.contains(Modifiers::OUT));
    semantics
        .extend(outputs.filter_map(|it| it.declarator.annotations.semantic).map(|it| c.text(it).to_ascii_uppercase()));
    if let Type::Struct(id) = c.file.tree.functions[function].result {
        semantics.extend(
            (0..c.file.tree.types.structs[id].fields.len())
                .map(|field| c.file.port_of(id, field).io.semantic.to_ascii_uppercase()),
        );
    }
    let writes = |stem| semantics.iter().any(|semantic| semantic.starts_with(stem));
    let clues = [
        (has("patchconstantfunc"), Stage::TessellationControl),
        (has("domain"), Stage::TessellationEvaluation),
        (has("maxvertexcount"), Stage::Geometry),
        (has("numthreads") && has("outputtopology"), Stage::Mesh),
        (has("numthreads"), Stage::Compute),
        (writes("SV_TARGET") || writes("SV_DEPTH") || has("earlydepthstencil"), Stage::Fragment),
        (writes("SV_POSITION"), Stage::Vertex),
    ];
    clues.into_iter().find_map(|(holds, stage)| holds.then_some(stage))
}

impl Wrapper<'_, '_, '_> {
    pub(super) fn set_mode(&mut self, mode: Mode, words: &[u32]) {
        self.modes.retain(|it| it.kind != mode);
        self.modes.push(Annotation::new(mode, words));
    }

    pub(super) fn required<T>(&self, value: Option<T>, name: &str) -> Result<T> {
        value.map_or_else(
            || error(self.span, format!("a {} shader needs the attribute `{name}`", self.stage.name())),
            Ok,
        )
    }

    fn choose_mode(&mut self, attributes: &[Attribute], name: &str, choices: &[(&str, Mode)]) -> Result<()> {
        match choice(self.c, attributes, name, choices)? {
            None if self.c.rules.has_optional_attributes => {}
            mode => self.set_mode(self.required(mode, name)?, &[]),
        }
        Ok(())
    }

    pub(super) fn read_attributes(&mut self, attributes: &[Attribute]) -> Result<()> {
        require_features(self.c, attributes)?;
        match self.stage {
            Stage::Fragment => {
                let asked =
                    FRAGMENT_MODES.iter().filter(|(name, _)| attributes::has(self.c.interner, attributes, name));
                self.modes.extend(asked.map(|&(_, mode)| Annotation::new(mode, &[])));
            }
            Stage::Geometry => {
                let (most, instances) = (
                    attribute_number(self.c, attributes, "maxvertexcount")?,
                    attribute_number(self.c, attributes, "instance")?,
                );
                self.set_mode(Mode::OutputVertices, &[self.required(most, "maxvertexcount")?]);
                self.set_mode(Mode::Invocations, &[instances.unwrap_or(1)]);
            }
            Stage::TessellationControl => {
                self.choose_mode(attributes, "domain", DOMAINS)?;
                self.choose_mode(attributes, "partitioning", PARTITIONINGS)?;
                let winding = choice(self.c, attributes, "outputtopology", WINDINGS)?.or(self
                    .c
                    .rules
                    .has_optional_attributes
                    .then_some(None));
                self.required(winding, "outputtopology")?.inspect(|&mode| self.set_mode(mode, &[]));
            }
            Stage::TessellationEvaluation => self.choose_mode(attributes, "domain", DOMAINS)?,
            Stage::Mesh => self.choose_mode(attributes, "outputtopology", TOPOLOGIES)?,
            _ => {}
        }
        if self.stage.has_workgroups() {
            self.workgroup_size = Some(self.threads(attributes)?);
        }
        let minds_helpers = attributes::has(self.c.interner, attributes, "WaveOpsIncludeHelperLanes")
            && self.stage == Stage::Fragment
            && !self.c.options.is_for_direct3d();
        if minds_helpers || self.c.options.maximal_reconvergence {
            self.set_mode(Mode::MaximallyReconvergesKHR, &[]);
        }
        if minds_helpers {
            self.set_mode(Mode::RequireFullQuadsKHR, &[]);
        }
        for attribute in attributes::all_named(self.c.interner, attributes, "vk::spvexecutionmode").collect::<Vec<_>>()
        {
            let mode = Mode(number_argument(self.c, attribute, 0)?);
            self.set_mode(mode, &[]);
        }
        self.modes.extend(self.c.file.modes.iter().cloned());
        Ok(())
    }

    fn threads(&mut self, attributes: &[Attribute]) -> Result<[ir::Const; 3]> {
        let (attribute, mut size) =
            (attributes::find(self.c.interner, attributes, "numthreads"), [self.c.file.tree.module.number(1u32); 3]);
        if !self.c.rules.has_optional_attributes {
            attributes::argument(self.c.interner, self.required(attribute, "numthreads")?, 2)?;
        }
        for (size, argument) in size.iter_mut().zip(attribute.iter().flat_map(|it| it.arguments)) {
            *size = check_constant(self.c, argument, Some(Type::U32))?;
            if self.c.file.tree.module.as_u32(*size) == Some(0) {
                return error(argument.span, "a group must have at least one thread in each dimension");
            }
        }
        Ok(size)
    }
}
