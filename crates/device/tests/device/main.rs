//! Tests on a Vulkan driver. Without one, each is reported as ignored.
//!
//! A module lists its tests in `TESTS`, with [`tests!`].

use std::process::ExitCode;
use std::sync::Arc;

use glasswing_device::Device;
use libtest_mimic::{Arguments, Trial};

type Test = (&'static str, fn(&Device));

macro_rules! tests {
    ($($name:ident),* $(,)?) => {
        pub const TESTS: &[crate::Test] = &[$((stringify!($name), $name)),*];
    };
}

mod bits;
mod compute;
mod graphics;
mod hlsl;
mod hlsl_2021;
mod random;

const MODULES: &[(&str, &[Test])] = &[
    ("bits", bits::TESTS),
    ("compute", compute::TESTS),
    ("graphics", graphics::TESTS),
    ("hlsl", hlsl::TESTS),
    ("hlsl_2021", hlsl_2021::TESTS),
    ("random", random::TESTS),
];

fn main() -> ExitCode {
    let device = Device::open().map(Arc::new);
    let mut trials = Vec::new();
    for &(module, tests) in MODULES {
        for &(name, test) in tests {
            let (is_ignored, device) = (device.is_none(), device.clone());
            let run = move || device.as_deref().map(test).ok_or_else(|| "no Vulkan driver was found".into());
            trials.push(Trial::test(format!("{module}::{name}"), run).with_ignored_flag(is_ignored));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
