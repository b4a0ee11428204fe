//! A compatible command line is a table of flags. This reads arguments by such a table, and makes the help from it.
//!
//! The other compilers' flags fit no parser library: one dash or two, values attached or apart, and several values.

mod help;
mod words;

pub use self::words::Words;

/// The table of a command line whose arguments are gathered in an `A`.
pub struct CommandLine<A: 'static> {
    /// The help's text before the flags.
    pub introduction: &'static str,
    pub sections: &'static [Section<A>],
    /// Whether flags with two dashes may be in any letter case.
    pub long_flags_ignore_case: bool,
}

pub struct Section<A: 'static> {
    pub title: &'static str,
    pub flags: &'static [Flag<A>],
}

pub struct Flag<A> {
    spellings: Spellings,
    value: Value,
    help: &'static str,
    effect: Effect<A>,
}

type Spellings = &'static [&'static str];

/// Where a flag's value stands, with its name in the help.
#[derive(Clone, Copy, PartialEq)]
pub enum Value {
    None,
    /// In the arguments that follow.
    Next(&'static str),
    /// In the flag's own argument: `-Ifolder`, `-std=450`.
    Attached(&'static str),
    Either(&'static str),
}

enum Effect<A> {
    Set(fn(&mut A)),
    Read(Reader<A>),
    Ignore,
    /// The help text says why.
    Refuse,
}

/// Takes a flag's values from the words. An error is a message.
type Reader<A> = fn(&mut A, &mut Words<'_>) -> Result<(), String>;

pub const fn switch<A>(spellings: Spellings, help: &'static str, set: fn(&mut A)) -> Flag<A> {
    Flag { spellings, value: Value::None, help, effect: Effect::Set(set) }
}

pub const fn valued<A>(spellings: Spellings, value: Value, help: &'static str, read: Reader<A>) -> Flag<A> {
    Flag { spellings, value, help, effect: Effect::Read(read) }
}

/// Flags that ask for what is done anyway, or that cannot change the outputs. Each has at most one value.
pub const fn ignored<A>(spellings: Spellings, value: Value, why: &'static str) -> Flag<A> {
    Flag { spellings, value, help: why, effect: Effect::Ignore }
}

/// Flags of the original tool that are an error here.
pub const fn refused<A>(spellings: Spellings, value: Value, why: &'static str) -> Flag<A> {
    Flag { spellings, value, help: why, effect: Effect::Refuse }
}

/// A row of the table that an argument names.
pub struct Found<'t, A> {
    flag: &'t Flag<A>,
    spelling: &'static str,
    /// What follows the spelling in the argument.
    attached: Option<String>,
}

impl<A> CommandLine<A> {
    fn spellings(&self) -> impl Iterator<Item = (&Flag<A>, &'static str)> {
        let flags = self.sections.iter().flat_map(|section| section.flags);
        flags.flat_map(|flag| flag.spellings.iter().map(move |&spelling| (flag, spelling)))
    }

    /// A flag that is the whole argument, or else the longest one that can have the rest attached.
    pub fn find(&self, argument: &str) -> Option<Found<'_, A>> {
        let ignores_case = self.long_flags_ignore_case && argument.starts_with("--");
        let is_whole = |&(flag, spelling): &(&Flag<A>, &str)| {
            let is_equal = if ignores_case { spelling.eq_ignore_ascii_case(argument) } else { spelling == argument };
            is_equal && !matches!(flag.value, Value::Attached(_))
        };
        if let Some((flag, spelling)) = self.spellings().find(is_whole) {
            return Some(Found { flag, spelling, attached: None });
        }
        let is_start = |&(flag, spelling): &(&Flag<A>, &str)| {
            matches!(flag.value, Value::Attached(_) | Value::Either(_)) && argument.starts_with(spelling)
        };
        let (flag, spelling) = self.spellings().filter(is_start).max_by_key(|(_, spelling)| spelling.len())?;
        Some(Found { flag, spelling, attached: Some(argument[spelling.len()..].to_owned()) })
    }
}

impl<A> Found<'_, A> {
    /// How the flag takes its value, if the argument holds nothing but the flag.
    pub fn pending_value(&self) -> Value {
        if self.attached.is_none() { self.flag.value } else { Value::None }
    }

    pub fn apply(self, arguments: &mut A, words: &mut Words<'_>) -> Result<(), String> {
        let Found { flag, spelling, attached } = self;
        if attached.as_deref() == Some("") && !spelling.ends_with('=') {
            return Err(format!("{spelling}: its value must follow with no space"));
        }
        words.begin_flag(spelling, attached);
        match flag.effect {
            Effect::Set(set) => set(arguments),
            Effect::Read(read) => read(arguments, words)?,
            Effect::Ignore if flag.value == Value::None => {}
            Effect::Ignore => drop(words.path()?),
            Effect::Refuse => {
                return Err(format!("`{}` is not supported: {}", spelling.trim_end_matches('='), flag.help));
            }
        }
        Ok(())
    }
}

/// Whether C takes it as a name.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
}

/// Each row says whether some flags contradict each other, and gives the message for that.
pub fn first_conflict(conflicts: &[(bool, &str)]) -> Result<(), String> {
    conflicts.iter().find(|&&(holds, _)| holds).map_or(Ok(()), |&(_, message)| Err(message.to_owned()))
}

impl<A> CommandLine<A> {
    /// For tests. A spelling in two rows would hide the second.
    pub fn assert_no_flag_is_hidden(&self) {
        let mut seen = std::collections::HashSet::new();
        for (flag, spelling) in self.spellings() {
            assert!(seen.insert((spelling, matches!(flag.value, Value::Attached(_)))), "{spelling} has two rows");
        }
    }
}
