find_package(GTest REQUIRED)
find_program(PYTHON python3 REQUIRED)
set(tools_bin ${LLVM_${WARPSTACK_TOOLS_LLVM}_BIN})
find_file(LIT lit.py PATHS ${tools_bin}/../build/utils/lit REQUIRED)

# Runs one folder of lit tests. PARAMS choose the toolchain; see lit.cfg.py.
function(add_lit_suite name folder)
  cmake_parse_arguments(PARSE_ARGV 2 suite "" "" PARAMS)
  list(APPEND suite_PARAMS
    suite=${name} build=${PROJECT_BINARY_DIR} tools=${tools_bin}
    cuda=${WARPSTACK_CUDA_ROOT} cuda13=${WARPSTACK_CUDA_13_ROOT}
    preload=${WARPSTACK_SANITIZER_LIBRARY})
  foreach(major ${WARPSTACK_LLVM_RELEASES})
    list(APPEND suite_PARAMS llvm${major}=${LLVM_${major}_BIN})
  endforeach()
  list(TRANSFORM suite_PARAMS PREPEND -D)
  add_test(NAME ${name} COMMAND ${PYTHON} -B ${LIT} -v ${suite_PARAMS}
    ${PROJECT_SOURCE_DIR}/test/${folder})
endfunction()

function(add_unit_test name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE GTest::gtest_main GTest::gmock)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

foreach(major 19 22)
  add_lit_suite(llvm-${major} llvm PARAMS llvm=${major})
endforeach()
foreach(pair clang-nvptx clang-amdgcn)
  add_lit_suite(execution-${pair} execution PARAMS pair=${pair})
endforeach()
foreach(pair clang-nvptx gcc-nvptx)
  add_lit_suite(simulator-${pair} simulator/stock PARAMS pair=${pair})
endforeach()
add_lit_suite(simulator-amdgcn simulator/amdgcn)
add_lit_suite(cuda cuda)
add_lit_suite(frozen frozen)
add_lit_suite(tools tools)
add_lit_suite(vendor vendor)

add_subdirectory(differential)
add_subdirectory(faults)
add_subdirectory(files)
add_subdirectory(fuzz)
add_subdirectory(gcc)
add_subdirectory(package)
add_subdirectory(runtime)
add_subdirectory(simulator)
