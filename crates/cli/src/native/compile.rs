//! `glasswing compile`

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glasswing::{Module, Options, Stage};
use glasswing_spirv::IdStyle;

use super::arguments::{Compile, Format};
use super::batch;
use super::permutations::{Compiled, Reads, Results};
use super::plan::{self, File, Job};
use crate::{formats, output};

pub fn run(arguments: &Compile) -> Result<bool, String> {
    let (files, options) = (plan::files(&arguments.input, plan::Unstaged::Refused)?, arguments.options()?);
    let jobs = plan::jobs(&files, &arguments.batch)?;
    check_names(arguments, &jobs)?;
    let results = Results::default();
    let outcomes = batch::run(&jobs, &arguments.input, &arguments.batch, "Compiled", &|job, outcome| {
        let compiled = results.get_or_compile(job, || compile(arguments, job, &job.options(&options)?))?;
        outcome.diagnostics.clone_from(&compiled.diagnostics);
        write(arguments, job, &compiled, &mut outcome.rules)
    });
    let Some(outcomes) = outcomes? else { return Ok(false) };
    if let Some(path) = &arguments.depfile {
        output::write(path, outcomes.iter().map(|outcome| &*outcome.rules).collect::<String>().as_bytes())?;
    }
    Ok(true)
}

/// The first file of each stage, which gives the stage's output its name.
fn namesakes<'a>(job: &Job<'a>) -> impl Iterator<Item = &'a File> {
    let files = job.files;
    files
        .iter()
        .enumerate()
        .filter(|(index, file)| files[..*index].iter().all(|it| it.stage != file.stage))
        .map(|it| it.1)
}

fn check_names(arguments: &Compile, jobs: &[Job<'_>]) -> Result<(), String> {
    let mut taken: HashMap<PathBuf, &Path> = HashMap::new();
    for job in jobs {
        for file in namesakes(job) {
            let path = output_path(arguments, job, file);
            if is_same_file(&path, &file.path) && path != Path::new("-") {
                return Err(format!("the output would replace the shader `{}`", path.display()));
            }
            if let Some(other) = taken.insert(path.clone(), &file.path) {
                let (other, file, path) = (other.display(), file.path.display(), path.display());
                return Err(match arguments.output {
                    Some(_) => "-o names one output, but there are several; use --out-dir".to_owned(),
                    None => format!("two outputs, of `{other}` and of `{file}`, would both be called `{path}`"),
                });
            }
        }
    }
    Ok(())
}

/// Knows `./a.frag`, and on Windows `D:\A.FRAG`, for `a.frag`. It asks the system only where the names are alike.
fn is_same_file(a: &Path, b: &Path) -> bool {
    let are_alike = a.file_name().zip(b.file_name()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
    a == b || are_alike && matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}

/// `blur.comp` with `TAPS=9` gives `blur.comp.TAPS-9.spv`.
fn output_path(arguments: &Compile, job: &Job<'_>, file: &File) -> PathBuf {
    let mut path = match (&arguments.output, &arguments.out_dir) {
        (Some(path), _) => return path.clone(),
        (_, Some(folder)) => folder.join(&file.relative),
        _ if file.path == Path::new("-") => return file.path.clone(),
        _ => file.path.clone(),
    };
    for (name, value) in &job.macros {
        let value = value.replace(|it: char| !it.is_ascii_alphanumeric() && !"-+.".contains(it), "_");
        path = formats::with_suffix(&path, &format!("{name}-{value}"));
    }
    formats::with_suffix(&path, ["spv", "h", "rs", "spvasm"][arguments.format as usize])
}

fn compile(arguments: &Compile, job: &Job<'_>, options: &Options) -> Result<Compiled, String> {
    let mut reads = Reads::new(job.includer(&arguments.input));
    let compiled = match &*job.shaders(&arguments.input)? {
        [shader] => glasswing::compile_with(shader, options, &mut reads).map(|it| (it.warnings().to_vec(), vec![it])),
        all => glasswing::link_with(all, options, &mut reads).map(|it| (it.warnings().to_vec(), it.modules().to_vec())),
    };
    let (diagnostics, modules) = compiled.unwrap_or_else(|error| (error.diagnostics().to_vec(), Vec::new()));
    Ok(Compiled { diagnostics, modules, reads })
}

/// Writes the outputs of one job, and adds their `rules` for the depfile.
fn write(arguments: &Compile, job: &Job<'_>, compiled: &Compiled, rules: &mut String) -> Result<(), String> {
    let of_stage = |stage: Stage| compiled.modules.iter().find(|module| module.stage() == stage);
    let mut outputs = output::Files::default();
    for (file, module) in namesakes(job).filter_map(|file| Some((file, of_stage(file.stage)?))) {
        let path = output_path(arguments, job, file);
        if let Some(folder) = path.parent().filter(|_| arguments.out_dir.is_some()) {
            std::fs::create_dir_all(folder).map_err(|error| output::unwritable(folder, &error))?;
        }
        outputs.add(&path, contents(arguments, module, if path == Path::new("-") { &file.path } else { &path })?)?;
        if arguments.depfile.is_some() {
            let sources =
                job.files.iter().map(|file| &file.path).chain(compiled.reads.files.files()).map(PathBuf::as_path);
            *rules += &formats::make_rule(&formats::make_word(&path)?, sources.filter(|&it| it != Path::new("-")))?;
        }
    }
    outputs.commit()
}

/// `blur.comp.h` gives `blur_comp_spv`, which no keyword can be.
fn array_name(path: &Path, format: Format) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = name.strip_suffix(".h").or(name.strip_suffix(".rs")).unwrap_or(&name).trim_end_matches(".spv");
    let start = if stem.starts_with(|first: char| first.is_ascii_alphabetic()) { "" } else { "shader_" };
    let name = format!("{start}{}_spv", stem.replace(|it: char| !it.is_ascii_alphanumeric(), "_"));
    if matches!(format, Format::Rust) { name.to_uppercase() } else { name }
}

fn contents(arguments: &Compile, module: &Module, path: &Path) -> Result<Vec<u8>, String> {
    let name = || arguments.name.clone().unwrap_or_else(|| array_name(path, arguments.format));
    let list = || formats::hexadecimal(module.words(), 8, "    ");
    let text = match arguments.format {
        Format::Spv => return Ok(module.to_bytes()),
        Format::Asm => glasswing_spirv::assembly(module.words(), IdStyle::Named).map_err(|error| error.to_string())?,
        Format::C => {
            format!("#pragma once\n#include <stdint.h>\n\nstatic const uint32_t {}[] = {{\n{}\n}};\n", name(), list())
        }
        Format::Rust => format!("pub const {}: &[u32] = &[\n{},\n];\n", name(), list()),
    };
    Ok(text.into_bytes())
}
