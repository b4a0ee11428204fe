//! Reading, validating and assembling the files of modules, for our own commands and for SPIRV-Tools'.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use glasswing_driver::{Code, Diagnostic, Log, code};
use glasswing_spirv::assembler;

use crate::{formats, output};

pub fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "<stdin>".into() } else { path.display().to_string() }
}

/// `input` itself, or each `*.spv` under it if it is a folder. Links to folders are not followed.
pub fn find(input: &Path) -> Result<Vec<PathBuf>, String> {
    if !input.is_dir() {
        return Ok(vec![input.to_owned()]);
    }
    let (mut folders, mut found) = (vec![input.to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        let entries = std::fs::read_dir(&folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        for entry in entries.map_err(|error| glasswing_driver::unreadable(&folder, &error))? {
            let path = entry.path();
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(path);
            } else if path.extension().is_some_and(|suffix| suffix == "spv") {
                found.push(path);
            }
        }
    }
    found.sort();
    Ok(found)
}

/// The words of a binary module, or of one that is written out in hexadecimal.
pub fn read(path: &Path) -> Result<Vec<u32>, String> {
    words_of(&output::read_bytes(path)?).map(Cow::into_owned).map_err(|error| format!("{}: {error}", name_of(path)))
}

fn words_of(bytes: &[u8]) -> Result<Cow<'_, [u32]>, glasswing_spirv::ReadError> {
    match bytemuck::try_cast_slice(bytes) {
        // A copy would cost a tenth of the time of validating.
        Ok(words @ [glasswing_spirv::MAGIC, ..]) => Ok(Cow::Borrowed(words)),
        _ => glasswing_spirv::words_from_bytes(from_hexadecimal(bytes).as_deref().unwrap_or(bytes)).map(Cow::Owned),
    }
}

/// The bytes of a text that lists words (`0x07230203, ...`) or bytes (`03 02 23 07 ...`).
fn from_hexadecimal(text: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut has_words = None;
    for token in text.split(|byte| byte.is_ascii_whitespace() || *byte == b',').filter(|token| !token.is_empty()) {
        let digits = token.rsplit(|byte| byte.eq_ignore_ascii_case(&b'x')).next()?;
        let value = u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?;
        if *has_words.get_or_insert(digits.len() > 2) {
            bytes.extend(value.to_le_bytes());
        } else {
            bytes.push(value.try_into().ok()?);
        }
    }
    Some(bytes)
}

fn plain_error(code: Code, message: String) -> Box<Diagnostic> {
    let mut log = Log::default();
    log.error(code, message);
    log.0.remove(0).into()
}

/// Validates the module at `path`. The error names the file.
pub fn validate_file(path: &Path, options: &glasswing_validate::Options) -> Result<(), Box<Diagnostic>> {
    let bytes = output::read_bytes(path).map_err(|message| plain_error(code::UNREADABLE, message))?;
    let glasswing_validate::Code { id, summary } = glasswing_validate::Code::BINARY;
    let words = words_of(&bytes).map_err(|error| plain_error(Code { id, summary }, error.message));
    words.and_then(|words| glasswing_driver::modules::validate(&words, options)).map_err(|mut diagnostic| {
        diagnostic.message = format!("{}: {}", name_of(path), diagnostic.message);
        diagnostic
    })
}

/// Gives whether the text is free of errors. If not, they are printed, and nothing is written.
pub fn assemble_file(input: &Path, output: &Path, options: &assembler::Options) -> Result<bool, String> {
    let text = if input == Path::new("-") { output::read_standard_input() } else { output::read_text(input) }?;
    match glasswing_driver::modules::assemble(&name_of(input), text, options) {
        Ok(words) => output::write(output, &formats::binary(&words)).map(|()| true),
        Err(diagnostic) => {
            output::eprint(&diagnostic.render(false));
            Ok(false)
        }
    }
}
