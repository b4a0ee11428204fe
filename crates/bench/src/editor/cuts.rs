//! Cuts each shader of a project off at random places. No request may fail there, and completion must offer each
//! local that the whole text declares before the cut and uses after it.

use std::collections::BTreeSet;
use std::path::Path;

use super::client::{self, Client, Text};
use crate::Result;

const METHODS: &str = "hover signatureHelp definition references documentHighlight prepareRename rename documentSymbol \
    foldingRange semanticTokens/full inlayHint codeAction";

struct Local {
    name: String,
    /// From the end of its declaration to its last use.
    life: std::ops::Range<usize>,
}

pub fn run(compiler: &str, project: &str, cuts_per_shader: usize) -> Result<()> {
    let (compiler, project) = (std::fs::canonicalize(compiler)?, std::fs::canonicalize(project)?);
    let (mut client, mut state) = (Client::glasswing(&compiler, &project)?, 1u64);
    let (mut cuts, mut expected, mut missed, mut seen) = (0, 0, 0, BTreeSet::new());
    for shader in super::shaders(&project)? {
        if !seen.insert(shader.path.clone()) || shader.compile(&compiler, &project).is_err() {
            continue;
        }
        let path = project.join(&shader.path);
        let whole = Text::new(client::read(&path)?);
        client.open(&path, &whole.text)?;
        let locals = locals(&mut client, &path, &whole)?;
        for _ in 0..cuts_per_shader {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            let random = (state >> 33) as usize % (whole.text.len() + 1);
            let Some(kept) = whole.text.get(..random).filter(|kept| !kept.ends_with('\r')) else { continue };
            let at = |error| format!("{} cut at {random}: {error}", path.display());
            client.change(&path, kept)?;
            for method in METHODS.split(' ') {
                // Only a rename may be refused.
                let answer = client.ask(method, &path, whole.position(random), "renamed").map_err(at)?;
                answer.map(drop).or_else(|reason| if method.ends_with("ename") { Ok(()) } else { Err(reason) })?;
            }
            let offered = client.ask("completion", &path, whole.position(random), "").map_err(at)??;
            for local in locals.iter().filter(|local| local.life.contains(&random) && takes_a_name(kept)) {
                expected += 1;
                if offered.as_array().is_none_or(|items| items.iter().all(|item| item["label"] != *local.name)) {
                    println!("missed: {} cut at {random}: {}", path.display(), local.name);
                    missed += 1;
                }
            }
            cuts += 1;
        }
        client.close(&path)?;
    }
    println!("{cuts} cuts, no request failed; {missed} of {expected} locals were not offered");
    if missed > 0 { Err("locals were missed".into()) } else { Ok(()) }
}

/// The variables and parameters that the outline does not have.
fn locals(client: &mut Client, path: &Path, whole: &Text) -> Result<Vec<Local>> {
    let outline = client.ask("documentSymbol", path, whole.position(0), "")??;
    let start_of = |symbol: &serde_json::Value| whole.offset(&symbol["location"]["range"]["start"]);
    let globals: BTreeSet<usize> = outline.as_array().into_iter().flatten().map(start_of).collect();
    let mut locals = Vec::new();
    for name in client.names(path, whole)? {
        let opener = match &*name.kind {
            _ if !name.is_declaration || globals.contains(&name.offset) => continue,
            "parameter" => '{',
            "variable" => ';',
            _ => continue,
        };
        let uses = client.ask("documentHighlight", path, whole.position(name.offset), "")??;
        let last = uses.as_array().into_iter().flatten().map(|it| whole.offset(&it["range"]["start"])).max();
        let start = whole.text[name.offset..].find(opener).map(|length| name.offset + length + 1);
        locals.extend(start.zip(last).map(|(start, last)| Local { name: name.text, life: start..last }));
    }
    Ok(locals)
}

/// Whether a text does not end in a comment, a string or a directive, or where a member or a semantic is due.
fn takes_a_name(text: &str) -> bool {
    let mut lines = text.rsplit('\n');
    let (line, previous) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
    let before_word = text.trim_end_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '_').trim_end();
    let is_in_prose = line.contains("//") || text.rfind("/*") > text.rfind("*/") || line.matches('"').count() % 2 == 1;
    let is_in_directive = line.trim_start().starts_with('#') || previous.trim_end().ends_with('\\');
    !is_in_prose && !is_in_directive && !before_word.ends_with(['.', ':'])
}
