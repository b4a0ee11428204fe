//! `glasswing check`

use glasswing::{Diagnostic, Options, Target};
use glasswing_driver::{Log, Source};
use glasswing_project::{Recipe, fewest_errors};

use super::arguments::{Check, Input};
use super::batch;
use super::plan::{self, File, Job, Unstaged};
use crate::output;

pub fn run(Check { input, batch }: &Check) -> Result<bool, String> {
    let unstaged = if batch.link { Unstaged::Refused } else { Unstaged::Header };
    let (files, options) = (plan::files(input, unstaged)?, input.options(batch.link)?);
    let outcomes = batch::run(&plan::jobs(&files, batch)?, input, batch, "Checked", &|job, outcome| {
        outcome.diagnostics = match job.files {
            [file] if file.is_header => check_header(file, job, input, &options)?,
            _ => check_shaders(job, input, &job.options(&options)?)?,
        };
        Ok(())
    });
    Ok(outcomes?.is_some())
}

fn check_shaders(job: &Job<'_>, input: &Input, options: &Options) -> Result<Vec<Diagnostic>, String> {
    let shaders = job.shaders(input)?;
    let check = |options: &Options| {
        let checked = glasswing::check_with(&shaders, options, &mut job.includer(input));
        checked.unwrap_or_else(|error| error.diagnostics().to_vec())
    };
    Ok(match input.target_env.or(job.choices().and_then(|choices| choices.target)) {
        Some(_) => check(options),
        None => nearest_target(|target| check(&options.clone().target(target))),
    })
}

/// The diagnostics under the rules that the shader breaks least.
fn nearest_target(check: impl Fn(Target) -> Vec<Diagnostic>) -> Vec<Diagnostic> {
    let errors = |diagnostics: &Vec<Diagnostic>| diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
    let vulkan = check(Target::Vulkan1_4);
    if errors(&vulkan) == 0 {
        return vulkan;
    }
    std::cmp::min_by_key(check(Target::Source), vulkan, errors)
}

/// A header needs no entry point, and passes if some stage could include it.
fn check_header(file: &File, job: &Job<'_>, input: &Input, options: &Options) -> Result<Vec<Diagnostic>, String> {
    let (name, text) = (file.path.to_string_lossy(), output::read_text(&file.path)?);
    let mut choices = job.choices().cloned().unwrap_or_default();
    input.add_guessed_choices(&mut choices);
    let options = job.macros.iter().fold(options.clone(), |options, (name, value)| options.define(name, value));
    let best = fewest_errors(Recipe::guesses(&name, &text, &choices, options), |recipe| {
        let (source, mut log) =
            (Source { name: name.to_string(), text: text.clone(), stage: recipe.stage }, Log::default());
        glasswing_driver::analyze(&source, &recipe.settings, Some(&mut job.includer(input)), &[], &mut log);
        (recipe.settings.warnings, log)
    });
    let (warnings, mut log) = best.unwrap_or_default();
    warnings.apply(&mut log);
    Ok(log.0)
}
