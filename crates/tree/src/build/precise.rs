//! `precise`: marks each operation whose result can reach a precise variable, wherever in the unit it stands.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::{BranchKind, Flags, FunctionId, ModeFlags, NodeId, NodeKind, Op, Scalar, Unit, VariableId};

/// The members selected from a variable, outermost first. All elements of an array or a vector count as one.
type Path = SmallVec<[u32; 4]>;
type Object = (VariableId, Path);

#[derive(Default)]
struct Propagation {
    /// The assignments to each variable.
    writes: FxHashMap<VariableId, Vec<NodeId>>,
    /// Where `precise` crosses calls: the arguments of each parameter, and the `out` parameters that write each variable.
    arguments: FxHashMap<VariableId, Vec<NodeId>>,
    written_by: FxHashMap<VariableId, Vec<VariableId>>,
    /// The values that each function returns, until they are marked.
    results: FxHashMap<FunctionId, Vec<NodeId>>,
    pending: Vec<Object>,
    seen: FxHashSet<Object>,
}

impl Unit {
    pub fn propagate_precise(&mut self) {
        let mut state = Propagation::default();
        let (mut returned, crosses_calls) = (Vec::new(), self.modes.has(ModeFlags::PRECISE_ACROSS_CALLS));
        for &item in &self.items {
            let result_is_precise = matches!(self[item].kind, NodeKind::Function(function)
                if self.functions[function].result_qualifiers.has(Flags::NO_CONTRACTION));
            self.walk(item, |node| match self[node].kind {
                NodeKind::Branch { kind: BranchKind::Return, value: Some(value) } if result_is_precise => {
                    returned.push(value);
                }
                NodeKind::Branch { kind: BranchKind::Return, value: Some(value) } if crosses_calls => {
                    if let NodeKind::Function(function) = self[item].kind {
                        state.results.entry(function).or_default().push(value);
                    }
                }
                NodeKind::Call { function, arguments } if crosses_calls => {
                    state.note_call(self, function, self.list(arguments))
                }
                _ => state.note_write(self, node),
            });
        }
        for value in returned {
            state.mark_sources(self, value, &[]);
        }
        while let Some((variable, path)) = state.pending.pop() {
            for write in state.writes.get(&variable).cloned().unwrap_or_default() {
                state.mark_write(self, write, &path);
            }
            for argument in state.arguments.remove(&variable).unwrap_or_default() {
                state.mark_sources(self, argument, &[]);
            }
            for parameter in state.written_by.remove(&variable).unwrap_or_default() {
                state.add((parameter, Path::new()));
            }
        }
    }

    /// The first operand of an assignment, an increment or a decrement.
    fn written(&self, node: NodeId) -> Option<NodeId> {
        match self[node].kind {
            NodeKind::Binary { op, left: target, .. } | NodeKind::Unary { op, operand: target } => {
                op.modifies_operand().then_some(target)
            }
            _ => None,
        }
    }

    /// The nodes of an access chain, from its root outwards.
    fn chain(&self, node: NodeId) -> SmallVec<[NodeId; 4]> {
        let mut chain: SmallVec<_> = std::iter::successors(Some(node), |&node| self.accessed(node)).collect();
        chain.reverse();
        chain
    }

    fn object(&self, node: NodeId) -> Option<Object> {
        let member =
            |&node: &NodeId| if let NodeKind::Member { index, .. } = self[node].kind { Some(index) } else { None };
        Some((self.root_variable(node)?, self.chain(node).iter().filter_map(member).collect()))
    }
}

impl Propagation {
    fn add(&mut self, object: Object) {
        if self.seen.insert(object.clone()) {
            self.pending.push(object);
        }
    }

