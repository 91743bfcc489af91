//! Finds the globals that functions lead to, without lowering them.

use base::SideTable;
use ir::Global;

use crate::{Expr, ExprKind, Function, Stmt, Storage, Tree, Variable};

impl Tree {
    /// The globals that `roots` mention, or the functions that they call.
    pub fn globals_reached(&self, roots: &[Function]) -> SideTable<Global, bool> {
        let mut reached = SideTable::default();
        let mut is_seen = SideTable::<Function, bool>::default();
        let mut functions = roots.to_vec();
        let mut statements: Vec<&Stmt> = Vec::new();
        let mut expressions: Vec<Expr> = Vec::new();
        loop {
            if let Some(expr) = expressions.pop() {
                match self.exprs[expr].kind {
                    ExprKind::Variable(variable) => self.mark_storage(variable, &mut reached),
                    ExprKind::Call(callee, _) => functions.push(callee),
                    _ => {}
                }
                expressions.extend(self.exprs.operands(expr));
            } else if let Some(statement) = statements.pop() {
                expressions.extend(statement.kind.expressions());
                statements.extend(statement.kind.bodies().into_iter().flatten());
            } else if let Some(function) = functions.pop() {
                if !std::mem::replace(&mut is_seen[function], true) {
                    statements.extend(self.functions[function].body.iter().flatten());
                }
            } else {
                return reached;
            }
        }
    }

    fn mark_storage(&self, variable: Variable, reached: &mut SideTable<Global, bool>) {
        match self.variables[variable].storage {
            Storage::Global(global) | Storage::Member(global, _) | Storage::Buffer(global) => reached[global] = true,
            Storage::Parts(ref parts) => {
                for &part in parts {
                    self.mark_storage(part, reached);
                }
            }
            Storage::Interleaved(inner)
            | Storage::Converted(inner)
            | Storage::Linear(inner)
            | Storage::Mirrored(inner)
            | Storage::Transposed(inner) => self.mark_storage(inner, reached),
            Storage::Local | Storage::Parameter(_) | Storage::Constant(_) => {}
        }
    }
}
