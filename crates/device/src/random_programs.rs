//! Runs random programs unoptimized, with `-O` and with `-Os`, and compares their buffers.
//!
//! Each program gets a process of its own, since a driver's compiler may crash or hang on a valid module.

use std::process::{Command, ExitCode};
use std::time::Duration;

use glasswing_device::{Device, generate};

const USAGE: &str = "\
random-programs show SEED         prints one program
random-programs check SEED        runs it
random-programs run FIRST COUNT   runs seeds from FIRST on, until COUNT programs have been compared";

const TIME_LIMIT: Duration = Duration::from_secs(60);

/// The exit status of a check that ran out of time.
const TIMED_OUT: i32 = 124;

fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1);
    let command = arguments.next().unwrap_or_default();
    let numbers: Result<Vec<u64>, _> = arguments.map(|argument| argument.parse()).collect();
    let result = match (&*command, numbers.as_deref()) {
        ("show", Ok(&[seed])) => {
            print!("{}", generate(seed).shader.source.text);
            Ok(())
        }
        ("check", Ok(&[seed])) => open().and_then(|device| check(&device, seed)),
        ("run", Ok(&[first, count])) => open().and_then(|device| run(&device.name(), first, count)),
        _ => Err(USAGE.into()),
    };
    result.inspect_err(|message| eprintln!("{message}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn open() -> Result<Device, String> {
    Device::open().ok_or_else(|| "no Vulkan driver was found".into())
}

fn check(device: &Device, seed: u64) -> Result<(), String> {
    std::thread::spawn(|| {
        std::thread::sleep(TIME_LIMIT);
        std::process::exit(TIMED_OUT);
    });
    device.compare_levels(seed, |level| println!("{level:?}"))
}

fn run(driver: &str, first: u64, count: u64) -> Result<(), String> {
    let program = std::env::current_exe().map_err(|error| error.to_string())?;
    let (mut seeds, mut compared, mut failed, mut undecided) = (first.., 0, 0, 0);
    while let Some(seed) = seeds.next().filter(|_| compared < count && undecided <= count) {
        let output =
            Command::new(&program).args(["check", &seed.to_string()]).output().map_err(|error| error.to_string())?;
        let started = String::from_utf8_lossy(&output.stdout);
        if let (None | Some(TIMED_OUT), Some(level)) = (output.status.code(), started.lines().last()) {
            println!("seed {seed}: the driver gave no result at {level} ({})", output.status);
            undecided += 1;
            continue;
        }
        if !output.status.success() {
            println!("seed {seed} failed: {}", String::from_utf8_lossy(&output.stderr));
            failed += 1;
        }
        compared += 1;
        if compared % 100 == 0 || compared == count {
            println!("{compared} programs compared on {driver}: {failed} failed; {undecided} more gave no result");
        }
    }
    if failed == 0 && compared == count {
        Ok(())
    } else {
        Err(format!("{} programs did not pass", failed + count - compared))
    }
}
