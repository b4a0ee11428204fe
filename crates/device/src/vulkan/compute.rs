//! Running a compute shader.

use ash::prelude::VkResult;
use ash::vk;

use super::{Binding, Bound, Device, Run};
use crate::Specialization;

impl Device {
    /// Runs one work group, and returns what each binding then holds.
    pub fn dispatch(&self, module: &[u32], constants: &[Specialization], bindings: &[Binding]) -> Vec<Vec<u32>> {
        self.try_dispatch(module, constants, bindings).expect("the driver refused a compute shader")
    }

    fn try_dispatch(
        &self,
        module: &[u32],
        constants: &[Specialization],
        bindings: &[Binding],
    ) -> VkResult<Vec<Vec<u32>>> {
        let mut run = Run::new(self)?;
        let Bound { layout, buffers } = run.bind(vk::PipelineBindPoint::COMPUTE, bindings)?;
        let entry = |(at, constant): (u32, &Specialization)| vk::SpecializationMapEntry {
            constant_id: constant.id,
            offset: 4 * at,
            size: 4,
        };
        let entries: Vec<_> = (0..).zip(constants).map(entry).collect();
        let data: Vec<u8> = constants.iter().flat_map(|constant| constant.bits.to_ne_bytes()).collect();
        let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
        let stage = run.stage(vk::ShaderStageFlags::COMPUTE, module)?.specialization_info(&specialization);
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
        unsafe {
            let made = self.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            let pipeline = run.own(made.map_err(|(_, error)| error)?[0], ash::Device::destroy_pipeline);
            self.device.cmd_bind_pipeline(run.commands, vk::PipelineBindPoint::COMPUTE, pipeline);
            self.device.cmd_dispatch(run.commands, 1, 1, 1);
        }
        run.finish(&buffers)
    }
}
