//! `glasswing explain`
//!
//! `errors.md` has a section for each code: a summary, an explanation, and an example as differences from wrong to
//! mended. `cargo xtask generate` makes the page of the docs from it, and the tests run both sides of each example.

use crate::output;

const SECTIONS: &str = include_str!("errors.md");

struct Section {
    code: &'static str,
    summary: &'static str,
    rest: &'static str,
}

fn sections() -> impl Iterator<Item = Section> {
    SECTIONS.trim_start_matches("## ").split("\n## ").filter_map(|text| {
        let (code, text) = text.split_once(char::is_whitespace)?;
        let (summary, rest) = text.trim_start().split_once('\n')?;
        Some(Section { code, summary: summary.trim_end(), rest: rest.trim() })
    })
}

/// Without a code, it lists them all.
pub fn run(code: Option<&str>) -> Result<(), String> {
    let text = match code {
        None => sections().map(|section| format!("{}  {}\n", section.code, section.summary)).collect(),
        Some(code) => {
            let unknown =
                || format!("there is no code `{}`; `glasswing explain` lists them", glasswing_driver::printable(code));
            sections().find(|section| section.code.eq_ignore_ascii_case(code)).ok_or_else(unknown)?.text()
        }
    };
    output::print(text.as_bytes())
}

impl Section {
    fn text(&self) -> String {
        let rest = self.rest.replace("\r\n", "\n");
        let (explanation, example) = rest.split_once("\n\n").unwrap_or((&rest, ""));
        let mut text = format!("{}: {}\n\n{}\n", self.code, self.summary, explanation);
        if !example.is_empty() {
            text += &format!("\nWrong:\n{}\nMended:\n{}", side(example, '+'), side(example, '-'));
        }
        text
    }
}

/// The files and the commands of an example, without the lines that are marked with `dropped`.
fn side(example: &str, dropped: char) -> String {
    let (mut text, mut prefix, mut is_in_block) = (String::new(), "", false);
    for line in example.lines() {
        match line {
            _ if line.starts_with("```") => is_in_block = !is_in_block,
            _ if is_in_block && line.starts_with(dropped) => {}
            _ if is_in_block => text.extend([prefix, line.get(1..).unwrap_or_default(), "\n"]),
            "" => {}
            "Run:" => (text, prefix) = (text + "\n", "  $ "),
            name => (text, prefix) = (format!("{text}\n  {}\n", name.replace('`', "")), "    "),
        }
    }
    text
}
