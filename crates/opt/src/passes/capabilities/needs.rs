//! Which of a module's capabilities its instructions need: by the grammar, and by the rules that depend on types.

use glasswing_spirv::{
    AddressingModel, BuiltIn, Capability, Class, Decoration, Dim, Entry, ExecutionMode, ExecutionModel, Function,
    GroupOperation, Id, ImageFormat, InstId, Kind, Op, Section, StorageClass,
};
use rustc_hash::FxHashMap;

use crate::ir::{Flags, Ir, Scalar, is_chain};

use Capability as C;

/// The first of each pair has no instruction of its own, and stays as long as the second.
const COMPANIONS: [(Capability, Capability); 5] = [
    (C::DotProductInput4x8Bit, C::DotProduct),
    (C::DotProductInput4x8BitPacked, C::DotProduct),
    (C::DotProductInputAll, C::DotProduct),
    (C::RayTraversalPrimitiveCullingKHR, C::RayQueryKHR),
    (C::RayTraversalPrimitiveCullingKHR, C::RayTracingKHR),
];

/// What it takes to keep scalars of a narrow width in each kind of memory.
const NARROW_STORAGE: [(u32, StorageClass, Capability); 10] = [
    (16, StorageClass::StorageBuffer, C::StorageBuffer16BitAccess),
    (16, StorageClass::PhysicalStorageBuffer, C::StorageBuffer16BitAccess),
    (16, StorageClass::Uniform, C::UniformAndStorageBuffer16BitAccess),
    (16, StorageClass::PushConstant, C::StoragePushConstant16),
    (16, StorageClass::Input, C::StorageInputOutput16),
    (16, StorageClass::Output, C::StorageInputOutput16),
    (8, StorageClass::StorageBuffer, C::StorageBuffer8BitAccess),
    (8, StorageClass::PhysicalStorageBuffer, C::StorageBuffer8BitAccess),
    (8, StorageClass::Uniform, C::UniformAndStorageBuffer8BitAccess),
    (8, StorageClass::PushConstant, C::StoragePushConstant8),
];

/// For each width of float, the capabilities for adding atomically, and for the minimum and maximum.
const FLOAT_ATOMICS: [(u32, Capability, Capability); 3] = [
    (16, C::AtomicFloat16AddEXT, C::AtomicFloat16MinMaxEXT),
    (32, C::AtomicFloat32AddEXT, C::AtomicFloat32MinMaxEXT),
    (64, C::AtomicFloat64AddEXT, C::AtomicFloat64MinMaxEXT),
];

/// What a module must go on declaring.
pub struct Kept {
    pub capabilities: Vec<Capability>,
    /// Those that bring anything that the module still has.
    pub extensions: Vec<&'static str>,
}

pub struct Needs<'a> {
    ir: &'a Ir,
    declared: &'a [Capability],
    /// The declared capabilities, and those that they imply.
    available: Vec<Capability>,
    kept: Kept,
    /// For each type that holds narrow scalars, the sum of their distinct widths: 8, 16 or both.
    narrow_widths: FxHashMap<Id, u32>,
}

impl<'a> Needs<'a> {
    /// None if the module has an instruction that the grammar does not know.
    pub fn find(ir: &'a Ir, functions: &[Function], declared: &'a [Capability]) -> Option<Self> {
        let kept = Kept { capabilities: Vec::new(), extensions: Vec::new() };
        let mut needs =
            Self { ir, declared, available: with_implied(declared), kept, narrow_widths: FxHashMap::default() };
        use Section as S;
        for section in [S::MemoryModel, S::EntryPoints, S::ExecutionModes, S::Decorations, S::Globals] {
            ir.section(section).iter().try_for_each(|&inst| needs.declaration(inst))?;
        }
        let mut code = functions.iter().flat_map(|function| &function.blocks).flat_map(|block| &block.insts);
        code.try_for_each(|&inst| needs.instruction(inst))?;
        Some(needs)
    }

    pub fn finish(mut self) -> Kept {
        for (companion, leader) in COMPANIONS {
            if self.kept.capabilities.contains(&leader) {
                self.add(companion);
            }
        }
        // One that was only implied must be declared once nothing implies it any more.
        let (mut capabilities, implied): (Vec<_>, Vec<_>) =
            self.kept.capabilities.iter().partition(|capability| self.declared.contains(capability));
        let still_available = with_implied(&capabilities);
        capabilities.extend(implied.into_iter().filter(|capability| !still_available.contains(capability)));
        Kept { capabilities, ..self.kept }
    }

    /// Keeps a capability, if the module had it.
    pub fn add(&mut self, capability: Capability) {
        if !self.kept.capabilities.contains(&capability) && self.available.contains(&capability) {
            self.kept.capabilities.push(capability);
            self.keep_extensions(capability.entry());
        }
    }

