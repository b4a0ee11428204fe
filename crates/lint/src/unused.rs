//! A local variable that nothing names, in this configuration of the shader or in any other.

use std::collections::HashSet;

use glasswing_base::{Diagnostics, SourceMap};
use glasswing_tree::{Storage, Unit, Variable};

use crate::code;

/// Each candidate costs a search of its function, so only this many are looked at.
const MOST_CANDIDATES: usize = 100;

pub fn check(unit: &Unit, diagnostics: &mut Diagnostics) {
    let mut unused = candidates(unit);
    if unused.is_empty() {
        return;
    }
    drop_macro_arguments(&mut unused, &unit.sources);
    unused.retain(|variable| !may_be_named_later(unit, variable));
    drop_named_by_macros(&mut unused, unit);
    for variable in unused {
        let name = &unit.names[variable.name];
        diagnostics.warning(code::UNUSED_VARIABLE, variable.span, format!("`{name}` is never used")).fix(
            "if that is meant, begin its name with an underscore",
            variable.span,
            format!("_{name}"),
        );
    }
}

/// The locals that the tree never names.
fn candidates(unit: &Unit) -> Vec<&Variable> {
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
    locals.filter(is_candidate).take(MOST_CANDIDATES).collect()
}

/// What a macro declares, it declares for all its users, though the name comes from one of them.
fn drop_macro_arguments(variables: &mut Vec<&Variable>, sources: &SourceMap) {
    variables.sort_by_key(|variable| variable.span.start);
    for call in sources.macro_calls() {
        let position = |offset| variables.partition_point(|variable| variable.span.start < offset);
        let (first, end) = (position(call.start), position(call.end));
        if first < end {
            variables.drain(first..end);
        }
    }
}

/// The rest of its function may use it in a group that `#if` left out, or in an argument that a macro dropped.
fn may_be_named_later(unit: &Unit, variable: &Variable) -> bool {
    let Some(place) = unit.sources.physical(variable.span) else { return true };
    let ends = unit.functions.values().map(|function| function.end.start).filter(|&end| end >= variable.span.end);
    let file = unit.sources.file(place.file);
    // A function that ends in another file, or that includes one, has more text than can be seen here.
    let rest = ends.min().and_then(|end| file.text.get(place.range.end..(end - file.start) as usize));
    rest.is_none_or(|rest| {
        let mut lines = rest.split(['\n', '\r']).map(|line| line.split("//").next().unwrap_or(""));
        lines.any(|line| {
            directive(line) == Some("include") || words(line).any(|word| word == &unit.names[variable.name])
        })
    })
}

/// A macro of any file, defined or left out, may name a local of the function that calls it.
fn drop_named_by_macros(variables: &mut Vec<&Variable>, unit: &Unit) {
    let mut unnamed: HashSet<&str> = variables.iter().map(|variable| &unit.names[variable.name]).collect();
    for (_, file) in unit.sources.files().filter(|_| !variables.is_empty()) {
        let mut is_continued = false;
        for line in file.text.split(['\n', '\r']).filter(|line| !line.is_empty()) {
            let is_definition = is_continued || directive(line) == Some("define");
            if is_definition {
                words(line).for_each(|word| _ = unnamed.remove(word));
            }
            is_continued = is_definition && line.ends_with('\\');
        }
    }
    variables.retain(|variable| unnamed.contains(&unit.names[variable.name]));
}

fn directive(line: &str) -> Option<&str> {
    words(line.trim_start().strip_prefix('#')?).next()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}
