//! The index of errors in the docs, from the text that `glasswing explain` prints.

use std::path::Path;

use crate::{Generated, Result};

const HEADING: &str = "# Errors and warnings

<!-- Made by `cargo xtask generate` from crates/cli/src/native/errors.md. -->

Each message has a code that stays the same in every release. `glasswing explain CODE` prints its section. In an
example, the lines with `-` give the message, and those with `+` mend it.

| Code | Meaning |
|---|---|
";

pub fn generate(root: &Path) -> Result<Generated> {
    let sections = std::fs::read_to_string(root.join("crates/cli/src/native/errors.md"))?;
    let (mut page, mut lines) = (HEADING.to_owned(), sections.lines().filter(|line| !line.is_empty()));
    while let Some(code) = lines.find_map(|line| line.strip_prefix("## ")) {
        let summary = lines.next().unwrap_or_default().trim_end_matches('.');
        page += &format!("| [{code}](#{}) | {summary} |\n", code.to_lowercase());
    }
    Ok(("docs/errors.md", format!("{page}\n{sections}")))
}
