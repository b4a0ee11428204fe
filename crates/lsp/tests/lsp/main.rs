//! The server, through its messages.

mod completion;
mod editor;
mod faults;
mod navigation;
mod problems;
mod projects;
mod reading;
mod rename;
