//! Writes below a prefix. A file is replaced and never written through, as it may be running or be a link.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::build::System;
use crate::Result;

pub struct Prefix(PathBuf);

impl Prefix {
    pub fn create(root: &Path) -> Result<Prefix> {
        fs::create_dir_all(root.join("lib")).map_err(|error| format!("cannot write in {}: {error}", root.display()))?;
        Ok(Prefix(std::path::absolute(root)?))
    }

    pub fn root(&self) -> &Path {
        &self.0
    }

    fn replace(&self, path: impl AsRef<Path>, make: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
        let path = self.0.join(path);
        let made = fs::create_dir_all(path.parent().unwrap_or(&self.0))
            .and_then(|()| if fs::symlink_metadata(&path).is_ok() { fs::remove_file(&path) } else { Ok(()) })
            .and_then(|()| make(&path));
        made.map_err(|error| format!("cannot install {}: {error}", path.display()).into())
    }

    pub fn copy(&self, source: &Path, path: impl AsRef<Path>) -> Result<()> {
        self.replace(path, |path| fs::copy(source, path).map(drop))
    }

    pub fn copy_tree(&self, source: &Path, path: &Path) -> Result<()> {
        for entry in fs::read_dir(source)? {
            let entry = entry?;
            let (source, path) = (entry.path(), path.join(entry.file_name()));
            if source.is_dir() { self.copy_tree(&source, &path) } else { self.copy(&source, &path) }?;
        }
        Ok(())
    }

    /// Copies a template with each `@NAME@` replaced.
    pub fn fill(&self, template: &Path, path: String, values: &[(&str, &str)]) -> Result<()> {
        let fill = |text: String, (name, value): &(&str, &str)| text.replace(&format!("@{name}@"), value);
        let text = values.iter().fold(fs::read_to_string(template)?, fill);
        self.replace(path, |path| fs::write(path, text))
    }

    /// Gives a file another name in its folder. Windows lets only administrators make symbolic links.
    pub fn alias(&self, folder: &str, file: &str, name: &str, system: System) -> Result<()> {
        self.replace(Path::new(folder).join(name), |path| match system {
            #[cfg(unix)]
            System::Elf | System::Apple => std::os::unix::fs::symlink(file, path),
            _ => fs::hard_link(path.with_file_name(file), path),
        })
    }

    pub fn link_folder(&self, source: &Path, path: &Path) -> Result<()> {
        #[cfg(unix)]
        return self.replace(path, |path| std::os::unix::fs::symlink(source, path));
        #[cfg(not(unix))]
        self.copy_tree(source, path)
    }
}
