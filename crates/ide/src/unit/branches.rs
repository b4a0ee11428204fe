//! Reads a shader as another build would: with `#if` and its kin taking other branches.
//!
//! Only the directives are rewritten, and each keeps its length, so an offset means the same in both readings.

use std::collections::BTreeSet;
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
        self.answering(&answers_to_reach(self.text(file), group.start, offset), store)
    }

    /// The shader without the innermost branch around `offset`. `None` if that branch holds all of `others` too.
    pub fn leaving(&self, file: FileId, offset: usize, others: &BTreeSet<usize>, store: &Store) -> Option<Unit> {
        let text = self.text(file);
        let branches_at = |offset| open_chains(&text[..offset]).into_iter().filter_map(|mut chain| chain.pop());
        let chain = open_chains(&text[..offset]).pop()?;
        let own = chain.last()?;
        let is_inside = |&other: &usize| branches_at(other).any(|branch| branch.range == own.range);
        if others.first().into_iter().chain(others.last()).all(is_inside) {
            return None;
        }
        let (asked, is_taken) = if own.role == Role::Else { (&chain[0], true) } else { (own, false) };
        self.answering(&FxHashMap::from_iter([(asked.question.clone(), is_taken != asked.is_negated)]), store)
    }

    fn answering(&self, answers: &FxHashMap<String, bool>, store: &Store) -> Option<Unit> {
        let mut inputs = self.inputs.clone();
        for file in self.files() {
            inputs.replace(self.path(file), with_answers(self.text(file), answers).into());
        }
        let text = inputs.text(&self.source.name)?;
        Unit::new(&self.source.name, text, self.recipe.clone(), inputs, Some(store), Vec::new()).0
    }
}

/// For each `#if` that is open at the end of `text`, its directives so far.
fn open_chains(text: &str) -> Vec<Vec<Directive>> {
    let mut open: Vec<Vec<Directive>> = Vec::new();
    for directive in directives(text) {
        match directive.role {
            Role::If => open.push(vec![directive]),
            Role::Elif | Role::Else => open.last_mut().into_iter().for_each(|chain| chain.push(directive.clone())),
            Role::Endif => drop(open.pop()),
        }
    }
    open
}

/// `skipped_from` is where the group starts that holds `offset`. What leads there is taken already.
fn answers_to_reach(text: &str, skipped_from: usize, offset: usize) -> FxHashMap<String, bool> {
    let mut answers = FxHashMap::default();
    for chain in open_chains(&text[..offset]) {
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
