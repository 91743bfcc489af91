//! The stage and the execution modes that an entry function's attributes ask for.

use base::{Diagnostic, Interner, Result, Span};
use ir::{Annotation, ExecutionMode as Mode, Stage};
use sema::Type;

use crate::attributes;
use crate::check::Checker;
use crate::check::attribute::{attribute_number, number_argument, require_features};
use crate::check::expression::{check_constant, check_unsigned};
use crate::declared::Declarations;
use crate::error::error;
use crate::syntax::{Attribute, Modifiers};

/// What `[shader(…)]` can say.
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

/// The attributes of a pixel shader that are each a mode without operands.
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

/// What `[domain(…)]` and `[partitioning(…)]` can say.
const DOMAINS: &[(&str, Mode)] = &[("tri", Mode::Triangles), ("quad", Mode::Quads), ("isoline", Mode::Isolines)];

const PARTITIONINGS: &[(&str, Mode)] = &[
    ("integer", Mode::SpacingEqual),
    ("fractional_even", Mode::SpacingFractionalEven),
    ("fractional_odd", Mode::SpacingFractionalOdd),
];

/// What `[outputtopology(…)]` can say of a hull shader.
const WINDINGS: &[(&str, Option<Mode>)] = &[
    ("point", Some(Mode::PointMode)),
    ("line", None),
    ("triangle_cw", Some(Mode::VertexOrderCw)),
    ("triangle_ccw", Some(Mode::VertexOrderCcw)),
];

/// What it can say of a mesh shader.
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
    file: &Declarations<'_>,
    attributes: &[Attribute],
    name: &str,
    choices: &[(&str, T)],
) -> Result<Option<T>> {
    let Some(attribute) = attributes::find(file.interner, attributes, name) else { return Ok(None) };
    let text = attributes::text_argument(file.interner, attribute, 0)?;
    // DXC minds the case only of a stage.
    let ignores_case = name != "shader" || file.rules.ignores_case_of_stage;
    for &(known, meaning) in choices {
        if known == text || ignores_case && known.eq_ignore_ascii_case(&text) {
            return Ok(Some(meaning));
        }
    }
    let known: Vec<_> = choices.iter().map(|(known, _)| format!("\"{known}\"")).collect();
    let error = Diagnostic::error(attribute.name.span, format!("`{name}` cannot be \"{text}\""));
    Err(error.hint(format!("it is one of {}", known.join(", "))))
}

/// What holds for the attributes of any function, entry point or not.
pub fn check_attributes(c: &mut Checker<'_, '_>, attributes: &[Attribute]) -> Result<()> {
    if attributes.is_empty() || c.rules.ignores_unused_attributes {
        return Ok(());
    }
    let interner = c.interner;
    for name in ["numthreads", "maxvertexcount", "instance", "outputcontrolpoints"] {
        let Some(attribute) = attributes::find(interner, attributes, name) else { continue };
        attributes::argument(interner, attribute, 0)?;
        for argument in attribute.arguments {
            let constant = check_constant(c, argument, None)?;
            let module = &c.file.tree.module;
            if module.as_u32(module.default_of(constant)).is_none() {
                return error(argument.span, "this must be an integer that is not negative");
            }
        }
    }
    // A node is refused only if it is to be compiled.
    if node_attribute(interner, attributes).is_none() {
        choice(c.file, attributes, "shader", STAGES)?;
    }
    choice(c.file, attributes, "domain", DOMAINS)?;
    choice(c.file, attributes, "partitioning", PARTITIONINGS)?;
    if let Some(attribute) = attributes::find(interner, attributes, "RootSignature") {
        attributes::text_argument(interner, attribute, 0)?;
    }
    // Vulkan leaves the size of a wave to the pipeline.
    if let Some(attribute) = attributes::find(interner, attributes, "WaveSize") {
        for argument in attribute.arguments {
            if !matches!(check_unsigned(c, argument)?, 4 | 8 | 16 | 32 | 64 | 128) {
                return error(argument.span, "the size of a wave is a power of two from 4 to 128");
            }
        }
    }
    Ok(())
}

