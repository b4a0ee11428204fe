//! DXC's arguments and messages, which its command line and its library share.

mod arguments;
mod flags;
mod messages;
mod words;

pub use self::arguments::{Arguments, Query};

impl Query {
    pub fn answer(self) -> String {
        match self {
            Query::Help => flags::FLAGS.help(),
            Query::Version => concat!("dxc (glasswing ", env!("CARGO_PKG_VERSION"), ")\n").to_owned(),
        }
    }
}
