//! What can be assigned to.

use base::Result;
use sema::{Expr, ExprKind, Tree, Type, UpdateForm};

use crate::declared::Declarations;
use crate::declared::types::leaf_type;
use crate::error::error;
use crate::objects::{Buffer, Kind, Traits};

/// Why `expr` cannot be written to, if it cannot. Otherwise its variable counts as written.
pub fn obstacle_to_writing(file: &mut Declarations<'_>, mut expr: Expr) -> Option<String> {
    loop {
        expr = match file.tree[expr].kind {
            ExprKind::Variable(variable) => {
                let data = &mut file.tree.variables[variable];
                if data.is_const {
                    return Some(format!("`{}` is constant", data.name));
                }
                data.is_written = true;
                return None;
            }
            ExprKind::Swizzle(_, lanes) if has_repeats(lanes.iter()) => {
                return Some("the swizzle repeats a lane".to_owned());
            }
            ExprKind::MatrixSwizzle(_, rows, columns)
                if has_repeats(rows.iter().zip(columns.iter()).map(|(row, column)| 4 * row + column)) =>
            {
                return Some("the swizzle repeats an element".to_owned());
            }
            ExprKind::Field(whole, _)
            | ExprKind::Index(whole, _)
            | ExprKind::Swizzle(whole, _)
            | ExprKind::MatrixSwizzle(whole, ..) => whole,
            // As in C++, these stand for a place.
            ExprKind::Assign(target, _)
            | ExprKind::Update { target, form: UpdateForm::Prefix | UpdateForm::Compound, .. } => target,
            ExprKind::Comma(_, last) => last,
            ExprKind::Convert(operand) if only_reshapes(&file.tree, file.type_of(operand), file.type_of(expr)) => {
                operand
            }
            // What matters of a resource is its kind, not whether the variable that holds it is constant.
            ExprKind::Dereference(object) | ExprKind::Texel(object, _) => {
                let ty = file.type_of(object);
                return match file.kind_of(ty) {
                    Some(Kind::Texture(texture)) if texture.has(Traits::WRITABLE) => None,
                    Some(Kind::BufferPointer | Kind::Structured(Buffer::Writable | Buffer::Ordered)) => None,
                    _ => Some(format!("a `{}` is read-only", file.spell(ty))),
                };
            }
            _ => return Some("it is not a variable".to_owned()),
        };
    }
}

/// Whether any of `positions`, which are below 32, comes twice.
fn has_repeats(positions: impl Iterator<Item = u32>) -> bool {
    let mut seen = 0u32;
    for position in positions {
        if seen & 1 << position != 0 {
            return true;
        }
        seen |= 1 << position;
    }
    false
}

/// Whether a conversion keeps all the scalars as they are, so that it can be undone.
fn only_reshapes(tree: &Tree, from: Type, to: Type) -> bool {
    to.base().is_some()
        && tree.types.summary(from).leaves == to.shape().count() as usize
        && leaf_type(tree, from, 0).scalar() == to.scalar()
}

/// Counts the variable of `expr` as written, if it can be.
pub fn mark_written(file: &mut Declarations<'_>, expr: Expr) {
    obstacle_to_writing(file, expr);
}

pub fn require_writable(file: &mut Declarations<'_>, expr: Expr) -> Result<()> {
    match obstacle_to_writing(file, expr) {
        Some(why) => error(file.tree[expr].span, format!("this cannot be written to: {why}")),
        None => Ok(()),
    }
}
