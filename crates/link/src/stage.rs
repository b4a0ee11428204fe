//! What must hold of a stage once all of its units are known.

use glasswing_base::Span;
use glasswing_lang::{Extension, Limit, Stage};
use glasswing_tree::layout::round_up;
use glasswing_tree::{Flags, LayoutFlags, ModeFlags, Spacing, Storage, Unit, Variable, Winding};

use crate::{Options, Problems, code};

pub(crate) fn check(unit: &mut Unit, options: &Options, problems: &mut Problems) {
    required_modes(unit, problems);
    capture_strides(unit, options, problems);
    single_objects(unit, problems);
    if !unit.dialect.is_spirv() {
        exclusive_outputs(unit, problems);
    }
    if unit.dialect.stage == Stage::Fragment && unit.dialect.is_es() {
        output_locations(unit, problems);
    }
}

fn globals(unit: &Unit) -> impl Iterator<Item = &Variable> {
    unit.globals.iter().map(|&id| &unit.variables[id])
}

fn required_modes(unit: &mut Unit, problems: &mut Problems) {
    let (modes, stage) = (&unit.modes, unit.dialect.stage);
    let required: &[(bool, &str, &str)] = match stage {
        Stage::TessControl => &[(modes.vertices.is_some(), "its number of vertices", "layout(vertices = 3) out;")],
        Stage::TessEvaluation if !unit.dialect.is_hlsl() => {
            &[(modes.input_primitive.is_some(), "its input primitive", "layout(triangles) in;")]
        }
        Stage::Geometry => &[
            (modes.input_primitive.is_some(), "its input primitive", "layout(triangles) in;"),
            (modes.output_primitive.is_some(), "its output primitive", "layout(triangle_strip) out;"),
            (modes.vertices.is_some(), "`max_vertices`", "layout(max_vertices = 3) out;"),
        ],
        Stage::Mesh => &[
            (modes.output_primitive.is_some(), "its output primitive", "layout(triangles) out;"),
            (modes.vertices.is_some(), "`max_vertices`", "layout(max_vertices = 64) out;"),
            (modes.max_primitives.is_some(), "`max_primitives`", "layout(max_primitives = 64) out;"),
        ],
        _ => &[],
    };
    for (_, what, example) in required.iter().filter(|(is_given, ..)| !is_given) {
        let span = unit.entry_point.map_or(Span::NONE, |function| unit.functions[function].span);
        let problem =
            problems.error(unit, code::MISSING_MODE, span, format!("a {} shader must declare {what}", stage.name()));
        if !unit.dialect.is_hlsl() {
            problem.note(format!("for example: `{example}`"));
        }
    }
    if modes.has(ModeFlags::POST_DEPTH_COVERAGE) && !modes.has(ModeFlags::EARLY_FRAGMENT_TESTS) {
        let message = "`post_depth_coverage` needs `layout(early_fragment_tests) in;`";
        problems.error(unit, code::MISSING_MODE, Span::NONE, message);
    }
    if stage == Stage::Geometry {
        unit.modes.invocations.get_or_insert(1);
    }
    if stage == Stage::TessEvaluation && !unit.dialect.is_hlsl() {
        unit.modes.spacing.get_or_insert(Spacing::Equal);
        unit.modes.winding.get_or_insert(Winding::CounterClockwise);
    }
}

/// Checks the stride of each transform feedback buffer, and gives one to those without.
fn capture_strides(unit: &mut Unit, options: &Options, problems: &mut Problems) {
    let most = i64::from(options.limits[Limit::MaxTransformFeedbackInterleavedComponents]) * 4;
    for index in 0..unit.modes.xfb_buffers.len() {
        let buffer = &mut unit.modes.xfb_buffers[index];
        let alignment = buffer.alignment.max(1);
        let used = round_up(buffer.used, alignment);
        let stride = *buffer.stride.get_or_insert(used);
        let fault = if stride < used {
            format!("is too small for the {used} bytes that it captures")
        } else if !stride.is_multiple_of(alignment) {
            format!("must be a multiple of {alignment}, the size of its widest component")
        } else if i64::from(stride) > most {
            format!("is over the limit of {most}, from `gl_MaxTransformFeedbackInterleavedComponents`")
        } else {
            continue;
        };
        let captured = globals(unit).find(|variable| unit.layout(variable.qualifiers).xfb_buffer == Some(index as u32));
        let message = format!("the stride {stride} of `xfb_buffer` {index} {fault}");
        problems.error(unit, code::BAD_CAPTURE, captured.map_or(Span::NONE, |variable| variable.span), message);
    }
}

