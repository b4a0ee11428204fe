#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require

// Subgroups came with Vulkan 1.1. Choose Vulkan 1.0 to see the message.
layout(local_size_x = 256) in;

layout(binding = 0) readonly buffer Values { uint values[]; };
layout(binding = 1) buffer Result { uint total; };

shared uint groupTotal;

void main() {
    if (gl_LocalInvocationIndex == 0) groupTotal = 0;
    barrier();

    uint index = gl_GlobalInvocationID.x;
    uint sum = subgroupAdd(index < values.length() ? values[index] : 0);
    if (subgroupElect()) atomicAdd(groupTotal, sum);
    barrier();

    if (gl_LocalInvocationIndex == 0) atomicAdd(total, groupTotal);
}
