//! Ray tracing pipelines, ray queries and hit objects.

use glasswing_spirv::{Capability, Id, Op as S, RayFlags};
use glasswing_tree::{Op, Opaque, Place, Type};

use super::Call;
use crate::Emitter;

impl Emitter<'_> {
    /// A function whose first argument is a ray query, a hit object or an acceleration structure.
    pub(super) fn ray_function(&mut self, call: Call<'_>, instruction: S) -> Id {
        let (unit, mut arguments) = (self.unit, call.arguments);
        let array = arguments.split_off_last().filter(|&&last| unit.types.is_array(unit[last].ty));
        let arguments = if array.is_some() { arguments } else { call.arguments };
        let values = match *arguments {
            // The instruction takes `committed` as an integer.
            [query, committed]
                if unit[query].ty == Type::opaque(Opaque::RayQuery) && unit[committed].ty == Type::BOOL =>
            {
                let (mut values, ty) = (self.values(&[query]), self.type_id(Type::INT));
                values.push(match unit.constant(committed) {
                    Some([value]) => self.int(value.as_bool().into()),
                    _ => {
                        let outer = std::mem::replace(&mut self.specializing, true);
                        let value = self.value(committed);
                        let number = self.convert(value, ty, unit[committed].qualifiers.precision);
                        self.specializing = outer;
                        number
                    }
                });
                values
            }
            _ => self.values(arguments),
        };
        self.require_ray_flags(instruction, &values);
        let Some(&array) = array else { return self.finish(call, instruction, &values) };
        let (output, ty) = (self.output(array), self.type_id(unit[array].ty));
        let result = self.op_ids(instruction, ty, &values);
        self.deliver(output, result)
    }

    pub(super) fn located(&mut self, call: Call<'_>, instruction: S, place: Place) -> Id {
        let index = Place::argument(call.op, call.arguments.len());
        let location = self.unit.constant_int(call.arguments[index]);
        let Some(variable) = location.and_then(|location| self.unit.located_variable(place, location)) else {
            return self.unsupported(self.unit[call.node].span, "a location without a variable");
        };
        let mut values = self.values(&call.arguments[..index]);
        // A hint and its number of bits come before the location, but after the variable.
        let has_hint = matches!(
            (call.op, index),
            (Op::HitObjectReorderExecuteEXT, 3)
                | (Op::HitObjectTraceReorderExecuteEXT, 13)
                | (Op::HitObjectTraceMotionReorderExecuteEXT, 14)
        );
        values.insert(if has_hint { index - 2 } else { index }, self.variable(variable));
        values.extend(self.values(&call.arguments[index + 1..]));
        self.require_ray_flags(instruction, &values);
        self.finish(call, instruction, &values)
    }

    /// Declares what the flags of a ray need, where they are known.
    fn require_ray_flags(&mut self, instruction: S, values: &[Id]) {
        let flags = match instruction {
            S::TraceRayKHR => self.constant_word(values[1]),
            S::RayQueryInitializeKHR => self.constant_word(values[2]),
            _ => None,
        };
        let flags = RayFlags(flags.unwrap_or(0));
        if flags.contains(RayFlags::ForceOpacityMicromap2StateEXT) {
            self.require(Capability::RayTracingOpacityMicromapEXT, "SPV_EXT_opacity_micromap");
        }
        if flags.contains(RayFlags::SkipTrianglesKHR) || flags.contains(RayFlags::SkipAABBsKHR) {
            self.capability(Capability::RayTraversalPrimitiveCullingKHR);
        }
    }

    pub(super) fn reorder_thread(&mut self, call: Call<'_>) -> Id {
        let instruction = match (call.op, self.argument_type(call, 0).is_numeric()) {
            (Op::ReorderThreadNV, true) => S::ReorderThreadWithHintNV,
            (Op::ReorderThreadNV, false) => S::ReorderThreadWithHitObjectNV,
            (_, true) => S::ReorderThreadWithHintEXT,
            (_, false) => S::ReorderThreadWithHitObjectEXT,
        };
        self.core_function(call, instruction)
    }
}
