//! Gathers the qualifiers of a declaration, and gives them their meaning in its place.

use glasswing_base::Span;
use glasswing_lang::{Profile, Stage};
use glasswing_tree::{Flags, ModeFlags, Precision, Qualifiers, Storage};

use crate::check::Checker;
use crate::features;
use crate::keywords::Word;
use crate::syntax::{FullType, Identifier, Qualification, Qualified, TypeSpecifier};

/// Old versions want these in this order, then the storage, then the precision.
const ORDER: [Flags; 4] = [Flags::NO_CONTRACTION, Flags::INVARIANT, Flags::INTERPOLATION, Flags::AUXILIARY];

/// At most one flag of each group may be given.
const GROUPS: [(Flags, &str); 3] = [
    (Flags::INTERPOLATION, "interpolation qualifier"),
    (Flags::AUXILIARY, "of `centroid`, `patch` and `sample`"),
    (Flags::ANY_COHERENT, "kind of `coherent`"),
];

/// The flags that only a global may have.
const GLOBAL_FLAGS: Flags = Flags::INVARIANT
    .union(Flags::INTERPOLATION)
    .union(Flags::AUXILIARY)
    .union(Flags::PER_PRIMITIVE)
    .union(Flags::PER_VIEW)
    .union(Flags::PER_TASK);

