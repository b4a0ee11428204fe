//! A local variable that nothing names.

use glasswing_base::Diagnostics;
use glasswing_tree::{Storage, Unit, Variable};

use crate::code;

/// Each candidate costs a search of its file, so only this many are looked at.
const MOST_CANDIDATES: usize = 100;

pub fn check(unit: &Unit, diagnostics: &mut Diagnostics) {
    let is_candidate = |variable: &&Variable| {
        let name = &unit.names[variable.name];
        !variable.is_used
            && matches!(variable.qualifiers.storage, Storage::Temporary | Storage::Const | Storage::ReadOnly)
            && !name.starts_with('_')
            && !unit.sources.is_expanded(variable.span)
            && unit.sources.spelling(variable.span) == name
    };
    let mut exempt = vec![false; unit.variables.len()];
    for variable in unit.globals.iter().chain(unit.functions.values().flat_map(|function| &function.parameters)) {
        exempt[variable.index()] = true;
    }
    let locals = unit.variables.values().zip(exempt).filter(|(_, exempt)| !exempt).map(|(variable, _)| variable);
    for variable in locals.filter(is_candidate).take(MOST_CANDIDATES).filter(|variable| is_named_once(unit, variable)) {
        let name = &unit.names[variable.name];
        diagnostics.warning(code::UNUSED_VARIABLE, variable.span, format!("`{name}` is never used")).fix(
            "if that is meant, begin its name with an underscore",
            variable.span,
            format!("_{name}"),
        );
    }
}

/// A name that comes again in its function is used by text that `#if` left out, or by a macro's definition.
fn is_named_once(unit: &Unit, variable: &Variable) -> bool {
    let Some(place) = unit.sources.physical(variable.span) else { return false };
    let (file, name) = (unit.sources.file(place.file), &unit.names[variable.name]);
    let ends = unit.functions.values().map(|function| function.end.start).filter(|&end| end > variable.span.end);
    let offset = |position: u32| ((position - file.start) as usize).min(file.text.len());
    let is_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let has_name = |text: &str| text.split(|letter| !is_word(letter)).any(|word| word == name);
    let rest = file.text.get(offset(variable.span.end)..offset(ends.min().unwrap_or(u32::MAX))).unwrap_or("");
    let mut live = rest.lines().map(|line| line.split("//").next().unwrap_or(""));
    !live.any(has_name) && !file.text.lines().any(|line| line.trim_start().starts_with('#') && has_name(line))
}
