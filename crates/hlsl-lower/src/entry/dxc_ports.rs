//! DXC's rules for inputs and outputs: inherited semantics, names, order, and what it refuses.

use glasswing_lang::Stage;
use glasswing_tree::{Flags, Storage, Variable};
use rustc_hash::FxHashMap;

use super::locations::Located;
use super::ports::Splitting;
use super::semantics;
use crate::Lowerer;
use crate::declare::Declared;

/// A structure's semantic, and how many of its leaves have taken it.
#[derive(Clone, Copy)]
pub struct Inherited {
    semantic: glasswing_base::Name,
    taken: u32,
}

impl Lowerer<'_> {
    /// A structure's semantic goes to its leaves, and its number counts up.
    pub(super) fn with_dxc_semantic(
        &mut self,
        declared: &Declared,
        is_record: bool,
        state: &mut Splitting,
    ) -> Declared {
        let mut declared = *declared;
        if is_record {
            state.inherited =
                state.inherited.or(declared.notes.written_semantic.map(|semantic| Inherited { semantic, taken: 0 }));
        } else if let Some(Inherited { semantic, taken }) = state.inherited {
            let (stem, first) = semantics::split(self.text(semantic));
            let text = if taken == 0 {
                self.text(semantic).to_owned()
            } else {
                format!("{stem}{}", first.saturating_add(taken))
            };
            (declared.notes.written_semantic, declared.notes.layout.semantic) =
                (Some(self.intern(&text)), Some(self.intern(&text.to_ascii_uppercase())));
            state.inherited = Some(Inherited { semantic, taken: taken + 1 });
        }
        declared
    }

    pub(super) fn check_ordinary_leaf(&mut self, declared: &Declared, state: &Splitting) {
        let (stage, is_output, span) = (self.stage(), state.port.is_output, declared.span);
        let (direction, has_decorations) =
            (if is_output { "output" } else { "input" }, declared.notes.layout.spirv_decorations.is_some());
        match declared.notes.layout.semantic.map(|semantic| semantics::split(self.text(semantic)).0) {
            None if has_decorations => {}
            None => {
                _ = error!(self, BAD_ENTRY_POINT, span, "this {direction} needs a semantic")
                    .note("write one after it, such as `: TEXCOORD0`")
            }
            Some(stem) if !semantics::may_be_ordinary(stem, stage, is_output) && !has_decorations => {
                let written = declared.notes.written_semantic.map_or("", |semantic| self.text(semantic));
                error!(self, BAD_ENTRY_POINT, span, "`{written}` is no {direction} of a {} shader", stage.name());
            }
            Some(_) => {}
        }
        if declared.notes.built_in.is_some() {
            error!(
                self,
                BAD_ENTRY_POINT,
                declared.notes.built_in_span,
                "this built-in is no {direction} of a {} shader",
                stage.name()
            );
        }
        let is_integer = self.unit.types.scalar_of(declared.ty).is_some_and(|scalar| !scalar.is_float());
        let is_interpolated =
            declared.notes.flags.intersects(Flags::SMOOTH | Flags::NO_PERSPECTIVE | Flags::CENTROID | Flags::SAMPLE);
        if is_integer && is_interpolated && stage == Stage::Fragment && !is_output {
            error!(self, BAD_MODIFIER, span, "an integer cannot be interpolated");
        }
        if declared.notes.layout.index.is_some_and(|index| {
            index > 1 || !is_output || stage != Stage::Fragment || declared.notes.layout.location != Some(0)
        }) {
            error!(self, BAD_BINDING, span, "`vk::index` is 0 or 1, on a pixel shader's output with `vk::location(0)`");
        }
    }

    /// Names inputs and outputs after their semantics, and puts them in the order in which they get locations.
    pub(super) fn arrange_dxc_ports(&mut self) {
        let mut located = std::mem::take(&mut self.entry.located);
        for storage in [Storage::In, Storage::Out] {
            let own: Vec<Located> = located
                .iter()
                .copied()
                .filter(|it| self.unit.variables[it.variable].qualifiers.storage == storage)
                .collect();
            self.check_semantics_differ(&own);
            self.check_locations(&own, storage);
            let prefix = if storage == Storage::In { "in" } else { "out" };
            for (variable, semantic) in own.iter().filter_map(|it| Some((it.variable, it.semantic?))) {
                self.unit.variables[variable].name = self.intern(&format!("{prefix}.var.{}", self.text(semantic)));
            }
        }

        // A hull and a domain shader may declare their control points and patch constants in different orders.
        let is_sorted = |it: &Located| match (self.stage(), self.unit.variables[it.variable].qualifiers.storage) {
            (Stage::TessControl, Storage::Out) | (Stage::TessEvaluation, Storage::In) => true,
            _ => self.options.sorts_semantics,
        };
        located.sort_by_key(|it| it.semantic.filter(|_| is_sorted(it)).map(|semantic| self.text(semantic)));
        self.entry.located = located;
    }

    fn check_semantics_differ(&mut self, ports: &[Located]) {
        let mut seen = FxHashMap::default();
        for (port, semantic) in ports.iter().filter_map(|port| Some((port, port.semantic?))) {
            let (Variable { span, qualifiers, .. }, text) =
                (self.unit.variables[port.variable], &self.unit.names[semantic]);
            let (stem, number) = semantics::split(text);
            if let Some(earlier) = seen.insert((stem.to_ascii_uppercase(), number, qualifiers.has(Flags::PATCH)), span)
            {
                error!(self, REDEFINED, span, "the semantic `{text}` is used twice").label(earlier, "the earlier one");
            }
        }
    }

    /// Either all locations are stated or none is, and no two are the same.
    fn check_locations(&mut self, ports: &[Located], storage: Storage) {
        let (mut seen, mut open) = (FxHashMap::default(), None);
        for port in ports {
            let Variable { span, qualifiers, .. } = self.unit.variables[port.variable];
            let layout = self.unit.layout(qualifiers);
            let Some(location) = layout.location else {
                open = open.or(layout.spirv_decorations.is_none().then_some(span));
                continue;
            };
            if let Some(earlier) =
                seen.insert((location, layout.index.unwrap_or(0)), span).filter(|_| layout.spirv_decorations.is_none())
            {
                error!(self, BAD_BINDING, span, "the location {location} is used twice")
                    .label(earlier, "the earlier one");
            }
        }
        if let Some(span) = open.filter(|_| !seen.is_empty()) {
            let direction = if storage == Storage::In { "inputs" } else { "outputs" };
            error!(self, BAD_BINDING, span, "this needs a `vk::location`, as other {direction} have one");
        }
    }
}
