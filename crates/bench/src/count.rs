//! Counts the instructions of whole runs of the compiler, under valgrind. Unlike times, counts repeat.

use std::path::Path;
use std::process::Command;

use crate::Result;
use crate::shapes::SHAPES;

fn instructions(compiler: &str, shader: &Path, flags: &[&str]) -> Result<u64> {
    let output = Command::new("valgrind")
        .args(["--tool=callgrind", "--callgrind-out-file=/dev/null", compiler, "glslang", "-V", "-e", "main", "-o"])
        .args([&shader.with_extension("spv"), shader])
        .args(flags)
        .output()
        .map_err(|error| format!("cannot run valgrind: {error}"))?;
    let log = String::from_utf8_lossy(&output.stderr);
    match log.lines().find_map(|line| line.split_once("Collected : ")) {
        Some((_, count)) if output.status.success() => Ok(count.trim().parse()?),
        _ => Err(format!("{} does not compile:\n{log}", shader.display()).into()),
    }
}

pub fn run(compiler: &str) -> Result<()> {
    let folder = std::env::temp_dir().join(format!("glasswing-bench-{}", std::process::id()));
    std::fs::create_dir_all(&folder)?;
    println!("{:<24}{:>10}{:>10}{:>10}", "thousand instructions", "plain", "-O", "-gVS");
    for (name, text) in SHAPES {
        let shader = folder.join(name);
        std::fs::write(&shader, text())?;
        print!("{name:<24}");
        for flags in [&[][..], &["-O"], &["-gVS"]] {
            print!("{:>10}", instructions(compiler, &shader, flags)? / 1000);
        }
        println!();
    }
    Ok(std::fs::remove_dir_all(folder)?)
}
