//! The tree that `-i` prints.

use crate::folder::*;

const SHADER: &str = "#version 450
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int N = 2;
struct Light { vec3 color; uint mask[2]; };
layout(binding = 0, row_major) readonly buffer Scene { mat2x3 view; Light lights[]; };
const Light DARK = Light(vec3(0.5, 1e-7, 1e20), uint[](1, 2));
float weigh(Light light, out bool on, sampler2DArrayShadow map, float factors[3]) { return light.color.x; }
void main() {
    for (int i = 0; i < N; ++i)
        if (i == 1) continue;
    switch (N) { case 1: break; default: return; }
    vec2 v = N > 0 ? lights[N].color.zx : vec2(N);
}
";

#[test]
fn the_dump_shows_types_constants_and_statements() {
    let run = Folder::new(&[("a.comp", SHADER)]).succeed("glslang -V -i a.comp");
    let text = run.out + &run.err;
    insta::assert_snapshot!(text[text.find("Shader version").unwrap()..text.find("Linked").unwrap()]);
}
