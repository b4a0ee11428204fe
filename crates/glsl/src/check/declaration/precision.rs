//! Default precisions. ESSL and Vulkan obey precision qualifiers; desktop OpenGL reads and ignores them.

use glasswing_lang::Stage;
use glasswing_tree::{Dim, Family, Opaque, Precision, Qualifiers, Sampler, SamplerKind, Scalar, Type};

use crate::check::Checker;
use crate::code;
use crate::syntax::TypeSpecifier;

const ATOMIC_UINT: Type = Type::opaque(Opaque::AtomicUint);

/// The `precision` statements in force: the type, its precision, and the depth of the scope.
#[derive(Default)]
pub struct Precisions(Vec<(Type, Precision, usize)>);

impl Precisions {
    pub fn leave(&mut self, depth: usize) {
        while self.0.pop_if(|statement| statement.2 > depth).is_some() {}
    }

    fn set(&mut self, key: Type, precision: Precision, depth: usize) {
        self.0.retain(|statement| (statement.0, statement.2) != (key, depth));
        self.0.push((key, precision, depth));
    }
}

impl Checker<'_> {
    /// The type whose `precision` statement covers `ty`, if `ty` takes a precision.
    fn precision_key(&self, ty: Type) -> Option<Type> {
        match (ty.component().or_else(|| self.parametric_component(ty)), ty.as_sampler()) {
            (Some(Scalar::Float), _) => Some(Type::FLOAT),
            (Some(Scalar::Int | Scalar::Uint), _) => Some(Type::INT),
            (_, Some(sampler)) if sampler.kind == SamplerKind::Texture => {
                Some(Type::sampler(Sampler { kind: SamplerKind::Combined, ..sampler }))
            }
            (_, Some(_)) => Some(ty),
            _ => (ty == ATOMIC_UINT).then_some(ty),
        }
    }

    fn parametric_component(&self, ty: Type) -> Option<Scalar> {
        self.unit
            .types
            .as_parametric(ty)
            .filter(|parametric| parametric.family == Family::CooperativeMatrixNv)?
            .component
            .component()
    }

    fn default_precision(&self, key: Type) -> Precision {
        if let Some(statement) = self.precisions.0.iter().rfind(|statement| statement.0 == key) {
            return statement.1;
        }
        let is_fragment = self.stage() == Stage::Fragment;
        match (key, key.as_sampler()) {
            _ if !self.unit.dialect.is_es() => Precision::High,
            (Type::FLOAT, _) if is_fragment => Precision::None,
            (Type::INT, _) if is_fragment => Precision::Medium,
            (_, Some(sampler)) => {
                let is_plain = sampler == Sampler::new(SamplerKind::Combined, Scalar::Float, sampler.dim);
                if is_plain && matches!(sampler.dim, Dim::D2 | Dim::Cube | Dim::External | Dim::Yuv) {
                    Precision::Low
                } else {
                    Precision::None
                }
            }
            _ => Precision::High,
        }
    }

    pub fn set_default_precision(&mut self, specifier: &TypeSpecifier, precision: Precision) {
        let ty = specifier.element;
        let key = self
            .precision_key(ty)
            .filter(|_| specifier.sizes.is_empty() && (!ty.is_numeric() || matches!(ty, Type::FLOAT | Type::INT)));
        match key {
            Some(ATOMIC_UINT) if precision != Precision::High => {
                error!(self, BAD_PRECISION, specifier.span, "`atomic_uint` is always `highp`");
            }
            Some(key) => self.precisions.set(key, precision, self.scopes.depth()),
            None if ty.is_error() => {}
            None => {
                error!(
                    self,
                    BAD_PRECISION, specifier.span, "a `precision` statement takes `float`, `int` or an opaque type"
                );
            }
        }
    }

    /// Gives `qualifiers` the default precision of the type, unless they have their own.
    pub(super) fn settle_precision(&mut self, qualifiers: &mut Qualifiers, specifier: &TypeSpecifier) {
        if !self.obeys_precision {
            qualifiers.precision = Precision::None;
            return;
        }
        let (ty, span) = (specifier.element, specifier.span);
        match (self.precision_key(ty), qualifiers.precision) {
            (None, Precision::None) => {}
            (None, _) if ty.is_error() || self.unit.types.family(ty).is_some() => {}
            (None, _) => drop(error!(self, BAD_PRECISION, span, "`{}` takes no precision", self.unit.spell(ty))),
            (Some(ATOMIC_UINT), Precision::Low | Precision::Medium) => {
                error!(self, BAD_PRECISION, span, "`atomic_uint` is always `highp`");
            }
            (Some(key), Precision::None) => {
                qualifiers.precision = self.default_precision(key);
                if qualifiers.precision == Precision::None {
                    self.missing_precision(key, span);
                    qualifiers.precision = Precision::Medium;
                }
            }
            _ => {}
        }
    }

    fn missing_precision(&mut self, key: Type, span: glasswing_base::Span) {
        let name = self.unit.spell(key);
        let message = format!("`{name}` has no default precision here; add `precision mediump {name};` before this");
        self.lenient_error(code::BAD_PRECISION, span, message);
        if key == Type::FLOAT {
            self.precisions.0.insert(0, (key, Precision::Medium, 0));
        }
    }
}
