//! Errors and warnings, each in the file where a reader should see it.

use std::ops::Range;

use glasswing_driver::{Diagnostic, Log};

use crate::Location;
use crate::unit::Unit;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    pub location: Location,
    pub is_error: bool,
    /// `None` for a fault that is not the shader's.
    pub code: Option<&'static str>,
    /// With its notes, each on a line.
    pub message: String,
    pub related: Vec<Related>,
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Related {
    pub location: Location,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fix {
    pub title: String,
    pub location: Location,
    pub replacement: String,
}

impl Problem {
    pub(crate) fn error(path: &str, range: Range<usize>, message: String) -> Problem {
        let location = Location { path: path.to_owned(), range };
        Problem { location, is_error: true, code: None, message, related: Vec::new(), fixes: Vec::new() }
    }

    /// Follows an edit of `path` that turned `edited` into `length` bytes. Gives `false` if the edit touched it.
    pub(crate) fn follow(&mut self, path: &str, edited: &Range<usize>, length: usize) -> bool {
        let related = self.related.iter_mut().map(|related| &mut related.location);
        let all =
            [&mut self.location].into_iter().chain(related).chain(self.fixes.iter_mut().map(|fix| &mut fix.location));
        all.filter(|location| location.path == path).all(|Location { range, .. }| {
            let is_after = range.start >= edited.end;
            let is_kept = is_after || range.end <= edited.start;
            if is_after {
                *range = range.start - edited.len() + length..range.end - edited.len() + length;
            }
            is_kept
        })
    }
}

/// The problems of a shader. An error in a header also stands on each `#include` that leads there.
pub fn of_log(log: Log, root: &str, unit: Option<&Unit>) -> Vec<Problem> {
    let (mut problems, mut includes) = (Vec::new(), Vec::<Problem>::new());
    for diagnostic in log.0 {
        let problem = of_diagnostic(diagnostic, root, unit);
        let file = unit.filter(|_| problem.is_error).and_then(|unit| Some((unit, unit.file(&problem.location.path)?)));
        for (unit, directive) in
            file.iter().flat_map(|&(unit, file)| unit.sources.include_chain(file).map(move |at| (unit, at)))
        {
            let Some(location) = unit.location(directive.file, directive.range) else { continue };
            if includes.iter().all(|known| known.location != location) {
                let first_line = problem.message.lines().next().unwrap_or_default();
                includes.push(Problem {
                    location,
                    message: format!("in the included file: {first_line}"),
                    related: vec![Related { location: problem.location.clone(), message: first_line.to_owned() }],
                    fixes: Vec::new(),
                    ..problem
                });
            }
        }
        problems.push(problem);
    }
    problems.extend(includes);
    problems
}

fn of_diagnostic(diagnostic: Diagnostic, root: &str, unit: Option<&Unit>) -> Problem {
    let is_file = |path: &str| path == root || unit.is_some_and(|unit| unit.file(path).is_some());
    let locate =
        |at: glasswing_driver::Location| is_file(&at.file).then_some(Location { path: at.file, range: at.range });
    let is_error = diagnostic.is_error();
    let Diagnostic { code, mut message, location, labels, notes, fixes, .. } = diagnostic;
    if location.as_ref().is_some_and(|at| !is_file(&at.file)) {
        message = format!("in the defines or the preamble: {message}");
    }
    notes.iter().for_each(|note| message.extend(["\n", note]));
    let related =
        |label: glasswing_driver::Label| Some(Related { location: locate(label.location)?, message: label.message });
    let fix = |fix: glasswing_driver::Fix| {
        let title = match fix.message.contains('`') || fix.replacement.is_empty() {
            true => fix.message,
            false => format!("{}: `{}`", fix.message, fix.replacement.trim()),
        };
        Some(Fix { title, location: locate(fix.location)?, replacement: fix.replacement })
    };
    Problem {
        location: location.and_then(locate).unwrap_or_else(|| Location { path: root.to_owned(), range: 0..0 }),
        is_error,
        code: Some(code),
        message,
        related: labels.into_iter().filter_map(related).collect(),
        fixes: fixes.into_iter().filter_map(fix).collect(),
    }
}