    fn keep_extensions(&mut self, entry: Option<Entry>) {
        for name in entry.into_iter().flat_map(Entry::extensions) {
            if !self.kept.extensions.contains(&name) {
                self.kept.extensions.push(name);
            }
        }
    }

    /// Keeps what enables a row of the grammar. Which of several is the right one may depend on the stage.
    fn add_entry(&mut self, entry: Option<Entry>) {
        self.keep_extensions(entry);
        let choices = || entry.into_iter().flat_map(Entry::capabilities);
        let is_declared = choices().any(|capability| self.declared.contains(&capability));
        for capability in choices().filter(|capability| !is_declared || self.declared.contains(capability)) {
            self.add(capability);
        }
    }

    fn declaration(&mut self, inst: InstId) -> Option<()> {
        let (ir, op) = (self.ir, self.ir[inst].op);
        self.add_entry(Some(op.entry()?));
        let word = |at: usize| ir.word(inst, at);
        match op {
            Op::MemoryModel => self.add_entry(AddressingModel(word(0)).entry()),
            Op::EntryPoint => self.add_entry(ExecutionModel(word(0)).entry()),
            Op::ExecutionMode | Op::ExecutionModeId => self.add_entry(ExecutionMode(word(1)).entry()),
            Op::Decorate | Op::DecorateId | Op::DecorateString => self.decoration(Decoration(word(1)), word(2)),
            Op::MemberDecorate | Op::MemberDecorateString => self.decoration(Decoration(word(2)), word(3)),
            Op::TypeInt | Op::TypeFloat => self.number_type(inst),
            Op::TypeImage => self.image_type(ir[inst].result),
            Op::TypePointer => self.pointer_type(StorageClass(word(0)), ir.arg(inst, 1)),
            Op::Variable => self.variable(ir[inst].result),
            _ if ir[inst].ty.is_none() && ir[inst].result.is_some() => {
                let widths =
                    ir.ids(inst).filter_map(|part| self.narrow_widths.get(&part)).fold(0, |all, one| all | one);
                self.narrow_widths.extend((widths != 0).then_some((ir[inst].result, widths)));
            }
            _ => {}
        }
        Some(())
    }

    fn decoration(&mut self, decoration: Decoration, value: u32) {
        self.add_entry(decoration.entry());
        if decoration == Decoration::BuiltIn {
            self.add_entry(BuiltIn(value).entry());
        }
    }

    fn number_type(&mut self, inst: InstId) {
        let (is_float, width) = (self.ir[inst].op == Op::TypeFloat, self.ir.word(inst, 0));
        let arithmetic = match (is_float, width) {
            (true, 16) => C::Float16,
            (true, 64) => C::Float64,
            (false, 16) => C::Int16,
            (false, 64) => C::Int64,
            (_, ..=8) => C::Int8,
            _ => return,
        };
        self.add(arithmetic);
        if width == 8 || width == 16 {
            self.narrow_widths.insert(self.ir[inst].result, width);
        }
        if !self.available.contains(&arithmetic) {
            // Only a capability for storage lets the module name the type.
            NARROW_STORAGE
                .iter()
                .filter(|&&(row_width, ..)| row_width == width)
                .for_each(|&(_, _, storage)| self.add(storage));
        }
    }

    fn pointer_type(&mut self, class: StorageClass, pointee: Id) {
        self.add_entry(class.entry());
        // Before SPIR-V 1.3 a storage buffer has the class `Uniform`.
        let is_storage = self.ir.has(pointee, Flags::BUFFER_BLOCK) || class == StorageClass::ShaderRecordBufferKHR;
        let widths = self.narrow_widths.get(&pointee).copied().unwrap_or(0);
        for (width, row_class, capability) in NARROW_STORAGE {
            if widths & width != 0 && (row_class == class || (is_storage && row_class == StorageClass::StorageBuffer)) {
                self.add(capability);
            }
        }
    }

    fn image_type(&mut self, ty: Id) {
        let Some(image) = self.ir.image_type(ty) else { return };
        self.add_entry(image.dim.entry());
        self.add_entry(image.format.entry());
        let rules = [
            (image.is_storage && image.dim == Dim::Dim1D, C::Image1D),
            (image.is_storage && image.dim == Dim::Buffer, C::ImageBuffer),
            (image.is_storage && image.dim == Dim::Cube && image.is_arrayed, C::ImageCubeArray),
            (image.dim == Dim::Cube && image.is_arrayed, C::SampledCubeArray),
            (image.is_storage && image.is_multisampled, C::StorageImageMultisample),
            (image.is_storage && image.is_multisampled && image.is_arrayed, C::ImageMSArray),
            (self.ir.scalar(image.texel).map(Scalar::width) == Some(64), C::Int64ImageEXT),
        ];
        rules.into_iter().filter(|&(applies, _)| applies).for_each(|(_, capability)| self.add(capability));
    }

