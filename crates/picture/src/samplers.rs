//! naga reads no variable that is both an image and a sampler, as a `sampler2D` is.

use std::collections::HashMap;

use glasswing_spirv::{Op, StorageClass};

const HEADER_WORDS: usize = 5;
const BOUND_INDEX: usize = 3;

struct Rewritten(Vec<u32>);

impl Rewritten {
    fn new_id(&mut self) -> u32 {
        self.0[BOUND_INDEX] += 1;
        self.0[BOUND_INDEX] - 1
    }

    fn add(&mut self, op: Op, operands: &[u32]) {
        self.0.push((operands.len() as u32 + 1) << 16 | op.0);
        self.0.extend(operands);
    }
}

/// Makes each such variable of a valid module an image, and gives them all one new sampler.
pub fn split(words: &[u32]) -> Vec<u32> {
    let (header, mut rest) = words.split_at(HEADER_WORDS);
    let mut module = Rewritten(header.to_vec());
    let [sampler_type, sampler_pointer, sampler] = [(); 3].map(|()| module.new_id());
    let class = StorageClass::UniformConstant.0;
    let mut image_types: HashMap<u32, u32> = HashMap::new();
    let mut has_sampler = false;
    while let Some(&first) = rest.first() {
        let (op, length) = (Op(first & 0xffff), (first >> 16) as usize);
        let operands = &rest[1..length];
        rest = &rest[length..];
        match (op, operands) {
            (Op::TypeSampledImage, &[combined, image]) => {
                image_types.insert(combined, image);
                module.add(op, operands);
            }
            (Op::TypePointer, &[pointer, _, pointee]) if image_types.contains_key(&pointee) => {
                module.add(op, &[pointer, class, image_types[&pointee]]);
                if !std::mem::replace(&mut has_sampler, true) {
                    module.add(Op::TypeSampler, &[sampler_type]);
                    module.add(Op::TypePointer, &[sampler_pointer, class, sampler_type]);
                    module.add(Op::Variable, &[sampler_pointer, sampler, class]);
                }
            }
            (Op::Load, &[combined, result, pointer, ..]) if image_types.contains_key(&combined) => {
                let (image, loaded_sampler) = (module.new_id(), module.new_id());
                module.add(Op::Load, &[image_types[&combined], image, pointer]);
                module.add(Op::Load, &[sampler_type, loaded_sampler, sampler]);
                module.add(Op::SampledImage, &[combined, result, image, loaded_sampler]);
            }
            _ => module.add(op, operands),
        }
    }
    module.0
}
