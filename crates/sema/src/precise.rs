//! Finds the arithmetic that feeds something `precise`.
//!
//! The search goes backwards from each `precise` variable, field and result, through every write of what it meets. It
//! tells the fields of a struct apart, but neither the elements of an array nor the order of writes, so it may mark
//! more than it must, and never less. It does not follow a value through a buffer.

use base::{HashMap, HashSet, SideTable};
use smallvec::SmallVec;

use crate::{Direction, Expr, ExprKind, Function, Purity, Stmt, StmtKind, Storage, Tree, Type, Variable};

/// The fields that lead to a part of a value, outermost first. A shorter path stands for more of the value.
type Path = SmallVec<[u32; DEEPEST_PATH]>;

/// Paths are cut short, so that nested structs cannot make very many.
const DEEPEST_PATH: usize = 3;

/// What can be written.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Variable(Variable),
    Result(Function),
}

/// Where a value comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    Expr(Expr),
    Holder(Holder),
    /// What a call leaves in an `out` parameter.
    Output {
        call: Expr,
        parameter: Variable,
    },
}

/// How far a search goes on from the parameters of the function that it is in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reach {
    /// To the arguments of every call.
    AllCallers,
    /// Nowhere: it came in through one call, whose arguments are followed already.
    ThisFunction,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum WriteKind {
    /// The passing of an argument to its parameter.
    Argument,
    Other,
}

struct Write {
    /// The part of the holder that is written.
    path: Path,
    source: Source,
    kind: WriteKind,
}

struct Search<'a> {
    tree: &'a Tree,
    writes: HashMap<Holder, Vec<Write>>,
    /// The functions whose writes are known or will be, and those still to be read.
    reached: HashSet<Function>,
    unread: Vec<Function>,
    demanded: HashSet<(Source, Path, Reach)>,
    pending: Vec<(Source, Path, Reach)>,
    marks: SideTable<Expr, bool>,
}

/// Marks the expressions that feed something `precise`, in `roots` and in what they call.
pub fn find_precise(tree: &Tree, roots: &[Function]) -> SideTable<Expr, bool> {
    let mut search = Search {
        tree,
        writes: HashMap::default(),
        reached: roots.iter().copied().collect(),
        unread: roots.to_vec(),
        demanded: HashSet::default(),
        pending: Vec::new(),
        marks: SideTable::default(),
    };
    search.read_statements(&tree.initializers, None);
    while let Some(function) = search.unread.pop() {
        search.read_statements(tree.functions[function].body.as_deref().unwrap_or_default(), Some(function));
    }
    while let Some((source, path, reach)) = search.pending.pop() {
        match source {
            Source::Expr(expr) => search.follow_expr(expr, &path, reach),
            Source::Holder(holder) => search.follow_holder(holder, &path, reach),
            Source::Output { call, parameter } => search.follow_call(call, Holder::Variable(parameter), &path, reach),
        }
    }
    search.marks
}

fn prefixed(field: u32, path: &[u32]) -> Path {
    [field].iter().chain(path).copied().take(DEEPEST_PATH).collect()
}

/// Gathering the writes.
impl Search<'_> {
    fn read_statements(&mut self, statements: &[Stmt], function: Option<Function>) {
        let tree = self.tree;
        for statement in statements {
            match (&statement.kind, function) {
                (&StmtKind::Declare(variable, Some(value)), _) => {
                    self.write_variable(variable, value, WriteKind::Other)
                }
                (&StmtKind::Return(Some(value)), Some(function)) => {
                    let data = &tree.functions[function];
                    let write = Write { path: Path::new(), source: Source::Expr(value), kind: WriteKind::Other };
                    self.demand_precise_parts(write.source, data.result, data.is_precise, &Path::new());
                    self.writes.entry(Holder::Result(function)).or_default().push(write);
                }
                _ => {}
            }
            let mut exprs = statement.kind.expressions();
            while let Some(expr) = exprs.pop() {
                if tree[expr].purity == Purity::Writing {
                    self.read_expr(expr);
                    exprs.extend(tree.exprs.operands(expr));
                }
            }
            for body in statement.kind.bodies() {
                self.read_statements(body, function);
            }
        }
    }

    fn read_expr(&mut self, expr: Expr) {
        let tree = self.tree;
        match tree[expr].kind {
            ExprKind::Assign(target, value) | ExprKind::Update { target, value, .. } => {
                self.write_place(target, Source::Expr(value));
            }
            ExprKind::Call(function, arguments) => {
                if self.reached.insert(function) {
                    self.unread.push(function);
                }
                for (&parameter, &argument) in tree.functions[function].parameters.iter().zip(&tree.exprs[arguments]) {
                    let direction = tree.variables[parameter].direction();
                    if direction != Direction::Out {
                        self.write_variable(parameter, argument, WriteKind::Argument);
                    }
                    if direction != Direction::In {
                        self.write_place(argument, Source::Output { call: expr, parameter });
                    }
                }
            }
            // The tree does not say which arguments of a built-in function are written.
            ExprKind::Intrinsic(_, arguments) => {
                for &argument in &tree.exprs[arguments] {
                    self.write_place(argument, Source::Expr(expr));
                }
            }
            _ => {}
        }
    }

    fn write_variable(&mut self, variable: Variable, value: Expr, kind: WriteKind) {
        let data = &self.tree.variables[variable];
        let write = Write { path: Path::new(), source: Source::Expr(value), kind };
        self.demand_precise_parts(write.source, data.ty, data.is_precise, &Path::new());
        self.writes.entry(Holder::Variable(variable)).or_default().push(write);
    }

    fn write_place(&mut self, target: Expr, source: Source) {
        let tree = self.tree;
        let mut path = Path::new();
        let mut is_precise = false;
        let mut place = target;
        loop {
            place = match tree[place].kind {
                ExprKind::Field(whole, index) => {
                    is_precise |= tree.types.fields(tree[whole].ty)[index as usize].is_precise;
                    path = prefixed(index, &path);
                    whole
                }
                ExprKind::Convert(whole) => {
                    path.clear();
                    whole
                }
                ExprKind::Index(whole, _)
                | ExprKind::Swizzle(whole, _)
                | ExprKind::MatrixSwizzle(whole, ..)
                | ExprKind::Dereference(whole)
                | ExprKind::Texel(whole, _)
                | ExprKind::Comma(_, whole)
                | ExprKind::Assign(whole, _)
                | ExprKind::Update { target: whole, .. } => whole,
                ExprKind::Variable(variable) => {
                    is_precise |= tree.variables[variable].is_precise;
                    let write = Write { path, source, kind: WriteKind::Other };
                    self.writes.entry(Holder::Variable(variable)).or_default().push(write);
                    break;
                }
                _ => break,
            };
        }
        self.demand_precise_parts(source, tree[target].ty, is_precise, &Path::new());
    }

    /// Demands the part of `source` at `path`, which is a `ty`, if it `is_precise`; otherwise its `precise` fields.
    fn demand_precise_parts(&mut self, source: Source, ty: Type, is_precise: bool, path: &Path) {
        let types = &self.tree.types;
        if !is_precise && !types.summary(ty).holds_precise {
            return;
        }
        if is_precise || path.len() == DEEPEST_PATH {
            return self.demand(source, path, Reach::AllCallers);
        }
        for (field, index) in types.fields(types.innermost(ty)).iter().zip(0..) {
            let mut inner = path.clone();
            inner.push(index);
            self.demand_precise_parts(source, field.ty, field.is_precise, &inner);
        }
    }
}

