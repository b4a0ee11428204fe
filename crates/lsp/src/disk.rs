//! The real file system.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use glasswing_ide::{Entry, Files};

pub struct Disk;

/// `c:` alone would mean the current folder of that drive.
fn as_folder(path: &str) -> String {
    format!("{}/", path.trim_end_matches('/'))
}

impl Files for Disk {
    fn stamp(&self, path: &str) -> Option<u64> {
        // Reading a pipe or a device could take for ever.
        let metadata = std::fs::metadata(path).ok().filter(std::fs::Metadata::is_file)?;
        let mut hasher = DefaultHasher::new();
        (metadata.len(), metadata.modified().ok(), metadata.permissions().readonly()).hash(&mut hasher);
        Some(hasher.finish())
    }

    fn read(&self, path: &str) -> Result<Arc<str>, String> {
        glasswing_driver::read_text(Path::new(path))
            .map_err(|error| glasswing_driver::unreadable(Path::new(path), &error))
    }

    /// A link to a folder counts as a file, since links could form a circle.
    fn list(&self, folder: &str) -> Vec<Entry> {
        let entries = std::fs::read_dir(as_folder(folder)).into_iter().flatten().flatten();
        let entry = |entry: std::fs::DirEntry| {
            Some(Entry { is_folder: entry.file_type().ok()?.is_dir(), name: entry.file_name().into_string().ok()? })
        };
        entries.filter_map(entry).collect()
    }
}