/// Objects of which a stage has at most one, or only one kind.
fn single_objects(unit: &Unit, problems: &mut Problems) {
    type Test = fn(&Unit, &Variable) -> bool;
    let rows: [(Test, &str); 4] = [
        (is_sole_push_constant, "`push_constant` block"),
        (|unit, it| unit.layout(it.qualifiers).has(LayoutFlags::SHADER_RECORD), "shader record block"),
        (|_, it| it.qualifiers.storage == Storage::TaskPayloadShared, "`taskPayloadSharedEXT` variable"),
        (|unit, it| it.qualifiers.has(Flags::PER_TASK) && unit.types.is_block(it.ty), "`taskNV` block"),
    ];
    for (is_one, what) in rows {
        let mut all = globals(unit).filter(|variable| is_one(unit, variable) && is_user(unit, variable));

        if let (Some(first), Some(second)) = (all.next(), all.next()) {
            let message = format!("a stage can have only one {what}");
            problems.error(unit, code::EXCLUSIVE, second.span, message).other(unit, first.span, "the first one");
        }
    }
    let shared = |in_block| {
        globals(unit).find(|variable| {
            variable.qualifiers.storage == Storage::Shared && unit.types.is_block(variable.ty) == in_block
        })
    };
    if let Some(block) = shared(true)
        && let Some(loose) = shared(false)
    {
        let message = "a stage with a `shared` block cannot have `shared` variables outside of blocks";
        problems.error(unit, code::EXCLUSIVE, loose.span, message).other(unit, block.span, "the block");
    }
}

fn is_sole_push_constant(unit: &Unit, variable: &Variable) -> bool {
    unit.layout(variable.qualifiers).has(LayoutFlags::PUSH_CONSTANT)
        && !unit.dialect.has(Extension::NV_push_constant_bank)
}

fn is_user(unit: &Unit, variable: &Variable) -> bool {
    !crate::object::is_built_in(unit, variable)
}

/// Where a built-in variable, or a member of a nameless built-in block, is first used.
fn use_of(unit: &Unit, name: &str) -> Option<Span> {
    use glasswing_tree::NodeKind::{Member, Symbol};
    let name = unit.names.get(name)?;
    let names_it = |node: &&glasswing_tree::Node| match node.kind {
        Symbol(variable) => unit.variables[variable].name == name,
        Member { base, index } => {
            unit.root_variable(base).is_some_and(|variable| unit.variables[variable].is_anonymous)
                && unit.types.as_struct(unit[base].ty).is_some_and(|block| block.members[index as usize].name == name)
        }
        _ => false,
    };
    unit.nodes.values().find(names_it).map(|node| node.span)
}

/// The outputs of old versions that cannot be used along with their successors.
fn exclusive_outputs(unit: &Unit, problems: &mut Problems) {
    const PAIRS: [(&str, &str); 3] =
        [("gl_ClipVertex", "gl_ClipDistance"), ("gl_ClipVertex", "gl_CullDistance"), ("gl_FragColor", "gl_FragData")];
    for (one, other) in PAIRS {
        if let Some(first) = use_of(unit, one)
            && let Some(second) = use_of(unit, other)
        {
            let message = format!("a stage cannot use both `{one}` and `{other}`");
            problems.error(unit, code::EXCLUSIVE, second, message).other(unit, first, format!("`{one}` is used here"));
        }
    }
    let is_own = |variable: &&Variable| variable.qualifiers.storage == Storage::Out && is_user(unit, variable);
    let Some(own) = globals(unit).filter(is_own).find(|variable| variable.is_used) else { return };
    for name in ["gl_FragColor", "gl_FragData"] {
        if let Some(span) = use_of(unit, name) {
            let message = format!("a stage that uses outputs of its own cannot use `{name}`");
            problems.error(unit, code::EXCLUSIVE, span, message).other(unit, own.span, "an output of its own");
        }
    }
}

fn output_locations(unit: &Unit, problems: &mut Problems) {
    let outputs =
        || globals(unit).filter(|variable| variable.qualifiers.storage == Storage::Out && is_user(unit, variable));
    if outputs().count() > 1
        && let Some(output) = outputs().find(|variable| unit.layout(variable.qualifiers).location.is_none())
    {
        let message = "in ESSL, each fragment output needs a `location` when there are several";
        problems.error(unit, code::NEEDS_LOCATION, output.span, message);
    }
}
