use glasswing_macros::include_spirv;

#[test]
fn includes_and_macros_reach_the_module() {
    const PLAIN: &[u32] = include_spirv!("tests/shaders/tint.frag");
    let bright = include_spirv!("tests/shaders/tint.frag", define = "GAIN=8.0", target = "vulkan1.2",);
    assert!(PLAIN.contains(&0.25f32.to_bits()));
    assert!(bright.contains(&8f32.to_bits()) && !bright.contains(&0.25f32.to_bits()));
    assert_eq!((PLAIN[1], bright[1]), (0x10000, 0x10500));
}

#[test]
fn a_library_follows_dxc_with_16_bit_types() {
    const ENTRY_POINT: u32 = 15;
    const TYPE_FLOAT: u32 = 3 << 16 | 22;
    let words = include_spirv!("tests/shaders/kernels.hlsl", stage = "lib", dialect = "dxc", hlsl_16bit_types = true);
    let starts = std::iter::successors(Some(5), |&start| Some(start + (words.get(start)? >> 16) as usize));
    assert_eq!(starts.filter(|&start| words.get(start).is_some_and(|word| word & 0xffff == ENTRY_POINT)).count(), 2);
    assert!(words.windows(3).any(|instruction| matches!(instruction, [TYPE_FLOAT, _, 16])));
}
