//! Diagnostics in glslang's form: `ERROR: FILE:LINE: message`.

use std::fmt::Write;

use glasswing_driver::{Diagnostic, Label, Level, Log, Logical, Origin, Warnings, printable};
use glasswing_lang::Stage;
use glasswing_link::BlockInstance;

#[derive(Clone, Copy, Debug, Default)]
pub struct GlslangForm {
    pub columns: bool,
    pub absolute_paths: bool,
}

impl GlslangForm {
    pub fn write(self, log: &Log, out: &mut String) {
        for diagnostic in &log.0 {
            self.write_one(diagnostic, out);
        }
        let errors =
            log.0.iter().filter(|diagnostic| diagnostic.is_error() && Origin::of(diagnostic).linking.is_none()).count();
        if errors > 0 {
            let _ = writeln!(out, "ERROR: {errors} compilation errors.  No code generated.\n");
        }
        if !log.0.is_empty() {
            out.push('\n');
        }
    }

    /// The messages of linking, under a heading for each stage, as they stand before a tree dump.
    pub fn write_by_stage(self, log: &Log, stages: &[Stage], out: &mut String) {
        for &stage in stages {
            let _ = writeln!(out, "\nLinked {} stage:\n", stage.name());
            log.0
                .iter()
                .filter(|it| Origin::of(it).linking == Some(stage))
                .for_each(|diagnostic| self.write_one(diagnostic, out));
            out.push('\n');
        }
    }

    fn write_one(self, diagnostic: &Diagnostic, out: &mut String) {
        let origin = Origin::of(diagnostic);
        out.push_str(if diagnostic.is_error() { "ERROR: " } else { "WARNING: " });
        if let Some(at) = &origin.logical {
            self.write_place(at, out);
        }
        if let Some(stage) = origin.linking {
            let _ = write!(out, "Linking {} stage: ", stage.name());
        }
        out.push_str(&printable(&diagnostic.message));
        // Tools that read a tree dump pass over the line of a warning, but not over lines that glslang never prints.
        let separator = if diagnostic.is_error() { "\n    " } else { "; " };
        details(diagnostic).for_each(|detail| out.extend([separator, &detail]));
        for BlockInstance { stage, block, instance } in &origin.instances {
            let _ = write!(out, "\n    {} stage: Block: {block} Instance: {instance}: \"\"", stage.name());
        }
        out.push('\n');
    }

    fn write_place(self, at: &Logical, out: &mut String) {
        let absolute = at.name.as_ref().filter(|_| self.absolute_paths).and_then(|name| std::path::absolute(name).ok());
        let _ = match (absolute, &at.name) {
            (Some(path), _) => write!(out, "{}:{}:", path.display(), at.line),
            (None, Some(name)) => write!(out, "{}:{}:", printable(name), at.line),
            (None, None) => write!(out, "{}:{}:", at.number, at.line),
        };
        if self.columns {
            let _ = write!(out, "{}:", at.column);
        }
        out.push(' ');
    }
}

/// glslang's `-w`, which keeps the warnings that a shader asks for with `#extension NAME : warn`.
pub fn suppress_warnings(warnings: &mut Warnings) {
    warnings.level = Level::Allow;
    warnings.set(glasswing_lang::code::EXTENSION_USED.id, Level::Warn);
}

/// The labels, notes and fixes, a line each, for the forms that show no source text.
pub(crate) fn details(diagnostic: &Diagnostic) -> impl Iterator<Item = String> {
    let labels = diagnostic.labels.iter().map(|Label { location, message, .. }| match location.file.as_str() {
        "" => format!("{message} (line {})", location.line),
        file => format!("{message} ({file}, line {})", location.line),
    });
    let fixes = diagnostic.fixes.iter().map(|fix| format!("{}: `{}`", fix.message, fix.replacement.trim()));
    let all = labels.chain(diagnostic.notes.iter().cloned()).chain(fixes);
    all.flat_map(|detail| detail.lines().map(printable).collect::<Vec<_>>())
}