    fn note_call(&mut self, unit: &Unit, function: FunctionId, arguments: &[NodeId]) {
        for (&parameter, &argument) in unit.functions[function].parameters.iter().zip(arguments) {
            let qualifiers = unit.variables[parameter].qualifiers;
            self.arguments.entry(parameter).or_default().push(argument);
            if let Some(variable) = unit.root_variable(argument).filter(|_| qualifiers.storage.is_written_parameter()) {
                self.written_by.entry(variable).or_default().push(parameter);
                if unit.variables[variable].qualifiers.has(Flags::NO_CONTRACTION) {
                    self.add((variable, Path::new()));
                }
            }
            if qualifiers.has(Flags::NO_CONTRACTION) {
                self.add((parameter, Path::new()));
            }
        }
    }

    fn note_write(&mut self, unit: &Unit, node: NodeId) {
        let Some(target) = unit.written(node) else { return };
        let Some(object) = unit.object(target) else { return };
        self.writes.entry(object.0).or_default().push(node);
        if unit.chain(target).iter().any(|&link| unit[link].qualifiers.has(Flags::NO_CONTRACTION)) {
            self.add(object);
        }
    }

    /// Follows one assignment, if it writes the precise object at `path`, a part of it, or something that holds it.
    fn mark_write(&mut self, unit: &mut Unit, write: NodeId, path: &[u32]) {
        let Some(target) = unit.written(write) else { return };
        let (mut depth, mut is_precise) = (0, false);
        for link in unit.chain(target) {
            if let NodeKind::Member { index, .. } = unit[link].kind {
                if !is_precise && path.get(depth) != Some(&index) {
                    return;
                }
                depth += 1;
            }
            is_precise |= depth == path.len() || unit[link].qualifiers.has(Flags::NO_CONTRACTION);
            unit[link].qualifiers.flags.set(Flags::NO_CONTRACTION, is_precise);
        }
        let rest = if is_precise { &[] } else { &path[depth..] };
        match unit[write].kind {
            NodeKind::Binary { right: source, op, .. } | NodeKind::Unary { operand: source, op } => {
                self.mark_sources(unit, source, rest);
                if is_arithmetic(op) {
                    unit[write].qualifiers.flags |= Flags::NO_CONTRACTION;
                }
            }
            _ => {}
        }
    }

    /// Marks the operations that compute the part of `value` at `rest`, and queues the variables that they read.
    fn mark_sources(&mut self, unit: &mut Unit, value: NodeId, rest: &[u32]) {
        let mut pending = vec![(value, rest)];
        while let Some((node, rest)) = pending.pop() {
            if let Some((variable, mut path)) = unit.object(node) {
                if rest.is_empty() {
                    unit[node].qualifiers.flags |= Flags::NO_CONTRACTION;
                }
                path.extend_from_slice(rest);
                self.add((variable, path));
                continue;
            }
            match (unit[node].kind, rest) {
                (NodeKind::Call { function, .. }, _) => {
                    pending.extend(self.results.remove(&function).into_iter().flatten().map(|result| (result, &[][..])))
                }
                (NodeKind::Operation { op: Op::Construct, arguments }, [member, rest @ ..])
                    if unit.types.struct_id(unit[node].ty).is_some() =>
                {
                    pending.extend(unit.list(arguments).get(*member as usize).map(|&argument| (argument, rest)));
                    continue;
                }
                (NodeKind::Binary { op, .. }, _)
                    if unit[node].ty.component() == Some(Scalar::Int) && is_arithmetic(op) => {}
                (NodeKind::Binary { op, .. } | NodeKind::Unary { op, .. } | NodeKind::Operation { op, .. }, _)
                    if is_arithmetic(op) =>
                {
                    unit[node].qualifiers.flags |= Flags::NO_CONTRACTION;
                }
                _ => {}
            }
            pending.extend(unit.children(node).into_iter().map(|child| (child, rest)));
        }
    }
}

fn is_arithmetic(op: Op) -> bool {
    op.is_increment_or_decrement()
        || matches!(
            op.without_assignment().unwrap_or(op),
            Op::Negate
                | Op::Dot
                | Op::Add
                | Op::Subtract
                | Op::Multiply
                | Op::Divide
                | Op::Modulo
                | Op::VectorTimesScalar
                | Op::VectorTimesMatrix
                | Op::MatrixTimesVector
                | Op::MatrixTimesScalar
                | Op::MatrixTimesMatrix
        )
}
