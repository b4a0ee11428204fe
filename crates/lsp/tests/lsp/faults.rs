//! Each fault gives an error, and the server goes on.

use std::io::Cursor;

use glasswing_lsp::{NoFiles, Server, serve};
use serde_json::json;

use crate::editor::{Editor, POISON, uri};

const MAIN: &str = "#version 450\n#include \"lib.glsl\"\nint own;\nvoid main() { own = 1; }\n";

fn assert_answers(editor: &mut Editor) {
    assert_eq!(editor.places("definition", "a.comp", "|own = 1"), ["a.comp:3:own"]);
}

#[test]
fn malformed_messages_and_unknown_methods() {
    let mut editor = Editor::new(&[("a.comp", MAIN), ("lib.glsl", "")]);
    for (message, code) in [("{", -32700), ("[1]", -32600), (r#"{"id": 1}"#, -32600), (&"[".repeat(100_000), -32700)] {
        assert_eq!(editor.send(message)[0]["error"]["code"], code);
    }
    assert_eq!(editor.request("textDocument/dance", json!({})).unwrap_err()["code"], -32601);
    assert_eq!(editor.request("textDocument/hover", json!(4)).unwrap_err()["code"], -32602);
    let nowhere = json!({"textDocument": {"uri": uri("none.comp")}, "position": {"line": 0, "character": 0}});
    assert_eq!(editor.request("textDocument/hover", nowhere).unwrap_err()["code"], -32803);
    editor.notify(
        "textDocument/didChange",
        json!({"textDocument": {"uri": uri("a.comp")}, "contentChanges": [{"range": 1}]}),
    );
    editor.notify("$/unknown", json!({}));
    assert_eq!(editor.shown.len(), 1);
    assert_answers(&mut editor);
}

#[test]
fn bad_configurations() {
    let mut editor = Editor::new(&[("a.comp", MAIN), ("lib.glsl", ""), ("glasswing.toml", "\ntarget = \"metal\"\n")]);
    assert_eq!(editor.problems("glasswing.toml"), ["glasswing.toml:2:\"metal\" -"]);
    editor.notify("workspace/didChangeConfiguration", json!({"settings": {"stag": "frag"}}));
    assert!(editor.shown[0].contains("unknown field `stag`"));
    assert_answers(&mut editor);
    editor.write("glasswing.toml", Some(""));
    assert!(editor.problems("glasswing.toml").is_empty());
}

#[test]
fn a_deleted_file_and_an_include_cycle() {
    let mut editor = Editor::new(&[("a.comp", MAIN), ("lib.glsl", "")]);
    editor.write("lib.glsl", None);
    assert_eq!(editor.problems("a.comp"), ["a.comp:2:\"lib.glsl\" E0117"]);
    assert_answers(&mut editor);
    editor.write("lib.glsl", Some("#include \"lib.glsl\"\n"));
    assert_eq!(editor.problems("a.comp"), ["a.comp:2:\"lib.glsl\" E0119"]);
    editor.write("lib.glsl", Some(""));
    assert!(editor.problems("a.comp").is_empty());
    assert_answers(&mut editor);
}

#[test]
fn an_internal_fault() {
    let mut editor = Editor::new(&[("a.comp", MAIN), ("lib.glsl", POISON)]);
    assert!(editor.diagnostics("a.comp")[0]["message"].as_str().unwrap().contains("internal fault"));
    assert_eq!(editor.request("workspace/symbol", json!({"query": ""})).unwrap_err()["code"], -32603);
    editor.write("lib.glsl", Some(""));
    editor.edit("a.comp", "450", "460");
    assert!(editor.problems("a.comp").is_empty());
    assert_answers(&mut editor);
}

#[test]
fn a_stream_survives_bad_frames() {
    let frame = |body: &str| format!("Content-Length: {}\r\n\r\n{body}", body.len()).into_bytes();
    let input = [
        frame(r#"{"id": 1, "method": "initialize", "params": {}}"#),
        b"Content-Type: text\r\n\r\n".to_vec(),
        b"Content-Length: 2\r\n\r\n\xff\xfe".to_vec(),
        b"Content-Length: 3\r\n\r\n{\"too\": \"long\"}".to_vec(),
        frame(r#"{"id": 2, "method": "shutdown"}"#),
        frame(r#"{"method": "exit"}"#),
    ];
    let mut output = Vec::new();
    assert_eq!(serve(Server::new(Box::new(NoFiles)), Cursor::new(input.concat()), &mut output).unwrap(), 0);
    let output = String::from_utf8(output).unwrap();
    assert_eq!(output.matches("-32700").count(), 3);
    assert!(output.ends_with(r#""id":2,"result":null}"#));
}

#[test]
fn no_request_fails_wherever_a_text_is_cut() {
    for (name, whole) in [("a.frag", crate::reading::GLSL), ("a.frag.hlsl", crate::reading::HLSL)] {
        for end in (1..whole.len()).step_by(11).filter(|&end| whole.is_char_boundary(end)) {
            let mut editor = Editor::new(&[(name, &whole[..end])]);
            let place = format!("{}|", &whole[..end]);
            for method in "completion hover signatureHelp definition references documentHighlight documentSymbol foldingRange semanticTokens/full inlayHint codeAction".split(' ') {
                editor.ask(method, name, &place);
            }
            assert!(editor.diagnostics(name).iter().all(|it| it["code"].is_string()), "{place}");
        }
    }
}
