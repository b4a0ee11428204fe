//! The locations and components that an entry point's inputs and outputs take.

use glasswing_spirv::{Decoration, Op, StorageClass};

use crate::Code;
use crate::fault::Checked;
use crate::module::{EntryPoint, Inst, Module, Stages};

const CODE: Code = Code::INTERFACE;

/// Locations beyond this are not tracked. No device has as many.
const TRACKED: u64 = 4096;

/// Variables collide only within one of these.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Space {
    is_output: bool,
    is_patch: bool,
    /// The input to blending that a fragment output goes to.
    index: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    space: Space,
    location: u64,
    /// The position of the variable.
    at: u32,
    /// A bit for each component.
    components: u8,
}

#[derive(Default)]
pub struct Locations(Vec<Claim>);

/// Whether the variable has an outer array with an element for each vertex or primitive.
pub fn is_arrayed(module: &Module, entry: &EntryPoint, variable: &Inst) -> bool {
    let is_input = variable.shape.storage() == Some(StorageClass::Input);
    let has = |decoration| module.decorations.has(variable.result, decoration);
    match entry.stage {
        Stages::CONTROL => !has(Decoration::Patch),
        Stages::EVALUATION => is_input && !has(Decoration::Patch),
        Stages::GEOMETRY => is_input,
        Stages::FRAGMENT => is_input && has(Decoration::PerVertexKHR),
        Stages::MESH_NV | Stages::MESH_EXT => !is_input && !has(Decoration::PerTaskNV),
        _ => false,
    }
}

impl Locations {
    pub fn add(&mut self, module: &Module, entry: &EntryPoint, variable: &Inst) -> Checked {
        if entry.stage.intersects(Stages::WORKGROUPS | Stages::RAYS) {
            return Ok(());
        }
        let (id, decorations) = (variable.result, &module.decorations);
        let index = decorations.value(id, Decoration::Index);
        ensure!(index.is_none() || entry.stage == Stages::FRAGMENT, "only a fragment output can have an Index");
        let is_output = variable.shape.storage() == Some(StorageClass::Output);
        let space = Space { is_output, is_patch: decorations.has(id, Decoration::Patch), index: index.unwrap_or(0) };
        let data = module.data_type(variable);
        let ty = if is_arrayed(module, entry, variable) { module.element_or_self(data) } else { data };
        let mut claim = |ty: &Inst, location: u32, component: Option<u32>| {
            self.claim(
                module,
                ty,
                Claim { space, location: location.into(), at: variable.at, components: 0 },
                component.unwrap_or(0),
            )
        };
        if let Some(location) = decorations.value(id, Decoration::Location) {
            return claim(ty, location, decorations.value(id, Decoration::Component));
        }
        let vuid = if ty.op == Op::TypeStruct { "Location-04917" } else { "Location-04916" };
        ensure!(
            decorations.has(ty.result, Decoration::Block),
            [vuid],
            "an input or output that is no block needs a Location"
        );
        for (index, member) in ty.ids_from(0).enumerate() {
            let value = |decoration| decorations.member_value(ty.result, index, decoration);
            let Some(location) = value(Decoration::Location) else {
                fail!(["Location-04919"], "member {index} needs a Location, as its block has none")
            };
            claim(module.def(member), location, value(Decoration::Component))?;
        }
        Ok(())
    }

    /// Takes what `ty` needs, from the location of `next` on.
    fn claim(&mut self, module: &Module, ty: &Inst, mut next: Claim, component: u32) -> Checked {
        // Each type still to be placed, with how many times.
        let mut pending = vec![(ty.result, 1u64)];
        while let Some((ty, count)) = pending.pop().filter(|_| next.location < TRACKED) {
            module.spend(4)?;
            if count > 1 {
                pending.push((ty, count - 1));
            }
            let ty = module.def(ty);
            match ty.op {
                Op::TypeArray => pending.push((ty.id(0), module.array_length(ty).unwrap_or(1))),
                Op::TypeMatrix => pending.push((ty.id(0), ty.shape.count.into())),
                Op::TypeStruct => {
                    module.spend(ty.len() + module.decorations.of(ty.result).len())?;
                    let is_placed = module.decorations.anywhere(ty.result, Decoration::Location);
                    ensure!(!is_placed, ["Location-04918"], "the members of what has a Location cannot have their own");
                    pending.extend(ty.words_from(0).iter().rev().map(|&member| (glasswing_spirv::Id(member), 1)));
                }
                _ => {
                    ensure!(ty.shape.is_number(), "{} cannot have a location", module.describe(ty));
                    let slots = ty.shape.count.clamp(1, 4) * if ty.shape.width == 64 { 2 } else { 1 };
                    let mut components = ((1u32 << slots) - 1) << component.min(3);
                    while components != 0 {
                        self.0.push(Claim { components: (components & 0xf) as u8, ..next });
                        components >>= 4;
                        next.location += 1;
                    }
                }
            }
        }
        Ok(())
    }

    pub fn check_overlaps(&mut self) -> Checked {
        self.0.sort_unstable();
        for claims in self.0.chunk_by(|a, b| (a.space, a.location) == (b.space, b.location)) {
            let mut taken = 0;
            for claim in claims {
                let (vuid, kind) = if claim.space.is_output {
                    ("OpEntryPoint-08722", "outputs")
                } else {
                    ("OpEntryPoint-08721", "inputs")
                };
                let (location, component) = (claim.location, (taken & claim.components).trailing_zeros());
                if taken & claim.components != 0 {
                    let fault = crate::Fault::new(
                        CODE,
                        format_args!("two {kind} take component {component} of location {location}"),
                    );
                    return Err(fault.rule(vuid).at_word(claim.at as usize));
                }
                taken |= claim.components;
            }
        }
        Ok(())
    }
}
