//! A folder of shaders like those of real projects, and the command lines that compile them.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use crate::Result;
use crate::shapes::SHAPES;

/// How often the engine's header repeats its part, which brings it to about 7,000 lines.
const PARTS: u32 = 40;

pub const DXC: &str = "dxc -spirv -fspv-target-env=vulkan1.2 -Fo out.spv";
pub const ENGINE: &str = "-T cs_6_5 -D SHADOWS=1 -D LAYERS=1 lighting.hlsl";

/// A vertex shader for [`DXC`], with the flags that engines give.
pub const SKIN: &str = "-T vs_6_5 -E main -I . -O3 -HV 2021 -Wno-conversion -fvk-use-dx-layout -fvk-use-dx-position-w \
    -fvk-b-shift 0 0 -fvk-t-shift 8 all -fvk-s-shift 16 all -fvk-u-shift 24 all skin.hlsl";

/// Small shaders, the plainest first.
pub const SMALL_GLSL: [&str; 4] = ["mesh.vert", "lit.frag", "blur.comp", "grade.frag"];

/// For the module that [`DXC`] has written.
pub const VALIDATE: &str = "spirv-val --target-env vulkan1.2 --scalar-block-layout out.spv";

/// 48 permutations, half of which repeat another.
pub const BATCH: &str = "compile multiply.comp --target-env vulkan1.2 -q -j 1 --out-dir out \
    --permute BITS=4,5,8 --permute STEP=1,2,3,4,5,6,7,8 --permute UNUSED=0,1";

/// It holds the files of `typical/`, each of the [`SHAPES`], and `engine.hlsli`.
pub struct Folder {
    pub path: PathBuf,
}

impl Folder {
    pub fn new() -> Result<Folder> {
        let path = std::env::temp_dir().join(format!("glasswing-bench-{}", std::process::id()));
        std::fs::create_dir_all(&path)?;
        for entry in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("typical"))? {
            let entry = entry?;
            std::fs::copy(entry.path(), path.join(entry.file_name()))?;
        }
        for (name, text) in SHAPES {
            std::fs::write(path.join(name), text())?;
        }
        let part = std::fs::read_to_string(path.join("part.hlsli"))?;
        let engine: String = (1..=PARTS).map(|number| part.replace('$', &number.to_string())).collect();
        std::fs::write(path.join("engine.hlsli"), engine)?;
        Ok(Folder { path })
    }

    /// Runs `command` here, with the words of `line` as further arguments. It must succeed.
    pub fn run(&self, mut command: Command, line: &str) -> Result<Output> {
        let output = command.args(line.split_whitespace()).current_dir(&self.path).output();
        let output = output.map_err(|error| format!("cannot run {}: {error}", command.get_program().display()))?;
        if !output.status.success() {
            return Err(format!("`{line}` fails:\n{}", String::from_utf8_lossy(&output.stderr)).into());
        }
        Ok(output)
    }

    /// Runs the compiler under callgrind, which writes `callgrind.out`.
    pub fn trace(&self, compiler: &str, line: &str) -> Result<Output> {
        let mut valgrind = Command::new("valgrind");
        valgrind.args(["--tool=callgrind", "--callgrind-out-file=callgrind.out"]);
        valgrind.args(["--demangle=no", "--compress-strings=no", "--separate-recs=1"]);
        valgrind.arg(std::path::absolute(compiler)?);
        self.run(valgrind, line)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.path);
    }
}
