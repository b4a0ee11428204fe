//! What may be typed in a line that begins with `#`.

use glasswing_base::index::{Kind, Scope};
use glasswing_lang::Extension;
use glasswing_project::{is_header, is_shader_text, paths};

use super::{Completion, Completions, Rank, listed, names};
use crate::Class;
use crate::files::{Store, include_folders};
use crate::lexer::{self, Token};
use crate::unit::{Cursor, Unit};

const DIRECTIVES: &str = "define undef if ifdef ifndef elif else endif include line pragma error";

/// `code` is what stands between the `#` and the word at the cursor.
pub fn words(unit: &Unit, code: &[Token<'_>], cursor: Cursor) -> Vec<Completion> {
    let words: Vec<&str> = code.iter().map(|token| token.text).collect();
    let keywords = |list| listed(list, Class::Keyword);
    match words[..] {
        [] => keywords(DIRECTIVES)
            .chain(keywords(if unit.dialect.is_hlsl() { "warning" } else { "version extension" }))
            .collect(),
        ["extension"] => {
            let usable = Extension::ALL.iter().filter(|extension| unit.dialect.allows(&extension.gate()));
            usable.map(|extension| Completion::word(extension.name(), Class::Namespace)).collect()
        }
        ["extension", _, ":"] => keywords("require enable warn disable").collect(),
        ["version"] => keywords("460 450 440 430 420 410 400 330 150 140 130 120 110 320 310 300 100").collect(),
        ["version", _] => keywords("core compatibility es").collect(),
        ["ifdef" | "ifndef" | "undef"] | ["if" | "elif", ..] => {
            let is_macro = |&position: &usize| {
                unit.index.declarations[position].kind == Kind::Macro && unit.is_known_at(position, cursor)
            };
            let macros = unit.declared_in(Scope::GLOBAL).iter().copied().filter(is_macro);
            let defined = matches!(words[0], "if" | "elif").then(|| Completion::word("defined", Class::Keyword));
            macros.map(|position| names::declared(unit, position, Rank::Global)).chain(defined).collect()
        }
        _ => Vec::new(),
    }
}

/// The files and folders that may come next, if the cursor is in the name of an `#include`.
pub fn include_paths(unit: &Unit, store: &Store, cursor: Cursor) -> Option<Completions> {
    let text = unit.text(cursor.file);
    let line = text[lexer::line_start(text, cursor.offset)..cursor.offset].trim_start();
    let rest = line.strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start();
    let typed = rest.strip_prefix(['"', '<']).filter(|typed| !typed.contains(['"', '>']))?;
    let (below, name) = typed.split_at(typed.rfind(['/', '\\']).map_or(0, |slash| slash + 1));
    let open = [unit.source.name.clone(), unit.path(cursor.file).to_owned()];
    let mut items: Vec<Completion> = Vec::new();
    for folder in include_folders(&unit.recipe, &open, rest.starts_with('<')).map(|folder| paths::join(folder, below)) {
        for entry in store.list(&folder).into_iter().filter(|entry| !entry.name.starts_with('.')) {
            let is_text =
                (is_header(&entry.name) || is_shader_text(&entry.name)) && paths::join(&folder, &entry.name) != open[1];
            match entry.is_folder {
                true => items.push(Completion::word(entry.name + "/", Class::Folder)),
                false => items.extend(is_text.then(|| Completion::word(entry.name, Class::File))),
            }
        }
    }
    items.sort_by(|a, b| a.label.cmp(&b.label));
    items.dedup();
    Some(Completions { range: cursor.offset - name.len()..cursor.offset, items })
}
