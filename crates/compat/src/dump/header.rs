//! The lines before the tree: the version, the extensions and the stage's modes.

use glasswing_lang::Stage;

use super::put;
use glasswing_tree::{BlendEquation, ModeFlags, Modes, Primitive, Spacing, Unit, Winding};

const COMMON_FLAGS: [(ModeFlags, &str); 3] = [
    (ModeFlags::XFB, "in xfb mode"),
    (ModeFlags::SUBGROUP_UNIFORM_CONTROL_FLOW, "subgroup_uniform_control_flow"),
    (ModeFlags::MAXIMAL_RECONVERGENCE, "maximally_reconverges"),
];

const FRAGMENT_FLAGS: [(ModeFlags, &str); 8] = [
    (ModeFlags::PIXEL_CENTER_INTEGER, "gl_FragCoord pixel center is integer"),
    (ModeFlags::ORIGIN_UPPER_LEFT, "gl_FragCoord origin is upper left"),
    (ModeFlags::EARLY_FRAGMENT_TESTS, "using early_fragment_tests"),
    (ModeFlags::POST_DEPTH_COVERAGE, "using post_depth_coverage"),
    (ModeFlags::NON_COHERENT_COLOR_READ, "using non_coherent_color_attachment_readEXT"),
    (ModeFlags::NON_COHERENT_DEPTH_READ, "using non_coherent_depth_attachment_readEXT"),
    (ModeFlags::NON_COHERENT_STENCIL_READ, "using non_coherent_stencil_attachment_readEXT"),
    (ModeFlags::NON_COHERENT_TILE_READ, "using non_coherent_attachment_readQCOM"),
];

pub(super) fn write_header(unit: &Unit, out: &mut String) {
    put!(out, "Shader version: {}\n", unit.dialect.version);
    let mut requested: Vec<_> = unit.dialect.extensions.requested().iter().map(|extension| extension.name()).collect();
    requested.sort_unstable();
    for name in requested {
        put!(out, "Requested {name}\n");
    }
    let modes = &unit.modes;
    write_flags(modes, &COMMON_FLAGS, out);
    let input = modes.input_primitive.map_or("none", Primitive::name);
    let output = modes.output_primitive.map_or("none", Primitive::name);
    let vertices = or_unset(modes.vertices);
    match unit.dialect.stage {
        Stage::TessControl => {
            put!(out, "vertices = {vertices}\n");
            let given = [
                ("input primitive", modes.input_primitive.map(Primitive::name)),
                ("vertex spacing", modes.spacing.map(Spacing::name)),
                ("triangle order", modes.winding.map(Winding::name)),
            ];
            for (what, name) in given {
                name.inspect(|name| put!(out, "{what} = {name}\n"));
            }
        }
        Stage::TessEvaluation => {
            put!(out, "input primitive = {input}\nvertex spacing = {}\n", modes.spacing.map_or("none", Spacing::name));
            put!(out, "triangle order = {}\n", modes.winding.map_or("none", Winding::name));
            write_flags(modes, &[(ModeFlags::POINT_MODE, "using point mode")], out);
        }
        Stage::Geometry => {
            put!(out, "invocations = {}\nmax_vertices = {vertices}\n", or_unset(modes.invocations));
            put!(out, "input primitive = {input}\noutput primitive = {output}\n");
        }
        Stage::Fragment => write_fragment_modes(modes, out),
        Stage::Mesh => {
            put!(out, "max_vertices = {vertices}\nmax_primitives = {}\n", or_unset(modes.max_primitives));
            put!(out, "output primitive = {output}\n");
            write_work_group(modes, out);
        }
        Stage::Compute | Stage::Task => write_work_group(modes, out),
        _ => {}
    }
}

fn or_unset(value: Option<u32>) -> i64 {
    value.map_or(-1, i64::from)
}

fn write_flags(modes: &Modes, lines: &[(ModeFlags, &str)], out: &mut String) {
    for (_, line) in lines.iter().filter(|(flag, _)| modes.has(*flag)) {
        put!(out, "{line}\n");
    }
}

fn write_fragment_modes(modes: &Modes, out: &mut String) {
    write_flags(modes, &FRAGMENT_FLAGS, out);
    if let Some(depth) = modes.depth {
        put!(out, "using {}\n", depth.name());
    }
    if modes.blend_equations != 0 {
        out.push_str("using");
        for equation in BlendEquation::ALL.iter().filter(|&&equation| modes.blend_equations >> equation as u32 & 1 != 0)
        {
            put!(out, " {}", equation.name());
        }
        out.push('\n');
    }
    if let Some(interlock) = modes.interlock {
        put!(out, "interlock ordering = {}\n", interlock.name());
    }
}

fn write_work_group(modes: &Modes, out: &mut String) {
    let [x, y, z] = modes.local_size.map(|size| size.unwrap_or(1));
    put!(out, "local_size = ({x}, {y}, {z})\n");
    if modes.local_size_ids != [None; 3] {
        let [x, y, z] = modes.local_size_ids.map(or_unset);
        put!(out, "local_size ids = ({x}, {y}, {z})\n");
    }
    write_flags(modes, &FRAGMENT_FLAGS[7..], out);
    if modes.tile_shading_rate != [None; 3] {
        let [x, y, z] = modes.tile_shading_rate.map(|rate| rate.unwrap_or(0));
        put!(out, "shading_rateQCOM = ({x}, {y}, {z})\n");
    }
}
