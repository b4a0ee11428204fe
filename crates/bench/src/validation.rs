//! The validator's speed: beside spirv-val, at ten times the size, and as a part of a compilation.

use std::fmt::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use glasswing::{Optimization, Options, Shader, Stage, Target};

use crate::Result;
use crate::samples::Folder;

/// Other processes only ever add time, so the least of some runs is the steadiest figure.
const RUNS: usize = 7;

fn least(mut work: impl FnMut() -> Result<()>) -> Result<Duration> {
    let mut time = || -> Result<Duration> {
        let start = Instant::now();
        work().map(|()| start.elapsed())
    };
    (0..RUNS).try_fold(Duration::MAX, |least, _| Ok(least.min(time()?)))
}

fn process(program: &str, arguments: &[&str]) -> Result<Duration> {
    least(|| {
        let status = Command::new(program).args(arguments).stderr(Stdio::null()).status()?;
        if status.success() { Ok(()) } else { Err(format!("{program} {} fails", arguments.join(" ")).into()) }
    })
}

/// Whole processes of both validators, on modules that both pass. A process's start-up is its time on an empty shader.
pub fn beside(compiler: &str, spirv_val: &str, modules: &[&str]) -> Result<()> {
    let both = |module: &str| -> Result<[Duration; 2]> {
        let arguments = ["spirv-val", "--target-env", "vulkan1.4", "--scalar-block-layout", module];
        Ok([process(compiler, &arguments)?, process(spirv_val, &arguments[1..])?])
    };
    let folder = Folder::new()?;
    let empty = folder.path.join("empty.spv");
    let shader = Shader::new("empty.comp", "#version 450\nvoid main() {}", Stage::Compute);
    std::fs::write(&empty, glasswing::compile(&shader, &Options::new())?.to_bytes())?;
    let [our_start, their_start] = both(&empty.to_string_lossy())?;
    println!("start-up: {our_start:.2?} against {their_start:.2?}");

    let (mut our_total, mut their_total) = (Duration::ZERO, Duration::ZERO);
    for module in modules {
        let [ours, theirs] = both(module)?;
        println!("{module}: {ours:.2?} against {theirs:.2?}");
        (our_total, their_total) = (our_total + ours, their_total + theirs);
    }
    let work = |total: Duration, start: Duration| total.saturating_sub(start * modules.len() as u32);
    let (whole, without_start) = (
        their_total.div_duration_f64(our_total),
        work(their_total, their_start).div_duration_f64(work(our_total, our_start)),
    );
    println!("{whole:.1} times as fast, and {without_start:.1} without start-up");
    Ok(())
}

/// What validation adds to one whole run of the `dxc` command line.
pub fn share(compiler: &str, arguments: &[&str]) -> Result<()> {
    let run = |more: &[&str]| process(compiler, &[&["dxc"], arguments, more].concat());
    let (with, without) = (run(&[])?, run(&["-Vd"])?);
    println!("{with:.2?} against {without:.2?}: {:+.1}%", (with.div_duration_f64(without) - 1.0) * 100.0);
    Ok(())
}

/// A shape's name, and the statement that it repeats with `#` for a number.
const SHAPES: [(&str, &str); 4] = [
    ("arithmetic", "x = x * #.5 + data.v[#] / (x.w + 2.0);"),
    ("branches", "if (x.x > #.0) x = x.yzwx; else x += data.v[#];"),
    ("breaks", "if (x.y > data.v[#].x) break; x *= 0.5;"),
    ("loops", "for (int i = 0; i < int(x.z); i++) { if (x.w < #.0) continue; x += data.v[i]; }"),
];

/// The time for each word of optimized modules of several shapes, at a large size and at ten times that.
pub fn scale() -> Result<()> {
    for (name, statement) in SHAPES {
        print!("{name}:");
        for count in [2_000, 20_000] {
            let mut text = "#version 450\nlayout(binding = 0) buffer Data { vec4 v[]; } data;\n".to_owned();
            text += "void main() { vec4 x = data.v[0]; while (x.x < 1e9) {\n";
            (0..count).try_for_each(|index| writeln!(text, "{}", statement.replace('#', &index.to_string())))?;
            let shader = Shader::new(name, text + "} data.v[0] = x; }", Stage::Compute);
            let options = Options::new().optimization(Optimization::Speed).validate(false);
            let start = Instant::now();
            let words = glasswing::compile(&shader, &options)?.into_words();
            let compiling = start.elapsed();
            let time = least(|| Ok(glasswing::validate(&words, Target::Vulkan1_0)?))?;
            let (each, share) = (time.as_nanos() as f64 / words.len() as f64, time.div_duration_f64(compiling) * 100.0);
            print!("  {} words, {each:.1} ns each, {share:.1}% of compiling;", words.len());
        }
        println!();
    }
    Ok(())
}
