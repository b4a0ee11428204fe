# For a project that vendors glslang or shaderc: add_subdirectory or FetchContent on this checkout gives their targets.
# Cargo does the building. docs/sdk.md lists the targets and the options.
cmake_minimum_required(VERSION 3.18)
project(glslang VERSION 16.6.0 LANGUAGES C)

find_program(GLASSWING_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin" NO_CMAKE_FIND_ROOT_PATH REQUIRED)
set(GLASSWING_CARGO_PROFILE release CACHE STRING "The profile that cargo builds with")
set(GLASSWING_CARGO_TARGET "" CACHE STRING "Rust's name for the target, when cross-compiling")
set(GLASSWING_CARGO_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
option(GLSLANG_ENABLE_INSTALL "Install the library, the headers and a package file" OFF)

if(CMAKE_CROSSCOMPILING AND NOT GLASSWING_CARGO_TARGET)
  message(FATAL_ERROR "To cross-compile glasswing, set GLASSWING_CARGO_TARGET, as to aarch64-linux-android")
endif()

set(headers "${PROJECT_SOURCE_DIR}/crates/c/include")
set(cargo_flags --quiet --locked --profile "${GLASSWING_CARGO_PROFILE}" --target-dir "${GLASSWING_CARGO_DIR}")
string(REGEX REPLACE "^dev$" "debug" profile_folder "${GLASSWING_CARGO_PROFILE}")

# The library. Cargo knows what is out of date, so it is asked in every build.
set(archive_name libglasswing_c.a)
if(MSVC)
  set(archive_name glasswing_c.lib)
endif()
set(archive "${GLASSWING_CARGO_DIR}/${profile_folder}/${archive_name}")
set(library_command build)
if(GLASSWING_CARGO_TARGET)
  set(archive "${GLASSWING_CARGO_DIR}/${GLASSWING_CARGO_TARGET}/${profile_folder}/${archive_name}")
  # The static library alone needs no linker for the target.
  set(library_command rustc --lib --crate-type staticlib --target "${GLASSWING_CARGO_TARGET}")
endif()
add_custom_target(glasswing-library
  COMMAND "${GLASSWING_CARGO}" ${library_command} --package glasswing-c ${cargo_flags}
  BYPRODUCTS "${archive}" WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" COMMENT "Building glasswing's library" VERBATIM)

if(WIN32)
  set(system_libraries ntdll userenv ws2_32 dbghelp ole32)
elseif(ANDROID OR APPLE)
  set(system_libraries ${CMAKE_DL_LIBS} m)
else()
  set(system_libraries pthread ${CMAKE_DL_LIBS} m)
endif()

# Projects name a vendored header by its place in their tree, as in "ext/glslang/SPIRV/GlslangToSpv.h". Each ending of
# the path to this checkout gets headers that lead to ours.
set(forwarders "${PROJECT_BINARY_DIR}/include")
file(MAKE_DIRECTORY "${forwarders}")
file(GLOB_RECURSE header_names RELATIVE "${headers}" "${headers}/*.h")
file(RELATIVE_PATH place "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}")
while(NOT place STREQUAL "" AND NOT place MATCHES "^\\.\\." AND NOT IS_ABSOLUTE "${place}")
  foreach(name IN LISTS header_names)
    file(CONFIGURE OUTPUT "${forwarders}/${place}/${name}" CONTENT "#include \"${headers}/${name}\"\n" @ONLY)
  endforeach()
  if(NOT place MATCHES "/(.*)")
    break()
  endif()
  set(place "${CMAKE_MATCH_1}")
endwhile()

include(GNUInstallDirs)
set(libraries glslang SPIRV glslang-default-resource-limits MachineIndependent GenericCodeGen OSDependent shaderc
  shaderc_combined)
foreach(name IN LISTS libraries)
  add_library(${name} STATIC crates/c/sdk/placeholder.c)
  add_library(glslang::${name} ALIAS ${name})
  add_dependencies(${name} glasswing-library)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${headers}>" "$<BUILD_INTERFACE:${forwarders}>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  target_link_libraries(${name} INTERFACE "$<BUILD_INTERFACE:${archive}>"
    "$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}/${archive_name}>" ${system_libraries})
endforeach()

# The program runs during the build, so it is for the host. It is built only if something uses it.
set(suffix "")
if(CMAKE_HOST_WIN32)
  set(suffix .exe)
endif()
set(program "${GLASSWING_CARGO_DIR}/${profile_folder}/glasswing${suffix}")
set(glslang_program "${PROJECT_BINARY_DIR}/bin/glslang${suffix}")
set(glslc_program "${PROJECT_BINARY_DIR}/bin/glslc${suffix}")
add_custom_target(glasswing-program
  COMMAND "${GLASSWING_CARGO}" build --package glasswing-cli ${cargo_flags}
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${program}" "${glslang_program}"
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${program}" "${glslc_program}"
  BYPRODUCTS "${glslang_program}" "${glslc_program}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" COMMENT "Building glasswing's program" VERBATIM)

function(glasswing_add_program name path)
  add_executable(${name} IMPORTED GLOBAL)
  set_target_properties(${name} PROPERTIES IMPORTED_LOCATION "${path}")
  add_dependencies(${name} glasswing-program)
endfunction()
glasswing_add_program(glslang-standalone "${glslang_program}")
glasswing_add_program(glslang::glslang-standalone "${glslang_program}")
glasswing_add_program(glslc_exe "${glslc_program}")

if(GLSLANG_ENABLE_INSTALL)
  install(TARGETS ${libraries} EXPORT glslang-config)
  install(EXPORT glslang-config NAMESPACE glslang:: DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/glslang")
  install(FILES "${archive}" TYPE LIB)
  install(DIRECTORY "${headers}/" TYPE INCLUDE)
endif()
