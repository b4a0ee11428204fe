//! Runs random programs at each optimization level, or beside another compiler, and compares their buffers.
//!
//! Each program gets a process of its own, since a driver's compiler may crash or hang on a valid module.

mod reference;

use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::time::Duration;

use clap::{Parser, Subcommand};
use glasswing_device::{Device, Language, Optimization, Program, generate};

use reference::Reference;

const TIME_LIMIT: Duration = Duration::from_secs(60);

/// The exit status of a check that ran out of time.
const TIMED_OUT: i32 = 124;

/// The exit status of a check for which the other compiler gave no module.
const NO_REFERENCE: i32 = 125;

/// Runs random compute programs on a Vulkan driver, and compares the buffers that their modules leave.
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    task: Task,
    /// Write the programs in HLSL
    #[arg(long, global = true)]
    hlsl: bool,
    /// Compare our optimized module with that of this program, which has DXC's command line; implies --hlsl
    #[arg(long, global = true, value_name = "PATH")]
    against: Option<PathBuf>,
    /// Keep the buffers from that compiler's modules here, and use those that are here already
    #[arg(long, global = true, value_name = "FOLDER", requires = "against")]
    cache: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Task {
    /// Print one program
    Show { seed: u64 },
    /// Run one program
    Check { seed: u64 },
    /// Run seeds from FIRST on, until COUNT programs have been compared
    Run { first: u64, count: u64 },
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let result = match arguments.task {
        Task::Show { seed } => {
            let program = arguments.program(seed);
            print!("{}", program.shader.source.text);
            if !program.dxc_flags.is_empty() {
                println!("// dxc {}", program.dxc_flags.join(" "));
            }
            Ok(())
        }
        Task::Check { seed } => open().and_then(|device| arguments.check(&device, seed)),
        Task::Run { first, count } => open().and_then(|device| arguments.run(&device.name(), first, count)),
    };
    result.inspect_err(|message| eprintln!("{message}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn open() -> Result<Device, String> {
    Device::open().ok_or_else(|| "no Vulkan driver was found".into())
}

impl Arguments {
    fn program(&self, seed: u64) -> Program {
        generate(if self.hlsl || self.against.is_some() { Language::Hlsl } else { Language::Glsl }, seed)
    }

    /// Prints what the driver is about to run, so that [`run`](Self::run) can say where it stopped.
    fn check(&self, device: &Device, seed: u64) -> Result<(), String> {
        std::thread::spawn(|| {
            std::thread::sleep(TIME_LIMIT);
            std::process::exit(TIMED_OUT);
        });
        let (program, starting) = (self.program(seed), |level| println!("our module at {level:?}"));
        let Some(compiler) = &self.against else {
            return device.compare_levels(&program, &program.shader.levels(), None, starting);
        };
        println!("the other compiler's module");
        let reference = Reference { compiler, cache: self.cache.as_deref() };
        let expected = reference.buffers(device, &program).map_err(|error| error.to_string())?;
        let expected = expected.unwrap_or_else(|| std::process::exit(NO_REFERENCE));
        device.compare_levels(&program, &[Optimization::Speed], Some(expected), starting)
    }

    fn check_command(&self, seed: u64) -> std::io::Result<Command> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["check", &seed.to_string()]).args(self.hlsl.then_some("--hlsl"));
        for (flag, path) in [("--against", &self.against), ("--cache", &self.cache)] {
            command.args(path.iter().flat_map(|path| [flag.as_ref(), path.as_os_str()]));
        }
        Ok(command)
    }

    fn run(&self, driver: &str, first: u64, count: u64) -> Result<(), String> {
        let (mut seeds, mut compared, mut failed, mut undecided) = (first.., 0, 0, 0);
        while let Some(seed) = seeds.next().filter(|_| compared < count && undecided <= count) {
            let output =
                self.check_command(seed).and_then(|mut command| command.output()).map_err(|error| error.to_string())?;
            let (started, errors) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
            if let (None | Some(TIMED_OUT | NO_REFERENCE), Some(step)) = (output.status.code(), started.lines().last())
            {
                println!(
                    "seed {seed}: no result from {step} ({}) {}",
                    output.status,
                    errors.lines().next().unwrap_or("")
                );
                undecided += 1;
                continue;
            }
            if !output.status.success() {
                println!("seed {seed} failed {}", errors.trim());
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
}
