# A project of its own that uses an installed warpstack. Choose the compiler:
#
#   cmake -B b -DCMAKE_C_COMPILER=gcc
#   cmake -B b -DCMAKE_C_COMPILER=clang-22
#   cmake -B b -DCMAKE_CXX_COMPILER=clang++-22 -DUSE_CUDA=ON
cmake_minimum_required(VERSION 3.25)
project(example LANGUAGES C CXX)
find_package(warpstack REQUIRED)

if(USE_CUDA)
  # CMake 3.25 cannot enable the CUDA language for Clang with CUDA 13: it tries
  # sm_52, which that release dropped.
  add_executable(example ../cuda/spheres.cu)
  set_source_files_properties(../cuda/spheres.cu PROPERTIES
    LANGUAGE CXX COMPILE_OPTIONS -xcuda)
  set(offload --offload-arch=sm_80)
elseif(CMAKE_C_COMPILER_ID STREQUAL GNU)
  add_executable(example ../openmp/median.c)
  set(offload -fopenmp -foffload=nvptx-none)
else()
  add_executable(example ../openmp/median.c)
  set(offload -fopenmp --offload-arch=sm_80)
endif()

target_compile_options(example PRIVATE ${offload})
target_link_options(example PRIVATE ${offload})
warpstack_enable(example)
