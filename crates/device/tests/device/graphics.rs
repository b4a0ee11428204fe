//! A vertex and a fragment shader, against pixels worked out here.

use glasswing_device::{Binding, Device, IMAGE_SIZE, Shader, Stage, float_bits};

tests![interpolation_derivatives_and_discard];

/// One triangle over the whole image, with `uv` going from 0 to 1 across it.
const VERTEX: &str = "#version 450
layout(binding = 0) uniform Scene { mat2 transform; vec4 tint; };
layout(location = 0) out vec2 uv;
layout(location = 1) flat out vec4 color;
const vec2 CORNERS[3] = vec2[](vec2(0, 0), vec2(2, 0), vec2(0, 2));
void main() {
    vec2 corner = CORNERS[gl_VertexIndex];
    uv = transform * corner;
    color = tint.wzyx;
    gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);
}";

const FRAGMENT: &str = "#version 450
layout(location = 0) in vec2 uv;
layout(location = 1) flat in vec4 color;
layout(location = 0) out vec4 pixel;
float shade(ivec2 at) {
    if (at == ivec2(2, 1)) discard;
    if (at.x > at.y) return color.x;
    return color.y;
}
void main() {
    float slope = dFdy(uv.x);
    pixel.xy = uv;
    pixel.z = shade(ivec2(gl_FragCoord.xy));
    pixel.w = gl_FragCoord.x > 1.0 ? slope : -1.0;
}";

fn interpolation_derivatives_and_discard(device: &Device) {
    // The columns of `transform` are (1, 2) and (3, 4).
    let scene = [Binding::uniform(0, float_bits([1., 2., 0., 0., 3., 4., 0., 0., 5., 6., 7., 8.]))];
    let (vertex, fragment) = (Shader::glsl(Stage::Vertex, VERTEX), Shader::glsl(Stage::Fragment, FRAGMENT));
    let size = IMAGE_SIZE as f32;
    for level in vertex.levels() {
        for (at, pixel) in (0..).zip(device.draw(&vertex.compile(level), &fragment.compile(level), &scene)) {
            let (x, y) = (at % IMAGE_SIZE, at / IMAGE_SIZE);
            let (u, v) = ((x as f32 + 0.5) / size, (y as f32 + 0.5) / size);
            let lit = [u + 3. * v, 2. * u + 4. * v, if x > y { 8. } else { 7. }, if x > 0 { 3. / size } else { -1. }];
            let expected = if (x, y) == (2, 1) { [0.; 4] } else { lit };
            let is_close = pixel.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-4);
            assert!(is_close, "({x}, {y}) is {pixel:?}, not {expected:?}, at {level:?}");
        }
    }
}
