//! Random compute programs whose result is fully defined.
//!
//! - Every variable is initialized, every index is in range, and no divisor is zero.
//! - Floats hold small whole numbers, so that no order of evaluation rounds.
//! - Loops count with variables that nothing else assigns, and nothing recurses.
//! - An invocation writes only its own part of the buffer and of shared memory. It reads its neighbour's part of
//!   shared memory between two barriers that all invocations reach.

mod expressions;
mod statements;
mod types;

use glasswing_lang::Client;

use crate::{Binding, Shader, Stage};
use types::Type;

const INVOCATIONS: usize = 8;

/// The words that each invocation has to itself.
const SLOTS: usize = 8;

const HEADER: &str = "\
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 8) in;
struct Inner { uint a; vec2 b; uint c[4]; };
struct Outer { Inner inner; uvec3 v; mat2 m; bool f; };
layout(std430, binding = 0) buffer Results { uint total; uint data[]; };
layout(std140, binding = 1) uniform Inputs { uvec4 given[2]; };
layout(constant_id = 0) const uint SPECIAL = 1u;
const uint TABLE[4] = uint[](7u, 0u, 4000000000u, 19u);
shared uint tile[8];
#define ID gl_LocalInvocationIndex
#define SLOT(i) data[ID * 8u + ((i) & 7u)]
mat2 bounded(mat2 m) { return mat2(clamp(m[0], -16.0, 16.0), clamp(m[1], -16.0, 16.0)); }
uint hash = 1u;
void mix_in(uint x) { hash = hash * 31u + x; }
";

pub struct Program {
    pub shader: Shader,
    pub bindings: Vec<Binding>,
}

#[derive(Clone)]
struct Variable {
    name: String,
    ty: Type,
    is_writable: bool,
}

#[derive(Clone)]
struct Function {
    name: String,
    result: Option<Type>,
    /// Each with its qualifier: `in`, `out` or `inout`.
    parameters: Vec<(&'static str, Type)>,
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
    state: u64,
    text: String,
    variables: Vec<Variable>,
    functions: Vec<Function>,
    names: usize,
    /// How many more statements the present function may have, with its calls inlined.
    budget: usize,
}

/// The program of this seed, which is the same on every host.
pub fn generate(seed: u64) -> Program {
    let mut generator = Generator {
        state: seed,
        text: HEADER.into(),
        variables: Vec::new(),
        functions: Vec::new(),
        names: 0,
        budget: 0,
    };
    generator.program();
    let mut shader = Shader::glsl(Stage::Compute, &generator.text);
    shader.constants.push((0, generator.below(5) as u32));
    shader.settings.target.client = Some(Client::Vulkan { minor: generator.pick(&[0, 1, 2]) });
    let mut words =
        |count| (0..count).map(|_| (generator.next() >> generator.pick(&[32, 59, 61])) as u32).collect::<Vec<_>>();
    Program {
        shader,
        bindings: vec![Binding::storage(0, words(1 + INVOCATIONS * SLOTS)), Binding::uniform(1, words(8))],
    }
}

impl Generator {
    /// SplitMix64.
    fn next(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    fn below(&mut self, limit: usize) -> usize {
        (self.next() % limit as u64) as usize
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn line(&mut self, context: Context, line: impl AsRef<str>) {
        self.text.extend([&"  ".repeat(context.depth), line.as_ref(), "\n"]);
    }

    fn program(&mut self) {
        for _ in 0..self.below(3) {
            self.declare(Context::default(), 0);
        }
        for _ in 0..self.below(4) {
            self.function();
        }
        let context = Context { depth: 1, ..Context::default() };
        self.text += "void main() {\n";
        self.budget = 28;
        self.statements(context, 3);
        if self.one_in(3) {
            let (value, name) = (self.stored(Type::Uint, 2), self.name("v"));
            self.line(context, format!("tile[ID] = {value};"));
            self.line(context, format!("barrier(); uint {name} = tile[(ID + 1u) & 7u]; barrier();"));
            self.line(context, format!("tile[ID] = {name} + 1u; barrier(); mix_in(tile[(ID + 3u) & 7u]);"));
            self.variables.push(Variable { name, ty: Type::Uint, is_writable: true });
        }
        self.statements(Context { can_return: true, ..context }, 4);
        self.observe(context, 3);
        self.text += "  SLOT(0u) += hash;\n}\n";
    }

    fn function(&mut self) {
        const BUDGET: usize = 10;
        let (name, outer) = (self.name("f"), self.variables.len());
        let result = (!self.one_in(4)).then(|| self.pick(&Type::ALL));
        let context = Context { depth: 1, can_return: true, result, ..Context::default() };
        let count = self.below(4);
        let parameters: Vec<_> =
            (0..count).map(|_| (self.pick(&["in", "in", "inout", "out"]), self.pick(&Type::ALL))).collect();
        let names: Vec<String> = (0..count).map(|_| self.name("p")).collect();
        let list: Vec<_> =
            parameters.iter().zip(&names).map(|((way, ty), name)| format!("{way} {} {name}", ty.name())).collect();
        self.text += &format!("{} {name}({}) {{\n", result.map_or("void", Type::name), list.join(", "));
        self.budget = BUDGET;
        for (&(way, ty), name) in parameters.iter().zip(names) {
            if way == "out" {
                let value = self.stored(ty, 0);
                self.line(context, format!("{name} = {value};"));
            }
            self.variables.push(Variable { name, ty, is_writable: true });
        }
        self.statements(context, 3);
        self.leave(context);
        self.text += "}\n";
        self.variables.truncate(outer);
        self.functions.push(Function { name, result, parameters, size: 1 + (BUDGET - self.budget) / 2 });
    }
}
