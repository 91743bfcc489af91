//! Turns variable pointers into indices, which every target can keep in a variable.
//!
//! A pointer that a select or a phi picks is one of a few paths from a variable. What varies is which path, and its
//! indices.
//!
//! ```text
//! %p = select %c, element(@a, %i), element(@b, %j)          %k = select %c, %i, %j
//! store %p, %x                                        =>    if %c { store element(@a, %k), %x } else { .. @b .. }
//! ```

use base::{Diagnostic, HashMap, Result, limits};
use ir::{Builder, Function, Inst, Module, Op, Operands, Rewrite, Scalar, Space, Type, Value};

/// A variable, a parameter or null, and the [`Op::Member`]s and [`Op::Element`]s from there on.
#[derive(Clone, PartialEq, Eq)]
struct Path {
    root: Value,
    steps: Vec<Op>,
}

impl Path {
    fn is_null(&self) -> bool {
        self.root.as_const().is_some()
    }

    fn index_count(&self) -> usize {
        self.steps.iter().filter(|&&step| step == Op::Element).count()
    }
}

/// What stands for a pointer at run time: the number of its path, then that path's indices from the last to the first.
type Parts = Operands;

/// What becomes of the instructions that compare pointers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comparisons {
    /// They stay, and so does their use of the buffers.
    Kept,
    /// They compare the indices, for a target that has no pointers to compare.
    Resolved,
}

/// A function in which some pointer cannot be traced is left as it is, unless it steps from one in a buffer.
pub fn resolve_variable_pointers(module: &mut Module, comparisons: Comparisons) -> Result<()> {
    let has_null = module.constants().any(|constant| is_variable(module, module[constant].ty));
    // A null pointer has no variable through which a comparison could go.
    let comparisons = if has_null { Comparisons::Resolved } else { comparisons };
    gather_pointers(module, has_null)?;
    for id in module.functions.handles() {
        let function = &module.functions[id];
        let keeps_pointer = |local: &ir::LocalData| is_variable(module, module.types.pointee(local.ty));
        let makes_pointer =
            |data: &ir::InstData| matches!(data.op, Op::Select | Op::Raw(_)) && is_variable(module, data.ty);
        let compares =
            || comparisons == Comparisons::Resolved && function.may_hold(|op| comparison(module, op).is_some());
        if !function.locals.values().any(keeps_pointer) && !function.insts.values().any(makes_pointer) && !compares() {
            continue;
        }
        match Paths::find(module, function) {
            Some(paths) => module.edit(id, |b| Resolver::new(b, paths).run(b, comparisons))?,
            None => {
                if let Some(step) = function.walk().find(|&inst| is_unresolved_step(module, function, inst)) {
                    let what = "stepping from a pointer whose array is not known";
                    return Err(Diagnostic::unsupported(function.spans[step], what));
                }
            }
        }
    }
    Ok(())
}

/// The paths of a pointer are known only within one function, and only through its locals. So this inlines the functions
/// that hand pointers out or need to know the paths of those that they are given, and makes locals of the globals that
/// hold pointers.
fn gather_pointers(module: &mut Module, has_null: bool) -> Result<()> {
    let is_holder = |module: &Module, ty: Type| is_variable(module, module.types.pointee(ty));
    let holders: Vec<_> = module
        .globals
        .handles()
        .filter(|&it| is_holder(module, module.globals[it].ty))
        .collect();
    let must_inline = |module: &Module, id: ir::FunctionId| {
        let function = &module.functions[id];
        let takes = |test: &dyn Fn(&Module, Type) -> bool| function.parameters.iter().any(|it| test(module, it.ty));
        let steps = || function.may_hold(|op| raw_operation(module, op) == Some(spirv::Op::PtrAccessChain));
        let uses_holder = || {
            let used = module.globals_used([id]);
            holders.iter().any(|&global| used[global])
        };
        is_variable(module, function.result)
            || takes(&is_holder)
            || takes(&is_variable) && (has_null || steps())
            || !holders.is_empty() && uses_holder()
    };
    if module.functions.handles().any(|id| must_inline(module, id)) {
        crate::inline_calls(module, must_inline)?;
        crate::localize(module, |module, data| is_holder(module, data.ty))?;
    }
    Ok(())
}

/// Whether SPIR-V lets a pointer of this type vary.
fn is_variable(module: &Module, ty: Type) -> bool {
    module
        .types
        .as_pointer(ty)
        .is_some_and(|pointer| matches!(pointer.space, Space::StorageBuffer | Space::Workgroup))
}

