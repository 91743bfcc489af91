//! Finds which declarations in the stages are one resource, and refuses two resources in one slot.

use base::{Diagnostic, HashSet, limits};
use ir::{Binding, GlobalData, ImageFormat, ImageType, Module, RegisterClass, ResourceRole, SourceLanguage, TypeData};
use raise::ResourceClass;
use raise::slots::{is_unbounded, outside_name};

use crate::{Api, Problem, Resource, Result, View, blocks, in_stage, stage_of, wording};

/// What two declarations in different stages are to each other.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Relation {
    Same,
    Apart,
    Clash,
}

/// One stage's declaration, with its module.
#[derive(Clone, Copy)]
struct Declared<'a> {
    module: &'a Module,
    view: View,
    data: &'a GlobalData,
    class: ResourceClass,
}

pub fn identify(stages: &[Module], api: Api) -> Result<Vec<Resource>> {
    let mut groups: Vec<Vec<Declared<'_>>> = Vec::new();
    for (stage, module) in stages.iter().enumerate() {
        for (global, data) in module.globals.iter() {
            let (Some(class), None) = (ResourceClass::of(module, global), data.heap) else { continue };
            let new = Declared { module, view: View { stage, global }, data, class };
            match find_group(&groups, new, api)? {
                Some(index) => groups[index].push(new),
                None => groups.push(vec![new]),
            }
            limits::PIPELINE_RESOURCES
                .check(groups.len(), data.span)
                .map_err(in_stage(stage))?;
        }
    }
    let resource = |group: Vec<Declared<'_>>| Resource {
        name: outside_name(group[0].module, group[0].view.global).clone(),
        views: group.iter().map(|declared| declared.view).collect(),
    };
    Ok(groups.into_iter().map(resource).collect())
}

fn find_group(groups: &[Vec<Declared<'_>>], new: Declared<'_>, api: Api) -> Result<Option<usize>> {
    let mut rival = None;
    for (index, group) in groups.iter().enumerate() {
        // What one stage declares twice is its own business.
        if group.iter().any(|known| known.view.stage == new.view.stage) {
            continue;
        }
        match relate(group[0], new, api) {
            Relation::Same => return Ok(Some(index)),
            Relation::Clash => rival = rival.or(Some(group[0])),
            Relation::Apart => {}
        }
    }
    rival.map_or(Ok(None), |rival| Err(clash(new, rival)))
}

fn relate(known: Declared<'_>, new: Declared<'_>, api: Api) -> Relation {
    let same_if = |holds| if holds { Relation::Same } else { Relation::Apart };
    let same_or_clash = || if is_alike(known, new) { Relation::Same } else { Relation::Clash };
    if known.class == ResourceClass::PushConstants || new.class == ResourceClass::PushConstants {
        return same_if(known.class == new.class);
    }
    if known.is_loose() || new.is_loose() {
        // In OpenGL a uniform is one variable wherever it is declared. In HLSL each file has a buffer of its own.
        let is_opengl = known.module.origin.is_opengl && new.module.origin.is_opengl;
        let are_equal = || blocks::are_equal(known.module, known.view.global, new.module, new.view.global);
        return same_if(known.is_loose() && new.is_loose() && (is_opengl || are_equal()));
    }
    if known.data.is_binding_implicit || new.data.is_binding_implicit {
        return if known.link_name() == new.link_name() {
            same_or_clash()
        } else {
            Relation::Apart
        };
    }
    if known.place() != new.place() {
        return Relation::Apart;
    }
    // A bindless table is seen through an array for each type that it holds.
    if is_unbounded(known.module, known.view.global) && is_unbounded(new.module, new.view.global) {
        return same_if(known.data.name == new.data.name && is_alike(known, new));
    }
    let is_one_descriptor = matches!(
        (known.class, new.class),
        (ResourceClass::Texture, ResourceClass::Sampler) | (ResourceClass::Sampler, ResourceClass::Texture)
    );
    let is_in_other_table = match (known.register_class(), new.register_class()) {
        (Some(one), Some(another)) => one != another,
        _ => known.class != new.class && (known.has_own_tables() || new.has_own_tables()),
    };
    if is_one_descriptor || is_in_other_table && api != Api::Vulkan {
        Relation::Apart
    } else if is_in_other_table {
        Relation::Clash
    } else {
        same_or_clash()
    }
}

impl<'a> Declared<'a> {
    fn is_loose(self) -> bool {
        self.data
            .resource
            .is_some_and(|resource| resource.role == ResourceRole::LooseUniforms)
    }

    /// What stages find each other's resource by, where it has no binding. In GLSL that is a block's own name.
    fn link_name(self) -> &'a str {
        match self.module.types.as_struct(self.element()) {
            Some(block) if self.module.origin.language != SourceLanguage::HLSL => &block.name,
            _ => &self.data.name,
        }
    }

    fn element(self) -> ir::Type {
        self.module.types.innermost(self.module.pointer_of(self.view.global).pointee)
    }

    fn place(self) -> Option<Binding> {
        let register = self.data.register.map(|it| Binding { set: it.space, binding: it.number });
        register.or(self.data.binding)
    }

    /// The class of its register, if that is what binds it.
    fn register_class(self) -> Option<RegisterClass> {
        let resource = self.data.resource?;
        resource.request.binding.is_none().then_some(resource.class)
    }

    /// Whether the source numbers each kind of resource by itself.
    fn has_own_tables(self) -> bool {
        let origin = &self.module.origin;
        let is_compiled_hlsl = origin.language == SourceLanguage::HLSL && self.data.resource.is_none();
        origin.is_opengl || is_compiled_hlsl || self.register_class().is_some()
    }
}

