//! A folder of files to run the program in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_glasswing");
pub const VERTEX: &str = "#version 450\nlayout(location = 0) in vec4 at;\nvoid main() { gl_Position = at; }\n";
pub const WRONG: &str = "#version 450\nvoid main() {\n    missing = 1;\n}\n";
/// It includes `gain.glsl`.
pub const LIT: &str = "#version 450\n#extension GL_GOOGLE_include_directive : require\n#include \"gain.glsl\"
layout(location = 0) out vec4 color;\nvoid main() { color = vec4(GAIN); }\n";
pub const GAIN: &str = "#ifndef GAIN\n#define GAIN 0.25\n#endif\n";

pub struct Folder(pub PathBuf);

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    /// Each test has its own, named after it.
    pub fn new(files: &[(&str, &str)]) -> Folder {
        let name = std::thread::current().name().unwrap().replace("::", "-");
        let folder = Folder(Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
        let _ = fs::remove_dir_all(&folder.0);
        fs::create_dir_all(&folder.0).unwrap();
        files.iter().for_each(|(name, text)| folder.write(name, text.as_bytes()));
        folder
    }

    pub fn write(&self, name: &str, bytes: &[u8]) {
        let path = self.0.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// `line` is split at spaces; a `+` stands for a space within an argument.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(line.split(' ').map(|word| word.replace('+', " "))).current_dir(&self.0).stdin(Stdio::null());
        command
    }

    pub fn run(&self, line: &str) -> Run {
        finish(&mut self.command(line))
    }

    #[track_caller]
    pub fn succeed(&self, line: &str) -> Run {
        let run = self.run(line);
        assert_eq!(run.code, 0, "{run:?}");
        run
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.join(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn assembly(&self, name: &str) -> String {
        self.succeed(&format!("dis {name}")).out
    }

    pub fn names(&self, inside: &str) -> Vec<String> {
        let entries = fs::read_dir(self.0.join(inside)).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

pub fn finish(command: &mut Command) -> Run {
    let output = command.output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Run { code: output.status.code().unwrap(), out: text(&output.stdout), err: text(&output.stderr) }
}
