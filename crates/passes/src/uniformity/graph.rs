//! The graph of what depends on what in one function, and the summary that its callers use.

use base::{HashMap, Severity, SideTable, Span};
use ir::{Access, Atomic, Block, BuiltIn, Effect, Function, FunctionId, Global, Inst, Module, Op, Scan, Space, Value};

use super::{Findings, Requirement, Requirements, Rule, Violation};

type Node = usize;
/// Differs between any invocations.
const VARYING: Node = 0;
/// Differs only between subgroups.
const PER_SUBGROUP: Node = 1;
/// The control flow in which the function is called. Two nodes for each parameter follow: its value and its pointee.
const START: Node = 2;

/// A requirement, with the operation that it comes from.
#[derive(Clone, Copy)]
struct Demand {
    node: Node,
    requirement: Requirement,
    origin: Span,
}

/// A function as its callers see it, in terms of the nodes that it starts with.
#[derive(Clone, Default)]
pub struct Summary {
    demands: Vec<Demand>,
    /// What its result depends on.
    result: Vec<Node>,
    /// What each pointer parameter's memory depends on afterwards.
    written: Vec<Vec<Node>>,
}

/// Adds the requirements that fail in a function to `findings`. `summaries` has those of its callees.
pub fn summarize(
    module: &Module,
    id: FunctionId,
    requirements: &Requirements,
    summaries: &SideTable<FunctionId, Summary>,
    findings: &mut Findings,
) -> Summary {
    let function = &module.functions[id];
    let mut graph = Graph::new(module, function, id, requirements, summaries);
    if graph.block(function.body, START).is_some() {
        graph.leave(START);
    }
    graph.summarize(findings)
}

/// A loop or switch, or the function, with the nodes at which control leaves it.
struct Target {
    construct: Option<Inst>,
    /// The places in memory that it may write. The states that meet at its exits hold only these, in this order.
    variables: Vec<usize>,
    /// What those places hold where it is left, and where it is continued; `None` until that has been seen.
    breaks: Option<Vec<Node>>,
    continues: Option<Vec<Node>>,
    /// The control flow of every `continue`.
    continued: Node,
}

/// The graph of one function, and the state of the walk that builds it.
struct Graph<'a> {
    module: &'a Module,
    function: &'a Function,
    id: FunctionId,
    requirements: &'a Requirements,
    summaries: &'a SideTable<FunctionId, Summary>,
    /// How many there are.
    nodes: usize,
    /// From a node to one that it depends on.
    edges: Vec<(Node, Node)>,
    values: SideTable<Inst, Node>,
    /// What each parameter's pointee, and then each local, holds now.
    memory: Vec<Node>,
    targets: Vec<Target>,
    /// The outermost of `targets` that an exit has named since the innermost construct began.
    escape: usize,
    /// The node of the function's result. Those before it are the ones that a caller supplies.
    result: Node,
    /// Each with the operation or call in this function that makes it.
    demands: Vec<(Demand, Span)>,
    shared_loads: Vec<Inst>,
}

const NO_ESCAPE: usize = usize::MAX;

/// Where an exit leads in its target.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Break,
    Continue,
}

impl<'a> Graph<'a> {
    fn new(
        module: &'a Module,
        function: &'a Function,
        id: FunctionId,
        requirements: &'a Requirements,
        summaries: &'a SideTable<FunctionId, Summary>,
    ) -> Self {
        let parameters = function.parameters.len();
        let result = START + 1 + 2 * parameters;
        let memory = (0..parameters)
            .map(|index| START + 2 + 2 * index)
            .chain(function.locals.values().map(|_| START));
        Self {
            module,
            function,
            id,
            requirements,
            summaries,
            nodes: result + 1,
            edges: Vec::new(),
            values: SideTable::with_len(function.insts.len()),
            memory: memory.collect(),
            targets: vec![Target {
                construct: None,
                variables: (0..parameters).collect(),
                breaks: None,
                continues: None,
                continued: result,
            }],
            escape: NO_ESCAPE,
            result,
            demands: Vec::new(),
            shared_loads: Vec::new(),
        }
    }

    fn node(&mut self) -> Node {
        self.nodes += 1;
        self.nodes - 1
    }

    /// A node that depends on both.
    fn join(&mut self, a: Node, b: Node) -> Node {
        if a == b {
            return a;
        }
        let node = self.node();
        self.edges.extend([(node, a), (node, b)]);
        node
    }

    /// The node of `value`. A constant is as uniform as the `control` flow that it is used in.
    fn value(&self, value: Value, control: Node) -> Node {
        match value {
            Value::Inst(inst) => self.values[inst],
            Value::Parameter(index) => START + 1 + 2 * index as usize,
            _ => control,
        }
    }

