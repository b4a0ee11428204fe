//! The keywords that name types. Most are spelt by a pattern, so they are taken apart rather than listed.

use glasswing_lang::Extension::{self, *};
use glasswing_lang::Gate;
use glasswing_tree::{Dim, Family, Opaque, Sampler, SamplerKind, Scalar, Type};

use super::{Keyword, NEVER, Word};

pub const REORDER: Gate = Gate::extension(&[EXT_shader_invocation_reorder]).extensions_since(460, NEVER);
pub const REORDER_NV: Gate = Gate::extension(&[NV_shader_invocation_reorder]).extensions_since(460, NEVER);

pub fn find(text: &str) -> Option<Keyword> {
    named(text).or_else(|| numeric(text)).or_else(|| sampler(text))
}

fn named(text: &str) -> Option<Keyword> {
    let opaque = |opaque, gate| Keyword::new(Word::Type(Type::opaque(opaque)), gate);
    let generic = |family, scalar, extensions| Keyword::new(Word::Generic(family, scalar), Gate::extension(extensions));
    let special = |kind, dim, shadow, gate| {
        let sampler = Sampler { shadow, ..Sampler::new(kind, Scalar::Float, dim) };
        Keyword::new(Word::Type(Type::sampler(sampler)), gate)
    };
    let matrix_nv = Family::CooperativeMatrixNv;
    Some(match text {
        "void" => Keyword::new(Word::Type(Type::VOID), Gate::OPEN),
        "atomic_uint" => opaque(Opaque::AtomicUint, Gate::since(420, 310).or_desktop(&[ARB_shader_atomic_counters]))
            .reserved(NEVER, 300),
        "accelerationStructureNV" => opaque(Opaque::AccelerationStructure, Gate::extension(&[NV_ray_tracing])),
        "accelerationStructureEXT" => opaque(
            Opaque::AccelerationStructure,
            Gate::extension(&[EXT_ray_query, EXT_ray_tracing, NV_displacement_micromap]),
        ),
        "rayQueryEXT" => opaque(Opaque::RayQuery, Gate::extension(&[EXT_ray_query]).extensions_since(460, NEVER)),
        "hitObjectNV" => opaque(Opaque::HitObjectNv, REORDER_NV),
        "hitObjectEXT" => opaque(Opaque::HitObjectExt, REORDER),
        "yuvCscStandardEXT" => opaque(Opaque::YuvStandard, Gate::extension(&[EXT_YUV_target])),
        "fcoopmatNV" => generic(matrix_nv, Some(Scalar::Float), &[NV_cooperative_matrix]),
        "icoopmatNV" => generic(matrix_nv, Some(Scalar::Int), &[NV_integer_cooperative_matrix]),
        "ucoopmatNV" => generic(matrix_nv, Some(Scalar::Uint), &[NV_integer_cooperative_matrix]),
        "coopmat" => generic(Family::CooperativeMatrix, None, &[KHR_cooperative_matrix]),
        "coopvecNV" => generic(Family::CooperativeVector, None, &[NV_cooperative_vector]),
        "vector" => generic(Family::LongVector, None, &[EXT_long_vector]),
        "tensorARM" => generic(Family::Tensor, None, &[ARM_tensors]),
        "tensorLayoutNV" => generic(Family::TensorLayout, None, &[NV_cooperative_matrix2]),
        "tensorViewNV" => generic(Family::TensorView, None, &[NV_cooperative_matrix2]),
        "sampler" => special(SamplerKind::Pure, Dim::D2, false, Gate::OPEN.vulkan()),
        "samplerShadow" => special(SamplerKind::Pure, Dim::D2, true, Gate::OPEN.vulkan()),
        "samplerExternalOES" => {
            let gate = Gate::extension(&[OES_EGL_image_external, OES_EGL_image_external_essl3]);
            special(SamplerKind::Combined, Dim::External, false, gate)
        }
        "__samplerExternal2DY2YEXT" => {
            special(SamplerKind::Combined, Dim::Yuv, false, Gate::extension(&[EXT_YUV_target]))
        }
        _ => return None,
    })
}

