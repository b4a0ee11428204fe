//! Shaders as files: their text, their names, and an includer that reads them. Nothing else here touches files.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use glasswing_lang::{Language, Stage};
use glasswing_preprocess::{IncludeRequest, Included, Includer};

/// The largest file that is read, so that an endless one such as `/dev/zero` ends.
const LARGEST_FILE: u64 = 256 << 20;

/// Turns the bytes of a shader into text: UTF-8, or UTF-16 with a byte order mark. Stray bytes become U+FFFD.
pub fn decode(bytes: &[u8]) -> Arc<str> {
    encoding_rs::UTF_8.decode(bytes).0.trim_end_matches('\0').into()
}

/// Reads a file and [`decode`]s it.
pub fn read_text(path: &Path) -> io::Result<Arc<str>> {
    read_bytes(path).map(|bytes| decode(&bytes))
}

/// Reads a file, unless it is larger than any shader.
pub fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let file = std::fs::File::open(path)?;
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(LARGEST_FILE) as usize + 1);
    if file.take(LARGEST_FILE + 1).read_to_end(&mut bytes)? as u64 > LARGEST_FILE {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", LARGEST_FILE >> 20)));
    }
    Ok(bytes)
}

/// Reads each file once, for a run that is too short for files to change. Clones share what has been read.
#[derive(Clone, Debug, Default)]
pub struct TextCache(Arc<Mutex<BTreeMap<OsString, Arc<str>>>>);

impl TextCache {
    /// As [`read_text`].
    pub fn read(&self, path: &Path) -> io::Result<Arc<str>> {
        let texts = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(text) = texts().get(path.as_os_str()) {
            return Ok(text.clone());
        }
        let text = read_text(path)?;
        texts().insert(path.into(), text.clone());
        Ok(text)
    }
}

/// The cause of a failure, without `(os error 2)`.
pub fn cause(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_owned()
}

pub fn unreadable(path: &Path, error: &io::Error) -> String {
    format!("cannot read `{}`: {}", path.display(), cause(error))
}

/// As [`Path::join`], but with a slash on Windows too, since the name may end up in a module.
pub fn join(folder: &Path, name: &Path) -> PathBuf {
    let joined = folder.join(name);
    if cfg!(windows)
        && let (Some(folder), Some(name)) = (folder.to_str(), name.to_str())
        && joined.as_os_str() == &*format!("{folder}\\{name}")
    {
        return format!("{folder}/{name}").into();
    }
    joined
}

/// What a file's name says of its shader.
#[derive(Clone, Copy, Debug)]
pub struct Suffixes {
    pub stage: Option<Stage>,
    pub language: Option<Language>,
}

/// Knows `a.frag`, `a.frag.glsl`, `a.frag.hlsl` and `a.hlsl`, in any letter case.
pub fn classify(path: &Path) -> Suffixes {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let (stem, language) = match name.rsplit_once('.') {
        Some((stem, "glsl")) => (stem, Some(Language::Glsl)),
        Some((stem, "hlsl")) => (stem, Some(Language::Hlsl)),
        _ => (&*name, None),
    };
    Suffixes { stage: stem.rsplit_once('.').and_then(|(_, suffix)| Stage::from_suffix(suffix)), language }
}

/// An [`Includer`] that reads the file system.
///
/// `#include "name"` looks beside the file that holds the directive, then in each directory in the order of adding.
/// `#include <name>` looks in the directories only. A backslash in a name counts as a slash.
#[derive(Clone, Debug, Default)]
pub struct FileIncluder {
    directories: Vec<PathBuf>,
    files: Vec<PathBuf>,
    /// For glslang's search: the directory of each open file, outermost first.
    open: Option<Vec<PathBuf>>,
    cache: Option<TextCache>,
}

impl FileIncluder {
    /// An includer with no directories.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a directory to search.
    #[must_use]
    pub fn directory(mut self, directory: impl Into<PathBuf>) -> Self {
        self.directories.push(directory.into());
        self
    }