    /// The place in `memory` of the variable that `pointer` points into, if it is in the function address space.
    fn variable(&self, pointer: Value) -> Option<usize> {
        match self.function.root(pointer) {
            Value::Local(local) => Some(self.function.parameters.len() + base::Handle::index(local)),
            Value::Parameter(index) => {
                let pointer = self.module.types.as_pointer(self.function.parameters[index as usize].ty)?;
                (pointer.space == Space::Function).then_some(index as usize)
            }
            _ => None,
        }
    }

    /// The node of what `pointer` points to.
    fn contents(&self, pointer: Value) -> Node {
        match (self.variable(pointer), self.function.root(pointer)) {
            (Some(variable), _) => self.memory[variable],
            (None, Value::Global(global)) => self.global_contents(global),
            (None, Value::Parameter(index)) => self.memory[index as usize],
            _ => START,
        }
    }

    fn global_contents(&self, global: Global) -> Node {
        let data = &self.module.globals[global];
        let entry = self.module.entry_points.iter().find(|entry| entry.function == self.id);
        let is_compute = entry.is_some_and(|entry| entry.stage.has_workgroups());
        match (self.module.pointer_of(global).space, data.io.built_in) {
            // WGSL hands inputs to the entry point alone. Other functions see a private copy.
            (Space::Input, _) if entry.is_none() => VARYING,
            (_, Some(BuiltIn::WorkgroupId | BuiltIn::NumWorkgroups | BuiltIn::NumSubgroups)) => START,
            (_, Some(BuiltIn::SubgroupSize)) if is_compute => START,
            (_, Some(BuiltIn::SubgroupSize | BuiltIn::SubgroupId)) => PER_SUBGROUP,
            (Space::Uniform | Space::PushConstant | Space::UniformConstant, _) => START,
            (Space::StorageBuffer, _) if data.access.contains(Access::READ_ONLY) => START,
            _ => VARYING,
        }
    }

    /// Adds the present state of memory to those that meet at one exit of the target `at`.
    fn merge(&mut self, at: usize, others: Option<Vec<Node>>) -> Option<Vec<Node>> {
        let mut state = self.state(at);
        for (node, other) in state.iter_mut().zip(others.into_iter().flatten()) {
            *node = self.join(other, *node);
        }
        Some(state)
    }

    fn state(&self, at: usize) -> Vec<Node> {
        self.targets[at]
            .variables
            .iter()
            .map(|&variable| self.memory[variable])
            .collect()
    }

    fn restore(&mut self, at: usize, state: &[Node]) {
        for (&variable, &node) in self.targets[at].variables.iter().zip(state) {
            self.memory[variable] = node;
        }
    }

    /// Makes `construct` the innermost target, and gives its number.
    fn enter(&mut self, construct: Inst, continued: Node) -> usize {
        let function = self.function;
        let mut variables = Vec::new();
        let mut pending = vec![construct];
        while let Some(inst) = pending.pop() {
            if matches!(function[inst].op, Op::Store | Op::Call(_)) {
                variables.extend(function.operands(inst).iter().filter_map(|&operand| self.variable(operand)));
            }
            for block in function.children(inst) {
                pending.extend(&function[block]);
            }
        }
        variables.sort_unstable();
        variables.dedup();
        self.targets
            .push(Target { construct: Some(construct), variables, breaks: None, continues: None, continued });
        self.targets.len() - 1
    }

    /// Notes a return from the function.
    fn leave(&mut self, control: Node) {
        self.edges.push((self.result, control));
        let earlier = self.targets[0].breaks.take();
        self.targets[0].breaks = self.merge(0, earlier);
        self.escape = 0;
    }

    /// Notes an exit from `construct`, or with `None` from the innermost.
    fn exit(&mut self, construct: Option<Inst>, exit: Exit, control: Node) {
        let is_named = |target: &Target| construct.is_none() || target.construct == construct;
        let at = self.targets.iter().rposition(is_named).unwrap_or(0);
        self.escape = self.escape.min(at);
        if exit == Exit::Continue {
            self.edges.push((self.targets[at].continued, control));
            let earlier = self.targets[at].continues.take();
            self.targets[at].continues = self.merge(at, earlier);
        } else {
            let earlier = self.targets[at].breaks.take();
            self.targets[at].breaks = self.merge(at, earlier);
        }
    }

    /// Gives the control flow at the end of `block`, if that can be reached.
    fn block(&mut self, block: Block, control: Node) -> Option<Node> {
        let (control, goes_on) = self.run(block, control);
        goes_on.then_some(control)
    }

