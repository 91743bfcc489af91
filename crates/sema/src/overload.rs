//! Fits a [`Signature`] to the arguments of a call, and picks the best of several candidates.

use smallvec::SmallVec;

use crate::signature::{Element, Form, Pattern};
use crate::{Base, Direction, Domain, Shape, Signature, Type};

/// What a language decides while a signature is fitted.
pub trait Rules {
    /// What two arguments that must agree are both converted to.
    fn common_base(&self, a: Base, b: Base) -> Option<Base>;
    fn common_shape(&self, a: Shape, b: Shape) -> Option<Shape>;
    /// The member of `domain` to which `base` is converted.
    fn settle(&self, base: Base, domain: Domain) -> Option<Base>;
    /// The meaning of `@name`, given the argument that stands there, if one does.
    fn named(&self, name: u8, argument: Option<Type>) -> Option<Type>;
    /// The meaning of `$name`.
    fn lanes(&self, name: u8) -> u32;
}

/// A signature without variables. Whether the arguments convert to it is for the language to rank.
#[derive(Clone, Debug)]
pub struct Instance {
    pub parameters: SmallVec<[(Type, Direction); 6]>,
    pub result: Type,
}

#[derive(Default)]
struct Bindings {
    bases: [Option<Base>; 2],
    /// Whether a place, which cannot be converted, has settled the base.
    is_pinned: [bool; 2],
    shape: Option<Shape>,
    extents: [Option<u8>; 3],
}

impl Signature {
    pub fn instantiate(&self, arguments: &[Type], rules: &impl Rules) -> Option<Instance> {
        let is_present = |it: &&Pattern| !matches!(it.shape, Form::Given(name) if rules.lanes(name) == 0);
        let patterns = self.parameters().iter().filter(is_present);
        let mut bindings = Bindings::default();
        let mut left = patterns.clone();
        for &argument in arguments {
            bindings.bind(left.next()?, argument, rules)?;
        }
        if left.next().is_some_and(|it| !it.is_optional) {
            return None;
        }
        for (base, domain) in bindings.bases.iter_mut().zip([self.domain, Domain::ANY]) {
            if let Some(base) = base {
                *base = rules.settle(*base, domain)?;
            }
        }
        let mut parameters = SmallVec::new();
        for (pattern, &argument) in patterns.zip(arguments) {
            parameters.push((bindings.apply(pattern, Some(argument), rules)?, pattern.direction));
        }
        Some(Instance { parameters, result: bindings.apply(&self.result, None, rules)? })
    }
}

impl Bindings {
    fn bind(&mut self, pattern: &Pattern, argument: Type, rules: &impl Rules) -> Option<()> {
        if let Element::Variable(index) = pattern.element {
            let index = usize::from(index);
            let base = argument.base()?;
            self.bases[index] = Some(match self.bases[index] {
                Some(known) if self.is_pinned[index] || pattern.direction == Direction::Out => known,
                Some(known) => rules.common_base(known, base)?,
                None => base,
            });
            self.is_pinned[index] |= pattern.direction == Direction::Reference;
        }
        match (pattern.shape, argument.shape()) {
            (Form::Flat, shape) if shape.is_grid() => return None,
            (Form::Any | Form::Flat, shape) => {
                let shape = if pattern.shape == Form::Flat && shape.is_matrix() {
                    Shape::of(shape.count())
                } else {
                    shape
                };
                self.shape = Some(self.shape.map_or(Some(shape), |known| rules.common_shape(known, shape))?);
            }
            (Form::Vector(name), Shape::Vector(lanes)) => self.bind_extent(name, lanes),
            (Form::Matrix(first, second), Shape::Matrix { vectors, lanes }) => {
                self.bind_extent(first, vectors);
                self.bind_extent(second, lanes);
            }
            (Form::Vector(_) | Form::Matrix(..), _) => return None,
            _ => {}
        }
        Some(())
    }

    /// Extents that disagree settle on the least, to which a language may be willing to truncate.
    fn bind_extent(&mut self, name: u8, extent: u8) {
        if let Some(slot) = name.checked_sub(b'a').map(|index| &mut self.extents[usize::from(index)]) {
            *slot = Some(slot.map_or(extent, |known| known.min(extent)));
        }
    }

    fn apply(&self, pattern: &Pattern, argument: Option<Type>, rules: &impl Rules) -> Option<Type> {
        let element = match pattern.element {
            Element::Void => Type::Void,
            Element::Fixed(scalar) => Type::of(scalar),
            Element::Variable(index) => Type::Numeric(self.bases[usize::from(index)]?, Shape::Scalar),
            Element::Named(name) => rules.named(name, argument)?,
        };
        let extent = |name: u8| {
            name.checked_sub(b'a')
                .map_or(Some(name - b'0'), |it| self.extents[usize::from(it)])
        };
        Some(element.with_shape(match pattern.shape {
            Form::Bare => return Some(element),
            Form::Lanes(lanes) => Shape::of(lanes.into()),
            Form::Given(name) => Shape::of(rules.lanes(name)),
            Form::Any | Form::Flat => self.shape?,
            Form::Vector(lanes) => Shape::Vector(extent(lanes)?),
            Form::Matrix(vectors, lanes) => Shape::Matrix { vectors: extent(vectors)?, lanes: extent(lanes)? },
        }))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    None,
    Best(usize),
    Ambiguous,
}

/// The candidate that `is_better` than every other.
pub fn choose<T>(candidates: &[T], is_better: impl Fn(&T, &T) -> bool) -> Choice {
    let better = |best: usize, next: usize| if is_better(&candidates[next], &candidates[best]) { next } else { best };
    let Some(best) = (0..candidates.len()).reduce(better) else { return Choice::None };
    let wins = |(index, other)| index == best || is_better(&candidates[best], other);
    if candidates.iter().enumerate().all(wins) {
        Choice::Best(best)
    } else {
        Choice::Ambiguous
    }
}
