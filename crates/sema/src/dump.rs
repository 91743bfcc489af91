//! Prints the typed tree in the notation of glslang's `-i`.

use std::fmt::Write;

use base::{SourceMap, Span, limits};
use ir::{Const, ConstKind, Op, Scalar, Space};

use crate::{
    Direction, Expr, ExprKind, FunctionData, Language, LoopTest, Purity, Shape, Stmt, StmtKind, Storage, Tree, Type,
    UpdateForm, Variable,
};

impl Tree {
    /// The initialisers, the functions, and then `globals`.
    pub fn dump(&self, globals: &[Variable], sources: &SourceMap, language: &dyn Language) -> String {
        let mut printer = Printer { tree: self, sources, language, text: String::new(), depth: 0, printed: None };
        printer.node(Span::NONE, "Sequence", |printer| {
            printer.statements(&self.initializers);
            for (_, function) in self.functions.iter() {
                printer.function(function);
            }
            printer.node(Span::NONE, "Linker Objects", |printer| {
                for &it in globals.iter() {
                    printer.variable(it, Span::NONE);
                }
            });
        });
        printer.text
    }
}

struct Printer<'a> {
    tree: &'a Tree,
    sources: &'a SourceMap,
    language: &'a dyn Language,
    text: String,
    depth: usize,
    /// The link of a long chain that was printed last, to which the next one only refers.
    printed: Option<Expr>,
}

fn operation_name(op: Op) -> &'static str {
    match op {
        Op::Sub => "subtract",
        Op::Mul => "component-wise multiply",
        Op::Div => "divide",
        Op::Rem | Op::Mod => "mod",
        Op::Negate => "Negate value",
        Op::Not => "Negate conditional",
        Op::And => "bitwise and",
        Op::Or => "inclusive-or",
        Op::Xor => "exclusive-or",
        Op::ShiftLeft => "left-shift",
        Op::ShiftRight => "right-shift",
        Op::Equal => "Compare Equal",
        Op::NotEqual => "Compare Not Equal",
        Op::Less => "Compare Less Than",
        Op::LessEqual => "Compare Less Than or Equal",
        Op::Greater => "Compare Greater Than",
        Op::GreaterEqual => "Compare Greater Than or Equal",
        Op::Scale => "vector-scale",
        Op::MatrixMul => "matrix-multiply",
        Op::Dot => "dot-product",
        Op::Cross => "cross-product",
        _ => op.name(),
    }
}

