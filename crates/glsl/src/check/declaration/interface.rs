//! The types and qualifiers that each stage's inputs and outputs may have.

use glasswing_base::Span;
use glasswing_lang::{Feature, Stage};
use glasswing_tree::{Contents, Flags, Qualifiers, Scalar, Storage, Type};

use crate::check::Checker;
use crate::features;

/// The types that cannot be interpolated.
const DISCRETE: Contents = {
    use Scalar::*;
    Contents::of(&[Int8, Uint8, Int16, Uint16, Int, Uint, Int64, Uint64, Double])
};
const WIDE: Contents = Contents::of(&[Scalar::Int64, Scalar::Uint64, Scalar::Double]);
pub const SUB_BYTE: Contents = Contents::of(&[Scalar::FloatE2M1, Scalar::FloatE3M2, Scalar::FloatE2M3]);
const STORAGE_ONLY: Contents = {
    use Scalar::*;
    Contents::of(&[BFloat16, FloatE5M2, FloatE4M3, FloatUE8M0, FloatMxInt8]).union(SUB_BYTE)
};

impl Checker<'_> {
    /// `ty` is without the sizes of the declaration.
    pub(super) fn check_global_type(&mut self, qualifiers: Qualifiers, ty: Type, span: Span) {
        let contents = self.unit.types.contents(ty);
        let takes_memory = contents
            .intersects(Contents::IMAGE | Contents::REFERENCE | Contents::TENSOR | Contents::ERROR)
            || matches!(qualifiers.storage, Storage::Buffer | Storage::Shared);
        let refused =
            if contents.contains(Contents::SAMPLER) { Flags::MEMORY - Flags::NON_PRIVATE } else { Flags::MEMORY };
        if qualifiers.has(refused) && !takes_memory {
            error!(
                self,
                BAD_QUALIFIER,
                span,
                "memory qualifiers such as `coherent` do not apply to `{}`",
                self.unit.spell(ty)
            );
        }
        if qualifiers.storage == Storage::Buffer
            && !self.unit.layout(qualifiers).has(glasswing_tree::LayoutFlags::BUFFER_REFERENCE)
        {
            error!(self, BAD_QUALIFIER, span, "`buffer` needs a block, as in `buffer Name {{ ... }};`");
        }
        if !qualifiers.storage.is_interface() || ty.is_error() {
            return;
        }
        if let Some(feature) = self.interface_feature(qualifiers.storage, ty)
            && !self.require(feature, span)
        {
            return;
        }
        if let Some(problem) = self.interface_problem(qualifiers, ty) {
            let what = if qualifiers.storage == Storage::In { "input" } else { "output" };
            error!(self, BAD_INTERFACE, span, "an {what} of a {} shader {problem}", self.stage().name());
        }
    }

    fn interface_feature(&self, storage: Storage, ty: Type) -> Option<&'static Feature> {
        let is_between_vertex_and_fragment = self.is_varying(storage);
        match self.unit.types.as_struct(ty) {
            Some(definition) if is_between_vertex_and_fragment => {
                let is_nested = definition.contents.intersects(Contents::STRUCT | Contents::ARRAY);
                let dialect = &self.unit.dialect;
                Some(if is_nested && dialect.is_es() {
                    &features::NESTED_INTERFACE
                } else {
                    &features::INTERFACE_STRUCTS
                })
            }
            Some(_) => None,
            None if ty.component() == Some(Scalar::Double)
                && (storage, self.stage()) == (Storage::In, Stage::Vertex) =>
            {
                Some(&features::VERTEX_INPUT_DOUBLES)
            }
            None if self.unit.types.contents(ty).intersects(DISCRETE) => Some(&features::INTEGER_INTERFACE),
            None if (storage, self.stage()) == (Storage::Out, Stage::Fragment) && self.unit.dialect.is_es() => {
                Some(&features::STAGE_IN_OUT)
            }
            None => None,
        }
    }

    fn is_varying(&self, storage: Storage) -> bool {
        matches!((storage, self.stage()), (Storage::Out, Stage::Vertex) | (Storage::In, Stage::Fragment))
    }

    fn interface_problem(&self, qualifiers: Qualifiers, ty: Type) -> Option<&'static str> {
        use {Stage::*, Storage::*};
        let (contents, is_struct) = (self.unit.types.contents(ty), self.unit.types.as_struct(ty).is_some());
        let holder = self.unit.types.struct_id(ty).or(self.unit.types.referent(ty));
        let is_interpolated = !qualifiers.has(Flags::FLAT | Flags::EXPLICIT_INTERPOLATION | Flags::PER_VERTEX);
        let has_flags = qualifiers.has(Flags::AUXILIARY | Flags::INTERPOLATION);
        let is_es_300 = self.unit.dialect.is_es() && self.unit.dialect.version == 300;
        Some(match (qualifiers.storage, self.stage()) {
            (_, Compute) => "does not exist; use a buffer or an image",
            _ if contents.has(Scalar::Bool) => "cannot be or hold a `bool`",
            _ if contents.intersects(STORAGE_ONLY) => "cannot have this kind of float",
            _ if holder.is_some_and(|id| self.unit.types.structs[id].contents.contains(Contents::REFERENCE)) => {
                "cannot hold a buffer reference; pass its address"
            }
            _ if qualifiers.has(Flags::PATCH) && qualifiers.has(Flags::INTERPOLATION) => {
                "that is `patch` is not interpolated"
            }
            _ if qualifiers.has(Flags::PER_TASK) => "that is `taskNV` must be a block",
            (In, Fragment) if is_interpolated && contents.intersects(DISCRETE) => {
                "must be `flat` if it holds integers or doubles"
            }
            (Out, Vertex) if is_es_300 && is_interpolated && contents.intersects(DISCRETE) => {
                "must be `flat` if it holds integers"
            }
            (In, Vertex) | (Out, Fragment) if is_struct => "cannot be a structure",
            (In, Vertex) | (Out, Fragment) if has_flags => "is not interpolated, so it takes no such qualifier",
            (Out, Fragment) if ty.is_matrix() => "cannot be a matrix",
            (Out, Fragment) if contents.intersects(WIDE) => "cannot have 64-bit components",
            (In, TessControl) | (Out, TessEvaluation) if qualifiers.has(Flags::PATCH) => "cannot be `patch`",
            (In, _)
                if self.unit.dialect.is_es()
                    && self.unit.types.as_struct(ty)?.contents.intersects(Contents::STRUCT | Contents::ARRAY) =>
            {
                "in ESSL cannot be a structure that holds arrays or structures"
            }
            _ => return None,
        })
    }

    /// The rules for inputs and outputs that are arrays.
    pub(super) fn check_interface_array(&mut self, qualifiers: Qualifiers, ty: Type, span: Span) {
        let Some((element, _)) = self.unit.types.as_array(ty) else { return };
        let is_nested = self.unit.types.is_array(element) || self.unit.types.as_struct(element).is_some();
        let feature = match (qualifiers.storage, self.stage()) {
            (Storage::In, Stage::Vertex) => &features::VERTEX_INPUT_ARRAYS,
            (Storage::In | Storage::Out, Stage::Fragment) | (Storage::Out, Stage::Vertex)
                if is_nested && !qualifiers.has(Flags::PER_VERTEX) =>
            {
                &features::NESTED_INTERFACE
            }
            _ => return,
        };
        self.require(feature, span);
    }
}
