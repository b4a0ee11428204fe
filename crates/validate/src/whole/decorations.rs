//! What each decoration may be applied to, and what it may be applied with.

use glasswing_spirv::{BuiltIn, Capability, Decoration, FPFastMathMode, Kind, MemoryModel, Op, StorageClass, Version};

use crate::Code;
use crate::fault::Checked;
use crate::instructions::scopes;
use crate::module::{Applied, Form, Holds, Inst, Module};

const CODE: Code = Code::DECORATION;

/// The ids that a decoration can be on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    Nothing,
    Anything,
    Structure,
    ArrayOrPointerType,
    SpecializationConstant,
    Variable,
    /// A variable, a parameter or another start of a piece of memory.
    Memory,
    VariableOrConstant,
    Value,
    WrappingArithmetic,
    Conversion,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Members {
    Too,
    Never,
}

fn place(decoration: Decoration) -> (Target, Members) {
    use Decoration as D;
    match decoration {
        D::RowMajor | D::ColMajor | D::MatrixStride | D::OffsetIdEXT => (Target::Nothing, Members::Too),
        D::Block | D::BufferBlock | D::GLSLShared | D::GLSLPacked => (Target::Structure, Members::Never),
        D::ArrayStride | D::ArrayStrideIdEXT => (Target::ArrayOrPointerType, Members::Never),
        D::SpecId => (Target::SpecializationConstant, Members::Never),
        D::BuiltIn => (Target::VariableOrConstant, Members::Too),
        D::Invariant | D::Location | D::PerVertexKHR => (Target::Variable, Members::Too),
        D::Index | D::Binding | D::DescriptorSet | D::InputAttachmentIndex => (Target::Variable, Members::Never),
        D::NoPerspective | D::Flat | D::Patch | D::Centroid | D::Sample | D::Component => {
            (Target::Memory, Members::Too)
        }
        D::Restrict | D::Volatile | D::Coherent | D::NonWritable | D::NonReadable => (Target::Memory, Members::Too),
        D::XfbBuffer | D::XfbStride | D::Stream => (Target::Memory, Members::Too),
        D::Aliased | D::RestrictPointer | D::AliasedPointer => (Target::Memory, Members::Never),
        D::Uniform | D::UniformId => (Target::Value, Members::Never),
        D::NoSignedWrap | D::NoUnsignedWrap => (Target::WrappingArithmetic, Members::Never),
        D::FPRoundingMode => (Target::Conversion, Members::Never),
        D::FPFastMathMode | D::LinkageAttributes | D::NoContraction | D::NonUniform | D::CounterBuffer => {
            (Target::Anything, Members::Never)
        }
        _ => (Target::Anything, Members::Too),
    }
}

impl Target {
    fn takes(self, def: &Inst) -> bool {
        match self {
            Self::Nothing => false,
            Self::Anything => true,
            Self::Structure => def.op == Op::TypeStruct,
            Self::ArrayOrPointerType => def.is_array_type() || (def.is_type() && def.shape.is_pointer()),
            Self::SpecializationConstant => {
                matches!(
                    def.op,
                    Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse | Op::SpecConstantDataKHR
                )
            }
            Self::Variable => def.is_variable(),
            Self::Memory => {
                def.shape.is_pointer()
                    && (def.is_variable()
                        || matches!(def.op, Op::FunctionParameter | Op::RawAccessChainNV | Op::BufferPointerEXT))
            }
            Self::VariableOrConstant => def.is_variable() || def.is_constant(),
            Self::Value => def.is_value() && !def.holds.contains(Holds::VOID),
            Self::WrappingArithmetic => {
                matches!(def.op, Op::IAdd | Op::ISub | Op::IMul | Op::ShiftLeftLogical | Op::SNegate | Op::ExtInst)
            }
            Self::Conversion => matches!(def.op, Op::FConvert | Op::ConvertSToF | Op::ConvertUToF),
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::Nothing | Self::Anything => "a member of a structure",
            Self::Structure => "a structure type",
            Self::ArrayOrPointerType => "an array or pointer type",
            Self::SpecializationConstant => "a scalar specialization constant",
            Self::Variable => "a variable",
            Self::Memory => "a variable or a pointer parameter",
            Self::VariableOrConstant => "a variable or a constant",
            Self::Value => "a value",
            Self::WrappingArithmetic => "integer arithmetic that can overflow",
            Self::Conversion => "a conversion to floats",
        }
    }
}

const EXCLUSIVE: &[(Decoration, Decoration)] = &[
    (Decoration::Block, Decoration::BufferBlock),
    (Decoration::RowMajor, Decoration::ColMajor),
    (Decoration::Restrict, Decoration::Aliased),
    (Decoration::RestrictPointer, Decoration::AliasedPointer),
    (Decoration::Offset, Decoration::OffsetIdEXT),
    (Decoration::ArrayStride, Decoration::ArrayStrideIdEXT),
    (Decoration::FPFastMathMode, Decoration::NoContraction),
];

