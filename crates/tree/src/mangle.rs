//! A function's name with its parameters' types, as the dump and `OpName` give it: `shade(vf3;f1;`.

use std::fmt::Write;

use crate::{Dim, Family, Flags, FunctionId, Opaque, Sampler, SamplerKind, Scalar, Size, Type, TypeKind, Unit};

/// Structures that hold each other twice over would spell out to any length.
const MAX_LENGTH: usize = 1 << 14;

pub fn mangled_name(unit: &Unit, function: FunctionId) -> String {
    let function = &unit.functions[function];
    let mut out = String::with_capacity(64);
    out.extend([&unit.names[function.name], "("]);
    // HLSL's hidden parameters, a method's object and a buffer's counter, have `@` in their names.
    for &parameter in function.parameters.iter().filter(|&&it| !unit.names[unit.variables[it].name].contains('@')) {
        write_type(unit, unit.variables[parameter].ty, &mut out);
        out.push(';');
    }
    out
}

fn scalar_code(scalar: Scalar) -> &'static str {
    if scalar == Scalar::Float { "f" } else { scalar.prefix() }
}

fn write_type(unit: &Unit, ty: Type, out: &mut String) {
    let inner = unit.types.innermost(ty);
    match unit.types.kind(inner) {
        TypeKind::Scalar(scalar) => out.extend([scalar_code(scalar), "1"]),
        TypeKind::Vector(scalar, size) => {
            out.extend(["v", scalar_code(scalar), ["0", "1", "2", "3", "4"][size as usize]])
        }
        TypeKind::Matrix { scalar, columns, rows } => _ = write!(out, "m{}{columns}{rows}", scalar_code(scalar)),
        TypeKind::Sampler(sampler) => write_sampler(sampler, out),
        TypeKind::Opaque(Opaque::AtomicUint) => out.push_str("au1"),
        TypeKind::Opaque(Opaque::AccelerationStructure) => out.push_str("as1"),
        TypeKind::Opaque(Opaque::RayQuery) => out.push_str("rq1"),
        TypeKind::Opaque(Opaque::HitObjectNv | Opaque::HitObjectExt) => out.push_str("ho1"),
        TypeKind::Spirv(_) => out.push_str("spv-t1"),
        TypeKind::Struct(id) => {
            let definition = &unit.types.structs[id];
            // The block of an HLSL buffer has no name in the source.
            let name =
                if definition.span.is_none() && unit.dialect.is_hlsl() { "" } else { &unit.names[definition.name] };
            _ = write!(out, "{}-{}", if definition.is_block { "block" } else { "struct" }, name);
            for member in definition.members.iter().filter(|member| !member.qualifiers.has(Flags::HIDDEN)) {
                if out.len() < MAX_LENGTH {
                    out.push('-');
                    write_type(unit, member.ty, out);
                }
            }
            out.push('1');
        }
        TypeKind::Parametric(id) => {
            let parametric = unit.types.parameters(id);
            out.push_str(match parametric.family {
                Family::CooperativeVector => "coopvec",
                Family::Tensor => "T",
                Family::TensorLayout => "tl",
                Family::TensorView => "tv",
                _ => "",
            });
            write_type(unit, parametric.component, out);
            parametric.parameters.iter().for_each(|&size| write_size(size, ['<', '>'], out));
        }
        _ => out.push('1'),
    }
    unit.types.sizes(ty).for_each(|size| write_size(size, ['[', ']'], out));
}

fn write_size(size: Size, [open, close]: [char; 2], out: &mut String) {
    match size {
        // glslang prints these digits for every specialization constant.
        Size::Specialized { .. } => _ = write!(out, "{open}s216172782{close}"),
        _ => _ = write!(out, "{open}{}{close}", size.value().unwrap_or(0)),
    }
}

fn write_sampler(sampler: Sampler, out: &mut String) {
    let kind = match sampler.kind {
        SamplerKind::Combined => "s",
        SamplerKind::Texture => "t",
        SamplerKind::Pure => "p",
        SamplerKind::Image | SamplerKind::Subpass | SamplerKind::Attachment => "I",
    };
    let dim = match (sampler.kind, sampler.dim) {
        (SamplerKind::Pure | SamplerKind::Attachment, _) => "",
        (SamplerKind::Subpass, _) => "P",
        (_, Dim::D1) => "1",
        (_, Dim::D2) => "2",
        (_, Dim::D3) => "3",
        (_, Dim::Cube) => "C",
        (_, Dim::Rect) => "R2",
        (_, Dim::Buffer) => "B",
        (_, Dim::External) => "E2",
        (_, Dim::Yuv) => "Y2",
    };
    let mark = |present: bool, letter| if present { letter } else { "" };
    _ = write!(
        out,
        "{}{kind}{}{}{dim}",
        sampler.scalar.prefix(),
        mark(sampler.arrayed, "A"),
        mark(sampler.shadow, "S")
    );
    if let Some(number) = sampler.texel_type.checked_sub(1) {
        _ = write!(out, "-tx-struct{number}-");
    } else if sampler.components != 4 {
        _ = write!(out, "{}", sampler.components);
    }
    _ = write!(out, "{}1", mark(sampler.multisampled, "M"));
}
