//! Calls with constant arguments are constants, with the right values.

use glasswing::Stage;

use crate::{compile, source};

/// An array's size must be a positive constant.
fn holds(claim: &str) -> bool {
    compile(Stage::Compute, &source("", &format!("float proof[({claim}) ? 1 : -1];"), "")).is_ok()
}

#[test]
fn constant_calls_have_their_values() {
    for claim in [
        "abs(-3) == 3 && sign(-2.5) == -1.0 && sign(0) == 0",
        "floor(-1.5) == -2.0 && ceil(-1.5) == -1.0 && trunc(-1.5) == -1.0 && fract(-1.25) == 0.75",
        "roundEven(vec3(0.5, 1.5, 2.5)) == vec3(0, 2, 2)",
        "mod(-1.0, 3.0) == 2.0 && mod(vec2(5, 7), 4.0) == vec2(1, 3)",
        "min(uvec2(1, 4000000000u), 7u) == uvec2(1, 7) && max(-1, 2) == 2",
        "clamp(ivec3(-5, 2, 9), 0, 4) == ivec3(0, 2, 4)",
        "mix(vec2(0, 10), vec2(4, 20), 0.5) == vec2(2, 15) && mix(vec2(1), vec2(2), bvec2(true, false)) == vec2(2, 1)",
        "step(1.0, vec2(0.5, 1)) == vec2(0, 1) && smoothstep(0.0, 2.0, vec3(-1, 1, 3)) == vec3(0, 0.5, 1)",
        "pow(2.0, 10.0) == 1024.0 && sqrt(9.0) == 3.0 && inversesqrt(4.0) == 0.5 && log2(8.0) == 3.0",
        "abs(atan(1.0, -1.0) - radians(135.0)) < 1e-6",
        "length(vec2(3, 4)) == 5.0 && distance(vec2(1), vec2(4, 5)) == 5.0 && dot(vec2(1, 2), vec2(3, 4)) == 11.0",
        "cross(vec3(1, 0, 0), vec3(0, 1, 0)) == vec3(0, 0, 1) && normalize(vec2(0, 3)) == vec2(0, 1)",
        "reflect(vec2(1, -1), vec2(0, 1)) == vec2(1, 1) && refract(vec2(1, 0), vec2(0, 1), 2.0) == vec2(0)",
        "faceforward(vec2(1, 2), vec2(1, 0), vec2(1, 0)) == vec2(-1, -2)",
        "outerProduct(vec3(1, 2, 3), vec2(1, 10)) == mat2x3(1, 2, 3, 10, 20, 30)",
        "matrixCompMult(mat2(1, 2, 3, 4), mat2(2)) == mat2(2, 0, 0, 8)",
        "lessThan(ivec2(-1, 2), ivec2(1)) == bvec2(true, false) && not(bvec2(true, false)) == bvec2(false, true)",
        "any(bvec2(false, true)) && !all(bvec2(false, true)) && isnan(sqrt(-1.0)) && isinf(1.0 / 0.0)",
        "floatBitsToUint(1.0) == 0x3F800000u && intBitsToFloat(0xC0000000) == -2.0",
        "gl_MaxComputeWorkGroupSize == ivec3(1024, 1024, 64) && gl_MinProgramTexelOffset == -8",
    ] {
        assert!(holds(claim), "{claim}");
        assert!(!holds(&format!("!({claim})")), "{claim}");
    }
}
