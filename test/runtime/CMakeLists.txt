if(NOT WARPSTACK_LLVM_RELEASES)
  return()
endif()

# The kernels go through the plugin, as a user's would.
function(compile_kernels output)
  add_custom_command(OUTPUT ${output}
    COMMAND warpstack cc ${tools_bin}/clang -O2 ${ARGN} -nogpulib
      ${CMAKE_CURRENT_SOURCE_DIR}/kernels.c -o ${output}
    DEPENDS kernels.c warpstack warpstack-passes-${WARPSTACK_TOOLS_LLVM}
      warpstack-clang-${WARPSTACK_TOOLS_LLVM})
endfunction()
compile_kernels(kernels.ptx --target=nvptx64-nvidia-cuda -march=sm_80 -S)
compile_kernels(kernels.hsaco --target=amdgcn-amd-amdhsa -mcpu=gfx90a)

add_executable(runtime-tests
  EntryTest.cpp
  ImageTest.cpp
  LaunchApiTest.cpp
  SizingTest.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/kernels.ptx
  ${CMAKE_CURRENT_BINARY_DIR}/kernels.hsaco)
target_link_libraries(runtime-tests PRIVATE warpstack-runtime GTest::gtest_main)
target_compile_definitions(runtime-tests PRIVATE
  KERNELS_PTX="${CMAKE_CURRENT_BINARY_DIR}/kernels.ptx"
  KERNELS_GCN="${CMAKE_CURRENT_BINARY_DIR}/kernels.hsaco")

function(add_runtime_test name arch)
  add_test(NAME ${name}-${arch} COMMAND ${ARGN})
  set(small_device LD_LIBRARY_PATH=${GPUSIM_OUTPUT_DIR} GPUSIM_DEVICES=${arch}
    GPUSIM_MULTIPROCESSORS=4 GPUSIM_MEMORY=256M)
  set_tests_properties(${name}-${arch} PROPERTIES ENVIRONMENT "${small_device}")
endfunction()

foreach(arch sm_80 sm_90 sm_100 gfx90a)
  add_runtime_test(runtime ${arch} runtime-tests)
endforeach()
# Slots under other orders of warps, and with stores delayed until a fence.
foreach(arch sm_80 gfx90a)
  add_runtime_test(runtime-slots ${arch} bash -c [[
    for seed in {1..20}
    do
      GPUSIM_SEED=$seed GPUSIM_WEAK_MEMORY=$((seed % 5 == 0)) \
        "$0" --gtest_brief=1 '--gtest_filter=*LargeGrid*' || exit
    done]] $<TARGET_FILE:runtime-tests>)
endforeach()
