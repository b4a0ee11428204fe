//! Operators, constructors, calls and specialization constants.

use glasswing::Target;

use crate::{compute, fragment};

const EXPLICIT: &str = "EXT_shader_explicit_arithmetic_types";

#[test]
fn matrices_are_added_column_by_column() {
    let listing = fragment("in mat3 m; out vec3 color;", "color = (m + 1.0)[0] + (m / 2.0)[1];");
    assert_eq!(listing.count("OpFAdd %v3float"), 4);
    listing.has("OpMatrixTimesScalar");
}

#[test]
fn a_partial_swizzle_writes_only_its_components() {
    let listing = fragment("in vec2 v; out vec4 color;", "color.zx = v;");
    assert_eq!(listing.count("OpStore"), 2);
    listing.lacks("OpVectorShuffle").has("%color %uint_2").has("%color %uint_0");
}

#[test]
fn a_computed_index_into_a_constant_needs_a_variable() {
    let (globals, body) = ("const int table[] = {3, 5}; buffer B { int i; };", "i = table[i];");
    compute(Target::Vulkan1_0, "", globals, body).has("OpStore %indexable");
    compute(Target::Vulkan1_2, "", globals, body).has("OpDecorate %indexable NonWritable").lacks("OpStore %indexable");
}

#[test]
fn arguments_are_copied_in_and_out() {
    let globals = "out vec4 color; void f(float a, const float b, out float c, inout float d) { c = a; d += b; }";
    insta::assert_snapshot!(fragment(globals, "f(color.x, 2.0, color.y, color.z);").functions());
}

#[test]
fn a_function_is_repeated_for_each_image_format() {
    let globals = "layout(rgba8) writeonly uniform image2D a; layout(r32f) writeonly uniform image2D b;
        void clear(writeonly image2D image) { ivec2 at = ivec2(0); imageStore(image, at, vec4(0)); }";
    let listing = compute(Target::Vulkan1_0, "", globals, "clear(a); clear(b); clear(a);");
    assert_eq!((listing.count("OpImageWrite"), listing.count("OpFunctionCall")), (2, 3));
}

#[test]
fn a_combined_sampler_is_made_again_in_a_later_block() {
    let globals = "uniform texture2D t; uniform sampler s; in vec2 v; out vec4 color;";
    let listing = fragment(globals, "color = texture(sampler2D(t, s), v.x > 0 ? v.xy + 1 : v.yx);");
    assert_eq!(listing.count("OpSampledImage"), 2);
}

#[test]
fn specialization_constants_stay_expressions() {
    let globals = "layout(constant_id = 3) const int n = 2; shared float a[n * 2]; shared float b[n * 2];";
    let listing = compute(Target::Vulkan1_0, "", globals, "a[0] = b[0];");
    listing.has("OpDecorate %n SpecId 3").has("OpSpecConstantOp %int IMul %n %int_2");
    assert_eq!(listing.count("OpTypeArray"), 1);
}

#[test]
fn unsigned_specialization_constants_resize_without_uconvert_before_1_4() {
    let globals = "layout(constant_id = 0) const uint n = 2; buffer B { uint64_t wide; uint16_t narrow; };";
    let body = "wide = uint64_t(n); narrow = uint16_t(n);";
    compute(Target::Vulkan1_1, EXPLICIT, globals, body).lacks("UConvert").has("BitwiseAnd").has("4294967295");
    compute(Target::Vulkan1_2, EXPLICIT, globals, body).has("UConvert");
}

#[test]
fn narrow_types_need_arithmetic_only_when_computed_with() {
    let globals = "buffer B { float16_t h; float f; };";
    compute(Target::Vulkan1_1, "EXT_shader_16bit_storage", globals, "f = float(h);")
        .has("OpCapability StorageBuffer16BitAccess")
        .lacks("OpCapability Float16");
    compute(Target::Vulkan1_1, EXPLICIT, globals, "h = h * h;").has("OpCapability Float16");
}

#[test]
fn bit_operations_are_done_in_32_bits() {
    let globals = "buffer B { int8_t narrow; uint64_t wide; };";
    compute(Target::Vulkan1_2, EXPLICIT, globals, "narrow = bitfieldReverse(narrow); wide = bitCount(wide);")
        .has("OpBitReverse %uint")
        .has("%uint_24")
        .has("OpBitCount %uint")
        .has("%ulong_32");
}

#[test]
fn a_specialization_constant_may_index_a_constant() {
    let globals = "layout(constant_id = 0) const int n = 1; const int sizes[] = {2, 4, 8}; const int size = sizes[n];
        buffer B { int i; }; int f() { return size; }";
    compute(Target::Vulkan1_0, "", &format!("{globals} shared int s[size];"), "i = s[0];")
        .has("OpSpecConstantOp %int Select");
    let listing = compute(Target::Vulkan1_0, "", globals, "if (i > 0) i = size; i += size + f();");
    assert_eq!(listing.count("OpStore %indexable"), 3);
}

#[test]
fn an_argument_is_read_before_a_later_one_changes_it() {
    let listing = compute(Target::Vulkan1_0, "", "int i; void f(int a, int b) {}", "f(i, i++);");
    let (before, after) = listing.functions().split_once("OpStore %i ").unwrap();
    assert_eq!((before.matches("OpLoad").count(), after.matches("OpLoad").count()), (2, 0));
}
