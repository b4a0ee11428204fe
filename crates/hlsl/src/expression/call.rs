//! Calls of the shader's own functions and methods: choosing among overloads, and passing arguments.

use glasswing_base::{Name, Span};
use glasswing_lang::Stage;
use glasswing_tree::{FunctionId, NodeId, NodeKind, Op, Qualifiers, Scalar, Storage, Type};
use smallvec::SmallVec;

use super::{Nodes, size};
use crate::Translator;

/// How badly an argument fits its parameter: first by shape, then by component type.
type Cost = (u8, u8);
type Costs = SmallVec<[Cost; 4]>;

/// Places the scalars on a line, so that the nearest is the best conversion.
fn rank(scalar: Scalar) -> u8 {
    match scalar {
        Scalar::Bool => 1,
        Scalar::Int16 => 7,
        Scalar::Uint16 => 8,
        Scalar::Int => 10,
        Scalar::Uint => 11,
        Scalar::Int64 => 20,
        Scalar::Uint64 => 21,
        Scalar::Float16 => 104,
        Scalar::Double => 110,
        _ => 100,
    }
}

enum Choice {
    None,
    /// The function, and whether every argument has its parameter's shape.
    One(FunctionId, bool),
    Tie(FunctionId, FunctionId),
}

impl Translator<'_> {
    fn cost(&self, from: Type, to: Type) -> Cost {
        match (from.component(), to.component()) {
            (Some(a), Some(b)) if from.same_shape(to) => (0, rank(a).abs_diff(rank(b))),
            (Some(a), Some(b)) => (1 + u8::from(size(to) < size(from)), rank(a).abs_diff(rank(b))),
            _ => (0, u8::from(!self.unit.types.same(from, to))),
        }
    }

    fn costs(&self, function: FunctionId, arguments: &[NodeId]) -> Option<Costs> {
        let parameters = &self.functions.signature(function).parameters;
        if parameters.get(arguments.len()..)?.first().is_some_and(|missing| missing.default.is_none()) {
            return None;
        }
        let cost = |(&argument, parameter): (&NodeId, &crate::declare::Parameter)| {
            let (from, to, storage) = (self.ty(argument), parameter.declared.type_name.ty, parameter.storage());
            let fits = (storage == Storage::ParameterOut || self.converts(from, to))
                && (!storage.is_written_parameter() || self.converts(to, from));
            (fits || to.is_error()).then(|| self.cost(from, to))
        };
        arguments.iter().zip(parameters).map(cost).collect()
    }

    fn choose_overload(&self, candidates: &[FunctionId], arguments: &[NodeId]) -> Choice {
        let viable = |&function: &FunctionId| Some((function, self.costs(function, arguments)?));
        let viable: SmallVec<[_; 2]> = candidates.iter().filter_map(viable).collect();
        let total =
            |costs: &Costs| costs.iter().fold((0, 0), |sum, it| (sum.0 + u32::from(it.0), sum.1 + u32::from(it.1)));
        let Some((best, costs)) = viable.iter().min_by_key(|it| total(&it.1)) else { return Choice::None };
        match viable.iter().find(|it| it.0 != *best && total(&it.1) == total(costs)) {
            Some(other) => Choice::Tie(*best, other.0),
            None => Choice::One(*best, total(costs).0 == 0),
        }
    }

    /// `name(arguments)`
    pub fn call(&mut self, name: Name, arguments: Nodes, span: Span) -> NodeId {
        if self.any_faulty(&arguments) {
            return self.unit.add_error(span);
        }
        if let Some(call) = self.call_object(name, &arguments, span) {
            return call;
        }
        let own = self.flow.this.map(|this| self.methods(self.unit.variables[this].ty, name)).unwrap_or_default();
        let mut candidates = own;
        if candidates.is_empty() {
            candidates = self.search(name, |name| self.functions.overloads.get(&name).cloned()).unwrap_or_default();
        }
        if self.add_instances((None, name), &arguments, &mut candidates, span) {
            return self.unit.add_error(span);
        }
        let choice = self.choose_overload(&candidates, &arguments);
        // The shader's overloads of an intrinsic stand beside the built-in ones.
        let is_settled = match choice {
            Choice::One(_, has_shapes) => has_shapes || arguments.iter().any(|&it| !self.ty(it).is_numeric()),
            _ => false,
        };
        if !is_settled && let Some(node) = self.intrinsic(name, &arguments, span) {
            return node;
        }
        if candidates.is_empty() {
            self.undeclared(name, &crate::intrinsics::names(), span);
            return self.unit.add_error(span);
        }
        let object = self.flow.this.map(|this| self.unit.add_symbol(this, span));
        self.call_choice(choice, &candidates, object, arguments, span)
    }

    /// `object.name(arguments)`
    pub fn call_method(&mut self, object: NodeId, name: Name, arguments: Nodes, span: Span) -> NodeId {
        if self.any_faulty(&arguments) || self.ty(object).is_error() {
            return self.unit.add_error(span);
        }
        if let Some(node) = self.built_in_method(object, name, &arguments, span) {
            return node;
        }
        let mut candidates = self.methods(self.ty(object), name);
        if self.add_instances((Some(object), name), &arguments, &mut candidates, span) {
            return self.unit.add_error(span);
        }
        if candidates.is_empty() {
            return faulty!(
                self,
                NO_MEMBER,
                span,
                "`{}` has no method `{}`",
                self.spell(self.ty(object)),
                self.text(name)
            );
        }
        self.call_choice(self.choose_overload(&candidates, &arguments), &candidates, Some(object), arguments, span)
    }

    fn call_choice(
        &mut self,
        choice: Choice,
        candidates: &[FunctionId],
        object: Option<NodeId>,
        arguments: Nodes,
        span: Span,
    ) -> NodeId {
        /// More would drown the message.
        const MAX_LABELS: usize = 4;
        let name = self.text(self.unit.functions[candidates[0]].name).trim_start_matches('@');
        let (error, shown) = match choice {
            Choice::One(function, _) => return self.call_function(function, object, arguments, span),
            Choice::Tie(a, b) => {
                (error!(self, AMBIGUOUS_CALL, span, "several `{name}` fit this call equally well"), &[a, b][..])
            }
            Choice::None => {
                (error!(self, NO_OVERLOAD, span, "no `{name}` takes `({})`", self.spell_all(&arguments)), candidates)
            }
        };
        for &function in shown.iter().take(MAX_LABELS) {
            error.label(self.unit.functions[function].span, "a candidate");
        }
        self.unit.add_error(span)
    }

    pub fn spell_all(&self, nodes: &[NodeId]) -> String {
        nodes.iter().map(|&node| self.spell(self.ty(node))).collect::<Vec<_>>().join(", ")
    }

    /// Calls with arguments that fit. What the callee cannot write directly goes through a variable.
    pub fn call_function(
        &mut self,
        function: FunctionId,
        object: Option<NodeId>,
        arguments: Nodes,
        span: Span,
    ) -> NodeId {
        self.complete_instance(function, span);
        let (mut passed, mut before, mut after) = (Nodes::new(), Nodes::new(), Nodes::new());
        if let Some(this) = self.this_parameter(function) {
            let Some(object) = object else {
                return faulty!(self, MISPLACED, span, "this method needs an object");
            };
            passed.push(self.pass_object(function, object, self.unit.variables[this].ty, &mut before, &mut after));
        }
        for index in 0..self.functions.signature(function).parameters.len() {
            let parameter = &self.functions.signature(function).parameters[index];
            let (ty, storage) = (parameter.declared.type_name.ty, parameter.storage());
            let argument = match (arguments.get(index), parameter.default) {
                (Some(&argument), _) => argument,
                (_, Some(default)) => self.again(default),
                _ => break,
            };
            let counter = self.buffer_of(ty).filter(|it| it.kind.has_counter()).map(|_| self.counter(argument, span));
            passed.push(match storage {
                _ if self.unit.types.is_block(ty) || ty.as_opaque() == Some(glasswing_tree::Opaque::RayQuery) => {
                    argument
                }
                Storage::ParameterOut | Storage::ParameterInOut => {
                    self.pass_place(argument, ty, storage, &mut before, &mut after)
                }
                _ => self.coerce_as(argument, ty, Qualifiers::new(storage)),
            });
            passed.extend(counter);
        }
        let call = self.plain_call(function, &passed, span);
        if after.is_empty() {
            return self.after(before, call);
        }
        let result = (self.ty(call) != Type::VOID).then(|| self.save("tempReturn", call, &mut before));
        before.extend(result.is_none().then_some(call).into_iter().chain(after).chain(result));
        self.operation(Op::Comma, &before, self.ty(call), span)
    }

    /// A call with exactly the function's parameters.
    pub fn plain_call(&mut self, function: FunctionId, arguments: &[NodeId], span: Span) -> NodeId {
        self.note_call(function, span);
        let (arguments, callee) = (self.unit.add_list(arguments), &self.unit.functions[function]);
        self.unit.add(NodeKind::Call { function, arguments }, callee.result, callee.result_qualifiers, span)
    }

    fn pass_place(
        &mut self,
        place: NodeId,
        ty: Type,
        storage: Storage,
        before: &mut Nodes,
        after: &mut Nodes,
    ) -> NodeId {
        let span = self.span(place);
        // An object is a handle, so writing through it needs no copy back.
        let is_handle = ty.as_sampler().is_some() && self.write_problem(place).is_some();
        if is_handle && storage == Storage::ParameterInOut {
            return self.save("tempArg", place, before);
        }
        if !self.check_write(place) || (self.is_direct(place) && self.unit.types.same(self.ty(place), ty)) {
            return place;
        }
        let variable = self.temporary("tempArg", ty);
        let [first, second, third] = [(); 3].map(|()| self.unit.add_symbol(variable, span));
        if storage == Storage::ParameterInOut {
            let old = self.read_again(place, before);
            before.push(self.assign_directly(Op::Assign, first, old, span));
        }
        after.push(self.assign(Op::Assign, place, second, span));
        third
    }

    /// A read of a place that is also going to be written.
    fn read_again(&mut self, place: NodeId, steps: &mut Nodes) -> NodeId {
        if let Some(read) = self.bit_field_again(place, steps) {
            return read;
        }
        self.pin(place, steps);
        let copy = self.again(place);
        let root = self.unit.access_root(copy);
        if let NodeKind::Operation { op, arguments } = self.unit[root].kind {
            let mut copies = Nodes::new();
            for slot in arguments.start as usize..(arguments.start + arguments.len) as usize {
                self.unit.lists[slot] = self.repeatable("@index", self.unit.lists[slot], steps);
                copies.push(self.again(self.unit.lists[slot]));
            }
            self.unit[root].kind = NodeKind::Operation { op, arguments: self.unit.add_list(&copies) };
        }
        copy
    }

    /// A method takes its object by pointer, which only a whole local variable can give.
    fn pass_object(
        &mut self,
        method: FunctionId,
        object: NodeId,
        ty: Type,
        before: &mut Nodes,
        after: &mut Nodes,
    ) -> NodeId {
        let is_changed = self.functions.may_mutate(method) && self.write_problem(object).is_none();
        if is_changed {
            self.check_write(object);
        }
        let storage = self.unit[object].qualifiers.storage;
        let is_local =
            storage == Storage::Temporary || storage == Storage::ParameterIn || storage.is_written_parameter();
        // A method may end the hit, and then nothing would copy a part of the payload back.
        let is_payload = self.stage() == Stage::AnyHit
            && self.is_direct(object)
            && self.write_problem(object).is_none()
            && self
                .unit
                .root_variable(object)
                .is_some_and(|it| !self.unit.variables[it].qualifiers.storage.is_uniform_or_buffer());
        if (is_payload || matches!(self.unit[object].kind, NodeKind::Symbol(_)) && is_local) && self.ty(object) == ty {
            return object;
        }
        let value = if is_changed { self.read_again(object, before) } else { object };
        let value = self.coerce(value, ty);
        let (variable, span) = (self.temporary("@object", ty), self.span(object));
        let copy = self.unit.add_symbol(variable, span);
        before.push(self.store(copy, value, span));
        // A base's members come first in what derives from it.
        for index in 0..if is_changed { self.part_count(ty) } else { 0 } {
            let (place, part) = (self.part_again(object, index), self.part_again(copy, index));
            after.push(self.store(place, part, span));
        }
        self.again(copy)
    }
}
