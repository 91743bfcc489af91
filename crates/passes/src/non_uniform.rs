//! Marks the index of a resource as non-uniform if any value that it is made from is so marked. Drivers look only at
//! the index itself, and without the mark may give one invocation's resource to all.
//!
//! ```text
//! %i = add non_uniform(%base), 1; element @maps, %i      =>      element @maps, non_uniform(%i)
//! ```
//!
//! A variable counts as non-uniform everywhere if it is anywhere. A needless mark only costs time.

use base::{HashMap, HashSet, Result};
use ir::{Function, FunctionId, Global, Inst, Module, Op, Rewrite, Scan, Space, Value};
use smallvec::SmallVec;

/// Costs one look at each function where the shader has no marks.
pub fn spread_non_uniform(module: &mut Module) -> Result<()> {
    let has_marks = |function: &Function| function.may_hold(|op| op == Op::NonUniform);
    if !module.functions.values().any(has_marks) {
        return Ok(());
    }
    let has_unmarked =
        |function: &Function| function.walk().any(|inst| unmarked_index(module, function, inst).is_some());
    let candidates: Vec<FunctionId> = module
        .functions
        .handles()
        .filter(|&id| has_unmarked(&module.functions[id]))
        .collect();
    if candidates.is_empty() {
        return Ok(());
    }
    let varying = Flows::of(module).reached();
    for id in candidates {
        module.edit(id, |b| {
            b.rewrite_only(
                |op| op == Op::Element,
                |b, inst| {
                    if let Some(index) = unmarked_index(b.module, b.function, inst)
                        && varying.contains(&Node::of(id, index))
                    {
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

/// Something that holds a value. A pointer stands both for where it points and for what is there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Value(FunctionId, Value),
    Global(Global),
    Result(FunctionId),
}

impl Node {
    fn of(function: FunctionId, value: Value) -> Self {
        value.as_global().map_or(Self::Value(function, value), Self::Global)
    }
}

/// Where values go, across the whole module.
#[derive(Default)]
struct Flows {
    /// What each node goes into.
    targets: HashMap<Node, SmallVec<[Node; 2]>>,
    /// The results of the `NonUniform` operations.
    marks: Vec<Node>,
}

impl Flows {
    fn of(module: &Module) -> Self {
        let mut flows = Self::default();
        for (id, function) in module.functions.iter() {
            for inst in function.walk() {
                flows.note(module, id, inst);
            }
        }
        flows
    }

    fn add(&mut self, from: Node, to: Node) {
        if !matches!(from, Node::Value(_, Value::Const(_))) {
            self.targets.entry(from).or_default().push(to);
        }
    }

    fn note(&mut self, module: &Module, id: FunctionId, inst: Inst) {
        let function = &module.functions[id];
        let operands = function.operands(inst);
        let node = |value| Node::of(id, value);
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
            (Op::Return, &[value]) => self.add(node(value), Node::Result(id)),
            (Op::Call(callee), _) => {
                self.add(Node::Result(callee), node(inst.into()));
                for (index, &argument) in (0..).zip(operands) {
                    let parameter = Node::Value(callee, Value::Parameter(index));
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

    /// All that some mark goes into.
    fn reached(self) -> HashSet<Node> {
        let mut reached = HashSet::default();
        let mut pending = self.marks;
        while let Some(node) = pending.pop() {
            if reached.insert(node) {
                pending.extend(self.targets.get(&node).into_iter().flatten());
            }
        }
        reached
    }
}
