//! Runs the commands of one case in a folder of its own, and checks what each expects.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use glasswing_spirv::IdStyle;

use crate::marks::{self, Mark};
use crate::pattern::{Pattern, Variables};
use crate::script::{Case, Check, Command, Expectation};
use crate::validator;

/// An error starts with the line of the test file that it is about.
pub fn run(case: &Case, folder: &Path) -> Result<(), String> {
    write_files(case, folder).map_err(|error| format!("{}: cannot write its files: {error}", case.line))?;
    let marks = marks::find(&case.files);
    for command in &case.commands {
        let outcome = execute(command, folder).map_err(|why| format!("{}: {why}", command.line))?;
        judge(command, &outcome, &marks, folder)?;
    }
    fs::remove_dir_all(folder).map_err(|error| error.to_string())
}

fn write_files(case: &Case, folder: &Path) -> std::io::Result<()> {
    let _ = fs::remove_dir_all(folder);
    fs::create_dir_all(folder)?;
    for file in &case.files {
        let path = folder.join(&file.name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, &file.text)?;
    }
    Ok(())
}

struct Outcome {
    status: i32,
    stdout: String,
    stderr: String,
    /// The `*.spv` files that the command wrote.
    modules: BTreeMap<PathBuf, Vec<u8>>,
}

impl Outcome {
    fn output(&self) -> String {
        format!("{}{}", self.stderr, self.stdout)
    }
}

fn execute(command: &Command, folder: &Path) -> Result<Outcome, String> {
    let run = || -> std::io::Result<_> {
        // So that a module that is written again with the same bytes still counts as written.
        for path in modules_in(folder)? {
            fs::File::options().write(true).open(path)?.set_modified(std::time::UNIX_EPOCH)?;
        }
        let input = command.input.as_ref().map(|name| fs::File::open(folder.join(name))).transpose()?;
        let mut program = std::process::Command::new(env!("CARGO_BIN_EXE_glasswing"));
        program.args(&command.arguments).current_dir(folder).stdin(input.map_or(Stdio::null(), Stdio::from));
        let output = program.output()?;
        let mut modules = BTreeMap::new();
        for path in modules_in(folder)? {
            if path.metadata()?.modified()? != std::time::UNIX_EPOCH {
                modules.insert(path.clone(), fs::read(path)?);
            }
        }
        Ok((output, modules))
    };
    let (output, modules) = run().map_err(|error| format!("cannot run the command: {error}"))?;
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    let status = output.status.code().filter(|_| !stderr.contains("panicked at"));
    Ok(Outcome { status: status.ok_or_else(|| format!("the program crashed\n{stderr}"))?, stdout, stderr, modules })
}

fn modules_in(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut modules = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            modules.extend(modules_in(&path)?);
        } else if path.extension().is_some_and(|suffix| suffix == "spv") {
            modules.push(path);
        }
    }
    Ok(modules)
}

