//! Entry points. The shader's function becomes `@name`, and a wrapper copies its inputs and outputs.

mod copy;
mod derivatives;
mod dxc_ports;
mod hull;
mod interlock;
mod locations;
mod mesh;
mod modes;
mod nv_mesh;
mod per_vertex;
mod ports;
mod reach;
mod semantics;
mod stages;
mod streams;
mod system_values;

use glasswing_base::Span;
use glasswing_lang::Stage;
use glasswing_tree::{
    BuiltIn, Flags, Function, FunctionId, NodeId, NodeKind, Primitive, Qualifiers, Storage, Type, VariableId,
};
use rustc_hash::FxHashMap;

use self::ports::{Distances, Port};
pub use self::reach::Effect;
use crate::Lowerer;
use crate::declare::{Declared, Parameter};
use crate::expression::Nodes;
use crate::hlsl::{self, Class, Modifiers, Topology};

#[derive(Default)]
pub struct Entry {
    pub source: Option<hlsl::FunctionId>,
    /// The shader's own function.
    function: Option<FunctionId>,
    /// The wrapper in the making, which is finished when all functions are lowered.
    wrapper: Option<Wrapper>,
    /// The built-in inputs and outputs; each exists once.
    pub inputs: FxHashMap<BuiltIn, VariableId>,
    outputs: FxHashMap<BuiltIn, VariableId>,
    /// By built-in, and by whether they are outputs.
    distances: FxHashMap<(BuiltIn, bool), Distances>,
    /// The ordinary inputs and outputs.
    located: Vec<locations::Located>,
    per_vertex: per_vertex::PerVertex,

    /// Each call of `Append`, and its vertex.
    appends: Vec<(NodeId, NodeId)>,
    patch_function: Option<FunctionId>,
    conditional: Vec<reach::Conditional>,
    pub stages: stages::StageState,
}

impl Entry {
    fn built_ins(&mut self, are_outputs: bool) -> &mut FxHashMap<BuiltIn, VariableId> {
        if are_outputs { &mut self.outputs } else { &mut self.inputs }
    }
}

struct Wrapper {
    id: FunctionId,
    result: Option<Port>,
    arguments: Vec<Argument>,
}

/// What the wrapper passes for one parameter.
struct Argument {
    parameter: Parameter,
    /// The wrapper's local, or a uniform.
    value: NodeId,
    input: Option<Port>,
    output: Option<Port>,
}

impl Argument {
    fn is_stream(&self) -> bool {
        matches!(self.parameter.declared.class, Some(Class::Stream(_)))
    }
}

fn strip_of(topology: Topology) -> Primitive {
    match topology {
        Topology::Points => Primitive::Points,
        Topology::Lines => Primitive::LineStrip,
        Topology::Triangles => Primitive::TriangleStrip,
    }
}

