#![no_main]

use glasswing::{Options, Shader, Stage};

/// Uses limits as array sizes, as constants and as bounds.
const TEXT: &str = "#version 450
    layout(location = 0) out vec4 color[gl_MaxDrawBuffers];
    void main() {
        for (int i = 0; i < gl_MaxComputeWorkGroupSize.x; i++) color[i] = vec4(gl_ClipDistance[1], gl_SampleMaskIn[0], 0, 1);
    }";

libfuzzer_sys::fuzz_target!(init: glasswing_fuzz::catch_stack_overflows(), |conf: &str| {
    let shader = Shader::new("fuzz", TEXT, Stage::Fragment);
    if let Err(error) = Options::new().limits(conf).and_then(|options| glasswing::compile(&shader, &options)) {
        glasswing_fuzz::render(&error);
    }
});
