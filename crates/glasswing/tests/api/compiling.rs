use glasswing::*;

use crate::{assembly, shader};

const LIT: &str = "#include <gain.glsl>\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(GAIN); }";

#[test]
fn includes_come_only_from_an_includer() {
    let (lit, options) = (shader("lit.frag", LIT), Options::new());
    assert_eq!(compile(&lit, &options).unwrap_err().diagnostics()[0].code, "E0117");
    let mut includer = |request: &IncludeRequest<'_>| {
        assert_eq!((request.name, request.angled, request.from), ("gain.glsl", true, "lit.frag"));
        Ok(Included::new("memory/gain.glsl", "#define GAIN 0.75"))
    };
    let module = compile_with(&lit, &options, &mut includer).unwrap();
    assert!(module.words().contains(&0.75f32.to_bits()));
    let text = preprocess_with(&lit, &options, &mut includer).unwrap();
    assert_eq!(compile(&Shader::new("lit.frag", text, Stage::Fragment), &options).unwrap(), module);
}

#[test]
fn options_reach_the_module() {
    let text = "layout(binding = 1) uniform Data { vec4 at; };\nvoid main() { gl_Position = at * SCALE(2.0); }";
    let options = Options::new().target(Target::Vulkan1_2).spirv_minor_version(4).entry_point("start").invert_y(true);
    let options = options.define("SCALE(x)", "x * 3.0").shift_bindings(ResourceClass::UniformBuffer, 10);
    let listing = assembly(&compile(&shader("a.vert", text), &options).unwrap());
    for part in ["; Version: 1.4", "\"start\"", "OpConstant %float 3", "Binding 11", "OpFNegate"] {
        assert!(listing.contains(part), "{part}\n{listing}");
    }
    assert!(
        !assembly(&compile(&shader("a.vert", text), &options.debug_info(DebugInfo::None)).unwrap()).contains("OpName")
    );
}

#[test]
fn threads_share_options_and_agree() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(Options, Shader, Module, Program, Error, FileIncluder, Diagnostic)>();
    let text =
        "layout(binding = 0) buffer B { float x[]; };\nvoid main() { for (int i = 0; i < 4; i++) x[i] *= sin(x[0]); }";
    let (shader, options) = (shader("a.comp", text), Options::new().optimization(Optimization::Speed));
    let first = compile(&shader, &options).unwrap();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..10).for_each(|_| assert_eq!(compile(&shader, &options).unwrap(), first)));
        }
    });
}
