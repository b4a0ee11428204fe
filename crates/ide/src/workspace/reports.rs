//! The problems of the open documents, in two rounds.
//!
//! The front end's come at once. Those of the later steps need a whole compilation, which for a large shader is a
//! [`Job`] that may run on another thread. Until it is done, the last one's results follow the edits.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;

use glasswing_base::FileId;
use glasswing_driver::{self as driver, Log, Source};
use glasswing_project::{Recipe, Role, fewest_errors};
use rustc_hash::FxHashSet;

use super::Workspace;
use crate::files::{Inputs, Reader};
use crate::unit::Unit;
use crate::{Problem, problems};

/// A shader with no more expressions than this takes a few milliseconds to compile.
const SMALL: usize = 3000;
/// The codes of errors that no other stage, target or dialect would mend.
const SYNTAX_ERRORS: [&str; 2] = ["E0301", "E1001"];

pub struct Report {
    inputs: Inputs,
    /// Which of the guessed recipes was used.
    guess: usize,
    is_small: bool,
    early: Vec<Problem>,
    late: Vec<Problem>,
    job: Option<Job>,
    /// Tells the results of its job from those of an earlier one.
    identity: Arc<()>,
}

impl Report {
    pub fn has_errors(&self) -> bool {
        self.early.iter().any(|problem| problem.is_error)
    }
}

/// A whole compilation, which needs nothing of the workspace.
pub struct Job {
    source: Source,
    recipe: Recipe,
    inputs: Inputs,
    identity: Arc<()>,
}

/// What a [`Job`] has found.
pub struct Compiled {
    path: String,
    log: Result<Log, String>,
    identity: Arc<()>,
}

/// Gives the message of a panic, so that one internal fault does not end a session.
pub fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        format!("glasswing has an internal fault: {}", text.unwrap_or("it has no message"))
    })
}

impl Job {
    pub fn run(mut self) -> Compiled {
        let log = guarded(|| {
            let (settings, mut log) = (&self.recipe.settings, Log::default());
            let mut reader = Reader::new(&self.recipe, &mut self.inputs, None);
            if settings.target.client.is_some() {
                driver::compile(&self.source, settings, Some(&mut reader), &mut log);
            } else if let Some(unit) = driver::parse(&self.source, settings, Some(&mut reader), &mut log) {
                driver::link(vec![unit], settings, None, &mut log);
            }
            settings.warnings.apply(&mut log);
            log
        });
        Compiled { path: self.source.name, log, identity: self.identity }
    }
}

/// A shader as the front end has read it.
pub struct Read {
    pub unit: Option<Unit>,
    guess: usize,
    problems: Vec<Problem>,
}

impl Workspace {
    /// Reads a shader without keeping anything of it.
    pub(crate) fn read_shader(&self, path: &str, inputs: &mut Inputs, skimmed: &[FileId]) -> Read {
        let Some(Ok(text)) = inputs.read(&self.store, path) else {
            return Read { unit: None, guess: 0, problems: Vec::new() };
        };
        let mut said = self.said_of(path, inputs);
        let mut recipes: Vec<(usize, Recipe)> = self.recipes_of(path, &text, &said).into_iter().enumerate().collect();
        let earlier = self.reports.get(path).filter(|report| report.guess < recipes.len());
        if let Some(report) = earlier {
            recipes[..=report.guess].rotate_right(1);
        }
        let is_settled = std::cell::Cell::new(false);
        let best = fewest_errors(recipes.into_iter().take_while(|_| !is_settled.get()), |(guess, recipe)| {
            let (unit, log) =
                Unit::new(path, text.clone(), recipe, inputs.clone(), Some(&self.store), skimmed.to_vec());
            let is_half_typed = log.0.iter().any(|diagnostic| SYNTAX_ERRORS.contains(&diagnostic.code));
            is_settled.set(earlier.is_some_and(|report| is_half_typed || !report.is_small));
            ((guess, unit), log)
        });
        let ((guess, unit), mut log) = best.unwrap_or_default();
        unit.iter().for_each(|unit| unit.recipe.settings.warnings.apply(&mut log));
        said.problems.extend(problems::of_log(log, path, unit.as_ref()));
        Read { unit, guess, problems: said.problems }
    }

