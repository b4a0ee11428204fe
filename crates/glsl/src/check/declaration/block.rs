//! Interface blocks, buffer references and the blocks of descriptor heaps.

use glasswing_base::{Name, Span};
use glasswing_lang::Stage;
use glasswing_tree::{
    BuiltIn, Contents, Flags, Layout, LayoutFlags, Member, NodeId, Packing, Qualifiers, SamplerKind, Scalar, Storage,
    StructId, Type, TypeKind, Variable,
};

use super::interface::SUB_BYTE;
use super::layout_check::is_memory;
use crate::check::Checker;
use crate::check::record::Meaning;
use crate::check::scope::Symbol;
use crate::syntax::{Declarator, Identifier, Qualification, Scoping, TypeSpecifier};
use crate::{code, features};

/// `own`, with what it leaves open taken from the layout that encloses it.
pub fn inherit(own: &Layout, outer: &Layout) -> Layout {
    Layout {
        matrix: own.matrix.or(outer.matrix),
        packing: own.packing.or(outer.packing),
        stream: own.stream.or(outer.stream),
        format: own.format.or(outer.format),
        xfb_buffer: own.xfb_buffer.or(outer.xfb_buffer),
        align: own.align.or(outer.align),
        buffer_reference_align: own.buffer_reference_align.or(outer.buffer_reference_align),
        ..*own
    }
}

/// The flags that a block hands to its members.
const INHERITED: Flags = Flags::READ_ONLY
    .union(Flags::WRITE_ONLY)
    .union(Flags::COHERENT)
    .union(Flags::VOLATILE)
    .union(Flags::NON_TEMPORAL)
    .union(Flags::RESTRICT)
    .union(Flags::PER_PRIMITIVE)
    .union(Flags::PER_VIEW)
    .union(Flags::PER_TASK);

