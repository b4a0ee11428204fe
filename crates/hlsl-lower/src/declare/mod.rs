//! What declarations add to the unit.

mod attributes;
mod bindings;
mod blocks;
mod buffers;
mod dxc_names;
mod functions;
mod heaps;
mod inline_spirv;
mod resources;
mod variables;

use std::ops::Range;

use glasswing_base::{Name, Span};
use glasswing_hlsl_check::{Class, Modifiers, Qualified, Register};
use glasswing_tree::{BuiltIn, Flags, Layout, Precision, Primitive, Type};

pub use self::bindings::Bindings;
pub use self::functions::{Functions, Parameter};
pub use self::resources::Resources;
pub use self::variables::{Symbol, Variables};
use crate::{Lowerer, hlsl};

/// A variable, a member, a parameter or a function's result, in the tree's terms.
#[derive(Clone, Copy, Debug)]
pub struct Declared {
    pub name: Name,
    pub span: Span,
    pub ty: Type,
    pub source: hlsl::Type,
    /// That of `source`, or of the elements of an array.
    pub class: Option<Class>,
    pub precision: Precision,
    pub notes: Notes,
}

/// What a declaration says besides its type and name.
#[derive(Clone, Copy, Debug, Default)]
pub struct Notes {
    pub modifiers: Modifiers,
    pub flags: Flags,
    /// Its `semantic` is in upper case.
    pub layout: Layout,
    pub written_semantic: Option<Name>,
    pub register: Register,
    /// From `[[vk::builtin]]`.
    pub built_in: Option<BuiltIn>,
    /// The attribute that makes it a built-in.
    pub built_in_span: Span,
    /// What a geometry shader receives.
    pub primitive: Option<Primitive>,
    pub counter_binding: Option<u32>,
    /// `[[vk::combinedImageSampler]]`
    pub is_combined: bool,
    pub format: FormatSource,
    /// For a word of bit fields, which they are.
    pub bit_fields: Option<BitFieldRun>,
}

/// Where an image's format comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FormatSource {
    /// Its texel type, or one of glslang's own ways of stating it, which take any.
    #[default]
    Unchecked,
    /// `[[vk::image_format]]`, which may also say that it is unknown.
    Attribute,
}

#[derive(Clone, Copy, Debug)]
pub struct BitFieldRun {
    pub first: u32,
    pub count: u32,
}

impl BitFieldRun {
    pub fn range(self) -> Range<u32> {
        self.first..self.first + self.count
    }
}

impl Notes {
    /// Whether any of `modifiers` is there.
    pub fn has(&self, modifiers: Modifiers) -> bool {
        self.modifiers.intersects(modifiers)
    }
}

impl Declared {
    /// Its type with what tells how memory holds it.
    pub fn stored(&self) -> Qualified {
        Qualified { ty: self.source, modifiers: self.notes.modifiers }
    }
}

impl Lowerer<'_> {
    pub fn declared(&mut self, source: &hlsl::Declared) -> Declared {
        let (types, notes) = (&self.program.types, self.notes(source));
        let (ty, precision) = (self.lower_type(source.ty), self.precision_of(source.ty));
        Declared {
            name: source.name,
            span: source.span,
            ty,
            source: source.ty,
            class: types.class(types.innermost(source.ty)),
            precision,
            notes,
        }
    }

    /// One element of an array or a patch, with all else that `whole` says.
    pub fn element_of(&self, whole: &Declared) -> Declared {
        let types = &self.program.types;
        let source = match types.kind(whole.source) {
            hlsl::TypeKind::Array(element, _) => element,
            hlsl::TypeKind::Object(patch) => types.element(patch).ty,
            _ => whole.source,
        };
        Declared { ty: self.part_type(whole.ty, 0), source, class: types.class(types.innermost(source)), ..*whole }
    }
}