    /// Reads a shader, and notes its problems.
    pub(super) fn analyze(&mut self, path: &str, before: Option<Rc<Unit>>) -> Option<Rc<Unit>> {
        let settled =
            before.zip(self.reports.get(path).filter(|report| !report.is_small)).and_then(|(unit, report)| {
                let is_wanted =
                    |file: &str| self.is_open(file) || report.early.iter().any(|it| it.location.path == file);
                unit.settled_files(&self.store, &is_wanted)
            });
        let skimmed = settled.unwrap_or_default();
        let mut inputs = Inputs::default();
        let Read { unit, guess, problems } = guarded(|| self.read_shader(path, &mut inputs, &skimmed))
            .unwrap_or_else(|fault| Read { unit: None, guess: 0, problems: vec![Problem::error(path, 0..0, fault)] });
        let earlier = self.reports.remove(path).map(|report| report.late).unwrap_or_default();
        let is_small = skimmed.is_empty() && unit.as_ref().is_none_or(|unit| unit.index.expressions.len() <= SMALL);
        let inputs = unit.as_ref().map_or(inputs, |unit| unit.inputs.clone());
        let mut report = Report {
            inputs,
            guess,
            is_small,
            early: problems,
            late: Vec::new(),
            job: None,
            identity: Default::default(),
        };
        let mut at_once = None;
        if let Some(unit) = unit.as_ref().filter(|unit| unit.error_count == 0 && unit.recipe.role == Role::Shader) {
            let job = Job {
                source: unit.source.clone(),
                recipe: unit.recipe.clone(),
                inputs: unit.inputs.clone(),
                identity: report.identity.clone(),
            };
            *(if is_small { &mut at_once } else { &mut report.job }) = Some(job);
            report.late = earlier;
        }
        self.reports.insert(path.to_owned(), report);
        at_once.into_iter().for_each(|job| self.take_results(job.run(), unit.as_ref()));
        unit.map(Rc::new)
    }

    pub fn is_open(&self, path: &str) -> bool {
        self.documents.contains_key(path)
    }

    /// Whether the file is an open document whose problems are not up to date.
    pub fn is_stale(&self, path: &str) -> bool {
        self.documents.get(path).is_some_and(|document| {
            let report = document.owner.as_ref().and_then(|owner| self.reports.get(owner));
            report.is_none_or(|report| !report.inputs.are_current(&self.store))
        })
    }

    /// The open documents whose problems are up to date.
    pub fn current_documents(&self) -> impl Iterator<Item = &str> {
        self.documents.keys().map(String::as_str).filter(|path| !self.is_stale(path))
    }

    pub fn has_stale_document(&self) -> bool {
        self.documents.keys().any(|path| self.is_stale(path))
    }

    /// Brings the problems of one document up to date: first those of the one that was edited last.
    pub fn update_one(&mut self) {
        let stale = [&self.last_edited].into_iter().chain(self.documents.keys()).find(|path| self.is_stale(path));
        stale.cloned().inspect(|path| self.update(path));
    }

    pub fn update(&mut self, path: &str) {
        let Err(fault) = guarded(|| self.unit(path)) else { return };
        // It is tried again once its text changes.
        let mut inputs = Inputs::default();
        inputs.read(&self.store, path);
        let early = vec![Problem::error(path, 0..0, fault)];
        let report =
            Report { inputs, guess: 0, is_small: true, early, late: Vec::new(), job: None, identity: Arc::default() };
        self.documents.entry(path.to_owned()).and_modify(|document| document.owner = Some(path.to_owned()));
        self.reports.insert(path.to_owned(), report);
    }

    pub fn has_job(&self) -> bool {
        self.reports.values().any(|report| report.job.is_some())
    }

    pub fn take_job(&mut self) -> Option<Job> {
        self.reports.values_mut().find_map(|report| report.job.take())
    }

    /// The results of a job whose shader has changed since are dropped.
    pub fn finish_job(&mut self, compiled: Compiled) {
        let is_current = |report: &Report| {
            Arc::ptr_eq(&report.identity, &compiled.identity) && report.inputs.are_current(&self.store)
        };
        if self.reports.get(&compiled.path).is_some_and(is_current) {
            let kept = self.units.iter().find(|unit| unit.source.name == compiled.path).cloned();
            let unit = kept.or_else(|| self.read_shader(&compiled.path, &mut Inputs::default(), &[]).unit.map(Rc::new));
            self.take_results(compiled, unit.as_deref());
        }
    }

    fn take_results(&mut self, Compiled { path, log, .. }: Compiled, unit: Option<&Unit>) {
        let Some(report) = self.reports.get_mut(&path) else { return };
        report.late =
            log.map_or_else(|fault| vec![Problem::error(&path, 0..0, fault)], |log| problems::of_log(log, &path, unit));
        report.late.retain(|problem| !report.early.contains(problem));
    }

    pub(super) fn follow_edit(&mut self, path: &str, old: &str, new: &str) {
        let (old, new) = (old.as_bytes(), new.as_bytes());
        let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let rest = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
        for list in self.reports.values_mut().flat_map(|report| [&mut report.early, &mut report.late]) {
            list.retain_mut(|problem| problem.follow(path, &(start..old.len() - rest), new.len() - rest - start));
        }
    }

    /// By file. Several shaders may have the same one in a header; it is given once.
    pub fn problems(&self) -> BTreeMap<&str, Vec<&Problem>> {
        let (mut by_file, mut seen) = (BTreeMap::<&str, Vec<&Problem>>::new(), FxHashSet::default());
        let owners: std::collections::BTreeSet<&String> =
            self.documents.values().filter_map(|document| document.owner.as_ref()).collect();
        let reports = owners.into_iter().filter_map(|owner| self.reports.get(owner));
        for problem in reports.flat_map(|report| report.early.iter().chain(&report.late)) {
            if seen.insert((&problem.location, &problem.message)) {
                by_file.entry(&problem.location.path).or_default().push(problem);
            }
        }
        by_file
    }
}
