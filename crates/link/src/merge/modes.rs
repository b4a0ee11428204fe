//! Merges what units say of their stage as a whole.

use glasswing_base::Span;
use glasswing_tree::{ModeFlags, XfbBuffer};

use super::Importer;
use crate::{Problems, code};

/// Takes the other's value where there is none. Gives whether the two contradict each other.
fn join<T: Copy + PartialEq>(own: &mut Option<T>, other: Option<T>) -> bool {
    other.is_some_and(|other| *own.get_or_insert(other) != other)
}

fn join_all(own: &mut [Option<u32>; 3], other: [Option<u32>; 3]) -> bool {
    own.iter_mut().zip(other).filter(|(_, other)| other.is_some()).any(|(own, other)| join(own, other))
}

pub(super) fn merge(importer: &mut Importer<'_>, problems: &mut Problems) {
    let other = &importer.from.modes;
    let spirv_modes: Vec<_> = other.spirv_modes.iter().map(|mode| importer.enumerant(mode)).collect();
    let extensions: Vec<_> = other.spirv_requirements.extensions.iter().map(|&name| importer.name(name)).collect();
    let opacity_micromap = other.opacity_micromap.map(|node| importer.node(node));
    let own = &mut importer.into.modes;
    let coordinates = ModeFlags::ORIGIN_UPPER_LEFT | ModeFlags::PIXEL_CENTER_INTEGER;
    let both_redeclare = (own.flags & other.flags).contains(ModeFlags::FRAG_COORD_REDECLARED);
    own.xfb_buffers.resize_with(own.xfb_buffers.len().max(other.xfb_buffers.len()), XfbBuffer::default);
    let mut strides_differ = false;
    for (own, other) in own.xfb_buffers.iter_mut().zip(&other.xfb_buffers) {
        strides_differ |= join(&mut own.stride, other.stride);
        (own.used, own.alignment) = (own.used.max(other.used), own.alignment.max(other.alignment));
        own.ranges.extend_from_slice(&other.ranges);
    }
    let contradictions = [
        (join_all(&mut own.local_size, other.local_size), "`local_size`"),
        (join_all(&mut own.local_size_ids, other.local_size_ids), "`local_size_id`"),
        (join_all(&mut own.tile_shading_rate, other.tile_shading_rate), "`shading_rate`"),
        (join(&mut own.input_primitive, other.input_primitive), "the input primitive"),
        (join(&mut own.output_primitive, other.output_primitive), "the output primitive"),
        (join(&mut own.vertices, other.vertices), "the number of output vertices"),
        (join(&mut own.max_primitives, other.max_primitives), "`max_primitives`"),
        (join(&mut own.invocations, other.invocations), "`invocations`"),
        (join(&mut own.spacing, other.spacing), "the vertex spacing"),
        (join(&mut own.winding, other.winding), "the order of a triangle's vertices"),
        (join(&mut own.depth, other.depth), "the layout of `gl_FragDepth`"),
        (join(&mut own.stencil, other.stencil), "the layout of the stencil reference"),
        (join(&mut own.interlock, other.interlock), "the interlock order"),
        (join(&mut own.views, other.views), "`num_views`"),
        (both_redeclare && own.flags & coordinates != other.flags & coordinates, "the layout of `gl_FragCoord`"),
        (strides_differ, "`xfb_stride`"),
    ];
    own.flags |= other.flags;
    own.blend_equations |= other.blend_equations;
    own.opacity_micromap = own.opacity_micromap.or(opacity_micromap);
    own.spirv_modes.extend(spirv_modes);
    own.spirv_requirements.extensions.extend(extensions);
    own.spirv_requirements.capabilities.extend_from_slice(&other.spirv_requirements.capabilities);
    for (_, what) in contradictions.iter().filter(|(holds, _)| *holds) {
        let message = format!("`{}` and a unit before it disagree on {what}", super::file_name(importer.from));
        problems.error(importer.into, code::CONTRADICTION, Span::NONE, message);
    }
}
