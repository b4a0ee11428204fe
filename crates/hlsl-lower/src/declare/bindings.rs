//! DXC's bindings. They depend on every resource that the source declares, used or not, so they are planned at once.
//!
//! Stated bindings come first, then registers. Each other resource takes the lowest free bindings of its set, in the
//! order of declaration. The counter of a `RWStructuredBuffer` and the heaps come last, when code first uses them.

use glasswing_base::Diagnostics;
use glasswing_hlsl_check::{Access, Class, Declared, Item, Length, Program, TypeKind, VariableKind, code};
use rustc_hash::{FxHashMap, FxHashSet};

use super::heaps::Heap;
use crate::{Options, Place, hlsl};

/// A resource that takes more bindings than this takes only one; declaring it is refused.
const MAX_RUN: u32 = 1 << 16;

/// What has a binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    Variable(hlsl::VariableId),
    Counter(hlsl::VariableId),
    Buffer(hlsl::BufferId),
    /// `$Globals`
    LooseUniforms,
    Heap(Heap),
    /// Something that only lowering shows the need for, by its name.
    Unplanned(glasswing_base::Name),
}

#[derive(Default)]
pub struct Bindings {
    places: FxHashMap<Owner, Place>,
    taken: FxHashSet<Place>,
    /// For each set, a binding below which none is free.
    lowest_free: FxHashMap<u32, u32>,
}

/// One resource that needs bindings.
struct Claim<'a> {
    owner: Owner,
    declared: &'a Declared,
    /// The letter of the register that its type implies.
    class: char,
    count: u32,
}

fn number(declared: &Declared, attribute: &str, index: usize) -> Option<u32> {
    u32::try_from(declared.attribute(attribute)?.arguments.get(index)?.value?.as_int()).ok()
}

/// Whether the application gives the block's bytes themselves, with no descriptor.
fn is_pushed(declared: &Declared) -> bool {
    ["vk::push_constant", "vk::shader_record_ext", "vk::shader_record_nv"]
        .iter()
        .any(|name| declared.attribute(name).is_some())
}

/// How many bindings a resource, or an array or a structure of them, takes.
pub fn binding_count(program: &Program, ty: hlsl::Type, splits_arrays: bool) -> u32 {
    let types = &program.types;
    match types.kind(ty) {
        _ if !types.holds_resources(ty) => 0,
        TypeKind::Array(element, Length::Fixed(length))
            if splits_arrays || types.struct_id(types.innermost(ty)).is_some() =>
        {
            binding_count(program, element, true).saturating_mul(length)
        }
        TypeKind::Struct(id) if types.structs[id].component_count <= MAX_RUN => {
            let fields = types.lineage(id).flat_map(|id| &types.structs[id].fields);
            fields.map(|field| binding_count(program, field.declared.ty, true)).fold(0, u32::saturating_add)
        }
        _ => 1,
    }
}

fn claims<'a>(program: &'a Program, options: &Options, diagnostics: &mut Diagnostics) -> Vec<Claim<'a>> {
    let (mut claims, mut has_loose_uniforms) = (Vec::new(), false);
    // Once DXC splits a structure of resources, it counts every array by its elements.
    let is_split = |variable: &hlsl::Variable| {
        let inner = program.types.innermost(variable.declared.ty);
        variable.kind == VariableKind::Uniform
            && program.types.struct_id(inner).is_some()
            && program.types.holds_resources(inner)
    };
    let counts_elements = options.flatten_resource_arrays || program.variables.values().any(is_split);
    let variable_of = |expression: &hlsl::Expression| {
        if let hlsl::ExpressionKind::Variable(id) = expression.kind { Some(id) } else { None }
    };
    let named: FxHashSet<hlsl::VariableId> = if program.uses_counters {
        program.expressions.values().filter_map(variable_of).collect()
    } else {
        FxHashSet::default()
    };
    let mut add_variable = |id: hlsl::VariableId, claims: &mut Vec<Claim<'a>>| {
        let (variable, types) = (&program.variables[id], &program.types);
        let (declared, class) = (&variable.declared, types.class(types.innermost(variable.declared.ty)));
        if variable.kind == VariableKind::Static || is_pushed(declared) {
            return;
        }
        if types.holds_resources(declared.ty) {
            let letter = match class {
                Some(class) if class.is_sampler() => 's',
                Some(Class::ConstantBuffer) => 'b',
                Some(class) if class.access() != Access::Read => 'u',
                _ => 't',
            };
            // Direct3D 9 gave a texture the register of its sampler.
            let fits = |slot: hlsl::Slot| slot.class == letter || (slot.class == 's' && letter == 't');
            if !declared.register.slot.is_none_or(fits) && class.is_some() && variable.kind == VariableKind::Uniform {
                diagnostics.error(
                    code::BAD_BINDING,
                    declared.span,
                    format!("this kind of resource takes a `{letter}` register"),
                );
            }
            let count = binding_count(program, declared.ty, counts_elements);
            claims.push(Claim {
                owner: Owner::Variable(id),
                declared,
                class: letter,
                count: if count > MAX_RUN { 1 } else { count },
            });
            let is_queue = matches!(class, Some(Class::AppendBuffer | Class::ConsumeBuffer));
            if is_queue || (declared.attribute("vk::counter_binding").is_some() && named.contains(&id)) {
                claims.push(Claim { owner: Owner::Counter(id), declared, class: letter, count: 1 });
            }
        } else if variable.kind == VariableKind::Uniform && declared.attribute("vk::ext_storage_class").is_none() {
            if let Some(attribute) = declared.attribute("vk::binding") {
                diagnostics.error(
                    code::BAD_BINDING,
                    attribute.span,
                    "this variable is a member of `$Globals`, so it has no binding of its own",
                );
            }
            if !std::mem::replace(&mut has_loose_uniforms, true) {
                claims.push(Claim { owner: Owner::LooseUniforms, declared, class: 'b', count: 1 });
            }
        }
    };
    for item in &program.items {
        match item {
            Item::Variables(variables) => variables.iter().for_each(|&id| add_variable(id, &mut claims)),
            Item::Buffer(id) => {
                let buffer = &program.buffers[*id];
                buffer.members.iter().for_each(|&member| add_variable(member, &mut claims));
                let claim = Claim {
                    owner: Owner::Buffer(*id),
                    declared: &buffer.declared,
                    class: if buffer.is_texture { 't' } else { 'b' },
                    count: 1,
                };
                let holds_resources =
                    |&member: &hlsl::VariableId| program.types.holds_resources(program.variables[member].declared.ty);
                let has_block = buffer.members.is_empty() || !buffer.members.iter().all(holds_resources);
                claims.extend((has_block && !is_pushed(&buffer.declared)).then_some(claim));
            }
            Item::Function(_) => {}
        }
    }
    claims
}

