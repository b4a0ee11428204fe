//! Running a vertex and a fragment shader.

use ash::prelude::VkResult;
use ash::vk;

use super::{Binding, Device, Run};

/// The width and the height of the image that [`Device::draw`] fills.
pub const IMAGE_SIZE: u32 = 4;

const FORMAT: vk::Format = vk::Format::R32G32B32A32_SFLOAT;
const EXTENT: vk::Extent2D = vk::Extent2D { width: IMAGE_SIZE, height: IMAGE_SIZE };

impl Device {
    /// Draws one triangle, without vertex buffers, on an image of zeros. Returns its pixels, row by row.
    pub fn draw(&self, vertex: &[u32], fragment: &[u32], bindings: &[Binding]) -> Vec<[f32; 4]> {
        let words = self.try_draw(vertex, fragment, bindings).expect("the driver refused a pair of shaders");
        words[0].as_chunks::<4>().0.iter().map(|pixel| pixel.map(f32::from_bits)).collect()
    }

    fn try_draw(&self, vertex: &[u32], fragment: &[u32], bindings: &[Binding]) -> VkResult<Vec<Vec<u32>>> {
        let (mut run, device) = (Run::new(self)?, &self.device);
        let layout = run.bind(vk::PipelineBindPoint::GRAPHICS, bindings)?.layout;
        let stages =
            [run.stage(vk::ShaderStageFlags::VERTEX, vertex)?, run.stage(vk::ShaderStageFlags::FRAGMENT, fragment)?];
        let pass = render_pass(&mut run)?;
        let pipeline = pipeline(&mut run, &stages, layout, pass)?;
        let (image, framebuffer) = target(&mut run, pass)?;
        let pixels = run.buffer(&[0; (4 * IMAGE_SIZE * IMAGE_SIZE) as usize])?;
        let zeros = [vk::ClearValue::default()];
        let begin =
            vk::RenderPassBeginInfo::default().render_pass(pass).framebuffer(framebuffer).render_area(EXTENT.into());
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1);
        let region = vk::BufferImageCopy::default().image_subresource(layers).image_extent(EXTENT.into());
        unsafe {
            device.cmd_begin_render_pass(run.commands, &begin.clear_values(&zeros), vk::SubpassContents::INLINE);
            device.cmd_bind_pipeline(run.commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
            device.cmd_draw(run.commands, 3, 1, 0, 0);
            device.cmd_end_render_pass(run.commands);
            run.barrier();
            device.cmd_copy_image_to_buffer(run.commands, image, vk::ImageLayout::GENERAL, pixels.handle, &[region]);
        }
        run.finish(&[pixels])
    }
}

fn render_pass(run: &mut Run) -> VkResult<vk::RenderPass> {
    let attachment = vk::AttachmentDescription::default().format(FORMAT).samples(vk::SampleCountFlags::TYPE_1);
    let attachments = [attachment.load_op(vk::AttachmentLoadOp::CLEAR).final_layout(vk::ImageLayout::GENERAL)];
    let colors = [vk::AttachmentReference { attachment: 0, layout: vk::ImageLayout::GENERAL }];
    let subpasses = [vk::SubpassDescription::default().color_attachments(&colors)];
    let info = vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
    Ok(run.own(unsafe { run.device.create_render_pass(&info, None)? }, ash::Device::destroy_render_pass))
}

fn target(run: &mut Run, pass: vk::RenderPass) -> VkResult<(vk::Image, vk::Framebuffer)> {
    let device = run.device;
    let info = vk::ImageCreateInfo::default()
        .image_type(vk::ImageType::TYPE_2D)
        .format(FORMAT)
        .extent(EXTENT.into())
        .mip_levels(1)
        .array_layers(1)
        .samples(vk::SampleCountFlags::TYPE_1)
        .usage(vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC);
    let range =
        vk::ImageSubresourceRange::default().aspect_mask(vk::ImageAspectFlags::COLOR).level_count(1).layer_count(1);
    unsafe {
        let image = run.own(device.create_image(&info, None)?, ash::Device::destroy_image);
        let memory = run.memory(device.get_image_memory_requirements(image), vk::MemoryPropertyFlags::empty())?;
        device.bind_image_memory(image, memory, 0)?;
        let info = vk::ImageViewCreateInfo::default().image(image).view_type(vk::ImageViewType::TYPE_2D).format(FORMAT);
        let views =
            [run.own(device.create_image_view(&info.subresource_range(range), None)?, ash::Device::destroy_image_view)];
        let info = vk::FramebufferCreateInfo::default().render_pass(pass).attachments(&views);
        let framebuffer = device.create_framebuffer(&info.width(IMAGE_SIZE).height(IMAGE_SIZE).layers(1), None)?;
        Ok((image, run.own(framebuffer, ash::Device::destroy_framebuffer)))
    }
}

fn pipeline(
    run: &mut Run,
    stages: &[vk::PipelineShaderStageCreateInfo],
    layout: vk::PipelineLayout,
    pass: vk::RenderPass,
) -> VkResult<vk::Pipeline> {
    let size = IMAGE_SIZE as f32;
    let (viewports, scissors) = ([vk::Viewport::default().width(size).height(size).max_depth(1.0)], [EXTENT.into()]);
    let blends = [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
    let inputs = vk::PipelineVertexInputStateCreateInfo::default();
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
    let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(stages)
        .vertex_input_state(&inputs)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&rasterization)
        .multisample_state(&samples)
        .color_blend_state(&blend)
        .layout(layout)
        .render_pass(pass);
    let made = unsafe { run.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
    Ok(run.own(made.map_err(|(_, error)| error)?[0], ash::Device::destroy_pipeline))
}
