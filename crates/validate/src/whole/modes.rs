//! Execution modes: which stages take each, and which each stage needs.

use glasswing_spirv::{BuiltIn, Category, Decoration, ExecutionMode as Mode, FPFastMathMode, Id, Op};
use rustc_hash::FxHashMap;

use crate::Code;
use crate::fault::Checked;
use crate::module::{EntryPoint, Inst, Module, Stages};

const CODE: Code = Code::ENTRY_POINT;

fn stages_of(mode: Mode) -> Stages {
    match mode {
        Mode::Invocations
        | Mode::InputPoints
        | Mode::InputLines
        | Mode::InputLinesAdjacency
        | Mode::InputTrianglesAdjacency
        | Mode::OutputLineStrip
        | Mode::OutputTriangleStrip => Stages::GEOMETRY,
        Mode::OutputPoints => Stages::GEOMETRY | Stages::MESH,
        Mode::SpacingEqual
        | Mode::SpacingFractionalEven
        | Mode::SpacingFractionalOdd
        | Mode::VertexOrderCw
        | Mode::VertexOrderCcw
        | Mode::PointMode
        | Mode::Quads
        | Mode::Isolines => Stages::TESSELLATION,
        Mode::Triangles => Stages::GEOMETRY | Stages::TESSELLATION,
        Mode::OutputVertices => Stages::GEOMETRY | Stages::TESSELLATION | Stages::MESH,
        Mode::OutputLinesEXT | Mode::OutputTrianglesEXT | Mode::OutputPrimitivesEXT => Stages::MESH,
        Mode::LocalSize | Mode::LocalSizeId | Mode::DerivativeGroupQuadsKHR | Mode::DerivativeGroupLinearKHR => {
            Stages::WORKGROUPS
        }
        Mode::TileShadingRateQCOM => Stages::COMPUTE,
        Mode::QuadDerivativesKHR => Stages::FRAGMENT | Stages::COMPUTE,
        Mode::PixelCenterInteger
        | Mode::EarlyFragmentTests
        | Mode::DepthReplacing
        | Mode::PostDepthCoverage
        | Mode::StencilRefReplacingEXT
        | Mode::EarlyAndLateFragmentTestsAMD
        | Mode::RequireFullQuadsKHR
        | Mode::NonCoherentColorAttachmentReadEXT
        | Mode::NonCoherentDepthAttachmentReadEXT
        | Mode::NonCoherentStencilAttachmentReadEXT
        | Mode::NonCoherentTileAttachmentReadQCOM => Stages::FRAGMENT,
        _ if CHOICES.iter().any(|choice| choice.stages == Stages::FRAGMENT && choice.modes.contains(&mode)) => {
            Stages::FRAGMENT
        }
        _ => Stages::ANY,
    }
}

/// Modes of which some stages have at most one.
struct Choice {
    stages: Stages,
    is_required: bool,
    modes: &'static [Mode],
}

const fn one_of(stages: Stages, modes: &'static [Mode]) -> Choice {
    Choice { stages, is_required: true, modes }
}

const fn at_most_one_of(stages: Stages, modes: &'static [Mode]) -> Choice {
    Choice { stages, is_required: false, modes }
}

