//! The nodes, one a line. A list of what is still to be written takes the place of recursion.

use glasswing_base::Span;

use super::put;
use super::types::{append_type, precision_name};
use glasswing_tree::{
    BranchKind, Family, FunctionId, Loop, ModeFlags, Node, NodeId, NodeKind, Op, Precision, Qualifiers, Scalar,
    SelectControl, Storage, Type, TypeKind, Unit, Value, Values, VariableId, mangled_name,
};

/// Each operator of a chain is indented more than the one before, so the text grows as the square of its length.
const MAX_MEBIBYTES: usize = 256;

#[derive(Clone, Copy)]
enum Item {
    Node(NodeId),
    /// A line of fixed text, such as `true case`.
    Label(&'static str),
    /// The constant that selects a member or a component.
    Index(u32, &'static str),
}

struct Writer<'a> {
    unit: &'a Unit,
    out: &'a mut String,
    /// With their positions and depths, the next one last.
    pending: Vec<(Item, Span, usize)>,
    span: Span,
    depth: usize,
}

pub(super) fn write_tree(unit: &Unit, out: &mut String) {
    let mut writer = Writer { unit, out, pending: Vec::new(), span: Span::NONE, depth: 0 };
    writer.line(0, "Sequence\n");
    for &item in &unit.items {
        writer.pending.push((Item::Node(item), unit[item].span, 1));
        writer.write_pending();
    }
    (writer.span, writer.depth) = (Span::NONE, 1);
    writer.line(0, "Linker Objects\n");
    for &global in &unit.globals {
        if writer.is_full() {
            break;
        }
        (writer.span, writer.depth) = (Span::NONE, 2);
        writer.symbol(global, unit.variables[global].ty, unit.variables[global].qualifiers);
        writer.write_pending();
    }
    if writer.is_full() {
        put!(out, "WARNING: the tree is cut short, at the limit of {MAX_MEBIBYTES} MiB\n");
    }
}

impl Writer<'_> {
    fn is_full(&self) -> bool {
        self.out.len() > MAX_MEBIBYTES << 20
    }

    /// Starts a line, `deeper` levels below the current item.
    fn line(&mut self, deeper: usize, text: &str) {
        match self.unit.sources.logical(self.span) {
            location if location.line == 0 => put!(self.out, "{}:? ", location.number),
            location => put!(self.out, "{}:{}", location.number, location.line),
        }
        self.out.push_str(&"  ".repeat(self.depth + deeper));
        self.out.push_str(text);
    }

    fn later(&mut self, item: Item, deeper: usize) {
        let span = if let Item::Node(node) = item { self.unit[node].span } else { self.span };
        self.pending.push((item, span, self.depth + deeper));
    }

    /// A label and a node below the current item, or the label for a missing node.
    fn part(&mut self, label: &'static str, node: Option<NodeId>, missing: &'static str) {
        match node {
            Some(node) => [Item::Label(label), Item::Node(node)].into_iter().for_each(|item| self.later(item, 1)),
            None if missing.is_empty() => {}
            None => self.later(Item::Label(missing), 1),
        }
    }

    fn write_pending(&mut self) {
        while !self.is_full()
            && let Some((item, span, depth)) = self.pending.pop()
        {
            (self.span, self.depth) = (span, depth);
            let waiting = self.pending.len();
            match item {
                Item::Node(node) => self.node(node),
                Item::Label(text) => {
                    self.line(0, text);
                    self.out.push('\n');
                }
                Item::Index(index, ty) => {
                    self.line(0, "Constant:\n");
                    self.line(1, &format!("{index} (const {ty})\n"));
                }
            }
            self.pending[waiting..].reverse();
        }
    }

    fn typed(&mut self, text: &str, ty: Type, qualifiers: Qualifiers) {
        self.line(0, text);
        self.out.push_str(" (");
        append_type(self.unit, ty, qualifiers, self.out);
    }

