# libwarpstack-device.a: device code for GCC's OpenMP images. Each source is a
# member, and the linker takes only the members that a program refers to.
#
# The offload compiler has no front end. So the host's compiles what is under
# `#pragma omp declare target`, and whatever that calls, to GIMPLE, and the
# offload compiler turns that into PTX, with the plugin's checks.
include(${PROJECT_SOURCE_DIR}/gcc-plugin/FindOffloadGcc.cmake)
if(NOT WARPSTACK_GCC_NVPTX)
  return()
endif()

set(sources
  ${CMAKE_CURRENT_SOURCE_DIR}/Report.cpp
  ${WARPSTACK_DEVICE_FILE_SOURCES_FOR_GCC})

set(members)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_custom_command(OUTPUT ${name}.o
    COMMAND ${WARPSTACK_GXX} -std=c++20 -O2 -Wall -Wextra
      $<$<BOOL:${WARPSTACK_WERROR}>:-Werror>
      -fopenmp -foffload=nvptx-none -flto -fno-exceptions -fno-rtti -fno-pic
      -I${PROJECT_SOURCE_DIR} -MD -MF ${name}.d -MT ${name}.o
      -c ${source} -o ${name}.gimple.o
    COMMAND ${WARPSTACK_GCC_NVPTX_DRIVER} -O2 -m64 -mgomp -fopenmp -fno-pic
      -foffload-abi=lp64 -Wa,--no-verify
      -fplugin=$<TARGET_FILE:warpstack-gcc-plugin>
      -fplugin-arg-warpstack-library
      -c -x lto ${name}.gimple.o -o ${name}.o
    DEPENDS ${source} warpstack-gcc-plugin
    DEPFILE ${name}.d
    BYPRODUCTS ${name}.gimple.o
    COMMAND_EXPAND_LISTS VERBATIM)
  list(APPEND members ${name}.o)
endforeach()

# PTX has no symbols for an index; nvptx-none-ld reads every member.
set(archive ${WARPSTACK_GCC_OUTPUT_DIR}/nvptx-none/libwarpstack-device.a)
add_custom_command(OUTPUT ${archive}
  COMMAND ${CMAKE_COMMAND} -E rm -f ${archive}
  COMMAND ${CMAKE_AR} rcSD ${archive} ${members}
  DEPENDS ${members}
  VERBATIM)
add_custom_target(warpstack-gcc-device ALL DEPENDS ${archive})
