//! From the inputs and permutations on a command line to a list of jobs, in an order that is the same everywhere.

use std::fs;
use std::path::{Path, PathBuf};

use glasswing::{FileIncluder, Options, Shader, Stage};
use glasswing_project::{Choices, Config, is_header, is_shader_text};

use super::arguments::{Batch, Input};
use super::config;
use crate::output;

/// Jobs in one run.
const MOST_JOBS: usize = 1_000_000;

pub struct File {
    pub path: PathBuf,
    /// Its path below the folder that it was found in, or else its own name.
    pub relative: PathBuf,
    pub stage: Stage,
    /// It has no stage of its own, so `stage` means nothing.
    pub is_header: bool,
    /// What `--config` says of it.
    pub choices: Option<Box<Choices>>,
}

/// One shader, or one program, with one value of each permuted macro.
pub struct Job<'a> {
    pub files: &'a [File],
    pub macros: Vec<(&'a str, &'a str)>,
}

/// What becomes of a named file whose stage nothing gives.
#[derive(Clone, Copy, PartialEq)]
pub enum Unstaged {
    Refused,
    Header,
}

struct Finder<'a> {
    input: &'a Input,
    config: Option<Config>,
    files: Vec<File>,
}

pub fn files(input: &Input, unstaged: Unstaged) -> Result<Vec<File>, String> {
    let mut finder =
        Finder { input, config: input.config.as_deref().map(config::read).transpose()?, files: Vec::new() };
    for path in &input.paths {
        if path.is_dir() {
            let before = finder.files.len();
            finder.search(path, Path::new("")).map_err(|error| glasswing_driver::unreadable(path, &error))?;
            if finder.files.len() == before {
                return Err(format!("the folder `{}` holds no shader with a name such as a.frag", path.display()));
            }
            continue;
        }
        let (choices, is_stdin) = (finder.choices(path), path == Path::new("-"));
        let stage = input.stage.or(choices.as_ref().and_then(|choices| choices.stage)).or(Stage::from_path(path));
        let is_header = unstaged == Unstaged::Header
            && !is_stdin
            && (stage.is_none() || (input.stage.is_none() && is_header(&path.to_string_lossy())));
        let unknown = || match fs::metadata(path) {
            Err(error) if !is_stdin => glasswing_driver::unreadable(path, &error),
            _ => format!(
                "the name `{}` gives no stage: end it in .vert, .frag and so on, or use --stage",
                path.display()
            ),
        };
        let stage = stage.or(is_header.then_some(Stage::Fragment)).ok_or_else(unknown)?;
        finder.files.push(File {
            path: path.clone(),
            relative: path.file_name().unwrap_or_default().into(),
            stage,
            is_header,
            choices,
        });
    }
    Ok(finder.files)
}

impl Finder<'_> {
    fn choices(&self, path: &Path) -> Option<Box<Choices>> {
        self.config.as_ref().map(|config| Box::new(config::choices(config, path, self.input)))
    }

    /// Hidden entries are passed over, and so are links to folders, which could form a circle.
    fn search(&mut self, folder: &Path, relative: &Path) -> std::io::Result<()> {
        let mut entries = fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()?;
        entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let name = PathBuf::from(entry.file_name());
            let (path, relative) = (glasswing_driver::join(folder, &name), relative.join(&name));
            if entry.file_type()?.is_dir() {
                self.search(&path, &relative)?;
                continue;
            }
            let (choices, name) = (self.choices(&path), name.to_string_lossy());
            let is_configured = |_: &Stage| self.input.stage.is_none() && is_shader_text(&name) && !is_header(&name);
            let configured = choices.as_ref().and_then(|choices| choices.stage).filter(is_configured);
            if let Some(stage) = configured.or(Stage::from_path(&path)) {
                self.files.push(File { path, relative, stage, is_header: false, choices });
            }
        }
        Ok(())
    }
}

pub fn jobs<'a>(files: &'a [File], batch: &'a Batch) -> Result<Vec<Job<'a>>, String> {
    let groups = files.chunks(if batch.link { usize::MAX } else { 1 });
    let mut jobs: Vec<Job<'a>> = groups.map(|files| Job { files, macros: Vec::new() }).collect();
    for (name, values) in &batch.permute {
        if jobs.len().saturating_mul(values.len()) > MOST_JOBS {
            return Err(format!("the permutations come to more than the limit of {MOST_JOBS} compilations"));
        }
        let with = |job: &Job<'a>, value: &'a String| Job {
            files: job.files,
            macros: [&job.macros[..], &[(name, value)]].concat(),
        };
        jobs = jobs.iter().flat_map(|job| values.iter().map(|value| with(job, value))).collect();
    }
    if jobs.len() > 1 && files.iter().any(|file| file.path == Path::new("-")) {
        return Err("standard input can be compiled only once".to_owned());
    }
    Ok(jobs)
}

impl Job<'_> {
    pub fn shaders(&self, input: &Input) -> Result<Vec<Shader>, String> {
        let read = |File { path, stage, choices, .. }: &File| {
            let shader = match path == Path::new("-") {
                true => Shader::new("<stdin>", output::read_standard_input()?, *stage),
                false => Shader::new(path.to_string_lossy(), output::read_text(path)?, *stage),
            };
            let language = input.language().or(choices.as_ref().and_then(|choices| choices.language));
            Ok(language.into_iter().fold(shader, Shader::language))
        };
        self.files.iter().map(read).collect()
    }

    /// What `--config` says of its first file.
    pub fn choices(&self) -> Option<&Choices> {
        self.files.first()?.choices.as_deref()
    }

    pub fn options(&self, common: &Options) -> Result<Options, String> {
        let own = self.macros.iter().fold(common.clone(), |options, (name, value)| options.define(name, value));
        let Some(choices) = self.choices() else { return Ok(own) };
        let configured = |choices: &Choices| {
            let mut choices = choices.clone();
            choices.defines.retain(|name, _| self.macros.iter().all(|(permuted, _)| permuted != name));
            choices.options(own.clone())
        };
        // All shaders of a program are compiled with one set of options.
        let summary = |choices: &Choices| format!("{:?} {:?}", configured(choices), choices.include);
        let differs = |file: &&File| file.choices.as_deref().is_some_and(|other| summary(other) != summary(choices));
        match self.files[1..].iter().find(differs) {
            Some(other) => Err(format!(
                "`{}` and `{}` are linked, but the configuration gives them different settings",
                self.files[0].path.display(),
                other.path.display()
            )),
            None => Ok(configured(choices)),
        }
    }

    pub fn includer(&self, input: &Input) -> FileIncluder {
        let configured = self.choices().into_iter().flat_map(|choices| &choices.include).map(PathBuf::from);
        input.include_directories.iter().cloned().chain(configured).fold(output::includer(), FileIncluder::directory)
    }
}
