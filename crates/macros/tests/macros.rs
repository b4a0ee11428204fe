use glasswing_macros::include_spirv;

#[test]
fn includes_and_macros_reach_the_module() {
    const PLAIN: &[u32] = include_spirv!("tests/shaders/tint.frag");
    let bright = include_spirv!("tests/shaders/tint.frag", define = "GAIN=8.0", target = "vulkan1.2",);
    assert!(PLAIN.contains(&0.25f32.to_bits()));
    assert!(bright.contains(&8f32.to_bits()) && !bright.contains(&0.25f32.to_bits()));
    assert_eq!((PLAIN[1], bright[1]), (0x10000, 0x10500));
}