    /// Gives the last control flow in `block`, and whether its end can be reached.
    fn run(&mut self, block: Block, mut control: Node) -> (Node, bool) {
        for &inst in &self.function[block] {
            let first = self
                .function
                .operands(inst)
                .first()
                .map_or(control, |&operand| self.value(operand, control));
            let mut goes_on = true;
            match self.function[inst].op {
                Op::If { .. } | Op::Switch(_) | Op::Scope(_) => (control, goes_on) = self.branch(inst, first, control),
                Op::Loop { body, continuing } => (control, goes_on) = self.repeat(inst, body, continuing, control),
                Op::BreakIf => {
                    self.exit(None, Exit::Break, control);
                    control = self.join(control, first);
                }
                Op::Break(target) => {
                    self.exit(Some(target), Exit::Break, control);
                    goes_on = false;
                }
                Op::Continue(target) => {
                    self.exit(Some(target), Exit::Continue, control);
                    goes_on = false;
                }
                Op::Return => {
                    self.edges.push((self.result, first));
                    self.leave(control);
                    goes_on = false;
                }
                _ => self.operation(inst, control),
            }
            if !goes_on {
                return (control, false);
            }
        }
        (control, true)
    }

    /// Ends the innermost construct. Invocations meet again after it, unless an exit goes past its end.
    fn rejoin(&mut self, outer: usize, before: Node, inside: Node) -> (Node, bool) {
        let at = self.targets.len() - 1;
        let breaks = self.targets[at].breaks.take();
        let goes_on = breaks.is_some();
        if let Some(state) = breaks {
            self.restore(at, &state);
        }
        self.targets.pop();
        let escapes = self.escape < at;
        self.escape = if escapes { self.escape.min(outer) } else { outer };
        (if escapes { inside } else { before }, goes_on)
    }

    /// An `if`, a switch or a scope. Gives the control flow after it, and whether that can be reached.
    fn branch(&mut self, inst: Inst, selector: Node, control: Node) -> (Node, bool) {
        let outer = std::mem::replace(&mut self.escape, NO_ESCAPE);
        let inside = self.join(control, selector);
        let ends = self.node();
        let at = self.enter(inst, ends);
        let before = self.state(at);
        for block in self.function.children(inst) {
            self.restore(at, &before);
            let (end, goes_on) = self.run(block, inside);
            self.edges.push((ends, end));
            if goes_on {
                self.exit(None, Exit::Break, end);
            }
        }
        self.rejoin(outer, control, ends)
    }

    /// The control flow and the memory at a loop's head depend on those before the loop, and on those at its end.
    fn repeat(&mut self, inst: Inst, body: Block, continuing: Block, control: Node) -> (Node, bool) {
        let outer = std::mem::replace(&mut self.escape, NO_ESCAPE);
        let head = self.node();
        let continued = self.node();
        self.edges.push((head, control));
        let at = self.enter(inst, continued);
        let before = self.state(at);
        let heads: Vec<Node> = before.iter().map(|_| self.node()).collect();
        self.edges.extend(heads.iter().copied().zip(before));
        self.restore(at, &heads);
        let (mut last, goes_on) = self.run(body, head);
        if goes_on {
            self.exit(None, Exit::Continue, last);
        }
        if let Some(state) = self.targets[at].continues.take() {
            self.restore(at, &state);
            let start = self.join(continued, last);
            last = self.run(continuing, start).0;
            self.edges.push((head, last));
            self.edges.extend(heads.into_iter().zip(self.state(at)));
        }
        self.rejoin(outer, control, last)
    }

    /// Adds an instruction that is not control flow.
    fn operation(&mut self, inst: Inst, control: Node) {
        let op = self.function[inst].op;
        let operands = self.function.operands(inst);
        let span = self.function.spans[inst];
        if let Op::Call(callee) = op {
            return self.call(inst, &self.summaries[callee], control);
        }
        let node = self.node();
        self.values[inst] = node;
        self.edges.push((node, control));
        let requirement = self.requirements.get(&(self.id, inst)).copied();
        if let Some(requirement) = requirement {
            let operand = requirement
                .operand
                .map_or(control, |index| self.value(operands[index], control));
            let node = self.join(control, operand);
            self.demands.push((Demand { node, requirement, origin: span }, span));
        }
        let effect = self.module.effect(self.function, inst);
        let source = match op {
            // What a load between barriers gives is uniform, whatever the memory.
            _ if requirement.is_some_and(|requirement| requirement.rule == Rule::Barrier) => return,
            Op::Load | Op::Atomic(Atomic::Load, ..) => {
                let pointer = self.module.types.as_pointer(self.module.type_of(self.function, operands[0]));
                if pointer.is_some_and(|pointer| pointer.space == Space::Workgroup) {
                    self.shared_loads.push(inst);
                }
                self.contents(operands[0])
            }
            Op::Subgroup(_, Scan::Reduce)
            | Op::Ballot
            | Op::VoteAll
            | Op::VoteAny
            | Op::Broadcast
            | Op::BroadcastFirst => {
                return self.edges.push((node, PER_SUBGROUP));
            }
            _ if effect == Effect::Read && operands.first().is_some_and(|&image| self.is_writable_image(image)) => {
                VARYING
            }
            Op::Atomic(..) | Op::Raw(_) => VARYING,
            _ if effect == Effect::Convergent => VARYING,
            _ => control,
        };
        self.edges.push((node, source));
        for &operand in operands {
            self.edges.push((node, self.value(operand, control)));
        }
        if op == Op::Store {
            self.write(operands[0], node);
        }
    }

