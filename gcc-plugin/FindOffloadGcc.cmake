# Finds GCC 12, its offload compiler for nvptx and its plugin headers. Sets
# WARPSTACK_GCC_NVPTX only if all three are there.
find_program(WARPSTACK_GXX g++-12)
find_program(WARPSTACK_GCC_NVPTX_DRIVER x86_64-linux-gnu-accel-nvptx-none-gcc-12)
set(WARPSTACK_GCC_OUTPUT_DIR ${PROJECT_BINARY_DIR}/lib/warpstack/gcc-12)
set(WARPSTACK_GCC_NVPTX OFF)

if(WARPSTACK_GXX AND WARPSTACK_GCC_NVPTX_DRIVER)
  execute_process(COMMAND ${WARPSTACK_GXX} -print-file-name=plugin/include
    OUTPUT_VARIABLE WARPSTACK_GCC_PLUGIN_HEADERS
    OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(EXISTS ${WARPSTACK_GCC_PLUGIN_HEADERS}/gcc-plugin.h)
    set(WARPSTACK_GCC_NVPTX ON)
  endif()
endif()
