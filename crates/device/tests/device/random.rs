//! A quick batch of random programs. The `random-programs` command runs more.

use glasswing_device::Device;

tests![optimized_programs_give_the_same_buffers];

fn optimized_programs_give_the_same_buffers(device: &Device) {
    for seed in 0..60 {
        device.compare_levels(seed, |_| {}).unwrap_or_else(|report| panic!("{report}"));
    }
}