/// Following them backwards.
impl Search<'_> {
    fn demand(&mut self, source: Source, path: &[u32], reach: Reach) {
        let demand = (source, Path::from_slice(path), reach);
        if self.demanded.insert(demand.clone()) {
            self.pending.push(demand);
        }
    }

    fn follow_holder(&mut self, holder: Holder, path: &[u32], reach: Reach) {
        let writes = self.writes.remove(&holder).unwrap_or_default();
        for write in &writes {
            let overlaps = write.path.iter().zip(path).all(|(written, wanted)| written == wanted);
            if overlaps && (reach == Reach::AllCallers || write.kind != WriteKind::Argument) {
                self.demand(write.source, path.get(write.path.len()..).unwrap_or_default(), reach);
            }
        }
        self.writes.insert(holder, writes);
    }

    fn follow_call(&mut self, call: Expr, holder: Holder, path: &[u32], reach: Reach) {
        self.demand(Source::Holder(holder), path, Reach::ThisFunction);
        let ExprKind::Call(function, arguments) = self.tree[call].kind else { return };
        for (&parameter, &argument) in self.tree.functions[function].parameters.iter().zip(&self.tree.exprs[arguments])
        {
            if self.tree.variables[parameter].direction() != Direction::Out {
                self.demand(Source::Expr(argument), &[], reach);
            }
        }
    }

    fn follow_variable(&mut self, variable: Variable, path: &[u32], reach: Reach) {
        let reach = match self.tree.variables[variable].storage {
            Storage::Local | Storage::Parameter(_) => reach,
            Storage::Global(global) | Storage::Member(global, _)
                if self.tree.module.pointer_of(global).space == ir::Space::StorageBuffer =>
            {
                return;
            }
            // Any function may have written it, in any call.
            _ => Reach::AllCallers,
        };
        self.demand(Source::Holder(Holder::Variable(variable)), path, reach);
    }

    fn follow_expr(&mut self, expr: Expr, path: &[u32], reach: Reach) {
        let tree = self.tree;
        match tree[expr].kind {
            ExprKind::Variable(variable) => self.follow_variable(variable, path, reach),
            ExprKind::Call(function, _) => self.follow_call(expr, Holder::Result(function), path, reach),
            ExprKind::Field(whole, index) => self.demand(Source::Expr(whole), &prefixed(index, path), reach),
            ExprKind::Assign(_, value) | ExprKind::Comma(_, value) => self.demand(Source::Expr(value), path, reach),
            ExprKind::Index(whole, index) => {
                self.demand(Source::Expr(whole), path, reach);
                self.demand(Source::Expr(index), &[], reach);
            }
            ExprKind::Construct(parts)
                if let (Type::Struct(_), [field, rest @ ..]) = (tree[expr].ty, path)
                    && let Some(&part) = tree.exprs[parts].get(*field as usize) =>
            {
                self.demand(Source::Expr(part), rest, reach);
            }
            ExprKind::Dereference(_) => {}
            _ => {
                self.marks[expr] = true;
                for operand in tree.exprs.operands(expr) {
                    self.demand(Source::Expr(operand), &[], reach);
                }
            }
        }
    }
}
