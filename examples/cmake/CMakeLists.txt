# A project of its own that uses an installed warpstack. Choose the compiler:
#
#   cmake -B b -DCMAKE_C_COMPILER=gcc-12
#   cmake -B b -DCMAKE_C_COMPILER=clang-19
#   cmake -B b -DCMAKE_CUDA_COMPILER=clang++-22 -DCMAKE_CUDA_ARCHITECTURES=80
cmake_minimum_required(VERSION 3.25)
project(example LANGUAGES C)
find_package(warpstack REQUIRED)

if(CMAKE_CUDA_COMPILER)
  enable_language(CUDA)
  add_executable(example ../cuda/spheres.cu)
else()
  add_executable(example ../openmp/median.c)
  if(CMAKE_C_COMPILER_ID STREQUAL GNU)
    set(offload -fopenmp -foffload=nvptx-none)
  else()
    set(offload -fopenmp --offload-arch=sm_80)
  endif()
  target_compile_options(example PRIVATE ${offload})
  target_link_options(example PRIVATE ${offload})
endif()

warpstack_enable(example)
