//! The names that HLSL itself declares, for an editor to offer and to describe.

use crate::intrinsics::table::{self, Row};
use crate::names::standard;
use crate::{Class, Texture};

pub const KEYWORDS: &str = "break case cbuffer centroid class column_major const continue default discard do else enum \
    export false for globallycoherent groupshared if in indices inline inout line lineadj linear namespace \
    nointerpolation noperspective operator out packoffset payload point precise primitives register return row_major \
    sample sizeof snorm static static_assert struct switch tbuffer template this triangle triangleadj true typedef \
    typename uniform unorm using vertices void while";

/// Those of all built-in types together.
const METHODS: &str = "GetDimensions Load IncrementCounter DecrementCounter Append Consume RestartStrip Get SubpassLoad \
    GetSamplePosition CalculateLevelOfDetail CalculateLevelOfDetailUnclamped Sample SampleBias SampleLevel SampleGrad \
    SampleCmp SampleCmpBias SampleCmpLevel SampleCmpLevelZero SampleCmpGrad Gather GatherRed GatherGreen GatherBlue \
    GatherAlpha GatherCmp GatherCmpRed GatherCmpGreen GatherCmpBlue GatherCmpAlpha Load2 Load3 Load4 Store Store2 Store3 \
    Store4 InterlockedAdd InterlockedAnd InterlockedOr InterlockedXor InterlockedExchange InterlockedMax InterlockedMin \
    InterlockedCompareExchange InterlockedCompareStore InterlockedAdd64 InterlockedAnd64 InterlockedOr64 \
    InterlockedXor64 InterlockedExchange64 InterlockedMax64 InterlockedMin64 InterlockedCompareExchange64 \
    InterlockedCompareStore64 InterlockedExchangeFloat InterlockedCompareExchangeFloatBitwise \
    InterlockedCompareStoreFloatBitwise TraceRayInline Proceed CandidateProceduralPrimitiveNonOpaque \
    CandidateTriangleFrontFace CommittedTriangleFrontFace Abort CommitNonOpaqueTriangleHit CommitProceduralPrimitiveHit \
    RayFlags CandidateType CommittedStatus CandidateInstanceIndex CandidateInstanceID CandidateGeometryIndex \
    CandidatePrimitiveIndex CommittedInstanceIndex CommittedInstanceID CommittedGeometryIndex CommittedPrimitiveIndex \
    CandidateInstanceContributionToHitGroupIndex CommittedInstanceContributionToHitGroupIndex RayTMin \
    CandidateTriangleRayT CommittedRayT WorldRayOrigin CandidateObjectRayOrigin CommittedObjectRayOrigin \
    WorldRayDirection CandidateObjectRayDirection CommittedObjectRayDirection CandidateObjectToWorld3x4 \
    CandidateWorldToObject3x4 CommittedObjectToWorld3x4 CommittedWorldToObject3x4 CandidateObjectToWorld4x3 \
    CandidateWorldToObject4x3 CommittedObjectToWorld4x3 CommittedWorldToObject4x3 CandidateTriangleBarycentrics \
    CommittedTriangleBarycentrics";

/// The intrinsics whose rows have no signature, as they have a rule of their own.
const SPECIAL_SIGNATURES: [(&str, &str); 5] = [
    ("mul", "Product mul(Left, Right)"),
    ("transpose", "Transposed transpose(Matrix)"),
    ("select", "T select(boolN, T, T)"),
    ("vk::static_pointer_cast", "vk::BufferPointer<T> vk::static_pointer_cast(vk::BufferPointer<U>)"),
    ("vk::reinterpret_pointer_cast", "vk::BufferPointer<T> vk::reinterpret_pointer_cast(vk::BufferPointer<U>)"),
];

/// Some begin with `vk::`.
pub fn functions() -> &'static [&'static str] {
    table::FUNCTION_NAMES
}

/// Some begin with `vk::`.
pub fn types() -> Vec<String> {
    let shapes = ["", "2", "3", "4", "2x2", "2x3", "2x4", "3x2", "3x3", "3x4", "4x2", "4x3", "4x4"];
    let numbers = standard::scalar_names().flat_map(|scalar| shapes.map(|shape| format!("{scalar}{shape}")));
    let others = ["vector", "matrix", "RayDesc", "BuiltInTriangleIntersectionAttributes"].map(str::to_owned);
    numbers.chain(Class::all_names()).chain(others).collect()
}

pub fn constants() -> impl Iterator<Item = &'static str> {
    standard::CONSTANT_NAMES.iter().copied().chain(["ResourceDescriptorHeap", "SamplerDescriptorHeap"])
}

/// `T` stands for any scalar, vector or matrix that the function takes, and `N` for its size.
pub fn function_signatures(name: &str) -> Vec<String> {
    match SPECIAL_SIGNATURES.iter().find(|row| row.0 == name) {
        Some(row) => vec![row.1.to_owned()],
        None => table::function(name).map_or_else(Vec::new, |row| signatures(row, None)),
    }
}

/// A built-in type, read from a name such as `Texture2D<float4>`.
#[derive(Clone, Copy)]
struct Owner<'a> {
    class: Class,
    element: &'a str,
}

