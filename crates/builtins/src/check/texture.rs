//! The rules for texture functions: offsets, gathered components, and textures without samplers.

use glasswing_lang::Extension::*;
use glasswing_lang::{Gate, Limit};
use glasswing_tree::{Dim, Lowering, Op, SamplerKind, Sampling};

use super::Call;

const VARYING_GATHER_OFFSET: Gate =
    Gate::since(400, 320).or_desktop(&[ARB_gpu_shader5, NV_gpu_shader5]).or_es(&[EXT_gpu_shader5, OES_gpu_shader5]);

impl Call<'_> {
    pub(super) fn texture(&mut self, form: Sampling) {
        self.texture_without_sampler();
        if !form.intersects(Sampling::OFFSET | Sampling::OFFSETS | Sampling::GATHER) {
            return;
        }
        let Some(sampler) = self.ty(0).as_sampler() else { return };
        let places = form.places(sampler, self.ty(1), self.arguments.len());
        if let Some(component) = places.component {
            self.components_within(component, "the component", 0, 3);
        }
        let Some(offset) = places.offset else { return };
        let (dialect, is_constant) = (&self.unit.dialect, self.unit[self.arguments[offset]].qualifiers.is_constant());
        if form.contains(Sampling::OFFSETS) {
            if !dialect.has(NV_gpu_shader5) {
                self.folded(offset, "the offsets");
            }
        } else if form.contains(Sampling::GATHER) {
            if !is_constant && !matches!(self.op.lowering(), Lowering::GatherMode(..)) {
                self.require(&VARYING_GATHER_OFFSET, "with an offset that is not constant");
            }
        } else if is_constant || !dialect.has_any(&[EXT_texture_offset_non_const, NV_gpu_shader5]) {
            self.constant(offset, "the offset");
            let [least, most] = [Limit::MinProgramTexelOffset, Limit::MaxProgramTexelOffset].map(|it| self.limits[it]);
            self.known_components_within(offset, "an offset", least.into(), most.into());
        }
        let is_shadow_array = sampler.shadow && sampler.arrayed && sampler.dim == Dim::D2;
        if self.op == Op::TextureOffset && is_shadow_array && self.arguments.len() == 3 {
            self.require(&Gate::desktop(430).or(&[EXT_texture_shadow_lod]), "on a `sampler2DArrayShadow`");
        }
    }

    pub(super) fn texture_without_sampler(&mut self) {
        let Some(sampler) = self.ty(0).as_sampler().filter(|it| it.kind == SamplerKind::Texture) else { return };
        if !(self.op == Op::TexelFetch && sampler.dim == Dim::Buffer) {
            self.require(&Gate::extension(&[EXT_samplerless_texture_functions]), "on a texture without a sampler");
        }
    }
}
