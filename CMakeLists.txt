cmake_minimum_required(VERSION 3.25)
project(warpstack VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Soft stacks and files for GPU code from GCC and Clang")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(CompilerOptions)
include(FindToolchains)
include(Sanitizers)
find_package(Threads REQUIRED)

option(BUILD_TESTING "Build the tests" ON)
set(WARPSTACK_CUDA_ROOT "" CACHE PATH
  "A CUDA 12 toolkit, for the releases of Clang that can use no later one")
set(WARPSTACK_CUDA_13_ROOT "" CACHE PATH
  "A CUDA 13 toolkit")

# The build tree has the installed layout: bin/, include/ and lib/.
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(GPUSIM_OUTPUT_DIR ${PROJECT_BINARY_DIR}/lib/warpstack/sim)

add_subdirectory(entry-abi)
add_subdirectory(runtime-stubs)
add_subdirectory(tools)
add_subdirectory(passes)
add_subdirectory(gcc-plugin)
add_subdirectory(simulator)
add_subdirectory(simulator/cudart)
add_subdirectory(bench/files)

include(Install)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(test)
endif()

sanitize_project()
