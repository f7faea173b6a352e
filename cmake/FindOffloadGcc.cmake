# Looks for GCC 12's plugin headers and offload compilers. With the headers, sets
# WARPSTACK_GCC_NVPTX and WARPSTACK_GCC_AMDGCN for each compiler that is there.
find_program(WARPSTACK_GXX g++-12)
find_program(WARPSTACK_GCC_NVPTX_DRIVER x86_64-linux-gnu-accel-nvptx-none-gcc-12)
find_program(WARPSTACK_GCC_AMDGCN_DRIVER
  x86_64-linux-gnu-accel-amdgcn-amdhsa-gcc-12)
set(WARPSTACK_GCC_OUTPUT_DIR ${PROJECT_BINARY_DIR}/lib/warpstack/gcc-12)

if(WARPSTACK_GXX)
  execute_process(COMMAND ${WARPSTACK_GXX} -print-file-name=plugin/include
    OUTPUT_VARIABLE WARPSTACK_GCC_PLUGIN_HEADERS
    OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
foreach(target NVPTX AMDGCN)
  set(WARPSTACK_GCC_${target} OFF)
  if(WARPSTACK_GCC_${target}_DRIVER
      AND EXISTS ${WARPSTACK_GCC_PLUGIN_HEADERS}/gcc-plugin.h)
    set(WARPSTACK_GCC_${target} ON)
  endif()
endforeach()
