//! Reads a shader as another build would: with `#if` and its kin taking the branches that lead to a skipped place.
//!
//! Only the directives are rewritten, and each keeps its length, so an offset means the same in both readings.

use std::ops::Range;

use glasswing_base::FileId;
use rustc_hash::FxHashMap;

use super::Unit;
use crate::files::Store;
use crate::lexer::{self, Token};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    If,
    Elif,
    Else,
    Endif,
}

#[derive(Clone)]
struct Directive {
    role: Role,
    /// From its name to its last token.
    range: Range<usize>,
    /// What it asks, spelt alike for `#ifdef A` and `#if defined(A)`.
    question: String,
    /// Its branch is taken when the answer is no.
    is_negated: bool,
}

impl Unit {
    /// The shader with the branches around `offset` taken. Directives elsewhere that ask the same get the same answer,
    /// since they often declare what those branches use. `None` if `offset` is not skipped.
    pub fn entering(&self, file: FileId, offset: usize, store: &Store) -> Option<Unit> {
        let group = self.skipped(file).into_iter().find(|group| group.contains(&offset))?;
        let answers = answers_to_reach(self.text(file), group.start, offset);
        let mut inputs = self.inputs.clone();
        for file in self.files() {
            inputs.replace(self.path(file), with_answers(self.text(file), &answers).into());
        }
        let text = inputs.text(&self.source.name)?;
        Unit::new(&self.source.name, text, self.recipe.clone(), inputs, Some(store), Vec::new()).0
    }
}

/// `skipped_from` is where the group starts that holds `offset`. What leads there is taken already.
fn answers_to_reach(text: &str, skipped_from: usize, offset: usize) -> FxHashMap<String, bool> {
    // For each `#if` that is open, its directives so far.
    let mut open: Vec<Vec<Directive>> = Vec::new();
    for directive in directives(&text[..offset]) {
        match directive.role {
            Role::If => open.push(vec![directive]),
            Role::Elif | Role::Else => open.last_mut().into_iter().for_each(|chain| chain.push(directive.clone())),
            Role::Endif => drop(open.pop()),
        }
    }
    let mut answers = FxHashMap::default();
    for chain in open {
        let own = chain.len() - 1;
        if lexer::directive_end(text, chain[own].range.end) < skipped_from {
            continue;
        }
        for (position, directive) in chain.into_iter().enumerate().filter(|(_, it)| it.role != Role::Else) {
            answers.insert(directive.question, (position == own) != directive.is_negated);
        }
    }
    answers
}

fn with_answers(text: &str, answers: &FxHashMap<String, bool>) -> String {
    let mut changed = text.to_owned();
    for Directive { role, range, question, is_negated } in directives(text) {
        let (Role::If | Role::Elif, Some(&answer)) = (role, answers.get(&question)) else { continue };
        let new = format!("{} {}", if role == Role::If { "if" } else { "elif" }, u8::from(answer != is_negated));
        if let Some(room) = range.len().checked_sub(new.len()) {
            changed.replace_range(range, &(new + &" ".repeat(room)));
        }
    }
    changed
}

/// The conditional directives of a text.
fn directives(text: &str) -> Vec<Directive> {
    let tokens: Vec<Token<'_>> = lexer::code_from(text, 0).filter(|token| token.in_directive).collect();
    tokens.chunk_by(|_, next| !next.begins_directive).filter_map(directive).collect()
}

fn directive(line: &[Token<'_>]) -> Option<Directive> {
    let (name, operands) = line[1..].split_first()?;
    let role = match name.text {
        "if" | "ifdef" | "ifndef" => Role::If,
        "elif" => Role::Elif,
        "else" => Role::Else,
        "endif" => Role::Endif,
        _ => return None,
    };
    let words: Vec<&str> = operands.iter().map(|token| token.text).collect();
    let (question, is_negated) = match (name.text, &words[..]) {
        ("ifdef", [name]) | (_, ["defined", name] | ["defined", "(", name, ")"]) => (format!("defined {name}"), false),
        ("ifndef", [name]) | (_, ["!", "defined", name] | ["!", "defined", "(", name, ")"]) => {
            (format!("defined {name}"), true)
        }
        // One `#if 0` has nothing to do with another.
        (_, ["0" | "1"]) => (format!("{} at {}", words[0], name.start), false),
        _ => (words.join(" "), false),
    };
    Some(Directive { role, range: name.start..line.last()?.end(), question, is_negated })
}
