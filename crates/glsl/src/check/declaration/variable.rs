//! Declarations of variables.

use glasswing_base::{Name, Span};
use glasswing_lang::Stage;
use glasswing_tree::{
    Contents, Flags, NodeId, NodeKind, Qualifiers, SamplerKind, Size, Storage, Type, TypeKind, Variable, VariableId,
};

use super::interface::SUB_BYTE;
use crate::check::Checker;
use crate::check::scope::Symbol;
use crate::features;
use crate::syntax::{Declarator, FullType, Initializer};

/// What may be only a uniform or a parameter.
const RESOURCES: Contents =
    Contents::SAMPLER.union(Contents::ATOMIC_UINT).union(Contents::ACCELERATION_STRUCTURE).union(Contents::TENSOR);

impl Checker<'_> {
    /// `initializer` comes with its `=`. Gives the statement that initializes the variable, if one is needed.
    pub fn variable(
        &mut self,
        full_type: &FullType,
        declarator: &Declarator,
        mut initializer: Option<(Initializer, Span)>,
    ) -> Option<NodeId> {
        let &Declarator { name, span, .. } = declarator;
        let mut ty = self.complete_type(&full_type.specifier, &declarator.sizes);
        let mut qualifiers = full_type.qualification.qualifiers;
        if self.is_global()
            && self.text(name).starts_with("gl_")
            && self.redeclare_variable(full_type, declarator, ty, initializer.as_ref())
        {
            return None;
        }
        self.refuse_modes(&full_type.qualification);
        self.check_new_name(name, span);
        if !self.check_variable_type(ty, qualifiers, span) {
            ty = Type::ERROR;
        }
        if qualifiers.storage == Storage::Const && initializer.is_none() {
            error!(self, BAD_INITIALIZER, span, "`{}` is `const`, so it needs an initializer", self.text(name));
            qualifiers.storage = Storage::Temporary;
        }
        if !ty.is_numeric() && self.unit.types.is_array(ty) {
            self.check_array_variable(ty, qualifiers, initializer.is_some(), span);
            match (self.earlier_array(name), initializer) {
                (Some(earlier), None) => {
                    self.note_name(name, span);
                    self.resize_earlier(earlier, ty, span);
                    return None;
                }
                (Some(earlier), Some(given)) if self.unit.types.is_open_array(self.unit.variables[earlier].ty) => {
                    self.note_name(name, span);
                    return self.initialize_earlier(earlier, ty, given, span);
                }
                (_, given) => initializer = given,
            }
        }
        if qualifiers.storage == Storage::Out {
            qualifiers = self.with_output_defaults(qualifiers);
        }
        qualifiers.built_in = self.heap_of(qualifiers, ty);
        let id = self.unit.variables.push(Variable::new(name, ty, qualifiers, span));
        let assignment = initializer.and_then(|(initializer, equal)| self.initialize(id, initializer, equal));
        if !self.declare(name, Symbol::Variable(id), span) {
            return None;
        }
        if self.is_global() {
            self.unit.globals.push(id);
            self.add_vertex_array(id, span);
        }
        if self.is_global() || qualifiers.layout.is_some() {
            self.check_variable_layout(id, span);
        }
        self.declaration_node(id, assignment)
    }

    pub(super) fn declaration_node(&mut self, variable: VariableId, initializer: Option<NodeId>) -> Option<NodeId> {
        let span = self.unit.variables[variable].span;
        if !self.options.debug_declarations {
            return initializer;
        }
        Some(self.unit.add_statement(NodeKind::Declaration { variable, initializer }, span))
    }

    fn check_array_variable(&mut self, ty: Type, qualifiers: Qualifiers, is_initialized: bool, span: Span) {
        if qualifiers.has(Flags::PER_VIEW) {
            self.size_view_array(self.unit.types.element(ty).unwrap_or(ty), span);
        }
        if is_initialized {
            self.require(&features::WHOLE_ARRAYS, span);
        } else {
            self.check_sizes(ty, qualifiers, false, span);
        }
        self.check_interface_array(qualifiers, ty, span);
    }

    /// Whether a variable may have this type with this storage.
    fn check_variable_type(&mut self, ty: Type, qualifiers: Qualifiers, span: Span) -> bool {
        let (storage, contents) = (qualifiers.storage, self.unit.types.contents(ty));
        if storage == Storage::Uniform {
            self.check_loose_uniform(ty, qualifiers, span);
        } else if !storage.is_interface()
            || contents.intersects(Contents::of(&[glasswing_tree::Scalar::Int8, glasswing_tree::Scalar::Uint8]))
        {
            self.require_arithmetic(ty, span);
        }
        let inner = self.unit.types.innermost(ty);
        let is_private = matches!(storage, Storage::Temporary | Storage::Global);
        let is_attachment = inner.as_sampler().is_some_and(|sampler| sampler.kind == SamplerKind::Attachment);
        let resources = if self.is_bindless() { RESOURCES - Contents::SAMPLER } else { RESOURCES };
        let problem = match storage {
            _ if inner == Type::VOID => "cannot be the type of a variable",
            Storage::TileImage if is_attachment => return true,
            Storage::TileImage => "cannot be a tile image; only `attachmentEXT` can",
            _ if is_attachment => "needs the storage `tileImageEXT`",
            _ if storage != Storage::Uniform && contents.intersects(resources) => {
                "is opaque, so it can be only a uniform or a parameter"
            }
            _ if contents.contains(Contents::HIT_OBJECT | Contents::STRUCT) => "cannot hold a hit object",
            _ if contents.contains(Contents::HIT_OBJECT) && !is_private => "takes no storage qualifier",
            Storage::Const if contents.contains(Contents::REFERENCE) => {
                "is a buffer reference, so it cannot be `const`"
            }
            Storage::Shared if contents.intersects(Contents::COOPERATIVE_MATRIX | SUB_BYTE) => "cannot be `shared`",
            _ if self.uses_tile_images_with_subpass(inner) => "cannot be used together with GL_EXT_shader_tile_image",
            _ => return true,
        };
        error!(self, BAD_TYPE, span, "`{}` {problem}", self.unit.spell(inner));
        inner != Type::VOID
    }

    fn uses_tile_images_with_subpass(&self, ty: Type) -> bool {
        ty.as_sampler().is_some_and(|sampler| sampler.kind == SamplerKind::Subpass)
            && self.unit.dialect.has(glasswing_lang::Extension::EXT_shader_tile_image)
    }

    fn check_loose_uniform(&mut self, ty: Type, qualifiers: Qualifiers, span: Span) {
        let has_data = self.unit.types.contents(ty).intersects(Contents::SCALARS | Contents::REFERENCE);
        let dialect = &self.unit.dialect;
        if !has_data || dialect.is_relaxed_vulkan() {
            return;
        }
        if dialect.is_vulkan() {
            let message = "in Vulkan, a uniform that is not opaque must be in a block";
            self.diagnostics
                .error(glasswing_lang::code::WRONG_TARGET, span, message)
                .note("write `layout(binding = 0) uniform Name { ... };`, or use the relaxed Vulkan rules");
        } else if dialect.is_opengl() && self.unit.layout(qualifiers).location.is_none() && !self.options.auto_locations
        {
            error!(self, MISSING_LAYOUT, span, "in SPIR-V, a uniform outside a block needs `layout(location = N)`");
        }
    }

    /// `float a[]; float a[4];` declares one array. Gives `false` if there is no earlier array of this name.
    fn resize_earlier(&mut self, earlier: VariableId, ty: Type, span: Span) {
        let Variable { ty: old, qualifiers, span: earlier_span, .. } = self.unit.variables[earlier];
        self.resize(old, ty, qualifiers, (span, earlier_span));
        if self.is_per_vertex(qualifiers) {
            self.size_vertex_array(earlier, span);
        }
    }

    /// The same with an initializer, which gives the size if the redeclaration does not.
    fn initialize_earlier(
        &mut self,
        earlier: VariableId,
        ty: Type,
        (initializer, equal): (Initializer, Span),
        span: Span,
    ) -> Option<NodeId> {
        let old = std::mem::replace(&mut self.unit.variables[earlier].ty, ty);
        let assignment = self.initialize(earlier, initializer, equal);
        let new = std::mem::replace(&mut self.unit.variables[earlier].ty, old);
        if !new.is_error() {
            self.resize_earlier(earlier, new, span);
        }
        assignment
    }

    /// The array of this name in the current scope.
    fn earlier_array(&self, name: Name) -> Option<VariableId> {
        let Symbol::Variable(earlier) = self.scopes.find_here(name)?.symbol else { return None };
        self.unit.types.is_array(self.unit.variables[earlier].ty).then_some(earlier)
    }

    /// Gives an array that was declared with `[]` the size of its redeclaration.
    pub(super) fn resize(&mut self, old: Type, new: Type, qualifiers: Qualifiers, (span, earlier): (Span, Span)) {
        let types = &self.unit.types;
        let limit = self.built_in_array_limit(qualifiers.built_in).unwrap_or(u32::MAX);
        let problem = match (types.kind(old), types.kind(new)) {
            (TypeKind::Array(a, _), TypeKind::Array(b, _)) if !types.same(a, b) => {
                "it changes the type of the elements".to_owned()
            }
            (TypeKind::Array(_, Size::Open(slot)), TypeKind::Array(_, size)) => match size.value() {
                None => return,
                Some(count) if count > limit => format!("the resource limits allow it {limit} elements"),
                Some(count) if count < types.slots[slot].used => {
                    format!("index {} is already in use", types.slots[slot].used - 1)
                }
                Some(_) => return self.unit.types.slots[slot].size = Some(size),
            },
            (TypeKind::Array(_, a), TypeKind::Array(_, b))
                if self.is_per_vertex(qualifiers) && (a == b || b.value().is_none()) =>
            {
                return;
            }
            (TypeKind::Array(..), TypeKind::Array(..)) => "it already has a size".to_owned(),
            _ => "it changes whether this is an array".to_owned(),
        };
        error!(self, BAD_REDECLARATION, span, "cannot redeclare this: {problem}")
            .label(earlier, "the earlier declaration");
    }

    /// A declaration with a type and no name, such as `struct S { ... };`.
    pub fn bare_type(&mut self, full_type: &FullType) {
        let (qualifiers, span) = (full_type.qualification.qualifiers, full_type.specifier.span);
        self.refuse_modes(&full_type.qualification);
        if self.unit.types.contents(full_type.specifier.element).contains(Contents::ATOMIC_UINT) {
            self.set_next_counter_offset(qualifiers, span);
        } else if !full_type.specifier.sizes.is_empty()
            && self.unit.types.as_struct(full_type.specifier.element).is_none()
        {
            error!(self, BAD_TYPE, span, "this array needs a name");
        } else if qualifiers.layout.is_some() {
            self.check_layout_storage(qualifiers, span);
        }
    }

    /// An output belongs to the current stream and transform feedback buffer, unless it names its own.
    pub(super) fn with_output_defaults(&mut self, qualifiers: Qualifiers) -> Qualifiers {
        let (stream, buffer) = (self.defaults.output.stream, self.defaults.output.xfb_buffer);
        if self.stage() > Stage::Geometry {
            return qualifiers;
        }
        self.unit.edit_layout(qualifiers, |layout| {
            layout.stream = layout.stream.or(stream);
            layout.xfb_buffer = layout.xfb_buffer.or(buffer);
        })
    }
}
