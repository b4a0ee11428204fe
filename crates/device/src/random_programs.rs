//! Runs random programs unoptimized, with `-O` and with `-Os`, and compares their buffers.
//!
//! `random-programs FIRST COUNT` runs those seeds; `random-programs SEED` prints one program.

use std::process::ExitCode;

use glasswing_device::{Device, generate};

fn main() -> ExitCode {
    let numbers: Result<Vec<u64>, _> = std::env::args().skip(1).map(|argument| argument.parse()).collect();
    match numbers.as_deref() {
        Ok(&[seed]) => {
            print!("{}", generate(seed).shader.source.text);
            ExitCode::SUCCESS
        }
        Ok(&[first, count]) => run(first, count),
        _ => {
            eprintln!("usage: random-programs FIRST COUNT, or random-programs SEED");
            ExitCode::FAILURE
        }
    }
}

fn run(first: u64, count: u64) -> ExitCode {
    let Some(device) = Device::open() else {
        eprintln!("no Vulkan driver was found");
        return ExitCode::FAILURE;
    };
    let mut differences = 0;
    for (done, seed) in (1..=count).zip(first..) {
        if let Err(report) = device.compare_levels(seed) {
            println!("{report}");
            differences += 1;
        }
        if done % 100 == 0 || done == count {
            println!("{done} programs on {}: {differences} differ", device.name());
        }
    }
    if differences == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
