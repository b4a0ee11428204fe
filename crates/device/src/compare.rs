//! Runs the modules of one random program, and compares the buffers that they leave.

use std::fmt::Write;

use glasswing_driver::Optimization;

use crate::{Device, Program};

/// What each binding holds after a run.
pub type Buffers = Vec<Vec<u32>>;

/// How many differing words a report lists.
const MAX_LISTED: usize = 8;

impl Device {
    pub fn run_program(&self, program: &Program, module: &[u32]) -> Buffers {
        self.dispatch(module, &program.shader.constants, &program.bindings)
    }

    /// Runs the program at each of `levels`, and tells `starting` of each before the driver sees it. All must leave the
    /// `expected` buffers, or else those of the first level. An error lists words that differ.
    pub fn compare_levels(
        &self,
        program: &Program,
        levels: &[Optimization],
        mut expected: Option<Buffers>,
        starting: impl Fn(Optimization),
    ) -> Result<(), String> {
        let mut previous = Vec::new();
        for &level in levels {
            let module = program.shader.compile(level);
            if module != previous {
                starting(level);
                let found = self.run_program(program, &module);
                let differences = differences(expected.get_or_insert_with(|| found.clone()), &found);
                if !differences.is_empty() {
                    return Err(format!("at {level:?}:{differences}"));
                }
            }
            previous = module;
        }
        Ok(())
    }
}

fn differences(expected: &Buffers, found: &Buffers) -> String {
    let mut text = String::new();
    for (binding, (expected, found)) in expected.iter().zip(found).enumerate() {
        // The first binding holds only integers. In the others, the sign of a float's zero is not defined.
        let is_same = |a: u32, b: u32| a == b || (binding > 0 && a | b == (-0.0f32).to_bits());
        let words = expected.iter().zip(found).enumerate();
        for (at, (expected, found)) in words.filter(|&(_, (&a, &b))| !is_same(a, b)).take(MAX_LISTED) {
            _ = write!(text, "\n  binding {binding}, word {at}: expected {expected:#x}, found {found:#x}");
        }
    }
    text
}
