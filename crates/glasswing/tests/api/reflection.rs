//! Reflection must say what the module's decorations say.

use std::collections::HashMap;

use glasswing::reflection::{Constant, DescriptorType, Member};
use glasswing::{Options, Stage, Target};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::shader;

/// The instructions of a module, as the words of its numbered assembly.
struct Listing(Vec<Vec<String>>);

impl Listing {
    fn new(words: &[u32]) -> Listing {
        let text = glasswing_spirv::assembly(words, glasswing_spirv::IdStyle::Numbered).unwrap();
        Listing(text.lines().map(|line| line.split_whitespace().map(str::to_owned).collect()).collect())
    }

    /// What follows `start` in the instruction that begins with it.
    fn after(&self, start: &[&str]) -> Option<&[String]> {
        self.0
            .iter()
            .find(|line| line.len() >= start.len() && line[..start.len()] == *start)
            .map(|line| &line[start.len()..])
    }

    fn number(&self, start: &[&str]) -> Option<u32> {
        self.after(start).map(|rest| rest[0].parse().unwrap())
    }

    fn check_members(&self, id: &str, members: &[Member]) {
        let types = self.after(&[id, "=", "OpTypeStruct"]).unwrap();
        assert_eq!(types.len(), members.len());
        for (index, (member, mut ty)) in members.iter().zip(types).enumerate() {
            let index = index.to_string();
            let decoration = |name| ["OpMemberDecorate", id, &index, name];
            assert_eq!(self.number(&decoration("Offset")), Some(member.offset));
            assert_eq!(self.number(&decoration("MatrixStride")), member.matrix_stride);
            assert_eq!(self.after(&decoration("RowMajor")).is_some(), member.row_major);
            for dimension in &member.dimensions {
                assert_eq!(self.number(&["OpDecorate", ty, "ArrayStride"]), Some(dimension.stride));
                ty = &self.after(&[ty, "="]).unwrap()[1];
            }
            if !member.members.is_empty() {
                self.check_members(ty, &member.members);
            }
        }
    }
}

fn members(types: &'static [&str]) -> impl Strategy<Value = String> {
    let member = (prop::sample::select(types), prop::sample::select(&["", "", "[3]", "[2][2]"][..]));
    let line = |(index, (ty, size)): (usize, &(&str, &str))| format!("{ty} m{index}{size}; ");
    prop::collection::vec(member, 1..6).prop_map(move |list| list.iter().enumerate().map(line).collect())
}

/// A block's declaration, with `#` for its number.
fn block() -> impl Strategy<Value = String> {
    let kind = prop::sample::select(
        &["std140) uniform", "scalar) uniform", "std140) buffer", "std430) buffer", "scalar) buffer"][..],
    );
    let place = prop::sample::select(&["", "set = 1, ", "binding = #, ", "set = 2, binding = 1#, "][..]);
    let order = prop::sample::select(&["", "row_major, "][..]);
    let types =
        &["float", "bool", "vec2", "vec3", "dvec3", "mat3", "mat2x4", "layout(column_major) mat4x2", "Inner", "Outer"];
    (place, order, kind, members(types)).prop_map(|(place, order, kind, members)| {
        format!("layout({place}{order}{kind} B# {{ int used; {members}}} b#;\n")
    })
}

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn offsets_sets_and_bindings_equal_the_decorations(
        inner in members(&["int", "vec3", "mat3x2", "double"]),
        outer in members(&["Inner", "vec2", "mat2"]),
        blocks in prop::collection::vec(block(), 1..5),
    ) {
        let mut text = format!("#extension GL_EXT_scalar_block_layout : require\nstruct Inner {{ {inner}}};\nstruct Outer {{ {outer}}};\n");
        text.extend(blocks.iter().enumerate().map(|(index, block)| block.replace('#', &index.to_string())));
        let uses: String = (0..blocks.len()).map(|index| format!(" + b{index}.used")).collect();
        text += &format!("void main() {{ gl_Position = vec4(0{uses}); }}");
        let program = glasswing::link(&[shader("a.vert", &text)], &Options::new().auto_map(true)).unwrap();
        let listing = Listing::new(program.modules()[0].words());
        let named = listing.0.iter().filter(|line| line.len() == 3 && line[0] == "OpName");
        let ids: HashMap<&str, &str> = named.map(|line| (line[2].trim_matches('"'), &*line[1])).collect();
        let resources = &program.reflection().resources;
        prop_assert_eq!(resources.len(), blocks.len());
        prop_assert!(resources.windows(2).all(|pair| (pair[0].set, pair[0].binding) < (pair[1].set, pair[1].binding)));
        for resource in resources {
            let variable = ids[&*resource.name.to_lowercase()];
            prop_assert_eq!(listing.number(&["OpDecorate", variable, "DescriptorSet"]), Some(resource.set));
            prop_assert_eq!(listing.number(&["OpDecorate", variable, "Binding"]), Some(resource.binding));
            listing.check_members(ids[&*resource.name], &resource.members);
        }
    }
}

