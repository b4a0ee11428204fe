//! `glasswing check`

use glasswing::{Diagnostic, Options, Target};

use super::arguments::Check;
use super::{batch, plan};

pub fn run(Check { input, batch }: &Check) -> Result<bool, String> {
    let (files, options) = (plan::files(input)?, input.options(batch.link)?);
    let outcomes = batch::run(&plan::jobs(&files, batch)?, input, batch, "Checked", &|job, outcome| {
        let (shaders, options) = (job.shaders(input)?, job.options(&options));
        let check = |options: &Options| {
            let checked = glasswing::check_with(&shaders, options, &mut plan::includer(input));
            checked.unwrap_or_else(|error| error.diagnostics().to_vec())
        };
        outcome.diagnostics = match input.target_env {
            Some(_) => check(&options),
            None => nearest_target(|target| check(&options.clone().target(target))),
        };
        Ok(())
    });
    Ok(outcomes?.is_some())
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
