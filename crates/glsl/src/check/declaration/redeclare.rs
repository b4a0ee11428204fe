//! Changes to what is declared already: redeclarations of built-ins, and `invariant` or `precise` after the fact.

use glasswing_base::Span;
use glasswing_lang::{Extension, Gate, Stage};
use glasswing_tree::{
    BuiltIn, Flags, Layout, LayoutFlags, Member, ModeFlags, NodeKind, Precision, Qualifiers, Storage, Type, VariableId,
};

use super::block::inherit;
use crate::check::Checker;
use crate::check::scope::Symbol;
use crate::syntax::{Declarator, FullType, Identifier, Initializer, Mode, Qualification, TypeSpecifier};
use crate::{code, features};

/// What the redeclaration of a built-in variable may change.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    Nothing,
    Size,
    Interpolation,
    /// The layout qualifiers that are meant for this variable. The first redeclaration must come before any use.
    Layout,
    /// Its value.
    OpacityMicromap,
}

/// What a symbol names: a variable, or one member of a nameless block.
struct Named<'a> {
    variable: VariableId,
    ty: Type,
    qualifiers: &'a mut Qualifiers,
}

fn redeclarable(name: &str) -> Option<(Change, Gate)> {
    use Extension::*;
    const USUAL: Gate = Gate::since(130, 320).or_es(features::IO_BLOCKS);
    Some(match name {
        "gl_Position" | "gl_PointSize" | "gl_ClipVertex" | "gl_FogFragCoord" => (
            Change::Nothing,
            Gate::extension(&[ARB_separate_shader_objects]).extensions_since(130, Gate::NEVER).removed(150, 0),
        ),
        "gl_TexCoord" => (Change::Size, features::DESKTOP),
        "gl_ClipDistance"
        | "gl_CullDistance"
        | "gl_PrimitiveIndicesNV"
        | "gl_PrimitivePointIndicesEXT"
        | "gl_PrimitiveLineIndicesEXT"
        | "gl_PrimitiveTriangleIndicesEXT" => (Change::Size, USUAL),
        "gl_FrontColor" | "gl_BackColor" | "gl_FrontSecondaryColor" | "gl_BackSecondaryColor" | "gl_SecondaryColor" => {
            (Change::Interpolation, USUAL)
        }
        "gl_Color" => (Change::Interpolation, USUAL.only(&[Stage::Fragment])),
        "gl_FragDepth" => {
            (Change::Layout, USUAL.or_es(&[EXT_conservative_depth, EXT_shader_io_blocks, OES_shader_io_blocks]))
        }
        "gl_FragCoord" | "gl_SampleMask" | "gl_Layer" | "gl_ShadingRateEXT" | "gl_PrimitiveShadingRateEXT" => {
            (Change::Layout, USUAL)
        }
        "gl_FragStencilRefARB" => (Change::Layout, Gate::desktop(140)),
        "gl_EnableOpacityMicromapEXT" => (Change::OpacityMicromap, Gate::OPEN),
        _ => return None,
    })
}

/// The outputs that `#pragma STDGL invariant(all)` covers, besides the user's.
const OUTPUTS: [&str; 17] = [
    "gl_Position",
    "gl_PointSize",
    "gl_ClipDistance",
    "gl_CullDistance",
    "gl_TessLevelOuter",
    "gl_TessLevelInner",
    "gl_PrimitiveID",
    "gl_Layer",
    "gl_ViewportIndex",
    "gl_FragDepth",
    "gl_SampleMask",
    "gl_ClipVertex",
    "gl_FrontColor",
    "gl_BackColor",
    "gl_TexCoord",
    "gl_FragColor",
    "gl_FragData",
];