fn raw_operation(module: &Module, op: Op) -> Option<spirv::Op> {
    let Op::Raw(raw) = op else { return None };
    module.raws[raw].core()
}

/// What `op` does with the parts of two pointers, if it compares them.
fn comparison(module: &Module, op: Op) -> Option<Op> {
    match raw_operation(module, op)? {
        spirv::Op::PtrEqual => Some(Op::Equal),
        spirv::Op::PtrNotEqual => Some(Op::NotEqual),
        spirv::Op::PtrDiff => Some(Op::Sub),
        _ => None,
    }
}

/// Whether `inst` steps to a neighbour in a buffer. That cannot travel on as it is, since the IR's pointers have no
/// strides.
fn is_unresolved_step(module: &Module, function: &Function, inst: Inst) -> bool {
    raw_operation(module, function[inst].op) == Some(spirv::Op::PtrAccessChain)
        && module
            .types
            .as_pointer(function[inst].ty)
            .is_some_and(|pointer| pointer.layout.is_some())
}

/// The paths that each pointer of a function may be, and that each local may hold.
#[derive(Default)]
struct Paths {
    all: Vec<Path>,
    /// Positions in `all`.
    possible: HashMap<Value, Vec<usize>>,
}

impl Paths {
    /// More would take more code than anybody means.
    const MOST: usize = 1024;

    /// None if some pointer comes from elsewhere: a call, or memory other than a local.
    fn find(module: &Module, function: &Function) -> Option<Self> {
        let mut paths = Self::default();
        // A phi at the head of a loop is read before its later values are seen.
        let mut has_grown = true;
        while has_grown {
            has_grown = false;
            for inst in function.walk() {
                has_grown |= paths.visit(module, function, inst)?;
            }
        }
        paths.possible.values().all(|possible| !possible.is_empty()).then_some(paths)
    }

    /// Says whether it learnt anything.
    fn visit(&mut self, module: &Module, function: &Function, inst: Inst) -> Option<bool> {
        let op = function[inst].op;
        let operands = function.operands(inst);
        let is_pointer = |value: Value| is_variable(module, module.type_of(function, value));
        // A pointer to a variable that holds a pointer.
        let is_holder = |value: Value| is_variable(module, module.types.pointee(module.type_of(function, value)));
        let (target, found) = match (op, operands) {
            (Op::Store, &[local @ Value::Local(_), value]) if is_pointer(value) => (local, self.of(value)?),
            (Op::Load, &[local @ Value::Local(_)]) if is_holder(local) => (inst.into(), self.of(local)?),
            _ if operands.iter().any(|&operand| is_holder(operand)) => return None,
            _ if !is_pointer(inst.into()) => {
                // What is only compared has a path too.
                if comparison(module, op).is_some() {
                    for &operand in operands.iter().filter(|&&operand| is_pointer(operand)) {
                        self.of(operand)?;
                    }
                }
                return Some(false);
            }
            (Op::Select, &[_, accept, reject]) => (inst.into(), [self.of(accept)?, self.of(reject)?].concat()),
            (Op::NonUniform, &[inner]) => (inst.into(), self.of(inner)?),
            (Op::Member(_) | Op::Element, &[base, ..]) => {
                let mut longer = Vec::new();
                for path in self.of(base)? {
                    let mut path = self.all[path].clone();
                    path.steps.push(op);
                    longer.push(self.intern(path)?);
                }
                (inst.into(), longer)
            }
            (_, &[base, _]) if raw_operation(module, op) == Some(spirv::Op::PtrAccessChain) => {
                let found = self.of(base)?;
                let can_step = |path: &Path| path.is_null() || path.steps.last() == Some(&Op::Element);
                if !found.iter().all(|&path| can_step(&self.all[path])) {
                    return None;
                }
                (inst.into(), found)
            }
            _ => return None,
        };
        let known = self.possible.entry(target).or_default();
        let count = known.len();
        known.extend(found);
        known.sort();
        known.dedup();
        Some(known.len() > count)
    }

    /// The paths that are known so far for a pointer, or for a local that holds one.
    fn of(&mut self, value: Value) -> Option<Vec<usize>> {
        match value {
            Value::Const(_) | Value::Global(_) | Value::Parameter(_) => {
                Some(vec![self.intern(Path { root: value, steps: Vec::new() })?])
            }
            Value::Inst(_) | Value::Local(_) => Some(self.possible.entry(value).or_default().clone()),
        }
    }

