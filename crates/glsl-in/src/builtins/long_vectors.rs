//! Lets the table's functions on vectors take long ones.
//!
//! While an overload is chosen, a plain vector of five lanes stands in for each long one. It fits wherever a vector of
//! any size does, and nowhere else.

use ir::Op;
use sema::{Instance, Shape, Type};

use super::Action;
use crate::program::Program;

const STAND_IN: Shape = Shape::Vector(5);

/// The long vectors of one call, which all have one length.
pub struct LongVectors {
    model: Type,
}

impl LongVectors {
    /// Replaces those among the `types` of a call of `function`, if it has any.
    pub fn disguise(program: &Program, function: &str, types: &mut [Type]) -> Option<Self> {
        let model = *types.iter().find(|&&ty| program.vector_length(ty).is_some())?;
        let takes_them = match function {
            "min" | "max" | "clamp" | "step" | "exp" | "log" | "tanh" | "atan" | "fma" => true,
            "outerProduct" => false,
            _ => program.is_long_vector(model),
        };
        if !takes_them {
            return None;
        }
        for ty in types.iter_mut().filter(|ty| program.has_same_shape(model, **ty)) {
            *ty = Type::Numeric(program.component_of(*ty)?.into(), STAND_IN);
        }
        Some(Self { model })
    }

    /// Puts them back into the overload that was chosen. A scalar that stands for every lane becomes one too.
    pub fn restore(self, program: &mut Program, instance: &mut Instance, action: Action) {
        let widens = matches!(action, Action::Lanewise(op) if op != Op::Refract);
        let mut restore = |ty: &mut Type, widens: bool| match *ty {
            Type::Numeric(base, shape) if shape == STAND_IN || widens => {
                *ty = program.with_scalar(self.model, base.scalar)
            }
            _ => {}
        };
        restore(&mut instance.result, false);
        for (ty, _) in &mut instance.parameters {
            restore(ty, widens);
        }
    }
}
