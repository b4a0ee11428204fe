//! The entries of one section of the listing.

use std::fmt::{self, Write};

use rustc_hash::FxHashMap;

/// What is absent prints as -1, or not at all.
#[derive(Clone, Default)]
pub(super) struct Entry {
    pub offset: Option<u32>,
    pub gl_type: u32,
    pub size: u32,
    pub index: Option<u32>,
    pub binding: Option<u32>,
    pub stages: u32,
    pub members: Option<u32>,
    pub array_stride: u32,
    pub top_level_stride: u32,
}

#[derive(Default)]
pub(super) struct List {
    pub entries: Vec<(String, Entry)>,
    indices: FxHashMap<String, usize>,
}

impl List {
    pub fn find(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied()
    }

    /// A name that is there already takes the larger size and the stages of both.
    pub fn add(&mut self, name: String, entry: Entry) {
        match self.find(&name).map(|index| &mut self.entries[index].1) {
            Some(old) => (old.size, old.stages) = (old.size.max(entry.size), old.stages | entry.stages),
            None => {
                self.indices.insert(name.clone(), self.entries.len());
                self.entries.push((name, entry));
            }
        }
    }

    pub fn write(&self, title: &str, out: &mut String) -> fmt::Result {
        writeln!(out, "{title} reflection:")?;
        for (name, entry) in &self.entries {
            let Entry { gl_type, size, stages, .. } = entry;
            let [offset, index, binding] =
                [entry.offset, entry.index, entry.binding].map(|it| it.map_or(-1, i64::from));
            write!(
                out,
                "{name}: offset {offset}, type {gl_type:x}, size {size}, index {index}, binding {binding}, stages {stages}"
            )?;
            let extras = [
                ("counter", self.find(&format!("{name}@count")).map(|index| index as u32)),
                ("numMembers", entry.members),
                ("arrayStride", Some(entry.array_stride).filter(|&stride| stride != 0)),
                ("topLevelArrayStride", Some(entry.top_level_stride).filter(|&stride| stride != 0)),
            ];
            for (what, value) in extras {
                value.map_or(Ok(()), |value| write!(out, ", {what} {value}"))?;
            }
            out.push('\n');
        }
        writeln!(out)
    }
}
