//! Each pass does its job.

use glasswing_driver::Optimization;
use glasswing_spirv::Op;

use crate::{fragment, fragment_with};

#[test]
fn a_whole_shader() {
    let output = fragment(
        "struct Light { vec3 direction; float power; };
        layout(binding = 0) uniform Scene { Light lights[4]; };
        float shade(Light light, vec3 normal) {
            float facing = dot(light.direction, normal);
            if (facing < 0.0) return 0.0;
            return facing * light.power;
        }
        void main() {
            float sum = 0.0;
            for (int i = 0; i < 4; i++) {
                if (i == k) break;
                sum += shade(lights[i], v.xyz);
            }
            color = vec4(v.xyz * vec3(sum), 1.0);
        }",
    );
    insta::assert_snapshot!(output.code());
}

#[test]
fn returns_inside_loops_are_merged_and_inlined() {
    let text = "int find(int n) { for (int i = 0; i < 9; i++) if (i * i > n) return i; return -1; }
        void main() { color = vec4(find(k) + find(k + 7)); }";
    fragment(text).has(&[(Op::FunctionCall, 0), (Op::Variable, 0), (Op::Return, 1), (Op::LoopMerge, 2)]);
}

#[test]
fn a_call_that_may_discard_is_inlined_in_a_loop_s_step() {
    let text = "int step_of(int i) { if (i == 5) discard; return 2; }
        void main() { for (int i = 0; i < k; i += step_of(i)) BODY }";
    fragment(&text.replace("BODY", "color += v;")).has(&[(Op::FunctionCall, 0), (Op::Kill, 1)]);
    // A `continue` needs the step to stay in the continue construct, which may not end the invocation.
    fragment(&text.replace("BODY", "{ if (i == 2) continue; color += v; }")).has(&[(Op::FunctionCall, 1)]);
}

#[test]
fn for_size_a_large_function_is_not_copied() {
    let body = "x = sin(x) * v.y + cos(x);".repeat(40);
    let text =
        format!("float f(float x) {{ {body} return x; }} void main() {{ color = vec4(f(v.x), f(v.y), f(v.z), 1); }}");
    fragment(&text).has(&[(Op::FunctionCall, 0)]);
    fragment_with(&text, |settings| settings.optimization = Optimization::Size).has(&[(Op::FunctionCall, 3)]);
}

#[test]
fn private_variables_become_values() {
    let text = "vec4 sum = vec4(1); void add() { sum += v; } void main() { add(); add(); color = sum; }";
    fragment(text).says("Private", 0).has(&[(Op::Variable, 0), (Op::Store, 1), (Op::FAdd, 2)]);
}

#[test]
fn only_the_part_indexed_at_run_time_stays_in_memory() {
    let text = "struct S { vec4 a; float b[3]; float c[2]; };
        void main() { S s; s.a = v; s.b[k] = v.x; s.c[1] = v.y; S t = s; color = t.a * t.c[1] + s.b[1]; }";
    fragment(text).has(&[(Op::Variable, 1)]).says("OpTypeStruct", 0);
}

#[test]
fn constants_decide_branches_and_switches() {
    let text = "void main() {
            int n = 3; float x = 2.0;
            if (n * n > 10) x = v.x;
            switch (n) { case 2: x = v.y; case 3: x *= 4.0; case 4: x += 1.0; break; default: discard; }
            do { x = sqrt(x); } while (n == 0);
            color = vec4(x);
        }";
    let output = fragment(text);
    assert_eq!(output.ops(), [Op::Store, Op::Return]);
    output.says("OpConstant %float 3", 1);
}

#[test]
fn the_table_s_rewrites_apply() {
    let text = "void main() { int n = ((k + 3) - 3) * 1; color = -(-v) * 1.0 * float(!(n < 2)); }";
    let counts = [(Op::IAdd, 0), (Op::ISub, 0), (Op::IMul, 0), (Op::FNegate, 0), (Op::LogicalNot, 0)];
    fragment(text).has(&counts).has(&[(Op::SGreaterThanEqual, 1), (Op::VectorTimesScalar, 1)]);
}

#[test]
fn multiples_and_masks_take_one_instruction() {
    fragment("void main() { color = vec4(k * 100 + k * 7); }").has(&[(Op::IMul, 1), (Op::IAdd, 0)]);
    fragment("void main() { color = vec4(int(k > 2) & 1); }").has(&[(Op::Select, 1), (Op::BitwiseAnd, 0)]);
    let low_bits = fragment("void main() { color = vec4(uint(k) << 27 >> 27); }");
    low_bits.has(&[(Op::BitwiseAnd, 1), (Op::ShiftLeftLogical, 0), (Op::ShiftRightLogical, 0)]);
}

