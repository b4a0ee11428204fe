//! The entries of one section of the listing.

use std::fmt::{self, Write};

use glasswing_tree::{Qualifiers, Type};
use rustc_hash::FxHashMap;

/// What is absent prints as -1, or not at all.
#[derive(Clone, Default)]
pub struct Entry {
    pub offset: Option<u32>,
    pub gl_type: u32,
    pub size: u32,
    pub index: Option<u32>,
    pub binding: Option<u32>,
    pub stages: u32,
    pub members: Option<u32>,
    pub array_stride: u32,
    pub top_level_stride: u32,
    /// Of some variables of buffers. The text does not show it.
    pub top_level_size: Option<u32>,
    pub declared: Declared,
}

/// What an entry is in the first stage that has it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Declared {
    /// An index into the interfaces.
    pub stage: usize,
    pub ty: Type,
    pub qualifiers: Qualifiers,
}

impl Default for Declared {
    fn default() -> Self {
        Declared { stage: 0, ty: Type::VOID, qualifiers: Qualifiers::TEMPORARY }
    }
}

#[derive(Default)]
pub struct List {
    pub entries: Vec<(String, Entry)>,
    indices: FxHashMap<String, usize>,
}

impl List {
    pub fn find(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied()
    }

    /// The block that holds the counter of an HLSL buffer.
    pub fn counter_of(&self, name: &str) -> Option<u32> {
        self.find(&format!("{name}@count")).map(|index| index as u32)
    }

    /// A name that is there already takes the larger size and the stages of both.
    pub(super) fn add(&mut self, name: String, entry: Entry) {
        match self.find(&name).map(|index| &mut self.entries[index].1) {
            Some(old) => (old.size, old.stages) = (old.size.max(entry.size), old.stages | entry.stages),
            None => {
                self.indices.insert(name.clone(), self.entries.len());
                self.entries.push((name, entry));
            }
        }
    }

    pub(super) fn write(&self, title: &str, out: &mut String) -> fmt::Result {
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
                ("counter", self.counter_of(name)),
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
