//! Compiles shaders, and looks at the modules, which must be valid.

mod control_flow;
mod debug;
mod diagnostics;
mod expressions;
mod interface;
mod memory;
mod validity;

use glasswing::{Options, Shader, Stage, Target};
use glasswing_spirv::{IdStyle, assembly};

/// A shader in GLSL 4.60. `extensions` are without their `GL_`, with spaces between.
fn source(extensions: &str, globals: &str, body: &str) -> String {
    let lines: String = extensions.split_whitespace().map(|name| format!("#extension GL_{name} : require\n")).collect();
    format!("#version 460\n{lines}{globals}\nvoid main() {{\n{body}\n}}\n")
}

/// A module's assembly, one trimmed instruction a line.
struct Listing(String);

impl Listing {
    fn new(stage: Stage, text: &str, target: Target, options: Options) -> Listing {
        let options = options.target(target).auto_map(true).validate(true);
        let module =
            glasswing::compile(&Shader::new("test", text, stage), &options).unwrap_or_else(|error| panic!("{error}"));
        let text = assembly(module.words(), IdStyle::Named).unwrap();
        Listing(text.lines().filter(|line| !line.starts_with(';')).map(|line| line.trim().to_owned() + "\n").collect())
    }

    fn count(&self, text: &str) -> usize {
        self.0.matches(text).count()
    }

    #[track_caller]
    fn has(&self, text: &str) -> &Listing {
        assert!(self.0.contains(text), "no `{text}` in\n{}", self.0);
        self
    }

    #[track_caller]
    fn lacks(&self, text: &str) -> &Listing {
        assert!(!self.0.contains(text), "`{text}` in\n{}", self.0);
        self
    }

    fn functions(&self) -> &str {
        &self.0[self.0.find("%main = OpFunction").unwrap()..]
    }
}

fn fragment(globals: &str, body: &str) -> Listing {
    Listing::new(Stage::Fragment, &source("", globals, body), Target::Vulkan1_0, Options::new())
}

fn compute(target: Target, extensions: &str, globals: &str, body: &str) -> Listing {
    Listing::new(Stage::Compute, &source(extensions, globals, body), target, Options::new())
}
