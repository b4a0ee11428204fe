//! One case for each rule, in the text files beside this.
//!
//! A case is `=== VERDICT`, and then parts for the frame. The verdict is `valid`, or a code and a part of the message.
//! An environment such as `vulkan1.0:` may come first. If `SPIRV_VAL` names Khronos's validator, it must agree.

use std::io::Write;
use std::process::{Command, Stdio};

use glasswing_validate::{Environment, Options, validate};

use crate::module_for;

fn khronos_passes(words: &[u32], environment: &str) -> Option<bool> {
    let mut command = Command::new(std::env::var_os("SPIRV_VAL")?);
    command.args(["--target-env", environment, "-"]).stdin(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(&words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>())
        .unwrap();
    Some(child.wait().unwrap().success())
}

fn miss(case: &str) -> Option<String> {
    let (head, parts) = case.split_once('\n').unwrap();
    let (name, verdict) =
        head.split_once(": ").filter(|(name, _)| Environment::named(name).is_some()).unwrap_or(("vulkan1.1", head));
    let environment = Environment::named(name).unwrap();
    let words = module_for(parts, environment);
    let found = validate(&words, &Options::new(environment)).err().map(|fault| format!("{} {fault}", fault.code().id));
    let holds = match (&found, verdict.split_once(' ')) {
        (None, _) => verdict.starts_with("valid"),
        (Some(found), Some((code, part))) => found.starts_with(code) && found.contains(part),
        (Some(_), None) => false,
    };
    let is_disputed = khronos_passes(&words, name).is_some_and(|passes| passes != found.is_none());
    (!holds || is_disputed)
        .then(|| format!("`{head}` gives {found:?}{}", if is_disputed { ", unlike spirv-val" } else { "" }))
}

macro_rules! families {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            let cases = include_str!(concat!(stringify!($name), ".txt")).split("=== ").skip(1);
            let misses: Vec<String> = cases.filter_map(miss).collect();
            assert!(misses.is_empty(), "{}", misses.join("\n"));
        }
    )*};
}

families!(declarations, operands, flow, memory, images, interface, layout);