pub fn check(module: &Module) -> Checked {
    for inst in module.annotations() {
        check_instruction(module, inst).map_err(|fault| fault.at(inst))?;
    }
    let mut previous: Option<&Applied> = None;
    for applied in module.decorations.all() {
        let repeats = previous.is_some_and(|previous| previous.key() == applied.key());
        check_applied(module, applied, repeats).map_err(|fault| fault.at_word(applied.at as usize))?;
        previous = Some(applied);
    }
    Ok(())
}

fn check_instruction(module: &Module, inst: &Inst) -> Checked {
    let position = match inst.op {
        Op::Decorate | Op::DecorateId => 1,
        Op::MemberDecorate | Op::MemberDecorateIdEXT => 2,
        Op::GroupDecorate | Op::GroupMemberDecorate => return check_group(module, inst),
        _ => return Ok(()),
    };
    let decoration = Decoration(inst.word(position));
    let is_id = |(kind, _): (Kind, _)| kind.category() == glasswing_spirv::Category::Id;
    let takes_ids = inst.len() > position + 1 && decoration.entry().is_some_and(|entry| entry.operands().any(is_id));
    let is_for_ids = matches!(inst.op, Op::DecorateId | Op::MemberDecorateIdEXT);
    ensure!(takes_ids == is_for_ids, "{decoration:?} cannot be applied with {:?}", inst.op);
    if is_for_ids {
        for parameter in inst.ids_from(position + 1).map(|id| module.def(id)) {
            let is_earlier = parameter.at < module.operand(inst, 0).at;
            ensure!(is_earlier, "{:?} must be defined before what it decorates", parameter.result);
        }
    }
    Ok(())
}

fn check_group(module: &Module, inst: &Inst) -> Checked {
    ensure!(module.operand(inst, 0).op == Op::DecorationGroup, "{:?} is not a decoration group", inst.id(0));
    for target in inst.words_from(1).chunks(if inst.op == Op::GroupDecorate { 1 } else { 2 }) {
        let def = module.def(glasswing_spirv::Id(target[0]));
        ensure!(def.op != Op::DecorationGroup, "a group cannot be applied to a group");
        target.get(1).map_or(Ok(()), |&member| has_member(def, member))?;
    }
    Ok(())
}

fn has_member(target: &Inst, member: u32) -> Checked {
    ensure!(target.op == Op::TypeStruct, "{:?} is not a structure type", target.result);
    ensure!((member as usize) < target.len(), "{:?} has no member {member}", target.result);
    Ok(())
}

fn check_applied(module: &Module, applied: &Applied, repeats: bool) -> Checked {
    let (decoration, def) = (applied.decoration, module.def(applied.target));
    if def.op == Op::DecorationGroup {
        return Ok(());
    }
    let (target, members) = place(decoration);
    if let Some(member) = applied.member {
        has_member(def, member)?;
        ensure!(members == Members::Too, "{decoration:?} cannot be applied to a member");
    } else {
        ensure!(
            target.takes(def),
            "{decoration:?} applies to {}, but {:?} is an {:?}",
            target.words(),
            def.result,
            def.op
        );
    }
    ensure!(!repeats || decoration == Decoration::UserSemantic, "{:?} has {decoration:?} twice", def.result);
    for &(_, other) in EXCLUSIVE.iter().filter(|(one, _)| *one == decoration) {
        let has_both = module.decorations.find(def.result, applied.member, other).is_some();
        ensure!(!has_both, "{:?} cannot have both {decoration:?} and {other:?}", def.result);
    }
    check_particular(module, applied, def)?;
    if module.is_vulkan { check_vulkan(module, applied, def) } else { Ok(()) }
}

fn check_particular(module: &Module, applied: &Applied, def: &Inst) -> Checked {
    let (decoration, parameter) = (applied.decoration, module.def(glasswing_spirv::Id(applied.value())));
    match decoration {
        Decoration::Coherent | Decoration::Volatile => {
            ensure!(module.memory_model != MemoryModel::Vulkan, "the Vulkan memory model replaces {decoration:?}");
        }
        Decoration::BuiltIn if applied.member.is_none() => {
            let is_size = BuiltIn(applied.value()) == BuiltIn::WorkgroupSize && module.has(Capability::Shader);
            ensure!(
                def.is_constant() == is_size,
                "WorkgroupSize decorates a constant, and any other built-in a variable"
            );
        }
        Decoration::NonWritable if applied.member.is_none() => check_non_writable(module, def)?,
        Decoration::UniformId => scopes::execution(module, def, parameter)?,
        Decoration::OffsetIdEXT | Decoration::ArrayStrideIdEXT => {
            ensure!(
                parameter.is_constant() && parameter.shape.is_int_scalar(),
                "{decoration:?} takes an integer constant"
            );
            ensure!(def.holds.contains(Holds::DESCRIPTOR), "{decoration:?} applies to a type that holds a descriptor");
        }
        Decoration::RelaxedPrecision => {
            ensure!(applied.member.is_some() || !def.is_type(), "RelaxedPrecision cannot be applied to a type");
        }
        Decoration::FPFastMathMode => {
            let mode = FPFastMathMode(applied.value());
            let is_complete = mode.contains(FPFastMathMode::AllowContract | FPFastMathMode::AllowReassoc);
            ensure!(
                is_complete || !mode.contains(FPFastMathMode::AllowTransform),
                "AllowTransform needs AllowContract and AllowReassoc"
            );
        }
        Decoration::Component => check_component(module, applied, def)?,
        _ => {}
    }
    Ok(())
}

