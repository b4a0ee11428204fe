//! `GetAttributeAtVertex`. Its argument is traced back to an input, which then has a value for each of three vertices.

use glasswing_hlsl_check::{ExpressionId, ExpressionKind};
use glasswing_tree::{Flags, NodeId, NodeKind, Qualifiers, Scalar, Size, Type, VariableId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Wrapper;
use super::ports::Home;
use crate::expression::swizzle_of;
use crate::{Lowerer, hlsl};

/// The most copies and members through which an attribute is traced.
const MAX_STEPS: usize = 256;

#[derive(Default)]
pub struct PerVertex {
    pub variables: FxHashSet<VariableId>,
    /// Each attribute, with the node that stands for its input until that is known.
    uses: Vec<(ExpressionId, NodeId)>,
    /// What the calls give to each parameter that could be an attribute.
    arguments: FxHashMap<hlsl::VariableId, Vec<ExpressionId>>,
}

impl Lowerer<'_> {
    pub fn note_arguments(&mut self, function: hlsl::FunctionId, arguments: &[ExpressionId]) {
        if self.stage() == glasswing_lang::Stage::Fragment && self.unit.names.get("GetAttributeAtVertex").is_some() {
            for (&parameter, &argument) in self.program.functions[function].parameters.iter().zip(arguments) {
                self.entry.per_vertex.arguments.entry(parameter).or_default().push(argument);
            }
        }
    }

    pub fn attribute_at_vertex(&mut self, attribute: ExpressionId, vertex: ExpressionId) -> NodeId {
        let hlsl::Expression { ref kind, ty, span, .. } = self.program[attribute];
        let (own, ty) = (self.program.types.struct_id(ty), self.lower_type(ty));
        match *kind {
            ExpressionKind::Swizzle { object, ref components } => {
                let whole = self.attribute_at_vertex(object, vertex);
                self.swizzle(whole, swizzle_of(components.iter().copied()), span)
            }
            ExpressionKind::Convert(operand) | ExpressionKind::Cast(operand) => {
                let value = self.attribute_at_vertex(operand, vertex);
                self.coerce(value, ty)
            }
            ExpressionKind::Index { object, index } if own.is_none() => {
                let (whole, index) = (self.attribute_at_vertex(object, vertex), self.value(index));
                self.index(whole, index, span)
            }
            _ => {
                let stored = if ty.component() == Some(Scalar::Bool) { ty.with_component(Scalar::Uint) } else { ty };
                let array = self.unit.types.array(stored, Size::Fixed(3));
                let input = self.temporary("@vertices", array);
                let (input, vertex) = (self.unit.add_symbol(input, span), self.value(vertex));
                self.entry.per_vertex.uses.push((attribute, input));
                let value = self.index(input, vertex, span);
                self.coerce(value, ty)
            }
        }
    }

    /// The input that `attribute` is a copy of, whichever call leads to it. `path` leads on from it, last step first.
    fn traced_input(
        &mut self,
        mut attribute: ExpressionId,
        mut path: Vec<u32>,
        wrapper: &Wrapper,
        steps: &mut usize,
    ) -> Option<VariableId> {
        loop {
            *steps = steps.checked_sub(1)?;
            let id = match self.program[attribute].kind {
                ExpressionKind::Member { object, field } => {
                    path.push(self.field_index(self.program[object].ty, field));
                    attribute = object;
                    continue;
                }
                ExpressionKind::Base(object) => {
                    path.extend(self.rules.nests_bases.then_some(0));
                    attribute = object;
                    continue;
                }
                ExpressionKind::Variable(id) => id,
                _ => return None,
            };
            if let Some(argument) = wrapper.arguments.iter().find(|argument| argument.parameter.source == id) {
                let leaf =
                    argument.input.as_ref()?.leaves.iter().find(|leaf| leaf.path.iter().eq(path.iter().rev()))?;
                return if let Home::Variable(input) = leaf.home { Some(input) } else { None };
            }
            let variable = &self.program.variables[id];
            let Some(arguments) = self.entry.per_vertex.arguments.get(&id).cloned() else {
                attribute = variable.initializer.filter(|_| !variable.is_written)?;
                continue;
            };
            let mut inputs =
                arguments.into_iter().map(|argument| self.traced_input(argument, path.clone(), wrapper, steps));
            let first = inputs.next()?;
            return first.filter(|_| inputs.all(|other| other == first));
        }
    }

    pub(super) fn resolve_attributes_at_vertices(&mut self, wrapper: &Wrapper) {
        for (attribute, node) in std::mem::take(&mut self.entry.per_vertex.uses) {
            let is_flat = |qualifiers: Qualifiers| {
                qualifiers.built_in.is_none() && qualifiers.has(Flags::FLAT | Flags::PER_VERTEX)
            };
            let input = self.traced_input(attribute, Vec::new(), wrapper, &mut { MAX_STEPS });
            let Some(input) = input.filter(|&input| is_flat(self.unit.variables[input].qualifiers)) else {
                error!(
                    self,
                    BAD_OPERANDS,
                    self.span(node),
                    "this must be one `nointerpolation` input of the pixel shader"
                );
                continue;
            };
            let array: Type = self.ty(node);
            let variable = &mut self.unit.variables[input];
            (variable.ty, variable.qualifiers.flags) = (array, variable.qualifiers.flags | Flags::PER_VERTEX);
            (self.unit.nodes[node].kind, self.unit.nodes[node].qualifiers) =
                (NodeKind::Symbol(input), variable.qualifiers);
            self.entry.per_vertex.variables.insert(input);
        }
    }
}
