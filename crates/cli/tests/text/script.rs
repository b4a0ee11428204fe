//! Reads a `*.test` file. An error starts with its line number.

#[derive(Clone, Default)]
pub struct Case {
    pub name: String,
    pub line: usize,
    pub files: Vec<File>,
    pub commands: Vec<Command>,
}

#[derive(Clone)]
pub struct File {
    pub name: String,
    pub text: String,
}

#[derive(Clone)]
pub struct Command {
    pub line: usize,
    pub arguments: Vec<String>,
    /// The file after `<`.
    pub input: Option<String>,
    pub expectations: Vec<Expectation>,
}

#[derive(Clone)]
pub struct Expectation {
    pub line: usize,
    pub check: Check,
}

#[derive(Clone)]
pub enum Check {
    Exit(i32),
    Says(String),
    Silent,
    In(String),
    Has(String),
    Then(String),
    Next(String),
    Lacks(String),
    Count {
        times: usize,
        pattern: String,
    },
    Absent(String),
    Same {
        first: String,
        second: String,
    },
    /// The flags of spirv-val, or `None` to leave the modules unchecked.
    Validate(Option<Vec<String>>),
}

pub fn parse(text: &str) -> Result<Vec<Case>, String> {
    let mut reader = Reader::default();
    for (line, text) in (1..).zip(text.lines()) {
        reader.read(line, text).map_err(|why| format!("{line}: {why}"))?;
    }
    let Reader { shared, mut cases, .. } = reader;
    for case in &mut cases {
        if case.commands.is_empty() {
            case.commands.clone_from(&shared.commands);
        }
        if case.commands.is_empty() {
            return Err(format!("{}: the case has no command", case.line));
        }
        let is_replaced = |file: &&File| case.files.iter().any(|own| own.name == file.name);
        let inherited: Vec<File> = shared.files.iter().filter(|file| !is_replaced(file)).cloned().collect();
        case.files.extend(inherited);
    }
    if cases.is_empty() { Err("1: there is no case; one starts with `=== NAME`".to_owned()) } else { Ok(cases) }
}

#[derive(Default)]
struct Reader {
    /// What stands before the first case.
    shared: Case,
    cases: Vec<Case>,
    is_in_file: bool,
}

impl Reader {
    fn read(&mut self, line: usize, text: &str) -> Result<(), String> {
        if let Some(name) = text.strip_prefix("=== ") {
            if self.cases.iter().any(|case| case.name == name) {
                return Err("an earlier case has this name".to_owned());
            }
            self.cases.push(Case { name: name.to_owned(), line, ..Case::default() });
            self.is_in_file = false;
        } else if let Some(name) = text.strip_prefix("--- ") {
            self.current().files.push(File { name: name.trim().to_owned(), text: String::new() });
            self.is_in_file = true;
        } else if let Some(words) = text.strip_prefix("$ ") {
            self.current().commands.push(command(line, words)?);
            self.is_in_file = false;
        } else if self.is_in_file {
            self.current().files.last_mut().expect("a file is open").text.extend([text, "\n"]);
        } else if !text.trim().is_empty() && !text.trim().starts_with('#') {
            self.expect(Expectation { line, check: check(text.trim())? })?;
        }
        Ok(())
    }

    fn current(&mut self) -> &mut Case {
        self.cases.last_mut().unwrap_or(&mut self.shared)
    }

    /// In a case that has no command so far, it belongs to the last of the shared commands.
    fn expect(&mut self, expectation: Expectation) -> Result<(), String> {
        if self.current().commands.is_empty() {
            self.current().commands = self.shared.commands.clone();
        }
        self.current().commands.last_mut().ok_or("no command comes before this")?.expectations.push(expectation);
        Ok(())
    }
}

fn command(line: usize, text: &str) -> Result<Command, String> {
    let mut arguments = words(text)?;
    let redirection = arguments.iter().position(|word| word == "<");
    let input = redirection.and_then(|index| arguments.split_off(index).pop());
    Ok(Command { line, arguments, input, expectations: Vec::new() })
}

fn words(text: &str) -> Result<Vec<String>, String> {
    shlex::split(text).ok_or_else(|| "a quote is not closed".to_owned())
}

fn check(text: &str) -> Result<Check, String> {
    let (verb, rest) = text.split_once(' ').map_or((text, ""), |(verb, rest)| (verb, rest.trim()));
    let value = rest.to_owned();
    Ok(match (verb, rest) {
        ("silent", "") => Check::Silent,
        (_, "") => return Err(format!("`{verb}` is unknown, or lacks its value")),
        ("exit", _) => Check::Exit(rest.parse().map_err(|_| "`exit` needs a number")?),
        ("says", _) => Check::Says(value),
        ("in", _) => Check::In(value),
        ("has", _) => Check::Has(value),
        ("then", _) => Check::Then(value),
        ("next", _) => Check::Next(value),
        ("lacks", _) => Check::Lacks(value),
        ("count", _) => {
            let (times, pattern) = rest.split_once(' ').ok_or("`count` needs a number and a pattern")?;
            Check::Count { times: times.parse().map_err(|_| "`count` needs a number")?, pattern: pattern.to_owned() }
        }
        ("absent", _) => Check::Absent(value),
        ("same", _) => {
            let [first, second] = words(rest)?.try_into().map_err(|_| "`same` needs two files")?;
            Check::Same { first, second }
        }
        ("validate", "no") => Check::Validate(None),
        ("validate", _) => Check::Validate(Some(words(rest)?)),
        _ => return Err(format!("`{verb}` is no expectation")),
    })
}