impl Checker<'_> {
    /// Puts a built-in among the unit's globals. Gives `false` if it is there already.
    pub(in crate::check) fn list_built_in(&mut self, id: VariableId) -> bool {
        let is_new = self.interface.listed.insert(id);
        if is_new {
            self.name_built_in_block(id);
            self.unit.globals.push(id);
            if self.is_per_vertex(self.unit.variables[id].qualifiers)
                && self.unit.types.is_open_array(self.unit.variables[id].ty)
            {
                self.interface.vertex_arrays.push(id);
            }
        }
        is_new
    }

    fn name_built_in_block(&mut self, id: VariableId) {
        if self.unit.variables[id].is_anonymous {
            self.unit.variables[id].name = self.anonymous_name();
        }
    }

    fn named_by(&mut self, symbol: Symbol) -> Option<Named<'_>> {
        match symbol {
            Symbol::Variable(id) => {
                let variable = &mut self.unit.variables[id];
                Some(Named { variable: id, ty: variable.ty, qualifiers: &mut variable.qualifiers })
            }
            Symbol::Member(id, index) => {
                let block = self.unit.types.struct_id(self.unit.variables[id].ty)?;
                let member = &mut self.unit.types.structs[block].members[index as usize];
                Some(Named { variable: id, ty: member.ty, qualifiers: &mut member.qualifiers })
            }
            _ => None,
        }
    }

    fn is_used(&mut self, symbol: Symbol) -> bool {
        let Some(Named { variable: id, qualifiers: &mut qualifiers, .. }) = self.named_by(symbol) else { return false };
        match (symbol, qualifiers.built_in) {
            (Symbol::Member(..), built_in) => built_in.is_some_and(|built_in| self.interface.is_used(built_in)),
            _ => self.unit.variables[id].is_used,
        }
    }

    pub(in crate::check) fn make_all_invariant(&mut self, span: Span) {
        self.unit.modes.flags |= ModeFlags::INVARIANT_ALL;
        for name in OUTPUTS {
            let Some(symbol) = self.built_in_named(name) else { continue };
            if self.is_used(symbol) {
                self.diagnostics.warning(code::IGNORED, span, format!("`{name}` was used before this pragma"));
            }
            if let Some(Named { variable: id, qualifiers, .. }) = self.named_by(symbol)
                && qualifiers.storage == Storage::Out
            {
                qualifiers.flags |= Flags::INVARIANT;
                self.claim_built_in(id);
            }
        }
    }

    /// Marks a built-in as changed by this unit, without listing it among the globals.
    fn claim_built_in(&mut self, id: VariableId) {
        if self.unit.variables[id].span.is_none() && self.interface.listed.insert(id) {
            self.name_built_in_block(id);
        }
    }

    /// `invariant name;`, `precise name;` or `layout(constant_id = 1) name;`
    pub fn requalify(&mut self, qualification: &Qualification, name: Identifier) {
        let (added, span) = (qualification.qualifiers, name.span);
        self.note_name(name.name, span);
        let layout = *self.unit.layout(added);
        let Some(symbol) = self.symbol(name.name).or_else(|| self.built_in(name.name)) else {
            if layout.has(LayoutFlags::BUFFER_REFERENCE) {
                return self.forward_reference(added, name);
            }
            return self.undeclared(name, "variable");
        };
        let is_used = self.is_used(symbol);
        let Some(Named { variable: id, qualifiers: &mut old, .. }) = self.named_by(symbol) else {
            if symbol != Symbol::Faulty {
                error!(self, WRONG_KIND_OF_NAME, span, "`{}` is not a variable", self.text(name.name));
            }
            return;
        };
        let is_allowed = (Flags::INVARIANT | Flags::NO_CONTRACTION | Flags::SPECIALIZATION).contains(added.flags)
            && added.storage == Storage::Temporary
            && added.precision == Precision::None
            && (Layout { constant_id: None, ..layout }) == Layout::NONE
            && (layout.constant_id.is_none() || old.storage == Storage::Const);
        if !is_allowed {
            error!(self, BAD_REDECLARATION, span, "only `invariant` and `precise` can be added to a declared variable");
            return;
        }
        if is_used
            && old.storage != Storage::Temporary
            && (old.storage.is_interface() || old.storage.is_uniform_or_buffer())
        {
            error!(
                self,
                BAD_REDECLARATION,
                span,
                "`{}` has been used, so its qualifiers cannot change",
                self.text(name.name)
            );
        }
        let mut new = old.with(added.flags);
        self.check_invariant(new, span);
        if layout.constant_id.is_some() {
            new = self.unit.edit_layout(new, |own| own.constant_id = layout.constant_id);
        }
        if let Some(named) = self.named_by(symbol) {
            *named.qualifiers = new;
        }
        self.claim_built_in(id);
        if self.text(name.name) == "gl_EnableOpacityMicromapEXT" {
            self.unit.modes.opacity_micromap = Some(self.unit.add_symbol(id, span));
        }
    }

    /// Gives `false` if `declarator` names no built-in that may be redeclared.
    pub(super) fn redeclare_variable(
        &mut self,
        full_type: &FullType,
        declarator: &Declarator,
        ty: Type,
        initializer: Option<&(Initializer, Span)>,
    ) -> bool {
        let &Declarator { name, span, .. } = declarator;
        let Some((change, _)) = redeclarable(self.text(name)).filter(|(_, gate)| self.unit.dialect.allows(gate)) else {
            return false;
        };
        let Some(symbol) = self.built_in(name) else { return false };
        let is_used = self.is_used(symbol);
        let Some(Named { variable: id, ty: old_type, qualifiers: &mut old }) = self.named_by(symbol) else {
            return false;
        };
        let new = full_type.qualification.qualifiers;
        if change == Change::OpacityMicromap {
            self.set_opacity_micromap(id, ty, new, initializer, span);
            return true;
        }
        let is_first = self.list_built_in(id);
        let keeps_interpolation = (old.flags ^ new.flags) & (Flags::FLAT | Flags::NO_PERSPECTIVE) == Flags::empty();
        let is_array = self.unit.types.is_array(old_type) && self.unit.types.is_array(ty);
        let rules = [
            (!is_array && !self.unit.types.same(old_type, ty), "it has another type"),
            (
                new.storage != old.storage || new.has(Flags::MEMORY | Flags::AUXILIARY) || initializer.is_some(),
                "its storage cannot change",
            ),
            (change != Change::Interpolation && !keeps_interpolation, "its interpolation cannot change"),
            (change != Change::Layout && new.layout.is_some(), "it takes no layout"),
            (
                is_used
                    && (change == Change::Nothing
                        || (change == Change::Layout
                            && (is_first || (old.built_in == Some(BuiltIn::FragDepth) && !self.unit.dialect.is_es())))),
                "it has been used already",
            ),
        ];
        if let Some((_, problem)) = rules.into_iter().find(|&(is_broken, _)| is_broken) {
            error!(self, BAD_REDECLARATION, span, "cannot redeclare `{}` like this: {problem}", self.text(name));
            return true;
        }
        if is_array {
            self.resize(old_type, ty, old, (span, Span::NONE));
            if self.is_per_vertex(old) && symbol == Symbol::Variable(id) {
                self.size_vertex_array(id, span);
            }
        }
        let mut changed = old;
        if change == Change::Interpolation {
            changed.flags = (old.flags - Flags::INTERPOLATION) | (new.flags & Flags::INTERPOLATION);
        }
        let layout = *self.unit.layout(new);
        if layout.has(LayoutFlags::VIEWPORT_RELATIVE) || layout.secondary_view_offset.is_some() {
            changed = self.unit.edit_layout(changed, |own| {
                (own.flags, own.secondary_view_offset) = (layout.flags, layout.secondary_view_offset)
            });
        }
        if let Some(named) = self.named_by(symbol) {
            *named.qualifiers = changed;
        }
        self.set_redeclared_modes(&full_type.qualification, declarator);
        true
    }

    fn set_opacity_micromap(
        &mut self,
        id: VariableId,
        ty: Type,
        qualifiers: Qualifiers,
        initializer: Option<&(Initializer, Span)>,
        span: Span,
    ) {
        let value = match initializer {
            Some(&(Initializer::Expression(node), _))
                if ty == Type::BOOL && self.unit[node].ty == ty && qualifiers.is_folded() =>
            {
                Some(node)
            }
            _ => None,
        };
        match value.map(|node| self.unit[node].kind) {
            Some(NodeKind::Constant(values)) => {
                self.list_built_in(id);
                self.unit.variables[id].value = Some(values);
                self.unit.modes.opacity_micromap = value;
            }
            _ => {
                error!(self, BAD_REDECLARATION, span, "expected `const bool gl_EnableOpacityMicromapEXT = VALUE;`")
                    .note("`layout(constant_id = N) gl_EnableOpacityMicromapEXT;` makes it a specialization constant");
            }
        }
    }

    fn set_redeclared_modes(&mut self, qualification: &Qualification, declarator: &Declarator) {
        const ORIGIN: ModeFlags = ModeFlags::ORIGIN_UPPER_LEFT.union(ModeFlags::PIXEL_CENTER_INTEGER);
        let (name, modes) = (&self.unit.names[declarator.name], &mut self.unit.modes);
        let mut origin = if self.unit.dialect.is_vulkan() { ModeFlags::ORIGIN_UPPER_LEFT } else { ModeFlags::empty() };
        let (mut agrees, mut misplaced) = (true, Qualification::default());
        for &(mode, span) in &qualification.modes {
            match (mode, name) {
                (Mode::FragCoord(flag), "gl_FragCoord") => origin |= flag,
                (Mode::Depth(depth), "gl_FragDepth") => agrees &= *modes.depth.get_or_insert(depth) == depth,
                (Mode::Stencil(stencil), "gl_FragStencilRefARB") => {
                    agrees &= *modes.stencil.get_or_insert(stencil) == stencil
                }
                (Mode::OverrideCoverage, "gl_SampleMask") => modes.flags |= ModeFlags::OVERRIDE_COVERAGE,
                _ => misplaced.modes.push((mode, span)),
            }
        }
        if name == "gl_FragCoord" {
            agrees = !modes.has(ModeFlags::FRAG_COORD_REDECLARED) || modes.flags & ORIGIN == origin;
            modes.flags |= origin | ModeFlags::FRAG_COORD_REDECLARED;
        }
        if !agrees {
            error!(self, CONFLICTING_MODE, declarator.span, "each redeclaration of `{name}` must have the same layout");
        }
        self.refuse_modes(&misplaced);
    }

    /// Gives `false` if this is a block of the user's after all.
    pub(super) fn redeclare_block(
        &mut self,
        qualifiers: Qualifiers,
        name: Identifier,
        members: &[Member],
        instance: Option<&Declarator>,
    ) -> bool {
        // A geometry shader that passes its input through names the output block as its input.
        let is_passed_through = instance.is_none() && self.unit.layout(qualifiers).has(LayoutFlags::PASSTHROUGH);
        let storage = if is_passed_through { Storage::Out } else { qualifiers.storage };
        let symbol = match instance {
            Some(instance) => self.built_in(instance.name),
            None => glasswing_builtins::nameless_block_member(self.text(name.name), storage, &self.unit.dialect)
                .and_then(|member| self.built_in_named(member)),
        };
        let found = symbol.and_then(|symbol| self.named_by(symbol)).map(|named| named.variable).filter(|&id| {
            let variable = &self.unit.variables[id];
            let block = self.unit.types.as_struct(self.unit.types.innermost(variable.ty));
            block.is_some_and(|block| block.name == name.name) && variable.qualifiers.storage == storage
        });
        let span = name.span;
        let Some(id) = found else {
            if self.unit.dialect.has(Extension::EXT_spirv_intrinsics) {
                return false;
            }
            error!(
                self,
                BAD_REDECLARATION,
                span,
                "this stage has no such built-in `{}` block to redeclare",
                qualifiers.storage.keyword()
            );
            return true;
        };
        if !self.require(&features::BLOCK_REDECLARATION, span) {
            return true;
        }
        if self.unit.variables[id].is_used || !self.list_built_in(id) {
            error!(self, BAD_REDECLARATION, span, "a built-in block can be redeclared only once, and before any use");
            return true;
        }
        self.unit.variables[id].span = span;
        if is_passed_through {
            self.unit.variables[id].qualifiers = Qualifiers::new(Storage::In);
        }
        // `precise` on the block holds for each member.
        let precise = qualifiers.flags & Flags::NO_CONTRACTION;
        let members: Vec<_> =
            members.iter().map(|it| Member { qualifiers: it.qualifiers.with(precise), ..*it }).collect();
        self.redeclare_members(id, qualifiers, &members);
        let (old, sizes) =
            (self.unit.variables[id].ty, instance.map(|instance| instance.sizes.clone()).unwrap_or_default());
        let new = self.complete_type(&TypeSpecifier { element: self.unit.types.innermost(old), sizes, span }, &[]);
        if new != old && (self.unit.types.is_open_array(old) || !self.unit.types.same(old, new)) {
            self.resize(old, new, qualifiers, (span, Span::NONE));
        }
        if self.is_per_vertex(qualifiers) {
            self.size_vertex_array(id, span);
        }
        true
    }

    fn redeclare_members(&mut self, id: VariableId, block: Qualifiers, written: &[Member]) {
        let variable = self.unit.variables[id];
        let Some(definition) = self.unit.types.struct_id(self.unit.types.innermost(variable.ty)) else { return };
        let defaults = if block.storage == Storage::Out { self.defaults.output } else { Layout::NONE };
        let mut whole = inherit(self.unit.layout(block), &defaults);
        let mut layouts: Vec<_> = written.iter().map(|member| *self.unit.layout(member.qualifiers)).collect();
        self.place_captures(&mut whole, written, &mut layouts);
        let mut members = self.unit.types.structs[definition].members.clone();
        for member in &mut members {
            member.qualifiers.flags |= Flags::HIDDEN;
        }
        for (new, layout) in written.iter().zip(&layouts) {
            match members.iter_mut().find(|member| member.name == new.name) {
                Some(member) => self.redeclare_member(member, new, layout, &whole),
                None => drop(error!(
                    self,
                    BAD_REDECLARATION,
                    new.span,
                    "the built-in block has no member `{}`",
                    self.text(new.name)
                )),
            }
        }
        // The members of a nameless block are known by their indices, so they must stay.
        members.retain(|member| variable.is_anonymous || !member.qualifiers.has(Flags::HIDDEN));
        let is_captured = layouts.iter().any(|layout| layout.xfb_offset.is_some());
        self.unit.types.set_members(definition, members);
        self.unit.variables[id].qualifiers = self.unit.edit_layout(variable.qualifiers, |layout| {
            layout.flags |= whole.flags;
            layout.stream = layout.stream.and(whole.stream);
            layout.xfb_buffer = whole.xfb_buffer.filter(|_| is_captured).or(layout.xfb_buffer);
        });
        if let (Some(buffer), Some(stride)) = (whole.xfb_buffer, whole.xfb_stride) {
            self.set_xfb_stride(buffer, stride, variable.span);
        }
    }

    fn redeclare_member(&mut self, member: &mut Member, new: &Member, layout: &Layout, block: &Layout) {
        const CHANGEABLE: Flags = Flags::INVARIANT
            .union(Flags::NO_CONTRACTION)
            .union(Flags::INTERPOLATION)
            .union(Flags::CENTROID)
            .union(Flags::SAMPLE);
        const KEPT: Flags = Flags::PER_VIEW.union(Flags::PER_PRIMITIVE);
        let types = &self.unit.types;
        let (is_array, span) = (types.is_array(member.ty) && types.is_array(new.ty), new.span);
        let rest = Layout { xfb_buffer: None, xfb_offset: None, xfb_stride: None, stream: None, ..*layout };
        let rules = [
            (!is_array && !types.same(member.ty, new.ty) && !new.ty.is_error(), "its type cannot change"),
            (new.qualifiers.has(Flags::MEMORY | Flags::PATCH) || rest != Layout::NONE, "it cannot take this qualifier"),
            (
                new.qualifiers.flags & KEPT != member.qualifiers.flags & KEPT,
                "`perviewNV` and `perprimitiveNV` cannot change",
            ),
            (
                layout.xfb_buffer.is_some_and(|buffer| Some(buffer) != block.xfb_buffer),
                "its `xfb_buffer` is not the block's",
            ),
            (layout.stream.is_some_and(|stream| Some(stream) != block.stream), "its stream is not the block's"),
        ];
        if let Some((_, problem)) = rules.into_iter().find(|&(is_broken, _)| is_broken) {
            error!(self, BAD_REDECLARATION, span, "cannot redeclare `{}` like this: {problem}", self.text(new.name));
        } else if is_array && member.qualifiers.has(Flags::PER_VIEW) {
            let (old, new) =
                (self.unit.types.without_outer_size(member.ty), self.unit.types.without_outer_size(new.ty));
            if !self.unit.types.same(old, new) {
                self.resize(old, new, member.qualifiers, (span, Span::NONE));
            }
        } else if is_array && !types.same(member.ty, new.ty) {
            self.resize(member.ty, new.ty, member.qualifiers, (span, Span::NONE));
        }
        if member.qualifiers.has(Flags::PER_VIEW) {
            self.size_view_array(member.ty, span);
        }
        member.span = span;
        member.qualifiers.flags =
            (member.qualifiers.flags - CHANGEABLE - Flags::HIDDEN) | (new.qualifiers.flags & CHANGEABLE);
        let captured = Layout { xfb_buffer: layout.xfb_buffer.or(layout.xfb_offset.and(block.xfb_buffer)), ..*layout };
        member.qualifiers = self.unit.edit_layout(member.qualifiers, |own| {
            (own.xfb_buffer, own.xfb_offset, own.xfb_stride) =
                (captured.xfb_buffer, captured.xfb_offset, captured.xfb_stride);
        });
        self.claim_capture(&captured, member.ty, span);
    }
}