const CHOICES: &[Choice] = &[
    one_of(Stages::FRAGMENT, &[Mode::OriginUpperLeft, Mode::OriginLowerLeft]),
    at_most_one_of(Stages::FRAGMENT, &[Mode::DepthGreater, Mode::DepthLess, Mode::DepthUnchanged]),
    at_most_one_of(Stages::FRAGMENT, Module::INTERLOCK_MODES),
    at_most_one_of(
        Stages::FRAGMENT,
        &[Mode::StencilRefUnchangedFrontAMD, Mode::StencilRefGreaterFrontAMD, Mode::StencilRefLessFrontAMD],
    ),
    at_most_one_of(
        Stages::FRAGMENT,
        &[Mode::StencilRefUnchangedBackAMD, Mode::StencilRefGreaterBackAMD, Mode::StencilRefLessBackAMD],
    ),
    at_most_one_of(
        Stages::TESSELLATION,
        &[Mode::SpacingEqual, Mode::SpacingFractionalEven, Mode::SpacingFractionalOdd],
    ),
    at_most_one_of(Stages::TESSELLATION, &[Mode::Triangles, Mode::Quads, Mode::Isolines]),
    at_most_one_of(Stages::TESSELLATION, &[Mode::VertexOrderCw, Mode::VertexOrderCcw]),
    one_of(
        Stages::GEOMETRY,
        &[
            Mode::InputPoints,
            Mode::InputLines,
            Mode::InputLinesAdjacency,
            Mode::Triangles,
            Mode::InputTrianglesAdjacency,
        ],
    ),
    one_of(Stages::GEOMETRY, &[Mode::OutputPoints, Mode::OutputLineStrip, Mode::OutputTriangleStrip]),
    one_of(Stages::MESH_EXT, &[Mode::OutputPoints, Mode::OutputLinesEXT, Mode::OutputTrianglesEXT]),
    one_of(Stages::MESH_EXT, &[Mode::OutputVertices]),
    one_of(Stages::MESH_EXT, &[Mode::OutputPrimitivesEXT]),
    at_most_one_of(Stages::WORKGROUPS, &[Mode::LocalSize, Mode::LocalSizeId, Mode::TileShadingRateQCOM]),
];

pub fn check(module: &Module) -> Checked {
    let mut stages: FxHashMap<Id, Stages> = FxHashMap::default();
    for entry in &module.entry_points {
        *stages.entry(entry.function).or_default() |= entry.stage;
    }
    let mut previous: &[u32] = &[];
    for inst in &module.modes {
        check_mode(module, inst, stages.get(&inst.id(0)).copied(), previous).map_err(|fault| fault.at(inst))?;
        previous = inst.operands;
    }
    let is_size =
        |it: &&crate::module::Applied| it.decoration == Decoration::BuiltIn && it.value() == BuiltIn::WorkgroupSize.0;
    let size_constant = module.decorations.all().iter().find(is_size).map(|applied| module.def(applied.target));
    module
        .entry_points
        .iter()
        .try_for_each(|entry| check_entry(module, entry, size_constant).map_err(|fault| fault.at(&entry.inst)))
}

fn check_mode(module: &Module, inst: &Inst, stages: Option<Stages>, previous: &[u32]) -> Checked {
    let mode = Mode(inst.word(1));
    let Some(stages) = stages else { fail!("{:?} is not an entry point", inst.id(0)) };
    let others = stages - stages_of(mode);
    ensure!(others.is_empty(), "a {others} shader cannot have the mode {mode:?}");
    // The controls of floats are given once for each width.
    let is_by_width = (Mode::DenormPreserve..=Mode::RoundingModeRTZ).contains(&mode) || mode == Mode::FPFastMathDefault;
    let key = ..2 + usize::from(is_by_width);
    ensure!(previous.get(key) != inst.operands.get(key), "the entry point has the mode {mode:?} twice");
    let takes_ids = mode.entry().is_some_and(|entry| entry.operands().any(|(kind, _)| kind.category() == Category::Id));
    ensure!(takes_ids == (inst.op == Op::ExecutionModeId), "{mode:?} cannot be declared with {:?}", inst.op);
    match mode {
        Mode::FPFastMathDefault => fast_math_default(module, inst)?,
        _ if takes_ids => {
            ensure!(
                inst.ids_from(2).all(|id| module.def(id).is_constant()),
                "the operands of {mode:?} must be constants"
            );
        }
        _ => {}
    }
    if module.is_vulkan { check_vulkan_mode(module, inst, stages) } else { Ok(()) }
}

