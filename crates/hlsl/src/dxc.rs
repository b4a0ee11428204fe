//! Where DXC's conventions give another interface than glslang's: layouts, bindings, locations and names.

use glasswing_lang::Stage;
use glasswing_tree::{LayoutFlags, ModeFlags, Storage, VariableId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::declare::BufferKind;
use crate::{BufferLayout, Translator};

/// Whether DXC has a type, a function or a variable of this name that we lack.
pub fn is_unsupported(name: &str) -> bool {
    #[rustfmt::skip]
const STEMS: [&str; 13] = [
        "vk::", "dx::", "ResourceDescriptorHeap", "SamplerDescriptorHeap", "RasterizerOrdered", "FeedbackTexture",
        "GetAttributeAtVertex", "GetRenderTargetSample", "InterlockedCompareStoreFloat",
        "InterlockedCompareExchangeFloat", "AddUint64", "msad4", "CreateResourceFromHeap",
    ];
    STEMS.iter().any(|stem| name.starts_with(stem))
}

impl Translator<'_> {
    pub fn choose_dxc_layout(&mut self) {
        let (flags, layout) = (&mut self.unit.modes.flags, self.options.buffer_layout);
        flags.remove(ModeFlags::HLSL_OFFSETS);
        flags.set(ModeFlags::RELAXED_VECTORS, matches!(layout, BufferLayout::Relaxed | BufferLayout::Dx));
        flags.set(ModeFlags::TIGHT_REGISTERS, layout == BufferLayout::Dx);
    }

    /// Each resource without a binding takes the lowest free one of its set, whether it is used or not.
    pub fn assign_dxc_bindings(&mut self) {
        if let (Some(block), Some((binding, set))) = (self.resources.global_block, self.options.globals_place) {
            self.place_resource(block, binding, set);
        }
        let is_bound = |&id: &VariableId| {
            let qualifiers = self.unit.variables[id].qualifiers;
            qualifiers.storage.is_uniform_or_buffer()
                && !self.unit.layout(qualifiers).has(LayoutFlags::PUSH_CONSTANT | LayoutFlags::SHADER_RECORD)
        };
        let mut resources: Vec<VariableId> = self.unit.globals.iter().copied().filter(is_bound).collect();
        // The counter of a `RWStructuredBuffer` exists only once code uses it, so it comes after all declarations.
        let is_late = |buffer: VariableId| {
            let buffer = self.buffer_of(self.unit.types.innermost(self.unit.variables[buffer].ty));
            buffer.is_some_and(|it| it.kind == BufferKind::WritableStructured)
        };
        let late: FxHashSet<_> = self.resources.counters.iter().filter(|it| is_late(*it.0)).map(|it| *it.1).collect();
        resources.sort_by_key(|id| late.contains(id));
        let place = |this: &Self, id: VariableId| {
            let layout = this.unit.layout(this.unit.variables[id].qualifiers);
            (layout.binding, layout.set.unwrap_or(this.options.default_set))
        };
        let taken: FxHashSet<_> = resources.iter().map(|&id| place(self, id)).collect();
        let mut next: FxHashMap<u32, u32> = FxHashMap::default();
        for id in resources {
            let (binding, set) = place(self, id);
            let binding = binding.unwrap_or_else(|| {
                let next = next.entry(set).or_default();
                let free = (*next..).find(|&it| !taken.contains(&(Some(it), set))).unwrap_or(*next);
                *next = free + 1;
                free
            });
            self.place_resource(id, binding, set);
        }
    }

    fn place_resource(&mut self, id: VariableId, binding: u32, set: u32) {
        let qualifiers = self.unit.variables[id].qualifiers;
        self.unit.variables[id].qualifiers =
            self.unit.edit_layout(qualifiers, |it| (it.binding, it.set) = (Some(binding), Some(set)));
    }

    /// Names inputs and outputs after their semantics, and puts them in the order in which they get locations.
    pub fn arrange_dxc_ports(&mut self) {
        let mut located = std::mem::take(&mut self.entry.located);
        let storage = |this: &Self, id: VariableId| this.unit.variables[id].qualifiers.storage;
        for &(id, _, semantic) in &located {
            let prefix = if storage(self, id) == Storage::In { "in" } else { "out" };
            if let Some(semantic) = semantic {
                self.unit.variables[id].name = self.intern(&format!("{prefix}.var.{}", self.text(semantic)));
            }
        }
        // A hull and a domain shader may declare their control points and patch constants in different orders.
        let is_sorted = |id| match (self.stage(), storage(self, id)) {
            (Stage::TessControl, Storage::Out) | (Stage::TessEvaluation, Storage::In) => true,
            _ => self.options.sorts_semantics,
        };
        located.sort_by_key(|it| it.2.filter(|_| is_sorted(it.0)).map(|semantic| self.text(semantic)));
        self.entry.located = located;
    }
}
