//! Each example that `glasswing explain` prints is run as it is printed.

use std::collections::BTreeSet;
use std::path::Path;

use crate::folder::Folder;

/// Only a program that calls an API, or a fault of the compiler's own, can cause these.
const WITHOUT_EXAMPLE: [&str; 4] = ["E0002", "E0005", "W0001", "W2001"];

fn listed_codes(folder: &Folder) -> BTreeSet<String> {
    folder.run("explain").out.lines().map(|line| line[..5].to_owned()).collect()
}

/// Gives whether every command succeeded, and their messages.
fn run_example(example: &str) -> (bool, String) {
    let (folder, mut succeeded, mut messages) = (Folder::new(&[]), true, String::new());
    for part in example.split("\n\n").map(|part| part.trim_matches('\n')).filter(|part| !part.is_empty()) {
        match part.split_once(":\n").filter(|_| !part.starts_with("  $ ")) {
            Some((name, text)) => {
                let text: String = text.lines().flat_map(|line| [&line[4..], "\n"]).collect();
                folder.write(name.trim(), text.as_bytes());
            }
            None => {
                for run in part.lines().map(|line| folder.run(line.strip_prefix("  $ glasswing ").unwrap())) {
                    succeeded &= run.code == 0;
                    messages += &run.err;
                }
            }
        }
    }
    (succeeded, messages)
}

#[test]
fn each_wrong_example_gives_its_code_and_each_mended_one_is_clean() {
    let mut misses = Vec::new();
    for code in listed_codes(&Folder::new(&[])) {
        let text = Folder::new(&[]).run(&format!("explain {code}")).out;
        let Some((wrong, mended)) = text.split_once("\nWrong:\n").and_then(|(_, rest)| rest.split_once("\nMended:\n"))
        else {
            assert!(WITHOUT_EXAMPLE.contains(&&*code), "{code} has no example");
            continue;
        };
        let (succeeded, messages) = run_example(wrong);
        // glslc's form of a message has no code.
        let mark = if wrong.contains("$ glasswing glslc") { "warning:".to_owned() } else { format!("[{code}]") };
        if succeeded != code.starts_with('W') || !messages.contains(&mark) {
            misses.push(format!("{code}, wrong: {messages}"));
        }
        let (succeeded, messages) = run_example(mended);
        if !succeeded || messages.contains("warning") {
            misses.push(format!("{code}, mended: {messages}"));
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

fn add_declared_codes(path: &Path, codes: &mut BTreeSet<String>) {
    if path.is_dir() {
        return path.read_dir().unwrap().for_each(|entry| add_declared_codes(&entry.unwrap().path(), codes));
    }
    let text = std::fs::read_to_string(path).unwrap_or_default();
    let row = regex_lite::Regex::new(r#"[A-Z] = "([EW][0-9]{4})","#).unwrap();
    codes
        .extend(row.captures_iter(if text.contains("codes! {") { &text } else { "" }).map(|found| found[1].to_owned()));
}

#[test]
fn every_code_is_explained() {
    let mut declared = BTreeSet::new();
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().read_dir().unwrap() {
        add_declared_codes(&entry.unwrap().path().join("src"), &mut declared);
    }
    let folder = Folder::new(&[]);
    assert_eq!(listed_codes(&folder), declared);
    assert_eq!(folder.run("explain E9999").code, 1);
}
