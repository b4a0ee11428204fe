//! The types that take `<...>`: cooperative matrices and vectors, long vectors and tensors.

use glasswing_tree::{Family, ModeFlags, NodeId, Parametric, Scalar, Size, Type, TypeKind};
use smallvec::SmallVec;

use crate::check::Checker;
use crate::features;
use crate::syntax::Identifier;

/// How a family's parameters are written.
struct Signature {
    /// For messages.
    words: &'static str,
    /// How many numbers it needs.
    needed: usize,
    /// Those of the numbers that may follow.
    defaults: &'static [u32],
}

fn signature(family: Family) -> Signature {
    let fixed = |words, needed| Signature { words, needed, defaults: &[] };
    match family {
        Family::CooperativeMatrixNv => fixed("bits, scope, rows, columns", 4),
        Family::CooperativeMatrix => fixed("type, scope, rows, columns, use", 4),
        Family::CooperativeVector | Family::LongVector => fixed("type, size", 1),
        Family::Tensor => fixed("type, rank", 1),
        Family::TensorLayout => Signature { words: "dimensions, clamp mode", needed: 1, defaults: &[0] },
        Family::TensorView => {
            Signature { words: "dimensions, has dimensions, permutation...", needed: 1, defaults: &[0, 0, 1, 2, 3, 4] }
        }
    }
}

impl Checker<'_> {
    /// `kind` is the kind of component that the keyword of an NVIDIA matrix names.
    pub fn generic_type(
        &mut self,
        keyword: Identifier,
        family: Family,
        kind: Option<Scalar>,
        component: Option<Type>,
        values: &[NodeId],
    ) -> Type {
        let span = keyword.span;
        let Signature { words, needed, defaults } = signature(family);
        let errors = self.diagnostics.error_count();
        let mut parameters: SmallVec<[Size; 4]> =
            values.iter().map(|&value| self.size(value, 0, "a type parameter", span)).collect();
        if component == Some(Type::ERROR) || self.diagnostics.error_count() > errors {
            return Type::ERROR;
        }
        if component.is_some() != words.starts_with("type")
            || !(needed..=needed + defaults.len()).contains(&values.len())
        {
            error!(self, BAD_TYPE_PARAMETERS, span, "expected `{}<{words}>`", self.text(keyword.name));
            return Type::ERROR;
        }
        parameters.extend(defaults[values.len() - needed..].iter().map(|&default| Size::Fixed(default)));
        let component = match kind {
            Some(kind) => sized_like(kind, parameters[0]).map_or(Type::ERROR, Type::scalar),
            None => component.unwrap_or(Type::VOID),
        };
        let parametric = Parametric { family, component, parameters };
        if let Some(problem) = self.parametric_problem(&parametric) {
            error!(self, BAD_TYPE_PARAMETERS, span, "`{}` {problem}", self.text(keyword.name));
            return Type::ERROR;
        }
        match (family, component.component(), parametric.parameters[0]) {
            (Family::LongVector, Some(scalar), Size::Fixed(size @ 2..=4)) => return Type::vector(scalar, size),
            (Family::CooperativeMatrix | Family::CooperativeMatrixNv | Family::CooperativeVector, ..) => {
                self.unit.modes.flags |= ModeFlags::VULKAN_MEMORY_MODEL | ModeFlags::STORAGE_BUFFER
            }
            (Family::Tensor, Some(Scalar::BFloat16), _) => drop(self.require(&features::BFLOAT16_TENSORS, span)),
            (Family::Tensor, Some(Scalar::FloatE5M2), _) => drop(self.require(&features::E5M2_TENSORS, span)),
            (Family::Tensor, Some(Scalar::FloatE4M3), _) => drop(self.require(&features::E4M3_TENSORS, span)),
            _ => {}
        }
        self.unit.types.parametric(parametric)
    }

    fn parametric_problem(&self, Parametric { family, component, parameters }: &Parametric) -> Option<&'static str> {
        let is_number = component.is_scalar() && *component != Type::BOOL;
        Some(match family {
            Family::CooperativeMatrixNv if component.is_error() => "has no components of this width",
            Family::CooperativeMatrix if matches!(self.unit.types.kind(*component), TypeKind::Spirv(_)) => return None,
            Family::CooperativeMatrix | Family::CooperativeVector if !is_number => "needs integer or float components",
            Family::LongVector | Family::Tensor if !component.is_scalar() => "needs scalar components",
            Family::CooperativeMatrix | Family::CooperativeMatrixNv => return None,
            _ if parameters[0] == Size::Fixed(0) => "needs a size of at least 1",
            _ => return None,
        })
    }
}

/// The scalar of the same class as `kind` that has this many bits.
fn sized_like(kind: Scalar, bits: Size) -> Option<Scalar> {
    let widths: &[u32] = if kind.is_float() { &[16, 32, 64] } else { &[8, 16, 32] };
    let bits = bits.value().filter(|bits| widths.contains(bits))?;
    Scalar::all().find(|scalar| scalar.class() == kind.class() && scalar.bits() == bits)
}
