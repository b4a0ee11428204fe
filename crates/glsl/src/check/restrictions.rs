//! Appendix A of ESSL 1.00: the loops and indices that a minimal implementation may refuse.
//!
//! The resource limits say which of these restrictions hold. By default none does.

use glasswing_base::Span;
use glasswing_lang::{Limit, Stage};
use glasswing_tree::{Loop, NodeId, NodeKind, Op, Storage, Type, VariableId};
use rustc_hash::FxHashSet;

use super::Checker;

#[derive(Default)]
pub struct Restrictions {
    loop_indices: FxHashSet<VariableId>,
    /// Indices that may use only constants and loop indices. They wait, as a loop is checked after its body.
    indices: Vec<NodeId>,
}

impl Checker<'_> {
    fn forbids(&self, limit: Limit) -> bool {
        self.options.limits[limit] == 0
    }

    pub(super) fn restrict_while_loop(&mut self, tests_first: bool, span: Span) {
        let (limit, keyword) = if tests_first { (Limit::WhileLoops, "while") } else { (Limit::DoWhileLoops, "do") };
        if self.forbids(limit) {
            error!(self, RESTRICTED, span, "the resource limits forbid `{keyword}` loops");
        }
    }

    pub(super) fn restrict_for_loop(&mut self, start: Option<NodeId>, shape: &Loop, span: Span) {
        if self.forbids(Limit::NonInductiveForLoops)
            && let Err((problem, place)) = self.check_induction(start, shape)
        {
            error!(self, RESTRICTED, place.unwrap_or(span), "{problem}").note(
                "the resource limits allow only `for (int i = CONSTANT; i < CONSTANT; i += CONSTANT)` and the like",
            );
        }
    }

    fn check_induction(&mut self, start: Option<NodeId>, shape: &Loop) -> Result<(), (&'static str, Option<Span>)> {
        let unit = &*self.unit;
        // A variable and an operator, whose other operand, if it has one, is a constant.
        let form = |node: NodeId| {
            let (op, target) = match unit[node].kind {
                NodeKind::Binary { op, left, right } if unit.constant(right).is_some() => (op, left),
                NodeKind::Unary { op, operand } => (op, operand),
                _ => return None,
            };
            if let NodeKind::Symbol(variable) = unit[target].kind { Some((variable, op)) } else { None }
        };
        let declaration = start.and_then(|start| match unit[start].kind {
            NodeKind::Sequence { statements, .. } if statements.len == 1 => {
                let only = unit.list(statements)[0];
                match unit[only].kind {
                    NodeKind::Declaration { initializer, .. } => form(initializer?),
                    _ => form(only),
                }
            }
            _ => None,
        });
        let (index, _) = declaration.ok_or(("the loop must declare one index, set to a constant", None))?;
        if !matches!(unit.variables[index].ty, Type::INT | Type::FLOAT) {
            return Err(("the loop's index must be an `int` or a `float`", None));
        }
        self.restrictions.loop_indices.insert(index);
        let applies = |node: Option<NodeId>| node.and_then(form).filter(|found| found.0 == index).map(|found| found.1);
        use Op::*;
        if !matches!(applies(shape.condition), Some(Less | Greater | LessEqual | GreaterEqual | Equal | NotEqual)) {
            return Err(("the loop's condition must compare its index with a constant", None));
        }
        if !applies(shape.step)
            .is_some_and(|op| op.is_increment_or_decrement() || matches!(op, AddAssign | SubtractAssign))
        {
            return Err(("the loop must step its index by a constant", None));
        }
        match shape.body.and_then(|body| self.last_write(body, index)) {
            Some(write) => Err(("the body of a loop may not change its index", Some(write))),
            None => Ok(()),
        }
    }

    fn last_write(&self, body: NodeId, variable: VariableId) -> Option<Span> {
        let unit = &*self.unit;
        let is_it = |node: NodeId| matches!(unit[node].kind, NodeKind::Symbol(other) if other == variable);
        let mut found = None;
        unit.walk(body, |node| {
            let writes = match unit[node].kind {
                NodeKind::Binary { op, left: target, .. } | NodeKind::Unary { op, operand: target } => {
                    op.modifies_operand() && is_it(target)
                }
                NodeKind::Call { function, arguments } => {
                    unit.functions[function].parameters.iter().zip(unit.list(arguments)).any(
                        |(&parameter, &argument)| {
                            unit.variables[parameter].qualifiers.storage.is_written_parameter() && is_it(argument)
                        },
                    )
                }
                _ => false,
            };
            if writes {
                found = Some(unit[node].span);
            }
        });
        found
    }

    /// Notes `base[index]`, where the index is no constant.
    pub(super) fn restrict_index(&mut self, base: NodeId, index: NodeId) {
        let (ty, storage) = (self.unit[base].ty, self.unit[base].qualifiers.storage);
        let is_vertex = self.stage() == Stage::Vertex;
        let is_restricted = match storage {
            _ if self.unit.types.innermost(ty).as_sampler().is_some()
                && self.forbids(Limit::GeneralSamplerIndexing) =>
            {
                true
            }
            Storage::Uniform | Storage::Buffer => !is_vertex && self.forbids(Limit::GeneralUniformIndexing),
            Storage::In
                if is_vertex && ty.is_numeric() && self.forbids(Limit::GeneralAttributeMatrixVectorIndexing) =>
            {
                true
            }
            Storage::In | Storage::Out => self.forbids(Limit::GeneralVaryingIndexing),
            Storage::Const => self.forbids(Limit::GeneralConstantMatrixVectorIndexing),
            _ => self.forbids(Limit::GeneralVariableIndexing),
        };
        if is_restricted {
            self.restrictions.indices.push(index);
        }
    }

    pub(super) fn check_restricted_indices(&mut self) {
        for index in std::mem::take(&mut self.restrictions.indices) {
            let mut fault = None;
            self.unit.walk(index, |node| match self.unit[node].kind {
                NodeKind::Symbol(variable) if self.restrictions.loop_indices.contains(&variable) => {}
                NodeKind::Symbol(_) | NodeKind::Call { .. } => fault = Some(self.unit[node].span),
                _ => {}
            });
            if let Some(span) = fault {
                error!(
                    self,
                    RESTRICTED, span, "the resource limits allow only constants and loop indices in this index"
                );
            }
        }
    }
}
