//! The decorations that qualifiers give to variables and to members alike.

mod variables;

use glasswing_lang::{Extension, Stage};
use glasswing_spirv::{Capability, Decoration, Id, Op, Operand, Section, encode_string, operands};
use glasswing_tree::{
    BuiltIn, Flags, Layout, LayoutFlags, NodeId, NodeKind, OperandForm, Precision, SpirvEnumerant, Value,
};

use crate::Emitter;
use crate::builder::Operands;

#[derive(Clone, Copy)]
pub(crate) enum Target {
    Whole(Id),
    Member(Id, u32),
}

const INTERPOLATION: [(Flags, Decoration); 9] = [
    (Flags::NO_PERSPECTIVE, Decoration::NoPerspective),
    (Flags::FLAT, Decoration::Flat),
    (Flags::EXPLICIT_INTERPOLATION, Decoration::ExplicitInterpAMD),
    (Flags::CENTROID, Decoration::Centroid),
    (Flags::PATCH, Decoration::Patch),
    (Flags::SAMPLE, Decoration::Sample),
    (Flags::PER_PRIMITIVE, Decoration::PerPrimitiveEXT),
    (Flags::PER_VIEW, Decoration::PerViewNV),
    (Flags::PER_TASK, Decoration::PerTaskNV),
];

/// The qualifiers that only an image or a buffer may pass on to its decorations.
pub(crate) const ACCESS: Flags = Flags::READ_ONLY.union(Flags::WRITE_ONLY);

/// The Vulkan memory model puts the first two on each access instead. Without it, the widest scope serves for all.
const MEMORY: [(Flags, Decoration); 5] = [
    (Flags::ANY_COHERENT.union(Flags::VOLATILE), Decoration::Coherent),
    (Flags::VOLATILE, Decoration::Volatile),
    (Flags::RESTRICT, Decoration::Restrict),
    (Flags::READ_ONLY, Decoration::NonWritable),
    (Flags::WRITE_ONLY, Decoration::NonReadable),
];

