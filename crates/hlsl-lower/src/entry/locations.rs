//! The locations of a stage's ordinary inputs and outputs.

use glasswing_base::Name;
use glasswing_lang::Stage;
use glasswing_tree::{Flags, Scalar, Storage, VariableId};

use crate::Lowerer;

/// An input or an output that is no built-in.
#[derive(Clone, Copy)]
pub struct Located {
    pub variable: VariableId,
    /// How many locations it takes.
    pub count: u32,
    /// As it is written.
    pub semantic: Option<Name>,
}

/// The components of a location.
const WIDTH: u32 = 4;

/// How far one location is filled, and with what.
#[derive(Clone, Copy)]
struct Row {
    used: u32,
    scalar: Option<Scalar>,
    flags: Flags,
}

impl Lowerer<'_> {
    /// `-pack-optimized`: a scalar or a vector takes the first location with room, among those of its kind.
    fn pack_locations(&mut self, ports: &[Located]) {
        let mut rows: Vec<Row> = Vec::new();
        for port in ports {
            let variable = self.unit.variables[port.variable];
            let (inner, flags) = (self.unit.types.innermost(variable.ty), variable.qualifiers.flags);
            let scalar =
                inner.component().filter(|scalar| port.count == 1 && scalar.bits() == 32 && !inner.is_matrix());
            let width = if scalar.is_some() { inner.rows() } else { WIDTH };
            let shared =
                rows.iter().position(|row| row.scalar == scalar && row.flags == flags && row.used + width <= WIDTH);
            let location = shared.unwrap_or(rows.len());
            rows.resize(
                rows.len().max(location + port.count.max(1) as usize),
                Row { used: if scalar.is_some() { 0 } else { WIDTH }, scalar, flags },
            );
            let component = Some(rows[location].used).filter(|&used| used > 0 && scalar.is_some());
            rows[location].used += width;
            self.unit.variables[port.variable].qualifiers = self.unit.edit_layout(variable.qualifiers, |layout| {
                (layout.location, layout.component) = (Some(location as u32), component)
            });
        }
    }

    /// Gives a location to each variable that has none, in the order of their declaration.
    pub(super) fn assign_locations(&mut self) {
        for storage in [Storage::In, Storage::Out] {
            let all =
                self.entry.located.iter().filter(|it| self.unit.variables[it.variable].qualifiers.storage == storage);
            let location = |id: VariableId| self.unit.layout(self.unit.variables[id].qualifiers).location;
            let (stated, open): (Vec<_>, Vec<_>) = all.copied().partition(|it| location(it.variable).is_some());
            if self.options.packs_signatures
                && stated.is_empty()
                && (self.stage(), storage) != (Stage::Vertex, Storage::In)
            {
                self.pack_locations(&open);
                continue;
            }
            let mut taken: Vec<_> = stated
                .iter()
                .filter_map(|it| location(it.variable).map(|start| start..start.saturating_add(it.count)))
                .collect();
            taken.sort_by_key(|range| std::cmp::Reverse(range.start));
            // Render targets without a number follow those that have one.
            let is_target = storage == Storage::Out && self.stage() == Stage::Fragment;
            let mut next = taken.iter().map(|range| range.end).max().filter(|_| is_target).unwrap_or(0);
            for Located { variable: id, count, .. } in open {
                while let Some(range) = taken.pop_if(|range| range.start < next.saturating_add(count)) {
                    next = next.max(range.end);
                }
                let qualifiers =
                    self.unit.edit_layout(self.unit.variables[id].qualifiers, |it| it.location = Some(next));
                self.unit.variables[id].qualifiers = qualifiers;
                next = next.saturating_add(count);
            }
        }
    }
}
