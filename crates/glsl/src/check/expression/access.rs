//! `a[i]`, `a.b` and `a.length()`.

use glasswing_base::{Span, nearest};
use glasswing_lang::{Extension, Limit, Stage};
use glasswing_tree::{
    BuiltIn, Family, Flags, LayoutFlags, MAX_NESTING, Node, NodeId, NodeKind, Op, Qualifiers, Scalar, Size, SlotId,
    Storage, StructId, Swizzle, Type, TypeKind, Value,
};

use crate::check::Checker;
use crate::features;
use crate::syntax::Identifier;

const COMPONENT_NAMES: [&[u8; 4]; 3] = [b"xyzw", b"rgba", b"stpq"];

impl Checker<'_> {
    #[inline(never)]
    pub fn index(&mut self, base: NodeId, index: NodeId, span: Span) -> NodeId {
        let ty = self.unit[base].ty;
        let is_wide = self.unit[index].ty.is_scalar()
            && self.unit[index].ty.component().is_some_and(Scalar::is_integer)
            && (self.unit.dialect.has(Extension::EXT_shader_64bit_indexing) || self.unit.types.referent(ty).is_some());
        if ty.is_error() || !(is_wide || self.expect_integer(index, "an index")) {
            return self.unit.add_error(span);
        }
        self.check_readable(index, span);
        if let Some(moved) = self.reference_arithmetic(Op::Add, base, index, span) {
            return moved;
        }
        if self.unit.types.element(ty).is_none() {
            error!(self, BAD_INDEX, span, "`{}` is not an array, a vector or a matrix", self.type_of(base));
            return self.unit.add_error(span);
        }
        if ty.is_vector() {
            self.require_arithmetic(ty, span);
        }
        self.size_indexed_interface_array(base);
        let is_valid = match self.unit.constant_int(index) {
            Some(position) => self.check_constant_index(base, position, span),
            None => self.check_variable_index(base, index, span),
        };
        is_valid.then(|| self.unit.index(base, index, span)).flatten().unwrap_or_else(|| self.unit.add_error(span))
    }

    fn check_constant_index(&mut self, base: NodeId, position: i64, span: Span) -> bool {
        let Node { ty, qualifiers, .. } = self.unit[base];
        let length = match self.unit.types.kind(ty) {
            TypeKind::Array(_, Size::Open(slot)) if (0..i64::from(i32::MAX)).contains(&position) => {
                let used = &mut self.unit.types.slots[slot].used;
                *used = (*used).max(position as u32 + 1);
                self.built_in_array_limit(qualifiers.built_in)
            }
            TypeKind::Array(_, size) => self.known_length(size),
            TypeKind::Parametric(id) => {
                let parametric = self.unit.types.parameters(id);
                let is_vector = matches!(parametric.family, Family::CooperativeVector | Family::LongVector);
                parametric.parameters[0]
                    .value()
                    .filter(|_| is_vector && matches!(parametric.parameters[0], Size::Fixed(_)))
            }
            _ => Some(if ty.is_matrix() { ty.columns() } else { ty.rows() }),
        };
        let fits = position >= 0 && length.is_none_or(|length| position < length.into());
        if !fits {
            let note = length.map(|length| format!("the indices run from 0 to {}", i64::from(length) - 1));
            let error =
                error!(self, OUT_OF_RANGE, span, "index {position} is out of range for `{}`", self.type_of(base));
            error.notes.extend(note);
        }
        fits
    }

    /// A specialization constant's default counts, but not the unknown value of an expression of them.
    fn known_length(&self, size: Size) -> Option<u32> {
        match size {
            Size::Specialized { node, .. } if !matches!(self.unit[node].kind, NodeKind::Symbol(_)) => None,
            _ => size.value(),
        }
    }

    /// The most elements that a built-in array may have.
    pub(in crate::check) fn built_in_array_limit(&self, built_in: Option<BuiltIn>) -> Option<u32> {
        Some(match built_in? {
            BuiltIn::ClipDistance => self.limit(Limit::MaxClipDistances),
            BuiltIn::CullDistance => self.limit(Limit::MaxCullDistances),
            BuiltIn::TexCoord => self.limit(Limit::MaxTextureCoords),
            BuiltIn::SampleMask => self.limit(Limit::MaxSamples).div_ceil(32),
            _ => return None,
        })
    }

    fn check_variable_index(&mut self, base: NodeId, index: NodeId, span: Span) -> bool {
        let Node { ty, qualifiers, .. } = self.unit[base];
        self.restrict_index(base, index);
        if let Some((_, Size::Open(slot))) = self.unit.types.as_array(ty) {
            self.index_open_array(base, slot, span);
        }
        let feature = match qualifiers.storage {
            Storage::Buffer if self.unit.types.is_block(ty) => &features::INDEXED_BUFFERS,
            // Before 1.50 only an extension has blocks, and it leaves this open.
            Storage::Uniform if self.unit.types.is_block(ty) && self.unit.dialect.at_least(150, 0) => {
                &features::INDEXED_UNIFORM_BLOCKS
            }
            Storage::Out if self.stage() == Stage::Fragment && self.unit.types.is_array(ty) => {
                if qualifiers.built_in == Some(BuiltIn::SampleMask) || self.unit.dialect.version == 100 {
                    return true;
                }
                &features::INDEXED_OUTPUTS
            }
            _ if self.unit.types.innermost(ty).as_sampler().is_some() && self.unit.dialect.version >= 130 => {
                &features::INDEXED_SAMPLERS
            }
            _ => return true,
        };
        self.require(feature, span)
    }

    fn index_open_array(&mut self, base: NodeId, slot: SlotId, span: Span) {
        let Node { ty, qualifiers, .. } = self.unit[base];
        self.unit.types.slots[slot].indexed_dynamically = true;
        if self.has_runtime_length(base)
            || qualifiers.built_in == Some(BuiltIn::SampleMask)
            || qualifiers.storage.is_heap()
            || self.unit.layout(qualifiers).has(LayoutFlags::DESCRIPTOR_HEAP)
                && self.unit.dialect.has(Extension::EXT_nonuniform_qualifier)
        {
            return;
        }
        let inner = self.unit.types.innermost(ty);
        let is_opaque = inner.as_sampler().is_some()
            || inner.as_opaque().is_some()
            || self.unit.types.family(inner) == Some(Family::Tensor);
        if is_opaque || (self.unit.types.is_block(ty) && qualifiers.storage.is_uniform_or_buffer()) {
            self.require(&features::RUNTIME_RESOURCES, span);
        } else {
            error!(self, BAD_INDEX, span, "an array must have a size before a variable indexes it");
        }
    }

    /// Whether the node is the last member of a block whose size is known only when the shader runs.
    fn has_runtime_length(&self, node: NodeId) -> bool {
        let NodeKind::Member { base, index } = self.unit[node].kind else { return false };
        let (types, ty) = (&self.unit.types, self.unit[base].ty);
        let is_last = types
            .struct_id(ty)
            .or(types.referent(ty))
            .is_some_and(|id| types.structs[id].members.len() == index as usize + 1);
        is_last
            && match self.unit[node].qualifiers.storage {
                Storage::Buffer => true,
                Storage::Uniform => self.unit.dialect.has(Extension::EXT_uniform_buffer_unsized_array),
                _ => false,
            }
    }

    pub fn field(&mut self, base: NodeId, field: Identifier) -> NodeId {
        let ty = self.unit[base].ty;
        if ty.is_scalar() || ty.is_vector() {
            return self.swizzle(base, field);
        }
        let types = &self.unit.types;
        if let Some(id) = types.struct_id(ty).or_else(|| types.referent(ty)) {
            return self.named_member(base, id, field);
        }
        if !ty.is_error() {
            let (is_array, name) = (types.is_array(ty), self.text(field.name));
            let is_length = name == "length";
            let error = error!(self, NO_MEMBER, field.span, "`{}` has no member `{name}`", self.type_of(base));
            if is_length {
                error.fix("it is a method", field.span, "length()");
            } else if is_array {
                error.note("it is an array; index it first");
            }
        }
        self.unit.add_error(field.span)
    }

    #[inline(never)]
    fn named_member(&mut self, base: NodeId, id: StructId, Identifier { name, span }: Identifier) -> NodeId {
        if let Some(index) = self.member_index(id, name) {
            if self.is_recording() {
                self.note_use(name, span, self.unit.types.structs[id].members[index as usize].span);
            }
            let definition = &self.unit.types.structs[id];
            if definition.is_block && self.text(definition.name).starts_with("gl_") {
                let instance =
                    self.unit.root_variable(base).map_or("", |root| &self.unit.names[self.unit.variables[root].name]);
                glasswing_builtins::require_member(
                    instance,
                    &self.unit.names[name],
                    &self.unit.dialect,
                    span,
                    self.diagnostics,
                );
            }
            return self.select_member(base, index, span);
        }
        let definition = &self.unit.types.structs[id];
        let names = definition.members.iter().map(|member| self.text(member.name));
        let similar = nearest(self.text(name), names.take(1000)).map(str::to_owned);
        let declared = definition.span;
        let error = error!(self, NO_MEMBER, span, "`{}` has no member `{}`", self.type_of(base), self.text(name));
        match similar {
            Some(similar) => error.fix("a similar member exists", span, similar),
            None => error.label(declared, "it is declared here"),
        };
        self.unit.add_error(span)
    }

    pub(super) fn select_member(&mut self, base: NodeId, index: u32, span: Span) -> NodeId {
        let Some(node) = self.unit.member(base, index, span) else { return self.unit.add_error(span) };
        let qualifiers = self.unit[node].qualifiers;
        if qualifiers.has(Flags::HIDDEN) {
            error!(self, NO_MEMBER, span, "the redeclaration of its block left this member out");
            return self.unit.add_error(span);
        }
        if let Some(built_in) = qualifiers.built_in {
            self.interface.note_use(built_in);
        }
        // No decoration can make the memory behind a reference coherent.
        if qualifiers.has(Flags::ANY_COHERENT - Flags::COHERENT)
            && self.unit.types.referent(self.unit[base].ty).is_some()
        {
            self.unit.modes.flags |= glasswing_tree::ModeFlags::VULKAN_MEMORY_MODEL;
        }
        node
    }

    fn swizzle(&mut self, base: NodeId, Identifier { name, span }: Identifier) -> NodeId {
        let ty = self.unit[base].ty;
        let components = match parse_swizzle(self.text(name), ty.rows()) {
            Ok(components) => components,
            Err(problem) => {
                error!(self, NO_MEMBER, span, "`{}` has no `.{}`: {problem}", self.type_of(base), self.text(name));
                return self.unit.add_error(span);
            }
        };
        if self.unit[base].qualifiers.built_in == Some(BuiltIn::WorkGroupSize) {
            self.check_readable(base, span);
        }
        if components.len > 1 {
            self.require_arithmetic(ty, span);
        }
        if ty.is_vector() {
            return self.unit.swizzle(base, components, span).unwrap_or(base);
        }
        self.require(&features::SCALAR_SWIZZLE, span);
        let (Some(scalar), 2..) = (ty.component(), components.len) else { return base };
        self.unit.construct_numeric(Type::vector(scalar, components.len.into()), scalar, &mut [base], span)
    }

    #[inline(never)]
    pub fn method(&mut self, base: NodeId, Identifier { name, span }: Identifier, arguments: &[NodeId]) -> NodeId {
        let ty = self.unit[base].ty;
        let result = match self.text(name) {
            _ if ty.is_error() => return base,
            "length" => Type::INT,
            "length64" => {
                self.require(&features::LENGTH_64, span);
                Type::scalar(Scalar::Int64)
            }
            other => {
                error!(self, NO_MEMBER, span, "there is no method `{other}`").note("the only method is `length()`");
                return self.unit.add_error(span);
            }
        };
        if !arguments.is_empty() {
            error!(self, BAD_ARGUMENT, span, "`length()` takes no arguments");
        }
        let size = match self.unit.types.kind(ty) {
            TypeKind::Array(_, size) => {
                self.require(&features::LENGTH, span);
                self.implied_length(base).map_or(size, Size::Fixed)
            }
            TypeKind::Vector(_, length) | TypeKind::Matrix { columns: length, .. } => {
                self.require(&features::VECTOR_LENGTH, span);
                Size::Fixed(length)
            }
            TypeKind::Parametric(_) if self.unit.types.element(ty).is_some() => {
                return self.runtime_length(base, result, span);
            }
            _ => {
                error!(self, NO_MEMBER, span, "`{}` has no `length()`", self.type_of(base));
                return self.unit.add_error(span);
            }
        };
        match size {
            Size::Fixed(length) => self.unit.add_constant(&[Value::Int(length.into())], result, span),
            Size::Specialized { node, .. } => self.specialized_length(node, span),
            Size::Open(_) if self.has_runtime_length(base) && !self.is_behind_reference(base) => {
                self.runtime_length(base, result, span)
            }
            Size::Open(_) => {
                error!(self, BAD_ARRAY_SIZE, span, "the size of this array is not known, so it has no `length()`");
                self.unit.add_error(span)
            }
        }
    }

    /// The expression of an array's size, once more. Sizes that are built from each other's lengths would grow without bound.
    fn specialized_length(&mut self, size: NodeId, span: Span) -> NodeId {
        let mut count = 0;
        self.unit.walk(size, |_| count += 1);
        self.unit.charge(count as usize);
        if count > MAX_NESTING {
            error!(self, TOO_DEEP, span, "this array's size has more than the limit of {MAX_NESTING} terms")
                .note("give the size a name, as a constant");
            return self.unit.add_error(span);
        }
        self.unit.nodes.push(self.unit[size])
    }

    /// A reference is only an address, so nothing tells where its block ends.
    fn is_behind_reference(&self, member: NodeId) -> bool {
        self.unit.accessed(member).is_some_and(|base| self.unit.types.referent(self.unit[base].ty).is_some())
    }

    fn runtime_length(&mut self, operand: NodeId, ty: Type, span: Span) -> NodeId {
        self.unit.add(NodeKind::Unary { op: Op::ArrayLength, operand }, ty, Qualifiers::TEMPORARY, span)
    }
}

fn parse_swizzle(text: &str, size: u32) -> Result<Swizzle, &'static str> {
    let letters = text.as_bytes();
    let is_component = |letter| COMPONENT_NAMES.iter().any(|set| set.contains(letter));
    let set = COMPONENT_NAMES.iter().find(|set| set.contains(&letters[0]));
    let mut swizzle = Swizzle { indices: [0; 4], len: letters.len().min(4) as u8 };
    for (slot, letter) in swizzle.indices.iter_mut().zip(letters) {
        *slot = match set.and_then(|set| set.iter().position(|other| other == letter)) {
            Some(position) if position < size as usize => position as u8,
            Some(_) => return Err("it has too few components"),
            None if letters.iter().all(is_component) => return Err("a swizzle cannot mix `xyzw`, `rgba` and `stpq`"),
            None => return Err("a swizzle is made of the letters `xyzw`, `rgba` or `stpq`"),
        };
    }
    if letters.len() > 4 { Err("a swizzle has at most four components") } else { Ok(swizzle) }
}