impl Owner<'_> {
    fn of(type_name: &str) -> Option<Owner<'_>> {
        let (name, arguments) =
            type_name.strip_suffix('>').and_then(|text| text.split_once('<')).unwrap_or((type_name, "uint"));
        let element = if arguments.contains('<') { arguments } else { arguments.split(',').next()? };
        Some(Owner {
            class: name.strip_prefix("vk::").map_or(Class::from_name(name), Class::from_vulkan_name)?,
            element,
        })
    }

    fn texture(self) -> Option<Texture> {
        if let Class::Texture(texture) = self.class { Some(texture) } else { None }
    }

    fn method(self, name: &str) -> Option<Row> {
        table::method(self.class, name, true).filter(|row| !row.signatures.is_empty() || name == "GetDimensions")
    }
}

/// The methods of a built-in type, by its name with its arguments.
pub fn methods(type_name: &str) -> Vec<&'static str> {
    let owner = Owner::of(type_name);
    METHODS.split(' ').filter(|name| owner.and_then(|owner| owner.method(name)).is_some()).collect()
}

pub fn method_signatures(type_name: &str, name: &str) -> Vec<String> {
    let Some(owner) = Owner::of(type_name) else { return Vec::new() };
    match (owner.method(name), owner.texture()) {
        (Some(row), Some(texture)) if row.signatures.is_empty() => dimension_signatures(texture),
        (row, _) => row.map_or_else(Vec::new, |row| signatures(row, Some(owner))),
    }
}

fn dimension_signatures(texture: Texture) -> Vec<String> {
    let axes = if texture.dimension == crate::Dimension::Cube { 2 } else { texture.axes() as usize };
    let sizes = ["width", "height", "depth"][..axes].iter().copied();
    let sizes = sizes.chain(texture.is_array.then_some("layers")).chain(texture.is_multisampled.then_some("samples"));
    let list = sizes.map(|size| format!("out uint {size}")).collect::<Vec<_>>().join(", ");
    let with_level = texture.has_levels().then(|| format!("void GetDimensions(uint level, {list}, out uint levels)"));
    [format!("void GetDimensions({list})")].into_iter().chain(with_level).collect()
}

fn signatures(row: Row, owner: Option<Owner<'_>>) -> Vec<String> {
    let takes_offset = owner.and_then(Owner::texture).is_some_and(Texture::takes_offset);
    let spell = |signature: &str| {
        let (result, list) = signature.trim().strip_suffix(')')?.split_once('(')?;
        let all = list.split(',').map(str::trim).filter(|text| !text.is_empty());
        let parameter = |text: &str| {
            let required = text.trim_start_matches('?');
            let notation = required.strip_prefix("out ").unwrap_or(required);
            let spelt = format!("{}{}", &required[..required.len() - notation.len()], spell_type(notation, owner));
            if required.len() < text.len() { format!("[{spelt}]") } else { spelt }
        };
        let list: Vec<_> = all.filter(|text| takes_offset || !text.ends_with("offset")).map(parameter).collect();
        Some(format!("{} {}({})", spell_type(result, owner), row.name, list.join(", ")))
    };
    row.signatures.split('|').filter_map(spell).collect()
}

/// One type in the notation of the table.
fn spell_type(notation: &str, owner: Option<Owner<'_>>) -> String {
    let texture = owner.and_then(Owner::texture);
    let vector =
        |component: &str, size: u32| if size == 1 { component.to_owned() } else { format!("{component}{size}") };
    let element = owner.map_or("T", |owner| owner.element);
    match (notation, notation.split_once('@'), texture) {
        ("T", ..) => element.to_owned(),
        ("t4", ..) => vector(element.trim_end_matches(['1', '2', '3', '4']), 4),
        ("offset", _, Some(texture)) => vector("int", texture.axes()) + " offset",
        (_, Some((component, "a")), Some(texture)) => vector(component, texture.axes()),
        (_, Some((component, part)), Some(texture)) => {
            vector(component, texture.coordinates() + u32::from(part == "l"))
        }
        ("sampler", ..) => "SamplerState".to_owned(),
        ("scene", ..) => "RaytracingAccelerationStructure".to_owned(),
        ("ray", ..) => "RayDesc".to_owned(),
        ("index", ..) => "uint".to_owned(),
        ("memory", ..) => "inout T".to_owned(),
        ("P" | "X" | "any", ..) => "T".to_owned(),
        _ => {
            let (is_letter, is_generic) =
                (notation.starts_with(['S', 'F', 'D', 'N', 'I', 'A']), notation.ends_with(['*', '^', '#']));
            match (is_letter, is_generic) {
                (true, true) => "T".to_owned(),
                (true, false) => {
                    format!("{}{}", if notation.starts_with('I') { "int" } else { "float" }, &notation[1..])
                }
                (false, true) => format!("{}N", &notation[..notation.len() - 1]),
                (false, false) => notation.to_owned(),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_list_has_every_method_of_the_table() {
        let methods = include_str!("intrinsics/table.rs").split_once("pub fn method(").unwrap().1;
        for word in methods.split('"').skip(1).step_by(2).filter(|text| !text.is_empty() && !text.contains('(')) {
            assert!(METHODS.split(' ').any(|listed| listed == word), "{word}");
        }
    }

    #[test]
    fn a_signature_has_the_types_of_its_object() {
        assert_eq!(
            method_signatures("Texture2DArray<half3>", "SampleLevel"),
            ["half3 SampleLevel(SamplerState, float3, float, [int2 offset], [out uint])"]
        );
        assert_eq!(function_signatures("isnan"), ["boolN isnan(T)"]);
        assert!(functions().iter().all(|name| !function_signatures(name).is_empty()));
    }
}
