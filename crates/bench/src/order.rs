//! Writes the linker script that puts the functions of a typical run side by side.
//!
//! Linux maps a program's file 64 KB at a time, so one stray function costs as much as sixteen pages of useful ones.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use crate::Result;
use crate::samples::{DXC, ENGINE, Folder, SKIN, SMALL_GLSL, VALIDATE};

/// The small functions that grow a list or a text. Which of them a run enters depends on the sizes in its shader.
const GROWTH: [&str; 6] =
    ["8grow_one", "11finish_grow", "21do_reserve_and_handle", "8try_grow", "21reserve_one_unchecked", "9write_str"];

/// What every start enters, though not under valgrind, or outside the C library's own archive.
const C_START: [&str; 6] = [
    "*/crt*.o",
    "*libm*.a:*",
    "*libc.a:dl-object.o",
    "*libc.a:dl-lookup*",
    "*libc.a:dl-setup_hash.o",
    "*libc.a:strcmp-*",
];

/// Groups of command lines that enter much the same functions. The quickest come first.
fn groups() -> [Vec<String>; 6] {
    let with_each = |tool: &str| SMALL_GLSL.map(|name| format!("{tool} {name} -o out.spv")).to_vec();
    let (glslang, glslc) = ("glslang -V --target-env vulkan1.1 --amb --aml", "glslc --target-env=vulkan1.2 -DFAST=1");
    let project = format!("{glslc} -fshader-stage=compute -I . -MD -MF out.d multiply.comp -o out.spv");
    let optimized = [format!("{project} -O"), format!("{project} -O -DBITS=5")];
    [
        vec![format!("{glslang} {} -o out.spv", SMALL_GLSL[0])],
        [with_each(glslang), with_each(glslc)].concat(),
        with_each("compile"),
        [with_each("glslc -O"), optimized.into()].concat(),
        ["-T ps_6_5 shade.hlsl", SKIN, ENGINE].map(|shader| format!("{DXC} {shader}")).into(),
        vec![VALIDATE.to_owned()],
    ]
}

/// The names of the functions that one run enters.
fn functions(folder: &Folder, compiler: &str, line: &str) -> Result<Vec<String>> {
    folder.trace(compiler, line)?;
    let text = std::fs::read_to_string(folder.path.join("callgrind.out"))?;
    let names: Vec<String> = text.lines().filter_map(|line| line.strip_prefix("fn=")).map(str::to_owned).collect();
    if !names.iter().any(|name| is_rust(name)) {
        return Err(format!("{compiler} must keep its symbols").into());
    }
    Ok(names)
}

fn is_rust(name: &str) -> bool {
    name.starts_with("_R")
}

/// A mangled name with wildcards for what differs from build to build: the hash of a crate (`Cs..._`), and a reference
/// to an earlier position in the name (`B..._`), which moves with the length of a hash.
fn pattern(name: &str) -> String {
    let mut pattern = String::new();
    for piece in name.split_inclusive('_') {
        let reference = piece.rfind('B').filter(|at| piece.len() - at <= "B00_".len());
        match piece.find("Cs").map(|at| at + "Cs".len()).or(reference.map(|at| at + 1)) {
            Some(kept) if piece.ends_with('_') => pattern.extend([&piece[..kept], "*_"]),
            _ => pattern.push_str(piece),
        }
    }
    // Each crate has a copy of some functions, and the copies are numbered.
    pattern.split_once('.').map_or(pattern.clone(), |(function, _)| format!("{function}.*"))
}

/// The members of the C library that hold any of `functions`, with a wildcard for the kind of processor.
fn c_members(functions: &BTreeSet<String>) -> Result<BTreeSet<String>> {
    let output = |command: &mut Command| -> Result<String> { Ok(String::from_utf8(command.output()?.stdout)?) };
    let library = output(Command::new("cc").arg("-print-file-name=libc.a"))?;
    let symbols = output(Command::new("nm").args(["--print-file-name", "--defined-only", library.trim()]))?;
    // A line reads `libc.a:memset-avx2.o:00000040 T __memset_avx2`.
    let is_entered = |line: &&str| line.rsplit(' ').next().is_some_and(|name| functions.contains(name));
    let members = symbols.lines().filter(is_entered).filter_map(|line| line.rsplit(':').nth(1));
    let for_any_processor = |member: &str| {
        let general = ["-avx", "-sse", "-evex"].iter().find_map(|mark| member.split_once(mark));
        general.map_or(member.to_owned(), |(function, _)| format!("{function}-*"))
    };
    Ok(members.map(for_any_processor).collect())
}

/// The first and the last of the groups that enter a function. In this order, what no later group needs lies apart from
/// what one does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Users {
    first: usize,
    last: usize,
}

/// Builds with and without profile-guided optimization inline differently, so one script needs the names of both.
pub fn run(compilers: &[&str]) -> Result<()> {
    let (folder, mut users, mut of_c) = (Folder::new()?, BTreeMap::new(), BTreeSet::new());
    // Most runs replace an old output.
    std::fs::write(folder.path.join("out.spv"), "")?;
    for (group, lines) in groups().iter().enumerate() {
        for (line, compiler) in lines.iter().flat_map(|line| compilers.iter().map(move |compiler| (line, compiler))) {
            for name in functions(&folder, compiler, line)? {
                if is_rust(&name) {
                    users.entry(pattern(&name)).or_insert(Users { first: group, last: group }).last = group;
                } else {
                    of_c.insert(name);
                }
            }
        }
    }
    let mut names: Vec<&String> = users.keys().collect();
    names.sort_by_key(|&name| users[name]);
    println!("/* Generated by `glasswing-bench order`; see docs/performance.md. */");
    println!("SECTIONS {{ .text.typical : {{");
    C_START.iter().for_each(|files| println!("{files}(.text .text.*)"));
    c_members(&of_c)?.iter().for_each(|member| println!("*libc.a:{member}(.text .text.*)"));
    println!("*(.text.main)");
    GROWTH.iter().for_each(|name| println!("*(.text.*{name}*)"));
    names.iter().for_each(|name| println!("*(.text.*{name})"));
    println!("}} }} INSERT BEFORE .text;");
    Ok(())
}
