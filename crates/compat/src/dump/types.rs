//! A type with its qualifiers, as the dump spells it: `layout( location=0) smooth in highp 2-component vector of float`.

use super::put;
use glasswing_tree::{
    Dim, Family, Flags, Layout, LayoutFlags, MatrixOrder, NodeId, NodeKind, Opaque, OperandForm, Packing, Precision,
    Qualifiers, Sampler, SamplerKind, Size, SpirvEnumerant, Storage, Type, TypeKind, Unit, Value,
};

/// Structures that hold each other twice over would spell out to any length.
const MAX_LENGTH: usize = 1 << 20;

const FLAG_NAMES: [(Flags, &str); 31] = [
    (Flags::INVARIANT, "invariant"),
    (Flags::NO_CONTRACTION, "noContraction"),
    (Flags::CENTROID, "centroid"),
    (Flags::SMOOTH, "smooth"),
    (Flags::FLAT, "flat"),
    (Flags::NO_PERSPECTIVE, "noperspective"),
    (Flags::EXPLICIT_INTERPOLATION, "__explicitInterpAMD"),
    (Flags::PER_VERTEX_NV, "pervertexNV"),
    (Flags::PER_VERTEX_EXT, "pervertexEXT"),
    (Flags::PER_PRIMITIVE, "perprimitiveNV"),
    (Flags::PER_VIEW, "perviewNV"),
    (Flags::PER_TASK, "taskNV"),
    (Flags::PATCH, "patch"),
    (Flags::SAMPLE, "sample"),
    (Flags::COHERENT, "coherent"),
    (Flags::DEVICE_COHERENT, "devicecoherent"),
    (Flags::QUEUE_FAMILY_COHERENT, "queuefamilycoherent"),
    (Flags::WORKGROUP_COHERENT, "workgroupcoherent"),
    (Flags::SUBGROUP_COHERENT, "subgroupcoherent"),
    (Flags::SHADER_CALL_COHERENT, "shadercallcoherent"),
    (Flags::NON_PRIVATE, "nonprivate"),
    (Flags::VOLATILE, "volatile"),
    (Flags::NON_TEMPORAL, "nontemporal"),
    (Flags::RESTRICT, "restrict"),
    (Flags::READ_ONLY, "readonly"),
    (Flags::WRITE_ONLY, "writeonly"),
    (Flags::SPECIALIZATION, "specialization-constant"),
    (Flags::NON_UNIFORM, "nonuniform"),
    (Flags::NULL_INITIALIZED, "null-init"),
    (Flags::SPIRV_BY_REFERENCE, "spirv_by_reference"),
    (Flags::SPIRV_LITERAL, "spirv_literal"),
];

/// Appends the text between the parentheses that follow a node in the dump.
pub fn append_type(unit: &Unit, ty: Type, qualifiers: Qualifiers, out: &mut String) {
    write_type(unit, ty, qualifiers, out.len() + MAX_LENGTH, out);
}

pub(super) fn precision_name(precision: Precision) -> &'static str {
    ["", "lowp", "mediump", "highp"][precision as usize]
}

fn write_type(unit: &Unit, ty: Type, qualifiers: Qualifiers, limit: usize, out: &mut String) {
    write_qualifiers(unit, qualifiers, out);
    for (depth, size) in unit.types.sizes(ty).enumerate() {
        match size {
            Size::Open(slot) if unit.types.slots[slot].indexed_dynamically => out.push_str(" runtime-sized array of"),
            Size::Open(slot) if depth > 0 => match unit.types.slots[slot].used {
                0 => out.push_str(" unsized-element array of"),
                used => put!(out, " {used}-element array of"),
            },
            Size::Open(slot) => put!(out, " unsized {}-element array of", unit.types.slots[slot].used.max(1)),
            _ => put!(out, " {}-element array of", size.value().unwrap_or(0)),
        }
    }
    let mut inner = unit.types.innermost(ty);
    let mut own_name = None;
    if let Some(parametric) = unit.types.as_parametric(inner) {
        let family = match parametric.family {
            Family::CooperativeMatrix => " coopmat",
            Family::CooperativeVector => " coopvecNV",
            Family::LongVector => " vector",
            Family::TensorLayout => " tensorLayoutNV",
            Family::TensorView => " tensorViewNV",
            Family::CooperativeMatrixNv | Family::Tensor => "",
        };
        let sizes: Vec<_> = parametric.parameters.iter().map(|size| size.value().unwrap_or(0).to_string()).collect();
        put!(out, "{family}<{}>", sizes.join(", "));
        inner = parametric.component;
        own_name = (inner == Type::VOID).then_some(family);
    }
    if qualifiers.precision != Precision::None {
        put!(out, " {}", precision_name(qualifiers.precision));
    }
    match own_name {
        Some(name) => out.push_str(name),
        None => write_base(unit, inner, out),
    }
    if let Some(built_in) = qualifiers.built_in {
        put!(out, " {}", built_in.dump_name());
    }
    if let Some(definition) = unit.types.as_struct(inner) {
        out.push('{');
        for (index, member) in definition.members.iter().filter(|it| !it.qualifiers.has(Flags::HIDDEN)).enumerate() {
            if out.len() < limit {
                out.push_str(if index == 0 { "" } else { ", " });
                write_type(unit, member.ty, member.qualifiers, limit, out);
                put!(out, " {}", &unit.names[member.name]);
            }
        }
        out.push('}');
    }
}