/// Whether one descriptor can serve both.
fn is_alike(one: Declared<'_>, another: Declared<'_>) -> bool {
    if one.class != another.class {
        return false;
    }
    match (one.module.types.get(one.element()), another.module.types.get(another.element())) {
        (TypeData::Image(left) | TypeData::Combined(left), TypeData::Image(right) | TypeData::Combined(right)) => {
            let shape = |image: ImageType| (image.dim, image.arrayed, image.multisampled, image.scalar.is_float());
            let formats = [left.format, right.format];
            shape(left) == shape(right) && (left.format == right.format || formats.contains(&ImageFormat::Unknown))
        }
        (TypeData::Struct(_), TypeData::Struct(_)) => share_a_name(one, another),
        _ => true,
    }
}

/// Stages often see one buffer through different members. Two blocks with no name in common are two buffers.
fn share_a_name(one: Declared<'_>, another: Declared<'_>) -> bool {
    let names = |declared: Declared<'_>| {
        let mut names = HashSet::default();
        names.insert(declared.data.name.to_ascii_lowercase());
        if let Some(block) = declared.module.types.as_struct(declared.element()) {
            names.insert(block.name.to_ascii_lowercase());
            names.extend(block.members.iter().map(|member| member.name.to_ascii_lowercase()));
        }
        names.remove("");
        names
    };
    let (own, others) = (names(one), names(another));
    own.is_empty() || others.is_empty() || !own.is_disjoint(&others)
}

fn clash(new: Declared<'_>, rival: Declared<'_>) -> Box<Problem> {
    let own = wording::resource(new.module, new.view.global);
    let other = wording::resource(rival.module, rival.view.global);
    let before = stage_of(rival.module).name();
    let place = match (new.data.register, new.data.binding) {
        _ if new.data.is_binding_implicit || rival.data.is_binding_implicit => "one name".into(),
        (Some(register), _) => format!("`{register}`"),
        (None, Some(Binding { set, binding })) => format!("set {set}, binding {binding}"),
        (None, None) => "one binding".into(),
    };
    let message = format!("{own} and {other} of the {before} shader are different resources, and both have {place}");
    let error = Diagnostic::error(new.data.span, message).hint("move one of them, or declare them alike");
    Problem::new(new.view.stage, error).and(rival.view.stage, rival.data.span, format!("this is {other}"))
}
