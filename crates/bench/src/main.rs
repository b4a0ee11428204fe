//! The project's benchmarks. `docs/performance.md` says how to run them.

mod count;
mod order;
mod repeat;
mod shapes;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["count", compiler] => count::run(compiler),
        ["order", compiler] => order::run(compiler),
        ["repeat", rounds, ref files @ ..] => repeat::run(rounds.parse()?, files),
        _ => Err("usage: glasswing-bench count COMPILER | order COMPILER | repeat ROUNDS FILE...".into()),
    }
}
