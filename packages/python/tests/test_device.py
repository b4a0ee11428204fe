"""A module from the wheel runs on a Vulkan driver, in a pipeline that its reflection describes."""

import array

import vulkan as vk

import glasswing

SQUARES = """#version 450
layout(local_size_x = 8) in;
layout(binding = 2) buffer Numbers { uint numbers[]; };
void main() {
    uint index = gl_GlobalInvocationID.x;
    numbers[index] = numbers[index] * numbers[index] + OFFSET;
}"""


def software_device():
    instance = vk.vkCreateInstance(vk.VkInstanceCreateInfo(), None)
    for physical in vk.vkEnumeratePhysicalDevices(instance):
        if "llvmpipe" in vk.vkGetPhysicalDeviceProperties(physical).deviceName:
            queue = vk.VkDeviceQueueCreateInfo(queueFamilyIndex=0, pQueuePriorities=[1.0])
            return vk.vkCreateDevice(physical, vk.VkDeviceCreateInfo(pQueueCreateInfos=[queue]), None)
    raise AssertionError("lavapipe is not installed")


def mapped_buffer(device, size):
    info = vk.VkBufferCreateInfo(size=size, usage=vk.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)
    buffer = vk.vkCreateBuffer(device, info, None)
    needed = vk.vkGetBufferMemoryRequirements(device, buffer).size
    # lavapipe has one type of memory, which the host sees.
    memory = vk.vkAllocateMemory(device, vk.VkMemoryAllocateInfo(allocationSize=needed, memoryTypeIndex=0), None)
    vk.vkBindBufferMemory(device, buffer, memory, 0)
    return buffer, vk.vkMapMemory(device, memory, 0, size, 0)


def descriptor_set(device, resource, buffer):
    kind = getattr(vk, "VK_DESCRIPTOR_TYPE_" + resource["descriptor_type"].upper())
    binding = vk.VkDescriptorSetLayoutBinding(
        binding=resource["binding"],
        descriptorType=kind,
        descriptorCount=resource["count"],
        stageFlags=vk.VK_SHADER_STAGE_COMPUTE_BIT,
    )
    layout = vk.vkCreateDescriptorSetLayout(device, vk.VkDescriptorSetLayoutCreateInfo(pBindings=[binding]), None)
    sizes = [vk.VkDescriptorPoolSize(type=kind, descriptorCount=1)]
    pool = vk.vkCreateDescriptorPool(device, vk.VkDescriptorPoolCreateInfo(maxSets=1, pPoolSizes=sizes), None)
    sets = vk.vkAllocateDescriptorSets(
        device, vk.VkDescriptorSetAllocateInfo(descriptorPool=pool, pSetLayouts=[layout])
    )
    whole = vk.VkDescriptorBufferInfo(buffer=buffer, offset=0, range=2**64 - 1)
    write = vk.VkWriteDescriptorSet(
        dstSet=sets[0], dstBinding=resource["binding"], descriptorCount=1, descriptorType=kind, pBufferInfo=[whole]
    )
    vk.vkUpdateDescriptorSets(device, 1, [write], 0, None)
    return layout, sets


def dispatch(device, pipeline, layout, sets, groups):
    pool = vk.vkCreateCommandPool(device, vk.VkCommandPoolCreateInfo(queueFamilyIndex=0), None)
    buffers = vk.vkAllocateCommandBuffers(
        device, vk.VkCommandBufferAllocateInfo(commandPool=pool, commandBufferCount=1)
    )
    commands = buffers[0]
    vk.vkBeginCommandBuffer(commands, vk.VkCommandBufferBeginInfo())
    vk.vkCmdBindPipeline(commands, vk.VK_PIPELINE_BIND_POINT_COMPUTE, pipeline)
    vk.vkCmdBindDescriptorSets(commands, vk.VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, sets, 0, None)
    vk.vkCmdDispatch(commands, groups, 1, 1)
    vk.vkEndCommandBuffer(commands)
    queue = vk.vkGetDeviceQueue(device, 0, 0)
    vk.vkQueueSubmit(queue, 1, [vk.VkSubmitInfo(pCommandBuffers=[commands])], None)
    vk.vkQueueWaitIdle(queue)


def test_a_compute_shader_runs():
    program = glasswing.link([glasswing.Shader("squares.comp", SQUARES)], defines={"OFFSET": 7}, optimize="speed")
    (entry_point,), (resource,) = program.reflection["entry_points"], program.reflection["resources"]
    numbers = array.array("I", range(64))

    device = software_device()
    buffer, memory = mapped_buffer(device, len(numbers) * numbers.itemsize)
    memory[:] = numbers.tobytes()
    set_layout, sets = descriptor_set(device, resource, buffer)
    layout = vk.vkCreatePipelineLayout(device, vk.VkPipelineLayoutCreateInfo(pSetLayouts=[set_layout]), None)
    code = program.modules["compute"].data
    module = vk.vkCreateShaderModule(device, vk.VkShaderModuleCreateInfo(codeSize=len(code), pCode=code), None)
    stage = vk.VkPipelineShaderStageCreateInfo(
        stage=vk.VK_SHADER_STAGE_COMPUTE_BIT, module=module, pName=entry_point["name"]
    )
    info = vk.VkComputePipelineCreateInfo(stage=stage, layout=layout)
    pipelines = vk.vkCreateComputePipelines(device, None, 1, [info], None)
    dispatch(device, pipelines[0], layout, sets, len(numbers) // entry_point["workgroup_size"][0])

    assert array.array("I", bytes(memory)).tolist() == [number * number + 7 for number in numbers]
