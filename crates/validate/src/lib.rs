//! A validator of SPIR-V shader modules, for Vulkan, OpenGL and the universal targets.
//!
//! It trusts nothing in its input, and stops at the first fault. A later step relies on the earlier ones:
//!
//! 1. `module` finds the instructions, checks their order, and indexes ids, blocks, features and decorations.
//! 2. `flow` checks each function's control flow, and finds its dominators.
//! 3. Each instruction in turn: `operands` holds it to the grammar, `signature` to its row of types, and
//!    `instructions` to the rules of its family.
//! 4. `whole` checks what spans the module: decorations, layouts, entry points, interfaces and built-ins.
//!
//! Nothing here can index out of bounds: a missing operand reads as 0, and an undefined id as an `OpNop`.
//! Nothing recurses on the input, and work that can outgrow the input draws on a budget.

#[macro_use]
mod fault;
mod flow;
mod instructions;
mod module;
mod operands;
mod options;
mod report;
mod signature;
mod whole;

pub use fault::{Code, Fault};
pub use options::{Api, BlockLayout, Environment, Limits, Options};
pub use report::{Report, SourceLine};

use module::Module;

/// Checks a module, given as words in this machine's byte order.
pub fn validate(words: &[u32], options: &Options) -> Result<(), Fault> {
    let mut module = Module::read(words, options)?;
    flow::check(&mut module)?;
    let mut operands = operands::Checker::new(&module);
    let mut instructions = instructions::Checker::default();
    for inst in module.insts() {
        operands.check(inst).and_then(|()| instructions.check(&module, inst)).map_err(|fault| fault.at(inst))?;
    }
    whole::check(&module, &operands.into_uses())
}