/// The extensions that bring the explicitly sized names of a scalar type.
fn sized_extensions(scalar: Scalar) -> &'static [Extension] {
    const ALL: Extension = EXT_shader_explicit_arithmetic_types;
    match scalar {
        Scalar::Bool => &[],
        Scalar::Int8 | Scalar::Uint8 => {
            &[EXT_shader_explicit_arithmetic_types_int8, ALL, EXT_shader_8bit_storage, NV_gpu_shader5]
        }
        Scalar::Int16 | Scalar::Uint16 => &[
            EXT_shader_explicit_arithmetic_types_int16,
            ALL,
            EXT_shader_16bit_storage,
            AMD_gpu_shader_int16,
            NV_gpu_shader5,
        ],
        Scalar::Int | Scalar::Uint => &[EXT_shader_explicit_arithmetic_types_int32, ALL, NV_gpu_shader5],
        Scalar::Int64 | Scalar::Uint64 => {
            &[EXT_shader_explicit_arithmetic_types_int64, ALL, ARB_gpu_shader_int64, NV_gpu_shader5]
        }
        Scalar::Float16 => &[
            EXT_shader_explicit_arithmetic_types_float16,
            ALL,
            EXT_shader_16bit_storage,
            AMD_gpu_shader_half_float,
            NV_gpu_shader5,
        ],
        Scalar::Float => &[EXT_shader_explicit_arithmetic_types_float32, ALL, NV_gpu_shader5],
        Scalar::Double => &[EXT_shader_explicit_arithmetic_types_float64, ALL, NV_gpu_shader5],
        Scalar::BFloat16 => &[EXT_bfloat16],
        Scalar::FloatE5M2 => &[EXT_float_e5m2],
        Scalar::FloatE4M3 => &[EXT_float_e4m3],
        Scalar::FloatE2M1 => &[EXT_float_e2m1],
        Scalar::FloatE3M2 => &[EXT_float_e3m2],
        Scalar::FloatE2M3 => &[EXT_float_e2m3],
        Scalar::FloatUE8M0 => &[EXT_float_ue8m0],
        Scalar::FloatMxInt8 => &[EXT_float_mxint8],
    }
}

/// The second, explicitly sized, name and prefix of the 32-bit types and of `double`.
const ALIASES: [(Scalar, &str, &str); 4] = [
    (Scalar::Int, "int32_t", "i32"),
    (Scalar::Uint, "uint32_t", "u32"),
    (Scalar::Float, "float32_t", "f32"),
    (Scalar::Double, "float64_t", "f64"),
];

/// Splits `vec3` or `mat2x4` off the end of a word, as a type of floats.
fn split_shape(text: &str) -> Option<(&str, Type)> {
    let size = |digit: u8| u32::from(digit - b'0');
    let (prefix, shape) = match *text.as_bytes() {
        [ref prefix @ .., b'v', b'e', b'c', n @ b'2'..=b'4'] => (prefix, Type::vector(Scalar::Float, size(n))),
        [ref prefix @ .., b'm', b'a', b't', n @ b'2'..=b'4'] => (prefix, Type::matrix(Scalar::Float, size(n), size(n))),
        [ref prefix @ .., b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4'] => {
            (prefix, Type::matrix(Scalar::Float, size(columns), size(rows)))
        }
        _ => return None,
    };
    Some((&text[..prefix.len()], shape))
}

/// As `strip_prefix`. Every name of a shader comes here, and nearly all differ too soon for a call of `memcmp` to pay.
#[inline]
fn after<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.bytes().zip(prefix.bytes()).all(|(own, wanted)| own == wanted).then(|| text.get(prefix.len()..))?
}

fn numeric(text: &str) -> Option<Keyword> {
    let (stem, shape) = split_shape(text).unwrap_or((text, Type::FLOAT));
    // Most words are the shader's own names, and need no search.
    if shape.is_scalar() && !text.ends_with("_t") && !matches!(text, "bool" | "int" | "uint" | "float" | "double") {
        return None;
    }
    let spells = |name: &str, prefix: &str| {
        let word = if shape.is_scalar() { name } else { prefix };
        stem.len() == word.len() && after(stem, word).is_some()
    };
    let alias = ALIASES.iter().find(|(_, name, prefix)| spells(name, prefix)).map(|&(scalar, ..)| scalar);
    let scalar = alias.or_else(|| Scalar::all().find(|scalar| spells(scalar.name(), scalar.prefix())))?;
    if shape.is_matrix() && (!scalar.is_float() || scalar.is_storage_only()) {
        return None;
    }
    let keyword = |gate| Keyword::new(Word::Type(shape.with_component(scalar)), gate);
    let doubles = Gate::desktop(400).or_desktop(&[ARB_gpu_shader_fp64, ARB_vertex_attrib_64bit, NV_gpu_shader5]);
    Some(match scalar {
        _ if alias.is_some() => keyword(Gate::extension(sized_extensions(scalar))),
        Scalar::Float if text.contains('x') => keyword(Gate::since(120, 300)),
        Scalar::Bool | Scalar::Int | Scalar::Float => keyword(Gate::OPEN),
        Scalar::Uint => keyword(Gate::since(130, 300)),
        Scalar::Double if shape.is_matrix() => keyword(doubles.extensions_since(150, NEVER)).reserved(NEVER, 300),
        Scalar::Double => keyword(doubles.extensions_since(150, NEVER)).reserved(0, 0),
        Scalar::Float16 if shape.is_matrix() => keyword(Gate::extension(&[
            EXT_shader_explicit_arithmetic_types_float16,
            EXT_shader_explicit_arithmetic_types,
            AMD_gpu_shader_half_float,
        ])),
        _ => keyword(Gate::extension(sized_extensions(scalar))),
    })
}