fn write_base(unit: &Unit, ty: Type, out: &mut String) {
    let name = match unit.types.kind(ty) {
        TypeKind::Scalar(scalar) => scalar.name(),
        TypeKind::Vector(scalar, size) => return put!(out, " {size}-component vector of {}", scalar.name()),
        TypeKind::Matrix { scalar, columns, rows } => {
            return put!(out, " {columns}X{rows} matrix of {}", scalar.name());
        }
        TypeKind::Sampler(Sampler { kind: SamplerKind::Pure, .. }) => "sampler",
        TypeKind::Sampler(Sampler { dim: Dim::Yuv, .. }) => "__samplerExternal2DY2YEXT",
        TypeKind::Sampler(sampler) => return put!(out, " {sampler}"),
        TypeKind::Void => "void",
        TypeKind::Struct(id) if unit.types.structs[id].is_block => "block",
        TypeKind::Struct(_) => "structure",
        TypeKind::Reference(_) => "reference",
        TypeKind::Pointer(_) => "pointer",
        TypeKind::Spirv(_) => "spirv_type",
        TypeKind::Opaque(Opaque::AtomicUint) => "atomic_uint",
        TypeKind::Opaque(Opaque::AccelerationStructure) => "accelerationStructureNV",
        TypeKind::Opaque(Opaque::RayQuery) => "rayQueryEXT",
        TypeKind::Opaque(Opaque::String) => "string",
        TypeKind::Opaque(Opaque::YuvStandard) => "yuvCscStandardEXT",
        _ => "unknown type",
    };
    put!(out, " {name}");
}

fn write_qualifiers(unit: &Unit, qualifiers: Qualifiers, out: &mut String) {
    let layout = unit.layout(qualifiers);
    if let Some(id) = layout.spirv_decorations {
        let mut decorations: Vec<_> = unit.spirv_decorations[id].iter().collect();
        decorations.sort_by_key(|decoration| (decoration.form, decoration.number));
        decorations.into_iter().for_each(|decoration| write_spirv_decoration(unit, decoration, out));
    }
    if shows_layout(layout) {
        write_layout(unit, layout, out);
    }
    for (_, name) in FLAG_NAMES.iter().filter(|row| qualifiers.has(row.0)) {
        put!(out, " {name}");
    }
    let own_name = qualifiers.built_in.filter(|_| qualifiers.has(Flags::OWN_STORAGE_NAME));
    put!(out, " {}", own_name.and_then(|it| it.storage_name()).unwrap_or(storage_name(qualifiers.storage)));
}

fn storage_name(storage: Storage) -> &'static str {
    match storage {
        Storage::Temporary => "temp",
        Storage::ReadOnly => "const (read only)",
        Storage::RayPayload => "rayPayloadNV",
        Storage::RayPayloadIn => "rayPayloadInNV",
        Storage::HitAttribute => "hitAttributeNV",
        Storage::CallableData => "callableDataNV",
        Storage::CallableDataIn => "callableDataInNV",
        Storage::TileImage | Storage::ResourceHeap | Storage::SamplerHeap => "unknown qualifier",
        _ => storage.keyword(),
    }
}

fn write_spirv_decoration(unit: &Unit, decoration: &SpirvEnumerant, out: &mut String) {
    let suffix = match decoration.form {
        OperandForm::Literal => "",
        OperandForm::Id => "_id",
        OperandForm::String => "_string",
    };
    put!(out, "spirv_decorate{suffix}({}", decoration.number);
    for &operand in &decoration.operands {
        out.push_str(", ");
        write_operand(unit, operand, out);
    }
    out.push_str(") ");
}

