//! Compiles shaders again and again on several threads: each result must equal the first, and memory must stay flat.

use glasswing::{Options, Shader, Target};

use crate::Result;

const THREADS: usize = 4;

/// The words, or the messages.
fn outcome(shader: &Shader, options: &Options) -> std::result::Result<Vec<u32>, String> {
    glasswing::compile(shader, options).map(glasswing::Module::into_words).map_err(|error| error.to_string())
}

/// The memory in use, as Linux reports it.
fn resident() -> Result<String> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    Ok(status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap_or("unknown").trim().to_owned())
}

pub fn run(rounds: usize, files: &[&str]) -> Result<()> {
    let options = Options::new().target(Target::Vulkan1_3).auto_map(true);
    let shaders: Vec<_> = files.iter().filter_map(|&file| Some((file, Shader::from_file(file).ok()?))).collect();
    let first: Vec<_> = shaders.iter().map(|(_, shader)| outcome(shader, &options)).collect();
    println!("{} shaders, of which {} compile", shaders.len(), first.iter().flatten().count());
    for round in (0..rounds).step_by(THREADS) {
        let differs = || shaders.iter().zip(&first).find(|((_, shader), first)| outcome(shader, &options) != **first);
        let results =
            std::thread::scope(|scope| [(); THREADS].map(|()| scope.spawn(differs)).map(|thread| thread.join()));
        for result in results {
            if let Some(((file, _), _)) = result.map_err(|_| "a thread panicked")? {
                return Err(format!("{file} gave another result").into());
            }
        }
        println!("{} rounds alike, {} in memory", round + THREADS, resident()?);
    }
    Ok(())
}