    /// The position of `path` in `all`; `None` if there are too many.
    fn intern(&mut self, path: Path) -> Option<usize> {
        let known = self.all.iter().position(|other| *other == path);
        if known.is_some() || self.all.len() == Self::MOST {
            return known;
        }
        self.all.push(path);
        Some(self.all.len() - 1)
    }
}

/// Replaces each pointer that varies by its [`Parts`], and each use of one by a switch over its paths.
struct Resolver {
    paths: Paths,
    /// How many [`Parts`] every pointer has.
    width: usize,
    /// For a pointer its parts, and for a local the variables that hold them.
    parts: HashMap<Value, Parts>,
}

impl Resolver {
    fn new(b: &mut Builder<'_>, paths: Paths) -> Self {
        let width = 1 + paths.all.iter().map(Path::index_count).max().unwrap_or(0).max(1);
        let mut parts = HashMap::default();
        for local in b
            .function
            .locals
            .handles()
            .filter(|&local| paths.possible.contains_key(&local.into()))
        {
            parts.insert(local.into(), (0..width).map(|_| b.local("", Type::U32).into()).collect());
        }
        Self { paths, width, parts }
    }

    fn run(mut self, b: &mut Builder<'_>, comparisons: Comparisons) -> Result<()> {
        b.rewrite(|b, inst| {
            let operands = b.function.copy_operands(inst);
            let varies = operands.iter().any(|operand| self.parts.contains_key(operand));
            if is_variable(b.module, b.function[inst].ty) {
                if !varies && matches!(b.function[inst].op, Op::Member(_) | Op::Element | Op::NonUniform) {
                    return Ok(Rewrite::Keep);
                }
                let parts = self.compute(b, inst, &operands);
                self.parts.insert(inst.into(), parts);
                return Ok(Rewrite::Remove);
            }
            if comparisons == Comparisons::Resolved
                && let Some(result) = self.compare(b, inst, &operands)
            {
                return Ok(Rewrite::Replace(result));
            }
            if !varies {
                return Ok(Rewrite::Keep);
            }
            if let (Op::Store, &[local @ Value::Local(_), value]) = (b.function[inst].op, &operands[..]) {
                for (part, &place) in self.parts_of(b, value).into_iter().zip(&self.parts[&local]) {
                    b.store(place, part);
                }
                return Ok(Rewrite::Remove);
            }
            let ty = b.function[inst].ty;
            if ty == Type::VOID {
                self.use_pointers(b, inst, operands, None)?;
                return Ok(Rewrite::Remove);
            }
            let result = b.local("", ty).into();
            self.use_pointers(b, inst, operands, Some(result))?;
            Ok(Rewrite::Replace(b.op(Op::Load, &[result])))
        })
    }

    fn possible(&mut self, pointer: Value) -> Vec<usize> {
        self.paths.of(pointer).unwrap_or_default()
    }

    /// The result of `inst`, if it compares pointers that start from globals. Two parameters may be one place.
    fn compare(&mut self, b: &mut Builder<'_>, inst: Inst, operands: &[Value]) -> Option<Value> {
        let op = comparison(b.module, b.function[inst].op)?;
        let &[left, right] = operands else { return None };
        for pointer in [left, right] {
            if !is_variable(b.module, b.type_of(pointer)) {
                return None;
            }
            let possible = self.possible(pointer);
            if possible.is_empty()
                || possible
                    .iter()
                    .any(|&path| matches!(self.paths.all[path].root, Value::Parameter(_)))
            {
                return None;
            }
        }
        let left = self.parts_of(b, left);
        let right = self.parts_of(b, right);
        if op == Op::Sub {
            // Both point into one array.
            let distance = b.op(op, &[*left.get(1)?, *right.get(1)?]);
            let distance = b.convert(distance, Scalar::I32);
            return Some(b.convert(distance, b.function[inst].ty.scalar()?));
        }
        let tests: Operands = left
            .into_iter()
            .zip(right)
            .map(|(left, right)| b.op(op, &[left, right]))
            .collect();
        let join = if op == Op::Equal { Op::And } else { Op::Or };
        tests.into_iter().reduce(|all, test| b.op(join, &[all, test]))
    }

