//! Finds the functions that a module begins with: its entry point, or those of a library.

use glasswing_base::{Diagnostics, Names, Span};
use glasswing_hlsl_check::{FunctionId, Modifiers, Program, Value, code};
use glasswing_lang::Stage;

const STAGES: [(&str, Stage); 14] = [
    ("vertex", Stage::Vertex),
    ("hull", Stage::TessControl),
    ("domain", Stage::TessEvaluation),
    ("geometry", Stage::Geometry),
    ("pixel", Stage::Fragment),
    ("compute", Stage::Compute),
    ("raygeneration", Stage::RayGeneration),
    ("intersection", Stage::Intersection),
    ("anyhit", Stage::AnyHit),
    ("closesthit", Stage::ClosestHit),
    ("miss", Stage::Miss),
    ("callable", Stage::Callable),
    ("amplification", Stage::Task),
    ("mesh", Stage::Mesh),
];

/// What one unit is made from.
#[derive(Clone, Debug)]
pub enum Roots {
    /// glslang lets a shader lack its entry point.
    Nothing,
    EntryPoint(FunctionId, Stage),
    /// The functions of a library that are `export`.
    Exports(Vec<FunctionId>),
}

/// The functions with a body that are neither methods nor instances of templates.
fn plain_functions(program: &Program) -> impl Iterator<Item = FunctionId> {
    let is_plain = |&id: &FunctionId| {
        let function = &program.functions[id];
        function.body.is_some() && function.owner.is_none() && !function.is_instance
    };
    program.functions.handles().filter(is_plain)
}

/// Those whose qualified name is `name`, or else those that have it as their last name.
pub(crate) fn functions_named(program: &Program, names: &Names, name: &str) -> Vec<FunctionId> {
    let name = names.get(name);
    let by_path: Vec<_> = plain_functions(program).filter(|&id| Some(program.functions[id].path) == name).collect();
    if !by_path.is_empty() {
        return by_path;
    }
    plain_functions(program).filter(|&id| Some(program.functions[id].declared.name) == name).collect()
}

/// The function called `name`. With `is_required`, its absence is an error that lists the functions.
pub fn find_entry_point(
    program: &Program,
    names: &Names,
    name: &str,
    is_required: bool,
    diagnostics: &mut Diagnostics,
) -> Option<FunctionId> {
    let (found, span) = (functions_named(program, names, name), |id: FunctionId| program.functions[id].declared.span);
    if let [first, second, ..] = found[..] {
        diagnostics
            .error(code::BAD_ENTRY_POINT, span(second), "the entry point cannot be overloaded")
            .label(span(first), "the earlier one");
    }
    if found.is_empty() && is_required {
        let mut defined: Vec<&str> = plain_functions(program)
            .map(|id| &names[program.functions[id].path])
            .filter(|path| !path.contains("::"))
            .collect();
        defined.dedup();
        let note = match defined.is_empty() {
            true => "the shader defines no function".to_owned(),
            false => format!("the shader defines `{}`", defined.join("`, `")),
        };
        diagnostics
            .error(code::BAD_ENTRY_POINT, Span::NONE, format!("there is no entry point named `{name}`"))
            .note(note);
    }
    found.first().copied()
}

/// Each function with `[shader("...")]`, and then all that are `export`.
pub fn library_roots(program: &Program, names: &Names, diagnostics: &mut Diagnostics) -> Vec<Roots> {
    let (mut roots, mut exports) = (Vec::new(), Vec::new());
    for id in plain_functions(program) {
        let declared = &program.functions[id].declared;
        let Some(attribute) = declared.attribute("shader") else {
            exports.extend(declared.has(Modifiers::EXPORT).then_some(id));
            continue;
        };
        let text = match attribute.arguments.first().and_then(|argument| argument.value) {
            Some(Value::String(text)) => &names[text],
            _ => "",
        };
        match STAGES.iter().find(|row| row.0.eq_ignore_ascii_case(text)) {
            Some(&(_, stage)) => roots.push(Roots::EntryPoint(id, stage)),
            None => _ = diagnostics.error(code::UNSUPPORTED, attribute.span, format!("Vulkan has no stage \"{text}\"")),
        }
    }
    roots.extend((!exports.is_empty()).then_some(Roots::Exports(exports)));
    if roots.is_empty() && !diagnostics.has_errors() {
        diagnostics
            .error(code::BAD_ENTRY_POINT, Span::NONE, "the library has no entry point, and exports nothing")
            .note("an entry point has an attribute such as `[shader(\"raygeneration\")]`");
    }
    roots
}