impl Checker<'_> {
    pub fn add_qualifier(&mut self, all: &mut Qualifiers, word: Word, keyword: Identifier, qualified: Qualified) {
        let span = keyword.span;
        if let Some(gate) = word.usage() {
            self.require_keyword(&gate, keyword.name, span);
        }
        let is_global_only = match word {
            Word::Storage(Storage::Const) | Word::Precision(_) => false,
            Word::Flag(flag) => GLOBAL_FLAGS.intersects(flag),
            _ => true,
        };
        if is_global_only && qualified != Qualified::Parameter && !self.is_global() {
            error!(self, BAD_QUALIFIER, span, "`{}` cannot be used inside a function", self.text(keyword.name));
            return;
        }
        if is_out_of_order(*all, word) {
            self.require(&features::ANY_QUALIFIER_ORDER, span);
        }
        let dialect = &self.unit.dialect;
        let is_deprecated =
            matches!(dialect.profile, Profile::None | Profile::Core) && (130..420).contains(&dialect.version);
        if is_deprecated && matches!(word, Word::Attribute | Word::Varying) {
            let message = "`attribute` and `varying` are deprecated since version 130, and gone in 420";
            self.diagnostics.warning(crate::code::DEPRECATED, span, message).note("write `in` or `out`");
        }
        match word {
            Word::Storage(storage) => self.add_storage(all, storage, span),
            Word::Varying if self.stage() == Stage::Vertex => self.add_storage(all, Storage::Out, span),
            Word::Varying | Word::Attribute => self.add_storage(all, Storage::In, span),
            Word::Flag(flag) => self.add_flag(all, flag, keyword),
            Word::Precision(_) if all.precision != Precision::None => {
                error!(self, QUALIFIER_ORDER, span, "a declaration has only one precision");
            }
            Word::Precision(precision) => all.precision = precision,
            _ => {}
        }
    }

    pub(in crate::check) fn add_storage(&mut self, all: &mut Qualifiers, storage: Storage, span: Span) {
        use Storage::*;
        all.storage = match (all.storage, storage) {
            (Temporary, _) => storage,
            (ParameterIn, ParameterOut) | (ParameterOut, ParameterIn) => ParameterInOut,
            (ParameterIn, Const) | (Const, ParameterIn) => ReadOnly,
            (earlier, _) => {
                let (a, b) = (earlier.keyword(), storage.keyword());
                error!(self, QUALIFIER_ORDER, span, "a declaration has one storage, so not both `{a}` and `{b}`");
                earlier
            }
        };
    }

    fn add_flag(&mut self, all: &mut Qualifiers, flag: Flags, Identifier { name, span }: Identifier) {
        if all.has(flag) {
            error!(self, QUALIFIER_ORDER, span, "`{}` is given twice", self.text(name));
        } else if let Some((_, what)) = GROUPS.iter().find(|(group, _)| group.contains(flag) && all.has(*group)) {
            error!(self, QUALIFIER_ORDER, span, "a declaration may have only one {what}");
        }
        all.flags |= flag;
        self.flow.has_precise |= flag == Flags::NO_CONTRACTION;
    }

    /// Outside a parameter list, `in` and `out` mean the stage's inputs and outputs.
    pub fn settle_global_storage(&mut self, qualification: &mut Qualification) {
        let (qualifiers, span) = (&mut qualification.qualifiers, qualification.span);
        if span.is_none() {
            return;
        }
        if matches!(qualifiers.storage, Storage::ParameterIn | Storage::ParameterOut) {
            self.require(&features::STAGE_IN_OUT, span);
        }
        qualifiers.storage = match qualifiers.storage {
            Storage::ParameterIn => Storage::In,
            Storage::ParameterOut => Storage::Out,
            Storage::ParameterInOut | Storage::ReadOnly => {
                error!(self, BAD_QUALIFIER, span, "only a parameter can be `inout` or `const in`");
                Storage::In
            }
            other => other,
        };
        if qualifiers.storage == Storage::Out && self.unit.modes.has(ModeFlags::INVARIANT_ALL) {
            qualifiers.flags |= Flags::INVARIANT;
        }
        if qualifiers.has(Flags::NON_UNIFORM) && !matches!(qualifiers.storage, Storage::Temporary | Storage::In) {
            error!(self, BAD_QUALIFIER, span, "`nonuniformEXT` does not apply to `{}`", qualifiers.storage.keyword());
        }
        if qualifiers.has(Flags::SPIRV_BY_REFERENCE | Flags::SPIRV_LITERAL) {
            error!(self, BAD_QUALIFIER, span, "only a parameter can be `spirv_by_reference` or `spirv_literal`");
        }
    }

    pub(super) fn check_invariant(&mut self, qualifiers: Qualifiers, span: Span) {
        let may_be_input = !self.unit.dialect.at_least(420, 300) && self.stage() != Stage::Vertex;
        let fits = qualifiers.storage == Storage::Out || (qualifiers.storage == Storage::In && may_be_input);
        if qualifiers.has(Flags::INVARIANT) && !fits {
            error!(self, BAD_QUALIFIER, span, "only an output can be `invariant`");
        }
    }

    /// The type and qualifiers that begin the declaration of variables or of a function.
    pub fn full_type(&mut self, mut qualification: Qualification, specifier: TypeSpecifier) -> FullType {
        if !specifier.sizes.is_empty() {
            self.require(&features::WHOLE_ARRAYS, specifier.span);
        }
        self.settle_global_storage(&mut qualification);
        let qualifiers = &mut qualification.qualifiers;
        self.settle_precision(qualifiers, &specifier);
        if self.is_global() {
            self.check_invariant(*qualifiers, qualification.span);
            self.check_global_type(*qualifiers, specifier.element, specifier.span);
            match (qualifiers.storage, self.stage()) {
                (Storage::Temporary, _) => qualifiers.storage = Storage::Global,
                (Storage::Out, Stage::Vertex) | (Storage::In, Stage::Fragment)
                    if !qualifiers.has(Flags::INTERPOLATION) =>
                {
                    qualifiers.flags |= Flags::SMOOTH;
                }
                _ => {}
            }
        }
        FullType { qualification, specifier }
    }
}

fn is_out_of_order(earlier: Qualifiers, word: Word) -> bool {
    let has_storage = earlier.storage != Storage::Temporary;
    let has_precision = earlier.precision != Precision::None;
    match word {
        Word::Flag(flag) => ORDER.iter().position(|group| group.contains(flag)).is_some_and(|position| {
            has_storage || has_precision || ORDER[position + 1..].iter().any(|&later| earlier.has(later))
        }),
        Word::Storage(Storage::Const) => has_precision || has_storage,
        Word::Precision(_) => false,
        _ => has_precision,
    }
}