    /// The parts of the pointer that `inst` gives.
    fn compute(&mut self, b: &mut Builder<'_>, inst: Inst, operands: &[Value]) -> Parts {
        match b.function[inst].op {
            Op::Load => self.parts[&operands[0]].iter().map(|&place| b.load(place)).collect(),
            Op::Select => {
                let accept = self.parts_of(b, operands[1]);
                let reject = self.parts_of(b, operands[2]);
                accept
                    .into_iter()
                    .zip(reject)
                    .map(|(accept, reject)| b.select(operands[0], accept, reject))
                    .collect()
            }
            Op::NonUniform => self.parts_of(b, operands[0]),
            step @ (Op::Member(_) | Op::Element) => {
                let mut parts = self.parts_of(b, operands[0]);
                parts[0] = self.extend(b, operands[0], parts[0], step);
                if step == Op::Element {
                    parts.insert(1, b.convert(operands[1], Scalar::U32));
                    parts.truncate(self.width);
                }
                parts
            }
            // `OpPtrAccessChain` moves the last index.
            _ => {
                let mut parts = self.parts_of(b, operands[0]);
                let distance = b.convert(operands[1], Scalar::U32);
                parts[1] = b.op(Op::Add, &[parts[1], distance]);
                parts
            }
        }
    }

    /// The number of the path that goes one `step` further than that of `base`, whose number is `old`.
    fn extend(&mut self, b: &mut Builder<'_>, base: Value, old: Value, step: Op) -> Value {
        let mut new = None;
        for number in self.possible(base) {
            let mut path = self.paths.all[number].clone();
            path.steps.push(step);
            let longer = b.number(self.paths.intern(path).unwrap_or(0) as u32);
            new = Some(match new {
                None => longer,
                Some(other) => {
                    let is_this = b.equals_any(old, [number as u64]);
                    b.select(is_this, longer, other)
                }
            });
        }
        new.unwrap_or(old)
    }

    /// The parts of any pointer. One that does not vary has a single path, whose indices are read off its definition.
    fn parts_of(&mut self, b: &mut Builder<'_>, mut pointer: Value) -> Parts {
        if let Some(parts) = self.parts.get(&pointer) {
            return parts.clone();
        }
        let mut parts = Parts::from_slice(&[b.number(self.possible(pointer)[0] as u32)]);
        while let Some((op, operands)) = b.function.definition(pointer) {
            let base = operands[0];
            let index = operands[operands.len() - 1];
            if op == Op::Element {
                parts.push(b.convert(index, Scalar::U32));
            }
            pointer = base;
        }
        parts.resize(self.width, b.number(0u32));
        parts
    }

    /// Emits `inst` once for each path that its operands may be.
    fn use_pointers(
        &mut self,
        b: &mut Builder<'_>,
        inst: Inst,
        operands: Operands,
        result: Option<Value>,
    ) -> Result<()> {
        let Some(at) = operands.iter().position(|operand| self.parts.contains_key(operand)) else {
            let data = b.function[inst];
            let copy = b.push(data.op, data.ty, &operands);
            b.function[copy].attributes = data.attributes;
            if let Some(result) = result {
                b.op(Op::Store, &[result, copy.into()]);
            }
            return limits::FUNCTION_SIZE.check(b.function.insts.len(), b.span);
        };
        let parts = self.parts[&operands[at]].clone();
        let mut possible = self.possible(operands[at]);
        // Going through a null pointer is undefined.
        possible.retain(|&path| !self.paths.all[path].is_null());
        if possible.is_empty() {
            return Ok(());
        }
        let mut cases = Vec::new();
        for &number in &possible {
            let mut operands = operands.clone();
            if possible.len() == 1 {
                operands[at] = follow(b, &self.paths.all[number], &parts);
                return self.use_pointers(b, inst, operands, result);
            }
            b.begin_block();
            operands[at] = follow(b, &self.paths.all[number], &parts);
            self.use_pointers(b, inst, operands, result)?;
            let is_default = cases.len() + 1 == possible.len();
            let values = if is_default {
                Default::default()
            } else {
                [number as u64].into_iter().collect()
            };
            cases.push(ir::Case { values, is_default, body: b.end_block(), falls_through: false });
        }
        let switch = b.reserve();
        b.finish_switch(switch, parts[0], cases);
        Ok(())
    }
}

/// Emits the pointer that `path` gives with the indices among `parts`.
fn follow(b: &mut Builder<'_>, path: &Path, parts: &[Value]) -> Value {
    let mut pointer = path.root;
    let mut left = path.index_count();
    for &step in &path.steps {
        if step == Op::Element {
            pointer = b.element(pointer, parts[left]);
            left -= 1;
        } else {
            pointer = b.op(step, &[pointer]);
        }
    }
    pointer
}
