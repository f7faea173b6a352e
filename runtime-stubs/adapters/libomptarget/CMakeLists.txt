set(shim_directory warpstack/omptarget)

add_library(warpstack-omptarget SHARED Adapter.cpp)
target_compile_definitions(warpstack-omptarget PRIVATE
  WARPSTACK_CUDA_SHIM="${shim_directory}/libcuda.so")
target_link_libraries(warpstack-omptarget PRIVATE
  warpstack-abi ${CMAKE_DL_LIBS})
set_target_properties(warpstack-omptarget PROPERTIES
  SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# An empty library with the driver's name. Linking against it makes the shim
# depend on the driver, with no SDK.
file(CONFIGURE OUTPUT Empty.cpp CONTENT "")
add_library(warpstack-driver-name SHARED ${CMAKE_CURRENT_BINARY_DIR}/Empty.cpp)
set_target_properties(warpstack-driver-name PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1)

add_library(warpstack-cuda-shim SHARED CudaShim.cpp)
target_link_options(warpstack-cuda-shim PRIVATE LINKER:--no-as-needed)
target_link_libraries(warpstack-cuda-shim PRIVATE
  warpstack-registry warpstack-runtime warpstack-driver-name)
# The usual build path would lead to the empty library.
set_target_properties(warpstack-cuda-shim PROPERTIES
  OUTPUT_NAME cuda
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/${shim_directory}
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH "$ORIGIN/../..")
