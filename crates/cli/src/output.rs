//! Reading inputs and writing outputs. Each failure comes back as a short message.

use std::borrow::Cow;
use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use glasswing_driver::{FileIncluder, TextCache, cause, unreadable};

use crate::interrupt::Delay;

pub fn read_text(path: &Path) -> Result<Arc<str>, String> {
    glasswing_driver::read_text(path).map_err(|error| unreadable(path, &error))
}

/// An includer without directories. All of them together read each header once.
pub fn includer() -> FileIncluder {
    static HEADERS: LazyLock<TextCache> = LazyLock::new(TextCache::default);
    FileIncluder::new().cached(HEADERS.clone())
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, String> {
    if path == Path::new("-") {
        return standard_input();
    }
    File::open(path).and_then(|file| read_all(file.metadata()?.len(), file)).map_err(|error| unreadable(path, &error))
}

pub fn read_standard_input() -> Result<Arc<str>, String> {
    standard_input().map(|bytes| glasswing_driver::decode(&bytes))
}

fn standard_input() -> Result<Vec<u8>, String> {
    read_all(0, io::stdin()).map_err(|error| format!("cannot read standard input: {}", cause(&error)))
}

/// A device or a pipe may never end, so this stops at a limit.
fn read_all(expected_length: u64, input: impl Read) -> io::Result<Vec<u8>> {
    const LIMIT_MIB: u64 = 256;
    let mut bytes = Vec::with_capacity(expected_length.min(LIMIT_MIB << 20) as usize + 1);
    if input.take((LIMIT_MIB << 20) + 1).read_to_end(&mut bytes)? as u64 > LIMIT_MIB << 20 {
        return Err(io::Error::other(format!("it is larger than the limit of {LIMIT_MIB} MiB")));
    }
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

/// Whether standard error is a terminal that obeys escape codes. A Windows console does so only when it is told to.
pub fn shows_escape_codes() -> bool {
    let is_terminal = io::stderr().is_terminal();
    #[cfg(windows)]
    let is_terminal = is_terminal
        && (anstyle_query::windows::enable_ansi_colors() == Some(true) || anstyle_query::term_supports_ansi_color());
    is_terminal
}

/// Replaces a file at once, so that no reader ever sees a part of it.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let mut files = Files::default();
    files.add(path, bytes)?;
    files.commit()
}

/// Outputs that belong together. None takes the place of an old file until all have been written in full.
#[derive(Default)]
pub struct Files<'a> {
    replacements: Vec<Replacement<'a>>,
}

struct Replacement<'a> {
    destination: PathBuf,
    bytes: Cow<'a, [u8]>,
}

impl<'a> Files<'a> {
    /// The path `-` is standard output. It is written at once, as a device or a pipe is.
    pub fn add(&mut self, path: &Path, bytes: impl Into<Cow<'a, [u8]>>) -> Result<(), String> {
        let bytes = bytes.into();
        if path == Path::new("-") {
            return print(&bytes);
        }
        match destination(path).map_err(|error| unwritable(path, &error))? {
            Some(destination) => self.replacements.push(Replacement { destination, bytes }),
            None => write_in_place(path, &bytes).map_err(|error| unwritable(path, &error))?,
        }
        Ok(())
    }

    pub fn commit(self) -> Result<(), String> {
        if self.replacements.is_empty() {
            return Ok(());
        }
        let _delay = Delay::begin();
        let mut temporaries = Temporaries::default();
        for Replacement { destination, bytes } in &self.replacements {
            temporaries.write(destination, bytes).map_err(|error| unwritable(destination, &error))?;
        }
        for (temporary, Replacement { destination, .. }) in temporaries.0.iter().zip(&self.replacements) {
            replace(temporary, destination).map_err(|error| unwritable(destination, &error))?;
        }
        temporaries.0.clear();
        Ok(())
    }
}

fn replace(temporary: &Path, destination: &Path) -> io::Result<()> {
    // ext4 starts to write a file out when it is renamed over another, which takes a third of a millisecond. A swap is
    // just as atomic, and does not wait.
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, temporary, CWD, destination, RenameFlags::EXCHANGE).is_ok() {
            return fs::remove_file(temporary);
        }
    }
    fs::rename(temporary, destination)
}

/// Wine refuses to truncate a device.
fn write_in_place(path: &Path, bytes: &[u8]) -> io::Result<()> {
    File::options().write(true).create(true).truncate(!cfg!(windows)).open(path)?.write_all(bytes)
}

/// The file that an output replaces. A device or a pipe has none, and no old contents to harm.
fn destination(path: &Path) -> io::Result<Option<PathBuf>> {
    // `NUL` and `CON` are devices in every folder, which only the full name shows.
    if cfg!(windows) && std::path::absolute(path)?.as_os_str().as_encoded_bytes().starts_with(br"\\.\") {
        return Ok(None);
    }
    match fs::symlink_metadata(path) {
        Ok(old) if old.is_file() && old.permissions().readonly() => Err(io::ErrorKind::PermissionDenied.into()),
        Ok(old) if !old.is_file() => {
            Ok(fs::canonicalize(path).ok().filter(|real| real.is_file() && !path.starts_with("/dev")))
        }
        _ => Ok(Some(path.to_owned())),
    }
}

/// Files that are removed unless they are renamed first.
#[derive(Default)]
struct Temporaries(Vec<PathBuf>);

impl Temporaries {
    fn write(&mut self, destination: &Path, bytes: &[u8]) -> io::Result<()> {
        // Sandboxed builds run many processes with one id, so the name depends on the output's as well.
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one((destination, self.0.len()));
        let path = destination.with_file_name(format!(".glasswing-{}-{hash:x}.tmp", std::process::id()));
        let mut file = File::create(&path)?;
        self.0.push(path);
        file.write_all(bytes)
    }
}

impl Drop for Temporaries {
    fn drop(&mut self) {
        for path in &self.0 {
            let _ = fs::remove_file(path);
        }
    }
}

pub fn unwritable(path: &Path, error: &io::Error) -> String {
    format!("cannot write `{}`: {}", path.display(), cause(error))
}
