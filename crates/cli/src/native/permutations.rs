//! Compiles only once the permutations that cannot differ.
//!
//! A shader that never expands a macro gives the same result for all its values. Which macro it expands next depends
//! only on the values that it has read so far, so the results of one shader form a decision tree.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glasswing::{Diagnostic, FileIncluder, IncludeRequest, Included, Includer, Module};

use super::plan::Job;

/// Past this many bytes of modules, no more results are kept.
const MOST_BYTES: usize = 256 << 20;

/// The result of one job, before it is written.
pub struct Compiled {
    pub diagnostics: Vec<Diagnostic>,
    pub modules: Vec<Module>,
    pub reads: Reads,
}

/// An includer that also notes the macros whose values were read, in order.
pub struct Reads {
    pub files: FileIncluder,
    macros: Vec<String>,
}

impl Reads {
    pub fn new(files: FileIncluder) -> Reads {
        Reads { files, macros: Vec::new() }
    }
}

impl Includer for Reads {
    fn include(&mut self, request: &IncludeRequest<'_>) -> Result<Included, String> {
        self.files.include(request)
    }

    fn identity(&mut self, name: &str) -> String {
        self.files.identity(name)
    }

    fn note_value_read(&mut self, macro_name: &str) {
        if !self.macros.iter().any(|known| known == macro_name) {
            self.macros.push(macro_name.to_owned());
        }
    }
}

/// A place in the tree of one shader: the values read on the way there.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Branch<'a> {
    shader: &'a Path,
    values: Vec<&'a str>,
}

enum Step {
    /// The shader reads the value of this one of a job's macros next.
    Read(usize),
    Done(Arc<Compiled>),
}

#[derive(Default)]
struct Tree<'a> {
    steps: HashMap<Branch<'a>, Step>,
    bytes: usize,
}

/// The results so far that another job may share.
#[derive(Default)]
pub struct Results<'a>(Mutex<Tree<'a>>);

impl<'a> Results<'a> {
    /// The result of an earlier job that cannot differ from this one's, or else that of `compile`.
    pub fn get_or_compile(
        &self,
        job: &Job<'a>,
        compile: impl FnOnce() -> Result<Compiled, String>,
    ) -> Result<Arc<Compiled>, String> {
        let may_share = !job.macros.is_empty() && job.macros.iter().all(|(_, value)| is_surely_a_token(value));
        if may_share && let Some(known) = self.tree().find(job) {
            return Ok(known);
        }
        let compiled = Arc::new(compile()?);
        if may_share && !compiled.diagnostics.iter().any(shows_command_line) {
            self.tree().insert(job, &compiled);
        }
        Ok(compiled)
    }

    fn tree(&self) -> MutexGuard<'_, Tree<'a>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<'a> Tree<'a> {
    fn root(job: &Job<'a>) -> Branch<'a> {
        Branch { shader: &job.files[0].path, values: Vec::new() }
    }

    fn find(&self, job: &Job<'a>) -> Option<Arc<Compiled>> {
        let mut branch = Self::root(job);
        loop {
            match self.steps.get(&branch)? {
                Step::Read(index) => branch.values.push(job.macros[*index].1),
                Step::Done(compiled) => return Some(compiled.clone()),
            }
        }
    }

    fn insert(&mut self, job: &Job<'a>, compiled: &Arc<Compiled>) {
        let mut read = Vec::new();
        for name in &compiled.reads.macros {
            read.extend((0..job.macros.len()).filter(|&index| job.macros[index].0 == name));
        }
        // No other job agrees in all values.
        if read.len() == job.macros.len() || self.bytes > MOST_BYTES {
            return;
        }
        let mut branch = Self::root(job);
        for index in read {
            self.steps.insert(branch.clone(), Step::Read(index));
            branch.values.push(job.macros[index].1);
        }
        self.bytes += compiled.modules.iter().map(|module| size_of_val(module.words())).sum::<usize>();
        self.steps.insert(branch, Step::Done(compiled.clone()));
    }
}

/// Any other value may be a mistake even where nothing reads it, as `09` is.
fn is_surely_a_token(value: &str) -> bool {
    let is_number = value.parse::<u32>().is_ok_and(|number| number.to_string() == value);
    value.is_empty() || is_number || (crate::formats::is_identifier(value) && value.len() <= 256)
}

/// Such a message quotes the definitions of one job.
fn shows_command_line(diagnostic: &Diagnostic) -> bool {
    let labelled = diagnostic.labels.iter().map(|label| &label.location);
    diagnostic.location.iter().chain(labelled).any(|location| location.file == glasswing_driver::COMMAND_LINE)
}
