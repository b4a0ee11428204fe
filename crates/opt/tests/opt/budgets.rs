//! At a budget the optimizer stops, and the module is still right.

use glasswing_spirv::Op;

use crate::fragment;

#[test]
fn doubling_calls_are_inlined_only_so_far() {
    let functions: String =
        (0..40).map(|at| format!("float f{}(float a) {{ return f{at}(f{at}(a)); }}\n", at + 1)).collect();
    let output =
        fragment(&format!("float f0(float a) {{ return sin(a); }}\n{functions}void main() {{ color.x = f40(v.x); }}"));
    assert!(output.ops().contains(&Op::FunctionCall) && output.ops().len() < 50_000);
}

#[test]
fn inlining_stays_within_the_nesting_limit() {
    let function =
        |at: usize| format!("void f{}() {{ {} f{at}(); }}\n", at + 1, "if (color.x < color.y++) ".repeat(40));
    let functions: String = (0..30).map(function).collect();
    fragment(&format!("void f0() {{ color = v; }}\n{functions}void main() {{ f30(); }}")).has(&[(Op::FunctionCall, 1)]);
}

#[test]
fn a_long_or_endless_loop_keeps_its_mark() {
    for test in ["i < 1000000", "i != 7", "i < k"] {
        let text = format!("void main() {{ [[unroll]] for (int i = 0; {test}; i += 2) color += v; }}");
        fragment(&text).has(&[(Op::LoopMerge, 1), (Op::FAdd, 1)]).says("Unroll", 1);
    }
}

#[test]
fn a_struct_of_very_many_parts_is_split_only_where_it_is_used() {
    let types: String = (0..20).map(|at| format!("struct S{} {{ S{at} a; S{at} b; }};\n", at + 1)).collect();
    let leaf = format!("s{}", ".a".repeat(21));
    let output = fragment(&format!(
        "struct S0 {{ float a; }};\n{types}void main() {{ S20 s; {leaf} = v.y; color.x = {leaf}; }}"
    ));
    output.has(&[(Op::Variable, 0), (Op::Store, 1)]);
}
