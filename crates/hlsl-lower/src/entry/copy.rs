//! Copies between a stage's variables and the values that the shader's function takes and gives.

use std::ops::Range;

use glasswing_base::Span;
use glasswing_tree::{BuiltIn, NodeId, Op, Qualifiers, Size, Storage, Type, Variable, VariableId};

use super::ports::{Home, Leaf, Port};
use crate::Lowerer;
use crate::expression::{Nodes, size};

impl Lowerer<'_> {
    /// Copies between `port` and the repeatable `value`. With `vertex`, the value is that one element of the port.
    pub fn copy_port(&mut self, port: &Port, value: NodeId, vertex: Option<NodeId>, span: Span) -> NodeId {
        let (mut steps, value) = (Nodes::new(), self.again(value));
        self.unit[value].span = span;
        if let Some(whole) = self.copy_distance_array(port, value) {
            return whole;
        }
        let is_whole = match *port.leaves {
            [Leaf { home: Home::Variable(id), .. }] => !port.is_split && self.unit.variables[id].ty == self.ty(value),
            _ => false,
        };
        match port.vertices.filter(|_| vertex.is_none() && !is_whole) {
            None => self.copy_leaves(port, value, vertex, &mut steps),
            Some(count) => {
                for index in 0..count {
                    let (part, vertex) = (self.part_again(value, index), self.int(index.into(), span));
                    self.copy_leaves(port, part, Some(vertex), &mut steps);
                }
            }
        }
        match *steps {
            _ if !port.is_split && matches!(*port.leaves, [Leaf { home: Home::Distances(..), .. }]) => {
                self.statements(&steps, Span::NONE)
            }
            [only] if !port.is_split => only,
            _ => self.statements(&steps, span),
        }
    }

    /// Copies at once a parameter that has the type of all the distances.
    fn copy_distance_array(&mut self, port: &Port, value: NodeId) -> Option<NodeId> {
        let ([Leaf { home: Home::Distances(built_in, number), .. }], false) = (&*port.leaves, port.is_split) else {
            return None;
        };
        let (variable, span) = (self.distances(*built_in, port.is_output, *number).0, self.span(value));
        (self.unit.variables[variable].ty == self.ty(value)).then(|| {
            let place = self.unit.add_symbol(variable, span);
            let copy = self.copy_leaf(place, value, port.is_output, span);
            self.statements(&[copy], span)
        })
    }

    /// Whether a value that is copied to `port` is used more than once.
    pub fn repeats_value(&self, port: &Port, ty: Type) -> bool {
        let [Leaf { home: Home::Variable(id), ref path }] = *port.leaves else { return true };
        let leaf = path.iter().fold(ty, |ty, &index| self.part_type(ty, index));
        self.unit.types.is_array(leaf) && self.unit.variables[id].qualifiers.built_in.is_some()
    }

    fn copy_leaves(&mut self, port: &Port, value: NodeId, vertex: Option<NodeId>, steps: &mut Nodes) {
        let span = self.span(value);
        for leaf in &port.leaves {
            let whole = self.again(value);
            let part = leaf.path.iter().fold(whole, |node, &index| self.part(node, index));
            let (variable, offset) = match leaf.home {
                Home::Variable(variable) => (variable, None),
                Home::Distances(built_in, number) => self.distances(built_in, port.is_output, number),
            };
            let mut place = self.unit.add_symbol(variable, span);
            if self.entry.per_vertex.variables.contains(&variable) {
                place = self.part(place, 0);
            }
            if let Some(vertex) = vertex {
                let vertex = self.again(vertex);
                place = self.element(place, vertex, span);
            }
            match offset {
                Some(offset) => {
                    let mut copies = Nodes::new();
                    let mut next = offset.start;
                    self.copy_components(place, part, port.is_output, &mut next, &mut copies);
                    // A gap must not clip.
                    for index in (next..offset.end).filter(|_| port.is_output) {
                        let (gap, zero) = (self.part_again(place, index), self.number(0.0, Type::FLOAT, span));
                        copies.push(self.store(gap, zero, span));
                    }
                    if port.is_split { steps.push(self.statements(&copies, Span::NONE)) } else { steps.extend(copies) }
                }
                None if self.unit.types.is_array(self.ty(place))
                    && (self.ty(place) != self.ty(part)
                        || (port.is_split && self.unit[place].qualifiers.built_in.is_some())) =>
                {
                    self.copy_components(place, part, port.is_output, &mut 0, steps);
                }
                None => steps.push(self.copy_leaf(place, part, port.is_output, span)),
            }
        }
    }

    /// Copies between the scalars of `value` and those of the array `place`, from `next` on.
    fn copy_components(&mut self, place: NodeId, value: NodeId, is_output: bool, next: &mut u32, steps: &mut Nodes) {
        for index in 0..self.part_count(self.ty(value)) {
            let part = self.part_again(value, index);
            self.copy_components(place, part, is_output, next, steps);
        }
        if self.ty(value).is_scalar() && *next < self.part_count(self.ty(place)) {
            let element = self.part_again(place, *next);
            steps.push(self.copy_leaf(element, value, is_output, self.span(value)));
            *next += 1;
        }
    }

    fn copy_leaf(&mut self, place: NodeId, value: NodeId, is_output: bool, span: Span) -> NodeId {
        let (built_in, ty) = (self.unit[place].qualifiers.built_in, self.ty(place));
        if !is_output {
            let read = match built_in {
                Some(BuiltIn::FragCoord) if self.options.dx_position_w => self.with_reciprocal_w(place, span),
                // Before SPIR-V 1.6 the variable does not change when the invocation is demoted.
                Some(BuiltIn::HelperInvocation) if self.rules.has_dxc_instructions && !self.at_least(6) => {
                    self.operation(Op::HelperInvocationEXT, &[], ty, span)
                }
                Some(BuiltIn::InstanceIndex) if self.options.nonzero_base_instance => {
                    self.without_base(place, "SV_InstanceID", BuiltIn::BaseInstance)
                }
                Some(BuiltIn::VertexIndex) if self.options.nonzero_base_vertex => {
                    self.without_base(place, "SV_VertexID", BuiltIn::BaseVertex)
                }
                _ => place,
            };
            return self.assign_directly(Op::Assign, value, read, span);
        }
        if built_in != Some(BuiltIn::Position) || !self.options.invert_y || size(ty) < 2 {
            return self.assign_directly(Op::Assign, place, value, span);
        }
        let mut steps = Nodes::new();
        let position = self.save("@position", value, &mut steps);
        let [written, read] = [(); 2].map(|()| self.part_again(position, 1));
        let negated = self.unary(Op::Negate, read, span);
        steps.push(self.store(written, negated, span));
        steps.push(self.store(place, position, span));
        self.statements(&steps, span)
    }

    /// Vulkan counts from the draw's first instance or vertex, and Direct3D from zero.
    fn without_base(&mut self, index: NodeId, name: &str, base: BuiltIn) -> NodeId {
        let base = self.read_built_in(name, base, self.ty(index), self.span(index));
        self.binary(Op::Subtract, index, base, self.span(index))
    }

    fn with_reciprocal_w(&mut self, position: NodeId, span: Span) -> NodeId {
        let (one, w) = (self.number(1.0, Type::FLOAT, span), self.part_again(position, 3));
        let parts = [self.leading(position, 3), self.binary(Op::Divide, one, w, span)];
        self.plain_construct(self.ty(position), &parts)
    }

    /// The array of clip or cull distances, and the part of it that the semantic numbered `number` has.
    pub(super) fn distances(
        &mut self,
        built_in: BuiltIn,
        is_output: bool,
        number: u32,
    ) -> (VariableId, Option<Range<u32>>) {
        let distances = &self.entry.distances[&(built_in, is_output)];
        let (before, total) = distances.place(number, !self.rules.has_dxc_ports);
        if let Some(variable) = distances.variable {
            return (variable, Some(before));
        }

        let (name, sizes) = (distances.name, [Some(total), distances.vertices]);
        let ty = sizes.into_iter().flatten().fold(Type::FLOAT, |ty, size| self.unit.types.array(ty, Size::Fixed(size)));
        let storage = if is_output { Storage::Out } else { Storage::In };
        let qualifiers = Qualifiers { built_in: Some(built_in), ..Qualifiers::new(storage) };
        let variable = self.add_global(Variable::new(name, ty, qualifiers, Span::NONE));
        self.entry.distances.entry((built_in, is_output)).and_modify(|distances| distances.variable = Some(variable));
        (variable, Some(before))
    }
}
