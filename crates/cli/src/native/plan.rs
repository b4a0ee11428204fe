//! From the inputs and permutations on a command line to a list of jobs, in an order that is the same everywhere.

use std::fs;
use std::path::{Path, PathBuf};

use glasswing::{FileIncluder, Options, Shader, Stage};

use super::arguments::{Batch, Input, Language};
use crate::output;

/// Jobs in one run.
const MOST_JOBS: usize = 1_000_000;

pub struct File {
    pub path: PathBuf,
    /// Its path below the folder that it was found in, or else its own name.
    pub relative: PathBuf,
    pub stage: Stage,
}

/// One shader, or one program, with one value of each permuted macro.
pub struct Job<'a> {
    pub files: &'a [File],
    pub macros: Vec<(&'a str, &'a str)>,
}

pub fn files(input: &Input) -> Result<Vec<File>, String> {
    let mut files = Vec::new();
    for path in &input.paths {
        if path.is_dir() {
            let before = files.len();
            search(path, Path::new(""), &mut files).map_err(|error| glasswing_driver::unreadable(path, &error))?;
            if files.len() == before {
                return Err(format!("the folder `{}` holds no shader with a name such as a.frag", path.display()));
            }
            continue;
        }
        let unknown = || match fs::metadata(path) {
            Err(error) if path != Path::new("-") => glasswing_driver::unreadable(path, &error),
            _ => format!(
                "the name `{}` gives no stage: end it in .vert, .frag and so on, or use --stage",
                path.display()
            ),
        };
        let stage = input.stage.or(Stage::from_path(path)).ok_or_else(unknown)?;
        files.push(File { path: path.clone(), relative: path.file_name().unwrap_or_default().into(), stage });
    }
    Ok(files)
}

/// Hidden entries are passed over, and so are links to folders, which could form a circle.
fn search(folder: &Path, relative: &Path, files: &mut Vec<File>) -> std::io::Result<()> {
    let mut entries = fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let name = PathBuf::from(entry.file_name());
        let (path, relative) = (glasswing_driver::join(folder, &name), relative.join(name));
        if entry.file_type()?.is_dir() {
            search(&path, &relative, files)?;
        } else if let Some(stage) = Stage::from_path(&path) {
            files.push(File { path, relative, stage });
        }
    }
    Ok(())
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
        let read = |File { path, stage, .. }: &File| {
            let shader = match path == Path::new("-") {
                true => Shader::new("<stdin>", output::read_standard_input()?, *stage),
                false => Shader::new(path.to_string_lossy(), output::read_text(path)?, *stage),
            };
            Ok(match input.language {
                Some(Language::Glsl) => shader.language(glasswing::Language::Glsl),
                Some(Language::Hlsl) => shader.language(glasswing::Language::Hlsl),
                None => shader,
            })
        };
        self.files.iter().map(read).collect()
    }

    pub fn options(&self, common: &Options) -> Options {
        self.macros.iter().fold(common.clone(), |options, (name, value)| options.define(name, value))
    }
}

pub fn includer(input: &Input) -> FileIncluder {
    input.include_directories.iter().fold(output::includer(), FileIncluder::directory)
}
