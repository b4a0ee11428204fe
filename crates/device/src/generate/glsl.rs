//! What random programs look like in GLSL.

use glasswing_lang::Client;

use super::types::Type::{self, *};
use super::{Context, Dialect, Generator, INVOCATIONS, Program, SLOTS};
use crate::{Binding, Shader, Stage};

const HEADER: &str = "\
#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 8) in;
struct Inner { uint a; vec2 b; uint c[4]; };
struct Outer { Inner inner; uvec3 v; mat2 m; bool f; };
layout(std430, binding = 0) buffer Results { uint total; uint data[]; };
layout(std140, binding = 1) uniform Inputs { uvec4 given[2]; };
layout(constant_id = 0) const uint SPECIAL = 1u;
const uint TABLE[4] = uint[](7u, 0u, 4000000000u, 19u);
shared uint tile[8];
#define ID gl_LocalInvocationIndex
#define SLOT(i) data[ID * 8u + ((i) & 7u)]
mat2 bounded(mat2 m) { return mat2(clamp(m[0], -16.0, 16.0), clamp(m[1], -16.0, 16.0)); }
uint hash = 1u;
void mix_in(uint x) { hash = hash * 31u + x; }
";

pub const DIALECT: Dialect = Dialect {
    header: HEADER,
    types: &[Uint, Uint, Uint, Int, Bool, Float, Uvec2, Uvec3, Uvec4, Uvec4, Vec2, Mat2, Array, Inner, Outer],
    type_name,
    constructor: type_name,
    forms,
    choice: |_| "($b ? $t : $t)",
    effects: &["SLOT($u) = $u;", "SLOT(2u) = $u; SLOT($u) += 1u;", "atomicAdd(total, $u);"],
    global: "",
    flatten: "[[flatten]] ",
    unroll: "[[unroll]] ",
    copies_every_argument: true,
};

pub fn generate(seed: u64) -> Program {
    let mut generator = Generator::new(seed, &DIALECT);
    generator.globals();
    for _ in 0..generator.random.below(4) {
        generator.function();
    }
    generator.line(Context::default(), "void main() {");
    generator.main_body();
    let random = &mut generator.random;
    let mut shader = Shader::glsl(Stage::Compute, &generator.text);
    shader.constants.push(super::special_constant(random));
    shader.settings.target.client = Some(Client::Vulkan { minor: random.pick(&[0, 1, 2]) });
    let bindings =
        vec![Binding::storage(0, random.words(1 + INVOCATIONS * SLOTS)), Binding::uniform(1, random.words(8))];
    Program { shader, bindings, dxc_flags: Vec::new() }
}

fn type_name(ty: Type) -> &'static str {
    match ty {
        Uint | Short | Long => "uint",
        Int => "int",
        Bool => "bool",
        Float => "float",
        Uvec2 => "uvec2",
        Uvec3 => "uvec3",
        Uvec4 => "uvec4",
        Vec2 => "vec2",
        Vec3 => "vec3",
        Mat2 => "mat2",
        Mat2x3 => "mat2x3",
        Array => "uint[4]",
        Inner => "Inner",
        Outer => "Outer",
    }
}

fn forms(ty: Type) -> &'static [&'static str] {
    match ty {
        Uint => &[
            "($u + $u)",
            "($u - $u)",
            "($u * $u)",
            "($u & $u)",
            "($u | $u)",
            "($u ^ $u)",
            "(~$u)",
            "($u / ($u | 1u))",
            "($u % ($u | 1u))",
            "($u << ($u & 31u))",
            "($u >> ($u & 31u))",
            "(($u + $k) - $k)",
            "($k - ($u + $k))",
            "(($u - $k) + $k)",
            "(($u * $k) * $k)",
            "(($u & $k) & $k)",
            "(($u ^ $k) ^ $k)",
            "min($u, $u)",
            "max($u, $u)",
            "uint($i)",
            "uint($b)",
            "uint(int($f))",
            "uint(bitCount($u))",
            "uint(findMSB($u))",
            "TABLE[$u & 3u]",
            "SLOT($u)",
            "given[$u & 1u][$u & 3u]",
            "$4[$u & 3u]",
            "$2.y",
        ],
        Int => &[
            "($i + $i)",
            "($i - $i)",
            "($i * $i)",
            "(-$i)",
            "($i + -$i)",
            "($i >> ($u & 31u))",
            "($i / int(($u & 7u) + 1u))",
            "(($i & 1023) % int(($u & 7u) + 1u))",
            "abs($i >> 1)",
            "sign($i)",
            "min($i, $i)",
            "clamp($i, -5, 9)",
            "int($u)",
            "int($f)",
            "findLSB($i)",
            "findMSB($i)",
        ],
        Bool => &[
            "($u < $u)",
            "($u >= $u)",
            "($i <= $i)",
            "($i > $i)",
            "($u == $u)",
            "(($u & 1u) != 0u)",
            "(($u & 2u) == 0u)",
            "($f < $f)",
            "($f == $f)",
            "($b && $b)",
            "($b || $b)",
            "($b ^^ $b)",
            "($b == $b)",
            "(!$b)",
            "!($u <= $u)",
            "!($i < $i)",
            "bool($u)",
            "($2 == $2)",
            "any(lessThan($4, $4))",
            "($s != $s)",
        ],
        Float => &[
            "($f + $f)",
            "($f - $f)",
            "($f * $f)",
            "(-$f)",
            "($f * 2.0 * 3.0)",
            "($f * 4.0 / 2.0)",
            "(-$f * -$f)",
            "abs($f)",
            "max($f, $f)",
            "floor($f * 0.5)",
            "dot($v, $v)",
            "float($u & 15u)",
            "float($b)",
            "step($f, $f)",
        ],
        Uvec2 => &["($t + $t)", "($t * $u)", "$4.wy", "uvec2($u)", "($t ^ $t.yx)"],
        Uvec3 => &["($t - $t)", "uvec3($2, $u)", "uvec3($u, $2)", "$4.zzx", "min($t, $t)"],
        Uvec4 => &[
            "($t + $t)",
            "($t & $t)",
            "uvec4($2, $2)",
            "uvec4($u, $2, $k)",
            "$2.xyyx",
            "given[$u & 1u]",
            "uvec4($t.zy, $t.xw)",
            "mix($t, $t, lessThan($t, $t))",
        ],
        Vec2 => {
            &["($v + $v)", "($v * $v.yx)", "($v * $f)", "($v * vec2($f))", "($m * $v)", "($v * $m)", "vec2($2 & 7u)"]
        }
        Mat2 => &["($m * $m)", "($m + $m)", "($m * $f)", "transpose($m)", "outerProduct($v, $v)", "mat2($f)"],
        Array => &["TABLE"],
        Inner | Outer | Short | Long | Vec3 | Mat2x3 => &["$t"],
    }
}
