//! HLSL has a run of numbers for each kind of register, and Vulkan has one. So `t0` and `u0` meet on binding 0.

use std::collections::hash_map::Entry;

use glasswing_tree::{LayoutFlags, Unit, Variable};
use rustc_hash::FxHashMap;

use super::bindings::{Classes, class};
use crate::{Problems, Reach, ResourceClass, code, live, object};

/// Warns of resources in use that share a binding though the source did not ask for it. The unit must be mapped.
pub fn check_shared_bindings(unit: &Unit, problems: &mut Problems) {
    if !unit.dialect.is_hlsl() || !unit.dialect.is_vulkan() {
        return;
    }
    let is_live = live::variables(unit, Reach::Static);
    let mut owners = FxHashMap::default();
    for (id, variable) in object::globals(unit) {
        if !is_live[id.index()]
            || !variable.qualifiers.storage.is_uniform_or_buffer()
            || register(unit, variable).is_none()
        {
            continue;
        }
        let layout = unit.layout(variable.qualifiers);
        let (set, binding) = (layout.set.unwrap_or(0), layout.binding.unwrap_or(0));
        let first = match owners.entry((set, binding)) {
            Entry::Occupied(owner) => *owner.get(),
            Entry::Vacant(free) => *free.insert(id),
        };
        let other = &unit.variables[first];
        if first == id || is_on_purpose(unit, other, variable) {
            continue;
        }
        let [other_name, name] = [other, variable].map(|variable| object::shared_name(unit, variable));
        let message = format!("`{other_name}` and `{name}` both end up on binding {binding} of set {set}");
        let (here, there) = if variable.span.is_none() { (other, variable) } else { (variable, other) };
        let problem = problems.warning(unit, code::SHARED_BINDING, here.span, message);
        problem.other(unit, there.span, "the other resource");
        if [other, variable].iter().any(|variable| unit.layout(variable.qualifiers).binding.is_none()) {
            problem.note("a resource without a register gets binding 0; `--auto-map` gives it a free one");
        } else {
            problem.note("Vulkan numbers all kinds of registers together; give them different numbers or spaces");
        }
        problem.note("`[[vk::binding(BINDING, SET)]]` places a resource whatever its register");
    }
}

/// The letter of the registers that hold a resource.
fn register(unit: &Unit, variable: &Variable) -> Option<char> {
    Some(match class(unit, variable, Classes::ByRegister)? {
        ResourceClass::Sampler => 's',
        ResourceClass::UniformBuffer => 'b',
        ResourceClass::UnorderedAccess => 'u',
        _ => 't',
    })
}

/// Both name that very binding, or that very register.
fn is_on_purpose(unit: &Unit, first: &Variable, second: &Variable) -> bool {
    let layouts = [first, second].map(|variable| unit.layout(variable.qualifiers));
    layouts.iter().all(|layout| layout.has(LayoutFlags::STATED_BINDING))
        || (layouts.iter().all(|layout| layout.binding.is_some()) && register(unit, first) == register(unit, second))
}