    /// Also looks beside the files that include the including file, and spells names as glslang does.
    #[doc(hidden)]
    #[must_use]
    pub fn like_glslang(self) -> Self {
        Self { open: Some(Vec::new()), ..self }
    }

    /// Reads through `cache`, and so never sees that a file has changed.
    #[doc(hidden)]
    #[must_use]
    pub fn cached(self, cache: TextCache) -> Self {
        Self { cache: Some(cache), ..self }
    }

    /// Every file read so far, once each, for a build system to watch.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    fn local_directories(&mut self, request: &IncludeRequest<'_>) -> Vec<PathBuf> {
        let beside = Path::new(request.from).parent().unwrap_or(Path::new(""));
        let Some(open) = &mut self.open else { return vec![beside.to_owned()] };
        open.truncate(request.depth - 1);
        open.push(if beside.as_os_str().is_empty() { ".".into() } else { beside.to_owned() });
        open.iter().rev().cloned().collect()
    }
}

impl Includer for FileIncluder {
    fn include(&mut self, request: &IncludeRequest<'_>) -> Result<Included, String> {
        let name = request.name.replace('\\', "/");
        let mut directories = self.local_directories(request);
        if request.angled && Path::new(&name).is_relative() {
            directories.clear();
        }
        directories.extend_from_slice(&self.directories);
        for path in directories.iter().map(|directory| join(directory, Path::new(&name))) {
            match self.cache.as_ref().map_or_else(|| read_text(&path), |cache| cache.read(&path)) {
                Ok(text) => {
                    let included = Included::new(path.to_string_lossy(), text);
                    if !self.files.contains(&path) {
                        self.files.push(path);
                    }
                    return Ok(included);
                }
                Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
                Err(_) if path.is_dir() => {}
                Err(error) => return Err(unreadable(&path, &error)),
            }
        }
        Err(not_found(&name, &directories))
    }

    fn identity(&mut self, name: &str) -> String {
        std::fs::canonicalize(name).map_or_else(|_| name.to_owned(), |path| path.to_string_lossy().into_owned())
    }
}

/// Why no file called `name` is in any of the `directories`.
fn not_found(name: &str, directories: &[PathBuf]) -> String {
    let mut searched: Vec<String> = Vec::new();
    for directory in directories {
        let spelt =
            format!("`{}`", if directory.as_os_str().is_empty() { Path::new(".") } else { directory }.display());
        if !searched.contains(&spelt) {
            searched.push(spelt);
        }
    }
    if searched.is_empty() {
        return "no include directory was given".to_owned();
    }
    // Shaders that were written on Windows often spell a name otherwise than its file does.
    let near = directories.iter().find_map(|directory| ignoring_case(directory, Path::new(name)));
    let hint = near.map(|path| format!("; `{}` differs only in letter case", path.display())).unwrap_or_default();
    format!("there is no such file in {}{hint}", searched.join(", "))
}

fn ignoring_case(directory: &Path, name: &Path) -> Option<PathBuf> {
    let step = |folder: PathBuf, part: &OsStr| {
        if folder.join(part).exists() {
            return Some(folder.join(part));
        }
        let names = Path::new(".").join(&folder).read_dir().ok()?.flatten().map(|entry| entry.file_name());
        Some(folder.join(names.filter(|own| own.eq_ignore_ascii_case(part)).min()?))
    };
    name.iter().try_fold(directory.to_owned(), step).filter(|path| path.is_file())
}

#[cfg(all(test, target_os = "linux"))]
#[test]
fn a_name_in_other_letter_case_is_pointed_out() {
    let root = PathBuf::from(env!("CARGO_MANIFEST_DIR"));
    let message = not_found("SRC/Files.rs", &[root.clone(), root.clone()]);
    assert_eq!(
        message,
        format!("there is no such file in `{0}`; `{0}/src/files.rs` differs only in letter case", root.display())
    );
    assert!(!not_found("SRC/other.rs", &[root]).contains("letter case"));
}
