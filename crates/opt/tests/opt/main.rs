//! What the optimizer does to shaders, and what it must leave alone. `crates/device` checks their results.

mod budgets;
mod legalize;
mod passes;
mod rules;

use glasswing_driver::{Log, Optimization, Settings, Source};
use glasswing_lang::Stage;
use glasswing_spirv::{IdStyle, Module, Op, assembly};

/// An optimized module.
struct Output {
    module: Module,
    text: String,
}

const INTERFACE: &str = "#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(location = 0) in vec4 v;
layout(location = 1) flat in int k;
layout(location = 0) out vec4 color;
";

/// A fragment shader with the inputs `v` and `k` and the output `color`, at `-O`.
fn fragment(text: &str) -> Output {
    fragment_with(text, |_| {})
}

fn fragment_with(text: &str, adjust: impl FnOnce(&mut Settings)) -> Output {
    compile(Stage::Fragment, &format!("{INTERFACE}{text}"), adjust).unwrap_or_else(|log| panic!("{log:?}"))
}

fn compile(stage: Stage, text: &str, adjust: impl FnOnce(&mut Settings)) -> Result<Output, Log> {
    let target = glasswing_driver::TargetChoice::of(glasswing_lang::Client::Vulkan { minor: 1 });
    let mut settings = Settings { optimization: Optimization::Speed, target, ..Settings::default() };
    adjust(&mut settings);
    let (source, mut log) = (Source { name: "test".into(), text: text.into(), stage }, Log::default());
    let words = glasswing_driver::compile(&source, &settings, None, &mut log).ok_or(log)?;
    Ok(Output { module: Module::read(&words).unwrap(), text: assembly(&words, IdStyle::Named).unwrap() })
}

impl Output {
    /// The opcodes inside functions, without labels.
    fn ops(&self) -> Vec<Op> {
        let blocks = self.module.functions.iter().flat_map(|function| &function.blocks);
        blocks.flat_map(|block| &block.insts).map(|&inst| self.module[inst].op).collect()
    }

    /// Asserts how often each opcode occurs inside functions.
    #[track_caller]
    fn has(&self, counts: &[(Op, usize)]) -> &Self {
        for &(op, count) in counts {
            assert_eq!(self.ops().iter().filter(|&&found| found == op).count(), count, "{op:?} in\n{}", self.text);
        }
        self
    }

    /// Asserts how often a piece of text occurs in the listing.
    #[track_caller]
    fn says(&self, piece: &str, count: usize) -> &Self {
        assert_eq!(self.text.matches(piece).count(), count, "`{piece}` in\n{}", self.text);
        self
    }

    /// The listing from the first function on.
    fn code(&self) -> String {
        let lines = self.text.lines().skip_while(|line| !line.contains("OpFunction "));
        lines.map(str::trim).collect::<Vec<_>>().join("\n")
    }
}
