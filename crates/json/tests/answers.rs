//! The replies that both bindings build on. Their own tests, in `packages/`, go through each call.

use glasswing::{IncludeRequest, Included};
use glasswing_json::Request;
use serde_json::{Value, json};

const FLAT: &str = "#version 450\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(GAIN); }";

fn answer(call: &str, text: &str, options: Value) -> (Value, Vec<Vec<u8>>) {
    let arguments = &json!({"call": call, "shaders": [{"name": "a.frag"}], "options": options}).into();
    let includer = &mut |request: &IncludeRequest| Ok(Included::new(request.name, "#define GAIN 2"));
    let reply = glasswing_json::answer(Request { arguments, texts: vec![text.into()], module: &[], includer });
    (serde_json::from_str(&reply.json).unwrap(), reply.modules)
}

#[test]
fn options_give_the_module_of_the_rust_api() {
    let options =
        glasswing::Options::new().target(glasswing::Target::Vulkan1_2).define("GAIN", "0.5").entry_point("go");
    let shader = glasswing::Shader::new("a.frag", FLAT, glasswing::Stage::Fragment);
    let expected = glasswing::compile(&shader, &options).unwrap().to_bytes();
    for spelling in ["entry_point", "entryPoint"] {
        let (reply, modules) =
            answer("compile", FLAT, json!({"target": "vulkan1.2", "defines": {"GAIN": 0.5}, spelling: "go"}));
        assert_eq!(reply, json!({"result": {"stage": "fragment", "warnings": []}}));
        assert_eq!(modules, std::slice::from_ref(&expected));
    }
}

#[test]
fn an_error_fails_a_compile_and_is_the_result_of_a_check() {
    let (reply, modules) = answer("compile", FLAT, Value::Null);
    assert_eq!(reply["failure"]["diagnostics"][0]["location"]["line"], 3);
    assert!(modules.is_empty());
    assert_eq!(answer("check", FLAT, Value::Null).0["result"], reply["failure"]["diagnostics"]);
}

#[test]
fn a_wrong_option_is_named() {
    let cases = [
        (json!({"optimise": "speed"}), "type", "no option `optimise`"),
        (json!({"optimize": true}), "type", "`optimize` must be a string"),
        (json!({"optimize": "fast"}), "value", "only: default, speed"),
        (json!({"target": "metal"}), "value", "`metal` is no target"),
        (json!({"defines": ["A"]}), "type", "`defines` must be a mapping"),
        (json!({"defines": {"A": "1\n2"}}), "value", "must be one line"),
        (json!({"shift_bindings": {"image": -1}}), "type", "`image` must be a whole number"),
        (json!({"warnings": {"unused": "deny"}}), "value", "`warnings` takes no `unused`"),
        (json!({"limits": "MaxNothing 1"}), "value", "no limit `MaxNothing`"),
    ];
    for (options, kind, message) in cases {
        let misuse = &answer("compile", FLAT, options).0["misuse"];
        assert_eq!(misuse["kind"], kind, "{misuse}");
        assert!(misuse["message"].as_str().unwrap().contains(message), "{misuse}");
    }
}
