//! A quick batch of random programs. The `random-programs` command runs more.

use glasswing_device::{Device, Language, generate};

tests![optimized_programs_give_the_same_buffers, optimized_hlsl_programs_give_the_same_buffers];

fn optimized_programs_give_the_same_buffers(device: &Device) {
    compare(device, Language::Glsl, 60);
}

fn optimized_hlsl_programs_give_the_same_buffers(device: &Device) {
    compare(device, Language::Hlsl, 30);
}

fn compare(device: &Device, language: Language, count: u64) {
    for seed in 0..count {
        let program = generate(language, seed);
        if let Err(report) = device.compare_levels(&program, &program.shader.levels(), None, |_| {}) {
            panic!("{}\nseed {seed} {report}", program.shader.source.text);
        }
    }
}
