//! Assignments and increments, also to places that the tree has no node for: texels and matrix swizzles.

use glasswing_base::Span;
use glasswing_tree::{Flags, LayoutFlags, NodeId, NodeKind, Op, Qualifiers, SamplerKind, Scalar, Storage, Type};

use super::operators::{is_shift, product};
use super::{Nodes, size};
use crate::Lowerer;

impl Lowerer<'_> {
    /// Why `place` cannot be written.
    pub fn write_problem(&self, mut place: NodeId) -> Option<&'static str> {
        place = self.word_of_bit_field(place).unwrap_or(place);
        let mut is_inside = false;
        while let Some(base) = self.unit.accessed(place) {
            if let NodeKind::Swizzle { components, .. } = self.unit[place].kind
                && (1..components.len as usize).any(|it| components.indices[..it].contains(&components.indices[it]))
            {
                return Some("a swizzle that repeats a component");
            }
            (place, is_inside) = (base, true);
        }
        match self.unit[place].kind {
            NodeKind::Error => None,
            NodeKind::Operation { op: Op::ImageLoad, .. } => None,
            NodeKind::Constant(_) => Some("a constant"),
            NodeKind::Unary { op: Op::Dereference, .. } => {
                let block = self.unit[place].qualifiers;
                (block.storage != Storage::Buffer || block.has(Flags::READ_ONLY)).then_some("in a read-only buffer")
            }
            NodeKind::Symbol(variable) => match self.unit.variables[variable].qualifiers {
                it if it.is_constant() || it.storage == Storage::ReadOnly => Some("a constant"),
                it if it.storage == Storage::Uniform => Some("a uniform; only a `static` global can change"),
                it if it.storage == Storage::In => Some("an input"),
                it if it.storage == Storage::TaskPayloadShared => Some("the payload, which a mesh shader only reads"),
                it if self.unit.layout(it).has(LayoutFlags::SHADER_RECORD) => Some("in a shader record"),
                it if it.storage == Storage::Buffer && !is_inside => Some("a buffer"),
                it if it.storage == Storage::Buffer && it.has(Flags::READ_ONLY) => Some("in a read-only buffer"),
                _ => None,
            },
            _ if self.flow.scattered.contains(&place) && !is_inside => {
                let last = |node| self.unit.children(node).last().copied();
                let vector = if let NodeKind::Sequence { .. } = self.unit[place].kind { last(place)? } else { place };
                self.write_problem(last(vector)?)
            }
            _ => Some("not a variable"),
        }
    }

    /// Reports a place that cannot be written.
    pub fn check_write(&mut self, place: NodeId) -> bool {
        if let Some(problem) = self.write_problem(place) {
            error!(self, NOT_WRITABLE, self.span(place), "this cannot be written: it is {problem}");
            return false;
        }

        !self.ty(place).is_error()
    }

    /// Whether the tree can write `place` as it stands.
    pub fn is_direct(&self, place: NodeId) -> bool {
        let root = self.unit[self.unit.access_root(place)].kind;
        matches!(root, NodeKind::Symbol(_) | NodeKind::Unary { op: Op::Dereference, .. }) && !self.is_mesh_output(place)
    }

    /// The image and the coordinate, if `node` reads a texel of a writable texture.
    pub fn as_texel(&self, node: NodeId) -> Option<(NodeId, NodeId)> {
        let NodeKind::Operation { op: Op::ImageLoad, arguments } = self.unit[node].kind else { return None };
        let &[image, coordinate] = self.unit.list(arguments) else { return None };
        self.ty(image).as_sampler().filter(|it| it.kind == SamplerKind::Image).map(|_| (image, coordinate))
    }

    /// `=`, or a compound assignment.
    pub fn assign(&mut self, op: Op, left: NodeId, right: NodeId, span: Span) -> NodeId {
        if !self.check_write(left) || self.ty(right).is_error() {
            return self.unit.add_error(span);
        }
        if self.is_direct(left) {
            self.assign_directly(op, left, right, span)
        } else if self.is_mesh_output(left) {
            self.write_mesh_output(op, left, right, span)
        } else if let Some(node) = self.assign_bit_field(op, left, right, span) {
            node
        } else if self.flow.scattered.contains(&left) {
            self.scatter(op, left, right, span)
        } else {
            self.write_texel(op, left, right, span)
        }
    }

    pub fn assign_directly(&mut self, op: Op, left: NodeId, mut right: NodeId, span: Span) -> NodeId {
        let (ty, like) = (self.ty(left), self.unit[left].qualifiers);
        let Some(applied) = op.without_assignment() else {
            if self.is_flattened(right) && self.unit.types.same(self.ty(right), ty) && self.is_repeatable(left) {
                return self.copy_parts(left, right, span);
            }
            let right = self.coerce_as(right, ty, like);
            return self.store(left, right, span);
        };
        let (Some(to), Some(from)) = (ty.component(), self.ty(right).component()) else {
            return self.bad_operands(&[left, right], span);
        };
        // `i *= 0.5` multiplies floats.
        if to == Scalar::Bool || (from != to && !is_shift(applied)) {
            let mut steps = Nodes::new();
            self.pin(left, &mut steps);
            let old = self.again(left);
            let old = self.unit.convert(old, from);
            let value = self.binary(applied, old, right, span);
            let stored = self.assign_directly(Op::Assign, left, value, span);
            return self.after(steps, stored);
        }
        let scalar = if is_shift(applied) && from.is_integer() { from } else { to };
        let is_single = size(self.ty(right)) == 1 && !self.ty(right).is_matrix();
        right = if is_single {
            self.unit.convert(right, scalar)
        } else {
            self.coerce_as(right, ty.with_component(scalar), like)
        };
        let op = match product(ty, self.ty(right)) {
            Op::VectorTimesScalar if op == Op::MultiplyAssign && !ty.is_scalar() => Op::VectorTimesScalarAssign,
            Op::MatrixTimesScalar if op == Op::MultiplyAssign => Op::MatrixTimesScalarAssign,
            _ => op,
        };
        self.unit.add(
            NodeKind::Binary { op, left, right },
            ty,
            Qualifiers::TEMPORARY.with_precision(like.precision),
            span,
        )
    }

    /// Copies a flattened variable to a repeatable place.
    pub(super) fn copy_parts(&mut self, place: NodeId, source: NodeId, span: Span) -> NodeId {
        let (mut copies, mut pending) = (Vec::new(), vec![(place, source)]);
        while let Some((place, source)) = pending.pop() {
            if !self.is_flattened(source) {
                let value = self.coerce(source, self.ty(place));
                copies.push(self.store(place, value, span));
                continue;
            }
            for index in (0..self.part_count(self.ty(source))).rev() {
                pending.push((self.part_again(place, index), self.part_again(source, index)));
            }
        }
        self.statements(&copies, span)
    }

    /// Assigns to a matrix swizzle that crosses rows.
    fn scatter(&mut self, op: Op, left: NodeId, mut right: NodeId, span: Span) -> NodeId {
        let (mut steps, mut vector) = (Nodes::new(), left);
        if let NodeKind::Sequence { .. } = self.unit[left].kind {
            steps = self.unit.children(left);
            vector = steps.pop().unwrap_or(left);
        }
        let places = self.unit.children(vector);
        if let Some(applied) = op.without_assignment() {
            let parts: Nodes = places.iter().map(|&place| self.again(place)).collect();
            let old = self.operation(Op::Construct, &parts, self.ty(left), span);
            right = self.binary(applied, old, right, span);
        }
        let value = self.coerce(right, self.ty(left));
        if self.ty(value).is_error() {
            return value;
        }
        let is_variable = matches!(self.unit[value].kind, NodeKind::Symbol(_));
        let value = if is_variable { value } else { self.save("intermVec", value, &mut steps) };
        for (index, place) in (0..).zip(places) {
            let component = self.part_again(value, index);
            steps.push(self.store(place, component, span));
        }
        self.after(steps, value)
    }

    /// Puts `root` in the place of the node that the chain of accesses `place` begins with.
    fn rebase(&mut self, place: NodeId, root: NodeId) -> NodeId {
        let (old, root) = (self.unit.access_root(place), self.again(root));
        self.unit[old] = self.unit[root];
        place
    }

    /// Reads the texel that `place` is part of into a variable. Gives the image, the coordinate and the variable.
    fn fetch_for_update(&mut self, place: NodeId, name: &str, steps: &mut Nodes) -> Option<[NodeId; 3]> {
        let root = self.unit.access_root(place);
        let (image, coordinate) = self.as_texel(root)?;
        let image = self.pinned(image, steps);
        let coordinate = self.save("coordTemp", coordinate, steps);
        let arguments = [self.again(image), self.again(coordinate)];
        let old = self.operation(Op::ImageLoad, &arguments, self.ty(root), self.span(root));
        Some([image, coordinate, self.save(name, old, steps)])
    }

    fn store_texel(&mut self, [image, coordinate, value]: [NodeId; 3], span: Span) -> NodeId {
        let value = self.again(value);
        self.operation(Op::ImageStore, &[image, coordinate, value], Type::VOID, span)
    }

    fn write_texel(&mut self, op: Op, left: NodeId, right: NodeId, span: Span) -> NodeId {
        let (root, mut steps) = (self.unit.access_root(left), Nodes::new());
        let (ty, is_whole) = (self.ty(root), root == left || self.ty(root) == self.ty(left));
        let parts = match self.as_texel(root) {
            Some((image, coordinate)) if op == Op::Assign && is_whole => {
                let value = self.coerce(right, self.ty(left));
                if root == left && matches!(self.unit[value].kind, NodeKind::Symbol(_)) {
                    steps.push(self.store_texel([image, coordinate, value], span));
                    return self.after(steps, value);
                }
                let variable = self.temporary("storeTemp", ty);
                let variable = self.unit.add_symbol(variable, span);
                let place = self.rebase(left, variable);
                steps.push(self.store(place, value, span));
                [image, coordinate, variable]
            }
            _ => {
                let Some(parts) = self.fetch_for_update(left, "storeTemp", &mut steps) else {
                    return faulty!(self, UNSUPPORTED, span, "a texel of a multisampled texture cannot be written");
                };
                let place = self.rebase(left, parts[2]);
                self.pin(place, &mut steps);
                let update = self.assign_directly(op, place, right, span);
                steps.push(update);
                parts
            }
        };
        steps.push(self.store_texel(parts, span));
        let result = if root == left { parts[2] } else { self.again(left) };
        self.after(steps, result)
    }

    /// `++` or `--`.
    pub(super) fn step(&mut self, op: Op, place: NodeId, span: Span) -> NodeId {
        if !self.check_write(place) {
            return self.unit.add_error(span);
        }
        let apply = |this: &mut Self, operand| this.unit.unary(op, operand, span).unwrap_or(operand);
        if self.is_direct(place) {
            return apply(self, place);
        }
        if let Some(node) = self.step_bit_field(op, place, span) {
            return node;
        }
        let (is_post, mut steps) = (matches!(op, Op::PostIncrement | Op::PostDecrement), Nodes::new());
        let name = if is_post { "storeTempPre" } else { "storeTemp" };
        let Some([image, coordinate, old]) = self.fetch_for_update(place, name, &mut steps) else {
            return faulty!(self, UNSUPPORTED, span, "`++` and `--` do not apply to this place; use `+= 1`");
        };
        let new = self.again(old);
        let new = if is_post { self.save("storeTempPost", new, &mut steps) } else { new };
        let place = self.rebase(place, new);
        self.pin(place, &mut steps);
        let result = self.again(place);
        steps.push(apply(self, place));
        steps.push(self.store_texel([image, coordinate, new], span));
        let result = self.rebase(result, old);
        self.after(steps, result)
    }
}
