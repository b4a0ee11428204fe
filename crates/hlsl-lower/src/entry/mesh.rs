//! The inputs and outputs of mesh shaders.

use glasswing_base::Span;
use glasswing_tree::{
    BuiltIn, Flags, FunctionId, NodeId, NodeKind, Op, Primitive, Qualifiers, Scalar, Size, Storage, Type, VariableId,
};
use smallvec::SmallVec;

use super::ports::{Home, Leaf, Port};
use crate::Lowerer;
use crate::declare::{Declared, Parameter};
use crate::expression::Nodes;
use crate::hlsl::{Attribute, Modifiers};

const TOPOLOGIES: [(&str, Primitive); 3] =
    [("point", Primitive::Points), ("line", Primitive::Lines), ("triangle", Primitive::Triangles)];

/// What a parameter of a mesh shader may be.
const ROLES: Modifiers =
    Modifiers::VERTICES.union(Modifiers::INDICES).union(Modifiers::PRIMITIVES).union(Modifiers::PAYLOAD);

/// An array of vertices or of primitives. It exists only as one array for each of its leaves.
pub(super) type MeshOutput = Port;

/// The members and elements that lead from one vertex to a part of it.
type Path = SmallVec<[u32; 4]>;

impl Lowerer<'_> {
    pub(super) fn mesh_topology(&mut self, attribute: &Attribute) {
        self.unit.modes.output_primitive = self.attribute_choice(attribute, &TOPOLOGIES);
    }

    /// Makes globals of the parameters that have a role. The others are ordinary inputs.
    pub(super) fn adopt_mesh_parameters(&mut self, function: FunctionId) {
        let (signature, span) = (self.functions.signature(function).clone(), self.unit.functions[function].span);
        if self.rules.refuses_ill_formed && !self.check_output_roles(&signature.parameters, span) {
            return;
        }
        if signature.result.ty != Type::VOID {
            error!(self, BAD_ENTRY_POINT, span, "a mesh shader returns nothing");
        }
        let variables = self.unit.functions[function].parameters.clone();
        for (index, parameter) in signature.parameters.iter().enumerate().rev() {
            if parameter.declared.notes.has(ROLES) {
                self.remove_parameter(function, index);
            } else if parameter.storage().is_written_parameter() {
                let message = "a mesh shader's output must be `vertices`, `indices` or `primitives`";
                error!(self, BAD_ENTRY_POINT, parameter.declared.span, "{message}");
            }
        }
        for (parameter, variable) in signature.parameters.iter().zip(variables) {
            self.adopt_mesh_parameter(&parameter.declared, variable);
        }
    }

    /// A shader that has any output has one array of vertices and one of indices.
    fn check_output_roles(&mut self, parameters: &[Parameter], function: Span) -> bool {
        let with_role = |role| parameters.iter().filter(move |parameter| parameter.declared.notes.has(role));
        let is_complete = with_role(Modifiers::VERTICES).count() == 1 && with_role(Modifiers::INDICES).count() == 1;
        if is_complete || with_role(ROLES - Modifiers::PAYLOAD).next().is_none() {
            return true;
        }
        let repeated = with_role(Modifiers::VERTICES).nth(1).or(with_role(Modifiers::INDICES).nth(1));
        let span = repeated.map_or(function, |parameter| parameter.declared.span);
        error!(self, BAD_ENTRY_POINT, span, "a mesh shader takes `vertices` once and `indices` once");
        false
    }

    fn adopt_mesh_parameter(&mut self, declared: &Declared, variable: VariableId) {
        let (role, span) = (declared.notes.modifiers & ROLES, declared.span);
        if role.is_empty() {
            return;
        }
        if role == Modifiers::PAYLOAD {
            if declared.notes.has(Modifiers::OUT) && self.rules.refuses_ill_formed {
                error!(self, BAD_ENTRY_POINT, span, "a mesh shader only reads its payload");
            }
            if !self.is_plain_data(declared.ty) {
                error!(self, BAD_ENTRY_POINT, span, "a payload can hold only numbers");
            }
            if self.has_nv_meshes() {
                return self.adopt_nv_payload(variable, span);
            }
            return self.make_global(variable, Qualifiers::new(Storage::TaskPayloadShared));
        }
        let Some((element, Size::Fixed(count))) = self.unit.types.as_array(declared.ty) else {
            error!(self, BAD_ENTRY_POINT, span, "a mesh shader's output must be an array with a size");
            return;
        };
        if self.rules.refuses_ill_formed && (!declared.notes.has(Modifiers::OUT) || declared.notes.has(Modifiers::IN)) {
            error!(self, BAD_ENTRY_POINT, span, "a mesh shader's output must be `out`");
        }
        let modes = &mut self.unit.modes;
        let most = if role == Modifiers::VERTICES { &mut modes.vertices } else { &mut modes.max_primitives };
        if most.replace(count).is_some_and(|earlier| earlier != count) {
            let function = self.entry.function.map_or(span, |function| self.unit.functions[function].span);
            error!(self, BAD_ENTRY_POINT, function, "`indices` and `primitives` must have the same size")
                .label(span, "this one differs");
        }
        if role == Modifiers::INDICES {
            return self.adopt_indices(element, variable, span);
        }
        let flags = if role == Modifiers::PRIMITIVES { Flags::PER_PRIMITIVE } else { Flags::empty() };
        let one = self.element_of(declared);
        let port = self.add_port(&one, true, Some(count), flags);
        self.entry.stages.mesh_outputs.insert(variable, port);
    }

    fn adopt_indices(&mut self, element: Type, variable: VariableId, span: Span) {
        let (built_in, count) = match self.unit.modes.output_primitive {
            Some(Primitive::Points) => (BuiltIn::PrimitivePointIndicesExt, 1),
            Some(Primitive::Lines) => (BuiltIn::PrimitiveLineIndicesExt, 2),
            _ => (BuiltIn::PrimitiveTriangleIndicesExt, 3),
        };
        let expected = Type::scalar_or_vector(Scalar::Uint, count);
        if element != expected {
            error!(self, BAD_ENTRY_POINT, span, "with this topology, `indices` are `uint{count}`");
        }
        if self.has_nv_meshes() {
            return self.adopt_nv_indices(variable);
        }
        self.make_global(variable, Qualifiers { built_in: Some(built_in), ..Qualifiers::new(Storage::Out) });
    }

    #[inline]
    pub fn is_mesh_output(&self, place: NodeId) -> bool {
        let outputs = &self.entry.stages.mesh_outputs;
        !outputs.is_empty() && self.unit.root_variable(place).is_some_and(|variable| outputs.contains_key(&variable))
    }

    /// Assigns to any part of the vertices or the primitives.
    pub fn write_mesh_output(&mut self, op: Op, place: NodeId, value: NodeId, span: Span) -> NodeId {
        let (mut steps, value) = (Nodes::new(), self.whole(value));
        self.pin(place, &mut steps);
        if op != Op::Assign {
            return faulty!(self, MESH_OUTPUT, span, "a mesh shader's outputs can be written, but not read");
        }
        let value = self.coerce(value, self.ty(place));
        let value = self.save("@output", value, &mut steps);
        if !self.ty(value).is_error() {
            self.write_parts(place, value, &mut steps);
        }
        let value = self.again(value);
        self.after(steps, value)
    }

    /// Both `place` and `value` are repeatable.
    fn write_parts(&mut self, place: NodeId, value: NodeId, steps: &mut Nodes) {
        let (span, place) = (self.span(place), self.again(place));
        let mut accesses: Nodes = std::iter::successors(Some(place), |&it| self.unit.accessed(it)).collect();
        let Some(root) = accesses.pop().and_then(|root| self.unit.root_variable(root)) else { return };
        let are_indices = self.entry.stages.nv_indices == Some(root);
        if are_indices && self.ty(place).is_scalar() {
            return steps.push(self.write_nv_index(place, value));
        }
        let (vertex, mut path) = (accesses.pop().filter(|_| !are_indices), Path::new());
        while let Some(vertex) = vertex {
            let port = &self.entry.stages.mesh_outputs[&root];
            if let Some(&Leaf { home, .. }) = port.leaves.iter().find(|leaf| leaf.path == path) {
                if matches!(home, Home::Distances(..)) && !accesses.is_empty() && !self.ty(place).is_scalar() {
                    break;
                }
                let port = Port { leaves: vec![Leaf { path: Path::new(), home }], is_split: true, ..*port };
                let step = self.write_leaf(&port, vertex, &accesses, value);
                return steps.push(step);
            }
            let index = match accesses.pop().map(|access| self.unit[access].kind) {
                None => break,
                Some(NodeKind::Member { index, .. }) => Some(index),
                Some(NodeKind::Binary { right, .. }) => self.unit.constant_int(right).map(|it| it as u32),
                Some(_) => None,
            };
            let Some(index) = index else {
                error!(self, UNSUPPORTED, span, "an array within a mesh shader's output needs a constant index");
                return;
            };
            path.push(index);
        }
        for index in 0..self.part_count(self.ty(place)) {
            let (place, value) = (self.part_again(place, index), self.part_again(value, index));
            self.write_parts(place, value, steps);
        }
    }

    /// `port` has one leaf, and `vertex` is the access that picks its element. `rest` lead into it, last first.
    fn write_leaf(&mut self, port: &Port, vertex: NodeId, rest: &[NodeId], value: NodeId) -> NodeId {
        let (span, value) = (self.span(vertex), self.again(value));
        let NodeKind::Binary { right: index, .. } = self.unit[vertex].kind else { return value };
        let (Some(&place), Some(&first)) = (rest.first(), rest.last()) else {
            return self.copy_port(port, value, Some(index), span);
        };
        let is_plain = |id: VariableId| {
            let variable = &self.unit.variables[id];
            let is_flipped = variable.qualifiers.built_in == Some(BuiltIn::Position) && self.options.invert_y;
            !is_flipped && self.unit.types.element(variable.ty) == self.unit.accessed(first).map(|it| self.ty(it))
        };
        match (port.leaves[0].home, self.unit.accessed(first)) {
            (Home::Variable(id), Some(leaf)) if is_plain(id) => {
                let array = self.unit.add_symbol(id, span);
                let element = self.element(array, index, span);
                self.unit[leaf] = self.unit[element];
                self.store(place, value, span)
            }
            (Home::Distances(built_in, number), _) => {
                let ((array, range), position) = (self.distances(built_in, true, number), self.flat_position(place));
                let (array, position) = (
                    self.unit.add_symbol(array, span),
                    self.with_number(Op::Add, position, range.map_or(0, |range| range.start).into()),
                );
                let distances = self.element(array, index, span);
                let distance = self.element(distances, position, span);
                self.assign_directly(Op::Assign, distance, value, span)
            }
            _ => faulty!(self, UNSUPPORTED, span, "this output of a mesh shader must be written as a whole"),
        }
    }

    /// Every write has been replaced, so a use that remains is a read.
    pub(super) fn check_mesh_outputs(&mut self) {
        let body = self.entry.function.and_then(|function| self.unit.functions[function].body);
        let Some(body) = body.filter(|_| !self.entry.stages.mesh_outputs.is_empty()) else { return };
        let mut reads = Vec::new();
        self.unit.walk(body, |node| {
            let is_read = matches!(self.unit[node].kind, NodeKind::Symbol(_)) && self.is_mesh_output(node);
            reads.extend(is_read.then(|| self.span(node)));
        });
        for span in reads {
            error!(self, MESH_OUTPUT, span, "a mesh shader's outputs can be written, but not read");
        }
    }
}
