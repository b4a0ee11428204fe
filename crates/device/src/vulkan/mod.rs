//! The least Vulkan that runs a shader and reads back what it wrote. Any failed call panics.
//!
//! Safety throughout: each object is made from one device, is used by one submission that is waited for, and is
//! destroyed after that by the [`Run`] that made it.

mod compute;
mod graphics;
mod run;

use std::sync::Mutex;

use ash::vk;

pub use graphics::IMAGE_SIZE;
use run::{Bound, Run};

/// A buffer in descriptor set 0.
#[derive(Clone, Debug)]
pub struct Binding {
    number: u32,
    kind: vk::DescriptorType,
    words: Vec<u32>,
}

impl Binding {
    pub fn storage(number: u32, words: impl Into<Vec<u32>>) -> Self {
        Self { number, kind: vk::DescriptorType::STORAGE_BUFFER, words: words.into() }
    }

    pub fn uniform(number: u32, words: impl Into<Vec<u32>>) -> Self {
        Self { number, kind: vk::DescriptorType::UNIFORM_BUFFER, words: words.into() }
    }

    /// A read-only image of one `uint` a texel: GLSL's `utextureBuffer`, HLSL's `Buffer<uint>`.
    pub fn texels(number: u32, words: impl Into<Vec<u32>>) -> Self {
        Self { number, kind: vk::DescriptorType::UNIFORM_TEXEL_BUFFER, words: words.into() }
    }
}

pub struct Device {
    /// Keeps the loader's library loaded.
    _entry: ash::Entry,
    instance: ash::Instance,
    physical: vk::PhysicalDevice,
    device: ash::Device,
    family: u32,
    queue: Mutex<vk::Queue>,
}

impl Device {
    /// A Vulkan 1.1 device, if there is a driver. One that runs on the CPU, as lavapipe does, is preferred.
    pub fn open() -> Option<Self> {
        unsafe {
            let entry = ash::Entry::load().ok()?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
            let instance =
                entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None).ok()?;
            let is_cpu = |&device: &_| {
                instance.get_physical_device_properties(device).device_type == vk::PhysicalDeviceType::CPU
            };
            let physical = instance.enumerate_physical_devices().ok()?.into_iter().max_by_key(is_cpu)?;
            let families = instance.get_physical_device_queue_family_properties(physical);
            let needed = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
            let family = families.iter().position(|family| family.queue_flags.contains(needed))? as u32;
            let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
            // Every feature that the device has is enabled.
            let mut features_11 = vk::PhysicalDeviceVulkan11Features::default();
            let mut features_12 = vk::PhysicalDeviceVulkan12Features::default();
            let mut features = vk::PhysicalDeviceFeatures2::default();
            if instance.get_physical_device_properties(physical).api_version >= vk::API_VERSION_1_2 {
                features = features.push_next(&mut features_11).push_next(&mut features_12);
            }
            instance.get_physical_device_features2(physical, &mut features);
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features);
            let device = instance.create_device(physical, &info, None).ok()?;
            let queue = Mutex::new(device.get_device_queue(family, 0));
            Some(Self { _entry: entry, instance, physical, device, family, queue })
        }
    }

    pub fn name(&self) -> String {
        let properties = unsafe { self.instance.get_physical_device_properties(self.physical) };
        properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned()
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        unsafe {
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}
