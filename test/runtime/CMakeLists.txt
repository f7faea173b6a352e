# The kernels go through the plugin, as a user's would.
add_custom_command(OUTPUT kernels.ptx
  COMMAND warpstack cc ${LLVM_19_BIN}/clang -O2 --target=nvptx64-nvidia-cuda
    -march=sm_80 -nogpulib -S ${CMAKE_CURRENT_SOURCE_DIR}/kernels.c
    -o kernels.ptx
  DEPENDS kernels.c warpstack warpstack-passes-19 warpstack-clang-19)

add_unit_test(runtime-tests
  EntryTest.cpp
  LaunchApiTest.cpp
  SizingTest.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/kernels.ptx)
target_link_libraries(runtime-tests PRIVATE warpstack-runtime)
target_compile_definitions(runtime-tests PRIVATE
  KERNELS_PTX="${CMAKE_CURRENT_BINARY_DIR}/kernels.ptx")

set(small_device LD_LIBRARY_PATH=${GPUSIM_OUTPUT_DIR}
  GPUSIM_MULTIPROCESSORS=4 GPUSIM_MEMORY=256M)
set_tests_properties(runtime-tests PROPERTIES ENVIRONMENT "${small_device}")

# Slots under other orders of warps, and with stores delayed until a fence.
add_test(NAME runtime-slots COMMAND bash -c [[
  for seed in {1..20}; do
    GPUSIM_SEED=$seed GPUSIM_WEAK_MEMORY=$((seed % 5 == 0)) \
      "$0" --gtest_brief=1 '--gtest_filter=*LargeGrid*' || exit
  done]] $<TARGET_FILE:runtime-tests>)
set_tests_properties(runtime-slots PROPERTIES ENVIRONMENT "${small_device}")
