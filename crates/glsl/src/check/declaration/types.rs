//! Named types, structures and arrays.

use glasswing_base::{Name, Span};
use glasswing_lang::Stage;
use glasswing_tree::{
    Contents, Dim, Flags, LayoutFlags, MAX_NESTING, MatrixOrder, Member, NodeId, NodeKind, Op, Packing, Qualifiers,
    Size, Storage, StructId, Type, TypeKind,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::Checker;
use crate::check::scope::Symbol;
use crate::features;
use crate::syntax::{Declarator, Definition, FullType, Identifier, TypeSpecifier};

/// Up to this many members, searching beats hashing.
const FEW_MEMBERS: usize = 24;

#[derive(Default)]
pub struct TypeCache {
    member_indices: FxHashMap<StructId, FxHashMap<Name, u32>>,
    /// The copies of structures that carry a block's layout.
    pub laid_out: FxHashMap<(StructId, Option<MatrixOrder>, Option<Packing>), Type>,
}

impl Checker<'_> {
    pub fn named_type(&mut self, identifier: Identifier) -> Type {
        self.note_name(identifier.name, identifier.span);
        match self.scopes.find(identifier.name).map(|entry| (entry.symbol, entry.span)) {
            Some((Symbol::Type(ty), _)) => return ty,
            Some((Symbol::Faulty, _)) => {}
            Some((_, declared)) => {
                error!(self, WRONG_KIND_OF_NAME, identifier.span, "`{}` is not a type", self.text(identifier.name))
                    .label(declared, "it is declared here");
            }
            None => {
                let name = self.text(identifier.name).to_owned();
                match glasswing_builtins::struct_type(&mut self.site(), &name) {
                    Some(ty) => return ty,
                    None => self.undeclared(identifier, "type"),
                }
            }
        }
        Type::ERROR
    }

    pub fn array_size(&mut self, node: NodeId, span: Span) -> Size {
        self.size(node, 1, "the size of an array", span)
    }

    /// An integer constant of at least `least`, or a specialization constant. After an error it is 1.
    pub(super) fn size(&mut self, node: NodeId, least: i64, what: &str, span: Span) -> Size {
        let (ty, qualifiers) = (self.unit[node].ty, self.unit[node].qualifiers);
        let default = self.unit.root_variable(node).filter(|_| self.unit.accessed(node).is_none());
        let default = default.and_then(|variable| self.unit.values(self.unit.variables[variable].value?).first());
        // The length of a cooperative matrix is fixed when the pipeline is made.
        let is_specialized = qualifiers.is_specialization()
            || matches!(self.unit[node].kind, NodeKind::Unary { op: Op::ArrayLength, operand } if self.unit.types.family(self.unit[operand].ty).is_some());
        let value = match self.unit.constant(node) {
            _ if ty.is_error() => return Size::Fixed(1),
            Some([value]) => Some(value.as_i64()),
            _ => is_specialized.then(|| default.map_or(1, |value| value.as_i64())),
        };
        let is_integer = matches!(ty, Type::INT | Type::UINT) || (ty == Type::BOOL && least == 0);
        match value.filter(|_| is_integer) {
            Some(value) if !(least..=i32::MAX.into()).contains(&value) => {
                error!(self, BAD_ARRAY_SIZE, span, "{what} must be from {least} to {}, not {value}", i32::MAX);
            }
            Some(value) if is_specialized => {
                return Size::Specialized { node: self.unit.shared_size_node(node), value: value as u32 };
            }
            Some(value) => return Size::Fixed(value as u32),
            None => drop(error!(self, NOT_CONSTANT, span, "{what} must be a constant `int` or `uint`")),
        }
        Size::Fixed(1)
    }

    /// The type of one declared name. `outer` are the sizes after that name.
    #[inline]
    pub fn complete_type(&mut self, specifier: &TypeSpecifier, outer: &[Option<Size>]) -> Type {
        if specifier.element.as_sampler().is_some() || specifier.element.as_opaque().is_some() {
            self.check_opaque_keyword(specifier.element, specifier.span);
        }
        if outer.len() + specifier.sizes.len() > 1 {
            self.require(&features::ARRAYS_OF_ARRAYS, specifier.span);
        }
        outer.iter().chain(&specifier.sizes).rev().fold(specifier.element, |element, size| {
            let size = size.unwrap_or_else(|| self.unit.types.open_size());
            self.unit.types.array(element, size)
        })
    }

    /// The opaque types that exist in fewer places than their keywords do.
    fn check_opaque_keyword(&mut self, ty: Type, span: Span) {
        let feature = match ty.as_sampler() {
            Some(sampler) if sampler.kind == glasswing_tree::SamplerKind::Subpass => &features::SUBPASS_INPUTS,
            Some(sampler) if sampler.dim == Dim::External && self.unit.dialect.version < 300 => {
                &features::EXTERNAL_SAMPLERS
            }
            Some(sampler) if sampler.dim == Dim::External => &features::EXTERNAL_SAMPLERS_3,
            None if self.unit.types.contents(ty).contains(Contents::ATOMIC_UINT)
                && !self.unit.dialect.is_relaxed_vulkan() =>
            {
                &features::ATOMIC_COUNTERS
            }
            _ => return,
        };
        self.require(feature, span);
    }

    /// `ty`, with each `[]` given the size that `model` has there.
    pub(in crate::check) fn adopt_sizes(&mut self, ty: Type, model: Type) -> Type {
        let (Some((element, size)), Some((inner, given))) =
            (self.unit.types.as_array(ty), self.unit.types.as_array(model))
        else {
            return ty;
        };
        let element = self.adopt_sizes(element, inner);
        self.unit.types.array(element, if let Size::Open(_) = size { given } else { size })
    }

    pub(super) fn require_sizes(&mut self, ty: Type, span: Span) {
        if self.unit.types.sizes(ty).any(|size| matches!(size, Size::Open(_))) {
            error!(self, BAD_ARRAY_SIZE, span, "this array needs a size");
        }
    }

    /// The sizes of a variable that has no initializer, or of a block's member.
    pub(super) fn check_sizes(&mut self, ty: Type, qualifiers: Qualifiers, is_last_member: bool, span: Span) {
        let Some((element, outer)) = self.unit.types.as_array(ty) else { return };
        let is_private =
            matches!(qualifiers.storage, Storage::Temporary | Storage::Global | Storage::Shared | Storage::Const);
        for size in self.unit.types.sizes(element) {
            let problem = match size {
                Size::Open(_) => "left out",
                Size::Specialized { .. } if !is_private => "a specialization constant",
                _ => continue,
            };
            error!(self, BAD_ARRAY_SIZE, span, "only the first size of this array may be {problem}");
            return;
        }
        // ESSL does not size arrays by their use.
        let may_be_open = !self.unit.dialect.is_es()
            || (self.is_per_vertex(qualifiers) && self.stage() != Stage::Fragment)
            || (is_last_member && qualifiers.storage == Storage::Buffer)
            || self.unit.layout(qualifiers).has(LayoutFlags::DESCRIPTOR_HEAP);
        if matches!(outer, Size::Open(_)) && !may_be_open {
            error!(self, BAD_ARRAY_SIZE, span, "in ESSL, this array needs a size");
        }
    }

    pub fn enter_members(&mut self, definition: Definition, span: Span) {
        if !self.open_definitions.is_empty() {
            error!(self, BAD_TYPE, span, "a structure cannot be defined inside a structure or a block");
        }
        self.open_definitions.push(definition);
    }

    pub fn leave_members(&mut self, members: &[Member]) {
        self.open_definitions.pop();
        let mut seen = FxHashSet::default();
        for (index, member) in members.iter().enumerate() {
            if members.len() > FEW_MEMBERS && seen.insert(member.name) {
                continue;
            }
            if let Some(earlier) = members[..index].iter().find(|earlier| earlier.name == member.name) {
                error!(self, REDEFINED, member.span, "there is already a member `{}`", self.text(member.name))
                    .label(earlier.span, "the earlier one");
                return;
            }
        }
    }

    pub fn member_type(&mut self, mut full_type: FullType) -> FullType {
        let FullType { qualification, specifier } = &mut full_type;
        if !specifier.sizes.is_empty() {
            self.require(&features::WHOLE_ARRAYS, specifier.span);
        }
        self.refuse_modes(qualification);
        self.settle_global_storage(qualification);
        self.settle_precision(&mut qualification.qualifiers, specifier);
        if specifier.element == Type::VOID {
            error!(self, BAD_TYPE, specifier.span, "a member cannot be `void`");
            specifier.element = Type::ERROR;
        }
        full_type
    }

    pub fn member(&mut self, full_type: &FullType, declarator: &Declarator) -> Member {
        let ty = self.complete_type(&full_type.specifier, &declarator.sizes);
        let mut qualifiers = full_type.qualification.qualifiers;
        if let Some(buffer) = self.buffer_type_qualifiers(ty) {
            qualifiers = buffer.with(qualifiers.flags);
        } else if self.open_definitions.last() == Some(&Definition::Struct) {
            self.check_struct_member(qualifiers, ty, declarator.span);
            qualifiers.storage = if self.is_global() { Storage::Global } else { Storage::Temporary };
        }
        Member { name: declarator.name, ty, qualifiers, span: declarator.span }
    }

    fn check_struct_member(&mut self, qualifiers: Qualifiers, ty: Type, span: Span) {
        self.require_sizes(ty, span);
        let mut layout = *self.unit.layout(qualifiers);
        if self.unit.dialect.has(glasswing_lang::Extension::EXT_structured_descriptor_heap) || self.is_bindless() {
            (layout.format, layout.offset, layout.flags) = (None, None, LayoutFlags::empty());
        }
        let is_plain = qualifiers.storage == Storage::Temporary
            && (qualifiers.flags - Flags::NO_CONTRACTION).is_empty()
            && layout == glasswing_tree::Layout::NONE;
        if !is_plain {
            error!(self, BAD_QUALIFIER, span, "a member of a structure takes no qualifier but a precision");
        }
    }

    pub fn structure(&mut self, name: Identifier, members: Vec<Member>) -> Type {
        let id = self.unit.types.add_struct(name.name, members, name.span);
        let mut ty = self.unit.types.intern(TypeKind::Struct(id));
        if self.unit.types.depth(ty) > MAX_NESTING {
            error!(self, TOO_DEEP, name.span, "this type nests deeper than the limit of {MAX_NESTING} levels");
            ty = Type::ERROR;
        } else if self.unit.types.contents(ty).contains(Contents::ERROR) {
            ty = Type::ERROR;
        }
        if name.name != Name::EMPTY {
            self.check_new_name(name.name, name.span);
            self.declare(name.name, Symbol::Type(ty), name.span);
        }
        ty
    }

    pub(in crate::check) fn member_index(&mut self, id: StructId, name: Name) -> Option<u32> {
        let members = &self.unit.types.structs[id].members;
        if members.len() <= FEW_MEMBERS {
            return members.iter().position(|member| member.name == name).map(|index| index as u32);
        }
        let index_all = || members.iter().zip(0..).map(|(member, index)| (member.name, index)).collect();
        self.type_cache.member_indices.entry(id).or_insert_with(index_all).get(&name).copied()
    }
}