fn fast_math_default(module: &Module, inst: &Inst) -> Checked {
    ensure!(module.operand(inst, 2).op == Op::TypeFloat, "FPFastMathDefault applies to a float type");
    let Some(flags) = module.constant_u32(inst.id(3)).map(FPFastMathMode) else {
        fail!("the fast-math flags must be an integer constant")
    };
    ensure!(!flags.contains(FPFastMathMode::Fast), "FPFastMathDefault cannot include Fast");
    Ok(())
}

fn check_vulkan_mode(module: &Module, inst: &Inst, stages: Stages) -> Checked {
    let is_empty_mesh = stages.contains(Stages::MESH_EXT) && inst.word(2) == 0;
    match Mode(inst.word(1)) {
        Mode::OriginLowerLeft => fail!(["OriginLowerLeft-04653"], "Vulkan's origin is the upper left"),
        Mode::PixelCenterInteger => fail!(["PixelCenterInteger-04654"], "Vulkan does not allow PixelCenterInteger"),
        Mode::OutputVertices => ensure!(!is_empty_mesh, ["MeshEXT-07330"], "a mesh has at least one vertex"),
        Mode::OutputPrimitivesEXT => ensure!(!is_empty_mesh, ["MeshEXT-07331"], "a mesh has at least one primitive"),
        Mode::LocalSizeId => ensure!(
            module.options.allow_local_size_id || module.options.environment.is_vulkan_from(3),
            "before Vulkan 1.3, LocalSizeId needs the maintenance4 feature"
        ),
        _ => {}
    }
    Ok(())
}

fn check_entry(module: &Module, entry: &EntryPoint, size_constant: Option<&Inst>) -> Checked {
    for Choice { is_required, modes, .. } in CHOICES.iter().filter(|choice| choice.stages.intersects(entry.stage)) {
        let count = module.count_modes(entry, modes);
        ensure!(count <= 1, "a {:?} shader can have only one of the modes {modes:?}", entry.model);
        ensure!(count == 1 || !is_required, "a {:?} shader needs one of the modes {modes:?}", entry.model);
    }
    if entry.stage.intersects(Stages::WORKGROUPS) { check_workgroup(module, entry, size_constant) } else { Ok(()) }
}

fn check_workgroup(module: &Module, entry: &EntryPoint, size_constant: Option<&Inst>) -> Checked {
    let of_ids = |inst: &Inst, first: usize| [0, 1, 2].map(|axis| module.constant_u32(inst.id(first + axis)));
    let size = match (size_constant, module.mode(entry, Mode::LocalSize), module.mode(entry, Mode::LocalSizeId)) {
        (Some(constant), ..) if constant.op == Op::ConstantComposite => of_ids(constant, 0),
        (Some(_), ..) => [None; 3],
        (_, Some(literals), _) => [2, 3, 4].map(|index| Some(literals.word(index))),
        (.., Some(ids)) => of_ids(ids, 2),
        _ => {
            let may_lack = !module.is_vulkan || module.mode(entry, Mode::TileShadingRateQCOM).is_some();
            ensure!(may_lack, ["None-10685"], "a {:?} shader needs a workgroup size", entry.model);
            [None; 3]
        }
    };
    ensure!(!size.contains(&Some(0)), "a workgroup's size cannot be 0");
    if let [Some(x), Some(y), Some(z)] = size
        && module.is_vulkan
    {
        let (quads, linear) =
            (module.mode(entry, Mode::DerivativeGroupQuadsKHR), module.mode(entry, Mode::DerivativeGroupLinearKHR));
        ensure!(
            quads.is_none() || (x | y) % 2 == 0,
            ["DerivativeGroupQuadsKHR-10151"],
            "quads need an even width and height"
        );
        let total = x.wrapping_mul(y).wrapping_mul(z);
        ensure!(
            linear.is_none() || total % 4 == 0,
            ["DerivativeGroupLinearKHR-10152"],
            "linear derivatives need a multiple of four invocations"
        );
    }
    Ok(())
}
