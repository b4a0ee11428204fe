//! Which warnings are looked for, and what becomes of each.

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

    /// Drops the warnings that are allowed, and makes errors of those that are denied.
    pub fn apply(&self, log: &mut Log) {
        log.0.retain_mut(|diagnostic| {
            let own = self.own_levels.iter().rfind(|&&(code, _)| code == diagnostic.code);
            let level = own.map_or(self.level, |&(_, level)| level);
            if level == Level::Deny {
                diagnostic.severity = Severity::Error;
            }
            diagnostic.is_error() || level != Level::Allow
        });
    }
}