impl Emitter<'_> {
    pub(crate) fn decorate(&mut self, target: Target, decoration: Decoration) {
        self.decorate_operands(target, OperandForm::Literal, decoration, &[]);
    }

    /// Decorates `target` if there is a value.
    #[inline]
    pub(crate) fn decorate_with(&mut self, target: Target, decoration: Decoration, value: Option<u32>) {
        if let Some(value) = value {
            self.decorate_operands(target, OperandForm::Literal, decoration, &operands![value]);
        }
    }

    pub(crate) fn decorate_operands(
        &mut self,
        target: Target,
        form: OperandForm,
        decoration: Decoration,
        rest: &[Operand],
    ) {
        let inst = match target {
            Target::Whole(id) => {
                let op = [Op::Decorate, Op::DecorateId, Op::DecorateString][form as usize];
                self.module.add(Section::Decorations, op, &operands![id, decoration])
            }
            Target::Member(id, index) => {
                let op = [Op::MemberDecorate, Op::MemberDecorateIdEXT, Op::MemberDecorateString][form as usize];
                self.module.add(Section::Decorations, op, &operands![id, index, decoration])
            }
        };
        self.module.extend_operands(inst, rest.iter().copied());
        self.module[inst].location = self.span.start;
    }

    pub(crate) fn decorate_precision(&mut self, target: Target, precision: Precision) {
        match target {
            Target::Whole(id) => _ = self.with_precision(id, precision),
            _ if is_relaxed(precision) => self.decorate(target, Decoration::RelaxedPrecision),
            _ => {}
        }
    }

    /// Interpolation, auxiliary storage, and the qualifiers of mesh shaders.
    pub(crate) fn decorate_interpolation(&mut self, target: Target, mut flags: Flags) {
        // Only one of each kind counts.
        if flags.contains(Flags::SMOOTH) {
            flags -= Flags::INTERPOLATION;
        } else if flags.contains(Flags::NO_PERSPECTIVE) {
            flags -= Flags::FLAT;
        }
        if flags.contains(Flags::CENTROID) {
            flags -= Flags::SAMPLE;
        }
        for &(_, decoration) in INTERPOLATION.iter().filter(|row| flags.contains(row.0)) {
            self.decorate(target, decoration);
        }
        if flags.contains(Flags::SAMPLE) {
            self.capability(Capability::SampleRateShading);
        }
        if flags.contains(Flags::EXPLICIT_INTERPOLATION) {
            self.extension("SPV_AMD_shader_explicit_vertex_parameter");
        }
        if flags.contains(Flags::PER_PRIMITIVE) && self.unit.dialect.stage == Stage::Fragment {
            self.require_mesh_shading();
        }
    }

    pub(crate) fn requests(&self, extension: Extension) -> bool {
        self.unit.dialect.extensions.requested().contains(&extension)
    }

    pub(crate) fn require_mesh_shading(&mut self) {
        if self.requests(Extension::EXT_mesh_shader) {
            self.require(Capability::MeshShadingEXT, "SPV_EXT_mesh_shader");
        } else {
            self.require(Capability::MeshShadingNV, "SPV_NV_mesh_shader");
        }
    }

    pub(crate) fn decorate_memory(&mut self, target: Target, mut flags: Flags) {
        // glslang decorates only `coherent`. That does no harm where no code reaches the memory.
        if self.is_past_code {
            flags -= Flags::ANY_COHERENT - Flags::COHERENT;
        }
        let first = if self.has_vulkan_memory_model() { 2 } else { 0 };
        for &(_, decoration) in MEMORY[first..].iter().filter(|row| flags.intersects(row.0)) {
            self.has_coherent_decoration |= decoration == Decoration::Coherent;
            self.decorate(target, decoration);
        }
    }

    pub(crate) fn decorate_built_in(&mut self, target: Target, built_in: BuiltIn) {
        self.decorate_with(target, Decoration::BuiltIn, built_in.spirv().map(|number| number.0));
        if matches!(target, Target::Whole(_)) || !built_in.needs_only_if_used() {
            self.require_built_in(built_in);
        }
    }

    pub(crate) fn require_built_in(&mut self, built_in: BuiltIn) {
        // `MeshShadingNV` allows it too. glslang's GLSL asks for both.
        if built_in == BuiltIn::ViewportMaskNv
            && self.unit.dialect.is_hlsl()
            && self.requests(glasswing_lang::Extension::NV_mesh_shader)
        {
            return;
        }
        let version = glasswing_lang::SpirvVersion(self.module.version.minor());
        let needs = built_in.needs(self.unit.dialect.stage, version);
        needs.capability.inspect(|&capability| self.capability(capability));
        if needs.capability == Some(Capability::GroupNonUniformBallot) {
            self.capability(Capability::GroupNonUniform);
        }
        needs.extension.inspect(|extension| self.extension(extension));
    }

    pub(crate) fn decorate_bank(&mut self, target: Target, layout: &Layout) {
        if layout.bank.or(layout.member_offset).is_some() {
            self.require(Capability::PushConstantBanksNV, "SPV_NV_push_constant_bank");
            self.decorate_with(target, Decoration::BankNV, layout.bank);
        }
    }

    /// What vendors' layout qualifiers, HLSL's semantics and `spirv_decorate` add.
    pub(crate) fn decorate_extras(&mut self, target: Target, layout: &Layout) {
        if layout.has(LayoutFlags::VIEWPORT_RELATIVE) {
            self.decorate(target, Decoration::ViewportRelativeNV);
            self.require(Capability::ShaderViewportMaskNV, "SPV_NV_viewport_array2");
        }
        if let Some(offset) = layout.secondary_view_offset {
            self.decorate_with(target, Decoration::SecondaryViewportRelativeNV, Some(offset as u32));
            self.require(Capability::ShaderStereoViewNV, "SPV_NV_stereo_view_rendering");
        }
        if layout.has(LayoutFlags::PASSTHROUGH) {
            self.decorate(target, Decoration::PassthroughNV);
            self.require(Capability::GeometryShaderPassthroughNV, "SPV_NV_geometry_shader_passthrough");
        }
        if let Some(semantic) = layout.semantic.filter(|_| self.options.hlsl_functionality1) {
            self.extension("SPV_GOOGLE_hlsl_functionality1");
            let text: Operands = encode_string(&self.unit.names[semantic]).collect();
            self.decorate_operands(target, OperandForm::String, Decoration::UserSemantic, &text);
        }
        for decoration in layout.spirv_decorations.map_or(&[][..], |id| &self.unit.spirv_decorations[id]) {
            let operands = self.enumerant_operands(decoration);
            self.decorate_operands(target, decoration.form, Decoration(decoration.number), &operands);
        }
    }

    /// Ties each HLSL buffer to its counter, which follows it among the globals.
    pub(crate) fn decorate_counters(&mut self) {
        let unit = self.unit;
        let name = |id| &unit.names[unit.variables[id].name];
        for pair in unit.globals.windows(2).filter(|_| self.options.hlsl_functionality1) {
            if name(pair[1]).strip_suffix("@count") == Some(name(pair[0])) {
                let (buffer, counter) = (self.variable(pair[0]), self.variable(pair[1]));
                self.extension("SPV_GOOGLE_hlsl_functionality1");
                self.decorate_operands(
                    Target::Whole(buffer),
                    OperandForm::Id,
                    Decoration::CounterBuffer,
                    &[counter.into()],
                );
            }
        }
    }

    /// The operands of a `spirv_decorate` or a `spirv_execution_mode`.
    pub(crate) fn enumerant_operands(&mut self, enumerant: &SpirvEnumerant) -> Operands {
        let mut operands = Operands::new();
        for &node in &enumerant.operands {
            match (enumerant.form, self.unit[node].kind) {
                (OperandForm::Id, NodeKind::Symbol(variable)) => operands.push(self.variable(variable).into()),
                (OperandForm::Id, _) => operands.push(self.specialized_value(node).into()),
                _ => self.push_literal(node, &mut operands),
            }
        }
        operands
    }

    /// Appends the components of a constant node as literal operands.
    pub(crate) fn push_literal(&mut self, node: NodeId, operands: &mut Operands) {
        let Some(values) = self.unit.constant(node) else {
            self.unsupported(self.unit[node].span, "a literal operand that is not a constant");
            return;
        };
        for &value in values {
            match value {
                Value::String(text) => operands.extend(encode_string(&self.unit.names[text])),
                Value::Float(value) => operands.push((value as f32).to_bits().into()),
                _ => operands.push((value.as_i64() as u32).into()),
            }
        }
    }
}

pub(crate) fn is_relaxed(precision: Precision) -> bool {
    matches!(precision, Precision::Low | Precision::Medium)
}
