//! One submission, with the objects that it needs.

use ash::prelude::VkResult;
use ash::vk;

use super::{Binding, Device};

type Destroy = Box<dyn FnOnce(&ash::Device)>;

/// A buffer that stays mapped for as long as its [`Run`] lasts.
pub struct Buffer {
    pub handle: vk::Buffer,
    words: *mut u32,
    len: usize,
}

/// Descriptor set 0, ready for a pipeline.
pub struct Bound {
    pub layout: vk::PipelineLayout,
    pub buffers: Vec<Buffer>,
}

pub struct Run<'a> {
    owner: &'a Device,
    pub device: &'a ash::Device,
    pub commands: vk::CommandBuffer,
    cleanup: Vec<Destroy>,
}

impl Drop for Run<'_> {
    fn drop(&mut self) {
        self.cleanup.drain(..).rev().for_each(|destroy| destroy(self.device));
    }
}

impl<'a> Run<'a> {
    /// Starts recording.
    pub fn new(owner: &'a Device) -> VkResult<Self> {
        let device = &owner.device;
        let mut run = Self { owner, device, commands: vk::CommandBuffer::null(), cleanup: Vec::new() };
        unsafe {
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(owner.family);
            let pool = run.own(device.create_command_pool(&info, None)?, ash::Device::destroy_command_pool);
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            run.commands = device.allocate_command_buffers(&info)?[0];
            device.begin_command_buffer(run.commands, &vk::CommandBufferBeginInfo::default())?;
        }
        Ok(run)
    }

    /// Destroys the object when the run ends.
    pub fn own<T: Copy + 'static>(
        &mut self,
        object: T,
        destroy: unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>),
    ) -> T {
        self.cleanup.push(Box::new(move |device| unsafe { destroy(device, object, None) }));
        object
    }

    pub fn memory(
        &mut self,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> VkResult<vk::DeviceMemory> {
        let types =
            unsafe { self.owner.instance.get_physical_device_memory_properties(self.owner.physical) }.memory_types;
        let fits =
            |&at: &u32| needs.memory_type_bits >> at & 1 != 0 && types[at as usize].property_flags.contains(flags);
        let index = (0..32).find(fits).ok_or(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY)?;
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        Ok(self.own(unsafe { self.device.allocate_memory(&info, None)? }, ash::Device::free_memory))
    }

    pub fn buffer(&mut self, contents: &[u32]) -> VkResult<Buffer> {
        use vk::BufferUsageFlags as Usage;
        let usage = Usage::STORAGE_BUFFER | Usage::UNIFORM_BUFFER | Usage::UNIFORM_TEXEL_BUFFER | Usage::TRANSFER_DST;
        let (device, info) =
            (self.device, vk::BufferCreateInfo::default().size(size_of_val(contents) as u64).usage(usage));
        unsafe {
            let handle = self.own(device.create_buffer(&info, None)?, ash::Device::destroy_buffer);
            let flags = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let memory = self.memory(device.get_buffer_memory_requirements(handle), flags)?;
            device.bind_buffer_memory(handle, memory, 0)?;
            let words = device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?.cast::<u32>();
            words.copy_from_nonoverlapping(contents.as_ptr(), contents.len());
            Ok(Buffer { handle, words, len: contents.len() })
        }
    }

    pub fn stage(
        &mut self,
        stage: vk::ShaderStageFlags,
        words: &[u32],
    ) -> VkResult<vk::PipelineShaderStageCreateInfo<'static>> {
        let module =
            unsafe { self.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(words), None)? };
        let module = self.own(module, ash::Device::destroy_shader_module);
        Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"))
    }

    /// Makes the buffers and binds them as set 0.
    pub fn bind(&mut self, point: vk::PipelineBindPoint, bindings: &[Binding]) -> VkResult<Bound> {
        let device = self.device;
        let slot = |binding: &Binding| {
            let slot = vk::DescriptorSetLayoutBinding::default().binding(binding.number).descriptor_type(binding.kind);
            slot.descriptor_count(1).stage_flags(vk::ShaderStageFlags::ALL)
        };
        let slots: Vec<_> = bindings.iter().map(slot).collect();
        let sizes: Vec<_> =
            bindings.iter().map(|binding| vk::DescriptorPoolSize { ty: binding.kind, descriptor_count: 1 }).collect();
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&slots);
            let sets =
                [self.own(
                    device.create_descriptor_set_layout(&info, None)?,
                    ash::Device::destroy_descriptor_set_layout,
                )];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
            let layout = self.own(device.create_pipeline_layout(&info, None)?, ash::Device::destroy_pipeline_layout);
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = self.own(device.create_descriptor_pool(&info, None)?, ash::Device::destroy_descriptor_pool);
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&sets);
            let set = device.allocate_descriptor_sets(&info)?[0];
            let buffers = bindings.iter().map(|binding| self.fill(set, binding)).collect::<VkResult<_>>()?;
            device.cmd_bind_descriptor_sets(self.commands, point, layout, 0, &[set], &[]);
            Ok(Bound { layout, buffers })
        }
    }

    fn fill(&mut self, set: vk::DescriptorSet, binding: &Binding) -> VkResult<Buffer> {
        let buffer = self.buffer(&binding.words)?;
        let write =
            vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding.number).descriptor_type(binding.kind);
        unsafe {
            if binding.kind == vk::DescriptorType::UNIFORM_TEXEL_BUFFER {
                let info = vk::BufferViewCreateInfo::default().buffer(buffer.handle).format(vk::Format::R32_UINT);
                let view = self.device.create_buffer_view(&info.range(vk::WHOLE_SIZE), None)?;
                let views = [self.own(view, ash::Device::destroy_buffer_view)];
                self.device.update_descriptor_sets(&[write.texel_buffer_view(&views)], &[]);
            } else {
                let whole = [vk::DescriptorBufferInfo { buffer: buffer.handle, offset: 0, range: vk::WHOLE_SIZE }];
                self.device.update_descriptor_sets(&[write.buffer_info(&whole)], &[]);
            }
        }
        Ok(buffer)
    }

    /// Makes all earlier writes visible to later commands and to the host.
    pub fn barrier(&self) {
        let barrier = vk::MemoryBarrier::default().src_access_mask(vk::AccessFlags::MEMORY_WRITE);
        let barrier = barrier.dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::HOST_READ);
        let (all, flags) = (vk::PipelineStageFlags::ALL_COMMANDS, vk::DependencyFlags::empty());
        let later = all | vk::PipelineStageFlags::HOST;
        unsafe { self.device.cmd_pipeline_barrier(self.commands, all, later, flags, &[barrier], &[], &[]) }
    }

    /// Runs what was recorded, and returns what the buffers then hold.
    pub fn finish(self, buffers: &[Buffer]) -> VkResult<Vec<Vec<u32>>> {
        self.barrier();
        let queue = self.owner.queue.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        unsafe {
            self.device.end_command_buffer(self.commands)?;
            self.device.queue_submit(
                *queue,
                &[vk::SubmitInfo::default().command_buffers(&[self.commands])],
                vk::Fence::null(),
            )?;
            self.device.queue_wait_idle(*queue)?;
            Ok(buffers.iter().map(|buffer| std::slice::from_raw_parts(buffer.words, buffer.len).to_vec()).collect())
        }
    }
}
