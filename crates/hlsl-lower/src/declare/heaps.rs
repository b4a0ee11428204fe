//! `ResourceDescriptorHeap` and `SamplerDescriptorHeap`. Each type that is taken from one is an array on its binding.

use glasswing_base::Span;
use glasswing_hlsl_check::{Class, Length, Modifiers};
use glasswing_tree::{NodeId, VariableId};

use super::bindings::Owner;
use super::{Declared, Symbol};
use crate::{Lowerer, Place, hlsl};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Heap {
    Resources,
    Samplers,
    /// The counters of the buffers in the resource heap.
    Counters,
}

impl Lowerer<'_> {
    /// The array of all the descriptors of a heap, as resources of the type `element`.
    pub fn heap_array(&mut self, element: hlsl::Type, span: Span) -> NodeId {
        let symbol = self.resources.heap_arrays.get(&element).copied().unwrap_or_else(|| {
            let is_sampler = self.program.types.class(element).is_some_and(Class::is_sampler);
            let name = self.intern(if is_sampler { "SamplerDescriptorHeap" } else { "ResourceDescriptorHeap" });
            let mut one = self.declared(&hlsl::Declared::new(name, span, element, Modifiers::empty()));
            one.notes.layout.flags |= glasswing_tree::LayoutFlags::STATED_BINDING;
            let ty = self.array_of(one.ty, Length::Open);
            if let Some((_, glasswing_tree::Size::Open(slot))) = self.unit.types.as_array(ty) {
                self.unit.types.slots[slot].indexed_dynamically = true;
            }
            let symbol = self.outside_functions(|this| this.declare_uniform(Declared { ty, ..one }));
            if let Symbol::Variable(array) = symbol {
                self.resources.in_heaps.push((if is_sampler { Heap::Samplers } else { Heap::Resources }, array));
                self.resources
                    .in_heaps
                    .extend(self.resources.counters.get(&array).map(|&counter| (Heap::Counters, counter)));
            }
            self.resources.heap_arrays.insert(element, symbol);
            symbol
        });
        self.use_symbol(symbol, span)
    }

    /// The heaps that are used take the lowest free bindings, in the order of their kinds.
    pub(super) fn bind_heaps(&mut self) {
        let mut arrays: Vec<(Heap, VariableId)> = std::mem::take(&mut self.resources.in_heaps);
        arrays.retain(|&(_, array)| self.unit.variables[array].is_used);
        arrays.sort_unstable();
        for (heap, array) in arrays {
            if !self.rules.has_dxc_bindings {
                error!(
                    self,
                    UNSUPPORTED,
                    self.unit.variables[array].span,
                    "a descriptor heap has a binding only under DXC's conventions"
                )
                .note("compile with `--dialect dxc`");
                return;
            }
            let place =
                self.bindings.place_from(Owner::Heap(heap), Place { binding: 0, set: self.options.default_set }, 1);
            self.place_resource(array, place);
        }
    }
}
