add_shim(warpstack-cuda-shim cuda CudaShim.cpp)

add_library(warpstack-omptarget SHARED Adapter.cpp Images.cpp)
target_compile_definitions(warpstack-omptarget PRIVATE
  WARPSTACK_CUDA_SHIM="${shim_directory}/libcuda.so"
  WARPSTACK_HSA_SHIM="${shim_directory}/libhsa-runtime64.so")
target_link_libraries(warpstack-omptarget PRIVATE
  warpstack-bad-settings warpstack-runtime ${CMAKE_DL_LIBS})
add_dependencies(warpstack-omptarget warpstack-cuda-shim warpstack-hsa-shim)
set_target_properties(warpstack-omptarget PROPERTIES
  SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