fn judge(command: &Command, outcome: &Outcome, marks: &[Mark<'_>], folder: &Path) -> Result<(), String> {
    let at_command = |why: String| format!("{}: {why}\n{}", command.line, outcome.output());
    check_status(command, outcome, marks).map_err(at_command)?;
    check_validity(command, outcome).map_err(at_command)?;
    let listings: Result<String, String> = outcome.modules.values().map(|bytes| listing(bytes)).collect();
    let text = if outcome.modules.is_empty() { outcome.output() } else { listings.map_err(at_command)? };
    let mut checker = Checker { outcome, folder, text, next_line: 0, variables: Variables::default() };
    for Expectation { line, check } in &command.expectations {
        checker.check(check).map_err(|why| format!("{line}: {why}\n{}", checker.text))?;
    }
    Ok(())
}

/// Without `exit`, a command must succeed, unless the marks account for its errors.
fn check_status(command: &Command, outcome: &Outcome, marks: &[Mark<'_>]) -> Result<(), String> {
    let stated = command.expectations.iter().rev().find_map(|expectation| match expectation.check {
        Check::Exit(status) => Some(status),
        _ => None,
    });
    let has_marked_errors = !marks.is_empty() && marks::check(marks, &outcome.output())?.has_errors;
    match stated {
        Some(status) if status != outcome.status => Err(format!("it exits with {}, not {status}", outcome.status)),
        None if has_marked_errors != (outcome.status != 0) => Err(format!("it exits with {}", outcome.status)),
        _ => Ok(()),
    }
}

fn check_validity(command: &Command, outcome: &Outcome) -> Result<(), String> {
    let stated = command.expectations.iter().rev().find_map(|expectation| match &expectation.check {
        Check::Validate(flags) => Some(flags.as_deref()),
        _ => None,
    });
    let Some(more) = stated.unwrap_or(Some(&[])) else { return Ok(()) };
    let validate = |(path, bytes): (&PathBuf, &Vec<u8>)| {
        validator::validate(path, &validator::flags(&command.arguments, bytes, more))
    };
    outcome.modules.iter().try_for_each(validate)
}

fn listing(bytes: &[u8]) -> Result<String, String> {
    let words: Vec<u32> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    glasswing_spirv::assembly(&words, IdStyle::Named).map_err(|error| format!("the module cannot be read: {error}"))
}

struct Checker<'a> {
    outcome: &'a Outcome,
    folder: &'a Path,
    /// What the patterns are tried on.
    text: String,
    /// The line of `text` after the last match.
    next_line: usize,
    variables: Variables,
}

impl Checker<'_> {
    fn check(&mut self, check: &Check) -> Result<(), String> {
        let require = |holds: bool, why: String| if holds { Ok(()) } else { Err(why) };
        let output = self.outcome.output();
        match check {
            Check::Exit(_) | Check::Validate(_) => Ok(()),
            Check::Silent => require(output.is_empty(), format!("it prints\n{output}")),
            Check::Says(pattern) => {
                require(self.count(&output, pattern)? > 0, format!("it does not say `{pattern}` in\n{output}"))
            }
            Check::In(name) => self.turn_to(name),
            Check::Has(pattern) => self.find(pattern, 0..usize::MAX),
            Check::Then(pattern) => self.find(pattern, self.next_line..usize::MAX),
            Check::Next(pattern) => self.find(pattern, self.next_line..self.next_line + 1),
            Check::Lacks(pattern) => require(self.count(&self.text, pattern)? == 0, format!("a line has `{pattern}`")),
            Check::Count { times, pattern } => {
                let found = self.count(&self.text, pattern)?;
                require(found == *times, format!("{found} lines have `{pattern}`, not {times}"))
            }
            Check::Absent(name) => require(!self.folder.join(name).exists(), format!("`{name}` exists")),
            Check::Same { first, second } => {
                require(self.read(first)? == self.read(second)?, format!("`{first}` and `{second}` differ"))
            }
        }
    }

    fn read(&self, name: &str) -> Result<Vec<u8>, String> {
        fs::read(self.folder.join(name)).map_err(|error| format!("cannot read `{name}`: {error}"))
    }

    fn turn_to(&mut self, name: &str) -> Result<(), String> {
        self.next_line = 0;
        self.text = match name {
            "stdout" => self.outcome.stdout.clone(),
            "stderr" => self.outcome.stderr.clone(),
            "output" => self.outcome.output(),
            _ if name.ends_with(".spv") => listing(&self.read(name)?)?,
            _ => String::from_utf8_lossy(&self.read(name)?).into_owned(),
        };
        Ok(())
    }

    fn count(&self, text: &str, pattern: &str) -> Result<usize, String> {
        let pattern = Pattern::new(pattern, &self.variables)?;
        Ok(text.lines().filter(|line| pattern.matches(line)).count())
    }

    fn find(&mut self, text: &str, lines: std::ops::Range<usize>) -> Result<(), String> {
        let pattern = Pattern::new(text, &self.variables)?;
        let mut candidates = self.text.lines().enumerate().take(lines.end).skip(lines.start);
        let (index, line) =
            candidates.find(|(_, line)| pattern.matches(line)).ok_or(format!("`{text}` is not found"))?;
        pattern.bind(line, &mut self.variables);
        self.next_line = index + 1;
        Ok(())
    }
}
