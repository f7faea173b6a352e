add_shim(warpstack-hsa-shim hsa-runtime64
  Ending.cpp Executables.cpp MissingGpu.cpp ProxyQueue.cpp Queues.cpp
  Shim.cpp StagedCopies.cpp)
target_link_libraries(warpstack-hsa-shim PRIVATE Threads::Threads)
target_link_options(warpstack-hsa-shim PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

add_library(warpstack-gomp-gcn SHARED GompLoader.cpp)
target_compile_definitions(warpstack-gomp-gcn PRIVATE
  WARPSTACK_HSA_SHIM="${shim_directory}/libhsa-runtime64.so")
target_link_libraries(warpstack-gomp-gcn PRIVATE warpstack-abi ${CMAKE_DL_LIBS})
# Otherwise the linker reads libstdc++ for each C program, which is slow.
target_link_options(warpstack-gomp-gcn PRIVATE
  -static-libstdc++ LINKER:--exclude-libs,ALL)
add_dependencies(warpstack-gomp-gcn warpstack-hsa-shim)
set_target_properties(warpstack-gomp-gcn PROPERTIES
  SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
