//! Marks the locals and the arithmetic for which 16 bits will do.
//!
//! An operation has the highest precision of its operands. Where this cannot tell, the precision stays high.

use base::SideTable;
use ir::Scalar;
use sema::{Base, Expr, ExprKind, Flavor, Purity, Storage, Type};

use crate::program::Program;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Precision {
    /// That of a constant, which takes it from the other operands.
    Open,
    Relaxed,
    #[default]
    High,
}

fn relax(ty: &mut Type) {
    if ty.scalar() == Some(Scalar::F32) {
        *ty = ty.with_base(Base { scalar: Scalar::F32, flavor: Flavor::Relaxed });
    }
}

/// Runs after all checks, which compare types without regard to precision.
pub fn mark_relaxed(program: &mut Program) {
    let Program { tree, traits, .. } = program;
    if traits.iter().all(|(_, it)| !it.is_relaxed) {
        return;
    }
    let of = |is_relaxed| if is_relaxed { Precision::Relaxed } else { Precision::High };
    let mut precisions = SideTable::<Expr, Precision>::with_len(tree.exprs.count());
    for expr in tree.exprs.handles() {
        let kind = &tree[expr].kind;
        precisions[expr] = match *kind {
            ExprKind::Variable(variable) => of(traits[variable].is_relaxed),
            ExprKind::Index(whole, _) | ExprKind::Swizzle(whole, _) => precisions[whole],
            ExprKind::Field(whole, index) if let Type::Struct(id) = tree[whole].ty => {
                of(tree.module.types.members(tree.types.structs[id].lowered)[index as usize].relaxed)
            }
            ExprKind::Constant(_) | ExprKind::Convert(_) | ExprKind::Construct(_) | ExprKind::Operation(..) => tree
                .exprs
                .operands(expr)
                .iter()
                .map(|&operand| precisions[operand])
                .max()
                .unwrap_or(Precision::Open),
            _ => Precision::High,
        };
        let is_arithmetic = matches!(kind, ExprKind::Operation(..)) && tree[expr].purity != Purity::Constant;
        if is_arithmetic && precisions[expr] == Precision::Relaxed {
            relax(&mut tree.exprs[expr].ty);
        }
    }
    for variable in tree.variables.handles() {
        if traits[variable].is_relaxed && tree.variables[variable].storage == Storage::Local {
            relax(&mut tree.variables[variable].ty);
        }
    }
}
