# Compiles shaders with whatever find_package(Vulkan) finds. Nothing here names glasswing; README.md shows how
# to make it the tool that is found.
cmake_minimum_required(VERSION 3.24)
project(shaders C)

find_package(Vulkan REQUIRED COMPONENTS glslc glslangValidator)

set(source "${CMAKE_CURRENT_SOURCE_DIR}/shaders")

foreach(shader quad.vert quad.frag)
    add_custom_command(
        OUTPUT "${shader}.spv"
        COMMAND Vulkan::glslc -O -MD -MF "${shader}.d" "${source}/${shader}" -o "${shader}.spv"
        DEPENDS "${source}/${shader}"
        DEPFILE "${shader}.d"
        VERBATIM)
endforeach()

add_custom_command(
    OUTPUT expose.h
    COMMAND Vulkan::glslangValidator -V --quiet --vn expose --depfile expose.d "${source}/expose.comp" -o expose.h
    DEPENDS "${source}/expose.comp"
    DEPFILE expose.d
    VERBATIM)

add_custom_target(shaders ALL DEPENDS quad.vert.spv quad.frag.spv expose.h)
