//! Counts the instructions of whole runs of the compiler, under valgrind. Unlike times, counts repeat.

use crate::Result;
use crate::samples::{BATCH, DXC, ENGINE, Folder};
use crate::shapes::SHAPES;

/// One command line, with the flags that it takes for each column.
struct Row {
    name: &'static str,
    line: String,
    flags: [&'static str; 3],
}

fn rows() -> impl Iterator<Item = Row> {
    let shape = |name| Row { name, line: format!("glslang -V -e main -o out.spv {name}"), flags: ["", "-O", "-gVS"] };
    let dxc_flags = ["-O0", "-O3", "-fspv-debug=vulkan-with-source"];
    SHAPES.into_iter().map(move |(name, _)| shape(name)).chain([
        Row { name: "lighting.hlsl (dxc)", line: format!("{DXC} {ENGINE}"), flags: dxc_flags },
        Row { name: "multiply.comp (batch)", line: BATCH.to_owned(), flags: ["", "-O", "-g"] },
    ])
}

fn instructions(folder: &Folder, compiler: &str, line: &str) -> Result<u64> {
    let log = String::from_utf8(folder.trace(compiler, line)?.stderr)?;
    let (_, count) = log.lines().find_map(|line| line.split_once("Collected : ")).ok_or("valgrind gave no count")?;
    Ok(count.trim().parse()?)
}

pub fn run(compiler: &str) -> Result<()> {
    let folder = Folder::new()?;
    println!("{:<24}{:>10}{:>10}{:>10}", "thousand instructions", "plain", "-O", "-gVS");
    for Row { name, line, flags } in rows() {
        print!("{name:<24}");
        for flags in flags {
            print!("{:>10}", instructions(&folder, compiler, &format!("{line} {flags}"))? / 1000);
        }
        println!();
    }
    Ok(())
}
