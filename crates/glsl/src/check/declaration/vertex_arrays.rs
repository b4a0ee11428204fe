//! Inputs and outputs with one element for each vertex or primitive. The stage's layout gives them their size.

use glasswing_base::Span;
use glasswing_lang::{Limit, Stage};
use glasswing_tree::{BuiltIn, Flags, LayoutFlags, NodeId, NodeKind, Qualifiers, Size, Storage, Type, VariableId};

use crate::check::Checker;

impl Checker<'_> {
    /// Whether a variable with these qualifiers has an outer size that counts vertices or primitives.
    pub(super) fn is_per_vertex(&self, qualifiers: Qualifiers) -> bool {
        qualifiers.is_per_vertex(self.stage())
    }

    /// The size that the stage gives such an array, if that is known yet, and what gives it.
    fn vertex_count(&self, qualifiers: Qualifiers) -> Option<(u32, &'static str)> {
        let modes = &self.unit.modes;
        let primitives = modes.max_primitives;
        Some(match (self.stage(), qualifiers.built_in) {
            (Stage::Geometry, _) => (modes.input_primitive?.vertex_count()?, "the input primitive"),
            (Stage::Fragment, _) => (3, "a triangle"),
            (Stage::Mesh, Some(BuiltIn::PrimitiveIndicesNv)) => {
                (primitives?.saturating_mul(modes.output_primitive?.vertex_count()?), "`max_primitives`")
            }
            (
                Stage::Mesh,
                Some(
                    BuiltIn::PrimitivePointIndicesExt
                    | BuiltIn::PrimitiveLineIndicesExt
                    | BuiltIn::PrimitiveTriangleIndicesExt,
                ),
            ) => (primitives?, "`max_primitives`"),
            (Stage::Mesh, _) if qualifiers.has(Flags::PER_PRIMITIVE) => (primitives?, "`max_primitives`"),
            (Stage::Mesh, _) => (modes.vertices?, "`max_vertices`"),
            _ if qualifiers.storage == Storage::Out => (modes.vertices?, "`vertices`"),
            _ => (self.limit(Limit::MaxPatchVertices), "`gl_MaxPatchVertices`"),
        })
        .filter(|&(count, _)| count > 0)
    }

    /// Checks a new input or output, and keeps it to be sized by a later layout qualifier.
    pub(super) fn add_vertex_array(&mut self, id: VariableId, span: Span) {
        let variable = self.unit.variables[id];
        if !self.is_per_vertex(variable.qualifiers) || variable.ty.is_error() {
            return;
        }
        if self.unit.types.is_array(variable.ty) {
            self.interface.vertex_arrays.push(id);
            self.size_vertex_array(id, span);
        } else if !self.unit.layout(variable.qualifiers).has(LayoutFlags::PASSTHROUGH) {
            error!(self, BAD_INTERFACE, span, "this must be an array, with one element for each vertex")
                .note("`[]` takes the size from the stage");
        }
    }

    pub(super) fn size_vertex_arrays(&mut self, span: Span) {
        for index in 0..self.interface.vertex_arrays.len() {
            self.size_vertex_array(self.interface.vertex_arrays[index], span);
        }
    }

    pub(super) fn size_vertex_array(&mut self, id: VariableId, span: Span) {
        let variable = self.unit.variables[id];
        let (Some((count, source)), Some((_, size))) =
            (self.vertex_count(variable.qualifiers), self.unit.types.as_array(variable.ty))
        else {
            return;
        };
        match size {
            Size::Open(slot) => self.unit.types.slots[slot].size = Some(Size::Fixed(count)),
            _ if size.value() == Some(count) || (self.stage() == Stage::Fragment && size.value() < Some(count)) => {}
            _ => {
                let (name, size) = (self.variable_name(id), size.value().unwrap_or(0));
                let error =
                    error!(self, BAD_ARRAY_SIZE, span, "`{name}` has {size} elements, but {source} calls for {count}");
                if variable.span != span {
                    error.label(variable.span, "it is declared here");
                }
            }
        }
    }

    /// A built-in array takes its size from the stage when it is first indexed.
    pub(in crate::check) fn size_indexed_interface_array(&mut self, base: NodeId) {
        let node = self.unit[base];
        if let NodeKind::Symbol(id) = node.kind
            && self.is_per_vertex(node.qualifiers)
            && self.unit.types.is_open_array(node.ty)
        {
            self.size_vertex_array(id, node.span);
        }
    }

    /// The length that the stage gives an array that has none of its own yet.
    pub(in crate::check) fn implied_length(&self, array: NodeId) -> Option<u32> {
        let node = self.unit[array];
        let is_open = matches!(node.kind, NodeKind::Symbol(_)) && self.unit.types.is_open_array(node.ty);
        if node.qualifiers.built_in == Some(BuiltIn::SampleMask) && is_open {
            return self.built_in_array_limit(node.qualifiers.built_in);
        }
        (is_open && self.is_per_vertex(node.qualifiers))
            .then(|| self.vertex_count(node.qualifiers))?
            .map(|found| found.0)
    }

    /// A `perviewNV` output has a size that counts views. `array` is the type that begins with that size.
    pub(super) fn size_view_array(&mut self, array: Type, span: Span) {
        let views = self.limit(Limit::MaxMeshViewCountNV);
        match self.unit.types.as_array(array) {
            Some((_, Size::Open(slot))) => self.unit.types.slots[slot].size = Some(Size::Fixed(views)),
            Some((_, size)) if size.value() == Some(views) => {}
            _ => drop(error!(
                self,
                BAD_ARRAY_SIZE, span, "`perviewNV` needs a size of `[]` or `[gl_MaxMeshViewCountNV]`"
            )),
        }
    }
}
