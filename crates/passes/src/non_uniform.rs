//! Marks the index of a resource as non-uniform if any value that it is made from is so marked. Drivers look only at
//! the index itself, and without the mark may give one invocation's resource to all.
//!
//! ```text
//! %i = add non_uniform(%base), 1; element @maps, %i      =>      element @maps, non_uniform(%i)
//! ```
//!
//! A variable counts as non-uniform everywhere if it is anywhere. A needless mark only costs time.

use base::{Arena, Handle, HashSet, Result, SideTable};
use ir::{Function, FunctionId, Inst, Module, Op, Rewrite, Scan, Space, Value};

/// Costs one look at each function where the shader has no marks.
pub fn spread_non_uniform(module: &mut Module) -> Result<()> {
    let has_marks = |function: &Function| function.may_hold(|op| matches!(op, Op::NonUniform));
    if !module.functions.values().any(has_marks) {
        return Ok(());
    }
    let mut candidates = Vec::new();
    for (id, function) in module.functions.iter() {
        candidates.extend(
            function
                .walk()
                .filter_map(|inst| Some((id, inst, unmarked_index(module, function, inst)?))),
        );
    }
    if candidates.is_empty() {
        return Ok(());
    }
    let nodes = Nodes::of(module);
    let is_varying = Flows::of(module, &nodes).reached();
    candidates.retain(|&(id, _, index)| is_varying[nodes.value(id, index) as usize]);
    for of_function in candidates.chunk_by(|left, right| left.0 == right.0) {
        let picks: HashSet<Inst> = of_function.iter().map(|&(_, inst, _)| inst).collect();
        module.edit(of_function[0].0, |b| {
            b.rewrite_only(
                |op| matches!(op, Op::Element),
                |b, inst| {
                    if picks.contains(&inst) {
                        let index = b.function.operands(inst)[1];
                        b.function.operands_mut(inst)[1] = b.op(Op::NonUniform, &[index]);
                    }
                    Ok(Rewrite::Keep)
                },
            )
        })?;
    }
    Ok(())
}

/// If `inst` picks from an array of resources at run time, and by an index that has no mark, that index.
fn unmarked_index(module: &Module, function: &Function, inst: Inst) -> Option<Value> {
    let (Op::Element, &[array, index]) = function.definition(inst.into())? else { return None };
    if index.as_const().is_some() || matches!(function.definition(index), Some((Op::NonUniform, _))) {
        return None;
    }
    let pointer = module.types.as_pointer(module.type_of(function, array))?;
    let is_of_buffers = pointer
        .layout
        .is_some_and(|layout| matches!(module.layouts[layout], ir::LayoutData::Buffers(_)));
    (is_of_buffers || pointer.space == Space::UniformConstant).then_some(index)
}

/// The number of something that holds a value: a global, a function's result, or one of its parameters, locals and
/// instructions. A pointer stands both for where it points and for what is there.
type Node = u32;

/// All constants, which nothing goes into.
const CONSTANTS: Node = 0;

/// Numbers the nodes.
struct Nodes {
    /// For each function, the nodes of its result, which its parameters follow, its first local and its first instruction.
    starts: SideTable<FunctionId, [u32; 3]>,
    count: usize,
}

impl Nodes {
    fn of(module: &Module) -> Self {
        let mut starts = SideTable::with_len(module.functions.len());
        let mut count = 1 + module.globals.bound();
        for (id, function) in module.functions.iter() {
            let first_local = count + 1 + function.parameters.len();
            let first_inst = first_local + function.locals.len();
            starts[id] = [count, first_local, first_inst].map(|it| it as Node);
            count = first_inst + function.insts.len();
        }
        Self { starts, count }
    }

    fn result(&self, function: FunctionId) -> Node {
        self.starts[function][0]
    }

    fn value(&self, function: FunctionId, value: Value) -> Node {
        let [result, first_local, first_inst] = self.starts[function];
        match value {
            Value::Const(_) => CONSTANTS,
            Value::Global(global) => 1 + global.index() as Node,
            Value::Parameter(index) => result + 1 + index,
            Value::Local(local) => first_local + local.index() as Node,
            Value::Inst(inst) => first_inst + inst.index() as Node,
        }
    }
}

base::handle! {
    struct Edge;
}

/// Where values go, across the whole module.
struct Flows<'a> {
    nodes: &'a Nodes,
    /// The head of the list of what each node goes into.
    last_edges: Vec<Option<Edge>>,
    /// A target, and the next in the list.
    edges: Arena<Edge, (Node, Option<Edge>)>,
    /// The results of the `NonUniform` operations.
    marks: Vec<Node>,
}

impl<'a> Flows<'a> {
    fn of(module: &Module, nodes: &'a Nodes) -> Self {
        let mut flows = Self { nodes, last_edges: vec![None; nodes.count], edges: Arena::default(), marks: Vec::new() };
        for (id, function) in module.functions.iter() {
            for inst in function.walk() {
                flows.note(module, id, inst);
            }
        }
        flows
    }

    fn add(&mut self, from: Node, to: Node) {
        if from != CONSTANTS {
            let last = &mut self.last_edges[from as usize];
            *last = Some(self.edges.push((to, *last)));
        }
    }

    fn note(&mut self, module: &Module, id: FunctionId, inst: Inst) {
        let function = &module.functions[id];
        let operands = function.operands(inst);
        let nodes = self.nodes;
        let node = |value| nodes.value(id, value);
        let own_variable = |pointer| {
            let space = module.types.as_pointer(module.type_of(function, pointer))?.space;
            matches!(space, Space::Function | Space::Private).then(|| node(function.root(pointer)))
        };
        match (function[inst].op, operands) {
            (Op::NonUniform, _) => self.marks.push(node(inst.into())),
            (Op::Store, &[pointer, value]) => {
                if let Some(variable) = own_variable(pointer) {
                    self.add(node(value), variable);
                }
            }
            (Op::Return, &[value]) => self.add(node(value), nodes.result(id)),
            (Op::Call(callee), _) => {
                self.add(nodes.result(callee), node(inst.into()));
                for (index, &argument) in (0..).zip(operands) {
                    let parameter = nodes.value(callee, Value::Parameter(index));
                    self.add(node(argument), parameter);
                    if let Some(variable) = own_variable(argument) {
                        self.add(parameter, variable);
                    }
                }
            }
            // Taking one invocation's value for all is how a shader makes an index uniform again.
            (Op::BroadcastFirst | Op::Broadcast | Op::Subgroup(_, Scan::Reduce), _) => {}
            _ => {
                for &operand in operands {
                    self.add(node(operand), node(inst.into()));
                }
            }
        }
    }

    /// For each node, whether some mark goes into it.
    fn reached(self) -> Vec<bool> {
        let mut reached = vec![false; self.nodes.count];
        let mut pending = self.marks;
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut reached[node as usize], true) {
                let edges = std::iter::successors(self.last_edges[node as usize], |&edge| self.edges[edge].1);
                pending.extend(edges.map(|edge| self.edges[edge].0));
            }
        }
        reached
    }
}
