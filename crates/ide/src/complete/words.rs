//! The words that the language itself has.

use glasswing_driver::hlsl::vocabulary as hlsl;
use glasswing_glsl::vocabulary as glsl;

use super::{Completion, listed};
use crate::Class;
use crate::unit::Unit;

/// The system values, the usual names of other inputs and outputs, and what else may follow a `:`.
const SEMANTICS: &str = "SV_Position SV_Target SV_Target0 SV_Target1 SV_Target2 SV_Target3 SV_Target4 SV_Target5 \
    SV_Target6 SV_Target7 SV_ClipDistance SV_CullDistance SV_VertexID SV_InstanceID SV_ViewID SV_ViewportArrayIndex \
    SV_RenderTargetArrayIndex SV_PrimitiveID SV_OutputControlPointID SV_GSInstanceID SV_TessFactor SV_InsideTessFactor \
    SV_DomainLocation SV_IsFrontFace SV_SampleIndex SV_Coverage SV_Depth SV_DepthGreaterEqual SV_DepthLessEqual \
    SV_StencilRef SV_DispatchThreadID SV_GroupThreadID SV_GroupIndex SV_GroupID SV_Barycentrics SV_ShadingRate \
    SV_CullPrimitive SV_StartVertexLocation SV_StartInstanceLocation SV_InnerCoverage POSITION NORMAL TANGENT BINORMAL \
    COLOR TEXCOORD BLENDINDICES BLENDWEIGHT PSIZE register packoffset";

const VULKAN_ATTRIBUTES: &str = "binding counter_binding location index push_constant constant_id builtin offset \
    input_attachment_index combinedImageSampler image_format shader_record_ext post_depth_coverage";

/// The keywords, types, functions and variables that the shader's version, stage and extensions have.
pub(crate) fn built_ins(unit: &Unit) -> Vec<Completion> {
    fn all<T: Into<String>>(words: impl IntoIterator<Item = T>, class: Class) -> impl Iterator<Item = Completion> {
        words.into_iter().map(move |word| Completion::word(word, class))
    }
    if unit.dialect.is_hlsl() {
        let items = (listed(hlsl::KEYWORDS, Class::Keyword).chain(all(hlsl::types(), Class::Type)))
            .chain(all(hlsl::functions().iter().copied(), Class::Function))
            .chain(all(hlsl::constants(), Class::Constant))
            .chain(listed("vk", Class::Namespace));
        return items.filter(|item| !item.label.contains("::")).collect();
    }
    let keywords = glsl::keywords(&unit.dialect);
    let enabled = glasswing_builtins::enabled(&unit.dialect, &|ty| glsl::has_type(ty, &unit.dialect));
    let items = all(keywords.others, Class::Keyword).chain(all(keywords.types, Class::Type));
    items.chain(all(enabled.functions, Class::Function)).chain(all(enabled.variables, Class::Global)).collect()
}

/// What may follow `vk::`.
pub fn vulkan_names() -> Vec<Completion> {
    let named = |name: &str, class| name.strip_prefix("vk::").map(|name| Completion::word(name, class));
    let functions = hlsl::functions().iter().filter_map(|name| named(name, Class::Function));
    let types = hlsl::types().into_iter().filter_map(|name| named(&name, Class::Type));
    functions.chain(types).chain(listed(VULKAN_ATTRIBUTES, Class::Keyword)).collect()
}

pub fn layouts(unit: &Unit) -> Vec<Completion> {
    let item = |layout: glsl::LayoutName| Completion {
        detail: if layout.takes_value { format!("{} = N", layout.name) } else { String::new() },
        ..Completion::word(layout.name, Class::Keyword)
    };
    glsl::layouts(&unit.dialect, &unit.recipe.settings.link.limits).into_iter().map(item).collect()
}

pub fn semantics() -> Vec<Completion> {
    listed(SEMANTICS, Class::Keyword).collect()
}
