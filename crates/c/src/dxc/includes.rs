//! `IDxcIncludeHandler`: the search that asks the caller's, and the default one, which reads files.

use std::collections::HashMap;
use std::path::{Component, MAIN_SEPARATOR_STR, Path, PathBuf};
use std::sync::Arc;

use glasswing_driver::{IncludeRequest, Included, Includer};

use super::blob::{self, Blob, Encoding};
use super::com::{self, Class, Guid, Interface, Method, Out, Owned, Status, This, call, give, table};
use super::text::{Wide, from_wide, to_wide};
use crate::callback::catching;
use crate::ffi;

const INCLUDE_HANDLER: Guid = Guid::new(0x7f61fc7d_950d_467f_b3e3_3c02fb49187c);
const LOAD_SOURCE: usize = 3;

/// `"name"` is looked for beside each open file, innermost first, and then in the directories; `<name>` only in those.
pub struct Search<'a> {
    handler: Option<Interface>,
    directories: &'a [PathBuf],
    /// The directory of each open file, outermost first.
    open: Vec<PathBuf>,
    /// As in DXC, the handler is asked for each path once.
    answers: HashMap<String, Option<Arc<str>>>,
    /// The paths that it knew, in order.
    pub found: Vec<String>,
}

/// Handlers match these texts, so they are DXC's: not simplified, and a relative one starts with `./`.
fn spell(directory: &Path, name: &str) -> String {
    let path = directory.join(name);
    let text = path.to_string_lossy().replace(['/', '\\'], MAIN_SEPARATOR_STR);
    let is_plain = matches!(path.components().next(), Some(Component::Normal(_) | Component::ParentDir));
    if is_plain { format!(".{MAIN_SEPARATOR_STR}{text}") } else { text }
}

impl<'a> Search<'a> {
    pub fn new(handler: Option<Interface>, directories: &'a [PathBuf]) -> Self {
        Search { handler, directories, open: Vec::new(), answers: HashMap::new(), found: Vec::new() }
    }

    fn load(&mut self, handler: Interface, path: &str) -> Result<Option<Arc<str>>, String> {
        if let Some(known) = self.answers.get(path) {
            return Ok(known.clone());
        }
        let wide = to_wide(path);
        // SAFETY: the caller gave this as an `IDxcIncludeHandler`, which gives a reference to a blob or null.
        let ask = || unsafe {
            let mut blob = None;
            let status = call!(handler, LOAD_SOURCE, fn(wide.as_ptr() => *const Wide, &mut blob => &mut Option<Interface>) -> Status);
            blob.filter(|_| status >= 0).map(Owned).map(|blob| blob::text_of(blob.0))
        };
        let text = catching(ask).ok_or(ffi::CALLBACK_THREW)?;
        self.found.extend(text.as_ref().map(|_| path.to_owned()));
        self.answers.insert(path.to_owned(), text.clone());
        Ok(text)
    }
}

impl Includer for Search<'_> {
    fn include(&mut self, request: &IncludeRequest<'_>) -> Result<Included, String> {
        let handler = self.handler.ok_or("the compiler was given no include handler")?;
        let beside = Path::new(request.from).parent().filter(|parent| !parent.as_os_str().is_empty());
        self.open.truncate(request.depth - 1);
        self.open.push(beside.unwrap_or(Path::new(".")).to_owned());
        let is_local = !request.angled || Path::new(request.name).is_absolute();
        let directories = self.open.iter().rev().filter(|_| is_local).chain(self.directories);
        let paths: Vec<String> = directories.map(|directory| spell(directory, request.name)).collect();
        for path in &paths {
            if let Some(text) = self.load(handler, path)? {
                return Ok(Included::new(path, text));
            }
        }
        Err(match paths.is_empty() {
            true => "no include directory was given".to_owned(),
            false => format!("the include handler has none of `{}`", paths.join("`, `")),
        })
    }

    /// The files need not exist, so only the spelling can tell that two paths are one.
    fn identity(&mut self, name: &str) -> String {
        let mut simple = PathBuf::new();
        for part in Path::new(name).components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir if simple.file_name().is_some() => _ = simple.pop(),
                _ => simple.push(part),
            }
        }
        simple.to_string_lossy().into_owned()
    }
}

pub struct FileHandler;

impl Class for FileHandler {
    const TABLES: &[&[Method]] = &[table!(FileHandler: load_source)];

    fn table_for(&self, id: Guid) -> Option<usize> {
        (id == INCLUDE_HANDLER).then_some(0)
    }
}

unsafe extern "system" fn load_source(_: This<FileHandler>, path: *const Wide, out: Out) -> Status {
    let path = unsafe { from_wide(path) }.ok_or(com::INVALID_ARGUMENT);
    unsafe { give(out, || Blob::of_file(Path::new(&path?), Encoding::Unknown).map(Owned::new)) }
}
