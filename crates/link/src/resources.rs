//! Makes every stage declare a resource in the same way: its binding, its qualifiers and its name.

use base::{Diagnostic, HashSet, SideTable, Warning};
use ir::{Access, Binding, Global, Identity, Module, ResourceRole, Stage, Usage};
use passes::resources::trace_resources;
use raise::ResourceClass;

use crate::naming::Namer;
use crate::{Api, Linked, Problem, Resource, Result, View, blocks, identify, in_stage, stage_of, wording};

pub fn unify(stages: &mut [Module], api: Api) -> Result<Linked> {
    let mut usages = Vec::new();
    for (stage, module) in stages.iter_mut().enumerate() {
        // A shared header declares much that a stage has no use for, and that must not clash with anything.
        raise::strip(module, |module, global| ResourceClass::of(module, global).is_some());
        usages.push(trace_resources(module, module.roots()).map_err(in_stage(stage))?.usage);
    }
    let resources = identify::identify(stages, api)?;
    number_bindings(stages, &resources);

    let mut namer = Namer::new(stages, api);
    let mut warnings = Vec::new();
    for (number, resource) in (0..).zip(&resources) {
        share_qualifiers(stages, number, &resource.views, &usages, api)?;
        let first = &stages[resource.views[0].stage];
        let data = &first.globals[resource.views[0].global];
        let is_block = first.pointer_of(resource.views[0].global).layout.is_some();
        let is_loose = first.origin.is_opengl && data.resource.is_some_and(|it| it.role == ResourceRole::LooseUniforms);
        let groups = if is_loose {
            blocks::merge_by_name(stages, &resource.views)?;
            vec![resource.views.clone()]
        } else if is_block && api == Api::OpenGl {
            blocks::merge_by_offset(stages, &resource.views)?
        } else {
            vec![resource.views.clone()]
        };
        for group in &groups {
            namer.name(stages, group);
        }
        warnings.extend(groups[1..].iter().map(|group| second_name(stages, groups[0][0], group[0])));
    }
    Ok(Linked { resources, warnings })
}

/// Gives one binding to each resource whose source left it open, and no two the same.
fn number_bindings(stages: &mut [Module], resources: &[Resource]) {
    let chosen = |resource: &Resource| {
        let mut declarations = resource.views.iter().map(|view| &stages[view.stage].globals[view.global]);
        let first = declarations.clone().next().and_then(|data| data.binding);
        let explicit = declarations.find(|data| !data.is_binding_implicit);
        (explicit.map(|data| (data.binding, data.register)), first)
    };
    let choices: Vec<_> = resources.iter().map(chosen).collect();
    let mut taken: HashSet<Binding> = choices.iter().filter_map(|(explicit, _)| explicit.as_ref()?.0).collect();
    for (resource, (explicit, first)) in resources.iter().zip(choices) {
        let binding = match (explicit, first) {
            (Some((binding, _)), _) => binding,
            (None, Some(first)) => {
                let others = (0..).map(|binding| Binding { binding, ..first });
                std::iter::once(first).chain(others).find(|&binding| taken.insert(binding))
            }
            (None, None) => None,
        };
        for view in &resource.views {
            let data = &mut stages[view.stage].globals[view.global];
            data.binding = binding;
            if let (Some((_, Some(register))), Some(own)) = (explicit, &mut data.resource) {
                data.register = Some(register);
                own.request.register = Some((register.class, register.number));
            }
        }
    }
}

/// One binding serves all the stages, so each declaration must allow what any of them does.
fn share_qualifiers(
    stages: &mut [Module],
    number: u32,
    views: &[View],
    usages: &[SideTable<Global, Usage>],
    api: Api,
) -> Result<()> {
    let promises = Access::READ_ONLY | Access::WRITE_ONLY | Access::RESTRICT;
    let (mut usage, mut by_any, mut by_all, mut relaxed) = (Usage::empty(), Access::empty(), Access::all(), true);
    for view in views {
        let data = &stages[view.stage].globals[view.global];
        usage |= usages[view.stage][view.global].lasting();
        by_any |= data.access;
        by_all &= data.access;
        relaxed &= data.relaxed;
    }
    let mut access = (by_any - promises) | (by_all & promises);
    // WebGPU lets a vertex shader see only what no stage may write.
    let in_vertex = views
        .iter()
        .find(|view| api == Api::WebGpu && stage_of(&stages[view.stage]) == Stage::Vertex);
    let writer = views
        .iter()
        .find(|view| usages[view.stage][view.global].contains(Usage::WRITTEN));
    match (in_vertex, writer) {
        (Some(reader), Some(writer)) if reader != writer => return Err(written_after_vertex(stages, *reader, *writer)),
        (_, None) if in_vertex.is_some() || by_any.contains(Access::READ_ONLY) => {
            access = (access - Access::WRITE_ONLY) | Access::READ_ONLY;
        }
        _ => {}
    }
    for view in views {
        let module = &mut stages[view.stage];
        let class = ResourceClass::of(module, view.global);
        let data = &mut module.globals[view.global];
        data.identity = Some(Identity { number, sampler: None, usage, is_shared: views.len() > 1 });
        data.relaxed = relaxed;
        if matches!(class, Some(ResourceClass::StorageBuffer | ResourceClass::StorageTexture)) {
            data.access = access;
        }
    }
    Ok(())
}

fn written_after_vertex(stages: &[Module], reader: View, writer: View) -> Box<Problem> {
    let module = &stages[writer.stage];
    let name = wording::resource(module, writer.global);
    let message = format!("WebGPU cannot write to {name} while a vertex shader reads it");
    let problem = Problem::new(writer.stage, Diagnostic::error(module.globals[writer.global].span, message));
    problem.and(
        reader.stage,
        stages[reader.stage].globals[reader.global].span,
        "the vertex shader reads this",
    )
}

fn second_name(stages: &[Module], first: View, second: View) -> Problem {
    let module = &stages[second.stage];
    let before = stage_of(&stages[first.stage]).name();
    let message = format!("the {before} shader has other members in this block, so OpenGL gets it under a second name");
    let warning = Diagnostic::warning(Warning::Binding, module.globals[second.global].span, message)
        .hint("give both the same data");
    let other = stages[first.stage].globals[first.global].span;
    *Problem::new(second.stage, warning).and(first.stage, other, format!("this is the {before} shader's"))
}
