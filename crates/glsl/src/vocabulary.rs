//! The words that an editor may offer. The tables that give them a meaning decide which exist in a dialect.

use glasswing_base::{Diagnostics, Names, SourceMap};
use glasswing_lang::{Dialect, Limits};
use glasswing_tree::{
    BlendEquation, DepthLayout, ImageFormat, Interlock, Primitive, Spacing, StencilLayout, Type, Unit, Winding,
};

use crate::Options;
use crate::check::Checker;
use crate::keywords::{Keyword, Word, spellings};

/// All that `keywords` knows by name, but for the reserved words.
const KEYWORDS: &str = "if else while do for struct true false switch case default return break continue discard demote \
    terminateInvocation terminateRayEXT ignoreIntersectionEXT precision itu_601 itu_601_full_range itu_709 \
    spirv_instruction spirv_execution_mode spirv_execution_mode_id spirv_type const in out inout uniform buffer shared \
    attribute varying rayPayloadEXT rayPayloadInEXT hitAttributeEXT callableDataEXT callableDataInEXT rayPayloadNV \
    rayPayloadInNV hitAttributeNV callableDataNV callableDataInNV hitObjectAttributeNV hitObjectAttributeEXT \
    taskPayloadSharedEXT tileImageEXT resourceheap samplerheap invariant precise centroid patch sample smooth flat \
    noperspective __explicitInterpAMD pervertexNV pervertexEXT perprimitiveEXT perprimitiveNV perviewNV taskNV coherent \
    restrict readonly writeonly volatile devicecoherent queuefamilycoherent workgroupcoherent subgroupcoherent \
    nonprivate shadercallcoherent nontemporal nonuniformEXT lowp mediump highp layout spirv_by_reference spirv_literal \
    spirv_decorate spirv_decorate_id spirv_decorate_string spirv_storage_class void atomic_uint \
    accelerationStructureNV accelerationStructureEXT rayQueryEXT hitObjectNV hitObjectEXT yuvCscStandardEXT fcoopmatNV \
    icoopmatNV ucoopmatNV coopmat coopvecNV vector tensorARM tensorLayoutNV tensorViewNV sampler samplerShadow \
    samplerExternalOES __samplerExternal2DY2YEXT";

/// The layout qualifiers that no enumeration of the tree lists, as their specifications spell them.
const LAYOUTS: &str = "column_major row_major shared packed std140 std430 scalar push_constant buffer_reference \
    bindless_sampler bindless_image bound_sampler bound_image descriptor_heap buffer_type shaderRecordNV shaderRecordEXT \
    hitObjectShaderRecordNV hitObjectShaderRecordEXT tile_attachmentQCOM passthrough viewport_relative point_mode \
    origin_upper_left pixel_center_integer early_fragment_tests early_and_late_fragment_tests_amd post_depth_coverage \
    non_coherent_color_attachment_readEXT non_coherent_depth_attachment_readEXT non_coherent_stencil_attachment_readEXT \
    non_coherent_attachment_readQCOM override_coverage yuv full_quads quad_derivatives derivative_group_quadsNV \
    derivative_group_linearNV derivative_group_quadsKHR derivative_group_linearKHR primitive_culling location component \
    index set binding offset align constant_id input_attachment_index stream xfb_buffer xfb_offset xfb_stride \
    buffer_reference_align bank member_offset descriptor_stride secondary_view_offset num_views vertices invocations \
    max_vertices max_primitives local_size_x local_size_y local_size_z local_size_x_id local_size_y_id local_size_z_id \
    shading_rate_xQCOM shading_rate_yQCOM shading_rate_zQCOM";

#[derive(Default)]
pub struct Keywords {
    pub types: Vec<String>,
    pub others: Vec<String>,
}

/// The keywords that a shader may use as it stands.
pub fn keywords(dialect: &Dialect) -> Keywords {
    let mut keywords = Keywords::default();
    for text in KEYWORDS.split(' ').map(str::to_owned).chain(spellings()) {
        let Some(Keyword { word, gate, .. }) = Keyword::find(&text) else { continue };
        if dialect.allows(&gate) && word.usage().is_none_or(|usage| dialect.allows(&usage)) {
            let is_type = word.is_type() && word != Word::Struct;
            if is_type { &mut keywords.types } else { &mut keywords.others }.push(text);
        }
    }
    keywords
}

/// Whether the dialect has the keyword of a type. Some built-in functions exist wherever their types could.
pub fn has_type(ty: Type, dialect: &Dialect) -> bool {
    let keyword = match (ty.as_sampler(), ty.component()) {
        (Some(sampler), _) => Keyword::find(&sampler.to_string()),
        (_, Some(scalar)) => Keyword::find(scalar.name()),
        _ => None,
    };
    keyword.is_none_or(|keyword| dialect.allows(&keyword.gate))
}

pub struct LayoutName {
    pub name: &'static str,
    pub takes_value: bool,
}

/// The names that may stand in `layout(...)`.
pub fn layouts(dialect: &Dialect, limits: &Limits) -> Vec<LayoutName> {
    let (mut unit, mut diagnostics) =
        (Unit::new(dialect.clone(), Names::default(), SourceMap::default()), Diagnostics::default());
    let options = Options {
        limits,
        source_entry_point: "",
        entry_point: "",
        auto_bindings: false,
        auto_locations: false,
        debug_declarations: false,
        large_bindings: false,
        indexes: false,
        missing_braces: &[],
    };
    let checker = Checker::new(&mut unit, options, &mut diagnostics);
    let all = (LAYOUTS.split(' ').chain(ImageFormat::names()))
        .chain(Primitive::ALL.iter().map(|value| value.name()))
        .chain(Spacing::ALL.iter().map(|value| value.name()))
        .chain(Winding::ALL.iter().map(|value| value.name()))
        .chain(DepthLayout::ALL.iter().map(|value| value.name()))
        .chain(StencilLayout::ALL.iter().map(|value| value.name()))
        .chain(Interlock::ALL.iter().map(|value| value.name()))
        .chain(BlendEquation::ALL.iter().map(|value| value.name()));
    all.filter_map(|name| {
        Some(LayoutName { name, takes_value: checker.layout_takes_value(&name.to_ascii_lowercase())? })
    })
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The word of each line such as `"word" => ...`.
    fn rows(table: &str) -> impl Iterator<Item = &str> {
        let rows = table.lines().filter(|line| !line.contains("Word::Reserved") && !line.contains("Word::Subroutine"));
        rows.filter_map(|line| Some(line.trim_start().strip_prefix('"')?.split_once("\" => ")?.0))
            .filter(|word| !word.contains(' '))
    }

    #[test]
    fn the_lists_have_every_row_of_the_tables() {
        for word in rows(include_str!("keywords/mod.rs")).chain(rows(include_str!("keywords/types.rs"))) {
            assert!(KEYWORDS.split(' ').any(|listed| listed == word), "{word}");
        }
        for word in rows(include_str!("check/declaration/layout_names.rs")) {
            assert!(LAYOUTS.split(' ').any(|listed| listed.eq_ignore_ascii_case(word)), "{word}");
        }
    }
}