#[test]
fn equal_values_are_computed_once() {
    let text = "layout(binding = 0) uniform U { vec4 u; };
        void main() { color = sin(u * v); if (k > 0) { color += sin(v * u); discard; } }";
    fragment(text).has(&[(Op::FMul, 1), (Op::ExtInst, 1), (Op::AccessChain, 1)]);
}

#[test]
fn a_vector_built_by_parts_is_one_shuffle() {
    let output = fragment("void main() { vec4 c; c.zw = v.xy; c.x = v.w; c.y = 1.0; color = c; }");
    assert_eq!(output.ops(), [Op::Load, Op::VectorShuffle, Op::Store, Op::Return]);
}

#[test]
fn a_short_if_becomes_a_selection() {
    let text = "void main() { float x = v.x; HINT if (k > 0) x = x * x; else x = -x; color = vec4(x); }";
    fragment(&text.replace("HINT", "")).has(&[(Op::Select, 1), (Op::SelectionMerge, 0)]);
    fragment(&text.replace("HINT", "[[dont_flatten]]")).has(&[(Op::Select, 0), (Op::SelectionMerge, 1)]);
}

#[test]
fn only_marked_loops_are_unrolled() {
    let text = "void main() { float a[3]; HINT for (int i = 0; i < 3; i++) a[i] = v[i] * v.w; color.x = a[0] + a[2]; }";
    fragment(&text.replace("HINT", "[[unroll]]")).has(&[(Op::LoopMerge, 0), (Op::Variable, 0), (Op::FMul, 2)]);
    fragment(&text.replace("HINT", "")).has(&[(Op::LoopMerge, 1), (Op::Variable, 1)]);
}

#[test]
fn a_loop_with_a_break_is_unrolled() {
    let text = "void main() { float x = v.x; [[unroll]] for (int i = 0; i < 3; i++) { x = sin(x); if (x < v.y) break; } color.x = x; }";
    fragment(text).has(&[(Op::ExtInst, 3), (Op::IAdd, 0)]).says("Unroll", 0);
}

#[test]
fn unused_code_and_declarations_go() {
    let text = "layout(binding = 0) uniform sampler2D never; layout(binding = 1) uniform sampler2D disabled;
        double unused(double x) { return x * 2.0; }
        void main() {
            bool enabled = false; vec4 idle = v;
            for (int i = 0; i < k; i++) idle *= idle;
            color = idle;
            color = enabled ? texture(disabled, v.xy) : v;
        }";
    let output = fragment(text);
    assert_eq!(output.ops(), [Op::Load, Op::Store, Op::Return]);
    output.says("OpTypeImage", 0).says("OpTypeFloat 64", 0);
    fragment_with(text, |settings| settings.opt.keep_bindings = true).says("Binding", 2);
}

#[test]
fn a_binding_that_reachable_code_names_stays_declared() {
    let text = "layout(binding = 3) uniform sampler2D idle; void main() { vec4 x = texture(idle, v.xy); color = v; }";
    fragment(text).has(&[(Op::ImageSampleImplicitLod, 0)]).says("Binding 3", 1);
}

#[test]
fn capabilities_and_extensions_go_with_their_code() {
    let text = "#extension GL_EXT_demote_to_helper_invocation : require
        void main() { bool on = ON; color = v; if (on) { color = subgroupAdd(dFdxFine(v)) * float(double(k)); demote; } }";
    fragment(&text.replace("ON", "true")).says("OpCapability", 5).says("OpExtension", 1);
    fragment(&text.replace("ON", "false")).says("OpCapability", 1).says("OpExtension", 0);
}

#[test]
fn a_capability_that_the_source_names_stays() {
    let text = "#extension GL_EXT_spirv_intrinsics : require
        spirv_instruction(extensions = [\"SPV_KHR_shader_clock\"], capabilities = [5055], id = 127) float minus(float x);
        void main() { color.x = minus(v.x); }";
    fragment(text).says("OpCapability ShaderClockKHR", 1).says("SPV_KHR_shader_clock", 1);
}

#[test]
fn components_that_nothing_reads_are_not_computed() {
    let text = "void main() {
            vec4 sum = vec4(sin(v.x), cos(v.y), tan(v.z), exp(v.w)) * v;
            for (int i = 0; i < k; i++) { sum.w = log(sum.w); sum = max(sum, sum.yxwz + v); }
            color.xy = sum.xy;
        }";
    fragment(text).says(" Sin ", 1).says(" Cos ", 1).says(" Tan ", 0).says(" Exp ", 0).says(" Log ", 0);
}

#[test]
fn a_constant_table_is_one_initialized_variable() {
    let text = "const float TAPS[3] = float[](0.5, 0.25, 0.125);
        float tap(int i) { return TAPS[i]; }
        void main() { color = vec4(tap(k), tap(k + 1), TAPS[k + 2], tap(1)); }";
    fragment(text).has(&[(Op::Variable, 0), (Op::Store, 1), (Op::AccessChain, 3)]).says(" Private %", 3);
}
