//! Finds, for each resource that the candidate uses, the reference's that it stands for.

use std::sync::Arc;

use base::Result;
use interp::{Class, Form, Program, Resource, Shape, Slot};
use ir::{Binding, Dim, Scalar};

use super::inputs::Round;
use crate::run::problem;
use crate::run::variables::contents;
use crate::text::{self, ResourceClass};

pub struct Pairing<'a> {
    pub reference: &'a Program,
    pub candidate: &'a Program,
    /// The reference's slots that either shader uses.
    pub pairs: Vec<Pair<'a>>,
}

pub struct Pair<'a> {
    /// Of the slot, in the reference.
    pub index: usize,
    pub slot: &'a Slot,
    pub partners: Vec<&'a Slot>,
}

/// The constant buffer in which HLSL output takes the number of workgroups.
fn is_workgroup_count(slot: &Slot) -> bool {
    slot.class == Class::Uniform && slot.name == "NumWorkgroups"
}

fn class_of(slot: &Slot) -> ResourceClass {
    match slot.class {
        Class::Uniform => ResourceClass::UniformBuffer,
        Class::Storage => ResourceClass::StorageBuffer,
        Class::PushConstants => ResourceClass::PushConstants,
        Class::Image(image) if image.storage && image.dim != Dim::SubpassData => ResourceClass::StorageTexture,
        Class::Image(_) => ResourceClass::Texture,
        Class::Sampler => ResourceClass::Sampler,
    }
}

/// The class and the binding that a resource had before a back end moved it.
fn origin(slot: &Slot, moves: &[text::Slot]) -> (ResourceClass, Option<Binding>) {
    let class = class_of(slot);
    let is_here = |moved: &&text::Slot| {
        slot.binding == Some(Binding { set: moved.space.unwrap_or(0), binding: moved.index })
            && (moved.class == class
                || (moved.class, class) == (ResourceClass::PushConstants, ResourceClass::UniformBuffer))
    };
    let moved = moves
        .iter()
        .filter(is_here)
        .min_by_key(|moved| (moved.class != class, moved.name != slot.name));
    moved.map_or((class, slot.binding), |moved| (moved.class, moved.binding))
}

impl<'a> Pairing<'a> {
    pub fn new(reference: &'a Program, candidate: &'a Program, moves: &[text::Slot]) -> Result<Self> {
        if reference.stage != candidate.stage {
            let (this, other) = (candidate.stage.name(), reference.stage.name());
            return Err(problem(format!("this is a {this} shader, and the other is a {other} shader")));
        }
        let pair = |(index, slot)| Pair { index, slot, partners: Vec::new() };
        let mut pairs: Vec<Pair<'_>> = reference.slots.iter().enumerate().map(pair).collect();
        // All samplers are set alike, so they need no partners.
        for slot in candidate
            .slots
            .iter()
            .filter(|slot| slot.is_used && slot.class != Class::Sampler)
        {
            let origin = origin(slot, moves);
            let fits = |pair: &&mut Pair<'_>| {
                (class_of(pair.slot), pair.slot.binding) == origin
                    && (!is_workgroup_count(slot) || is_workgroup_count(pair.slot))
            };
            // Where several share a binding, the likeliest.
            let distance = |Pair { slot: other, partners, .. }: &Pair<'_>| {
                (
                    other.title() != slot.title(),
                    other.is_writable != slot.is_writable,
                    !other.is_used,
                    other.class != slot.class,
                    partners.len(),
                )
            };
            match pairs.iter_mut().filter(fits).min_by_key(|pair| distance(pair)) {
                Some(pair) => pair.partners.push(slot),
                None if is_workgroup_count(slot) => {}
                None => {
                    let error = problem(format!(
                        "the other shader has nothing of the kind of `{}` at its binding",
                        slot.title()
                    ));
                    return Err(error.hint("resources are paired by their set, their binding and their class"));
                }
            }
        }
        pairs.retain(|pair| pair.slot.is_used || !pair.partners.is_empty());
        Ok(Self { reference, candidate, pairs })
    }

    /// Copies of the reference's resources, where the candidate looks for them.
    pub fn candidate_resources(&self, of_reference: &[Resource], round: &Round) -> Vec<Resource> {
        let mut resources = vec![Resource::Sampler(round.sampler()); self.candidate.resource_count];
        for slot in self.candidate.slots.iter().filter(|slot| is_workgroup_count(slot)) {
            resources[slot.resources.clone()].fill(round.workgroup_count());
        }
        for Pair { slot, partners, .. } in &self.pairs {
            for partner in partners {
                for (to, from) in partner.resources.clone().zip(slot.resources.clone()) {
                    resources[to] = of_reference[from].clone();
                }
            }
        }
        resources
    }

    /// The candidate's resource that holds what the reference's does, if it uses one.
    pub fn counterpart(&self, resource: usize) -> Option<usize> {
        let pairs = self.pairs.iter().filter(|pair| pair.slot.resources.contains(&resource));
        let all = pairs.flat_map(|pair| {
            pair.partners
                .iter()
                .map(|partner| (partner, resource - pair.slot.resources.start))
        });
        all.min_by_key(|(partner, _)| !partner.is_writable)
            .and_then(|(partner, index)| partner.resources.clone().nth(index))
    }
}

impl Pair<'_> {
    /// What a buffer holds. Where the reference sees only words, the candidate may know better.
    pub fn shape(&self) -> &Arc<Shape> {
        let is_raw = |slot: &Slot| match &contents(slot).1.form {
            Form::Array { element, count: None, .. } => matches!(element.form, Form::Scalar(Scalar::U32)),
            _ => false,
        };
        match self.partners.iter().find(|partner| !is_raw(partner)) {
            Some(typed) if is_raw(self.slot) => &typed.shape,
            _ => &self.slot.shape,
        }
    }
}