impl Printer<'_> {
    fn line(&mut self, span: Span, text: &str) {
        let line = self
            .sources
            .locate(span)
            .map_or("? ".to_owned(), |location| location.line.to_string());
        _ = writeln!(self.text, "0:{line}{}{text}", "  ".repeat(self.depth));
    }

    fn node(&mut self, span: Span, text: &str, children: impl FnOnce(&mut Self)) {
        self.line(span, text);
        self.depth += 1;
        children(self);
        self.depth -= 1;
    }

    fn type_name(&self, ty: Type) -> String {
        let types = &self.tree.types;
        match ty {
            Type::Void => "void".to_owned(),
            Type::String => "string".to_owned(),
            Type::Numeric(base, Shape::Scalar) => base.scalar.glsl_name().to_owned(),
            Type::Numeric(base, Shape::Vector(lanes)) => {
                format!("{lanes}-component vector of {}", base.scalar.glsl_name())
            }
            Type::Numeric(base, Shape::Matrix { vectors, lanes }) => {
                format!("{vectors}X{lanes} matrix of {}", base.scalar.glsl_name())
            }
            Type::Array(_) => match types.part_count(ty) {
                Some(count @ 1..) => format!("{count}-element array of {}", self.type_name(types.part(ty, 0))),
                _ => format!("unsized 1-element array of {}", self.type_name(types.part(ty, 0))),
            },
            Type::Struct(id) if types.summary(ty).depth > 4 => format!("structure {}", types.structs[id].name),
            Type::Struct(_) => {
                let fields: Vec<_> = types
                    .fields(ty)
                    .iter()
                    .map(|it| format!(" temp {} {}", self.type_name(it.ty), it.name))
                    .collect();
                format!("structure{{{}}}", fields.join(", "))
            }
            Type::Object(_) => types
                .as_object(ty)
                .map_or("", |it| self.language.object_name(it.class))
                .to_owned(),
        }
    }

    fn function(&mut self, function: &FunctionData) {
        let Some(body) = &function.body else { return };
        let heading = format!("Function Definition: {}( ( temp {})", function.name, self.type_name(function.result));
        self.node(function.span, &heading, |printer| {
            printer.node(function.span, "Function Parameters: ", |printer| {
                for &it in function.parameters.iter() {
                    printer.variable(it, function.span);
                }
            });
            printer.node(Span::NONE, "Sequence", |printer| printer.statements(body));
        });
    }

    fn qualifier(&self, variable: Variable) -> String {
        let module = &self.tree.module;
        let word = match self.tree.variables[variable].storage {
            Storage::Constant(constant) if module.is_known(constant) => "const",
            Storage::Constant(_) => "specialization-constant const",
            Storage::Parameter(Direction::In) => "in",
            Storage::Parameter(Direction::Out) => "out",
            Storage::Parameter(_) => "inout",
            Storage::Global(global) | Storage::Member(global, _) | Storage::Buffer(global) => {
                let layout = module.globals[global]
                    .io
                    .location
                    .map(|location| format!("layout( location={location})"));
                let word = match module.pointer_of(global).space {
                    Space::Input => "in",
                    Space::Output => "out",
                    Space::Private => "global",
                    Space::Workgroup => "shared",
                    Space::StorageBuffer => "buffer",
                    _ => "uniform",
                };
                return format!("{} {word}", layout.unwrap_or_default());
            }
            _ => "temp",
        };
        format!(" {word}")
    }

    fn variable(&mut self, variable: Variable, span: Span) {
        let data = &self.tree.variables[variable];
        let text = format!("'{}' ({} {})", data.name, self.qualifier(variable), self.type_name(data.ty));
        self.node(span, &text, |printer| {
            if let Storage::Constant(constant) = data.storage {
                printer.numbers(constant, span);
            }
        });
    }

    fn numbers(&mut self, constant: Const, span: Span) {
        let module = &self.tree.module;
        match &module[module.default_of(constant)].kind {
            ConstKind::Number(number) if number.scalar().is_float() => {
                self.line(span, &format!("{:.6}", number.to_float()))
            }
            ConstKind::Number(number) if number.scalar() == Scalar::Bool => {
                self.line(span, &format!("{} (const bool)", number.to_bool()))
            }
            ConstKind::Number(number) => {
                self.line(span, &format!("{} (const {})", number.to_integer(), number.scalar().glsl_name()))
            }
            ConstKind::Composite(parts) => {
                for &part in parts.iter() {
                    self.numbers(part, span);
                }
            }
            _ => self.line(span, "0"),
        }
    }

    fn selector(&mut self, indices: impl Iterator<Item = u32>, span: Span) {
        for index in indices {
            self.node(span, "Constant:", |printer| printer.line(span, &format!("{index} (const int)")));
        }
    }

    fn is_specialized(&self, expr: Expr) -> bool {
        match &self.tree[expr].kind {
            &ExprKind::Variable(it) => {
                matches!(self.tree.variables[it].storage, Storage::Constant(constant) if !self.tree.module.is_known(constant))
            }
            _ => self
                .tree
                .exprs
                .operands(expr)
                .into_iter()
                .any(|operand| self.is_specialized(operand)),
        }
    }

    /// The heading of an expression that is a `ty`, and what `children` prints under it.
    fn typed(&mut self, expr: Expr, name: &str, ty: Type, children: impl FnOnce(&mut Self)) {
        let data = &self.tree[expr];
        let qualifier = match data.kind {
            _ if data.purity != Purity::Constant => "temp",
            ExprKind::Index(..) | ExprKind::Field(..) => "const",
            _ if !self.is_specialized(expr) => "const",
            _ if ty.scalar().is_some_and(Scalar::is_float) => "temp",
            _ => "specialization-constant const",
        };
        self.node(data.span, &format!("{name} ( {qualifier} {})", self.type_name(ty)), children);
    }

    fn constructor(&self, ty: Type) -> String {
        match ty {
            Type::Numeric(base, Shape::Vector(lanes)) => {
                format!("Construct {}vec{lanes}", base.scalar.glsl_prefix())
            }
            Type::Numeric(base, Shape::Matrix { vectors, lanes }) => {
                format!("Construct {}mat{vectors}x{lanes}", base.scalar.glsl_prefix())
            }
            Type::Numeric(base, _) => format!("Construct {}", base.scalar.glsl_name()),
            _ => "Construct structure".to_owned(),
        }
    }

    /// A change of scalar type, inside a change of shape.
    fn conversion(&mut self, expr: Expr, operand: Expr) {
        let from = self.tree[operand].ty;
        let to = self.tree[expr].ty;
        let lanes = |printer: &mut Self| match from.scalar().zip(to.scalar()).filter(|(old, new)| old != new) {
            Some((old, new)) => printer.typed(
                expr,
                &format!("Convert {} to {}", old.glsl_name(), new.glsl_name()),
                from.with_base(new),
                |it| it.expr(operand),
            ),
            None => printer.expr(operand),
        };
        if from.base().and(to.base()).is_some() && from.shape() == to.shape() {
            lanes(self)
        } else {
            self.typed(expr, &self.constructor(to), to, lanes)
        }
    }

    fn update(&mut self, expr: Expr, target: Expr, mut value: Expr, form: UpdateForm) {
        while let ExprKind::Convert(inner) = self.tree[value].kind {
            value = inner;
        }
        let (op, operand) = match &self.tree[value].kind {
            ExprKind::Operation(op, operands) => (*op, self.tree.exprs[*operands].last().copied().unwrap_or(value)),
            _ => (Op::Construct, value),
        };
        let step = if op == Op::Add { "Increment" } else { "Decrement" };
        let name = match form {
            UpdateForm::Prefix => format!("Pre-{step}"),
            UpdateForm::Postfix => format!("Post-{step}"),
            UpdateForm::Compound => {
                format!(
                    "{} second child into first child",
                    operation_name(op).trim_start_matches("component-wise ")
                )
            }
        };
        self.typed(expr, &name, self.tree[expr].ty, |printer| {
            printer.expr(target);
            if form == UpdateForm::Compound {
                printer.operand(operand);
            }
        });
    }

    /// The operand of an operator, which widens a scalar by itself.
    fn operand(&mut self, expr: Expr) {
        let ty = self.tree[expr].ty;
        match self.tree[expr].kind {
            ExprKind::Convert(inner)
                if self.printed != Some(expr)
                    && let Type::Numeric(base, Shape::Scalar) = self.tree[inner].ty
                    && let Some(new) = ty.scalar() =>
            {
                let old = base.scalar;
                let name = format!("Convert {} to {}", old.glsl_name(), new.glsl_name());
                if old == new {
                    self.expr(inner)
                } else {
                    self.typed(expr, &name, Type::of(new), |printer| printer.expr(inner))
                }
            }
            _ => self.expr(expr),
        }
    }

    fn expr(&mut self, expr: Expr) {
        let tree = self.tree;
        let mut links = Vec::new();
        let mut next = Some(expr);
        while let Some(link) = next.filter(|&link| self.printed != Some(link)) {
            links.push(link);
            next = tree.exprs.leading_operand(tree[link].kind);
        }
        if links.is_empty() {
            return self.typed(expr, "previous value", tree[expr].ty, |_| {});
        }
        if links.len() <= 2 || self.depth + links.len() <= limits::EXPRESSION_DEPTH.max {
            return self.nested_expr(expr);
        }
        // A chain that is too long to nest is listed link by link.
        self.node(tree[expr].span, "Sequence", |printer| {
            for &link in links.iter().rev() {
                printer.nested_expr(link);
                printer.printed = Some(link);
            }
        });
    }

    fn nested_expr(&mut self, expr: Expr) {
        let tree = self.tree;
        let data = &self.tree[expr];
        let known = |variable: Variable| match tree.variables[variable].storage {
            Storage::Constant(constant) if tree.module.is_known(constant) => Some(constant),
            _ => None,
        };
        let name = match data.kind {
            ExprKind::Constant(constant) => {
                return self.node(data.span, "Constant:", |it| it.numbers(constant, data.span));
            }
            ExprKind::Variable(it) if let Some(constant) = known(it) => {
                return self.node(data.span, "Constant:", |it| it.numbers(constant, data.span));
            }
            ExprKind::Variable(variable) => return self.variable(variable, data.span),
            ExprKind::String(text) => {
                return self.node(data.span, "Constant:", |it| it.line(data.span, &quoted(&tree.exprs[text])));
            }
            ExprKind::Convert(operand) => return self.conversion(expr, operand),
            ExprKind::Update { target, value, form } => return self.update(expr, target, value, form),
            ExprKind::Dereference(pointer) => return self.expr(pointer),
            ExprKind::Field(whole, index) => {
                format!("{}: direct index for structure", tree.types.fields(tree[whole].ty)[index as usize].name)
            }
            ExprKind::Index(_, index) if matches!(tree[index].kind, ExprKind::Constant(_)) => "direct index".into(),
            ExprKind::Index(..) => "indirect index".into(),
            ExprKind::Swizzle(_, lanes) => if lanes.count() == 1 { "direct index" } else { "vector swizzle" }.into(),
            ExprKind::MatrixSwizzle(..) => "matrix swizzle".into(),
            ExprKind::Texel(..) => "imageLoad".into(),
            ExprKind::Construct(_) | ExprKind::Flatten(_) => self.constructor(data.ty),
            ExprKind::Operation(op, _) => operation_name(op).into(),
            ExprKind::ShortCircuit(op, ..) => format!("logical-{}", op.name()),
            ExprKind::Conditional(..) => "Test condition and select".into(),
            ExprKind::Assign(..) => "move second child to first child".into(),
            ExprKind::Previous => "previous value".into(),
            ExprKind::Comma(..) => "Comma".into(),
            ExprKind::Call(function, _) => format!("Function Call: {}(", tree.functions[function].name),
            ExprKind::Intrinsic(row, _) => self.language.intrinsic_name(row).into(),
        };
        self.typed(expr, &name, data.ty, |printer| {
            let print = if matches!(data.kind, ExprKind::Operation(..)) {
                Self::operand
            } else {
                Self::expr
            };
            for operand in tree.exprs.operands(expr) {
                print(printer, operand);
            }
            match data.kind {
                ExprKind::Field(_, index) => printer.selector([index].into_iter(), data.span),
                ExprKind::Swizzle(_, lanes) if lanes.count() == 1 => printer.selector(lanes.iter(), data.span),
                ExprKind::Swizzle(_, lanes) => {
                    printer.node(data.span, "Sequence", |it| it.selector(lanes.iter(), data.span))
                }
                ExprKind::MatrixSwizzle(_, vectors, lanes) => {
                    printer.node(data.span, "Sequence", |it| {
                        it.selector(vectors.iter().zip(lanes.iter()).flat_map(<[u32; 2]>::from), data.span)
                    });
                }
                _ => {}
            }
        });
    }

    fn statements(&mut self, statements: &[Stmt]) {
        for statement in statements.iter() {
            self.statement(statement);
        }
    }

    /// A label, and then what `content` prints, or else the label for its absence.
    fn part<T>(&mut self, span: Span, [present, absent]: [&str; 2], content: Option<T>, print: impl Fn(&mut Self, T)) {
        let label = if content.is_some() { present } else { absent };
        if !label.is_empty() {
            self.line(span, label);
        }
        if let Some(content) = content {
            print(self, content);
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        let span = statement.span;
        match &statement.kind {
            &StmtKind::Expr(expr) => self.expr(expr),
            StmtKind::Declare(_, None) => {}
            &StmtKind::Declare(variable, Some(value)) => {
                let name = format!("move second child to first child ( temp {})", self.type_name(self.tree[value].ty));
                self.node(span, &name, |printer| {
                    printer.variable(variable, span);
                    printer.expr(value);
                });
            }
            StmtKind::Block(statements) => self.node(span, "Sequence", |printer| printer.statements(statements)),
            StmtKind::If { condition, then, otherwise, .. } => {
                self.node(span, "Test condition and select ( temp void)", |printer| {
                    printer.part(span, ["Condition", ""], Some(*condition), Self::expr);
                    printer.part(
                        span,
                        ["true case", "true case is null"],
                        Some(&then[..]).filter(|it| !it.is_empty()),
                        Self::statements,
                    );
                    printer.part(
                        span,
                        ["false case", ""],
                        Some(&otherwise[..]).filter(|it| !it.is_empty()),
                        Self::statements,
                    );
                })
            }
            StmtKind::Chain(branches, otherwise) => self.node(span, "Test conditions in turn", |printer| {
                for branch in branches {
                    printer.part(branch.span, ["Condition", ""], Some(branch.condition), Self::expr);
                    printer.part(branch.span, ["true case", ""], Some(&branch.body[..]), Self::statements);
                }
                printer.part(span, ["false case", ""], Some(&otherwise[..]), Self::statements);
            }),
            StmtKind::Loop { test, step, body, .. } => {
                let when = if matches!(test, LoopTest::After(_)) {
                    "not tested first"
                } else {
                    "tested first"
                };
                let condition = if let LoopTest::Before(it) | LoopTest::After(it) = *test {
                    Some(it)
                } else {
                    None
                };
                self.node(span, &format!("Loop with condition {when}"), |printer| {
                    printer.part(span, ["Loop Condition", "No loop condition"], condition, Self::expr);
                    printer.part(
                        span,
                        ["Loop Body", "No loop body"],
                        Some(&body[..]).filter(|it| !it.is_empty()),
                        Self::statements,
                    );
                    printer.part(span, ["Loop Terminal Expression", ""], *step, Self::expr);
                });
            }
            StmtKind::Switch { selector, cases, .. } => self.node(span, "switch", |printer| {
                printer.part(span, ["condition", ""], Some(*selector), Self::expr);
                printer.line(span, "body");
                for case in cases {
                    let label = case
                        .label
                        .map_or("default: ".to_owned(), |label| format!("case: {}", label.to_integer()));
                    printer.node(case.span, &label, |printer| printer.statements(&case.body));
                }
            }),
            StmtKind::Break => self.line(span, "Branch: Break"),
            StmtKind::Continue => self.line(span, "Branch: Continue"),
            StmtKind::Return(None) => self.line(span, "Branch: Return"),
            &StmtKind::Return(Some(value)) => {
                self.node(span, "Branch: Return with expression", |printer| printer.expr(value))
            }
            StmtKind::Discard => self.line(span, "Branch: Kill"),
            StmtKind::Demote => self.line(span, "Branch: Demote"),
        }
    }
}

/// A string literal, on one line.
fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '\'' => quoted.push(character),
            _ => quoted.extend(character.escape_debug()),
        }
    }
    quoted + "\""
}