    fn variable(&mut self, variable: Id) {
        let Some(descriptor) = self.ir.descriptor_array(variable) else { return };
        descriptor.dynamic_indexing().into_iter().for_each(|capability| self.add(capability));
        if self.ir.op_of(self.ir.pointee(self.ir.type_of(variable))) == Op::TypeRuntimeArray {
            self.add(C::RuntimeDescriptorArray);
        }
    }

    fn instruction(&mut self, inst: InstId) -> Option<()> {
        let (ir, op) = (self.ir, self.ir[inst].op);
        if ir.has(ir[inst].result, Flags::NON_UNIFORM) {
            self.add(C::ShaderNonUniform);
        }
        match op {
            // The commonest come first, to save a search of the grammar.
            Op::Load | Op::Store | Op::CompositeExtract | Op::CompositeConstruct | Op::Phi | Op::Branch => {}
            _ if (Op::ConvertFToU..=Op::BitCount).contains(&op) => {}
            _ if is_chain(op) => self.chain(inst),
            Op::ExtInst => self.add_entry(ir.glsl_op(inst).and_then(|op| op.entry())),
            _ => {
                let entry = op.entry()?;
                match entry.class() {
                    Class::Atomic => self.atomic(inst, entry),
                    Class::Image => self.image_access(inst, entry),
                    Class::NonUniform => self.subgroup_operation(inst, entry),
                    _ => self.add_entry(Some(entry)),
                }
            }
        }
        Some(())
    }

    fn chain(&mut self, inst: InstId) {
        let ir = self.ir;
        if (ir.has(ir[inst].result, Flags::NON_UNIFORM) || ir.has(ir.arg(inst, 1), Flags::NON_UNIFORM))
            && let Some(descriptor) = ir.descriptor_array(ir.arg(inst, 0))
        {
            descriptor.non_uniform_indexing().into_iter().for_each(|capability| self.add(capability));
        }
    }

    fn atomic(&mut self, inst: InstId, entry: Entry) {
        let ir = self.ir;
        let scalar = ir.scalar(ir.pointee(ir.type_of(ir.arg(inst, 0))));
        if let Some(Scalar::Int { width: 64, .. }) = scalar {
            self.add(C::Int64Atomics);
        }
        match (ir[inst].op, FLOAT_ATOMICS.iter().find(|&&(width, ..)| scalar == Some(Scalar::Float { width }))) {
            (Op::AtomicFAddEXT, Some(&(_, add, _))) => self.add(add),
            (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, Some(&(_, _, min_max))) => self.add(min_max),
            _ => self.add_entry(Some(entry)),
        }
        self.keep_extensions(Some(entry));
    }

    /// The first literal among the operands: an image access's mask, or a subgroup operation's kind.
    fn first_literal(&self, inst: InstId) -> Option<u32> {
        self.ir.operands(inst).iter().find(|operand| operand.as_id().is_none()).map(|operand| operand.word())
    }

    fn image_access(&mut self, inst: InstId, entry: Entry) {
        self.add_entry(Some(entry));
        let mask = self.first_literal(inst).unwrap_or(0);
        for bit in (0..u32::BITS).map(|at| 1 << at).filter(|bit| mask & bit != 0) {
            self.add_entry(Kind::ImageOperands.entry(bit));
        }
        format_capability(self.ir, inst).into_iter().for_each(|capability| self.add(capability));
    }

    /// An arithmetic instruction has one capability for each kind of operation.
    fn subgroup_operation(&mut self, inst: InstId, entry: Entry) {
        let kind = self.first_literal(inst).and_then(|kind| GroupOperation(kind).entry());
        let fits_kind =
            |capability: &Capability| kind.is_some_and(|kind| kind.capabilities().any(|other| other == *capability));
        match entry.capabilities().find(fits_kind).filter(|capability| self.declared.contains(capability)) {
            Some(capability) => self.add(capability),
            None => self.add_entry(Some(entry)),
        }
    }
}

/// What it takes to read or write a storage image whose format is not stated.
pub fn format_capability(ir: &Ir, inst: InstId) -> Option<Capability> {
    let capability = match ir[inst].op {
        Op::ImageRead | Op::ImageSparseRead => C::StorageImageReadWithoutFormat,
        Op::ImageWrite => C::StorageImageWriteWithoutFormat,
        _ => return None,
    };
    let image = ir.image_type(ir.type_of(ir.arg(inst, 0)))?;
    (image.format == ImageFormat::Unknown && image.dim != Dim::SubpassData).then_some(capability)
}

fn with_implied(capabilities: &[Capability]) -> Vec<Capability> {
    let mut all = capabilities.to_vec();
    let mut at = 0;
    while let Some(capability) = all.get(at) {
        let implied = capability.entry().into_iter().flat_map(Entry::capabilities);
        let new: Vec<Capability> = implied.filter(|implied| !all.contains(implied)).collect();
        all.extend(new);
        at += 1;
    }
    all
}
