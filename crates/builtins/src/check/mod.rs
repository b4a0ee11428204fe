//! The rules for the arguments of built-in functions that their types cannot state.

mod cooperative;
mod memory;
mod texture;

use glasswing_base::{Code, Diagnostic, Diagnostics, Span};
use glasswing_lang::Extension::*;
use glasswing_lang::{Gate, Limits};
use glasswing_tree::{Family, Lowering, NodeId, NodeKind, Op, Opaque, Place, Reduction, Scalar, Storage, Type, Unit};

use crate::code;

/// One call, whose arguments fit an overload.
pub struct Call<'a> {
    pub unit: &'a Unit,
    pub limits: &'a Limits,
    pub diagnostics: &'a mut Diagnostics,
    pub name: &'a str,
    pub op: Op,
    pub arguments: &'a [NodeId],
    pub span: Span,
}

impl Call<'_> {
    pub fn check(&mut self) {
        match self.op.lowering() {
            Lowering::Texture(form) | Lowering::GatherMode(form, _) => self.texture(form),
            Lowering::Query(_) => self.texture_without_sampler(),
            Lowering::Atomic(update) => self.atomic(update),
            Lowering::ImageAtomic(update) => self.image_atomic(update),
            Lowering::Interpolate(_) => self.interpolant(),
            Lowering::Located(_, place) => self.location(place),
            Lowering::Subgroup(_) | Lowering::Group(..) | Lowering::QuadSwap(_) => self.subgroup(),
            Lowering::Cooperative | Lowering::Create(_) => self.cooperative(),
            _ => self.single_function(),
        }
        if self.arguments.iter().any(|&argument| !self.unit[argument].ty.is_fixed()) {
            self.long_vectors();
        }
    }

    fn single_function(&mut self) {
        match self.op {
            Op::Barrier | Op::MemoryBarrier | Op::ControlBarrierArrive | Op::ControlBarrierWait => self.barrier(),
            Op::InterpolateAtVertexAMD => self.interpolant(),
            Op::EmitStreamVertex | Op::EndStreamPrimitive => _ = self.constant(0, "the stream"),
            Op::SwizzleInvocationsAMD => self.components_within(1, "the offset", 0, 3),
            Op::SwizzleInvocationsMaskedAMD => self.components_within(1, "the mask", 0, 31),
            Op::TraceNV | Op::ExecuteCallableNV => _ = self.constant(self.arguments.len() - 1, "the location"),
            Op::SubgroupPartitionNV | Op::SubgroupQuadAll | Op::SubgroupQuadAny => self.subgroup(),
            Op::DebugPrintfEXT => self.format_string(),
            Op::AbortEXT if !self.arguments.is_empty() => self.format_string(),
            Op::SaturatedConvertEXT => self.saturated_convert(),
            Op::TensorSizeARM | Op::CoopMatMulAddNV => self.cooperative(),
            Op::LessThan | Op::LessThanEqual | Op::GreaterThan | Op::GreaterThanEqual => self.wide_comparison(),
            Op::ComponentsEqual | Op::ComponentsNotEqual => self.wide_comparison(),
            _ if self.arguments.len() > 1 && self.ty(1) == Type::BOOL && self.is_opaque(0, Opaque::RayQuery) => {
                self.constant(1, "`committed`");
            }
            _ => {}
        }
    }

    fn ty(&self, index: usize) -> Type {
        self.unit[self.arguments[index]].ty
    }

    fn is_opaque(&self, index: usize, opaque: Opaque) -> bool {
        self.ty(index) == Type::opaque(opaque)
    }

    /// The value of an argument that is a constant integer.
    fn int(&self, index: usize) -> Option<i64> {
        self.unit.constant_int(*self.arguments.get(index)?)
    }

    /// `problem` goes on from the function's name, as in "needs a constant offset".
    fn error(&mut self, code: Code, problem: &str) -> &mut Diagnostic {
        self.diagnostics.error(code, self.span, format!("`{}` {problem}", self.name))
    }

    fn argument_error(&mut self, code: Code, index: usize, problem: &str) -> &mut Diagnostic {
        let span = self.unit[self.arguments[index]].span;
        self.error(code, problem).label(span, "this argument")
    }

    fn require(&mut self, gate: &Gate, what: &str) {
        self.unit.dialect.require(gate, format!("`{}` {what}", self.name), self.span, self.diagnostics);
    }

    /// Requires a constant or a specialization constant.
    fn constant(&mut self, index: usize, what: &str) -> bool {
        let is_constant = self.unit[self.arguments[index]].qualifiers.is_constant();
        if !is_constant {
            self.argument_error(code::NOT_CONSTANT, index, &format!("needs {what} to be a constant"));
        }
        is_constant
    }

    /// Requires a constant whose value is known now.
    fn folded(&mut self, index: usize, what: &str) -> bool {
        let is_folded = self.unit.constant(self.arguments[index]).is_some();
        if !is_folded && self.constant(index, what) {
            self.argument_error(code::NOT_CONSTANT, index, &format!("cannot take a specialization constant as {what}"));
        }
        is_folded
    }

    fn components_within(&mut self, index: usize, what: &str, least: i64, most: i64) {
        if self.folded(index, what) {
            self.known_components_within(index, what, least, most);
        }
    }

    fn known_components_within(&mut self, index: usize, what: &str, least: i64, most: i64) {
        let mut values = self.unit.constant(self.arguments[index]).unwrap_or_default().iter().map(|it| it.as_i64());
        if let Some(value) = values.find(|value| !(least..=most).contains(value)) {
            self.argument_error(
                code::OUT_OF_RANGE,
                index,
                &format!("needs {what} from {least} to {most}, not {value}"),
            );
        }
    }

    fn interpolant(&mut self) {
        let (unit, mut node) = (self.unit, self.arguments[0]);
        let (mut takes_components, mut takes_member) = (false, false);
        while let Some(base) = unit.accessed(node) {
            takes_components |= unit[base].ty.is_vector();
            takes_member |= matches!(unit[node].kind, NodeKind::Member { .. }) && !unit.types.is_block(unit[base].ty);
            node = base;
        }
        let problem = match unit[node].qualifiers.storage {
            Storage::In if takes_components && !unit.dialect.at_least(440, Gate::NEVER) => {
                "needs a whole input here; it takes single components from GLSL 4.40 on"
            }
            Storage::In if takes_member && unit.dialect.is_es() => "cannot take a member of a structure in ESSL",
            Storage::In => return,
            _ => "needs a shader input, or an element of one",
        };
        self.argument_error(code::WRONG_MEMORY, 0, problem);
    }

    fn location(&mut self, place: Place) {
        let (unit, index) = (self.unit, Place::argument(self.op, self.arguments.len()));
        if !self.folded(index, "the location") {
            return;
        }
        let location = self.int(index).unwrap_or_default();
        if unit.located_variable(place, location).is_none() {
            let keyword = match place {
                Place::Payload => "rayPayloadEXT",
                Place::CallableData => "callableDataEXT",
                Place::HitAttribute if self.is_opaque(0, Opaque::HitObjectNv) => "hitObjectAttributeNV",
                Place::HitAttribute => "hitObjectAttributeEXT",
            };
            self.argument_error(code::NO_SUCH_LOCATION, index, &format!("finds no `{keyword}` at location {location}"));
        }
    }

    fn subgroup(&mut self) {
        let dialect = &self.unit.dialect;
        if dialect.is_spirv() && !dialect.spirv_at_least(3) {
            self.require(&Gate::OPEN.spirv(3), "as a subgroup operation");
        }
        let cluster = match (self.op, self.op.lowering()) {
            (Op::SubgroupBroadcast | Op::SubgroupQuadBroadcast, _) if !dialect.spirv_at_least(5) => {
                self.constant(1, "the invocation, before SPIR-V 1.5,");
                return;
            }
            (Op::SubgroupClusteredRotate, _) => 2,
            (_, Lowering::Group(kind, _)) if kind != Reduction::BitCount && self.arguments.len() == 2 => 1,
            _ => return,
        };
        if self.ty(cluster) == Type::UINT
            && self.constant(cluster, "the cluster's size")
            && self.int(cluster).is_some_and(|size| size.count_ones() != 1)
        {
            self.argument_error(code::OUT_OF_RANGE, cluster, "needs the cluster's size to be a power of 2");
        }
    }

    fn format_string(&mut self) {
        if self.arguments.is_empty() || !self.is_opaque(0, Opaque::String) {
            self.error(code::BAD_ARGUMENT, "needs a string literal as its first argument");
        }
    }

    fn saturated_convert(&mut self) {
        let (types, to, from) = (&self.unit.types, self.ty(0), self.ty(1));
        let parameters = |ty| {
            types
                .as_parametric(ty)
                .map(|it| (it.family, it.parameters.iter().take(cooperative::USE).collect::<Vec<_>>()))
        };
        if !matches!(types.scalar_of(to), Some(Scalar::FloatE5M2 | Scalar::FloatE4M3)) {
            self.argument_error(code::BAD_ARGUMENT, 0, "converts only to `floate5m2_t` and `floate4m3_t`");
        } else if types.scalar_of(from).is_none_or(|it| it == Scalar::Bool || (it.is_float() && it.bits() <= 8)) {
            self.argument_error(
                code::BAD_ARGUMENT,
                1,
                "converts only from integers, and from floats of 16 bits or more",
            );
        } else if !(to.same_shape(from) || parameters(to).is_some() && parameters(to) == parameters(from)) {
            self.error(code::MISMATCHED_TYPES, "needs two arguments of one shape");
        }
    }

    /// Before GLSL 4.50, only one extension compares 64-bit integers and 16-bit floats.
    fn wide_comparison(&mut self) {
        if matches!(self.ty(0).component(), Some(Scalar::Int64 | Scalar::Uint64 | Scalar::Float16)) {
            self.require(&Gate::since(450, 0).or(&[NV_gpu_shader5]), "on this type");
        }
    }

    /// The vectors in one call have one size.
    fn long_vectors(&mut self) {
        let unit = self.unit;
        let vectors = self.arguments.iter().filter_map(|&it| unit.types.as_parametric(unit[it].ty));
        let mut vectors = vectors.filter(|it| matches!(it.family, Family::LongVector | Family::CooperativeVector));
        let Some(first) = vectors.next().filter(|_| self.op.lowering() != Lowering::Cooperative) else { return };
        let differs = |it: &glasswing_tree::Parametric| {
            it.parameters[0].value() != first.parameters[0].value()
                || (it.family == Family::CooperativeVector && it.component != first.component)
        };
        if self.op != Op::DebugPrintfEXT && vectors.any(differs) {
            self.error(code::MISMATCHED_TYPES, "needs vectors of one size and type");
        }
    }
}
