//! What can be assigned to.

use base::Result;
use sema::{Expr, ExprKind, UpdateForm};

use crate::declared::Declarations;
use crate::declared::types::leaf_type;
use crate::error::error;
use crate::objects::{Buffer, Kind, Traits};

/// Why `expr` cannot be written to, if it cannot. Otherwise its variable counts as written.
pub fn obstacle_to_writing(file: &mut Declarations<'_>, mut expr: Expr) -> Option<String> {
    fn is_repeated(mut lanes: impl Iterator<Item = u32>) -> bool {
        lanes.try_fold(0u32, |seen, it| (seen >> it & 1 == 0).then_some(seen | 1 << it)).is_none()
    }
    loop {
        expr = match file.tree[expr].kind {
            ExprKind::Variable(variable) => {
                let data = &mut file.tree.variables[variable];
                data.is_written |= !data.is_const;
                return data.is_const.then(|| format!("`{}` is constant", data.name));
            }
            ExprKind::Swizzle(_, lanes) if is_repeated(lanes.iter()) => {
                return Some("the swizzle repeats a lane".to_owned());
            }
            ExprKind::MatrixSwizzle(_, rows, columns)
                if is_repeated(rows.iter().zip(columns.iter()).map(|(row, column)| 4 * row + column)) =>
            {
                return Some("the swizzle repeats an element".to_owned());
            }
            ExprKind::Field(whole, _)
            | ExprKind::Index(whole, _)
            | ExprKind::Swizzle(whole, _)
            | ExprKind::MatrixSwizzle(whole, ..) => whole,
            ExprKind::Assign(target, _)
            | ExprKind::Update { target, form: UpdateForm::Prefix | UpdateForm::Compound, .. } => target,
            ExprKind::Comma(_, last) => last,
            ExprKind::Convert(operand)
                if file.type_of(expr).base().is_some()
                    && file.tree.types.summary(file.type_of(operand)).leaves
                        == file.type_of(expr).shape().count() as usize
                    && leaf_type(&file.tree, file.type_of(operand), 0).scalar() == file.type_of(expr).scalar() =>
            {
                operand
            }
            ExprKind::Dereference(object) | ExprKind::Texel(object, _) => {
                let is_writable = match file.kind_of(file.type_of(object)) {
                    Some(Kind::Texture(texture)) => texture.has(Traits::WRITABLE),
                    kind => {
                        matches!(kind, Some(Kind::BufferPointer | Kind::Structured(Buffer::Writable | Buffer::Ordered)))
                    }
                };
                return (!is_writable).then(|| format!("a `{}` is read-only", file.spell(file.type_of(object))));
            }
            _ => return Some("it is not a variable".to_owned()),
        };
    }
}

pub fn require_writable(file: &mut Declarations<'_>, expr: Expr) -> Result<()> {
    let span = file.tree[expr].span;
    obstacle_to_writing(file, expr).map_or(Ok(()), |why| error(span, format!("this cannot be written to: {why}")))
}
