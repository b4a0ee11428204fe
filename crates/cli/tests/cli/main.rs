//! Runs the program as its users do.

mod faults;
mod folder;
mod glslang;
mod glslc;
mod native;
