//! A read of a local variable that no earlier statement can have written, in whole or in part.

use glasswing_base::Diagnostics;
use glasswing_tree::{Contents, Flags, Function, NodeId, NodeKind, Op, Scalar, Storage, Type, Unit, VariableId};

use crate::code;

#[derive(Clone, Copy)]
enum Step {
    Read(NodeId),
    /// An access chain that is written. Only its indices are read.
    Write(NodeId),
    /// An expression whose value goes nowhere. A bare `x;` reads nothing.
    Drop(NodeId),
    /// The end of the outermost loop.
    LeaveLoop,
}

pub struct Reads<'a> {
    unit: &'a Unit,
    /// For each variable, whether it may hold a value by now.
    written: Vec<bool>,
    /// What is still to be looked at, last first.
    steps: Vec<Step>,
}

impl<'a> Reads<'a> {
    pub fn new(unit: &'a Unit) -> Self {
        // Cooperative and opaque types get their values in other ways.
        let plain = Contents::SCALARS | Contents::MATRIX | Contents::ARRAY | Contents::STRUCT | Contents::REFERENCE;
        let is_exempt = |variable: &glasswing_tree::Variable| {
            variable.qualifiers.storage != Storage::Temporary
                || variable.qualifiers.has(Flags::NULL_INITIALIZED)
                || !plain.contains(unit.types.contents(variable.ty))
        };
        Reads { unit, written: unit.variables.values().map(is_exempt).collect(), steps: Vec::new() }
    }

    pub fn check(&mut self, function: &Function, diagnostics: &mut Diagnostics) {
        let unit = self.unit;
        let mut is_in_loop = false;
        self.steps.extend(function.body.map(Step::Read));
        while let Some(step) = self.steps.pop() {
            match step {
                Step::LeaveLoop => is_in_loop = false,
                Step::Write(target) => self.write(target),
                Step::Drop(node) => drop(self.root_of(node)),
                Step::Read(node) => {
                    match unit[node].kind {
                        NodeKind::Symbol(variable) => self.read(variable, node, diagnostics),
                        NodeKind::Loop(_) if !std::mem::replace(&mut is_in_loop, true) => self.enter_loop(node),
                        _ => {}
                    }
                    let start = self.steps.len();
                    push_parts(unit, node, &mut self.steps);
                    self.steps[start..].reverse();
                }
            }
        }
    }

    fn read(&mut self, id: VariableId, node: NodeId, diagnostics: &mut Diagnostics) {
        let (unit, variable) = (self.unit, &self.unit.variables[id]);
        let name = &unit.names[variable.name];
        // One warning a variable is enough. The compiler's own temporaries get none.
        if !std::mem::replace(&mut self.written[id.index()], true) && unit.sources.spelling(variable.span) == name {
            diagnostics
                .warning(code::UNINITIALIZED, unit[node].span, format!("`{name}` is read before it has a value"))
                .label(variable.span, "it is declared here, without an initializer");
        }
    }

    fn write(&mut self, target: NodeId) {
        if let Some(variable) = self.root_of(target) {
            self.written[variable.index()] = true;
        }
    }

    /// The variable that an access chain starts at. Everything else in the chain is read.
    fn root_of(&mut self, mut node: NodeId) -> Option<VariableId> {
        while let Some(base) = self.unit.accessed(node) {
            if let NodeKind::Binary { right: index, .. } = self.unit[node].kind {
                self.steps.push(Step::Read(index));
            }
            node = base;
        }
        match self.unit[node].kind {
            NodeKind::Symbol(variable) => return Some(variable),
            NodeKind::Operation { op: Op::Comma, arguments } => {
                self.steps.extend(self.unit.list(arguments).iter().rev().map(|&operand| Step::Drop(operand)))
            }
            _ => self.steps.push(Step::Read(node)),
        }
        None
    }

    /// What a loop writes may have been written by an earlier round.
    fn enter_loop(&mut self, node: NodeId) {
        self.steps.push(Step::LeaveLoop);
        let (unit, mut parts) = (self.unit, Vec::new());
        unit.walk(node, |inner| {
            push_parts(unit, inner, &mut parts);
            for part in parts.drain(..) {
                if let Step::Write(target) = part
                    && let Some(variable) = unit.root_variable(target)
                {
                    self.written[variable.index()] = true;
                }
            }
        });
    }
}

/// Adds what a node does with its children, in the order in which it does it. `x += 1` counts only as a read.
fn push_parts(unit: &Unit, node: NodeId, steps: &mut Vec<Step>) {
    let step = |argument, is_written| if is_written { Step::Write(argument) } else { Step::Read(argument) };
    match unit[node].kind {
        NodeKind::Binary { op: Op::Assign, left, right } => steps.extend([Step::Read(right), Step::Write(left)]),
        // Statements, and HLSL's casts to `void`.
        NodeKind::Sequence { .. } | NodeKind::Operation { op: Op::Comma | Op::Construct, .. }
            if unit[node].ty == Type::VOID =>
        {
            steps.extend(unit.children(node).into_iter().map(Step::Drop))
        }
        NodeKind::Operation { op: Op::Comma, arguments } => {
            let Some((&last, others)) = unit.list(arguments).split_last() else { return };
            steps.extend(others.iter().map(|&operand| Step::Drop(operand)).chain([Step::Read(last)]));
        }
        NodeKind::Select { condition, then, otherwise, .. } if unit[node].ty == Type::VOID => {
            steps.push(Step::Read(condition));
            steps.extend(then.into_iter().chain(otherwise).map(Step::Drop));
        }
        NodeKind::Loop(id) => {
            let condition = unit.loops[id].condition;
            let part = |child| if Some(child) == condition { Step::Read(child) } else { Step::Drop(child) };
            steps.extend(unit.children(node).into_iter().map(part));
        }
        NodeKind::Call { function, arguments } => {
            let parameters =
                unit.functions[function].parameters.iter().map(|&parameter| unit.variables[parameter].qualifiers);
            steps.extend(parameters.zip(unit.list(arguments)).map(|(parameter, &argument)| {
                step(argument, parameter.storage.is_written_parameter() || parameter.has(Flags::SPIRV_BY_REFERENCE))
            }));
        }
        NodeKind::Operation { op, arguments } => {
            let arguments = unit.list(arguments).iter().enumerate();
            steps.extend(arguments.map(|(position, &argument)| step(argument, may_write(op, unit[node].ty, position))));
        }
        _ => steps.extend(unit.children(node).into_iter().map(Step::Read)),
    }
}

/// Whether a built-in function may have an `out` parameter at this position. When in doubt, it may.
fn may_write(op: Op, result: Type, position: usize) -> bool {
    match op {
        Op::Construct => false,
        Op::Modf | Op::Frexp => position > 0,
        _ => result == Type::VOID || (position > 0 && !result.component().is_some_and(Scalar::is_float)),
    }
}