impl Checker<'_> {
    /// Gives a node only for debug information.
    pub fn block(
        &mut self,
        mut qualification: Qualification,
        name: Identifier,
        mut members: Vec<Member>,
        instance: Option<Declarator>,
    ) -> Option<NodeId> {
        if !self.is_global() {
            if qualification.qualifiers.storage != Storage::Temporary || !self.diagnostics.has_errors() {
                error!(self, BAD_QUALIFIER, name.span, "a block cannot be declared inside a function");
            }
            return None;
        }
        self.refuse_modes(&qualification);
        self.settle_global_storage(&mut qualification);
        let mut qualifiers = qualification.qualifiers;
        self.check_block_qualifiers(qualifiers, name.span);
        self.adopt_members(qualifiers, &mut members);
        let holds_bool = |member: &Member| {
            self.unit.types.contents(member.ty).has(Scalar::Bool) && !member.qualifiers.has(Flags::PER_TASK)
        };
        if qualifiers.storage.is_interface()
            && !self.text(name.name).starts_with("gl_")
            && members.iter().any(holds_bool)
        {
            error!(self, BAD_INTERFACE, name.span, "an input or output block cannot hold a `bool`");
        }
        if self.text(name.name).starts_with("gl_")
            && self.redeclare_block(qualifiers, name, &members, instance.as_ref())
        {
            return None;
        }
        self.check_new_name(name.name, name.span);
        for member in &members {
            self.check_new_name(member.name, member.span);
        }
        qualifiers = self.lay_out_block(qualifiers, &mut members, name.span);
        qualifiers.built_in = self.heap_of(qualifiers, Type::VOID);
        let flags = self.unit.layout(qualifiers).flags;
        let id = if flags.contains(LayoutFlags::BUFFER_REFERENCE) {
            self.define_reference(qualifiers, name, members)
        } else if flags.contains(LayoutFlags::BUFFER_TYPE) {
            let ty = self.buffer_type(qualifiers, name, members);
            self.declare(name.name, Symbol::Type(ty), name.span);
            return None;
        } else {
            self.claim_block_name(name, qualifiers.storage);
            self.unit.types.add_block(name.name, members, name.span)
        };
        if flags.contains(LayoutFlags::BUFFER_REFERENCE) && instance.is_none() {
            return None;
        }
        self.instantiate(id, qualifiers, name.span, instance)
    }

    fn check_block_qualifiers(&mut self, qualifiers: Qualifiers, span: Span) {
        let layout = self.unit.layout(qualifiers);
        let feature = match qualifiers.storage {
            Storage::Uniform if layout.packing == Some(Packing::Std430) && !layout.has(LayoutFlags::PUSH_CONSTANT) => {
                Some(&features::STD430_UNIFORMS)
            }
            Storage::Uniform => Some(&features::UNIFORM_BLOCKS),
            Storage::Buffer => Some(&features::BUFFER_BLOCKS),
            // The stages between vertex and fragment come with blocks.
            Storage::In | Storage::Out
                if matches!(self.stage(), Stage::TessControl | Stage::TessEvaluation | Stage::Geometry) =>
            {
                None
            }
            Storage::In => Some(&features::INPUT_BLOCKS),
            Storage::Out => Some(&features::OUTPUT_BLOCKS),
            Storage::Shared => Some(&features::SHARED_BLOCKS),
            _ => None,
        };
        if feature.is_some_and(|feature| !self.require(feature, span)) {
            return;
        }
        let problem = match (qualifiers.storage, self.stage()) {
            (Storage::Temporary | Storage::Const | Storage::TaskPayloadShared | Storage::TileImage, _) => {
                "a block needs a storage such as `uniform`, `buffer`, `in` or `out`"
            }
            (Storage::In, Stage::Mesh) | (Storage::Out, Stage::Task) if !qualifiers.has(Flags::PER_TASK) => {
                "in this stage, such a block must be `taskNV`"
            }
            (Storage::Out, Stage::Mesh) if qualifiers.has(Flags::PER_TASK) => {
                "a mesh shader cannot write a `taskNV` block"
            }
            _ if qualifiers.has(Flags::INTERPOLATION | Flags::CENTROID | Flags::SAMPLE) => {
                "interpolation qualifiers belong on the members, not on the block"
            }
            _ if qualifiers.has(Flags::INVARIANT) && !self.unit.modes.has(glasswing_tree::ModeFlags::INVARIANT_ALL) => {
                "`invariant` belongs on the members, not on the block"
            }
            _ => return,
        };
        error!(self, BAD_QUALIFIER, span, "{problem}");
    }

    /// Gives the members their block's storage, and checks what they are.
    fn adopt_members(&mut self, block: Qualifiers, members: &mut [Member]) {
        let count = members.len();
        for (index, member) in members.iter_mut().enumerate() {
            if self.buffer_type_qualifiers(member.ty).is_some() {
                continue;
            }
            let (own, span) = (member.qualifiers, member.span);
            member.qualifiers = Qualifiers { storage: block.storage, ..own.with(block.flags & INHERITED) };
            if let Some(problem) = self.member_problem(block, own, member.ty) {
                error!(self, BAD_QUALIFIER, span, "a member of this block {problem}");
            }
            self.check_invariant(member.qualifiers, span);
            if member.qualifiers.has(Flags::PER_VIEW) {
                self.size_view_array(member.ty, span);
            }
            self.check_sizes(member.ty, block, index + 1 == count, span);
            if own.layout.is_some() && self.unit.layout(own).offset.is_some() && !self.unit.dialect.is_spirv() {
                self.require(&features::MEMBER_OFFSETS, span);
            }
        }
    }

    fn member_problem(&self, block: Qualifiers, own: Qualifiers, ty: Type) -> Option<&'static str> {
        let contents = self.unit.types.contents(ty);
        let opaque = match () {
            _ if block.storage.is_heap() => Contents::empty(),
            _ if self.is_bindless() => Contents::OPAQUE - Contents::SAMPLER,
            _ => Contents::OPAQUE,
        };
        Some(match () {
            _ if own.storage != Storage::Temporary && own.storage != block.storage && !block.storage.is_heap() => {
                "cannot have another storage"
            }
            _ if is_memory(block) && own.has(Flags::INTERPOLATION | Flags::AUXILIARY) => {
                "is not interpolated, so it takes no such qualifier"
            }
            _ if own.has(Flags::NON_UNIFORM) => "cannot be `nonuniformEXT`",
            _ if own.has(Flags::PATCH) && !block.has(Flags::PATCH) => "cannot be `patch` on its own",
            _ if contents.intersects(opaque) => "cannot be or hold an opaque type",
            _ if contents.contains(Contents::COOPERATIVE_MATRIX) => "cannot be or hold a cooperative matrix",
            _ if contents.intersects(SUB_BYTE) => "cannot hold a type that is smaller than a byte",
            _ => return None,
        })
    }

    fn claim_block_name(&mut self, Identifier { name, span }: Identifier, storage: Storage) {
        if let Some(earlier) = self.interface.block_names.insert((name, storage), span) {
            error!(
                self,
                REDEFINED,
                span,
                "there is already a `{}` block named `{}`",
                storage.keyword(),
                self.text(name)
            )
            .label(earlier, "the earlier one");
        } else if self.symbol(name) != Some(Symbol::Block) {
            self.declare(name, Symbol::Block, span);
        } else {
            self.note_declaration(name, span, Meaning::Symbol(Symbol::Block));
        }
    }

    fn instantiate(
        &mut self,
        id: StructId,
        qualifiers: Qualifiers,
        block_span: Span,
        instance: Option<Declarator>,
    ) -> Option<NodeId> {
        let element = self.unit.types.intern(TypeKind::Struct(id));
        let variable = match instance {
            Some(Declarator { name, span, sizes }) => {
                let ty = self.complete_type(&TypeSpecifier { element, sizes, span: block_span }, &[]);
                self.check_block_array(ty, qualifiers, block_span);
                self.check_new_name(name, span);
                let variable = self.unit.variables.push(Variable::new(name, ty, qualifiers, span));
                self.declare(name, Symbol::Variable(variable), span).then_some(variable)?
            }
            None => {
                let name = self.anonymous_name();
                let variable = self
                    .unit
                    .variables
                    .push(Variable { is_anonymous: true, ..Variable::new(name, element, qualifiers, block_span) });
                for index in 0..self.unit.types.structs[id].members.len() {
                    let Member { name, span, .. } = self.unit.types.structs[id].members[index];
                    if self
                        .scopes
                        .find_here(name)
                        .is_none_or(|entry| !matches!(entry.symbol, Symbol::Member(owner, _) if owner == variable))
                    {
                        self.declare(name, Symbol::Member(variable, index as u32), span);
                    }
                }
                variable
            }
        };
        self.unit.globals.push(variable);
        self.check_variable_layout(variable, block_span);
        self.add_vertex_array(variable, block_span);
        let node = self.declaration_node(variable, None)?;
        self.unit[node].span = block_span;
        self.sequence(&[node], Scoping::Enclosing, Span::NONE)
    }

    /// The next `anon@N`.
    pub(super) fn anonymous_name(&mut self) -> Name {
        self.interface.anonymous_blocks += 1;
        self.unit.names.intern(&format!("anon@{}", self.interface.anonymous_blocks - 1))
    }

    fn check_block_array(&mut self, ty: Type, qualifiers: Qualifiers, span: Span) {
        self.check_sizes(ty, qualifiers, false, span);
        let sizes = self.unit.types.sizes(ty).count();
        if sizes > 1 {
            self.require(&features::NESTED_BLOCK_ARRAYS, span);
        }
        let members = self.unit.types.as_struct(self.unit.types.innermost(ty)).map_or(&[][..], |block| &block.members);
        let has_member_locations = members.iter().any(|member| self.unit.layout(member.qualifiers).location.is_some());
        if has_member_locations && sizes > usize::from(self.is_per_vertex(qualifiers)) {
            error!(self, BAD_LAYOUT, span, "in an array of blocks, the members cannot have their own locations");
        }
    }

    /// `layout(buffer_reference) buffer Node;`
    pub(super) fn announce_reference(
        &mut self,
        qualifiers: Qualifiers,
        Identifier { name, span }: Identifier,
    ) -> StructId {
        let id = self.unit.types.add_block(name, Vec::new(), span);
        self.unit.types.structs[id].qualifiers = qualifiers;
        let ty = self.unit.types.intern(TypeKind::Reference(id));
        if name != Name::EMPTY {
            self.declare(name, Symbol::Type(ty), span);
        }
        id
    }

    pub(super) fn forward_reference(&mut self, qualifiers: Qualifiers, name: Identifier) {
        let layout = self.unit.layout(qualifiers);
        if layout.packing.is_some() || layout.buffer_reference_align.is_some() {
            self.diagnostics.warning(code::IGNORED, name.span, "only the layout on the block's definition counts");
        }
        self.announce_reference(qualifiers, name);
    }

    fn define_reference(&mut self, qualifiers: Qualifiers, name: Identifier, members: Vec<Member>) -> StructId {
        let announced = match self.symbol(name.name) {
            Some(Symbol::Type(ty)) => {
                self.unit.types.referent(ty).filter(|&id| self.unit.types.structs[id].members.is_empty())
            }
            _ => None,
        };
        if announced.is_some() {
            self.note_name(name.name, name.span);
        }
        let id = announced.unwrap_or_else(|| self.announce_reference(qualifiers, name));
        self.unit.types.set_members(id, members);
        self.unit.types.structs[id].qualifiers = qualifiers;
        self.check_layout_storage(qualifiers, name.span);
        id
    }

    /// The heap that holds a variable's descriptors, if one does.
    pub(super) fn heap_of(&self, qualifiers: Qualifiers, ty: Type) -> Option<BuiltIn> {
        let is_sampler =
            self.unit.types.innermost(ty).as_sampler().is_some_and(|sampler| sampler.kind == SamplerKind::Pure);
        let heap = if is_sampler || qualifiers.storage == Storage::SamplerHeap {
            BuiltIn::SamplerHeapExt
        } else {
            BuiltIn::ResourceHeapExt
        };
        (qualifiers.storage.is_heap() || self.unit.layout(qualifiers).has(LayoutFlags::DESCRIPTOR_HEAP)).then_some(heap)
    }

    /// The type of a buffer whose descriptor lies in a heap.
    fn buffer_type(&mut self, qualifiers: Qualifiers, name: Identifier, members: Vec<Member>) -> Type {
        let id = self.unit.types.add_struct(name.name, members, name.span);
        self.unit.types.structs[id].qualifiers =
            self.unit.edit_layout(qualifiers, |layout| layout.flags |= LayoutFlags::DESCRIPTOR_HEAP);
        self.unit.types.intern(TypeKind::Struct(id))
    }

    pub(super) fn buffer_type_qualifiers(&self, ty: Type) -> Option<Qualifiers> {
        let qualifiers = self.unit.types.as_struct(self.unit.types.innermost(ty))?.qualifiers;
        self.unit.layout(qualifiers).has(LayoutFlags::BUFFER_TYPE).then_some(qualifiers)
    }

    /// A buffer without a name, declared as a member of a heap.
    pub fn inline_block(&mut self, qualification: Qualification, mut members: Vec<Member>, span: Span) -> Type {
        let (qualifiers, name) = (qualification.qualifiers, Identifier { name: Name::EMPTY, span });
        let gate = glasswing_lang::Gate::extension(&[glasswing_lang::Extension::EXT_structured_descriptor_heap]);
        self.require(&gate.named("a block inside a block"), span);
        self.adopt_members(qualifiers, &mut members);
        let qualifiers = self.lay_out_block(qualifiers, &mut members, span);
        if self.unit.layout(qualifiers).has(LayoutFlags::BUFFER_REFERENCE) {
            let id = self.define_reference(qualifiers, name, members);
            return self.unit.types.intern(TypeKind::Reference(id));
        }
        let qualifiers = self.unit.edit_layout(qualifiers, |layout| layout.flags |= LayoutFlags::BUFFER_TYPE);
        self.buffer_type(qualifiers, name, members)
    }
}
