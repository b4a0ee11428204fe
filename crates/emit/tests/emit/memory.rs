//! Layouts, references, the memory model and descriptor heaps.

use glasswing::Target;

use crate::compute;

const BLOCKS: &str = "struct S { float a[2]; FLAG on; }; uniform U { S source; }; buffer B { S target; };";

#[test]
fn one_structure_has_a_type_for_each_layout() {
    let listing = compute(Target::Vulkan1_0, "", &BLOCKS.replace("FLAG", "int"), "S local = source; target = local;");
    listing.has("ArrayStride 16").has("ArrayStride 4").has("1 Offset 32").has("1 Offset 8").lacks("OpCopyLogical");
}

#[test]
fn layouts_are_converted_whole_from_1_4_on_unless_a_bool_changes_type() {
    let body = "S local = source;";
    compute(Target::Vulkan1_2, "", &BLOCKS.replace("FLAG", "int"), body).has("OpCopyLogical %S");
    compute(Target::Vulkan1_2, "", &BLOCKS.replace("FLAG", "bool"), body)
        .has("OpINotEqual %bool")
        .lacks("OpCopyLogical %S");
}

#[test]
fn structures_in_different_layouts_can_be_compared() {
    let listing =
        compute(Target::Vulkan1_0, "", &BLOCKS.replace("FLAG", "bool"), "S local; local.on = local == source;");
    listing.has("OpLogicalEqual");
}

#[test]
fn accesses_through_references_state_their_alignment() {
    let globals = "layout(buffer_reference) buffer Node;
        layout(buffer_reference, buffer_reference_align = 16) buffer Node { float a; float b; Node next; vec4 v; };
        buffer B { Node first; };";
    let listing = compute(Target::Vulkan1_2, "EXT_buffer_reference", globals, "first.a = first.next.b + first.v.z;");
    let alignments: Vec<_> = listing.0.lines().filter_map(|line| Some(line.split_once(" Aligned ")?.1)).collect();
    assert_eq!(alignments, ["8", "4", "4", "16"]);
}

#[test]
fn a_member_of_an_array_element_is_aligned_as_the_stride_allows() {
    let globals = "struct S { int a; int b; int c; }; layout(buffer_reference) buffer R { S all[]; }; buffer B { R r; S s; int i; };";
    let listing = compute(Target::Vulkan1_1, "EXT_buffer_reference", globals, "r.all[i] = s;");
    assert_eq!((listing.count("Aligned 4"), listing.count(" Aligned ")), (3, 3));
}

#[test]
fn the_vulkan_memory_model_puts_coherence_on_accesses() {
    let (globals, body) = ("coherent buffer B { int i; };", "i += 1;");
    compute(Target::Vulkan1_2, "", globals, body).has("Coherent").lacks("MakePointer");
    compute(
        Target::Vulkan1_2,
        "KHR_memory_scope_semantics",
        &format!("#pragma use_vulkan_memory_model\n{globals}"),
        body,
    )
    .has("MakePointerVisible|NonPrivatePointer %uint_5")
    .has("MakePointerAvailable|NonPrivatePointer %uint_5")
    .lacks("Coherent");
}

#[test]
fn a_heap_is_reached_through_untyped_pointers() {
    let globals = "layout(descriptor_heap) buffer B { int i; } buffers[];
        layout(heap_offset = 64) resourceheap Heap { uint count; layout(r32i) iimage2D image; } heap;";
    let body = "buffers[2].i = imageAtomicAdd(heap.image, ivec2(heap.count), 1);";
    compute(Target::Vulkan1_3, "EXT_descriptor_heap EXT_structured_descriptor_heap", globals, body)
        .has("BuiltIn ResourceHeapEXT")
        .has("OpBufferPointerEXT")
        .has("OpUntypedImageTexelPointerEXT")
        .has("%resource_heap %uint_64")
        .has("1 OffsetIdEXT");
}

#[test]
fn a_specialized_array_takes_the_room_of_its_default_size() {
    let globals = "layout(constant_id = 0) const int n = 5; const int m = n > 4 ? n * 2 : 1; buffer B { vec4 a[m + 1]; float after; };";
    compute(Target::Vulkan1_0, "", globals, "after = 1;").has("1 Offset 176");
}
