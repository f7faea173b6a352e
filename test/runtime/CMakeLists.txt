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
set(amd_processors gfx90a gfx942 gfx1100)
foreach(arch ${amd_processors})
  compile_kernels(${arch}.hsaco --target=amdgcn-amd-amdhsa -mcpu=${arch})
  list(APPEND code_objects ${CMAKE_CURRENT_BINARY_DIR}/${arch}.hsaco)
endforeach()

add_executable(runtime-tests
  EntryTest.cpp
  ImageTest.cpp
  LaunchApiTest.cpp
  SizingTest.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/kernels.ptx
  ${code_objects})

function(compile_recursion output)
  add_custom_command(OUTPUT ${output}
    COMMAND ${tools_bin}/clang -O1 --target=amdgcn-amd-amdhsa -mcpu=gfx1100 ${ARGN}
      -nogpulib -fvisibility=protected ${CMAKE_CURRENT_SOURCE_DIR}/recursion.c
      -o ${output}
    DEPENDS recursion.c)
endfunction()
compile_recursion(narrow.hsaco)
compile_recursion(wide.hsaco -mwavefrontsize64)
add_executable(runtime-wave-tests
  WaveSizeTest.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/narrow.hsaco
  ${CMAKE_CURRENT_BINARY_DIR}/wide.hsaco)

foreach(tests runtime-tests runtime-wave-tests)
  target_link_libraries(${tests} PRIVATE warpstack-runtime GTest::gtest_main)
  target_compile_definitions(${tests} PRIVATE
    IMAGE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
endforeach()

function(add_runtime_test name arch)
  add_test(NAME ${name}-${arch} COMMAND ${ARGN})
  set(small_device LD_LIBRARY_PATH=${GPUSIM_OUTPUT_DIR} GPUSIM_DEVICES=${arch}
    GPUSIM_MULTIPROCESSORS=4 GPUSIM_MEMORY=256M)
  set_tests_properties(${name}-${arch} PROPERTIES ENVIRONMENT "${small_device}")
endfunction()

add_runtime_test(runtime-waves gfx1100 runtime-wave-tests)
foreach(arch sm_80 sm_90 sm_100 ${amd_processors})
  add_runtime_test(runtime ${arch} runtime-tests)
endforeach()
# Slots under other orders of warps, and with stores delayed until a fence.
foreach(arch sm_80 ${amd_processors})
  # The later ones differ most in their memory models, so they get those seeds.
  set(step 1)
  if(arch MATCHES "gfx942|gfx1100")
    set(step 5)
  endif()
  add_runtime_test(runtime-slots ${arch} bash -c [[
    for seed in $(seq "$1" "$1" 20)
    do
      GPUSIM_SEED=$seed GPUSIM_WEAK_MEMORY=$((seed % 5 == 0)) \
        "$0" --gtest_brief=1 '--gtest_filter=*LargeGrid*' || exit
    done]] $<TARGET_FILE:runtime-tests> ${step})
endforeach()
