//! The project's benchmarks. `docs/performance.md` says how to run them.
//!
//! Each command is a module, and `samples` and `shapes` make the shaders that they run.

mod count;
mod editor;
mod order;
mod repeat;
mod samples;
mod shapes;
mod train;
mod validation;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: glasswing-bench count COMPILER | order COMPILER... | train COMPILER \
    | repeat ROUNDS FILE... | validate COMPILER SPIRV_VAL MODULE... \
    | validate-share COMPILER DXC_ARGUMENT... | validate-scale | renames COMPILER PROJECT \
    | cuts COMPILER PROJECT COUNT | editor COMPILER PROJECT SHADER EDITS [SERVER...]";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["count", compiler] => count::run(compiler),
        ["order", ref compilers @ ..] if !compilers.is_empty() => order::run(compilers),
        ["train", compiler] => train::run(compiler),
        ["repeat", rounds, ref files @ ..] => repeat::run(rounds.parse()?, files),
        ["validate", compiler, spirv_val, ref modules @ ..] => validation::beside(compiler, spirv_val, modules),
        ["validate-share", compiler, ref arguments @ ..] => validation::share(compiler, arguments),
        ["validate-scale"] => validation::scale(),
        ["renames", compiler, project] => editor::renames::run(compiler, project),
        ["cuts", compiler, project, count] => editor::cuts::run(compiler, project, count.parse()?),
        ["editor", compiler, project, shader, edits, ref rival @ ..] => {
            editor::latency::run(compiler, project, shader, edits.parse()?, rival)
        }
        _ => Err(USAGE.into()),
    }
}
