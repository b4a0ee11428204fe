//! `libglasswing_c`: the interfaces of glslang, shaderc and DXC, at their ABI. The headers are in `include/`, and so
//! are the C++ classes, which are inline. `cargo xtask sdk` installs the library under the originals' names.
//!
//! `glslang`, `shaderc` and `dxc` each fill the driver's settings and call its steps. Raw pointers become Rust values
//! in `ffi`, which also keeps a panic from unwinding into C; start reading there.
//!
//! # Safety
//!
//! One contract holds for every exported function. A handle is null or came from its `create` or `initialize`
//! function and has not been released; one thread at a time changes it. A string is null or ends in NUL, and a
//! pointer with a length is null or has that many bytes. A null handle makes the call fail or do nothing.

#![allow(unsafe_code, clippy::missing_safety_doc)]

mod callback;
mod dxc;
mod ffi;
mod glslang;
mod shaderc;
