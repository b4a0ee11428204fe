//! Reading inputs and writing outputs. Each failure comes back as a short message.

use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glasswing_driver::{cause, unreadable};

pub fn read_text(path: &Path) -> Result<Arc<str>, String> {
    glasswing_driver::read_text(path).map_err(|error| unreadable(path, &error))
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, String> {
    if path == Path::new("-") { standard_input() } else { fs::read(path).map_err(|error| unreadable(path, &error)) }
}

pub fn read_standard_input() -> Result<Arc<str>, String> {
    standard_input().map(|bytes| glasswing_driver::decode(&bytes))
}

fn standard_input() -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map_err(|error| format!("cannot read standard input: {}", cause(&error)))?;
    Ok(bytes)
}

pub fn print(bytes: &[u8]) -> Result<(), String> {
    if bytes.is_empty() {
        return Ok(());
    }
    let mut out = io::stdout().lock();
    let written = out.write_all(bytes).and_then(|()| out.flush());
    written.map_err(|error| format!("cannot write to standard output: {}", cause(&error)))
}

/// Writes to standard error. If that fails, there is nowhere left to say so.
pub fn eprint(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Replaces a file at once, so that no reader ever sees a part of it.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let mut files = Files::default();
    files.add(path, bytes)?;
    files.commit()
}

/// Outputs that belong together. None takes the place of an old file until all have been written in full.
#[derive(Default)]
pub struct Files {
    /// Each temporary file with its destination.
    staged: Vec<(PathBuf, PathBuf)>,
}

impl Files {
    /// The path `-` is standard output.
    pub fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<(), String> {
        if path == Path::new("-") {
            return print(bytes);
        }
        self.stage(path, bytes).map_err(|error| unwritable(path, &error))
    }

    fn stage(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let old = fs::symlink_metadata(path).ok();
        let destination = match &old {
            Some(old) if old.is_file() && old.permissions().readonly() => {
                return Err(io::ErrorKind::PermissionDenied.into());
            }
            Some(old) if !old.is_file() => match fs::canonicalize(path) {
                Ok(real) if real.is_file() && !path.starts_with("/dev") => real,
                // A device or a pipe cannot be replaced, and has no old contents to harm.
                _ => return fs::write(path, bytes),
            },
            _ => path.to_owned(),
        };
        // Sandboxed builds run many processes with one id, so the name depends on the output's as well.
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(&destination);
        let name = format!(".glasswing-{}-{hash:x}.tmp", std::process::id());
        let temporary = destination.with_file_name(name);
        let mut file = File::create(&temporary)?;
        self.staged.push((temporary, destination));
        file.write_all(bytes)
    }

    pub fn commit(mut self) -> Result<(), String> {
        while let Some((temporary, destination)) = self.staged.last() {
            fs::rename(temporary, destination).map_err(|error| unwritable(destination, &error))?;
            self.staged.pop();
        }
        Ok(())
    }
}

impl Drop for Files {
    fn drop(&mut self) {
        for (temporary, _) in &self.staged {
            let _ = fs::remove_file(temporary);
        }
    }
}

pub fn unwritable(path: &Path, error: &io::Error) -> String {
    format!("cannot write `{}`: {}", path.display(), cause(error))
}