impl Lowerer<'_> {
    pub fn request_entry_point(&mut self) {
        self.entry.source.inspect(|&source| _ = self.function(source));
    }

    /// The entry point gives its name to the wrapper. This precedes its body.
    pub fn claim_entry_point(&mut self, function: FunctionId) {
        let (prefix, source) =
            (if self.rules.has_dxc_names { "src." } else { "@" }, self.functions.signature(function).source);
        self.entry.function = Some(function);
        self.unit.functions[function].name = self.intern(&format!("{prefix}{}", self.text(self.unit.entry_point_name)));
        self.apply_entry_attributes(&self.program.functions[source].declared);
        self.adopt_stage_parameters(function);
    }

    /// Declares the wrapper of `function`, whose body begins at `span`, and the stage's variables.
    pub fn begin_wrapper(&mut self, function: FunctionId, span: Span) {
        let signature = self.functions.signature(function).clone();
        let end = self.unit.functions[function].end;
        let wrapper = Function::new(self.unit.entry_point_name, Type::VOID, Qualifiers::TEMPORARY, span);
        let id = self.unit.functions.push(Function { is_defined: true, end, ..wrapper });
        let item = self.unit.add_statement(NodeKind::Function(id), span);
        self.unit.items.push(item);
        self.unit.entry_point = Some(id);

        let result = (signature.result.ty != Type::VOID).then(|| {
            let name = self.intern("@entryPointOutput");
            let vertices = (self.stage() == Stage::TessControl).then(|| self.unit.modes.vertices.unwrap_or(1));
            self.add_port(&Declared { name, ..signature.result }, true, vertices, Flags::empty())
        });
        let mut arguments: Vec<Argument> =
            signature.parameters.iter().map(|&parameter| self.entry_argument(parameter)).collect();
        // A domain shader's patch constants take their locations last, as the hull shader's do.
        for is_late in [false, true] {
            for argument in &mut arguments {
                if self.is_stage_input(&argument.parameter)
                    && self.holds_patch_constants(&argument.parameter) == is_late
                {
                    argument.input = Some(self.input_port(&argument.parameter.declared));
                }
            }
        }
        for argument in arguments.iter_mut().filter(|it| it.parameter.storage().is_written_parameter()) {
            argument.output = Some(self.output_port(&argument.parameter.declared));
        }
        self.entry.wrapper = Some(Wrapper { id, result, arguments });
    }

    fn is_uniform_parameter(&self, parameter: &Parameter) -> bool {
        let Declared { notes, ty, class, .. } = parameter.declared;
        (notes.has(Modifiers::UNIFORM) && !self.rules.has_dxc_ports)
            || !self.is_plain_data(ty)
            || class.is_some_and(Class::is_resource)
    }

    fn is_stage_input(&self, parameter: &Parameter) -> bool {
        parameter.storage() != Storage::ParameterOut && !self.is_uniform_parameter(parameter)
    }

    fn holds_patch_constants(&self, parameter: &Parameter) -> bool {
        let Declared { ty, class, .. } = parameter.declared;
        self.stage() == Stage::TessEvaluation && class.is_none() && self.unit.types.struct_id(ty).is_some()
    }

    fn entry_argument(&mut self, parameter: Parameter) -> Argument {
        let declared = parameter.declared;
        let value = if self.is_uniform_parameter(&parameter) {
            let symbol = self.declare_planned(parameter.source, declared);
            self.use_symbol(symbol, declared.span)
        } else {
            let qualifiers = Qualifiers::TEMPORARY.with_precision(declared.precision);
            let name = if self.rules.has_dxc_names {
                self.intern(&format!("param.var.{}", self.text(declared.name)))
            } else {
                declared.name
            };
            let local = glasswing_tree::Variable::new(name, declared.ty, qualifiers, declared.span);
            let local = self.unit.variables.push(local);
            self.unit.add_symbol(local, declared.span)
        };
        Argument { parameter, value, input: None, output: None }
    }

    fn input_port(&mut self, declared: &Declared) -> Port {
        let Declared { ty, class, .. } = *declared;
        if let Some(primitive) = declared.notes.primitive.filter(|_| self.stage() == Stage::Geometry)
            && self.unit.modes.input_primitive.replace(primitive).is_some_and(|earlier| earlier != primitive)
        {
            error!(self, BAD_ENTRY_POINT, declared.span, "the parameters name different primitives");
        }
        let is_arrayed = match self.stage() {
            Stage::Geometry | Stage::TessControl => true,
            stage => stage == Stage::TessEvaluation && class.is_some(),
        };
        match self.unit.types.as_array(ty).filter(|_| is_arrayed) {
            Some((_, size)) => {
                let vertex = self.element_of(declared);
                self.add_port(&vertex, false, size.value().map(|count| count.min(32)), Flags::empty())
            }
            None if self.stage() == Stage::TessEvaluation => self.add_port(declared, false, None, Flags::PATCH),
            None => self.add_port(declared, false, None, Flags::empty()),
        }
    }

    fn output_port(&mut self, declared: &Declared) -> Port {
        if let (Some(Class::Stream(topology)), Stage::Geometry) = (declared.class, self.stage())
            && self.unit.modes.output_primitive.replace(strip_of(topology)).is_some()
        {
            error!(self, UNSUPPORTED, declared.span, "a geometry shader with several streams is not supported");
        }
        let vertices = (self.stage() == Stage::TessControl).then(|| self.unit.modes.vertices.unwrap_or(1));
        self.add_port(declared, true, vertices, Flags::empty())
    }

    pub fn finish_entry_point(&mut self) {
        if self.diagnostics.has_errors() {
            return;
        }
        let (Some(function), Some(wrapper)) = (self.entry.function, self.entry.wrapper.take()) else {
            return self.expand_appends(None);
        };
        self.flow.function = Some(wrapper.id);
        let span = self.unit.functions[wrapper.id].span;
        let patch = (self.stage() == Stage::TessControl).then(|| self.prepare_patch_constants(&wrapper, span));
        if self.rules.has_dxc_ports {
            self.arrange_dxc_ports();
        }
        self.assign_locations();
        self.resolve_attributes_at_vertices(&wrapper);
        let vertex = patch.as_ref().map(|patch| patch.invocation);
        let mut body = self.wrapper_body(function, &wrapper, vertex, span);
        if let Some(patch) = patch {
            self.call_patch_function(function, &wrapper, patch, &mut body);
        }
        let stream = wrapper.arguments.iter().find(|argument| argument.is_stream());
        self.expand_appends(stream.and_then(|it| Some((it.output.as_ref()?, self.ty(it.value)))));
        self.guard_ordered_accesses(&mut body, span);
        let body = self.statements(&body, Span::NONE);
        self.unit.functions[wrapper.id].body = Some(body);
        self.drop_positions(body, |_| true);
        self.check_mesh_outputs();
        self.apply_reached_effects(wrapper.id);
    }

    /// The uses of variables that the source does not spell have no position.
    fn drop_positions(&mut self, root: NodeId, is_unspelt: impl Fn(Storage) -> bool) {
        let mut uses = Vec::new();
        self.unit.walk(root, |node| uses.extend(matches!(self.unit[node].kind, NodeKind::Symbol(_)).then_some(node)));
        for node in uses {
            if is_unspelt(self.unit[node].qualifiers.storage) {
                self.unit[node].span = Span::NONE;
            }
        }
    }

    /// `vertex` is the control point that a hull shader writes.
    fn wrapper_body(&mut self, function: FunctionId, wrapper: &Wrapper, vertex: Option<NodeId>, span: Span) -> Nodes {
        let mut body = Nodes::new();
        for argument in &wrapper.arguments {
            body.extend(argument.input.as_ref().map(|port| self.copy_port(port, argument.value, None, span)));
        }
        let arguments = wrapper.arguments.iter().map(|argument| self.again(argument.value)).collect();
        let call = self.call_function(function, None, arguments, false, span);
        body.push(match &wrapper.result {
            Some(port) => self.copy_result(port, call, vertex, span),
            None => call,
        });
        for argument in wrapper.arguments.iter().filter(|it| !it.is_stream()) {
            body.extend(argument.output.as_ref().map(|port| self.copy_port(port, argument.value, vertex, span)));
        }
        body
    }

    /// Copies any expression to the outputs of `port`, computing it once.
    fn copy_result(&mut self, port: &Port, value: NodeId, vertex: Option<NodeId>, span: Span) -> NodeId {
        if matches!(self.unit[value].kind, NodeKind::Symbol(_)) || !self.repeats_value(port, self.ty(value)) {
            return self.copy_port(port, value, vertex, span);
        }
        let mut steps = Nodes::new();
        let value = self.save("flattenTemp", value, &mut steps);
        let copies = self.copy_port(port, value, vertex, span);
        match self.unit[copies].kind {
            NodeKind::Sequence { .. } => steps.extend(self.unit.children(copies)),
            _ => steps.push(copies),
        }
        self.statements(&steps, span)
    }
}
