//! A driver inlines every call, and takes the browser's display along if that never ends.

use naga::{Block, Function, Module, Statement};

/// Expressions in an entry point, once every call is inlined.
pub const LARGEST: usize = 100_000;

pub fn when_inlined(module: &Module) -> usize {
    // naga puts a function after those that it calls.
    let mut sizes = Vec::new();
    for (_, function) in module.functions.iter() {
        sizes.push(of_function(function, &sizes));
    }
    module.entry_points.iter().map(|entry_point| of_function(&entry_point.function, &sizes)).max().unwrap_or(0)
}

fn of_function(function: &Function, sizes: &[usize]) -> usize {
    let mut size = function.expressions.len() + 1;
    let mut blocks: Vec<&Block> = vec![&function.body];
    while let Some(block) = blocks.pop() {
        for statement in block {
            match statement {
                Statement::Block(inner) => blocks.push(inner),
                Statement::If { accept, reject, .. } => blocks.extend([accept, reject]),
                Statement::Switch { cases, .. } => blocks.extend(cases.iter().map(|case| &case.body)),
                Statement::Loop { body, continuing, .. } => blocks.extend([body, continuing]),
                Statement::Call { function, .. } => size = size.saturating_add(sizes[function.index()]),
                _ => {}
            }
        }
    }
    size
}
