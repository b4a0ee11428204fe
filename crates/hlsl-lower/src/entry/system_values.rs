//! The inputs and outputs that are built-ins: the type that Vulkan gives each, and where each may stand.

use glasswing_lang::Stage;
use glasswing_tree::{BuiltIn, Flags, Layout, ModeFlags, Qualifiers, Scalar, Size, Type};

use super::ports::{Distances, Home, Splitting};
use super::semantics;
use crate::Lowerer;
use crate::declare::Declared;

impl Lowerer<'_> {
    pub(super) fn built_in_of(&self, declared: &Declared, is_output: bool) -> Option<BuiltIn> {
        let stated = declared.notes.built_in.filter(|&it| semantics::has_stated(it, self.stage(), is_output));
        let stem = declared.notes.layout.semantic.map_or("", |it| semantics::split(self.text(it)).0);
        stated.or_else(|| semantics::built_in(stem, self.stage(), is_output, self.options.dx9_compatible))
    }

    pub(super) fn built_in_leaf(&mut self, declared: &Declared, built_in: BuiltIn, state: &Splitting) -> Home {
        let is_linear = built_in == BuiltIn::BaryCoordKhr && declared.notes.flags.contains(Flags::NO_PERSPECTIVE);
        let built_in = if is_linear { BuiltIn::BaryCoordNoPerspKhr } else { built_in };
        let (stem, number) = declared.notes.layout.semantic.map_or(("", 0), |it| semantics::split(self.text(it)));
        let (is_output, depth) = (state.port.is_output, semantics::depth_layout(stem));
        if matches!(built_in, BuiltIn::ClipDistance | BuiltIn::CullDistance) {
            return self.distances_leaf(declared, built_in, number, state);
        }
        let ty = self.built_in_type(built_in, declared.ty);
        if let Some(problem) = self.misuse(built_in, declared, ty, state).filter(|_| self.rules.refuses_meaningless) {
            error!(self, BAD_ENTRY_POINT, declared.span, "this system value {problem}");
        }
        if built_in == BuiltIn::CullPrimitiveExt && self.has_nv_meshes() {
            error!(self, BAD_ENTRY_POINT, declared.span, "`SV_CullPrimitive` needs SPV_EXT_mesh_shader and SPIR-V 1.4");
        }
        let stored = Declared { ty, ..*declared };
        let mut qualifiers = Qualifiers { built_in: Some(built_in), ..self.port_qualifiers(&stored, state) };
        match built_in {
            BuiltIn::FragDepth => {
                self.unit.modes.depth.get_or_insert(depth);
                self.unit.modes.flags |= ModeFlags::DEPTH_REPLACING;
            }
            BuiltIn::FragStencilRef => self.unit.modes.flags |= ModeFlags::STENCIL_REPLACING,
            BuiltIn::PrimitiveId | BuiltIn::ViewIndex => qualifiers.flags -= Flags::PATCH,
            _ => {}
        }
        if let Some(&known) = self.entry.built_ins(is_output).get(&built_in) {
            return Home::Variable(known);
        }
        let id = self.port_variable(declared, ty, qualifiers, Layout::NONE, &state.port);
        self.unit.globals.push(id);
        self.entry.built_ins(is_output).insert(built_in, id);
        Home::Variable(id)
    }

    fn distances_leaf(&mut self, declared: &Declared, built_in: BuiltIn, number: u32, state: &Splitting) -> Home {
        let (count, vertices) = (self.unit.types.component_count(declared.ty), state.port.vertices);
        if self.rules.refuses_ill_formed && !self.unit.types.scalar_of(declared.ty).is_some_and(Scalar::is_float) {
            error!(self, BAD_ENTRY_POINT, declared.span, "a distance must be a `float`");
        }
        let new = Distances { name: declared.name, vertices, parts: Vec::new(), variable: None };
        let distances = self.entry.distances.entry((built_in, state.port.is_output)).or_insert(new);
        distances.parts.push((number, count));
        if state.port.is_split {
            distances.name = declared.name;
        }
        Home::Distances(built_in, number)
    }

    /// The type of the variable, where the shader declares an `own`. The copies between them convert.
    fn built_in_type(&mut self, built_in: BuiltIn, own: Type) -> Type {
        let integer = if self.unit.types.scalar_of(own) == Some(Scalar::Int) { Scalar::Int } else { Scalar::Uint };
        let is_modern = self.rules.refuses_meaningless;
        let mut array = |element, size| self.unit.types.array(element, Size::Fixed(size));
        match built_in {
            BuiltIn::TessLevelOuter => array(Type::FLOAT, 4),
            BuiltIn::TessLevelInner => array(Type::FLOAT, 2),
            BuiltIn::SampleMask => array(Type::scalar(integer), 1),
            BuiltIn::BaryCoordKhr | BuiltIn::BaryCoordNoPerspKhr | BuiltIn::TessCoord => Type::vector(Scalar::Float, 3),
            BuiltIn::GlobalInvocationId | BuiltIn::LocalInvocationId | BuiltIn::WorkGroupId => Type::vector(integer, 3),
            BuiltIn::FragCoord => Type::vector(Scalar::Float, 4),
            BuiltIn::CullPrimitiveExt | BuiltIn::Face | BuiltIn::FragFullyCoveredNv | BuiltIn::HelperInvocation => {
                Type::BOOL
            }
            // glslang takes any shape for these.
            BuiltIn::Position | BuiltIn::PointSize | BuiltIn::FragDepth | BuiltIn::ViewportMaskNv if !is_modern => own,
            BuiltIn::ViewportMaskNv => array(Type::scalar(integer), 1),
            BuiltIn::Position => Type::vector(Scalar::Float, 4),
            BuiltIn::PointSize | BuiltIn::FragDepth => Type::FLOAT,
            _ => Type::scalar(integer),
        }
    }

    /// Why `declared` cannot be this built-in, whose variable has the type `ty`.
    fn misuse(&self, built_in: BuiltIn, declared: &Declared, ty: Type, state: &Splitting) -> Option<String> {
        let (own, port) = (declared.ty, &state.port);
        let belongs_to_vertex = port.vertices.is_some() && !state.flags.contains(Flags::PER_PRIMITIVE);
        let has_one_shape = matches!(built_in, BuiltIn::Position | BuiltIn::PointSize | BuiltIn::FragDepth);
        Some(match semantics::is_per_vertex(built_in) {
            false if belongs_to_vertex => "cannot be a part of each vertex".to_owned(),
            true if !belongs_to_vertex && self.stage() == Stage::Mesh => {
                "cannot be a part of each primitive".to_owned()
            }
            _ if has_one_shape && (!own.is_numeric() || own.is_matrix() || own.rows() != ty.rows()) => {
                format!(
                    "must be a `float{}`, not a `{}`",
                    if ty.is_scalar() { "" } else { "4" },
                    self.spell(declared.source)
                )
            }
            _ if built_in == BuiltIn::FragFullyCoveredNv && self.rules.refuses_ill_formed && own != Type::UINT => {
                "must be a `uint`".to_owned()
            }
            _ if !port.is_output
                && self.rules.refuses_ill_formed
                && self.stage() != Stage::TessControl
                && self
                    .entry
                    .inputs
                    .get(&built_in)
                    .is_some_and(|&known| !self.unit.variables[known].span.is_none()) =>
            {
                "is already an input".to_owned()
            }
            _ if port.is_output && self.entry.outputs.contains_key(&built_in) => "is already an output".to_owned(),
            _ => return None,
        })
    }
}
