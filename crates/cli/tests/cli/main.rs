//! Runs the program as its users do.

mod dump;
mod dxc;
mod explain;
mod faults;
mod folder;
mod glslang;
mod glslc;
mod native;
