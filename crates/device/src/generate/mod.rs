//! Random compute programs whose result is fully defined.
//!
//! - Every variable is initialized, every index is in range, and no divisor is zero.
//! - Floats hold small whole numbers, so that no order of evaluation rounds.
//! - Loops count with variables that nothing else assigns, and nothing recurses.
//! - An invocation writes only its own part of each buffer and of shared memory. It reads its neighbour's part of
//!   shared memory between two barriers that all invocations reach.
//!
//! `statements.rs` and `expressions.rs` serve both languages; `glsl.rs` and `hlsl/` say how each spells things.

mod expressions;
mod glsl;
mod hlsl;
mod random;
mod statements;
mod types;

use glasswing_lang::Language;

use crate::{Binding, Shader, Specialization};
use random::Random;
use types::Type;

const INVOCATIONS: usize = 8;

/// The words of the first buffer that each invocation has to itself.
const SLOTS: usize = 8;

pub struct Program {
    pub shader: Shader,
    pub bindings: Vec<Binding>,
    /// For HLSL, the flags that give DXC the shader's settings.
    pub dxc_flags: Vec<&'static str>,
}

/// The program of this seed, which is the same on every host.
pub fn generate(language: Language, seed: u64) -> Program {
    if language == Language::Hlsl { hlsl::generate(seed) } else { glsl::generate(seed) }
}

/// How a language spells a program. A form is text in which `$` and a letter stand for an operand.
struct Dialect {
    header: &'static str,
    /// The types of variables, with the commonest more than once.
    types: &'static [Type],
    type_name: fn(Type) -> &'static str,
    /// What makes a value of the type from its parts.
    constructor: fn(Type) -> &'static str,
    /// The forms of expression that give the type. Float operands are within ±16.
    forms: fn(Type) -> &'static [&'static str],
    /// The form that chooses between two values of the type.
    choice: fn(Type) -> &'static str,
    /// The forms of statement that write to a buffer.
    effects: &'static [&'static str],
    /// What comes before a global variable, and the two hints.
    global: &'static str,
    flatten: &'static str,
    unroll: &'static str,
    /// False if a compiler may pass an `out` or `inout` argument by reference, so that it must have no other name.
    copies_every_argument: bool,
}

/// What may be done with a variable. Each allows those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Access {
    Read,
    Write,
    /// No function that is called can name it.
    Lend,
}

#[derive(Clone)]
struct Variable {
    name: String,
    ty: Type,
    access: Access,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    In,
    Out,
    InOut,
}

impl Direction {
    fn keyword(self) -> &'static str {
        match self {
            Self::In => "in",
            Self::Out => "out",
            Self::InOut => "inout",
        }
    }
}

#[derive(Clone)]
struct Parameter {
    name: String,
    direction: Direction,
    ty: Type,
}

#[derive(Clone)]
struct Function {
    /// All of a call that comes before its arguments.
    name: String,
    result: Option<Type>,
    parameters: Vec<Parameter>,
    /// The statements that inlining a call adds.
    size: usize,
}

/// What the statement being written may do.
#[derive(Clone, Copy, Default)]
struct Context {
    depth: usize,
    loops: usize,
    can_break: bool,
    can_return: bool,
    result: Option<Type>,
}

struct Generator {
    dialect: &'static Dialect,
    random: Random,
    text: String,
    variables: Vec<Variable>,
    functions: Vec<Function>,
    /// The writable objects of HLSL's one random struct.
    objects: Vec<&'static str>,
    /// Inside a template, the type that its parameter `T` stands for.
    template_type: Option<Type>,
    names: usize,
    /// How many more statements the present function may have, with its calls inlined.
    budget: usize,
}

fn special_constant(random: &mut Random) -> Specialization {
    Specialization { id: 0, bits: random.below(5) as u32 }
}

impl Generator {
    fn new(seed: u64, dialect: &'static Dialect) -> Self {
        Self {
            dialect,
            random: Random::new(seed),
            text: dialect.header.into(),
            variables: Vec::new(),
            functions: Vec::new(),
            objects: Vec::new(),
            template_type: None,
            names: 0,
            budget: 0,
        }
    }

    fn below(&mut self, limit: usize) -> usize {
        self.random.below(limit)
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        self.random.pick(choices)
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn type_name(&self, ty: Type) -> &'static str {
        if self.template_type == Some(ty) { "T" } else { (self.dialect.type_name)(ty) }
    }

    fn line(&mut self, context: Context, line: impl AsRef<str>) {
        self.text.extend([&"  ".repeat(context.depth), line.as_ref(), "\n"]);
    }

    fn globals(&mut self) {
        for _ in 0..self.below(3) {
            self.declare(Context::default(), 0);
        }
    }

    /// The rest of the entry point, with its closing brace.
    fn main_body(&mut self) {
        let context = Context { depth: 1, ..Context::default() };
        self.budget = 28;
        self.statements(context, 3);
        if self.one_in(3) {
            let (value, name) = (self.stored(Type::Uint, 2), self.name("v"));
            self.line(context, format!("tile[ID] = {value};"));
            self.line(context, format!("barrier(); uint {name} = tile[(ID + 1u) & 7u]; barrier();"));
            self.line(context, format!("tile[ID] = {name} + 1u; barrier(); mix_in(tile[(ID + 3u) & 7u]);"));
            self.variables.push(Variable { name, ty: Type::Uint, access: Access::Lend });
        }
        self.statements(Context { can_return: true, ..context }, 4);
        self.observe(context, 3);
        self.text += "  SLOT(0u) += hash;\n}\n";
    }

    fn function(&mut self) {
        let result = (!self.one_in(4)).then(|| self.pick(self.dialect.types));
        let function = self.define_function(result);
        self.functions.push(function);
    }

    fn define_function(&mut self, result: Option<Type>) -> Function {
        const BUDGET: usize = 10;
        const DIRECTIONS: [Direction; 4] = [Direction::In, Direction::In, Direction::InOut, Direction::Out];
        let (name, outer) = (self.name("f"), self.variables.len());
        let context = Context { depth: 1, can_return: true, result, ..Context::default() };
        let parameters: Vec<Parameter> = (0..self.below(4))
            .map(|_| Parameter {
                name: self.name("p"),
                direction: self.pick(&DIRECTIONS),
                ty: self.pick(self.dialect.types),
            })
            .collect();
        let declare = |Parameter { name, direction, ty }: &Parameter| {
            format!("{} {} {name}", direction.keyword(), self.type_name(*ty))
        };
        let list: Vec<String> = parameters.iter().map(declare).collect();
        self.text += &format!("{} {name}({}) {{\n", result.map_or("void", |ty| self.type_name(ty)), list.join(", "));
        self.budget = BUDGET;
        for Parameter { name, direction, ty } in parameters.clone() {
            if direction == Direction::Out {
                let value = self.stored(ty, 0);
                self.line(context, format!("{name} = {value};"));
            }
            self.variables.push(Variable { name, ty, access: Access::Lend });
        }
        self.statements(context, 3);
        self.leave(context);
        self.text += "}\n";
        self.variables.truncate(outer);
        Function { name, result, parameters, size: 1 + (BUDGET - self.budget) / 2 }
    }
}