const TEXEL_TYPES: [Scalar; 6] =
    [Scalar::Float, Scalar::Int, Scalar::Uint, Scalar::Float16, Scalar::Int64, Scalar::Uint64];
const KINDS: [(&str, SamplerKind); 5] = [
    ("sampler", SamplerKind::Combined),
    ("texture", SamplerKind::Texture),
    ("image", SamplerKind::Image),
    ("subpassInput", SamplerKind::Subpass),
    ("attachmentEXT", SamplerKind::Attachment),
];
const DIMS: [(&str, Dim); 6] = [
    ("1D", Dim::D1),
    ("2DRect", Dim::Rect),
    ("2D", Dim::D2),
    ("3D", Dim::D3),
    ("Cube", Dim::Cube),
    ("Buffer", Dim::Buffer),
];

/// Every word that the patterns allow, and some that [`find`] then refuses.
pub fn spellings() -> Vec<String> {
    const SHAPES: &str = "vec2 vec3 vec4 mat2 mat3 mat4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4";
    const ENDINGS: [&str; 6] = ["", "MS", "Array", "MSArray", "Shadow", "ArrayShadow"];
    let mut words = Vec::new();
    let scalars = Scalar::all().map(|scalar| (scalar.name(), scalar.prefix()));
    for (name, prefix) in scalars.chain(ALIASES.map(|(_, name, prefix)| (name, prefix))) {
        words.push(name.to_owned());
        words.extend(SHAPES.split(' ').map(|shape| [prefix, shape].concat()));
    }
    for (prefix, (stem, _)) in TEXEL_TYPES.iter().flat_map(|scalar| KINDS.map(|kind| (scalar.prefix(), kind))) {
        let dims = DIMS.iter().map(|&(dim, _)| dim).chain([""]);
        words.extend(dims.flat_map(|dim| ENDINGS.map(|ending| [prefix, stem, dim, ending].concat())));
    }
    words.retain(|word| named(word).is_none());
    words
}

fn split_sampler(text: &str) -> Option<Sampler> {
    let (scalar, kind, mut rest) = TEXEL_TYPES.into_iter().find_map(|scalar| {
        let rest = after(text, scalar.prefix())?;
        KINDS.into_iter().find_map(|(stem, kind)| Some((scalar, kind, after(rest, stem)?)))
    })?;
    let mut take = |part: &str| rest.strip_prefix(part).map(|after| rest = after).is_some();
    let dim = match kind {
        SamplerKind::Subpass | SamplerKind::Attachment => Dim::D2,
        _ => DIMS.into_iter().find(|(part, _)| take(part))?.1,
    };
    let (multisampled, arrayed, shadow) = (take("MS"), take("Array"), take("Shadow"));
    rest.is_empty().then_some(Sampler { multisampled, arrayed, shadow, ..Sampler::new(kind, scalar, dim) })
}

fn exists(sampler: Sampler) -> bool {
    let Sampler { kind, scalar, dim, arrayed, shadow, multisampled, .. } = sampler;
    let is_attachment = matches!(kind, SamplerKind::Subpass | SamplerKind::Attachment);
    let can_compare = kind == SamplerKind::Combined && scalar.is_float() && !matches!(dim, Dim::D3 | Dim::Buffer);
    (!shadow || (can_compare && !multisampled))
        && (!arrayed || (matches!(dim, Dim::D1 | Dim::D2 | Dim::Cube) && !is_attachment))
        && (!multisampled || (dim == Dim::D2 && kind != SamplerKind::Attachment))
        && (scalar.bits() != 64 || kind == SamplerKind::Image)
}