    fn operation(&mut self, name: &str, id: NodeId) {
        let Node { kind, ty, mut qualifiers, operation_precision, .. } = self.unit[id];
        // glslang gives this result the storage of a constant long vector, though it does not fold the call.
        if let NodeKind::Operation { op: Op::BitcastExtract, arguments } = kind
            && !ty.is_fixed()
            && self.unit.constant(self.unit.list(arguments)[0]).is_some()
        {
            qualifiers.storage = Storage::Const;
        }
        self.typed(name, ty, qualifiers);
        if operation_precision != Precision::None && operation_precision != qualifiers.precision {
            put!(self.out, ", operation at {}", precision_name(operation_precision));
        }
        self.out.push_str(")\n");
        self.children(id);
    }

    fn children(&mut self, id: NodeId) {
        match self.unit[id].kind {
            // The index that stands for `.y` has no position of its own.
            NodeKind::Binary { op: Op::IndexDirect, left, right } if self.unit[right].span == Span::NONE => {
                self.later(Item::Node(left), 1);
                self.pending.push((Item::Node(right), self.span, self.depth + 1));
            }
            _ => self.unit.children(id).into_iter().for_each(|child| self.later(Item::Node(child), 1)),
        }
    }

    fn node(&mut self, id: NodeId) {
        let unit = self.unit;
        let node = unit[id];
        match node.kind {
            NodeKind::Error => self.line(0, "Error\n"),
            NodeKind::Constant(values) => {
                self.line(0, "Constant:\n");
                self.values(values, node.ty);
            }
            NodeKind::Symbol(variable) => self.symbol(variable, node.ty, node.qualifiers),
            NodeKind::FunctionName(function) => {
                self.operation(&format!("'{}'", &unit.names[unit.functions[function].name]), id)
            }
            NodeKind::Unary { op: Op::Convert, operand } => {
                let name = |ty| unit.types.scalar_of(ty).map_or("", Scalar::name);
                self.operation(&format!("Convert {} to {}", name(unit[operand].ty), name(node.ty)), id);
            }
            // glslang has no name for these two.
            NodeKind::Unary { op: Op::ReferenceToUvec2 | Op::Uvec2ToReference, .. } => {
                self.operation("ERROR: Bad unary op\n", id)
            }
            NodeKind::Operation { op: Op::Construct, .. } => self.operation(&constructor_name(unit, node.ty), id),
            NodeKind::Operation { op, arguments } => self.operation(op.call_dump_name(arguments.len as usize), id),
            NodeKind::Unary { op, .. } | NodeKind::Binary { op, .. } => self.operation(op.dump_name(), id),
            NodeKind::Member { base, index } => {
                let owner = unit.types.struct_id(unit[base].ty).or_else(|| unit.types.referent(unit[base].ty));
                let member = owner.and_then(|owner| unit.types.structs[owner].members.get(index as usize));
                let name = member.map_or("", |member| &unit.names[member.name]);
                self.operation(&format!("{name}: direct index for structure"), id);
                let is_bare = matches!(unit[base].kind, NodeKind::Symbol(block) if unit.variables[block].is_anonymous)
                    || name == "@data"
                    || matches!(unit[base].kind, NodeKind::Symbol(it) if &unit.names[unit.variables[it].name] == "@this");
                self.later(Item::Index(index, if is_bare { "uint" } else { "int" }), 1);
            }
            NodeKind::Swizzle { components, .. } => {
                self.operation("vector swizzle", id);
                self.later(Item::Label("Sequence"), 1);
                components.as_slice().iter().for_each(|&index| self.later(Item::Index(index.into(), "int"), 2));
            }
            NodeKind::Call { function, .. } if unit.functions[function].instruction.is_some() => {
                self.operation("spirv_instruction", id)
            }
            NodeKind::Call { function, .. } => {
                self.operation(&format!("Function Call: {}", mangled_name(unit, function)), id)
            }
            NodeKind::Select { condition, then, otherwise, control } => {
                self.typed("Test condition and select", node.ty, node.qualifiers);
                let is_eager = unit.is_eager() && node.ty != Type::VOID;
                put!(self.out, "){}{}\n", if is_eager { ": no shortcircuit" } else { "" }, control_name(control));
                self.part("Condition", Some(condition), "");
                self.part("true case", then, "true case is null");
                self.part("false case", otherwise, "");
            }
            NodeKind::Sequence { is_scope, .. } => {
                self.line(0, if is_scope { "Scope\n" } else { "Sequence\n" });
                self.children(id);
            }
            NodeKind::Declaration { variable, .. } if unit.dialect.is_hlsl() => {
                self.line(0, "Declare ( temp void)\n");
                self.depth += 1;
                self.symbol(variable, unit.variables[variable].ty, unit.variables[variable].qualifiers);
            }
            NodeKind::Declaration { variable, .. } => {
                self.line(0, &format!("VarDecl: {}\n", &unit.names[unit.variables[variable].name]));
                self.children(id);
            }
            NodeKind::Loop(id) => self.loop_(&unit.loops[id]),
            NodeKind::Switch { selector, body, control } => {
                self.line(0, &format!("switch{}\n", control_name(control)));
                for (label, child) in [("condition", selector), ("body", body)] {
                    self.later(Item::Label(label), 0);
                    self.later(Item::Node(child), 1);
                }
            }
            NodeKind::Branch { kind, value } => {
                self.line(0, branch_name(kind));
                self.out.push_str(if value.is_some() { " with expression\n" } else { "\n" });
                self.children(id);
            }
            NodeKind::Function(function) => self.function(function),
        }
    }

