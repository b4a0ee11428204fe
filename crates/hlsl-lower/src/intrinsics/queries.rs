//! The methods that ask about a texture.

use glasswing_tree::{Dim, NodeId, Op, Sampler, SamplerKind, Scalar, Size, Type, Value};

use super::textures::dimensions;
use super::{Built, Call};
use crate::Lowerer;
use crate::expression::Nodes;

/// Direct3D's standard sample patterns, in sixteenths of a pixel from its centre.
#[rustfmt::skip]
const PATTERNS: [&[i8]; 4] = [
    &[4, 4, -4, -4],
    &[-2, -6, 6, -2, -6, 2, 2, 6],
    &[1, -3, -1, 3, 5, 1, -3, -5, -5, 5, -7, -1, 3, 7, 7, -7],
    &[1, 1, -1, -3, -3, 2, 4, -1, -5, -2, 2, 5, 5, 3, 3, -5, -2, 6, 0, -7, -4, -6, -6, 4, -8, 0, 7, -4, 6, 7, -7, -8],
];

impl Lowerer<'_> {
    /// `GetDimensions([level,] sizes.. [, levels or samples])`
    pub(super) fn texture_dimensions(&mut self, texture: NodeId, sampler: Sampler, call: Call<'_>) -> Built {
        let (mut places, span, mut steps) = (call.arguments, call.span, Nodes::new());
        let count = if sampler.dim == Dim::Cube { 2 } else { dimensions(sampler) } + u32::from(sampler.arrayed);
        let is_image = sampler.kind == SamplerKind::Image;
        let has_levels = !is_image && !sampler.multisampled && sampler.dim != Dim::Buffer;
        let texture = self.pinned(texture, &mut steps);
        let mut arguments = Nodes::from_slice(&[texture]);
        let last = match places.len().checked_sub(count as usize)? {
            2 if has_levels => {
                arguments.push(self.fitted(places[0], Type::UINT)?);
                places = &places[1..];
                Some(Op::TextureQueryLevels)
            }
            1 if sampler.multisampled => Some(Op::ImageSamples),
            0 => {
                arguments.extend(has_levels.then(|| self.int(0, span)));
                None
            }
            _ => return None,
        };
        let op = if is_image { Op::ImageSize } else { Op::TextureSize };
        let sizes = self.operation(op, &arguments, Type::scalar_or_vector(Scalar::Uint, count), span);
        let sizes = self.save("sizeQueryTemp", sizes, &mut steps);
        for (index, &place) in (0..).zip(places) {
            let value = match last.filter(|_| index == count) {
                Some(op) => {
                    let texture = self.again(texture);
                    self.note_method_object(texture);
                    self.operation(op, &[texture], Type::UINT, span)
                }
                None => self.part_again(sizes, index),
            };
            steps.push(self.assign(Op::Assign, place, value, span));
        }
        Some(self.statements(&steps, span))
    }

    /// `component` is 0 for the clamped level, and 1 for the unclamped.
    pub(super) fn level_of_detail(
        &mut self,
        texture: NodeId,
        sampler: Sampler,
        component: u32,
        call: Call<'_>,
    ) -> Built {
        let &[state, coordinate] = call.arguments else { return None };
        let combined = self.combine(texture, sampler, state, call.span)?;
        let coordinate = self.fitted(coordinate, Type::scalar_or_vector(Scalar::Float, dimensions(sampler)))?;
        let levels =
            self.operation(Op::TextureQueryLod, &[combined, coordinate], Type::vector(Scalar::Float, 2), call.span);
        Some(self.part(levels, component))
    }

    pub(super) fn sample_position(&mut self, texture: NodeId, call: Call<'_>) -> Built {
        let (&[index], span, mut steps) = (call.arguments, call.span, Nodes::new()) else { return None };
        let (ty, index) = (Type::vector(Scalar::Float, 2), self.fitted(index, Type::INT)?);
        let count = self.operation(Op::ImageSamples, &[texture], Type::UINT, span);
        let (count, index) =
            (self.save("@sampleCount", count, &mut steps), self.repeatable("@index", index, &mut steps));
        let mut position = self.number(0.0, ty, span);
        for pattern in PATTERNS.iter().rev() {
            let values: Vec<Value> = pattern.iter().map(|&it| Value::Float(f64::from(it) / 16.0)).collect();
            let array = self.unit.types.array(ty, Size::Fixed(values.len() as u32 / 2));
            let (table, index) = (self.unit.add_constant(&values, array, span), self.again(index));
            let entry = self.plain_binary(Op::IndexIndirect, table, index, ty);
            let (count, size) = (self.again(count), self.int(values.len() as i64 / 2, span));
            let is_used = self.plain_binary(Op::Equal, count, size, Type::BOOL);
            position = self.choose(is_used, [entry, position], ty, span);
        }
        Some(self.after(steps, position))
    }
}