fn write_operand(unit: &Unit, node: NodeId, out: &mut String) {
    match (unit[node].kind, unit.constant(node)) {
        (NodeKind::Symbol(variable), _) => out.push_str(&unit.names[unit.variables[variable].name]),
        (_, Some(&[Value::String(text), ..])) => out.push_str(&unit.names[text]),
        (_, Some([Value::Float(value), ..])) => put!(out, "{value:.6}"),
        (_, Some([value, ..])) => put!(out, "{}", value.as_i64()),
        _ => {}
    }
}

/// Some qualifiers are shown only beside others.
fn shows_layout(layout: &Layout) -> bool {
    let Layout { location, component, index, set, binding, offset, align, stream, xfb_offset, xfb_stride, .. } =
        *layout;
    let shown = LayoutFlags::PUSH_CONSTANT | LayoutFlags::BUFFER_REFERENCE | LayoutFlags::SHADER_RECORD;
    [location, component, index, set, binding, offset, align, stream, xfb_offset, xfb_stride]
        .iter()
        .any(Option::is_some)
        || layout.packing.is_some()
        || layout.matrix.is_some()
        || layout.format.is_some()
        || layout.has(shown)
}

fn write_layout(unit: &Unit, layout: &Layout, out: &mut String) {
    let numbers = |out: &mut String, numbers: &[(&str, Option<u32>)]| {
        for (name, value) in numbers {
            value.inspect(|value| put!(out, " {name}={value}"));
        }
    };
    let flags = |out: &mut String, flags: &[(LayoutFlags, &str)]| {
        flags.iter().filter(|row| layout.has(row.0)).for_each(|row| put!(out, " {}", row.1));
    };
    out.push_str("layout(");
    if layout.location.or(layout.component).or(layout.index).is_some() {
        let location = layout.location.or(Some(4095));
        numbers(out, &[("location", location), ("component", layout.component), ("index", layout.index)]);
    }
    numbers(out, &[("set", layout.set), ("binding", layout.binding), ("stream", layout.stream)]);
    out.push_str(match layout.matrix {
        Some(MatrixOrder::ColumnMajor) => " column_major",
        Some(MatrixOrder::RowMajor) => " row_major",
        None => "",
    });
    out.push_str(match layout.packing {
        Some(Packing::Shared) => " shared",
        Some(Packing::Packed) => " packed",
        Some(Packing::Std140) => " std140",
        Some(Packing::Std430) => " std430",
        Some(Packing::Scalar) => " scalar",
        None => "",
    });
    numbers(out, &[("offset", layout.offset), ("align", layout.align)]);
    layout.format.inspect(|format| put!(out, " {}", format.name()));
    numbers(out, &[("xfb_buffer", layout.xfb_offset.and(layout.xfb_buffer)), ("xfb_offset", layout.xfb_offset)]);
    numbers(out, &[("xfb_stride", layout.xfb_stride), ("input_attachment_index", layout.input_attachment_index)]);
    numbers(out, &[("constant_id", layout.constant_id)]);
    flags(out, &[(LayoutFlags::PUSH_CONSTANT, "push_constant"), (LayoutFlags::BUFFER_REFERENCE, "buffer_reference")]);
    numbers(out, &[("buffer_reference_align", layout.buffer_reference_align)]);
    flags(
        out,
        &[(LayoutFlags::PASSTHROUGH, "passthrough"), (LayoutFlags::VIEWPORT_RELATIVE, "layoutViewportRelative")],
    );
    layout.secondary_view_offset.inspect(|offset| put!(out, " layoutSecondaryViewportRelativeOffset={offset}"));
    flags(out, &LATE_FLAGS);
    numbers(out, &[("bank", layout.bank), ("member_offset", layout.member_offset)]);
    flags(out, &[(LayoutFlags::BUFFER_TYPE, "buffer_type"), (LayoutFlags::DESCRIPTOR_HEAP, "descriptor_heap")]);
    let heap_offset = layout.heap_offset.and_then(|node| unit.constant_int(node)).filter(|&offset| offset != 0);
    numbers(out, &[("descriptor_stride", layout.descriptor_stride), ("heap_offset", heap_offset.map(|it| it as u32))]);
    out.push(')');
}

const LATE_FLAGS: [(LayoutFlags, &str); 5] = [
    (LayoutFlags::SHADER_RECORD, "shaderRecordNV"),
    (LayoutFlags::HIT_OBJECT_SHADER_RECORD_NV, "hitobjectshaderrecordnv"),
    (LayoutFlags::HIT_OBJECT_SHADER_RECORD_EXT, "hitobjectshaderrecordext"),
    (LayoutFlags::BINDLESS_SAMPLER, "layoutBindlessSampler"),
    (LayoutFlags::BINDLESS_IMAGE, "layoutBindlessImage"),
];
