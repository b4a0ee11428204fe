//! Runs the text tests: every `*.test` file under the repository's `tests/`. `CONTRIBUTING.md` gives the format.
//!
//! `script` reads a file into cases, and `case` runs one.

mod case;
mod marks;
mod pattern;
mod script;
mod validator;

use std::fs;
use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Trial};

fn main() -> std::process::ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests");
    let mut trials: Vec<Trial> = test_files(&root).iter().flat_map(|path| trials_of(&root, path)).collect();
    trials.push(validator::presence());
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn test_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).expect("the folder of text tests can be read") {
        let path = entry.expect("the folder of text tests can be read").path();
        if path.is_dir() {
            files.extend(test_files(&path));
        } else if path.extension().is_some_and(|suffix| suffix == "test") {
            files.push(path);
        }
    }
    files.sort();
    files
}

/// One trial for each case, named as in `link/merge::two units define one function`.
fn trials_of(root: &Path, path: &Path) -> Vec<Trial> {
    let relative = path.strip_prefix(root).expect("it was found under the root");
    let file = relative.with_extension("").to_string_lossy().replace('\\', "/");
    let text = fs::read_to_string(path).map_err(|error| error.to_string());
    let cases = match text.and_then(|text| script::parse(&text)) {
        Ok(cases) => cases,
        Err(why) => return vec![Trial::test(file.clone(), move || Err(format!("tests/{file}.test:{why}").into()))],
    };
    let trial = |case: script::Case| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("text").join(&file).join(case.line.to_string());
        let file = file.clone();
        Trial::test(format!("{file}::{}", case.name), move || {
            case::run(&case, &folder)
                .map_err(|why| format!("tests/{file}.test:{why}\nits files are in {}", folder.display()).into())
        })
    };
    cases.into_iter().map(trial).collect()
}