impl Claim<'_> {
    fn set(&self, options: &Options) -> u32 {
        match self.owner {
            Owner::LooseUniforms => options.default_set,
            _ if self.declared.attribute("vk::binding").is_some() => {
                number(self.declared, "vk::binding", 1).unwrap_or(options.default_set)
            }
            _ => self.declared.register.space.unwrap_or(options.default_set),
        }
    }

    fn shift(&self, class: char, options: &Options) -> u32 {
        let set = self.set(options);
        options
            .register_shifts
            .iter()
            .rfind(|shift| shift.class == class && shift.space.is_none_or(|space| space == set))
            .map_or(0, |shift| shift.shift)
    }

    /// The place that the source or the command line gives it.
    fn stated(&self, options: &Options, diagnostics: &mut Diagnostics) -> Option<Place> {
        let (slot, set) = (self.declared.register.slot.filter(|slot| slot.class != 'c'), self.set(options));
        let binding = match self.owner {
            Owner::LooseUniforms => return options.globals_place.map(|(binding, set)| Place { binding, set }),
            Owner::Counter(_) => number(self.declared, "vk::counter_binding", 0),
            _ if !options.register_bindings.is_empty() => {
                let is_meant = |row: &&crate::RegisterBinding| {
                    slot.is_some_and(|slot| slot.class == row.class.to_ascii_lowercase() && slot.number == row.number)
                        && row.space == self.declared.register.space.unwrap_or(options.default_set)
                };
                let found = options.register_bindings.iter().rfind(is_meant);
                if found.is_none() {
                    diagnostics.error(
                        code::BAD_BINDING,
                        self.declared.span,
                        "with `-fvk-bind-register`, each resource needs a register that one of them names",
                    );
                }
                return found.map(|row| row.place);
            }
            _ => number(self.declared, "vk::binding", 0)
                .or(slot.map(|slot| slot.number.saturating_add(self.shift(slot.class, options)))),
        };
        binding.map(|binding| Place { binding, set })
    }
}

impl Bindings {
    pub fn plan(program: &Program, options: &Options, diagnostics: &mut Diagnostics) -> Bindings {
        let (mut bindings, mut claims) = (Bindings::default(), claims(program, options, diagnostics));
        claims.retain(|claim| {
            claim.stated(options, diagnostics).map(|place| bindings.take(claim.owner, place, claim.count)).is_none()
        });
        for (heap, place) in [
            (Heap::Resources, options.resource_heap),
            (Heap::Samplers, options.sampler_heap),
            (Heap::Counters, options.counter_heap),
        ] {
            place.inspect(|&place| bindings.take(Owner::Heap(heap), place, 1));
        }
        for claim in claims {
            let set = claim.set(options);
            let least = if options.shifts_automatic_bindings { claim.shift(claim.class, options) } else { 0 };
            bindings.place_from(claim.owner, Place { binding: least, set }, claim.count);
        }
        bindings
    }

    fn take(&mut self, owner: Owner, first: Place, count: u32) {
        self.places.insert(owner, first);
        self.taken.extend((0..count).map(|offset| Place { binding: first.binding.saturating_add(offset), ..first }));
    }

    pub(super) fn planned(&self, owner: Owner) -> Option<Place> {
        self.places.get(&owner).copied()
    }

    /// The place of `owner`. If it has none yet, it takes the first `count` free bindings in a row, from `least` on.
    pub(super) fn place_from(&mut self, owner: Owner, least: Place, count: u32) -> Place {
        if let Some(known) = self.planned(owner) {
            return known;
        }
        let (set, lowest) = (least.set, self.lowest_free.entry(least.set).or_default());
        while self.taken.contains(&Place { binding: *lowest, set }) {
            *lowest += 1;
        }
        let mut first = least.binding.max(*lowest);
        while let Some(binding) =
            (first..first.saturating_add(count)).find(|&binding| self.taken.contains(&Place { binding, set }))
        {
            first = binding + 1;
        }
        self.take(owner, Place { binding: first, set }, count);
        Place { binding: first, set }
    }
}
