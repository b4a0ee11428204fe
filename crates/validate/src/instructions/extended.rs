//! `OpExtInst`, and what GLSL.std.450 asks beyond its signatures.

use glasswing_spirv::{Capability, DebugPrintf, Glsl, Kind, Op, StorageClass};

use super::debug;
use crate::fault::Checked;
use crate::module::{Form, Inst, Module};
use crate::signature::{SAME, Want};
use crate::{Code, signature};

const CODE: Code = Code::OPERAND;

pub fn check(module: &Module, inst: &Inst) -> Checked {
    let Some(import) = module.import_of(inst) else { return Ok(()) };
    ensure!(inst.op == Op::ExtInst || import.is_non_semantic, "only a non-semantic instruction can refer forward");
    match import.kind {
        Some(Kind::DebugInfo) => debug::information(module, inst),
        Some(Kind::DebugPrintf) if inst.word(1) == DebugPrintf::DebugPrintf.0 => {
            ensure!(module.operand(inst, 2).op == Op::String, "the format of DebugPrintf must be an OpString");
            Ok(())
        }
        Some(set) if !import.is_non_semantic && !import.is_old_debug => {
            for operand in inst.ids_from(2).map(|id| module.def(id)) {
                ensure!(operand.is_value(), "{:?} must be a value, but is an {:?}", operand.result, operand.op);
            }
            signature::check_extended(module, inst, set)?;
            if set == Kind::Glsl { glsl(module, inst) } else { Ok(()) }
        }
        _ => Ok(()),
    }
}

fn glsl(module: &Module, inst: &Inst) -> Checked {
    let (name, first) = (Glsl(inst.word(1)), module.operand(inst, 2));
    let is_square = first.shape.form == Form::Matrix && first.shape.count == first.shape.rows.into();
    let is_exponent = |ty: &Inst| {
        let is_wide =
            ty.shape.width == 32 || (ty.shape.width == 16 && module.features.has_extension("SPV_AMD_gpu_shader_int16"));
        ty.shape.is_int() && is_wide && ty.shape.form == first.shape.form && ty.shape.has_count_of(first.shape)
    };
    match name {
        Glsl::Determinant => {
            ensure!(is_square, "Determinant takes a square matrix");
            ensure!(
                module.scalar_type(first.ty) == inst.ty,
                "the result must have the type of the matrix's components"
            );
        }
        Glsl::MatrixInverse => {
            ensure!(is_square, "MatrixInverse takes a square matrix");
            module.expect(inst, first, SAME, "matrix")?;
        }
        Glsl::Modf | Glsl::Frexp => {
            let pointer = module.operand(inst, 3);
            let out = module.pointee(pointer);
            let fits = if name == Glsl::Modf { out.result == inst.ty } else { is_exponent(out) };
            let is_untyped = module.type_of(pointer).op == Op::TypeUntypedPointerKHR;
            ensure!(
                fits || is_untyped,
                "the second operand of {name:?} must point to the type of the part that it gets"
            );
        }
        Glsl::ModfStruct | Glsl::FrexpStruct => {
            module.expect(inst, inst, Want::Object(Op::TypeStruct), "result")?;
            let ty = module.type_of(inst);
            let fits = if name == Glsl::ModfStruct { ty.id(1) == first.ty } else { is_exponent(module.operand(ty, 1)) };
            ensure!(
                ty.len() == 2 && ty.id(0) == first.ty && fits,
                "the result of {name:?} must hold the operand's two parts"
            );
        }
        Glsl::InterpolateAtCentroid | Glsl::InterpolateAtSample | Glsl::InterpolateAtOffset => {
            module.needs(Capability::InterpolationFunction, format_args!("{name:?}"))?;
            if !module.options.before_legalization {
                ensure!(
                    first.shape.storage() == Some(StorageClass::Input) && module.pointee(first).result == inst.ty,
                    "{name:?} takes a pointer to an input of the result's type"
                );
            }
        }
        Glsl::IMix => fail!("IMix is reserved, and cannot be used"),
        _ => {}
    }
    Ok(())
}
