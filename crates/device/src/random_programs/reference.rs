//! The buffers that another compiler's module leaves.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use glasswing_device::{Buffers, Device, Program};

pub struct Reference<'a> {
    /// A program with DXC's command line.
    pub compiler: &'a Path,
    pub cache: Option<&'a Path>,
}

impl Reference<'_> {
    /// None if the compiler refuses the program, whose messages then go to standard error.
    pub fn buffers(&self, device: &Device, program: &Program) -> io::Result<Option<Buffers>> {
        let cached = self.cache_path(program);
        if let Some(text) = cached.as_ref().and_then(|path| fs::read(path).ok()) {
            return Ok(Some(serde_json::from_slice(&text)?));
        }
        let Some(module) = self.compile(program)? else { return Ok(None) };
        let buffers = device.run_program(program, &module);
        if let Some(path) = cached {
            fs::write(path, serde_json::to_vec(&buffers)?)?;
        }
        Ok(Some(buffers))
    }

    fn cache_path(&self, program: &Program) -> Option<PathBuf> {
        let mut hasher = DefaultHasher::new();
        (&program.shader.source.text, &program.dxc_flags, self.compiler).hash(&mut hasher);
        Some(self.cache?.join(format!("{:016x}.json", hasher.finish())))
    }

    fn compile(&self, program: &Program) -> io::Result<Option<Vec<u32>>> {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("program.hlsl"), program.shader.source.text.as_bytes())?;
        // A bare name is looked up on the `PATH`, and any other path must not depend on the new folder.
        let is_bare = self.compiler.components().count() == 1;
        let mut command =
            Command::new(if is_bare { self.compiler.to_owned() } else { std::path::absolute(self.compiler)? });
        let output = command
            .args(&program.dxc_flags)
            .args(["-no-warnings", "program.hlsl", "-Fo", "program.spv"])
            .current_dir(&folder)
            .output()?;
        if !output.status.success() {
            eprint!("{}", String::from_utf8_lossy(&output.stderr));
            return Ok(None);
        }
        ash::util::read_spv(&mut fs::File::open(folder.path().join("program.spv"))?).map(Some)
    }
}
