//! Runs jobs on all cores, and reports on them in their own order.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use glasswing::Diagnostic;

use super::arguments::{Batch, Input, MessageFormat};
use super::messages::Printer;
use super::plan::Job;
use crate::formats::counted;
use crate::output;

/// What became of one job.
#[derive(Default)]
pub struct Outcome {
    pub diagnostics: Vec<Diagnostic>,
    /// A fault that is not the shader's, such as a full disk.
    pub failure: Option<String>,
    /// Its part of the depfile.
    pub rules: String,
}

impl Outcome {
    fn has_failed(&self) -> bool {
        self.failure.is_some() || self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

type Work<'w, 'a> = dyn Fn(&Job<'a>, &mut Outcome) -> Result<(), String> + Sync + 'w;

/// Gives the outcomes if every job succeeded. `verb` is for the summary.
pub fn run<'a>(
    jobs: &[Job<'a>],
    input: &Input,
    batch: &Batch,
    verb: &str,
    work: &Work<'_, 'a>,
) -> Result<Option<Vec<Outcome>>, String> {
    let one = |job: &Job<'a>| {
        let mut outcome = Outcome::default();
        outcome.failure = work(job, &mut outcome).err();
        outcome
    };
    let is_talkative = !batch.quiet && input.messages.message_format != MessageFormat::Json;
    let outcomes = match jobs {
        [job] => vec![one(job)],
        _ => in_parallel(jobs, batch, is_talkative && output::shows_escape_codes(), &one)?,
    };
    let mut printer = Printer::new(&input.messages);
    for (job, outcome) in jobs.iter().zip(&outcomes) {
        printer.job(job, &outcome.diagnostics);
        outcome.failure.iter().for_each(|failure| printer.failure(failure));
    }
    let warnings = printer.finish()?;
    let failed = outcomes.iter().filter(|outcome| outcome.has_failed()).count();
    if jobs.len() > 1 && is_talkative {
        let all = counted(jobs.len(), if batch.link { "program" } else { "shader" });
        let part = if failed > 0 { format!("{} of {all}, {failed} failed", jobs.len() - failed) } else { all };
        let warnings = if warnings > 0 { format!(", {}", counted(warnings, "warning")) } else { String::new() };
        output::eprint(&format!("{verb} {part}{warnings}\n"));
    }
    Ok((failed == 0).then_some(outcomes))
}

fn in_parallel<'a>(
    jobs: &[Job<'a>],
    batch: &Batch,
    shows_progress: bool,
    one: &(dyn Fn(&Job<'a>) -> Outcome + Sync),
) -> Result<Vec<Outcome>, String> {
    let threads = batch.jobs.or(thread::available_parallelism().ok()).map_or(1, usize::from).min(jobs.len());
    let (next, (sender, receiver)) = (AtomicUsize::new(0), mpsc::channel());
    thread::scope(|scope| {
        for sender in vec![sender; threads] {
            let indices =
                std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&index| index < jobs.len());
            let work =
                move || indices.map(|index| (index, one(&jobs[index]))).try_for_each(|done| sender.send(done)).is_ok();
            thread::Builder::new()
                .spawn_scoped(scope, work)
                .map_err(|error| format!("cannot start a thread: {error}"))?;
        }
        let (mut done, mut drawn) = (Vec::with_capacity(jobs.len()), Instant::now());
        for outcome in receiver {
            done.push(outcome);
            if shows_progress && drawn.elapsed() > Duration::from_millis(50) {
                drawn = Instant::now();
                output::eprint(&format!(
                    "\r[{:<40}] {}/{}",
                    "=".repeat(done.len() * 40 / jobs.len()),
                    done.len(),
                    jobs.len()
                ));
            }
        }
        if shows_progress {
            output::eprint("\r\x1b[K");
        }
        done.sort_by_key(|&(index, _)| index);
        Ok(done.into_iter().map(|(_, outcome)| outcome).collect())
    })
}
