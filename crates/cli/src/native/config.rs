//! `--config`: what `glasswing.toml` says of each input. The flags go before it.

use std::path::Path;

use glasswing_project::{Choices, Config, paths};

use super::arguments::Input;
use crate::output;

fn absolute(path: &Path) -> String {
    paths::join("", &std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).to_string_lossy())
}

pub fn read(path: &Path) -> Result<Config, String> {
    let (text, whole) = (output::read_text(path)?, absolute(path));
    let config = Config::from_toml(&text, paths::parent(&whole)).map_err(|error| {
        let line = text.get(..error.range.start).unwrap_or_default().matches('\n').count() + 1;
        format!("{}:{line}: {}", path.display(), glasswing_driver::printable(&error.message))
    })?;
    Ok(config)
}

/// What `config` says of the file at `path`, and no flag does.
pub fn choices(config: &Config, path: &Path, input: &Input) -> Choices {
    let mut choices = Choices::default();
    config.apply(&absolute(path), &mut choices);
    // Messages and debug information then name includes as they name the inputs.
    let here = absolute(Path::new("."));
    for folder in &mut choices.include {
        let relative = paths::below(&here, folder).or((*folder == here).then_some(".")).map(str::to_owned);
        *folder = relative.unwrap_or(std::mem::take(folder));
    }
    input.override_choices(&mut choices);
    choices
}
