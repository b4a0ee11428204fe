//! The capabilities and extensions that a module declares, and what they enable.

use std::fmt;

use glasswing_spirv::{Capability, Entry, Kind};
use rustc_hash::FxHashSet;

use super::{Holds, Module};
use crate::Code;
use crate::fault::Checked;

const CODE: Code = Code::FEATURE;

/// Above the value of every capability in the grammar.
const CAPABILITY_BOUND: usize = 8192;

pub struct Features {
    capabilities: [u64; CAPABILITY_BOUND / 64],
    extensions: FxHashSet<String>,
}

impl Default for Features {
    fn default() -> Self {
        Self { capabilities: [0; CAPABILITY_BOUND / 64], extensions: FxHashSet::default() }
    }
}

impl Features {
    #[inline]
    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.get(capability.0 as usize / 64).is_some_and(|bits| bits >> (capability.0 % 64) & 1 != 0)
    }

    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions.contains(name)
    }

    pub(super) fn storage_only_types(&self) -> Holds {
        let arithmetic =
            [(Holds::INT8, Capability::Int8), (Holds::INT16, Capability::Int16), (Holds::FLOAT16, Capability::Float16)];
        arithmetic.into_iter().filter(|&(_, capability)| !self.has(capability)).map(|(holds, _)| holds).collect()
    }

    /// Declares a capability and those that it implies. The grammar bounds the recursion.
    pub(super) fn declare(&mut self, capability: Capability) {
        if let (Some(entry), Some(bits)) = (capability.entry(), self.capabilities.get_mut(capability.0 as usize / 64)) {
            *bits |= 1 << (capability.0 % 64);
            entry.capabilities().for_each(|implied| self.declare(implied));
        }
    }

    pub(super) fn declare_extension(&mut self, name: String) {
        self.extensions.insert(name);
    }
}

/// An imported set of extended instructions.
#[derive(Clone, Copy)]
pub struct Import {
    /// Its grammar, if we have it.
    pub kind: Option<Kind>,
    pub is_non_semantic: bool,
    /// An older set of debug information, which is held to its grammar alone.
    pub is_old_debug: bool,
}

impl Import {
    pub(super) fn named(name: &str) -> Self {
        let kind = Kind::of_import(name);
        let is_old_debug = matches!(kind, Some(Kind::OldDebugInfo | Kind::OpenClDebugInfo));
        Self { kind, is_non_semantic: name.starts_with("NonSemantic."), is_old_debug }
    }
}

fn alternatives(names: impl Iterator<Item = String>) -> String {
    names.collect::<Vec<_>>().join(" or ")
}

impl Module<'_> {
    #[inline]
    pub fn needs(&self, capability: Capability, what: impl fmt::Display) -> Checked {
        ensure!(self.has(capability), "{what} needs the capability {capability:?}");
        Ok(())
    }

    /// Requires one of the capabilities that the grammar lists for `entry`.
    pub fn needs_capability_of(&self, entry: Entry) -> Checked {
        ensure!(
            entry.capabilities().len() == 0 || entry.capabilities().any(|capability| self.has(capability)),
            "{} needs the capability {}",
            entry.name(),
            alternatives(
                entry
                    .capabilities()
                    .filter(|&it| it != Capability::Kernel || entry.capabilities().len() == 1)
                    .map(|capability| format!("{capability:?}"))
            )
        );
        Ok(())
    }

    /// Requires the version that has `entry`, or one of the extensions that bring it.
    #[inline]
    pub fn needs_version_of(&self, entry: Entry) -> Checked {
        let is_current = entry.last_version().is_none() && entry.version().is_some_and(|first| self.version >= first);
        if is_current { Ok(()) } else { self.needs_other_version_of(entry) }
    }

    fn needs_other_version_of(&self, entry: Entry) -> Checked {
        let name = entry.name();
        if let Some(last) = entry.last_version() {
            ensure!(self.version <= last, "{name} was removed after SPIR-V 1.{}", last.minor());
        }
        let is_available = match entry.version() {
            Some(first) => self.version >= first,
            // Its capability has asked for the extension.
            None => entry.extensions().len() == 0,
        };
        let version = entry.version().into_iter().map(|first| format!("SPIR-V 1.{}", first.minor()));
        ensure!(
            is_available || entry.extensions().any(|extension| self.features.has_extension(extension)),
            "{name} needs {}",
            alternatives(version.chain(entry.extensions().map(|name| format!("the extension {name}"))))
        );
        Ok(())
    }
}
