//! The record of options that `-g` leaves in a module, in glslang's words.

use glasswing_lang::{Client, Dialect};
use glasswing_link::ResourceClass;

use crate::Settings;

const SHIFTS: [(ResourceClass, &str); 8] = [
    (ResourceClass::Sampler, "sampler"),
    (ResourceClass::Texture, "texture"),
    (ResourceClass::Image, "image"),
    (ResourceClass::UniformBuffer, "ubo"),
    (ResourceClass::StorageBuffer, "ssbo"),
    (ResourceClass::UnorderedAccess, "uav"),
    (ResourceClass::CombinedSampler, "combined-sampler"),
    (ResourceClass::AccelerationStructure, "as"),
];

pub(crate) fn list(settings: &Settings, dialect: &Dialect) -> Vec<String> {
    let mapping = &settings.mapping;
    let mut list: Vec<String> = settings.entry_point.iter().map(|name| format!("entry-point {name}")).collect();
    list.extend_from_slice(&settings.emit.processes);
    for (class, name) in SHIFTS {
        let applies = |stage: Option<_>| stage.is_none_or(|stage| stage == dialect.stage);
        for shift in mapping.shifts.iter().filter(|it| it.class == class && it.amount != 0 && applies(it.stage)) {
            let set = shift.set.map(|set| format!(" {set}")).unwrap_or_default();
            list.push(format!("shift-{name}-binding {}{set}", shift.amount));
        }
    }
    let sets = mapping.resource_sets_of(dialect.stage);
    if !sets.is_empty() {
        list.push(format!("resource-set-binding {}", sets.join(" ")));
    }
    let switches = |switches: &[(bool, &str)]| {
        switches.iter().filter(|(is_on, _)| *is_on).map(|&(_, name)| name.to_owned()).collect::<Vec<_>>()
    };
    list.extend(switches(&[
        (mapping.hlsl_registers, "hlsl-iomap"),
        (mapping.auto_bindings, "auto-map-bindings"),
        (mapping.auto_locations, "auto-map-locations"),
        (settings.rewrites.invert_y, "invert-y"),
    ]));
    if let Some(target) = dialect.target {
        let (client, environment) = match target.client {
            Client::Vulkan { minor } => (Some("vulkan100"), Some(format!("vulkan1.{minor}"))),
            Client::OpenGl => (Some("opengl100"), Some("opengl".to_owned())),
            Client::Universal => (None, None),
        };
        list.extend(client.map(|client| format!("client {client}")));
        list.extend((target.spirv.0 > 0).then(|| format!("target-env spirv1.{}", target.spirv.0)));
        list.extend(environment.map(|environment| format!("target-env {environment}")));
    }
    list.extend(switches(&[
        (settings.preprocess.relaxed_errors, "relaxed-errors"),
        (settings.link.keep_uncalled, "keep-uncalled"),
        (settings.hlsl_offsets || dialect.is_hlsl(), "hlsl-offsets"),
        (settings.entry_point.is_none(), "entry-point main"),
    ]));
    list.extend(settings.source_entry_point.iter().map(|name| format!("source-entrypoint {name}")));
    list
}
