use serde_json::json;

use crate::editor::Editor;

const LIB: &str =
    "float f(float x);\nfloat f(int x) { return 1.0; }\nfloat f(float x) { return x; }\n#define TWICE(v) (v + v)\n";
const USER: &str = "#include \"lib.h\"\nfloat x;\nvoid main() {\nx = f(1);\nfloat x = f(2.0);\nx = TWICE(x);\n}\n";

fn editors() -> [(Editor, &'static str); 2] {
    let config = ("glasswing.toml", "version = 450");
    [("a.comp", "b.comp"), ("a.comp.hlsl", "b.comp.hlsl")].map(|(name, other)| {
        (
            Editor::new(&[(name, USER), ("lib.h", LIB), (other, "#include \"lib.h\"\nvoid main() { f(3); }"), config]),
            name,
        )
    })
}

#[test]
fn definitions_are_exact_among_overloads_and_shadowed_names() {
    for (mut editor, name) in editors() {
        assert_eq!(editor.places("definition", name, "|f(1)"), ["lib.h:2:f"]);
        assert_eq!(editor.places("definition", name, "f|(2.0)"), ["lib.h:3:f"]);
        assert_eq!(editor.places("declaration", name, "f|(2.0)"), ["lib.h:1:f", "lib.h:3:f"]);
        assert_eq!(editor.places("definition", name, "|x = f(1)"), [format!("{name}:2:x")]);
        assert_eq!(editor.places("definition", name, "TWICE(|x)"), [format!("{name}:5:x")]);
        assert_eq!(editor.places("definition", name, "TW|ICE"), ["lib.h:4:TWICE"]);
        assert_eq!(editor.places("definition", name, "li|b.h"), ["lib.h:1:"]);
    }
}

#[test]
fn references_reach_shaders_that_are_not_open() {
    for (mut editor, name) in editors() {
        let other = name.replacen('a', "b", 1);
        assert_eq!(
            editor.places("references", name, "|f(1)"),
            [format!("{name}:4:f"), format!("{other}:2:f"), "lib.h:2:f".to_owned()]
        );
        let highlights = editor.ask("documentHighlight", name, "TWICE(|x)");
        let lines: Vec<_> = highlights.as_array().unwrap().iter().map(|it| &it["range"]["start"]["line"]).collect();
        assert_eq!(lines, [4, 5, 5]);
        let found = editor.request("workspace/symbol", json!({"query": "twi"})).unwrap();
        assert_eq!(editor.spell_location(&found[0]["location"]), "lib.h:4:TWICE");
    }
}