fn check_non_writable(module: &Module, def: &Inst) -> Checked {
    let ty = module.element_or_self(module.data_type(def));
    let is_allowed = match def.shape.storage() {
        _ if def.op != Op::Variable && ty.result.is_none() => true,
        Some(StorageClass::Function | StorageClass::Private)
            if def.is_variable() && module.version >= Version::V1_4 =>
        {
            true
        }
        Some(StorageClass::Uniform | StorageClass::StorageBuffer) if module.is_block(ty) => true,
        _ => {
            (ty.op == Op::TypeImage && ty.word(5) != 1) || ty.op == Op::TypeTensorARM || def.op == Op::RawAccessChainNV
        }
    };
    ensure!(
        is_allowed || module.options.before_legalization,
        "NonWritable applies to a buffer, a storage image or a tensor"
    );
    Ok(())
}

fn check_component(module: &Module, applied: &Applied, def: &Inst) -> Checked {
    let ty = match applied.member {
        Some(member) => module.operand(def, member as usize),
        None => {
            let is_interface = matches!(def.shape.storage(), Some(StorageClass::Input | StorageClass::Output));
            ensure!(is_interface, "Component applies to an input or an output");
            module.data_type(def)
        }
    };
    if !module.is_vulkan {
        return Ok(());
    }
    let (shape, first) = (module.without_arrays(ty)?.shape, applied.value());
    let is_plain = shape.is_number() && matches!(shape.form, Form::Scalar | Form::Vector);
    ensure!(is_plain, ["Component-10583"], "Component applies to scalars and vectors of numbers");
    ensure!(first <= 3, ["Component-04920"], "a Component is at most 3");
    if shape.width == 64 {
        ensure!(shape.count <= 2, ["Component-07703"], "a 64-bit vector with a Component has at most two components");
        ensure!(first % 2 == 0, ["Component-04923"], "a 64-bit type starts at Component 0 or 2");
        ensure!(first + 2 * shape.count <= 4, ["Component-04922"], "the components run past the end of their location");
    }
    ensure!(shape.count <= 4 - first, ["Component-04921"], "the components run past the end of their location");
    Ok(())
}

fn check_vulkan(module: &Module, applied: &Applied, def: &Inst) -> Checked {
    use StorageClass as S;
    let decoration = applied.decoration;
    let (classes, vuid): (&[StorageClass], &str) = match decoration {
        Decoration::GLSLShared | Decoration::GLSLPacked => {
            fail!(["GLSLShared-04669"], "Vulkan does not allow {decoration:?}")
        }
        Decoration::FPRoundingMode => {
            ensure!(applied.value() <= 1, ["FPRoundingMode-04675"], "Vulkan rounds to nearest or to zero");
            return Ok(());
        }
        Decoration::BuiltIn => {
            let has = |other| module.decorations.find(def.result, applied.member, other).is_some();
            let is_placed = has(Decoration::Location) || has(Decoration::Component);
            ensure!(!is_placed, ["Location-04915"], "a built-in cannot have a Location or a Component");
            return Ok(());
        }
        Decoration::Location => (
            &[
                S::Input,
                S::Output,
                S::RayPayloadKHR,
                S::IncomingRayPayloadKHR,
                S::HitAttributeKHR,
                S::CallableDataKHR,
                S::IncomingCallableDataKHR,
                S::ShaderRecordBufferKHR,
                S::HitObjectAttributeNV,
                S::HitObjectAttributeEXT,
                S::TileImageEXT,
            ],
            "Location-06672",
        ),
        Decoration::Index => (&[S::Output], ""),
        Decoration::Binding | Decoration::DescriptorSet => {
            (&[S::Uniform, S::UniformConstant, S::StorageBuffer, S::TileAttachmentQCOM], "DescriptorSet-06491")
        }
        Decoration::InputAttachmentIndex => (&[S::UniformConstant], "InputAttachmentIndex-06678"),
        Decoration::Flat | Decoration::NoPerspective | Decoration::Centroid | Decoration::Sample => {
            (&[S::Input, S::Output], "Flat-04670")
        }
        Decoration::Invariant => (&[S::Input, S::Output], "Invariant-04677"),
        Decoration::PerVertexKHR => (&[S::Input], "PerVertexKHR-06777"),
        _ => return Ok(()),
    };
    if let Some(storage) = def.shape.storage() {
        ensure!(
            classes.contains(&storage),
            [vuid],
            "{decoration:?} cannot be applied to a variable with {storage:?} storage"
        );
    }
    Ok(())
}
