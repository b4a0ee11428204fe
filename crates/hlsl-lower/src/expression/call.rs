//! Calls of the shader's own functions and methods, and the passing of their arguments.

use glasswing_base::Span;
use glasswing_hlsl_check::{Class, ExpressionId, ExpressionKind, Modifiers};
use glasswing_lang::Stage;
use glasswing_tree::{Flags, FunctionId, NodeId, NodeKind, Op, Qualifiers, Storage, Type, VariableId};

use super::Nodes;
use crate::declare::Parameter;
use crate::{Lowerer, hlsl};

/// What runs around one call.
#[derive(Default)]
struct Steps {
    before: Nodes,
    /// The copies back.
    after: Nodes,
    /// The variables that the callee already refers to.
    shared: smallvec::SmallVec<[VariableId; 2]>,
}

impl Lowerer<'_> {
    pub(super) fn call(
        &mut self,
        source: hlsl::FunctionId,
        object: Option<ExpressionId>,
        arguments: &[ExpressionId],
        span: Span,
    ) -> NodeId {
        let definition = &self.program.functions[source];
        if definition.declared.attribute("vk::ext_type_def").is_some() {
            self.declared(&definition.declared);
            return self.statements(&[], span);
        }
        let (function, object) = (self.function(source), object.map(|object| self.members_of(object)));
        self.note_arguments(source, arguments);
        let (mut nodes, mut steps) = (Nodes::new(), Nodes::new());
        for (&argument, &parameter) in arguments.iter().zip(&definition.parameters) {
            let is_place = self.program.variables[parameter].declared.has(Modifiers::OUT);
            nodes.push(match self.program[argument].kind {
                _ if !is_place => self.operand(argument),
                ExpressionKind::Base(_) => self.members_of(argument),
                _ => self.target(argument, &mut steps),
            });
        }
        let is_ordered =
            self.rules.orders_evaluation && arguments.iter().any(|&argument| self.program[argument].has_effects);
        let call = self.call_function(function, object, nodes, is_ordered, span);
        self.after(steps, call)
    }

    /// What the callee cannot write directly goes through a variable. `is_ordered` says that an argument has effects.
    pub fn call_function(
        &mut self,
        function: FunctionId,
        object: Option<NodeId>,
        arguments: Nodes,
        is_ordered: bool,
        span: Span,
    ) -> NodeId {
        if self.any_faulty(&arguments) || self.any_faulty(object.as_slice()) {
            return self.unit.add_error(span);
        }
        let (mut passed, mut steps) = (Nodes::new(), Steps::default());
        passed.extend(object.map(|object| self.pass_object(function, object, &mut steps)));
        let needs_copies = |(&argument, parameter): (&NodeId, &Parameter)| {
            parameter.storage().is_written_parameter() && argument_is_copied(self, argument, parameter)
        };
        // Copies run before the call, so the arguments before them must too.
        let saves_values =
            is_ordered && arguments.iter().zip(&self.functions.signature(function).parameters).any(needs_copies);
        for (index, argument) in arguments.into_iter().enumerate() {
            let Some(&parameter) = self.functions.signature(function).parameters.get(index) else { break };
            let (ty, storage) = (parameter.declared.ty, parameter.storage());
            if self.unit.types.is_block(ty) {
                self.pass_block(argument, &parameter, &mut passed, &mut steps);
            } else if self.unit.functions[function].instruction.is_some()
                && parameter.declared.notes.flags.contains(Flags::SPIRV_BY_REFERENCE)
            {
                passed.push(argument);
            } else if storage.is_written_parameter()
                || self.unit.variables[parameter.variable].qualifiers.has(Flags::SPIRV_BY_REFERENCE)
            {
                passed.push(self.pass_place(argument, &parameter, &mut steps));
            } else {
                let value = self.coerce_as(argument, ty, Qualifiers::new(storage));
                passed.push(if saves_values && self.unit.constant(value).is_none() {
                    self.save("@argument", value, &mut steps.before)
                } else {
                    value
                });
            }
        }
        let (call, Steps { mut before, after, .. }) = (self.plain_call(function, &passed, span), steps);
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
        let qualifiers = Qualifiers {
            layout: callee.result_qualifiers.layout.filter(|_| !callee.result.is_numeric()),
            ..callee.result_qualifiers
        };
        self.unit.add(NodeKind::Call { function, arguments }, callee.result, qualifiers, span)
    }

    /// Where buffers are no references, a function takes the block itself, and then that of its counter.
    fn pass_block(&mut self, buffer: NodeId, parameter: &Parameter, passed: &mut Nodes, steps: &mut Steps) {
        let has_counter =
            parameter.declared.class.is_some_and(Class::has_counter) && !self.unit.types.is_array(self.ty(buffer));
        let buffer = if has_counter { self.pinned(buffer, &mut steps.before) } else { buffer };
        let counter = has_counter.then(|| self.counter(buffer));
        passed.push(self.buffer_block(buffer));
        passed.extend(counter);
    }

    /// Whether a pointer can stand for `place`.
    fn is_addressable(&self, place: NodeId) -> bool {
        let root = self.unit[self.unit.access_root(place)];
        let is_value = root.qualifiers.is_constant()
            || (root.qualifiers.storage == Storage::ReadOnly
                && !root.qualifiers.has(Flags::SPIRV_BY_REFERENCE)
                && root.ty.is_numeric());
        self.is_direct(place)
            && !is_value
            && !self.is_flattened(place)
            && !matches!(self.unit[place].kind, NodeKind::Swizzle { .. })
    }

    fn pass_place(&mut self, place: NodeId, parameter: &Parameter, steps: &mut Steps) -> NodeId {
        let (span, ty, storage) = (self.span(place), parameter.declared.ty, parameter.storage());
        let is_reference = self.unit.variables[parameter.variable].qualifiers.has(Flags::SPIRV_BY_REFERENCE);
        let root = self.unit.root_variable(place);
        let root_storage = root.map(|root| self.unit.variables[root].qualifiers.storage);
        // A resource is a handle, so writing through it needs no copy back.
        let is_handle = parameter.declared.class.is_some_and(Class::is_resource)
            && !(self.is_direct(place) && root_storage.is_some_and(|own| !own.is_uniform_or_buffer()));
        if is_handle || !storage.is_written_parameter() {
            if is_reference && !storage.is_written_parameter() && self.is_addressable(place) {
                return place;
            }
            let value = self.coerce(place, ty);
            return self.save("tempArg", value, &mut steps.before);
        }
        // The callee works on a copy where it could tell the difference: it may name a static itself, or get one variable twice.
        let is_aliased = is_reference
            && parameter.declared.class != Some(Class::RayQuery)
            && root.is_some_and(|root| {
                root_storage == Some(Storage::Global)
                    || (steps.shared.contains(&root) && self.unit.variables[root].ty == ty)
            });
        if !self.check_write(place) || !(is_aliased || argument_is_copied(self, place, parameter)) {
            steps.shared.extend(root);
            return place;
        }
        let variable = self.temporary("tempArg", ty);
        let [first, second, third] = [(); 3].map(|()| self.unit.add_symbol(variable, span));
        if storage == Storage::ParameterInOut
            || (is_reference && self.unit.types.same(self.ty(place), ty) && self.is_direct(place))
        {
            let old = self.read_again(place, &mut steps.before);
            steps.before.push(self.assign_directly(Op::Assign, first, old, span));
        } else if self.rules.orders_evaluation {
            self.pin(place, &mut steps.before);
        }
        self.copy_back(place, second, steps);
        third
    }

    /// Writes `value` to `place` after the call. A base's members come first in what derives from it.
    fn copy_back(&mut self, place: NodeId, value: NodeId, steps: &mut Steps) {
        let (ty, span) = (self.ty(value), self.span(place));
        if self.unit.types.struct_id(ty).is_none() || self.part_count(ty) == self.part_count(self.ty(place)) {
            return steps.after.push(self.assign(Op::Assign, place, value, span));
        }
        for index in 0..self.part_count(ty) {
            let (place, part) = (self.part_again(place, index), self.part_again(value, index));
            steps.after.push(self.store(place, part, span));
        }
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

    /// A method takes its object by pointer. Where `this` is no reference, only a whole local variable can give one.
    fn pass_object(&mut self, method: FunctionId, object: NodeId, steps: &mut Steps) -> NodeId {
        let signature = self.functions.signature(method);
        let (writes, Some(this)) = (self.program.functions[signature.source].writes_object, signature.this) else {
            return object;
        };
        let (ty, storage) = (self.unit.variables[this].ty, self.unit[object].qualifiers.storage);
        let is_changed = writes && self.write_problem(object).is_none();
        let is_in_place = if self.rules.has_references {
            self.is_addressable(object)
                && (is_changed || !writes)
                && self.declaring_struct(self.ty(object)) == self.unit.types.struct_id(ty)
        } else {
            let is_local =
                storage == Storage::Temporary || storage == Storage::ParameterIn || storage.is_written_parameter();
            // A method may end the hit, and then nothing would copy a part of the payload back.
            let is_payload = self.stage() == Stage::AnyHit
                && is_changed
                && self.is_direct(object)
                && !self.unit[self.unit.access_root(object)].qualifiers.storage.is_uniform_or_buffer();
            (is_payload || matches!(self.unit[object].kind, NodeKind::Symbol(_)) && is_local) && self.ty(object) == ty
        };
        if is_in_place {
            return object;
        }
        let value = if is_changed { self.read_again(object, &mut steps.before) } else { object };
        let value = self.coerce(value, ty);
        let (variable, span) = (self.temporary("@object", ty), self.span(object));
        let copy = self.unit.add_symbol(variable, span);
        steps.before.push(self.store(copy, value, span));
        for index in 0..if is_changed { self.part_count(ty) } else { 0 } {
            let (place, part) = (self.part_again(object, index), self.part_again(copy, index));
            steps.after.push(self.assign(Op::Assign, place, part, span));
        }
        self.again(copy)
    }
}

/// Whether an `out` parameter cannot take `place` itself.
fn argument_is_copied(lowerer: &Lowerer<'_>, place: NodeId, parameter: &Parameter) -> bool {
    let is_reference = lowerer.unit.variables[parameter.variable].qualifiers.has(Flags::SPIRV_BY_REFERENCE);
    let is_reachable = if is_reference { lowerer.is_addressable(place) } else { lowerer.is_direct(place) };
    !(is_reachable && lowerer.unit.types.same(lowerer.ty(place), parameter.declared.ty))
}
