//! Which warnings are looked for, and what becomes of each.

use glasswing_base as base;

use crate::{Log, Severity};

/// What becomes of a warning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// It is dropped.
    Allow,
    /// It is reported.
    #[default]
    Warn,
    /// It is an error.
    Deny,
}

#[derive(Clone, Debug, Default)]
pub struct Warnings {
    /// Also warns of code that is legal but probably wrong.
    pub lints: bool,
    /// The level of each warning that has none of its own.
    pub level: Level,
    /// The last entry for a code counts.
    own_levels: Vec<(&'static str, Level)>,
}

impl Warnings {
    /// Gives the warning with this code a level of its own.
    pub fn set(&mut self, code: &'static str, level: Level) {
        self.own_levels.push((code, level));
    }

    /// Takes that back.
    pub fn unset(&mut self, code: &str) {
        self.own_levels.retain(|&(other, _)| other != code);
    }

    /// A compiler's `-Werror`, which yields to its `-w` in either order.
    pub fn deny_unless_allowed(&mut self) {
        if self.level != Level::Allow {
            self.level = Level::Deny;
        }
    }

    fn level_of(&self, code: &str) -> Level {
        self.own_levels.iter().rfind(|&&(own, _)| own == code).map_or(self.level, |&(_, level)| level)
    }

    /// Drops the warnings that are allowed before their lines are looked up, which takes a search of their files.
    pub(crate) fn drop_allowed(&self, found: &mut base::Diagnostics) {
        found.retain(|found| found.severity == base::Severity::Error || self.level_of(found.code.id) != Level::Allow);
    }

    /// Drops the warnings that are allowed, and makes errors of those that are denied.
    pub fn apply(&self, log: &mut Log) {
        log.0.retain_mut(|diagnostic| {
            let level = self.level_of(diagnostic.code);
            if level == Level::Deny {
                diagnostic.severity = Severity::Error;
            }
            diagnostic.is_error() || level != Level::Allow
        });
    }
}