const BUFFERS: &[Extension] = &[EXT_texture_buffer, OES_texture_buffer];
const CUBE_ARRAYS: &[Extension] = &[EXT_texture_cube_map_array, OES_texture_cube_map_array];

fn sampler(text: &str) -> Option<Keyword> {
    let sampler = split_sampler(text).filter(|&sampler| exists(sampler))?;
    let word = Word::Type(Type::sampler(sampler));
    let keyword = |gate| Keyword::new(word, gate);
    let half_floats = Gate::extension(&[AMD_gpu_shader_half_float_fetch]);
    Some(match (sampler.kind, sampler.scalar) {
        (SamplerKind::Texture | SamplerKind::Subpass, Scalar::Float16) => keyword(half_floats.vulkan()),
        (_, Scalar::Float16) => keyword(half_floats),
        (_, Scalar::Int64 | Scalar::Uint64) => keyword(Gate::extension(&[EXT_shader_image_int64])),
        (SamplerKind::Attachment, _) => keyword(Gate::extension(&[EXT_shader_tile_image])),
        (SamplerKind::Combined, _) => combined_sampler(sampler),
        (SamplerKind::Image, _) => image(sampler),
        _ => keyword(Gate::OPEN.vulkan()),
    })
}

fn combined_sampler(sampler: Sampler) -> Keyword {
    let keyword = |gate| Keyword::new(Word::Type(Type::sampler(sampler)), gate);
    let is_float = sampler.scalar == Scalar::Float;
    let multisample = |es| Gate::since(150, es).or_desktop(&[ARB_texture_multisample]).extensions_since(140, 0);
    match (sampler.dim, sampler.arrayed) {
        (_, false) if sampler.multisampled => keyword(multisample(310)).reserved(NEVER, 300),
        (_, true) if sampler.multisampled => {
            keyword(multisample(320).or_es(&[OES_texture_storage_multisample_2d_array])).reserved(NEVER, 300)
        }
        (Dim::Cube, true) => {
            let gate = Gate::since(400, 320).or_desktop(&[ARB_texture_cube_map_array, ARB_gpu_shader5, NV_gpu_shader5]);
            keyword(gate.or_es(CUBE_ARRAYS)).reserved(0, 0)
        }
        (Dim::Buffer, _) => {
            keyword(Gate::since(if is_float { 130 } else { 140 }, 320).or_es(BUFFERS)).reserved(NEVER, 300)
        }
        (Dim::Rect, _) if is_float => keyword(Gate::desktop(140).or_desktop(&[ARB_texture_rectangle])).reserved(0, 0),
        (Dim::Rect, _) => keyword(Gate::desktop(140)).reserved(NEVER, 300),
        (Dim::D1, false) if is_float => keyword(Gate::desktop(0)).reserved(0, 0),
        (Dim::D1, true) if is_float => {
            keyword(Gate::desktop(130).or_desktop(&[EXT_texture_array])).reserved(NEVER, 300)
        }
        (Dim::D1, _) => keyword(Gate::desktop(130)).reserved(NEVER, 300),
        (Dim::D2, true) if is_float => keyword(Gate::since(130, 300).or_desktop(&[EXT_texture_array])),
        (Dim::D3, _) if is_float => keyword(Gate::since(0, 300).or_es(&[OES_texture_3D])).reserved(0, 0),
        (Dim::D2, false) if sampler.shadow => keyword(Gate::since(0, 300).or_es(&[EXT_shadow_samplers])).reserved(0, 0),
        (Dim::D2 | Dim::Cube, false) if is_float && !sampler.shadow => keyword(Gate::OPEN).reserved(0, 0),
        _ => keyword(Gate::since(130, 300)),
    }
}

fn image(sampler: Sampler) -> Keyword {
    let keyword = |gate| Keyword::new(Word::Type(Type::sampler(sampler)), gate);
    let since = |es| Gate::since(420, es).or_desktop(&[ARB_shader_image_load_store]);
    match (sampler.dim, sampler.arrayed) {
        _ if sampler.multisampled => keyword(since(NEVER)).reserved(NEVER, 310),
        (Dim::Cube, true) => keyword(since(320).or_es(CUBE_ARRAYS)).reserved(NEVER, 310),
        (Dim::Buffer, _) => keyword(since(320).or_es(BUFFERS)).reserved(130, 300),
        (Dim::D1 | Dim::Rect, _) => keyword(since(NEVER)).reserved(130, 300),
        _ => keyword(since(310)).reserved(130, 300),
    }
}