    fn function(&mut self, id: FunctionId) {
        let function = &self.unit.functions[id];
        let name = format!("Function Definition: {}", mangled_name(self.unit, id));
        self.typed(&name, function.result, function.result_qualifiers);
        self.out.push_str(")\n");
        self.line(1, "Function Parameters: \n");
        self.depth += 2;
        for &parameter in &function.parameters {
            let variable = &self.unit.variables[parameter];
            self.typed(&format!("'{}'", &self.unit.names[variable.name]), variable.ty, variable.qualifiers);
            self.out.push_str(")\n");
        }
        self.depth -= 2;
        function.body.inspect(|&body| self.later(Item::Node(body), 1));
    }

    fn symbol(&mut self, id: VariableId, ty: Type, qualifiers: Qualifiers) {
        let variable = &self.unit.variables[id];
        self.typed(&format!("'{}'", &self.unit.names[variable.name]), ty, qualifiers);
        self.out.push_str(")\n");
        match (variable.value, variable.expression) {
            (Some(values), _) => self.values(values, ty),
            (None, Some(expression)) => self.later(Item::Node(expression), 1),
            (None, None) => {}
        }
    }

    fn loop_(&mut self, node: &Loop) {
        self.line(
            0,
            if node.tests_first { "Loop with condition tested first" } else { "Loop with condition not tested first" },
        );
        let control = node.control;
        self.out.push_str(if control.unroll { ": Unroll" } else { "" });
        self.out.push_str(if control.dont_unroll { ": DontUnroll" } else { "" });
        if control.dependency_infinite || control.dependency_length.is_some() {
            put!(self.out, ": Dependency {}", control.dependency_length.map_or(-1, i64::from));
        }
        self.out.push('\n');
        self.part("Loop Condition", node.condition, "No loop condition");
        self.part("Loop Body", node.body, "No loop body");
        self.part("Loop Terminal Expression", node.step, "");
    }

    fn values(&mut self, values: Values, ty: Type) {
        let mut remaining = self.unit.values(values).iter();
        self.components(&mut remaining, ty);
    }

    /// Writes the components of one `ty`. Only the type knows how wide each integer is.
    fn components(&mut self, remaining: &mut std::slice::Iter<'_, Value>, ty: Type) {
        let types = &self.unit.types;
        let Some(definition) = types.as_struct(types.innermost(ty)) else {
            let scalar = types.scalar_of(ty).unwrap_or(Scalar::Int);
            // A vector whose size is 0 by default lists no value, though it holds one.
            let is_empty = types
                .as_parametric(types.innermost(ty))
                .is_some_and(|it| it.parameters.first().and_then(|size| size.value()) == Some(0));
            let values = remaining.take(types.component_count(ty) as usize);
            return values.filter(|_| !is_empty).for_each(|&value| self.value(value, scalar));
        };
        for _ in 0..types.element_count(ty).min(remaining.len() as u32) {
            definition.members.iter().for_each(|member| self.components(remaining, member.ty));
        }
    }

