//! The rules that concern several inputs or outputs, or the stage as a whole.

use glasswing_base::Span;
use glasswing_lang::Stage;
use glasswing_tree::layout::location_count;
use glasswing_tree::{BuiltIn, Flags, Qualifiers, Storage, Type, Variable};

use crate::Emitter;

/// The locations that a variable takes, from their first component on.
#[derive(Clone, Copy)]
struct Claim {
    /// Whether it is an output, and its blending index.
    space: (bool, u32),
    first: u32,
    count: u32,
    span: Span,
}

impl Emitter<'_> {
    /// Every variable has been declared, and the current span is that of the entry point.
    pub(crate) fn check_interface(&mut self) {
        if !self.is_strict() {
            return;
        }
        let unit = self.unit;
        let declared = unit.variables.values().zip(&self.variables).filter(|it| it.1.is_some()).map(|it| it.0);
        let passed: Vec<&Variable> = declared.filter(|it| passes_between_stages(it.qualifiers.storage)).collect();
        self.check_locations(&passed);
        for storage in [Storage::RayPayloadIn, Storage::CallableDataIn, Storage::HitAttribute] {
            let mut all = passed.iter().filter(|it| it.qualifiers.storage == storage);
            if let (Some(first), Some(second), true) = (all.next(), all.next(), self.at_least(4)) {
                self.forbid(second.span, format!("a shader can have only one `{}`", storage.keyword()))
                    .label(first.span, "the first one");
            }
        }
        let is_empty = unit.modes.vertices == Some(0) || unit.modes.max_primitives == Some(0);
        if is_empty && matches!(unit.dialect.stage, Stage::Mesh | Stage::TessControl) {
            self.forbid(self.span, "this stage needs room for at least one vertex and one primitive");
        }
    }

    /// GLSL has its own check, but counts as OpenGL does. It knows neither where `gl_FragColor` goes, nor the size
    /// that an array gets from its uses.
    fn check_locations(&mut self, variables: &[&Variable]) {
        let mut claims: Vec<Claim> = Vec::new();
        for &&Variable { ty, qualifiers, span, .. } in
            variables.iter().filter(|it| it.qualifiers.storage.is_interface())
        {
            let ty = self.inside_array(ty, qualifiers.is_per_vertex(self.unit.dialect.stage));
            claims.extend(self.claim(ty, qualifiers, span));
            // Either a block has a location, or each of its members has.
            let block = self.unit.types.as_struct(ty).filter(|it| it.is_block);
            let members = block.into_iter().flat_map(|it| &it.members);
            claims.extend(members.filter_map(|it| self.claim(it.ty, it.qualifiers, it.span)));
        }
        claims.sort_by_key(|claim| (claim.space, claim.first));
        let overlap = |pair: &&[Claim]| pair[0].space == pair[1].space && pair[1].first - pair[0].first < pair[0].count;
        if let Some(&[first, second]) = claims.windows(2).find(overlap) {
            let [first, other] =
                if second.span.is_none() { [second.span, first.span] } else { [first.span, second.span] };
            let error = self.forbid(other, format!("location {} is already taken", second.first));
            match first.is_none() {
                true => error.note("`gl_FragColor` and `gl_FragData` begin at location 0"),
                false => error.label(first, "by this"),
            };
        }
    }

    fn claim(&self, ty: Type, qualifiers: Qualifiers, span: Span) -> Option<Claim> {
        let layout = self.unit.layout(qualifiers);
        let is_color = matches!(qualifiers.built_in, Some(BuiltIn::FragColor | BuiltIn::FragData));
        let first = layout.location.or(is_color.then_some(0)).filter(|_| layout.component.is_none())?;
        let ty = self.inside_array(ty, qualifiers.has(Flags::PER_VIEW));
        let space = (qualifiers.storage == Storage::Out, layout.index.unwrap_or(0));
        Some(Claim { space, first, count: location_count(self.unit, ty, false), span })
    }

    /// The elements for several vertices or views share their locations.
    fn inside_array(&self, ty: Type, is_shared: bool) -> Type {
        if is_shared { self.unit.types.without_outer_size(ty) } else { ty }
    }
}

fn passes_between_stages(storage: Storage) -> bool {
    storage.is_interface() || matches!(storage, Storage::RayPayloadIn | Storage::CallableDataIn | Storage::HitAttribute)
}
