//! Builds what the SDK holds, and knows how each system names it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Result;
use crate::dist::{cargo, succeed};

#[derive(Clone, Copy, PartialEq)]
pub enum System {
    Elf,
    Apple,
    MinGw,
    Msvc,
}

impl System {
    fn of(triple: &str) -> System {
        let marks = [("-msvc", System::Msvc), ("-windows", System::MinGw), ("-apple", System::Apple)];
        marks.into_iter().find(|(mark, _)| triple.contains(mark)).map_or(System::Elf, |(_, system)| system)
    }

    pub fn is_windows(self) -> bool {
        matches!(self, System::MinGw | System::Msvc)
    }

    pub fn program(self, name: &str) -> String {
        format!("{name}{}", if self.is_windows() { ".exe" } else { "" })
    }

    pub fn archive(self, name: &str) -> String {
        if self == System::Msvc { format!("{name}.lib") } else { format!("lib{name}.a") }
    }

    /// What a program that links the static library needs besides.
    pub fn libraries_of_std(self) -> &'static [&'static str] {
        match self {
            System::Elf => &["pthread", "dl", "m"],
            System::Apple => &[],
            System::MinGw | System::Msvc => &["ntdll", "userenv", "ws2_32", "dbghelp", "ole32"],
        }
    }
}

fn lacks_standard_library(target: &str) -> bool {
    let answer = Command::new("rustc").args(["--print", "target-libdir", "--target", target]).output();
    answer.is_ok_and(|it| it.status.success() && !Path::new(String::from_utf8_lossy(&it.stdout).trim()).exists())
}

pub struct Build {
    /// Where cargo put its files.
    pub folder: PathBuf,
    pub system: System,
    pub is_cross: bool,
    triple: String,
}

impl Build {
    pub fn run(root: &Path, target: Option<&str>, profile: &str) -> Result<Build> {
        let mut command = cargo(root);
        command.args([
            "build",
            "--locked",
            "--package",
            "glasswing-cli",
            "--package",
            "glasswing-c",
            "--profile",
            profile,
        ]);
        if let Some(target) = target.filter(|target| lacks_standard_library(target)) {
            eprintln!("note: the standard library for {target} is not installed, so it is built from `rust-src`");
            command.env("RUSTC_BOOTSTRAP", "1").arg("-Zbuild-std");
        }
        succeed(command.args(target.iter().flat_map(|target| ["--target", target])))?;

        let metadata = cargo(root).args(["metadata", "--no-deps", "--format-version", "1"]).output()?;
        let metadata: serde_json::Value = serde_json::from_slice(&metadata.stdout)?;
        let mut folder = PathBuf::from(metadata["target_directory"].as_str().ok_or("cargo names no target folder")?);
        folder.extend(target);
        folder.push(if profile == "dev" { "debug" } else { profile });

        let host = String::from_utf8(Command::new("rustc").args(["--print", "host-tuple"]).output()?.stdout)?;
        let triple = target.unwrap_or(host.trim()).to_owned();
        Ok(Build { folder, system: System::of(&triple), is_cross: triple != host.trim(), triple })
    }

    /// The driver that rustc links with.
    pub fn linker(&self) -> OsString {
        let variable = format!("CARGO_TARGET_{}_LINKER", self.triple.to_uppercase().replace(['-', '.'], "_"));
        std::env::var_os(variable).unwrap_or("cc".into())
    }
}
