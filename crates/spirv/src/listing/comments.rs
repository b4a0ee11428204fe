//! The comments of a listing: its header, and spirv-dis's headings and remarks.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::assembly::Line;
use super::names::Names;
use crate::{Class, Id, Op, Version};

/// The tools that Khronos has registered, by their number in a header.
#[rustfmt::skip]
const GENERATORS: &str = "Khronos|LunarG|Valve|Codeplay|NVIDIA|ARM|Khronos LLVM/SPIR-V Translator|\
    Khronos SPIR-V Tools Assembler|Khronos Glslang Reference Front End|Qualcomm|AMD|Intel|Imagination|\
    Google Shaderc over Glslang|Google spiregg|Google rspirv|X-LEGEND Mesa3D GLSL-IR/SPIR-V Translator|\
    Khronos SPIR-V Tools Linker|Wine VKD3D Shader Compiler|Tellusim Clay Shader Compiler|\
    W3C WebGPU Group WHLSL Shader Translator|Google Clspv|LLVM MLIR SPIR-V Serializer|Google Tint Compiler|\
    Google ANGLE Shader Compiler|Netease Games Messiah Shader Compiler|Xenia Xenia Emulator Microcode Translator|\
    Embark Studios Rust GPU Compiler Backend|gfx-rs community Naga|Mikkosoft Productions MSP Shader Compiler|\
    SpvGenTwo community SpvGenTwo SPIR-V IR Tools|Google Skia SkSL|TornadoVM Beehive SPIRV Toolkit|\
    DragonJoker ShaderWriter|Rayan Hatout SPIRVSmith|Saarland University Shady|Taichi Graphics Taichi|\
    heroseh Hero C Compiler|Meta SparkSL|SirLynix Nazara ShaderLang Compiler|Khronos Slang Compiler|\
    Zig Software Foundation Zig Compiler|Rendong Liang spq|LLVM LLVM SPIR-V Backend";

/// Remarks start at a multiple of this, and no earlier than the column after it.
const REMARK_STEP: usize = 4;
const REMARK_COLUMN: usize = 52;

pub(super) fn header(out: &mut String, words: &[u32], names_generator: bool) {
    let (version, tool) = (Version(words[1]), words[2] >> 16);
    let generator = match GENERATORS.split('|').nth(tool as usize) {
        _ if !names_generator => tool.to_string(),
        Some(name) => name.to_owned(),
        None => format!("Unknown({tool})"),
    };
    let _ = writeln!(out, "; SPIR-V\n; Version: {}.{}", version.major(), version.minor());
    let _ =
        writeln!(out, "; Generator: {generator}; {}\n; Bound: {}\n; Schema: {}", words[2] & 0xffff, words[3], words[4]);
}

/// The number of each named id, which the assembler reads back.
pub(super) fn id_numbers(out: &mut String, names: &Names) {
    const WIDTH: usize = 100;
    let mut line = String::new();
    let mut named = names.sorted().into_iter().peekable();
    while let Some((id, name)) = named.next() {
        let _ = write!(line, " %{name}={}", id.0);
        if line.len() > WIDTH || named.peek().is_none() {
            let _ = writeln!(out, "; Ids:{}", std::mem::take(&mut line));
        }
    }
}

/// What `spirv-dis --comment` adds, as the lines go by.
#[derive(Default)]
pub(super) struct Commentary {
    seen_headings: Vec<&'static str>,
    decorations: FxHashMap<Id, String>,
    /// Where the last line's remark starts, so that remarks in a row line up.
    column: usize,
}

impl Commentary {
    pub fn heading(&mut self, line: &Line, names: &Names) -> Option<String> {
        let heading = match line.op.entry()?.class() {
            _ if line.op == Op::Function => return Some(format!("Function {}", names.of(line.result))),
            Class::Debug => "Debug Information",
            Class::Annotation => "Annotations",
            Class::TypeDeclaration => "Types, variables and constants",
            _ => return None,
        };
        let is_new = !self.seen_headings.contains(&heading);
        self.seen_headings.extend(is_new.then_some(heading));
        is_new.then(|| heading.to_owned())
    }

    pub fn remark(&mut self, line: &Line, words: &[u32]) -> Option<String> {
        let target = words.get(line.at + 1).copied().unwrap_or(0);
        match line.op {
            Op::Name => return Some(format!("id %{target}")),
            Op::Decorate => {
                let (list, decoration) =
                    (self.decorations.entry(Id(target)).or_default(), line.text.splitn(3, ' ').nth(2));
                list.extend([if list.is_empty() { "" } else { ", " }, decoration.unwrap_or_default()]);
            }
            _ => {}
        }
        self.decorations.remove(&line.result).filter(|_| line.result.is_some())
    }

    /// Ends the line that starts at byte `start` of `out`.
    pub fn finish_line(&mut self, out: &mut String, start: usize, remarks: &[String]) {
        if remarks.is_empty() {
            self.column = 0;
        } else {
            let length = visible_length(&out[start..]);
            self.column = self.column.max(REMARK_COLUMN).max((length + 2).next_multiple_of(REMARK_STEP));
            // One long string must not push every later remark out as far.
            let padding = (self.column - length).min(4 * REMARK_COLUMN);
            // A decoration's string may hold a line break, which would end the comment.
            let _ = write!(out, "{:padding$}; {}", "", remarks.join(", ").replace(['\n', '\r'], " "));
        }
        out.push('\n');
    }
}

/// The length without a terminal's codes.
fn visible_length(text: &str) -> usize {
    let mut pieces = text.split('\x1b');
    let first = pieces.next().map_or(0, str::len);
    first + pieces.map(|piece| piece.split_once('m').map_or(0, |(_, rest)| rest.len())).sum::<usize>()
}
