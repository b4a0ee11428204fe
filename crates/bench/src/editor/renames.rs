//! Renames every variable, parameter, function and member of a project, each in a request of its own and to a name
//! of its own. With all those edits made, each shader must give the same code.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::client::{self, Client, Text};
use crate::Result;

const KINDS: [&str; 5] = ["variable", "parameter", "function", "method", "property"];
/// The opcodes of instructions that only hold names or source text: `OpSourceContinued` to `OpString`.
const NAMING: std::ops::RangeInclusive<u32> = 2..=7;

struct Edit {
    old_length: usize,
    new_name: String,
}

#[derive(Default)]
struct Tally {
    texts: BTreeMap<PathBuf, Text>,
    edits: BTreeMap<PathBuf, BTreeMap<usize, Edit>>,
    renamed: usize,
    refused: usize,
    entry_points: usize,
    /// A word that two renames both changed.
    clashes: usize,
}

pub fn run(compiler: &str, project: &str) -> Result<()> {
    let (compiler, project) = (std::fs::canonicalize(compiler)?, std::fs::canonicalize(project)?);
    let compiled = |shader: super::Shader| Some((shader.compile(&compiler, &project).ok()?, shader));
    let shaders: Vec<_> = super::shaders(&project)?.into_iter().filter_map(compiled).collect();
    let (mut client, mut tally) = (Client::glasswing(&compiler, &project)?, Tally::default());
    let (mut pending, mut seen) =
        (Vec::from_iter(shaders.iter().map(|(_, shader)| project.join(&shader.path))), BTreeSet::new());
    while let Some(path) = pending.pop() {
        if seen.insert(path.clone()) {
            pending.extend(tally.rename_all(&mut client, &path)?);
        }
    }
    let copy = std::env::temp_dir().join(format!("glasswing-renamed-{}", std::process::id()));
    let alike = copy.with_extension("alike");
    tally.write_copy(&project, &copy, &|name| name)?;
    // A library merges what its entry points declare under one name, so namesakes must stay namesakes there.
    tally.write_copy(&project, &alike, &|name| name.trim_end_matches(|digit: char| digit.is_ascii_digit()))?;
    let is_library = |shader: &super::Shader| shader.arguments.iter().any(|word| word.starts_with("lib_"));
    let mut different = 0;
    for (module, shader) in &shaders {
        let problem = match shader.compile(&compiler, &copy) {
            Ok(renamed) if code(&renamed) == code(module) => continue,
            Ok(_)
                if is_library(shader)
                    && shader.compile(&compiler, &alike).is_ok_and(|it| code(&it) == code(module)) =>
            {
                continue;
            }
            Ok(_) => "other code".to_owned(),
            Err(messages) => messages.lines().take(3).collect::<Vec<_>>().join(" "),
        };
        println!("differs: {}: {problem}", shader.path.display());
        different += 1;
    }
    let Tally { renamed, refused, entry_points, clashes, .. } = tally;
    let share = |part: usize, whole: usize| 100.0 * part as f64 / whole as f64;
    println!(
        "{} shaders, {different} differ; {renamed} renamed, {clashes} clashes, {refused} refused ({:.2}%); with {entry_points} entry points {:.2}%",
        shaders.len(),
        share(refused, renamed + refused),
        share(refused + entry_points, renamed + refused + entry_points),
    );
    if different + clashes > 0 {
        return Err(format!("see the renamed copy in {}", copy.display()).into());
    }
    Ok([copy, alike].iter().try_for_each(std::fs::remove_dir_all)?)
}

/// A module's words without its names.
fn code(module: &[u8]) -> Vec<u32> {
    let words: Vec<u32> = module.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect();
    let (mut rest, mut kept) = (&words[5..], Vec::new());
    while let Some(instruction) = rest.first().and_then(|first| rest.split_off(..(first >> 16).max(1) as usize)) {
        kept.extend(instruction.iter().filter(|_| !NAMING.contains(&(instruction[0] & 0xffff))));
    }
    kept
}

impl Tally {
    fn text(&mut self, path: &Path) -> Result<&Text> {
        if !self.texts.contains_key(path) {
            self.texts.insert(path.to_owned(), Text::new(client::read(path)?));
        }
        Ok(&self.texts[path])
    }

    /// Gives the files that this one includes.
    fn rename_all(&mut self, client: &mut Client, path: &Path) -> Result<Vec<PathBuf>> {
        let text = Text::new(client::read(path)?);
        client.open(path, &text.text)?;
        for name in
            client.names(path, &text)?.into_iter().filter(|name| name.is_declaration && KINDS.contains(&&*name.kind))
        {
            // A definition has been renamed with its prototype, and a built-in is not the shader's.
            if self.edits.get(path).is_some_and(|edits| edits.contains_key(&name.offset))
                || name.text.starts_with("gl_")
            {
                continue;
            }
            let new_name = format!("{}Renamed{}", name.text, self.renamed);
            match client.ask("rename", path, text.position(name.offset), &new_name)? {
                Ok(edit) => self.add(&edit["changes"], name.text.len(), &new_name)?,
                Err(reason) if reason.contains("entry point") => self.entry_points += 1,
                Err(reason) => {
                    println!("refused: {}: {reason}", path.display());
                    self.refused += 1;
                }
            }
        }
        let mut included = Vec::new();
        for (offset, start) in text.text.match_indices("#include \"") {
            let found = client.ask("definition", path, text.position(offset + start.len()), "")??;
            included.extend(found[0]["uri"].as_str().map(client::path_of));
        }
        client.close(path).map(|()| included)
    }

    fn add(&mut self, changes: &serde_json::Value, old_length: usize, new_name: &str) -> Result<()> {
        self.renamed += 1;
        for (uri, edits) in changes.as_object().ok_or("an edit has no changes")? {
            let path = client::path_of(uri);
            for edit in edits.as_array().ok_or("no list of edits")? {
                let (offset, new) = (
                    self.text(&path)?.offset(&edit["range"]["start"]),
                    Edit { old_length, new_name: new_name.to_owned() },
                );
                if let Some(other) = self.edits.entry(path.clone()).or_default().insert(offset, new) {
                    println!(
                        "clash: {}: {} and {new_name} at {}",
                        path.display(),
                        other.new_name,
                        edit["range"]["start"]
                    );
                    self.clashes += 1;
                }
            }
        }
        Ok(())
    }

    fn write_copy(&self, from: &Path, to: &Path, spell: &dyn Fn(&str) -> &str) -> Result<()> {
        if from.is_dir() {
            std::fs::create_dir_all(to)?;
            return std::fs::read_dir(from)?.try_for_each(|entry| {
                let name = entry?.file_name();
                self.write_copy(&from.join(&name), &to.join(name), spell)
            });
        }
        let Some(edits) = self.edits.get(from) else { return Ok(std::fs::copy(from, to).map(drop)?) };
        let mut text = self.texts[from].text.clone();
        edits
            .iter()
            .rev()
            .for_each(|(&start, edit)| text.replace_range(start..start + edit.old_length, spell(&edit.new_name)));
        Ok(std::fs::write(to, text)?)
    }
}