    /// Whether `image` is one that other invocations may write while this one reads it.
    fn is_writable_image(&self, image: Value) -> bool {
        let global = self
            .function
            .definition(image)
            .and_then(|(_, operands)| operands.first()?.as_global());
        let is_storage = self
            .module
            .types
            .as_image(self.module.type_of(self.function, image))
            .is_some_and(|ty| ty.storage);
        is_storage && global.is_some_and(|global| self.module.globals[global].access.is_empty())
    }

    /// A store to a part of a variable leaves the rest depending on what it did.
    fn write(&mut self, pointer: Value, node: Node) {
        let Some(variable) = self.variable(pointer) else { return };
        let is_whole = pointer.as_inst().is_none();
        self.memory[variable] = if is_whole { node } else { self.join(node, self.memory[variable]) };
    }

    /// Applies the callee's summary, with this call's nodes in place of the callee's first ones.
    fn call(&mut self, inst: Inst, callee: &Summary, control: Node) {
        let arguments = self.function.operands(inst);
        let passed = arguments
            .iter()
            .flat_map(|&argument| [self.value(argument, control), self.contents(argument)]);
        let inputs: Vec<Node> = [VARYING, PER_SUBGROUP, control].into_iter().chain(passed).collect();
        for demand in &callee.demands {
            self.demands
                .push((Demand { node: inputs[demand.node], ..*demand }, self.function.spans[inst]));
        }
        let depending_on = |graph: &mut Self, sources: &[Node]| {
            let mut node = control;
            for &source in sources {
                node = graph.join(node, inputs[source]);
            }
            node
        };
        self.values[inst] = depending_on(self, &callee.result);
        for (&argument, sources) in arguments.iter().zip(&callee.written) {
            let node = depending_on(self, sources);
            self.write(argument, node);
        }
    }

    /// The function's first nodes that `from` reaches by way of nodes that are not yet `seen`.
    fn sources(&self, from: Node, seen: &mut [bool]) -> Vec<Node> {
        let mut pending = vec![from];
        let mut found = Vec::new();
        while let Some(node) = pending.pop() {
            if std::mem::replace(&mut seen[node], true) {
                continue;
            }
            if node < self.result {
                found.push(node);
            }
            let first = self.edges.partition_point(|&(from, _)| from < node);
            let edges = self.edges[first..].iter().take_while(|&&(from, _)| from == node);
            pending.extend(edges.map(|&(_, to)| to));
        }
        found
    }

    /// Reports the demands that fail here, and passes on those that depend on the caller.
    fn summarize(mut self, findings: &mut Findings) -> Summary {
        self.edges.sort_unstable();
        let mut summary = Summary::default();
        // Demands of one kind share what they have seen, so each cause is reported once, and in linear time.
        let mut seen = HashMap::default();
        for &(demand, place) in &self.demands {
            let Requirement { rule, severity, .. } = demand.requirement;
            let seen = seen
                .entry((rule == Rule::Subgroup, severity == Severity::Error))
                .or_insert_with(|| vec![false; self.nodes]);
            for node in self.sources(demand.node, seen) {
                match node {
                    PER_SUBGROUP if rule == Rule::Subgroup => {}
                    VARYING | PER_SUBGROUP => {
                        let Demand { requirement, origin, .. } = demand;
                        findings.violations.push(Violation { requirement, origin, place });
                    }
                    _ => summary.demands.push(Demand { node, ..demand }),
                }
            }
        }
        for &load in &self.shared_loads {
            if seen.values().any(|seen| seen[self.values[load]]) {
                findings.shared_loads.push((self.id, load));
            }
        }
        let sources = |node| self.sources(node, &mut vec![false; self.nodes]);
        summary.result = sources(self.result);
        let finals = self.targets[0].breaks.iter().flatten();
        summary.written = finals.map(|&node| sources(node)).collect();
        summary
    }
}