/// What only Direct3D makes use of.
pub fn direct3d_attributes(c: &mut Checker<'_, '_>, attributes: &[Attribute]) -> Result<ir::Direct3dAttributes> {
    let mut found = ir::Direct3dAttributes::default();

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

/// The stage that a `[shader]` attribute names.
pub fn declared_stage(file: &Declarations<'_>, attributes: &[Attribute]) -> Result<Option<Stage>> {
    if let Some(node) = node_attribute(file.interner, attributes) {
        return Err(Diagnostic::unsupported(node.name.span, "a node of a work graph"));
    }
    choice(file, attributes, "shader", STAGES)
}

/// `[shader("node")]`, which marks a node of a work graph.
fn node_attribute<'t>(interner: &Interner, attributes: &'t [Attribute<'t>]) -> Option<&'t Attribute<'t>> {
    let attribute = attributes::find(interner, attributes, "shader")?;
    let stage = attributes::text_argument(interner, attribute, 0).ok()?;
    (stage == "node").then_some(attribute)
}

/// The error for a shader without the attribute called `name`.
pub fn missing_attribute<T>(stage: Stage, name: &str, span: Span) -> Result<T> {
    error(span, format!("a {} shader needs the attribute `{name}`", stage.name()))
}

/// The execution modes of one entry point: first those of its attributes, and then those that its parameters imply.
#[derive(Default)]
pub struct Modes {
    pub list: Vec<Annotation<Mode>>,
    pub workgroup_size: Option<[ir::Const; 3]>,
}

impl Modes {
    /// Those that the `attributes` of an entry function ask for. `span` is that of its name.
    pub fn read(c: &mut Checker<'_, '_>, attributes: &[Attribute], stage: Stage, span: Span) -> Result<Self> {
        require_features(c, attributes)?;
        let mut modes = Self::default();
        modes.read_for_stage(c, attributes, stage, span)?;
        if stage.has_workgroups() {
            modes.workgroup_size = Some(read_threads(c, attributes, stage, span)?);
        }
        let minds_helpers = stage == Stage::Fragment
            && attributes::has(c.interner, attributes, "WaveOpsIncludeHelperLanes")
            && !c.options.is_for_direct3d();
        if minds_helpers || c.options.maximal_reconvergence {
            modes.set(Mode::MaximallyReconvergesKHR, &[]);
        }
        if minds_helpers {
            modes.set(Mode::RequireFullQuadsKHR, &[]);
        }
        for attribute in attributes::all_named(c.interner, attributes, "vk::spvexecutionmode") {
            modes.set(Mode(number_argument(c, attribute, 0)?), &[]);
        }
        modes.list.extend_from_slice(&c.file.modes);
        Ok(modes)
    }

    /// Reads the attributes that only one stage has.
    fn read_for_stage(
        &mut self,
        c: &mut Checker<'_, '_>,
        attributes: &[Attribute],
        stage: Stage,
        span: Span,
    ) -> Result<()> {
        let left_out = |name| {
            // In Vulkan the domain shader may say all this instead.
            let is_shared = stage == Stage::TessellationControl && !c.options.is_for_direct3d();
            if c.rules.has_optional_attributes || is_shared {
                Ok(())
            } else {
                missing_attribute(stage, name, span)
            }
        };
        let mut choose = |name, choices| {
            let Some(mode) = choice(c.file, attributes, name, choices)? else { return left_out(name) };
            self.set(mode, &[]);
            Ok(())
        };
        match stage {
            Stage::Fragment => {
                for &(name, mode) in FRAGMENT_MODES {
                    if attributes::has(c.interner, attributes, name) {
                        self.set(mode, &[]);
                    }
                }
            }
            Stage::Geometry => {
                let most = attribute_number(c, attributes, "maxvertexcount")?;
                let instances = attribute_number(c, attributes, "instance")?;
                let Some(most) = most else { return missing_attribute(stage, "maxvertexcount", span) };
                self.set(Mode::OutputVertices, &[most]);
                self.set(Mode::Invocations, &[instances.unwrap_or(1)]);
            }
            Stage::TessellationControl => {
                choose("domain", DOMAINS)?;
                choose("partitioning", PARTITIONINGS)?;
                match choice(c.file, attributes, "outputtopology", WINDINGS)? {
                    Some(Some(mode)) => self.set(mode, &[]),
                    // Lines have no winding.
                    Some(None) => {}
                    None => left_out("outputtopology")?,
                }
            }
            Stage::TessellationEvaluation => choose("domain", DOMAINS)?,
            Stage::Mesh => choose("outputtopology", TOPOLOGIES)?,
            _ => {}
        }
        Ok(())
    }

    pub fn has(&self, mode: Mode) -> bool {
        self.list.iter().any(|it| it.kind == mode)
    }

    /// Adds a mode, in place of any earlier one of its kind.
    pub fn set(&mut self, mode: Mode, words: &[u32]) {
        self.list.retain(|it| it.kind != mode);
        self.list.push(Annotation::new(mode, words));
    }
}

/// The size of a group, which may be specializable. What the dialect lets be left out is 1.
fn read_threads(c: &mut Checker<'_, '_>, attributes: &[Attribute], stage: Stage, span: Span) -> Result<[ir::Const; 3]> {
    let mut size = [c.file.tree.module.number(1u32); 3];
    let is_optional = c.rules.has_optional_attributes;
    let Some(attribute) = attributes::find(c.interner, attributes, "numthreads") else {
        return if is_optional {
            Ok(size)
        } else {
            missing_attribute(stage, "numthreads", span)
        };
    };
    if !is_optional {
        attributes::argument(c.interner, attribute, 2)?;
    }
    for (extent, argument) in size.iter_mut().zip(attribute.arguments) {
        *extent = check_constant(c, argument, Some(Type::U32))?;
        if c.file.tree.module.as_u32(*extent) == Some(0) {
            return error(argument.span, "a group must have at least one thread in each dimension");
        }
    }
    Ok(size)
}