    fn value(&mut self, value: Value, scalar: Scalar) {
        if self.is_full() {
            return;
        }
        self.line(1, "");
        match value {
            Value::Bool(value) => put!(self.out, "{value} (const bool)"),
            Value::Int(value) => put!(self.out, "{value} (const {})", scalar.name()),
            Value::Uint(value) => put!(self.out, "{value} (const {})", scalar.name()),
            Value::String(text) => put!(self.out, "\"{}\"", &self.unit.names[text]),
            Value::Float(value) => {
                write_float(value, self.out);
                if value.is_finite() && self.unit.modes.has(ModeFlags::BINARY_DOUBLE_OUTPUT) {
                    put!(self.out, " : {:064b}", value.to_bits());
                }
            }
        }
        self.out.push('\n');
    }
}

fn write_float(value: f64, out: &mut String) {
    if value.is_nan() {
        out.push_str("1.#IND");
    } else if value.is_infinite() {
        out.push_str(if value < 0.0 { "-1.#INF" } else { "+1.#INF" });
    } else if value == 0.0 || (1e-5..=1e12).contains(&value.abs()) {
        put!(out, "{value:.6}");
    } else {
        let text = format!("{value:.13e}");
        let (digits, exponent) = text.split_once('e').unwrap_or_default();
        put!(out, "{digits}e{:+03}", exponent.parse::<i32>().unwrap_or(0));
    }
}

fn control_name(control: SelectControl) -> &'static str {
    match control {
        SelectControl::None => "",
        SelectControl::Flatten => ": Flatten",
        SelectControl::DontFlatten => ": DontFlatten",
    }
}

fn branch_name(kind: BranchKind) -> &'static str {
    match kind {
        BranchKind::Return => "Branch: Return",
        BranchKind::Break => "Branch: Break",
        BranchKind::Continue => "Branch: Continue",
        BranchKind::Discard => "Branch: Kill",
        BranchKind::Demote => "Demote",
        BranchKind::TerminateInvocation => "Branch: TerminateInvocation",
        BranchKind::TerminateRay => "Branch: TerminateRayKHR",
        BranchKind::IgnoreIntersection => "Branch: IgnoreIntersectionKHR",
        BranchKind::Case => "case: ",
        BranchKind::Default => "default: ",
    }
}

/// An array's constructor is named after its elements.
fn constructor_name(unit: &Unit, ty: Type) -> String {
    let inner = unit.types.innermost(ty);
    let name = match unit.types.kind(inner) {
        TypeKind::Scalar(scalar) | TypeKind::Vector(scalar, 1) if scalar.bits() == 64 => {
            scalar.name().trim_end_matches("_t")
        }
        TypeKind::Scalar(scalar) | TypeKind::Vector(scalar, 1) => scalar.name(),
        TypeKind::Vector(scalar, size) => return format!("Construct {}vec{size}", scalar.prefix()),
        TypeKind::Matrix { scalar, columns, rows } if columns == rows => {
            return format!("Construct {}mat{columns}", scalar.prefix());
        }
        TypeKind::Matrix { scalar, columns, rows } => {
            return format!("Construct {}mat{columns}x{rows}", scalar.prefix());
        }
        TypeKind::Sampler(_) => "combined texture-sampler",
        TypeKind::Reference(_) if inner == ty => "reference type",
        TypeKind::Reference(_) => "reference",
        TypeKind::Opaque(_) => "acceleration structure",
        TypeKind::Parametric(id) => match unit.types.parameters(id).family {
            Family::CooperativeMatrix => "cooperative matrix KHR",
            Family::CooperativeMatrixNv => "cooperative matrix NV",
            _ => "cooperative vector NV",
        },
        _ => "structure",
    };
    format!("Construct {name}")
}
