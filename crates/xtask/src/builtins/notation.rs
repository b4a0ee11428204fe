//! Reads a data file, and spells out its generic lines. docs/adding-an-extension.md describes the notation.

use super::condition::Condition;
use crate::Result;

/// One name with one signature or type, in which no variable is left.
pub struct Declaration {
    pub name: String,
    /// What follows `=` after the name.
    pub meaning: Option<String>,
    pub body: String,
    pub condition: Condition,
}

pub enum Item {
    Declaration(Declaration),
    /// Opens a structure or a block. The declarations up to `End` are its members.
    Record {
        name: String,
        is_block: bool,
        condition: Condition,
    },
    End,
}

/// Variables that take their values together, a row at a time.
#[derive(Clone)]
struct Table {
    variables: Vec<String>,
    rows: Vec<(Vec<String>, Condition)>,
}

#[derive(Clone, Default)]
pub struct Reader {
    tables: Vec<Table>,
}

type Bindings<'a> = Vec<(&'a str, &'a str)>;

impl Reader {
    /// Gives each item to `accept`. An error names its line.
    pub fn read(&mut self, text: &str, mut accept: impl FnMut(Item) -> Result<()>) -> Result<()> {
        let mut section = Condition::ALWAYS;
        for (number, line) in logical_lines(text) {
            let outcome = self.line(&line, &mut section).and_then(|items| items.into_iter().try_for_each(&mut accept));
            outcome.map_err(|error| format!("{number}: {error}"))?;
        }
        Ok(())
    }

    fn line(&mut self, line: &str, section: &mut Condition) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        if let Some(inside) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            *section = Condition::parse(inside)?;
        } else if line == "}" {
            items.push(Item::End);
        } else if let Some((keyword, name)) = line.strip_suffix(" {").and_then(|rest| rest.split_once(' ')) {
            items.push(Item::Record {
                name: name.to_owned(),
                is_block: keyword == "block",
                condition: section.clone(),
            });
        } else if let Some((variables, rows)) = line.split_once(" = ") {
            self.tables.push(table(variables, rows)?);
        } else {
            let (names, bodies) = line.split_once(": ").ok_or("expected `NAMES: ...`")?;
            for name in names.split_whitespace().flat_map(alternatives) {
                for body in bodies.split('|') {
                    let (body, condition) = split_condition(body)?;
                    self.declare(&name, body, &section.and(&condition), &mut items);
                }
            }
        }
        Ok(items)
    }

    fn declare(&self, name: &str, body: &str, condition: &Condition, items: &mut Vec<Item>) {
        let (body, except) = body.split_once(" except ").unwrap_or((body, ""));
        let (body, only) = body.split_once(" only ").unwrap_or((body, ""));
        let named: Vec<&str> = name.split(['<', '>']).skip(1).step_by(2).collect();
        self.bind(&format!("{} {body}", named.join(" ")), &Vec::new(), condition, &mut |bindings, condition| {
            let holds =
                |words: &str| words.split_whitespace().any(|word| bindings.iter().any(|it| it.1.contains(word)));
            if holds(except) || !(only.is_empty() || holds(only)) {
                return;
            }
            let name = bindings.iter().fold(name.to_owned(), |name, it| name.replace(&format!("<{}>", it.0), it.1));
            let (name, meaning) = name.split_once('=').map_or((&*name, None), |(a, b)| (a, Some(b.to_owned())));
            let body = substitute(body, bindings).replace('~', " ");
            items.push(Item::Declaration(Declaration { name: name.to_owned(), meaning, body, condition }));
        });
    }

    /// Visits every way to give values to the variables in `text`, and to those in the values.
    fn bind<'a>(
        &'a self,
        text: &str,
        bindings: &Bindings<'a>,
        condition: &Condition,
        visit: &mut dyn FnMut(&Bindings<'a>, Condition),
    ) {
        if !condition.is_possible() {
            return;
        }
        let text = substitute(text, bindings);
        let table_of = |word: &str| self.tables.iter().rev().find(|table| table.variables.iter().any(|it| it == word));
        let Some(table) = text.split(|c| !is_word(c)).find_map(table_of) else {
            return visit(bindings, condition.clone());
        };
        for (values, row_condition) in &table.rows {
            let mut bindings = bindings.clone();
            bindings.extend(table.variables.iter().map(String::as_str).zip(values.iter().map(String::as_str)));
            self.bind(&text, &bindings, &condition.and(row_condition), visit);
        }
    }
}

/// Lines without comments, each with its number. An indented line goes on from the one before.
fn logical_lines(text: &str) -> Vec<(usize, String)> {
    let mut lines: Vec<(usize, String)> = Vec::new();
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.is_empty() && !line.starts_with('#')) {
        match lines.last_mut() {
            Some((_, last)) if line.starts_with(' ') => last.push_str(line),
            _ => lines.push((number, line.to_owned())),
        }
    }
    lines
}

fn table(variables: &str, rows: &str) -> Result<Table> {
    let words = |text: &str| text.split_whitespace().map(str::to_owned).collect::<Vec<_>>();
    let mut table = Table { variables: words(variables), rows: Vec::new() };
    for row in rows.split('|').filter(|row| !row.trim().is_empty()) {
        let (values, condition) = split_condition(row)?;
        if words(values).len() != table.variables.len() {
            return Err(format!("the row `{values}` does not fit `{variables}`").into());
        }
        table.rows.push((words(values), condition));
    }
    Ok(table)
}

/// A condition's `[` follows a space, unlike an array's.
fn split_condition(text: &str) -> Result<(&str, Condition)> {
    Ok(match text.trim().split_once(" [") {
        Some((rest, condition)) => (rest.trim(), Condition::parse(condition.trim_end_matches(']'))?),
        None => (text.trim(), Condition::ALWAYS),
    })
}

/// `a{b,c}` gives `ab` and `ac`.
fn alternatives(name: &str) -> Vec<String> {
    let Some(((before, choices), after)) = name.split_once('}').and_then(|(a, b)| Some((a.split_once('{')?, b))) else {
        return vec![name.to_owned()];
    };
    choices.split(',').flat_map(|choice| alternatives(&format!("{before}{choice}{after}"))).collect()
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn substitute(text: &str, bindings: &Bindings<'_>) -> String {
    let mut result = String::new();
    for piece in text.split_inclusive(|c| !is_word(c)) {
        let word = piece.trim_end_matches(|c| !is_word(c));
        match bindings.iter().rev().find(|it| it.0 == word) {
            Some((_, value)) => result.push_str(&substitute(value, bindings)),
            None => result.push_str(word),
        }
        result.push_str(&piece[word.len()..]);
    }
    result
}