#[test]
fn a_compute_pipeline_is_described_in_full() {
    let text = "#extension GL_EXT_nonuniform_qualifier : require
        layout(local_size_x = 8, local_size_y_id = 5) in;
        layout(constant_id = 2) const bool FAST = true;
        layout(push_constant) uniform Push { layout(offset = 16) int index; vec2 at; };
        layout(binding = 0) uniform texture2D maps[];
        layout(binding = 1) uniform samplerBuffer table;
        layout(binding = 2, r32f) uniform imageBuffer spare;
        layout(binding = 3) buffer Out { int count; vec4 items[]; };
        layout(binding = 4) uniform sampler how;
        void main() { if (FAST) items[0] = texelFetch(table, 0) + texture(sampler2D(maps[index], how), at); }";
    let program = glasswing::link(&[shader("a.comp", text)], &Options::new().target(Target::Vulkan1_2)).unwrap();
    let all = program.reflection();
    let entry = &all.entry_points[0];
    assert_eq!((entry.workgroup_size, entry.workgroup_size_ids), (Some([8, 1, 1]), [None, Some(5), None]));
    let resources: Vec<_> =
        all.resources.iter().map(|it| (it.descriptor_type, it.count, it.size, it.stages.len())).collect();
    use DescriptorType::*;
    let expected = [
        (SampledImage, None, None, 1),
        (UniformTexelBuffer, Some(1), None, 1),
        (StorageTexelBuffer, Some(1), None, 0),
        (StorageBuffer, Some(1), Some(16), 1),
        (Sampler, Some(1), None, 1),
    ];
    assert_eq!(resources, expected);
    assert_eq!((all.push_constants[0].offset, all.push_constants[0].size), (16, 16));
    let constant = &all.specialization_constants[0];
    assert_eq!((constant.id, constant.size, constant.default), (2, 4, Constant::Bool(true)));
    assert_eq!([Stage::Compute, Stage::Mesh, Stage::Callable].map(Stage::vulkan_flag), [0x20, 0x80, 0x2000]);
}

#[test]
fn hlsl_is_described_as_it_is_emitted() {
    let text = "cbuffer Grade : register(b1) { float gain; float3 lift; float3x2 warp; int last; };
        RWStructuredBuffer<float4> items : register(u2);
        [numthreads(4, 2, 1)] void main() { items[last] = float4(lift * gain, warp[0].x); }";
    let program = glasswing::link(&[shader("a.comp.hlsl", text)], &Options::new()).unwrap();
    let all = program.reflection();
    let places: Vec<_> = all.resources.iter().map(|it| (&*it.name, it.binding, it.descriptor_type)).collect();
    assert_eq!(places, [("Grade", 1, DescriptorType::UniformBuffer), ("items", 2, DescriptorType::StorageBuffer)]);
    assert_eq!(all.entry_points[0].workgroup_size, Some([4, 2, 1]));
    let listing = Listing::new(program.modules()[0].words());
    let name = listing.0.iter().find(|line| line.last().is_some_and(|last| last == "\"Grade\"")).unwrap();
    listing.check_members(&name[1], &all.resources[0].members);
}
