//! Where a list, a constructor or a cast deals components out, each resource must land on one of its own type.

use glasswing_base::Span;

use crate::checker::{Checked, Checker};
use crate::{ExpressionId, ExpressionKind, Type, TypeKind};

/// No more resources than this are compared. The rest of a longer array repeats them.
const MOST_COMPARED: usize = 4096;

/// The resources in a flat run of components, in order.
#[derive(Default)]
struct Run {
    length: u32,
    resources: Vec<Resource>,
}

struct Resource {
    position: u32,
    ty: Type,
}

impl Checker<'_> {
    pub(super) fn check_dealt_resources(&mut self, values: &[ExpressionId], to: Type, span: Span) -> Checked<()> {
        if !self.types().holds_resources(to) {
            return Ok(());
        }
        let (mut given, mut wanted) = (Run::default(), Run::default());
        self.add_values(values, &mut given);
        self.add_type(to, &mut wanted);
        self.charge(given.resources.len() + wanted.resources.len());
        for Resource { position, ty } in given.resources {
            if let Ok(index) = wanted.resources.binary_search_by_key(&position, |resource| resource.position)
                && let place = wanted.resources[index].ty
                && self.conversion_cost(ty, place).is_none()
            {
                let (ty, place) = (self.spell(ty), self.spell(place));
                return fail!(self, BAD_CONSTRUCTOR, span, "a `{ty}` stands where a `{place}` is needed");
            }
        }
        Ok(())
    }

    fn add_values(&self, values: &[ExpressionId], run: &mut Run) {
        for &value in values {
            match &self.program[value].kind {
                ExpressionKind::List(inner) if self.ty(value) == Type::VOID => {
                    self.add_values(&self.program[*inner], run)
                }
                _ => self.add_type(self.ty(value), run),
            }
        }
    }

    fn add_type(&self, ty: Type, run: &mut Run) {
        let types = self.types();
        let end = run.length.saturating_add(types.component_count(ty));
        if types.holds_resources(ty) && run.resources.len() < MOST_COMPARED {
            match types.kind(ty) {
                TypeKind::Array(..) => {
                    let count = (types.element_count(ty) as usize).min(MOST_COMPARED - run.resources.len());
                    (0..count).for_each(|_| self.add_type(types.innermost(ty), run));
                }
                TypeKind::Struct(id) => {
                    let lineage: Vec<_> = types.lineage(id).collect();
                    let fields = lineage.into_iter().rev().flat_map(|id| &types.structs[id].fields);
                    fields.for_each(|field| self.add_type(field.declared.ty, run));
                }
                _ => run.resources.push(Resource { position: run.length, ty }),
            }
        }
        run.length = end;
    }
}
